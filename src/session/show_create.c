/* SHOW CREATE TABLE: a statement that makes the same table or view again. */
#include "session/definition.h"
#include "session/lookup.h"
#include "session/result.h"
#include "session/statements.h"
#include "sql/parse.h"

#define DEFAULT_SERDE "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"

static const char *quoted(Pool *pool, const char *string) {
    return sql_quote_string(pool, text_of(string));
}

static void append_columns(GString *sql, Pool *pool, const TableDefinition *definition, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        g_string_append_printf(sql, "%s\n  %s", i == first ? " (" : ",",
                               sql_quote_name(pool, definition->columns[i].name));
        if (definition->kind != TABLE_VIEW)
            g_string_append_printf(sql, " %s", type_name(pool, definition->columns[i].type));
        if (definition_comment(definition, i))
            g_string_append_printf(sql, " COMMENT %s", quoted(pool, definition_comment(definition, i)));
    }
    g_string_append(sql, ")");
}

static bool has_own_clause(const char *key) {
    return g_str_has_prefix(key, FORMAT_PREFIX) || strcmp(key, PROPERTY_COMMENT) == 0 ||
           strcmp(key, PROPERTY_EXTERNAL) == 0;
}

/* "" if there is none to show. */
static const char *property_clause(Pool *pool, const char *title, Properties properties) {
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < properties.count; i++)
        if (!has_own_clause(properties.items[i].key))
            g_string_append_printf(list, "%s\n  %s=%s", list->len ? "," : "", quoted(pool, properties.items[i].key),
                                   quoted(pool, properties.items[i].value));
    return list->len ? pool_printf(pool, "\n%s (%s)", title, list->str) : "";
}

static void append_storage(GString *sql, Pool *pool, const TableDefinition *definition) {
    if (definition->partition_width > 0) {
        g_string_append(sql, "\nPARTITIONED BY");
        append_columns(sql, pool, definition, table_stored_width(definition), definition->width);
    }
    const char *buckets = properties_get(definition->format, FORMAT_BUCKETS);
    if (buckets)
        g_string_append_printf(sql, "\n%s", buckets);
    const char *serde = properties_get(definition->format, FORMAT_SERDE);
    const char *serde_properties = property_clause(pool, "WITH SERDEPROPERTIES", definition->format);
    if (serde || *serde_properties)
        g_string_append_printf(sql, "\nROW FORMAT SERDE %s%s", quoted(pool, serde ? serde : DEFAULT_SERDE),
                               serde_properties);
    const char *stored_as = properties_get(definition->format, FORMAT_STORED_AS);
    g_autofree char *format = stored_as ? g_ascii_strup(stored_as, -1) : NULL;
    if (format)
        g_string_append_printf(sql, "\nSTORED AS %s", format);
    if (definition->location)
        g_string_append_printf(sql, "\nLOCATION %s",
                               quoted(pool, pool_printf(pool, "file://%s", definition->location)));
}

bool show_create(Task *task, Error *error) {
    const AstName *name = &task->syntax->name;
    const Table *table = lookup_table(task, name, error);
    if (!table)
        return false;
    Pool *pool = task->pool;
    const TableDefinition *definition = &table->definition;
    bool is_view = definition->kind == TABLE_VIEW;
    g_autoptr(GString) sql = g_string_new("");
    g_string_printf(sql, "CREATE %s%s%s %s%s%s", definition->is_temporary ? "TEMPORARY " : "",
                    definition_is_external(definition) ? "EXTERNAL " : "", is_view ? "VIEW" : "TABLE",
                    name->database ? sql_quote_name(pool, name->database) : "", name->database ? "." : "",
                    sql_quote_name(pool, name->name));
    if (!is_view || properties_get(definition->format, FORMAT_VIEW_NAMES))
        append_columns(sql, pool, definition, 0, table_stored_width(definition));
    const char *comment = properties_get(definition->properties, PROPERTY_COMMENT);
    if (comment)
        g_string_append_printf(sql, "\nCOMMENT %s", quoted(pool, comment));
    append_storage(sql, pool, definition);
    g_string_append(sql, property_clause(pool, "TBLPROPERTIES", definition->properties));
    if (is_view)
        g_string_append_printf(sql, "\nAS %s", properties_get(definition->format, FORMAT_VIEW_TEXT));
    Listing listing = listing_start(task, "createtab_stmt");
    listing_add_lines(&listing, sql->str);
    return listing_send(&listing, error);
}
