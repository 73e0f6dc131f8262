/* The catalog in memory, and the changes that the log's records make to it. Each change is defined for every state,
 * so that an entry which has been committed can always be replayed. Arguments are copied. */
#pragma once

#include "store/catalog.h"

typedef struct PartitionState {
    Partition partition;
    GPtrArray *files;
} PartitionState;

typedef struct TableState {
    Table table;
    Pool *pool; /* holds the definition */
    GPtrArray *partitions;
    GHashTable *partitions_by_name;
    GPtrArray *loaded;
    GHashTable *loaded_by_id;
    GArray *ranges; /* of Range: bounds on each stored column of an integer layout */
    bool is_unsorted;
    /* The log's version at the last change of any kind, of the definition, and of the list of loaded files. */
    uint64_t changed;
    uint64_t altered;
    uint64_t loaded_changed;
} TableState;

/* A file that is no longer live. */
typedef struct Garbage {
    uint64_t version; /* the first without it */
    char *path;
} Garbage;

/* One holds what the log does, and another a job's temporary tables. */
typedef struct State {
    bool is_temporary;
    uint64_t version; /* of the entries applied in full; changes belong to the next */
    GHashTable *databases;
    GHashTable *tables_by_id;
    GHashTable *tables_by_name; /* a set of TableDefinition */
    GHashTable *run_marks;      /* from a run's name to its RunMark */
    GArray *garbage;            /* of Garbage, oldest first */
} State;

State *state_create(bool is_temporary);
void state_destroy(State *state);

/* These give NULL for what does not exist. */
const Database *state_database(const State *state, const char *name);
TableState *state_table(const State *state, uint64_t id);
TableState *state_table_named(const State *state, const char *database, const char *name);
PartitionState *state_partition(const TableState *table, const char *name);

/* Every Table is the first member of a TableState. */
static inline const TableState *state_of(const Table *table) {
    return (const TableState *)table;
}

/* A table that is in no state. It has no rows, and one partition if it has no partition columns. */
TableState *state_make_table(uint64_t id, const TableDefinition *definition);
/* Takes a TableState, in the form that containers call. */
void state_free_table(void *pointer);

void state_put_database(State *state, const Database *database);
void state_drop_database(State *state, const char *name);
void state_put_table(State *state, uint64_t id, const TableDefinition *definition);
void state_drop_table(State *state, TableState *table);
/* A NULL location leaves that of an existing partition. */
void state_put_partition(TableState *table, const Partition *partition);
void state_drop_partition(State *state, TableState *table, PartitionState *partition);
void state_rename_partition(State *state, TableState *table, PartitionState *from, PartitionState *to);
void state_truncate(State *state, TableState *table, PartitionState *partition);
/* The file goes in front of the one at the path `before`, or last if that is NULL. */
void state_add_file(TableState *table, PartitionState *partition, const DataFile *file, const char *before);
void state_remove_file(State *state, TableState *table, PartitionState *partition, const char *path);
void state_widen_range(TableState *table, size_t column, Range range);
void state_put_loaded(TableState *table, const LoadedFile *file);
void state_forget_loaded(TableState *table, uint64_t id);
void state_mark_run(State *state, const char *run, const char *hash, uint64_t statement);
void state_add_garbage(State *state, uint64_t version, const char *path);
/* Forgets the garbage of versions up to this one. */
void state_forget_garbage(State *state, uint64_t version);

/* Brings the tables' public members up to date after a series of changes. */
void state_settle(State *state);
