/* Scans, and the three ways in which they take conditions: on partitions, as bounds, and as filters. */
#include "plan/condition.h"
#include "plan/estimate.h"
#include "plan/lower.h"

typedef struct RankedFilter {
    const Expression *condition;
    double rank;
    size_t order;
} RankedFilter;

static bool is_simple_test(const Expression *condition) {
    if (expression_is_call(condition, "not"))
        return is_simple_test(condition->arguments[0]);
    Comparison comparison;
    return condition_as_comparison(condition, &comparison) || condition->kind == EXPRESSION_COLUMN ||
           ((expression_is_call(condition, "isnull") || expression_is_call(condition, "isnotnull")) &&
            condition->arguments[0]->kind == EXPRESSION_COLUMN);
}

/* Simple tests come first, the most selective and those on numbers before the others. The rest could fail on a row, so
 * they stay in the order in which they were written, where one may guard the next. */
static double rank_of(Planner *planner, const Expression *condition) {
    static const double TEXT_PENALTY = 0.05;
    if (!is_simple_test(condition))
        return 2;
    ColumnList columns = columns_list(planner->pool, term_mentions(planner, condition));
    bool is_text = type_layout(term_column(planner, columns.ids[0])->type) == LAYOUT_TEXT;
    return estimate_selectivity(condition) + is_text * TEXT_PENALTY;
}

static int compare_filters(const void *a, const void *b) {
    const RankedFilter *first = a;
    const RankedFilter *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

static const Expression *const *lower_filters(Lowering *lowering, Terms conditions) {
    Planner *planner = lowering->planner;
    RankedFilter *ranked = pool_array(planner->pool, RankedFilter, conditions.count);
    for (size_t i = 0; i < conditions.count; i++)
        ranked[i] = (RankedFilter){conditions.items[i], rank_of(planner, conditions.items[i]), i};
    qsort(ranked, conditions.count, sizeof *ranked, compare_filters);
    Terms filters = {0};
    for (size_t i = 0; i < conditions.count; i++)
        terms_add(planner, &filters, lower_term(lowering, ranked[i].condition));
    return filters.items;
}

static Value tighter(const Type *type, Value a, Value b, int sign) {
    return a.is_null || (!b.is_null && value_compare(type, b, a) * sign > 0) ? b : a;
}

static bool fits(const Type *type, Value value) {
    return !type_is_integer(type) ||
           (value.integer <= type_integer_max(type) && value.integer >= -type_integer_max(type) - 1);
}

/* One entry per column. A scan's ids are consecutive, so a column's number is its distance from the first. */
static void add_bounds(Pool *pool, const Node *scan, Terms conditions, ScanRequest *request) {
    ColumnBounds *bounds = NULL;
    for (size_t i = 0; i < conditions.count; i++) {
        Comparison comparison;
        if (!condition_as_comparison(conditions.items[i], &comparison))
            continue;
        const Type *type = comparison.column->type;
        ColumnBounds added = comparison_bounds(&comparison);
        added.column = comparison.column->column - scan->defined.ids[0];
        if ((added.low.is_null && added.high.is_null) || !fits(type, added.low) || !fits(type, added.high))
            continue;
        size_t at = 0;
        while (at < request->bounds_count && bounds[at].column != added.column)
            at++;
        if (at == request->bounds_count)
            pool_append(pool, bounds, request->bounds_count, added);
        bounds[at].low = tighter(type, bounds[at].low, added.low, 1);
        bounds[at].high = tighter(type, bounds[at].high, added.high, -1);
    }
    request->bounds = bounds;
}

Lowered lower_scan(Lowering *lowering, const Node *filter, ColumnSet needed) {
    Planner *planner = lowering->planner;
    Pool *pool = planner->pool;
    const Node *scan = filter->kind == PLAN_SCAN ? filter : filter->inputs[0];
    const Relation *relation = scan->relation;
    ColumnList partition = {relation->partition_width, scan->defined.ids + relation->width - relation->partition_width};
    ColumnSet partition_set = columns_of(pool, partition);
    Terms on_partitions = {0};
    Terms on_rows = {0};
    for (size_t i = 0; i < filter->terms.count; i++) {
        const Expression *condition = filter->terms.items[i];
        bool picks_partitions = partition.count > 0 && !condition->is_volatile &&
                                columns_cover(partition_set, term_mentions(planner, condition));
        terms_add(planner, picks_partitions ? &on_partitions : &on_rows, condition);
    }
    ColumnSet outputs = columns_common(pool, scan->provides, needed);
    ColumnList read = columns_list(pool, columns_union(pool, outputs, terms_mentions(planner, on_rows)));
    size_t *numbers = pool_array(pool, size_t, read.count);
    for (size_t i = 0; i < read.count; i++)
        numbers[i] = read.ids[i] - scan->defined.ids[0];
    ScanRequest request = {.column_count = read.count, .columns = numbers};
    add_bounds(pool, scan, on_rows, &request);
    lower_place(lowering, partition);
    if (on_partitions.count > 0)
        request.partition_filter = lower_term(lowering, term_all(planner, on_partitions));
    lower_place(lowering, read);
    Lowered lowered = lower_create(lowering, filter, columns_list(pool, outputs), NULL, 0);
    lowered.plan->kind = PLAN_SCAN;
    lowered.plan->scan = (ScanPlan){relation, request, on_rows.count, lower_filters(lowering, on_rows),
                                    lower_positions(lowering, lowered.columns)};
    return lowered;
}
