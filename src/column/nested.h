/* ARRAY, MAP and STRUCT values are packed into bytes and travel as Text, so that grouping, joins, sorts, spills and
 * dictionaries need to know nothing about them. Equal values have equal bytes.
 *
 * A packed value is its items one after another: an array's elements, a map's keys and values in turn, or a struct's
 * fields. An item is a LEB128 header, 0 for NULL and else 1 + the length of what follows, and then its bytes: 8 for
 * an integer or a double, 16 for a decimal, or the string or packed value itself. */
#pragma once

#include "column/vector.h"

/* The type of the `index`th item. */
static inline const Type *nested_item_type(const Type *type, size_t index) {
    return type->fields[index % type->field_count].type;
}

/* Takes the first item off `rest`, which must not be empty. The item's text points into `rest`. */
static inline Value nested_next(Text *rest, const Type *item_type) {
    const unsigned char *at = (const unsigned char *)rest->data;
    size_t header = *at & 127;
    for (unsigned shift = 7; *at++ & 128; shift += 7)
        header |= (size_t)(*at & 127) << shift;
    Value value = {.text = {(const char *)at, header - (header > 0)}, .is_null = header == 0};
    const char *end = value.text.data + value.text.length;
    *rest = (Text){end, rest->length - (size_t)(end - rest->data)};
    if (value.is_null)
        return VALUE_NULL;
    if (item_type->id == TYPE_DECIMAL)
        memcpy(&value.decimal, at, sizeof(Decimal));
    else if (type_layout(item_type) != LAYOUT_TEXT)
        memcpy(&value.integer, at, sizeof(int64_t));
    return value;
}

/* At least the number of bytes that nested_put() writes. */
static inline size_t nested_item_bound(const Type *item_type, Value value) {
    return !value.is_null && type_layout(item_type) == LAYOUT_TEXT ? 5 + value.text.length : 1 + type_width(item_type);
}

/* Writes one item and returns its end. */
static inline char *nested_put(char *out, const Type *item_type, Value value) {
    if (value.is_null) {
        *out = 0;
        return out + 1;
    }
    if (type_layout(item_type) == LAYOUT_REAL)
        value.real = real_from_key(real_to_key(value.real));
    Text bytes = type_layout(item_type) == LAYOUT_TEXT ? value.text : (Text){(char *)&value, type_width(item_type)};
    size_t header = bytes.length + 1;
    for (; header > 127; header >>= 7)
        *out++ = (char)(header | 128);
    *out++ = (char)header;
    return text_copy(out, bytes);
}

/* The number of items: twice the entries for a map. */
size_t nested_count(Text packed);

/* Packs `count` items into one value of `type`. */
bool nested_build(const Type *type, const Value *items, size_t count, Text *out, Arena *arena, Error *error);

/* A nested vector taken apart. Row r has the entries offsets[r] to offsets[r + 1] of each child: none if it is NULL,
 * and otherwise exactly one if it is a struct. Children may be longer than BATCH_ROWS. */
typedef struct Unpacked {
    uint32_t *offsets;
    Vector *children; /* one per field of the type */
} Unpacked;

/* The children are flat, and their strings point into `vector`'s. */
bool nested_unpack(const Vector *vector, size_t rows, Unpacked *out, Arena *arena, Error *error);

/* The inverse. `out` has no `nulls`; the caller sets them. */
bool nested_pack(const Type *type, const Unpacked *parts, size_t rows, Vector *out, Arena *arena, Error *error);
