/* Functions that build arrays, maps and structs. */
#include "base/hash.h"
#include "column/calendar.h"
#include "function/collections.h"
#include "function/dates.h"
#include "function/writer.h"

enum { SEQUENCE_MAX_ITEMS = 10000000 };

static size_t depth_of(const Type *type) {
    size_t depth = 0;
    for (size_t i = 0; i < type->field_count; i++) {
        size_t inner = 1 + depth_of(type->fields[i].type);
        depth = MAX(depth, inner);
    }
    return depth;
}

bool collections_bind_result(Binding *binding, const Type *type, Error *error) {
    binding->result = type;
    return depth_of(type) <= TYPE_MAX_DEPTH ||
           error_set(error, "the result of %s() is nested more than %d deep", binding->function->name, TYPE_MAX_DEPTH);
}

/* An item with its header. */
static inline Text next_packed_item(Text *rest) {
    Text before = *rest;
    nested_next(rest, &ITEM_BYTES);
    return text_before(before, before.length - rest->length);
}

typedef struct Entry {
    Text key;
    Text value;
} Entry;

enum { FEW_ENTRIES = 16 };

/* The key's place among `count` entries, or `count` if it is new. Without `slots` they are searched in turn. */
static size_t place_key(const Entry *entries, size_t count, uint32_t *slots, size_t mask, Text key) {
    if (!slots) {
        size_t at = 0;
        while (at < count && !text_equal(entries[at].key, key))
            at++;
        return at;
    }
    size_t at = hash_bytes(key.data, key.length) & mask;
    while (slots[at] != 0 && !text_equal(entries[slots[at] - 1].key, key))
        at = (at + 1) & mask;
    if (slots[at] == 0)
        slots[at] = (uint32_t)count + 1;
    return slots[at] - 1;
}

bool collections_merge_keys(Text *map, Arena *arena, Error *error) {
    size_t total = nested_count(*map) / 2;
    Entry few[FEW_ENTRIES];
    Entry *entries = few;
    uint32_t *slots = NULL;
    size_t size = (size_t)2 << g_bit_storage(total);
    if (total > FEW_ENTRIES && (!(entries = arena_allocate(arena, total * sizeof *entries, error)) ||
                                !(slots = arena_allocate_zeroed(arena, size * sizeof *slots, error))))
        return false;
    size_t count = 0;
    for (Text rest = *map; rest.length > 0;) {
        Text key = next_packed_item(&rest);
        size_t at = place_key(entries, count, slots, size - 1, key);
        entries[at] = (Entry){key, next_packed_item(&rest)};
        count += at == count;
    }
    if (count == total)
        return true;
    Writer writer = writer_start(arena, error);
    for (size_t i = 0; i < count; i++) {
        writer_text(&writer, entries[i].key);
        writer_text(&writer, entries[i].value);
    }
    return writer_finish(&writer, map);
}

/* Packs every `step`th argument, ending with the last. */
static inline bool pack(const Call *call, const Vector *arguments, size_t step, size_t row, Text *packed, Arena *arena,
                        Error *error) {
    Writer writer = writer_start(arena, error);
    for (size_t i = step - 1; i < call->binding->count; i += step) {
        double room;
        if (vector_is_null(&arguments[i], row))
            writer_item(&writer, &ITEM_BYTES, VALUE_NULL);
        else
            writer_text_item(&writer, collections_row_bytes(&arguments[i], row, &room));
    }
    return writer_finish(&writer, packed);
}

ROW_KERNEL(pack_all) {
    return pack(call, arguments, 1, row, &value->text, arena, error);
}

ROW_KERNEL(pack_named) {
    return pack(call, arguments, 2, row, &value->text, arena, error);
}

ROW_KERNEL(pack_map) {
    return pack(call, arguments, 1, row, &value->text, arena, error) &&
           collections_merge_keys(&value->text, arena, error);
}

