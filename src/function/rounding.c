#include "function/rounding.h"

#include "column/decimal.h"
#include "column/format.h"
#include "column/parse.h"
#include "function/kernel.h"

#include <glib.h>

typedef enum Rounding { ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

/* No double has a digit this far from the point. */
enum { FARTHEST_PLACE = 400 };

static Rounding rounding_of(const Call *call) {
    return *(const Rounding *)call->binding->data;
}

static int places_at(const Call *call, const Vector *arguments, size_t row) {
    return call->binding->count > 1 ? (int)CLAMP(arguments[1].integers[row], -FARTHEST_PLACE, FARTHEST_PLACE) : 0;
}

/* Without its last `count` digits, which is at least one. */
static Decimal drop_digits(Decimal number, int count, Rounding rounding) {
    if (count > DECIMAL_MAX_PRECISION)
        return 0;
    Unsigned128 unit = (Unsigned128)decimal_power(count);
    Unsigned128 magnitude = decimal_magnitude(number);
    Unsigned128 kept = (magnitude | unit) >> 64 ? magnitude / unit : (uint64_t)magnitude / (uint64_t)unit;
    Unsigned128 rest = magnitude - kept * unit;
    if (rounding <= ROUND_HALF_EVEN)
        kept += 2 * rest + (rounding == ROUND_HALF_UP ? 1 : kept & 1) > unit;
    else
        kept += rest > 0 && rounding == (number < 0 ? ROUND_DOWN : ROUND_UP);
    return number < 0 ? -(Decimal)kept : (Decimal)kept;
}

/* Integers and decimals. */
ROW_KERNEL(round_exact) {
    const Type *type = call->binding->result;
    int scale = arguments[0].type->scale;
    int places = MIN(places_at(call, arguments, row), scale);
    Decimal number = type->id == TYPE_DECIMAL ? arguments[0].decimals[row] : arguments[0].integers[row];
    if (places < scale)
        number = drop_digits(number, scale - places, rounding_of(call));
    bool fits = places == type->scale || decimal_rescale(number, places, type->scale, &number);
    if (type->id == TYPE_DECIMAL) {
        value->decimal = number;
        return (fits && decimal_fits(number, type->precision)) || kernel_overflow(call, error);
    }
    value->integer = (int64_t)number;
    return (fits && number <= type_integer_max(type) && number >= -type_integer_max(type) - 1) ||
           kernel_overflow(call, error);
}

/* For decimals that only lose digits, at most 18, so that they fit the result. All but the rounding to even is a
 * division of the magnitude with a bias, which for everyday sizes is done in one word. */
static KERNEL(shorten_decimals) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    Rounding rounding = rounding_of(call);
    int count = arguments[0].type->scale - result->type->scale;
    uint64_t unit = (uint64_t)decimal_power(count);
    uint64_t half = rounding == ROUND_HALF_UP ? unit / 2 : 0;
    const uint64_t biases[] = {rounding == ROUND_UP ? unit - 1 : half, rounding == ROUND_DOWN ? unit - 1 : half};
    const Decimal *decimals = arguments[0].decimals;
    Decimal *out = result->decimals;
    for (size_t row = 0; row < rows; row++) {
        int64_t word = (int64_t)decimals[row];
        uint64_t sign = (uint64_t)(word >> 63);
        if (UNLIKELY(word != decimals[row] || rounding == ROUND_HALF_EVEN))
            out[row] = drop_digits(decimals[row], count, rounding);
        else
            out[row] = (int64_t)((((((uint64_t)word ^ sign) - sign + biases[word < 0]) / unit) ^ sign) - sign);
    }
    return true;
}

/* As Hive does, this rounds the digits that the number prints as, so 1.005 goes up although its double lies below. */
static double round_digits(double real, int places, Rounding rounding, bool is_float) {
    Digits shortest = is_float ? format_float_digits(real) : format_double_digits(real);
    if (-shortest.exponent <= places)
        return real;
    char text[2 * FORMAT_SCALAR_BYTES];
    char *end = format_integer(text, (int64_t)drop_digits(shortest.digits, -shortest.exponent - places, rounding));
    *end = 'e';
    end = format_integer(end + 1, -places);
    double magnitude = 0;
    (is_float ? parse_float : parse_double)((Text){text, (size_t)(end - text)}, &magnitude);
    return copysign(magnitude, real);
}

