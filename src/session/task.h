/* One attempt at one statement. Every rank has its own, and all take the same steps: a function that takes a task is
 * collective, and fails on every rank with the same error, unless it says that it is local. A local function that
 * looks only at the syntax and the catalog fails on every rank alike, too. */
#pragma once

#include "plan/planner.h"
#include "session/session.h"
#include "sql/statement.h"
#include "store/transaction.h"

typedef struct Staging Staging;

typedef struct Task {
    Skep *skep;
    Runtime *runtime;
    Comm *comm;
    Pool *pool; /* destroyed while the snapshot is still held */
    const AstStatement *syntax;
    Provenance provenance;
    Environment environment;
    Builder builder;
    bool has_snapshot;
    Transaction *transaction; /* NULL until something changes */
    size_t read_count;
    const Table **reads; /* the tables and views that its queries name */
    /* If set, what the tables and paths in its queries have stood for. A statement that plans several queries over one
     * table then lists and samples its files once, and reads the same rows each time. */
    GHashTable *resolved;
    size_t staging_count;
    Staging **stagings;
    const char *outcome; /* what to tell the user once the changes are committed; may be NULL */
} Task;

/* Runs one kind of statement. Its changes are committed when it returns true. */
typedef bool StatementRunner(Task *task, Error *error);

void task_begin(Task *task, Skep *skep, const AstStatement *syntax, Provenance provenance);
/* Commits the transaction, and then moves the staged text into place. */
bool task_commit(Task *task, Error *error);
/* Local. Discards what was not committed. */
void task_end(Task *task);

/* Takes the snapshot of the catalog on first need, so that a statement with no tables touches no file. */
bool task_read_catalog(Task *task, Error *error);

/* Local, after task_read_catalog(). Begins the transaction on first need. */
Transaction *task_transaction(Task *task);

static inline bool task_is_root(const Task *task) {
    return comm_rank(task->comm) == 0;
}

/* Local. "1 row" or "2 rows". */
const char *task_count(const Task *task, uint64_t count, const char *noun);
