/* Rows that a query uses several times. They are spooled stage by stage, so that each use has them in their order. */
#include "exec/stage.h"
#include "partition/spool.h"

typedef struct Recording {
    Sink sink;
    Runtime *runtime;
    const Plan *plan;
    Spool *open;
    GPtrArray *stages;
} Recording;

static bool record(Sink *sink, const Batch *batch, Error *error) {
    return spool_append(((Recording *)sink)->open, batch, error);
}

static bool start_stage(Sink *sink, UNUSED Error *error) {
    Recording *recording = (Recording *)sink;
    recording->open = spool_create(recording->runtime, recording->plan->types, recording->plan->width);
    g_ptr_array_add(recording->stages, recording->open);
    return true;
}

static GPtrArray *stages_of(Executor *executor, const Plan *rows, Error *error) {
    if (!executor->shared)
        executor->shared =
            pool_adopt(executor->pool, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                       (GDestroyNotify)g_hash_table_unref);
    GPtrArray *stages = g_hash_table_lookup(executor->shared, rows);
    if (stages)
        return stages;
    stages = g_ptr_array_new_with_free_func((GDestroyNotify)spool_destroy);
    g_hash_table_insert(executor->shared, (void *)rows, stages);
    Recording recording = {{record, start_stage, false}, executor->runtime, rows, NULL, stages};
    if (!start_stage(&recording.sink, error) || !stage_run(executor, rows, &recording.sink, NULL, error))
        return NULL;
    g_ptr_array_remove_index(stages, stages->len - 1);
    return stages;
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Relay *relay = (Relay *)sink;
    const Plan *plan = relay->plan;
    arena_reset(&relay->arena);
    Vector *columns = arena_allocate(&relay->arena, plan->width * sizeof *columns, error);
    for (size_t i = 0; columns && i < plan->width; i++)
        columns[i] = batch->columns[plan->shared.outputs[i]];
    return columns && relay_push(relay, &(Batch){batch->rows, plan->width, columns}, error);
}

bool shared_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    GPtrArray *stages = stages_of(executor, plan->shared.rows, error);
    Relay relay = relay_make(executor, plan, sink, push);
    bool ok = stages != NULL;
    for (size_t i = 0; ok && i < stages->len; i++)
        ok = stage_end(executor, &relay.sink, spool_replay(stages->pdata[i], &relay.sink, error), error);
    arena_release(&relay.arena);
    return ok;
}
