#include "function/aggregate.h"

const uint8_t *aggregate_nulls(const Vector *vectors, size_t count, size_t rows, uint8_t buffer[BATCH_ROWS]) {
    const uint8_t *nulls = NULL;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *more = vectors[i].nulls;
        if (!more)
            continue;
        for (size_t row = 0; nulls && row < rows; row++)
            buffer[row] = nulls[row] | more[row];
        nulls = nulls ? buffer : more;
    }
    return nulls;
}

VECTORIZED static void convert_to_keys(const double *restrict reals, size_t rows, int64_t *restrict keys) {
    for (size_t row = 0; row < rows; row++)
        keys[row] = real_to_key(reals[row]);
}

const int64_t *aggregate_keys(const Vector *vector, size_t rows, int64_t buffer[BATCH_ROWS]) {
    if (type_layout(vector->type) == LAYOUT_INTEGER)
        return vector->integers;
    convert_to_keys(vector->reals, rows, buffer);
    return buffer;
}

bool aggregate_bind(Binding *binding, const AggregateKernel *kernel, const Type *saved, const Type *result) {
    binding->aggregate = kernel;
    binding->saved_count = 1;
    binding->saved_types[0] = saved;
    binding->result = result;
    return true;
}

bool aggregate_bind_words(Binding *binding, const AggregateKernel *kernel, size_t reals, const Type *result) {
    size_t words = kernel->state_size / sizeof(int64_t);
    binding->aggregate = kernel;
    binding->saved_count = words;
    for (size_t i = 0; i < words; i++)
        binding->saved_types[i] = type_of(i + reals < words ? TYPE_BIGINT : TYPE_DOUBLE);
    binding->result = result;
    return true;
}

FINISH(aggregate_save_words) {
    size_t words = call->binding->saved_count;
    for (size_t i = 0; i < words; i++) {
        if (!vector_allocate(&result[i], call->binding->saved_types[i], count, arena, error))
            return false;
        int64_t *column = result[i].integers;
        for (size_t row = 0; row < count; row++)
            memcpy(&column[row], (const int64_t *)states + row * words + i, sizeof(int64_t));
    }
    return true;
}
