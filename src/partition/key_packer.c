#include "partition/key_packer.h"

#include "column/integers.h"
#include "column/text_set.h"

#include <glib.h>

/* Where a lane lies: its value minus `base`, in `bits` bits at `shift` in `word`. Under a NULL that is 0. */
typedef struct Place {
    int64_t base;
    unsigned bits;
    unsigned shift;
    size_t word;
} Place;

typedef struct Lane {
    Place place;
    Place before;
    Range seen;
    bool is_placed;
    /* The loaded rows are one of these, or all 0. */
    const int64_t *integers;
    const uint32_t *codes;
    const uint8_t *flags;
    const uint8_t *hidden; /* rows whose value does not count */
} Lane;

struct KeyPacker {
    const Type *const *types;
    size_t width;
    TextSet **dictionaries;
    Lane *lanes; /* per column, the NULL flag and then the value */
    size_t words;
    size_t words_before;
    size_t bits;
    size_t rows;
    Arena arena;
};

KeyPacker *key_packer_create(Memory *memory, const Type *const *types, size_t width) {
    KeyPacker *packer = g_new(KeyPacker, 1);
    *packer = (KeyPacker){types, width, g_new0(TextSet *, width), g_new0(Lane, 2 * width), 1, .arena.memory = memory};
    for (size_t i = 0; i < width; i++) {
        if (type_width(types[i]) > sizeof(int64_t))
            packer->dictionaries[i] = text_set_create(memory);
        packer->lanes[2 * i + 1].seen = RANGE_EMPTY;
    }
    return packer;
}

void key_packer_destroy(KeyPacker *packer) {
    if (!packer)
        return;
    for (size_t i = 0; i < packer->width; i++)
        text_set_destroy(packer->dictionaries[i]);
    arena_release(&packer->arena);
    g_free(packer->dictionaries);
    g_free(packer->lanes);
    g_free(packer);
}

void key_packer_clear(KeyPacker *packer) {
    for (size_t i = 0; i < packer->width; i++)
        if (packer->dictionaries[i])
            text_set_clear(packer->dictionaries[i]);
}

size_t key_packer_size(const KeyPacker *packer) {
    size_t size = 0;
    for (size_t i = 0; i < packer->width; i++)
        size += packer->dictionaries[i] ? text_set_size(packer->dictionaries[i]) : 0;
    return size;
}

size_t key_packer_words(const KeyPacker *packer) {
    return packer->words;
}

size_t key_packer_bits(const KeyPacker *packer) {
    return packer->bits;
}

