/* Sorts words in memory, most significant bits first, spending no pass on bits that all of them share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) RadixEntry {
    uint64_t word;
    uint32_t row; /* or whatever else should follow the word */
} RadixEntry;

/* An unsigned word in the order of the integer, and back. */
static inline uint64_t radix_word(int64_t integer) {
    return (uint64_t)integer ^ (uint64_t)INT64_MIN;
}

static inline int64_t radix_integer(uint64_t word) {
    return (int64_t)word ^ INT64_MIN;
}

/* Ascending and stable. `spare` has room for `count` entries, which is less than 2^32. */
void radix_sort(RadixEntry *entries, size_t count, RadixEntry *spare);
