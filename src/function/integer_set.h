/* Numbers distinct integers 0, 1, 2, ... in the order first seen. */
#pragma once

#include "column/vector.h"

typedef struct IntegerSlot {
    int64_t key;
    uint32_t code; /* NO_ROW in an empty slot */
} IntegerSlot;

/* Start with `(IntegerSet){.memory = memory}`. Open addressing with linear probes, at most a quarter full. */
typedef struct IntegerSet {
    Memory *memory;
    IntegerSlot *slots;
    unsigned bits; /* there are 2^bits slots */
    size_t count;
} IntegerSet;

/* The code of each row, adding integers that are new. A NULL row gets NO_ROW. */
bool integer_set_add(IntegerSet *set, const Vector *vector, size_t rows, uint32_t *codes, Error *error);

/* The slot that has `key`, or the empty one where it would go. The set has been added to. */
static inline IntegerSlot *integer_set_slot(const IntegerSet *set, int64_t key) {
    size_t at = (uint64_t)key * 0x9e3779b97f4a7c15U >> (64 - set->bits);
    while (UNLIKELY(set->slots[at].key != key && set->slots[at].code != NO_ROW))
        at = (at + 1) & (((size_t)1 << set->bits) - 1);
    return &set->slots[at];
}

/* Returns the memory. The set can be used again. */
void integer_set_release(IntegerSet *set);
