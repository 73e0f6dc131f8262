/* The checksum of a data file's pages. It is hash_bytes(), at the speed that this processor allows. */
#pragma once

#include "base/hash.h"

#ifdef __x86_64__
uint64_t checksum_avx2(const void *bytes, size_t size);
#endif

static inline uint64_t checksum(const void *bytes, size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return checksum_avx2(bytes, size);
#endif
    return hash_bytes(bytes, size);
}
