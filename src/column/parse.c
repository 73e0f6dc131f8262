#include "column/parse.h"

#include "column/calendar.h"
#include "column/decimal.h"
#include "column/format.h"

#include <glib.h>
#include <stdlib.h>

typedef struct Cursor {
    const char *at;
    const char *end;
} Cursor;

static inline Cursor cursor_of(Text text) {
    return (Cursor){text.data, text.length ? text.data + text.length : text.data};
}

static inline bool take(Cursor *cursor, char wanted) {
    bool is_there = cursor->at < cursor->end && *cursor->at == wanted;
    if (is_there)
        cursor->at++;
    return is_there;
}

/* Whether the sign was a minus. */
static inline bool take_sign(Cursor *cursor) {
    return !take(cursor, '+') && take(cursor, '-');
}

/* Appends a run of digits to `*number`, which wraps if it passes 19 of them. */
static inline Text take_digits(Cursor *cursor, uint64_t *number) {
    const char *first = cursor->at;
    for (; cursor->at < cursor->end && (unsigned char)(*cursor->at - '0') <= 9; cursor->at++)
        *number = *number * 10 + (uint64_t)(*cursor->at - '0');
    return (Text){first, (size_t)(cursor->at - first)};
}

static inline bool take_field(Cursor *cursor, size_t least_digits, size_t most_digits, int64_t *field) {
    uint64_t number = 0;
    size_t count = take_digits(cursor, &number).length;
    *field = (int64_t)number;
    return count >= least_digits && count <= most_digits;
}

static inline Text without_leading_zeros(Text digits) {
    while (digits.length > 0 && *digits.data == '0')
        digits = (Text){digits.data + 1, digits.length - 1};
    return digits;
}

static bool is_word(Text text, const char *word) {
    return text.length == strlen(word) && g_ascii_strncasecmp(text.data, word, text.length) == 0;
}

bool parse_is_utf8(Text text) {
    Cursor cursor = cursor_of(text);
    /* GLib also stops at a zero byte. */
    while (cursor.at < cursor.end && !g_utf8_validate_len(cursor.at, (size_t)(cursor.end - cursor.at), &cursor.at))
        if (!take(&cursor, '\0'))
            return false;
    return true;
}

enum { WORD_DIGITS = 19 };

/* A number as written. */
typedef struct Numeral {
    bool is_negative;
    Text whole;
    Text fraction;
    uint64_t word;    /* the digits of both, if there are few enough */
    int64_t exponent; /* of the last digit */
} Numeral;

/* As take_digits(), but eight at a time while there are so many. */
static inline Text take_many_digits(Cursor *cursor, uint64_t *number) {
    const char *first = cursor->at;
    for (; cursor->end - cursor->at >= 8; cursor->at += 8) {
        uint64_t digits = GUINT64_FROM_LE(load_64(cursor->at)) ^ 0x3030303030303030U;
        if ((digits | (digits + 0x7676767676767676U)) & 0x8080808080808080U)
            break;
        uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffU;
        uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffffU;
        *number = *number * 100000000 + (uint32_t)(fours * 10000 + (fours >> 32));
    }
    take_digits(cursor, number);
    return (Text){first, (size_t)(cursor->at - first)};
}

static inline bool take_fixed_point(Cursor *cursor, Numeral *numeral) {
    *numeral = (Numeral){.is_negative = take_sign(cursor)};
    numeral->whole = take_many_digits(cursor, &numeral->word);
    numeral->fraction = take(cursor, '.') ? take_many_digits(cursor, &numeral->word) : (Text){"", 0};
    numeral->exponent = -(int64_t)numeral->fraction.length;
    return numeral->whole.length + numeral->fraction.length > 0;
}

TEMPLATE bool read_numeral(Text text, Numeral *numeral) {
    Cursor cursor = cursor_of(text);
    if (!take_fixed_point(&cursor, numeral))
        return false;
    if (take(&cursor, 'e') || take(&cursor, 'E')) {
        bool is_negative = take_sign(&cursor);
        uint64_t exponent = 0;
        Text digits = take_digits(&cursor, &exponent);
        if (digits.length == 0)
            return false;
        exponent = without_leading_zeros(digits).length > 12 ? UINT64_C(1) << 40 : exponent;
        numeral->exponent += is_negative ? -(int64_t)exponent : (int64_t)exponent;
    }
    if (numeral->whole.length + numeral->fraction.length > WORD_DIGITS) {
        numeral->whole = without_leading_zeros(numeral->whole);
        numeral->fraction = numeral->whole.length ? numeral->fraction : without_leading_zeros(numeral->fraction);
    }
    return cursor.at == cursor.end;
}