ROW_KERNEL(round_real) {
    Rounding rounding = rounding_of(call);
    bool is_float = call->binding->result->id == TYPE_FLOAT;
    int places = places_at(call, arguments, row);
    double real = arguments[0].reals[row];
    double whole = 0;
    if (!is_float && decimal_scale_double(real, places, rounding == ROUND_TO_ZERO ? 0 : 0.5, &whole)) {
        value->real = copysign(whole / (double)(int64_t)decimal_power(places), real) + 0.0;
        return true;
    }
    value->real = isfinite(real) ? round_digits(real, places, rounding, is_float) + 0.0 : real;
    return true;
}

static const Type *rounded_decimal(const Type *type, int64_t places, Pool *pool) {
    int whole = type->precision - type->scale + (places < type->scale);
    int scale = (int)CLAMP(places, 0, MAX(DECIMAL_MAX_PRECISION - whole, 0));
    return type_decimal(pool, CLAMP(whole + scale, 1, DECIMAL_MAX_PRECISION), scale);
}

static bool bind_rounding(Binding *binding, const Rounding *rounding, Pool *pool, Error *error) {
    if (!coerce_arguments(binding, "ni", pool, error))
        return false;
    const Type *type = binding->result = binding->arguments[0];
    const Value *places = binding->count > 1 ? coerce_constant(binding, 1, pool) : &(Value){.integer = 0};
    if (type->id == TYPE_DECIMAL)
        binding->result = places ? rounded_decimal(type, places->integer, pool)
                                 : type_decimal(pool, MIN(type->precision + 1, DECIMAL_MAX_PRECISION), type->scale);
    binding->scalar = type_layout(type) == LAYOUT_REAL ? round_real : round_exact;
    binding->data = rounding;
    binding->is_cheap = type_layout(type) == LAYOUT_REAL;
    if (type->id == TYPE_DECIMAL && places && places->integer >= MAX(type->scale - 18, 0) &&
        places->integer < type->scale)
        binding->scalar = shorten_decimals;
    return true;
}

static BIND(bind_round) {
    return bind_rounding(binding, binding->function->data, pool, error);
}

BIND(rounding_bind_trunc) {
    static const Rounding ROUNDING = ROUND_TO_ZERO;
    return bind_rounding(binding, &ROUNDING, pool, error);
}

ROW_KERNEL(real_to_whole) {
    double real = arguments[0].reals[row];
    if (UNLIKELY(!(real >= -0x1p63 && real < 0x1p63)))
        return isnan(real) ? kernel_null(value) : kernel_overflow(call, error);
    int64_t whole = (int64_t)real;
    value->integer = rounding_of(call) == ROUND_DOWN ? whole - ((double)whole > real) : whole + ((double)whole < real);
    return true;
}

static BIND(bind_whole) {
    if (!bind_rounding(binding, binding->function->data, pool, error))
        return false;
    if (binding->result->id != TYPE_DECIMAL)
        binding->result = type_of(TYPE_BIGINT);
    if (type_layout(binding->arguments[0]) == LAYOUT_REAL)
        binding->scalar = real_to_whole;
    return true;
}

static const Function ROWS[] = {
    {"round", FUNCTION_SCALAR, 0, 1, 2, bind_round, &(const Rounding){ROUND_HALF_UP}, "round(x [, places])",
     "x rounded to so many decimal places, with halves away from zero. Negative places are tens, hundreds and so on."},
    {"bround", FUNCTION_SCALAR, 0, 1, 2, bind_round, &(const Rounding){ROUND_HALF_EVEN}, "bround(x [, places])",
     "As round, with halves to the even neighbour."},
    {"floor", FUNCTION_SCALAR, 0, 1, 1, bind_whole, &(const Rounding){ROUND_DOWN}, "floor(x)",
     "The largest integer that is at most x."},
    {"ceil", FUNCTION_SCALAR, 0, 1, 1, bind_whole, &(const Rounding){ROUND_UP}, "ceil(x)",
     "The smallest integer that is at least x."},
    {"ceiling", FUNCTION_SCALAR, 0, 1, 1, bind_whole, &(const Rounding){ROUND_UP}, "ceiling(x)", "The same as ceil."},
};

FUNCTION_FAMILY(ROUNDING_FUNCTIONS, "Rounding", ROWS);
