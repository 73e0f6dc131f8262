/* Scans a relation that pushes whole rows, such as a model's predictions. */
#include "exec/stage.h"
#include "expression/evaluator.h"

typedef struct Pushed {
    Relay relay;
    Evaluator **filters;
} Pushed;

static bool pick_columns(Batch *batch, const size_t *numbers, size_t count, Arena *arena, Error *error) {
    Vector *columns = arena_allocate(arena, count * sizeof *columns, error);
    for (size_t i = 0; columns && i < count; i++)
        columns[i] = batch->columns[numbers[i]];
    *batch = (Batch){batch->rows, count, columns};
    return columns != NULL;
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Pushed *pushed = (Pushed *)sink;
    const Plan *plan = pushed->relay.plan;
    Arena *arena = &pushed->relay.arena;
    Batch rows = *batch;
    arena_reset(arena);
    if (!pick_columns(&rows, plan->scan.request.columns, plan->scan.request.column_count, arena, error))
        return false;
    for (size_t i = 0; i < plan->scan.filter_count; i++) {
        uint32_t kept[BATCH_ROWS];
        size_t count;
        if (!evaluator_select(pushed->filters[i], &rows, kept, &count, error))
            return false;
        if (count == 0)
            return true;
        if (count < rows.rows && !batch_gather(&rows, kept, count, &rows, arena, error))
            return false;
    }
    return pick_columns(&rows, plan->scan.outputs, plan->width, arena, error) &&
           relay_push(&pushed->relay, &rows, error);
}

bool pushed_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    const ScanPlan *scan = &plan->scan;
    Pushed pushed = {relay_make(executor, plan, sink, push),
                     pool_array(executor->pool, Evaluator *, scan->filter_count)};
    for (size_t i = 0; i < scan->filter_count; i++)
        pushed.filters[i] = evaluator_create(executor->environment, &scan->filters[i], 1);
    bool ok = stage_end(executor, sink, scan->relation->push(scan->relation, &pushed.relay.sink, error), error);
    for (size_t i = 0; i < scan->filter_count; i++)
        evaluator_destroy(pushed.filters[i]);
    arena_release(&pushed.relay.arena);
    return ok;
}
