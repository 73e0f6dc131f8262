/* Finds what a statement names. An error has the name's position, and suggests a near name. */
#pragma once

#include "session/task.h"

/* Local. The database that `name` lies in. */
static inline const char *lookup_home(const Task *task, const AstName *name) {
    return name->database ? name->database : task->environment.database;
}

/* These take the catalog's snapshot if need be. */
const Database *lookup_database(Task *task, const char *name, size_t position, Error *error);
/* A table or a view. */
const Table *lookup_table(Task *task, const AstName *name, Error *error);
/* Not a view. `action` completes "cannot ... v, which is a view". */
const Table *lookup_base_table(Task *task, const AstName *name, const char *action, Error *error);
/* The same, and not a text table either. */
const Table *lookup_stored_table(Task *task, const AstName *name, const char *action, Error *error);

/* Local. As statements call it. */
static inline const char *lookup_kind_name(TableKind kind) {
    return kind == TABLE_MODEL ? "model" : kind == TABLE_VIEW ? "view" : "table";
}

/* Local, with a snapshot. NULL if there is none. */
const Table *lookup_existing(const Task *task, const AstName *name);

/* Local. The number of a column among `columns`, which belong to the table called `owner`. */
bool lookup_column(const Field *columns, size_t width, const char *owner, const AstName *name, size_t *column,
                   Error *error);
