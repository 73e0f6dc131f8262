/* Writes rows to a stored table's files, as part of a transaction.
 *
 * Create, push batches into the sink in any number of stages, finish, and commit. Within a partition the rows keep
 * their order: by stage, then rank, then arrival. */
#pragma once

#include "column/stream.h"
#include "store/transaction.h"

/* The most partitions that one statement may write. */
enum { WRITER_MAX_PARTITIONS = 100000 };

typedef struct TableWriter TableWriter;

/* Batches have the stored columns and then the partition columns that are not static, in the table's own types. */
typedef struct WriteRequest {
    const Table *table;
    size_t static_count; /* how many of the first partition columns have one value for all rows */
    const Value *static_values;
    /* Replaces the rows of each partition that gets any, and of a wholly static partition in any case. */
    bool overwrite;
} WriteRequest;

/* Collective. On failure every rank returns NULL with the same error. `request->static_values` is copied. */
TableWriter *table_writer_create(Transaction *transaction, const WriteRequest *request, Error *error);
/* Local. Takes NULL. */
void table_writer_destroy(TableWriter *writer);

Sink *table_writer_sink(TableWriter *writer);

/* Local. The rows pushed from now on came from the loaded file with this id, or from none if it is 0. */
void table_writer_set_origin(TableWriter *writer, uint64_t origin);

/* Collective. Ends the last stage if need be, syncs the files, and adds them to the transaction. Gives the number of
 * rows that all ranks wrote. */
bool table_writer_finish(TableWriter *writer, uint64_t *rows, Error *error);
