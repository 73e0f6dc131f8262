/* The grammar's actions for expressions. */
#include "sql/build.h"
#include "sql/cursor.h"

#include <glib.h>

static Span span_of(AstName name) {
    return (Span){name.position - 1, name.position};
}

static bool is_call(const AstExpression *expression, const char *name) {
    return expression->kind == AST_CALL && strcmp(expression->name, name) == 0;
}

static bool starts_with(const Parser *parser, size_t position, char character) {
    return parser->text.data[position - 1] == character;
}

static AstExpression *string_constant(Parser *parser, AstName name) {
    return literal_constant(parser, span_of(name), type_of(TYPE_STRING), (Value){.text = text_of(name.name)});
}

AstExpression *build_node(Parser *parser, AstExpressionKind kind, Span span) {
    AstExpression *node = pool_new(parser->pool, AstExpression);
    *node = (AstExpression){.kind = kind, .position = span_position(span), .depth = 1};
    return node;
}

void build_deepen_list(Parser *parser, size_t *depth, AstExpressions list) {
    for (size_t i = 0; i < list.count; i++)
        parser_deepen(parser, depth, list.items[i]->depth, list.items[i]->position);
}

void build_deepen_keys(Parser *parser, size_t *depth, AstSortKeys keys) {
    for (size_t i = 0; i < keys.count; i++)
        parser_deepen(parser, depth, keys.items[i].expression->depth, keys.items[i].expression->position);
}

AstExpression *build_call(Parser *parser, Span span, const char *name, AstExpressions arguments) {
    AstExpression *call = build_node(parser, AST_CALL, span);
    call->name = name;
    call->arguments = arguments;
    build_deepen_list(parser, &call->depth, arguments);
    return call;
}

AstExpression *build_add_argument(Parser *parser, AstExpression *call, const AstExpression *argument) {
    parser_append(parser, call->arguments, argument);
    parser_deepen(parser, &call->depth, argument->depth, call->position);
    return call;
}

AstExpression *build_add_arguments(Parser *parser, AstExpression *call, AstExpressions arguments) {
    for (size_t i = 0; i < arguments.count; i++)
        build_add_argument(parser, call, arguments.items[i]);
    return call;
}

AstExpression *build_operands(Parser *parser, Span span, const char *name, const AstExpression *const *operands) {
    AstExpression *call = build_call(parser, span, name, (AstExpressions){0});
    while (*operands)
        build_add_argument(parser, call, *operands++);
    return call;
}

AstExpression *build_chain(Parser *parser, Span span, const char *name, AstExpression *left, AstExpression *right) {
    if (is_call(left, name) && !left->window && !left->is_distinct)
        return build_add_argument(parser, left, right);
    return build_operator(parser, span, name, left, right);
}

AstExpression *build_not(Parser *parser, bool is_negated, Span span, AstExpression *operand) {
    return is_negated ? build_operator(parser, span, "not", operand) : operand;
}

AstExpression *build_negative(Parser *parser, Span span, AstExpression *operand) {
    if (operand->kind != AST_LITERAL || !type_is_number(operand->type))
        return build_operator(parser, span, "negative", operand);
    if (type_layout(operand->type) == LAYOUT_INTEGER)
        operand->value.integer = -operand->value.integer;
    else if (type_layout(operand->type) == LAYOUT_REAL)
        operand->value.real = -operand->value.real;
    else
        operand->value.decimal = -operand->value.decimal;
    operand->position = span_position(span);
    return operand;
}

const char *build_comparison_name(Parser *parser, Span span) {
    Text sign = parser_text(parser, span);
    return sign.data[0] == '!' ? "<>" : pool_copy(parser->pool, sign.data, sign.length);
}

AstExpression *build_like(Parser *parser, Span span, Span whole, const AstExpression *operand, bool is_negated,
                          const AstExpression *pattern) {
    if ((is_call(pattern, "any") || is_call(pattern, "some")) && pattern->arguments.count > 0)
        return build_like_each(parser, span, whole, operand, is_negated, "or", pattern->arguments);
    return build_not(parser, is_negated, span, build_operator(parser, span, "like", operand, pattern));
}

