/* Writes a plan's rows as text: each rank its own, to a file per partition and stage. */
#pragma once

#include "session/partition_spec.h"

/* The plan gives the table's stored columns and then its dynamic partition columns. New partitions join the task's
 * transaction. A bare folder is given as a table with no partition columns. */
bool text_output_write(Task *task, const Table *table, StaticKeys keys, bool overwrite, const Plan *plan, Error *error);

/* The folder of a text table's partition, which need not exist yet. Local. */
const char *text_output_folder(Task *task, const Table *table, const char *partition, Error *error);
