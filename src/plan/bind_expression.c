/* Expressions, apart from their names, aggregates and windows. */
#include "plan/bind.h"

#include "plan/subquery.h"

/* BETWEEN and CASE x use their operand several times, so nesting them multiplies the size of an expression. */
enum { MOST_PARTS = 10000000 };

Clause bind_plain_clause(Binder *binder, Context context, const char *name, const Scope *scope) {
    static const Scope EMPTY;
    return (Clause){.binder = binder, .context = context, .name = name, .scope = scope ? scope : &EMPTY};
}

bool bind_is_call_of(const AstExpression *syntax, FunctionKind kind) {
    const Function *function = syntax->kind == AST_CALL && !syntax->window ? function_find(syntax->name) : NULL;
    return function && function->kind == kind;
}

const Expression *bind_apply(Binder *binder, const char *name, Terms arguments, size_t position) {
    Planner *planner = binder->planner;
    position = binder->view_position ? binder->view_position : position;
    const Expression *call =
        expression_call(planner->builder, name, arguments.items, arguments.count, position, planner->error);
    if (!call)
        bind_place_error(binder, position);
    return call;
}

static bool add_star(const Clause *clause, const AstExpression *star, Terms *terms) {
    Output *outputs = NULL;
    size_t count = 0;
    if (!bind_star(clause, star, &outputs, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Expression *term = outputs[i].syntax ? bind_expression(clause, outputs[i].syntax)
                                                   : bind_source_column(clause, outputs[i].source, star->position);
        if (!term)
            return false;
        terms_add(clause->binder->planner, terms, term);
    }
    return true;
}

bool bind_expressions(const Clause *clause, AstExpressions syntax, Terms *terms) {
    for (size_t i = 0; i < syntax.count; i++) {
        if (syntax.items[i]->kind == AST_STAR) {
            if (!add_star(clause, syntax.items[i], terms))
                return false;
            continue;
        }
        const Expression *term = bind_expression(clause, syntax.items[i]);
        if (!term)
            return false;
        terms_add(clause->binder->planner, terms, term);
    }
    return true;
}

static const Expression *expand_between(Binder *binder, Terms arguments, size_t position) {
    const Expression *value = arguments.items[0];
    const Expression *low = bind_apply(binder, ">=", TERMS(value, arguments.items[1]), position);
    const Expression *high = low ? bind_apply(binder, "<=", TERMS(value, arguments.items[2]), position) : NULL;
    return high ? bind_apply(binder, "and", TERMS(low, high), position) : NULL;
}

static const Expression *expand_case(Binder *binder, Terms arguments, size_t position) {
    const Expression *value = arguments.items[0];
    Terms branches = {arguments.count - 1, arguments.items + 1};
    for (size_t i = 0; i + 1 < branches.count; i += 2) {
        branches.items[i] = bind_apply(binder, "=", TERMS(value, branches.items[i]), position);
        if (!branches.items[i])
            return NULL;
    }
    return bind_apply(binder, "case", branches, position);
}

static bool counts_every_row(const AstExpression *syntax, Terms arguments) {
    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.items[i]->kind != EXPRESSION_CONSTANT || arguments.items[i]->value.is_null)
            return false;
    return !syntax->is_distinct && strcmp(syntax->name, "count") == 0;
}

/* As in Hive, an expression that repeats an output or a grouping key stands for it. */
static const Expression *find_repeated(const Clause *clause, const AstExpression *syntax) {
    if (syntax->kind == AST_LITERAL || (syntax->kind == AST_COLUMN && syntax->path.count == 1))
        return NULL;
    const Expression *output =
        clause->aliases == ALIASES_FIRST ? syntax_index_find(&clause->select->written_outputs, syntax) : NULL;
    if (output || !clause->is_grouped)
        return output;
    const Expression *key = syntax_index_find(&clause->select->written_keys, syntax);
    return key ? bind_key_of_term(clause, key) : NULL;
}