/* As in Hive, items with no type are strings. */
static const Type *item_type(Binding *binding, size_t first, size_t step, Pool *pool, Error *error) {
    const Type *type = coerce_together(binding, first, step, pool, error);
    return type && type->id == TYPE_VOID ? type_of(TYPE_STRING) : type;
}

static BIND(bind_array) {
    const Type *item = item_type(binding, 0, 1, pool, error);
    binding->scalar = pack_all;
    return item && collections_bind_result(binding, type_array(pool, item), error);
}

static bool require_pairs(const Binding *binding, Error *error) {
    return binding->count % 2 == 0 ||
           error_set(error, "%s() takes its arguments in pairs, but has %zu", binding->function->name,
                     binding->count) ||
           error_hint(error, "Write %s.", binding->function->usage);
}

static BIND(bind_map) {
    if (!require_pairs(binding, error))
        return false;
    const Type *key = item_type(binding, 0, 2, pool, error);
    const Type *value = key ? item_type(binding, 1, 2, pool, error) : NULL;
    if (!value || !coerce_argument(binding, 0, 'p', pool, error))
        return false;
    binding->scalar = pack_map;
    return collections_bind_result(binding, type_map(pool, key, value), error);
}

static BIND(bind_struct) {
    Field *fields = pool_array(pool, Field, binding->count);
    for (size_t i = 0; i < binding->count; i++)
        fields[i] = (Field){pool_printf(pool, "col%zu", i + 1), binding->arguments[i]};
    binding->scalar = pack_all;
    return collections_bind_result(binding, type_struct(pool, fields, binding->count), error);
}

static BIND(bind_named_struct) {
    if (!require_pairs(binding, error))
        return false;
    Field *fields = pool_array(pool, Field, binding->count / 2);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < binding->count; i += 2) {
        const Value *given = binding->constants[i];
        if (!given || given->is_null || !type_is_string(binding->arguments[i]) || given->text.length == 0)
            return coerce_refuse(binding, i, "a field's name, as a constant string", pool, error);
        char *name = pool_adopt(pool, g_ascii_strdown(given->text.data, (gssize)given->text.length), g_free);
        if (!g_hash_table_add(names, name))
            return error_set(error, "named_struct() has two fields named %s", name);
        fields[i / 2] = (Field){name, binding->arguments[i + 1]};
    }
    binding->scalar = pack_named;
    return collections_bind_result(binding, type_struct(pool, fields, binding->count / 2), error);
}

/* The same time on the same day of a later month, or on its last day. INT64_MAX or INT64_MIN beyond the calendar. */
static int64_t add_months(int64_t start, int64_t units_per_day, Decimal months) {
    int64_t days = floor_divide(start, units_per_day);
    if (months != (int32_t)months || !dates_add_months(&days, (int64_t)months, false))
        return months < 0 ? INT64_MIN : INT64_MAX;
    return days * units_per_day + floor_modulo(start, units_per_day);
}

/* In months, or else in the units of the items. */
static bool sequence_step(const Call *call, const Vector *arguments, size_t row, int64_t *step, Error *error) {
    TypeId item = arguments->type->id;
    bool descends = arguments[1].integers[row] < arguments[0].integers[row];
    if (call->binding->count < 3) {
        *step = (item == TYPE_TIMESTAMP ? MICROSECONDS_PER_DAY : 1) * (descends ? -1 : 1);
        return true;
    }
    *step = arguments[2].integers[row];
    if (item == TYPE_DATE && arguments[2].type->id == TYPE_INTERVAL_TIME) {
        if (*step % MICROSECONDS_PER_DAY != 0)
            return error_set(error, "a sequence() of dates must step by whole days") ||
                   error_hint(error, "Cast its start and stop to TIMESTAMP.");
        *step /= MICROSECONDS_PER_DAY;
    }
    if (*step == 0)
        return error_set(error, "the step of sequence() is 0");
    return true;
}

