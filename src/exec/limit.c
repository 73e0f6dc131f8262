/* LIMIT. Rank 0 knows where its rows stand in the whole and passes them on at once. The others hold theirs until the
 * end of the stage tells them. */
#include "exec/stage.h"
#include "partition/spool.h"

typedef struct Limit {
    Relay relay;
    Sink trim;
    uint64_t end;
    uint64_t stage_start; /* rows of all ranks in earlier stages */
    Quota quota;
    uint64_t position; /* of the next row to be trimmed */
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
    limit->quota.wanted = limit->end - MIN(limit->end, limit->stage_start);
    limit->relay.sink.is_full = limit->relay.next->is_full || limit->quota.taken >= limit->quota.wanted;
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Limit *limit = (Limit *)sink;
    limit->quota.taken += batch->rows;
    bool ok = limit->held ? spool_append(limit->held, batch, error) : trim(&limit->trim, batch, error);
    note_fullness(limit);
    return ok;
}

static bool end_stage(Sink *sink, Error *error) {
    Limit *limit = (Limit *)sink;
    Comm *comm = limit->relay.executor->runtime->comm;
    limit->position = limit->stage_start + comm_sum_before(comm, limit->quota.taken);
    bool ok = true;
    if (limit->held) {
        ok = limit->position >= limit->end || spool_replay(limit->held, &limit->trim, error);
        spool_clear(limit->held);
    }
    limit->position = limit->stage_start += comm_sum(comm, limit->quota.taken);
    limit->quota.taken = 0;
    ok = stage_end(limit->relay.executor, limit->relay.next, ok, error);
    note_fullness(limit);
    return ok;
}

static bool streams_from_scan(const Plan *plan) {
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_GENERATE)
        plan = plan->inputs[0];
    return plan->kind == PLAN_SCAN;
}

bool limit_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    Limit limit = {relay_make(executor, plan, sink, push),
                   {.push = trim},
                   .end = plan->limit.offset + MIN(plan->limit.count, NO_LIMIT - plan->limit.offset)};
    limit.relay.sink.end_stage = end_stage;
    if (comm_rank(executor->runtime->comm) > 0)
        limit.held = spool_create(executor->runtime, plan->types, plan->width);
    note_fullness(&limit);
    executor->quota = streams_from_scan(plan->inputs[0]) ? &limit.quota : NULL;
    bool ok = stage_run(executor, plan->inputs[0], &limit.relay.sink, NULL, error);
    executor->quota = NULL;
    spool_destroy(limit.held);
    arena_release(&limit.relay.arena);
    return ok;
}
