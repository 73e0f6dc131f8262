#include "plan/rewrite.h"

/* Up to this many rows, terms are better computed after the limit, though few ranks then share the work. */
enum { MOST_ROWS_FOR_LATE_TERMS = 100000 };

/* Hive scripts sort a subquery to order what collect_list() collects. */
static bool observes_order(const WindowCall *call) {
    static const char *const NAMES[] = {"collect_list", "collect_set", "first", "last", "any_value"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (strcmp(call_name(call), NAMES[i]) == 0)
            return true;
    return type_is_nested(call->call.binding->result);
}

static bool observes_input_order(const Node *node, bool is_observed) {
    switch (node->kind) {
    case PLAN_AGGREGATE:
        for (size_t i = 0; i < node->calls.count; i++)
            if (observes_order(&node->calls.items[i]))
                return true;
        return false;
    case PLAN_WINDOW:
        return node->order.count == 0;
    case PLAN_LIMIT:
        return true;
    case PLAN_SORT:
    case PLAN_JOIN:
        return false;
    default:
        return is_observed;
    }
}

static const Node *rewrite(Planner *planner, const Node *node, bool is_observed);

/* The limit over a sort, or over nothing, with the projections that the sort does not need moved above it. */
static const Node *limit_rows(Planner *planner, const Node *limit, const Node *sort, const Node *input) {
    uint64_t total = limit->limit > NO_LIMIT - limit->offset ? NO_LIMIT : limit->limit + limit->offset;
    if (input->kind == PLAN_SORT && !sort)
        return limit_rows(planner, limit, input, input->inputs[0]);
    ColumnList defined[2] = {{0}};
    Terms terms[2] = {{0}};
    if (input->kind == PLAN_PROJECT && total <= MOST_ROWS_FOR_LATE_TERMS) {
        ColumnSet keys = sort ? sort_keys_columns(planner->pool, sort->order) : (ColumnSet){0};
        for (size_t i = 0; i < input->defined.count; i++) {
            bool is_late = !columns_contain(keys, input->defined.ids[i]);
            column_list_add(planner->pool, &defined[is_late], input->defined.ids[i]);
            terms_add(planner, &terms[is_late], input->terms.items[i]);
        }
        if (defined[0].count == 0)
            return node_with_input(planner, input, limit_rows(planner, limit, sort, input->inputs[0]));
        input = node_project(planner, input->inputs[0], defined[0], terms[0]);
    }
    input = rewrite(planner, input, !sort);
    if (sort)
        input = node_create(planner, (Node){PLAN_SORT, NODE_INPUTS(input), .order = sort->order, .limit = total});
    return node_project(planner, node_with_input(planner, limit, input), defined[1], terms[1]);
}

static const Node *rewrite(Planner *planner, const Node *node, bool is_observed) {
    if (node->kind == PLAN_SORT && !is_observed)
        return rewrite(planner, node->inputs[0], false);
    if (node->kind == PLAN_LIMIT)
        return limit_rows(planner, node, NULL, node->inputs[0]);
    const Node **inputs = pool_array(planner->pool, const Node *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = rewrite(planner, node->inputs[i], observes_input_order(node, is_observed));
    return node_with_inputs(planner, node, inputs);
}

const Node *rewrite_order(Planner *planner, const Node *node) {
    return rewrite(planner, node, true);
}
