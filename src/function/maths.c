#include "base/hash.h"
#include "function/kernel.h"

#include <float.h>
#include <glib.h>
#include <inttypes.h>

/* A function of one double, which is NULL outside its domain. */
typedef struct Curve {
    double (*at)(double x);
    double least;
    double most;
} Curve;

ROW_KERNEL(follow_curve) {
    const Curve *curve = call->binding->function->data;
    double x = arguments[0].reals[row];
    if (x < curve->least || x > curve->most)
        return kernel_null(value);
    value->real = curve->at(x);
    return true;
}

static BIND(bind_curve) {
    binding->result = type_of(TYPE_DOUBLE);
    binding->scalar = follow_curve;
    return coerce_arguments(binding, "d", pool, error);
}

static double to_degrees(double radians) {
    return radians * 180 / G_PI;
}

static double to_radians(double degrees) {
    return degrees / 180 * G_PI;
}

ROW_KERNEL(logarithm) {
    bool has_base = call->binding->count == 2;
    double base = arguments[0].reals[row];
    double x = arguments[has_base].reals[row];
    if (x <= 0 || (has_base && base <= 1))
        return kernel_null(value);
    value->real = has_base ? log(x) / log(base) : log(x);
    return true;
}

static inline double raise_to(double base, double exponent) {
    return exponent == 2 ? base * base : pow(base, exponent);
}

MAP_KERNEL(power, reals, raise_to(arguments[0].reals[row], arguments[1].reals[row]))
MAP_KERNEL(angle, reals, atan2(arguments[0].reals[row], arguments[1].reals[row]))
MAP_KERNEL(euler, reals, G_E)
MAP_KERNEL(pi, reals, G_PI)
MAP_KERNEL(is_nan, integers, isnan(arguments[0].reals[row]) != 0)

#define SIGN(number) (((number) > 0) - ((number) < 0))
MAP_KERNEL(real_sign, reals, SIGN(arguments[0].reals[row]))
MAP_KERNEL(decimal_sign, integers, SIGN(arguments[0].decimals[row]))

static BIND(bind_sign) {
    bool is_decimal = binding->arguments[0]->id == TYPE_DECIMAL;
    binding->result = type_of(is_decimal ? TYPE_INT : TYPE_DOUBLE);
    binding->scalar = is_decimal ? decimal_sign : real_sign;
    binding->is_cheap = true;
    return is_decimal || coerce_arguments(binding, "d", pool, error);
}

ROW_KERNEL(factorial) {
    int64_t number = arguments[0].integers[row];
    if (number < 0 || number > 20)
        return kernel_null(value);
    for (value->integer = 1; number > 1; number--)
        value->integer *= number;
    return true;
}

ROW_KERNEL(width_bucket) {
    double x = arguments[0].reals[row];
    double first = arguments[1].reals[row];
    double last = arguments[2].reals[row];
    int64_t count = arguments[3].integers[row];
    if (count < 1 || count >= INT32_MAX)
        return error_set(error, "width_bucket needs from 1 to %d buckets, not %" PRId64, INT32_MAX - 1, count);
    if (first == last)
        return error_set(error, "the two bounds of width_bucket must differ");
    double bucket = (double)count * (x - first) / (last - first);
    if (isnan(bucket))
        return kernel_null(value);
    bool is_past = first < last ? x >= last : x <= last;
    value->integer = is_past ? count + 1 : bucket < 0 ? 0 : (int64_t)fmin(bucket, (double)count - 1) + 1;
    return true;
}

/* The generator that java.util.Random specifies, so that on one rank a seed gives Hive's numbers. */
static const uint64_t RANDOM_MULTIPLIER = 0x5deece66d;

static inline uint64_t random_bits(uint64_t *state, int count) {
    *state = (*state * RANDOM_MULTIPLIER + 11) & ((UINT64_C(1) << 48) - 1);
    return *state >> (48 - count);
}

static uint64_t first_state(const Call *call, const Vector *arguments) {
    if (call->binding->count == 0)
        return (uint64_t)g_random_int() << 32 | g_random_int();
    uint64_t seed = vector_is_null(arguments, 0) ? 0 : (uint64_t)arguments->integers[0];
    size_t rank = call->environment->rank;
    return seed ^ RANDOM_MULTIPLIER ^ (rank > 0 ? hash_word(rank) : 0);
}

