/* Windows. Rows are partitioned by the window's keys and exchanged; each partition is then sorted, held, and walked. */
#include "exec/sort.h"
#include "exec/window_aggregate.h"
#include "exec/window_function.h"
#include "partition/partitions.h"
#include "partition/spill.h"

enum { FEW_ROWS = 1 << 16, BATCHES_PER_PAGE_OUT = 64 };

typedef struct CallState {
    WindowAggregate *aggregate;
    WindowProgress progress;
    FrameCursor cursor;
} CallState;

typedef struct Window {
    Relay relay; /* its sink takes the sorted rows */
    Memory *disk;
    size_t batches;
    RowSet *sorted;
    uint8_t *starts;
    CallState *calls;
    Positions positions;
    Spans frames;
} Window;

typedef struct Router {
    Sink sink;
    Partitions *partitions;
    size_t key_count;
} Router;

static bool route(Sink *sink, const Batch *batch, Error *error) {
    Router *router = (Router *)sink;
    return partitions_append_by_key(router->partitions, batch, router->key_count, 0, error);
}

static void page_out_sometimes(Window *window) {
    if (window->disk && ++window->batches % BATCHES_PER_PAGE_OUT == 0)
        memory_page_out(window->disk);
}

static bool hold(Sink *sink, const Batch *batch, Error *error) {
    Window *window = (Window *)sink;
    const Batch *all = row_set_rows(window->sorted);
    size_t first = all->rows;
    page_out_sometimes(window);
    if (!row_set_append(window->sorted, batch, error))
        return false;
    window_mark_starts(&window->relay.plan->window, all, first, window->starts);
    return true;
}

static bool compute_call(Window *window, const WindowCall *call, CallState *state, Vector *result, Error *error) {
    const Positions *positions = &window->positions;
    Arena *arena = &window->relay.arena;
    if (state->aggregate || window_function_uses_frames(call))
        window_frames(positions, call, &state->cursor, &window->frames);
    return state->aggregate
               ? window_aggregate_next(state->aggregate, &window->frames, positions->count, result, arena, error)
               : window_function_next(call, positions, &window->frames, &state->progress, result, arena, error);
}

static bool emit_batch(Window *window, Error *error) {
    const Plan *plan = window->relay.plan;
    const Positions *positions = &window->positions;
    size_t width = positions->all->width;
    page_out_sometimes(window);
    arena_reset(&window->relay.arena);
    Vector *columns = arena_allocate(&window->relay.arena, plan->width * sizeof *columns, error);
    bool ok = columns && runtime_continues(window->relay.executor->runtime, error);
    for (size_t i = 0; ok && i < width; i++)
        columns[i] = vector_slice(&positions->all->columns[i], positions->first);
    for (size_t i = 0; ok && i < plan->window.call_count; i++)
        ok = compute_call(window, &plan->window.calls[i], &window->calls[i], &columns[width + i], error);
    return ok && relay_push(&window->relay, &(Batch){positions->count, plan->width, columns}, error);
}

static bool walk(Window *window, Memory *memory, Error *error) {
    Executor *executor = window->relay.executor;
    const WindowPlan *plan = &window->relay.plan->window;
    const Batch *all = row_set_rows(window->sorted);
    for (size_t i = 0; i < plan->call_count; i++) {
        bool is_aggregate = plan->calls[i].call.binding->function->kind == FUNCTION_AGGREGATE;
        window->calls[i] = (CallState){
            .aggregate = is_aggregate ? window_aggregate_create(executor, &plan->calls[i], all, memory) : NULL};
    }
    Positions *positions = &window->positions;
    positions->plan = plan;
    positions->all = all;
    positions->starts = window->starts;
    positions->first = positions->count = 0;
    bool ok = true;
    for (size_t left = all->rows; ok && left > 0 && !window->relay.sink.is_full; left -= positions->count) {
        window_advance(positions, MIN(left, tuning_batch_rows(executor->runtime->tuning)));
        ok = emit_batch(window, error);
    }
    for (size_t i = 0; i < plan->call_count; i++)
        window_aggregate_destroy(window->calls[i].aggregate);
    return ok;
}

/* Destroys `rows`. */
static bool run_partition(Window *window, Spool *rows, Ordering ordering, Error *error) {
    Executor *executor = window->relay.executor;
    Runtime *runtime = executor->runtime;
    if (spool_decoded_bytes(rows) > executor_share(executor))
        window->disk = memory_create_on_disk(runtime->memory, spill_folder(runtime->spill));
    Memory *memory = window->disk ? window->disk : runtime->memory;
    window->sorted = row_set_create(memory, spool_types(rows), spool_width(rows));
    row_set_expect(window->sorted, spool_rows(rows));
    if (!(window->starts = memory_allocate(memory, spool_rows(rows), error)))
        spool_destroy(rows);
    bool ok = window->starts && sort_spool(executor, rows, ordering, &window->relay.sink, error) &&
              walk(window, memory, error);
    memory_free(window->starts);
    row_set_destroy(window->sorted);
    memory_destroy(g_steal_pointer(&window->disk));
    return ok;
}

static bool run_partitions(Executor *executor, const Plan *plan, Partitions *partitions, Ordering ordering, Sink *sink,
                           Error *error) {
    g_autofree Window *window = g_new0(Window, 1);
    window->relay = relay_make(executor, plan, sink, hold);
    window->calls = pool_array(executor->pool, CallState, plan->window.call_count);
    bool ok = true;
    for (size_t i = 0; ok && !sink->is_full && i < partitions_count(partitions); i++) {
        Spool *rows = partitions_take(partitions, i);
        ok = !rows || run_partition(window, rows, ordering, error);
    }
    arena_release(&window->relay.arena);
    return ok;
}

static bool only_numbers_rows(const WindowPlan *plan) {
    for (size_t i = 0; i < plan->call_count; i++)
        if (strcmp(plan->calls[i].call.binding->function->name, "row_number") != 0)
            return false;
    return true;
}

bool window_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    Runtime *runtime = executor->runtime;
    const WindowPlan *window = &plan->window;
    const Plan *input = plan->inputs[0];
    TopRows top = {
        window->partition_count, {window->key_count, window->keys}, window->limit, !only_numbers_rows(window)};
    size_t count = window->partition_count == 0       ? 1
                   : input->estimated_rows < FEW_ROWS ? comm_size(runtime->comm)
                                                      : partitions_fan_out(runtime, 0);
    Router router = {
        {.push = route}, partitions_create(runtime, input->types, input->width, count), window->partition_count};
    /* One partition ends up on one rank, but all of them can share in sorting it first. */
    bool presorts = window->partition_count == 0 && comm_size(runtime->comm) > 1;
    bool ok = (presorts ? sort_input : top_rows_run)(executor, input, &top, &router.sink, error) &&
              partitions_exchange(router.partitions, error);
    Ordering ordering = presorts ? (Ordering){0} : top_rows_full_ordering(executor->pool, &top);
    ok = ok &&
         stage_end(executor, sink, run_partitions(executor, plan, router.partitions, ordering, sink, error), error);
    partitions_destroy(router.partitions);
    return ok;
}