static inline size_t numeral_length(const Numeral *numeral) {
    return numeral->whole.length + numeral->fraction.length;
}

static inline char numeral_digit(const Numeral *numeral, size_t index) {
    size_t whole = numeral->whole.length;
    return *(index < whole ? &numeral->whole.data[index] : &numeral->fraction.data[index - whole]);
}

static bool has_more_than_zeros(const Numeral *numeral, size_t first) {
    for (size_t i = first; i < numeral_length(numeral); i++)
        if (numeral_digit(numeral, i) != '0')
            return true;
    return false;
}

static const uint64_t EACH_BYTE = 0x0101010101010101U;
static const uint64_t ASCII_ZEROS = 0x3030303030303030U;

/* Whether each byte is at most 9. */
static inline bool are_digits(uint64_t bytes) {
    return (((bytes + EACH_BYTE * (127 - 9)) | bytes) & EACH_BYTE * 128) == 0;
}

/* Four to eight bytes as a number, with no branch on their count. False unless all are digits. */
static inline bool read_short_digits(const char *at, size_t count, uint64_t *number) {
    uint64_t first = GUINT32_FROM_LE(load_32(at)) ^ (uint32_t)ASCII_ZEROS;
    uint64_t last = GUINT32_FROM_LE(load_32(at + count - 4)) ^ (uint32_t)ASCII_ZEROS;
    uint64_t digits = first << (64 - 8 * count) | last << 32;
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffU;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffffU;
    *number = (uint32_t)(fours * 10000 + (fours >> 32));
    return are_digits(digits);
}

Parsed parse_integer(Text text, int64_t *integer) {
    uint64_t plain = 0;
    if (text.length >= 4 && text.length <= 8 && read_short_digits(text.data, text.length, &plain)) {
        *integer = (int64_t)plain;
        return PARSED_EXACT;
    }
    Cursor cursor = cursor_of(text);
    bool is_negative = take_sign(&cursor);
    uint64_t number = 0;
    uint64_t ignored = 0;
    Text whole = take_digits(&cursor, &number);
    Text fraction = take(&cursor, '.') ? take_digits(&cursor, &ignored) : (Text){0};
    if (cursor.at != cursor.end || whole.length + fraction.length == 0)
        return PARSED_INVALID;
    if (whole.length >= WORD_DIGITS &&
        (without_leading_zeros(whole).length > WORD_DIGITS || number > (uint64_t)INT64_MAX + is_negative))
        return PARSED_OUT_OF_RANGE;
    *integer = (int64_t)(is_negative ? -number : number);
    return without_leading_zeros(fraction).length ? PARSED_INEXACT : PARSED_EXACT;
}

/* The C library gets the digits without a point, which keeps the locale out of it. */
static double convert_long(const Numeral *numeral, bool is_float) {
    enum { DECISIVE_DIGITS = 768 }; /* the most that a value midway between two doubles has */
    char text[DECISIVE_DIGITS + 2 * FORMAT_SCALAR_BYTES];
    size_t kept = MIN(numeral_length(numeral), DECISIVE_DIGITS);
    for (size_t i = 0; i < kept; i++)
        text[i] = numeral_digit(numeral, i);
    text[kept] = has_more_than_zeros(numeral, kept) ? '1' : '0';
    text[kept + 1] = 'e';
    *format_integer(text + kept + 2, numeral->exponent + (int64_t)(numeral_length(numeral) - kept) - 1) = '\0';
    return is_float ? strtof(text, NULL) : strtod(text, NULL);
}

/* word / 10^tens. The quotient has over 60 bits and is odd if inexact, so converting it is the only rounding. */
static double convert_fraction(uint64_t word, int tens, bool is_float) {
    uint64_t fives = (uint64_t)(decimal_power(tens) >> tens);
    int shift = __builtin_clzll(word) + 62 - __builtin_clzll(fives);
    Unsigned128 dividend = (Unsigned128)word << shift;
    uint64_t quotient = (uint64_t)(dividend / fives);
    int64_t marked = (int64_t)(quotient | (quotient * fives != (uint64_t)dividend));
    double unit = real_from_key((int64_t)(1023 - shift - tens) << 52);
    return (is_float ? (float)marked : (double)marked) * unit;
}

