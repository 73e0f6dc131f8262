/* One column of a data file in the making, held in the form that it will have on disk. */
#pragma once

#include "column/text_set.h"
#include "store/file_format.h"

typedef struct ArrayBuffer {
    ArrayHeader header;
    char *elements;
    Range range; /* of the integers so far, which decides their width and kind */
} ArrayBuffer;

/* Start with column_buffer_start(), append, finish, and read the arrays and the summaries. */
typedef struct ColumnBuffer {
    Memory *memory;
    const Type *type;
    size_t block_rows;
    size_t rows;
    ArrayBuffer arrays[ROLE_COUNT];
    BlockSummary *summaries;
    /* Strings are coded until that proves not to pay. */
    TextSet *dictionary;
    size_t dictionary_count;
    size_t dictionary_bytes;
    uint32_t *summarised; /* per entry: 1 + the last block whose summary covers it */
} ColumnBuffer;

ColumnBuffer column_buffer_start(Memory *memory, const Type *type, size_t block_rows);
void column_buffer_release(ColumnBuffer *column);

/* Starts again with no rows, and keeps the memory of the arrays that had some. */
void column_buffer_clear(ColumnBuffer *column);

/* `rows` is at most BATCH_ROWS, and they all fall in one block. */
bool column_buffer_append(ColumnBuffer *column, const Vector *vector, size_t rows, Error *error);
/* Integers that will be deflated are better left in whole bytes, so `packs_bits` is a choice. */
bool column_buffer_finish(ColumnBuffer *column, bool packs_bits, Error *error);

/* About the memory that the rows take. */
size_t column_buffer_size(const ColumnBuffer *column);

/* Empty unless the column has an integer layout. */
Range column_buffer_range(const ColumnBuffer *column);
