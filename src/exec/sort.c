#include "exec/sort.h"

#include "base/hash.h"
#include "partition/partitions.h"

enum { CACHED_BYTES = 24 << 20, RANGE_BYTES = 4 << 20, SAMPLES_PER_RANGE = 16, FEW_ROWS = 4096 };

/* Rows on their way into ranges. Range i ends with splitter i. */
typedef struct Splitter {
    Sink sink;
    Ordering ordering;
    RowSet *samples;
    size_t count;
    uint32_t *rows;     /* of the splitters among the samples */
    uint64_t *prefixes; /* filled up to a power of two */
    size_t turn;
    Partitions *ranges;
} Splitter;

typedef struct Sampler {
    Sink sink;
    Spool *samples;
    uint64_t gap;
    uint64_t next; /* counted from the coming batch */
    Arena arena;
} Sampler;

static uint64_t sorting_bytes(const Spool *rows) {
    return spool_decoded_bytes(rows) + spool_rows(rows) * ORDER_BYTES_PER_ROW;
}

static bool push_sampler(Sink *sink, const Batch *batch, Error *error) {
    Sampler *sampler = (Sampler *)sink;
    uint32_t rows[BATCH_ROWS];
    size_t count = 0;
    /* The steps are uneven, so that they cannot fall in with a period of the data. */
    for (; sampler->next < batch->rows;
         sampler->next += 1 + hash_word(spool_rows(sampler->samples) + count) % (2 * sampler->gap - 1))
        rows[count++] = (uint32_t)sampler->next;
    sampler->next -= batch->rows;
    arena_reset(&sampler->arena);
    Batch sample;
    return count == 0 || (batch_gather(batch, rows, count, &sample, &sampler->arena, error) &&
                          spool_append(sampler->samples, &sample, error));
}

static bool take_samples(Runtime *runtime, Spool *rows, uint64_t gap, Spool *samples, Error *error) {
    Sampler sampler = {{.push = push_sampler}, samples, MAX(gap, 1), gap / 2, {.memory = runtime->memory}};
    bool ok = spool_replay(rows, &sampler.sink, error);
    arena_release(&sampler.arena);
    return ok;
}

static bool choose_splitters(Splitter *splitter, Memory *memory, Spool *samples, Error *error) {
    if (!spool_load(samples, splitter->samples, error))
        return false;
    const Batch *all = row_set_rows(splitter->samples);
    uint32_t *order = order_rows(splitter->ordering, all, memory, error);
    if (!order)
        return false;
    size_t ranges = partitions_count(splitter->ranges);
    size_t padded = (size_t)1 << g_bit_storage(ranges);
    splitter->count = all->rows > 0 ? ranges - 1 : 0;
    splitter->rows = g_new(uint32_t, ranges);
    splitter->prefixes = memset(g_new(uint64_t, padded), 0xff, padded * sizeof(uint64_t));
    SortKey key = splitter->ordering.keys[0];
    for (size_t i = 0; i < splitter->count; i++) {
        splitter->rows[i] = order[(i + 1) * all->rows / ranges];
        Vector value = vector_slice(&all->columns[key.column], splitter->rows[i]);
        order_prefixes(key, &value, 1, &splitter->prefixes[i]);
    }
    memory_free(order);
    return true;
}

