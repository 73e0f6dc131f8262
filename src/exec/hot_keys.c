#include "exec/hot_keys.h"

#include "partition/key_table.h"
#include "partition/spool.h"

/* A key is hot if it has HOT_SAMPLES of a round's samples: 3%, or one rank's fair share if that is less. */
enum { ROWS_PER_SAMPLE = 61, LEAST_ROUND_SAMPLES = 1024, HOT_SAMPLES = 32, MOST_HOT_KEYS = 64 };

struct HotKeys {
    Sink adder;
    Runtime *runtime;
    size_t width;
    KeyTable *hot;
    Spool *listed; /* this rank's hot keys */
    KeyTable *sampled;
    size_t samples;
    uint32_t *counts;
    Arena arena;
};

static bool add(Sink *sink, const Batch *keys, Error *error) {
    uint32_t numbers[BATCH_ROWS];
    return key_table_add(((HotKeys *)sink)->hot, keys->columns, keys->rows, numbers, error);
}

static size_t round_samples(const Runtime *runtime) {
    return MAX(LEAST_ROUND_SAMPLES, HOT_SAMPLES * comm_size(runtime->comm));
}

HotKeys *hot_keys_create(Runtime *runtime, const Type *const *types, size_t width) {
    HotKeys *hot = g_new(HotKeys, 1);
    *hot = (HotKeys){{.push = add},
                     runtime,
                     width,
                     key_table_create(runtime->memory, types, width),
                     spool_create(runtime, types, width),
                     key_table_create(runtime->memory, types, width),
                     .counts = g_new0(uint32_t, round_samples(runtime) + BATCH_ROWS),
                     .arena.memory = runtime->memory};
    return hot;
}

void hot_keys_destroy(HotKeys *hot) {
    key_table_destroy(hot->hot);
    key_table_destroy(hot->sampled);
    spool_destroy(hot->listed);
    arena_release(&hot->arena);
    g_free(hot->counts);
    g_free(hot);
}

static bool promote(HotKeys *hot, const Batch *sample, size_t row, Error *error) {
    size_t known = key_table_count(hot->hot);
    Batch key;
    return known >= MOST_HOT_KEYS ||
           (batch_slice(sample, row, 1, &key, &hot->arena, error) && add(&hot->adder, &key, error) &&
            (key_table_count(hot->hot) == known || spool_append(hot->listed, &key, error)));
}

bool hot_keys_observe(HotKeys *hot, const Batch *rows, Error *error) {
    if (comm_size(hot->runtime->comm) == 1)
        return true;
    Tuning tuning = hot->runtime->tuning;
    uint32_t numbers[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < rows->rows; row += tuning_pick(tuning, ROWS_PER_SAMPLE, 1))
        numbers[count++] = (uint32_t)row;
    arena_reset(&hot->arena);
    Batch sample = {rows->rows, hot->width, rows->columns};
    if (!batch_gather(&sample, numbers, count, &sample, &hot->arena, error) ||
        !key_table_add(hot->sampled, sample.columns, count, numbers, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (++hot->counts[numbers[i]] == tuning_pick(tuning, HOT_SAMPLES, 2) && !promote(hot, &sample, i, error))
            return false;
    if ((hot->samples += count) >= round_samples(hot->runtime)) {
        memset(hot->counts, 0, hot->samples * sizeof *hot->counts);
        hot->samples = 0;
        key_table_clear(hot->sampled);
    }
    return true;
}

bool hot_keys_share(HotKeys *hot, Error *error) {
    return spool_broadcast(hot->listed, error) &&
           comm_agree(hot->runtime->comm, spool_consume(hot->listed, &hot->adder, error), error);
}

bool hot_keys_mark(HotKeys *hot, const Batch *rows, uint8_t *is_hot, Error *error) {
    uint32_t numbers[BATCH_ROWS];
    if (!key_table_find(hot->hot, rows->columns, rows->rows, numbers, error))
        return false;
    for (size_t row = 0; row < rows->rows; row++)
        is_hot[row] = numbers[row] != NO_ROW;
    return true;
}
