#include "partition/key_bitmap.h"

#include "partition/key_packer.h"

#include <glib.h>

enum { AHEAD = 32, CACHED_BYTES = 512 << 10 };

struct KeyBitmap {
    Memory *memory;
    KeyPacker *packer;
    size_t width;
    size_t most_bytes;
    uint64_t *words;
};

KeyBitmap *key_bitmap_create(Memory *memory, const Type *const *types, size_t width, size_t most_bytes) {
    KeyBitmap *bitmap = g_new(KeyBitmap, 1);
    *bitmap = (KeyBitmap){memory, key_packer_create(memory, types, width), width, most_bytes, NULL};
    return bitmap;
}

void key_bitmap_destroy(KeyBitmap *bitmap) {
    if (!bitmap)
        return;
    key_packer_destroy(bitmap->packer);
    memory_free(bitmap->words);
    g_free(bitmap);
}

/* Sets the bits of up to BATCH_ROWS keys. Repeats are dropped first, as a store to the word just stored would wait. */
VECTORIZED static void set_bits(uint64_t *restrict words, const uint64_t *restrict keys, size_t rows) {
    uint64_t fresh[BATCH_ROWS + AHEAD];
    bool is_large = memory_size(words) > CACHED_BYTES;
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        uint64_t key = fresh[count] = keys[row];
        count += is_large || !(words[key / 64] >> key % 64 & 1);
    }
    memset(fresh + count, 0, AHEAD * sizeof *fresh);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&words[fresh[i + AHEAD] / 64], 1);
        words[fresh[i] / 64] |= (uint64_t)1 << fresh[i] % 64;
    }
}

/* Lists up to BATCH_ROWS keys from word `*next` on. */
VECTORIZED static size_t list_keys(const uint64_t *words, size_t *next, uint64_t *keys) {
    size_t end = memory_size(words) / sizeof *words;
    size_t count = 0;
    size_t at = *next;
    for (; at < end && count <= BATCH_ROWS - 64; at++) {
        uint64_t word = words[at];
        size_t ones = (size_t)__builtin_popcountll(word);
        /* Four at a time, needed or not, so that sparse words cost no mispredicted branch. */
        size_t done = 0;
        do {
            for (size_t i = 0; i < 4; i++, word &= word - 1)
                keys[count + done++] = at * 64 + (size_t)__builtin_ctzll(word | (uint64_t)1 << 63);
        } while (done < ones);
        count += ones;
    }
    *next = at;
    return count;
}

static size_t bytes_for(size_t bits) {
    return bits >= 48 ? SIZE_MAX : MAX(((size_t)1 << bits) / 8, sizeof(uint64_t));
}

static bool widen(KeyBitmap *bitmap, Error *error) {
    uint64_t *words = memory_allocate_zeroed(bitmap->memory, bytes_for(key_packer_widened_bits(bitmap->packer)), error);
    if (!words)
        return false;
    key_packer_widen(bitmap->packer);
    uint64_t old_keys[BATCH_ROWS];
    uint64_t keys[BATCH_ROWS];
    for (size_t next = 0, count; (count = list_keys(bitmap->words, &next, old_keys)) > 0;) {
        key_packer_repack(bitmap->packer, old_keys, count, keys);
        set_bits(words, keys, count);
    }
    memory_free(bitmap->words);
    bitmap->words = words;
    return true;
}

bool key_bitmap_add(KeyBitmap *bitmap, const Vector *keys, size_t rows, bool *added, Error *error) {
    bool outgrown;
    if (!key_packer_load(bitmap->packer, keys, rows, &outgrown, error))
        return false;
    size_t bits = outgrown ? key_packer_widened_bits(bitmap->packer) : key_packer_bits(bitmap->packer);
    *added = bytes_for(bits) <= bitmap->most_bytes && key_packer_size(bitmap->packer) <= bitmap->most_bytes;
    if (!*added)
        return true;
    const uint64_t *packed;
    if (((outgrown || !bitmap->words) && !widen(bitmap, error)) ||
        !(packed = key_packer_pack(bitmap->packer, NULL, error)))
        return false;
    set_bits(bitmap->words, packed, rows);
    return true;
}

bool key_bitmap_emit(KeyBitmap *bitmap, Sink *sink, Error *error) {
    g_autofree Vector *columns = g_new(Vector, bitmap->width);
    g_autofree uint64_t *keys = g_new(uint64_t, BATCH_ROWS);
    Arena arena = {.memory = bitmap->memory};
    bool ok = true;
    for (size_t next = 0, count; ok && !sink->is_full && (count = list_keys(bitmap->words, &next, keys)) > 0;) {
        arena_reset(&arena);
        ok = key_packer_unpack(bitmap->packer, keys, count, columns, &arena, error) &&
             sink->push(sink, &(Batch){count, bitmap->width, columns}, error);
    }
    arena_release(&arena);
    return ok;
}
