#include "session/result.h"

#include "column/format.h"
#include "exec/exec.h"

typedef struct Delivery {
    Sink sink;
    const SkepHandler *handler;
    SkepResult result;
    bool has_begun;
} Delivery;

static bool call(Delivery *delivery, bool (*callback)(void *, SkepResult *), const Batch *batch, Error *error) {
    if (!callback)
        return true;
    Error reason = {.kind = ERROR_CLOSED, .message = "the reader of the result went away"};
    delivery->result.batch = batch;
    delivery->result.error = &reason;
    bool ok = callback(delivery->handler->context, &delivery->result);
    delivery->result.error = NULL;
    if (!ok)
        *error = reason;
    return ok;
}

/* Waits for the first rows or the end, so that a query which fails early prints no header. */
static bool begin(Delivery *delivery, Error *error) {
    bool is_first = !delivery->has_begun;
    delivery->has_begun = true;
    return !is_first || call(delivery, delivery->handler->result_begin, NULL, error);
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    Delivery *delivery = (Delivery *)sink;
    return begin(delivery, error) && call(delivery, delivery->handler->result_rows, batch, error);
}

static Delivery delivery_start(Task *task, const Field *columns, size_t width) {
    return (Delivery){
        .sink = {.push = push},
        .handler = &task->skep->handler,
        .result = {.width = width, .columns = columns, .pool = task->pool, .arena = {.memory = task->runtime->memory}}};
}

static bool delivery_finish(Task *task, Delivery *delivery, bool ok, Error *error) {
    ok = ok && begin(delivery, error) && call(delivery, delivery->handler->result_end, NULL, error);
    arena_release(&delivery->result.arena);
    return comm_agree(task->comm, ok, error);
}

bool result_send_plan(Task *task, const Plan *plan, Error *error) {
    Field *columns = pool_array(task->pool, Field, plan->width);
    for (size_t i = 0; i < plan->width; i++)
        columns[i] = (Field){plan->names[i], plan->types[i]};
    Delivery delivery = delivery_start(task, columns, plan->width);
    bool ok = exec_run_to_root(task->runtime, &task->environment, plan, &delivery.sink, error);
    return delivery_finish(task, &delivery, ok, error);
}

Listing listing_start(Task *task, const char *names) {
    Listing listing = {.task = task};
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **word = words; *word; word++)
        pool_append(task->pool, listing.columns, listing.width,
                    ((Field){pool_string(task->pool, *word), type_of(TYPE_STRING)}));
    return listing;
}

void listing_add_row(Listing *listing, const char *const *cells, size_t count) {
    for (size_t i = 0; i < listing->width; i++)
        pool_append(listing->task->pool, listing->cells, listing->count,
                    text_of(i < count && cells[i] ? cells[i] : ""));
}

void listing_add_lines(Listing *listing, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        const char *line = pool_copy(listing->task->pool, lines, length);
        listing_add(listing, line);
        lines += length + (lines[length] == '\n');
    }
}

bool listing_send(const Listing *listing, Error *error) {
    Task *task = listing->task;
    size_t width = listing->width;
    size_t rows = width ? listing->count / width : 0;
    Vector *vectors = pool_array(task->pool, Vector, width);
    for (size_t column = 0; column < width; column++)
        vectors[column] = (Vector){type_of(TYPE_STRING), .texts = pool_array(task->pool, Text, MIN(rows, BATCH_ROWS))};
    Delivery delivery = delivery_start(task, listing->columns, width);
    delivery.result.is_listing = true;
    delivery.result.profile = listing->profile;
    bool ok = true;
    for (size_t first = 0; ok && first < rows; first += BATCH_ROWS) {
        Batch batch = {MIN(rows - first, BATCH_ROWS), width, vectors};
        for (size_t cell = 0; cell < batch.rows * width; cell++)
            vectors[cell % width].texts[cell / width] = listing->cells[first * width + cell];
        ok = push(&delivery.sink, &batch, error);
    }
    return delivery_finish(task, &delivery, ok, error);
}

size_t skep_result_column_count(const SkepResult *result) {
    return result->width;
}

const char *skep_result_column_name(const SkepResult *result, size_t column) {
    return result->columns[column].name;
}

const char *skep_result_column_type(const SkepResult *result, size_t column) {
    return type_name(result->pool, result->columns[column].type);
}

SkepKind skep_result_column_kind(const SkepResult *result, size_t column) {
    const Type *type = result->columns[column].type;
    if (type->id == TYPE_BOOLEAN)
        return SKEP_KIND_BOOLEAN;
    if (type_is_integer(type))
        return SKEP_KIND_INTEGER;
    if (type_layout(type) == LAYOUT_REAL)
        return SKEP_KIND_REAL;
    return type_is_string(type) || type->id == TYPE_BINARY ? SKEP_KIND_TEXT : SKEP_KIND_OTHER;
}

size_t skep_result_row_count(const SkepResult *result) {
    return result->batch ? result->batch->rows : 0;
}

bool skep_result_is_null(const SkepResult *result, size_t column, size_t row) {
    return vector_is_null(&result->batch->columns[column], row);
}

const int64_t *skep_result_integers(const SkepResult *result, size_t column) {
    SkepKind kind = skep_result_column_kind(result, column);
    bool is_integral = kind == SKEP_KIND_INTEGER || kind == SKEP_KIND_BOOLEAN;
    return result->batch && is_integral ? result->batch->columns[column].integers : NULL;
}

const double *skep_result_reals(const SkepResult *result, size_t column) {
    bool is_real = skep_result_column_kind(result, column) == SKEP_KIND_REAL;
    return result->batch && is_real ? result->batch->columns[column].reals : NULL;
}

const char *skep_result_text(SkepResult *result, size_t column, size_t row, size_t *length) {
    const Type *type = result->columns[column].type;
    Value value = vector_get(&result->batch->columns[column], row);
    arena_reset(&result->arena);
    char *text = arena_reserve(&result->arena, format_bound(type, value), result->error);
    *length = text ? (size_t)(format_value(text, type, value) - text) : 0;
    return text;
}

bool skep_result_fail(SkepResult *result, const char *message) {
    return error_set(result->error, "%s", message);
}
