/* Functions that look into arrays, maps and structs. They walk the packed bytes, and unpack only what they return. */
#include "function/collections.h"

#include "base/suggest.h"
#include "function/constants.h"
#include "function/writer.h"

static const Type *member_type(const Vector *vector, size_t index) {
    return vector->type->fields[index].type;
}

static inline Value item_at(Text packed, uint64_t index, const Type *type) {
    for (; index > 0 && packed.length > 0; index--)
        nested_next(&packed, &ITEM_BYTES);
    return packed.length > 0 ? nested_next(&packed, type) : VALUE_NULL;
}

/* Advances `rest` past the first of every `step` items that equals the row of `wanted`. */
static inline bool seek(Text *rest, size_t step, const Vector *wanted, size_t row) {
    double room;
    Text bytes = collections_row_bytes(wanted, row, &room);
    while (rest->length > 0) {
        Value item = nested_next(rest, &ITEM_BYTES);
        if (!item.is_null && text_equal(item.text, bytes))
            return true;
        if (step == 2)
            nested_next(rest, &ITEM_BYTES);
    }
    return false;
}

/* Casts the collection's first member and the second argument to a type in which equal values have equal bytes. */
static bool coerce_sought(Binding *binding, Pool *pool, Error *error) {
    const Type *collection = binding->arguments[0];
    const Type *member = collection->fields[0].type;
    const Type *sought = binding->arguments[1];
    if ((type_is_integer(member) && type_is_integer(sought)) ||
        (member->id == TYPE_VARCHAR && sought->id == TYPE_STRING))
        return true;
    const Type *common = coerce_comparison_type(pool, member, sought);
    if (!common)
        return coerce_refuse(binding, 1, type_name(pool, member), pool, error);
    binding->arguments[0] =
        collection->id == TYPE_MAP ? type_map(pool, common, collection->fields[1].type) : type_array(pool, common);
    binding->arguments[1] = common;
    return true;
}

ROW_KERNEL(index_array) {
    *value = item_at(arguments[0].texts[row], (uint64_t)arguments[1].integers[row], member_type(arguments, 0));
    return true;
}

ROW_KERNEL(index_map) {
    Text rest = arguments[0].texts[row];
    *value = seek(&rest, 2, &arguments[1], row) ? nested_next(&rest, member_type(arguments, 1)) : VALUE_NULL;
    return true;
}

static BIND(bind_index) {
    if (binding->arguments[0]->id == TYPE_MAP) {
        binding->result = binding->arguments[0]->fields[1].type;
        binding->scalar = index_map;
        return coerce_sought(binding, pool, error);
    }
    if (binding->arguments[0]->id != TYPE_ARRAY && binding->arguments[0]->id != TYPE_VOID)
        return error_set(error, "[ ] applies to an array or a map, not to %s", type_name(pool, binding->arguments[0]));
    if (!coerce_arguments(binding, "ai", pool, error))
        return false;
    binding->result = binding->arguments[0]->fields[0].type;
    binding->scalar = index_array;
    return true;
}

/* `index` gets the field's place. */
static bool find_field(Binding *binding, size_t argument, const Type *type, size_t *index, Pool *pool, Error *error) {
    const Value *given = constants_read(binding, argument, 's', pool, error);
    if (!given)
        return false;
    Suggestion suggestion = {.typed = given->is_null ? "NULL" : pool_copy(pool, given->text.data, given->text.length)};
    for (*index = 0; *index < type->field_count; ++*index) {
        if (g_ascii_strcasecmp(type->fields[*index].name, suggestion.typed) == 0)
            return true;
        suggestion_offer(&suggestion, type->fields[*index].name);
    }
    return error_set(error, "no field %s in %s", suggestion.typed, type_name(pool, type)) ||
           suggestion_hint(&suggestion, error);
}

ROW_KERNEL(struct_field) {
    size_t index = *(const size_t *)call->binding->data;
    *value = vector_is_null(arguments, row) ? VALUE_NULL : item_at(arguments->texts[row], index, call->binding->result);
    return true;
}

