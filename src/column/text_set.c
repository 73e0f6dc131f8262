#include "column/text_set.h"

#include "base/hash.h"

#include <glib.h>

enum { FIRST_SLOTS = 256, CACHED_STRINGS = 1 << 13, AHEAD = 24 };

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

/* The first slot from `at` on that is free or has the tag. */
static inline size_t probe(const uint64_t *slots, size_t mask, size_t at, uint32_t tag) {
    for (at &= mask; (slots[at] != 0) & (slots[at] >> 32 != tag);)
        at = (at + 1) & mask;
    return at;
}

/* Three dependent cache misses lie between a hash and its string: the slot, the Text, the bytes. Each gets a pass of
 * its own, which starts the next one's loads. Leaves the rows that need a full search in `rows`, and returns their
 * count. */
static size_t find_in_passes(const TextSet *set, const Text *texts, const uint32_t *tags, uint32_t *rows, size_t count,
                             bool add, uint32_t *codes) {
    const uint64_t *slots = set->slots;
    const Text *held = set->texts;
    size_t mask = set->mask;
    uint32_t found[BATCH_ROWS];
    size_t found_count = 0;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&slots[tags[rows[MIN(i + AHEAD, count - 1)]] & mask]);
        uint32_t row = found[found_count] = rows[i];
        uint32_t code = codes[row] = (uint32_t)slots[probe(slots, mask, tags[row], tags[row])] - 1;
        __builtin_prefetch(&held[code == NO_ROW ? 0 : code]);
        found_count += code != NO_ROW;
    }
    bool any_differs = false;
    for (size_t i = 0; i < found_count; i++) {
        const Text *ahead = &held[codes[found[MIN(i + AHEAD, found_count - 1)]]];
        __builtin_prefetch(ahead->data);
        __builtin_prefetch(ahead->data + ahead->length);
        any_differs |= !text_equal(held[codes[found[i]]], texts[found[i]]);
    }
    if (any_differs)
        return count;
    size_t left = 0;
    for (size_t i = 0; add && i < count; i++) {
        rows[left] = rows[i];
        left += codes[rows[i]] == NO_ROW;
    }
    return left;
}

static bool look_up_flat(TextSet *set, const Text *texts, const uint8_t *nulls, size_t count, bool add, uint32_t *codes,
                         Error *error) {
    if (!reserve(set, add ? count : 0, error))
        return false;
    /* Partitions use the top bits of the same hash, so the tag is taken from the bottom. */
    uint32_t tags[BATCH_ROWS];
    uint32_t rows[BATCH_ROWS];
    size_t left = 0;
    for (uint32_t row = 0; row < count; row++) {
        tags[row] = (uint32_t)hash_bytes(texts[row].data, texts[row].length);
        codes[row] = 0;
        rows[left] = row;
        left += !nulls || !nulls[row];
    }
    if (set->dictionary.count > CACHED_STRINGS)
        left = find_in_passes(set, texts, tags, rows, left, add, codes);
    for (size_t i = 0; i < left; i++) {
        uint32_t row = rows[i];
        size_t at = probe(set->slots, set->mask, tags[row], tags[row]);
        while (set->slots[at] != 0 && !text_equal(set->texts[(uint32_t)set->slots[at] - 1], texts[row]))
            at = probe(set->slots, set->mask, at + 1, tags[row]);
        if (set->slots[at] == 0 && add && !insert(set, texts[row], tags[row], at, error))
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
