#include "exec/group_table.h"

#include "partition/key_table.h"

typedef struct Accumulator {
    Call call;
    const AggregateKernel *kernel;
    char *states;
} Accumulator;

struct GroupTable {
    const GroupShape *shape;
    KeyTable *keys;
    size_t state_count;
    Accumulator *accumulators;
    Pool *pool;
    Arena heap;
    Arena scratch;
    uint32_t groups[BATCH_ROWS];
};

GroupShape group_shape(Pool *pool, const Type *const *key_types, size_t key_count, const ColumnCall *calls,
                       size_t call_count) {
    const Type **types = NULL;
    size_t width = 0;
    for (size_t i = 0; i < key_count; i++)
        pool_append(pool, types, width, key_types[i]);
    for (size_t i = 0; i < call_count; i++)
        for (size_t j = 0; j < calls[i].binding->saved_count; j++)
            pool_append(pool, types, width, calls[i].binding->saved_types[j]);
    return (GroupShape){key_count, call_count, calls, width, types};
}

GroupTable *group_table_create(Executor *executor, const GroupShape *shape, double expected_rows) {
    Memory *memory = executor->runtime->memory;
    GroupTable *table = g_new0(GroupTable, 1);
    table->shape = shape;
    table->pool = pool_create();
    table->heap.memory = table->scratch.memory = memory;
    if (shape->key_count > 0) {
        table->keys = key_table_create(memory, shape->saved_types, shape->key_count);
        key_table_expect(table->keys, expected_rows);
    }
    table->accumulators = pool_array(table->pool, Accumulator, shape->call_count);
    for (size_t i = 0; i < shape->call_count; i++) {
        table->accumulators[i].call = executor_call(executor, shape->calls[i].binding);
        table->accumulators[i].call.pool = table->pool;
        table->accumulators[i].kernel = shape->calls[i].binding->aggregate;
    }
    return table;
}

void group_table_destroy(GroupTable *table) {
    if (!table)
        return;
    for (size_t i = 0; i < table->shape->call_count; i++)
        memory_free(table->accumulators[i].states);
    key_table_destroy(table->keys);
    pool_destroy(table->pool);
    arena_release(&table->heap);
    arena_release(&table->scratch);
    g_free(table);
}

void group_table_clear(GroupTable *table) {
    if (table->keys)
        key_table_clear(table->keys);
    table->state_count = 0;
    arena_reset(&table->heap);
}

size_t group_table_count(const GroupTable *table) {
    return table->keys ? key_table_count(table->keys) : 1;
}

size_t group_table_size(const GroupTable *table) {
    size_t size = table->heap.size + (table->keys ? key_table_size(table->keys) : 0);
    for (size_t i = 0; i < table->shape->call_count; i++)
        size += memory_size(table->accumulators[i].states);
    return size;
}

bool group_table_is_direct(const GroupTable *table) {
    return !table->keys || key_table_is_direct(table->keys);
}

static bool add_states(GroupTable *table, Error *error) {
    size_t count = group_table_count(table);
    for (size_t i = 0; count > table->state_count && i < table->shape->call_count; i++) {
        Accumulator *accumulator = &table->accumulators[i];
        size_t size = accumulator->kernel->state_size;
        if (!memory_reserve(table->heap.memory, &accumulator->states, count * size, error))
            return false;
        memset(accumulator->states + table->state_count * size, 0, (count - table->state_count) * size);
    }
    table->state_count = count;
    return true;
}

static bool locate(GroupTable *table, const Batch *rows, Error *error) {
    arena_reset(&table->scratch);
    return (!table->keys || key_table_add(table->keys, rows->columns, rows->rows, table->groups, error)) &&
           add_states(table, error);
}

static const uint32_t *located_groups(const GroupTable *table) {
    return table->keys ? table->groups : NULL;
}

static bool update(GroupTable *table, const Batch *rows, const ColumnCall *calls, Error *error) {
    for (size_t i = 0; i < table->shape->call_count; i++) {
        if (!calls[i].binding)
            continue;
        Accumulator *accumulator = &table->accumulators[i];
        const Vector *arguments = call_arguments(&calls[i], rows, &table->scratch, error);
        if (!arguments || !accumulator->kernel->update(&accumulator->call, accumulator->states, located_groups(table),
                                                       arguments, rows->rows, &table->heap, error))
            return false;
    }
    return true;
}

bool group_table_add(GroupTable *table, const Batch *rows, const ColumnCall *calls, Error *error) {
    return locate(table, rows, error) && update(table, rows, calls, error);
}

size_t group_table_count_old(const GroupTable *table, size_t rows) {
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        count += table->groups[row] < table->state_count / 2;
    return count;
}

bool group_table_add_known(GroupTable *table, const Batch *rows, const ColumnCall *calls, Batch *others, Error *error) {
    arena_reset(&table->scratch);
    if (!key_table_find(table->keys, rows->columns, rows->rows, table->groups, error))
        return false;
    uint32_t known[BATCH_ROWS];
    uint32_t unknown[BATCH_ROWS];
    size_t count = 0;
    for (uint32_t row = 0; row < rows->rows; row++) {
        uint32_t group = table->groups[count] = table->groups[row];
        known[count] = unknown[row - count] = row;
        count += group != NO_ROW;
    }
    *others = *rows;
    Batch found;
    return count == 0 ||
           (batch_gather(rows, unknown, rows->rows - count, others, &table->scratch, error) &&
            batch_gather(rows, known, count, &found, &table->scratch, error) && update(table, &found, calls, error));
}

bool group_table_merge(GroupTable *table, const Batch *saved, Error *error) {
    bool ok = locate(table, saved, error);
    const Vector *columns = saved->columns + table->shape->key_count;
    for (size_t i = 0; ok && i < table->shape->call_count; i++) {
        Accumulator *accumulator = &table->accumulators[i];
        ok = accumulator->kernel->merge(&accumulator->call, accumulator->states, located_groups(table), columns,
                                        saved->rows, &table->heap, error);
        columns += accumulator->call.binding->saved_count;
    }
    return ok;
}

static bool emit_range(GroupTable *table, GroupForm form, size_t first, size_t count, Sink *sink, Error *error) {
    const GroupShape *shape = table->shape;
    Arena *arena = &table->scratch;
    arena_reset(arena);
    Vector *columns = arena_allocate(arena, (shape->saved_width + shape->call_count) * sizeof *columns, error);
    bool ok = columns && (!table->keys || key_table_keys(table->keys, first, count, columns, arena, error));
    size_t width = shape->key_count;
    for (size_t i = 0; ok && i < shape->call_count; i++) {
        Accumulator *accumulator = &table->accumulators[i];
        const AggregateKernel *kernel = accumulator->kernel;
        ok = (form == GROUPS_SAVED ? kernel->save : kernel->finish)(
            &accumulator->call, accumulator->states + first * kernel->state_size, count, columns + width, arena, error);
        width += form == GROUPS_SAVED ? accumulator->call.binding->saved_count : 1;
    }
    return ok && sink->push(sink, &(Batch){count, width, columns}, error);
}

bool group_table_emit(GroupTable *table, GroupForm form, Sink *sink, Error *error) {
    enum { BATCH_BYTES = 2 << 20 };
    size_t count = group_table_count(table);
    /* Large states, such as sketches, go in shorter batches. */
    size_t step = CLAMP(count * BATCH_BYTES / (table->heap.size + 1), 1, BATCH_ROWS);
    bool ok = add_states(table, error);
    for (size_t first = 0; ok && first < count && !sink->is_full; first += step)
        ok = emit_range(table, form, first, MIN(step, count - first), sink, error);
    return ok;
}