ROW_KERNEL(array_field) {
    if (vector_is_null(arguments, row))
        return kernel_null(value);
    size_t index = *(const size_t *)call->binding->data;
    Writer writer = writer_start(arena, error);
    for (Text rest = arguments->texts[row]; rest.length > 0;)
        writer_item(&writer, &ITEM_BYTES, item_at(nested_next(&rest, &ITEM_BYTES).text, index, &ITEM_BYTES));
    return writer_finish(&writer, &value->text);
}

ROW_KERNEL(position_among) {
    Value sought = vector_get(arguments, row);
    for (size_t i = 1; !sought.is_null && value->integer == 0 && i < call->binding->count; i++)
        if (value_compare(arguments->type, sought, vector_get(&arguments[i], row)) == 0)
            value->integer = (int64_t)i;
    return true;
}

static BIND(bind_position) {
    binding->result = type_of(TYPE_INT);
    binding->scalar = position_among;
    return coerce_together(binding, 0, 1, pool, error) != NULL;
}

static BIND(bind_field) {
    const Type *type = binding->arguments[0];
    const Type *record = type->id == TYPE_ARRAY ? type->fields[0].type : type;
    if (record->id != TYPE_STRUCT)
        return error_set(error, "only a struct or an array of structs has fields, not %s", type_name(pool, type));
    size_t *index = pool_new(pool, size_t);
    if (!find_field(binding, 1, record, index, pool, error))
        return false;
    binding->data = index;
    binding->result = record == type ? record->fields[*index].type : type_array(pool, record->fields[*index].type);
    binding->scalar = record == type ? struct_field : array_field;
    return true;
}

MAP_KERNEL(size, integers,
           vector_is_null(arguments, row)
               ? -1
               : (int64_t)(nested_count(arguments->texts[row]) >> (arguments->type->id == TYPE_MAP)))

static BIND(bind_size) {
    binding->result = type_of(TYPE_INT);
    binding->scalar = size;
    TypeId id = binding->arguments[0]->id;
    return id == TYPE_ARRAY || id == TYPE_MAP || id == TYPE_VOID ||
           coerce_refuse(binding, 0, "an array or a map", pool, error);
}

MAP_KERNEL(array_contains, integers,
           !vector_is_null(&arguments[0], row) && !vector_is_null(&arguments[1], row) &&
               seek(&(Text){arguments->texts[row].data, arguments->texts[row].length}, 1, &arguments[1], row))

static BIND(bind_array_contains) {
    binding->result = type_of(TYPE_BOOLEAN);
    binding->scalar = array_contains;
    return coerce_argument(binding, 0, 'a', pool, error) && coerce_sought(binding, pool, error);
}

ROW_KERNEL(map_half) {
    size_t half = *(const size_t *)call->binding->function->data;
    Writer writer = writer_start(arena, error);
    Text rest = vector_is_null(arguments, row) ? (Text){0} : arguments->texts[row];
    for (size_t i = 0; rest.length > 0; i++) {
        Value item = nested_next(&rest, &ITEM_BYTES);
        if (i % 2 == half)
            writer_item(&writer, &ITEM_BYTES, item);
    }
    return writer_finish(&writer, &value->text);
}

static BIND(bind_map_half) {
    if (!coerce_arguments(binding, "m", pool, error))
        return false;
    binding->result = type_array(pool, binding->arguments[0]->fields[*(const size_t *)binding->function->data].type);
    binding->scalar = map_half;
    return true;
}

typedef struct Ordering {
    const Type *item;
    size_t *fields; /* of a struct, to sort by; with none, the whole item counts */
    size_t field_count;
    int sign;
} Ordering;

static int compare_items(const void *left, const void *right, void *context) {
    const Ordering *ordering = context;
    const Value *a = left;
    const Value *b = right;
    if (ordering->field_count == 0 || a->is_null || b->is_null)
        return ordering->sign * value_compare(ordering->item, *a, *b);
    for (size_t i = 0; i < ordering->field_count; i++) {
        size_t field = ordering->fields[i];
        const Type *type = ordering->item->fields[field].type;
        int order = value_compare(type, item_at(a->text, field, type), item_at(b->text, field, type));
        if (order != 0)
            return ordering->sign * order;
    }
    /* Items lie in their first order in memory, so this makes the sort stable. */
    return (a->text.data > b->text.data) - (a->text.data < b->text.data);
}

