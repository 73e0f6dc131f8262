/* Joins. The right input is spooled first, and its real size decides: a small one is broadcast, and the left input
 * streams past it; otherwise both sides are partitioned by key and joined partition by partition.
 *
 * In a partitioned join, rows with one side's hot keys stay on their rank, and the other side's rows with those keys
 * are broadcast to them. */
#include "exec/hot_keys.h"
#include "exec/join_table.h"
#include "exec/meter.h"
#include "partition/partitions.h"

enum { ALWAYS_BROADCAST_BYTES = 16 << 20 };

typedef struct Side {
    const Plan *plan;
    HotKeys *hot;
    Partitions *partitions;
    Spool *staying;
    Spool *broadcast;
} Side;

typedef struct Join {
    Executor *executor;
    const Plan *plan;
    Sink *sink;
    JoinTable *table;
    Comm *alone;
    Side left;
    Side right;
    Arena arena;
} Join;

/* A sink that does one of this file's steps. */
typedef struct Step {
    Sink sink;
    Join *join;
    Partitions *partitions;
    Spool *spool;
    unsigned level;
} Step;

static bool keeps_unmatched_right(const Plan *plan) {
    return plan->join.kind == JOIN_RIGHT || plan->join.kind == JOIN_FULL;
}

static bool drops_unmatched_left(const Plan *plan) {
    return plan->join.kind == JOIN_INNER || plan->join.kind == JOIN_RIGHT || plan->join.kind == JOIN_SEMI;
}

static Spool *spool_for(const Join *join, const Side *side) {
    return spool_create(join->executor->runtime, side->plan->types, side->plan->width);
}

static Partitions *partitions_for(const Join *join, const Side *side, unsigned level) {
    Runtime *runtime = join->executor->runtime;
    return partitions_create(runtime, side->plan->types, side->plan->width, partitions_fan_out(runtime, level));
}

static bool push_by_key(Sink *sink, const Batch *batch, Error *error) {
    Step *step = (Step *)sink;
    return partitions_append_by_key(step->partitions, batch, step->join->plan->join.key_count, step->level, error);
}

static bool repartition(Join *join, Spool *rows, Partitions *partitions, unsigned level, Error *error) {
    Step step = {{.push = push_by_key}, join, partitions, .level = level};
    return (!rows || spool_consume(rows, &step.sink, error)) && partitions_seal(partitions, error);
}

/* Local. Either spool may be NULL; both are destroyed. The right rows are split further only while that makes them
 * fewer than `enclosing_rows`. */
static bool join_spools(Join *join, Spool *left, Spool *right, uint64_t enclosing_rows, unsigned level, Error *error) {
    uint64_t rows = right ? spool_rows(right) : 0;
    bool fits = join_table_bytes(right) <= executor_share(join->executor);
    bool ok = true;
    if (join->sink->is_full || (!left && !keeps_unmatched_right(join->plan))) {
    } else if (fits || rows == enclosing_rows) {
        ok = join_table_load(join->table, right, !fits, error) &&
             (!left || spool_consume(left, join_table_sink(join->table), error)) &&
             join_table_finish(join->table, join->alone, error);
    } else {
        Partitions *lefts = partitions_for(join, &join->left, level);
        Partitions *rights = partitions_for(join, &join->right, level);
        ok = repartition(join, left, lefts, level, error) && repartition(join, right, rights, level, error);
        for (size_t i = 0; ok && i < partitions_count(lefts); i++)
            ok = join_spools(join, partitions_take(lefts, i), partitions_take(rights, i), rows, level + 1, error);
        partitions_destroy(lefts);
        partitions_destroy(rights);
    }
    spool_destroy(left);
    spool_destroy(right);
    return ok;
}

/* Appends the marked rows to `spool` (which may be NULL), and sets `*rest` (if given) to the others. */
static bool divert(Join *join, const Batch *batch, const uint8_t *marks, Spool *spool, Batch *rest, Error *error) {
    const Batch all = *batch;
    if (rest)
        *rest = all;
    if (!memchr(marks, 1, all.rows))
        return true;
    uint32_t marked[BATCH_ROWS];
    uint32_t others[BATCH_ROWS];
    size_t count = 0;
    for (uint32_t row = 0; row < all.rows; row++) {
        marked[count] = others[row - count] = row;
        count += marks[row];
    }
    Batch diverted;
    return (!spool || (batch_gather(&all, marked, count, &diverted, &join->arena, error) &&
                       spool_append(spool, &diverted, error))) &&
           (!rest || batch_gather(&all, others, all.rows - count, rest, &join->arena, error));
}

