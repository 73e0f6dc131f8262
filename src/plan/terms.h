/* The state of planning one statement, and its expressions ("terms"), whose columns are ids. */
#pragma once

#include "expression/expression.h"
#include "plan/columns.h"

#include <glib.h>

typedef struct Subquery Subquery;

typedef struct ColumnInfo {
    const char *name; /* for messages and EXPLAIN; NULL for a value that has none */
    const Expression *term;
    const Subquery *subquery; /* whose result it is, until a node defines it; see subquery.h */
} ColumnInfo;

typedef struct Planner {
    const Builder *builder;
    Pool *pool;
    Error *error;
    /* Rewrites do not return their failures, which are rare. They set this and go on with a stand-in. */
    bool has_failed;
    size_t column_count;
    ColumnInfo *columns;
} Planner;

/* Grows by terms_add(). */
typedef struct Terms {
    size_t count;
    const Expression **items;
} Terms;

size_t planner_add_column(Planner *planner, const char *name, const Type *type);
/* A new column with the same name and type. */
size_t planner_copy_column(Planner *planner, size_t column);
/* A hash table that is freed with the pool. */
GHashTable *planner_table(Planner *planner, GHashFunc hash, GEqualFunc equal);

static inline const Expression *term_column(const Planner *planner, size_t column) {
    return planner->columns[column].term;
}

static inline void terms_add(Planner *planner, Terms *terms, const Expression *term) {
    pool_append(planner->pool, terms->items, terms->count, term);
}

void terms_add_all(Planner *planner, Terms *terms, Terms added);
Terms terms_of_columns(Planner *planner, ColumnList columns);

const Expression *term_null(Planner *planner, const Type *type);
const Expression *term_boolean(Planner *planner, bool value);
const Expression *term_bigint(Planner *planner, int64_t value);

/* A call that the planner makes up. If it fails, `has_failed` is set and the result is a NULL constant. */
const Expression *term_call(Planner *planner, const char *name, Terms arguments);
#define TERMS(...)                                                                                                     \
    ((Terms){sizeof((const Expression *[]){__VA_ARGS__}) / sizeof(Expression *), (const Expression *[]){__VA_ARGS__}})
#define TERM_CALL(planner, name, ...) term_call(planner, name, TERMS(__VA_ARGS__))

/* AND and OR of any number of terms. */
const Expression *term_all(Planner *planner, Terms terms);
const Expression *term_any(Planner *planner, Terms terms);
/* `value`, or `fallback` where it is NULL. */
const Expression *term_or_else(Planner *planner, const Expression *value, const Expression *fallback);

/* A `<=>` for each of `a` and its fellow in `b`. */
Terms terms_same_columns(Planner *planner, ColumnList a, ColumnList b);

/* Adds conditions that together keep the same rows as `condition`. */
void terms_add_conjuncts(Planner *planner, Terms *terms, const Expression *condition);

ColumnSet term_mentions(Planner *planner, const Expression *term);
ColumnSet terms_mentions(Planner *planner, Terms terms);

/* Whether a constant condition keeps no row. */
bool term_is_never_true(const Expression *term);

/* A table whose keys are terms, compared by expression_equal(). */
GHashTable *term_table(Planner *planner);

/* Replaces columns by terms of the same type. */
typedef struct Substitution {
    ColumnSet columns;
    GHashTable *terms;
} Substitution;

/* `terms` has an item for each of `columns`. */
Substitution substitution_create(Planner *planner, ColumnList columns, const Expression *const *terms);
const Expression *substitution_apply(Planner *planner, Substitution substitution, const Expression *term);
Terms substitution_apply_all(Planner *planner, Substitution substitution, Terms terms);
