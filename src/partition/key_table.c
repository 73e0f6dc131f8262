#include "partition/key_table.h"

#include "partition/key_packer.h"

#include <glib.h>

enum { ALWAYS_DIRECT_BITS = 14, MOST_DIRECT_BITS = 25, FIRST_SLOTS = 1024, AHEAD = 24, CACHED_BYTES = 256 << 10 };

/* The packed keys lie in the order of their numbers. One of two indexes leads to them:
 *   direct: the key is the position of its number + 1, or of 0;
 *   hashed: open addressing, where a slot is a 32-bit hash above the number + 1, or 0. */
struct KeyTable {
    Memory *memory;
    KeyPacker *packer;
    double expected_rows;
    size_t count;
    uint64_t *keys;
    uint32_t *direct;
    uint64_t *slots;
    size_t mask;
    /* A bit per hash, which answers most searches for absent keys from the cache and with no branch. */
    uint64_t *filter;
    size_t filter_count; /* of the keys in it */
    unsigned filter_shift;
};

KeyTable *key_table_create(Memory *memory, const Type *const *types, size_t width) {
    KeyTable *table = g_new(KeyTable, 1);
    *table = (KeyTable){.memory = memory, .packer = key_packer_create(memory, types, width)};
    return table;
}

static void drop_index(KeyTable *table) {
    memory_free(g_steal_pointer(&table->direct));
    memory_free(g_steal_pointer(&table->slots));
    table->filter_count = 0;
}

void key_table_destroy(KeyTable *table) {
    if (!table)
        return;
    drop_index(table);
    memory_free(table->filter);
    memory_free(table->keys);
    key_packer_destroy(table->packer);
    g_free(table);
}

void key_table_clear(KeyTable *table) {
    for (size_t i = 0; table->direct && i < table->count; i++)
        table->direct[table->keys[i]] = 0;
    if (table->slots && table->mask / 64 > table->count + FIRST_SLOTS)
        drop_index(table);
    else if (table->slots)
        memset(table->slots, 0, memory_size(table->slots));
    key_packer_clear(table->packer);
    table->count = table->filter_count = 0;
}

void key_table_expect(KeyTable *table, double rows) {
    table->expected_rows = rows;
}

bool key_table_is_direct(const KeyTable *table) {
    return table->direct && key_packer_size(table->packer) <= CACHED_BYTES;
}

size_t key_table_count(const KeyTable *table) {
    return table->count;
}

size_t key_table_size(const KeyTable *table) {
    return memory_size(table->keys) + memory_size(table->direct) + memory_size(table->slots) +
           memory_size(table->filter) + key_packer_size(table->packer);
}

TEMPLATE uint32_t hash_key(const uint64_t *key, size_t words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        __extension__ unsigned __int128 product = (unsigned __int128)(hash ^ key[i]) * 0x9e3779b97f4a7c15U;
        hash = (uint64_t)(product >> 64) ^ (uint64_t)product;
    }
    return (uint32_t)(hash * 0xd6e8feb86659fd93U >> 32);
}

static bool suits_direct(const KeyTable *table) {
    size_t bits = key_packer_bits(table->packer);
    if (bits <= ALWAYS_DIRECT_BITS || bits > MOST_DIRECT_BITS)
        return bits <= ALWAYS_DIRECT_BITS;
    size_t size = (size_t)1 << bits;
    return size * sizeof(uint32_t) <= memory_limit(table->memory) / 8 &&
           (size <= 32 * table->count || (double)size <= 2 * table->expected_rows);
}

static bool build_index(KeyTable *table, size_t capacity, Error *error) {
    drop_index(table);
    size_t words = key_packer_words(table->packer);
    if (suits_direct(table)) {
        table->direct =
            memory_allocate_zeroed(table->memory, sizeof(uint32_t) << key_packer_bits(table->packer), error);
        for (size_t i = 0; table->direct && i < table->count; i++)
            table->direct[table->keys[i]] = (uint32_t)i + 1;
        return table->direct != NULL;
    }
    size_t size = FIRST_SLOTS;
    while (size < 3 * capacity)
        size *= 2;
    if (!(table->slots = memory_allocate_zeroed(table->memory, size * sizeof *table->slots, error)))
        return false;
    table->mask = size - 1;
    for (size_t i = 0; i < table->count; i++) {
        if (i + AHEAD < table->count)
            __builtin_prefetch(&table->slots[hash_key(table->keys + (i + AHEAD) * words, words) & table->mask]);
        uint64_t hash = hash_key(table->keys + i * words, words);
        size_t at = hash & table->mask;
        while (table->slots[at] != 0)
            at = (at + 1) & table->mask;
        table->slots[at] = hash << 32 | (i + 1);
    }
    return true;
}

static bool widen(KeyTable *table, Error *error) {
    drop_index(table);
    key_packer_widen(table->packer);
    size_t size = table->count * key_packer_words(table->packer) * sizeof(uint64_t);
    uint64_t *keys = memory_allocate(table->memory, size, error);
    if (!keys)
        return false;
    key_packer_repack(table->packer, table->keys, table->count, keys);
    memory_free(table->keys);
    table->keys = keys;
    return true;
}