/* `a || b || c` is one call, yet `a || b` may be a key. Adds such a start to `terms`, and returns the other arguments.
 */
static AstExpressions take_repeated_start(const Clause *clause, const AstExpression *syntax, Terms *terms) {
    enum { LONGEST_START = 32 };
    AstExpressions all = syntax->arguments;
    if (all.count < 3 || !g_strv_contains((const char *const[]){"concat", "and", "or", NULL}, syntax->name))
        return all;
    AstExpression start = *syntax;
    for (size_t count = MIN(all.count - 1, LONGEST_START); count >= 2; count--) {
        start.arguments.count = count;
        const Expression *term = find_repeated(clause, &start);
        if (term) {
            terms_add(clause->binder->planner, terms, term);
            return (AstExpressions){all.count - count, all.items + count};
        }
    }
    return all;
}

const Expression *bind_call(const Clause *clause, const AstExpression *syntax) {
    Terms arguments = {0};
    if (!bind_expressions(clause, take_repeated_start(clause, syntax, &arguments), &arguments))
        return NULL;
    if (arguments.count == 3 && strcmp(syntax->name, "between") == 0)
        return expand_between(clause->binder, arguments, syntax->position);
    if (arguments.count >= 3 && strcmp(syntax->name, "case_of") == 0)
        return expand_case(clause->binder, arguments, syntax->position);
    if (counts_every_row(syntax, arguments))
        arguments.count = 0;
    return bind_apply(clause->binder, syntax->name, arguments, syntax->position);
}

ColumnCall bind_column_call(Planner *planner, Projection *projection, const Expression *call, bool is_distinct) {
    size_t *arguments = pool_array(planner->pool, size_t, call->count);
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = projection_add(planner, projection, call->arguments[i], NULL);
    return (ColumnCall){call->binding, arguments, is_distinct};
}

static const Expression *bind_function(const Clause *clause, const AstExpression *syntax) {
    Binder *binder = clause->binder;
    if (syntax->window)
        return bind_window(clause, syntax);
    if (strcmp(syntax->name, "grouping") == 0)
        return bind_grouping_call(clause, syntax);
    const Function *function = function_find(syntax->name);
    FunctionKind kind = function ? function->kind : FUNCTION_SCALAR;
    if (kind == FUNCTION_AGGREGATE)
        return bind_aggregate(clause, syntax);
    if (kind == FUNCTION_WINDOW) {
        bind_error(binder, syntax->position, "%s is a window function, so it needs OVER", syntax->name);
        bind_hint(binder, "Follow the call with OVER (PARTITION BY ... ORDER BY ...).");
    } else if (kind == FUNCTION_TABLE) {
        bind_error(binder, syntax->position, "%s gives rows, so it cannot be used here", syntax->name);
        bind_hint(binder, "Write LATERAL VIEW %s(...) t AS c after the table, and use c.", syntax->name);
    } else if (function && syntax->is_distinct) {
        bind_error(binder, syntax->position, "%s is not an aggregate function, so it takes no DISTINCT", syntax->name);
    } else {
        return bind_call(clause, syntax);
    }
    return NULL;
}

static bool check_subquery(Binder *binder, const AstExpression *syntax, const Subquery *subquery) {
    size_t wanted = subquery->kind == SUBQUERY_IN ? subquery->operands.count : 1;
    if (subquery->kind != SUBQUERY_EXISTS && subquery->columns.count != wanted)
        return bind_error(binder, syntax->query->position, "the subquery must give %zu column%s, not %zu", wanted,
                          plural(wanted), subquery->columns.count);
    for (size_t i = 0; i < subquery->operands.count; i++) {
        const Expression *column = term_column(binder->planner, subquery->columns.ids[i]);
        if (!bind_apply(binder, "=", TERMS(subquery->operands.items[i], column), syntax->position))
            return false;
    }
    return true;
}

