#include "function/divide.h"

#include "column/calendar.h"
#include "column/decimal.h"
#include "function/kernel.h"

/* Adding this to a double of magnitude below 2^51 rounds it to an integer, and leaves that in the low bits. */
static const double SHIFTER = 0x1.8p52;
static const int64_t NARROW = INT64_C(1) << 49;

static inline double to_double(uint64_t integer) {
    uint64_t bits = integer + load_64(&SHIFTER);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real - SHIFTER;
}

static inline uint64_t to_integer(double real) {
    double shifted = real + SHIFTER;
    return load_64(&shifted) - load_64(&SHIFTER);
}

/* In doubles, which have vector multiplication at full width. (n + 1/2) / d is at least 1 / 2d from any integer, and
 * within NARROW the error of multiplying by the reciprocal is less, so the nearest integer to it minus 1/2 is the
 * floor. */
TEMPLATE void divide_narrow(bool truncates, bool wants_rest, const int64_t *restrict dividends, size_t rows,
                            int64_t divisor, int64_t *restrict out) {
    double real_divisor = (double)divisor;
    double reciprocal = 1 / real_divisor;
    double bias = (1 - real_divisor) / 2;
    for (size_t row = 0; row < rows; row++) {
        uint64_t sign = truncates ? -(uint64_t)(dividends[row] < 0) : 0;
        double dividend = to_double(((uint64_t)dividends[row] ^ sign) - sign);
        double quotient = (dividend + bias) * reciprocal;
        uint64_t answer = to_integer(wants_rest ? dividend - (quotient + SHIFTER - SHIFTER) * real_divisor : quotient);
        out[row] = (int64_t)((answer ^ sign) - sign);
    }
}

/* By Granlund and Montgomery's reciprocal, which is exact for magnitudes up to 2^63. */
TEMPLATE void divide_wide(bool truncates, bool wants_rest, const int64_t *restrict dividends, size_t rows,
                          int64_t divisor, int64_t *restrict out) {
    int shift = 63 - __builtin_clzll((uint64_t)divisor - 1);
    uint64_t reciprocal = (uint64_t)(((Unsigned128)1 << (64 + shift)) / (uint64_t)divisor) + 1;
    for (size_t row = 0; row < rows; row++) {
        uint64_t dividend = (uint64_t)dividends[row];
        uint64_t sign = (uint64_t)(dividends[row] >> 63);
        uint64_t carry = truncates ? sign : 0;
        uint64_t high = (uint64_t)((Unsigned128)((dividend ^ sign) - carry) * reciprocal >> 64);
        uint64_t quotient = (high >> shift ^ sign) - carry;
        out[row] = (int64_t)(wants_rest ? dividend - quotient * (uint64_t)divisor : quotient);
    }
}

TEMPLATE void divide(bool is_narrow, bool truncates, bool wants_rest, const int64_t *dividends, size_t rows,
                     int64_t divisor, int64_t *out) {
    if (is_narrow)
        divide_narrow(truncates, wants_rest, dividends, rows, divisor, out);
    else
        divide_wide(truncates, wants_rest, dividends, rows, divisor, out);
}

VECTORIZED void divide_by_constant(Division division, const Vector *dividend, size_t rows, int64_t divisor,
                                   Vector *result) {
    Range range = vector_range(dividend, rows);
    bool is_narrow = range_within(range, (Range){-NARROW, NARROW}) && divisor <= NARROW;
    bool truncates = range.min < 0 && (division == DIVISION_TRUNCATE || division == DIVISION_REMAINDER);
    bool wants_rest = division == DIVISION_REMAINDER || division == DIVISION_MODULO;
    if (truncates && wants_rest) {
        divide(is_narrow, true, true, dividend->integers, rows, divisor, result->integers);
        kernel_set_range(result, 1 - divisor, divisor - 1);
    } else if (truncates) {
        divide(is_narrow, true, false, dividend->integers, rows, divisor, result->integers);
        kernel_set_range(result, range.min / divisor, range.max / divisor);
    } else if (wants_rest) {
        divide(is_narrow, false, true, dividend->integers, rows, divisor, result->integers);
        kernel_set_range(result, 0, divisor - 1);
    } else {
        divide(is_narrow, false, false, dividend->integers, rows, divisor, result->integers);
        kernel_set_range(result, floor_divide(range.min, divisor), floor_divide(range.max, divisor));
    }
}
