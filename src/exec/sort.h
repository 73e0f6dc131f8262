/* Sorts rows of any size by sampling: splitters drawn from the rows cut them into ranges, which are partitions, and a
 * partition that is still too large for memory is cut again. */
#pragma once

#include "exec/order.h"
#include "exec/stage.h"
#include "partition/spool.h"

/* Local. Pushes the rows in order, and destroys `rows`, which may be NULL. */
bool sort_spool(Executor *executor, Spool *rows, Ordering ordering, Sink *sink, Error *error);
