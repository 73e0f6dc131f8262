#include "plan/decorrelate.h"

#include "plan/condition.h"
#include "plan/reduce.h"
#include "plan/share.h"

/* The outer columns that a subquery mentions. */
typedef struct Domain {
    Planner *planner;
    const Node *outer;
    ColumnSet set;
    ColumnList list;
} Domain;

/* A part of the subquery, run for at least every value of the domain. `keys` say for which one a row is. */
typedef struct Keyed {
    const Node *node;
    ColumnList keys;
} Keyed;

static Domain domain_of(Planner *planner, const Node *outer, const Node *inner) {
    ColumnSet set = columns_common(planner->pool, inner->outer, outer->provides);
    return (Domain){planner, outer, set, columns_list(planner->pool, set)};
}

static bool is_correlated(const Domain *domain, const Node *node) {
    return columns_overlap(domain->set, node->outer);
}

static bool mentions_domain(const Domain *domain, Terms terms) {
    return columns_overlap(domain->set, terms_mentions(domain->planner, terms));
}

/* The node without the conditions that mention the domain, which go to `lifted`. NULL if one cannot move that far. */
static const Node *lift(const Domain *domain, const Node *node, bool is_set, Terms *lifted) {
    Planner *planner = domain->planner;
    if (!is_correlated(domain, node))
        return node;
    if (node->kind == PLAN_SORT || (is_set && node->kind == PLAN_AGGREGATE && node->keys.count && !node->calls.count))
        return lift(domain, node->inputs[0], is_set, lifted);
    bool filters = node->kind == PLAN_FILTER || (node->kind == PLAN_JOIN && node->join == JOIN_INNER);
    bool extends = node->kind == PLAN_PROJECT || node->kind == PLAN_GENERATE ||
                   (node->kind == PLAN_JOIN && node->join != JOIN_FULL && !is_correlated(domain, node->inputs[1]));
    if (!filters && (!extends || mentions_domain(domain, node->terms)))
        return NULL;
    const Node *inputs[2] = {NULL};
    for (size_t i = 0; i < node->input_count; i++) {
        inputs[i] = lift(domain, node->inputs[i], is_set, lifted);
        if (!inputs[i])
            return NULL;
    }
    Node copy = *node;
    copy.inputs = inputs;
    copy.terms = (Terms){0};
    for (size_t i = 0; i < node->terms.count; i++) {
        const Expression *term = node->terms.items[i];
        terms_add(planner, mentions_domain(domain, TERMS(term)) ? lifted : &copy.terms, term);
    }
    return node_create(planner, copy);
}

