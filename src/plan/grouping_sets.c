#include "plan/grouping_sets.h"

static size_t count_sets(const GroupingSets *sets, size_t end, uint64_t id) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += sets->ids[i] == id;
    return count;
}

/* The columns that tell the sets apart: the id and, if one set is listed twice, which of its copies this is. */
static ColumnList add_labels(Planner *planner, const GroupingSets *sets) {
    ColumnList labels = {0};
    column_list_add(planner->pool, &labels, planner_copy_column(planner, sets->id_column));
    for (size_t i = 0; i < sets->count && labels.count == 1; i++)
        if (count_sets(sets, i, sets->ids[i]) > 0)
            column_list_add(planner->pool, &labels, planner_add_column(planner, "copy", type_of(TYPE_BIGINT)));
    return labels;
}

static void add_label_values(Planner *planner, const GroupingSets *sets, size_t set, size_t width, Terms *terms) {
    terms_add(planner, terms, term_bigint(planner, (int64_t)sets->ids[set]));
    if (width > 1)
        terms_add(planner, terms, term_bigint(planner, (int64_t)count_sets(sets, set, sets->ids[set])));
}

/* The function that combines a call's results for parts of a group, or NULL. */
static const char *combiner(const WindowCall *call) {
    const char *name = call_name(call);
    if (call->call.is_distinct)
        return NULL;
    if (strcmp(name, "count") == 0 || strcmp(name, "count_if") == 0 || strcmp(name, "sum") == 0)
        return "sum";
    return strcmp(name, "min") == 0 || strcmp(name, "max") == 0 ? name : NULL;
}

/* Groups by all the keys first where the calls allow it, so that groups are repeated for each set and not rows. */
static void aggregate_finest_first(Planner *planner, const GroupingSets *sets, Node *aggregate) {
    if (count_sets(sets, sets->count, 0) == 0 || sets->count == 1 || sets->inputs.count == 0)
        return;
    Node finest = *aggregate;
    finest.keys = columns_list(planner->pool, columns_of(planner->pool, sets->inputs));
    finest.defined = (ColumnList){0};
    Calls calls = {0};
    for (size_t i = 0; i < aggregate->calls.count; i++) {
        const char *name = combiner(&aggregate->calls.items[i]);
        if (!name)
            return;
        size_t part = planner_copy_column(planner, aggregate->defined.ids[i]);
        const Expression *call = TERM_CALL(planner, name, term_column(planner, part));
        if (planner->has_failed || call->arguments[0]->kind != EXPRESSION_COLUMN ||
            !type_equal(call->type, term_column(planner, part)->type))
            return;
        column_list_add(planner->pool, &finest.defined, part);
        WindowCall combined = {.call = {call->binding, pool_copy(planner->pool, &part, sizeof part), false}};
        pool_append(planner->pool, calls.items, calls.count, combined);
    }
    const Node *input = node_create(planner, finest);
    aggregate->inputs = pool_copy(planner->pool, &input, sizeof input);
    aggregate->calls = calls;
}

static const Node *group_by_sets(Planner *planner, const GroupingSets *sets, ColumnList labels, Node aggregate) {
    aggregate_finest_first(planner, sets, &aggregate);
    Node expand = {.kind = PLAN_EXPAND, NODE_INPUTS(aggregate.inputs[0]), .list_count = sets->count};
    expand.defined = column_list_join(planner->pool, sets->outputs, labels);
    for (size_t set = 0; set < sets->count; set++) {
        for (size_t i = 0; i < sets->inputs.count; i++) {
            const Expression *key = term_column(planner, sets->inputs.ids[i]);
            bool is_left_out = sets->ids[set] & grouping_sets_bit(sets, i);
            terms_add(planner, &expand.terms, is_left_out ? term_null(planner, key->type) : key);
        }
        add_label_values(planner, sets, set, labels.count, &expand.terms);
    }
    aggregate.inputs = (const Node *[]){node_create(planner, expand)};
    aggregate.keys = expand.defined;
    return node_create(planner, aggregate);
}

const Node *grouping_sets_aggregate(Planner *planner, const GroupingSets *sets, Node aggregate) {
    ColumnList labels = add_labels(planner, sets);
    ColumnList id = {1, &(size_t){sets->id_column}};
    Node totals = {.kind = PLAN_VALUES};
    for (size_t set = 0; set < sets->count; set++) {
        if (sets->ids[set] == ((uint64_t)1 << sets->inputs.count) - 1) {
            add_label_values(planner, sets, set, labels.count, &totals.terms);
            totals.list_count++;
        }
    }
    const Expression *label = term_column(planner, labels.ids[0]);
    if (totals.list_count == 0)
        return node_project(planner, group_by_sets(planner, sets, labels, aggregate), id, TERMS(label));

    /* The empty set has its row even if the input has none. A full join with a row per empty set sees to that. */
    totals.defined = add_labels(planner, sets);
    Terms matches = terms_same_columns(planner, labels, totals.defined);
    ColumnList defined = column_list_join(planner->pool, aggregate.defined, id);
    Terms results = node_detach_calls(planner, &aggregate);
    terms_add(planner, &results, term_or_else(planner, label, term_column(planner, totals.defined.ids[0])));
    const Node *groups = group_by_sets(planner, sets, labels, aggregate);
    return node_project(planner, node_join(planner, JOIN_FULL, groups, node_create(planner, totals), matches), defined,
                        results);
}
