#include "profile/subject.h"

#include "base/suggest.h"
#include "column/format.h"
#include "exec/exec.h"
#include "profile/tally.h"
#include "sql/parse.h"

#include <inttypes.h>

/* Ample for one column's tally, sketches and read buffers. */
enum { LEAST_COLUMN_BYTES = 256 << 10, MOST_COLUMN_BYTES = 16 << 20, BYTES_PER_ROW = 4 << 10 };

/* Hands each batch to a function, with nested values turned into strings. */
typedef struct Receiver Receiver;
struct Receiver {
    Sink sink;
    bool (*receive)(void *context, const Batch *batch, Error *error);
    void *context;
    Arena arena;
};

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Receiver *receiver = (Receiver *)sink;
    arena_reset(&receiver->arena);
    Vector *columns = arena_allocate(&receiver->arena, batch->width * sizeof *columns, error);
    for (size_t i = 0; columns && i < batch->width; i++) {
        columns[i] = batch->columns[i];
        if (type_is_nested(columns[i].type) &&
            !format_vector(&columns[i], batch->rows, &columns[i], &receiver->arena, error))
            return false;
    }
    return columns && receiver->receive(receiver->context, &(Batch){batch->rows, batch->width, columns}, error);
}

static bool only_compares(const Expression *expression) {
    static const char *const NAMES[] = {"=",   "<>", "<",   "<=",     ">",         ">=", "<=>",
                                        "and", "or", "not", "isnull", "isnotnull", NULL};
    if (expression->kind != EXPRESSION_CALL)
        return true;
    bool result = g_strv_contains(NAMES, expression->binding->function->name);
    for (size_t i = 0; result && i < expression->count; i++)
        result = only_compares(expression->arguments[i]);
    return result;
}

static bool is_cheap_to_scan(const Plan *plan) {
    enum { LARGEST_FILTER = 64 };
    bool result = plan->kind == PLAN_SCAN && plan->scan.relation->is_columnar;
    for (size_t i = 0; result && i < plan->scan.filter_count; i++)
        result = plan->scan.filters[i]->size <= LARGEST_FILTER && only_compares(plan->scan.filters[i]);
    return result;
}

size_t subject_affordable_width(const Subject *subject, int64_t rows) {
    size_t bytes = LEAST_COLUMN_BYTES + (size_t)MIN(rows, MOST_COLUMN_BYTES / BYTES_PER_ROW) * BYTES_PER_ROW;
    return tuning_pick(subject->runtime->tuning, MAX(memory_limit(subject->runtime->memory) / bytes, 1), 2);
}

bool subject_open(Subject *subject, const ProfileRequest *request, Error *error) {
    Pool *pool = request->pool;
    const AstStatement *syntax = request->syntax;
    const AstStatement *pattern = sql_parse(pool, text_of("SELECT * FROM " SUBJECT_TABLE), error);
    if (!pattern)
        return false;
    AstQuery *query = pool_copy(pool, pattern->query, sizeof *query);
    query->from = syntax->from;
    query->where = syntax->where;
    *subject = (Subject){.request = request,
                         .runtime = request->runtime,
                         .pool = pool,
                         .is_root = comm_rank(request->runtime->comm) == 0,
                         .rows = {.name = pattern->query->from->name, .query = query}};
    const Plan *plan = request->plan(request->context, query, error);
    subject->is_cheap_to_scan = plan && is_cheap_to_scan(plan);
    for (size_t i = 0; plan && i < plan->width; i++)
        pool_append(pool, subject->columns, subject->width, ((Field){plan->names[i], plan->types[i]}));
    return plan != NULL;
}

bool subject_find(const Subject *subject, const AstName *name, size_t *column, Error *error) {
    Suggestion suggestion = {.typed = name->name};
    for (*column = 0; *column < subject->width; ++*column) {
        if (strcmp(subject->columns[*column].name, name->name) == 0)
            return true;
        suggestion_offer(&suggestion, subject->columns[*column].name);
    }
    error_set(error, "unknown column %s", name->name);
    suggestion_hint(&suggestion, error);
    return error_at(error, name->position);
}

const Type *subject_read_type(const Subject *subject, size_t column) {
    const Type *type = subject->columns[column].type;
    bool is_printed =
        type_layout(type) == LAYOUT_TEXT || type->id == TYPE_INTERVAL_MONTHS || type->id == TYPE_INTERVAL_TIME;
    return is_printed ? type_of(TYPE_STRING) : type;
}

const Plan *subject_plan(const Subject *subject, const char *sql, Error *error) {
    const AstStatement *syntax = sql_parse(subject->pool, text_of(sql), error);
    const Plan *plan = NULL;
    if (syntax) {
        AstQuery *query = pool_copy(subject->pool, syntax->query, sizeof *query);
        query->with = (AstNamedQueries){1, &subject->rows};
        plan = subject->request->plan(subject->request->context, query, error);
    }
    /* The position would be one in `sql`, which the user has not seen. */
    if (!plan)
        error->position = 0;
    return plan;
}

/* What a scan has to say about its files is said by the first one only. */
static bool run(Subject *subject, const char *sql, bool is_for_root, Receiver receiver, Error *error) {
    Runtime *runtime = subject->runtime;
    const Plan *plan = subject_plan(subject, sql, error);
    if (!plan)
        return false;
    receiver.sink.push = push;
    receiver.arena.memory = runtime->memory;
    __auto_type notice = runtime->notice;
    runtime->notice = subject->has_been_read ? NULL : notice;
    bool ok = (is_for_root ? exec_run_to_root : exec_run)(runtime, subject->request->environment, plan, &receiver.sink,
                                                          error);
    runtime->notice = notice;
    arena_release(&receiver.arena);
    return ok;
}

