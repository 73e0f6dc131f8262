/* DROP TABLE, DROP VIEW, DROP MODEL, DROP PARTITION and TRUNCATE. */
#include "session/drop.h"

#include "session/definition.h"
#include "session/lookup.h"
#include "session/staging.h"
#include "session/statements.h"

static bool owns_its_text(const TableDefinition *definition) {
    const char *purge = properties_get(definition->properties, "external.table.purge");
    return !definition_is_external(definition) || (purge && g_ascii_strcasecmp(purge, "true") == 0);
}

static bool clear_folders(Task *task, const Table *table, PartitionList partitions, StagingMode mode, Error *error) {
    Staging *staging = staging_create(task, NULL, mode, error);
    bool ok = staging != NULL;
    for (size_t i = 0; ok && i < partitions.count; i++) {
        const Partition *partition = partitions.items[i];
        ok = staging_touch(
            staging, definition_folder(task->pool, &table->definition, partition->name, partition->location), error);
    }
    return ok;
}

bool drop_text(Task *task, const Table *table, PartitionList partitions, Error *error) {
    return table->definition.kind != TABLE_TEXT || !owns_its_text(&table->definition) ||
           clear_folders(task, table, partitions, STAGING_REMOVE, error);
}

void drop_load_history(Task *task, const Table *table, PartitionList partitions) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < partitions.count; i++)
        g_hash_table_add(names, (void *)partitions.items[i]->name);
    for (size_t i = 0; i < table->loaded_count; i++)
        if (g_hash_table_contains(names, table->loaded[i]->partition))
            transaction_forget_loaded(task_transaction(task), table, table->loaded[i]->id);
}

/* As in Hive, it is no error to drop what does not exist. */
static bool drop(Task *task, TableKind wanted, Error *error) {
    const AstName *name = &task->syntax->name;
    if (!task_read_catalog(task, error))
        return false;
    const Table *table = lookup_existing(task, name);
    if (!table) {
        if (!task->syntax->if_exists)
            runtime_notice(task->runtime, NOTICE_WARNING, "there is no %s to drop", name->name);
        return true;
    }
    const char *kind = lookup_kind_name(table->definition.kind);
    if (strcmp(kind, lookup_kind_name(wanted)) != 0) {
        g_autofree char *keyword = g_ascii_strup(kind, -1);
        error_set(error, "%s is a %s", name->name, kind);
        error_hint(error, "Use DROP %s.", keyword);
        return task->syntax->if_exists || error_at(error, name->position);
    }
    transaction_drop_table(task_transaction(task), table);
    return drop_text(task, table, partition_spec_all(table), error);
}

bool drop_table(Task *task, Error *error) {
    return drop(task, TABLE_STORED, error);
}

bool drop_view(Task *task, Error *error) {
    return drop(task, TABLE_VIEW, error);
}

bool drop_model(Task *task, Error *error) {
    return drop(task, TABLE_MODEL, error);
}

bool drop_partitions(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *table = lookup_base_table(task, &syntax->name, "drop partitions of", error);
    if (!table)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    PartitionList dropped = {0};
    for (size_t i = 0; i < syntax->partitions.count; i++) {
        PartitionList matched;
        if (!partition_spec_match(task, table, &syntax->partitions.items[i], &matched, error))
            return false;
        if (matched.count == 0 && !syntax->if_exists)
            runtime_notice(task->runtime, NOTICE_WARNING, "%s has no such partition to drop", syntax->name.name);
        for (size_t p = 0; p < matched.count; p++)
            if (g_hash_table_add(seen, (void *)matched.items[p]))
                partition_list_add(task->pool, &dropped, matched.items[p]);
    }
    for (size_t p = 0; p < dropped.count; p++)
        transaction_drop_partition(task_transaction(task), table, dropped.items[p]);
    return drop_text(task, table, dropped, error);
}

static bool truncate_text(Task *task, const Table *table, PartitionList partitions, Error *error) {
    if (owns_its_text(&table->definition))
        return clear_folders(task, table, partitions, STAGING_REPLACE, error);
    error_set(error, "cannot truncate %s, which is EXTERNAL", table->definition.name);
    error_hint(error, "Its files are not the table's to remove. INSERT OVERWRITE replaces those that skep wrote.");
    return error_at(error, task->syntax->name.position);
}

bool drop_rows(Task *task, Error *error) {
    const AstPartition *clause = &task->syntax->partition;
    const Table *table = lookup_base_table(task, &task->syntax->name, "truncate", error);
    PartitionList partitions;
    if (!table || !partition_spec_require(task, table, clause, &partitions, error))
        return false;
    if (table->definition.kind == TABLE_TEXT)
        return truncate_text(task, table, partitions, error);
    Transaction *transaction = task_transaction(task);
    if (clause->count > 0) {
        for (size_t i = 0; i < partitions.count; i++)
            transaction_truncate(transaction, table, partitions.items[i]);
        drop_load_history(task, table, partitions);
        return true;
    }
    transaction_truncate(transaction, table, NULL);
    for (size_t i = 0; i < table->loaded_count; i++)
        transaction_forget_loaded(transaction, table, table->loaded[i]->id);
    return true;
}
