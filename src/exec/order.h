/* Orders rows that are in memory. Local throughout. */
#pragma once

#include "plan/plan.h"

typedef struct Ordering {
    size_t count;
    const SortKey *keys;
} Ordering;

/* Negative, zero or positive, as row `a_row` of the columns `a` comes before, with or after row `b_row` of `b`. */
int order_compare(Ordering ordering, const Vector *a, size_t a_row, const Vector *b, size_t b_row);

/* A word per row of one key's column. A row with a smaller word comes earlier; equal words decide nothing. */
void order_prefixes(SortKey key, const Vector *column, size_t count, uint64_t *prefixes);

/* The row numbers in order, ties as they were. Free them with memory_free(). */
uint32_t *order_rows(Ordering ordering, const Batch *rows, Memory *memory, Error *error);

/* What order_rows() needs per row. */
enum { ORDER_BYTES_PER_ROW = 28 };