/* Has the outer query compute the `o.a + 1` of `i.b = o.a + 1`, which makes that an equality with an outer column. */
static const Node *hoist_operands(Planner *planner, Projection *outer, const Node *node) {
    ColumnSet provided = outer->input->provides;
    if (!columns_overlap(provided, node->outer))
        return node;
    const Node **inputs = pool_array(planner->pool, const Node *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = hoist_operands(planner, outer, node->inputs[i]);
    if (node->kind != PLAN_FILTER)
        return node_with_inputs(planner, node, inputs);
    Terms conditions = {0};
    for (size_t i = 0; i < node->terms.count; i++) {
        const Expression *condition = node->terms.items[i];
        const Expression *sides[2];
        if (condition_as_join_key(planner, condition, provided, inputs[0]->provides, sides) &&
            expression_unify_keys(planner->builder, &sides[0], &sides[1], planner->error)) {
            const Expression *operand = term_column(planner, projection_add(planner, outer, sides[0], NULL));
            condition = TERM_CALL(planner, condition->binding->function->name, operand, sides[1]);
        }
        terms_add(planner, &conditions, condition);
    }
    return node_filter(planner, inputs[0], conditions);
}

/* A row for each value of the domain. This reads the outer query's tables again, or its shared rows. */
static Keyed domain_values(const Domain *domain) {
    Planner *planner = domain->planner;
    const Node *source = reduce_to_source(planner, domain->outer, domain->set);
    if (source->is_volatile && !planner->has_failed) {
        error_set(planner->error, "this subquery cannot refer to rows that depend on a function such as rand()");
        error_hint(planner->error, "Store the rows with CREATE TEMPORARY TABLE ... AS, and query that.");
        planner->has_failed = true;
    }
    Keyed values = {.keys = domain->list};
    values.node = node_rename(planner, node_distinct(planner, source, domain->list), &values.keys);
    return values;
}

static Terms over_keys(const Domain *domain, ColumnList keys, Terms terms) {
    Planner *planner = domain->planner;
    Substitution substitution = substitution_create(planner, domain->list, terms_of_columns(planner, keys).items);
    return substitution_apply_all(planner, substitution, terms);
}

static Keyed push(const Domain *domain, const Node *node);

/* Where a filter equates every outer column with a term of its own input, those terms are the keys, and the domain's
 * values need not be read. */
static bool find_equal_keys(const Domain *domain, const Node *filter, Keyed *keyed) {
    Planner *planner = domain->planner;
    Projection projection = {.input = filter->inputs[0]};
    ColumnList keys = {0};
    for (size_t k = 0; k < domain->list.count; k++) {
        for (size_t i = 0; i < filter->terms.count && keys.count == k; i++) {
            const Expression *sides[2];
            if (condition_as_join_key(planner, filter->terms.items[i], domain->set, projection.input->provides,
                                      sides) &&
                sides[0]->kind == EXPRESSION_COLUMN && sides[0]->column == domain->list.ids[k] &&
                type_equal(sides[0]->type, sides[1]->type))
                column_list_add(planner->pool, &keys, projection_add(planner, &projection, sides[1], NULL));
        }
    }
    *keyed = (Keyed){projection_finish(planner, &projection), keys};
    return keys.count == domain->list.count;
}

static Keyed push_filter(const Domain *domain, const Node *filter) {
    Planner *planner = domain->planner;
    Keyed input;
    if (is_correlated(domain, filter->inputs[0]) || !find_equal_keys(domain, filter, &input))
        input = push(domain, filter->inputs[0]);
    Terms conditions = over_keys(domain, input.keys, filter->terms);
    for (size_t i = 0; i < conditions.count; i++) {
        const Expression *condition = conditions.items[i];
        if (expression_is_call(condition, "=") && !condition->is_volatile &&
            expression_equal(condition->arguments[0], condition->arguments[1]))
            conditions.items[i] = TERM_CALL(planner, "isnotnull", condition->arguments[0]);
    }
    return (Keyed){node_filter(planner, input.node, conditions), input.keys};
}

static const Node *group_by_keys(Planner *planner, Node aggregate, Keyed input) {
    Pool *pool = planner->pool;
    aggregate.inputs = &input.node;
    aggregate.keys = columns_list(pool, columns_of(pool, column_list_join(pool, aggregate.keys, input.keys)));
    return node_create(planner, aggregate);
}

/* An aggregate with no keys gives a row even for a value that has no rows, so each of `values` needs one. */
static const Node *join_totals(const Domain *domain, Keyed values, const Node *aggregate) {
    Planner *planner = domain->planner;
    Keyed input = push(domain, aggregate->inputs[0]);
    Node grouped = *aggregate;
    Terms results = node_detach_calls(planner, &grouped);
    const Node *join = node_join(planner, JOIN_LEFT, values.node, group_by_keys(planner, grouped, input),
                                 terms_same_columns(planner, values.keys, input.keys));
    return node_project(planner, join, aggregate->defined, results);
}

static Keyed push_aggregate(const Domain *domain, const Node *aggregate) {
    if (aggregate->keys.count == 0) {
        Keyed values = domain_values(domain);
        return (Keyed){join_totals(domain, values, aggregate), values.keys};
    }
    Keyed input = push(domain, aggregate->inputs[0]);
    return (Keyed){group_by_keys(domain->planner, *aggregate, input), input.keys};
}

static Keyed push_join(const Domain *domain, const Node *node) {
    Planner *planner = domain->planner;
    const Node *inputs[2] = {node->inputs[0], node->inputs[1]};
    if (node->join == JOIN_INNER && !is_correlated(domain, inputs[0])) {
        inputs[0] = node->inputs[1];
        inputs[1] = node->inputs[0];
    }
    Keyed left = push(domain, inputs[0]);
    bool is_right_keyed = node->join == JOIN_FULL || is_correlated(domain, inputs[1]);
    Keyed right = is_right_keyed ? push(domain, inputs[1]) : (Keyed){inputs[1], {0}};
    Node join = *node;
    join.inputs = (const Node *[]){left.node, right.node};
    join.terms = over_keys(domain, left.keys, node->terms);
    terms_add_all(planner, &join.terms, terms_same_columns(planner, right.keys, left.keys));
    Projection projection = {.input = node_create(planner, join)};
    if (node->join != JOIN_FULL)
        return (Keyed){projection.input, left.keys};
    ColumnList keys = {0};
    for (size_t i = 0; i < left.keys.count; i++) {
        const Expression *key =
            term_or_else(planner, term_column(planner, left.keys.ids[i]), term_column(planner, right.keys.ids[i]));
        column_list_add(planner->pool, &keys, projection_add(planner, &projection, key, NULL));
    }
    return (Keyed){projection_finish(planner, &projection), keys};
}

static Keyed push_union(const Domain *domain, const Node *node) {
    Planner *planner = domain->planner;
    ColumnList keys = {0};
    for (size_t i = 0; i < domain->list.count; i++)
        column_list_add(planner->pool, &keys, planner_copy_column(planner, domain->list.ids[i]));
    const Node **inputs = pool_array(planner->pool, const Node *, node->input_count);
    Node copy = *node;
    copy.inputs = inputs;
    copy.defined = column_list_join(planner->pool, node->defined, keys);
    copy.terms = (Terms){0};
    for (size_t i = 0; i < node->input_count; i++) {
        Keyed input = push(domain, node->inputs[i]);
        inputs[i] = input.node;
        terms_add_all(planner, &copy.terms, over_keys(domain, input.keys, node_list(node, i)));
        terms_add_all(planner, &copy.terms, terms_of_columns(planner, input.keys));
    }
    return (Keyed){node_create(planner, copy), keys};
}

/* The limit holds for each value of the domain. */
static Keyed push_limit(const Domain *domain, const Node *limit) {
    Planner *planner = domain->planner;
    const Node *sort = limit->inputs[0]->kind == PLAN_SORT ? limit->inputs[0] : NULL;
    Keyed input = push(domain, (sort ? sort : limit)->inputs[0]);
    size_t number = 0;
    const Node *numbered =
        node_number_rows(planner, input.node, input.keys, sort ? sort->order : (SortKeys){0}, &number);
    int64_t skipped = (int64_t)MIN(limit->offset, INT64_MAX / 2);
    int64_t last = skipped + (int64_t)MIN(limit->limit, INT64_MAX / 2);
    Terms conditions = TERMS(TERM_CALL(planner, "<=", term_column(planner, number), term_bigint(planner, last)),
                             TERM_CALL(planner, ">", term_column(planner, number), term_bigint(planner, skipped)));
    return (Keyed){node_filter(planner, numbered, conditions), input.keys};
}

static Keyed push(const Domain *domain, const Node *node) {
    Planner *planner = domain->planner;
    if (!is_correlated(domain, node)) {
        Keyed values = domain_values(domain);
        return (Keyed){node_join(planner, JOIN_INNER, node, values.node, (Terms){0}), values.keys};
    }
    switch (node->kind) {
    case PLAN_FILTER:
        return push_filter(domain, node);
    case PLAN_AGGREGATE:
        return push_aggregate(domain, node);
    case PLAN_JOIN:
        return push_join(domain, node);
    case PLAN_UNION:
        return push_union(domain, node);
    case PLAN_LIMIT:
        return push_limit(domain, node);
    default:
        break;
    }
    Keyed input = node->kind == PLAN_VALUES ? domain_values(domain) : push(domain, node->inputs[0]);
    Node copy = *node;
    copy.kind = node->kind == PLAN_VALUES ? PLAN_EXPAND : node->kind;
    copy.input_count = 1;
    copy.inputs = &input.node;
    copy.terms = over_keys(domain, input.keys, node->terms);
    if (node->kind == PLAN_WINDOW)
        copy.keys = column_list_join(planner->pool, input.keys, node->keys);
    return (Keyed){node_create(planner, copy), input.keys};
}

static Domain prepare_domain(Planner *planner, const Node *outer, const Node **inner) {
    Projection projection = {.input = outer};
    *inner = hoist_operands(planner, &projection, *inner);
    Domain domain = domain_of(planner, projection_finish(planner, &projection), *inner);
    if (reduce_to_source(planner, domain.outer, domain.set)->is_unrepeatable)
        domain.outer = share_create(planner, domain.outer, domain.outer->provides);
    return domain;
}

Correlation decorrelate(Planner *planner, const Node *outer, const Node *inner, bool is_set) {
    Domain domain = domain_of(planner, outer, inner);
    Correlation correlation = {.outer = outer};
    correlation.inner = lift(&domain, inner, is_set, &correlation.conditions);
    if (correlation.inner)
        return correlation;
    domain = prepare_domain(planner, outer, &inner);
    Keyed keyed = push(&domain, inner);
    return (Correlation){domain.outer, keyed.node, terms_same_columns(planner, domain.list, keyed.keys)};
}

bool decorrelate_is_total(const Node *node) {
    while (node->kind == PLAN_PROJECT)
        node = node->inputs[0];
    return node->kind == PLAN_AGGREGATE && node->keys.count == 0;
}

const Node *decorrelate_total(Planner *planner, const Node *outer, const Node *inner) {
    if (!columns_overlap(inner->outer, outer->provides))
        return node_join(planner, JOIN_INNER, outer, inner, (Terms){0});
    if (inner->kind == PLAN_PROJECT)
        return node_with_input(planner, inner, decorrelate_total(planner, outer, inner->inputs[0]));
    Domain domain = prepare_domain(planner, outer, &inner);
    return join_totals(&domain, (Keyed){domain.outer, domain.list}, inner);
}