static bool divert_hot(Join *join, const Batch *batch, HotKeys *hot, Spool *spool, Batch *rest, Error *error) {
    uint8_t marks[BATCH_ROWS];
    return hot_keys_mark(hot, batch, marks, error) && divert(join, batch, marks, spool, rest, error);
}

static bool push_left(Sink *sink, const Batch *batch, Error *error) {
    Join *join = ((Step *)sink)->join;
    arena_reset(&join->arena);
    Batch rest;
    return hot_keys_observe(join->left.hot, batch, error) &&
           divert_hot(join, batch, join->right.hot, join->left.broadcast, NULL, error) &&
           divert_hot(join, batch, join->left.hot, join->left.staying, &rest, error) && push_by_key(sink, &rest, error);
}

static bool push_right(Sink *sink, const Batch *batch, Error *error) {
    Join *join = ((Step *)sink)->join;
    arena_reset(&join->arena);
    uint8_t has_null[BATCH_ROWS] = {0};
    for (size_t i = 0; i < join->plan->join.key_count; i++)
        for (size_t row = 0; batch->columns[i].nulls && !join->plan->join.nulls_match[i] && row < batch->rows; row++)
            has_null[row] |= batch->columns[i].nulls[row];
    Batch rest;
    return divert(join, batch, has_null, keeps_unmatched_right(join->plan) ? join->right.staying : NULL, &rest,
                  error) &&
           divert_hot(join, &rest, join->right.hot, join->right.staying, &rest, error) &&
           divert_hot(join, &rest, join->left.hot, join->right.broadcast, &rest, error) &&
           push_by_key(sink, &rest, error);
}

static bool observe_right(Sink *sink, const Batch *batch, Error *error) {
    return hot_keys_observe(((Step *)sink)->join->right.hot, batch, error);
}

static bool push_late_hot(Sink *sink, const Batch *batch, Error *error) {
    Step *step = (Step *)sink;
    Join *join = step->join;
    arena_reset(&join->arena);
    Batch rest;
    return divert_hot(join, batch, join->left.hot, join->left.staying, &rest, error) &&
           spool_append(step->spool, &rest, error);
}

/* Left rows that set out before their key was known to be hot have no partners in their partition. */
static bool take_left(Join *join, size_t partition, Spool **left, Error *error) {
    *left = partitions_take(join->left.partitions, partition);
    if (!*left || spool_rows(join->right.broadcast) == 0)
        return true;
    Step step = {{.push = push_late_hot}, join, .spool = spool_for(join, &join->left)};
    bool ok = spool_consume(*left, &step.sink, error);
    spool_destroy(*left);
    *left = step.spool;
    return ok;
}

/* Collective. Every rank has the same `right` rows. */
static bool load_broadcast(Join *join, Spool *right, Error *error) {
    bool on_disk = join_table_bytes(right) > 2 * executor_share(join->executor);
    return comm_agree(join->executor->runtime->comm, join_table_load(join->table, right, on_disk, error), error);
}

static bool distribute(Join *join, Spool *right, Error *error) {
    Comm *comm = join->executor->runtime->comm;
    /* Broadcast left rows cannot tell whether they have a match on another rank. */
    bool spreads_right =
        comm_size(comm) > 1 && (join->plan->join.kind == JOIN_INNER || join->plan->join.kind == JOIN_RIGHT);
    Step observe = {{.push = observe_right}, .join = join};
    Step left_step = {{.push = push_left}, join, .partitions = join->left.partitions};
    Step right_step = {{.push = push_right}, join, .partitions = join->right.partitions};
    return comm_agree(comm, !spreads_right || spool_replay(right, &observe.sink, error), error) &&
           hot_keys_share(join->right.hot, error) &&
           stage_run(join->executor, join->left.plan, &left_step.sink, NULL, error) &&
           hot_keys_share(join->left.hot, error) && partitions_exchange(join->left.partitions, error) &&
           comm_agree(comm, spool_consume(right, &right_step.sink, error), error) &&
           partitions_exchange(join->right.partitions, error) && spool_broadcast(join->left.broadcast, error) &&
           spool_broadcast(join->right.broadcast, error);
}

