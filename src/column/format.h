/* Values to text, as Hive prints them. Each function writes at `out`, adds no terminator, and returns the end. */
#pragma once

#include "column/vector.h"

/* The room that these need at `out`. They may write on all of it. */
enum { FORMAT_SCALAR_BYTES = 48 };

char *format_integer(char *out, int64_t integer);
/* At least `width` digits, with zeros in front. `width` is at most 20. */
char *format_padded(char *out, uint64_t number, size_t width);
/* As Java does, with the fewest digits that read back the same: `100.0`, `3.14E8`, `1.0E-4`, `NaN`, `-Infinity`. */
char *format_double(char *out, double real);
char *format_float(char *out, double real);
/* With exactly `scale` digits after the point. */
char *format_decimal(char *out, Decimal decimal, int scale);
char *format_date(char *out, int64_t days);
/* `2017-11-25 08:05:00`, and the fraction without its trailing zeros if there is one. */
char *format_timestamp(char *out, int64_t microseconds);

/* The room that format_value() needs. */
size_t format_bound(const Type *type, Value value);

/* Any value: `NULL`, `true`, a string's or binary's own bytes, a CHAR padded to its length, `["a",null]`, `{1:"a"}`. */
char *format_value(char *out, const Type *type, Value value);

/* The same with a terminator, for messages and plans. */
const char *format_to_pool(Pool *pool, const Type *type, Value value);

/* Each row that is not NULL as format_value() prints it. `out` is a STRING vector that shares the `nulls`, and is
 * coded only if it shares the strings too. `out` may be `vector`. */
bool format_vector(const Vector *vector, size_t rows, Vector *out, Arena *arena, Error *error);

/* A finite double's magnitude as digits * 10^exponent. */
typedef struct Digits {
    uint64_t digits; /* has no trailing zero, unless it is 0 */
    int exponent;
} Digits;

/* The digits that format_double() and format_float() print. */
Digits format_double_digits(double real);
Digits format_float_digits(double real);
