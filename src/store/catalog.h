/* What a warehouse holds, as of one version of its commit log. Every rank has the same copy.
 *
 * A statement calls catalog_refresh(), reads the catalog and the tables, perhaps commits a transaction, and calls
 * catalog_release(). All that is reached from the catalog is read-only, and lasts until the next refresh or commit.
 * Names are compared as bytes, so callers pass them in lower case. */
#pragma once

#include "column/vector.h"
#include "partition/runtime.h"

typedef struct Catalog Catalog;

/* It exists in every warehouse, and cannot be dropped. */
#define DEFAULT_DATABASE "default"

typedef struct Property {
    const char *key;
    const char *value;
} Property;

/* The store itself reads only `orc.compress` and `compression`. */
typedef struct Properties {
    size_t count;
    const Property *items;
} Properties;

typedef struct Database {
    const char *name;
    Properties properties;
} Database;

typedef enum TableKind {
    TABLE_STORED, /* rows in the warehouse's HDF5 files */
    TABLE_TEXT,   /* rows in text files at a location */
    TABLE_VIEW,   /* this and the next keep what defines them in their properties */
    TABLE_MODEL,
} TableKind;

typedef struct TableDefinition {
    TableKind kind;
    bool is_temporary; /* seen by this job alone, and hides a lasting table of the same name */
    const char *database;
    const char *name;
    size_t width;
    size_t partition_width; /* how many of the last columns are partition columns */
    const Field *columns;
    const char *const *comments; /* one per column, NULL for none; the array may be NULL when passed in */
    const char *location;        /* may be NULL */
    Properties format;           /* ROW FORMAT, STORED AS, a view's text: whatever is not a table property */
    Properties properties;
} TableDefinition;

/* A file that rows were loaded from. The store keeps these facts; the loader gives them their meaning. */
typedef struct LoadedFile {
    uint64_t id; /* never 0 */
    const char *path;
    const char *partition; /* the name of the partition that it was loaded into; "" if none was given */
    uint64_t size;         /* the bytes loaded so far */
    int64_t modified;      /* nanoseconds since 1970 */
    const char *head_hash; /* of its first bytes */
    const char *hash;      /* of all `size` bytes */
    uint64_t live_rows;    /* how many of the table's rows came from it; kept by the store */
} LoadedFile;

/* Consecutive rows of a data file with one origin. */
typedef struct OriginRun {
    uint64_t origin; /* a LoadedFile's id, or 0 */
    uint64_t rows;
} OriginRun;

/* Where a data file's index lies. Its checksum vouches for the whole file. */
typedef struct FileSeal {
    uint64_t offset;
    uint64_t size;
    uint64_t checksum;
} FileSeal;

typedef struct Partition Partition;

typedef struct DataFile {
    const Partition *partition;
    const char *path; /* under catalog_folder() */
    uint64_t rows;
    uint64_t size;
    FileSeal seal;
    size_t run_count; /* 0 if no row was loaded from a file; otherwise the runs cover all rows */
    const OriginRun *runs;
} DataFile;

struct Partition {
    const char *name;     /* as partition_name() gives it: `year=2017/city=Paris` */
    const Value *values;  /* one per partition column */
    const char *location; /* NULL unless it was given its own */
    uint64_t rows;
    size_t file_count;
    const DataFile *const *files; /* in the order of their rows */
};

typedef struct Table {
    uint64_t id; /* survives a rename, and is never used again after a drop */
    TableDefinition definition;
    uint64_t rows; /* in its data files */
    /* In ascending order of their values. A table with no partition columns has exactly one, named "". */
    size_t partition_count;
    const Partition *const *partitions;
    size_t loaded_count;
    const LoadedFile *const *loaded; /* oldest first */
} Table;

/* The catalog remembers the last commit of each run whose name starts so. */
#define NAMED_RUN_PREFIX "named:"

typedef struct RunMark {
    uint64_t statement;
    char hash[];
} RunMark;

/* Local. Touches no file: the folder is made when something is first stored. Borrows `runtime`. */
Catalog *catalog_open(Runtime *runtime, const char *folder);
/* Local. Releases the snapshot and removes the temporary tables. */
void catalog_close(Catalog *catalog);

/* Collective. Moves to the newest version, and keeps its files from being removed until catalog_release(). */
bool catalog_refresh(Catalog *catalog, Error *error);

/* Local, once no rank reads or writes files any more. Lets go of the snapshot, and gives back the space of files that
 * no job needs. Does nothing if no snapshot is held. */
void catalog_release(Catalog *catalog);

const char *catalog_folder(const Catalog *catalog);

/* These give NULL for what does not exist. */
const Database *catalog_database(const Catalog *catalog, const char *name);
const Table *catalog_table(const Catalog *catalog, const char *database, const char *name);
const RunMark *catalog_run_mark(const Catalog *catalog, const char *run);
const Partition *table_partition(const Table *table, const char *name);
const char *properties_get(Properties properties, const char *key);

/* Sorted by name. The arrays belong to `pool`. */
const Database **catalog_databases(const Catalog *catalog, Pool *pool, size_t *count);
const Table **catalog_tables(const Catalog *catalog, const char *database, Pool *pool, size_t *count);

/* A copy with `key` set, or removed if `value` is NULL. The strings are shared. */
Properties properties_with(Pool *pool, Properties properties, const char *key, const char *value);

/* The folder, under catalog_folder(), that a stored table's new files go to: `db.db/table`. */
const char *table_folder(Pool *pool, const TableDefinition *definition);

static inline size_t table_stored_width(const TableDefinition *definition) {
    return definition->width - definition->partition_width;
}

static inline const Field *table_partition_columns(const TableDefinition *definition) {
    return definition->columns + table_stored_width(definition);
}
