/* Conditions on one column, as data, and the one place where they become SQL. */
#pragma once

#include "base/error.h"
#include "column/value.h"
#include "sql/statement.h"

typedef enum FilterKind {
    FILTER_VALUE,
    FILTER_NULL,
    FILTER_WITHIN,
    FILTER_OUTSIDE,
    FILTER_ORPHANS, /* values that are not empty, and that the referenced table lacks */
} FilterKind;

/* Values are written as in a profile. They may come from anyone. */
typedef struct Filter {
    FilterKind kind;
    bool is_inverted; /* then it keeps every other row, those with NULL included */
    Field column;
    Text value;
    const Type *scale; /* of `low` and `high`, which are inclusive */
    Text low;
    Text high;
    const AstReference *reference;
} Filter;

/* Local. The condition as SQL, or NULL if a value is not of its type. */
const char *filter_sql(Pool *pool, const Filter *filter, Error *error);

/* Local. The column as SQL, in the form whose values a profile lists. */
const char *filter_operand(Pool *pool, Field column);

/* Local. With its database, if it names one. */
const char *filter_table_name(Pool *pool, const AstName *table);

/* Local. The table and column that it refers to, as SQL. */
const char *filter_reference_name(Pool *pool, const AstReference *reference);
