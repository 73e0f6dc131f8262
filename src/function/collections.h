/* What the functions that build arrays, maps and structs share. */
#pragma once

#include "function/kernel.h"

/* Sets the result to a nested type, unless it is nested too deeply. */
bool collections_bind_result(Binding *binding, const Type *type, Error *error);

/* Leaves one entry per key in a packed map: in the place of its first, with the value of its last. */
bool collections_merge_keys(Text *map, Arena *arena, Error *error);

/* The bytes that `*value` would have as an item. */
static inline Text collections_item_bytes(const Type *type, Value *value) {
    if (type_layout(type) == LAYOUT_TEXT)
        return value->text;
    if (type_layout(type) == LAYOUT_REAL)
        value->real = real_from_key(real_to_key(value->real));
    return (Text){(const char *)value, type_width(type)};
}