AstExpression *build_like_each(Parser *parser, Span span, Span whole, const AstExpression *operand, bool is_negated,
                               const char *connective, AstExpressions patterns) {
    /* The operand is shared, so a walk of nested uses would take exponential time. */
    if (parser->quantifier_position > whole.start)
        parser_fail(parser, span_position(span), "Give the inner one a name in a subquery.",
                    "LIKE ANY and LIKE ALL cannot be nested");
    parser->quantifier_position = span_position(span);
    AstExpression *result = NULL;
    for (size_t i = 0; i < patterns.count; i++) {
        AstExpression *like =
            build_not(parser, is_negated, span, build_operator(parser, span, "like", operand, patterns.items[i]));
        result = result ? build_chain(parser, span, connective, result, like) : like;
    }
    return result;
}

bool build_is_bare_function(const char *name) {
    return g_strv_contains((const char *[]){"current_date", "current_timestamp", "current_user", NULL}, name);
}

AstExpression *build_column(Parser *parser, AstName name) {
    if (build_is_bare_function(name.name) && !starts_with(parser, name.position, '`'))
        return build_call(parser, span_of(name), name.name, (AstExpressions){0});
    return build_member(parser, build_node(parser, AST_COLUMN, span_of(name)), name);
}

AstExpression *build_member(Parser *parser, AstExpression *parent, AstName name) {
    if (parent->kind != AST_COLUMN)
        return build_operator(parser, span_of(name), ".", parent, string_constant(parser, name));
    parser_deepen(parser, &parent->depth, parent->path.count, name.position);
    parser_append(parser, parent->path, name);
    return parent;
}

AstExpression *build_star(Parser *parser, Span span, const AstExpression *qualifier) {
    AstExpression *star = build_node(parser, AST_STAR, span);
    if (qualifier && qualifier->kind != AST_COLUMN)
        parser_fail(parser, star->position, "Give the value an alias in a subquery first.",
                    "only a name can come before .*");
    if (qualifier)
        star->path = qualifier->path;
    return star;
}

AstExpression *build_cast(Parser *parser, Span span, const AstExpression *operand, const Type *type) {
    AstExpression *cast = build_node(parser, AST_CAST, span);
    cast->type = type;
    return build_add_argument(parser, cast, operand);
}

AstExpression *build_parentheses(Parser *parser, Span span, AstExpressions items) {
    return items.count == 1 ? (AstExpression *)items.items[0] : build_call(parser, span, "struct", items);
}

AstExpressions build_untuple(Parser *parser, const AstExpression *expression) {
    if (is_call(expression, "struct") && starts_with(parser, expression->position, '('))
        return expression->arguments;
    AstExpressions single = {0};
    parser_append(parser, single, expression);
    return single;
}

AstExpression *build_subquery(Parser *parser, AstExpressionKind kind, Span span, const AstExpression *operand,
                              const AstQuery *query) {
    AstExpression *subquery = build_node(parser, kind, span);
    subquery->query = query;
    parser_deepen(parser, &subquery->depth, query->depth, subquery->position);
    return operand ? build_add_arguments(parser, subquery, build_untuple(parser, operand)) : subquery;
}

AstExpression *build_function(Parser *parser, AstName name, bool is_distinct, AstExpressions arguments) {
    const AstExpression *only = arguments.count == 1 && !is_distinct ? arguments.items[0] : NULL;
    const Type *type = only ? build_plain_type(name.name) : NULL;
    if (type)
        return build_cast(parser, span_of(name), only, type);
    if (only && only->kind == AST_STAR && only->path.count == 0 && strcmp(name.name, "count") == 0)
        arguments = (AstExpressions){0};
    /* In backticks these would pass for the operators, which have a fixed number of operands. */
    if (strcmp(name.name, "between") == 0 || strcmp(name.name, "case_of") == 0)
        parser_fail(parser, name.position, NULL, "unknown function %s", name.name);
    AstExpression *call = build_call(parser, span_of(name), name.name, arguments);
    call->is_distinct = is_distinct;
    return call;
}

