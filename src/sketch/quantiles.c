#include "sketch/quantiles.h"

#include "base/radix.h"

#include <glib.h>

static size_t slot_count(const Quantiles *sketch) {
    return sketch->slots ? (size_t)1 << sketch->slot_bits : 0;
}

static inline QuantileBucket *find_slot(const Quantiles *sketch, int64_t key) {
    int64_t prefix = key >> sketch->shift;
    /* The keys of round doubles differ only in their top bits, which a multiplication alone would barely spread. */
    size_t at = ((uint64_t)(prefix ^ prefix >> 32) * 0x9e3779b97f4a7c15U) >> (64 - sketch->slot_bits);
    while (sketch->slots[at].count != 0 && sketch->slots[at].low >> sketch->shift != prefix)
        at = (at + 1) & (((size_t)1 << sketch->slot_bits) - 1);
    return &sketch->slots[at];
}

/* There must be a free slot. */
static inline void place(Quantiles *sketch, QuantileBucket bucket) {
    QuantileBucket *slot = find_slot(sketch, bucket.low);
    if (LIKELY(slot->count != 0))
        bucket = (QuantileBucket){MIN(slot->low, bucket.low), MAX(slot->high, bucket.high), slot->count + bucket.count};
    else
        sketch->count++;
    *slot = bucket;
}

static size_t sorting_size(const Quantiles *sketch) {
    return 2 * sizeof(RadixEntry) * sketch->count;
}

/* `entries` has sorting_size() bytes. */
static void sort_buckets(const Quantiles *sketch, QuantileBucket *sorted, RadixEntry *entries) {
    size_t count = 0;
    for (size_t at = 0; at < slot_count(sketch); at++)
        if (sketch->slots[at].count != 0)
            entries[count++] = (RadixEntry){radix_word(sketch->slots[at].low), (uint32_t)at};
    radix_sort(entries, count, entries + count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = sketch->slots[entries[i].row];
}

/* Raises the shift to `shift`, and further until there are at most `limit` buckets. */
static bool coarsen(Quantiles *sketch, unsigned shift, size_t limit, Arena *heap, Error *error) {
    size_t count = sketch->count;
    QuantileBucket *sorted = arena_scratch(heap, count * sizeof *sorted + sorting_size(sketch), error);
    if (!sorted)
        return false;
    sort_buckets(sketch, sorted, (RadixEntry *)(sorted + count));
    /* Neighbours become one once the shift passes the highest bit in which they differ. */
    size_t joins[64] = {0};
    for (size_t i = 1; i < count; i++)
        joins[63 - __builtin_clzll((uint64_t)(sorted[i].low ^ sorted[i - 1].low))]++;
    for (size_t left = count; sketch->shift < shift || left > limit; sketch->shift++)
        left -= joins[sketch->shift];
    if (count > 0)
        memset(sketch->slots, 0, slot_count(sketch) * sizeof *sketch->slots);
    sketch->count = 0;
    for (size_t i = 0; i < count; i++)
        place(sketch, sorted[i]);
    return true;
}

static bool grow(Quantiles *sketch, Arena *heap, Error *error) {
    Quantiles grown = {.slot_bits = (uint8_t)MAX(sketch->slot_bits + 1, 4), .shift = sketch->shift};
    if (!(grown.slots = arena_allocate_zeroed(heap, sizeof *grown.slots << grown.slot_bits, error)))
        return false;
    for (size_t at = 0; at < slot_count(sketch); at++)
        if (sketch->slots[at].count != 0)
            place(&grown, sketch->slots[at]);
    *sketch = grown;
    return true;
}

static inline bool add(Quantiles *sketch, size_t limit, QuantileBucket bucket, Arena *heap, Error *error) {
    if (UNLIKELY(2 * (size_t)sketch->count >= slot_count(sketch)) && !grow(sketch, heap, error))
        return false;
    place(sketch, bucket);
    return LIKELY(sketch->count <= limit) || coarsen(sketch, 0, limit, heap, error);
}

bool quantiles_add(Quantiles *sketch, size_t limit, const int64_t *keys, size_t count, Arena *heap, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!add(sketch, limit, (QuantileBucket){keys[i], keys[i], 1}, heap, error))
            return false;
    return true;
}