static const Expression *bind_subquery(const Clause *clause, const AstExpression *syntax, SubqueryKind kind) {
    Binder *binder = clause->binder;
    Planner *planner = binder->planner;
    if (!binder->resolver) {
        bind_error(binder, syntax->position, "a subquery cannot be used here");
        return NULL;
    }
    Subquery *subquery = pool_new(planner->pool, Subquery);
    Context context = clause->context;
    context.outer = clause;
    Rows rows;
    if (!bind_expressions(clause, syntax->arguments, &subquery->operands) ||
        !bind_query(binder, context, syntax->query, &rows))
        return NULL;
    *subquery = (Subquery){kind, syntax->position, rows.node, rows.columns, subquery->operands};
    if (!check_subquery(binder, syntax, subquery))
        return NULL;
    const Type *type =
        kind == SUBQUERY_SCALAR ? term_column(planner, rows.columns.ids[0])->type : type_of(TYPE_BOOLEAN);
    size_t column = planner_add_column(planner, "subquery", type);
    planner->columns[column].subquery = subquery;
    return term_column(planner, column);
}

static const Expression *bind_cast(const Clause *clause, const AstExpression *syntax) {
    Planner *planner = clause->binder->planner;
    const Expression *value = bind_expression(clause, syntax->arguments.items[0]);
    value = value ? expression_cast(planner->builder, value, syntax->type, planner->error) : NULL;
    if (!value)
        bind_place_error(clause->binder, syntax->position);
    return value;
}

static const Expression *bind_by_kind(const Clause *clause, const AstExpression *syntax) {
    switch (syntax->kind) {
    case AST_LITERAL:
        return expression_constant(clause->binder->planner->builder, syntax->type, syntax->value);
    case AST_COLUMN:
        return bind_name(clause, syntax);
    case AST_CALL:
        return bind_function(clause, syntax);
    case AST_CAST:
        return bind_cast(clause, syntax);
    case AST_SUBQUERY:
        return bind_subquery(clause, syntax, SUBQUERY_SCALAR);
    case AST_EXISTS:
        return bind_subquery(clause, syntax, SUBQUERY_EXISTS);
    case AST_IN_QUERY:
        return bind_subquery(clause, syntax, SUBQUERY_IN);
    default:
        bind_error(clause->binder, syntax->position, "* cannot be used here");
        return NULL;
    }
}

const Expression *bind_expression(const Clause *clause, const AstExpression *syntax) {
    if (!bind_enter(clause->binder, 1, syntax->position))
        return NULL;
    const Expression *term = find_repeated(clause, syntax);
    term = term ? term : bind_by_kind(clause, syntax);
    bind_leave(clause->binder);
    if (!term || term->size <= MOST_PARTS)
        return term;
    bind_error(clause->binder, syntax->position, "the expression has more than %d parts once it is written out",
               MOST_PARTS);
    return NULL;
}

bool bind_condition(const Clause *clause, const AstExpression *syntax, Terms *conditions) {
    Planner *planner = clause->binder->planner;
    const Expression *term = syntax ? bind_expression(clause, syntax) : NULL;
    if (!term)
        return !syntax;
    if (term->type->id != TYPE_BOOLEAN && term->type->id != TYPE_VOID) {
        bind_error(clause->binder, syntax->position, "%s needs a condition, not a value of type %s", clause->name,
                   type_name(planner->pool, term->type));
        return bind_hint(clause->binder, "Compare the value with something, as in x <> 0.");
    }
    terms_add_conjuncts(planner, conditions, term->type->id == TYPE_VOID ? term_boolean(planner, false) : term);
    return true;
}

const Expression *bind_constant(const Clause *clause, const AstExpression *syntax) {
    const Expression *term = bind_expression(clause, syntax);
    if (!term || term->kind == EXPRESSION_CONSTANT)
        return term;
    bind_error(clause->binder, syntax->position, "%s must be a constant", clause->name);
    return NULL;
}
