#include "exec/early_filter.h"

static const size_t NO_COLUMN = SIZE_MAX;

static size_t input_column(const Plan *plan, size_t column) {
    switch (plan->kind) {
    case PLAN_PROJECT: {
        const Expression *expression = plan->lists.expressions[column];
        return expression->kind == EXPRESSION_COLUMN ? expression->column : NO_COLUMN;
    }
    case PLAN_GENERATE:
        return column < plan->generate.kept_count ? plan->generate.kept[column] : NO_COLUMN;
    case PLAN_JOIN: {
        bool pads_left = plan->join.kind == JOIN_RIGHT || plan->join.kind == JOIN_FULL;
        return !pads_left && plan->join.outputs[column] < plan->inputs[0]->width ? plan->join.outputs[column]
                                                                                 : NO_COLUMN;
    }
    default:
        return NO_COLUMN;
    }
}

const EarlyFilter *early_filters_below(Pool *pool, const Plan *plan, const EarlyFilter *filters) {
    if (!filters)
        return NULL;
    const EarlyFilter *rest = early_filters_below(pool, plan, filters->next);
    size_t *columns = pool_array(pool, size_t, filters->width);
    for (size_t i = 0; i < filters->width; i++)
        if ((columns[i] = input_column(plan, filters->columns[i])) == NO_COLUMN)
            return rest;
    EarlyFilter moved = {filters->select, filters->context, filters->width, columns, rest};
    return pool_copy(pool, &moved, sizeof moved);
}