/* These aggregates skip NULLs, so they skip the rows where their first argument is made NULL. */
static void apply_filter(Parser *parser, AstExpression *call, const AstExpression *condition) {
    static const char SKIPPERS[] = "count count_if sum min max avg approx_count_distinct collect_list collect_set "
                                   "percentile percentile_approx variance var_pop var_samp stddev stddev_pop "
                                   "stddev_samp corr covar_pop covar_samp hll_sketch_agg hll_union_agg";
    if (!cursor_sees_word(text_of(call->name), 0, SKIPPERS))
        parser_fail(parser, call->position, NULL, "%s() does not take a FILTER", call->name);
    Span span = {condition->position - 1, condition->position};
    AstExpressions arguments = call->arguments;
    if (arguments.count == 0)
        parser_append(parser, arguments, literal_constant(parser, span, type_of(TYPE_INT), (Value){.integer = 1}));
    call->arguments = (AstExpressions){0};
    build_add_argument(parser, call, build_operator(parser, span, "case", condition, arguments.items[0]));
    build_add_arguments(parser, call, (AstExpressions){arguments.count - 1, arguments.items + 1});
}

AstExpression *build_suffix(Parser *parser, AstExpression *call, CallSuffix suffix) {
    if (!suffix.ignores_nulls && !suffix.filter && !suffix.window)
        return call;
    if (call->kind != AST_CALL) {
        parser_fail(parser, call->position, NULL, "a cast is not an aggregate or a window function");
        return call;
    }
    if (suffix.ignores_nulls) {
        if (!is_call(call, "first_value") && !is_call(call, "last_value"))
            parser_fail(parser, call->position, "Only first_value() and last_value() do.",
                        "%s() does not take IGNORE NULLS", call->name);
        Span span = {call->position - 1, call->position};
        build_add_argument(parser, call, literal_constant(parser, span, type_of(TYPE_BOOLEAN), (Value){.integer = 1}));
    }
    if (suffix.filter)
        apply_filter(parser, call, suffix.filter);
    if (suffix.window) {
        call->window = suffix.window;
        build_deepen_list(parser, &call->depth, suffix.window->partition);
        build_deepen_keys(parser, &call->depth, suffix.window->order);
    }
    return call;
}

AstExpression *build_from_function(Parser *parser, AstName name, const AstExpression *first,
                                   const AstExpression *second, const AstExpression *length) {
    Span span = span_of(name);
    if (cursor_sees_word(text_of(name.name), 0, "substr substring"))
        return build_operator(parser, span, name.name, first, second, length);
    const char *field = first->kind == AST_COLUMN && first->path.count == 1 ? first->path.items[0].name : "";
    if (strcmp(name.name, "extract") != 0 || length)
        parser_fail(parser, name.position, "Separate its arguments with commas, or close its parenthesis before FROM.",
                    "%s() does not take FROM", name.name);
    else if (!cursor_sees_word(text_of(field), 0, "year quarter month week day dayofweek hour minute second"))
        parser_fail(parser, first->position,
                    "The fields are YEAR, QUARTER, MONTH, WEEK, DAY, DAYOFWEEK, HOUR, MINUTE and SECOND.",
                    "EXTRACT does not know this field");
    return build_operator(parser, span, strcmp(field, "week") == 0 ? "weekofyear" : field, second);
}

AstExpression *build_floor(Parser *parser, AstName name, const AstExpression *operand, AstName unit) {
    if (strcmp(name.name, "floor") != 0)
        parser_fail(parser, name.position, "Only floor() does.", "%s() does not take TO", name.name);
    return build_operator(parser, span_of(name), "date_trunc", string_constant(parser, unit), operand);
}
