/* What INSERT shares with the other statements that write rows. */
#pragma once

#include "session/partition_spec.h"

/* The plan that an INSERT would run. */
const Plan *insert_plan(Task *task, const AstInsert *insert, Error *error);

/* Local. The columns that rows for these keys have: the stored ones, and then the dynamic partition columns. */
InsertTarget insert_target(Task *task, const TableDefinition *definition, StaticKeys keys);

/* Writes the plan's rows, which have the columns of insert_target(), to a stored table or a text table. */
bool insert_write(Task *task, const Table *table, StaticKeys keys, bool overwrite, const Plan *plan, Error *error);
