/* The inside of the evaluator. Nodes are computed within a scope, which is a set of rows: the batch, some of another
 * scope's rows, or the distinct values of a pivot. A node is computed at most once in a scope and those within it.
 *
 * A row must not raise an error from a call that it does not reach, and a kernel must not see NULLs. Leaving such rows
 * out costs more than a cheap call does, so cheap calls first run on all rows, and again on the right ones if that
 * fails. */
#pragma once

#include "expression/program.h"

/* What the tables of one evaluator share. */
typedef struct Tables {
    Table *newest;
    size_t size; /* bytes taken from the budget */
} Tables;

typedef struct Workspace {
    Pool *pool;
    Arena batch;     /* reset for each batch */
    Arena constants; /* never reset */
    Tables tables;
    const Batch *input;
    size_t first; /* the input's row at which the outermost scope starts */
} Workspace;

typedef struct Scope Scope;
struct Scope {
    Workspace *workspace;
    size_t rows; /* never 0 */
    Scope *parent;
    const uint32_t *selection; /* its rows within the parent's */
    const Node *pivot;         /* whose distinct values the rows are, here or in the outermost parent; else NULL */
    Memo *memos;               /* made in this scope */
};

/* A flag of 0 or 1 for each row of a scope, and how many are 1. */
typedef struct Mask {
    uint8_t *flags;
    size_t count;
} Mask;

/* The node's value in each row. It lasts until the next batch. */
const Vector *scope_evaluate(Scope *scope, Node *node, Error *error);

/* A vector for all rows whose value is right in the `wanted` ones, of which there is at least one. */
const Vector *scope_evaluate_where(Scope *scope, Node *node, Mask wanted, Error *error);

/* States a node's value. Returns the copy that is kept. */
const Vector *scope_remember(Scope *scope, Node *node, const Vector *value, Error *error);

/* Forgets the scope's values. Scopes are closed innermost first, also after a failure. */
void scope_close(Scope *scope);

/* The positions of the flags that are 1, and their number. Writes no more than `rows` positions. */
size_t flags_select(const uint8_t *flags, size_t rows, uint32_t *selection);

static inline Arena *scope_arena(const Scope *scope) {
    return &scope->workspace->batch;
}

/* In branches.c: a node of the form AND, OR, CASE or COALESCE. */
bool branches_evaluate(Scope *scope, Node *node, Vector *out, Error *error);

/* The rows in which a BOOLEAN node is true. */
bool branches_filter(Scope *scope, Node *node, Mask *out, Error *error);

/* In table.c: computes a node through a table of its results, if the pivot's values repeat. Sets `*is_done` if so. */
bool table_evaluate(Scope *scope, Node *node, Shortcut *shortcut, Vector *out, bool *is_done, Error *error);

/* Between batches: empties the tables if they have outgrown their share of the budget. */
void tables_trim(Tables *tables, const Memory *memory);
void tables_release(Tables *tables);
