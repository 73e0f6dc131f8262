/* What the functions that build arrays, maps and structs share. */
#pragma once

#include "column/nested.h"
#include "function/kernel.h"

/* Sets the result to a nested type, unless it is nested too deeply. */
bool collections_bind_result(Binding *binding, const Type *type, Error *error);

/* Leaves one entry per key in a packed map: in the place of its first, with the value of its last. */
bool collections_merge_keys(Text *map, Arena *arena, Error *error);

/* Reading or writing an item as this type takes its bytes as they are, whatever it is. */
static const Type ITEM_BYTES = {.id = TYPE_BINARY};

/* The bytes that a row would have as an item. A double's are put in `*room`. */
static inline Text collections_row_bytes(const Vector *vector, size_t row, double *room) {
    switch (type_layout(vector->type)) {
    case LAYOUT_INTEGER:
        return (Text){(const char *)&vector->integers[row], sizeof(int64_t)};
    case LAYOUT_REAL:
        *room = real_from_key(real_to_key(vector->reals[row]));
        return (Text){(const char *)room, sizeof *room};
    case LAYOUT_DECIMAL:
        return (Text){(const char *)&vector->decimals[row], sizeof(Decimal)};
    default:
        return vector_text(vector, row);
    }
}
