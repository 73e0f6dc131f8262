#include "profile/tally.h"

#include "column/format.h"
#include "expression/scope.h"

/* With so few slots in use, nearly every lookup ends at the first. */
enum { SLOTS_PER_ENTRY = 8, FIRST_ENTRIES = 32, TEXT_BYTES_PER_ENTRY = 256 };

/* The other columns' batches push a tally out of the nearest caches, so its lines are fetched early. */
enum { AHEAD = 48 };

static bool holds_text(const Tally *tally) {
    return type_layout(tally->type) == LAYOUT_TEXT;
}

static inline uint16_t *find_slot(const Tally *tally, uint64_t hash) {
    size_t at = hash & tally->slot_mask;
    while (tally->slots[at] != 0 && tally->entries[tally->slots[at]].hash != hash)
        at = (at + 1) & tally->slot_mask;
    return &tally->slots[at];
}

/* The number of a hash's entry, or 0 if it has none. */
static size_t find_entry(const Tally *tally, uint64_t hash) {
    return *find_slot(tally, hash);
}

static bool reserve(Tally *tally, size_t capacity, Error *error) {
    Memory *memory = tally->texts.memory;
    uint16_t *slots = NULL;
    if (!memory_reserve(memory, &tally->entries, capacity * sizeof(TallyEntry), error) ||
        !memory_reserve(memory, &tally->details, capacity * sizeof(TallyDetail), error) ||
        !(slots = memory_allocate_zeroed(memory, capacity * SLOTS_PER_ENTRY * sizeof *slots, error)))
        return false;
    memory_free(tally->slots);
    tally->slots = slots;
    tally->slot_mask = capacity * SLOTS_PER_ENTRY - 1;
    for (size_t i = TALLY_EMPTY; i < tally->count; i++)
        *find_slot(tally, tally->entries[i].hash) = (uint16_t)i;
    return true;
}

static bool admit(Tally *tally, TallyEntry entry, TallyDetail detail, Error *error) {
    if (tally->count * SLOTS_PER_ENTRY > tally->slot_mask && !reserve(tally, 2 * tally->count, error))
        return false;
    if (holds_text(tally)) {
        Text kept = {detail.value.text.data, MIN(detail.value.text.length, PROFILE_VALUE_BYTES + 1)};
        char *copy = arena_bytes(&tally->texts, kept.length, error);
        if (!copy)
            return false;
        text_copy(copy, kept);
        detail.value.text = (Text){copy, kept.length};
        if (tally->texts.size > tally->text_limit)
            tally->limit = 0;
    }
    *find_slot(tally, entry.hash) = (uint16_t)tally->count;
    tally->entries[tally->count] = entry;
    tally->details[tally->count++] = detail;
    return true;
}

bool tally_start(Tally *tally, const Type *type, size_t limit, Memory *memory, Error *error) {
    *tally = (Tally){.type = type, .limit = limit, .texts.memory = memory};
    tally->text_limit = MAX(limit * TEXT_BYTES_PER_ENTRY / 2, 1 << 20);
    if (!reserve(tally, FIRST_ENTRIES, error))
        return false;
    uint64_t hashes[2];
    vector_hash(&(Vector){type_of(TYPE_STRING), .texts = (Text[]){{"", 0}, {"", 0}}, .nulls = (uint8_t[]){1, 0}}, 2,
                hashes);
    tally->entries[TALLY_NULL] = (TallyEntry){hashes[0], 0};
    tally->details[TALLY_NULL] = (TallyDetail){VALUE_NULL, 0};
    tally->count = 1;
    return admit(tally, (TallyEntry){hashes[1], 0}, (TallyDetail){.value.text = {"", 0}}, error);
}

void tally_release(Tally *tally) {
    memory_free(tally->entries);
    memory_free(tally->details);
    memory_free(tally->buckets);
    memory_free(tally->slots);
    arena_release(&tally->texts);
    *tally = (Tally){0};
}

static bool need_buckets(Tally *tally, Error *error) {
    return tally->buckets ||
           (tally->buckets = memory_allocate_zeroed(tally->texts.memory, TALLY_BUCKETS * sizeof(uint32_t), error));
}

