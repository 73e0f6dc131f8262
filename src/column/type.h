/* SQL types, and the four layouts that their values have in memory. */
#pragma once

#include "base/pool.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum TypeId {
    TYPE_VOID,    /* of a bare NULL */
    TYPE_BOOLEAN, /* 0 or 1 */
    TYPE_TINYINT,
    TYPE_SMALLINT,
    TYPE_INT,
    TYPE_BIGINT,
    TYPE_DATE,            /* days since 1970-01-01 */
    TYPE_TIMESTAMP,       /* microseconds since 1970-01-01 00:00:00 on a wall clock; no zone */
    TYPE_INTERVAL_MONTHS, /* INTERVAL YEAR TO MONTH */
    TYPE_INTERVAL_TIME,   /* INTERVAL DAY TO SECOND, in microseconds */
    TYPE_FLOAT,           /* a double that a float holds exactly */
    TYPE_DOUBLE,
    TYPE_DECIMAL, /* the number times 10^scale */
    TYPE_STRING,  /* valid UTF-8, as are the next two */
    TYPE_VARCHAR,
    TYPE_CHAR, /* without its trailing spaces */
    TYPE_BINARY,
    TYPE_ARRAY, /* the last three are packed into bytes: see nested.h */
    TYPE_MAP,
    TYPE_STRUCT,
} TypeId;

typedef enum Layout { LAYOUT_INTEGER, LAYOUT_REAL, LAYOUT_DECIMAL, LAYOUT_TEXT } Layout;

enum { DECIMAL_MAX_PRECISION = 38, TYPE_MAX_DEPTH = 32, MAX_COLUMNS = 10000 };

typedef struct Type Type;

/* A column of a table or a result, or a member of a nested type. */
typedef struct Field {
    const char *name;
    const Type *type;
} Field;

/* Immutable. Compare with type_equal(). */
struct Type {
    TypeId id;
    int precision; /* DECIMAL's digits; VARCHAR's and CHAR's length */
    int scale;
    size_t field_count; /* ARRAY: the item. MAP: key and value. STRUCT: its fields. */
    const Field *fields;
};

/* Any type without parameters. It lives for ever. */
const Type *type_of(TypeId id) __attribute__((returns_nonnull));
const Type *type_decimal(Pool *pool, int precision, int scale);
/* VARCHAR or CHAR. */
const Type *type_sized(Pool *pool, TypeId id, int length);
const Type *type_array(Pool *pool, const Type *item);
const Type *type_map(Pool *pool, const Type *key, const Type *value);
/* Copies the array, not the names. */
const Type *type_struct(Pool *pool, const Field *fields, size_t count);
/* A copy that shares nothing with the original's pool. */
const Type *type_copy(Pool *pool, const Type *type);

bool type_equal(const Type *a, const Type *b);

/* As Hive's DESCRIBE prints it: `decimal(10,2)`, `map<string,int>`. */
const char *type_name(Pool *pool, const Type *type);
/* Without the parameters: `decimal`, `map`. */
const char *type_id_name(TypeId id);

static inline Layout type_layout(const Type *type) {
    if (type->id < TYPE_FLOAT)
        return LAYOUT_INTEGER;
    if (type->id < TYPE_DECIMAL)
        return LAYOUT_REAL;
    return type->id == TYPE_DECIMAL ? LAYOUT_DECIMAL : LAYOUT_TEXT;
}

/* Bytes per value in a flat vector. */
static inline size_t type_width(const Type *type) {
    return type->id < TYPE_DECIMAL ? 8 : 16;
}

static inline bool type_is_integer(const Type *type) {
    return type->id >= TYPE_TINYINT && type->id <= TYPE_BIGINT;
}

static inline bool type_is_number(const Type *type) {
    return type_is_integer(type) || (type->id >= TYPE_FLOAT && type->id <= TYPE_DECIMAL);
}

static inline bool type_is_string(const Type *type) {
    return type->id >= TYPE_STRING && type->id <= TYPE_CHAR;
}

static inline bool type_is_nested(const Type *type) {
    return type->id >= TYPE_ARRAY;
}

/* The largest value of an integer type. The smallest is -max - 1. */
static inline int64_t type_integer_max(const Type *type) {
    return INT64_MAX >> (64 - (8 << (type->id - TYPE_TINYINT)));
}
