#include "column/integers.h"

VECTORIZED Range integers_range(const int64_t *integers, const uint8_t *nulls, size_t count) {
    int64_t min = INT64_MAX;
    int64_t max = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        int64_t hidden = nulls ? -(int64_t)nulls[i] : 0;
        int64_t low = (integers[i] & ~hidden) | (INT64_MAX & hidden);
        int64_t high = (integers[i] & ~hidden) | (INT64_MIN & hidden);
        min = low < min ? low : min;
        max = high > max ? high : max;
    }
    return (Range){min, max};
}

size_t integers_width(Range range) {
    uint64_t span = range.min > range.max ? 0 : (uint64_t)range.max - (uint64_t)range.min;
    return span <= UINT8_MAX ? 1 : span <= UINT16_MAX ? 2 : span <= UINT32_MAX ? 4 : 8;
}

/* Runs LOOP with `Narrow` as the unaligned unsigned type of `width` bytes. */
#define FOR_WIDTH(width, LOOP)                                                                                         \
    switch (width) {                                                                                                   \
        WIDTH_CASE(uint8_t, LOOP)                                                                                      \
        WIDTH_CASE(uint16_t, LOOP)                                                                                     \
        WIDTH_CASE(uint32_t, LOOP)                                                                                     \
        WIDTH_CASE(uint64_t, LOOP)                                                                                     \
    }
#define WIDTH_CASE(Unsigned, LOOP)                                                                                     \
    case sizeof(Unsigned): {                                                                                           \
        typedef Unsigned Narrow __attribute__((aligned(1), may_alias));                                                \
        for (size_t i = 0; i < count; i++)                                                                             \
            (LOOP);                                                                                                    \
        break;                                                                                                         \
    }

VECTORIZED void integers_narrow(const int64_t *restrict integers, size_t count, int64_t base, size_t width,
                                void *restrict out){
    FOR_WIDTH(width, ((Narrow *)out)[i] = (Narrow)((uint64_t)integers[i] - (uint64_t)base))}

VECTORIZED
    void integers_widen(const void *restrict narrow, size_t count, int64_t base, size_t width, int64_t *restrict out) {
    FOR_WIDTH(width, out[i] = (int64_t)(((const Narrow *)narrow)[i] + (uint64_t)base))
}
