#include "exec/stage.h"

#include "exec/exec.h"
#include "exec/meter.h"

bool stage_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    static Operator *const OPERATORS[] = {
        [PLAN_SCAN] = scan_run,           [PLAN_VALUES] = values_run, [PLAN_FILTER] = filter_run,
        [PLAN_PROJECT] = lists_run,       [PLAN_EXPAND] = lists_run,  [PLAN_GENERATE] = generate_run,
        [PLAN_AGGREGATE] = aggregate_run, [PLAN_JOIN] = join_run,     [PLAN_UNION] = union_run,
        [PLAN_SORT] = sort_run,           [PLAN_LIMIT] = limit_run,   [PLAN_WINDOW] = window_run,
        [PLAN_SHARED] = shared_run,
    };
    Operator *run = plan->kind == PLAN_SCAN && plan->scan.relation->push ? pushed_run : OPERATORS[plan->kind];
    return executor->meter ? meter_run(executor, run, plan, sink, filters, error)
                           : run(executor, plan, sink, filters, error);
}

bool stage_end(Executor *executor, Sink *sink, bool ok, Error *error) {
    Runtime *runtime = executor->runtime;
    return comm_agree(runtime->comm, ok && runtime_continues(runtime, error), error) &&
           (!sink->end_stage || comm_agree(runtime->comm, sink->end_stage(sink, error), error));
}

static bool relay_end_stage(Sink *sink, Error *error) {
    Sink *next = ((Relay *)sink)->next;
    bool ok = !next->end_stage || next->end_stage(next, error);
    sink->is_full = next->is_full;
    return ok;
}

Relay relay_make(Executor *executor, const Plan *plan, Sink *next, bool (*push)(Sink *, const Batch *, Error *)) {
    return (Relay){{push, relay_end_stage, next->is_full}, executor, plan, next, {.memory = executor->runtime->memory}};
}

Vector *call_arguments(const ColumnCall *call, const Batch *batch, Arena *arena, Error *error) {
    Vector *arguments = arena_allocate(arena, call->binding->count * sizeof *arguments, error);
    for (size_t i = 0; arguments && i < call->binding->count; i++)
        arguments[i] = batch->columns[call->arguments[i]];
    return arguments;
}

bool exec_run(Runtime *runtime, const Environment *environment, const Plan *plan, Sink *sink, Error *error) {
    Executor executor = {runtime, environment, .pool = pool_create()};
    bool ok = stage_run(&executor, plan, sink, NULL, error);
    pool_destroy(executor.pool);
    return ok;
}
