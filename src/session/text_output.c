#include "session/text_output.h"

#include "exec/exec.h"
#include "partition/key_table.h"
#include "session/definition.h"
#include "session/owned.h"
#include "session/staging.h"
#include "store/partition_name.h"
#include "store/table_writer.h"
#include "text/writer.h"

#include <stdlib.h>

/* Lines wait in memory and files are opened only to add them, so any number of partitions needs one descriptor. */
enum { PARTITION_BUFFER_BYTES = 256 << 10, ALL_BUFFERS_BYTES = 32 << 20 };

typedef struct Outlet {
    const char *folder;
    const char *path; /* of this stage's file; NULL until it has a line */
    char *buffer;
    size_t used;
} Outlet;

typedef struct TextOutput {
    Sink sink;
    Task *task;
    const Table *table;
    StaticKeys keys;
    Staging *staging;
    TextWriter *writer;
    KeyTable *numbers; /* of the dynamic keys; NULL if there are none */
    Arena arena;
    size_t outlet_count;
    Outlet *outlets;
    Strings partitions; /* each outlet's */
    size_t buffered;
    uint64_t stage;
} TextOutput;

const char *text_output_folder(Task *task, const Table *table, const char *partition, Error *error) {
    const Partition *existing = table->definition.partition_width > 0 ? table_partition(table, partition) : NULL;
    const char *folder =
        definition_folder(task->pool, &table->definition, partition, existing ? existing->location : NULL);
    if (!folder) {
        error_set(error, "%s has no LOCATION for new partitions", table->definition.name);
        error_hint(error, "Give it one with ALTER TABLE %s SET LOCATION '...'.", table->definition.name);
    }
    return folder;
}

static bool add_outlet(TextOutput *output, const char *partition, Error *error) {
    if (output->outlet_count == WRITER_MAX_PARTITIONS)
        return error_set(error, "a statement can write at most %d partitions", WRITER_MAX_PARTITIONS);
    Outlet outlet = {.folder = text_output_folder(output->task, output->table, partition, error)};
    if (!outlet.folder)
        return false;
    pool_append(output->task->pool, output->outlets, output->outlet_count, outlet);
    strings_add(output->task->pool, &output->partitions, partition);
    return true;
}

static bool add_dynamic_outlet(TextOutput *output, const Vector *keys, size_t row, Error *error) {
    const TableDefinition *definition = &output->table->definition;
    Pool *pool = output->task->pool;
    Value *values = pool_array(pool, Value, definition->partition_width);
    for (size_t i = 0; i < definition->partition_width; i++)
        values[i] = i < output->keys.count ? output->keys.values[i] : vector_get(&keys[i - output->keys.count], row);
    return add_outlet(
        output, partition_name(pool, table_partition_columns(definition), values, definition->partition_width), error);
}

static bool flush(TextOutput *output, Outlet *outlet, Error *error) {
    bool ok = outlet->used == 0 || owned_append(outlet->path, (Text){outlet->buffer, outlet->used}, error);
    output->buffered -= outlet->used;
    outlet->used = 0;
    return ok;
}

static bool flush_all(TextOutput *output, Error *error) {
    for (size_t i = 0; i < output->outlet_count; i++) {
        if (!flush(output, &output->outlets[i], error))
            return false;
        memory_free(g_steal_pointer(&output->outlets[i].buffer));
    }
    return true;
}

static bool buffer(TextOutput *output, Outlet *outlet, Text bytes, Error *error) {
    const Runtime *runtime = output->task->runtime;
    if (!memory_reserve(runtime->memory, &outlet->buffer, outlet->used + bytes.length + 1, error))
        return false;
    text_copy(outlet->buffer + outlet->used, bytes);
    outlet->used += bytes.length;
    output->buffered += bytes.length;
    if (output->buffered > MIN(memory_limit(runtime->memory) / 16, ALL_BUFFERS_BYTES))
        return flush_all(output, error);
    return outlet->used < tuning_pick(runtime->tuning, PARTITION_BUFFER_BYTES, 20) || flush(output, outlet, error);
}

