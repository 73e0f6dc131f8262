/* Counts a column's values in bounded memory. Local throughout.
 *
 * Values get an entry in the order of arrival until the tally is full, and none gets one after that, so an entry has
 * counted all of its value's rows. The rows of any other value go to one of TALLY_BUCKETS counters, by its hash.
 * That counter is an upper bound on its rows, which most often proves that it is not among the most frequent.
 *
 * Values are told apart by their 64-bit hashes. */
#pragma once

#include "profile/subject.h"

enum { TALLY_BUCKETS = 1 << 16, TALLY_MOST_ENTRIES = 1 << 15 };

/* The entries that every tally starts with. In a column that is not text, the second never has rows. */
enum { TALLY_NULL, TALLY_EMPTY, TALLY_FIRST_VALUE };

enum { TALLY_MISSED = TALLY_MOST_ENTRIES, TALLY_SKIPPED };

typedef struct TallyEntry {
    uint64_t hash;
    int64_t rows;
} TallyEntry;

typedef struct TallyDetail {
    Value value;   /* text has at most one byte more than PROFILE_VALUE_BYTES */
    int64_t doubt; /* the most rows that it may have had on ranks where it got no entry */
} TallyDetail;

typedef struct Tally {
    const Type *type;
    size_t count;
    TallyEntry *entries;
    TallyDetail *details;
    uint32_t *buckets; /* NULL while every value has an entry */

    /* Private. */
    size_t limit;
    Arena texts;
    size_t text_limit;
    uint16_t *slots; /* numbers of entries; 0 where free */
    size_t slot_mask;
} Tally;

/* `limit` is the number of values that it may hold. Release it even if this fails. */
bool tally_start(Tally *tally, const Type *type, size_t limit, Memory *memory, Error *error);
void tally_release(Tally *tally);

static inline size_t tally_bucket_of(uint64_t hash) {
    return (hash >> 24) % TALLY_BUCKETS;
}

/* The most rows that any value of this bucket may have besides those in an entry. */
static inline int64_t tally_bound(const Tally *tally, size_t bucket) {
    uint32_t rows = tally->buckets ? tally->buckets[bucket] : 0;
    return rows == UINT32_MAX ? INT64_MAX / 4 : rows;
}

/* There must be buckets. A full one stays full. */
static inline void tally_add_to_bucket(Tally *tally, size_t bucket, int64_t rows) {
    tally->buckets[bucket] = (uint32_t)MIN(tally->buckets[bucket] + rows, UINT32_MAX);
}

/* Counts the rows that `is_wanted` flags, or all if it is NULL. Sets `entries` to each row's entry, or to TALLY_MISSED
 * or TALLY_SKIPPED, and lists the missed rows. */
bool tally_add(Tally *tally, const Vector *vector, const uint64_t *hashes, const uint8_t *is_wanted, size_t rows,
               uint16_t *entries, uint32_t *missed, size_t *missed_count, Error *error);

static inline bool tally_is_full(const Tally *tally) {
    return tally->count >= tally->limit;
}

/* Moves the values with at most so many rows to their buckets, and admits no more. Entries get new numbers. A full
 * tally is mostly rare values, and without them it fits the processor's cache. */
bool tally_drop_rare(Tally *tally, int64_t most_rows, Error *error);

/* Adds rows to one value. */
bool tally_add_value(Tally *tally, uint64_t hash, Value value, int64_t rows, Error *error);

extern const Merger TALLY_MERGER;

/* A value that is not NULL as a profile shows it. It has a terminator, and belongs to the pool. */
Text tally_print(Pool *pool, const Type *type, Value value);
