/* The operators that hold no rows: filters, projections, UNION ALL and VALUES. */
#include "exec/stage.h"
#include "expression/evaluator.h"

typedef struct Computing {
    Relay relay;
    Evaluator *evaluator;
} Computing;

static bool run_computing(Computing computing, const EarlyFilter *filters, Error *error) {
    Relay *relay = &computing.relay;
    bool ok = stage_run(relay->executor, relay->plan->inputs[0], &relay->sink, filters, error);
    evaluator_destroy(computing.evaluator);
    arena_release(&relay->arena);
    return ok;
}

static bool push_filter(Sink *sink, const Batch *batch, Error *error) {
    Computing *filter = (Computing *)sink;
    Arena *arena = &filter->relay.arena;
    arena_reset(arena);
    uint32_t *selection = arena_allocate(arena, BATCH_ROWS * sizeof *selection, error);
    size_t count;
    Batch kept = *batch;
    return selection && evaluator_select(filter->evaluator, batch, selection, &count, error) &&
           (count == batch->rows || batch_gather(batch, selection, count, &kept, arena, error)) &&
           relay_push(&filter->relay, &kept, error);
}

bool filter_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    Evaluator *evaluator = evaluator_create(executor->environment, &plan->filter, 1);
    return run_computing((Computing){relay_make(executor, plan, sink, push_filter), evaluator}, filters, error);
}

static bool push_lists(Sink *sink, const Batch *batch, Error *error) {
    Computing *lists = (Computing *)sink;
    const Plan *plan = lists->relay.plan;
    Batch all;
    bool ok = evaluator_run(lists->evaluator, batch, &all, error);
    for (size_t i = 0; ok && i < plan->lists.count; i++)
        ok = relay_push(&lists->relay, &(Batch){batch->rows, plan->width, all.columns + i * plan->width}, error);
    return ok;
}

bool lists_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    Evaluator *evaluator =
        evaluator_create(executor->environment, plan->lists.expressions, plan->lists.count * plan->width);
    return run_computing((Computing){relay_make(executor, plan, sink, push_lists), evaluator},
                         early_filters_below(executor->pool, plan, filters), error);
}

bool union_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    for (size_t i = 0; i < plan->input_count; i++)
        if (!stage_run(executor, plan->inputs[i], sink, filters, error))
            return false;
    return true;
}

/* All but volatile expressions were folded to constants, so an evaluator is rarely needed. */
static bool set_value(Executor *executor, const Expression *const *expression, Vector *column, size_t row,
                      Error *error) {
    if ((*expression)->kind == EXPRESSION_CONSTANT) {
        vector_set(column, row, (*expression)->value);
        return true;
    }
    Evaluator *evaluator = evaluator_create(executor->environment, expression, 1);
    Batch result;
    bool ok = evaluator_run(evaluator, &(Batch){.rows = 1}, &result, error);
    if (ok)
        vector_set(column, row, value_copy(executor->pool, column->type, vector_get(result.columns, 0)));
    evaluator_destroy(evaluator);
    return ok;
}

static bool push_values(Relay *relay, size_t first, size_t rows, Error *error) {
    const Plan *plan = relay->plan;
    arena_reset(&relay->arena);
    Vector *columns = arena_allocate(&relay->arena, plan->width * sizeof *columns, error);
    bool ok = columns != NULL;
    for (size_t i = 0; ok && i < plan->width; i++) {
        ok = vector_allocate_nullable(&columns[i], plan->types[i], rows, &relay->arena, error);
        for (size_t row = 0; ok && row < rows; row++)
            ok = set_value(relay->executor, &plan->lists.expressions[(first + row) * plan->width + i], &columns[i], row,
                           error);
        if (ok && !memchr(columns[i].nulls, 1, rows))
            columns[i].nulls = NULL;
    }
    return ok && relay_push(relay, &(Batch){rows, plan->width, columns}, error);
}

bool values_run(Executor *executor, const Plan *plan, Sink *sink, UNUSED const EarlyFilter *filters, Error *error) {
    Relay relay = relay_make(executor, plan, sink, NULL);
    size_t count = comm_rank(executor->runtime->comm) == 0 ? plan->lists.count : 0;
    size_t step = tuning_batch_rows(executor->runtime->tuning);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += step)
        ok = push_values(&relay, first, MIN(step, count - first), error);
    arena_release(&relay.arena);
    return stage_end(executor, sink, ok, error);
}