ROW_KERNEL(sequence) {
    int64_t start = arguments[0].integers[row];
    int64_t stop = arguments[1].integers[row];
    int64_t step;
    if (!sequence_step(call, arguments, row, &step, error))
        return false;
    bool by_months = call->binding->count > 2 && arguments[2].type->id == TYPE_INTERVAL_MONTHS;
    if (!by_months && ((Decimal)stop - start) / step >= SEQUENCE_MAX_ITEMS)
        return error_set(error, "sequence() would make more than its limit of 10 million items") ||
               error_hint(error, "Use a longer step, or cross join two shorter sequences.");
    int64_t units_per_day = arguments->type->id == TYPE_DATE ? 1 : MICROSECONDS_PER_DAY;
    Writer writer = writer_start(arena, error);
    if (!by_months)
        writer_room(&writer, (size_t)MAX(((Decimal)stop - start) / step + 1, 0) * (1 + sizeof(int64_t)));
    for (Decimal offset = 0;; offset += step) {
        static const Type WORD = {.id = TYPE_BIGINT};
        Decimal item = by_months ? add_months(start, units_per_day, offset) : start + offset;
        if (step > 0 ? item > stop : item < stop)
            return writer_finish(&writer, &value->text);
        writer_item(&writer, &WORD, (Value){.integer = (int64_t)item});
    }
}

static BIND(bind_sequence) {
    const Type *item = coerce_common_type(pool, binding->arguments[0], binding->arguments[1]);
    TypeId step = binding->count > 2 ? binding->arguments[2]->id : TYPE_VOID;
    bool has_interval = step == TYPE_INTERVAL_MONTHS || step == TYPE_INTERVAL_TIME;
    /* A string beside a date or a timestamp is one too. */
    for (size_t i = 0; i < 2; i++)
        if (binding->arguments[i]->id == TYPE_DATE || binding->arguments[i]->id == TYPE_TIMESTAMP)
            item = type_is_string(binding->arguments[1 - i]) ? binding->arguments[i] : item;
    if (item && item->id == TYPE_VOID)
        item = type_of(has_interval ? TYPE_TIMESTAMP : TYPE_INT);
    if (!item || !(type_is_integer(item) || item->id == TYPE_DATE || item->id == TYPE_TIMESTAMP))
        return error_set(error, "the start and stop of sequence() must be integers, dates or timestamps") ||
               error_hint(error, "Write a date as DATE '2017-11-25'.");
    if (!type_is_integer(item) && step != TYPE_VOID && !has_interval)
        return coerce_refuse(binding, 2, "an interval", pool, error);
    binding->arguments[0] = binding->arguments[1] = item;
    binding->result = type_array(pool, item);
    binding->scalar = sequence;
    return !type_is_integer(item) || coerce_argument(binding, 2, 'i', pool, error);
}

static const Function ROWS[] = {
    {"array", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 0, ANY_NUMBER, bind_array, NULL, "array(item, ...)",
     "An array of the items, in their common type."},
    {"map", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 0, ANY_NUMBER, bind_map, NULL, "map(key, value, ...)",
     "A map of the pairs. A repeated key keeps its last value."},
    {"struct", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, ANY_NUMBER, bind_struct, NULL, "struct(value, ...)",
     "A struct with the fields col1, col2 and so on."},
    {"named_struct", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, bind_named_struct, NULL,
     "named_struct(name, value, ...)", "A struct with the given fields, whose names are constants."},
    {"sequence", FUNCTION_SCALAR, 0, 2, 3, bind_sequence, NULL, "sequence(start, stop [, step])",
     "An array of the integers, dates or timestamps from start to stop inclusive. The step is an interval for the last "
     "two, and by default 1 or a day towards stop. A step away from stop gives an empty array."},
};

FUNCTION_FAMILY(CONSTRUCTOR_FUNCTIONS, "Building arrays, maps and structs", ROWS);
