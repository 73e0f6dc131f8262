#include "function/coerce.h"

#include "function/cast.h"

#include <glib.h>

const Type *coerce_decimal_type(Pool *pool, const Type *type) {
    static const int DIGITS[] = {[TYPE_TINYINT] = 3, [TYPE_SMALLINT] = 5, [TYPE_INT] = 10, [TYPE_BIGINT] = 19};
    return type->id == TYPE_DECIMAL ? type : type_decimal(pool, type_is_integer(type) ? DIGITS[type->id] : 1, 0);
}

static bool is_time(const Type *type) {
    return type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP;
}

/* Hive's order is the integers, DECIMAL, FLOAT, DOUBLE. Past 38 digits, those before the point are kept. */
static const Type *common_number(Pool *pool, const Type *a, const Type *b) {
    if (a->id == TYPE_DOUBLE || b->id == TYPE_DOUBLE)
        return type_of(TYPE_DOUBLE);
    if (a->id == TYPE_FLOAT || b->id == TYPE_FLOAT)
        return type_of(TYPE_FLOAT);
    if (type_is_integer(a) && type_is_integer(b))
        return a->id > b->id ? a : b;
    a = coerce_decimal_type(pool, a);
    b = coerce_decimal_type(pool, b);
    int whole = MAX(a->precision - a->scale, b->precision - b->scale);
    int precision = MIN(whole + MAX(a->scale, b->scale), DECIMAL_MAX_PRECISION);
    return type_decimal(pool, precision, precision - whole);
}

static const Type *common_nested(Pool *pool, const Type *a, const Type *b) {
    if (a->id != b->id || a->field_count != b->field_count)
        return NULL;
    Field *fields = pool_copy(pool, a->fields, a->field_count * sizeof *fields);
    for (size_t i = 0; i < a->field_count; i++)
        if (!(fields[i].type = coerce_common_type(pool, a->fields[i].type, b->fields[i].type)))
            return NULL;
    return pool_copy(pool, &(Type){.id = a->id, .field_count = a->field_count, .fields = fields}, sizeof(Type));
}

const Type *coerce_common_type(Pool *pool, const Type *a, const Type *b) {
    if (a->id == TYPE_VOID || b->id == TYPE_VOID || type_equal(a, b))
        return a->id == TYPE_VOID ? b : a;
    if (type_is_nested(a) || type_is_nested(b))
        return common_nested(pool, a, b);
    if (type_is_number(a) && type_is_number(b))
        return common_number(pool, a, b);
    if (is_time(a) && is_time(b))
        return type_of(TYPE_TIMESTAMP);
    if (a->id == b->id)
        return a->precision > b->precision ? a : b;
    bool has_binary = a->id == TYPE_BINARY || b->id == TYPE_BINARY;
    return (type_is_string(a) || type_is_string(b)) && !has_binary ? type_of(TYPE_STRING) : NULL;
}

const Type *coerce_comparison_type(Pool *pool, const Type *a, const Type *b) {
    const Type *low = a->id < b->id ? a : b;
    const Type *high = a->id < b->id ? b : a;
    if (type_is_string(high) && low->id != TYPE_VOID && !type_is_string(low)) {
        if (type_is_integer(low))
            return &CAST_NUMBER_KEY;
        return type_is_number(low) ? type_of(TYPE_DOUBLE) : low;
    }
    if (high->id == TYPE_BINARY && type_is_string(low))
        return high;
    if (low->id == TYPE_BOOLEAN && type_is_number(high))
        return high;
    if ((a->id == TYPE_TIMESTAMP && type_is_number(b)) || (b->id == TYPE_TIMESTAMP && type_is_number(a)))
        return type_of(TYPE_DOUBLE);
    return coerce_common_type(pool, a, b);
}

bool coerce_refuse_comparison(const Type *a, const Type *b, Pool *pool, Error *error) {
    error_set(error, "cannot compare %s with %s", type_name(pool, a), type_name(pool, b));
    return error_hint(error, is_time(a) || is_time(b) ? "Write a date in quotes, as in '2017-11-25'."
                                                      : "CAST one to the type of the other.");
}

static bool casts_as_number(const Type *type) {
    return type_is_number(type) || type->id == TYPE_BOOLEAN || type->id == TYPE_TIMESTAMP;
}

bool coerce_can_cast(const Type *from, const Type *to) {
    if (from->id == TYPE_VOID || type_is_string(to))
        return true;
    if (!type_is_nested(to))
        return from->id == to->id || (type_is_string(from) && to->id != TYPE_VOID) || (is_time(from) && is_time(to)) ||
               (casts_as_number(from) && casts_as_number(to));
    if (from->id != to->id || from->field_count != to->field_count)
        return false;
    for (size_t i = 0; i < to->field_count; i++)
        if (!coerce_can_cast(from->fields[i].type, to->fields[i].type))
            return false;
    return true;
}

