/* Parses a script, and plans and runs its queries with normal and with tiny buffers. Every table is the same few rows,
 * and no file can be named. */
#include "fuzzer.h"

#include "exec/exec.h"
#include "plan/planner.h"
#include "sql/parse.h"

/* A short query can ask for any amount of work, so it is cancelled after this many reports of progress. */
enum { MOST_STEPS = 2000 };

static const char ROWS[] =
    "SELECT * FROM VALUES (1, 2L, 'a', 0), (1, NULL, '', 1), (NULL, -2L, 'ab', 4), (3, 5L, NULL, 1), (0, 0L, '北京', "
    "2),"
    " (2147483647, -9223372036854775807L, '2017-11-25 08:05:09', 3), (1, 2L, 'a', 0) AS t (a, b, s, c)";

typedef struct Run {
    Resolver resolver;
    const AstQuery *rows;
    Runtime *runtime;
    size_t steps;
} Run;

static bool find_table(Resolver *resolver, UNUSED const AstName *name, NamedTable *found, UNUSED Error *error) {
    *found = (NamedTable){.view = ((Run *)resolver)->rows};
    return true;
}

static const Relation *refuse_file(UNUSED Resolver *resolver, const char *path, Error *error) {
    error_set(error, "cannot read %s", path);
    return NULL;
}

static const Relation *refuse_function(Resolver *resolver, const char *name, UNUSED const TableArgument *arguments,
                                       UNUSED size_t count, Error *error) {
    return refuse_file(resolver, name, error);
}

static void count_step(void *context, UNUSED double fraction_done) {
    Run *run = context;
    run->runtime->cancelled = ++run->steps > MOST_STEPS;
}

static bool print_rows(UNUSED Sink *sink, const Batch *batch, UNUSED Error *error) {
    g_assert(batch->rows > 0 && batch->rows <= BATCH_ROWS);
    for (const Vector *column = batch->columns; column < batch->columns + batch->width; column++) {
        const Type *type = column->type;
        g_assert(type->id != TYPE_DECIMAL ||
                 (0 <= type->scale && type->scale <= type->precision && type->precision <= DECIMAL_MAX_PRECISION));
        for (size_t row = 0; row < batch->rows; row++) {
            Value value = vector_get(column, row);
            g_assert(value.is_null || !column->has_range || type_layout(type) != LAYOUT_INTEGER ||
                     (column->range.min <= value.integer && value.integer <= column->range.max));
            fuzzer_print(type, value);
        }
    }
    return true;
}

static void run_statement(Runtime *runtime, Text text) {
    Pool *pool = pool_create();
    Error error;
    const AstStatement *statement = sql_parse(pool, text, &error);
    if (statement && statement->kind == AST_QUERY) {
        Run run = {
            {find_table, refuse_file, refuse_function}, sql_parse(pool, text_of(ROWS), &error)->query, runtime, 0};
        runtime->progress = count_step;
        runtime->context = &run;
        Environment environment = {runtime->memory, "America/New_York", 0, "default", "user", 0};
        const Plan *plan = plan_query(&(Builder){pool, &environment}, &run.resolver, statement->query, &error);
        if (plan && plan_explain(pool, plan)) {
            for (int is_tiny = 0; is_tiny < 2; is_tiny++) {
                runtime->tuning.tiny = is_tiny;
                run.steps = 0;
                exec_run(runtime, &environment, plan, &(Sink){.push = print_rows}, &error);
            }
        }
        runtime->context = NULL;
    }
    pool_destroy(pool);
    g_assert(memory_used(runtime->memory) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text script = {(const char *)data, size};
    Comm *comm = comm_alone();
    Runtime *runtime = runtime_create(comm, FUZZER_MEMORY, ".");
    sql_is_complete(script);
    for (SqlPiece piece = {0}; sql_split(script, piece.next, &piece);)
        run_statement(runtime, (Text){script.data + piece.body, piece.end - piece.body});
    runtime_destroy(runtime);
    comm_destroy(comm);
    return 0;
}
