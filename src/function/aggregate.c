#include "function/aggregate.h"

#include <glib.h>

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

double aggregate_correlation(double xy, double xx, double yy) {
    /* One root rounds less than two, so that a perfect fit gives exactly 1. */
    double correlation = xy / (isnormal(xx * yy) ? sqrt(xx * yy) : sqrt(xx) * sqrt(yy));
    return CLAMP(correlation, -1, 1);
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

bool gathered_grow(Gathered *gathered, size_t extra, Arena *heap, Error *error) {
    size_t capacity = MAX(MAX(gathered->size + extra, 2 * gathered->capacity), 32);
    char *bytes = arena_allocate(heap, capacity, error);
    if (!bytes)
        return false;
    text_copy(bytes, (Text){gathered->bytes, gathered->size});
    gathered->bytes = bytes;
    gathered->capacity = capacity;
    return true;
}

FINISH(gathered_save) {
    if (!vector_allocate(result, call->binding->saved_types[0], count, arena, error))
        return false;
    for (size_t row = 0; row < count; row++) {
        const Gathered *gathered = (const Gathered *)((char *)states + row * call->binding->aggregate->state_size);
        result->texts[row] = (Text){gathered->bytes, gathered->size};
    }
    return true;
}

UPDATE(gathered_merge) {
    for (size_t row = 0; row < rows; row++) {
        Text saved = vector_text(arguments, row);
        if (!gathered_append(aggregate_state(states, sizeof(Gathered), groups, row, rows), saved.data, saved.length,
                             heap, error))
            return false;
    }
    return true;
}