bool coerce_refuse(const Binding *binding, size_t index, const char *wanted, Pool *pool, Error *error) {
    error_set(error, "argument %zu of %s must be %s, not %s", index + 1, binding->function->name, wanted,
              type_name(pool, binding->actual_types[index]));
    return error_hint(error, "Usage: %s", binding->function->usage);
}

/* NULL if the letter does not take the type; `*wanted` then says what it takes. */
static const Type *type_for_letter(char letter, const Type *type, Pool *pool, const char **wanted) {
    const Type *string = type_of(TYPE_STRING);
    bool is_void = type->id == TYPE_VOID;
    bool is_open = is_void || type_is_string(type);
    switch (letter) {
    case 's':
    case 'x':
        *wanted = "a string";
        return type_is_nested(type) ? NULL : letter == 'x' && type->id == TYPE_BINARY ? type : string;
    case 'i':
        *wanted = "an integer";
        return is_open || type_is_number(type) ? type_of(TYPE_BIGINT) : NULL;
    case 'd':
    case 'n':
        *wanted = "a number";
        return is_open || (letter == 'd' && type_is_number(type)) ? type_of(TYPE_DOUBLE)
               : type_is_number(type)                             ? type
                                                                  : NULL;
    case 'b':
        *wanted = "a boolean";
        return is_void || type->id == TYPE_BOOLEAN ? type_of(TYPE_BOOLEAN) : NULL;
    case 'D':
    case 'T':
        *wanted = "a date, a timestamp or a string";
        return is_open || is_time(type) ? type_of(letter == 'D' ? TYPE_DATE : TYPE_TIMESTAMP) : NULL;
    case 'a':
        *wanted = "an array";
        return is_void ? type_array(pool, string) : type->id == TYPE_ARRAY ? type : NULL;
    case 'm':
        *wanted = "a map";
        return is_void ? type_map(pool, string, string) : type->id == TYPE_MAP ? type : NULL;
    case 'p':
        *wanted = "a single value";
        return type_is_nested(type) ? NULL : type;
    default:
        return type;
    }
}

bool coerce_argument(Binding *binding, size_t index, char letter, Pool *pool, Error *error) {
    if (index >= binding->count)
        return true;
    const char *wanted = NULL;
    const Type *type = type_for_letter(letter, binding->arguments[index], pool, &wanted);
    if (!type) {
        coerce_refuse(binding, index, wanted, pool, error);
        return (letter == 'D' || letter == 'T') && type_is_integer(binding->arguments[index]) &&
               error_hint(error, "For seconds since 1970, pass from_unixtime(x).");
    }
    binding->arguments[index] = type;
    return true;
}

bool coerce_arguments(Binding *binding, const char *letters, Pool *pool, Error *error) {
    for (size_t i = 0; i < binding->count; i++, letters += letters[0] && letters[1])
        if (!coerce_argument(binding, i, *letters, pool, error))
            return false;
    return true;
}

bool coerce_widen(const Binding *binding, size_t index, const Type **common, Pool *pool, Error *error) {
    const Type *wider = coerce_common_type(pool, *common, binding->arguments[index]);
    if (!wider) {
        error_set(error, "%s mixes %s and %s, which have no common type", binding->function->name,
                  type_name(pool, *common), type_name(pool, binding->arguments[index]));
        return error_hint(error, "CAST one to the type of the other.");
    }
    *common = wider;
    return true;
}

const Type *coerce_together(Binding *binding, size_t first, size_t step, Pool *pool, Error *error) {
    const Type *common = type_of(TYPE_VOID);
    for (size_t i = first; i < binding->count; i += step)
        if (!coerce_widen(binding, i, &common, pool, error))
            return NULL;
    for (size_t i = first; i < binding->count; i += step)
        binding->arguments[i] = common;
    return common;
}

const Value *coerce_constant(const Binding *binding, size_t index, Pool *pool) {
    if (index >= binding->count || !binding->constants[index])
        return NULL;
    const Type *from = binding->actual_types[index];
    const Type *to = binding->arguments[index];
    return cast_constant(pool, cast_implicit_mode(from, to), from, *binding->constants[index], to);
}

const Value *coerce_require_constant(const Binding *binding, size_t index, Pool *pool, Error *error) {
    const Value *value = coerce_constant(binding, index, pool);
    if (!value) {
        error_set(error, "argument %zu of %s must be a constant", index + 1, binding->function->name);
        error_hint(error, "Usage: %s", binding->function->usage);
    }
    return value;
}
