/* The grammar's actions for types, definitions and whole statements. */
#include "base/suggest.h"
#include "sql/build.h"

#include <glib.h>

enum { DEFAULT_PRECISION = 10, MAX_VARCHAR_LENGTH = 65535, MAX_CHAR_LENGTH = 255 };

static const struct {
    const char *name;
    TypeId id;
} SYNONYMS[] = {{"integer", TYPE_INT}, {"numeric", TYPE_DECIMAL}, {"dec", TYPE_DECIMAL}, {"real", TYPE_FLOAT}};

static bool find_type(const char *name, TypeId *id) {
    for (*id = TYPE_VOID; *id <= TYPE_STRUCT; ++*id)
        if (strcmp(name, type_id_name(*id)) == 0)
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(SYNONYMS); i++) {
        *id = SYNONYMS[i].id;
        if (strcmp(name, SYNONYMS[i].name) == 0)
            return true;
    }
    return false;
}

static bool has_parameters(TypeId id) {
    return id == TYPE_DECIMAL || id == TYPE_VARCHAR || id == TYPE_CHAR || id >= TYPE_ARRAY;
}

const Type *build_plain_type(const char *name) {
    TypeId id;
    return find_type(name, &id) && id != TYPE_VOID && !has_parameters(id) ? type_of(id) : NULL;
}

static const Type *fail_unknown_type(Parser *parser, AstName name) {
    static const char *const FOREIGN[][2] = {
        {"text", "string"},    {"str", "string"},         {"varchar2", "string"}, {"long", "bigint"},
        {"short", "smallint"}, {"byte", "tinyint"},       {"bool", "boolean"},    {"number", "decimal"},
        {"blob", "binary"},    {"datetime", "timestamp"}, {"list", "array"},      {"uniontype", "struct"},
    };
    Suggestion suggestion = {.typed = name.name};
    for (TypeId id = TYPE_BOOLEAN; id <= TYPE_STRUCT; id++)
        suggestion_offer(&suggestion, type_id_name(id));
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN); i++)
        if (strcmp(name.name, FOREIGN[i][0]) == 0)
            suggestion.best = FOREIGN[i][1];
    parser_fail(parser, name.position,
                suggestion.best
                    ? pool_printf(parser->pool, "Did you mean %s?", suggestion.best)
                    : "The common types are STRING, INT, BIGINT, DOUBLE, DECIMAL, BOOLEAN, DATE and TIMESTAMP.",
                "unknown type %s", name.name);
    return type_of(TYPE_VOID);
}

static const Type *fail_type_form(Parser *parser, AstName name, TypeId id) {
    static const char *const FORMS[] = {
        [TYPE_DECIMAL] = "decimal(precision, scale), with a precision from 1 to 38 and a scale no greater",
        [TYPE_VARCHAR] = "varchar(length), with a length from 1 to 65535, or string",
        [TYPE_CHAR] = "char(length), with a length from 1 to 255, or string",
        [TYPE_ARRAY] = "array<type>",
        [TYPE_MAP] = "map<key type, value type>, with a key that is not nested",
        [TYPE_STRUCT] = "struct<name: type, ...>, with no name twice",
    };
    parser_fail(parser, name.position, pool_printf(parser->pool, "Write %s.", FORMS[id] ? FORMS[id] : name.name),
                "wrong parameters for the type %s", name.name);
    return type_of(TYPE_VOID);
}

const Type *build_type(Parser *parser, AstName name, const Span *parameters, size_t count) {
    TypeId id;
    if (!find_type(name.name, &id))
        return fail_unknown_type(parser, name);
    uint64_t size = count > 0 ? literal_count(parser, parameters[0]) : DEFAULT_PRECISION;
    uint64_t scale = count > 1 ? literal_count(parser, parameters[1]) : 0;
    if (id == TYPE_DECIMAL && size >= 1 && size <= DECIMAL_MAX_PRECISION && scale <= size)
        return type_decimal(parser->pool, (int)size, (int)scale);
    if (count == 1 && size >= 1 &&
        size <= (id == TYPE_VARCHAR ? MAX_VARCHAR_LENGTH
                 : id == TYPE_CHAR  ? MAX_CHAR_LENGTH
                                    : 0))
        return type_sized(parser->pool, id, (int)size);
    return count == 0 && !has_parameters(id) ? type_of(id) : fail_type_form(parser, name, id);
}

