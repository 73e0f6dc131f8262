#include "plan/subquery.h"

#include "plan/decorrelate.h"
#include "plan/share.h"

/* Rows to look for: an outer row matches if one of them meets the conditions with it. */
typedef struct Probe {
    const Node *rows;
    Terms conditions;
} Probe;

/* EXISTS or IN is true where `match` matches. Elsewhere it is NULL where one of `doubts` matches, and else false. */
typedef struct Test {
    const Node *outer;
    Probe match;
    size_t doubt_count;
    Probe doubts[2];
} Test;

static const Node *define(Planner *planner, const Node *node, size_t column, const Expression *term) {
    return node_project(planner, node, (ColumnList){1, &column}, TERMS(term));
}

static const Node *provide_scalar(Planner *planner, const Node *outer, const Subquery *subquery, size_t column) {
    const Node *joined = NULL;
    if (decorrelate_is_total(subquery->rows)) {
        joined = decorrelate_total(planner, outer, subquery->rows);
    } else {
        Correlation correlation = decorrelate(planner, outer, subquery->rows, false);
        /* Two rows are enough to show that there is more than one. */
        const Node *inner =
            correlation.conditions.count ? correlation.inner : node_limit(planner, correlation.inner, 0, 2);
        joined = node_join(planner, JOIN_SINGLE, correlation.outer, inner, correlation.conditions);
    }
    return define(planner, joined, column, term_column(planner, subquery->columns.ids[0]));
}

static Probe probe_of(Planner *planner, const Node *rows, Terms first, Terms second) {
    Probe probe = {.rows = rows};
    terms_add_all(planner, &probe.conditions, first);
    terms_add_all(planner, &probe.conditions, second);
    return probe;
}

/* With one operand, all that matters of an inner row is whether its value is NULL, which leaves few rows. */
static void add_single_doubt(Planner *planner, Test *test, const Correlation *correlation,
                             const Expression *const is_null[2]) {
    Projection projection = {.input = correlation->inner};
    size_t flag = projection_add(planner, &projection, is_null[1], "is_null");
    ColumnSet mentioned = terms_mentions(planner, correlation->conditions);
    ColumnList keys = columns_list(planner->pool, columns_common(planner->pool, mentioned, projection.input->provides));
    column_list_add(planner->pool, &keys, flag);
    const Node *rows = node_distinct(planner, projection_finish(planner, &projection), keys);
    test->doubts[test->doubt_count++] =
        probe_of(planner, rows, correlation->conditions,
                 TERMS(TERM_CALL(planner, "or", is_null[0], term_column(planner, flag))));
}

/* With several, pairs of rows must be compared, but only those in which one side has a NULL. For the outer side that is
 * made a join key, so that its other rows look at nothing. */
static void add_pair_doubts(Planner *planner, Test *test, const Correlation *correlation,
                            const Expression *const has_null[2], Terms may_be_equal) {
    const Node *with_null = node_filter(planner, correlation->inner, TERMS(has_null[1]));
    test->doubts[test->doubt_count++] = probe_of(planner, with_null, correlation->conditions, may_be_equal);
    size_t always = planner_add_column(planner, NULL, type_of(TYPE_BOOLEAN));
    const Node *all = define(planner, correlation->inner, always, term_boolean(planner, true));
    terms_add(planner, &may_be_equal, TERM_CALL(planner, "=", has_null[0], term_column(planner, always)));
    test->doubts[test->doubt_count++] = probe_of(planner, all, correlation->conditions, may_be_equal);
}

/* The match and the doubts each probe the inner rows, which are therefore computed once. */
static const Node *share_probed(Planner *planner, const Correlation *correlation, ColumnList values) {
    Pool *pool = planner->pool;
    ColumnSet read = columns_union(pool, terms_mentions(planner, correlation->conditions), columns_of(pool, values));
    read = columns_common(pool, read, correlation->inner->provides);
    return share_create(planner, node_distinct(planner, correlation->inner, columns_list(pool, read)), read);
}

/* Without `needs_doubts`, NULL counts as false. */
static Test prepare_test(Planner *planner, const Node *outer, const Subquery *subquery, bool needs_doubts) {
    const Node *rows = subquery->rows;
    while (subquery->kind == SUBQUERY_EXISTS &&
           (rows->kind == PLAN_PROJECT || (rows->kind == PLAN_LIMIT && rows->offset == 0 && rows->limit > 0)))
        rows = rows->inputs[0];
    Correlation correlation = decorrelate(planner, subquery_provide(planner, outer, subquery->operands), rows, true);
    needs_doubts &= subquery->kind == SUBQUERY_IN;
    if (needs_doubts)
        correlation.inner = share_probed(planner, &correlation, subquery->columns);
    Test test = {.outer = correlation.outer};
    Terms equal = {0};
    Terms may_be_equal = {0};
    Terms nulls[2] = {{0}};
    for (size_t i = 0; i < subquery->operands.count; i++) {
        const Expression *sides[2] = {subquery->operands.items[i], term_column(planner, subquery->columns.ids[i])};
        /* A string that is no number compares with one as NULL does, so NULLs are looked for after the casts. */
        planner->has_failed |= !expression_unify_keys(planner->builder, &sides[0], &sides[1], planner->error);
        terms_add(planner, &equal, TERM_CALL(planner, "=", sides[0], sides[1]));
        for (size_t side = 0; side < 2; side++)
            terms_add(planner, &nulls[side], TERM_CALL(planner, "isnull", sides[side]));
        terms_add(planner, &may_be_equal,
                  TERM_CALL(planner, "or", equal.items[i], nulls[0].items[i], nulls[1].items[i]));
    }
    test.match = probe_of(planner, correlation.inner, correlation.conditions, equal);
    if (test.match.conditions.count == 0)
        test.match.rows = node_limit(planner, test.match.rows, 0, 1);
    if (!needs_doubts)
        return test;
    const Expression *has_null[2] = {term_any(planner, nulls[0]), term_any(planner, nulls[1])};
    if (equal.count == 1)
        add_single_doubt(planner, &test, &correlation, has_null);
    else
        add_pair_doubts(planner, &test, &correlation, has_null, may_be_equal);
    return test;
}

