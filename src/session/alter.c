/* ALTER TABLE and ALTER VIEW, but for what concerns partitions alone. */
#include "session/alter.h"

#include "session/definition.h"
#include "session/lookup.h"
#include "session/partition_spec.h"
#include "session/paths.h"
#include "session/statements.h"

static bool apply(Task *task, const Table *table, const TableDefinition *definition, Error *error) {
    return (definition_check(task->pool, definition, error) &&
            transaction_alter_table(task_transaction(task), table, definition, error)) ||
           error_at(error, task->syntax->name.position);
}

bool alter_rename(Task *task, Error *error) {
    const AstName *name = &task->syntax->new_name;
    const Table *table = lookup_table(task, &task->syntax->name, error);
    if (!table || !lookup_database(task, lookup_home(task, name), name->position, error))
        return false;
    if (lookup_existing(task, name)) {
        error_set(error, "%s exists already", name->name);
        error_hint(error, "Drop it first, or choose another name.");
        return error_at(error, name->position);
    }
    TableDefinition definition = table->definition;
    definition.database = lookup_home(task, name);
    definition.name = name->name;
    return apply(task, table, &definition, error);
}

static TableDefinition without_columns(const Table *table) {
    TableDefinition definition = table->definition;
    definition.width = 0;
    definition.columns = NULL;
    definition.comments = NULL;
    return definition;
}

static void keep_columns(Task *task, const Table *table, size_t first, size_t end, TableDefinition *definition) {
    for (size_t i = first; i < end; i++)
        definition_add_column(task->pool, definition, table->definition.columns[i],
                              definition_comment(&table->definition, i));
}

static void add_new_columns(Task *task, const char *default_comment, TableDefinition *definition) {
    for (size_t i = 0; i < task->syntax->columns.count; i++) {
        const AstColumn *column = &task->syntax->columns.items[i];
        definition_add_column(task->pool, definition, (Field){column->name.name, column->type},
                              column->comment ? column->comment : default_comment);
    }
}

static bool set_columns(Task *task, bool keeps_old, Error *error) {
    const Table *table = lookup_base_table(task, &task->syntax->name, "change the columns of", error);
    if (!table)
        return false;
    size_t stored = table_stored_width(&table->definition);
    TableDefinition definition = without_columns(table);
    keep_columns(task, table, 0, keeps_old ? stored : 0, &definition);
    add_new_columns(task, NULL, &definition);
    keep_columns(task, table, stored, table->definition.width, &definition);
    return apply(task, table, &definition, error);
}

bool alter_add_columns(Task *task, Error *error) {
    return set_columns(task, true, error);
}

bool alter_replace_columns(Task *task, Error *error) {
    return set_columns(task, false, error);
}

/* The changed column goes before the old column with the number `*place`. */
static bool find_place(Task *task, const Table *table, size_t column, size_t *place, Error *error) {
    const AstStatement *syntax = task->syntax;
    const TableDefinition *old = &table->definition;
    *place = syntax->is_first ? 0 : column;
    if (syntax->after.name &&
        !lookup_column(old->columns, table_stored_width(old), old->name, &syntax->after, place, error))
        return false;
    *place += syntax->after.name != NULL;
    if (table->rows == 0 || *place == column || *place == column + 1)
        return true;
    error_set(error, "%s has stored rows, so its columns cannot change places", old->name);
    error_hint(error, "Copy the rows to a new table with CREATE TABLE ... AS SELECT.");
    return error_at(error, syntax->column.position);
}

bool alter_change_column(Task *task, Error *error) {
    const Table *table = lookup_base_table(task, &task->syntax->name, "change the columns of", error);
    if (!table)
        return false;
    const TableDefinition *old = &table->definition;
    size_t column, place;
    if (!lookup_column(old->columns, old->width, old->name, &task->syntax->column, &column, error))
        return false;
    if (column >= table_stored_width(old)) {
        error_set(error, "partition column %s cannot be changed", old->columns[column].name);
        return error_at(error, task->syntax->column.position);
    }
    if (!find_place(task, table, column, &place, error))
        return false;
    TableDefinition definition = without_columns(table);
    for (size_t i = 0; i <= old->width; i++) {
        if (i == place)
            add_new_columns(task, definition_comment(old, column), &definition);
        if (i != column && i < old->width)
            keep_columns(task, table, i, i + 1, &definition);
    }
    return apply(task, table, &definition, error);
}