void build_enter_type(Parser *parser, Span span) {
    if (++parser->type_depth > TYPE_MAX_DEPTH)
        parser_fail(parser, span_position(span), NULL, "the type is nested more than %d levels deep", TYPE_MAX_DEPTH);
}

const Type *build_nested_type(Parser *parser, AstName name, AstColumns members) {
    parser->type_depth--;
    TypeId id;
    if (!find_type(name.name, &id))
        return fail_unknown_type(parser, name);
    Field *fields = pool_array(parser->pool, Field, members.count);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < members.count; i++) {
        fields[i] = (Field){members.items[i].name.name, members.items[i].type};
        if (fields[i].name)
            g_hash_table_add(names, (char *)fields[i].name);
    }
    size_t name_count = g_hash_table_size(names);
    if (id == TYPE_ARRAY && members.count == 1 && name_count == 0)
        return type_array(parser->pool, fields[0].type);
    if (id == TYPE_MAP && members.count == 2 && name_count == 0 && !type_is_nested(fields[0].type))
        return type_map(parser->pool, fields[0].type, fields[1].type);
    if (id == TYPE_STRUCT && name_count == members.count)
        return type_struct(parser->pool, fields, members.count);
    return fail_type_form(parser, name, id);
}

void build_add_column(Parser *parser, AstColumns *columns, AstColumn column) {
    if (columns->count == MAX_COLUMNS)
        parser_fail(parser, column.name.position, NULL, "there are more than %d columns", MAX_COLUMNS);
    parser_append(parser, *columns, column);
}

void build_delimiter(Parser *parser, const char *key, Span value) {
    parser_append(parser, parser->format.properties, {key, literal_string(parser, value), span_position(value)});
}

void build_path(Parser *parser, const char **path, Span value) {
    *path = literal_string(parser, value);
    parser->statement->path_position = span_position(value);
}

AstFormat build_take_format(Parser *parser) {
    AstFormat format = parser->format;
    parser->format = (AstFormat){0};
    return format;
}

void build_check_options(Parser *parser, AstArguments options) {
    for (size_t i = 0; i < options.count; i++)
        if (!options.items[i].name)
            parser_fail(parser, options.items[i].position, "Write name = value.", "this option has no name");
}

void build_check_table(Parser *parser) {
    const AstStatement *table = parser->statement;
    if (table->query && (table->columns.count > 0 || table->like.name))
        parser_fail(parser, table->query->position, "Name the columns with aliases in the query, or INSERT afterwards.",
                    "CREATE TABLE AS takes its columns from the query alone");
    if (!table->query && table->columns.count == 0 && !table->like.name)
        parser_fail(parser, table->name.position, "Add a list of columns, LIKE another table, or AS a query.",
                    "table %s has no columns", table->name.name);
    for (size_t i = 0; i < table->partition_columns.count && !table->query; i++) {
        const AstColumn *column = &table->partition_columns.items[i];
        if (!column->type)
            parser_fail(parser, column->name.position,
                        "Declare it here with its type, and not among the other columns.",
                        "partition column %s has no type", column->name.name);
    }
}

void build_inserts(Parser *parser, AstNamedQueries with, AstFrom *from) {
    AstStatement *statement = parser->statement;
    statement->kind = AST_INSERT;
    for (size_t i = 0; i < statement->inserts.count; i++) {
        AstInsert *insert = (AstInsert *)&statement->inserts.items[i];
        AstQuery *query = (AstQuery *)insert->query;
        if (from) {
            query->from = build_laterals(parser, from, (AstFrom *)query->from);
            build_select(parser, query);
        }
        insert->query = build_with(parser, with, query);
    }
}

void build_explain(Parser *parser, bool is_analyze) {
    const AstStatement *explained = parser->statement;
    parser->statement = pool_new(parser->pool, AstStatement);
    *parser->statement = (AstStatement){.kind = AST_EXPLAIN, .explained = explained, .is_analyze = is_analyze};
}