static inline bool item_precedes(const Value *a, const Value *b, const Ordering *ordering) {
    if (ordering->field_count == 0 && !a->is_null && !b->is_null) {
        if (type_layout(ordering->item) == LAYOUT_INTEGER)
            return a->integer < b->integer;
        if (type_is_string(ordering->item))
            return text_order(a->text, b->text) < 0;
    }
    return compare_items(a, b, (void *)ordering) < 0;
}

ROW_KERNEL(sort_array) {
    enum { FEW_ITEMS = 32 };
    const Ordering *ordering = call->binding->data;
    Text rest = arguments->texts[row];
    size_t count = nested_count(rest);
    Value few[FEW_ITEMS];
    Value *items = count <= FEW_ITEMS ? few : arena_allocate(arena, count * sizeof *items, error);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++) {
        Value item = nested_next(&rest, ordering->item);
        size_t at = i;
        for (; count <= FEW_ITEMS && at > 0 && item_precedes(&item, &items[at - 1], ordering); at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    if (count > FEW_ITEMS)
        qsort_r(items, count, sizeof *items, compare_items, (void *)ordering);
    return nested_build(arguments->type, items, count, &value->text, arena, error);
}

static bool is_word(const Binding *binding, size_t index, const char *word) {
    const Value *value = binding->constants[index];
    return value && !value->is_null && type_is_string(binding->arguments[index]) &&
           value->text.length == strlen(word) && g_ascii_strncasecmp(value->text.data, word, value->text.length) == 0;
}

static BIND(bind_sort_array) {
    if (!coerce_argument(binding, 0, 'a', pool, error))
        return false;
    size_t last = binding->count - 1;
    bool descends = last > 1 && is_word(binding, last, "desc");
    bool has_direction = descends || (last > 1 && is_word(binding, last, "asc"));
    Ordering *ordering = pool_new(pool, Ordering);
    *ordering = (Ordering){binding->arguments[0]->fields[0].type, pool_array(pool, size_t, last), last - has_direction,
                           descends ? -1 : 1};
    if (last > 0 && ordering->item->id != TYPE_STRUCT)
        return coerce_refuse(binding, 0, "an array of structs", pool, error);
    for (size_t i = 0; i < ordering->field_count; i++)
        if (!find_field(binding, i + 1, ordering->item, &ordering->fields[i], pool, error))
            return false;
    binding->data = ordering;
    binding->result = binding->arguments[0];
    binding->scalar = sort_array;
    return true;
}

static const Function ROWS[] = {
    {"index", FUNCTION_SCALAR, 0, 2, 2, bind_index, NULL, "array[n], map[key]",
     "The item at a place counted from 0, or the key's value; NULL if there is none."},
    {".", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 2, bind_field, NULL, "struct.name",
     "A struct's field, or an array of that field from an array of structs."},
    {"field", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, bind_position, NULL, "field(x, a, b, ...)",
     "The place of x among the others, counted from 1; 0 if it is not there, or is NULL."},
    {"size", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 1, bind_size, NULL, "size(array | map)",
     "The number of items or entries; -1 for NULL."},
    {"array_contains", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 2, bind_array_contains, NULL,
     "array_contains(array, x)", "Whether an item equals x; false if either argument is NULL."},
    {"map_keys", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 1, bind_map_half, &(const size_t){0}, "map_keys(map)",
     "An array of the keys; empty for NULL."},
    {"map_values", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 1, bind_map_half, &(const size_t){1}, "map_values(map)",
     "An array of the values; empty for NULL."},
    {"sort_array", FUNCTION_SCALAR, 0, 1, 1, bind_sort_array, NULL, "sort_array(array)",
     "The items in ascending order, NULLs first."},
    {"sort_array_by", FUNCTION_SCALAR, 0, 2, ANY_NUMBER, bind_sort_array, NULL,
     "sort_array_by(array, field, ... [, 'ASC' | 'DESC'])",
     "An array of structs in the order of the named fields. Ties keep their order."},
};

FUNCTION_FAMILY(COLLECTION_FUNCTIONS, "Reading arrays, maps and structs", ROWS);
