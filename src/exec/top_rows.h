/* Drops early the rows that cannot be among the first few of their group, for ORDER BY ... LIMIT and for filters on
 * row_number(). It keeps the best rows so far, and passes them on, in no order, when the stage ends. */
#pragma once

#include "exec/order.h"
#include "exec/stage.h"

typedef struct TopRows {
    size_t group_width; /* the first columns; may be 0 */
    Ordering ordering;  /* within a group */
    uint64_t limit;     /* or NO_LIMIT, to drop nothing */
    bool keeps_ties;
} TopRows;

/* Collective. Runs `input` into `sink` through that filter. */
bool top_rows_run(Executor *executor, const Plan *input, const TopRows *top, Sink *sink, Error *error);

/* The group's columns, and then the ordering within it. */
Ordering top_rows_full_ordering(Pool *pool, const TopRows *top);
