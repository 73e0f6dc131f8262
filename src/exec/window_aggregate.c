/* A frame that starts with its partition only grows, so one state follows it. Any other frame is put together from a
 * tree, whose level k holds the saved state of each aligned run of FAN^k rows. */
#include "exec/window_aggregate.h"

#include "column/row_set.h"
#include "partition/key_table.h"

enum { FAN = 8, MOST_LEVELS = 12 };

struct WindowAggregate {
    const WindowCall *plan;
    const AggregateKernel *kernel;
    Call call;
    Memory *memory;
    Batch arguments;
    Vector *slices; /* of the arguments */
    void *states;
    Arena heap;
    Arena scratch;

    /* For DISTINCT: per row, 1 + the last row before it with the same arguments, or 0. */
    uint32_t *previous;

    /* The rows in the growing state. */
    uint32_t begin;
    uint32_t end;

    RowSet *levels[MOST_LEVELS];

    /* Items that wait to be added to states. */
    size_t pending;
    uint32_t items[BATCH_ROWS];
    uint32_t groups[BATCH_ROWS];
};

WindowAggregate *window_aggregate_create(Executor *executor, const WindowCall *call, const Batch *all, Memory *memory) {
    const Binding *binding = call->call.binding;
    WindowAggregate *aggregate = g_new0(WindowAggregate, 1);
    aggregate->plan = call;
    aggregate->kernel = binding->aggregate;
    aggregate->call = executor_call(executor, binding);
    aggregate->call.pool = pool_create();
    aggregate->memory = memory;
    aggregate->heap.memory = aggregate->scratch.memory = executor->runtime->memory;
    aggregate->begin = NO_ROW;
    Vector *columns = pool_array(aggregate->call.pool, Vector, binding->count);
    for (size_t i = 0; i < binding->count; i++)
        columns[i] = all->columns[call->call.arguments[i]];
    aggregate->arguments = (Batch){all->rows, binding->count, columns};
    aggregate->slices = pool_copy(aggregate->call.pool, columns, binding->count * sizeof *columns);
    return aggregate;
}

void window_aggregate_destroy(WindowAggregate *aggregate) {
    if (!aggregate)
        return;
    for (size_t i = 0; i < MOST_LEVELS; i++)
        row_set_destroy(aggregate->levels[i]);
    memory_free(aggregate->states);
    memory_free(aggregate->previous);
    arena_release(&aggregate->heap);
    arena_release(&aggregate->scratch);
    pool_destroy(aggregate->call.pool);
    g_free(aggregate);
}

static bool find_previous(WindowAggregate *aggregate, Error *error) {
    const Batch *all = &aggregate->arguments;
    KeyTable *table = key_table_create(aggregate->memory, aggregate->call.binding->arguments, all->width);
    uint32_t *last = memory_allocate_zeroed(aggregate->memory, all->rows * sizeof *last, error);
    bool ok = last && (aggregate->previous = memory_allocate(aggregate->memory, all->rows * sizeof *last, error));
    for (size_t first = 0; ok && first < all->rows; first += BATCH_ROWS) {
        Batch batch;
        arena_reset(&aggregate->scratch);
        ok = batch_slice(all, first, MIN(all->rows - first, BATCH_ROWS), &batch, &aggregate->scratch, error) &&
             key_table_add(table, batch.columns, batch.rows, aggregate->groups, error);
        for (size_t i = 0; ok && i < batch.rows; i++) {
            aggregate->previous[first + i] = last[aggregate->groups[i]];
            last[aggregate->groups[i]] = (uint32_t)(first + i + 1);
        }
    }
    memory_free(last);
    key_table_destroy(table);
    return ok;
}

static const Batch *items_at(const WindowAggregate *aggregate, size_t level) {
    return level == 0 ? &aggregate->arguments : row_set_rows(aggregate->levels[level]);
}

