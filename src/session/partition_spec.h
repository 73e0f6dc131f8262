/* The meaning of PARTITION clauses, and the choice of partitions for a scan. */
#pragma once

#include "session/task.h"

typedef struct PartitionList {
    size_t count;
    const Partition *const *items;
} PartitionList;

/* Local. For a list that started empty. */
void partition_list_add(Pool *pool, PartitionList *list, const Partition *partition);

static inline PartitionList partition_spec_all(const Table *table) {
    return (PartitionList){table->partition_count, table->partitions};
}

/* The values of a table's first partition columns, which a statement writes to. The others are dynamic. */
typedef struct StaticKeys {
    size_t count;
    const Value *values;
    const char *name; /* as partition_name() gives it */
} StaticKeys;

/* The clause may be absent, or leave the last keys out or without a value. */
bool partition_spec_static(Task *task, const Table *table, const AstPartition *clause, StaticKeys *out, Error *error);

/* The clause must give every key a value. */
bool partition_spec_whole(Task *task, const Table *table, const AstPartition *clause, StaticKeys *out, Error *error);

/* The partitions that meet every comparison of the clause: all, if it is absent. */
bool partition_spec_match(Task *task, const Table *table, const AstPartition *clause, PartitionList *out, Error *error);

/* The same, where it is an error that a clause with a value matches nothing. */
bool partition_spec_require(Task *task, const Table *table, const AstPartition *clause, PartitionList *out,
                            Error *error);

/* Local. The values behind a path like `year=2017/city=Paris`, or NULL if it does not spell the table's whole key. */
const Value *partition_spec_parse(Pool *pool, const TableDefinition *definition, const char *path);

/* The partitions for which `filter` is true, as in ScanRequest. */
bool partition_spec_prune(Task *task, const Table *table, const Expression *filter, PartitionList *out, Error *error);
