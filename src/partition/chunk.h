/* A batch as bytes, for spools. It never outlives the job, so it is in the machine's own byte order.
 *
 *   chunk:    u32 rows, then each column
 *   column:   u8 flags, a byte per row if it has NULLs, then integers, raw values, strings, or codes
 *   integers: i64 min, i64 max, then each one's distance from min at the narrowest width
 *   strings:  their lengths as integers, then their bytes
 *   codes:    u32 count, that many strings, then a code per row as integers */
#pragma once

#include "column/vector.h"

/* Encoding takes two steps, because the caller needs the size to find room. `ranges` has an item per column, and
 * carries what the first step learned to the second. */
size_t chunk_measure(const Batch *batch, Range *ranges);
void chunk_encode(const Batch *batch, const Range *ranges, char *out);

static inline size_t chunk_rows(const char *chunk) {
    return load_32(chunk);
}

/* Joins chunks into one batch of up to `capacity` rows, whose strings point into the chunks. */
typedef struct ChunkDecoder ChunkDecoder;

ChunkDecoder *chunk_decoder_create(Memory *memory, const Type *const *types, size_t width, size_t capacity,
                                   Error *error);
void chunk_decoder_destroy(ChunkDecoder *decoder);

/* Starts an empty batch, which chunk_decode() then extends. */
const Batch *chunk_decoder_start(ChunkDecoder *decoder);

/* Returns the end of the chunk. */
const char *chunk_decode(ChunkDecoder *decoder, const char *chunk);
