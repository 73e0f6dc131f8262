/* The arithmetic operators on numbers and intervals. */
#include "column/calendar.h"
#include "column/decimal.h"
#include "function/dates.h"
#include "function/divide.h"
#include "function/kernel.h"

#include <glib.h>

typedef enum Operation { ADD, SUBTRACT, MULTIPLY, DIVIDE, QUOTIENT, REMAINDER, MODULO } Operation;

static Operation operation_of(const Binding *binding) {
    return *(const Operation *)binding->function->data;
}

/* Returns whether it overflowed, and gives the wrapped result if so. */
TEMPLATE bool combine_integers(Operation operation, int64_t a, int64_t b, int64_t *result) {
    return operation == ADD        ? __builtin_add_overflow(a, b, result)
           : operation == SUBTRACT ? __builtin_sub_overflow(a, b, result)
                                   : __builtin_mul_overflow(a, b, result);
}

/* The results at the corners of two ranges bound all others. False if one overflows. */
static bool combine_ranges(Operation operation, Range a, Range b, Range *result) {
    *result = RANGE_EMPTY;
    for (int corner = 0; corner < 4; corner++) {
        int64_t value = 0;
        if (combine_integers(operation, corner & 1 ? a.min : a.max, corner & 2 ? b.min : b.max, &value))
            return false;
        *result = range_union(*result, (Range){value, value});
    }
    return true;
}

#define COMBINE(operation, a, b) ((operation) == ADD ? (a) + (b) : (operation) == SUBTRACT ? (a) - (b) : (a) * (b))

/* The compiler makes a loop of its own for each operation. */
VECTORIZED static void combine_unchecked(Operation operation, const int64_t *a, const int64_t *b, size_t rows,
                                         int64_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = (int64_t)COMBINE(operation, (uint64_t)a[row], (uint64_t)b[row]);
}

static bool combine_checked(Operation operation, const Vector *arguments, size_t rows, Range bounds, int64_t *out) {
    const Vector a = arguments[0];
    const Vector b = arguments[1];
    for (size_t row = 0; row < rows; row++) {
        bool overflows = combine_integers(operation, a.integers[row], b.integers[row], &out[row]);
        if ((overflows || out[row] < bounds.min || out[row] > bounds.max) && !vector_is_null(&a, row) &&
            !vector_is_null(&b, row))
            return false;
    }
    return true;
}

static KERNEL(integer_arithmetic) {
    Operation operation = operation_of(call->binding);
    Range bounds = kernel_type_range(call->binding->result);
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    result->has_range = combine_ranges(operation, vector_range(&arguments[0], rows), vector_range(&arguments[1], rows),
                                       &result->range) &&
                        range_within(result->range, bounds);
    if (!result->has_range)
        return combine_checked(operation, arguments, rows, bounds, result->integers) || kernel_overflow(call, error);
    combine_unchecked(operation, arguments[0].integers, arguments[1].integers, rows, result->integers);
    return true;
}

ROW_KERNEL(divide_integer_rows) {
    Operation operation = operation_of(call->binding);
    int64_t a = arguments[0].integers[row];
    int64_t b = arguments[1].integers[row];
    if (b == 0)
        return kernel_null(value);
    if (b == -1)
        return operation != QUOTIENT || !__builtin_sub_overflow(0, a, &value->integer) || kernel_overflow(call, error);
    value->integer = operation == QUOTIENT ? a / b : a % b;
    if (operation == MODULO && value->integer != 0 && (value->integer < 0) != (b < 0))
        value->integer += b;
    return true;
}

static KERNEL(integer_division) {
    if (!arguments[1].is_constant || arguments[1].integers[0] < 2)
        return divide_integer_rows(call, arguments, rows, result, arena, error);
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    Operation operation = operation_of(call->binding);
    Division division = operation == QUOTIENT ? DIVISION_TRUNCATE
                        : operation == MODULO ? DIVISION_MODULO
                                              : DIVISION_REMAINDER;
    divide_by_constant(division, &arguments[0], rows, arguments[1].integers[0], result);
    return true;
}

VECTORIZED static KERNEL(real_arithmetic) {
    Operation operation = operation_of(call->binding);
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    const double *a = arguments[0].reals;
    const double *b = arguments[1].reals;
    double *restrict out = result->reals;
    for (size_t row = 0; row < rows; row++)
        out[row] = COMBINE(operation, a[row], b[row]);
    if (result->type->id == TYPE_FLOAT)
        for (size_t row = 0; row < rows; row++)
            out[row] = (float)out[row];
    return true;
}

