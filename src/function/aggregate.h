/* What the aggregates share: the heads of their kernels, and the parts that states are made of. */
#pragma once

#include "function/kernel.h"

/* The heads of an AggregateKernel's functions. merge() has the form of update(), and save() that of finish(). */
#define UPDATE(name)                                                                                                   \
    bool name(UNUSED Call *call, void *states, const uint32_t *groups, UNUSED const Vector *arguments, size_t rows,    \
              UNUSED Arena *heap, UNUSED Error *error)
#define FINISH(name) bool name(Call *call, void *states, size_t count, Vector *result, Arena *arena, Error *error)

/* Defines a finish() from a body that follows in braces and sets `*value` from `state`, as a RowFunction does. */
#define FINISH_EACH(name, State)                                                                                       \
    typedef State name##_State;                                                                                        \
    TEMPLATE bool name##_state(Call *call, name##_State *state, Value *value, Arena *arena, Error *error);             \
    ROW_KERNEL(name##_states) {                                                                                        \
        return name##_state(call, (name##_State *)arguments->values + row, value, arena, error);                       \
    }                                                                                                                  \
    static FINISH(name) {                                                                                              \
        return name##_states(call, &(Vector){.values = states}, count, result, arena, error);                          \
    }                                                                                                                  \
    TEMPLATE bool name##_state(UNUSED Call *call, name##_State *state, Value *value, UNUSED Arena *arena,              \
                               UNUSED Error *error)

/* Hides the cache miss of a later row's state. */
TEMPLATE void aggregate_prefetch(const void *states, size_t size, const uint32_t *groups, size_t row, size_t rows) {
    enum { AHEAD = 24 };
    if (row + AHEAD < rows)
        __builtin_prefetch((const char *)states + groups[row + AHEAD] * size, 1);
}

/* The state of `row`, for a loop that passes over `rows` rows in order. */
TEMPLATE void *aggregate_state(void *states, size_t size, const uint32_t *groups, size_t row, size_t rows) {
    if (!groups)
        return states;
    aggregate_prefetch(states, size, groups, row, rows);
    return (char *)states + groups[row] * size;
}

/* Marks the rows where any of `count` vectors is NULL, using `buffer` if need be. NULL if there is no such row. */
const uint8_t *aggregate_nulls(const Vector *vectors, size_t count, size_t rows, uint8_t buffer[BATCH_ROWS]);

/* Integers that order and equate as the rows do: the vector's own, or its doubles' keys in `buffer`. */
const int64_t *aggregate_keys(const Vector *vector, size_t rows, int64_t buffer[BATCH_ROWS]);

/* From the sums of products and of squares about the means. */
double aggregate_correlation(double xy, double xx, double yy);

/* Binds a kernel whose states are saved as one column. */
bool aggregate_bind(Binding *binding, const AggregateKernel *kernel, const Type *saved, const Type *result);

/* Binds a kernel whose state is only 8-byte words, which are saved as a column each. The last `reals` are doubles. */
bool aggregate_bind_words(Binding *binding, const AggregateKernel *kernel, size_t reals, const Type *result);
FINISH(aggregate_save_words);

/* Adds what `other` has seen to `state`. */
typedef void Absorb(void *state, const void *other);

TEMPLATE bool aggregate_merge_words(Absorb *absorb, size_t size, void *states, const uint32_t *groups,
                                    const Vector *saved, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        _Alignas(16) char other[MAX_SAVED_COLUMNS * sizeof(int64_t)];
        for (size_t i = 0; i < size / sizeof(int64_t); i++)
            memcpy(other + i * sizeof(int64_t), &saved[i].integers[row], sizeof(int64_t));
        absorb(aggregate_state(states, size, groups, row, rows), other);
    }
    return true;
}

/* Defines the merge() of a State that aggregate_save_words() saved. */
#define MERGE_WORDS(name, State, absorb)                                                                               \
    static UPDATE(name) {                                                                                              \
        return aggregate_merge_words(absorb, sizeof(State), states, groups, arguments, rows);                          \
    }

/* For states that are also built in plain bytes. */
#define STATE_OF_WORDS __attribute__((may_alias))

/* Bytes that a state gathers. Growing leaves the old bytes where they were, so a Text of them stays valid. */
typedef struct Gathered {
    char *bytes; /* aligned to 16 */
    size_t size;
    size_t capacity;
} Gathered;

bool gathered_grow(Gathered *gathered, size_t extra, Arena *heap, Error *error);

/* Room for `extra` more bytes. The caller adds to `size`. */
static inline char *gathered_room(Gathered *gathered, size_t extra, Arena *heap, Error *error) {
    return LIKELY(gathered->size + extra <= gathered->capacity) || gathered_grow(gathered, extra, heap, error)
               ? gathered->bytes + gathered->size
               : NULL;
}

static inline bool gathered_append(Gathered *gathered, const void *bytes, size_t size, Arena *heap, Error *error) {
    if (size == 0)
        return true;
    char *out = gathered_room(gathered, size, heap, error);
    if (!out)
        return false;
    memcpy(out, bytes, size);
    gathered->size += size;
    return true;
}

/* aggregate_state() for a state that starts with a Gathered. It also fetches the place where a later row will go. */
TEMPLATE void *gathered_state(void *states, size_t size, const uint32_t *groups, size_t row, size_t rows) {
    enum { AHEAD = 12 };
    if (groups && row + AHEAD < rows) {
        const Gathered *later = (const Gathered *)((char *)states + groups[row + AHEAD] * size);
        __builtin_prefetch((const void *)((uintptr_t)later->bytes + later->size), 1);
    }
    return aggregate_state(states, size, groups, row, rows);
}

/* For a state that starts with a Gathered, and is saved as its bytes. Merging appends them. */
FINISH(gathered_save);
UPDATE(gathered_merge);
