/* Turns a subquery that mentions the columns of its enclosing query into the right side of a join with it.
 *
 * Where the conditions that mention them can simply move to the join, they do. Otherwise the subquery is run for all
 * their values at once: they become further columns of its rows, keys of its groupings, and keys of the join. That is
 * the method of Neumann and Kemper's "Unnesting Arbitrary Queries". */
#pragma once

#include "plan/node.h"

typedef struct Correlation {
    const Node *outer;
    const Node *inner;
    Terms conditions; /* they pair each outer row with the inner rows that the subquery gives for it */
} Correlation;

/* `is_set` says that repeated rows of `inner` make no difference. */
Correlation decorrelate(Planner *planner, const Node *outer, const Node *inner, bool is_set);

/* Whether it is projections over an aggregate with no keys. */
bool decorrelate_is_total(const Node *node);

/* For such an `inner`: each row of `outer`, with the one row that `inner` gives for it. */
const Node *decorrelate_total(Planner *planner, const Node *outer, const Node *inner);
