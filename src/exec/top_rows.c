#include "exec/top_rows.h"

#include "column/row_set.h"
#include "partition/key_table.h"

/* Past this many rows that must be kept, sorting everything once is cheaper. */
enum { MOST_KEPT_ROWS = 1 << 19, LEAST_NEW_ROWS = 256 };

/* The last row that a full group keeps. */
typedef struct Bar {
    uint64_t prefix;
    uint32_t row; /* NO_ROW while the group is not full */
} Bar;

typedef struct Keeper {
    Relay relay;
    const TopRows *top;
    Ordering full_ordering;
    bool gave_up;
    RowSet *rows; /* those kept at the last trim, then the candidates since */
    RowSet *spare;
    size_t kept;
    KeyTable *groups;
    Bar *bars; /* per group, if kept > 0 */
} Keeper;

Ordering top_rows_full_ordering(Pool *pool, const TopRows *top) {
    size_t count = top->group_width + top->ordering.count;
    SortKey *keys = pool_array(pool, SortKey, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = i < top->group_width ? (SortKey){.column = i} : top->ordering.keys[i - top->group_width];
    return (Ordering){count, keys};
}

/* Each row that passes leaves in `ties` the row of its bar, if it has the
 * same prefix, or else NO_ROW. */
static bool select_by_prefix(Keeper *keeper, const Vector *groups, const Vector *key, size_t rows, uint32_t *selection,
                             uint32_t *ties, size_t *count, Error *error) {
    static const Bar OPEN = {UINT64_MAX, NO_ROW};
    uint64_t prefixes[BATCH_ROWS];
    uint32_t numbers[BATCH_ROWS];
    order_prefixes(keeper->top->ordering.keys[0], key, rows, prefixes);
    bool is_grouped = keeper->top->group_width > 0;
    if (is_grouped && !key_table_find(keeper->groups, groups, rows, numbers, error))
        return false;
    const Bar *only = keeper->kept > 0 ? keeper->bars : &OPEN;
    size_t passed = 0;
    for (uint32_t row = 0; row < rows; row++) {
        const Bar *bar = !is_grouped ? only : numbers[row] == NO_ROW ? &OPEN : &keeper->bars[numbers[row]];
        if (UNLIKELY(prefixes[row] <= bar->prefix)) {
            ties[passed] = prefixes[row] == bar->prefix ? bar->row : NO_ROW;
            selection[passed++] = row;
        }
    }
    *count = passed;
    return true;
}

static bool select_early(void *context, const Vector *columns, size_t rows, uint32_t *selection, size_t *count,
                         Error *error) {
    Keeper *keeper = context;
    uint32_t ties[BATCH_ROWS];
    return select_by_prefix(keeper, columns, &columns[keeper->top->group_width], rows, selection, ties, count, error);
}

static bool set_bars(Keeper *keeper, const uint32_t *chosen, size_t count, const Batch *batch, Error *error) {
    uint64_t prefixes[BATCH_ROWS];
    uint32_t numbers[BATCH_ROWS];
    SortKey key = keeper->top->ordering.keys[0];
    order_prefixes(key, &batch->columns[key.column], count, prefixes);
    size_t known = key_table_count(keeper->groups);
    if (!key_table_add(keeper->groups, batch->columns, count, numbers, error) ||
        !memory_reserve(keeper->relay.arena.memory, &keeper->bars, key_table_count(keeper->groups) * sizeof(Bar),
                        error))
        return false;
    for (; known < key_table_count(keeper->groups); known++)
        keeper->bars[known] = (Bar){UINT64_MAX, NO_ROW};
    size_t first = row_set_rows(keeper->spare)->rows;
    for (size_t i = 0; i < count; i++)
        if (chosen[i])
            keeper->bars[numbers[i]] = (Bar){prefixes[i], (uint32_t)(first + i)};
    return true;
}

static bool keep(Keeper *keeper, const uint32_t *rows, const uint32_t *is_bar, size_t count, Error *error) {
    arena_reset(&keeper->relay.arena);
    Batch batch;
    return count == 0 ||
           (batch_gather(row_set_rows(keeper->rows), rows, count, &batch, &keeper->relay.arena, error) &&
            set_bars(keeper, is_bar, count, &batch, error) && row_set_append(keeper->spare, &batch, error));
}

static bool keep_best(Keeper *keeper, const uint32_t *order, Error *error) {
    const TopRows *top = keeper->top;
    const Batch *all = row_set_rows(keeper->rows);
    Ordering grouping = {top->group_width, keeper->full_ordering.keys};
    uint32_t rows[BATCH_ROWS];
    uint32_t is_bar[BATCH_ROWS];
    size_t count = 0;
    for (size_t i = 0, start = 0; i < all->rows; i++) {
        if (order_compare(grouping, all->columns, order[start], all->columns, order[i]) != 0)
            start = i;
        if (i - start >= top->limit &&
            (!top->keeps_ties ||
             order_compare(top->ordering, all->columns, order[start + top->limit - 1], all->columns, order[i]) != 0))
            continue;
        is_bar[count] = i - start + 1 == top->limit;
        rows[count++] = order[i];
        if (count == BATCH_ROWS && !keep(keeper, rows, is_bar, count, error))
            return false;
        count %= BATCH_ROWS;
    }
    return keep(keeper, rows, is_bar, count, error);
}

static void forget(Keeper *keeper) {
    row_set_clear(keeper->rows);
    key_table_clear(keeper->groups);
    keeper->kept = 0;
}

static bool trim(Keeper *keeper, Error *error) {
    uint32_t *order = order_rows(keeper->full_ordering, row_set_rows(keeper->rows), keeper->relay.arena.memory, error);
    key_table_clear(keeper->groups);
    bool ok = order && keep_best(keeper, order, error);
    memory_free(order);
    RowSet *best = keeper->spare;
    row_set_clear(keeper->spare = keeper->rows);
    keeper->rows = best;
    keeper->kept = row_set_rows(best)->rows;
    return ok;
}

static bool pass_on(Keeper *keeper, Error *error) {
    const Batch *all = row_set_rows(keeper->rows);
    bool ok = true;
    for (size_t first = 0; ok && first < all->rows; first += BATCH_ROWS) {
        Batch batch;
        arena_reset(&keeper->relay.arena);
        ok = batch_slice(all, first, MIN(all->rows - first, BATCH_ROWS), &batch, &keeper->relay.arena, error) &&
             relay_push(&keeper->relay, &batch, error);
    }
    forget(keeper);
    return ok;
}

static bool add_candidates(Keeper *keeper, const Batch *batch, Error *error) {
    const TopRows *top = keeper->top;
    uint32_t selection[BATCH_ROWS];
    uint32_t ties[BATCH_ROWS];
    size_t count;
    if (!select_by_prefix(keeper, batch->columns, &batch->columns[top->ordering.keys[0].column], batch->rows, selection,
                          ties, &count, error))
        return false;
    const Vector *held = row_set_rows(keeper->rows)->columns;
    size_t passed = 0;
    for (size_t i = 0; i < count; i++)
        if (ties[i] == NO_ROW ||
            order_compare(top->ordering, batch->columns, selection[i], held, ties[i]) < top->keeps_ties)
            selection[passed++] = selection[i];
    arena_reset(&keeper->relay.arena);
    Batch candidates;
    return passed == 0 || (batch_gather(batch, selection, passed, &candidates, &keeper->relay.arena, error) &&
                           row_set_append(keeper->rows, &candidates, error));
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Keeper *keeper = (Keeper *)sink;
    Executor *executor = keeper->relay.executor;
    if (keeper->gave_up)
        return relay_push(&keeper->relay, batch, error);
    if (!add_candidates(keeper, batch, error))
        return false;
    if (row_set_rows(keeper->rows)->rows < 2 * keeper->kept + tuning_pick(executor->runtime->tuning, LEAST_NEW_ROWS, 1))
        return true;
    if (!trim(keeper, error))
        return false;
    keeper->gave_up = keeper->kept > MOST_KEPT_ROWS || row_set_size(keeper->rows) > executor_share(executor) / 4;
    return !keeper->gave_up || pass_on(keeper, error);
}

static bool end_stage(Sink *sink, Error *error) {
    Keeper *keeper = (Keeper *)sink;
    return stage_end(keeper->relay.executor, keeper->relay.next, trim(keeper, error) && pass_on(keeper, error), error);
}

bool top_rows_run(Executor *executor, const Plan *input, const TopRows *top, Sink *sink, Error *error) {
    if (top->limit == 0 || top->limit > MOST_KEPT_ROWS || top->ordering.count == 0)
        return stage_run(executor, input, sink, NULL, error);
    Memory *memory = executor->runtime->memory;
    Keeper keeper = {relay_make(executor, input, sink, push),
                     top,
                     top_rows_full_ordering(executor->pool, top),
                     .rows = row_set_create(memory, input->types, input->width),
                     .spare = row_set_create(memory, input->types, input->width),
                     .groups = key_table_create(memory, input->types, top->group_width)};
    keeper.relay.sink.end_stage = end_stage;
    size_t *columns = pool_array(executor->pool, size_t, top->group_width + 1);
    for (size_t i = 0; i <= top->group_width; i++)
        columns[i] = keeper.full_ordering.keys[i].column;
    EarlyFilter filter = {select_early, &keeper, top->group_width + 1, columns, NULL};
    bool ok = stage_run(executor, input, &keeper.relay.sink, &filter, error);
    row_set_destroy(keeper.rows);
    row_set_destroy(keeper.spare);
    key_table_destroy(keeper.groups);
    memory_free(keeper.bars);
    arena_release(&keeper.relay.arena);
    return ok;
}
