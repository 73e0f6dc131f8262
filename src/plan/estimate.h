/* Guesses of row counts. Only tables' sizes are known, so they serve to tell large from small and no more. */
#pragma once

#include "plan/node.h"

/* The share of rows that pass. */
double estimate_selectivity(const Expression *condition);

/* The rows of `added` that match one row of `joined` by a key, which is taken to be unique in the smaller table. */
double estimate_matches(const Node *joined, const Node *added);

/* Sets `rows` and `unfiltered_rows` from the inputs'. */
void estimate_rows(Planner *planner, Node *node);
