#include "column/text_set.h"

#include "base/hash.h"

#include <glib.h>

enum { FIRST_SLOTS = 256, PREFETCH_ABOVE = 1 << 14, AHEAD = 16 };

static const uint32_t UNKNOWN = NO_ROW - 1;

/* Open addressing. A slot is the high half of the string's hash above its code + 1, or 0 if free. */
struct TextSet {
    Memory *memory;
    Dictionary dictionary;
    Text *texts;
    Arena bytes;
    uint64_t *slots;
    size_t mask;
    /* The codes here of another dictionary's entries, or UNKNOWN. */
    uint64_t foreign_id;
    size_t foreign_count;
    uint32_t *foreign_codes;
    bool foreign_has_absent;
};

TextSet *text_set_create(Memory *memory) {
    TextSet *set = g_new(TextSet, 1);
    *set = (TextSet){.memory = memory, .dictionary.id = memory_serial(memory), .bytes.memory = memory};
    return set;
}

void text_set_destroy(TextSet *set) {
    if (!set)
        return;
    memory_free(set->texts);
    memory_free(set->slots);
    memory_free(set->foreign_codes);
    arena_release(&set->bytes);
    g_free(set);
}

void text_set_clear(TextSet *set) {
    if (set->slots)
        memset(set->slots, 0, (set->mask + 1) * sizeof *set->slots);
    arena_reset(&set->bytes);
    set->dictionary.id = memory_serial(set->memory);
    set->dictionary.count = 0;
    set->foreign_id = 0;
}

const Dictionary *text_set_dictionary(const TextSet *set) {
    return &set->dictionary;
}

size_t text_set_size(const TextSet *set) {
    return memory_size(set->texts) + memory_size(set->slots) + memory_size(set->foreign_codes) + set->bytes.size;
}

static bool reserve(TextSet *set, size_t extra, Error *error) {
    size_t count = set->dictionary.count + extra;
    if (count >= INT32_MAX)
        return error_set_kind(error, ERROR_MEMORY, "more than 2 billion distinct strings in one table of keys");
    if (!memory_reserve(set->memory, &set->texts, count * sizeof(Text), error))
        return false;
    set->dictionary.texts = set->texts;
    size_t old_size = set->slots ? set->mask + 1 : 0;
    size_t size = MAX(old_size, FIRST_SLOTS);
    while (size < 2 * count)
        size *= 2;
    if (size == old_size)
        return true;
    uint64_t *slots = memory_allocate_zeroed(set->memory, size * sizeof *slots, error);
    if (!slots)
        return false;
    for (size_t i = 0; i < old_size; i++) {
        if (set->slots[i] == 0)
            continue;
        size_t at = (set->slots[i] >> 32) & (size - 1);
        while (slots[at] != 0)
            at = (at + 1) & (size - 1);
        slots[at] = set->slots[i];
    }
    memory_free(set->slots);
    set->slots = slots;
    set->mask = size - 1;
    return true;
}

static bool insert(TextSet *set, Text text, uint64_t tag, size_t at, Error *error) {
    char *copy = arena_bytes(&set->bytes, text.length, error);
    if (!copy)
        return false;
    text_copy(copy, text);
    set->texts[set->dictionary.count++] = (Text){copy, text.length};
    set->slots[at] = tag << 32 | set->dictionary.count;
    return true;
}

/* Three dependent misses lie between a hash and its string: the slot, the Text, the bytes. */
TEMPLATE void prefetch(const TextSet *set, const uint32_t *tags, size_t row, size_t rows) {
    if (row + 3 * AHEAD >= rows)
        return;
    __builtin_prefetch(&set->slots[tags[row + 3 * AHEAD] & set->mask]);
    uint64_t far = set->slots[tags[row + 2 * AHEAD] & set->mask];
    uint64_t near = set->slots[tags[row + AHEAD] & set->mask];
    if (far >> 32 == tags[row + 2 * AHEAD] && far != 0)
        __builtin_prefetch(&set->texts[(uint32_t)far - 1]);
    if (near >> 32 == tags[row + AHEAD] && near != 0)
        __builtin_prefetch(set->texts[(uint32_t)near - 1].data);
}

