/* Many bytes at a time. SIMDe spells these as AVX2 where the file is compiled for it, and otherwise as what there is.
 */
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
#ifdef __AVX2__
    return (uint32_t)simde_mm256_movemask_epi8(lanes);
#else
    /* SIMDe would take the 32 bytes one by one. */
    return (uint64_t)simde_mm_movemask_epi8(simde_mm256_castsi256_si128(lanes)) |
           (uint64_t)simde_mm_movemask_epi8(simde_mm256_extracti128_si256(lanes, 1)) << 16;
#endif
}

TEMPLATE uint64_t low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

TEMPLATE size_t count_bits(uint64_t bits) {
    return (size_t)__builtin_popcountll(bits);
}

/* These take 64 bytes at a time, a bit for each.
 *
 * find() gives those equal to a byte, has_either() whether there is one of two, and high_bits() those beyond ASCII.
 * list_bits() appends `base` plus the number of each set bit, and may write 24 entries beyond. A loop over the bits
 * would mispredict its length in nearly every call. */
#ifdef __AVX512VBMI2__

TEMPLATE uint64_t find(const char *bytes, char wanted) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(bytes), _mm512_set1_epi8(wanted));
}

TEMPLATE bool has_either(const char *bytes, char a, char b) {
    return !_kortestz_mask64_u8(find(bytes, a), find(bytes, b));
}

TEMPLATE uint64_t high_bits(const char *bytes) {
    return _mm512_movepi8_mask(_mm512_loadu_si512(bytes));
}

TEMPLATE uint32_t *list_bits(uint32_t *out, uint32_t base, uint64_t bits) {
    const int64_t first = 0x0706050403020100;
    const int64_t step = 0x0808080808080808;
    __m512i numbers = _mm512_setr_epi64(first, first + step, first + 2 * step, first + 3 * step, first + 4 * step,
                                        first + 5 * step, first + 6 * step, first + 7 * step);
    __m512i places = _mm512_maskz_compress_epi8(bits, numbers);
    __m512i bases = _mm512_set1_epi32((int32_t)base);
    size_t count = count_bits(bits);
    _mm512_storeu_si512(out, _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(places)), bases));
    _mm256_storeu_si256(
        (__m256i *)(out + 16),
        _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm512_extracti32x4_epi32(places, 1)), _mm512_castsi512_si256(bases)));
    for (size_t done = 16; UNLIKELY(count > 24) && done < count; done += 16) {
        places = _mm512_alignr_epi32(places, places, 4);
        _mm512_storeu_si512(out + done, _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(places)), bases));
    }
    return out + count;
}

#else

TEMPLATE uint64_t find(const char *bytes, char wanted) {
    return top_bits(equal(load(bytes), each_byte(wanted))) | top_bits(equal(load(bytes + 32), each_byte(wanted))) << 32;
}

TEMPLATE bool has_either(const char *bytes, char a, char b) {
    Lanes low = either(equal(load(bytes), each_byte(a)), equal(load(bytes), each_byte(b)));
    return top_bits(either(low, either(equal(load(bytes + 32), each_byte(a)), equal(load(bytes + 32), each_byte(b)))));
}

TEMPLATE uint64_t high_bits(const char *bytes) {
    return top_bits(load(bytes)) | top_bits(load(bytes + 32)) << 32;
}

#ifdef __AVX2__

/* For each byte, the numbers of its set bits, one to a byte, lowest first. */
#define PLACE(byte, bit)                                                                                               \
    ((uint64_t)(((byte) >> (bit)&1) * (bit)) << 8 * __builtin_popcount((byte) & ((1 << (bit)) - 1)))
#define PLACES_1(b) (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | PLACE(b, 7))
#define PLACES_4(b) PLACES_1(b), PLACES_1((b) + 1), PLACES_1((b) + 2), PLACES_1((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)
static const uint64_t PLACES[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};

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

#else

/* With no instruction to count bits, the loop is the faster all the same. */
TEMPLATE uint32_t *list_bits(uint32_t *out, uint32_t base, uint64_t bits) {
    for (; bits; bits &= bits - 1)
        *out++ = base + (uint32_t)__builtin_ctzll(bits);
    return out;
}

#endif
#endif
