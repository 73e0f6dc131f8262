#include "session/loader.h"

#include "exec/exec.h"
#include "session/insert.h"
#include "session/paths.h"
#include "session/relations.h"
#include "store/table_writer.h"

/* Takes batches whose last column is the id of each row's loaded file. */
typedef struct OriginSink {
    Sink sink;
    TableWriter *writer;
    Vector *columns;
} OriginSink;

bool loader_start(Task *task, const Table *table, Loader *loader, Contents *found, Error *error) {
    const AstStatement *syntax = task->syntax;
    *loader = (Loader){.task = task, .table = table};
    *found = (Contents){0};
    if (!partition_spec_static(task, table, &syntax->partition, &loader->keys, error))
        return false;
    const char *path =
        path_resolve(task, syntax->path, syntax->is_local ? PATH_LOCAL : PATH_SHARED, syntax->path_position, error);
    return (path && contents_list(task, path, found, error)) || error_at(error, syntax->path_position);
}

void loader_add(Loader *loader, Content *content, uint64_t start) {
    Task *task = loader->task;
    LoadedFile file = {.path = content->path,
                       .partition = loader->keys.name,
                       .size = content->whole.size,
                       .modified = content->status.modified,
                       .head_hash = content_head(content),
                       .hash = content->whole.hash};
    Value *origin = pool_new(task->pool, Value);
    origin->integer = (int64_t)transaction_put_loaded(task_transaction(task), loader->table, &file);
    pool_append(task->pool, loader->contents.items, loader->contents.count, content);
    if (start < content->whole.size)
        pool_append(task->pool, loader->files.files, loader->files.count,
                    ((TextFile){content->path, content->status.size, start, origin, content->status.modified}));
}

void loader_rename(const Loader *loader, const LoadedFile *file, const char *path) {
    LoadedFile renamed = *file;
    renamed.path = path;
    transaction_put_loaded(task_transaction(loader->task), loader->table, &renamed);
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    OriginSink *self = (OriginSink *)sink;
    Sink *next = table_writer_sink(self->writer);
    size_t width = batch->width - 1;
    const Vector *origins = &batch->columns[width];
    for (size_t first = 0, end; first < batch->rows; first = end) {
        end = origins->is_constant ? batch->rows : first + 1;
        while (end < batch->rows && origins->integers[end] == origins->integers[first])
            end++;
        for (size_t i = 0; i < width; i++)
            self->columns[i] = vector_slice(&batch->columns[i], first);
        table_writer_set_origin(self->writer, (uint64_t)origins->integers[first]);
        if (!next->push(next, &(Batch){end - first, width, self->columns}, error))
            return false;
    }
    return true;
}

static bool end_stage(Sink *sink, Error *error) {
    Sink *next = table_writer_sink(((OriginSink *)sink)->writer);
    return !next->end_stage || next->end_stage(next, error);
}

static const Plan *plan_scan(Task *task, const Relation *relation) {
    size_t *columns = pool_array(task->pool, size_t, relation->width);
    const Type **types = pool_array(task->pool, const Type *, relation->width);
    const char **names = pool_array(task->pool, const char *, relation->width);
    for (size_t i = 0; i < relation->width; i++) {
        columns[i] = i;
        types[i] = relation->columns[i].type;
        names[i] = relation->columns[i].name;
    }
    Plan *plan = pool_new(task->pool, Plan);
    *plan = (Plan){.kind = PLAN_SCAN,
                   .width = relation->width,
                   .types = types,
                   .names = names,
                   .estimated_rows = relation->estimated_rows,
                   .scan = {relation, {.column_count = relation->width, .columns = columns}, .outputs = columns}};
    return plan;
}

static const Plan *plan_files(const Loader *loader, Error *error) {
    Task *task = loader->task;
    TextScan scan;
    if (!relation_start_scan(task, &loader->table->definition, &scan, error))
        return NULL;
    InsertTarget target = insert_target(task, &loader->table->definition, loader->keys);
    Field *columns = pool_array(task->pool, Field, target.width + 1);
    memcpy(columns, target.columns, target.width * sizeof *columns);
    columns[target.width] = (Field){"origin", type_of(TYPE_BIGINT)};
    scan.columns = columns;
    scan.width = target.width + 1;
    scan.constant_width = 1;
    scan.list = loader->files;
    return plan_scan(task, relation_of_text(task, &scan));
}

bool loader_write(const Loader *loader, bool overwrite, uint64_t *rows, Error *error) {
    Task *task = loader->task;
    *rows = 0;
    if (loader->files.count == 0 && !overwrite && (loader->keys.count == 0 || loader->contents.count == 0))
        return contents_check_unmoved(task, loader->contents, error);
    const Plan *plan = plan_files(loader, error);
    WriteRequest request = {loader->table, loader->keys.count, loader->keys.values, overwrite};
    TableWriter *writer = plan ? table_writer_create(task_transaction(task), &request, error) : NULL;
    if (!writer)
        return false;
    OriginSink sink = {{.push = push, .end_stage = end_stage}, writer, pool_array(task->pool, Vector, plan->width)};
    bool ok = exec_run(task->runtime, &task->environment, plan, &sink.sink, error) &&
              table_writer_finish(writer, rows, error);
    table_writer_destroy(writer);
    /* If a file moved meanwhile, that is the better explanation of a failure, too. */
    return contents_check_unmoved(task, loader->contents, error) && ok;
}