VECTORIZED static KERNEL(real_division) {
    if (!vector_allocate_nullable(result, call->binding->result, rows, arena, error))
        return false;
    const double *a = arguments[0].reals;
    const double *b = arguments[1].reals;
    double *restrict out = result->reals;
    uint8_t *restrict nulls = result->nulls;
    uint64_t zeros = 0;
    for (size_t row = 0; row < rows; row++) {
        out[row] = a[row] / b[row];
        zeros += load_64(&b[row]) << 1 == 0;
    }
    for (size_t row = 0; zeros > 0 && row < rows; row++)
        nulls[row] = b[row] == 0;
    result->nulls = zeros > 0 ? nulls : NULL;
    return true;
}

ROW_KERNEL(real_whole_division) {
    Operation operation = operation_of(call->binding);
    double a = arguments[0].reals[row];
    double b = arguments[1].reals[row];
    if (b == 0 || (operation == QUOTIENT && isnan(a / b)))
        return kernel_null(value);
    if (operation == QUOTIENT) {
        if (fabs(a / b) >= 0x1p63)
            return kernel_overflow(call, error);
        value->integer = (int64_t)(a / b);
        return true;
    }
    double rest = fmod(a, b);
    if (operation == MODULO)
        rest = fmod(call->binding->result->id == TYPE_FLOAT ? (float)(rest + b) : rest + b, b);
    value->real = rest;
    return true;
}

/* For operands whose types rule out rounding and overflow. */
MAP_KERNEL(exact_decimal_arithmetic, decimals,
           (Decimal)COMBINE(operation_of(call->binding), (Unsigned128)arguments[0].decimals[row],
                            (Unsigned128)arguments[1].decimals[row]))

static bool combine_decimals(Operation operation, Decimal a, int a_scale, Decimal b, int b_scale, int scale,
                             Decimal *out) {
    switch (operation) {
    case ADD:
    case SUBTRACT:
        return decimal_add(a, a_scale, operation == ADD ? b : -b, b_scale, scale, out);
    case MULTIPLY:
        return decimal_multiply(a, a_scale, b, b_scale, scale, out);
    case DIVIDE:
        return decimal_divide(a, a_scale, b, b_scale, scale, out);
    default:
        return decimal_remainder(a, a_scale, b, b_scale, scale, out) &&
               (operation != MODULO || *out == 0 || (*out < 0) == (b < 0) ||
                decimal_add(*out, scale, b, b_scale, scale, out));
    }
}

ROW_KERNEL(decimal_arithmetic) {
    Operation operation = operation_of(call->binding);
    const Type *type = call->binding->result;
    Decimal b = arguments[1].decimals[row];
    if (b == 0 && operation >= DIVIDE)
        return kernel_null(value);
    return (combine_decimals(operation, arguments[0].decimals[row], arguments[0].type->scale, b,
                             arguments[1].type->scale, type->scale, &value->decimal) &&
            decimal_fits(value->decimal, type->precision)) ||
           kernel_overflow(call, error);
}

/* The operands have one scale. */
ROW_KERNEL(decimal_quotient) {
    if (arguments[1].decimals[row] == 0)
        return kernel_null(value);
    Decimal quotient = arguments[0].decimals[row] / arguments[1].decimals[row];
    value->integer = (int64_t)quotient;
    return value->integer == quotient || kernel_overflow(call, error);
}

/* An integer constant counts only the digits that it has. */
static const Type *decimal_operand(const Binding *binding, size_t index, Pool *pool) {
    const Type *type = binding->arguments[index];
    const Value *constant = binding->constants[index];
    if (type_is_integer(type) && constant && !constant->is_null)
        return type_decimal(pool, decimal_digits(constant->integer), 0);
    return coerce_decimal_type(pool, type);
}

/* Hive's rules, which are SQL Server's: past 38 digits the fraction gives way, but not below six digits. */
static void bind_decimals(Binding *binding, Operation operation, Pool *pool) {
    const Type *a = binding->arguments[0] = decimal_operand(binding, 0, pool);
    const Type *b = binding->arguments[1] = decimal_operand(binding, 1, pool);
    int a_whole = a->precision - a->scale;
    int b_whole = b->precision - b->scale;
    int whole = MAX(a_whole, b_whole) + 1;
    int scale = MAX(a->scale, b->scale);
    if (operation == MULTIPLY) {
        whole = a_whole + b_whole + 1;
        scale = a->scale + b->scale;
    } else if (operation == DIVIDE) {
        whole = a_whole + b->scale;
        scale = MAX(6, a->scale + b->precision + 1);
    } else if (operation > DIVIDE) {
        whole = operation == MODULO ? b_whole : MIN(a_whole, b_whole);
    }
    binding->is_cheap = operation <= MULTIPLY && whole + scale <= DECIMAL_MAX_PRECISION;
    if (whole + scale > DECIMAL_MAX_PRECISION)
        scale = MAX(DECIMAL_MAX_PRECISION - whole, MIN(scale, 6));
    binding->result = type_decimal(pool, MIN(whole + scale, DECIMAL_MAX_PRECISION), scale);
    binding->scalar = binding->is_cheap ? exact_decimal_arithmetic : decimal_arithmetic;
    for (size_t i = 0; i < 2 && binding->is_cheap && operation != MULTIPLY; i++)
        if (binding->arguments[i]->scale != scale)
            binding->arguments[i] = binding->result;
}

