/* From nodes to the executor's plan. Columns get positions, and those that nothing uses are dropped. */
#pragma once

#include "plan/node.h"

/* Rewrites and lowers a bound query whose result is `outputs`. NULL on failure. */
const Plan *lower_query(Planner *planner, const Node *node, Terms outputs, const char *const *names);

/* The rest is for the lower*.c files. */

typedef struct Lowering {
    Planner *planner;
    const Expression **placed; /* per column id, its place in the input that was last passed to lower_place() */
} Lowering;

/* The plan is new, so whoever gets it may still change it. */
typedef struct Lowered {
    Plan *plan;
    ColumnList columns; /* per position; NO_COLUMN for a value that has no id */
} Lowered;

/* Gives at least the `needed` columns, in any order. */
Lowered lower_node(Lowering *lowering, const Node *node, ColumnSet needed);
/* Gives exactly these terms. */
Lowered lower_as(Lowering *lowering, const Node *node, Terms terms);

/* Says where the columns are for the next calls of the two functions that follow. */
void lower_place(Lowering *lowering, ColumnList columns);
const Expression *lower_term(Lowering *lowering, const Expression *term);
size_t *lower_positions(Lowering *lowering, ColumnList columns);

/* A plan of the node's kind and estimate, with these columns and inputs. */
Lowered lower_create(Lowering *lowering, const Node *node, ColumnList columns, const Lowered *inputs, size_t count);

/* `filter` is the scan, or a filter right above it. */
Lowered lower_scan(Lowering *lowering, const Node *filter, ColumnSet needed);
Lowered lower_join(Lowering *lowering, const Node *join, ColumnSet needed);

/* Makes the input give `terms`, which are over its positions, by changing it or by adding a projection. */
Plan *lower_project(Lowering *lowering, Plan *input, Terms terms, const char *const *names);
