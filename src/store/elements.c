#include "store/elements.h"

#include "column/integers.h"

/* Sets out[i] to each chosen element, which has the type `Element`, as an `Out`. */
#define COPY(Element, Out)                                                                                             \
    do {                                                                                                               \
        const Element *restrict in = elements;                                                                         \
        if (selection)                                                                                                 \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) out[i] = (Out)in[selection[i]];                 \
        else                                                                                                           \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) out[i] = (Out)in[i];                            \
    } while (0)

#define COPY_NARROW(prefix, Out)                                                                                       \
    do {                                                                                                               \
        if (array->width == 1)                                                                                         \
            COPY(prefix##8_t, Out);                                                                                    \
        else if (array->width == 2)                                                                                    \
            COPY(prefix##16_t, Out);                                                                                   \
        else                                                                                                           \
            COPY(prefix##32_t, Out);                                                                                   \
    } while (0)

VECTORIZED void elements_to_integers(const ArrayHeader *array, const void *elements, const uint32_t *selection,
                                     size_t count, int64_t *restrict out) {
    if (array->width == sizeof *out)
        COPY(int64_t, int64_t);
    else if (array->kind == ELEMENT_SIGNED)
        COPY_NARROW(int, int64_t);
    else
        COPY_NARROW(uint, int64_t);
}

VECTORIZED void elements_to_reals(const ArrayHeader *array, const void *elements, const uint32_t *selection,
                                  size_t count, double *restrict out) {
    if (array->width == sizeof *out)
        COPY(double, double);
    else
        COPY(float, double);
}

void elements_to_codes(const int64_t *restrict codes, size_t count, const uint32_t *restrict translation,
                       uint32_t *restrict out) {
    if (!translation) {
        integers_narrow(codes, count, 0, sizeof *out, out);
        return;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        out[i] = translation[codes[i]];
}

/* The multiplication copies the byte eight times, the mask keeps another bit of each, and the sum carries it up. */
static inline uint64_t spread_bits(uint8_t byte) {
    return (((byte * 0x0101010101010101U & 0x8040201008040201U) + 0x7f7f7f7f7f7f7f7fU) >> 7) & 0x0101010101010101U;
}

bool elements_to_flags(const uint8_t *bits, size_t first_bit, const uint32_t *selection, size_t count, uint8_t *out) {
    if (selection) {
        for (size_t i = 0; i < count; i++)
            out[i] = bits[(first_bit + selection[i]) / 8] >> ((first_bit + selection[i]) % 8) & 1;
    } else {
        for (size_t i = 0; i < count; i += 8) {
            uint64_t flags = spread_bits((uint8_t)(load_32(bits + i / 8) >> first_bit));
            memcpy(out + i, &flags, sizeof flags);
        }
    }
    return memchr(out, 1, count) != NULL;
}

VECTORIZED bool elements_are_below(const int64_t *integers, size_t count, uint64_t limit) {
    uint64_t signs = 0;
    for (size_t i = 0; i < count; i++)
        signs |= (uint64_t)integers[i] | (limit - 1 - (uint64_t)integers[i]);
    return signs >> 63 == 0;
}

VECTORIZED bool elements_are_spans(const int64_t *starts, const int64_t *ends, size_t count, Range bounds) {
    int64_t misplaced = 0;
    for (size_t i = 0; i < count; i++)
        misplaced |= (starts[i] < bounds.min) | (starts[i] > ends[i]) | (ends[i] > bounds.max);
    return !misplaced;
}
