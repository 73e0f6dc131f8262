/* ROLLUP, CUBE and GROUPING SETS, as one aggregate over rows that are repeated for each set. */
#pragma once

#include "plan/node.h"

/* GROUPING__ID has a bit for each key. */
enum { GROUPING_MAX_KEYS = 63, GROUPING_MAX_SETS = 4096 };

typedef struct GroupingSets {
    ColumnList inputs;  /* the keys, in the aggregate's input */
    ColumnList outputs; /* the same, but NULL in the sets that leave them out */
    size_t id_column;   /* GROUPING__ID */
    size_t count;
    uint64_t *ids; /* per set: the bits of the keys that it leaves out */
} GroupingSets;

/* The first key has the highest bit. */
static inline uint64_t grouping_sets_bit(const GroupingSets *sets, size_t key) {
    return (uint64_t)1 << (sets->inputs.count - 1 - key);
}

/* `aggregate` has its input and its calls, and no keys yet. */
const Node *grouping_sets_aggregate(Planner *planner, const GroupingSets *sets, Node aggregate);
