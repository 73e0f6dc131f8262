/* 32 bytes at a time. SIMDe spells these as AVX2 where the file is compiled for it, and otherwise as what there is. */
#pragma once

#include "base/compiler.h"

#include <simde/x86/avx2.h>

typedef simde__m256i Lanes;

TEMPLATE Lanes load(const char *bytes) {
    return simde_mm256_loadu_si256(bytes);
}

TEMPLATE Lanes each_byte(int byte) {
    return simde_mm256_set1_epi8((int8_t)byte);
}

TEMPLATE Lanes each_word(int64_t word) {
    return simde_mm256_set1_epi64x(word);
}

TEMPLATE Lanes equal(Lanes a, Lanes b) {
    return simde_mm256_cmpeq_epi8(a, b);
}

TEMPLATE Lanes either(Lanes a, Lanes b) {
    return simde_mm256_or_si256(a, b);
}

TEMPLATE Lanes both(Lanes a, Lanes b) {
    return simde_mm256_and_si256(a, b);
}

TEMPLATE Lanes without(Lanes a, Lanes b) {
    return simde_mm256_andnot_si256(b, a);
}

TEMPLATE uint64_t top_bits(Lanes lanes) {
    return (uint32_t)simde_mm256_movemask_epi8(lanes);
}

/* A bit for each of the 64 bytes at `bytes` that equals the byte in `wanted`. */
TEMPLATE uint64_t find(const char *bytes, Lanes wanted) {
    return top_bits(equal(load(bytes), wanted)) | top_bits(equal(load(bytes + 32), wanted)) << 32;
}

TEMPLATE uint64_t low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

TEMPLATE size_t count_bits(uint64_t bits) {
    return (size_t)__builtin_popcountll(bits);
}

/* For each byte, the numbers of its set bits, one to a byte, lowest first. */
#define PLACE(byte, bit)                                                                                               \
    ((uint64_t)(((byte) >> (bit)&1) * (bit)) << 8 * __builtin_popcount((byte) & ((1 << (bit)) - 1)))
#define PLACES_1(b) (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | PLACE(b, 7))
#define PLACES_4(b) PLACES_1(b), PLACES_1((b) + 1), PLACES_1((b) + 2), PLACES_1((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)
static const uint64_t PLACES[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};

/* Appends `base` plus the number of each set bit, and may write eight entries beyond. A loop over the bits would
 * mispredict its length in nearly every call. */
TEMPLATE uint32_t *list_bits(uint32_t *out, uint32_t base, uint64_t bits) {
    size_t count = count_bits(bits);
    if (count <= 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, bits &= bits - 1)
            ((volatile uint32_t *)out)[i] = base + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
        return out + count;
    }
    Lanes bases = simde_mm256_set1_epi32((int32_t)base);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++, bits >>= 8) {
        Lanes places = simde_mm256_cvtepu8_epi32(simde_mm_loadu_si64(&PLACES[bits & 255]));
        simde_mm256_storeu_si256(out, simde_mm256_add_epi32(places, bases));
        out += count_bits(bits & 255);
        bases = simde_mm256_add_epi32(bases, simde_mm256_set1_epi32(8));
    }
    return out;
}