bool tally_drop_rare(Tally *tally, int64_t most_rows, Error *error) {
    if (!need_buckets(tally, error))
        return false;
    size_t kept = TALLY_FIRST_VALUE;
    for (size_t i = TALLY_FIRST_VALUE; i < tally->count; i++) {
        if (tally->entries[i].rows <= most_rows) {
            tally_add_to_bucket(tally, tally_bucket_of(tally->entries[i].hash), tally->entries[i].rows);
        } else {
            tally->entries[kept] = tally->entries[i];
            tally->details[kept++] = tally->details[i];
        }
    }
    tally->count = kept;
    tally->limit = 0;
    return reserve(tally, (size_t)1 << g_bit_storage(kept), error);
}

/* Tries each row's first slot, with no branch, and lists the rows that this does not settle. */
static size_t look_up(const Tally *tally, const uint64_t *restrict hashes, const uint8_t *is_wanted, size_t rows,
                      uint16_t *restrict found, uint32_t *restrict unsettled) {
    const TallyEntry *entries = tally->entries;
    const uint16_t *slots = tally->slots;
    size_t mask = tally->slot_mask;
    bool has_room = !tally_is_full(tally);
    uint8_t is_unsettled[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++) {
        __builtin_prefetch(&slots[hashes[MIN(row + AHEAD, rows - 1)] & mask]);
        found[row] = slots[hashes[row] & mask];
    }
    for (size_t row = 0; row < rows; row++) {
        __builtin_prefetch(&entries[found[MIN(row + AHEAD, rows - 1)]]);
        unsigned entry = found[row];
        unsigned is_other = entries[entry].hash != hashes[row];
        found[row] = (uint16_t)((entry & (is_other - 1)) | is_other * TALLY_MISSED);
        is_unsettled[row] = (uint8_t)(is_other & ((entry != 0) | has_room));
    }
    for (size_t row = 0; is_wanted && row < rows; row++) {
        found[row] = is_wanted[row] ? found[row] : TALLY_SKIPPED;
        is_unsettled[row] &= is_wanted[row];
    }
    return flags_select(is_unsettled, rows, unsettled);
}

VECTORIZED static size_t select_between(const uint16_t *found, size_t rows, uint16_t least, uint16_t most,
                                        uint32_t *selection) {
    uint8_t flags[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++)
        flags[row] = (found[row] >= least) & (found[row] <= most);
    return flags_select(flags, rows, selection);
}

bool tally_add(Tally *tally, const Vector *vector, const uint64_t *hashes, const uint8_t *is_wanted, size_t rows,
               uint16_t *entries, uint32_t *missed, size_t *missed_count, Error *error) {
    uint32_t selection[BATCH_ROWS];
    size_t count = look_up(tally, hashes, is_wanted, rows, entries, selection);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = selection[i];
        size_t entry = find_entry(tally, hashes[row]);
        if (entry != 0 || hashes[row] == tally->entries[TALLY_NULL].hash) {
            entries[row] = (uint16_t)entry;
        } else if (!tally_is_full(tally)) {
            entries[row] = (uint16_t)tally->count;
            if (!admit(tally, (TallyEntry){hashes[row], 0}, (TallyDetail){vector_get(vector, row), 0}, error))
                return false;
        }
    }
    count = select_between(entries, rows, 0, TALLY_MOST_ENTRIES - 1, selection);
    for (size_t i = 0; i < count; i++)
        tally->entries[entries[selection[i]]].rows++;
    count = *missed_count = select_between(entries, rows, TALLY_MISSED, TALLY_MISSED, missed);
    if (count > 0 && !need_buckets(tally, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&tally->buckets[tally_bucket_of(hashes[missed[MIN(i + AHEAD, count - 1)]])], 1);
        tally_add_to_bucket(tally, tally_bucket_of(hashes[missed[i]]), 1);
    }
    return true;
}

/* For a value that has no entry here. */
static bool add_new(Tally *tally, TallyEntry entry, TallyDetail detail, Error *error) {
    if (!tally_is_full(tally))
        return admit(tally, entry, detail, error);
    if (!need_buckets(tally, error))
        return false;
    tally_add_to_bucket(tally, tally_bucket_of(entry.hash), entry.rows);
    return true;
}