bool quantiles_detach(Quantiles *sketch, Arena *heap, Error *error) {
    if (!sketch->slots)
        return true;
    size_t size = slot_count(sketch) * sizeof *sketch->slots;
    QuantileBucket *slots = arena_allocate(heap, size, error);
    if (slots)
        sketch->slots = memcpy(slots, sketch->slots, size);
    return slots != NULL;
}

bool quantiles_add_buckets(Quantiles *sketch, size_t limit, const QuantileBucket *buckets, size_t count, Arena *heap,
                           Error *error) {
    for (size_t i = 0; i < count; i++)
        if (!add(sketch, limit, buckets[i], heap, error))
            return false;
    return true;
}

/* The buckets in order, with a spare byte after them. */
static QuantileBucket *list_buckets(const Quantiles *sketch, Arena *arena, Error *error) {
    QuantileBucket *sorted = arena_allocate(arena, sketch->count * sizeof *sorted + 1, error);
    RadixEntry *entries = sorted ? arena_scratch(arena, sorting_size(sketch), error) : NULL;
    if (!entries)
        return NULL;
    sort_buckets(sketch, sorted, entries);
    return sorted;
}

/* The buckets and then the shift; nothing if it is empty. In the table's own order they would crowd another table. */
bool quantiles_save(const Quantiles *sketch, Text *saved, Arena *arena, Error *error) {
    *saved = (Text){0};
    if (sketch->count == 0)
        return true;
    char *bytes = (char *)list_buckets(sketch, arena, error);
    if (!bytes)
        return false;
    *saved = (Text){bytes, sketch->count * sizeof(QuantileBucket) + 1};
    bytes[saved->length - 1] = (char)sketch->shift;
    return true;
}

bool quantiles_merge(Quantiles *sketch, size_t limit, Text saved, Arena *heap, Error *error) {
    if (saved.length == 0)
        return true;
    unsigned shift = (unsigned char)saved.data[--saved.length];
    if (shift > sketch->shift && !coarsen(sketch, shift, limit, heap, error))
        return false;
    for (size_t at = 0; at < saved.length; at += sizeof(QuantileBucket)) {
        QuantileBucket bucket;
        memcpy(&bucket, saved.data + at, sizeof bucket);
        if (!add(sketch, limit, bucket, heap, error))
            return false;
    }
    return true;
}

bool quantiles_distribution(const Quantiles *sketch, Distribution *distribution, Arena *arena, Error *error) {
    *distribution = (Distribution){.count = sketch->count};
    if (sketch->count > 0 && !(distribution->buckets = list_buckets(sketch, arena, error)))
        return false;
    for (size_t i = 0; i < distribution->count; i++)
        distribution->total = distribution->buckets[i].count += distribution->total;
    return true;
}

/* The number of buckets whose member at `offset`, which ascends, is at most `bound`. */
static size_t buckets_up_to(const Distribution *distribution, size_t offset, int64_t bound) {
    size_t low = 0;
    for (size_t high = distribution->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (G_STRUCT_MEMBER(int64_t, &distribution->buckets[middle], offset) <= bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int64_t count_before(const Distribution *distribution, size_t bucket) {
    return bucket > 0 ? distribution->buckets[bucket - 1].count : 0;
}

int64_t distribution_key_at(const Distribution *distribution, int64_t rank) {
    size_t at = buckets_up_to(distribution, offsetof(QuantileBucket, count), rank);
    QuantileBucket bucket = distribution->buckets[at];
    int64_t before = count_before(distribution, at);
    if (bucket.low == bucket.high)
        return bucket.low;
    return bucket.low + (int64_t)((Decimal)(bucket.high - bucket.low) * (rank - before) / (bucket.count - before - 1));
}

int64_t distribution_count_up_to(const Distribution *distribution, int64_t key) {
    return count_before(distribution, buckets_up_to(distribution, offsetof(QuantileBucket, low), key));
}
