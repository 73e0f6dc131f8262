#include "session/definition.h"

#include "session/paths.h"

/* Hive's classes for the formats that skep stores as HDF5 or reads as text, by the ends of their names. */
static const struct {
    const char *suffix;
    const char *stored_as;
} CLASSES[] = {
    {".TextInputFormat", "textfile"},
    {".OrcInputFormat", "orc"},
    {".OrcSerde", "orc"},
    {".MapredParquetInputFormat", "parquet"},
    {".ParquetHiveSerDe", "parquet"},
    {".SequenceFileInputFormat", "sequencefile"},
    {".RCFileInputFormat", "rcfile"},
    {"ColumnarSerDe", "rcfile"},
    {".AvroContainerInputFormat", "avro"},
    {".AvroSerDe", "avro"},
};

static const char *format_of_class(const char *class) {
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++)
        if (g_str_has_suffix(class, CLASSES[i].suffix))
            return CLASSES[i].stored_as;
    return NULL;
}

Properties definition_merge(Pool *pool, Properties base, AstProperties changes) {
    for (size_t i = 0; i < changes.count; i++)
        base = properties_with(pool, base, changes.items[i].key, changes.items[i].value);
    return base;
}

bool definition_add_format(Pool *pool, const AstFormat *clause, Properties *format, Error *error) {
    const char *stored_as = clause->input_format ? format_of_class(clause->input_format) : clause->stored_as.name;
    if (clause->handler || (clause->input_format && !stored_as)) {
        error_set(error, "%s is a Java class, which needs a JVM, and skep has none",
                  clause->handler ? clause->handler : clause->input_format);
        error_hint(error, "Export the data as delimited text, plain or gzipped, and declare that.");
        return error_at(error, clause->stored_as.position);
    }
    *format = definition_merge(pool, *format, clause->properties);
    if (clause->serde && !format_of_class(clause->serde))
        *format = properties_with(pool, *format, FORMAT_SERDE, clause->serde);
    else if (clause->serde && !stored_as)
        stored_as = format_of_class(clause->serde);
    if (stored_as)
        *format = properties_with(pool, *format, FORMAT_STORED_AS, stored_as);
    return true;
}

bool definition_says_text(const TableDefinition *definition) {
    const char *stored_as = properties_get(definition->format, FORMAT_STORED_AS);
    return !stored_as || strcmp(stored_as, "textfile") == 0;
}

bool definition_is_external(const TableDefinition *definition) {
    const char *external = properties_get(definition->properties, PROPERTY_EXTERNAL);
    return external && g_ascii_strcasecmp(external, "true") == 0;
}

bool definition_text_format(Pool *pool, const TableDefinition *definition, TextFormat *out, Error *error) {
    const Properties lists[] = {definition->format, definition->properties};
    TextOption *options = NULL;
    size_t count = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            pool_append(pool, options, count, ((TextOption){lists[list].items[i].key, lists[list].items[i].value}));
    return text_format_declare(properties_get(definition->format, FORMAT_SERDE), options, count, out, error);
}

void definition_add_column(Pool *pool, TableDefinition *definition, Field column, const char *comment) {
    Field *columns = (Field *)definition->columns;
    const char **comments = (const char **)definition->comments;
    size_t comment_count = definition->width;
    pool_append(pool, comments, comment_count, comment);
    pool_append(pool, columns, definition->width, column);
    definition->columns = columns;
    definition->comments = comments;
}

static bool check_names(const TableDefinition *definition, Error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < definition->width; i++) {
        const char *name = definition->columns[i].name;
        if (g_hash_table_add(seen, (void *)name))
            continue;
        error_set(error, "%s would have two columns called %s", definition->name, name);
        if (i >= table_stored_width(definition))
            return error_hint(error, "A partition column is declared in PARTITIONED BY alone.");
        return error_hint(error, "Give one of them another name.");
    }
    return true;
}

bool definition_check(Pool *pool, const TableDefinition *definition, Error *error) {
    if (definition->width > MAX_COLUMNS)
        return error_set(error, "%s would have more than %d columns", definition->name, MAX_COLUMNS);
    if (table_stored_width(definition) == 0) {
        error_set(error, "%s needs a column%s", definition->name, definition->width ? " that is no partition key" : "");
        return error_hint(error, "List the columns in parentheses after its name.");
    }
    TextFormat format;
    return check_names(definition, error) &&
           (definition->kind == TABLE_VIEW || definition_text_format(pool, definition, &format, error));
}

const char *definition_folder(Pool *pool, const TableDefinition *definition, const char *partition, const char *own) {
    if (own || !definition->location)
        return own;
    return path_join(pool, definition->location, partition);
}
