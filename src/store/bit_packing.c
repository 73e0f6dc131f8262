#include "store/bit_packing.h"

#include "base/compiler.h"
#include "column/value.h"

enum { LANES = 4 };
typedef uint64_t Lanes __attribute__((vector_size(LANES * sizeof(uint64_t))));

VECTORIZED void bits_pack(const int64_t *restrict integers, size_t count, size_t bits, char *restrict out) {
    uint64_t pending = 0;
    size_t pending_bits = 0;
    for (size_t i = 0; i < count; i++) {
        pending = pending << bits | (uint64_t)integers[i];
        pending_bits += bits;
        uint64_t word = __builtin_bswap64(pending << (64 - pending_bits));
        memcpy(out, &word, sizeof word);
        out += pending_bits / 8;
        pending_bits %= 8;
    }
}

static inline uint64_t word_at(const char *bytes) {
    return __builtin_bswap64(load_64(bytes));
}

static inline int64_t integer_at(const char *packed, size_t bits, size_t number) {
    return (int64_t)(word_at(packed + number * bits / 8) << (number * bits % 8) >> (64 - bits));
}

/* Each run of `sharing` integers comes from one load, and each lane shifts its own to the bottom. */
TEMPLATE void unpack_groups(const char *restrict packed, size_t bits, size_t sharing, size_t groups,
                            int64_t *restrict out) {
    size_t starts[PACKED_GROUP];
    Lanes shifts[PACKED_GROUP / LANES] = {0};
    for (size_t i = 0; i < PACKED_GROUP; i++) {
        starts[i] = (i - i % sharing) * bits / 8;
        shifts[i / LANES][i % LANES] = 64 - ((i + 1) * bits - starts[i] * 8);
    }
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    for (size_t group = 0; group < groups; group++, packed += bits) {
        for (size_t half = 0; half < PACKED_GROUP / LANES; half++, out += LANES) {
            const size_t *at = starts + half * LANES;
            Lanes words = {word_at(packed + at[0]), word_at(packed + at[1 - 1 % sharing]),
                           word_at(packed + at[2 - 2 % sharing]), word_at(packed + at[3 - 3 % sharing])};
            words = words >> shifts[half] & mask;
            memcpy(out, &words, sizeof words);
        }
    }
}

VECTORIZED void bits_unpack(const char *restrict packed, size_t bits, size_t first, const uint32_t *selection,
                            size_t count, int64_t *restrict out) {
    if (selection) {
        for (size_t i = 0; i < count; i++)
            out[i] = integer_at(packed, bits, first + selection[i]);
        return;
    }
    size_t groups = first == 0 ? count / PACKED_GROUP : 0;
    if (bits <= PACKED_MAX_BITS / 4)
        unpack_groups(packed, bits, 4, groups, out);
    else if (bits <= PACKED_MAX_BITS / 2)
        unpack_groups(packed, bits, 2, groups, out);
    else
        unpack_groups(packed, bits, 1, groups, out);
    for (size_t i = groups * PACKED_GROUP; i < count; i++)
        out[i] = integer_at(packed, bits, first + i);
}
