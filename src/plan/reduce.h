/* Smaller inputs for the joins that ask only which values occur. */
#pragma once

#include "plan/node.h"

/* The least part of `node` whose rows hold all the values that `columns` have in it, and perhaps more. */
const Node *reduce_to_source(Planner *planner, const Node *node, ColumnSet columns);

/* A semi, anti or mark join holds its right input, however large. Returns one that matches the same left rows: without
 * repeats, and if the left is cheap to read twice, with only the keys that the left has. */
const Node *reduce_probed(Planner *planner, const Node *left, const Node *right, Terms conditions);