static bool make_room(KeyTable *table, size_t rows, Error *error) {
    size_t capacity = table->count + rows;
    if (capacity >= INT32_MAX)
        return error_set_kind(error, ERROR_MEMORY, "more than 2 billion keys in one table");
    bool is_indexed = table->direct || (table->slots && 2 * capacity <= table->mask);
    return memory_reserve(table->memory, &table->keys, capacity * key_packer_words(table->packer) * sizeof(uint64_t),
                          error) &&
           (is_indexed || build_index(table, capacity, error));
}

/* Returns whether some key was absent. */
static bool find_direct(const uint32_t *restrict direct, const uint64_t *restrict keys, size_t rows,
                        uint32_t *restrict numbers) {
    uint32_t all_bits = 0;
    size_t row = 0;
    for (size_t end = memory_size(direct) > CACHED_BYTES ? rows : 0; row + 2 * AHEAD < end; row++) {
        __builtin_prefetch(&direct[keys[row + 2 * AHEAD]]);
        all_bits |= numbers[row] = direct[keys[row]] - 1;
    }
#pragma GCC unroll 4
    for (; row < rows; row++)
        all_bits |= numbers[row] = direct[keys[row]] - 1;
    return all_bits >> 31;
}

static void add_direct(KeyTable *table, const uint64_t *keys, size_t rows, uint32_t *numbers) {
    if (!find_direct(table->direct, keys, rows, numbers))
        return;
    uint32_t absent[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        absent[count] = (uint32_t)row;
        count += numbers[row] == NO_ROW;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t *slot = &table->direct[keys[absent[i]]];
        if (*slot == 0) {
            table->keys[table->count++] = keys[absent[i]];
            *slot = (uint32_t)table->count;
        }
        numbers[absent[i]] = *slot - 1;
    }
}

/* The slot that holds `key`, or the free one where it belongs. */
TEMPLATE uint64_t *probe(const KeyTable *table, const uint64_t *key, size_t words, uint32_t hash) {
    for (size_t at = hash & table->mask;; at = (at + 1) & table->mask) {
        uint64_t slot = table->slots[at];
        if (slot == 0)
            return &table->slots[at];
        if (slot >> 32 != hash)
            continue;
        const uint64_t *held = table->keys + ((uint32_t)slot - 1) * words;
        uint64_t difference = 0;
        for (size_t i = 0; i < words; i++)
            difference |= held[i] ^ key[i];
        if (difference == 0)
            return &table->slots[at];
    }
}

TEMPLATE void prefetch(const KeyTable *table, size_t words, uint32_t far_hash, uint32_t near_hash) {
    __builtin_prefetch(&table->slots[far_hash & table->mask]);
    __builtin_prefetch(table->keys + (uint32_t)table->slots[near_hash & table->mask] * words - words);
}

TEMPLATE void add_hashed(KeyTable *shared, const uint64_t *keys, size_t words, size_t rows, uint32_t *numbers) {
    KeyTable table = *shared;
    uint32_t hashes[BATCH_ROWS + 2 * AHEAD];
    for (size_t row = 0; row < rows; row++)
        hashes[row] = hash_key(keys + row * words, words);
    memset(hashes + rows, 0, 2 * AHEAD * sizeof *hashes);
    bool is_large = memory_size(table.slots) > CACHED_BYTES;
    for (size_t row = 0; row < rows; row++) {
        if (is_large)
            prefetch(&table, words, hashes[row + 2 * AHEAD], hashes[row + AHEAD]);
        uint64_t *slot = probe(&table, keys + row * words, words, hashes[row]);
        if (*slot == 0) {
            memcpy(table.keys + table.count * words, keys + row * words, words * sizeof *keys);
            *slot = (uint64_t)hashes[row] << 32 | ++table.count;
        }
        numbers[row] = (uint32_t)*slot - 1;
    }
    shared->count = table.count;
}

static void add_packed(KeyTable *table, const uint64_t *keys, size_t rows, uint32_t *numbers) {
    size_t words = key_packer_words(table->packer);
    if (table->direct)
        add_direct(table, keys, rows, numbers);
    else if (words == 1)
        add_hashed(table, keys, 1, rows, numbers);
    else if (words == 2)
        add_hashed(table, keys, 2, rows, numbers);
    else
        add_hashed(table, keys, words, rows, numbers);
}

VECTORIZED static bool has_long_runs(const uint64_t *keys, size_t rows) {
    size_t sample = MIN(rows, 256);
    size_t changes = 0;
    for (size_t row = 1; row < sample; row++)
        changes += keys[row] != keys[row - 1];
    return changes < sample / 4;
}

