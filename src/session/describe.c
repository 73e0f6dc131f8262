/* DESCRIBE of a table, a database or a function. The rows and labels follow Hive's, with no padding. */
#include "base/suggest.h"
#include "function/function.h"
#include "session/definition.h"
#include "session/lookup.h"
#include "session/partition_spec.h"
#include "session/paths.h"
#include "session/result.h"
#include "session/statements.h"
#include "store/partition_name.h"

static void add_columns(Listing *listing, const TableDefinition *definition, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const char *type = type_name(listing->task->pool, definition->columns[i].type);
        listing_add(listing, definition->columns[i].name, type, definition_comment(definition, i));
    }
}

static void add_heading(Listing *listing, const char *heading) {
    listing_add(listing, "");
    listing_add(listing, heading);
}

static void add_number(Listing *listing, const char *name, uint64_t number) {
    const char *text = pool_printf(listing->task->pool, "%" G_GUINT64_FORMAT, number);
    listing_add(listing, "", name, text);
}

/* Separators are mostly control characters, which would break the listing's own rows. */
static void add_properties(Listing *listing, Properties properties) {
    char non_ascii[129] = {0};
    for (size_t i = 0; i < 128; i++)
        non_ascii[i] = (char)(128 + i);
    for (size_t i = 0; i < properties.count; i++) {
        if (g_str_has_prefix(properties.items[i].key, FORMAT_PREFIX))
            continue;
        const char *value = pool_adopt(listing->task->pool, g_strescape(properties.items[i].value, non_ascii), g_free);
        listing_add(listing, "", properties.items[i].key, value);
    }
}

static void add_statistics(Listing *listing, PartitionList partitions) {
    uint64_t files = 0, rows = 0, bytes = 0;
    for (size_t p = 0; p < partitions.count; p++) {
        files += partitions.items[p]->file_count;
        rows += partitions.items[p]->rows;
        for (size_t i = 0; i < partitions.items[p]->file_count; i++)
            bytes += partitions.items[p]->files[i]->size;
    }
    add_number(listing, "numFiles", files);
    add_number(listing, "numRows", rows);
    add_number(listing, "totalSize", bytes);
}

static const char *location_of(Task *task, const TableDefinition *definition, const Partition *partition) {
    const char *name = partition ? partition->name : "";
    if (definition->kind == TABLE_TEXT)
        return definition_folder(task->pool, definition, name, partition ? partition->location : NULL);
    const char *folder = path_join(task->pool, table_folder(task->pool, definition), name);
    return path_join(task->pool, catalog_folder(task->skep->catalog), folder);
}

static void add_storage(Listing *listing, const TableDefinition *definition) {
    add_heading(listing, "# Storage Information");
    listing_add(listing, "Format:", definition->kind == TABLE_TEXT ? "text" : "HDF5");
    const char *serde = properties_get(definition->format, FORMAT_SERDE);
    if (serde)
        listing_add(listing, "SerDe Library:", serde);
    listing_add(listing, "Storage Desc Params:");
    add_properties(listing, definition->format);
}

static void add_view(Listing *listing, const TableDefinition *definition) {
    add_heading(listing, "# View Information");
    char *text = pool_string(listing->task->pool, properties_get(definition->format, FORMAT_VIEW_TEXT));
    g_strdelimit(text, "\t\r", ' ');
    for (const char *label = "View Text:", *line; (line = strsep(&text, "\n")); label = "")
        listing_add(listing, label, line);
}

static void add_details(Listing *listing, const Table *table, PartitionList partitions) {
    Task *task = listing->task;
    const TableDefinition *definition = &table->definition;
    bool is_view = definition->kind == TABLE_VIEW;
    add_heading(listing, "# Detailed Table Information");
    listing_add(listing, "Database:", definition->database);
    if (!is_view && !(definition->is_temporary && definition->kind == TABLE_STORED)) {
        bool is_one = task->syntax->partition.count > 0 && partitions.count == 1;
        const char *location = location_of(task, definition, is_one ? partitions.items[0] : NULL);
        listing_add(listing, "Location:", location);
    }
    const char *type = definition_is_external(definition) ? "EXTERNAL_TABLE" : "MANAGED_TABLE";
    listing_add(listing, "Table Type:", is_view ? "VIRTUAL_VIEW" : type, definition->is_temporary ? "temporary" : "");
    listing_add(listing, "Table Parameters:");
    add_properties(listing, definition->properties);
    if (definition->partition_width > 0)
        add_number(listing, "numPartitions", partitions.count);
    if (definition->kind == TABLE_STORED)
        add_statistics(listing, partitions);
    (is_view ? add_view : add_storage)(listing, definition);
}

bool describe_table(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *table = lookup_table(task, &syntax->name, error);
    PartitionList partitions;
    if (!table || !partition_spec_require(task, table, &syntax->partition, &partitions, error))
        return false;
    const TableDefinition *definition = &table->definition;
    Listing listing = listing_start(task, "col_name data_type comment");
    if (syntax->column.name) {
        size_t column;
        if (!lookup_column(definition->columns, definition->width, definition->name, &syntax->column, &column, error))
            return false;
        add_columns(&listing, definition, column, column + 1);
        return listing_send(&listing, error);
    }
    add_columns(&listing, definition, 0, syntax->is_extended ? table_stored_width(definition) : definition->width);
    if (definition->partition_width > 0) {
        add_heading(&listing, "# Partition Information");
        listing_add(&listing, "# col_name", "data_type", "comment");
        add_columns(&listing, definition, table_stored_width(definition), definition->width);
    }
    if (syntax->is_extended)
        add_details(&listing, table, partitions);
    return listing_send(&listing, error);
}

bool describe_database(Task *task, Error *error) {
    const Database *database = lookup_database(task, task->syntax->name.name, task->syntax->name.position, error);
    if (!database)
        return false;
    g_autoptr(GString) parameters = g_string_new("");
    for (size_t i = 0; i < database->properties.count; i++) {
        const Property *property = &database->properties.items[i];
        if (strcmp(property->key, PROPERTY_COMMENT) != 0)
            g_string_append_printf(parameters, "%s%s=%s", parameters->len ? ", " : "", property->key, property->value);
    }
    const char *row[] = {database->name, properties_get(database->properties, PROPERTY_COMMENT),
                         pool_printf(task->pool, "%s/%s.db", catalog_folder(task->skep->catalog),
                                     path_escape(task->pool, database->name)),
                         pool_printf(task->pool, "{%s}", parameters->str)};
    Listing listing = listing_start(task, task->syntax->is_extended ? "db_name comment location parameters"
                                                                    : "db_name comment location");
    listing_add_row(&listing, row, G_N_ELEMENTS(row));
    return listing_send(&listing, error);
}

bool describe_function(Task *task, Error *error) {
    const AstName *name = &task->syntax->name;
    const Function *function = function_find(name->name);
    if (!function) {
        Suggestion suggestion = {.typed = name->name};
        for (const FunctionFamily *const *family = function_families(); *family; family++)
            for (size_t i = 0; i < (*family)->count; i++)
                suggestion_offer(&suggestion, (*family)->functions[i].name);
        error_set(error, "unknown function %s", name->name);
        suggestion_hint(&suggestion, error);
        return error_at(error, name->position);
    }
    Listing listing = listing_start(task, "tab_name");
    listing_add_lines(&listing, pool_printf(task->pool, "%s - %s", function->usage, function->summary));
    return listing_send(&listing, error);
}