static void bind_numbers(Binding *binding, Operation operation, Pool *pool) {
    const Type *type = coerce_common_type(pool, binding->arguments[0], binding->arguments[1]);
    if (type->id == TYPE_DECIMAL && operation != QUOTIENT) {
        bind_decimals(binding, operation, pool);
        return;
    }
    type = operation == DIVIDE ? type_of(TYPE_DOUBLE) : type;
    binding->result = operation == QUOTIENT ? type_of(TYPE_BIGINT) : type;
    binding->is_cheap = type_is_integer(type) || operation <= DIVIDE;
    if (type_is_integer(type)) {
        binding->scalar = operation <= MULTIPLY ? integer_arithmetic : integer_division;
        return;
    }
    binding->arguments[0] = binding->arguments[1] = type;
    binding->scalar = type->id == TYPE_DECIMAL ? decimal_quotient
                      : operation <= MULTIPLY  ? real_arithmetic
                      : operation == DIVIDE    ? real_division
                                               : real_whole_division;
}

static bool is_interval(const Type *type) {
    return type->id == TYPE_INTERVAL_MONTHS || type->id == TYPE_INTERVAL_TIME;
}

static bool is_moment(const Type *type) {
    return type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP;
}

static bool may_be_moment(const Type *type) {
    return is_moment(type) || type_is_string(type) || type->id == TYPE_VOID;
}

ROW_KERNEL(shift_moment) {
    size_t first = is_interval(arguments[0].type);
    int64_t moment = arguments[first].integers[row];
    int64_t amount = arguments[!first].integers[row];
    if (operation_of(call->binding) == SUBTRACT && __builtin_sub_overflow(0, amount, &amount))
        return kernel_null(value);
    if (arguments[!first].type->id == TYPE_INTERVAL_TIME) {
        value->is_null =
            __builtin_add_overflow(moment, amount, &value->integer) || !calendar_holds_time(value->integer);
        return true;
    }
    int64_t unit = arguments[first].type->id == TYPE_DATE ? 1 : MICROSECONDS_PER_DAY;
    int64_t days = floor_divide(moment, unit);
    value->is_null = !dates_add_months(&days, amount, false);
    value->integer = days * unit + floor_modulo(moment, unit);
    return true;
}

/* False if the operation has no meaning for the types. */
static bool bind_times(Binding *binding, Operation operation) {
    const Type **types = binding->arguments;
    size_t other = is_interval(types[0]);
    const Type *interval = is_interval(types[!other]) ? types[!other] : NULL;
    binding->scalar = integer_arithmetic;
    binding->is_cheap = true;
    binding->result = interval;
    if (!interval) {
        binding->result = type_of(TYPE_INTERVAL_TIME);
        if (operation != SUBTRACT || !may_be_moment(types[0]) || !may_be_moment(types[1]))
            return false;
        types[0] = types[1] = type_of(TYPE_TIMESTAMP);
        return true;
    }
    if (operation >= MULTIPLY)
        return operation == MULTIPLY && (type_is_integer(types[other]) || types[other]->id == TYPE_VOID);
    if (types[other]->id == interval->id || types[other]->id == TYPE_VOID)
        return true;
    if (!may_be_moment(types[other]) || (other == 1 && operation == SUBTRACT))
        return false;
    bool stays_date = types[other]->id == TYPE_DATE && interval->id == TYPE_INTERVAL_MONTHS;
    binding->result = types[other] = type_of(stays_date ? TYPE_DATE : TYPE_TIMESTAMP);
    binding->scalar = shift_moment;
    binding->is_cheap = interval->id == TYPE_INTERVAL_TIME;
    return true;
}

