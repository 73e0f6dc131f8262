/* VALUES, UNION, INTERSECT and EXCEPT: the queries whose columns each come from several places. */
#include "plan/bind.h"

#include "function/coerce.h"
#include "plan/subquery.h"

/* Lists of `width` terms, one after another. */
typedef struct Lists {
    const char *clause;
    size_t width;
    size_t count;
    Terms terms;
    size_t *positions; /* of each term */
} Lists;

static void add_term(Planner *planner, Lists *lists, const Expression *term, size_t position) {
    size_t count = lists->terms.count;
    pool_append(planner->pool, lists->positions, count, position);
    terms_add(planner, &lists->terms, term);
}

static const Type *common_type(Binder *binder, const Lists *lists, size_t column) {
    Pool *pool = binder->planner->pool;
    const Type *common = lists->terms.items[column]->type;
    for (size_t i = column + lists->width; i < lists->terms.count; i += lists->width) {
        const Type *type = lists->terms.items[i]->type;
        const Type *wider = type_equal(common, type) ? common : coerce_common_type(pool, common, type);
        if (!wider) {
            bind_error(binder, lists->positions[i], "column %zu of %s is %s here, but %s before", column + 1,
                       lists->clause, type_name(pool, type), type_name(pool, common));
            bind_hint(binder, "Cast one of them. Columns are matched by their position, not by their name.");
            return NULL;
        }
        common = wider;
    }
    return common;
}

/* Converts each column's terms to one type, which is that in `types` unless it is NULL, and defines the columns. */
static bool unify(Binder *binder, Lists *lists, const Type *const *types, Rows *rows) {
    Planner *planner = binder->planner;
    for (size_t column = 0; column < lists->width; column++) {
        const Type *type = types ? types[column] : common_type(binder, lists, column);
        if (!type)
            return false;
        for (size_t i = column; i < lists->terms.count; i += lists->width) {
            const Expression **term = &lists->terms.items[i];
            *term = (types ? expression_assign : expression_cast)(planner->builder, *term, type, planner->error);
            if (!*term)
                return bind_place_error(binder, lists->positions[i]);
        }
        column_list_add(planner->pool, &rows->columns, planner_add_column(planner, rows->names[column], type));
    }
    return true;
}

bool bind_values(Binder *binder, Context context, const AstQuery *query, const Type *const *types, Rows *rows) {
    Planner *planner = binder->planner;
    Clause clause = bind_plain_clause(binder, context, "VALUES", NULL);
    Lists lists = {"VALUES", query->rows.items[0].count, .count = query->rows.count};
    for (size_t row = 0; row < lists.count; row++) {
        for (size_t column = 0; column < lists.width; column++) {
            const AstExpression *syntax = query->rows.items[row].items[column];
            const Expression *term = bind_expression(&clause, syntax);
            if (!term)
                return false;
            add_term(planner, &lists, term, syntax->position);
        }
    }
    *rows = (Rows){.names = pool_array(planner->pool, const char *, lists.width)};
    for (size_t column = 0; column < lists.width; column++)
        rows->names[column] = pool_printf(planner->pool, "col%zu", column + 1);
    if (!unify(binder, &lists, types, rows))
        return false;
    Node values = {PLAN_VALUES, .defined = rows->columns, .terms = lists.terms, .list_count = lists.count};
    const Node *input = NULL;
    if (subquery_results(planner, lists.terms).count > 0) {
        input = subquery_provide(planner, node_one_row(planner), lists.terms);
        values.kind = PLAN_EXPAND;
        values.input_count = 1;
        values.inputs = &input;
    }
    rows->node = node_create(planner, values);
    return true;
}

typedef struct Operands {
    Lists lists;
    const Node **nodes;
    const char **names;
} Operands;

/* Whether the operands of `operand` can be taken as those of `query`, which saves a grouping. */
static bool merges_into(const AstQuery *operand, const AstQuery *query) {
    return query->kind == AST_UNION && operand->kind == AST_UNION && query->is_distinct && operand->with.count == 0 &&
           operand->order.count == 0 && operand->distribute.count == 0 && !operand->limit.is_set;
}

static bool add_operands(Binder *binder, Context context, const AstQuery *query, AstQueries syntax,
                         Operands *operands) {
    Planner *planner = binder->planner;
    Lists *lists = &operands->lists;
    for (size_t i = 0; i < syntax.count; i++) {
        const AstQuery *operand = syntax.items[i];
        Rows rows;
        if (merges_into(operand, query)) {
            if (!add_operands(binder, context, query, operand->operands, operands))
                return false;
            continue;
        }
        if (!bind_query(binder, context, operand, &rows))
            return false;
        if (lists->count == 0) {
            lists->width = rows.columns.count;
            operands->names = rows.names;
        }
        if (rows.columns.count != lists->width)
            return bind_error(binder, operand->position, "this side of %s has %zu column%s, but the first has %zu",
                              lists->clause, rows.columns.count, plural(rows.columns.count), lists->width);
        for (size_t column = 0; column < lists->width; column++)
            add_term(planner, lists, term_column(planner, rows.columns.ids[column]), operand->position);
        pool_append(planner->pool, operands->nodes, lists->count, rows.node);
    }
    return true;
}

/* One side of INTERSECT or EXCEPT, with no two rows alike in `*keys`. For ALL, copies are told apart by a number. */
static const Node *unique_rows(Planner *planner, const Node *input, Terms terms, bool is_distinct, ColumnList *keys) {
    input = node_project(planner, input, *keys, terms);
    if (is_distinct)
        return node_distinct(planner, input, *keys);
    size_t number = 0;
    input = node_number_rows(planner, input, *keys, (SortKeys){0}, &number);
    *keys = column_list_join(planner->pool, *keys, (ColumnList){1, &number});
    return input;
}

static const Node *compare_sides(Planner *planner, const AstQuery *query, const Node *both) {
    ColumnList keys[2] = {both->defined, {0}};
    for (size_t i = 0; i < both->defined.count; i++)
        column_list_add(planner->pool, &keys[1], planner_copy_column(planner, both->defined.ids[i]));
    const Node *sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] = unique_rows(planner, both->inputs[i], node_list(both, i), query->is_distinct, &keys[i]);
    return node_join(planner, query->kind == AST_INTERSECT ? JOIN_INNER : JOIN_ANTI, sides[0], sides[1],
                     terms_same_columns(planner, keys[0], keys[1]));
}

bool bind_set_operation(Binder *binder, Context context, const AstQuery *query, Rows *rows) {
    static const char *const NAMES[] = {[AST_UNION] = "UNION", [AST_INTERSECT] = "INTERSECT", [AST_EXCEPT] = "EXCEPT"};
    Planner *planner = binder->planner;
    Operands operands = {.lists.clause = NAMES[query->kind]};
    if (!add_operands(binder, context, query, query->operands, &operands))
        return false;
    *rows = (Rows){.names = operands.names};
    if (!unify(binder, &operands.lists, NULL, rows))
        return false;
    Node all = {.kind = PLAN_UNION,
                .input_count = operands.lists.count,
                .inputs = operands.nodes,
                .defined = rows->columns,
                .terms = operands.lists.terms,
                .list_count = operands.lists.count};
    rows->node = node_create(planner, all);
    if (query->kind != AST_UNION)
        rows->node = compare_sides(planner, query, rows->node);
    if (query->kind == AST_UNION && query->is_distinct)
        rows->node = node_distinct(planner, rows->node, rows->columns);
    return true;
}
