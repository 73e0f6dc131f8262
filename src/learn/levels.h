/* The distinct values of one column over all ranks, NULL among them: a feature's categories, or the labels.
 *
 * While rows are read, each rank numbers the values as it meets them. Uniting then gives each value its place in
 * ascending order, which is the same on every rank. */
#pragma once

#include "column/row_set.h"
#include "partition/key_table.h"
#include "partition/runtime.h"

typedef struct Levels {
    const Type *type;
    KeyTable *table;
    /* The rest is set by levels_unite(). */
    RowSet *values;   /* by this rank's numbers */
    uint32_t *places; /* per number */
    uint32_t *order;  /* per place, the number */
} Levels;

/* Local. The levels must not move afterwards. */
void levels_start(Levels *levels, Memory *memory, const Type *type);
/* Local. Takes levels of zeros too. */
void levels_release(Levels *levels);

/* Local. This rank's number for each row. */
bool levels_add(Levels *levels, const Vector *column, size_t rows, int64_t *numbers, Error *error);

/* Collective. Adds the other ranks' values, but stops once there are more than `limit`. Fails on all ranks alike. */
bool levels_unite(Levels *levels, Runtime *runtime, size_t limit, Error *error);

static inline size_t levels_count(const Levels *levels) {
    return key_table_count(levels->table);
}

/* Local, after levels_unite(). */
static inline Value levels_value(const Levels *levels, size_t place) {
    return vector_get(row_set_rows(levels->values)->columns, levels->order[place]);
}
