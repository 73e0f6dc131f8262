/* Sets and lists of columns. Until a plan is lowered, a column is known by an id that is unique in the statement. */
#pragma once

#include "base/pool.h"

#include <stdbool.h>
#include <stdint.h>

#define NO_COLUMN SIZE_MAX

/* Grows by column_list_add(). */
typedef struct ColumnList {
    size_t count;
    size_t *ids;
} ColumnList;

/* Immutable. A bitmap of only the words from the lowest id to the highest; zeros are the empty set. */
typedef struct ColumnSet {
    size_t first_word;
    size_t word_count;
    const uint64_t *words;
} ColumnSet;

static inline void column_list_add(Pool *pool, ColumnList *list, size_t id) {
    pool_append(pool, list->ids, list->count, id);
}

/* A new list, which may be added to. */
ColumnList column_list_join(Pool *pool, ColumnList first, ColumnList second);

ColumnSet columns_of(Pool *pool, ColumnList list);
/* Ascending. */
ColumnList columns_list(Pool *pool, ColumnSet set);

ColumnSet columns_union(Pool *pool, ColumnSet a, ColumnSet b);
ColumnSet columns_common(Pool *pool, ColumnSet a, ColumnSet b);
ColumnSet columns_without(Pool *pool, ColumnSet set, ColumnSet removed);

bool columns_contain(ColumnSet set, size_t id);
bool columns_cover(ColumnSet set, ColumnSet part);
bool columns_overlap(ColumnSet a, ColumnSet b);

static inline bool columns_are_empty(ColumnSet set) {
    return set.word_count == 0;
}
