/* Finds, by sampling, the few keys that hold a large share of one side of a join, so that their rows can stay where
 * they are and not pile up on the rank that owns the key. */
#pragma once

#include "column/vector.h"
#include "partition/runtime.h"

typedef struct HotKeys HotKeys;

/* Keys are the first `width` columns, of `types`, which is borrowed. */
HotKeys *hot_keys_create(Runtime *runtime, const Type *const *types, size_t width);
void hot_keys_destroy(HotKeys *hot);

/* Local. Samples the rows. A key that has become hot stays so. */
bool hot_keys_observe(HotKeys *hot, const Batch *rows, Error *error);

/* Collective. Afterwards every rank has the hot keys of all. */
bool hot_keys_share(HotKeys *hot, Error *error);

/* Local. Sets is_hot[r] to 0 or 1. Keys with a NULL are like any other. */
bool hot_keys_mark(HotKeys *hot, const Batch *rows, uint8_t *is_hot, Error *error);
