/* What the families of functions share: the form of registry rows, and of simple kernels. */
#pragma once

#include "function/coerce.h"

#define ANY_NUMBER SIZE_MAX

/* Defines `variable`, which registry.c lists, from an array of rows. */
#define FUNCTION_FAMILY(variable, title, rows)                                                                         \
    const FunctionFamily variable = {title, rows, sizeof(rows) / sizeof *(rows)}

/* All that is needed to bind a function whose types never vary. */
typedef struct Signature {
    const char *letters; /* as for coerce_arguments() */
    TypeId result;
    ScalarKernel *kernel;
    bool is_cheap; /* as in Binding */
} Signature;

/* The bind() of a row whose `data` is a Signature. Another bind() may call it first and then refine the binding. */
bool kernel_bind(Binding *binding, const Environment *environment, Pool *pool, Error *error);

/* In a row, stands for `bind` and `data`:
 *   {"length", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_INT, length), "length(text)", "The number of ..."} */
#define SIGNATURE(letters, result, kernel)                                                                             \
    kernel_bind, &(const Signature) {                                                                                  \
        letters, result, kernel, false                                                                                 \
    }
#define CHEAP_SIGNATURE(letters, result, kernel)                                                                       \
    kernel_bind, &(const Signature) {                                                                                  \
        letters, result, kernel, true                                                                                  \
    }

/* The heads of a bind() and of a ScalarKernel. */
#define BIND(name)                                                                                                     \
    bool name(Binding *binding, UNUSED const Environment *environment, UNUSED Pool *pool, UNUSED Error *error)
#define KERNEL(name)                                                                                                   \
    bool name(UNUSED Call *call, UNUSED const Vector *arguments, UNUSED size_t rows, Vector *result,                   \
              UNUSED Arena *arena, UNUSED Error *error)

/* Defines a kernel that sets `member` (integers, reals, decimals or texts) of each result row to `expression`, which
 * is written in terms of `arguments` and `row`. */
#define MAP_KERNEL(name, member, expression)                                                                           \
    static KERNEL(name) {                                                                                              \
        if (!vector_allocate(result, call->binding->result, rows, arena, error))                                       \
            return false;                                                                                              \
        __typeof__(*result->member) *restrict out = result->member;                                                    \
        for (size_t row = 0; row < rows; row++)                                                                        \
            out[row] = (expression);                                                                                   \
        return true;                                                                                                   \
    }

/* Computes one row. `*value` starts as zeros and not NULL; its text may be an argument's, or come from `arena`. */
typedef bool RowFunction(Call *call, const Vector *arguments, size_t row, Value *value, Arena *arena, Error *error);

/* vector_set() for a loop. It moves a word at a time, as a wide load of a value just written in halves would stall. */
TEMPLATE void kernel_store(void *values, bool is_wide, size_t row, const Value *value) {
    typedef uint64_t Word __attribute__((may_alias));
    volatile Word *words = (Word *)values + (row << is_wide);
    words[0] = value->is_null ? 0 : load_64(value);
    if (is_wide)
        words[1] = value->is_null ? 0 : load_64((const char *)value + sizeof *words);
}

TEMPLATE bool kernel_each_row(RowFunction *function, Call *call, const Vector *arguments, size_t rows, Vector *result,
                              Arena *arena, Error *error) {
    Vector out;
    if (!vector_allocate_nullable(&out, call->binding->result, rows, arena, error))
        return false;
    void *values = out.values;
    uint8_t *nulls = out.nulls;
    bool is_wide = type_width(out.type) > sizeof(uint64_t);
    out.nulls = NULL;
    for (size_t row = 0; row < rows; row++) {
        Value value = {.text = {0}};
        if (!function(call, arguments, row, &value, arena, error))
            return false;
        kernel_store(values, is_wide, row, &value);
        if (UNLIKELY(value.is_null))
            (out.nulls = nulls)[row] = true;
    }
    *result = out;
    return true;
}

/* Defines a kernel from the body of a RowFunction, which follows in braces and is compiled into the kernel's loop.
 * For functions that can give NULL or fail. */
#define ROW_KERNEL(name)                                                                                               \
    TEMPLATE RowFunction name##_row;                                                                                   \
    static KERNEL(name) {                                                                                              \
        return kernel_each_row(name##_row, call, arguments, rows, result, arena, error);                               \
    }                                                                                                                  \
    TEMPLATE bool name##_row(UNUSED Call *call, UNUSED const Vector *arguments, UNUSED size_t row, Value *value,       \
                             UNUSED Arena *arena, UNUSED Error *error)

/* For `return kernel_null(value)` in a RowFunction. */
static inline bool kernel_null(Value *value) {
    value->is_null = true;
    return true;
}

/* States the bounds of a result's integers. */
static inline void kernel_set_range(Vector *result, int64_t min, int64_t max) {
    result->range = (Range){min, max};
    result->has_range = true;
}

/* The bounds of an integer type; all of 64 bits for the other types of that layout. */
Range kernel_type_range(const Type *type);

/* A flag per row for the rows that are NULL in any of the vectors. NULL if none has `nulls`; may be a vector's own. */
bool kernel_merge_nulls(const Vector *vectors, size_t count, size_t rows, uint8_t **nulls, Arena *arena, Error *error);

/* Sets "the result of f is too large for int", with a hint. Returns false. */
bool kernel_overflow(const Call *call, Error *error);

/* Whether values lie inside `bounds`. */
static inline bool range_within(Range range, Range bounds) {
    return range.min >= bounds.min && range.max <= bounds.max;
}