/* Logs come in runs of one user or one session. Only the first key of each run is looked up. */
VECTORIZED static void add_runs(KeyTable *table, const uint64_t *keys, size_t rows, uint32_t *numbers) {
    enum { STRIDE = 16 };
    uint64_t firsts[BATCH_ROWS];
    uint32_t starts[BATCH_ROWS + 1];
    size_t count = 1;
    starts[0] = 0;
    firsts[0] = keys[0];
    for (size_t first = 1; first < rows; first += STRIDE) {
        if (first + STRIDE <= rows && memcmp(keys + first - 1, keys + first, STRIDE * sizeof *keys) == 0)
            continue;
        for (size_t row = first; row < MIN(first + STRIDE, rows); row++) {
            starts[count] = (uint32_t)row;
            count += keys[row] != keys[row - 1];
        }
    }
    starts[count] = (uint32_t)rows;
    for (size_t run = 1; run < count; run++)
        firsts[run] = keys[starts[run]];
    add_packed(table, firsts, count, numbers);
    for (size_t run = count; run-- > 0;) {
        uint32_t number = numbers[run];
        for (size_t row = starts[run]; row < starts[run + 1]; row++)
            numbers[row] = number;
    }
}

/* A lone string's code is its number, so when none is new the index is not needed. */
static bool copy_codes(const KeyTable *table, size_t rows, uint32_t *numbers) {
    size_t count;
    const uint32_t *codes = key_packer_plain_codes(table->packer, &count);
    if (!codes || count != table->count)
        return false;
    memcpy(numbers, codes, rows * sizeof *numbers);
    return true;
}

bool key_table_add(KeyTable *table, const Vector *keys, size_t rows, uint32_t *numbers, Error *error) {
    bool outgrown;
    const uint64_t *packed;
    if (!key_packer_load(table->packer, keys, rows, &outgrown, error))
        return false;
    if (copy_codes(table, rows, numbers))
        return true;
    if ((outgrown && !widen(table, error)) || !make_room(table, rows, error) ||
        !(packed = key_packer_pack(table->packer, NULL, error)))
        return false;
    bool is_costly = key_packer_words(table->packer) == 1 && key_packer_bits(table->packer) > ALWAYS_DIRECT_BITS;
    (is_costly && has_long_runs(packed, rows) ? add_runs : add_packed)(table, packed, rows, numbers);
    return true;
}

static bool build_filter(KeyTable *table, Error *error) {
    unsigned bits = CLAMP(g_bit_storage(table->count) + 4, 16, 32);
    memory_free(table->filter);
    if (!(table->filter = memory_allocate_zeroed(table->memory, ((size_t)1 << bits) / 8, error)))
        return false;
    table->filter_shift = 32 - bits;
    table->filter_count = table->count;
    size_t words = key_packer_words(table->packer);
    for (size_t i = 0; i < table->count; i++) {
        uint32_t bit = hash_key(table->keys + i * words, words) >> table->filter_shift;
        table->filter[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    return true;
}

TEMPLATE void find_hashed(const KeyTable *shared, const uint64_t *keys, size_t words, size_t rows, uint32_t *numbers) {
    const KeyTable table = *shared;
    uint32_t hashes[BATCH_ROWS + 2 * AHEAD];
    uint32_t candidates[BATCH_ROWS] = {0};
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        uint32_t hash = hashes[count] = hash_key(keys + row * words, words);
        uint32_t bit = hash >> table.filter_shift;
        candidates[count] = (uint32_t)row;
        count += table.filter[bit / 64] >> bit % 64 & 1;
    }
    memset(hashes + count, 0, 2 * AHEAD * sizeof *hashes);
    memset(numbers, 0xff, rows * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        prefetch(&table, words, hashes[i + 2 * AHEAD], hashes[i + AHEAD]);
        numbers[candidates[i]] = (uint32_t)*probe(&table, keys + candidates[i] * words, words, hashes[i]) - 1;
    }
}

VECTORIZED static void find_packed(const KeyTable *table, const uint64_t *keys, const uint64_t *misfits, size_t rows,
                                   uint32_t *numbers) {
    size_t words = key_packer_words(table->packer);
    if (table->direct)
        find_direct(table->direct, keys, rows, numbers);
    else if (words == 1)
        find_hashed(table, keys, 1, rows, numbers);
    else
        find_hashed(table, keys, words, rows, numbers);
    for (size_t row = 0; row < rows; row++)
        numbers[row] |= misfits[row] ? NO_ROW : 0;
}

bool key_table_find(KeyTable *table, const Vector *keys, size_t rows, uint32_t *numbers, Error *error) {
    if (table->count == 0) {
        memset(numbers, 0xff, rows * sizeof *numbers);
        return true;
    }
    const uint64_t *packed, *misfits;
    if (!key_packer_load(table->packer, keys, rows, NULL, error))
        return false;
    if (copy_codes(table, rows, numbers))
        return true;
    if ((table->slots && table->filter_count != table->count && !build_filter(table, error)) ||
        !(packed = key_packer_pack(table->packer, &misfits, error)))
        return false;
    find_packed(table, packed, misfits, rows, numbers);
    return true;
}

bool key_table_keys(const KeyTable *table, size_t first, size_t count, Vector *keys, Arena *arena, Error *error) {
    const uint64_t *packed = table->keys + first * key_packer_words(table->packer);
    return key_packer_unpack(table->packer, packed, count, keys, arena, error);
}