static bool look_up_flat(TextSet *set, const Text *texts, const uint8_t *nulls, size_t rows, bool add, uint32_t *codes,
                         Error *error) {
    if (!reserve(set, add ? rows : 0, error))
        return false;
    /* Partitions use the top bits of the same hash, so the tag is taken from the bottom. */
    uint32_t tags[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++)
        tags[row] = (uint32_t)hash_bytes(texts[row].data, texts[row].length);
    bool large = set->dictionary.count > PREFETCH_ABOVE;
    for (size_t row = 0; row < rows; row++) {
        if (large)
            prefetch(set, tags, row, rows);
        if (nulls && nulls[row]) {
            codes[row] = 0;
            continue;
        }
        size_t at = tags[row] & set->mask;
        uint64_t slot;
        while ((slot = set->slots[at]) != 0 &&
               (slot >> 32 != tags[row] || !text_equal(set->texts[(uint32_t)slot - 1], texts[row])))
            at = (at + 1) & set->mask;
        if (slot == 0 && add && !insert(set, texts[row], tags[row], at, error))
            return false;
        codes[row] = (uint32_t)set->slots[at] - 1;
    }
    return true;
}

static bool follow_dictionary(TextSet *set, const Dictionary *foreign, bool add, Error *error) {
    if (set->foreign_id != foreign->id || (add && set->foreign_has_absent)) {
        set->foreign_id = foreign->id;
        set->foreign_count = 0;
        set->foreign_has_absent = false;
    }
    set->foreign_has_absent |= !add;
    if (!memory_reserve(set->memory, &set->foreign_codes, foreign->count * sizeof(uint32_t), error))
        return false;
    for (; set->foreign_count < foreign->count; set->foreign_count++)
        set->foreign_codes[set->foreign_count] = UNKNOWN;
    return true;
}

/* Returns whether every entry was known. */
static bool translate(const uint32_t *restrict known, const uint32_t *restrict foreign, size_t rows,
                      uint32_t *restrict codes) {
    bool unknown = false;
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++) {
        codes[row] = known[foreign[row]];
        unknown |= codes[row] == UNKNOWN;
    }
    return !unknown;
}

static bool look_up_coded(TextSet *set, const Vector *vector, size_t rows, bool add, uint32_t *codes, Error *error) {
    if (!follow_dictionary(set, vector->dictionary, add, error))
        return false;
    if (!translate(set->foreign_codes, vector->codes, rows, codes)) {
        Text texts[BATCH_ROWS];
        uint32_t entries[BATCH_ROWS];
        size_t count = 0;
        for (size_t row = 0; row < rows; row++) {
            uint32_t entry = vector->codes[row];
            if (set->foreign_codes[entry] == UNKNOWN && !vector_is_null(vector, row)) {
                set->foreign_codes[entry] = NO_ROW;
                texts[count] = vector->dictionary->texts[entry];
                entries[count++] = entry;
            }
        }
        if (!look_up_flat(set, texts, NULL, count, add, codes, error)) {
            set->foreign_id = 0;
            return false;
        }
        for (size_t i = 0; i < count; i++)
            set->foreign_codes[entries[i]] = codes[i];
        translate(set->foreign_codes, vector->codes, rows, codes);
    }
    for (size_t row = 0; vector->nulls && row < rows; row++)
        codes[row] = vector->nulls[row] ? 0 : codes[row];
    return true;
}

bool text_set_add(TextSet *set, const Vector *vector, size_t rows, uint32_t *codes, Error *error) {
    if (vector->dictionary) {
        if (!look_up_coded(set, vector, rows, true, codes, error))
            return false;
    } else {
        set->foreign_id = set->foreign_has_absent ? 0 : set->foreign_id;
        if (!look_up_flat(set, vector->texts, vector->nulls, rows, true, codes, error))
            return false;
    }
    return rows == 0 || set->dictionary.count > 0 || look_up_flat(set, &(Text){"", 0}, NULL, 1, true, codes, error);
}

bool text_set_find(TextSet *set, const Vector *vector, size_t rows, uint32_t *codes, Error *error) {
    return vector->dictionary ? look_up_coded(set, vector, rows, false, codes, error)
                              : look_up_flat(set, vector->texts, vector->nulls, rows, false, codes, error);
}
