#include "base/radix.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { FEW_ROWS = 24, MOST_RADIX_BITS = 11 };

static void insertion_sort(RadixEntry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        RadixEntry entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].word > entry.word; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

/* Leaves small buckets unsorted, for one insertion sort over everything. */
static void distribute(RadixEntry *entries, size_t count, RadixEntry *spare) {
    uint64_t min = entries[0].word;
    uint64_t max = min;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        is_sorted &= entries[i].word >= max;
        min = MIN(min, entries[i].word);
        max = MAX(max, entries[i].word);
    }
    if (is_sorted)
        return;
    unsigned span_bits = 64 - (unsigned)__builtin_clzll(max - min);
    unsigned bits = MIN(MIN(span_bits, g_bit_storage(count)), MOST_RADIX_BITS);
    unsigned shift = span_bits - bits;
    size_t buckets = ((max - min) >> shift) + 1;
    uint32_t ends[(1 << MOST_RADIX_BITS) + 1];
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[((entries[i].word - min) >> shift) + 1]++;
    uint32_t largest = 0;
    for (size_t i = 1; i <= buckets; i++) {
        largest = MAX(largest, ends[i]);
        ends[i] += ends[i - 1];
    }
    for (size_t i = 0; i < count; i++)
        spare[ends[(entries[i].word - min) >> shift]++] = entries[i];
    memcpy(entries, spare, count * sizeof *entries);
    for (size_t i = 0, start = 0; shift > 0 && largest > FEW_ROWS && i < buckets; start = ends[i++])
        if (ends[i] - start > FEW_ROWS)
            distribute(entries + start, ends[i] - start, spare);
}

void radix_sort(RadixEntry *entries, size_t count, RadixEntry *spare) {
    if (count > FEW_ROWS)
        distribute(entries, count, spare);
    insertion_sort(entries, count);
}
