#include "learn/levels.h"

#include "partition/spool.h"

typedef struct Uniting {
    Sink sink;
    Levels *levels;
    size_t limit;
} Uniting;

void levels_start(Levels *levels, Memory *memory, const Type *type) {
    *levels = (Levels){.type = type};
    levels->table = key_table_create(memory, &levels->type, 1);
    levels->values = row_set_create(memory, &levels->type, 1);
}

void levels_release(Levels *levels) {
    if (!levels->table)
        return;
    key_table_destroy(levels->table);
    row_set_destroy(levels->values);
    memory_free(levels->places);
    *levels = (Levels){0};
}

bool levels_add(Levels *levels, const Vector *column, size_t rows, int64_t *numbers, Error *error) {
    uint32_t narrow[BATCH_ROWS];
    if (!key_table_add(levels->table, column, rows, narrow, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        numbers[row] = narrow[row];
    return true;
}

static bool list_values(const Levels *levels, Memory *memory, Spool *spool, Error *error) {
    Arena arena = {.memory = memory};
    bool ok = true;
    for (size_t first = 0; ok && first < levels_count(levels); first += BATCH_ROWS) {
        Vector keys;
        Batch batch = {MIN(levels_count(levels) - first, BATCH_ROWS), 1, &keys};
        arena_reset(&arena);
        ok = key_table_keys(levels->table, first, batch.rows, &keys, &arena, error) &&
             spool_append(spool, &batch, error);
    }
    arena_release(&arena);
    return ok;
}

static bool push_values(Sink *sink, const Batch *batch, Error *error) {
    Uniting *uniting = (Uniting *)sink;
    uint32_t numbers[BATCH_ROWS];
    bool ok = key_table_add(uniting->levels->table, batch->columns, batch->rows, numbers, error);
    sink->is_full = levels_count(uniting->levels) > uniting->limit;
    return ok;
}

static int compare_numbers(const void *a, const void *b, void *context) {
    const Vector *values = context;
    return value_compare(values->type, vector_get(values, *(const uint32_t *)a),
                         vector_get(values, *(const uint32_t *)b));
}

static bool place_values(Levels *levels, Memory *memory, Error *error) {
    size_t count = levels_count(levels);
    if (!(levels->places = memory_allocate(memory, 2 * count * sizeof *levels->places, error)))
        return false;
    levels->order = levels->places + count;
    for (uint32_t number = 0; number < count; number++)
        levels->order[number] = number;
    qsort_r(levels->order, count, sizeof *levels->order, compare_numbers,
            (void *)row_set_rows(levels->values)->columns);
    for (uint32_t place = 0; place < count; place++)
        levels->places[levels->order[place]] = place;
    return true;
}

bool levels_unite(Levels *levels, Runtime *runtime, size_t limit, Error *error) {
    Memory *memory = runtime->memory;
    Spool *spool = spool_create(runtime, &levels->type, 1);
    Uniting uniting = {{.push = push_values}, levels, limit};
    bool ok =
        comm_agree(runtime->comm, list_values(levels, memory, spool, error), error) && spool_broadcast(spool, error);
    ok = ok && spool_consume(spool, &uniting.sink, error) && list_values(levels, memory, spool, error) &&
         spool_load(spool, levels->values, error) && place_values(levels, memory, error);
    spool_destroy(spool);
    return comm_agree(runtime->comm, ok, error);
}
