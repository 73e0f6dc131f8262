#include "profile/intake.h"

#include "expression/scope.h"

/* A standard error of 0.4%. */
enum { DISTINCT_PRECISION = 16 };

/* Where the first row of a code went. */
struct UsedCode {
    uint32_t slot; /* in `code_rows` */
    uint16_t entry;
    uint16_t bucket;
    int64_t key; /* on the column's scale, if it has no entry */
};

/* What is found out about a batch's values, by row. */
typedef struct Fates {
    uint64_t hashes[BATCH_ROWS];
    uint16_t entries[BATCH_ROWS];
    size_t missed_count;
    uint32_t missed[BATCH_ROWS]; /* the rows that have no entry, and their keys */
    int64_t keys[BATCH_ROWS];
} Fates;

static bool add_distinct(Intake *intake, const uint64_t *hashes, size_t count, Error *error) {
    return hll_add_hashes(&intake->distinct, NULL, DISTINCT_PRECISION, hashes, NULL, count, &intake->spread->heap,
                          error);
}

static bool sketch_missed(Intake *intake, const Vector *vector, Fates *fates, const int64_t *weights, Error *error) {
    uint64_t hashes[BATCH_ROWS];
    for (size_t i = 0; i < fates->missed_count; i++)
        hashes[i] = fates->hashes[fates->missed[i]];
    spread_read(intake->spread, vector, fates->missed, fates->missed_count, fates->keys);
    return add_distinct(intake, hashes, fates->missed_count, error) &&
           spread_add(intake->spread, fates->keys, weights, fates->missed_count, error);
}

static bool take_flat(Intake *intake, const Vector *vector, size_t rows, Fates *fates, Error *error) {
    vector_hash(vector, rows, fates->hashes);
    uint8_t is_wanted[BATCH_ROWS];
    for (size_t row = 0; intake->gate && row < rows; row++)
        is_wanted[row] = intake->gate[tally_bucket_of(fates->hashes[row])];
    return tally_add(intake->tally, vector, fates->hashes, intake->gate ? is_wanted : NULL, rows, fates->entries,
                     fates->missed, &fates->missed_count, error) &&
           (!intake->spread || fates->missed_count == 0 || sketch_missed(intake, vector, fates, NULL, error));
}

/* Adds the rows after each code's first, and forgets the codes. */
static bool flush_codes(Intake *intake, Error *error) {
    Tally *tally = intake->tally;
    bool ok = true;
    for (size_t first = 0; ok && first < intake->used_count; first += BATCH_ROWS) {
        int64_t keys[BATCH_ROWS];
        int64_t weights[BATCH_ROWS];
        size_t count = 0;
        for (size_t i = first; i < MIN(first + BATCH_ROWS, intake->used_count); i++) {
            UsedCode used = intake->used[i];
            int64_t rows = intake->code_rows[used.slot] - 1;
            intake->code_rows[used.slot] = 0;
            if (used.entry < TALLY_MOST_ENTRIES) {
                tally->entries[used.entry].rows += rows;
            } else if (used.entry == TALLY_MISSED) {
                tally_add_to_bucket(tally, used.bucket, rows);
                keys[count] = used.key;
                weights[count] = rows;
                count += rows > 0;
            }
        }
        ok = !intake->spread || spread_add(intake->spread, keys, weights, count, error);
    }
    intake->used_count = 0;
    intake->coded_rows = 0;
    return ok;
}

static bool follow_dictionary(Intake *intake, const Dictionary *dictionary, size_t rows, Error *error) {
    Memory *memory = intake->tally->texts.memory;
    if ((dictionary->id != intake->dictionary_id || intake->coded_rows + rows > UINT32_MAX) &&
        !flush_codes(intake, error))
        return false;
    intake->dictionary_id = dictionary->id;
    intake->coded_rows += rows;
    size_t count = dictionary->count + 1;
    if (count > intake->code_count) {
        if (!memory_reserve(memory, &intake->code_rows, count * sizeof(uint32_t), error))
            return false;
        memset(intake->code_rows + intake->code_count, 0, (count - intake->code_count) * sizeof(uint32_t));
        intake->code_count = count;
    }
    return memory_reserve(memory, &intake->used, (intake->used_count + rows) * sizeof(UsedCode), error);
}