static const char *select_columns(const Subject *subject, const Reader *readers, size_t count) {
    GString *sql = g_string_new("SELECT ");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(sql, "%s%s", i > 0 ? ", " : "",
                               filter_operand(subject->pool, subject->columns[readers ? readers[i].column : i]));
    return pool_adopt(subject->pool, g_string_free(g_string_append(sql, " FROM " SUBJECT_TABLE), false), g_free);
}

static bool feed_readers(void *context, const Batch *batch, Error *error) {
    const Reader *readers = context;
    for (size_t i = 0; i < batch->width; i++)
        if (!readers[i].take(readers[i].context, &batch->columns[i], batch->rows, error))
            return false;
    return true;
}

bool subject_scan(Subject *subject, const Reader *readers, size_t count, const char *condition, Error *error) {
    const char *sql = pool_printf(subject->pool, "%s WHERE %s", select_columns(subject, readers, count),
                                  condition ? condition : "true");
    bool ok = run(subject, sql, false, (Receiver){.receive = feed_readers, .context = (void *)readers}, error);
    subject->has_been_read = true;
    return ok;
}

typedef struct Counting {
    CountTaker *take;
    void *context;
} Counting;

static bool pass_counts(void *context, const Batch *batch, Error *error) {
    const Counting *counting = context;
    return counting->take(counting->context, &batch->columns[0], batch->columns[1].integers, batch->rows, error);
}

bool subject_count(Subject *subject, size_t column, const char *condition, int64_t least, CountTaker *take,
                   void *context, Error *error) {
    const char *operand = filter_operand(subject->pool, subject->columns[column]);
    const char *sql = pool_printf(
        subject->pool, "SELECT %s, count(*) FROM " SUBJECT_TABLE " WHERE %s GROUP BY %s HAVING count(*) >= %" PRId64,
        operand, condition ? condition : "true", operand, least);
    return run(subject, sql, true, (Receiver){.receive = pass_counts, .context = &(Counting){take, context}}, error);
}

typedef struct Sampling {
    Pool *pool;
    Profile *profile;
} Sampling;

static bool keep_sample(void *context, const Batch *batch, UNUSED Error *error) {
    const Sampling *sampling = context;
    Profile *profile = sampling->profile;
    for (size_t row = 0; row < batch->rows; row++, profile->sample_rows++) {
        for (size_t column = 0; column < batch->width; column++) {
            const Vector *vector = &batch->columns[column];
            Value value = vector_get(vector, row);
            if (!value.is_null)
                value.text = tally_print(sampling->pool, vector->type, value);
            profile->sample[profile->sample_rows * batch->width + column] = value;
        }
    }
    return true;
}

bool subject_sample(Subject *subject, Profile *profile, Error *error) {
    profile->sample = pool_array(subject->pool, Value, PROFILE_SAMPLE_ROWS * subject->width);
    const char *sql =
        pool_printf(subject->pool, "%s LIMIT %d", select_columns(subject, NULL, subject->width), PROFILE_SAMPLE_ROWS);
    Sampling sampling = {subject->pool, profile};
    return run(subject, sql, true, (Receiver){.receive = keep_sample, .context = &sampling}, error);
}

/* The sender offers a size, and the receiver says whether it has room. A rank that has failed still answers. */
static bool send_summary(Comm *comm, size_t to, const Merger *merger, void *summary, bool ok, Arena *arena,
                         Error *error) {
    Text saved = {0};
    ok = ok && merger->save(summary, &saved, arena, error);
    uint64_t size = ok ? saved.length : 0;
    bool is_wanted;
    comm_send(comm, to, &size, sizeof size);
    comm_receive(comm, to, &is_wanted, sizeof is_wanted);
    if (is_wanted)
        comm_send(comm, to, saved.data, saved.length);
    return ok;
}

static bool receive_summary(Comm *comm, size_t from, const Merger *merger, void *summary, bool ok, Arena *arena,
                            Error *error) {
    uint64_t size;
    comm_receive(comm, from, &size, sizeof size);
    char *bytes = ok && size > 0 ? arena_allocate(arena, size, error) : NULL;
    bool is_wanted = bytes != NULL;
    comm_send(comm, from, &is_wanted, sizeof is_wanted);
    if (!is_wanted)
        return ok && size == 0;
    comm_receive(comm, from, bytes, size);
    return merger->merge(summary, (Text){bytes, size}, error);
}

bool subject_merge(const Subject *subject, const Merger *merger, void *summary, Error *error) {
    Comm *comm = subject->runtime->comm;
    size_t rank = comm_rank(comm);
    Arena arena = {.memory = subject->runtime->memory};
    bool ok = true;
    for (size_t step = 1; step < comm_size(comm) && rank % step == 0; step *= 2) {
        if (rank & step)
            ok = send_summary(comm, rank - step, merger, summary, ok, &arena, error);
        else if (rank + step < comm_size(comm))
            ok = receive_summary(comm, rank + step, merger, summary, ok, &arena, error);
        arena_reset(&arena);
    }
    arena_release(&arena);
    return comm_agree(comm, ok, error);
}
