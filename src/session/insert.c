/* INSERT into tables and directories. Those of one statement are committed together. */
#include "session/insert.h"

#include "exec/exec.h"
#include "session/definition.h"
#include "session/lookup.h"
#include "session/paths.h"
#include "session/resolver.h"
#include "session/statements.h"
#include "session/text_output.h"
#include "store/table_writer.h"

typedef struct BoundInsert {
    const Table *table;
    StaticKeys keys;
    const Plan *plan;
} BoundInsert;

InsertTarget insert_target(Task *task, const TableDefinition *definition, StaticKeys keys) {
    size_t stored = table_stored_width(definition), width = definition->width - keys.count;
    Field *columns = pool_array(task->pool, Field, width);
    for (size_t i = 0; i < width; i++)
        columns[i] = definition->columns[i < stored ? i : i + keys.count];
    return (InsertTarget){.table = definition->name, .width = width, .columns = columns};
}

static bool find_listed(const TableDefinition *definition, const InsertTarget *target, const AstName *name,
                        size_t *column, Error *error) {
    if (!lookup_column(definition->columns, definition->width, definition->name, name, column, error))
        return false;
    if (lookup_column(target->columns, target->width, target->table, name, column, error))
        return true;
    error_set(error, "%s has its value in the PARTITION clause, so it cannot be listed too", name->name);
    return error_at(error, name->position);
}

/* The query gives the listed columns, then any dynamic keys that only the PARTITION clause names. The rest is NULL. */
static bool apply_column_list(Task *task, const TableDefinition *definition, const AstInsert *insert,
                              InsertTarget *target, Error *error) {
    const Expression **constants = pool_array(task->pool, const Expression *, target->width);
    for (size_t i = 0; i < target->width; i++)
        constants[i] = expression_constant(&task->builder, target->columns[i].type, VALUE_NULL);
    size_t *order = pool_array(task->pool, size_t, target->width);
    size_t count = 0;
    for (size_t i = 0; i < insert->columns.count + insert->partition.count; i++) {
        const AstPartitionKey *key =
            i < insert->columns.count ? NULL : &insert->partition.items[i - insert->columns.count];
        const AstName *name = key ? &key->column : &insert->columns.items[i];
        size_t column;
        if (key && key->value)
            continue;
        if (!find_listed(definition, target, name, &column, error))
            return false;
        if (constants[column]) {
            order[count++] = column;
        } else if (!key) {
            error_set(error, "column %s is listed twice", name->name);
            return error_at(error, name->position);
        }
        constants[column] = NULL;
    }
    target->constants = constants;
    target->order = order;
    return true;
}

static bool bind_table(Task *task, const AstInsert *insert, BoundInsert *bound, Error *error) {
    bound->table = lookup_base_table(task, &insert->table, "insert into", error);
    if (!bound->table || !partition_spec_static(task, bound->table, &insert->partition, &bound->keys, error))
        return false;
    InsertTarget target = insert_target(task, &bound->table->definition, bound->keys);
    if (insert->columns.count > 0 && !apply_column_list(task, &bound->table->definition, insert, &target, error))
        return false;
    bound->plan = resolver_plan(task, insert->query, &target, error);
    return bound->plan != NULL;
}

/* A directory is written as a text table that no catalog holds. */
static bool bind_directory(Task *task, const AstInsert *insert, BoundInsert *bound, Error *error) {
    Table *table = pool_new(task->pool, Table);
    TableDefinition *definition = &table->definition;
    *definition = (TableDefinition){.kind = TABLE_TEXT, .name = insert->directory};
    definition->location =
        path_resolve(task, insert->directory, insert->is_local ? PATH_LOCAL : PATH_SHARED, insert->position, error);
    if (!definition->location || !definition_add_format(task->pool, &insert->format, &definition->format, error))
        return false;
    if (!definition_says_text(definition)) {
        error_set(error, "skep writes only text to a directory, and not %s",
                  properties_get(definition->format, FORMAT_STORED_AS));
        error_hint(error, "Leave STORED AS out, or insert into a table, which is stored as HDF5.");
        return error_at(error, insert->format.stored_as.position);
    }
    *bound = (BoundInsert){table, {.name = ""}, resolver_plan(task, insert->query, NULL, error)};
    for (size_t i = 0; bound->plan && i < bound->plan->width; i++)
        definition_add_column(task->pool, definition, (Field){bound->plan->names[i], bound->plan->types[i]}, NULL);
    return bound->plan != NULL;
}

static bool bind(Task *task, const AstInsert *insert, BoundInsert *bound, Error *error) {
    return insert->directory ? bind_directory(task, insert, bound, error) : bind_table(task, insert, bound, error);
}

const Plan *insert_plan(Task *task, const AstInsert *insert, Error *error) {
    BoundInsert bound;
    return bind(task, insert, &bound, error) ? bound.plan : NULL;
}

bool insert_write(Task *task, const Table *table, StaticKeys keys, bool overwrite, const Plan *plan, Error *error) {
    if (table->definition.kind == TABLE_TEXT)
        return text_output_write(task, table, keys, overwrite, plan, error);
    WriteRequest request = {table, keys.count, keys.values, overwrite};
    TableWriter *writer = table_writer_create(task_transaction(task), &request, error);
    uint64_t rows;
    bool ok = writer && exec_run(task->runtime, &task->environment, plan, table_writer_sink(writer), error) &&
              table_writer_finish(writer, &rows, error);
    table_writer_destroy(writer);
    return ok;
}

static bool is_spared(const AstInsert *insert, const BoundInsert *bound) {
    return insert->if_not_exists && bound->keys.count > 0 && table_partition(bound->table, bound->keys.name);
}

/* All are bound before any runs, so that a slip in the last does not waste the work of the first. */
bool insert_rows(Task *task, Error *error) {
    AstInserts inserts = task->syntax->inserts;
    BoundInsert *all = pool_array(task->pool, BoundInsert, inserts.count);
    for (size_t i = 0; i < inserts.count; i++)
        if (!bind(task, &inserts.items[i], &all[i], error))
            return false;
    for (size_t i = 0; i < inserts.count; i++) {
        const AstInsert *insert = &inserts.items[i];
        if (is_spared(insert, &all[i]))
            runtime_notice(task->runtime, NOTICE_INFORMATION, "partition %s of %s exists, and is left as it is",
                           all[i].keys.name, insert->table.name);
        else if (!insert_write(task, all[i].table, all[i].keys, insert->is_overwrite, all[i].plan, error))
            return false;
    }
    return true;
}
