/* Reads one column of a table as vectors, from one file after another. All calls are local. */
#pragma once

#include "store/file_reader.h"

typedef struct ColumnReader ColumnReader;

/* Some rows of the open file: `count` of the `rows` from `first` on. */
typedef struct RowChoice {
    uint64_t first;
    size_t rows;
    const uint32_t *selection; /* ascending, from 0 at `first`; NULL for all */
    size_t count;
} RowChoice;

/* `table_range` covers the column in all files, if it has an integer layout. */
ColumnReader *column_reader_create(FileReader *file, size_t column, const Type *type, Range table_range);
void column_reader_destroy(ColumnReader *reader);

/* The vector lasts until the next call, or until the arena is reset. */
bool column_reader_read(ColumnReader *reader, const RowChoice *choice, Vector *out, Arena *arena, Error *error);
