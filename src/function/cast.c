#include "function/cast.h"

#include "column/calendar.h"
#include "column/decimal.h"
#include "column/format.h"
#include "column/nested.h"
#include "column/parse.h"
#include "function/kernel.h"

#include <glib.h>

const Type CAST_NUMBER_KEY = {.id = TYPE_DECIMAL, .precision = DECIMAL_MAX_PRECISION, .scale = 1};

/* Converts a value in place. A result that is out of range or invalid is not used. */
typedef Parsed Converter(const Type *from, const Type *to, Value *value);

static inline Parsed fits_if(bool fits) {
    return fits ? PARSED_EXACT : PARSED_OUT_OF_RANGE;
}

/* As in Hive, an integer counts milliseconds on its way to TIMESTAMP, and any other number seconds. */
static inline Parsed from_integer(const Type *to, Decimal integer, Value *value) {
    if (to->id == TYPE_BOOLEAN) {
        value->integer = integer != 0;
        return PARSED_EXACT;
    }
    if (to->id == TYPE_TIMESTAMP)
        return fits_if(!__builtin_mul_overflow(integer, 1000, &value->integer) && calendar_holds_time(value->integer));
    value->integer = (int64_t)integer;
    return fits_if(integer <= type_integer_max(to) && integer >= -type_integer_max(to) - 1);
}

static inline Parsed integer_to_integer(UNUSED const Type *from, const Type *to, Value *value) {
    return from_integer(to, value->integer, value);
}

static inline Parsed integer_to_real(UNUSED const Type *from, const Type *to, Value *value) {
    value->real = to->id == TYPE_FLOAT ? (float)value->integer : (double)value->integer;
    return PARSED_EXACT;
}

static inline Parsed decimal_to_decimal(const Type *from, const Type *to, Value *value) {
    int shift = to->scale - from->scale;
    if (shift < 0)
        value->decimal = decimal_round_divide(value->decimal, decimal_power(-shift));
    if (!decimal_fits(value->decimal, to->precision - MAX(shift, 0)))
        return PARSED_OUT_OF_RANGE;
    value->decimal *= decimal_power(MAX(shift, 0));
    return PARSED_EXACT;
}

static inline Parsed integer_to_decimal(const Type *from, const Type *to, Value *value) {
    int64_t integer = value->integer;
    value->decimal = integer;
    return decimal_to_decimal(from, to, value);
}

static inline Parsed real_to_real(UNUSED const Type *from, const Type *to, Value *value) {
    bool was_finite = isfinite(value->real);
    value->real = to->id == TYPE_FLOAT ? (float)value->real : value->real;
    return fits_if(!was_finite || isfinite(value->real));
}

/* The double that prints as a float does. */
static double widen_as_printed(double real) {
    char text[FORMAT_SCALAR_BYTES];
    parse_double((Text){text, (size_t)(format_float(text, real) - text)}, &real);
    return real;
}

static inline Parsed real_to_decimal(const Type *from, const Type *to, Value *value) {
    double real = from->id == TYPE_FLOAT ? widen_as_printed(value->real) : value->real;
    return fits_if(decimal_from_double(real, to->scale, &value->decimal) &&
                   decimal_fits(value->decimal, to->precision));
}

static inline Parsed real_to_integer(UNUSED const Type *from, const Type *to, Value *value) {
    double real = to->id == TYPE_TIMESTAMP ? round(value->real * MICROSECONDS_PER_SECOND) : value->real;
    if (to->id == TYPE_BOOLEAN)
        return from_integer(to, real != 0, value);
    if (!(real >= -0x1p63 && real < 0x1p63))
        return PARSED_OUT_OF_RANGE;
    value->integer = (int64_t)real;
    return to->id == TYPE_TIMESTAMP ? fits_if(calendar_holds_time(value->integer))
                                    : from_integer(to, value->integer, value);
}

static inline Parsed decimal_to_integer(const Type *from, const Type *to, Value *value) {
    Decimal decimal = value->decimal;
    if (to->id != TYPE_TIMESTAMP)
        return from_integer(to, to->id == TYPE_BOOLEAN ? decimal : decimal / decimal_power(from->scale), value);
    bool fits = decimal_rescale(decimal, from->scale, 6, &decimal) && decimal_fits(decimal, 18);
    value->integer = (int64_t)decimal;
    return fits_if(fits && calendar_holds_time(value->integer));
}

static inline Parsed decimal_to_real(const Type *from, const Type *to, Value *value) {
    value->real = decimal_to_double(value->decimal, from->scale);
    return real_to_real(from, to, value);
}