static const Expression *add_mark(Planner *planner, const Node **node, Probe probe) {
    *node = node_join(planner, JOIN_MARK, *node, probe.rows, probe.conditions);
    return term_column(planner, (*node)->defined.ids[0]);
}

static const Node *provide_test(Planner *planner, const Node *outer, const Subquery *subquery, size_t column) {
    Test test = prepare_test(planner, outer, subquery, true);
    const Node *node = test.outer;
    const Expression *result = add_mark(planner, &node, test.match);
    for (size_t i = 0; i < test.doubt_count; i++) {
        const Expression *unknown = term_null(planner, type_of(TYPE_BOOLEAN));
        const Expression *doubt = TERM_CALL(planner, "and", add_mark(planner, &node, test.doubts[i]), unknown);
        result = TERM_CALL(planner, "or", result, doubt);
    }
    return define(planner, node, column, result);
}

static const Node *checked(Planner *planner, const Node *node, const Subquery *subquery) {
    if (!node_check(planner, node))
        error_at(planner->error, subquery->position);
    return node;
}

static const Subquery *pending(const Planner *planner, size_t column) {
    return planner->has_failed ? NULL : planner->columns[column].subquery;
}

ColumnList subquery_results(Planner *planner, Terms terms) {
    ColumnList mentions = columns_list(planner->pool, terms_mentions(planner, terms));
    ColumnList results = {0};
    for (size_t i = 0; i < mentions.count; i++)
        if (pending(planner, mentions.ids[i]))
            column_list_add(planner->pool, &results, mentions.ids[i]);
    return results;
}

const Node *subquery_provide(Planner *planner, const Node *node, Terms terms) {
    ColumnList results = subquery_results(planner, terms);
    for (size_t i = 0; i < results.count; i++) {
        size_t column = results.ids[i];
        const Subquery *subquery = pending(planner, column);
        if (!subquery)
            continue;
        planner->columns[column].subquery = NULL;
        node = (subquery->kind == SUBQUERY_SCALAR ? provide_scalar : provide_test)(planner, node, subquery, column);
        node = checked(planner, node, subquery);
    }
    return node;
}

/* A condition that is just EXISTS or IN, or the NOT of one, needs no column: it is a semi or anti join. */
static const Node *filter_by_join(Planner *planner, const Node *node, const Expression *condition) {
    bool is_negated = false;
    for (; expression_is_call(condition, "not"); condition = condition->arguments[0])
        is_negated = !is_negated;
    const Subquery *subquery = condition->kind == EXPRESSION_COLUMN ? pending(planner, condition->column) : NULL;
    if (!subquery || subquery->kind == SUBQUERY_SCALAR)
        return NULL;
    Test test = prepare_test(planner, node, subquery, is_negated);
    node = node_join(planner, is_negated ? JOIN_ANTI : JOIN_SEMI, test.outer, test.match.rows, test.match.conditions);
    for (size_t i = 0; i < test.doubt_count; i++)
        node = node_join(planner, JOIN_ANTI, node, test.doubts[i].rows, test.doubts[i].conditions);
    return checked(planner, node, subquery);
}

const Node *subquery_filter(Planner *planner, const Node *node, Terms conditions) {
    Terms plain = {0};
    Terms later = {0};
    for (size_t i = 0; i < conditions.count; i++)
        terms_add(planner, subquery_results(planner, TERMS(conditions.items[i])).count ? &later : &plain,
                  conditions.items[i]);
    node = node_filter(planner, node, plain);
    for (size_t i = 0; i < later.count; i++) {
        Terms condition = {1, &later.items[i]};
        const Node *joined = filter_by_join(planner, node, later.items[i]);
        node = joined ? joined : node_filter(planner, subquery_provide(planner, node, condition), condition);
    }
    return node;
}

ColumnSet subquery_needs(Planner *planner, Terms terms) {
    Pool *pool = planner->pool;
    ColumnList results = subquery_results(planner, terms);
    ColumnSet needs = columns_without(pool, terms_mentions(planner, terms), columns_of(pool, results));
    for (size_t i = 0; i < results.count; i++) {
        const Subquery *subquery = planner->columns[results.ids[i]].subquery;
        needs = columns_union(pool, needs, subquery->rows->outer);
        needs = columns_union(pool, needs, subquery_needs(planner, subquery->operands));
    }
    return needs;
}
