/* printf and format_number, after java.util.Formatter and java.text.DecimalFormat in an English locale. */
#include "column/decimal.h"
#include "function/kernel.h"
#include "function/numeral.h"

enum { WIDTH_MAX = 100000, DEFAULT_PRECISION = 6, NOT_GIVEN = -1 };

/* %[index$][flags][width][.precision]conversion */
typedef struct Specifier {
    int64_t index; /* from 1 */
    bool repeats, to_left, has_zeros, has_commas, has_parentheses, has_base;
    char plus; /* what stands for a positive sign, or 0 */
    int64_t width;
    int64_t precision;
    char conversion; /* in lower case; 0 at the end of the format */
    bool is_upper;
    Text before; /* the plain text since the last one */
} Specifier;

static int64_t take_number(Text *rest) {
    int64_t number = NOT_GIVEN;
    for (; rest->length > 0 && g_ascii_isdigit(rest->data[0]); *rest = text_from(*rest, 1))
        number = MIN(MAX(number, 0) * 10 + rest->data[0] - '0', INT32_MAX);
    return number;
}

static inline bool take_byte(Text *rest, char byte) {
    bool is_next = rest->length > 0 && rest->data[0] == byte;
    *rest = text_from(*rest, is_next);
    return is_next;
}

static bool take_flag(Text *rest, Specifier *specifier) {
    char flag = (char)(rest->length > 0 ? rest->data[0] : 0);
    if (flag == 0 || flag > '<' || !strchr("<-0,(#+ ", flag))
        return false;
    specifier->repeats |= flag == '<';
    specifier->to_left |= flag == '-';
    specifier->has_zeros |= flag == '0';
    specifier->has_commas |= flag == ',';
    specifier->has_parentheses |= flag == '(';
    specifier->has_base |= flag == '#';
    if (flag == '+' || flag == ' ')
        specifier->plus = flag;
    return take_byte(rest, flag);
}

/* From after the percent sign. */
static bool take_specifier(Text *rest, Specifier *specifier, Error *error) {
    Text start = *rest;
    *specifier = (Specifier){.index = take_number(rest)};
    if (specifier->index == NOT_GIVEN || !take_byte(rest, '$')) {
        specifier->index = NOT_GIVEN;
        *rest = start;
    }
    while (take_flag(rest, specifier))
        continue;
    specifier->width = take_number(rest);
    specifier->precision = take_byte(rest, '.') ? take_number(rest) : NOT_GIVEN;
    if (specifier->width > WIDTH_MAX || specifier->precision > WIDTH_MAX)
        return error_set(error, "a width or precision in printf() is above the limit of %d", WIDTH_MAX);
    gunichar letter = rest->length > 0 ? characters_next(rest) : 0;
    if (letter == 0 || letter >= 0x80 || !strchr("sdfxoegcbn%SXEGCB", (int)letter))
        return error_set(error, "printf() does not know '%%%.*s'",
                         characters_shown(text_before(start, start.length - rest->length)), start.data) ||
               error_hint(
                   error,
                   "It knows %%s, %%d, %%f, %%e, %%g, %%x, %%o, %%c, %%b and %%n. Write %%%% for a percent sign.");
    specifier->is_upper = g_ascii_isupper(letter);
    specifier->conversion = (char)(letter | 0x20);
    return true;
}

/* Widens what was written from `start` on, by putting `filler` at `place`. */
static void widen(Writer *writer, size_t start, size_t place, char filler, int64_t width) {
    char *end = width > 0 ? writer_room(writer, (size_t)width) : NULL;
    if (!end)
        return;
    char *bytes = end - writer->length;
    size_t missing = (size_t)MAX(width - (int64_t)characters_count((Text){bytes + start, writer->length - start}), 0);
    memmove(bytes + place + missing, bytes + place, writer->length - place);
    memset(bytes + place, filler, missing);
    writer_advance(writer, end + missing);
}

static void write_scientific(Writer *writer, Numeral *numeral, int64_t places) {
    numeral_round(numeral, places + 1 - numeral->point, true);
    int exponent = numeral->count > 0 ? numeral->point - 1 : 0;
    numeral->point -= exponent;
    numeral_write(writer, numeral, (NumeralLayout){1, 0, (size_t)places});
    char text[FORMAT_SCALAR_BYTES + 2] = {'e', exponent < 0 ? '-' : '+'};
    writer_text(writer, (Text){text, (size_t)(format_padded(text + 2, (uint64_t)abs(exponent), 2) - text)});
}

