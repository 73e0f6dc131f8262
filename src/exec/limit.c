/* LIMIT. Rank 0 knows where its rows stand in the whole and passes them on at once. The others hold theirs until the
 * end of the stage tells them. */
#include "exec/stage.h"
#include "partition/spool.h"

typedef struct Limit {
    Relay relay;
    Sink trim;
    uint64_t end;
    uint64_t stage_start; /* rows of all ranks in earlier stages */
    uint64_t stage_rows;  /* this rank's in this stage */
    uint64_t position;    /* of the next row to be trimmed */
    Spool *held;
} Limit;

static bool trim(Sink *sink, const Batch *batch, Error *error) {
    Limit *limit = (Limit *)((char *)sink - offsetof(Limit, trim));
    uint64_t start = limit->position;
    limit->position += batch->rows;
    uint64_t first = MAX(start, limit->relay.plan->limit.offset);
    uint64_t end = MIN(limit->position, limit->end);
    arena_reset(&limit->relay.arena);
    Batch part;
    return first >= end || (batch_slice(batch, first - start, end - first, &part, &limit->relay.arena, error) &&
                            relay_push(&limit->relay, &part, error));
}

static void note_fullness(Limit *limit) {
    limit->relay.sink.is_full = limit->relay.next->is_full || limit->stage_start + limit->stage_rows >= limit->end;
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Limit *limit = (Limit *)sink;
    limit->stage_rows += batch->rows;
    bool ok = limit->held ? spool_append(limit->held, batch, error) : trim(&limit->trim, batch, error);
    note_fullness(limit);
    return ok;
}

static bool end_stage(Sink *sink, Error *error) {
    Limit *limit = (Limit *)sink;
    Comm *comm = limit->relay.executor->runtime->comm;
    limit->position = limit->stage_start + comm_sum_before(comm, limit->stage_rows);
    bool ok = true;
    if (limit->held) {
        ok = limit->position >= limit->end || spool_replay(limit->held, &limit->trim, error);
        spool_clear(limit->held);
    }
    limit->position = limit->stage_start += comm_sum(comm, limit->stage_rows);
    limit->stage_rows = 0;
    ok = stage_end(limit->relay.executor, limit->relay.next, ok, error);
    note_fullness(limit);
    return ok;
}

bool limit_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    Limit limit = {relay_make(executor, plan, sink, push),
                   {.push = trim},
                   .end = plan->limit.offset + MIN(plan->limit.count, NO_LIMIT - plan->limit.offset)};
    limit.relay.sink.end_stage = end_stage;
    if (comm_rank(executor->runtime->comm) > 0)
        limit.held = spool_create(executor->runtime, plan->types, plan->width);
    note_fullness(&limit);
    bool ok = stage_run(executor, plan->inputs[0], &limit.relay.sink, NULL, error);
    spool_destroy(limit.held);
    arena_release(&limit.relay.arena);
    return ok;
}