static inline Parsed date_to_timestamp(UNUSED const Type *from, UNUSED const Type *to, Value *value) {
    value->integer *= MICROSECONDS_PER_DAY;
    return PARSED_EXACT;
}

static inline Parsed timestamp_to_date(UNUSED const Type *from, UNUSED const Type *to, Value *value) {
    value->integer = floor_divide(value->integer, MICROSECONDS_PER_DAY);
    return PARSED_EXACT;
}

/* Seconds since the epoch, taking the wall clock for UTC. */
static inline Parsed timestamp_to_number(UNUSED const Type *from, const Type *to, Value *value) {
    static const Type SECONDS = {.id = TYPE_DECIMAL, .precision = 19, .scale = 6};
    int64_t microseconds = value->integer;
    if (type_layout(to) == LAYOUT_INTEGER)
        return from_integer(
            to, to->id == TYPE_BOOLEAN ? microseconds : floor_divide(microseconds, MICROSECONDS_PER_SECOND), value);
    value->decimal = microseconds;
    return (to->id == TYPE_DECIMAL ? decimal_to_decimal : decimal_to_real)(&SECONDS, to, value);
}

static inline Parsed text_to_text(const Type *from, const Type *to, Value *value) {
    if (from->id == TYPE_BINARY && to->id != TYPE_BINARY && !parse_is_utf8(value->text))
        return PARSED_INVALID;
    return parse_value(to, value->text, value);
}

static inline Parsed text_to_boolean(UNUSED const Type *from, UNUSED const Type *to, Value *value) {
    static const char *const FALSE_WORDS[] = {"false", "no", "off", "0"};
    Text text = parse_trim(value->text);
    value->integer = text.length > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FALSE_WORDS); i++)
        if (text.length == strlen(FALSE_WORDS[i]) && g_ascii_strncasecmp(text.data, FALSE_WORDS[i], text.length) == 0)
            value->integer = false;
    return PARSED_EXACT;
}

static inline Parsed text_to_scalar(UNUSED const Type *from, const Type *to, Value *value) {
    Text text = parse_trim(value->text);
    if (to->id == TYPE_DATE && text.length > 10 && (text.data[10] == ' ' || text.data[10] == 'T'))
        text.length = 10;
    Parsed parsed =
        to->id == TYPE_TIMESTAMP ? parse_loose_timestamp(text, &value->integer) : parse_value(to, text, value);
    return parsed == PARSED_OUT_OF_RANGE && !type_is_number(to) ? PARSED_INVALID : parsed;
}

static inline Parsed text_to_integer(UNUSED const Type *from, const Type *to, Value *value) {
    int64_t integer = 0;
    Parsed parsed = parse_integer(parse_trim(value->text), &integer);
    return parsed > PARSED_INEXACT ? parsed : from_integer(to, integer, value);
}

static inline Parsed text_to_number_key(UNUSED const Type *from, UNUSED const Type *to, Value *value) {
    const double beyond = 0x1p64;
    Text text = parse_trim(value->text);
    int64_t integer = 0;
    double real = 0;
    Parsed parsed = parse_integer(text, &integer);
    if (parsed <= PARSED_INEXACT) {
        value->decimal = (Decimal)integer * 10 + (parsed == PARSED_EXACT ? 0 : *text.data == '-' ? -5 : 5);
        return PARSED_EXACT;
    }
    if (parse_double(text, &real) == PARSED_INVALID)
        return PARSED_INVALID;
    real = parsed == PARSED_OUT_OF_RANGE ? copysign(beyond, real) : fmax(fmin(real, beyond), -beyond);
    value->decimal = (Decimal)floor(real) * 10 + (real == floor(real) ? 0 : 5);
    return PARSED_EXACT;
}

static bool refuse_value(const Vector *vector, size_t row, const Type *to, Error *error) {
    Pool *pool = pool_create();
    error_set(error, "the value %.60s does not fit in %s", format_to_pool(pool, vector->type, vector_get(vector, row)),
              type_name(pool, to));
    pool_destroy(pool);
    return error_hint(error, "Declare the column with a wider type, or CAST the value to store a NULL.");
}