static void write_magnitude(Writer *writer, const Specifier *specifier, Numeral *numeral) {
    int64_t places = specifier->precision == NOT_GIVEN ? DEFAULT_PRECISION : specifier->precision;
    bool is_scientific = specifier->conversion == 'e';
    if (specifier->conversion == 'g') {
        int64_t digits = MAX(places, 1);
        numeral_round(numeral, digits - numeral->point, true);
        is_scientific = numeral->point < -3 || numeral->point > digits;
        places = digits - (is_scientific || numeral->count == 0 ? 1 : numeral->point);
    }
    if (is_scientific) {
        write_scientific(writer, numeral, places);
        return;
    }
    places = specifier->conversion == 'd' ? 0 : places;
    numeral_round(numeral, places, true);
    numeral_write(writer, numeral, (NumeralLayout){1, specifier->has_commas ? 3 : 0, (size_t)places});
}

static void write_number(Writer *writer, const Specifier *specifier, const Type *type, Value value) {
    size_t start = writer->length;
    Numeral numeral;
    numeral_set(&numeral, type, &value);
    char sign = (char)(!numeral.is_negative ? specifier->plus : specifier->has_parentheses ? '(' : '-');
    if (sign)
        writer_byte(writer, sign);
    write_magnitude(writer, specifier, &numeral);
    if (sign == '(')
        writer_byte(writer, ')');
    if (specifier->has_zeros)
        widen(writer, start, start + (sign != 0), '0', specifier->width);
}

/* A negative number is its two's complement at its type's width. */
static void write_bits(Writer *writer, const Specifier *specifier, const Type *type, int64_t integer) {
    size_t start = writer->length;
    unsigned step = specifier->conversion == 'x' ? 4 : 3;
    if (specifier->has_base)
        writer_text(writer, text_of(step == 4 ? "0x" : "0"));
    size_t place = writer->length;
    uint64_t bits = (uint64_t)integer & (2 * (uint64_t)type_integer_max(type) + 1);
    for (unsigned digit = (g_bit_storage(bits) + step - 1) / step; digit-- > 0;)
        writer_byte(writer, "0123456789abcdef"[bits >> (digit * step) & ((1U << step) - 1)]);
    if (specifier->has_zeros)
        widen(writer, start, place, '0', specifier->width);
}

static void write_plain(Writer *writer, const Specifier *specifier, const Type *type, Value value) {
    char *out = writer_room(writer, format_bound(type, value) + strlen("null"));
    if (!out)
        return;
    char *end = value.is_null ? text_copy(out, text_of("null")) : format_value(out, type, value);
    if (specifier->conversion == 's' && specifier->precision != NOT_GIVEN)
        end = out + characters_skip((Text){out, (size_t)(end - out)}, (size_t)specifier->precision);
    writer_advance(writer, end);
}

static bool write_argument(Writer *writer, const Specifier *specifier, const Type *type, Value value, Error *error) {
    char conversion = specifier->conversion;
    bool is_real = conversion == 'f' || conversion == 'e' || conversion == 'g';
    if (conversion == 'b')
        writer_text(writer, text_of(!value.is_null && (type->id != TYPE_BOOLEAN || value.integer) ? "true" : "false"));
    else if (conversion == 's' || value.is_null ||
             (is_real && type_layout(type) == LAYOUT_REAL && !isfinite(value.real)))
        write_plain(writer, specifier, type, value);
    else if (!(is_real ? type_is_number(type) : type_is_integer(type)))
        return error_set(error, "%%%c in printf() needs %s, not %s", conversion, is_real ? "a number" : "an integer",
                         type_id_name(type->id)) ||
               error_hint(error, "CAST the argument, or use %%s, which takes any type.");
    else if (is_real || conversion == 'd')
        write_number(writer, specifier, type, value);
    else if (conversion != 'c')
        write_bits(writer, specifier, type, value.integer);
    else if (value.integer == (gunichar)value.integer && g_unichar_validate((gunichar)value.integer))
        writer_character(writer, (gunichar)value.integer);
    else
        return error_set(error, "%%c in printf() was given a number that is not a character's code");
    return true;
}

