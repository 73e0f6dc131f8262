/* Conditions on their way down the tree, each with the columns that it mentions. */
#pragma once

#include "plan/terms.h"

typedef struct Predicate {
    const Expression *term;
    ColumnSet mentions;
} Predicate;

/* Grows by the functions below. */
typedef struct Predicates {
    size_t count;
    Predicate *items;
} Predicates;

static inline void predicates_add(Planner *planner, Predicates *predicates, Predicate predicate) {
    pool_append(planner->pool, predicates->items, predicates->count, predicate);
}

/* Adds each conjunct of the conditions. */
void predicates_add_terms(Planner *planner, Predicates *predicates, Terms conditions);
void predicates_add_all(Planner *planner, Predicates *predicates, Predicates added);

/* Without repeats. */
Terms predicates_terms(Planner *planner, Predicates predicates);

/* Removes and returns those that mention only `columns` and are not volatile. */
Predicates predicates_take(Planner *planner, Predicates *predicates, ColumnSet columns);

bool predicates_reject_nulls(Predicates predicates, ColumnSet columns);

/* What follows for other columns from the comparisons with constants among `facts`, given the equalities of columns
 * among `links`: from `a = b` and `a < 5`, `b < 5`. */
Predicates predicates_infer(Planner *planner, Predicates facts, Predicates links);