static BIND(bind_arithmetic) {
    Operation operation = operation_of(binding);
    const Type *a = binding->arguments[0];
    const Type *b = binding->arguments[1];
    bool has_time = is_moment(a) || is_moment(b) || is_interval(a) || is_interval(b);
    if (has_time && bind_times(binding, operation))
        return true;
    if (!has_time) {
        binding->arguments[0] = a->id == TYPE_VOID ? b : a;
        binding->arguments[1] = b->id == TYPE_VOID ? a : b;
        if (coerce_arguments(binding, "n", pool, error)) {
            bind_numbers(binding, operation, pool);
            return true;
        }
    }
    error_set(error, "cannot apply %s to %s and %s", binding->function->name, type_name(pool, a), type_name(pool, b));
    return has_time ? error_hint(error, "Use date_add(), datediff(), or an interval such as INTERVAL 1 DAY.")
                    : error_hint(error, "CAST each operand to a number.");
}

static bool negate_integers(const Call *call, const Vector *operand, size_t rows, bool is_absolute, Vector *result,
                            Error *error) {
    Range range = vector_range(operand, rows);
    int64_t least = kernel_type_range(result->type).min;
    for (size_t row = 0; range.min == least && row < rows; row++)
        if (operand->integers[row] == least && !vector_is_null(operand, row))
            return kernel_overflow(call, error);
    const int64_t *integers = operand->integers;
    int64_t *restrict out = result->integers;
    for (size_t row = 0; row < rows; row++)
        out[row] = is_absolute && integers[row] >= 0 ? integers[row] : (int64_t)(0 - (uint64_t)integers[row]);
    int64_t low = -MAX(range.max, least + 1);
    int64_t high = -MAX(range.min, least + 1);
    kernel_set_range(result, is_absolute ? 0 : low, is_absolute ? MAX(high, range.max) : high);
    return true;
}

/* The row's `data` says whether only negative numbers change sign. */
static KERNEL(negate) {
    bool is_absolute = *(const bool *)call->binding->function->data;
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    if (type_layout(result->type) == LAYOUT_INTEGER)
        return negate_integers(call, arguments, rows, is_absolute, result, error);
    if (type_layout(result->type) == LAYOUT_REAL) {
        for (size_t row = 0; row < rows; row++)
            result->reals[row] = is_absolute ? fabs(arguments->reals[row]) : -arguments->reals[row];
        return true;
    }
    for (size_t row = 0; row < rows; row++) {
        Decimal decimal = arguments->decimals[row];
        result->decimals[row] = (Decimal)(is_absolute ? decimal_magnitude(decimal) : -(Unsigned128)decimal);
    }
    return true;
}

static BIND(bind_sign_change) {
    const bool *is_absolute = binding->function->data;
    if (!is_interval(binding->arguments[0]) && !coerce_arguments(binding, "n", pool, error))
        return false;
    bool widens = is_absolute && *is_absolute && binding->arguments[0]->id < TYPE_INT;
    binding->result = widens ? type_of(TYPE_INT) : binding->arguments[0];
    binding->form = is_absolute ? FORM_KERNEL : FORM_LOWERED;
    binding->scalar = negate;
    binding->is_cheap = true;
    return true;
}

#define OPERATOR(name, operation, usage, summary)                                                                      \
    { name, FUNCTION_SCALAR, 0, 2, 2, bind_arithmetic, &(const Operation){operation}, usage, summary }

static const Function ROWS[] = {
    OPERATOR("+", ADD, "a + b", "The sum of numbers or of intervals, or a date or timestamp moved by an interval."),
    OPERATOR("-", SUBTRACT, "a - b", "The difference. Between dates or timestamps it is an interval."),
    OPERATOR("*", MULTIPLY, "a * b", "The product of numbers, or of an interval and an integer."),
    OPERATOR("/", DIVIDE, "a / b", "The quotient, which for integers is a DOUBLE. NULL if b is 0."),
    OPERATOR("div", QUOTIENT, "a DIV b", "The quotient without its fraction, as a BIGINT. NULL if b is 0."),
    OPERATOR("%", REMAINDER, "a % b", "The remainder, with the sign of a. NULL if b is 0."),
    OPERATOR("mod", REMAINDER, "mod(a, b)", "The same as a % b."),
    OPERATOR("pmod", MODULO, "pmod(a, b)", "The remainder, with the sign of b. NULL if b is 0."),
    {"negative", FUNCTION_SCALAR, 0, 1, 1, bind_sign_change, &(const bool){false}, "negative(a)", "The same as -a."},
    {"positive", FUNCTION_SCALAR, 0, 1, 1, bind_sign_change, NULL, "positive(a)", "The number itself."},
    {"abs", FUNCTION_SCALAR, 0, 1, 1, bind_sign_change, &(const bool){true}, "abs(a)", "The absolute value."},
};

FUNCTION_FAMILY(ARITHMETIC_FUNCTIONS, "Arithmetic", ROWS);