static void finish_field(Writer *writer, const Specifier *specifier, size_t start) {
    char *end = specifier->is_upper ? writer_room(writer, 0) : NULL;
    for (size_t back = writer->length - start; end && back > 0; back--)
        *(end - back) = g_ascii_toupper(*(end - back));
    widen(writer, start, specifier->to_left ? writer->length : start, ' ', specifier->width);
}

/* Gives each specifier the index of its argument, or 0 if it takes none. */
static Specifier *read_format(Text format, size_t value_count, Arena *arena, Error *error) {
    size_t most = 1;
    for (size_t at = 0; at < format.length; at++)
        most += format.data[at] == '%';
    Specifier *specifiers = arena_allocate(arena, most * sizeof *specifiers, error);
    int64_t ordinal = 0;
    int64_t index = 0;
    for (Specifier *specifier = specifiers; specifier; specifier++) {
        size_t percent = text_find(format, 0, text_of("%"));
        if (percent == NOT_FOUND) {
            *specifier = (Specifier){.before = format};
            break;
        }
        Text before = text_before(format, percent);
        format = text_from(format, percent + 1);
        if (!take_specifier(&format, specifier, error))
            return NULL;
        specifier->before = before;
        if (specifier->conversion == '%' || specifier->conversion == 'n') {
            specifier->index = 0;
            continue;
        }
        specifier->index = index = specifier->repeats              ? index
                                   : specifier->index == NOT_GIVEN ? ++ordinal
                                                                   : specifier->index;
        if (index < 1 || (size_t)index > value_count) {
            error_set(error, "the format of printf() asks for more values than the %zu given", value_count);
            return NULL;
        }
    }
    return specifiers;
}

static bool print_row(const Specifier *specifier, const Vector *arguments, size_t row, Text *text, Arena *arena,
                      Error *error) {
    for (Writer writer = writer_start(arena, error);; specifier++) {
        writer_text(&writer, specifier->before);
        if (specifier->conversion == 0)
            return writer_finish(&writer, text);
        size_t start = writer.length;
        const Vector *argument = &arguments[specifier->index];
        if (specifier->index == 0)
            writer_byte(&writer, specifier->conversion == 'n' ? '\n' : '%');
        else if (!write_argument(&writer, specifier, argument->type, vector_get(argument, row), error))
            return false;
        finish_field(&writer, specifier, start);
    }
}

static KERNEL(print_formatted) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    result->nulls = arguments->nulls;
    const Specifier *specifiers = NULL;
    Text format = {0};
    for (size_t row = 0; row < rows; row++) {
        result->texts[row] = (Text){0};
        if (vector_is_null(arguments, row))
            continue;
        if (!specifiers || !text_equal(format, arguments->texts[row])) {
            format = arguments->texts[row];
            specifiers = read_format(format, call->binding->count - 1, arena, error);
        }
        if (!specifiers || !print_row(specifiers, arguments, row, &result->texts[row], arena, error))
            return false;
    }
    return true;
}

static BIND(bind_printf) {
    for (size_t i = 0; i < binding->count; i++)
        if ((i == 0 || binding->arguments[i]->id == TYPE_BINARY) && !coerce_argument(binding, i, 's', pool, error))
            return false;
    binding->result = type_of(TYPE_STRING);
    binding->scalar = print_formatted;
    return true;
}

typedef struct NumberPattern {
    Text prefix;
    Text suffix;
    NumeralLayout layout;
    int64_t places;
    int shift; /* 2 for a percentage */
} NumberPattern;

static bool is_digit_sign(char byte) {
    return byte == '#' || byte == '0' || byte == ',' || byte == '.';
}

