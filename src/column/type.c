#include "column/type.h"

#include <glib.h>

#define ROW(ID, name) [ID] = {{.id = (ID)}, name}

static const struct {
    Type type;
    const char *name;
} TYPES[] = {
    ROW(TYPE_VOID, "void"),
    ROW(TYPE_BOOLEAN, "boolean"),
    ROW(TYPE_TINYINT, "tinyint"),
    ROW(TYPE_SMALLINT, "smallint"),
    ROW(TYPE_INT, "int"),
    ROW(TYPE_BIGINT, "bigint"),
    ROW(TYPE_DATE, "date"),
    ROW(TYPE_TIMESTAMP, "timestamp"),
    ROW(TYPE_INTERVAL_MONTHS, "interval_year_month"),
    ROW(TYPE_INTERVAL_TIME, "interval_day_time"),
    ROW(TYPE_FLOAT, "float"),
    ROW(TYPE_DOUBLE, "double"),
    ROW(TYPE_DECIMAL, "decimal"),
    ROW(TYPE_STRING, "string"),
    ROW(TYPE_VARCHAR, "varchar"),
    ROW(TYPE_CHAR, "char"),
    ROW(TYPE_BINARY, "binary"),
    ROW(TYPE_ARRAY, "array"),
    ROW(TYPE_MAP, "map"),
    ROW(TYPE_STRUCT, "struct"),
};

const Type *type_of(TypeId id) {
    return &TYPES[id].type;
}

const char *type_id_name(TypeId id) {
    return TYPES[id].name;
}

const Type *type_decimal(Pool *pool, int precision, int scale) {
    return pool_copy(pool, &(Type){.id = TYPE_DECIMAL, .precision = precision, .scale = scale}, sizeof(Type));
}

const Type *type_sized(Pool *pool, TypeId id, int length) {
    return pool_copy(pool, &(Type){.id = id, .precision = length}, sizeof(Type));
}

static const Type *nested(Pool *pool, TypeId id, const Field *fields, size_t count) {
    Type type = {.id = id, .field_count = count, .fields = pool_copy(pool, fields, count * sizeof *fields)};
    return pool_copy(pool, &type, sizeof type);
}

const Type *type_array(Pool *pool, const Type *item) {
    return nested(pool, TYPE_ARRAY, &(Field){"item", item}, 1);
}

const Type *type_map(Pool *pool, const Type *key, const Type *value) {
    return nested(pool, TYPE_MAP, (Field[]){{"key", key}, {"value", value}}, 2);
}

const Type *type_struct(Pool *pool, const Field *fields, size_t count) {
    return nested(pool, TYPE_STRUCT, fields, count);
}

const Type *type_copy(Pool *pool, const Type *type) {
    Field *fields = pool_array(pool, Field, type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        fields[i] = (Field){pool_string(pool, type->fields[i].name), type_copy(pool, type->fields[i].type)};
    Type *copy = pool_copy(pool, type, sizeof *type);
    copy->fields = fields;
    return copy;
}

bool type_equal(const Type *a, const Type *b) {
    if (a->id != b->id || a->precision != b->precision || a->scale != b->scale || a->field_count != b->field_count)
        return false;
    for (size_t i = 0; i < a->field_count; i++)
        if (g_ascii_strcasecmp(a->fields[i].name, b->fields[i].name) != 0 ||
            !type_equal(a->fields[i].type, b->fields[i].type))
            return false;
    return true;
}

static void append_name(GString *name, const Type *type) {
    g_string_append(name, type_id_name(type->id));
    if (type->id == TYPE_DECIMAL)
        g_string_append_printf(name, "(%d,%d)", type->precision, type->scale);
    else if (type->id == TYPE_VARCHAR || type->id == TYPE_CHAR)
        g_string_append_printf(name, "(%d)", type->precision);
    for (size_t i = 0; i < type->field_count; i++) {
        g_string_append_c(name, i == 0 ? '<' : ',');
        if (type->id == TYPE_STRUCT)
            g_string_append_printf(name, "%s:", type->fields[i].name);
        append_name(name, type->fields[i].type);
    }
    if (type->field_count > 0)
        g_string_append_c(name, '>');
}

const char *type_name(Pool *pool, const Type *type) {
    GString *name = g_string_new(NULL);
    append_name(name, type);
    return pool_adopt(pool, g_string_free(name, false), g_free);
}