static bool join_distributed(Join *join, Error *error) {
    Comm *comm = join->executor->runtime->comm;
    bool ok = true;
    for (size_t i = 0; ok && i < partitions_count(join->left.partitions); i++) {
        Spool *left;
        if ((ok = take_left(join, i, &left, error)))
            ok = join_spools(join, left, partitions_take(join->right.partitions, i), 0, 1, error);
        else
            spool_destroy(left);
    }
    if (ok && spool_rows(join->right.staying) > 0)
        ok = join_spools(join, g_steal_pointer(&join->left.broadcast), g_steal_pointer(&join->right.staying), 0, 1,
                         error);
    return comm_agree(comm, ok, error) && load_broadcast(join, join->right.broadcast, error) &&
           stage_end(join->executor, join->sink, spool_consume(join->left.staying, join_table_sink(join->table), error),
                     error);
}

static bool run_partitioned(Join *join, Spool *right, Error *error) {
    Side *sides[] = {&join->left, &join->right};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        sides[i]->hot = hot_keys_create(join->executor->runtime, sides[i]->plan->types, join->plan->join.key_count);
        sides[i]->partitions = partitions_for(join, sides[i], 0);
        sides[i]->staying = spool_for(join, sides[i]);
        sides[i]->broadcast = spool_for(join, sides[i]);
    }
    bool ok = distribute(join, right, error) && join_distributed(join, error);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        hot_keys_destroy(sides[i]->hot);
        partitions_destroy(sides[i]->partitions);
        spool_destroy(sides[i]->staying);
        spool_destroy(sides[i]->broadcast);
    }
    return ok;
}

static bool run_broadcast(Join *join, Spool *right, const EarlyFilter *filters, Error *error) {
    if (!spool_broadcast(right, error) || !load_broadcast(join, right, error))
        return false;
    EarlyFilter own = join_table_filter(join->table);
    own.next = early_filters_below(join->executor->pool, join->plan, filters);
    return stage_run(join->executor, join->left.plan, join_table_sink(join->table),
                     drops_unmatched_left(join->plan) ? &own : own.next, error);
}

static bool should_broadcast(const Join *join, const Spool *right) {
    Comm *comm = join->executor->runtime->comm;
    JoinMethod method = join->executor->runtime->tuning.join_method;
    if (join->plan->join.key_count == 0 || method != JOIN_METHOD_AUTO)
        return join->plan->join.key_count == 0 || method == JOIN_METHOD_BROADCAST;
    uint64_t bytes = comm_sum(comm, join_table_bytes(right));
    double copies = (double)comm_sum(comm, spool_rows(right)) * (double)(comm_size(comm) - 1);
    bool fits = !comm_any(comm, bytes > executor_share(join->executor));
    return fits && (bytes <= ALWAYS_BROADCAST_BYTES || 2 * copies <= join->left.plan->estimated_rows);
}

bool join_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    Join join = {executor,
                 plan,
                 sink,
                 join_table_create(executor, plan, sink),
                 comm_alone(),
                 {.plan = plan->inputs[0]},
                 {.plan = plan->inputs[1]},
                 {.memory = executor->runtime->memory}};
    SpoolSink right = spool_sink(spool_for(&join, &join.right));
    bool ok = stage_run(executor, join.right.plan, &right.sink, NULL, error);
    bool broadcasts = ok && should_broadcast(&join, right.spool);
    meter_note_method(executor, broadcasts ? "broadcast" : "partitioned");
    ok = ok &&
         (broadcasts ? run_broadcast(&join, right.spool, filters, error) : run_partitioned(&join, right.spool, error));
    /* A stage of its own: a rank whose sink filled has stopped marking matches, so all must first learn of that. */
    if (ok && keeps_unmatched_right(plan))
        ok = stage_end(executor, sink, join_table_finish(join.table, executor->runtime->comm, error), error);
    spool_destroy(right.spool);
    join_table_destroy(join.table);
    comm_destroy(join.alone);
    arena_release(&join.arena);
    return ok;
}
