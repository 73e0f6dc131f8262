/* Text to values. These take exactly the forms stated, with no surrounding spaces, never read past the text, and do
 * not depend on the locale. The result says how well the text fitted, so each caller decides how strict to be. */
#pragma once

#include "column/value.h"

/* The value is set for the first two. */
typedef enum Parsed {
    PARSED_EXACT,
    PARSED_INEXACT,      /* something was dropped: `12.7` as an integer, a time of day from a date */
    PARSED_OUT_OF_RANGE, /* the right form, but too large for the type, or a day that the month does not have */
    PARSED_INVALID,
} Parsed;

/* Without the spaces and ASCII control characters at either end. */
static inline Text parse_trim(Text text) {
    while (text.length > 0 && (unsigned char)text.data[0] <= ' ')
        text = (Text){text.data + 1, text.length - 1};
    while (text.length > 0 && (unsigned char)text.data[text.length - 1] <= ' ')
        text.length--;
    return text;
}

/* Whether the bytes may be a string. U+0000 is allowed. */
bool parse_is_utf8(Text text);

/* `-12`, `+7`, `08`, `2661.0`. Any other fraction is cut off, which is inexact. */
Parsed parse_integer(Text text, int64_t *integer);

/* `1`, `-.5`, `1.`, `3.14E8`, and `NaN`, `Inf`, `Infinity` in any letter case. Gives the nearest double, which counts
 * as exact. Digits that overflow to infinity are out of range. */
Parsed parse_double(Text text, double *real);
/* The same for the nearest float. */
Parsed parse_float(Text text, double *real);

/* The finite forms of a double. Digits beyond `scale` are rounded half up, which is inexact unless they are zeros. */
Parsed parse_decimal(Text text, int precision, int scale, Decimal *decimal);

/* `true` or `false` in any letter case. */
Parsed parse_boolean(Text text, int64_t *truth);

/* `2017-11-25`, then perhaps a space or `T` and `8:05`, `08:05:09` or `08:05:09.123`, then perhaps `Z` or `UTC`.
 * The year has four digits, the other fields one or two. Digits beyond the microsecond are cut off, which is inexact.
 */
Parsed parse_timestamp(Text text, int64_t *microseconds);
/* For CAST. Also takes an hour alone, as in `2017-11-25 08`, and passes over an offset such as `+0800`. */
Parsed parse_loose_timestamp(Text text, int64_t *microseconds);
/* The forms of parse_timestamp(). A time other than midnight is inexact. */
Parsed parse_date(Text text, int64_t *days);

/* The part of those forms after the date. */
Parsed parse_time_of_day(Text text, int64_t *microseconds);

/* `-1-6` is minus a year and six months. */
Parsed parse_interval_months(Text text, int64_t *months);
/* `2 03:04:05.6` is days, hours, minutes and seconds; a sign applies to the whole. */
Parsed parse_interval_time(Text text, int64_t *microseconds);

/* Any type that is not nested, by the functions above, with the range of a narrow integer checked. A string type gives
 * part of `text` itself, which is not checked to be UTF-8: cutting it to a VARCHAR's or CHAR's length is inexact. */
Parsed parse_value(const Type *type, Text text, Value *value);
