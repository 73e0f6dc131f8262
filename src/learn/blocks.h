/* Runs of bytes kept in a spool, so that they spill, and read back in place and unaligned. Local throughout. */
#pragma once

#include "partition/spool.h"

/* For a spool of one BINARY column. */
static inline bool blocks_append(Spool *blocks, const void *bytes, size_t size, Error *error) {
    Vector column = {spool_types(blocks)[0], .texts = &(Text){bytes, size}};
    return spool_append(blocks, &(Batch){1, 1, &column}, error);
}

/* Start with `(BlockReader){.reader = spool_reader_create(blocks)}`, and destroy that reader at the end. */
typedef struct BlockReader {
    SpoolReader *reader;
    Batch batch;
    size_t next;
} BlockReader;

/* There must be another block. It lasts until the next call. */
static inline bool blocks_next(BlockReader *blocks, Text *block, Error *error) {
    if (blocks->next == blocks->batch.rows) {
        blocks->next = 0;
        if (!spool_reader_next(blocks->reader, &blocks->batch, error))
            return false;
    }
    *block = vector_text(blocks->batch.columns, blocks->next++);
    return true;
}
