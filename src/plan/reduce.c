#include "plan/reduce.h"

#include "plan/condition.h"

/* A smaller input is cheap to hold as it is. */
static const double LEAST_REDUCED_ROWS = 100000;
/* What is read twice is at most this share of the right input, and has at most this many operators. */
static const double MOST_REREAD_SHARE = 0.25;
enum { MOST_REREAD_OPERATORS = 8 };

static const Node *projected_source(Planner *planner, const Node *project, ColumnSet columns) {
    ColumnList defined = {0};
    Terms terms = {0};
    for (size_t i = 0; i < project->defined.count; i++) {
        if (columns_contain(columns, project->defined.ids[i])) {
            column_list_add(planner->pool, &defined, project->defined.ids[i]);
            terms_add(planner, &terms, project->terms.items[i]);
        }
    }
    ColumnSet needed = columns_union(planner->pool, columns, terms_mentions(planner, terms));
    needed = columns_common(planner->pool, needed, project->inputs[0]->provides);
    return node_project(planner, reduce_to_source(planner, project->inputs[0], needed), defined, terms);
}

const Node *reduce_to_source(Planner *planner, const Node *node, ColumnSet columns) {
    if (columns_are_empty(columns))
        return node_one_row(planner);
    if (node->kind == PLAN_PROJECT)
        return projected_source(planner, node, columns);
    if (node->kind == PLAN_JOIN && node->join == JOIN_INNER && columns_cover(node->inputs[1]->provides, columns))
        return reduce_to_source(planner, node->inputs[1], columns);
    if (node->input_count == 0 || node->kind == PLAN_SHARED || !columns_cover(node->inputs[0]->provides, columns) ||
        (node->kind == PLAN_JOIN && node->join == JOIN_FULL))
        return node;
    const Node *source = reduce_to_source(planner, node->inputs[0], columns);
    Terms conditions = {0};
    for (size_t i = 0; node->kind == PLAN_FILTER && i < node->terms.count; i++) {
        const Expression *condition = node->terms.items[i];
        if (!condition->is_volatile && columns_cover(source->provides, term_mentions(planner, condition)))
            terms_add(planner, &conditions, condition);
    }
    return node_filter(planner, source, conditions);
}

static const Node *keep_left_keys(Planner *planner, const Node *left, const Node *right, Terms conditions) {
    Terms keys = {0};
    for (size_t i = 0; i < conditions.count; i++) {
        const Expression *sides[2];
        if (condition_as_join_key(planner, conditions.items[i], left->provides, right->provides, sides))
            terms_add(planner, &keys, conditions.items[i]);
    }
    ColumnSet columns = columns_common(planner->pool, terms_mentions(planner, keys), left->provides);
    const Node *source = reduce_to_source(planner, left, columns);
    if (keys.count == 0 || source->is_unrepeatable || source->size > MOST_REREAD_OPERATORS ||
        source->unfiltered_rows > right->rows * MOST_REREAD_SHARE)
        return right;
    return node_join(planner, JOIN_SEMI, right, source, keys);
}

const Node *reduce_probed(Planner *planner, const Node *left, const Node *right, Terms conditions) {
    ColumnSet read = columns_common(planner->pool, terms_mentions(planner, conditions), right->provides);
    if (right->rows < LEAST_REDUCED_ROWS || columns_are_empty(read))
        return right;
    bool is_distinct = right->kind == PLAN_AGGREGATE && columns_cover(read, columns_of(planner->pool, right->keys));
    right = keep_left_keys(planner, left, right, conditions);
    return is_distinct ? right : node_distinct(planner, right, columns_list(planner->pool, read));
}