TEMPLATE double convert(const Numeral *numeral, bool is_float) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    uint64_t word = numeral->word;
    int64_t exponent = numeral->exponent;
    int64_t exact_tens = is_float ? 10 : 22;
    if (numeral_length(numeral) > WORD_DIGITS)
        return convert_long(numeral, is_float);
    /* With two exact operands, one operation rounds correctly. */
    if (word < UINT64_C(1) << (is_float ? 24 : 53) && exponent >= -exact_tens && exponent <= exact_tens) {
        double real =
            exponent < 0 ? (double)(int64_t)word / POWERS[-exponent] : (double)(int64_t)word * POWERS[exponent];
        return is_float ? (float)real : real;
    }
    if (exponent == 0)
        return is_float ? (float)word : (double)word;
    if (word != 0 && exponent < 0 && exponent >= -27)
        return convert_fraction(word, (int)-exponent, is_float);
    return convert_long(numeral, is_float);
}

static Parsed parse_special(Text text, double *real) {
    Cursor cursor = cursor_of(text);
    bool is_negative = take_sign(&cursor);
    Text word = {cursor.at, (size_t)(cursor.end - cursor.at)};
    if (is_word(word, "nan"))
        *real = NAN;
    else if (is_word(word, "inf") || is_word(word, "infinity"))
        *real = is_negative ? -INFINITY : INFINITY;
    else
        return PARSED_INVALID;
    return PARSED_EXACT;
}

TEMPLATE Parsed parse_real(Text text, bool is_float, double *real) {
    Numeral numeral;
    if (!read_numeral(text, &numeral))
        return parse_special(text, real);
    double magnitude = convert(&numeral, is_float);
    *real = numeral.is_negative ? -magnitude : magnitude;
    return isinf(magnitude) ? PARSED_OUT_OF_RANGE : PARSED_EXACT;
}

Parsed parse_double(Text text, double *real) {
    return parse_real(text, false, real);
}

Parsed parse_float(Text text, double *real) {
    return parse_real(text, true, real);
}

Parsed parse_decimal(Text text, int precision, int scale, Decimal *decimal) {
    Numeral numeral;
    if (!read_numeral(text, &numeral))
        return PARSED_INVALID;
    int64_t shift = numeral.exponent + scale;
    int64_t kept = (int64_t)numeral_length(&numeral) + MIN(shift, 0);
    Decimal digits = numeral.word;
    if (shift < 0 || kept > WORD_DIGITS) {
        digits = 0;
        for (int64_t i = 0; i < kept; i++) {
            if (!decimal_fits(digits, precision - 1))
                return PARSED_OUT_OF_RANGE;
            digits = digits * 10 + (numeral_digit(&numeral, (size_t)i) - '0');
        }
        digits += shift < 0 && kept >= 0 && numeral_digit(&numeral, (size_t)kept) >= '5';
    }
    shift = digits == 0 ? 0 : MAX(shift, 0);
    if (shift > precision || !decimal_fits(digits, precision - (int)shift))
        return PARSED_OUT_OF_RANGE;
    *decimal = (numeral.is_negative ? -digits : digits) * decimal_power((int)shift);
    return has_more_than_zeros(&numeral, (size_t)MAX(kept, 0)) ? PARSED_INEXACT : PARSED_EXACT;
}

Parsed parse_boolean(Text text, int64_t *truth) {
    *truth = is_word(text, "true");
    return *truth || is_word(text, "false") ? PARSED_EXACT : PARSED_INVALID;
}

/* Hours and minutes, and perhaps seconds and their fraction. */
static inline Parsed take_clock(Cursor *cursor, int64_t *microseconds) {
    int64_t hour = 0;
    int64_t minute = 0;
    int64_t second = 0;
    Text fraction = {0};
    if (!take_field(cursor, 1, 2, &hour) || !take(cursor, ':') || !take_field(cursor, 1, 2, &minute))
        return PARSED_INVALID;
    if (take(cursor, ':')) {
        uint64_t ignored = 0;
        if (!take_field(cursor, 1, 2, &second) ||
            (take(cursor, '.') && (fraction = take_digits(cursor, &ignored)).length == 0))
            return PARSED_INVALID;
    }
    if (hour > 23 || minute > 59 || second > 59)
        return PARSED_OUT_OF_RANGE;
    *microseconds = ((hour * 60 + minute) * 60 + second) * MICROSECONDS_PER_SECOND;
    for (int64_t unit = MICROSECONDS_PER_SECOND / 10; unit > 0 && fraction.length > 0; unit /= 10, fraction.length--)
        *microseconds += unit * (*fraction.data++ - '0');
    return without_leading_zeros(fraction).length ? PARSED_INEXACT : PARSED_EXACT;
}