/* Sets each row's slot, and gives the rows that are the first of theirs. */
VECTORIZED static size_t count_codes(uint32_t *restrict code_rows, const Vector *vector, size_t rows,
                                     uint32_t *restrict slots, uint32_t *restrict fresh) {
    const uint32_t *codes = vector->codes;
    const uint8_t *nulls = vector->nulls;
    for (size_t row = 0; row < rows; row++)
        slots[row] = (codes[row] + 1) & (nulls ? nulls[row] - 1U : UINT32_MAX);
    uint8_t is_fresh[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++)
        is_fresh[row] = code_rows[slots[row]]++ == 0;
    return flags_select(is_fresh, rows, fresh);
}

static bool take_coded(Intake *intake, const Vector *vector, size_t rows, Fates *fates, Error *error) {
    if (!follow_dictionary(intake, vector->dictionary, rows, error))
        return false;
    uint32_t slots[BATCH_ROWS];
    uint32_t fresh[BATCH_ROWS];
    size_t count = count_codes(intake->code_rows, vector, rows, slots, fresh);
    if (count == 0)
        return true;
    Text texts[BATCH_ROWS];
    uint8_t nulls[BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        texts[i] = vector_text(vector, fresh[i]);
        nulls[i] = slots[fresh[i]] == 0;
    }
    if (!take_flat(intake, &(Vector){vector->type, .texts = texts, .nulls = vector->nulls ? nulls : NULL}, count, fates,
                   error))
        return false;
    UsedCode *used = intake->used + intake->used_count;
    for (size_t i = 0; i < count; i++)
        used[i] = (UsedCode){slots[fresh[i]], fates->entries[i], (uint16_t)tally_bucket_of(fates->hashes[i]), 0};
    for (size_t i = 0; intake->spread && spread_has_keys(intake->spread) && i < fates->missed_count; i++)
        used[fates->missed[i]].key = fates->keys[i];
    intake->used_count += count;
    return true;
}

/* Gives the sketches the tally's values that have at most so many rows. */
static bool sketch_entries(Intake *intake, int64_t most_rows, Fates *fates, Error *error) {
    const Tally *tally = intake->tally;
    Decimal values[BATCH_ROWS];
    int64_t weights[BATCH_ROWS];
    Vector vector = {tally->type, .values = values};
    for (size_t next = TALLY_FIRST_VALUE; next < tally->count;) {
        uint32_t count = 0;
        for (; next < tally->count && count < BATCH_ROWS; next++) {
            vector_set(&vector, count, tally->details[next].value);
            fates->hashes[count] = tally->entries[next].hash;
            fates->missed[count] = count;
            weights[count] = tally->entries[next].rows;
            count += weights[count] <= most_rows;
        }
        fates->missed_count = count;
        if (!sketch_missed(intake, &vector, fates, weights, error))
            return false;
    }
    return true;
}

/* After TRIAL_ROWS, a value that could be among the top has had several times RARE_ROWS, if the rows are in no order.
 * If they are, the second pass makes up for it. */
static bool drop_rare(Intake *intake, Fates *fates, Error *error) {
    enum { TRIAL_ROWS = 1 << 17, RARE_ROWS = 4 };
    size_t trial_rows = tuning_pick(intake->spread->subject->runtime->tuning, TRIAL_ROWS, 30);
    intake->has_dropped_rare = (size_t)intake->rows >= trial_rows && tally_is_full(intake->tally);
    return !intake->has_dropped_rare ||
           (flush_codes(intake, error) && sketch_entries(intake, RARE_ROWS, fates, error) &&
            tally_drop_rare(intake->tally, RARE_ROWS, error));
}

static bool take(void *context, const Vector *vector, size_t rows, Error *error) {
    Intake *intake = context;
    Fates fates;
    intake->rows += (int64_t)rows;
    if (intake->spread && !intake->has_dropped_rare && !drop_rare(intake, &fates, error))
        return false;
    return (vector->dictionary ? take_coded : take_flat)(intake, vector, rows, &fates, error);
}

Reader intake_reader(Intake *intake, size_t column) {
    return (Reader){column, take, intake};
}

bool intake_finish(Intake *intake, Error *error) {
    const TallyEntry *empty = &intake->tally->entries[TALLY_EMPTY];
    Fates fates;
    bool ok =
        flush_codes(intake, error) && (!intake->spread || (sketch_entries(intake, INT64_MAX, &fates, error) &&
                                                           add_distinct(intake, &empty->hash, empty->rows > 0, error)));
    intake_release(intake);
    return ok;
}

void intake_release(Intake *intake) {
    g_clear_pointer(&intake->code_rows, memory_free);
    g_clear_pointer(&intake->used, memory_free);
    intake->code_count = intake->used_count = 0;
}
