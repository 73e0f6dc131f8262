#include "plan/share.h"

#include "plan/condition.h"
#include "plan/rewrite.h"

const Node *share_create(Planner *planner, const Node *rows, ColumnSet columns) {
    if (!columns_are_empty(rows->outer))
        return rows;
    /* A copy, since the uses are told from those of other SHARED nodes by the address of their input. */
    const Node *input = pool_copy(planner->pool, rows, sizeof *rows);
    Node use = {PLAN_SHARED, NODE_INPUTS(input), .defined = columns_list(planner->pool, columns), .list_count = 1};
    use.terms = terms_of_columns(planner, use.defined);
    return node_create(planner, use);
}

const Node *share_again(Planner *planner, const Node *first, ColumnList *columns) {
    Node use = *first;
    use.defined = (ColumnList){0};
    for (size_t i = 0; i < first->defined.count; i++)
        column_list_add(planner->pool, &use.defined, planner_copy_column(planner, first->defined.ids[i]));
    Substitution copies = substitution_create(planner, first->defined, terms_of_columns(planner, use.defined).items);
    Terms terms = substitution_apply_all(planner, copies, terms_of_columns(planner, *columns));
    *columns = (ColumnList){0};
    for (size_t i = 0; i < terms.count; i++)
        column_list_add(planner->pool, columns, terms.items[i]->column);
    return node_create(planner, use);
}

typedef struct Splitting {
    Planner *planner;
    GHashTable *by_input;
    Shares *shares;
} Splitting;

static void count_uses(Splitting *splitting, const Node *node) {
    if (node->kind == PLAN_SHARED) {
        Share *share = g_hash_table_lookup(splitting->by_input, node->inputs[0]);
        if (!share) {
            share = pool_new(splitting->planner->pool, Share);
            g_hash_table_insert(splitting->by_input, (void *)node->inputs[0], share);
        }
        if (share->use_count++ > 0)
            return;
    }
    for (size_t i = 0; i < node->input_count; i++)
        count_uses(splitting, node->inputs[i]);
}

static const Node *split(Splitting *splitting, const Node *node);

static const Node *split_use(Splitting *splitting, Node use) {
    Planner *planner = splitting->planner;
    Share *share = g_hash_table_lookup(splitting->by_input, use.inputs[0]);
    if (share->use_count == 1) {
        const Node *rows = split(splitting, use.inputs[0]);
        use.kind = PLAN_UNION;
        use.inputs = &rows;
        return columns_cover(rows->provides, use.provides) ? rows : node_create(planner, use);
    }
    if (!share->rows) {
        /* Rewritten already, since the uses need a fair estimate of its rows. */
        share->rows = rewrite_filters(planner, split(splitting, use.inputs[0]));
        share->columns = use.terms;
        share->demands = pool_array(planner->pool, Demand, use.terms.count);
        pool_append(planner->pool, splitting->shares->items, splitting->shares->count, share);
        share->number = splitting->shares->count;
    }
    return node_create(planner, (Node){PLAN_SHARED, .defined = use.defined, .share = share});
}

static const Node *split(Splitting *splitting, const Node *node) {
    if (node->kind == PLAN_SHARED)
        return split_use(splitting, *node);
    const Node **inputs = pool_array(splitting->planner->pool, const Node *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = split(splitting, node->inputs[i]);
    return node_with_inputs(splitting->planner, node, inputs);
}

const Node *share_split(Planner *planner, const Node *node, Shares *shares) {
    Splitting splitting = {planner, planner_table(planner, NULL, NULL), shares};
    count_uses(&splitting, node);
    return g_hash_table_size(splitting.by_input) > 0 ? split(&splitting, node) : node;
}

void share_note_predicates(Planner *planner, const Node *use, Predicates predicates) {
    Share *share = use->share;
    Substitution originals = substitution_create(planner, use->defined, share->columns.items);
    for (size_t i = 0; i < use->defined.count; i++) {
        Demand *demand = &share->demands[i];
        Terms own = {0};
        for (size_t j = 0; j < predicates.count && !demand->takes_all; j++) {
            Comparison comparison;
            if (columns_contain(predicates.items[j].mentions, use->defined.ids[i]) &&
                condition_as_comparison(predicates.items[j].term, &comparison))
                terms_add(planner, &own, substitution_apply(planner, originals, predicates.items[j].term));
        }
        demand->takes_all |= own.count == 0;
        if (own.count > 0)
            terms_add(planner, &demand->conditions, term_all(planner, own));
    }
}

Terms share_conditions(Planner *planner, const Share *share) {
    Terms conditions = {0};
    for (size_t i = 0; i < share->columns.count; i++)
        if (!share->demands[i].takes_all && share->demands[i].conditions.count > 0)
            terms_add(planner, &conditions, term_any(planner, share->demands[i].conditions));
    return conditions;
}