static KERNEL(random_reals) {
    if (!call->state)
        call->state = pool_copy(call->pool, &(uint64_t){first_state(call, arguments)}, sizeof(uint64_t));
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        uint64_t high = random_bits(call->state, 26);
        result->reals[row] = (double)(int64_t)(high << 27 | random_bits(call->state, 27)) * 0x1p-53;
    }
    return true;
}

#define CURVE(name, at, least, most, summary)                                                                          \
    { name, FUNCTION_SCALAR, 0, 1, 1, bind_curve, &(const Curve){at, least, most}, name "(x)", summary }
#define WHOLE_CURVE(name, at, summary) CURVE(name, at, -INFINITY, INFINITY, summary)

static const Function ROWS[] = {
    CURVE("sqrt", sqrt, 0, INFINITY, "The square root. NULL if x is negative."),
    WHOLE_CURVE("cbrt", cbrt, "The cube root."),
    {"pow", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("d", TYPE_DOUBLE, power), "pow(x, y)", "x to the power y."},
    {"power", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("d", TYPE_DOUBLE, power), "power(x, y)", "The same as pow."},
    WHOLE_CURVE("exp", exp, "e to the power x."),
    CURVE("ln", log, DBL_TRUE_MIN, INFINITY, "The natural logarithm. NULL unless x is positive."),
    CURVE("log2", log2, DBL_TRUE_MIN, INFINITY, "The logarithm to base 2. NULL unless x is positive."),
    CURVE("log10", log10, DBL_TRUE_MIN, INFINITY, "The logarithm to base 10. NULL unless x is positive."),
    {"log", FUNCTION_SCALAR, 0, 1, 2, SIGNATURE("d", TYPE_DOUBLE, logarithm), "log([base,] x)",
     "The logarithm, by default the natural one. NULL unless x is positive and the base is above 1."},
    WHOLE_CURVE("sin", sin, "The sine of x radians."),
    WHOLE_CURVE("cos", cos, "The cosine of x radians."),
    WHOLE_CURVE("tan", tan, "The tangent of x radians."),
    CURVE("asin", asin, -1, 1, "The arc sine. NULL unless x is from -1 to 1."),
    CURVE("acos", acos, -1, 1, "The arc cosine. NULL unless x is from -1 to 1."),
    WHOLE_CURVE("atan", atan, "The arc tangent."),
    {"atan2", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("d", TYPE_DOUBLE, angle), "atan2(y, x)",
     "The angle of the point (x, y), from -pi to pi."},
    WHOLE_CURVE("sinh", sinh, "The hyperbolic sine."),
    WHOLE_CURVE("cosh", cosh, "The hyperbolic cosine."),
    WHOLE_CURVE("tanh", tanh, "The hyperbolic tangent."),
    WHOLE_CURVE("degrees", to_degrees, "x radians in degrees."),
    WHOLE_CURVE("radians", to_radians, "x degrees in radians."),
    {"e", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("", TYPE_DOUBLE, euler), "e()", "The base of the natural logarithm."},
    {"pi", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("", TYPE_DOUBLE, pi), "pi()", "Half a turn, in radians."},
    {"sign", FUNCTION_SCALAR, 0, 1, 1, bind_sign, NULL, "sign(x)", "-1, 0 or 1: an INT for a DECIMAL, else a DOUBLE."},
    {"isnan", FUNCTION_SCALAR, 0, 1, 1, CHEAP_SIGNATURE("d", TYPE_BOOLEAN, is_nan), "isnan(x)", "Whether x is NaN."},
    {"factorial", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("i", TYPE_BIGINT, factorial), "factorial(n)",
     "The product of 1 to n. NULL unless n is from 0 to 20."},
    {"width_bucket", FUNCTION_SCALAR, 0, 4, 4, SIGNATURE("dddi", TYPE_INT, width_bucket),
     "width_bucket(x, first, last, count)",
     "Which of so many equal buckets from first to last holds x, from 1. It is 0 before them and count + 1 after."},
    {"rand", FUNCTION_SCALAR, FUNCTION_VOLATILE | FUNCTION_TAKES_NULLS, 0, 1, SIGNATURE("i", TYPE_DOUBLE, random_reals),
     "rand([seed])", "A random number from 0 up to 1. A seed fixes the sequence for one number of ranks."},
};

FUNCTION_FAMILY(MATHS_FUNCTIONS, "Mathematics", ROWS);