static bool add_batch(WindowAggregate *aggregate, size_t level, void *states, const uint32_t *groups,
                      const Batch *batch, Error *error) {
    return (level == 0 ? aggregate->kernel->update : aggregate->kernel->merge)(
        &aggregate->call, states, groups, batch->columns, batch->rows, &aggregate->heap, error);
}

static bool add_pending(WindowAggregate *aggregate, size_t level, Error *error) {
    size_t count = aggregate->pending;
    aggregate->pending = 0;
    arena_reset(&aggregate->scratch);
    Batch batch;
    return count == 0 ||
           (batch_gather(items_at(aggregate, level), aggregate->items, count, &batch, &aggregate->scratch, error) &&
            add_batch(aggregate, level, aggregate->states, aggregate->groups, &batch, error));
}

/* Queues the items from..to of a level for one state, whose frame starts at `frame_begin`. */
static inline bool queue(WindowAggregate *aggregate, size_t level, uint32_t group, uint32_t from, uint32_t to,
                         uint32_t frame_begin, Error *error) {
    for (uint32_t item = from; item < to; item++) {
        aggregate->items[aggregate->pending] = item;
        aggregate->groups[aggregate->pending] = group;
        aggregate->pending += !aggregate->previous || aggregate->previous[item] <= frame_begin;
        if (aggregate->pending == BATCH_ROWS && !add_pending(aggregate, level, error))
            return false;
    }
    return true;
}

static bool grow_to(WindowAggregate *aggregate, uint32_t end, Error *error) {
    uint32_t from = aggregate->end;
    aggregate->end = end;
    if (aggregate->previous)
        return queue(aggregate, 0, 0, from, end, aggregate->begin, error) && add_pending(aggregate, 0, error);
    for (Batch batch = {0, aggregate->arguments.width, aggregate->slices}; from < end; from += (uint32_t)batch.rows) {
        batch.rows = MIN(end - from, BATCH_ROWS);
        for (size_t i = 0; i < batch.width; i++)
            vector_move_slice(&aggregate->slices[i], &aggregate->arguments.columns[i], from);
        if (!add_batch(aggregate, 0, aggregate->states, NULL, &batch, error))
            return false;
    }
    return true;
}

static bool finish_one(WindowAggregate *aggregate, Value *value, Arena *arena, Error *error) {
    Vector one;
    arena_reset(&aggregate->scratch);
    if (!aggregate->kernel->finish(&aggregate->call, aggregate->states, 1, &one, &aggregate->scratch, error))
        return false;
    *value = vector_get(&one, 0);
    if (value->is_null || type_layout(one.type) != LAYOUT_TEXT)
        return true;
    char *copy = arena_bytes(arena, value->text.length, error);
    if (copy)
        text_copy(copy, value->text);
    value->text.data = copy;
    return copy != NULL;
}

static bool follow_growing(WindowAggregate *aggregate, const Spans *frames, size_t count, Vector *result, Arena *arena,
                           Error *error) {
    if (!vector_allocate_nullable(result, aggregate->call.binding->result, count, arena, error))
        return false;
    Value value = VALUE_NULL;
    for (size_t i = 0; i < count; i++) {
        bool restarts = frames->begin[i] != aggregate->begin;
        if (restarts) {
            aggregate->begin = aggregate->end = frames->begin[i];
            memset(aggregate->states, 0, aggregate->kernel->state_size);
            arena_reset(&aggregate->heap);
        }
        if ((restarts || i == 0 || frames->end[i] != aggregate->end) &&
            (!grow_to(aggregate, frames->end[i], error) || !finish_one(aggregate, &value, arena, error)))
            return false;
        vector_set(result, i, value);
    }
    if (!memchr(result->nulls, 1, count))
        result->nulls = NULL;
    return true;
}

