#include "function/comparison.h"

#include "column/decimal.h"
#include "column/parse.h"
#include "function/cast.h"
#include "function/kernel.h"

static const Type *type_against(const Binding *binding, size_t index, const Type *other) {
    const Type *type = binding->arguments[index];
    const Value *constant = binding->constants[index];
    int64_t integer = 0;
    bool is_integer = type_is_integer(other) && type_is_string(type) && constant && !constant->is_null &&
                      parse_integer(parse_trim(constant->text), &integer) == PARSED_EXACT;
    return is_integer ? type_of(TYPE_BIGINT) : type;
}

const Type *comparison_type(Binding *binding, Pool *pool, Error *error) {
    const Type *common = type_against(binding, 0, binding->arguments[1]);
    for (size_t i = 1; i < binding->count; i++) {
        const Type *next = type_against(binding, i, common);
        if (common == &CAST_NUMBER_KEY && (type_is_integer(next) || type_is_string(next) || next->id == TYPE_VOID))
            continue;
        const Type *wider =
            coerce_comparison_type(pool, common == &CAST_NUMBER_KEY ? type_of(TYPE_STRING) : common, next);
        if (!wider) {
            coerce_refuse_comparison(binding->arguments[0], binding->arguments[i], pool, error);
            return NULL;
        }
        common = wider;
    }
    return common;
}

bool comparison_bind(Binding *binding, Pool *pool, Error *error) {
    const Type *type = comparison_type(binding, pool, error);
    for (size_t i = 0; type && i < binding->count; i++)
        if (!type_is_integer(type) || !type_is_integer(binding->arguments[i]))
            binding->arguments[i] = type;
    binding->result = type_of(TYPE_BOOLEAN);
    return type != NULL;
}

/* Each operator is `=` or `<`, perhaps with its operands swapped or its answer inverted. */
typedef struct Operator {
    bool is_less;
    bool is_swapped;
    bool is_inverted;
} Operator;

TEMPLATE void compare_integer_rows(Operator test, const int64_t *a, size_t a_step, const int64_t *b, size_t b_step,
                                   size_t rows, int64_t *restrict out) {
    for (size_t row = 0; row < rows; row++) {
        int64_t x = a[row * a_step];
        int64_t y = b[row * b_step];
        out[row] = (int64_t)(test.is_less ? x < y : x == y) ^ test.is_inverted;
    }
}

VECTORIZED static void compare_integers(Operator test, const Vector *a, const Vector *b, size_t rows,
                                        int64_t *restrict out) {
    if (b->is_constant)
        compare_integer_rows(test, a->integers, 1, b->integers, 0, rows, out);
    else if (a->is_constant)
        compare_integer_rows(test, a->integers, 0, b->integers, 1, rows, out);
    else
        compare_integer_rows(test, a->integers, 1, b->integers, 1, rows, out);
}

/* NaN equals itself, and is above all else. */
VECTORIZED static void compare_reals(Operator test, const double *a, const double *b, size_t rows,
                                     int64_t *restrict out) {
    int64_t yes = !test.is_inverted;
    if (test.is_less)
        for (size_t row = 0; row < rows; row++)
            out[row] = (!(a[row] >= b[row]) & !isnan(a[row])) ? yes : yes ^ 1;
    else
        for (size_t row = 0; row < rows; row++)
            out[row] = ((a[row] == b[row]) | (!!isnan(a[row]) & !!isnan(b[row]))) ? yes : yes ^ 1;
}

static void compare_decimals(Operator test, const Vector *a, const Vector *b, size_t rows, int64_t *restrict out) {
    int a_scale = a->type->scale;
    int b_scale = b->type->scale;
    for (size_t row = 0; row < rows; row++) {
        Decimal x = a->decimals[row];
        Decimal y = b->decimals[row];
        if (a_scale != b_scale) {
            x = decimal_compare(x, a_scale, y, b_scale);
            y = 0;
        }
        out[row] = (test.is_less ? x < y : x == y) ^ test.is_inverted;
    }
}

static void compare_texts(Operator test, const Vector *a, const Vector *b, size_t rows, int64_t *restrict out) {
    const Text *x = a->texts;
    const Text *y = b->texts;
    if (!test.is_less)
        for (size_t row = 0; row < rows; row++)
            out[row] = text_equal(x[row], y[row]) ^ test.is_inverted;
    else if (!type_is_nested(a->type))
        for (size_t row = 0; row < rows; row++)
            out[row] = (text_compare(x[row], y[row]) < 0) ^ test.is_inverted;
    else
        for (size_t row = 0; row < rows; row++)
            out[row] = (value_compare(a->type, vector_get(a, row), vector_get(b, row)) < 0) ^ test.is_inverted;
}

