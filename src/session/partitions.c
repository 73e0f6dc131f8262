/* ADD and RENAME PARTITION, MSCK REPAIR, CONCATENATE and ANALYZE. */
#include "session/alter.h"
#include "session/definition.h"
#include "session/lookup.h"
#include "session/paths.h"
#include "session/result.h"
#include "session/statements.h"
#include "session/text_output.h"
#include "store/partition_name.h"
#include "store/rewrite.h"

static bool refuse_existing(const Table *table, StaticKeys keys, const AstPartition *clause, Error *error) {
    error_set(error, "%s has the partition %s already", table->definition.name, keys.name);
    return error_at(error, clause->position);
}

/* A text partition with no location of its own gets its folder, so that it reads as empty until files come. */
static bool add_partition(Task *task, const Table *table, const AstPartition *clause, Error *error) {
    StaticKeys keys;
    if (!partition_spec_whole(task, table, clause, &keys, error))
        return false;
    if (table_partition(table, keys.name)) {
        refuse_existing(table, keys, clause, error);
        return task->syntax->if_not_exists || error_hint(error, "ADD IF NOT EXISTS PARTITION accepts that.");
    }
    const char *location = clause->location;
    if (location && table->definition.location && !g_path_is_absolute(location) && !strchr(location, ':'))
        location = pool_printf(task->pool, "file://%s/%s", table->definition.location, location);
    if (location && !(location = path_resolve(task, location, PATH_SHARED, clause->position, error)))
        return false;
    transaction_add_partition(task_transaction(task), table, keys.values, location);
    if (location || table->definition.kind != TABLE_TEXT)
        return true;
    const char *folder = text_output_folder(task, table, keys.name, error);
    if (folder && task_is_root(task) && g_file_test(table->definition.location, G_FILE_TEST_IS_DIR))
        g_mkdir_with_parents(folder, 0777);
    return folder != NULL;
}

bool partitions_add(Task *task, Error *error) {
    AstPartitions clauses = task->syntax->partitions;
    const Table *table = lookup_base_table(task, &task->syntax->name, "add partitions to", error);
    for (size_t i = 0; table && i < clauses.count; i++)
        if (clauses.items[i].location)
            table = alter_into_text(task, table, NULL, error);
    bool ok = table != NULL;
    for (size_t i = 0; ok && i < clauses.count; i++)
        ok = add_partition(task, table, &clauses.items[i], error);
    return ok;
}

bool partitions_rename(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *table = lookup_base_table(task, &syntax->name, "rename partitions of", error);
    StaticKeys old_keys, new_keys;
    PartitionList found;
    if (!table || !partition_spec_whole(task, table, &syntax->partition, &old_keys, error) ||
        !partition_spec_require(task, table, &syntax->partition, &found, error) ||
        !partition_spec_whole(task, table, syntax->partitions.items, &new_keys, error))
        return false;
    if (table_partition(table, new_keys.name))
        return refuse_existing(table, new_keys, syntax->partitions.items, error);
    const Partition *old = found.items[0];
    transaction_rename_partition(task_transaction(task), table, old, new_keys.values);
    if (table->definition.kind == TABLE_TEXT)
        transaction_add_partition(task_transaction(task), table, new_keys.values,
                                  definition_folder(task->pool, &table->definition, old->name, old->location));
    return true;
}

/* On rank 0. Adds the paths, from the table's location, of the folders below `path` that spell a whole key. */
static bool find_folders(Task *task, const TableDefinition *definition, const char *path, size_t level, Strings *found,
                         Error *error) {
    if (level == definition->partition_width) {
        strings_add(task->pool, found, path);
        return true;
    }
    const char *folder = path_join(task->pool, definition->location, path);
    const Field *column = &table_partition_columns(definition)[level];
    Strings names;
    bool ok = path_list(task->pool, folder, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i], *below = path_join(task->pool, folder, name);
        Value value;
        if (g_file_test(below, G_FILE_TEST_IS_DIR) && partition_name_parse(task->pool, column, text_of(name), &value))
            ok = find_folders(task, definition, path_join(task->pool, path, name), level + 1, found, error);
        else if (!path_name_is_hidden(name))
            runtime_notice(task->runtime, NOTICE_WARNING, "passed over %s, which is no folder named %s=<%s>", below,
                           column->name, type_name(task->pool, column->type));
    }
    return ok;
}

