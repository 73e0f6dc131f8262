/* What can be told from the form of a condition. */
#pragma once

#include "column/stream.h"
#include "plan/terms.h"

/* A column compared with constants. */
typedef struct Comparison {
    const Expression *column;
    const char *name; /* = <> < <= > >= or in, as if the column were on the left */
    Terms constants;  /* in the column's layout and scale, though an integer may be outside its type's range */
} Comparison;

bool condition_as_comparison(const Expression *condition, Comparison *comparison);

/* The bounds that a comparison puts on its column, with no `column` filled in. */
ColumnBounds comparison_bounds(const Comparison *comparison);

/* Whether it is `=` or `<=>`. */
bool condition_is_equality(const Expression *condition);

/* For `a = b` on two columns whose equal values cannot be told apart. */
bool condition_as_equal_columns(const Expression *condition, size_t *a, size_t *b);

/* For an equality with one operand over `left` and the other over `right`: sets `sides` to the two, in that order. */
bool condition_as_join_key(Planner *planner, const Expression *condition, ColumnSet left, ColumnSet right,
                           const Expression *sides[2]);

/* True only if no row passes in which all of `columns` are NULL. */
bool condition_rejects_nulls(const Expression *condition, ColumnSet columns);
