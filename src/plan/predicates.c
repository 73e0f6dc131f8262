#include "plan/predicates.h"

#include "plan/condition.h"

/* Inferred conditions only save time, so a huge query may go without some. */
enum { MOST_INFERRED_CONSTANTS = 10000 };

void predicates_add_terms(Planner *planner, Predicates *predicates, Terms conditions) {
    Terms conjuncts = {0};
    for (size_t i = 0; i < conditions.count; i++)
        terms_add_conjuncts(planner, &conjuncts, conditions.items[i]);
    for (size_t i = 0; i < conjuncts.count; i++)
        predicates_add(planner, predicates,
                       (Predicate){conjuncts.items[i], term_mentions(planner, conjuncts.items[i])});
}

void predicates_add_all(Planner *planner, Predicates *predicates, Predicates added) {
    for (size_t i = 0; i < added.count; i++)
        predicates_add(planner, predicates, added.items[i]);
}

Terms predicates_terms(Planner *planner, Predicates predicates) {
    GHashTable *seen = predicates.count > 1 ? term_table(planner) : NULL;
    Terms terms = {0};
    for (size_t i = 0; i < predicates.count; i++) {
        const Expression *term = predicates.items[i].term;
        if (!seen || term->is_volatile || g_hash_table_add(seen, (void *)term))
            terms_add(planner, &terms, term);
    }
    return terms;
}

Predicates predicates_take(Planner *planner, Predicates *predicates, ColumnSet columns) {
    Predicates taken = {0};
    size_t kept = 0;
    for (size_t i = 0; i < predicates->count; i++) {
        Predicate predicate = predicates->items[i];
        if (!predicate.term->is_volatile && columns_cover(columns, predicate.mentions))
            predicates_add(planner, &taken, predicate);
        else
            predicates->items[kept++] = predicate;
    }
    predicates->count = kept;
    return taken;
}

bool predicates_reject_nulls(Predicates predicates, ColumnSet columns) {
    for (size_t i = 0; i < predicates.count; i++)
        if (columns_overlap(predicates.items[i].mentions, columns) &&
            condition_rejects_nulls(predicates.items[i].term, columns))
            return true;
    return false;
}

/* From a column to the ColumnList of those equal to it, itself included. NULL if there are no equalities. */
static GHashTable *equal_columns(Planner *planner, Predicates links) {
    GHashTable *classes = NULL;
    for (size_t i = 0; i < links.count; i++) {
        size_t ends[2];
        if (!condition_as_equal_columns(links.items[i].term, &ends[0], &ends[1]))
            continue;
        classes = classes ? classes : planner_table(planner, NULL, NULL);
        ColumnList *lists[2];
        for (size_t end = 0; end < 2; end++) {
            lists[end] = g_hash_table_lookup(classes, GSIZE_TO_POINTER(ends[end]));
            if (lists[end])
                continue;
            lists[end] = pool_new(planner->pool, ColumnList);
            column_list_add(planner->pool, lists[end], ends[end]);
            g_hash_table_insert(classes, GSIZE_TO_POINTER(ends[end]), lists[end]);
        }
        size_t larger = lists[1]->count > lists[0]->count;
        for (size_t j = 0; lists[0] != lists[1] && j < lists[!larger]->count; j++) {
            column_list_add(planner->pool, lists[larger], lists[!larger]->ids[j]);
            g_hash_table_insert(classes, GSIZE_TO_POINTER(lists[!larger]->ids[j]), lists[larger]);
        }
    }
    return classes;
}

Predicates predicates_infer(Planner *planner, Predicates facts, Predicates links) {
    GHashTable *classes = facts.count ? equal_columns(planner, links) : NULL;
    Terms inferred = {0};
    size_t constants = 0;
    for (size_t i = 0; classes && i < facts.count; i++) {
        Comparison comparison;
        if (!condition_as_comparison(facts.items[i].term, &comparison))
            continue;
        const ColumnList *equals = g_hash_table_lookup(classes, GSIZE_TO_POINTER(comparison.column->column));
        for (size_t j = 0; equals && j < equals->count; j++) {
            if (equals->ids[j] == comparison.column->column ||
                constants + comparison.constants.count > MOST_INFERRED_CONSTANTS)
                continue;
            constants += comparison.constants.count;
            Terms arguments = terms_of_columns(planner, (ColumnList){1, &equals->ids[j]});
            terms_add_all(planner, &arguments, comparison.constants);
            terms_add(planner, &inferred, term_call(planner, comparison.name, arguments));
        }
    }
    Predicates predicates = {0};
    predicates_add_terms(planner, &predicates, inferred);
    return predicates;
}
