/* Rows held in memory as long vectors, for random access: a join's right side, rows being sorted. */
#pragma once

#include "column/vector.h"

typedef struct RowSet RowSet;

/* `types` is borrowed for the life of the set. */
RowSet *row_set_create(Memory *memory, const Type *const *types, size_t width);
void row_set_destroy(RowSet *set);

/* Forgets the rows and keeps the memory. */
void row_set_clear(RowSet *set);

/* Says how many rows there will be, so that the vectors need not move as they grow. */
void row_set_expect(RowSet *set, size_t rows);

/* Copies the rows, strings included. */
bool row_set_append(RowSet *set, const Batch *batch, Error *error);

/* All the rows, which may be more than BATCH_ROWS. Integers have a range. Valid until the set changes. */
const Batch *row_set_rows(const RowSet *set);

/* The bytes that the rows fill. */
size_t row_set_size(const RowSet *set);
