#include "plan/condition.h"

static const struct {
    const char *name;
    const char *mirrored;
} COMPARISONS[] = {{"=", "="}, {"<>", "<>"}, {"<", ">"}, {"<=", ">="}, {">", "<"}, {">=", "<="}};

/* The operator that gives the same result with the operands exchanged, or NULL if the term is no comparison. */
static const char *mirrored_name(const Expression *term) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARISONS); i++)
        if (expression_is_call(term, COMPARISONS[i].name))
            return COMPARISONS[i].mirrored;
    return NULL;
}

static bool hold_values_alike(const Type *a, const Type *b) {
    if (type_is_integer(a) || a->id == TYPE_DECIMAL)
        return type_is_integer(a) ? type_is_integer(b) : b->id == TYPE_DECIMAL && a->scale == b->scale;
    return type_equal(a, b) || (a->id == TYPE_VARCHAR && b->id == TYPE_STRING) ||
           (a->id == TYPE_FLOAT && b->id == TYPE_DOUBLE);
}

static bool is_widening(const Type *from, const Type *to) {
    return hold_values_alike(from, to) && from->id <= to->id + (from->id == TYPE_VARCHAR) &&
           (from->id != TYPE_DECIMAL || from->precision <= to->precision);
}

/* The column that the term is, under any casts that leave values as they are; or NULL. */
static const Expression *bare_column(const Expression *term) {
    while (expression_is_call(term, "cast") && is_widening(term->arguments[0]->type, term->type))
        term = term->arguments[0];
    return term->kind == EXPRESSION_COLUMN ? term : NULL;
}

bool condition_as_comparison(const Expression *condition, Comparison *comparison) {
    const char *mirrored = mirrored_name(condition);
    if (!mirrored && !expression_is_call(condition, "in"))
        return false;
    bool is_mirrored = mirrored && condition->arguments[0]->kind == EXPRESSION_CONSTANT;
    *comparison = (Comparison){
        .column = bare_column(condition->arguments[is_mirrored]),
        .name = is_mirrored ? mirrored : condition->binding->function->name,
        .constants = {condition->count - 1, (const Expression **)condition->arguments + !is_mirrored},
    };
    if (!comparison->column || type_is_nested(comparison->column->type))
        return false;
    for (size_t i = 0; i < comparison->constants.count; i++) {
        const Expression *constant = comparison->constants.items[i];
        if (constant->kind != EXPRESSION_CONSTANT || !hold_values_alike(comparison->column->type, constant->type))
            return false;
    }
    return true;
}

ColumnBounds comparison_bounds(const Comparison *comparison) {
    const Type *type = comparison->column->type;
    const char *name = comparison->name;
    ColumnBounds bounds = {.low = VALUE_NULL, .high = VALUE_NULL};
    for (size_t i = 0; i < comparison->constants.count; i++) {
        Value value = comparison->constants.items[i]->value;
        if (value.is_null || strcmp(name, "<>") == 0)
            continue;
        if (name[0] != '<' && (bounds.low.is_null || value_compare(type, value, bounds.low) < 0))
            bounds.low = value;
        if (name[0] != '>' && (bounds.high.is_null || value_compare(type, value, bounds.high) > 0))
            bounds.high = value;
    }
    if (type_layout(type) == LAYOUT_INTEGER) {
        bounds.low.integer += strcmp(name, ">") == 0 && bounds.low.integer < INT64_MAX;
        bounds.high.integer -= strcmp(name, "<") == 0 && bounds.high.integer > INT64_MIN;
    }
    return bounds;
}

bool condition_is_equality(const Expression *condition) {
    return expression_is_call(condition, "=") || expression_is_call(condition, "<=>");
}

bool condition_as_equal_columns(const Expression *condition, size_t *a, size_t *b) {
    if (!condition_is_equality(condition))
        return false;
    const Expression *left = bare_column(condition->arguments[0]);
    const Expression *right = bare_column(condition->arguments[1]);
    if (!left || !right || !hold_values_alike(left->type, right->type) || !hold_values_alike(right->type, left->type))
        return false;
    *a = left->column;
    *b = right->column;
    return true;
}

bool condition_as_join_key(Planner *planner, const Expression *condition, ColumnSet left, ColumnSet right,
                           const Expression *sides[2]) {
    if (!condition_is_equality(condition) || condition->is_volatile)
        return false;
    ColumnSet mentions[2] = {term_mentions(planner, condition->arguments[0]),
                             term_mentions(planner, condition->arguments[1])};
    if (columns_are_empty(mentions[0]) || columns_are_empty(mentions[1]))
        return false;
    for (size_t first = 0; first < 2; first++) {
        sides[0] = condition->arguments[first];
        sides[1] = condition->arguments[!first];
        if (columns_cover(left, mentions[first]) && columns_cover(right, mentions[!first]))
            return true;
    }
    return false;
}

static bool becomes_null(const Expression *term, ColumnSet columns) {
    if (term->kind != EXPRESSION_CALL)
        return term->kind == EXPRESSION_COLUMN && columns_contain(columns, term->column);
    if (expression_is_call(term, "in") || expression_is_call(term, "not") || expression_is_call(term, "cast"))
        return becomes_null(term->arguments[0], columns);
    if ((term->binding->function->flags & FUNCTION_TAKES_NULLS) && !mirrored_name(term))
        return false;
    for (size_t i = 0; i < term->count; i++)
        if (becomes_null(term->arguments[i], columns))
            return true;
    return false;
}

bool condition_rejects_nulls(const Expression *condition, ColumnSet columns) {
    bool is_or = expression_is_call(condition, "or");
    if (is_or || expression_is_call(condition, "and")) {
        for (size_t i = 0; i < condition->count; i++)
            if (condition_rejects_nulls(condition->arguments[i], columns) != is_or)
                return !is_or;
        return is_or;
    }
    return becomes_null(expression_is_call(condition, "isnotnull") ? condition->arguments[0] : condition, columns);
}