static uint64_t mask_of(unsigned bits) {
    return bits == 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

static unsigned bits_of(uint64_t number) {
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static bool holds(Place place, Range range) {
    return range.min > range.max || place.bits == 64 ||
           (range.min >= place.base && (uint64_t)range.max - (uint64_t)place.base <= mask_of(place.bits));
}

static bool load_codes(KeyPacker *packer, size_t column, Vector key, bool learn, Error *error) {
    size_t rows = packer->rows;
    if (key.type->id == TYPE_DECIMAL) {
        Text *texts = arena_allocate(&packer->arena, rows * sizeof *texts, error);
        if (!texts)
            return false;
        for (size_t row = 0; row < rows; row++)
            texts[row] = (Text){(const char *)&key.decimals[row], sizeof(Decimal)};
        key.texts = texts;
    }
    uint32_t *codes = arena_allocate(&packer->arena, rows * sizeof *codes, error);
    packer->lanes[2 * column + 1].codes = codes;
    return codes && (learn ? text_set_add : text_set_find)(packer->dictionaries[column], &key, rows, codes, error);
}

static bool load_column(KeyPacker *packer, size_t column, const Vector *key, bool learn, Error *error) {
    size_t rows = packer->rows;
    Lane *flag = &packer->lanes[2 * column];
    Lane *value = flag + 1;
    flag->flags = value->hidden = key->nulls && memchr(key->nulls, 1, rows) ? key->nulls : NULL;
    flag->seen.max |= learn && flag->flags;
    if (packer->dictionaries[column]) {
        if (!load_codes(packer, column, *key, learn, error))
            return false;
        value->seen = (Range){0, (int64_t)text_set_dictionary(packer->dictionaries[column])->count - 1};
        return true;
    }
    Vector integers = *key;
    if (type_layout(key->type) == LAYOUT_REAL) {
        integers.has_range = false;
        if (!(integers.integers = arena_allocate(&packer->arena, rows * sizeof(int64_t), error)))
            return false;
        for (size_t row = 0; row < rows; row++)
            integers.integers[row] = real_to_key(key->reals[row]);
    }
    value->integers = integers.integers;
    if (learn && value->place.bits < 64)
        value->seen = range_union(value->seen, vector_range(&integers, rows));
    return true;
}

bool key_packer_load(KeyPacker *packer, const Vector *keys, size_t rows, bool *outgrown, Error *error) {
    arena_reset(&packer->arena);
    packer->rows = rows;
    for (size_t i = 0; i < packer->width; i++)
        if (!load_column(packer, i, &keys[i], outgrown != NULL, error))
            return false;
    if (outgrown) {
        *outgrown = false;
        for (size_t i = 0; i < 2 * packer->width; i++)
            *outgrown |= !holds(packer->lanes[i].place, packer->lanes[i].seen);
    }
    return true;
}

const uint32_t *key_packer_plain_codes(const KeyPacker *packer, size_t *count) {
    if (packer->width != 1 || !packer->dictionaries[0] || packer->lanes[0].seen.max || packer->lanes[0].flags)
        return NULL;
    *count = text_set_dictionary(packer->dictionaries[0])->count;
    return packer->lanes[1].codes;
}

/* At least one bit more than before. It starts at 0 if that costs nothing, and else has its slack on both sides. */
static Place widened(const Lane *lane) {
    if (holds(lane->place, lane->seen))
        return lane->place;
    uint64_t span = (uint64_t)lane->seen.max - (uint64_t)lane->seen.min;
    Place place = {.bits = MAX(bits_of(span), lane->is_placed ? lane->place.bits + 1 : 0)};
    if (!holds(place, lane->seen)) {
        Decimal centred = (Decimal)lane->seen.min - (mask_of(place.bits) - span) / 2;
        place.base = (int64_t)CLAMP(centred, INT64_MIN, (Decimal)INT64_MAX - mask_of(place.bits));
    }
    return place;
}

size_t key_packer_widened_bits(const KeyPacker *packer) {
    size_t bits = 0;
    for (size_t i = 0; i < 2 * packer->width; i++)
        bits += widened(&packer->lanes[i]).bits;
    return bits;
}

void key_packer_widen(KeyPacker *packer) {
    size_t word = 0;
    unsigned shift = 0;
    packer->bits = 0;
    for (size_t i = 0; i < 2 * packer->width; i++) {
        Lane *lane = &packer->lanes[i];
        lane->before = lane->place;
        lane->place = widened(lane);
        lane->is_placed = lane->seen.min <= lane->seen.max;
        if (shift + lane->place.bits > 64) {
            word++;
            shift = 0;
        }
        lane->place.word = word;
        lane->place.shift = shift % 64;
        shift += lane->place.bits;
        packer->bits += lane->place.bits;
    }
    packer->words_before = packer->words;
    packer->words = word + 1;
}

static inline uint64_t extract(const uint64_t *key, Place place) {
    return ((key[place.word] >> place.shift) & mask_of(place.bits)) + (uint64_t)place.base;
}

void key_packer_repack(const KeyPacker *packer, const uint64_t *old_keys, size_t count, uint64_t *keys) {
    memset(keys, 0, count * packer->words * sizeof *keys);
    for (size_t i = 0; i < packer->width; i++) {
        const Lane flag = packer->lanes[2 * i];
        const Lane value = packer->lanes[2 * i + 1];
        for (size_t row = 0; row < count; row++) {
            const uint64_t *old_key = old_keys + row * packer->words_before;
            uint64_t *key = keys + row * packer->words;
            if (extract(old_key, flag.before))
                key[flag.place.word] |= (uint64_t)1 << flag.place.shift;
            else
                key[value.place.word] |= (extract(old_key, value.before) - (uint64_t)value.place.base)
                                         << value.place.shift;
        }
    }
}

TEMPLATE void pack_rows(const Lane *lane, size_t width, bool hides, size_t rows, size_t words, uint64_t *restrict keys,
                        uint64_t *restrict misfits) {
    const Lane local = *lane;
    uint64_t mask = mask_of(local.place.bits);
    for (size_t row = 0; row < rows; row++) {
        uint64_t value = width == 8 ? (uint64_t)local.integers[row] : width == 4 ? local.codes[row] : local.flags[row];
        uint64_t field = (value - (uint64_t)local.place.base) & (hides ? (uint64_t)local.hidden[row] - 1 : UINT64_MAX);
        keys[row * words] |= (field & mask) << local.place.shift;
        if (misfits)
            misfits[row] |= field & ~mask;
    }
}

TEMPLATE void pack_source(const Lane *lane, size_t rows, size_t words, uint64_t *keys, uint64_t *misfits) {
    if (lane->flags)
        pack_rows(lane, 1, false, rows, words, keys, misfits);
    else if (lane->codes && lane->hidden)
        pack_rows(lane, 4, true, rows, words, keys, misfits);
    else if (lane->codes)
        pack_rows(lane, 4, false, rows, words, keys, misfits);
    else if (lane->integers && lane->hidden)
        pack_rows(lane, 8, true, rows, words, keys, misfits);
    else if (lane->integers)
        pack_rows(lane, 8, false, rows, words, keys, misfits);
}

VECTORIZED static void pack_lane(const Lane *lane, size_t rows, size_t words, uint64_t *keys, uint64_t *misfits) {
    if (words == 1 && !misfits)
        pack_source(lane, rows, 1, keys, NULL);
    else if (words == 1)
        pack_source(lane, rows, 1, keys, misfits);
    else
        pack_source(lane, rows, words, keys + lane->place.word, misfits);
}

const uint64_t *key_packer_pack(KeyPacker *packer, const uint64_t **misfits, Error *error) {
    size_t rows = packer->rows;
    size_t size = rows * (packer->words + (misfits != NULL)) * sizeof(uint64_t);
    uint64_t *keys = arena_allocate_zeroed(&packer->arena, size, error);
    if (!keys)
        return NULL;
    uint64_t *outside = misfits ? keys + rows * packer->words : NULL;
    for (size_t i = 0; i < 2 * packer->width; i++)
        pack_lane(&packer->lanes[i], rows, packer->words, keys, outside);
    if (misfits)
        *misfits = outside;
    return keys;
}

size_t key_packer_witness_count(const KeyPacker *packer) {
    size_t count = 2;
    for (size_t i = 0; i < packer->width; i++)
        if (packer->dictionaries[i])
            count = MAX(count, text_set_dictionary(packer->dictionaries[i])->count);
    return count + 1;
}

/* Codes count up, integers are the least and then the greatest, and the last witness has the NULLs. */
uint64_t key_packer_witness(const KeyPacker *packer, size_t index) {
    bool is_last = index + 1 == key_packer_witness_count(packer);
    uint64_t key = 0;
    for (size_t i = 0; i < packer->width; i++) {
        const Lane *flag = &packer->lanes[2 * i];
        const Lane *value = flag + 1;
        int64_t shown = packer->dictionaries[i] ? MIN((int64_t)index, value->seen.max)
                        : index == 0            ? value->seen.min
                                                : value->seen.max;
        if (flag->place.bits && (is_last || value->seen.min > value->seen.max))
            key |= (uint64_t)1 << flag->place.shift;
        else
            key |= ((uint64_t)shown - (uint64_t)value->place.base) << value->place.shift;
    }
    return key;
}

bool key_packer_is_interchangeable(const KeyPacker *a, const KeyPacker *b) {
    for (size_t i = 0; i < 2 * a->width; i++)
        if (a->dictionaries[i / 2] || a->lanes[i].place.base != b->lanes[i].place.base ||
            a->lanes[i].place.bits != b->lanes[i].place.bits)
            return false;
    return true;
}

VECTORIZED static void unpack_lane(const uint64_t *restrict keys, size_t words, size_t count, Place place,
                                   int64_t *restrict out) {
    if (words == 1)
        for (size_t row = 0; row < count; row++)
            out[row] = (int64_t)extract(keys + row, place);
    else
        for (size_t row = 0; row < count; row++)
            out[row] = (int64_t)extract(keys + row * words, place);
}

static bool unpack_column(const KeyPacker *packer, size_t column, const uint64_t *keys, size_t count, Vector *out,
                          Arena *arena, Error *error) {
    const Lane *flag = &packer->lanes[2 * column];
    const Lane *value = flag + 1;
    if (!(flag->place.bits ? vector_allocate_nullable : vector_allocate)(out, packer->types[column], count, arena,
                                                                         error))
        return false;
    int64_t scratch[BATCH_ROWS];
    if (out->nulls) {
        unpack_lane(keys, packer->words, count, flag->place, scratch);
        integers_narrow(scratch, count, 0, 1, out->nulls);
    }
    Layout layout = type_layout(out->type);
    unpack_lane(keys, packer->words, count, value->place, layout == LAYOUT_INTEGER ? out->integers : scratch);
    if (layout == LAYOUT_INTEGER) {
        out->range = value->seen;
        out->has_range = value->place.bits < 64;
    } else if (layout == LAYOUT_REAL) {
        for (size_t row = 0; row < count; row++)
            out->reals[row] = real_from_key(scratch[row]);
    } else if (layout == LAYOUT_TEXT) {
        out->dictionary = text_set_dictionary(packer->dictionaries[column]);
        integers_narrow(scratch, count, 0, sizeof(uint32_t), out->codes);
    } else {
        const Text *entries = text_set_dictionary(packer->dictionaries[column])->texts;
        memset(out->decimals, 0, count * sizeof(Decimal));
        for (size_t row = 0; row < count; row++)
            text_copy((char *)&out->decimals[row], entries[scratch[row]]);
    }
    return true;
}

bool key_packer_unpack(const KeyPacker *packer, const uint64_t *keys, size_t count, Vector *columns, Arena *arena,
                       Error *error) {
    for (size_t i = 0; i < packer->width; i++)
        if (!unpack_column(packer, i, keys, count, &columns[i], arena, error))
            return false;
    return true;
}