static bool allocate_truths(Vector *result, size_t rows, Arena *arena, Error *error) {
    if (!vector_allocate(result, type_of(TYPE_BOOLEAN), rows, arena, error))
        return false;
    kernel_set_range(result, 0, 1);
    return true;
}

static KERNEL(compare) {
    Operator test = *(const Operator *)call->binding->function->data;
    const Vector *a = &arguments[test.is_swapped];
    const Vector *b = &arguments[!test.is_swapped];
    if (!allocate_truths(result, rows, arena, error))
        return false;
    switch (type_layout(a->type)) {
    case LAYOUT_INTEGER:
        compare_integers(test, a, b, rows, result->integers);
        break;
    case LAYOUT_REAL:
        compare_reals(test, a->reals, b->reals, rows, result->integers);
        break;
    case LAYOUT_DECIMAL:
        compare_decimals(test, a, b, rows, result->integers);
        break;
    case LAYOUT_TEXT:
        compare_texts(test, a, b, rows, result->integers);
        break;
    }
    return true;
}

static KERNEL(compare_with_nulls) {
    if (!compare(call, arguments, rows, result, arena, error))
        return false;
    for (size_t row = 0; (arguments[0].nulls || arguments[1].nulls) && row < rows; row++) {
        bool a = vector_is_null(&arguments[0], row);
        bool b = vector_is_null(&arguments[1], row);
        result->integers[row] = (a & b) | (result->integers[row] & !(a | b));
    }
    return true;
}

static BIND(bind_comparison) {
    const Type *const *actual = binding->actual_types;
    if (!comparison_bind(binding, pool, error))
        return false;
    const Type *type = binding->arguments[0];
    /* No one DECIMAL holds both sides. */
    if (type->id == TYPE_DECIMAL && (type->scale < actual[0]->scale || type->scale < actual[1]->scale))
        for (size_t i = 0; i < 2; i++)
            binding->arguments[i] = coerce_decimal_type(pool, actual[i]);
    binding->scalar = binding->function->flags & FUNCTION_TAKES_NULLS ? compare_with_nulls : compare;
    binding->is_cheap = !type_is_nested(type);
    return true;
}

/* The row's `data` is the answer for a value that is not NULL. */
VECTORIZED static KERNEL(test_for_null) {
    bool for_value = *(const bool *)call->binding->function->data;
    const uint8_t *nulls = arguments[0].nulls;
    if (!allocate_truths(result, rows, arena, error))
        return false;
    int64_t *restrict out = result->integers;
    for (size_t row = 0; row < rows; row++)
        out[row] = (nulls ? nulls[row] : 0) ^ for_value;
    return true;
}

static BIND(bind_null_test) {
    binding->result = type_of(TYPE_BOOLEAN);
    binding->scalar = test_for_null;
    binding->is_cheap = true;
    return true;
}

#define OPERATOR(name, flags, summary, ...)                                                                            \
    { name, FUNCTION_SCALAR, flags, 2, 2, bind_comparison, &(const Operator){__VA_ARGS__}, "a " name " b", summary }

static const Function ROWS[] = {
    OPERATOR("=", 0, "Whether a equals b. Also written ==.", .is_less = false),
    OPERATOR("<>", 0, "Whether a differs from b. Also written !=.", .is_inverted = true),
    OPERATOR("<", 0, "Whether a is less than b.", .is_less = true),
    OPERATOR("<=", 0, "Whether a is at most b.", .is_less = true, .is_swapped = true, .is_inverted = true),
    OPERATOR(">", 0, "Whether a is greater than b.", .is_less = true, .is_swapped = true),
    OPERATOR(">=", 0, "Whether a is at least b.", .is_less = true, .is_inverted = true),
    OPERATOR("<=>", FUNCTION_TAKES_NULLS, "Whether a equals b or both are NULL. Never NULL.", .is_less = false),
    {"in", FUNCTION_SCALAR, 0, 2, ANY_NUMBER, membership_bind, NULL, "x IN (item, ...)",
     "Whether x equals an item. NULL if it equals none and an item is NULL."},
    {"isnull", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 1, bind_null_test, &(const bool){false}, "isnull(x)",
     "The same as x IS NULL."},
    {"isnotnull", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 1, bind_null_test, &(const bool){true}, "isnotnull(x)",
     "The same as x IS NOT NULL."},
};

FUNCTION_FAMILY(COMPARISON_FUNCTIONS, "Comparisons", ROWS);
