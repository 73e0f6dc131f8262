/* Turns the fields of a block into vectors. Each type has a fast way for its usual spellings, and what that misses
 * goes to values.h. Everything is local. */
#pragma once

#include "text/block.h"
#include "text/source.h"
#include "text/values.h"

typedef struct Columns Columns;

/* Borrows `scan`. */
Columns *columns_create(Memory *memory, const TextScan *scan, const Kernels *kernels, Error *error);
void columns_destroy(Columns *columns);

/* The scan's format as it applies to one column. */
const TextFormat *columns_format(const Columns *columns, size_t column);

/* The selected rows of one column of a block. */
typedef struct ColumnRequest {
    const Block *block;
    size_t column;
    Selection selection;
    Fields fields;
    bool takes_rest; /* some of the fields are several */
} ColumnRequest;

/* The bad values of one call. They are NULL in the vector. */
typedef struct Misfits {
    size_t count;
    size_t first_row; /* of the block */
    Misfit first;
} Misfits;

/* The vector lies in the block, in `arena` and in `columns`. */
bool columns_read(Columns *columns, const ColumnRequest *request, Vector *out, Misfits *misfits, Arena *arena,
                  Error *error);
