/* Reads a relation: each filter's columns for the rows that are left, and the other columns last. */
#include "exec/meter.h"
#include "expression/evaluator.h"

/* An early filter that drops too little is rested for more and more batches, up to this many. */
enum { LONGEST_REST = 256 };

typedef struct Step {
    size_t width;
    size_t *columns; /* positions in the request */
    Evaluator *evaluator;
    const EarlyFilter *early;
    size_t rest;
    size_t rest_left;
} Step;

typedef struct Scan {
    Executor *executor;
    const Plan *plan;
    Source *source;
    size_t step_count;
    Step *steps;
    size_t *last_use; /* per column, the last step that needs it, or step_count for an output */
    bool has_source_failed;
    Arena arena;
    /* The rows of this batch that are left, and the columns read so far; `type` is NULL in the others. */
    size_t rows;
    const uint32_t *selection;
    Vector *columns;
} Scan;

static void add_column(size_t column, void *context) {
    Scan *scan = context;
    Step *step = &scan->steps[scan->step_count];
    pool_append(scan->executor->pool, step->columns, step->width, column);
    scan->last_use[column] = scan->step_count;
}

static void plan_steps(Scan *scan, const EarlyFilter *filters) {
    const ScanPlan *plan = &scan->plan->scan;
    size_t count = plan->filter_count;
    for (const EarlyFilter *filter = filters; filter; filter = filter->next)
        count++;
    scan->steps = pool_array(scan->executor->pool, Step, count);
    for (size_t i = 0; i < plan->filter_count; i++, scan->step_count++) {
        scan->steps[i].evaluator = evaluator_create(scan->executor->environment, &plan->filters[i], 1);
        expression_visit_columns(plan->filters[i], add_column, scan);
    }
    for (const EarlyFilter *filter = filters; filter; filter = filter->next, scan->step_count++) {
        scan->steps[scan->step_count].early = filter;
        for (size_t i = 0; i < filter->width; i++)
            add_column(plan->outputs[filter->columns[i]], scan);
    }
    for (size_t i = 0; i < scan->plan->width; i++)
        scan->last_use[plan->outputs[i]] = scan->step_count;
}

static const Vector *read_columns(Scan *scan, const size_t *columns, size_t count, Error *error) {
    Vector *vectors = arena_allocate(&scan->arena, count * sizeof *vectors, error);
    for (size_t i = 0; vectors && i < count; i++) {
        Vector *column = &scan->columns[columns[i]];
        if (!column->type && !scan->source->read(scan->source, scan->plan->scan.request.columns[columns[i]],
                                                 scan->selection, scan->rows, column, error))
            return NULL;
        vectors[i] = *column;
    }
    return vectors;
}

static bool keep_rows(Scan *scan, size_t step, uint32_t *kept, size_t count, Error *error) {
    if (count == scan->rows)
        return true;
    scan->rows = count;
    for (size_t i = 0; count > 0 && i < scan->plan->scan.request.column_count; i++)
        if (scan->columns[i].type && scan->last_use[i] > step &&
            !vector_gather(&scan->columns[i], kept, count, &scan->columns[i], &scan->arena, error))
            return false;
    for (size_t i = 0; scan->selection && i < count; i++)
        kept[i] = scan->selection[kept[i]];
    scan->selection = kept;
    return true;
}

static bool run_step(Scan *scan, size_t index, Error *error) {
    Step *step = &scan->steps[index];
    if (step->rest_left > 0) {
        step->rest_left--;
        return true;
    }
    const Vector *vectors = read_columns(scan, step->columns, step->width, error);
    uint32_t *kept = vectors ? arena_allocate(&scan->arena, BATCH_ROWS * sizeof *kept, error) : NULL;
    size_t count;
    if (!kept)
        return false;
    if (step->evaluator) {
        Batch batch = {scan->rows, scan->plan->scan.request.column_count, scan->columns};
        return evaluator_select(step->evaluator, &batch, kept, &count, error) &&
               keep_rows(scan, index, kept, count, error);
    }
    if (!step->early->select(step->early->context, vectors, scan->rows, kept, &count, error))
        return false;
    step->rest_left = step->rest = count > scan->rows / 2 ? MIN(2 * step->rest + 1, LONGEST_REST) : 0;
    return keep_rows(scan, index, kept, count, error);
}

/* The rows before a bad one matter only if they could be all that a LIMIT wants. */
static size_t count_sound_rows(const Scan *scan) {
    if (!scan->source->has_bad_row)
        return scan->rows;
    size_t rows = 0;
    while (scan->executor->quota && rows < scan->rows &&
           (scan->selection ? scan->selection[rows] : rows) < scan->source->bad_row)
        rows++;
    return rows;
}

static bool scan_batch(Scan *scan, Sink *sink, Error *error) {
    arena_reset(&scan->arena);
    scan->selection = NULL;
    for (size_t i = 0; i < scan->plan->scan.request.column_count; i++)
        scan->columns[i].type = NULL;
    for (size_t i = 0; i < scan->step_count && scan->rows > 0; i++)
        if (!run_step(scan, i, error))
            return false;
    if (scan->rows == 0)
        return true;
    const Vector *outputs = read_columns(scan, scan->plan->scan.outputs, scan->plan->width, error);
    size_t rows = count_sound_rows(scan);
    return outputs && (rows == 0 || sink->push(sink, &(Batch){rows, scan->plan->width, outputs}, error));
}

static bool scan_all(Scan *scan, Sink *sink, Error *error) {
    Runtime *runtime = scan->executor->runtime;
    while (!sink->is_full) {
        runtime->fraction_done = scan->source->fraction_done;
        if (!runtime_continues(runtime, error))
            return false;
        if (!scan->source->next(scan->source, &scan->rows, error)) {
            scan->has_source_failed = error->kind == ERROR_GENERAL;
            return false;
        }
        if (scan->rows == 0)
            break;
        if (!scan_batch(scan, sink, error))
            return false;
    }
    return true;
}

/* Collective. One rank alone would have stopped before a fault that lies past the last row of a LIMIT. */
static bool is_past_limit(const Scan *scan, const Quota *quota) {
    return comm_sum_before(scan->executor->runtime->comm, quota->taken) + quota->taken >= quota->wanted;
}

bool scan_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    const Relation *relation = plan->scan.relation;
    Source *source = relation->open(relation, &plan->scan.request, error);
    if (!source)
        return false;
    size_t width = plan->scan.request.column_count;
    Scan scan = {executor,
                 plan,
                 source,
                 .last_use = pool_array(executor->pool, size_t, width),
                 .arena.memory = executor->runtime->memory,
                 .columns = pool_array(executor->pool, Vector, width)};
    plan_steps(&scan, filters);
    bool ok = scan_all(&scan, sink, error);
    if (executor->quota && is_past_limit(&scan, executor->quota) && scan.has_source_failed)
        ok = true;
    ok = stage_end(executor, sink, ok, error);
    executor->runtime->fraction_done = -1;
    meter_add(executor, MEASURE_BYTES_READ, source->bytes_read);
    if (ok && source->finish)
        source->finish(source);
    for (size_t i = 0; i < plan->scan.filter_count; i++)
        evaluator_destroy(scan.steps[i].evaluator);
    arena_release(&scan.arena);
    source->destroy(source);
    return ok;
}
