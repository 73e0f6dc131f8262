/* Each push function takes the predicates that hold above a node, uses up their list, and returns a node with only the
 * rows that pass them. A volatile predicate never moves. */
#include "plan/condition.h"
#include "plan/join_order.h"
#include "plan/reduce.h"
#include "plan/rewrite.h"
#include "plan/share.h"

/* A predicate passes a projection by taking in its terms, and a union by being copied. These bound its growth. */
enum { MOST_ADDED_PARTS = 200, MOST_PUSHED_DEPTH = 32, MOST_COPIED_PARTS = 1000000 };

static const Node *push(Planner *planner, const Node *node, Predicates predicates);

static const Node *filter(Planner *planner, const Node *node, Predicates predicates) {
    return node_filter(planner, node, predicates_terms(planner, predicates));
}

/* Those over `columns` go to the node's only input. */
static const Node *push_through(Planner *planner, const Node *node, Predicates predicates, ColumnSet columns) {
    const Node *input = push(planner, node->inputs[0], predicates_take(planner, &predicates, columns));
    return filter(planner, node_with_input(planner, node, input), predicates);
}

static const Node *push_past_none(Planner *planner, const Node *node, Predicates predicates) {
    if (node->input_count > 0)
        node = node_with_input(planner, node, push(planner, node->inputs[0], (Predicates){0}));
    return filter(planner, node, predicates);
}

/* Adds the predicate as a condition on the node's input. False if it must stay above. */
static bool add_substituted(Planner *planner, Substitution substitution, Predicate predicate, Predicates *below) {
    if (predicate.term->is_volatile)
        return false;
    if (!columns_overlap(predicate.mentions, substitution.columns)) {
        predicates_add(planner, below, predicate);
        return true;
    }
    const Expression *term = substitution_apply(planner, substitution, predicate.term);
    if (term->is_volatile || term->size > predicate.term->size + MOST_ADDED_PARTS ||
        term->depth > MAX(predicate.term->depth, MOST_PUSHED_DEPTH))
        return false;
    predicates_add_terms(planner, below, TERMS(term));
    return true;
}

static const Node *push_project(Planner *planner, const Node *node, Predicates predicates) {
    if (predicates.count == 0)
        return push_past_none(planner, node, predicates);
    Substitution substitution = substitution_create(planner, node->defined, node->terms.items);
    Predicates above = {0};
    Predicates below = {0};
    for (size_t i = 0; i < predicates.count; i++)
        if (!add_substituted(planner, substitution, predicates.items[i], &below))
            predicates_add(planner, &above, predicates.items[i]);
    return filter(planner, node_with_input(planner, node, push(planner, node->inputs[0], below)), above);
}

static bool is_empty(const Node *node) {
    return node->kind == PLAN_VALUES && node->list_count == 0;
}

static const Node *push_union(Planner *planner, const Node *node, Predicates predicates) {
    Predicates above = {0};
    Terms below = {0};
    size_t parts = 0;
    for (size_t i = 0; i < predicates.count; i++) {
        const Expression *term = predicates.items[i].term;
        parts += term->size * node->input_count;
        if (term->is_volatile || parts > MOST_COPIED_PARTS)
            predicates_add(planner, &above, predicates.items[i]);
        else
            terms_add(planner, &below, term);
    }
    Node copy = {.kind = PLAN_UNION, .defined = node->defined};
    const Node **inputs = pool_array(planner->pool, const Node *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++) {
        Predicates own = {0};
        if (below.count > 0) {
            Substitution substitution = substitution_create(planner, node->defined, node_list(node, i).items);
            predicates_add_terms(planner, &own, substitution_apply_all(planner, substitution, below));
        }
        inputs[copy.input_count] = push(planner, node->inputs[i], own);
        if (!is_empty(inputs[copy.input_count])) {
            terms_add_all(planner, &copy.terms, node_list(node, i));
            copy.list_count = ++copy.input_count;
        }
    }
    copy.inputs = inputs;
    return copy.input_count ? filter(planner, node_create(planner, copy), above)
                            : node_no_rows(planner, node->provides);
}

/* The highest rank() that a row can have and still pass. */
static uint64_t rank_limit(const Node *window, Predicates predicates, ColumnSet results) {
    for (size_t i = 0; i < window->calls.count; i++)
        if (strcmp(call_name(&window->calls.items[i]), "row_number") != 0 &&
            strcmp(call_name(&window->calls.items[i]), "rank") != 0)
            return NO_LIMIT;
    uint64_t limit = NO_LIMIT;
    for (size_t i = 0; i < predicates.count; i++) {
        Comparison comparison;
        if (!condition_as_comparison(predicates.items[i].term, &comparison) ||
            !columns_contain(results, comparison.column->column))
            continue;
        Value high = comparison_bounds(&comparison).high;
        if (!high.is_null)
            limit = MIN(limit, (uint64_t)MAX(high.integer, 1));
    }
    return limit;
}

static const Node *push_window(Planner *planner, const Node *node, Predicates predicates) {
    Node window = *node;
    window.limit = rank_limit(node, predicates, columns_of(planner->pool, node->defined));
    return push_through(planner, node_create(planner, window), predicates, columns_of(planner->pool, node->keys));
}