static bool read_pattern(Text text, NumberPattern *pattern, Error *error) {
    size_t at = 0;
    while (at < text.length && !is_digit_sign(text.data[at]))
        at++;
    *pattern = (NumberPattern){.prefix = text_before(text, at)};
    bool is_grouped = false;
    for (; at < text.length && is_digit_sign(text.data[at]) && text.data[at] != '.'; at++) {
        is_grouped |= text.data[at] == ',';
        pattern->layout.group = text.data[at] == ',' ? 0 : pattern->layout.group + is_grouped;
        pattern->layout.least_whole += text.data[at] == '0';
    }
    pattern->suffix = text_from(text, at);
    if (take_byte(&pattern->suffix, '.')) {
        while (take_byte(&pattern->suffix, '0'))
            pattern->layout.least_places++;
        for (pattern->places = (int64_t)pattern->layout.least_places; take_byte(&pattern->suffix, '#');)
            pattern->places++;
    }
    /* With no 0 anywhere, Java keeps the digit before the point. */
    pattern->layout.least_whole += pattern->layout.least_whole + pattern->layout.least_places == 0;
    bool is_simple = !text_starts_with(pattern->suffix, text_of("E"));
    for (size_t i = 0; i < text.length; i++) {
        bool is_suffix = i >= text.length - pattern->suffix.length;
        is_simple &= text.data[i] != ';' && text.data[i] != '\'' && !(is_suffix && is_digit_sign(text.data[i]));
        pattern->shift = text.data[i] == '%' ? 2 : pattern->shift;
    }
    return is_simple ||
           error_set(error, "format_number() does not take the pattern '%.*s'", characters_shown(text), text.data) ||
           error_hint(error, "Use # 0 , and . with plain text or %% around them, as in '#,##0.00', or use printf().");
}

/* A double whose shortest digits end in the half is seldom exactly there, and goes to the side that it is on. */
static bool half_rises(const Type *type, Value value, const Numeral *numeral) {
    bool is_odd = numeral->count > 1 && numeral->digits[numeral->count - 2] % 2 == 1;
    if (type_layout(type) != LAYOUT_REAL)
        return is_odd;
    Digits half = format_double_digits(value.real);
    if (half.digits < (uint64_t)1 << 53 && half.exponent >= -22) {
        /* Both constants are exact as doubles, so the one rounding keeps the sign. */
        double excess = fma(fabs(value.real), (double)decimal_power(-half.exponent), -(double)half.digits);
        return excess > 0 || (excess == 0 && is_odd);
    }
    char exact[64];
    g_ascii_formatd(exact, sizeof exact, "%.40e", fabs(value.real));
    const char *from_half = exact + numeral->count - (numeral->count == 1);
    const char *after = exact + numeral->count + 1;
    return *from_half == '5' && (is_odd || after[strspn(after, "0")] != 'e');
}

ROW_KERNEL(format_number) {
    enum { PLACES_MAX = 38 };
    NumberPattern pattern = {.layout = {1, 3, 0}};
    if (arguments[1].type->id == TYPE_STRING) {
        if (!read_pattern(arguments[1].texts[row], &pattern, error))
            return false;
    } else if (arguments[1].integers[row] < 0) {
        return kernel_null(value);
    } else {
        pattern.places = MIN(arguments[1].integers[row], PLACES_MAX);
        pattern.layout.least_places = (size_t)pattern.places;
    }
    Value number = vector_get(arguments, row);
    if (type_layout(arguments->type) == LAYOUT_REAL && !isfinite(number.real)) {
        value->text = text_of(isnan(number.real) ? "NaN" : number.real > 0 ? "∞" : "-∞");
        return true;
    }
    Numeral numeral;
    numeral_set(&numeral, arguments->type, &number);
    numeral.point += numeral.count > 0 ? pattern.shift : 0;
    numeral_round(&numeral, pattern.places,
                  numeral_is_half(&numeral, pattern.places) && half_rises(arguments->type, number, &numeral));
    Writer writer = writer_start(arena, error);
    if (numeral.is_negative)
        writer_byte(&writer, '-');
    writer_text(&writer, pattern.prefix);
    numeral_write(&writer, &numeral, pattern.layout);
    writer_text(&writer, pattern.suffix);
    return writer_finish(&writer, &value->text);
}

static BIND(bind_format_number) {
    binding->result = type_of(TYPE_STRING);
    binding->scalar = format_number;
    return coerce_arguments(binding, type_is_string(binding->arguments[1]) ? "ns" : "ni", pool, error);
}

static const Function ROWS[] = {
    {"printf", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, ANY_NUMBER, bind_printf, NULL, "printf(format, x, ...)",
     "The values laid out as by Java's String.format: %s, %d, %f, %e, %g, %x, %o, %c and %b, with flags, width, "
     "precision and 1$. Half rounds up, and NULL prints as null."},
    {"format_number", FUNCTION_SCALAR, 0, 2, 2, bind_format_number, NULL, "format_number(x, places | pattern)",
     "The number with commas between thousands and so many places, or by a pattern such as '#,##0.00' or '0.0%'. "
     "Half rounds to even."},
};

FUNCTION_FAMILY(PRINTING_FUNCTIONS, "Formatting", ROWS);
