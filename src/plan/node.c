#include "plan/node.h"

#include "plan/estimate.h"

static ColumnSet passed_on(Planner *planner, const Node *node) {
    if (node->input_count == 0 || node->kind == PLAN_UNION || node->kind == PLAN_SHARED)
        return (ColumnSet){0};
    if (node->kind == PLAN_AGGREGATE)
        return columns_of(planner->pool, node->keys);
    if (node->kind == PLAN_JOIN && !join_hides_right(node->join))
        return columns_union(planner->pool, node->inputs[0]->provides, node->inputs[1]->provides);
    return node->inputs[0]->provides;
}

static ColumnSet outer_columns(Planner *planner, const Node *node) {
    Pool *pool = planner->pool;
    ColumnSet outer = node->kind == PLAN_UNION ? (ColumnSet){0} : terms_mentions(planner, node->terms);
    for (size_t i = 0; i < node->input_count; i++) {
        ColumnSet provided = node->inputs[i]->provides;
        if (node->kind == PLAN_UNION)
            outer = columns_union(pool, outer,
                                  columns_without(pool, terms_mentions(planner, node_list(node, i)), provided));
        else
            outer = columns_without(pool, outer, provided);
    }
    for (size_t i = 0; i < node->input_count; i++)
        outer = columns_union(pool, outer, node->inputs[i]->outer);
    return outer;
}

const Node *node_create(Planner *planner, Node node) {
    node.inputs = pool_copy(planner->pool, node.inputs, node.input_count * sizeof *node.inputs);
    node.provides = columns_union(planner->pool, passed_on(planner, &node), columns_of(planner->pool, node.defined));
    node.outer = outer_columns(planner, &node);
    node.depth = 1;
    node.size = 1;
    node.is_volatile = false;
    node.is_unrepeatable = node.kind == PLAN_AGGREGATE || node.kind == PLAN_WINDOW || node.kind == PLAN_LIMIT;
    for (size_t i = 0; i < node.input_count; i++) {
        node.depth = MAX(node.depth, node.inputs[i]->depth + 1);
        node.size = MIN(node.size + node.inputs[i]->size, PLAN_MAX_OPERATORS + 1);
        node.is_volatile |= node.kind != PLAN_SHARED && node.inputs[i]->is_volatile;
        node.is_unrepeatable |= node.kind != PLAN_SHARED && node.inputs[i]->is_unrepeatable;
    }
    for (size_t i = 0; i < node.terms.count; i++)
        node.is_volatile |= node.terms.items[i]->is_volatile;
    node.is_unrepeatable |= node.is_volatile;
    estimate_rows(planner, &node);
    return pool_copy(planner->pool, &node, sizeof node);
}

const Node *node_with_inputs(Planner *planner, const Node *node, const Node *const *inputs) {
    if (node->input_count == 0 || memcmp(inputs, node->inputs, node->input_count * sizeof *inputs) == 0)
        return node;
    Node copy = *node;
    copy.inputs = inputs;
    return node_create(planner, copy);
}

const Node *node_with_input(Planner *planner, const Node *node, const Node *input) {
    return node_with_inputs(planner, node, (const Node *[]){input, node->input_count > 1 ? node->inputs[1] : NULL});
}

bool node_check(Planner *planner, const Node *node) {
    if (planner->has_failed || (node->depth <= PLAN_MAX_DEPTH && node->size <= PLAN_MAX_OPERATORS))
        return !planner->has_failed;
    planner->has_failed = true;
    if (node->depth > PLAN_MAX_DEPTH)
        error_set(planner->error, "the query's plan is more than %d operators deep", PLAN_MAX_DEPTH);
    else
        error_set(planner->error, "the query's plan has more than %d operators", PLAN_MAX_OPERATORS);
    return error_hint(planner->error, "Store a part of it with CREATE TEMPORARY TABLE ... AS, and query that.");
}

const Node *node_one_row(Planner *planner) {
    return node_create(planner, (Node){.kind = PLAN_VALUES, .list_count = 1});
}

const Node *node_no_rows(Planner *planner, ColumnSet columns) {
    return node_create(planner, (Node){.kind = PLAN_VALUES, .defined = columns_list(planner->pool, columns)});
}

const Node *node_filter(Planner *planner, const Node *input, Terms conditions) {
    if (conditions.count == 0)
        return input;
    Node filter = {.kind = PLAN_FILTER, NODE_INPUTS(input)};
    terms_add_all(planner, &filter.terms, conditions);
    return node_create(planner, filter);
}

const Node *node_project(Planner *planner, const Node *input, ColumnList defined, Terms terms) {
    if (defined.count == 0)
        return input;
    Node project = {.kind = PLAN_PROJECT, NODE_INPUTS(input), .list_count = 1};
    project.defined = column_list_join(planner->pool, defined, (ColumnList){0});
    terms_add_all(planner, &project.terms, terms);
    return node_create(planner, project);
}

