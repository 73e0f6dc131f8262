#include "plan/estimate.h"

#include "plan/condition.h"
#include "plan/share.h"

static const double EQUAL_SHARE = 0.1;
static const double RANGE_SHARE = 0.4;
static const double UNKNOWN_SHARE = 0.5;
static const double GROUPS_PER_ROW = 0.1;
static const double ITEMS_PER_ROW = 4;
static const double MOST_ROWS = 1e30;

double estimate_selectivity(const Expression *condition) {
    bool is_or = expression_is_call(condition, "or");
    if (is_or || expression_is_call(condition, "and")) {
        double product = 1;
        for (size_t i = 0; i < condition->count; i++) {
            double share = estimate_selectivity(condition->arguments[i]);
            product *= is_or ? 1 - share : share;
        }
        return is_or ? 1 - product : product;
    }
    if (expression_is_call(condition, "not"))
        return 1 - estimate_selectivity(condition->arguments[0]);
    if (condition_is_equality(condition) || expression_is_call(condition, "isnull"))
        return EQUAL_SHARE;
    if (expression_is_call(condition, "<>") || expression_is_call(condition, "isnotnull"))
        return 1 - EQUAL_SHARE;
    if (expression_is_call(condition, "in"))
        return fmin(EQUAL_SHARE * (double)(condition->count - 1), UNKNOWN_SHARE);
    Comparison comparison;
    return condition_as_comparison(condition, &comparison) ? RANGE_SHARE : UNKNOWN_SHARE;
}

double estimate_matches(const Node *joined, const Node *added) {
    return added->rows / fmax(fmin(joined->unfiltered_rows, added->unfiltered_rows), 1);
}

/* Conditions are seldom independent, so each further one counts for less. */
static double combine(double share, double next) {
    return fmin(share, next) * sqrt(fmax(share, next));
}

static double join_rows(Planner *planner, const Node *join) {
    const Node *left = join->inputs[0];
    const Node *right = join->inputs[1];
    if (join_hides_right(join->join) || join->join == JOIN_SINGLE)
        return left->rows * (join->join == JOIN_SEMI || join->join == JOIN_ANTI ? UNKNOWN_SHARE : 1);
    double matches = right->rows;
    double share = 1;
    for (size_t i = 0; i < join->terms.count; i++) {
        const Expression *sides[2];
        if (condition_as_join_key(planner, join->terms.items[i], left->provides, right->provides, sides))
            matches = estimate_matches(left, right);
        else
            share = combine(share, estimate_selectivity(join->terms.items[i]));
    }
    double rows = left->rows * matches * share;
    if (join->join != JOIN_INNER)
        rows = fmax(rows, left->rows);
    return join->join == JOIN_FULL ? fmax(rows, right->rows) : rows;
}

void estimate_rows(Planner *planner, Node *node) {
    double rows = 0;
    double unfiltered = 0;
    for (size_t i = 0; i < node->input_count; i++) {
        rows += node->inputs[i]->rows;
        unfiltered += node->inputs[i]->unfiltered_rows;
    }
    double share = 1;
    switch (node->kind) {
    case PLAN_SCAN:
        rows = node->relation->estimated_rows;
        break;
    case PLAN_VALUES:
        rows = (double)node->list_count;
        break;
    case PLAN_FILTER:
        for (size_t i = 0; i < node->terms.count; i++)
            share = combine(share, estimate_selectivity(node->terms.items[i]));
        rows *= share;
        break;
    case PLAN_EXPAND:
        rows *= (double)node->list_count;
        break;
    case PLAN_GENERATE:
        rows *= ITEMS_PER_ROW;
        break;
    case PLAN_AGGREGATE:
        share = fmin(GROUPS_PER_ROW * (double)node->keys.count, UNKNOWN_SHARE);
        rows = fmax(rows * share, 1);
        unfiltered *= share;
        break;
    case PLAN_JOIN:
        rows = join_rows(planner, node);
        unfiltered = node->inputs[0]->unfiltered_rows;
        if (!join_hides_right(node->join))
            unfiltered = fmax(unfiltered, node->inputs[1]->unfiltered_rows);
        break;
    case PLAN_SHARED:
        rows = (node->share ? node->share->rows : node->inputs[0])->rows;
        unfiltered = (node->share ? node->share->rows : node->inputs[0])->unfiltered_rows;
        break;
    case PLAN_LIMIT:
        rows = fmin(rows, (double)node->limit);
        break;
    default:
        break;
    }
    node->rows = fmin(rows, MOST_ROWS);
    node->unfiltered_rows = fmax(unfiltered, node->rows);
}
