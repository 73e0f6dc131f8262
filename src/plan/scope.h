/* The names that a FROM clause gives to columns. */
#pragma once

#include "plan/terms.h"
#include "sql/ast.h"

typedef struct Scope Scope;

typedef struct ScopeEntry {
    const char *database; /* NULL unless it was written */
    const char *table;    /* the alias or name; may be NULL */
    const char *name;
    size_t column;
    bool needs_table;    /* USING has merged it with its namesake */
    bool is_hidden;      /* no star takes it */
    const Scope *source; /* for messages: what the subquery that it comes from could have output */
    size_t namesake;     /* 1 + the index of the last entry before it with the same name, or 0 */
} ScopeEntry;

/* Start with zeros. */
struct Scope {
    size_t count;
    ScopeEntry *entries;
    GHashTable *latest;  /* from a name to 1 + the index of its last entry */
    const Scope *probed; /* for messages: the right side of the last semi or anti join */
};

typedef struct ScopeMatch {
    const ScopeEntry *entry; /* NULL if there is none */
    const ScopeEntry *rival; /* another column that the name fits as well, or NULL */
    size_t used;             /* how many of the path's names led to it; the rest are fields */
} ScopeMatch;

void scope_add(Planner *planner, Scope *scope, ScopeEntry entry);
void scope_add_all(Planner *planner, Scope *scope, const Scope *added);

/* Reads the path as `database.table.column`, `table.column` or `column`, in that order of preference. */
ScopeMatch scope_find(const Scope *scope, AstNames path);
ScopeMatch scope_find_name(const Scope *scope, const char *name);

bool scope_has_table(const Scope *scope, AstNames table);

/* Whether `*`, `table.*` or `database.table.*` takes the entry. */
bool scope_star_takes(const ScopeEntry *entry, AstNames path);

/* These set an error that says why the path gave no column, or two. They return false. */
bool scope_report_unknown(const Scope *scope, AstNames path, Error *error);
bool scope_report_unknown_table(const Scope *scope, const AstName *table, Error *error);
bool scope_report_ambiguous(ScopeMatch match, size_t position, Error *error);