/* `out` is allocated, with `nulls`. `width` is that of the source. */
TEMPLATE bool convert_rows(Converter *convert, size_t width, CastMode mode, const Vector *vector, size_t rows,
                           Vector *out, Error *error) {
    const Type from = *vector->type;
    const Type to = *out->type;
    const Vector source = *vector;
    const Vector target = *out;
    out->nulls = NULL;
    for (size_t row = 0; row < rows; row++) {
        Value value = {.text = {0}};
        memcpy(&value, (const char *)source.values + row * width, width);
        Parsed parsed = vector_is_null(&source, row) ? PARSED_INVALID : convert(&from, &to, &value);
        if (UNLIKELY(parsed > PARSED_INEXACT)) {
            if (parsed == PARSED_OUT_OF_RANGE && mode == CAST_STRICT)
                return refuse_value(vector, row, out->type, error);
            (out->nulls = target.nulls)[row] = value.is_null = true;
        }
        kernel_store(target.values, type_width(&to) > sizeof(int64_t), row, &value);
    }
    return true;
}

static bool convert_scalars(CastMode mode, const Vector *vector, size_t rows, Vector *out, Error *error) {
#define CONVERT(Source, converter) convert_rows(converter, sizeof(Source), mode, vector, rows, out, error)
#define CONVERT_NUMBER(Source, kind)                                                                                   \
    (layout == LAYOUT_INTEGER ? CONVERT(Source, kind##_to_integer)                                                     \
     : layout == LAYOUT_REAL  ? CONVERT(Source, kind##_to_real)                                                        \
                              : CONVERT(Source, kind##_to_decimal))
    TypeId from = vector->type->id;
    TypeId to = out->type->id;
    Layout layout = type_layout(out->type);
    if (from == TYPE_DATE)
        return CONVERT(int64_t, date_to_timestamp);
    if (from == TYPE_TIMESTAMP)
        return to == TYPE_DATE ? CONVERT(int64_t, timestamp_to_date) : CONVERT(int64_t, timestamp_to_number);
    switch (type_layout(vector->type)) {
    case LAYOUT_INTEGER:
        return CONVERT_NUMBER(int64_t, integer);
    case LAYOUT_REAL:
        return CONVERT_NUMBER(double, real);
    case LAYOUT_DECIMAL:
        return CONVERT_NUMBER(Decimal, decimal);
    default:
        return mode == CAST_COMPARE         ? CONVERT(Text, text_to_number_key)
               : layout == LAYOUT_TEXT      ? CONVERT(Text, text_to_text)
               : to == TYPE_BOOLEAN         ? CONVERT(Text, text_to_boolean)
               : type_is_integer(out->type) ? CONVERT(Text, text_to_integer)
                                            : CONVERT(Text, text_to_scalar);
    }
#undef CONVERT_NUMBER
#undef CONVERT
}

/* Whether each value of one type is the same value of the other, bit for bit. */
static bool keeps_bits(const Type *from, const Type *to) {
    if (type_is_nested(from) && from->id == to->id) {
        for (size_t i = 0; i < from->field_count; i++)
            if (!keeps_bits(from->fields[i].type, to->fields[i].type))
                return false;
        return true;
    }
    if (from->id == to->id)
        return from->scale == to->scale && from->precision <= to->precision;
    if (type_is_integer(to))
        return from->id < to->id;
    return (from->id == TYPE_FLOAT && to->id == TYPE_DOUBLE) ||
           (type_is_string(from) && (to->id == TYPE_STRING || to->id == TYPE_BINARY));
}

static bool cast_nested(CastMode mode, const Vector *vector, size_t rows, const Type *to, Vector *out, Arena *arena,
                        Error *error) {
    Unpacked parts;
    uint8_t *nulls = vector->nulls;
    if (!nested_unpack(vector, rows, &parts, arena, error))
        return false;
    for (size_t i = 0; i < to->field_count; i++) {
        Vector *child = &parts.children[i];
        if (!cast_vector(mode, child, parts.offsets[rows], to->fields[i].type, child, arena, error))
            return false;
    }
    if (!nested_pack(to, &parts, rows, out, arena, error))
        return false;
    out->nulls = nulls;
    return true;
}

VECTORIZED static void integers_to_doubles(const int64_t *restrict integers, size_t rows, double *restrict reals) {
    for (size_t row = 0; row < rows; row++)
        reals[row] = (double)integers[row];
}

bool cast_vector(CastMode mode, const Vector *vector, size_t rows, const Type *to, Vector *out, Arena *arena,
                 Error *error) {
    Vector source = *vector;
    if (source.type->id == TYPE_VOID)
        return vector_repeat(out, to, VALUE_NULL, rows, arena, error);
    if (type_is_string(to) && (type_layout(source.type) != LAYOUT_TEXT || type_is_nested(source.type)) &&
        !format_vector(&source, rows, &source, arena, error))
        return false;
    bool is_narrowing = type_is_integer(source.type) && type_is_integer(to) && source.type->id > to->id;
    if (is_narrowing) {
        source.range = vector_range(&source, rows);
        source.has_range = true;
    }
    if (keeps_bits(source.type, to) || (is_narrowing && range_within(source.range, kernel_type_range(to)))) {
        *out = source;
        out->type = to;
        return true;
    }
    if (type_is_nested(to))
        return cast_nested(mode, &source, rows, to, out, arena, error);
    if (!type_is_integer(source.type) || to->id != TYPE_DOUBLE)
        return vector_allocate_nullable(out, to, rows, arena, error) &&
               convert_scalars(mode, &source, rows, out, error);
    if (!vector_allocate(out, to, rows, arena, error))
        return false;
    integers_to_doubles(source.integers, rows, out->reals);
    out->nulls = source.nulls;
    return true;
}

const Value *cast_constant(Pool *pool, CastMode mode, const Type *from, Value value, const Type *to) {
    if (value.is_null || keeps_bits(from, to))
        return pool_copy(pool, &value, sizeof value);
    Arena arena = {.memory = memory_create(SIZE_MAX / 2)};
    Vector vector;
    Error error;
    bool is_done = vector_repeat(&vector, from, value, 1, &arena, &error) &&
                   cast_vector(mode, &vector, 1, to, &vector, &arena, &error);
    value = is_done ? value_copy(pool, to, vector_get(&vector, 0)) : value;
    arena_release(&arena);
    memory_destroy(arena.memory);
    return is_done ? pool_copy(pool, &value, sizeof value) : NULL;
}

/* The `data` of a row. */
typedef struct Target {
    CastMode mode;
    TypeId type; /* VOID where the caller sets the result */
} Target;

static KERNEL(cast) {
    const Target *target = call->binding->function->data;
    return cast_vector(target->mode, arguments, rows, call->binding->result, result, arena, error);
}

static BIND(bind_cast) {
    const Target *target = binding->function->data;
    const Type *from = binding->arguments[0];
    const Type *to = binding->result = target->type == TYPE_VOID ? binding->result : type_of(target->type);
    binding->scalar = cast;
    binding->is_cheap = keeps_bits(from, to) || (type_layout(from) != LAYOUT_TEXT && type_layout(to) != LAYOUT_TEXT &&
                                                 (type_layout(from) != LAYOUT_REAL || to->id != TYPE_DECIMAL));
    if (coerce_can_cast(from, to))
        return true;
    error_set(error, "cannot convert %s to %s", type_name(pool, from), type_name(pool, to));
    return type_is_number(from) && to->id == TYPE_DATE &&
           error_hint(error, "For seconds since 1970, use to_date(from_unixtime(x)).");
}

bool cast_mode_of(const Binding *binding, CastMode *mode) {
    if (binding->function->bind != bind_cast)
        return false;
    *mode = ((const Target *)binding->function->data)->mode;
    return true;
}

#define MODE_ROW(mode)                                                                                                 \
    [mode] = {"cast", FUNCTION_SCALAR, 0, 1, 1, bind_cast, &(const Target){mode, TYPE_VOID}, "CAST(x AS type)", ""}

const Function CAST_FUNCTIONS[] = {MODE_ROW(CAST_LENIENT), MODE_ROW(CAST_STRICT), MODE_ROW(CAST_COMPARE)};

#define TYPE_ROW(name, NAME)                                                                                           \
    {                                                                                                                  \
        name, FUNCTION_SCALAR, 0, 1, 1, bind_cast, &(const Target){CAST_LENIENT, TYPE_##NAME}, name "(x)",             \
            "The same as CAST(x AS " #NAME ")."                                                                        \
    }

static const Function ROWS[] = {
    TYPE_ROW("boolean", BOOLEAN), TYPE_ROW("tinyint", TINYINT),     TYPE_ROW("smallint", SMALLINT),
    TYPE_ROW("int", INT),         TYPE_ROW("bigint", BIGINT),       TYPE_ROW("float", FLOAT),
    TYPE_ROW("double", DOUBLE),   TYPE_ROW("string", STRING),       TYPE_ROW("binary", BINARY),
    TYPE_ROW("date", DATE),       TYPE_ROW("timestamp", TIMESTAMP),
};

FUNCTION_FAMILY(CONVERSION_FUNCTIONS, "Conversions", ROWS);
