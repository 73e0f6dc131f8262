/* 64-bit hashes. Stored sketches depend on them, so they are part of the storage format and must not change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

/* The output function of SplitMix64: a bijection in which every input bit reaches every output bit. */
static inline uint64_t hash_word(uint64_t word) {
    word += 0x9e3779b97f4a7c15U;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

static inline uint64_t hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

/* The hash of a sequence, from the hash of its start and the hash of its next item. */
static inline uint64_t hash_combine(uint64_t start, uint64_t next) {
    return hash_word(start) ^ next;
}
