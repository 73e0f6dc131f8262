#include "plan/join_order.h"

#include "plan/condition.h"
#include "plan/estimate.h"

typedef enum Link { LINK_NONE, LINK_CONDITION, LINK_KEY } Link;

/* An input that is not joined yet, and the best way to join it that is known so far. */
typedef struct Candidate {
    const Node *node; /* NULL once it is joined */
    Link link;
    double growth; /* the rows that it makes of one */
} Candidate;

static void offer(Candidate *candidate, Link link, double growth) {
    if (link > candidate->link || (link == candidate->link && growth < candidate->growth))
        *candidate = (Candidate){candidate->node, link, growth};
}

/* Notes the ways to join that `added`, now a part of `joined`, has opened. */
static void find_links(Planner *planner, const Node *joined, const Node *added, Predicates predicates,
                       Candidate *candidates, size_t count) {
    for (size_t p = 0; p < predicates.count; p++) {
        const Predicate *predicate = &predicates.items[p];
        if (predicate->term->is_volatile || !columns_overlap(predicate->mentions, added->provides))
            continue;
        ColumnSet missing = columns_without(planner->pool, predicate->mentions, joined->provides);
        for (size_t i = 0; i < count; i++) {
            const Node *node = candidates[i].node;
            const Expression *sides[2];
            if (!node || !columns_cover(node->provides, missing))
                continue;
            if (condition_as_join_key(planner, predicate->term, joined->provides, node->provides, sides))
                offer(&candidates[i], LINK_KEY, estimate_matches(added, node));
            else /* A single row costs no more than a key does. */
                offer(&candidates[i], node->rows <= 1 ? LINK_KEY : LINK_CONDITION,
                      node->rows * estimate_selectivity(predicate->term));
        }
    }
}

static Candidate *best_candidate(Candidate *candidates, size_t count) {
    Candidate *best = NULL;
    for (Candidate *next = candidates; next < candidates + count; next++)
        if (next->node &&
            (!best || next->link > best->link || (next->link == best->link && next->growth < best->growth)))
            best = next;
    return best;
}

typedef struct Ordering {
    Planner *planner;
    Candidate *candidates;
    size_t count;
    Predicates predicates;
} Ordering;

static const Node *join_pair(Ordering *ordering, const Node *left, const Node *right) {
    Planner *planner = ordering->planner;
    ColumnSet columns = columns_union(planner->pool, left->provides, right->provides);
    return node_join(planner, JOIN_INNER, left, right,
                     predicates_terms(planner, predicates_take(planner, &ordering->predicates, columns)));
}

/* The largest of the remaining inputs, joined with all that keys lead to from it. NULL if none remains. */
static const Node *join_keyed(Ordering *ordering) {
    Candidate *next = NULL;
    for (Candidate *candidate = ordering->candidates; candidate < ordering->candidates + ordering->count; candidate++) {
        candidate->link = LINK_NONE;
        if (candidate->node && (!next || candidate->node->rows > next->node->rows))
            next = candidate;
    }
    const Node *joined = NULL;
    while (next && (!joined || next->link == LINK_KEY)) {
        const Node *added = next->node;
        next->node = NULL;
        joined = joined ? join_pair(ordering, joined, added) : added;
        find_links(ordering->planner, joined, added, ordering->predicates, ordering->candidates, ordering->count);
        next = best_candidate(ordering->candidates, ordering->count);
    }
    return joined;
}

const Node *join_order(Planner *planner, const Node *const *inputs, size_t count, Predicates predicates) {
    Ordering ordering = {planner, pool_array(planner->pool, Candidate, count), count, predicates};
    for (size_t i = 0; i < count; i++)
        ordering.candidates[i].node = inputs[i];
    Candidate *groups = pool_array(planner->pool, Candidate, count);
    size_t group_count = 0;
    const Node *joined = join_keyed(&ordering);
    for (const Node *group = join_keyed(&ordering); group; group = join_keyed(&ordering))
        groups[group_count++] = (Candidate){group, LINK_NONE, group->rows};
    const Node *added = joined;
    for (size_t step = 0; step < group_count; step++) {
        find_links(planner, joined, added, ordering.predicates, groups, group_count);
        Candidate *next = best_candidate(groups, group_count);
        added = next->node;
        next->node = NULL;
        joined = join_pair(&ordering, joined, added);
    }
    return node_filter(planner, joined, predicates_terms(planner, ordering.predicates));
}