bool alter_set_properties(Task *task, Error *error) {
    const Table *table = lookup_table(task, &task->syntax->name, error);
    if (!table)
        return false;
    TableDefinition definition = table->definition;
    definition.properties = definition_merge(task->pool, definition.properties, task->syntax->properties);
    return apply(task, table, &definition, error);
}

bool alter_unset_properties(Task *task, Error *error) {
    const Table *table = lookup_table(task, &task->syntax->name, error);
    if (!table)
        return false;
    for (size_t i = 0; !task->syntax->if_exists && i < task->syntax->properties.count; i++) {
        const AstProperty *property = &task->syntax->properties.items[i];
        if (!properties_get(table->definition.properties, property->key)) {
            error_set(error, "%s has no property %s", table->definition.name, property->key);
            error_hint(error, "UNSET TBLPROPERTIES IF EXISTS accepts that.");
            return error_at(error, property->position);
        }
    }
    return alter_set_properties(task, error);
}

bool alter_set_format(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *table = lookup_base_table(task, &syntax->name, "set the format of", error);
    if (!table)
        return false;
    if (syntax->partition.count > 0) {
        error_set(error, "all partitions of a table have the table's format");
        error_hint(error, "Leave the PARTITION clause out, or declare a second table for the other files.");
        return error_at(error, syntax->partition.position);
    }
    TableDefinition definition = table->definition;
    if (!definition_add_format(task->pool, &syntax->format, &definition.format, error))
        return false;
    if (definition.location && definition_says_text(&definition) != (definition.kind == TABLE_TEXT)) {
        error_set(error, "%s has a LOCATION, so it cannot change between text and another format", definition.name);
        error_hint(error, "Copy the rows to a new table with CREATE TABLE ... AS SELECT.");
        return error_at(error, syntax->name.position);
    }
    return apply(task, table, &definition, error);
}

const Table *alter_into_text(Task *task, const Table *table, const char *location, Error *error) {
    TableDefinition definition = table->definition;
    if (definition.kind == TABLE_TEXT)
        return table;
    bool is_empty = definition.partition_width > 0 ? table->partition_count == 0 : table->rows == 0;
    if (!is_empty || !definition_says_text(&definition)) {
        error_set(error, "%s is stored as HDF5 in the warehouse, so it can have no files elsewhere", definition.name);
        error_hint(error, "Use LOAD DATA, or declare a text table with a LOCATION to read files in place.");
        error_at(error, task->syntax->name.position);
        return NULL;
    }
    definition.kind = TABLE_TEXT;
    definition.location = location;
    Transaction *transaction = task_transaction(task);
    /* As an overwrite of what was read, this conflicts with an insert that another job makes meanwhile. */
    transaction_note_read(transaction, table);
    transaction_truncate(transaction, table, NULL);
    transaction_drop_table(transaction, table);
    return transaction_create_table(transaction, &definition, error);
}

static bool move_partition(Task *task, const Table *table, const char *location, Error *error) {
    StaticKeys keys;
    PartitionList existing;
    if (!partition_spec_whole(task, table, &task->syntax->partition, &keys, error) ||
        !partition_spec_require(task, table, &task->syntax->partition, &existing, error) ||
        !alter_into_text(task, table, NULL, error))
        return false;
    transaction_add_partition(task_transaction(task), table, keys.values, location);
    return true;
}

bool alter_set_location(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *table = lookup_base_table(task, &syntax->name, "set the location of", error);
    const char *location =
        table ? path_resolve(task, syntax->location, PATH_SHARED, syntax->path_position, error) : NULL;
    if (!location)
        return false;
    if (syntax->partition.count > 0)
        return move_partition(task, table, location, error);
    if (table->definition.kind != TABLE_TEXT)
        return alter_into_text(task, table, location, error) != NULL;
    /* As in Hive, the partitions that exist stay where they are. */
    for (size_t i = 0; table->definition.partition_width > 0 && i < table->partition_count; i++) {
        const Partition *partition = table->partitions[i];
        transaction_add_partition(
            task_transaction(task), table, partition->values,
            definition_folder(task->pool, &table->definition, partition->name, partition->location));
    }
    TableDefinition definition = table->definition;
    definition.location = location;
    return apply(task, table, &definition, error);
}
