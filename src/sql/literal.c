/* The values of names, strings, numbers, dates and intervals, from their text. */
#include "column/calendar.h"
#include "column/parse.h"
#include "sql/build.h"
#include "sql/cursor.h"

#include <glib.h>

static const char NOT_UTF8_HINT[] = "Save the script as UTF-8, for example with iconv.";

/* For "%.*s": messages show only the start of a long token. */
#define SHOWN(text) (int)MIN((text).length, 60), (text).data

AstName literal_name(Parser *parser, Span span) {
    Text text = parser_text(parser, span);
    size_t quote = text.data[0] == '`';
    char *name = pool_allocate(parser->pool, text.length + 1);
    size_t length = 0;
    for (size_t i = quote; i < text.length - quote; i += text.data[i] == '`' ? 2 : 1)
        name[length++] = g_ascii_tolower(text.data[i]);
    if (length == 0)
        parser_fail(parser, span_position(span), NULL, "a name cannot be empty");
    else if (!g_utf8_validate(name, -1, NULL))
        parser_fail(parser, span_position(span), NOT_UTF8_HINT, "this name is not UTF-8");
    else if (!g_str_is_ascii(name))
        name = pool_adopt(parser->pool, g_utf8_strdown(name, -1), g_free);
    return (AstName){.name = name, .position = span_position(span)};
}

/* The number that `count` digits spell, or -1. */
static int read_digits(Text text, size_t offset, size_t count, int base) {
    int number = 0;
    for (size_t i = 0; i < count; i++) {
        int digit = g_ascii_xdigit_value(cursor_peek(text, offset + i));
        if (digit < 0 || digit >= base)
            return -1;
        number = number * base + digit;
    }
    return number;
}

static int read_utf16_unit(Text text, size_t offset) {
    return cursor_sees(text, offset, "\\u") ? read_digits(text, offset + 2, 4, 16) : -1;
}

/* Reads the escape at `offset`, writes at most as many bytes as it has, and returns the offset past it. */
static size_t unescape(Text text, size_t offset, char **out) {
    int unit = read_utf16_unit(text, offset);
    if (unit >= 0) {
        int low = read_utf16_unit(text, offset + 6);
        bool is_pair = unit >> 10 == 0xd800 >> 10 && low >= 0 && low >> 10 == 0xdc00 >> 10;
        *out += g_unichar_to_utf8((gunichar)(is_pair ? 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff)) : unit), *out);
        return offset + (is_pair ? 12 : 6);
    }
    int octal = read_digits(text, offset + 1, 3, 8);
    if (octal >= 0 && octal < 128) {
        *(*out)++ = (char)octal;
        return offset + 4;
    }
    static const char LETTERS[] = "0bnrtZ";
    static const char BYTES[] = "\0\b\n\r\t\x1a";
    char letter = text.data[offset + 1];
    const char *known = strchr(LETTERS, letter);
    /* These two keep their backslash, for LIKE. */
    if (letter == '%' || letter == '_')
        *(*out)++ = '\\';
    *(*out)++ = (char)(known ? BYTES[known - LETTERS] : letter);
    return offset + 2;
}

Text literal_text(Parser *parser, Span span) {
    Text source = parser_text(parser, span);
    char *bytes = pool_allocate(parser->pool, source.length);
    char *out = bytes;
    for (size_t at = 0; at < source.length; at = cursor_skip_blanks(source, at + 1)) {
        for (char quote = source.data[at++]; source.data[at] != quote;) {
            if (source.data[at] == '\\')
                at = unescape(source, at, &out);
            else
                *out++ = source.data[at++];
        }
    }
    Text text = {bytes, (size_t)(out - bytes)};
    if (!parse_is_utf8(text))
        parser_fail(parser, span_position(span),
                    parse_is_utf8(source) ? "A \\u escape gives half of a pair." : NOT_UTF8_HINT,
                    "this string is not UTF-8");
    return text;
}

