/* Tables and files as the planner sees them. What is returned lasts as long as the task. */
#pragma once

#include "session/partition_spec.h"
#include "text/infer.h"

/* A stored table or a text table. */
const Relation *relation_of_table(Task *task, const Table *table, Error *error);

/* The files at a resolved path, with what `overrides` leaves open inferred. */
const Relation *relation_of_path(Task *task, const char *path, const TextOverrides *overrides, Error *error);

/* The files of `scan`. */
const Relation *relation_of_text(Task *task, const TextScan *scan);

/* Local. A scan of the table's format and columns, with no files yet. */
bool relation_start_scan(Task *task, const TableDefinition *definition, TextScan *scan, Error *error);

/* The files of a text table's partitions, in order, each with its partition's values. */
bool relation_list_files(Task *task, const Table *table, PartitionList partitions, TextFiles *out, Error *error);

/* Fails if files lie at the LOCATION of a table that is not text, since its rows would seem to be missing. */
bool relation_check_location(Task *task, const TableDefinition *definition, Error *error);