const Node *node_join(Planner *planner, JoinKind kind, const Node *left, const Node *right, Terms conditions) {
    if (kind == JOIN_RIGHT)
        return node_join(planner, JOIN_LEFT, right, left, conditions);
    Node join = {.kind = PLAN_JOIN, NODE_INPUTS(left, right), .join = kind};
    terms_add_all(planner, &join.terms, conditions);
    if (kind == JOIN_MARK)
        column_list_add(planner->pool, &join.defined, planner_add_column(planner, "matched", type_of(TYPE_BOOLEAN)));
    return node_create(planner, join);
}

const Node *node_distinct(Planner *planner, const Node *input, ColumnList keys) {
    keys = columns_list(planner->pool, columns_of(planner->pool, keys));
    return node_create(planner, (Node){.kind = PLAN_AGGREGATE, NODE_INPUTS(input), .keys = keys});
}

const Node *node_limit(Planner *planner, const Node *input, uint64_t offset, uint64_t count) {
    return node_create(planner, (Node){.kind = PLAN_LIMIT, NODE_INPUTS(input), .offset = offset, .limit = count});
}

const Node *node_rename(Planner *planner, const Node *input, ColumnList *columns) {
    Node rename = {.kind = PLAN_UNION, NODE_INPUTS(input), .list_count = 1};
    rename.terms = terms_of_columns(planner, *columns);
    for (size_t i = 0; i < columns->count; i++)
        column_list_add(planner->pool, &rename.defined, planner_copy_column(planner, columns->ids[i]));
    *columns = rename.defined;
    return node_create(planner, rename);
}

const Node *node_number_rows(Planner *planner, const Node *input, ColumnList keys, SortKeys order, size_t *number) {
    const Expression *term = term_call(planner, "row_number", (Terms){0});
    *number = planner_add_column(planner, "row_number", term->type);
    Node window = {.kind = PLAN_WINDOW, NODE_INPUTS(input), .keys = keys, .order = order, .limit = NO_LIMIT};
    WindowCall call = {.call.binding = term->binding, .start.is_unbounded = true, .end.is_unbounded = true};
    pool_append(planner->pool, window.calls.items, window.calls.count, call);
    column_list_add(planner->pool, &window.defined, *number);
    return node_create(planner, window);
}

/* Asks the kernel, by finishing a state that has seen nothing. */
static const Expression *result_for_no_rows(Planner *planner, const Binding *binding) {
    const Environment *environment = planner->builder->environment;
    Call call = {.binding = binding, .environment = environment, .pool = planner->pool};
    Arena arena = {.memory = environment->memory};
    Vector result;
    void *state = arena_allocate_zeroed(&arena, binding->aggregate->state_size, planner->error);
    bool is_known = state && binding->aggregate->finish(&call, state, 1, &result, &arena, planner->error);
    const Expression *term =
        expression_constant(planner->builder, binding->result, is_known ? vector_get(&result, 0) : VALUE_NULL);
    planner->has_failed |= !is_known;
    arena_release(&arena);
    return term;
}

Terms node_detach_calls(Planner *planner, Node *aggregate) {
    ColumnList copies = {0};
    Terms terms = {0};
    for (size_t i = 0; i < aggregate->calls.count; i++) {
        column_list_add(planner->pool, &copies, planner_copy_column(planner, aggregate->defined.ids[i]));
        const Expression *copy = term_column(planner, copies.ids[i]);
        const Expression *empty = result_for_no_rows(planner, aggregate->calls.items[i].call.binding);
        terms_add(planner, &terms, empty->value.is_null ? copy : term_or_else(planner, copy, empty));
    }
    aggregate->defined = copies;
    return terms;
}

size_t projection_add(Planner *planner, Projection *projection, const Expression *term, const char *name) {
    if (term->kind == EXPRESSION_COLUMN && columns_contain(projection->input->provides, term->column))
        return term->column;
    if (!projection->known)
        projection->known = term_table(planner);
    void *known = NULL;
    if (g_hash_table_lookup_extended(projection->known, term, NULL, &known))
        return GPOINTER_TO_SIZE(known);
    size_t column = planner_add_column(planner, name, term->type);
    if (!term->is_volatile)
        g_hash_table_insert(projection->known, (void *)term, GSIZE_TO_POINTER(column));
    column_list_add(planner->pool, &projection->defined, column);
    terms_add(planner, &projection->terms, term);
    return column;
}

const Node *projection_finish(Planner *planner, const Projection *projection) {
    return node_project(planner, projection->input, projection->defined, projection->terms);
}

ColumnSet sort_keys_columns(Pool *pool, SortKeys keys) {
    ColumnList columns = {0};
    for (size_t i = 0; i < keys.count; i++)
        column_list_add(pool, &columns, keys.items[i].column);
    return columns_of(pool, columns);
}