const char *literal_string(Parser *parser, Span span) {
    Text text = literal_text(parser, span);
    if (strlen(text.data) != text.length)
        parser_fail(parser, span_position(span), NULL, "a zero byte is not allowed in this string");
    return text.data;
}

uint64_t literal_count(Parser *parser, Span span) {
    int64_t count = 0;
    if (parse_integer(parser_text(parser, span), &count) != PARSED_EXACT)
        parser_fail(parser, span_position(span), NULL, "%.*s is too large", SHOWN(parser_text(parser, span)));
    return (uint64_t)count;
}

AstExpression *literal_constant(Parser *parser, Span span, const Type *type, Value value) {
    AstExpression *literal = build_node(parser, AST_LITERAL, span);
    literal->type = type;
    literal->value = value;
    return literal;
}

/* The narrowest that holds the digits as they were written, or NULL if no DECIMAL does. */
static const Type *decimal_type(Pool *pool, Text number) {
    size_t first = 0;
    while (cursor_peek(number, first) == '0')
        first++;
    int64_t digits = 0;
    int64_t scale = 0;
    int64_t exponent = 0;
    bool is_fraction = false;
    for (size_t i = first; i < number.length; i++) {
        if (g_ascii_isalpha(number.data[i])) {
            if (parse_integer((Text){number.data + i + 1, number.length - i - 1}, &exponent) != PARSED_EXACT)
                return NULL;
            break;
        }
        digits += number.data[i] != '.';
        scale += is_fraction;
        is_fraction |= number.data[i] == '.';
    }
    exponent = CLAMP(exponent, INT32_MIN, INT32_MAX);
    int64_t whole = MAX(digits - scale + exponent, 0);
    scale = MAX(scale - exponent, 0);
    return whole + scale > DECIMAL_MAX_PRECISION ? NULL : type_decimal(pool, (int)MAX(whole + scale, 1), (int)scale);
}

static const Type *unsuffixed_type(Pool *pool, Text number) {
    int64_t integer;
    if (memchr(number.data, 'e', number.length) || memchr(number.data, 'E', number.length))
        return type_of(TYPE_DOUBLE);
    if (!memchr(number.data, '.', number.length) && parse_integer(number, &integer) == PARSED_EXACT)
        return type_of(integer <= INT32_MAX ? TYPE_INT : TYPE_BIGINT);
    const Type *decimal = decimal_type(pool, number);
    return decimal ? decimal : type_of(TYPE_DOUBLE);
}

AstExpression *literal_number(Parser *parser, Span span) {
    static const char SUFFIXES[] = "yslfd";
    static const TypeId TYPES[] = {TYPE_TINYINT, TYPE_SMALLINT, TYPE_BIGINT, TYPE_FLOAT, TYPE_DOUBLE};
    Text number = parser_text(parser, span);
    const char *suffix = strchr(SUFFIXES, g_ascii_tolower(number.data[number.length - 1]));
    bool is_decimal = suffix && g_ascii_tolower(number.data[number.length - 2]) == 'b';
    number.length -= is_decimal ? 2 : suffix != NULL;
    const Type *type = is_decimal ? decimal_type(parser->pool, number)
                       : suffix   ? type_of(TYPES[suffix - SUFFIXES])
                                  : unsuffixed_type(parser->pool, number);
    Value value = {0};
    if (type && parse_value(type, number, &value) <= PARSED_INEXACT)
        return literal_constant(parser, span, type, value);
    parser_fail(parser, span_position(span), NULL, "%.*s is out of range for %s", SHOWN(parser_text(parser, span)),
                type_id_name(type ? type->id : TYPE_DECIMAL));
    return literal_constant(parser, span, type_of(TYPE_VOID), VALUE_NULL);
}

AstExpression *literal_moment(Parser *parser, Span span, TypeId type, Span string) {
    Value value = {0};
    if (parse_value(type_of(type), parse_trim(literal_text(parser, string)), &value) > PARSED_INEXACT)
        parser_fail(parser, span_position(string),
                    type == TYPE_DATE ? "Write it as DATE '2017-11-25'."
                                      : "Write it as TIMESTAMP '2017-11-25 08:05:00'.",
                    "%.*s is not a %s", SHOWN(parser_text(parser, string)), type_id_name(type));
    return literal_constant(parser, span, type_of(type), value);
}

