/* Table functions: each input row, beside each of the rows that the function makes of it. */
#include "exec/stage.h"

typedef struct Generate {
    Relay relay;
    Call call;
    Arena output;
} Generate;

/* Gives each input row that made nothing a row of its own. `*sources` are then the generated rows, or NO_ROW. */
static bool pad_outer(Generated *generated, size_t input_rows, uint32_t **sources, Arena *arena, Error *error) {
    size_t most = generated->rows + input_rows;
    uint32_t *parents = arena_allocate(arena, 2 * most * sizeof *parents, error);
    if (!parents)
        return false;
    *sources = parents + most;
    size_t count = 0;
    for (uint32_t parent = 0, next = 0; parent < input_rows; parent++) {
        do {
            bool made = next < generated->rows && generated->parents[next] == parent;
            (*sources)[count] = made ? next++ : NO_ROW;
            parents[count++] = parent;
        } while (next < generated->rows && generated->parents[next] == parent);
    }
    generated->rows = count;
    generated->parents = parents;
    return true;
}

static bool push_piece(Generate *generate, const Batch *input, const Generated *generated, const uint32_t *sources,
                       size_t first, Error *error) {
    const Plan *plan = generate->relay.plan;
    size_t kept = plan->generate.kept_count;
    size_t rows = MIN(generated->rows - first, BATCH_ROWS);
    Arena *arena = &generate->output;
    arena_reset(arena);
    Vector *columns = arena_allocate(arena, plan->width * sizeof *columns, error);
    bool ok = columns != NULL;
    for (size_t i = 0; ok && i < kept; i++)
        ok = vector_gather(&input->columns[plan->generate.kept[i]], generated->parents + first, rows, &columns[i],
                           arena, error);
    for (size_t i = kept; ok && i < plan->width; i++) {
        if (sources)
            ok = vector_gather_outer(&generated->columns[i - kept], sources + first, rows, &columns[i], arena, error);
        else
            columns[i] = vector_slice(&generated->columns[i - kept], first);
    }
    return ok && relay_push(&generate->relay, &(Batch){rows, plan->width, columns}, error);
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Generate *generate = (Generate *)sink;
    const GeneratePlan *plan = &generate->relay.plan->generate;
    Arena *arena = &generate->relay.arena;
    arena_reset(arena);
    Vector *arguments = call_arguments(&plan->call, batch, arena, error);
    Generated generated;
    uint32_t *sources = NULL;
    bool ok = arguments &&
              plan->call.binding->table(&generate->call, arguments, batch->rows, &generated, arena, error) &&
              (!plan->is_outer || pad_outer(&generated, batch->rows, &sources, arena, error));
    for (size_t first = 0; ok && first < generated.rows && !sink->is_full; first += BATCH_ROWS)
        ok = push_piece(generate, batch, &generated, sources, first, error);
    return ok;
}

bool generate_run(Executor *executor, const Plan *plan, Sink *sink, const EarlyFilter *filters, Error *error) {
    Generate generate = {relay_make(executor, plan, sink, push),
                         executor_call(executor, plan->generate.call.binding),
                         {.memory = executor->runtime->memory}};
    bool ok = stage_run(executor, plan->inputs[0], &generate.relay.sink,
                        early_filters_below(executor->pool, plan, filters), error);
    arena_release(&generate.relay.arena);
    arena_release(&generate.output);
    return ok;
}
