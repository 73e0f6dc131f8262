/* The order of a run of inner joins. */
#pragma once

#include "plan/node.h"
#include "plan/predicates.h"

/* Joins all the inputs, and applies each predicate as soon as its columns are there. Uses up `predicates`.
 *
 * The largest input streams past all those that keys lead to, which are added in the order that leaves the fewest rows.
 * The remaining inputs form further such groups, and only whole groups are joined without a key. */
const Node *join_order(Planner *planner, const Node *const *inputs, size_t count, Predicates predicates);
