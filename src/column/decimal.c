#include "column/decimal.h"

#include "column/format.h"
#include "column/parse.h"

#include <glib.h>

#define THREE_POWERS(first) (first), (first)*10, (first)*100
#define NINE_POWERS(first) THREE_POWERS(first), THREE_POWERS((first)*1000), THREE_POWERS((first)*1000000)
#define BILLION ((Decimal)1000000000)

const Decimal DECIMAL_POWERS[] = {NINE_POWERS((Decimal)1), NINE_POWERS(BILLION), NINE_POWERS((BILLION) * (BILLION)),
                                  NINE_POWERS((BILLION) * (BILLION) * (BILLION)),
                                  THREE_POWERS((BILLION) * (BILLION) * (BILLION) * (BILLION))};

/* A magnitude of 256 bits, which holds 77 digits. */
typedef struct Wide {
    Unsigned128 high;
    Unsigned128 low;
} Wide;

static bool wide_less(Wide a, Wide b) {
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

static Wide wide_add(Wide a, Wide b) {
    return (Wide){a.high + b.high + (a.low + b.low < a.low), a.low + b.low};
}

static Wide wide_subtract(Wide a, Wide b) {
    return (Wide){a.high - b.high - (a.low < b.low), a.low - b.low};
}

static Wide wide_product(Unsigned128 a, Unsigned128 b) {
    Unsigned128 outer = (a >> 64) * (uint64_t)b;
    Unsigned128 inner = (b >> 64) * (uint64_t)a;
    Wide product = {(a >> 64) * (b >> 64), (Unsigned128)(uint64_t)a * (uint64_t)b};
    return wide_add(wide_add(product, (Wide){outer >> 64, outer << 64}), (Wide){inner >> 64, inner << 64});
}

/* Multiplies by 10^exponent. False if that passes 255 bits. */
static bool wide_raise(Wide *wide, int exponent) {
    for (; exponent > 0; exponent -= DECIMAL_MAX_PRECISION) {
        Unsigned128 power = (Unsigned128)decimal_power(MIN(exponent, DECIMAL_MAX_PRECISION));
        Unsigned128 high = 0;
        if (__builtin_mul_overflow(wide->high, power, &high))
            return false;
        *wide = wide_product(wide->low, power);
        if (__builtin_add_overflow(wide->high, high, &wide->high) || wide->high >> 127)
            return false;
    }
    return true;
}

/* Returns the quotient and leaves the remainder in `*rest`. Neither operand uses the top bit. */
static Wide wide_divide(Wide *rest, Wide divisor) {
    Wide quotient = {0, 0};
    if (rest->high == 0 && divisor.high == 0) {
        quotient.low = rest->low / divisor.low; // NOLINT(clang-analyzer-core.DivideZero): no caller passes 0
        rest->low -= quotient.low * divisor.low;
        return quotient;
    }
    int steps = 0;
    for (; !wide_less(*rest, divisor); steps++)
        divisor = wide_add(divisor, divisor);
    for (; steps > 0; steps--) {
        divisor = (Wide){divisor.high >> 1, divisor.low >> 1 | divisor.high << 127};
        quotient = wide_add(quotient, quotient);
        if (!wide_less(*rest, divisor)) {
            *rest = wide_subtract(*rest, divisor);
            quotient.low |= 1;
        }
    }
    return quotient;
}

/* The rounded value of dividend * 10^exponent / divisor. */
static bool finish(bool is_negative, Wide dividend, Wide divisor, int exponent, Decimal *result) {
    if (!wide_raise(&dividend, exponent))
        return false;
    Wide quotient = {0, 0};
    if (exponent >= 0 && divisor.high == 0 && divisor.low == 1) {
        quotient = dividend;
    } else if (wide_raise(&divisor, -exponent)) {
        quotient = wide_divide(&dividend, divisor);
        quotient = wide_add(quotient, (Wide){0, !wide_less(wide_add(dividend, dividend), divisor)});
    }
    *result = (Decimal)(is_negative ? -quotient.low : quotient.low);
    return quotient.high == 0 && quotient.low < (Unsigned128)decimal_power(DECIMAL_MAX_PRECISION);
}

static const Wide ONE = {0, 1};

/* The magnitude at the larger of two scales. */
static Wide align(Decimal decimal, int scale, int other_scale) {
    return wide_product(decimal_magnitude(decimal), (Unsigned128)decimal_power(MAX(other_scale - scale, 0)));
}

int decimal_digits(Decimal decimal) {
    int digits = 1;
    while (digits < DECIMAL_MAX_PRECISION && !decimal_fits(decimal, digits))
        digits++;
    return digits;
}

Decimal decimal_round_divide(Decimal dividend, Decimal divisor) {
    Unsigned128 raised = decimal_magnitude(dividend) + (Unsigned128)divisor / 2;
    bool is_narrow = (raised | (Unsigned128)divisor) >> 64 == 0;
    Decimal quotient = (Decimal)(is_narrow ? (uint64_t)raised / (uint64_t)divisor : raised / (Unsigned128)divisor);
    return dividend < 0 ? -quotient : quotient;
}

bool decimal_rescale(Decimal decimal, int from_scale, int to_scale, Decimal *result) {
    int64_t shift = (int64_t)to_scale - from_scale;
    *result = 0;
    if (decimal == 0 || shift < -DECIMAL_MAX_PRECISION)
        return true;
    if (shift < 0) {
        *result = decimal_round_divide(decimal, decimal_power((int)-shift));
        return true;
    }
    if (shift > DECIMAL_MAX_PRECISION || !decimal_fits(decimal, DECIMAL_MAX_PRECISION - (int)shift))
        return false;
    *result = decimal * decimal_power((int)shift);
    return true;
}

bool decimal_add(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result) {
    Wide x = align(a, a_scale, b_scale);
    Wide y = align(b, b_scale, a_scale);
    int exponent = scale - MAX(a_scale, b_scale);
    if ((a < 0) == (b < 0))
        return finish(a < 0, wide_add(x, y), ONE, exponent, result);
    return wide_less(x, y) ? finish(b < 0, wide_subtract(y, x), ONE, exponent, result)
                           : finish(a < 0, wide_subtract(x, y), ONE, exponent, result);
}

bool decimal_multiply(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result) {
    Wide product = wide_product(decimal_magnitude(a), decimal_magnitude(b));
    return finish((a < 0) != (b < 0), product, ONE, scale - a_scale - b_scale, result);
}

bool decimal_divide(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result) {
    int exponent = scale - a_scale + b_scale;
    if (exponent >= 0 && exponent < DECIMAL_MAX_PRECISION && decimal_fits(a, DECIMAL_MAX_PRECISION - exponent)) {
        *result = decimal_round_divide((b < 0 ? -a : a) * decimal_power(exponent), (Decimal)decimal_magnitude(b));
        return true;
    }
    return finish((a < 0) != (b < 0), (Wide){0, decimal_magnitude(a)}, (Wide){0, decimal_magnitude(b)}, exponent,
                  result);
}

bool decimal_remainder(Decimal a, int a_scale, Decimal b, int b_scale, int scale, Decimal *result) {
    Wide rest = align(a, a_scale, b_scale);
    wide_divide(&rest, align(b, b_scale, a_scale));
    return finish(a < 0, rest, ONE, scale - MAX(a_scale, b_scale), result);
}

int decimal_compare(Decimal a, int a_scale, Decimal b, int b_scale) {
    if ((a < 0) != (b < 0))
        return a < 0 ? -1 : 1;
    Wide x = align(a, a_scale, b_scale);
    Wide y = align(b, b_scale, a_scale);
    int order = wide_less(y, x) - wide_less(x, y);
    return a < 0 ? -order : order;
}

double decimal_to_double(Decimal decimal, int scale) {
    /* Both operands are then exact, so the one division rounds correctly. */
    if (decimal_fits(decimal, 15) && scale <= 18)
        return (double)(int64_t)decimal / (double)(int64_t)decimal_power(scale);
    char text[FORMAT_SCALAR_BYTES];
    double real = 0;
    parse_double((Text){text, (size_t)(format_decimal(text, decimal, scale) - text)}, &real);
    return real;
}

bool decimal_from_double(double real, int scale, Decimal *result) {
    double whole = 0;
    if (decimal_scale_double(real, scale, 0.5, &whole)) {
        *result = (int64_t)copysign(whole, real);
        return true;
    }
    if (!isfinite(real))
        return false;
    Digits shortest = format_double_digits(real);
    return decimal_rescale(real < 0 ? -(Decimal)shortest.digits : shortest.digits, -shortest.exponent, scale, result);
}
