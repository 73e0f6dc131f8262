/* Arithmetic on DECIMAL values: integers of up to 38 digits, with the scale known from the type. Rounding is half away
 * from zero, as Hive's HALF_UP. A function that returns bool gives false if the result would pass 38 digits. */
#pragma once

#include "column/value.h"

__extension__ typedef unsigned __int128 Unsigned128;

extern const Decimal DECIMAL_POWERS[DECIMAL_MAX_PRECISION + 1];

/* 10^exponent, for 0 to 38. */
static inline Decimal decimal_power(int exponent) {
    return DECIMAL_POWERS[exponent];
}

static inline Unsigned128 decimal_magnitude(Decimal decimal) {
    return decimal < 0 ? -(Unsigned128)decimal : (Unsigned128)decimal;
}

/* Whether it has at most `precision` digits. */
static inline bool decimal_fits(Decimal decimal, int precision) {
    return decimal_magnitude(decimal) < (Unsigned128)decimal_power(precision);
}

/* The number of digits; 1 for zero. */
int decimal_digits(Decimal decimal);

/* The rounded quotient. `divisor` is positive. */
Decimal decimal_round_divide(Decimal dividend, Decimal divisor);

/* The same number at another scale. The scales may be any distance apart. */
bool decimal_rescale(Decimal decimal, int from_scale, int to_scale, Decimal *result);

/* These work in 256 bits where they must, so only the result is rounded or can overflow. `b` is not 0 as a divisor. */
bool decimal_add(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result);
bool decimal_multiply(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result);
bool decimal_divide(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result);
/* It has the sign of `a`. */
bool decimal_remainder(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result);

/* Negative, zero or positive. */
int decimal_compare(Decimal a, int a_scale, Decimal b, int b_scale);

/* The nearest double. */
double decimal_to_double(Decimal decimal, int scale);

/* The whole part of |real| * 10^scale + `bias`, as a double. False if that is large, or lies so near an integer that
 * the error of scaling could matter; the digits that `real` prints as must then decide. */
static inline bool decimal_scale_double(double real, int scale, double bias, double *whole) {
    if (scale < 0 || scale > 18)
        return false;
    double scaled = fabs(real) * (double)(int64_t)decimal_power(scale) + bias;
    *whole = scaled < 0x1p40 ? (double)(int64_t)scaled : 0;
    return fabs(scaled - *whole - 0.5) < 0.499;
}

/* From the digits that the double prints as, so 1.005 is not 1.00499.... Also false for NaN and the infinities. */
bool decimal_from_double(double real, int scale, Decimal *result);
