/* The SHOW statements that give lists. */
#include "function/function.h"
#include "session/lookup.h"
#include "session/paths.h"
#include "session/relations.h"
#include "session/result.h"
#include "session/statements.h"

/* Hive's patterns have `*` for any characters and `|` between choices, and ignore letter case. LIKE's `%` and a
 * regular expression's `.*` are taken for `*`. */
static char **split_pattern(const char *pattern) {
    g_autofree char *lower = g_utf8_strdown(pattern ? pattern : "*", -1);
    g_autoptr(GString) glob = g_string_new(lower);
    g_string_replace(glob, ".*", "*", 0);
    g_string_replace(glob, "%", "*", 0);
    return g_strsplit(glob->str, "|", -1);
}

static bool send_matching(Task *task, const char *column, Strings names, Error *error) {
    g_auto(GStrv) choices = split_pattern(task->syntax->pattern);
    Listing listing = listing_start(task, column);
    for (size_t i = 0; i < names.count; i++) {
        char **choice = choices;
        while (*choice && !g_pattern_match_simple(g_strstrip(*choice), names.items[i]))
            choice++;
        if (*choice)
            listing_add(&listing, names.items[i]);
    }
    return listing_send(&listing, error);
}

bool show_databases(Task *task, Error *error) {
    if (!task_read_catalog(task, error))
        return false;
    size_t count;
    const Database **databases = catalog_databases(task->skep->catalog, task->pool, &count);
    Strings names = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(task->pool, &names, databases[i]->name);
    return send_matching(task, "database_name", names, error);
}

bool show_tables(Task *task, Error *error) {
    const AstName *name = &task->syntax->name;
    if (!lookup_database(task, lookup_home(task, name), name->position, error))
        return false;
    size_t count;
    const Table **tables = catalog_tables(task->skep->catalog, lookup_home(task, name), task->pool, &count);
    bool wants_models = task->syntax->kind == AST_SHOW_MODELS;
    Strings names = {0};
    for (size_t i = 0; i < count; i++) {
        TableKind kind = tables[i]->definition.kind;
        if (task->syntax->kind == AST_SHOW_VIEWS ? kind == TABLE_VIEW : (kind == TABLE_MODEL) == wants_models)
            strings_add(task->pool, &names, tables[i]->definition.name);
    }
    return send_matching(task, wants_models ? "model_name" : "tab_name", names, error);
}

bool show_functions(Task *task, Error *error) {
    Strings names = {0};
    for (const FunctionFamily *const *family = function_families(); *family; family++)
        for (size_t i = 0; i < (*family)->count; i++)
            strings_add(task->pool, &names, (*family)->functions[i].name);
    strings_sort(names);
    return send_matching(task, "tab_name", names, error);
}

bool show_columns(Task *task, Error *error) {
    const Table *table = lookup_table(task, &task->syntax->name, error);
    if (!table)
        return false;
    Strings names = {0};
    for (size_t i = 0; i < table->definition.width; i++)
        strings_add(task->pool, &names, table->definition.columns[i].name);
    return send_matching(task, "field", names, error);
}

bool show_partitions(Task *task, Error *error) {
    const Table *table = lookup_base_table(task, &task->syntax->name, "show the partitions of", error);
    PartitionList partitions;
    if (!table || !partition_spec_match(task, table, &task->syntax->partition, &partitions, error))
        return false;
    if (table->definition.partition_width == 0) {
        error_set(error, "%s is not partitioned", table->definition.name);
        return error_at(error, task->syntax->name.position);
    }
    Listing listing = listing_start(task, "partition");
    for (size_t i = 0; i < partitions.count; i++)
        listing_add(&listing, partitions.items[i]->name);
    return listing_send(&listing, error);
}

bool show_files(Task *task, Error *error) {
    const Table *table = lookup_base_table(task, &task->syntax->name, "show the files of", error);
    PartitionList partitions;
    if (!table || !partition_spec_require(task, table, &task->syntax->partition, &partitions, error))
        return false;
    TextFiles text = {0};
    if (table->definition.kind == TABLE_TEXT && !relation_list_files(task, table, partitions, &text, error))
        return false;
    Listing listing = listing_start(task, "path");
    for (size_t i = 0; i < text.count; i++)
        listing_add(&listing, text.files[i].path);
    for (size_t p = 0; p < partitions.count; p++) {
        for (size_t i = 0; i < partitions.items[p]->file_count; i++) {
            const char *path =
                path_join(task->pool, catalog_folder(task->skep->catalog), partitions.items[p]->files[i]->path);
            listing_add(&listing, path);
        }
    }
    return listing_send(&listing, error);
}

bool show_properties(Task *task, Error *error) {
    const Table *table = lookup_table(task, &task->syntax->name, error);
    if (!table)
        return false;
    Properties properties = table->definition.properties;
    const char *key = task->syntax->key;
    if (key && !properties_get(properties, key))
        runtime_notice(task->runtime, NOTICE_WARNING, "%s has no property %s", table->definition.name, key);
    Strings keys = {0};
    for (size_t i = 0; i < properties.count; i++)
        if (!key || strcmp(key, properties.items[i].key) == 0)
            strings_add(task->pool, &keys, properties.items[i].key);
    strings_sort(keys);
    Listing listing = listing_start(task, key ? "prpt_value" : "prpt_name prpt_value");
    for (size_t i = 0; i < keys.count; i++) {
        const char *row[] = {keys.items[i], properties_get(properties, keys.items[i])};
        listing_add_row(&listing, row + 2 - listing.width, listing.width);
    }
    return listing_send(&listing, error);
}
