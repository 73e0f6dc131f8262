/* A histogram of 64-bit keys in a bounded number of buckets, for quantiles. Local throughout.
 *
 * A bucket holds the keys that agree in all but their lowest `shift` bits, and knows their count, least and greatest.
 * `shift` is the least that needs no more buckets than the limit, so a sketch of few distinct keys is exact. For the
 * keys of doubles (real_to_key()) the buckets are logarithmic, with 2^(52 - shift) to each power of two.
 * The boundaries are fixed, so a sketch depends only on its keys and limit, never on the order of adding and merging.
 */
#pragma once

#include "column/vector.h"

enum { QUANTILES_LEAST_LIMIT = 16, QUANTILES_MOST_LIMIT = 1 << 30 };

typedef struct QuantileBucket {
    int64_t low;
    int64_t high;
    int64_t count;
} QuantileBucket;

/* Start with zeros. It may be moved with memcpy(). Its memory comes from the `heap` of the calls that fill it, which
 * all pass the same `limit`. */
typedef struct Quantiles {
    QuantileBucket *slots; /* a hash table; free where the count is 0 */
    uint32_t count;
    uint8_t slot_bits;
    uint8_t shift;
} Quantiles;

bool quantiles_add(Quantiles *sketch, size_t limit, const int64_t *keys, size_t count, Arena *heap, Error *error);

/* Gives the sketch memory of its own from `heap`, so that it can go on apart from the one it was copied from. */
bool quantiles_detach(Quantiles *sketch, Arena *heap, Error *error);
/* Adds keys that are grouped already. The ends of each bucket agree in all but their lowest `shift` bits. */
bool quantiles_add_buckets(Quantiles *sketch, size_t limit, const QuantileBucket *buckets, size_t count, Arena *heap,
                           Error *error);

/* The saved form is for other ranks of the same run, not for tables. */
bool quantiles_save(const Quantiles *sketch, Text *saved, Arena *arena, Error *error);
bool quantiles_merge(Quantiles *sketch, size_t limit, Text saved, Arena *heap, Error *error);

/* A sketch's buckets in ascending order, where each one's `count` includes those before it. */
typedef struct Distribution {
    QuantileBucket *buckets;
    size_t count;
    int64_t total;
} Distribution;

bool quantiles_distribution(const Quantiles *sketch, Distribution *distribution, Arena *arena, Error *error);

/* The key at `rank`, from 0 to total - 1. The keys in a bucket are taken to be evenly spaced. */
int64_t distribution_key_at(const Distribution *distribution, int64_t rank);

/* How many keys are in buckets that start at or below `key`. */
int64_t distribution_count_up_to(const Distribution *distribution, int64_t key);
