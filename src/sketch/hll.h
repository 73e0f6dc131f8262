/* HyperLogLog: counts distinct 64-bit hashes in bounded memory. Local throughout.
 *
 * Up to HLL_EXACT_COUNT hashes are kept whole in a table that starts at 64 bytes, and their count is exact. After that
 * the sketch is 2^precision one-byte registers, read by Ertl's improved estimator ("New cardinality estimation
 * algorithms for HyperLogLog sketches", 2017), whose standard error is at most about 1.04 / sqrt(2^precision) at every
 * count: 0.81% in 16 KiB by default. A sketch depends only on the set of hashes and the least precision that went into
 * it, never on the order of adding and merging.
 *
 * A hash's top `precision` bits pick a register, which keeps the greatest rank seen: 1 + the number of trailing zeros
 * in the other bits. A hash of 0 is taken as 1. The saved form, which tables may hold:
 *
 *   byte 0    1    2        3          4     5 ...
 *      | 'H' | 'L' | version | precision | form | body |
 *
 *   form 0   the hashes in ascending order, 8 bytes each, little-endian
 *   form 1   the registers at 6 bits each: every four make a little-endian 3-byte number, the first in its lowest bits
 */
#pragma once

#include "column/vector.h"

enum { HLL_EXACT_COUNT = 1024, HLL_LEAST_PRECISION = 7, HLL_DEFAULT_PRECISION = 14, HLL_MOST_PRECISION = 18 };

/* Start with zeros. It may be moved with memcpy(). Its memory comes from the `heap` of the calls that fill it. */
typedef struct Hll {
    union {
        uint64_t *slots; /* 0 where free */
        uint8_t *registers;
    };
    uint32_t count;    /* of slots in use */
    uint8_t slot_bits; /* there are 2^slot_bits slots, if any */
    uint8_t precision; /* 0 until something is added */
    bool is_dense;
} Hll;

/* The least precision whose standard error is within `relative_error`, or 0 if there is none. */
unsigned hll_precision_for(double relative_error);

/* Adds the hash of each row that is not NULL to sketches[groups[row]], or to sketches[0] if `groups` is NULL.
 * `precision` is for sketches that have none yet. `rows` is at most BATCH_ROWS. */
bool hll_add_vector(Hll *sketches, const uint32_t *groups, unsigned precision, const Vector *vector, size_t rows,
                    Arena *heap, Error *error);

/* The same for hashes. `skipped` may be NULL. */
bool hll_add_hashes(Hll *sketches, const uint32_t *groups, unsigned precision, const uint64_t *hashes,
                    const uint8_t *skipped, size_t count, Arena *heap, Error *error);

int64_t hll_estimate(const Hll *sketch);

/* A sketch that has no precision is saved with the greatest, so that it lowers no other's. */
bool hll_save(const Hll *sketch, Text *saved, Arena *arena, Error *error);

/* Adds a saved sketch. Bytes that are not one are an error. */
bool hll_merge(Hll *sketch, Text saved, Arena *heap, Error *error);