bool tally_add_value(Tally *tally, uint64_t hash, Value value, int64_t rows, Error *error) {
    size_t entry = find_entry(tally, hash);
    if (entry == 0 && !value.is_null)
        return add_new(tally, (TallyEntry){hash, rows}, (TallyDetail){value, 0}, error);
    tally->entries[entry].rows += rows;
    return true;
}

/* The saved form is this, the details, the entries, the buckets if there are any, and the entries' texts. */
typedef struct SavedHeader {
    _Alignas(TallyDetail) uint64_t count;
    uint64_t bucket_count;
} SavedHeader;

static bool save(void *summary, Text *saved, Arena *arena, Error *error) {
    const Tally *tally = summary;
    SavedHeader header = {tally->count, tally->buckets ? TALLY_BUCKETS : 0};
    const Text parts[] = {{(char *)&header, sizeof header},
                          {(char *)tally->details, tally->count * sizeof(TallyDetail)},
                          {(char *)tally->entries, tally->count * sizeof(TallyEntry)},
                          {(char *)tally->buckets, header.bucket_count * sizeof(uint32_t)}};
    size_t size = tally->texts.size;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        size += parts[i].length;
    char *start = arena_bytes(arena, size, error);
    char *out = start;
    if (!out)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        out = text_copy(out, parts[i]);
    for (size_t i = 0; holds_text(tally) && i < tally->count; i++)
        out = text_copy(out, tally->details[i].value.text);
    *saved = (Text){start, (size_t)(out - start)};
    return true;
}

static int64_t add_doubts(int64_t a, int64_t b) {
    return MIN(a + b, INT64_MAX / 4);
}

/* A value that one side has no entry for may have had as many rows there as its bucket. */
static bool merge(void *summary, Text saved, Error *error) {
    Tally *tally = summary;
    const SavedHeader *header = (const SavedHeader *)saved.data;
    const TallyDetail *details = (const TallyDetail *)(header + 1);
    const TallyEntry *entries = (const TallyEntry *)(details + header->count);
    uint32_t *buckets = (uint32_t *)(entries + header->count);
    const char *text = (const char *)(buckets + header->bucket_count);
    const Tally other = {.buckets = header->bucket_count ? buckets : NULL};
    uint8_t is_shared[TALLY_MOST_ENTRIES] = {0};
    size_t own_count = tally->count;
    for (size_t i = 0; i < header->count; i++) {
        TallyDetail detail = details[i];
        if (holds_text(tally)) {
            detail.value.text.data = text;
            text += detail.value.text.length;
        }
        size_t entry = find_entry(tally, entries[i].hash);
        if (entry != 0 || i == TALLY_NULL) {
            is_shared[entry] = true;
            tally->entries[entry].rows += entries[i].rows;
            tally->details[entry].doubt = add_doubts(tally->details[entry].doubt, detail.doubt);
            continue;
        }
        detail.doubt = add_doubts(detail.doubt, tally_bound(tally, tally_bucket_of(entries[i].hash)));
        if (!add_new(tally, entries[i], detail, error))
            return false;
    }
    if (!other.buckets)
        return true;
    for (size_t i = 0; i < own_count; i++)
        if (!is_shared[i])
            tally->details[i].doubt =
                add_doubts(tally->details[i].doubt, tally_bound(&other, tally_bucket_of(tally->entries[i].hash)));
    if (!need_buckets(tally, error))
        return false;
    for (size_t i = 0; i < TALLY_BUCKETS; i++)
        tally_add_to_bucket(tally, i, buckets[i]);
    return true;
}

const Merger TALLY_MERGER = {save, merge};

Text tally_print(Pool *pool, const Type *type, Value value) {
    if (type_layout(type) == LAYOUT_REAL)
        value.real += 0.0; /* -0.0 is counted as 0.0 */
    if (type_layout(type) != LAYOUT_TEXT)
        return text_of(format_to_pool(pool, type, value));
    size_t length = MIN(value.text.length, PROFILE_VALUE_BYTES);
    while (length > 0 && length < value.text.length && (value.text.data[length] & 0xc0) == 0x80)
        length--;
    return (Text){pool_copy(pool, value.text.data, length), length};
}
