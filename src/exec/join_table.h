/* A join of left rows, as they come, against right rows that are held in memory. */
#pragma once

#include "exec/stage.h"
#include "partition/spool.h"

typedef struct JoinTable JoinTable;

/* Results go to `next`. */
JoinTable *join_table_create(Executor *executor, const Plan *plan, Sink *next);
void join_table_destroy(JoinTable *table);

/* About what a table of these rows would take from the budget. */
uint64_t join_table_bytes(const Spool *right);

/* Local. Replaces the right rows by those of `right`, which may be NULL, and empties it. With `on_disk` they are held
 * in mapped files and not in the budget. */
bool join_table_load(JoinTable *table, Spool *right, bool on_disk, Error *error);

/* Takes the left rows. */
Sink *join_table_sink(JoinTable *table);

/* Selects the left rows whose key is among the right rows. */
EarlyFilter join_table_filter(JoinTable *table);

/* After the last left row: pushes the unmatched rows of a right or full join. All ranks of `holders` have loaded the
 * same right rows; it is collective among them, and the caller agrees on the result. */
bool join_table_finish(JoinTable *table, Comm *holders, Error *error);