static bool write_rows(TextOutput *output, Outlet *outlet, const Batch *batch, Error *error) {
    Text bytes;
    if (!outlet->path) {
        outlet->path = staging_add_file(output->staging, outlet->folder, output->stage, "0", "");
        if (!text_writer_header(output->writer, &bytes, error) || !buffer(output, outlet, bytes, error))
            return false;
    }
    return text_writer_rows(output->writer, batch, &bytes, error) && buffer(output, outlet, bytes, error);
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool route(TextOutput *output, const Batch *batch, Error *error) {
    size_t width = table_stored_width(&output->table->definition);
    uint32_t numbers[BATCH_ROWS], rows[BATCH_ROWS];
    uint64_t order[BATCH_ROWS]; /* the outlet's number above the row's */
    if (!key_table_add(output->numbers, batch->columns + width, batch->rows, numbers, error))
        return false;
    for (size_t row = 0; row < batch->rows; row++) {
        if (numbers[row] == output->outlet_count && !add_dynamic_outlet(output, batch->columns + width, row, error))
            return false;
        order[row] = (uint64_t)numbers[row] << 32 | row;
    }
    qsort(order, batch->rows, sizeof *order, compare_words);
    for (size_t next = 0; next < batch->rows;) {
        uint64_t number = order[next] >> 32;
        size_t count = 0;
        while (next < batch->rows && order[next] >> 32 == number)
            rows[count++] = (uint32_t)order[next++];
        Batch part;
        arena_reset(&output->arena);
        if (!batch_gather(&(Batch){batch->rows, width, batch->columns}, rows, count, &part, &output->arena, error) ||
            !write_rows(output, &output->outlets[number], &part, error))
            return false;
    }
    return true;
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    TextOutput *output = (TextOutput *)sink;
    return output->numbers ? route(output, batch, error) : write_rows(output, output->outlets, batch, error);
}

static bool end_stage(Sink *sink, Error *error) {
    TextOutput *output = (TextOutput *)sink;
    for (size_t i = 0; i < output->outlet_count; i++) {
        Outlet *outlet = &output->outlets[i];
        Text footer;
        if (outlet->path && !(text_writer_footer(output->writer, &footer, error) &&
                              buffer(output, outlet, footer, error) && flush(output, outlet, error)))
            return false;
        outlet->path = NULL;
    }
    output->stage++;
    return true;
}

static void add_partitions(const TextOutput *output) {
    Task *task = output->task;
    Strings all = share_gather(task->comm, task->pool, output->partitions), fresh = {0};
    strings_sort(all);
    for (size_t i = 0; i < all.count; i++)
        if ((i == 0 || strcmp(all.items[i], all.items[i - 1]) != 0) && !table_partition(output->table, all.items[i]))
            strings_add(task->pool, &fresh, all.items[i]);
    fresh = share_strings(task->comm, task->pool, fresh);
    for (size_t i = 0; i < fresh.count; i++)
        transaction_add_partition(task_transaction(task), output->table,
                                  partition_spec_parse(task->pool, &output->table->definition, fresh.items[i]), NULL);
}

static bool start(TextOutput *output, bool overwrite, const Plan *plan, Error *error) {
    Task *task = output->task;
    const TableDefinition *definition = &output->table->definition;
    size_t width = table_stored_width(definition);
    TextFormat *format = pool_new(task->pool, TextFormat);
    if (definition_text_format(task->pool, definition, format, error))
        output->writer = text_writer_create(task->runtime->memory, format, definition->columns, width, error);
    if (!comm_agree(task->comm, output->writer != NULL, error))
        return false;
    const char *root = text_output_folder(task, output->table, output->keys.name, error);
    output->staging = root ? staging_create(task, root, overwrite ? STAGING_REPLACE : STAGING_ADD, error) : NULL;
    if (!output->staging)
        return false;
    if (plan->width == width)
        return add_outlet(output, output->keys.name, error) && staging_touch(output->staging, root, error);
    output->numbers = key_table_create(task->runtime->memory, plan->types + width, plan->width - width);
    return true;
}

bool text_output_write(Task *task, const Table *table, StaticKeys keys, bool overwrite, const Plan *plan,
                       Error *error) {
    TextOutput output = {.sink = {.push = push, .end_stage = end_stage},
                         .task = task,
                         .table = table,
                         .keys = keys,
                         .arena = {.memory = task->runtime->memory}};
    bool ok = start(&output, overwrite, plan, error) &&
              exec_run(task->runtime, &task->environment, plan, &output.sink, error);
    if (ok && table->definition.partition_width > 0)
        add_partitions(&output);
    for (size_t i = 0; i < output.outlet_count; i++)
        memory_free(output.outlets[i].buffer);
    arena_release(&output.arena);
    g_clear_pointer(&output.numbers, key_table_destroy);
    g_clear_pointer(&output.writer, text_writer_destroy);
    return ok;
}
