/* Streams a result to rank 0. Its own rows go straight to the sink. Each other rank spools its rows, and when the stage
 * has ended they are fetched in rank order, a page at a time. */
#include "exec/exec.h"
#include "partition/spool.h"

typedef struct Root {
    Sink sink;
    Comm *comm;
    Sink *target; /* on rank 0 */
    Spool *held;
} Root;

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Root *root = (Root *)sink;
    if (comm_rank(root->comm) > 0)
        return spool_append(root->held, batch, error);
    bool ok = root->target->push(root->target, batch, error);
    sink->is_full = root->target->is_full;
    return ok;
}

static bool end_stage(Sink *sink, Error *error) {
    Root *root = (Root *)sink;
    bool ok = spool_drain_to_root(root->held, root->target, error);
    sink->is_full = comm_any(root->comm, comm_rank(root->comm) == 0 && root->target->is_full);
    return ok;
}

bool exec_run_to_root(Runtime *runtime, const Environment *environment, const Plan *plan, Sink *sink, Error *error) {
    Root root = {{push, end_stage, false}, runtime->comm, sink, spool_create(runtime, plan->types, plan->width)};
    bool ok = exec_run(runtime, environment, plan, &root.sink, error);
    spool_destroy(root.held);
    return ok;
}
