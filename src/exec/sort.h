/* Sorts rows of any size by sampling: splitters drawn from the rows cut them into ranges, which are partitions, and a
 * partition that is still too large for memory is cut again. */
#pragma once

#include "exec/top_rows.h"
#include "partition/spool.h"

/* Collective. Runs `input` into `sink`, in the order of `top`, which has no groups. */
bool sort_input(Executor *executor, const Plan *input, const TopRows *top, Sink *sink, Error *error);

/* Local. Pushes the rows in order, and destroys `rows`, which may be NULL. */
bool sort_spool(Executor *executor, Spool *rows, Ordering ordering, Sink *sink, Error *error);