/* The first splitter from `low` on that does not come before the row, or with `past_equal`, that comes after it. */
static size_t search(const Splitter *splitter, const Batch *batch, size_t row, uint64_t prefix, size_t low,
                     bool past_equal) {
    const Vector *samples = row_set_rows(splitter->samples)->columns;
    for (size_t high = splitter->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (splitter->prefixes[middle] == prefix &&
            order_compare(splitter->ordering, samples, splitter->rows[middle], batch->columns, row) < past_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool push_splitter(Sink *sink, const Batch *batch, Error *error) {
    Splitter *splitter = (Splitter *)sink;
    uint64_t prefixes[BATCH_ROWS];
    uint32_t targets[BATCH_ROWS] = {0};
    SortKey key = splitter->ordering.keys[0];
    order_prefixes(key, &batch->columns[key.column], batch->rows, prefixes);
    for (uint32_t step = 1U << g_bit_storage(splitter->count) >> 1; step > 0; step /= 2)
        for (size_t row = 0; row < batch->rows; row++)
            targets[row] += step & -(uint32_t)(splitter->prefixes[targets[row] + step - 1] < prefixes[row]);
    /* Rows equal to several splitters take their ranges in turn, so that one repeated key is spread too. */
    splitter->turn++;
    for (size_t row = 0; row < batch->rows; row++) {
        if (splitter->prefixes[targets[row]] != prefixes[row])
            continue;
        size_t first = search(splitter, batch, row, prefixes[row], targets[row], false);
        size_t last = search(splitter, batch, row, prefixes[row], first, true);
        targets[row] = (uint32_t)(first + splitter->turn % (last - first + 1));
    }
    return partitions_append(splitter->ranges, batch, targets, error);
}

/* Moves `rows` into `ranges`. If `comm` has several ranks, it is collective, and they all use the same splitters. */
static bool split(Runtime *runtime, Comm *comm, Spool *rows, Ordering ordering, Partitions *ranges, Error *error) {
    Spool *samples = spool_create(runtime, spool_types(rows), spool_width(rows));
    Splitter splitter = {{.push = push_splitter},
                         ordering,
                         row_set_create(runtime->memory, spool_types(rows), spool_width(rows)),
                         .turn = (size_t)(hash_word(comm_rank(comm)) >> 32),
                         .ranges = ranges};
    size_t count = partitions_count(ranges);
    uint64_t gap = comm_sum(comm, spool_rows(rows)) / (count * SAMPLES_PER_RANGE);
    bool ok = count == 1 || (comm_agree(comm, take_samples(runtime, rows, gap, samples, error), error) &&
                             (comm_size(comm) == 1 || spool_broadcast(samples, error)));
    ok = ok && choose_splitters(&splitter, runtime->memory, samples, error) &&
         spool_consume(rows, &splitter.sink, error);
    spool_destroy(samples);
    row_set_destroy(splitter.samples);
    g_free(splitter.rows);
    g_free(splitter.prefixes);
    return comm_agree(comm, ok, error);
}

static bool sort_in_memory(Runtime *runtime, Spool *rows, Ordering ordering, Sink *sink, Error *error) {
    RowSet *set = row_set_create(runtime->memory, spool_types(rows), spool_width(rows));
    const Batch *all = row_set_rows(set);
    bool ok = spool_load(rows, set, error);
    spool_clear(rows);
    uint32_t *order = ok ? order_rows(ordering, all, runtime->memory, error) : NULL;
    Arena arena = {.memory = runtime->memory};
    ok = order != NULL;
    for (size_t first = 0; ok && first < all->rows && !sink->is_full; first += BATCH_ROWS) {
        Batch batch;
        arena_reset(&arena);
        ok = batch_gather(all, order + first, MIN(all->rows - first, BATCH_ROWS), &batch, &arena, error) &&
             sink->push(sink, &batch, error);
    }
    arena_release(&arena);
    memory_free(order);
    row_set_destroy(set);
    return ok;
}

static size_t range_count(const Executor *executor, uint64_t bytes) {
    return MIN(bytes / CLAMP(executor_share(executor) / 4, 1, RANGE_BYTES) + 2,
               partitions_fan_out(executor->runtime, 1));
}

/* Ranges are cut again only while that makes them smaller than `enclosing_rows`. */
static bool sort_within(Executor *executor, Spool *rows, uint64_t enclosing_rows, Ordering ordering, Sink *sink,
                        Error *error) {
    Runtime *runtime = executor->runtime;
    uint64_t count = rows ? spool_rows(rows) : 0;
    bool ok = true;
    if (count == 0 || sink->is_full) {
    } else if (ordering.count == 0) {
        ok = spool_consume(rows, sink, error);
    } else if (count == enclosing_rows || sorting_bytes(rows) <= MIN(CACHED_BYTES, executor_share(executor))) {
        ok = sort_in_memory(runtime, rows, ordering, sink, error);
    } else {
        Partitions *ranges = partitions_create(runtime, spool_types(rows), spool_width(rows),
                                               range_count(executor, sorting_bytes(rows)));
        Comm *alone = comm_alone();
        ok = split(runtime, alone, rows, ordering, ranges, error) && partitions_seal(ranges, error);
        comm_destroy(alone);
        for (size_t i = 0; ok && i < partitions_count(ranges); i++)
            ok = sort_within(executor, partitions_take(ranges, i), count, ordering, sink, error);
        partitions_destroy(ranges);
    }
    spool_destroy(rows);
    return ok;
}

bool sort_spool(Executor *executor, Spool *rows, Ordering ordering, Sink *sink, Error *error) {
    return sort_within(executor, rows, 0, ordering, sink, error);
}

static bool sort_across_ranks(Executor *executor, Spool *rows, Ordering ordering, Sink *sink, Error *error) {
    Runtime *runtime = executor->runtime;
    size_t ranks = comm_size(runtime->comm);
    /* Ranks differ in the memory they have left, and must cut the same ranges. */
    int64_t per_rank = (int64_t)range_count(executor, comm_sum(runtime->comm, sorting_bytes(rows)) / ranks);
    comm_reduce(runtime->comm, REDUCE_MAX, &per_rank, 1);
    bool is_few = comm_sum(runtime->comm, spool_rows(rows)) <= tuning_pick(runtime->tuning, FEW_ROWS, 2);
    size_t count = is_few ? 1 : MIN((size_t)per_rank * ranks, partitions_fan_out(runtime, 0));
    Partitions *ranges = partitions_create(runtime, spool_types(rows), spool_width(rows), count);
    bool ok = split(runtime, runtime->comm, rows, ordering, ranges, error) && partitions_exchange(ranges, error);
    spool_destroy(rows);
    for (size_t i = 0; ok && i < count; i++)
        ok = sort_spool(executor, partitions_take(ranges, i), ordering, sink, error);
    partitions_destroy(ranges);
    return ok;
}

bool sort_input(Executor *executor, const Plan *input, const TopRows *top, Sink *sink, Error *error) {
    if (top->ordering.count == 0)
        return stage_run(executor, input, sink, NULL, error);
    SpoolSink rows = spool_sink(spool_create(executor->runtime, input->types, input->width));
    if (!top_rows_run(executor, input, top, &rows.sink, error)) {
        spool_destroy(rows.spool);
        return false;
    }
    bool is_alone = comm_size(executor->runtime->comm) == 1;
    return stage_end(executor, sink,
                     (is_alone ? sort_spool : sort_across_ranks)(executor, rows.spool, top->ordering, sink, error),
                     error);
}

bool sort_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    TopRows top = {.ordering = {plan->sort.key_count, plan->sort.keys}, .limit = plan->sort.limit};
    return sort_input(executor, plan->inputs[0], &top, sink, error);
}
