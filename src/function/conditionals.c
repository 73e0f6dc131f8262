/* Logic, and the functions that choose among their arguments. */
#include "function/comparison.h"
#include "function/kernel.h"

static BIND(bind_connective) {
    binding->form = *(const Form *)binding->function->data;
    binding->result = type_of(TYPE_BOOLEAN);
    return coerce_arguments(binding, "b", pool, error);
}

VECTORIZED static KERNEL(invert) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    const int64_t *truths = arguments[0].integers;
    int64_t *restrict out = result->integers;
    for (size_t row = 0; row < rows; row++)
        out[row] = truths[row] ^ 1;
    kernel_set_range(result, 0, 1);
    return true;
}

static bool is_condition(const Binding *binding, size_t index) {
    return index % 2 == 0 && index + 1 < binding->count;
}

static BIND(bind_case) {
    binding->form = FORM_CASE;
    binding->result = type_of(TYPE_VOID);
    for (size_t i = 0; i < binding->count; i++)
        if (!(is_condition(binding, i) ? coerce_argument(binding, i, 'b', pool, error)
                                       : coerce_widen(binding, i, &binding->result, pool, error)))
            return false;
    for (size_t i = 0; i < binding->count; i++)
        if (!is_condition(binding, i))
            binding->arguments[i] = binding->result;
    return true;
}

static BIND(bind_coalesce) {
    binding->form = FORM_COALESCE;
    binding->result = coerce_together(binding, 0, 1, pool, error);
    return binding->result != NULL;
}

static BIND(bind_nvl2) {
    binding->form = FORM_LOWERED;
    binding->result = coerce_together(binding, 1, 1, pool, error);
    return binding->result != NULL;
}

static BIND(bind_nullif) {
    binding->form = FORM_LOWERED;
    binding->result = binding->arguments[0];
    return comparison_type(binding, pool, error) != NULL;
}

/* The row's `data` is 1 for the greatest and -1 for the least. */
ROW_KERNEL(extreme_value) {
    int direction = *(const int *)call->binding->function->data;
    *value = vector_get(&arguments[0], row);
    for (size_t i = 1; i < call->binding->count; i++) {
        Value next = vector_get(&arguments[i], row);
        int order = value_compare(call->binding->result, next, *value);
        if (direction > 0 ? order > 0 : order < 0)
            *value = next;
    }
    return true;
}

VECTORIZED static KERNEL(extreme_integer) {
    bool is_greatest = *(const int *)call->binding->function->data > 0;
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    int64_t *restrict out = memcpy(result->integers, arguments[0].integers, rows * sizeof *out);
    result->has_range = arguments[0].has_range;
    result->range = arguments[0].range;
    for (size_t i = 1; i < call->binding->count; i++) {
        const int64_t *next = arguments[i].integers;
        for (size_t row = 0; row < rows; row++)
            out[row] = (is_greatest ? next[row] > out[row] : next[row] < out[row]) ? next[row] : out[row];
        result->has_range &= arguments[i].has_range;
        result->range = range_union(result->range, arguments[i].range);
    }
    return true;
}

static BIND(bind_extreme) {
    const Type *type = binding->arguments[0];
    for (size_t i = 1; i < binding->count; i++) {
        const Type *next = binding->arguments[i];
        bool is_mixed =
            (type_is_string(type) && type_is_number(next)) || (type_is_number(type) && type_is_string(next));
        const Type *wider = is_mixed ? type_of(TYPE_DOUBLE) : coerce_comparison_type(pool, type, next);
        if (!wider)
            return coerce_refuse_comparison(type, next, pool, error);
        type = wider;
    }
    for (size_t i = 0; i < binding->count; i++)
        binding->arguments[i] = type;
    binding->result = type;
    binding->is_cheap = type_layout(type) == LAYOUT_INTEGER;
    binding->scalar = binding->is_cheap ? extreme_integer : extreme_value;
    return true;
}

ROW_KERNEL(assert_true) {
    if (!vector_is_null(&arguments[0], row) && arguments[0].integers[row])
        return kernel_null(value);
    Value message = call->binding->count > 1 ? vector_get(&arguments[1], row) : VALUE_NULL;
    if (message.is_null)
        return error_set(error, "assert_true failed");
    return error_set(error, "assert_true failed: %.*s", (int)message.text.length, message.text.data);
}

static const Function ROWS[] = {
    {"and", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, bind_connective, &(const Form){FORM_AND}, "a AND b",
     "False if either is false, else NULL if either is NULL, else true."},
    {"or", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, bind_connective, &(const Form){FORM_OR}, "a OR b",
     "True if either is true, else NULL if either is NULL, else false."},
    {"not", FUNCTION_SCALAR, 0, 1, 1, CHEAP_SIGNATURE("b", TYPE_BOOLEAN, invert), "NOT a",
     "True if a is false. Also written !a."},
    {"case", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, bind_case, NULL,
     "CASE WHEN condition THEN result ... [ELSE result] END", "The result of the first condition that is true."},
    {"if", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 3, 3, bind_case, NULL, "if(condition, a, b)",
     "a if the condition is true, else b."},
    {"coalesce", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, ANY_NUMBER, bind_coalesce, NULL, "coalesce(a, ...)",
     "The first argument that is not NULL."},
    {"nvl", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 2, bind_coalesce, NULL, "nvl(a, b)", "a, or b if a is NULL."},
    {"ifnull", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 2, bind_coalesce, NULL, "ifnull(a, b)", "The same as nvl."},
    {"nvl2", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 3, 3, bind_nvl2, NULL, "nvl2(x, a, b)",
     "a if x is not NULL, else b."},
    {"nullif", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 2, bind_nullif, NULL, "nullif(a, b)",
     "NULL if a equals b, else a."},
    {"greatest", FUNCTION_SCALAR, 0, 2, ANY_NUMBER, bind_extreme, &(const int){1}, "greatest(a, b, ...)",
     "The largest argument. NULL if any is NULL."},
    {"least", FUNCTION_SCALAR, 0, 2, ANY_NUMBER, bind_extreme, &(const int){-1}, "least(a, b, ...)",
     "The smallest argument. NULL if any is NULL."},
    {"assert_true", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 2, SIGNATURE("bs", TYPE_VOID, assert_true),
     "assert_true(condition [, message])", "NULL if the condition is true, and an error otherwise."},
};

FUNCTION_FAMILY(CONDITIONAL_FUNCTIONS, "Logic and choice", ROWS);
