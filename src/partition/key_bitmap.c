#include "partition/key_bitmap.h"

#include "partition/key_packer.h"
#include "partition/spool.h"

/* Exchanging a key costs about as much as reducing BYTES_PER_KEY bytes. */
enum { AHEAD = 32, STRIDE = 16, CACHED_BYTES = 512 << 10, BYTES_PER_KEY = 32, MOST_LARGE_WIDENINGS = 3 };

struct KeyBitmap {
    Memory *memory;
    KeyPacker *packer;
    const Type *const *types;
    size_t width;
    size_t most_bytes;
    uint64_t *words;
    size_t large_widenings;
};

KeyBitmap *key_bitmap_create(Memory *memory, const Type *const *types, size_t width, size_t most_bytes) {
    KeyBitmap *bitmap = g_new(KeyBitmap, 1);
    *bitmap = (KeyBitmap){memory, key_packer_create(memory, types, width), types, width, most_bytes, NULL, 0};
    return bitmap;
}

void key_bitmap_destroy(KeyBitmap *bitmap) {
    if (!bitmap)
        return;
    key_packer_destroy(bitmap->packer);
    memory_free(bitmap->words);
    g_free(bitmap);
}

TEMPLATE bool all_equal(const uint64_t *keys, uint64_t key) {
    uint64_t difference = 0;
    for (size_t i = 0; i < STRIDE; i++)
        difference |= keys[i] ^ key;
    return difference == 0;
}

/* Sets the bits of up to BATCH_ROWS keys. Repeats are dropped first, as a store to the word just stored would wait. */
VECTORIZED static void set_bits(uint64_t *restrict words, const uint64_t *restrict keys, size_t rows) {
    uint64_t fresh[BATCH_ROWS + AHEAD];
    bool is_large = memory_size(words) > CACHED_BYTES;
    size_t count = 0;
    uint64_t previous = UINT64_MAX;
    for (size_t first = 0; first < rows; first += STRIDE) {
        size_t end = MIN(first + STRIDE, rows);
        if (end - first == STRIDE && all_equal(keys + first, previous))
            continue;
        for (size_t row = first; row < end; row++) {
            uint64_t key = fresh[count] = keys[row];
            count += (key != previous) & (is_large || !(words[key / 64] >> key % 64 & 1));
            previous = key;
        }
    }
    memset(fresh + count, 0, AHEAD * sizeof *fresh);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&words[fresh[i + AHEAD] / 64], 1);
        words[fresh[i] / 64] |= (uint64_t)1 << fresh[i] % 64;
    }
}

/* Lists up to BATCH_ROWS keys from word `*next` on. */
VECTORIZED static size_t list_keys(const uint64_t *words, size_t *next, uint64_t *keys) {
    size_t end = words ? memory_size(words) / sizeof *words : 0;
    size_t count = 0;
    while (*next < end && count <= BATCH_ROWS - 64) {
        size_t first = *next;
        size_t span = MIN(end - first, 64);
        uint64_t occupied = 0;
        for (size_t i = 0; i < span; i++)
            occupied |= (uint64_t)(words[first + i] != 0) << i;
        for (; occupied != 0 && count <= BATCH_ROWS - 64; occupied &= occupied - 1) {
            size_t at = first + (size_t)__builtin_ctzll(occupied);
            uint64_t word = words[at];
            size_t ones = (size_t)__builtin_popcountll(word);
            /* Four at a time, needed or not, so that sparse words cost no mispredicted branch. */
            for (size_t done = 0; done < ones;)
                for (size_t i = 0; i < 4; i++, word &= word - 1)
                    keys[count + done++] = at * 64 + (size_t)__builtin_ctzll(word | (uint64_t)1 << 63);
            count += ones;
        }
        *next = first + (occupied != 0 ? (size_t)__builtin_ctzll(occupied) : span);
    }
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
    /* A large key space that keeps growing has a long tail, and would end up too sparse to pay. */
    bitmap->large_widenings += outgrown && memory_size(bitmap->words) > CACHED_BYTES;
    *added = bytes_for(bits) <= bitmap->most_bytes && key_packer_size(bitmap->packer) <= bitmap->most_bytes &&
             bitmap->large_widenings <= MOST_LARGE_WIDENINGS;
    if (!*added)
        return true;
    const uint64_t *packed;
    if (((outgrown || !bitmap->words) && !widen(bitmap, error)) ||
        !(packed = key_packer_pack(bitmap->packer, NULL, error)))
        return false;
    set_bits(bitmap->words, packed, rows);
    return true;
}

static bool push_keys(KeyBitmap *bitmap, const uint64_t *keys, size_t count, Sink *sink, Arena *arena, Error *error) {
    arena_reset(arena);
    Vector *columns = arena_allocate(arena, bitmap->width * sizeof *columns, error);
    return columns && key_packer_unpack(bitmap->packer, keys, count, columns, arena, error) &&
           sink->push(sink, &(Batch){count, bitmap->width, columns}, error);
}

