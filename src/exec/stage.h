/* The stage driver's side of the operators.
 *
 * Running a plan node pushes its rows into a sink. A streaming operator wraps that sink in its own and runs its input.
 * An operator that must see all rows first runs its input into a sink of its own, exchanges, and starts a new stage.
 * While rows flow nothing calls MPI; every stage closes with stage_end(), where the ranks agree on errors.
 * So all the functions here are collective, and fail on every rank alike. */
#pragma once

#include "exec/early_filter.h"
#include "partition/runtime.h"
#include "plan/plan.h"

typedef struct Meter Meter;

/* A LIMIT's count of rows, in this stage. */
typedef struct Quota {
    uint64_t wanted; /* of all ranks */
    uint64_t taken;  /* from this rank */
} Quota;

typedef struct Executor {
    Runtime *runtime;
    const Environment *environment;
    Pool *pool;         /* lasts as long as the query */
    Meter *meter;       /* may be NULL */
    GHashTable *shared; /* the rows of each PLAN_SHARED that has run */
    const Quota *quota; /* while a scan runs whose rows stream straight to a LIMIT; else NULL */
} Executor;

/* `filters` are over the node's output, and may be NULL. */
typedef bool Operator(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error);

Operator stage_run;
Operator scan_run, pushed_run, values_run, filter_run, lists_run, generate_run, union_run, shared_run, limit_run;
Operator aggregate_run, join_run, sort_run, window_run;

/* `ok` and `error` bring in how this rank's part of the stage went. */
bool stage_end(Executor *executor, Sink *sink, bool ok, Error *error);

/* The start of an operator that passes rows on as they come. */
typedef struct Relay {
    Sink sink;
    Executor *executor;
    const Plan *plan;
    Sink *next;
    Arena arena;
} Relay;

/* Its end_stage() only tells `next`. Release the arena afterwards. */
Relay relay_make(Executor *executor, const Plan *plan, Sink *next, bool (*push)(Sink *, const Batch *, Error *));

/* Local. Pushes `batch` unless it is empty or not needed. */
static inline bool relay_push(Relay *relay, const Batch *batch, Error *error) {
    bool ok = batch->rows == 0 || relay->next->is_full || relay->next->push(relay->next, batch, error);
    relay->sink.is_full = relay->next->is_full;
    return ok;
}

/* Local. A state for running a call's kernel. */
static inline Call executor_call(const Executor *executor, const Binding *binding) {
    return (Call){.binding = binding, .environment = executor->environment, .pool = executor->pool};
}

/* Local. The vectors that `call` takes from `batch`. */
Vector *call_arguments(const ColumnCall *call, const Batch *batch, Arena *arena, Error *error);

/* Local. How much of the budget one operator may hold in a form that cannot spill. */
static inline size_t executor_share(const Executor *executor) {
    return tuning_pick(executor->runtime->tuning, runtime_available(executor->runtime) / 4, 256);
}
