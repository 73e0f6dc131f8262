#include "column/value.h"

#include "column/nested.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_nested(const Type *type, Text a, Text b) {
    for (size_t i = 0; a.length > 0 && b.length > 0; i++) {
        const Type *item = nested_item_type(type, i);
        int order = value_compare(item, nested_next(&a, item), nested_next(&b, item));
        if (order != 0)
            return order;
    }
    return ORDER(a.length, b.length);
}

int value_compare(const Type *type, Value a, Value b) {
    if (a.is_null || b.is_null)
        return b.is_null - a.is_null;
    switch (type_layout(type)) {
    case LAYOUT_INTEGER:
        return ORDER(a.integer, b.integer);
    case LAYOUT_REAL:
        return ORDER(real_to_key(a.real), real_to_key(b.real));
    case LAYOUT_DECIMAL:
        return ORDER(a.decimal, b.decimal);
    default:
        return type_is_nested(type) ? compare_nested(type, a.text, b.text) : text_compare(a.text, b.text);
    }
}

Value value_copy(Pool *pool, const Type *type, Value value) {
    if (value.is_null)
        return VALUE_NULL;
    if (type_layout(type) == LAYOUT_TEXT)
        value.text.data = pool_copy(pool, value.text.data, value.text.length);
    return value;
}
