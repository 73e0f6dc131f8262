#include "text/codes.h"

#include <glib.h>

enum {
    MOST_KEY_WORDS = 4,
    MOST_ENTRIES = 4096,
    MOST_LONG_ENTRIES = 64,
    FIRST_SLOT_BITS = 9,
    ENTRY_BYTES = 512, /* at most, with its share of the slots */
};

/* Open addressing. A slot is a key of `words` words and then its code. A key is the field padded with zeros, with
 * 1 + its length in the last byte, so a free slot matches nothing. Keys are as narrow as the column allows. */
typedef struct Table {
    uint64_t *slots;
    size_t words;
    size_t bits;
} Table;

struct Codes {
    Memory *memory;
    Table table;
    size_t keys;
    size_t most_entries;
    size_t long_entries; /* too long for a key, so each use is an entry */
    Dictionary dictionary;
    Text *texts;
    Arena bytes;
};

static bool make_table(Memory *memory, size_t words, size_t bits, Table *table, Error *error) {
    *table = (Table){memory_allocate_zeroed(memory, (words + 1) * sizeof(uint64_t) << bits, error), words, bits};
    return table->slots != NULL;
}

static bool add_entry(Codes *codes, Text text, uint32_t *code, Error *error) {
    char *copy = arena_bytes(&codes->bytes, text.length, error);
    if (!copy || !memory_reserve(codes->memory, &codes->texts, (codes->dictionary.count + 1) * sizeof(Text), error))
        return false;
    text_copy(copy, text);
    *code = (uint32_t)codes->dictionary.count++;
    codes->texts[*code] = (Text){copy, text.length};
    codes->dictionary.texts = codes->texts;
    return true;
}

Codes *codes_create(Memory *memory, size_t most_bytes, Error *error) {
    Codes *codes = g_new(Codes, 1);
    *codes = (Codes){.memory = memory,
                     .most_entries = MIN(most_bytes / ENTRY_BYTES, MOST_ENTRIES),
                     .dictionary.id = memory_serial(memory),
                     .bytes.memory = memory};
    uint32_t null_code;
    if (make_table(memory, 1, FIRST_SLOT_BITS, &codes->table, error) && add_entry(codes, (Text){0}, &null_code, error))
        return codes;
    codes_destroy(codes);
    return NULL;
}

void codes_destroy(Codes *codes) {
    if (!codes)
        return;
    memory_free(codes->table.slots);
    memory_free(codes->texts);
    arena_release(&codes->bytes);
    g_free(codes);
}

const Dictionary *codes_dictionary(const Codes *codes) {
    return &codes->dictionary;
}

bool codes_are_full(const Codes *codes) {
    return codes->dictionary.count >= codes->most_entries || codes->long_entries >= MOST_LONG_ENTRIES;
}

TEMPLATE void make_key(Text field, size_t words, uint64_t *key) {
    static const uint64_t ONES_THEN_ZEROS[2 * MOST_KEY_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)(ONES_THEN_ZEROS + MOST_KEY_WORDS) - field.length;
    for (size_t i = 0; i < words; i++)
        key[i] = load_64(field.data + 8 * i) & load_64(mask + 8 * i);
    key[words - 1] |= (uint64_t)(field.length + 1) << 56;
}

/* The key's slot, or the free one where it belongs. */
TEMPLATE uint64_t *find_slot(Table table, const uint64_t *key, size_t words, bool *is_found) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++)
        hash = (hash ^ key[i]) * 0x9e3779b97f4a7c15U;
    for (size_t at = hash >> (64 - table.bits);; at = (at + 1) & (((size_t)1 << table.bits) - 1)) {
        uint64_t *slot = table.slots + at * (words + 1);
        uint64_t difference = 0;
        for (size_t i = 0; i < words; i++)
            difference |= slot[i] ^ key[i];
        if (LIKELY(*is_found = difference == 0) || slot[words - 1] == 0)
            return slot;
    }
}

TEMPLATE size_t find_with(Table table, Fields fields, size_t i, uint32_t *restrict out, size_t words) {
    for (; i < fields.count; i++) {
        Text field = fields_get(&fields, i);
        if (UNLIKELY(field.length >= 8 * words))
            break;
        uint64_t key[MOST_KEY_WORDS];
        bool is_found;
        make_key(field, words, key);
        const uint64_t *slot = find_slot(table, key, words, &is_found);
        if (UNLIKELY(!is_found))
            break;
        out[i] = (uint32_t)slot[words];
    }
    return i;
}

VECTORIZED size_t codes_find(const Codes *codes, const Fields *fields, size_t first, uint32_t *out) {
    switch (codes->table.words) {
    case 1:
        return find_with(codes->table, *fields, first, out, 1);
    case 2:
        return find_with(codes->table, *fields, first, out, 2);
    case 3:
        return find_with(codes->table, *fields, first, out, 3);
    default:
        return find_with(codes->table, *fields, first, out, MOST_KEY_WORDS);
    }
}

static void insert(Table table, Text field, uint64_t code) {
    uint64_t key[MOST_KEY_WORDS] = {0};
    bool is_found;
    make_key(field, table.words, key);
    uint64_t *slot = find_slot(table, key, table.words, &is_found);
    memcpy(slot, key, table.words * sizeof *key);
    slot[table.words] = code;
}

static bool rebuild(Codes *codes, size_t words, size_t bits, Error *error) {
    Table old = codes->table;
    Table table;
    if (!make_table(codes->memory, words, bits, &table, error))
        return false;
    for (size_t at = 0; at < (size_t)1 << old.bits; at++) {
        const uint64_t *slot = old.slots + at * (old.words + 1);
        if (slot[old.words - 1] != 0)
            insert(table, (Text){(const char *)slot, (slot[old.words - 1] >> 56) - 1}, slot[old.words]);
    }
    memory_free(old.slots);
    codes->table = table;
    return true;
}

/* Each collision costs a mispredicted branch whenever its value comes up, so a small table is kept nearly empty. */
static size_t bits_for(size_t keys) {
    return MAX(FIRST_SLOT_BITS, g_bit_storage(keys) + 3 + (keys < 256) + (keys < 512));
}

bool codes_add(Codes *codes, Text field, Value value, uint32_t *code, Error *error) {
    *code = CODES_NULL;
    if (!value.is_null && !add_entry(codes, value.text, code, error))
        return false;
    size_t words = MAX(codes->table.words, field.length / 8 + 1);
    if (words > MOST_KEY_WORDS) {
        codes->long_entries += 1 + field.length / ENTRY_BYTES;
        return true;
    }
    size_t bits = bits_for(++codes->keys);
    if ((words != codes->table.words || bits != codes->table.bits) && !rebuild(codes, words, bits, error))
        return false;
    insert(codes->table, field, *code);
    return true;
}
