/* What the statements that drop things share. */
#pragma once

#include "session/partition_spec.h"

/* Has the commit remove the text that skep wrote for these partitions, unless the table is EXTERNAL or not text. */
bool drop_text(Task *task, const Table *table, PartitionList partitions, Error *error);

/* Local. Forgets which files were loaded into these partitions, so that they can be loaded again. */
void drop_load_history(Task *task, const Table *table, PartitionList partitions);