bool key_bitmap_emit(KeyBitmap *bitmap, Sink *sink, Error *error) {
    uint64_t keys[BATCH_ROWS];
    Arena arena = {.memory = bitmap->memory};
    bool ok = true;
    for (size_t next = 0, count; ok && !sink->is_full && (count = list_keys(bitmap->words, &next, keys)) > 0;)
        ok = push_keys(bitmap, keys, count, sink, &arena, error);
    arena_release(&arena);
    return ok;
}

typedef struct Feed {
    Sink sink;
    KeyBitmap *bitmap;
} Feed;

static bool learn(Sink *sink, const Batch *batch, Error *error) {
    bool outgrown;
    return key_packer_load(((Feed *)sink)->bitmap->packer, batch->columns, batch->rows, &outgrown, error);
}

static bool add(Sink *sink, const Batch *batch, Error *error) {
    bool added;
    return key_bitmap_add(((Feed *)sink)->bitmap, batch->columns, batch->rows, &added, error);
}

/* Collective. `common` learns the same on every rank. */
static bool learn_all_layouts(KeyBitmap *own, KeyBitmap *common, Runtime *runtime, Error *error) {
    SpoolSink witnesses = spool_sink(spool_create(runtime, own->types, own->width));
    Arena arena = {.memory = own->memory};
    size_t total = own->words ? key_packer_witness_count(own->packer) : 0;
    bool ok = true;
    for (size_t first = 0; ok && first < total; first += BATCH_ROWS) {
        uint64_t keys[BATCH_ROWS];
        size_t count = MIN(total - first, BATCH_ROWS);
        for (size_t i = 0; i < count; i++)
            keys[i] = key_packer_witness(own->packer, first + i);
        ok = push_keys(own, keys, count, &witnesses.sink, &arena, error);
    }
    arena_release(&arena);
    ok = comm_agree(runtime->comm, ok, error) && spool_broadcast(witnesses.spool, error) &&
         comm_agree(runtime->comm, spool_consume(witnesses.spool, &(Feed){{.push = learn}, common}.sink, error), error);
    spool_destroy(witnesses.spool);
    return ok;
}

static bool move_keys(KeyBitmap *own, KeyBitmap *common, Error *error) {
    key_packer_widen(common->packer);
    if (own->words && key_packer_is_interchangeable(own->packer, common->packer)) {
        common->words = g_steal_pointer(&own->words);
        return true;
    }
    common->words = memory_allocate_zeroed(common->memory, bytes_for(key_packer_bits(common->packer)), error);
    return common->words && key_bitmap_emit(own, &(Feed){{.push = add}, common}.sink, error);
}

VECTORIZED static uint64_t count_keys(const uint64_t *words) {
    uint64_t count = 0;
    for (size_t i = 0, end = memory_size(words) / sizeof *words; i < end; i++)
        count += (uint64_t)__builtin_popcountll(words[i]);
    return count;
}

static void reduce(uint64_t *words, Comm *comm) {
    size_t count = memory_size(words) / sizeof *words;
    comm_reduce(comm, REDUCE_OR, (int64_t *)words, count);
    size_t first = count * comm_rank(comm) / comm_size(comm);
    size_t end = count * (comm_rank(comm) + 1) / comm_size(comm);
    memset(words, 0, first * sizeof *words);
    memset(words + end, 0, (count - end) * sizeof *words);
}

bool key_bitmap_unite(KeyBitmap *bitmap, Runtime *runtime, bool *united, Error *error) {
    Comm *comm = runtime->comm;
    uint64_t worthwhile = MAX(comm_sum(comm, count_keys(bitmap->words)) / comm_size(comm) * BYTES_PER_KEY, 4096);
    *united = false;
    /* Every rank's dictionaries go to every rank, so they must be small. */
    if (comm_any(comm,
                 memory_size(bitmap->words) > worthwhile || key_packer_witness_count(bitmap->packer) * comm_size(comm) >
                                                                MAX(worthwhile / BYTES_PER_KEY / 4, 256)))
        return true;
    KeyBitmap *common = key_bitmap_create(bitmap->memory, bitmap->types, bitmap->width, SIZE_MAX);
    bool ok = learn_all_layouts(bitmap, common, runtime, error);
    *united =
        ok && !comm_any(comm, bytes_for(key_packer_widened_bits(common->packer)) > MIN(worthwhile, bitmap->most_bytes));
    if (*united && (ok = comm_agree(comm, move_keys(bitmap, common, error), error))) {
        reduce(common->words, comm);
        KeyBitmap own = *bitmap;
        *bitmap = *common;
        *common = own;
    }
    key_bitmap_destroy(common);
    return ok;
}