typedef struct Unit {
    const char *words;
    TypeId type;
    int64_t size;
} Unit;

static const Unit UNITS[] = {
    {"year years", TYPE_INTERVAL_MONTHS, 12},
    {"month months", TYPE_INTERVAL_MONTHS, 1},
    {"week weeks", TYPE_INTERVAL_TIME, 7 * MICROSECONDS_PER_DAY},
    {"day days", TYPE_INTERVAL_TIME, MICROSECONDS_PER_DAY},
    {"hour hours", TYPE_INTERVAL_TIME, MICROSECONDS_PER_HOUR},
    {"minute minutes", TYPE_INTERVAL_TIME, MICROSECONDS_PER_MINUTE},
    {"second seconds", TYPE_INTERVAL_TIME, MICROSECONDS_PER_SECOND},
};

static const Unit *find_unit(Text text, size_t offset) {
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (cursor_sees_word(text, offset, UNITS[i].words))
            return &UNITS[i];
    return NULL;
}

bool literal_sees_unit(Text text, size_t offset) {
    return find_unit(text, offset) != NULL;
}

AstExpression *literal_unit(Parser *parser, Span span) {
    const Unit *unit = find_unit(parser->text, span.start);
    if (!unit) {
        parser_fail(parser, span_position(span), "The units are YEAR, MONTH, WEEK, DAY, HOUR, MINUTE and SECOND.",
                    "%.*s is not a unit of time", SHOWN(parser_text(parser, span)));
        unit = UNITS;
    }
    return literal_constant(parser, span, type_of(unit->type), (Value){.integer = unit->size});
}

static Text amount_text(Parser *parser, Span span) {
    Text text = parser_text(parser, span);
    if (text.data[0] == '\'' || text.data[0] == '"')
        return parse_trim(literal_text(parser, span));
    if (text.data[0] != '-' && text.data[0] != '+')
        return text;
    size_t digits = cursor_skip_blanks(text, 1);
    return text_of(pool_printf(parser->pool, "%c%.*s", text.data[0], (int)(text.length - digits), text.data + digits));
}

/* Multiplies an interval of one unit. Only seconds may have a fraction. */
static bool scale_unit(Text amount, int64_t *interval) {
    int64_t count;
    if (*interval != MICROSECONDS_PER_SECOND)
        return parse_integer(amount, &count) == PARSED_EXACT && !__builtin_mul_overflow(count, *interval, interval);
    Decimal microseconds = 0;
    Parsed parsed = parse_decimal(amount, 18, 6, &microseconds);
    *interval = (int64_t)microseconds;
    return parsed <= PARSED_INEXACT;
}

AstExpression *literal_interval(Parser *parser, Span span, Span amount, Span unit, Span last_unit) {
    AstExpression *interval = literal_unit(parser, unit);
    interval->position = span_position(span);
    int64_t *value = &interval->value.integer;
    Text text = amount_text(parser, amount);
    bool is_valid = false;
    if (last_unit.end == 0)
        is_valid = scale_unit(text, value);
    else if (*value == 12 && literal_unit(parser, last_unit)->value.integer == 1)
        is_valid = parse_interval_months(text, value) <= PARSED_INEXACT;
    else if (*value == MICROSECONDS_PER_DAY &&
             literal_unit(parser, last_unit)->value.integer == MICROSECONDS_PER_SECOND)
        is_valid = parse_interval_time(text, value) <= PARSED_INEXACT;
    if (!is_valid)
        parser_fail(
            parser, span_position(amount),
            "The forms are INTERVAL '3' DAY, INTERVAL '1-6' YEAR TO MONTH and INTERVAL '2 03:04:05' DAY TO SECOND.",
            "this is not a valid interval");
    return interval;
}
