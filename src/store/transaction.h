/* The changes of one statement. They reach the log as one entry, whole or not at all, and the catalog shows none of
 * them before that. Every rank makes the same calls with the same arguments, which are copied. The calls are local
 * unless they say otherwise, and those that can fail do so on every rank alike.
 *
 * The caller checks names against the catalog first, to give its own messages. The commit checks them again, against
 * what other jobs have committed since. It fails with ERROR_CONFLICT if
 *   - a name that this transaction takes has been taken, or a table or database that it changes has gone;
 *   - a database that it drops has gained a table;
 *   - a table that it alters has been altered, or one that it writes has had columns changed other than by adding;
 *   - it records loaded files, and the table's list of them has changed;
 *   - a file that it rewrites has been removed; or
 *   - it overwrites rows, and a table given to transaction_note_read() has changed.
 * So plain inserts never conflict with each other. After a conflict, refresh and run the statement again. */
#pragma once

#include "store/catalog.h"

typedef struct Transaction Transaction;

/* Recorded with the entry. The strings may be NULL. */
typedef struct Provenance {
    const char *run;
    const char *script_hash;
    uint64_t statement;
} Provenance;

/* Between catalog_refresh() and catalog_release(). */
Transaction *transaction_begin(Catalog *catalog, Provenance provenance);

/* Replaces the provenance, and has an entry written even if nothing changes. */
void transaction_mark(Transaction *transaction, Provenance provenance);

/* Collective. Pointers into the catalog are stale afterwards, whether it succeeds or not. */
bool transaction_commit(Transaction *transaction, Error *error);

/* Removes the files that this rank wrote, unless they were committed. Takes NULL. */
void transaction_destroy(Transaction *transaction);

/* Says that the rows being written were computed from `table`. */
void transaction_note_read(Transaction *transaction, const Table *table);

/* Creates a database, or replaces the properties of one that exists. */
void transaction_put_database(Transaction *transaction, const Database *database);
/* Drops its tables too. */
void transaction_drop_database(Transaction *transaction, const char *name);

/* The result lasts as long as the transaction, and can be given to the calls below and to a writer. The name may be
 * that of a table which this transaction has dropped. Fails on an unknown compression or a nested partition column. */
const Table *transaction_create_table(Transaction *transaction, const TableDefinition *definition, Error *error);

/* Renames the table, or changes its columns, location or properties. Its kind and its partition columns stay.
 * Stored columns are known by position: while there are rows, they can be renamed, added after the last, or widened to
 * a larger integer or string type. */
bool transaction_alter_table(Transaction *transaction, const Table *table, const TableDefinition *definition,
                             Error *error);
void transaction_drop_table(Transaction *transaction, const Table *table);

/* Adds the partition if it is missing. A `location` that is not NULL becomes its own. */
void transaction_add_partition(Transaction *transaction, const Table *table, const Value *values, const char *location);
void transaction_drop_partition(Transaction *transaction, const Table *table, const Partition *partition);
/* Gives its rows and its location to the partition with these values, and drops it. No file moves. */
void transaction_rename_partition(Transaction *transaction, const Table *table, const Partition *partition,
                                  const Value *values);

/* Removes the rows of one partition, or of all if it is NULL. The partitions and the list of loaded files stay. */
void transaction_truncate(Transaction *transaction, const Table *table, const Partition *partition);

/* Records a loaded file: a new one if `file->id` is 0, and otherwise new facts about that one. Returns its id, for
 * table_writer_set_origin(). */
uint64_t transaction_put_loaded(Transaction *transaction, const Table *table, const LoadedFile *file);
/* Takes a file off the list. Its rows stay; table_remove_loaded_rows() removes those. */
void transaction_forget_loaded(Transaction *transaction, const Table *table, uint64_t id);