/* Whether eight bytes have the shape `00:00:00`, with any digits and that separator. Gives the three numbers. */
static inline bool read_three_pairs(const char *at, char separator, int32_t pairs[3]) {
    const uint64_t separators = 0x0000ff0000ff0000U;
    uint64_t shape = (ASCII_ZEROS & ~separators) | (separators & (EACH_BYTE * (uint8_t)separator));
    uint64_t digits = GUINT64_FROM_LE(load_64(at)) ^ shape;
    for (int i = 0; i < 3; i++)
        pairs[i] = (uint8_t)((digits * 10 + (digits >> 8)) >> 24 * i);
    return are_digits(digits) && (digits & separators) == 0;
}

/* The usual two forms, whose fields are all in full. False for any other text. */
static inline bool read_regular_time(Text text, int64_t *days, int64_t *time) {
    int32_t day[3];
    int32_t clock[3] = {0};
    if ((text.length != 10 && text.length != 19) || !g_ascii_isdigit(text.data[0]) || !g_ascii_isdigit(text.data[1]) ||
        !read_three_pairs(text.data + 2, '-', day) ||
        (text.length == 19 && (text.data[10] != ' ' || !read_three_pairs(text.data + 11, ':', clock))))
        return false;
    CivilDate date = {(text.data[0] - '0') * 1000 + (text.data[1] - '0') * 100 + day[0], day[1], day[2]};
    *days = calendar_days(date);
    *time = (clock[0] * 3600 + clock[1] * 60 + clock[2]) * MICROSECONDS_PER_SECOND;
    return calendar_is_valid(date) && clock[0] < 24 && clock[1] < 60 && clock[2] < 60;
}

static void take_zone(Cursor *cursor, bool may_have_offset) {
    take(cursor, ' ');
    Text name = {cursor->at, MIN((size_t)(cursor->end - cursor->at), strlen("UTC"))};
    if (is_word(name, "utc") || is_word(name, "gmt"))
        cursor->at += name.length;
    else
        take(cursor, 'Z');
    int64_t ignored;
    if (may_have_offset && (take(cursor, '+') || take(cursor, '-')) && take_field(cursor, 1, 4, &ignored) &&
        take(cursor, ':'))
        take_field(cursor, 2, 2, &ignored);
}

static Parsed take_loose_clock(Cursor *cursor, int64_t *microseconds) {
    int64_t hour = 0;
    if (cursor->end - cursor->at > 2 || !take_field(cursor, 1, 2, &hour))
        return take_clock(cursor, microseconds);
    *microseconds = hour * 3600 * MICROSECONDS_PER_SECOND;
    return hour < 24 ? PARSED_EXACT : PARSED_OUT_OF_RANGE;
}

static Parsed parse_day_and_time(Text text, bool is_loose, int64_t *days, int64_t *time) {
    Cursor cursor = cursor_of(text);
    int64_t year = 0;
    int64_t month = 0;
    int64_t day = 0;
    if (!take_field(&cursor, 4, 4, &year) || !take(&cursor, '-') || !take_field(&cursor, 1, 2, &month) ||
        !take(&cursor, '-') || !take_field(&cursor, 1, 2, &day))
        return PARSED_INVALID;
    Parsed parsed = PARSED_EXACT;
    if (take(&cursor, ' ') || take(&cursor, 'T')) {
        parsed = is_loose ? take_loose_clock(&cursor, time) : take_clock(&cursor, time);
        take_zone(&cursor, is_loose);
    }
    CivilDate date = {(int32_t)year, (int32_t)month, (int32_t)day};
    if (cursor.at != cursor.end || parsed == PARSED_INVALID)
        return PARSED_INVALID;
    *days = calendar_days(date);
    return calendar_is_valid(date) ? parsed : PARSED_OUT_OF_RANGE;
}

