/* Rewrites of a bound tree. Each gives the same rows, with at least the same columns. */
#pragma once

#include "plan/node.h"

/* Moves conditions as far down as they can go, and chooses the order of inner joins. */
const Node *rewrite_filters(Planner *planner, const Node *node);

/* Drops the sorts that nothing observes, and tells the others of the limits above them. */
const Node *rewrite_order(Planner *planner, const Node *node);
