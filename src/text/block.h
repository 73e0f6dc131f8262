/* A batch of records with their fields located, but not yet converted. It lasts until its reader moves. */
#pragma once

#include "text/kernels.h"

typedef struct Block {
    Index index;
    size_t rows;
    /* The number of fields in every row, so that row r starts at field r * width. If it is 0, the lists apply. */
    size_t width;
    uint32_t firsts[BATCH_ROWS + 1];
    uint32_t widths[BATCH_ROWS];
} Block;

/* Works out the rows from the index, leaving out those that are blank. */
void block_arrange(Block *block, bool keeps_empty_lines);

static inline size_t block_width(const Block *block, size_t row) {
    return block->width ? block->width : block->widths[row];
}

/* The row's part of the index: the position before it, then the end of each field. */
static inline const uint32_t *block_ends(const Block *block, size_t row) {
    return block->index.ends + (block->width ? row * block->width : block->firsts[row]);
}

/* With its quotes. Empty if the row has no such field. */
Text block_field(const Block *block, size_t row, size_t field);

/* The number of fields up to the last that is not empty. */
size_t block_used_width(const Block *block, size_t row);

void block_mark_odd(Block *block, size_t row);

/* Some rows of a block, as Source.read() is given them. */
typedef struct Selection {
    const uint32_t *rows; /* NULL for all */
    size_t count;
} Selection;

static inline size_t selection_row(Selection selection, size_t i) {
    return selection.rows ? selection.rows[i] : i;
}

/* One field of each selected row, with its quotes, or from there to the end of the row if `takes_rest`.
 * Where a row is too short the field is the line feed at LINES_MISSING. `room` is for two entries a row. */
Fields block_fields(const Block *block, size_t field, bool takes_rest, Selection selection, uint32_t *room);