static bool build_level(WindowAggregate *aggregate, size_t level, Error *error) {
    const Binding *binding = aggregate->call.binding;
    const Batch *below = items_at(aggregate, level - 1);
    size_t items = below->rows / FAN * FAN;
    RowSet *set = aggregate->levels[level] =
        row_set_create(aggregate->memory, binding->saved_types, binding->saved_count);
    row_set_expect(set, items / FAN);
    for (uint32_t i = 0; i < BATCH_ROWS; i++)
        aggregate->groups[i] = i / FAN;
    for (size_t first = 0; first < items; first += BATCH_ROWS) {
        Arena *scratch = &aggregate->scratch;
        arena_reset(scratch);
        arena_reset(&aggregate->heap);
        size_t runs = MIN(items - first, BATCH_ROWS) / FAN;
        void *states = arena_allocate_zeroed(scratch, runs * aggregate->kernel->state_size, error);
        Batch batch;
        Vector saved[MAX_SAVED_COLUMNS];
        if (!states || !batch_slice(below, first, runs * FAN, &batch, scratch, error) ||
            !add_batch(aggregate, level - 1, states, aggregate->groups, &batch, error) ||
            !aggregate->kernel->save(&aggregate->call, states, runs, saved, scratch, error) ||
            !row_set_append(set, &(Batch){runs, binding->saved_count, saved}, error))
            return false;
    }
    return true;
}

/* The part of each span that the level above covers, in that level's items. */
static bool spans_above(const Spans *spans, size_t count, Spans *above) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        bool is_long = spans->end[i] - spans->begin[i] >= 2 * FAN;
        above->begin[i] = is_long ? (spans->begin[i] + FAN - 1) / FAN : 0;
        above->end[i] = is_long ? spans->end[i] / FAN : 0;
        any |= is_long;
    }
    return any;
}

/* Adds each span's items in order: its head, then its middle from the level above, then its tail. */
static bool add_spans(WindowAggregate *aggregate, size_t level, const Spans *spans, size_t count, Error *error) {
    Spans *above = &(Spans){{0}, {0}};
    bool climbs = !aggregate->previous && spans_above(spans, count, above);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t end = climbs && above->end[i] > 0 ? above->begin[i] * FAN : spans->end[i];
        ok = queue(aggregate, level, i, spans->begin[i], end, spans->begin[i], error);
    }
    ok =
        ok && add_pending(aggregate, level, error) && (!climbs || add_spans(aggregate, level + 1, above, count, error));
    for (uint32_t i = 0; ok && climbs && i < count; i++)
        ok = above->end[i] == 0 || queue(aggregate, level, i, above->end[i] * FAN, spans->end[i], 0, error);
    return ok && add_pending(aggregate, level, error);
}

static bool follow_sliding(WindowAggregate *aggregate, const Spans *frames, size_t count, Vector *result, Arena *arena,
                           Error *error) {
    size_t longest = 0;
    for (size_t i = 0; !aggregate->previous && i < count; i++)
        longest = MAX(longest, frames->end[i] - frames->begin[i]);
    for (size_t level = 1; longest >= 2 * FAN; level++, longest /= FAN)
        if (!aggregate->levels[level] && !build_level(aggregate, level, error))
            return false;
    arena_reset(&aggregate->heap);
    memset(aggregate->states, 0, count * aggregate->kernel->state_size);
    return add_spans(aggregate, 0, frames, count, error) &&
           aggregate->kernel->finish(&aggregate->call, aggregate->states, count, result, arena, error);
}

bool window_aggregate_next(WindowAggregate *aggregate, const Spans *frames, size_t count, Vector *result, Arena *arena,
                           Error *error) {
    bool grows = aggregate->plan->start.is_unbounded;
    return memory_reserve(aggregate->heap.memory, &aggregate->states,
                          (grows ? 1 : count) * aggregate->kernel->state_size, error) &&
           (!aggregate->plan->call.is_distinct || aggregate->previous || find_previous(aggregate, error)) &&
           (grows ? follow_growing : follow_sliding)(aggregate, frames, count, result, arena, error);
}
