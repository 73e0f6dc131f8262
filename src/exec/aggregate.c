/* GROUP BY. Each list of DISTINCT arguments is a grouping of its own, by the keys and the arguments together, so one
 * hot key is still spread over all ranks. Its groups then feed the main grouping. */
#include "exec/grouping.h"

typedef struct Distinct {
    Sink sink; /* takes its finished groups */
    const ColumnCall *first_call;
    GroupShape shape;
    size_t *columns;
    Vector *vectors;
    ColumnCall *calls; /* what its groups feed */
    Grouping *grouping;
    Grouping *main;
} Distinct;

typedef struct Aggregate {
    Sink sink;
    Grouping *main;
    bool feeds_main;
    size_t distinct_count;
    Distinct *distincts;
} Aggregate;

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Aggregate *aggregate = (Aggregate *)sink;
    for (size_t i = 0; i < aggregate->distinct_count; i++) {
        Distinct *distinct = &aggregate->distincts[i];
        for (size_t j = 0; j < distinct->shape.key_count; j++)
            distinct->vectors[j] = batch->columns[distinct->columns[j]];
        if (!grouping_add(distinct->grouping, &(Batch){batch->rows, distinct->shape.key_count, distinct->vectors},
                          error))
            return false;
    }
    return !aggregate->feeds_main || grouping_add(aggregate->main, batch, error);
}

static bool push_distinct(Sink *sink, const Batch *batch, Error *error) {
    Distinct *distinct = (Distinct *)sink;
    return grouping_add_for(distinct->main, batch, distinct->calls, error);
}

static bool same_arguments(const ColumnCall *a, const ColumnCall *b) {
    size_t count = a->binding->count;
    return count == b->binding->count && memcmp(a->arguments, b->arguments, count * sizeof *a->arguments) == 0;
}

static Distinct *distinct_for(Aggregate *aggregate, Pool *pool, const Plan *plan, const ColumnCall *call) {
    for (size_t i = 0; i < aggregate->distinct_count; i++)
        if (same_arguments(aggregate->distincts[i].first_call, call))
            return &aggregate->distincts[i];
    size_t keys = plan->aggregate.key_count;
    size_t width = keys + call->binding->count;
    size_t *columns = pool_array(pool, size_t, width);
    const Type **types = pool_array(pool, const Type *, width);
    for (size_t i = 0; i < width; i++) {
        columns[i] = i < keys ? i : call->arguments[i - keys];
        types[i] = plan->inputs[0]->types[columns[i]];
    }
    Distinct *distinct = &aggregate->distincts[aggregate->distinct_count++];
    *distinct = (Distinct){{.push = push_distinct},
                           call,
                           group_shape(pool, types, width, NULL, 0),
                           columns,
                           pool_array(pool, Vector, width),
                           .calls = pool_array(pool, ColumnCall, plan->aggregate.call_count)};
    return distinct;
}

/* Returns the calls that the input feeds directly. */
static const ColumnCall *divide_calls(Aggregate *aggregate, Pool *pool, const Plan *plan) {
    const AggregatePlan *shape = &plan->aggregate;
    ColumnCall *direct = pool_array(pool, ColumnCall, shape->call_count);
    aggregate->distincts = pool_array(pool, Distinct, shape->call_count);
    aggregate->feeds_main = shape->call_count == 0;
    for (size_t i = 0; i < shape->call_count; i++) {
        const ColumnCall *call = &shape->calls[i];
        if (!call->is_distinct) {
            direct[i] = *call;
            aggregate->feeds_main = true;
            continue;
        }
        size_t *arguments = pool_array(pool, size_t, call->binding->count);
        for (size_t j = 0; j < call->binding->count; j++)
            arguments[j] = shape->key_count + j;
        distinct_for(aggregate, pool, plan, call)->calls[i] = (ColumnCall){call->binding, arguments, false};
    }
    return direct;
}

bool aggregate_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    const Plan *input = plan->inputs[0];
    Comm *comm = executor->runtime->comm;
    Aggregate aggregate = {.sink.push = push};
    const ColumnCall *direct = divide_calls(&aggregate, executor->pool, plan);
    GroupShape shape = group_shape(executor->pool, input->types, plan->aggregate.key_count, plan->aggregate.calls,
                                   plan->aggregate.call_count);
    double rows = input->estimated_rows / (double)comm_size(comm);
    size_t share = executor_share(executor) / MAX(aggregate.distinct_count, 1);
    aggregate.main = grouping_create(executor, &shape, input->types, input->width, direct, rows, share);
    for (size_t i = 0; i < aggregate.distinct_count; i++) {
        Distinct *distinct = &aggregate.distincts[i];
        distinct->main = aggregate.main;
        distinct->grouping = grouping_create(executor, &distinct->shape, distinct->shape.saved_types,
                                             distinct->shape.key_count, NULL, rows, share);
    }
    bool ok = stage_run(executor, input, &aggregate.sink, NULL, error);
    for (size_t i = 0; i < aggregate.distinct_count; i++) {
        Distinct *distinct = &aggregate.distincts[i];
        ok = ok && comm_agree(comm, grouping_finish(distinct->grouping, &distinct->sink, error), error);
        grouping_destroy(distinct->grouping);
    }
    bool finished = ok && grouping_finish(aggregate.main, sink, error);
    grouping_destroy(aggregate.main);
    return ok && stage_end(executor, sink, finished, error);
}