static bool find_new_folders(Task *task, const Table *table, Strings *fresh, Error *error) {
    const TableDefinition *definition = &table->definition;
    if (!definition->location)
        return true;
    if (!g_file_test(definition->location, G_FILE_TEST_IS_DIR))
        return error_set(error, "the location of %s, %s, is missing or no folder", definition->name,
                         definition->location);
    Strings found = {0};
    if (!find_folders(task, definition, "", 0, &found, error))
        return false;
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal),
                          names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < table->partition_count; i++)
        if (table->partitions[i]->location)
            g_hash_table_add(folders, (void *)table->partitions[i]->location);
    for (size_t i = 0; i < found.count; i++) {
        const Value *values = partition_spec_parse(task->pool, definition, found.items[i]);
        const char *name =
            partition_name(task->pool, table_partition_columns(definition), values, definition->partition_width);
        if (!g_hash_table_add(names, (void *)name)) {
            error_set(error, "two folders in %s stand for the partition %s", definition->location, name);
            return error_hint(error, "Move the files of %s into the other one.", found.items[i]);
        }
        if (!table_partition(table, name) &&
            !g_hash_table_contains(folders, path_join(task->pool, definition->location, found.items[i])))
            strings_add(task->pool, fresh, found.items[i]);
    }
    return true;
}

static Strings find_lost_partitions(Task *task, const Table *table) {
    Strings lost = {0};
    for (size_t i = 0; task_is_root(task) && i < table->partition_count; i++) {
        const Partition *partition = table->partitions[i];
        const char *folder = definition_folder(task->pool, &table->definition, partition->name, partition->location);
        if (!g_file_test(folder, G_FILE_TEST_EXISTS) && !strpbrk(folder, "*?["))
            strings_add(task->pool, &lost, partition->name);
    }
    return share_strings(task->comm, task->pool, lost);
}

/* A folder that spells its key otherwise than skep would, such as `month=01`, becomes the partition's own location. */
static void adopt_folder(Task *task, const Table *table, const char *path) {
    const TableDefinition *definition = &table->definition;
    const Value *values = partition_spec_parse(task->pool, definition, path);
    const char *name =
        partition_name(task->pool, table_partition_columns(definition), values, definition->partition_width);
    transaction_add_partition(task_transaction(task), table, values,
                              strcmp(name, path) == 0 ? NULL : path_join(task->pool, definition->location, path));
}

static bool report_differences(Task *task, Strings fresh, Strings lost, Error *error) {
    Listing listing = listing_start(task, "partition problem");
    for (size_t i = 0; i < fresh.count; i++)
        listing_add(&listing, fresh.items[i], "not in the catalog");
    for (size_t i = 0; i < lost.count; i++)
        listing_add(&listing, lost.items[i], "missing from the file system");
    return listing_send(&listing, error);
}

bool partitions_repair(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *table = lookup_base_table(task, &syntax->name, "repair", error);
    if (!table || table->definition.kind != TABLE_TEXT || table->definition.partition_width == 0)
        return table != NULL;
    Strings fresh = {0};
    if (!comm_agree(task->comm, !task_is_root(task) || find_new_folders(task, table, &fresh, error), error))
        return false;
    fresh = share_strings(task->comm, task->pool, fresh);
    Strings lost = find_lost_partitions(task, table);
    if (!syntax->adds_partitions && !syntax->drops_partitions)
        return report_differences(task, fresh, lost, error);
    size_t added = syntax->adds_partitions ? fresh.count : 0, dropped = syntax->drops_partitions ? lost.count : 0;
    for (size_t i = 0; i < added; i++)
        adopt_folder(task, table, fresh.items[i]);
    for (size_t i = 0; i < dropped; i++)
        transaction_drop_partition(task_transaction(task), table, table_partition(table, lost.items[i]));
    task->outcome = pool_printf(task->pool, "%s: added %s and dropped %zu", table->definition.name,
                                task_count(task, added, "partition"), dropped);
    return true;
}

bool partitions_concatenate(Task *task, Error *error) {
    const Table *table = lookup_stored_table(task, &task->syntax->name, "concatenate", error);
    PartitionList partitions;
    return table && partition_spec_require(task, table, &task->syntax->partition, &partitions, error) &&
           table_concatenate(task_transaction(task), table, partitions.items, partitions.count, error);
}

/* Statistics are kept as rows are written, so only the names are left to check. */
bool partitions_analyze(Task *task, Error *error) {
    const Table *table = lookup_base_table(task, &task->syntax->name, "analyze", error);
    PartitionList partitions;
    return table && partition_spec_require(task, table, &task->syntax->partition, &partitions, error);
}
