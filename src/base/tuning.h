/* The sizes of buffers, and other choices of method. Answers never depend on them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* No batch is ever longer. */
enum { BATCH_ROWS = 2048 };

typedef enum JoinMethod { JOIN_METHOD_AUTO, JOIN_METHOD_BROADCAST, JOIN_METHOD_PARTITIONED } JoinMethod;

typedef struct Tuning {
    /* Shrinks every buffer to a few rows or bytes, so that small inputs take the paths meant for large ones. */
    bool tiny;
    JoinMethod join_method;
} Tuning;

static inline size_t tuning_pick(Tuning tuning, size_t normal, size_t tiny) {
    return tuning.tiny ? tiny : normal;
}

/* How many rows a source puts in a batch. */
static inline size_t tuning_batch_rows(Tuning tuning) {
    return tuning_pick(tuning, BATCH_ROWS, 3);
}
