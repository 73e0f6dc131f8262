#include "exec/meter.h"

#include "exec/exec.h"
#include "partition/spill.h"
#include "plan/planner.h"

typedef struct Reading {
    int64_t measures[MEASURE_COUNT];
    unsigned collectives;
    const char *method;
} Reading;

struct Meter {
    Runtime *runtime;
    GHashTable *readings; /* by plan node */
    Reading *current;
    int64_t last[MEASURE_COUNT];
};

/* Stands between an operator and the one above it. */
typedef struct Probe {
    Sink sink;
    Meter *meter;
    Reading *below;
    Reading *above;
    Sink *next;
} Probe;

static void switch_to(Meter *meter, Reading *reading) {
    Runtime *runtime = meter->runtime;
    int64_t now[MEASURE_COUNT] = {[MEASURE_MICROSECONDS] = g_get_monotonic_time(),
                                  [MEASURE_BYTES_SENT] = (int64_t)comm_bytes_sent(runtime->comm),
                                  [MEASURE_BYTES_SPILLED] = (int64_t)spill_bytes_written(runtime->spill)};
    int64_t *measures = meter->current->measures;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        measures[i] += now[i] - meter->last[i];
        meter->last[i] = now[i];
    }
    measures[MEASURE_MEMORY] = MAX(measures[MEASURE_MEMORY], (int64_t)memory_peak(runtime->memory));
    memory_forget_peak(runtime->memory);
    meter->current->collectives |= comm_take_collectives(runtime->comm);
    meter->current = reading;
}

static bool come_back(Probe *probe, bool ok) {
    switch_to(probe->meter, probe->below);
    probe->sink.is_full = probe->next->is_full;
    return ok;
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Probe *probe = (Probe *)sink;
    probe->below->measures[MEASURE_ROWS] += (int64_t)batch->rows;
    switch_to(probe->meter, probe->above);
    return come_back(probe, probe->next->push(probe->next, batch, error));
}

static bool end_stage(Sink *sink, Error *error) {
    Probe *probe = (Probe *)sink;
    switch_to(probe->meter, probe->above);
    return come_back(probe, !probe->next->end_stage || probe->next->end_stage(probe->next, error));
}

static Reading *reading_of(Meter *meter, const Plan *plan) {
    if (!g_hash_table_contains(meter->readings, plan))
        g_hash_table_insert(meter->readings, (void *)plan, g_new0(Reading, 1));
    return g_hash_table_lookup(meter->readings, plan);
}

bool meter_run(Executor *executor, Operator *run, const Plan *plan, Sink *sink, const EarlyFilter *filters,
               Error *error) {
    Meter *meter = executor->meter;
    Probe probe = {{push, end_stage, sink->is_full}, meter, reading_of(meter, plan), meter->current, sink};
    switch_to(meter, probe.below);
    bool ok = run(executor, plan, &probe.sink, filters, error);
    switch_to(meter, probe.above);
    return ok;
}

void meter_add(Executor *executor, Measure measure, uint64_t amount) {
    if (executor->meter)
        executor->meter->current->measures[measure] += (int64_t)amount;
}

void meter_note_method(Executor *executor, const char *method) {
    if (executor->meter)
        executor->meter->current->method = method;
}

static void print_amount(GString *out, Measure measure, double amount) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    bool is_time = measure == MEASURE_MICROSECONDS;
    g_string_append(
        out, g_ascii_formatd(digits, sizeof digits, is_time ? "%.1f" : "%.0f", is_time ? amount / 1000 : amount));
}

/* Collective. */
static void print_reading(GString *out, Comm *comm, const Reading *reading) {
    static const char *const NAMES[] = {"rows", "ms", "read", "sent", "spilled", "memory"};
    Reading least = *reading, total = *reading, most = *reading;
    comm_reduce(comm, REDUCE_MIN, least.measures, MEASURE_COUNT);
    comm_reduce(comm, REDUCE_SUM, total.measures, MEASURE_COUNT);
    comm_reduce(comm, REDUCE_MAX, most.measures, MEASURE_COUNT);
    for (Measure i = 0; i < MEASURE_COUNT; i++) {
        if (i > MEASURE_MICROSECONDS && most.measures[i] == 0)
            continue;
        g_string_append_printf(out, " %s=", NAMES[i]);
        print_amount(out, i, (double)least.measures[i]);
        print_amount(g_string_append_c(out, '/'), i, (double)total.measures[i] / (double)comm_size(comm));
        print_amount(g_string_append_c(out, '/'), i, (double)most.measures[i]);
    }
    if (reading->method)
        g_string_append_printf(out, " method=%s", reading->method);
    for (Collective i = 0; i < COLLECTIVE_COUNT; i++)
        if (reading->collectives & 1U << i)
            g_string_append_printf(out, " %s", comm_collective_name(i));
}

/* `lines` are those of plan_explain(), which visits the nodes in the same order. Returns those that are left. */
static const char *print_plan(GString *out, Meter *meter, const Plan *plan, const char *lines) {
    const char *end = strchr(lines, '\n');
    g_string_append_len(out, lines, end + 1 - lines);
    g_string_append_printf(out, "%*s|", (int)strspn(lines, " ") + 2, "");
    print_reading(out, meter->runtime->comm, reading_of(meter, plan));
    g_string_append_c(out, '\n');
    lines = end + 1;
    for (size_t i = 0; i < plan->input_count; i++)
        lines = print_plan(out, meter, plan->inputs[i], lines);
    return lines;
}

static bool discard(UNUSED Sink *sink, UNUSED const Batch *batch, UNUSED Error *error) {
    return true;
}

const char *exec_analyze(Runtime *runtime, const Environment *environment, const Plan *plan, Pool *pool, Error *error) {
    Reading outside = {0};
    g_autoptr(GHashTable) readings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Meter meter = {runtime, readings, &outside, {0}};
    Executor executor = {runtime, environment, pool, .meter = &meter};
    if (!stage_run(&executor, plan, &(Sink){.push = discard}, NULL, error))
        return NULL;
    GString *out = g_string_new(NULL);
    print_plan(out, &meter, plan, plan_explain(pool, plan));
    g_string_append_printf(out, "Figures are least/mean/most over %zu rank%s; sizes are in bytes.\n",
                           comm_size(runtime->comm), comm_size(runtime->comm) == 1 ? "" : "s");
    return pool_adopt(pool, g_string_free(out, false), g_free);
}