static inline Parsed read_timestamp(Text text, bool is_loose, int64_t *microseconds) {
    int64_t days = 0;
    int64_t time = 0;
    Parsed parsed =
        read_regular_time(text, &days, &time) ? PARSED_EXACT : parse_day_and_time(text, is_loose, &days, &time);
    *microseconds = parsed <= PARSED_INEXACT ? days * MICROSECONDS_PER_DAY + time : 0;
    return parsed;
}

Parsed parse_timestamp(Text text, int64_t *microseconds) {
    return read_timestamp(text, false, microseconds);
}

Parsed parse_loose_timestamp(Text text, int64_t *microseconds) {
    return read_timestamp(text, true, microseconds);
}

Parsed parse_date(Text text, int64_t *days) {
    int64_t time = 0;
    Parsed parsed = read_regular_time(text, days, &time) ? PARSED_EXACT : parse_day_and_time(text, false, days, &time);
    return parsed == PARSED_EXACT && time != 0 ? PARSED_INEXACT : parsed;
}

Parsed parse_time_of_day(Text text, int64_t *microseconds) {
    Cursor cursor = cursor_of(text);
    Parsed parsed = take_clock(&cursor, microseconds);
    return cursor.at == cursor.end ? parsed : PARSED_INVALID;
}

Parsed parse_interval_months(Text text, int64_t *months) {
    Cursor cursor = cursor_of(text);
    bool is_negative = take_sign(&cursor);
    int64_t years = 0;
    int64_t rest = 0;
    if (!take_field(&cursor, 1, 8, &years) || !take(&cursor, '-') || !take_field(&cursor, 1, 2, &rest) ||
        cursor.at != cursor.end)
        return PARSED_INVALID;
    *months = (years * 12 + rest) * (is_negative ? -1 : 1);
    return rest < 12 ? PARSED_EXACT : PARSED_OUT_OF_RANGE;
}

Parsed parse_interval_time(Text text, int64_t *microseconds) {
    Cursor cursor = cursor_of(text);
    bool is_negative = take_sign(&cursor);
    int64_t days = 0;
    int64_t time = 0;
    if (!take_field(&cursor, 1, 8, &days) || !take(&cursor, ' '))
        return PARSED_INVALID;
    Parsed parsed = take_clock(&cursor, &time);
    *microseconds = (days * MICROSECONDS_PER_DAY + time) * (is_negative ? -1 : 1);
    return cursor.at == cursor.end ? parsed : PARSED_INVALID;
}

static Parsed parse_sized(const Type *type, Text text, Text *out) {
    size_t end = text.length;
    for (size_t i = 0, characters = 0; end > (size_t)type->precision && i < end; i++)
        if ((text.data[i] & 0xc0) != 0x80 && characters++ == (size_t)type->precision)
            end = i;
    while (type->id == TYPE_CHAR && text.length > 0 && text.data[text.length - 1] == ' ')
        text.length--;
    while (type->id == TYPE_CHAR && end > 0 && text.data[end - 1] == ' ')
        end--;
    *out = (Text){text.data, end};
    return end < text.length ? PARSED_INEXACT : PARSED_EXACT;
}

Parsed parse_value(const Type *type, Text text, Value *value) {
    *value = (Value){.text = {0}};
    if (type_is_integer(type)) {
        Parsed parsed = parse_integer(text, &value->integer);
        int64_t max = type_integer_max(type);
        return value->integer > max || value->integer < -max - 1 ? PARSED_OUT_OF_RANGE : parsed;
    }
    switch (type->id) {
    case TYPE_BOOLEAN:
        return parse_boolean(text, &value->integer);
    case TYPE_DATE:
        return parse_date(text, &value->integer);
    case TYPE_TIMESTAMP:
        return parse_timestamp(text, &value->integer);
    case TYPE_INTERVAL_MONTHS:
        return parse_interval_months(text, &value->integer);
    case TYPE_INTERVAL_TIME:
        return parse_interval_time(text, &value->integer);
    case TYPE_FLOAT:
        return parse_float(text, &value->real);
    case TYPE_DOUBLE:
        return parse_double(text, &value->real);
    case TYPE_DECIMAL:
        return parse_decimal(text, type->precision, type->scale, &value->decimal);
    case TYPE_VARCHAR:
    case TYPE_CHAR:
        return parse_sized(type, text, &value->text);
    case TYPE_STRING:
    case TYPE_BINARY:
        value->text = text;
        return PARSED_EXACT;
    default:
        return PARSED_INVALID;
    }
}