/* An outer join adds rows with NULLs on one side. If the predicates drop all of those, it need not add them. */
static const Node *strengthen(Planner *planner, const Node *node, Predicates predicates) {
    if (node->kind != PLAN_JOIN || (node->join != JOIN_LEFT && node->join != JOIN_FULL))
        return node;
    bool keeps_left = !predicates_reject_nulls(predicates, node->inputs[1]->provides);
    bool keeps_right = node->join == JOIN_FULL && !predicates_reject_nulls(predicates, node->inputs[0]->provides);
    JoinKind kind = keeps_left ? (keeps_right ? JOIN_FULL : JOIN_LEFT) : (keeps_right ? JOIN_RIGHT : JOIN_INNER);
    return kind == node->join ? node : node_join(planner, kind, node->inputs[0], node->inputs[1], node->terms);
}

/* A run of inner joins and filters, whose inputs may be joined in any order. */
typedef struct Region {
    size_t count;
    const Node **inputs;
    /* Last first. Those from further down are to be applied earlier, as they may guard the others against an error. */
    Predicates predicates;
} Region;

static bool has_volatile_term(const Node *node) {
    for (size_t i = 0; i < node->terms.count; i++)
        if (node->terms.items[i]->is_volatile)
            return true;
    return false;
}

static void gather(Planner *planner, Region *region, const Node *node) {
    node = strengthen(planner, node, region->predicates);
    bool is_inner_join = node->kind == PLAN_JOIN && node->join == JOIN_INNER;
    if ((!is_inner_join && node->kind != PLAN_FILTER) || has_volatile_term(node)) {
        pool_append(planner->pool, region->inputs, region->count, node);
        return;
    }
    Predicates predicates = {0};
    predicates_add_terms(planner, &predicates, node->terms);
    for (size_t i = predicates.count; i-- > 0;)
        predicates_add(planner, &region->predicates, predicates.items[i]);
    for (size_t i = 0; i < node->input_count; i++)
        gather(planner, region, node->inputs[i]);
}

static Predicates reversed(Planner *planner, Predicates predicates) {
    Predicates result = {0};
    for (size_t i = predicates.count; i-- > 0;)
        predicates_add(planner, &result, predicates.items[i]);
    return result;
}

static bool keep_nothing(Predicates predicates) {
    for (size_t i = 0; i < predicates.count; i++)
        if (term_is_never_true(predicates.items[i].term))
            return true;
    return false;
}

/* Takes any kind, though an inner join comes here only if it has a volatile condition. */
static const Node *push_join(Planner *planner, const Node *node, Predicates above) {
    const Node *left = node->inputs[0];
    const Node *right = node->inputs[1];
    Predicates conditions = {0};
    predicates_add_terms(planner, &conditions, node->terms);
    Predicates below[2] = {{0}};
    if (node->join != JOIN_FULL) {
        below[0] = predicates_take(planner, &above, left->provides);
        Predicates facts = {0};
        predicates_add_all(planner, &facts, below[0]);
        predicates_add_all(planner, &facts, conditions);
        Predicates inferred = predicates_infer(planner, facts, conditions);
        below[1] = predicates_take(planner, &conditions, right->provides);
        predicates_add_all(planner, &below[1], predicates_take(planner, &inferred, right->provides));
        right = strengthen(planner, right, conditions);
        if (node->join == JOIN_SEMI || node->join == JOIN_INNER) {
            predicates_add_all(planner, &below[0], predicates_take(planner, &conditions, left->provides));
            predicates_add_all(planner, &below[0], inferred);
        }
    }
    Node join = *node;
    join.terms = predicates_terms(planner, conditions);
    left = push(planner, left, below[0]);
    right = push(planner, right, below[1]);
    if (join_hides_right(join.join) && !has_volatile_term(node))
        right = reduce_probed(planner, left, right, join.terms);
    join.inputs = (const Node *[]){left, right};
    return filter(planner, node_create(planner, join), above);
}

/* For a node that starts no region. */
static const Node *push_by_kind(Planner *planner, const Node *node, Predicates predicates) {
    switch (node->kind) {
    case PLAN_FILTER:
        predicates_add_terms(planner, &predicates, node->terms);
        return push(planner, node->inputs[0], predicates);
    case PLAN_PROJECT:
        return push_project(planner, node, predicates);
    case PLAN_UNION:
        return push_union(planner, node, predicates);
    case PLAN_JOIN:
        return push_join(planner, node, predicates);
    case PLAN_WINDOW:
        return push_window(planner, node, predicates);
    case PLAN_AGGREGATE:
        return node->keys.count ? push_through(planner, node, predicates, columns_of(planner->pool, node->keys))
                                : push_past_none(planner, node, predicates);
    case PLAN_EXPAND:
    case PLAN_GENERATE:
    case PLAN_SORT:
        return push_through(planner, node, predicates, node->inputs[0]->provides);
    case PLAN_SHARED:
        share_note_predicates(planner, node, predicates);
        return filter(planner, node, predicates);
    default:
        return push_past_none(planner, node, predicates);
    }
}

static const Node *push(Planner *planner, const Node *node, Predicates predicates) {
    Region region = {.predicates = reversed(planner, predicates)};
    gather(planner, &region, node);
    predicates = reversed(planner, region.predicates);
    if (keep_nothing(predicates) || (node->kind == PLAN_LIMIT && node->limit == 0))
        return node_no_rows(planner, node->provides);
    if (region.count == 1)
        return push_by_kind(planner, region.inputs[0], predicates);
    predicates_add_all(planner, &predicates, predicates_infer(planner, predicates, predicates));
    for (size_t i = 0; i < region.count; i++)
        region.inputs[i] =
            push(planner, region.inputs[i], predicates_take(planner, &predicates, region.inputs[i]->provides));
    return join_order(planner, region.inputs, region.count, predicates);
}

const Node *rewrite_filters(Planner *planner, const Node *node) {
    return push(planner, node, (Predicates){0});
}
