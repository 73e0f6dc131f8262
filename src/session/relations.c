#include "session/relations.h"

#include "session/definition.h"
#include "session/owned.h"
#include "store/table_scan.h"

typedef struct TaskRelation {
    Relation relation;
    Task *task;
    const Table *table;
    TextScan scan;
} TaskRelation;

static TaskRelation *create(Task *task, Relation relation) {
    TaskRelation *self = pool_new(task->pool, TaskRelation);
    *self = (TaskRelation){.relation = relation, .task = task};
    return self;
}

static Source *open_stored(const Relation *relation, const ScanRequest *request, Error *error) {
    const TaskRelation *self = (const TaskRelation *)relation;
    PartitionList partitions;
    if (!partition_spec_prune(self->task, self->table, request->partition_filter, &partitions, error))
        return NULL;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (size_t p = 0; p < partitions.count; p++)
        for (size_t i = 0; i < partitions.items[p]->file_count; i++)
            g_ptr_array_add(files, (void *)partitions.items[p]->files[i]);
    TableScanRequest scan = {.table = self->table,
                             .file_count = files->len,
                             .files = (const DataFile *const *)files->pdata,
                             .bounds_count = request->bounds_count,
                             .bounds = request->bounds};
    return table_scan_open(self->task->skep->catalog, &scan);
}

static Source *open_text(Task *task, TextScan scan, Error *error) {
    bool *inserted = pool_array(task->pool, bool, scan.list.count);
    if (!comm_agree(task->comm, !task_is_root(task) || owned_find_inserted(task->pool, scan.list, inserted, error),
                    error))
        return NULL;
    comm_broadcast(task->comm, 0, inserted, scan.list.count * sizeof *inserted);
    scan.has_only_rows = scan.format.is_bare ? NULL : inserted;
    return text_source_open(task->runtime, &scan, error);
}

static Source *open_listed(const Relation *relation, UNUSED const ScanRequest *request, Error *error) {
    const TaskRelation *self = (const TaskRelation *)relation;
    return open_text(self->task, self->scan, error);
}

bool relation_list_files(Task *task, const Table *table, PartitionList partitions, TextFiles *out, Error *error) {
    const TableDefinition *definition = &table->definition;
    const char **folders = pool_array(task->pool, const char *, partitions.count);
    for (size_t p = 0; p < partitions.count; p++)
        folders[p] =
            definition_folder(task->pool, definition, partitions.items[p]->name, partitions.items[p]->location);
    TextFiles *lists = pool_array(task->pool, TextFiles, partitions.count);
    if (!text_files_list(task->runtime, task->pool, folders, partitions.count, lists, error))
        return error_prefix(error, "table %s: ", definition->name);
    *out = (TextFiles){0};
    for (size_t p = 0; p < partitions.count; p++) {
        for (size_t i = 0; i < lists[p].count; i++) {
            lists[p].files[i].constants = partitions.items[p]->values;
            pool_append(task->pool, out->files, out->count, lists[p].files[i]);
        }
    }
    return true;
}

static Source *open_text_table(const Relation *relation, const ScanRequest *request, Error *error) {
    const TaskRelation *self = (const TaskRelation *)relation;
    Task *task = self->task;
    if (self->table->partition_count == 0)
        runtime_notice(task->runtime, NOTICE_WARNING,
                       "%s has no partitions, and so no rows; MSCK REPAIR TABLE or ALTER TABLE ... ADD PARTITION "
                       "adds them",
                       relation->name);
    PartitionList partitions;
    TextScan scan = self->scan;
    if (!partition_spec_prune(task, self->table, request->partition_filter, &partitions, error) ||
        !relation_list_files(task, self->table, partitions, &scan.list, error))
        return NULL;
    return open_text(task, scan, error);
}

static TextScan blank_scan(const Task *task, const char *name) {
    return (TextScan){.name = name,
                      .bad_values_are_null = settings_is(task->skep->settings, SETTING_BAD_VALUES, "null")};
}

bool relation_start_scan(Task *task, const TableDefinition *definition, TextScan *scan, Error *error) {
    *scan = blank_scan(task, definition->name);
    scan->width = definition->width;
    scan->columns = definition->columns;
    scan->constant_width = definition->partition_width;
    return definition_text_format(task->pool, definition, &scan->format, error);
}

/* Only one partition is listed for the estimate, since a query may want few of many. If its files are missing, that
 * is an error only once they are read. */
static bool prepare_text_table(TaskRelation *self, Error *error) {
    const Table *table = self->table;
    if (!relation_start_scan(self->task, &table->definition, &self->scan, error))
        return false;
    self->relation.open = open_text_table;
    self->relation.has_file_names = true;
    if (table->partition_count == 0)
        return true;
    const Partition *sample = table->partitions[table->partition_count / 2];
    if (!relation_list_files(self->task, table, (PartitionList){1, &sample}, &self->scan.list, &(Error){0}))
        return true;
    self->relation.estimated_rows =
        text_files_estimate_rows(self->task->runtime, self->scan.list) * (double)table->partition_count;
    if (table->definition.partition_width == 0)
        self->relation.open = open_listed;
    return true;
}

bool relation_check_location(Task *task, const TableDefinition *definition, Error *error) {
    TextFiles list;
    if (definition->kind != TABLE_STORED || !definition->location ||
        !text_files_list(task->runtime, task->pool, &definition->location, 1, &list, &(Error){0}) || list.count == 0)
        return true;
    g_autofree char *format = g_ascii_strup(properties_get(definition->format, FORMAT_STORED_AS), -1);
    error_set(error, "table %s is STORED AS %s, and skep cannot read %s files in place, such as %s", definition->name,
              format, format, list.files[0].path);
    return error_hint(error, "skep reads only text at a LOCATION, and no ORC or Parquet. Export the rows as text and "
                             "declare it STORED AS TEXTFILE, or leave the LOCATION out to have skep store the table.");
}

const Relation *relation_of_table(Task *task, const Table *table, Error *error) {
    const TableDefinition *definition = &table->definition;
    TaskRelation *self = create(task, (Relation){.name = definition->name,
                                                 .width = definition->width,
                                                 .columns = definition->columns,
                                                 .partition_width = definition->partition_width,
                                                 .is_columnar = definition->kind != TABLE_TEXT,
                                                 .estimated_rows = (double)table->rows,
                                                 .open = open_stored});
    self->table = table;
    bool ok = definition->kind == TABLE_TEXT ? prepare_text_table(self, error)
                                             : relation_check_location(task, definition, error);
    return ok ? &self->relation : NULL;
}

const Relation *relation_of_text(Task *task, const TextScan *scan) {
    TaskRelation *self = create(
        task, (Relation){.name = scan->name, .width = scan->width, .columns = scan->columns, .open = open_listed});
    self->scan = *scan;
    self->relation.has_file_names = true;
    self->relation.estimated_rows = text_files_estimate_rows(task->runtime, scan->list);
    return &self->relation;
}

const Relation *relation_of_path(Task *task, const char *path, const TextOverrides *overrides, Error *error) {
    TextScan scan = blank_scan(task, path);
    if (!text_files_list(task->runtime, task->pool, &path, 1, &scan.list, error) ||
        !text_infer(task->runtime, task->pool, overrides, &scan, error))
        return NULL;
    return relation_of_text(task, &scan);
}
