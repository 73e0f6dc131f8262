/* What the ALTER statements share. */
#pragma once

#include "session/task.h"

/* Local. The table as one whose text is read in place. Hive lets a table be declared first and be given locations
 * later, so one that is declared as text and has no stored rows or partitions yet is turned into one. */
const Table *alter_into_text(Task *task, const Table *table, const char *location, Error *error);
