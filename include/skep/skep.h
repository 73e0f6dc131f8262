/* skep: HiveQL on MPI.
 *
 * Every rank opens a session and makes the same collective calls in the same order. Rank 0 supplies the SQL and
 * receives the results. A collective call succeeds or fails on all ranks together, and leaves the session usable.
 * A session belongs to one thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Skep Skep;

/* The columns of a statement's result, and the current batch of its rows. Valid during a callback. */
typedef struct SkepResult SkepResult;

typedef enum SkepRanks {
    SKEP_RANKS_LAUNCHER,     /* those of mpirun or srun, starting and finalising MPI; one rank if there is none */
    SKEP_RANKS_ALONE,        /* this process, with no MPI call */
    SKEP_RANKS_COMMUNICATOR, /* those of SkepOptions.communicator; the caller starts and finalises MPI */
} SkepRanks;

/* Zero or NULL asks for the default. Strings are copied. */
typedef struct SkepOptions {
    SkepRanks ranks;
    int64_t communicator;  /* as MPI_Comm_c2f() gives it */
    const char *warehouse; /* default: $SKEP_WAREHOUSE, else ./warehouse */
    const char *fs_root;   /* the folder under which absolute and hdfs:// paths resolve */
    const char *temp;      /* where rows spill; default: the allocation's scratch folder, else $TMPDIR */
    size_t memory;         /* bytes per rank; default: a share of what the node, cgroup or allocation allows */
    const char *resume;    /* names the run: what earlier sessions of this name committed is skipped */
} SkepOptions;

typedef enum SkepNotice { SKEP_NOTICE_INFORMATION, SKEP_NOTICE_WARNING } SkepNotice;

/* Called on rank 0 only. Any may be NULL. One that returns false fails the statement: see skep_result_fail(). */
typedef struct SkepHandler {
    void *context;
    /* Around each statement. `text` has its variables replaced, and starts with the comments before it. */
    void (*statement_begin)(void *context, const char *text);
    void (*statement_end)(void *context, bool succeeded);
    /* For a statement with a result: begin, then each batch in order, then end unless the statement failed. */
    bool (*result_begin)(void *context, SkepResult *result);
    bool (*result_rows)(void *context, SkepResult *result);
    bool (*result_end)(void *context, SkepResult *result);
    void (*notice)(void *context, SkepNotice kind, const char *message);
    /* Called often. `fraction_done` is that of the table being scanned, or negative during other work. */
    void (*progress)(void *context, double fraction_done);
} SkepHandler;

typedef enum SkepErrorKind {
    SKEP_ERROR_GENERAL,
    SKEP_ERROR_MEMORY,    /* the memory budget is spent */
    SKEP_ERROR_CANCELLED, /* by skep_cancel() */
    SKEP_ERROR_CLOSED,    /* a result callback wanted no more rows; not worth a message */
    SKEP_ERROR_CONFLICT,  /* other jobs kept changing what the statement changes */
} SkepErrorKind;

typedef struct SkepError {
    SkepErrorKind kind;
    const char *message; /* the cause */
    const char *hint;    /* the way out; may be empty */
    /* For people: "file:line:column: error: message", the line, a caret and the hint. Ends with a line end. */
    const char *report;
} SkepError;

const char *skep_version(void);

/* Collective. Touches no file, and so cannot fail. `options` may be NULL. */
Skep *skep_open(const SkepOptions *options);
/* Collective. Drops the session's temporary tables. */
void skep_close(Skep *skep);

size_t skep_rank(const Skep *skep);
size_t skep_rank_count(const Skep *skep);

/* Local. The bytes of this rank's memory budget that are in use, and the most that ever were. */
size_t skep_memory_used(const Skep *skep);
size_t skep_memory_peak(const Skep *skep);

/* Local. The handler is copied, and serves until the next one is set. */
void skep_set_handler(Skep *skep, const SkepHandler *handler);

/* Collective. Runs the statements of `sql` until one fails. `name` stands for it in messages. Only rank 0's arguments
 * are read. */
bool skep_run(Skep *skep, const char *sql, const char *name);
/* Collective. The same for a script in a file, which only rank 0 reads. */
bool skep_run_file(Skep *skep, const char *path);
/* Collective. As `USE database`. */
bool skep_use(Skep *skep, const char *database);
/* Collective. As `SET key=value`: "hivevar:x" is a variable, and any other key is a setting. */
bool skep_set(Skep *skep, const char *key, const char *value);

/* Local. Whether the last script ended early, at a QUIT or EXIT. */
bool skep_has_quit(const Skep *skep);

/* Local. Why the last collective call failed; the same on every rank. Lasts until the next one. */
const SkepError *skep_error(const Skep *skep);

/* Local. A variable or a setting, named as for skep_set(), or NULL. Lasts until it is set again. */
const char *skep_get(const Skep *skep, const char *key);
/* Local. The current database. */
const char *skep_database(const Skep *skep);

/* Local, and safe in a signal handler. Makes the running statement fail on every rank. A request made between two
 * calls of skep_run() is forgotten. */
void skep_cancel(Skep *skep);

/* Collective. Returns rank 0's `value`. The other ranks sleep until it comes, so rank 0 may wait for a person. */
bool skep_await(Skep *skep, bool value);

/* Local, on rank 0. Calls `visit` with the names of the databases, of the current database's tables and their columns,
 * and of the functions, as of the last statement that read the catalog. A name may come more than once. */
void skep_visit_names(Skep *skep, void (*visit)(void *context, const char *name), void *context);

/* How the values of a column are read. skep_result_text() reads any. */
typedef enum SkepKind {
    SKEP_KIND_BOOLEAN, /* skep_result_integers(): 0 or 1 */
    SKEP_KIND_INTEGER, /* skep_result_integers() */
    SKEP_KIND_REAL,    /* skep_result_reals() */
    SKEP_KIND_TEXT,    /* strings and BINARY */
    SKEP_KIND_OTHER,   /* decimals, dates, times, intervals and nested values */
} SkepKind;

size_t skep_result_column_count(const SkepResult *result);
const char *skep_result_column_name(const SkepResult *result, size_t column);
/* As DESCRIBE prints it. */
const char *skep_result_column_type(const SkepResult *result, size_t column);
SkepKind skep_result_column_kind(const SkepResult *result, size_t column);

/* The rows of the current batch: 0 outside result_rows(). */
size_t skep_result_row_count(const SkepResult *result);
bool skep_result_is_null(const SkepResult *result, size_t column, size_t row);
/* One value per row of the batch, arbitrary under a NULL. NULL if the column is of another kind. */
const int64_t *skep_result_integers(const SkepResult *result, size_t column);
const double *skep_result_reals(const SkepResult *result, size_t column);
/* A value as Hive prints it, with no terminator. It lasts until the next call. NULL if memory ran out, in which case
 * the callback should return false. */
const char *skep_result_text(SkepResult *result, size_t column, size_t row, size_t *length);

/* Says why a result callback is about to return false, and returns false. Without it, the statement fails with
 * SKEP_ERROR_CLOSED. */
bool skep_result_fail(SkepResult *result, const char *message);

#ifdef __cplusplus
}
#endif
