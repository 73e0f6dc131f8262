/* Joins: equalities become keys, and the smaller input goes to the right. */
#include "plan/condition.h"
#include "plan/lower.h"

typedef struct JoinParts {
    Terms keys[2];
    bool *nulls_match;
    Terms others;
} JoinParts;

static JoinParts split_conditions(Planner *planner, Terms conditions, const Node *const inputs[2]) {
    JoinParts parts = {.nulls_match = pool_array(planner->pool, bool, conditions.count)};
    for (size_t i = 0; i < conditions.count; i++) {
        const Expression *condition = conditions.items[i];
        const Expression *sides[2];
        if (condition_as_join_key(planner, condition, inputs[0]->provides, inputs[1]->provides, sides) &&
            expression_unify_keys(planner->builder, &sides[0], &sides[1], planner->error)) {
            parts.nulls_match[parts.keys[0].count] = expression_is_call(condition, "<=>");
            terms_add(planner, &parts.keys[0], sides[0]);
            terms_add(planner, &parts.keys[1], sides[1]);
        } else {
            terms_add(planner, &parts.others, condition);
        }
    }
    return parts;
}

static Lowered lower_side(Lowering *lowering, const Node *input, Terms keys, ColumnSet needed) {
    Planner *planner = lowering->planner;
    Pool *pool = planner->pool;
    ColumnList bare_keys = {0};
    for (size_t i = 0; i < keys.count; i++)
        if (keys.items[i]->kind == EXPRESSION_COLUMN)
            column_list_add(pool, &bare_keys, keys.items[i]->column);
    needed = columns_without(pool, columns_common(pool, input->provides, needed), columns_of(pool, bare_keys));
    terms_add_all(planner, &keys, terms_of_columns(planner, columns_list(pool, needed)));
    return lower_as(lowering, input, keys);
}

Lowered lower_join(Lowering *lowering, const Node *join, ColumnSet needed) {
    Planner *planner = lowering->planner;
    Pool *pool = planner->pool;
    if (join->join == JOIN_MARK && !columns_contain(needed, join->defined.ids[0]))
        return lower_node(lowering, join->inputs[0], needed);
    bool is_swapped = (join->join == JOIN_INNER || join->join == JOIN_LEFT || join->join == JOIN_FULL) &&
                      join->inputs[0]->rows < join->inputs[1]->rows;
    const Node *inputs[2] = {join->inputs[is_swapped], join->inputs[!is_swapped]};
    JoinParts parts = split_conditions(planner, join->terms, inputs);
    ColumnSet outputs = columns_common(pool, join->provides, needed);
    ColumnSet read = columns_union(pool, outputs, terms_mentions(planner, parts.others));
    Lowered sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] = lower_side(lowering, inputs[i], parts.keys[i], read);
    lower_place(lowering,
                column_list_join(pool, column_list_join(pool, sides[0].columns, sides[1].columns), join->defined));
    Lowered lowered = lower_create(lowering, join, columns_list(pool, outputs), sides, 2);
    lowered.plan->join = (JoinPlan){
        .kind = is_swapped && join->join == JOIN_LEFT ? JOIN_RIGHT : join->join,
        .key_count = parts.keys[0].count,
        .nulls_match = parts.nulls_match,
        .condition = parts.others.count ? lower_term(lowering, term_all(planner, parts.others)) : NULL,
        .outputs = lower_positions(lowering, lowered.columns),
    };
    return lowered;
}
