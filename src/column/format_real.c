/* The shortest digits of a double or float, by Giulietti's Schubfach method. Exact integer arithmetic stands in for its
 * table of powers: one multiplication for everyday magnitudes, and a loop over words for the others. */
#include "column/decimal.h"
#include "column/format.h"

#include <glib.h>

enum { WORD_FIVES = 27, MAX_WORDS = 16 }; /* 5^27 fits in a word; 2^64 * 5^325 fits in 13 */

static uint64_t power_of_five(int exponent) {
    return (uint64_t)(decimal_power(exponent) >> exponent);
}

static uint64_t scale_wide(uint64_t number, int twos, int fives) {
    uint64_t words[MAX_WORDS] = {0};
    int raised = MAX(twos, 0);
    Unsigned128 carry = (Unsigned128)number << raised % 64;
    words[raised / 64] = (uint64_t)carry;
    words[raised / 64 + 1] = (uint64_t)(carry >> 64);
    bool is_inexact = false;
    for (int left = abs(fives); left > 0; left -= WORD_FIVES) {
        uint64_t power = power_of_five(MIN(left, WORD_FIVES));
        carry = 0;
        for (int i = 0; fives > 0 && i < MAX_WORDS; i++, carry >>= 64) {
            carry += (Unsigned128)words[i] * power;
            words[i] = (uint64_t)carry;
        }
        for (int i = raised / 64 + 1; fives < 0 && i >= 0; i--) {
            carry = carry << 64 | words[i];
            words[i] = (uint64_t)(carry / power);
            carry -= (Unsigned128)words[i] * power;
        }
        is_inexact |= carry != 0;
    }
    int lowered = raised - twos;
    for (int i = 0; i < lowered / 64; i++)
        is_inexact |= words[i] != 0;
    Unsigned128 pair = (Unsigned128)words[lowered / 64 + 1] << 64 | words[lowered / 64];
    is_inexact |= (pair & ((UINT64_C(1) << lowered % 64) - 1)) != 0;
    return (uint64_t)(pair >> lowered % 64) | is_inexact;
}

/* number * 2^twos * 5^fives, rounded down, and made odd if it was not whole. That keeps its order to even numbers. */
static inline uint64_t scale(uint64_t number, int twos, int fives) {
    if (UNLIKELY(fives < 0 || fives > WORD_FIVES || twos > 0))
        return scale_wide(number, twos, fives);
    Unsigned128 product = (Unsigned128)number * power_of_five(fives);
    Unsigned128 whole = product >> -twos;
    return (uint64_t)whole | (whole << -twos != product);
}

static Digits without_zeros(uint64_t digits, int exponent) {
    if (digits % 10 != 0)
        return (Digits){digits, exponent};
#pragma GCC unroll 5
    for (int zeros = 16; zeros > 0; zeros /= 2) {
        static const uint64_t powers[] = {10, 100, 10000, 100000000, 10000000000000000};
        uint64_t power = powers[__builtin_ctz((unsigned)zeros)];
        bool is_multiple = digits % power == 0;
        digits = is_multiple ? digits / power : digits;
        exponent += is_multiple ? zeros : 0;
    }
    return (Digits){digits, exponent};
}

/* `bits` is the magnitude in an IEEE format. Candidates are compared in quarters of the last digit. */
TEMPLATE Digits shortest(uint64_t bits, int fraction_bits, int least_exponent) {
    if (bits == 0)
        return (Digits){0, 0};
    uint64_t hidden = UINT64_C(1) << fraction_bits;
    int biased = (int)(bits >> fraction_bits);
    uint64_t significand = (bits & (hidden - 1)) | (biased ? hidden : 0);
    int twos = least_exponent + MAX(biased - 1, 0);
    /* Below a power of two the next value is half as far. The constants are log10(2) and log10(4/3) times 2^22. */
    bool is_lopsided = significand == hidden && biased > 1;
    int tens = (twos * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
    uint64_t middle = scale(4 * significand, twos - tens, -tens);
    if (UNLIKELY(middle < 40)) /* Java always chooses among two digits or more. */
        return without_zeros((scale(40 * significand, twos - tens, -tens) + 2) / 4, tens - 1);
    uint64_t is_odd = significand & 1;
    uint64_t low = scale(4 * significand - 2 + is_lopsided, twos - tens, -tens) + is_odd;
    uint64_t high = scale(4 * significand + 2, twos - tens, -tens) - is_odd;
    uint64_t below = middle / 4;
    uint64_t shorter = below / 10;
    if (below >= 100 && (low <= 40 * shorter) != (40 * shorter + 40 <= high))
        return without_zeros(shorter + (low > 40 * shorter), tens + 1);
    bool rounds_up = middle + (below & 1) > 4 * below + 2;
    if ((low <= 4 * below) != (4 * below + 4 <= high))
        rounds_up = low > 4 * below;
    return without_zeros(below + rounds_up, tens);
}

Digits format_double_digits(double real) {
    return shortest(load_64(&real) & INT64_MAX, 52, -1074);
}

Digits format_float_digits(double real) {
    float narrow = (float)real;
    return shortest(load_32(&narrow) & INT32_MAX, 23, -149);
}

static char *format_digits(char *out, double real, Digits shortest) {
    *out = '-';
    out += signbit(real) != 0;
    char digits[2 * FORMAT_SCALAR_BYTES];
    memset(digits, '0', FORMAT_SCALAR_BYTES);
    char *first = digits + 4;
    int count = (int)(format_integer(first, (int64_t)shortest.digits) - first);
    memset(first + count, '0', 8);
    int whole = count + shortest.exponent;
    bool is_plain = whole >= -2 && whole <= 7;
    int zeros = is_plain ? MAX(1 - whole, 0) : 0;
    int before = is_plain ? whole + zeros : 1;
    memcpy(out, first - zeros, 8);
    out[before] = '.';
    memcpy(out + before + 1, first - zeros + before, 24);
    out += MAX(zeros + count, before + 1) + 1;
    if (is_plain)
        return out;
    char exponent[FORMAT_SCALAR_BYTES] = "E";
    return text_copy(out, (Text){exponent, (size_t)(format_integer(exponent + 1, whole - 1) - exponent)});
}

static char *format_special(char *out, double real) {
    return text_copy(out, text_of(isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity"));
}

char *format_double(char *out, double real) {
    return isfinite(real) ? format_digits(out, real, format_double_digits(real)) : format_special(out, real);
}

char *format_float(char *out, double real) {
    return isfinite(real) ? format_digits(out, real, format_float_digits(real)) : format_special(out, real);
}
