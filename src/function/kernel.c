#include "function/kernel.h"

BIND(kernel_bind) {
    const Signature *signature = binding->function->data;
    binding->result = type_of(signature->result);
    binding->scalar = signature->kernel;
    binding->is_cheap = signature->is_cheap;
    return coerce_arguments(binding, signature->letters, pool, error);
}

Range kernel_type_range(const Type *type) {
    if (type->id == TYPE_BOOLEAN)
        return (Range){0, 1};
    int64_t max = type_is_integer(type) ? type_integer_max(type) : INT64_MAX;
    return (Range){-max - 1, max};
}

VECTORIZED static void merge_flags(const uint8_t *a, const uint8_t *b, size_t rows, uint8_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = a[row] | b[row];
}

bool kernel_merge_nulls(const Vector *vectors, size_t count, size_t rows, uint8_t **nulls, Arena *arena, Error *error) {
    uint8_t *merged = NULL;
    for (size_t i = 0; i < count; i++) {
        uint8_t *next = vectors[i].nulls;
        if (merged && next && next != merged) {
            if (!(next = arena_allocate(arena, rows, error)))
                return false;
            merge_flags(merged, vectors[i].nulls, rows, next);
        }
        merged = next ? next : merged;
    }
    *nulls = merged;
    return true;
}

bool kernel_overflow(const Call *call, Error *error) {
    const Type *type = call->binding->result;
    error_set(error, "overflow: the result of %s does not fit in %s", call->binding->function->name,
              type_name(call->pool, type));
    if (!type_is_number(type))
        return false;
    return error_hint(error, "CAST an operand to %s first.",
                      type->id < TYPE_BIGINT    ? "BIGINT"
                      : type->id == TYPE_BIGINT ? "DECIMAL(38,0) or DOUBLE"
                                                : "DOUBLE");
}
