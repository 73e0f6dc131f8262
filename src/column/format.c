#include "column/format.h"

#include "column/calendar.h"
#include "column/decimal.h"
#include "column/nested.h"

#include <glib.h>

enum { EIGHT_DIGITS = 100000000 };
static const uint64_t ASCII_ZEROS = 0x3030303030303030U;

/* One digit per byte, the first in the lowest. Each step halves all lanes at once, dividing by multiplication. */
static inline uint64_t spread_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = (fours - 100 * hundreds) << 16 | hundreds;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return (twos - 10 * tens) << 8 | tens;
}

static inline char *put_digits(char *out, uint64_t digits, size_t count) {
    uint64_t ascii = GUINT64_TO_LE((digits + ASCII_ZEROS) >> (64 - 8 * count));
    memcpy(out, &ascii, sizeof ascii);
    return out + count;
}

/* `number` has at most eight digits. */
static inline char *put_short(char *out, uint64_t number, size_t width) {
    uint64_t digits = spread_digits(number);
    size_t count = 8 - (size_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    return put_digits(out, digits, MAX(count, width));
}

char *format_padded(char *out, uint64_t number, size_t width) {
    if (number < EIGHT_DIGITS && width <= 8)
        return put_short(out, number, width);
    out = format_padded(out, number / EIGHT_DIGITS, MAX(width, 8) - 8);
    return put_digits(out, spread_digits(number % EIGHT_DIGITS), 8);
}

static inline char *put_sign(char *out, bool is_negative) {
    *out = '-';
    return out + is_negative;
}

static inline uint64_t magnitude(int64_t integer) {
    return integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
}

static inline char *put_integer(char *out, int64_t integer) {
    uint64_t number = magnitude(integer);
    out = put_sign(out, integer < 0);
    return number < EIGHT_DIGITS ? put_short(out, number, 0) : format_padded(out, number, 0);
}

char *format_integer(char *out, int64_t integer) {
    return put_integer(out, integer);
}

char *format_decimal(char *out, Decimal decimal, int scale) {
    const Unsigned128 split = (Unsigned128)decimal_power(19);
    Unsigned128 number = decimal_magnitude(decimal);
    size_t width = (size_t)scale + 1;
    out = put_sign(out, decimal < 0);
    if (number >= split || width > 19) {
        out = format_padded(out, (uint64_t)(number / split), MAX(width, 19) - 19);
        number %= split;
        width = 19;
    }
    out = format_padded(out, (uint64_t)number, width);
    if (scale == 0)
        return out;
    memmove(out - scale + 1, out - scale, (size_t)scale);
    out[-scale] = '.';
    return out + 1;
}

static inline char *put_pair(char *out, char before, uint64_t number) {
    out[0] = before;
    out[1] = (char)('0' + number / 10);
    out[2] = (char)('0' + number % 10);
    return out + 3;
}

char *format_date(char *out, int64_t days) {
    CivilDate date = calendar_date(days);
    out = put_short(put_sign(out, date.year < 0), magnitude(date.year), 4);
    return put_pair(put_pair(out, '-', (uint64_t)date.month), '-', (uint64_t)date.day);
}

/* A space and the whole seconds of a time within a day. */
static char *put_clock(char *out, uint64_t microseconds) {
    uint64_t seconds = microseconds / MICROSECONDS_PER_SECOND;
    return put_pair(put_pair(put_pair(out, ' ', seconds / 3600), ':', seconds / 60 % 60), ':', seconds % 60);
}

char *format_timestamp(char *out, int64_t microseconds) {
    uint64_t time = (uint64_t)floor_modulo(microseconds, MICROSECONDS_PER_DAY);
    out = put_clock(format_date(out, floor_divide(microseconds, MICROSECONDS_PER_DAY)), time);
    if (time % MICROSECONDS_PER_SECOND == 0)
        return out;
    *out = '.';
    out = put_short(out + 1, time % MICROSECONDS_PER_SECOND, 6);
    while (out[-1] == '0')
        out--;
    return out;
}

static char *put_interval_months(char *out, int64_t months) {
    out = format_padded(put_sign(out, months < 0), magnitude(months) / 12, 0);
    *out = '-';
    return put_short(out + 1, magnitude(months) % 12, 0);
}

static char *put_interval_time(char *out, int64_t microseconds) {
    uint64_t time = magnitude(microseconds);
    out = format_padded(put_sign(out, microseconds < 0), time / MICROSECONDS_PER_DAY, 0);
    out = put_clock(out, time % MICROSECONDS_PER_DAY);
    *out = '.';
    return format_padded(out + 1, time % MICROSECONDS_PER_SECOND * 1000, 9);
}

/* For the types whose layout is not text. */
TEMPLATE char *put_scalar(char *out, TypeId id, int scale, Value value) {
    switch (id) {
    case TYPE_BOOLEAN:
        return text_copy(out, value.integer ? text_of("true") : text_of("false"));
    case TYPE_DATE:
        return format_date(out, value.integer);
    case TYPE_TIMESTAMP:
        return format_timestamp(out, value.integer);
    case TYPE_INTERVAL_MONTHS:
        return put_interval_months(out, value.integer);
    case TYPE_INTERVAL_TIME:
        return put_interval_time(out, value.integer);
    case TYPE_FLOAT:
        return format_float(out, value.real);
    case TYPE_DOUBLE:
        return format_double(out, value.real);
    case TYPE_DECIMAL:
        return format_decimal(out, value.decimal, scale);
    default:
        return put_integer(out, value.integer);
    }
}

static char *put_padding(char *out, const Type *type, Text text) {
    size_t missing = type->id == TYPE_CHAR ? (size_t)type->precision : 0;
    for (size_t i = 0; i < text.length && missing > 0; i++)
        missing -= (text.data[i] & 0xc0) != 0x80;
    memset(out, ' ', missing);
    return out + missing;
}

static char *put_escaped(char *out, Text text) {
    static const char LETTERS[' '] = {['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            *out++ = '\\';
        if (byte >= ' ')
            *out++ = (char)byte;
        else if (LETTERS[byte])
            *out++ = LETTERS[byte];
        else
            out += g_snprintf(out, sizeof "u0000", "u%04x", byte);
    }
    return out;
}

/* Within a nested value, Hive follows JSON but for the keys of maps. */
static char *put_item(char *out, const Type *type, Value value) {
    if (value.is_null)
        return text_copy(out, text_of("null"));
    if (!type_is_string(type) && (type->id < TYPE_DATE || type->id > TYPE_INTERVAL_TIME))
        return format_value(out, type, value);
    *out++ = '"';
    out = type_is_string(type) ? put_padding(put_escaped(out, value.text), type, value.text)
                               : format_value(out, type, value);
    *out = '"';
    return out + 1;
}

static char *put_nested(char *out, const Type *type, Text rest) {
    *out++ = type->id == TYPE_ARRAY ? '[' : '{';
    for (size_t i = 0; rest.length > 0; i++) {
        if (i > 0)
            *out++ = type->id == TYPE_MAP && i % 2 ? ':' : ',';
        if (type->id == TYPE_STRUCT) {
            out = put_item(out, type_of(TYPE_STRING), (Value){.text = text_of(type->fields[i].name)});
            *out++ = ':';
        }
        const Type *item = nested_item_type(type, i);
        out = put_item(out, item, nested_next(&rest, item));
    }
    *out = type->id == TYPE_ARRAY ? ']' : '}';
    return out + 1;
}

size_t format_bound(const Type *type, Value value) {
    enum { ESCAPE_BYTES = 6, PUNCTUATION_BYTES = 8 };
    if (value.is_null || type_layout(type) != LAYOUT_TEXT)
        return FORMAT_SCALAR_BYTES;
    if (!type_is_nested(type))
        return value.text.length + (type->id == TYPE_CHAR ? (size_t)type->precision : 0);
    size_t bound = PUNCTUATION_BYTES;
    for (size_t i = 0; value.text.length > 0; i++) {
        const Type *item = nested_item_type(type, i);
        bound += format_bound(item, nested_next(&value.text, item)) * (type_is_string(item) ? ESCAPE_BYTES : 1);
        bound += PUNCTUATION_BYTES + (type->id == TYPE_STRUCT ? ESCAPE_BYTES * strlen(type->fields[i].name) : 0);
    }
    return bound;
}

char *format_value(char *out, const Type *type, Value value) {
    if (value.is_null)
        return text_copy(out, text_of("NULL"));
    if (type_layout(type) != LAYOUT_TEXT)
        return put_scalar(out, type->id, type->scale, value);
    if (type_is_nested(type))
        return put_nested(out, type, value.text);
    out = text_copy(out, value.text);
    return type->id == TYPE_CHAR ? put_padding(out, type, value.text) : out;
}

const char *format_to_pool(Pool *pool, const Type *type, Value value) {
    char *text = pool_allocate(pool, format_bound(type, value) + 1);
    *format_value(text, type, value) = '\0';
    return text;
}

TEMPLATE void put_scalars(TypeId id, Vector vector, size_t rows, Text *texts, char *out) {
    for (size_t row = 0; row < rows; row++) {
        Value value = {.text = {0}};
        if (id == TYPE_DECIMAL)
            value.decimal = vector.decimals[row];
        else
            memcpy(&value.integer, &vector.integers[row], sizeof value.integer);
        char *end = vector_is_null(&vector, row) ? out : put_scalar(out, id, vector.type->scale, value);
        texts[row] = (Text){out, (size_t)(end - out)};
        out = end;
    }
}

static bool format_scalars(const Vector *vector, size_t rows, Text *texts, Arena *arena, Error *error) {
    char *out = arena_reserve(arena, rows * FORMAT_SCALAR_BYTES, error);
    if (!out)
        return false;
    if (type_is_integer(vector->type))
        put_scalars(TYPE_BIGINT, *vector, rows, texts, out);
    else
        put_scalars(vector->type->id, *vector, rows, texts, out);
    arena_commit(arena, rows ? (size_t)(texts[rows - 1].data - out) + texts[rows - 1].length : 0);
    return true;
}

static bool format_texts(const Vector *vector, size_t rows, Text *texts, Arena *arena, Error *error) {
    for (size_t row = 0; row < rows; row++) {
        Value value = vector_get(vector, row);
        char *out = arena_reserve(arena, format_bound(vector->type, value), error);
        if (!out)
            return false;
        texts[row] = (Text){out, (size_t)(format_value(out, vector->type, value) - out)};
        arena_commit(arena, texts[row].length);
    }
    return true;
}

bool format_vector(const Vector *vector, size_t rows, Vector *out, Arena *arena, Error *error) {
    const Type *type = vector->type;
    Vector result = *vector;
    if (type->id != TYPE_STRING && type->id != TYPE_VARCHAR && type->id != TYPE_BINARY) {
        if (!vector_allocate(&result, type_of(TYPE_STRING), rows, arena, error) ||
            !(type_layout(type) == LAYOUT_TEXT ? format_texts : format_scalars)(vector, rows, result.texts, arena,
                                                                                error))
            return false;
        result.nulls = vector->nulls;
    }
    result.type = type_of(TYPE_STRING);
    *out = result;
    return true;
}
