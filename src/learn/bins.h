/* Cuts each feature of a forest into at most 256 bins of about equally many rows, or one for each value where there
 * are few. Bin 0 holds the missing numbers. The cuts depend on the values alone, not on their order or their ranks. */
#pragma once

#include "learn/examples.h"

enum { MAX_BINS = 256 };

typedef struct Bins {
    uint32_t count;
    double edges[MAX_BINS]; /* each bin's upper bound, inclusive; infinite from the last bin on */
} Bins;

/* Collective. Gives the model's categories their numbers and its features their stand-ins, and fills in a Bins per
 * feature. Fails on all ranks alike. */
bool bins_choose(const Examples *examples, Bins *bins, Error *error);

/* Local. Writes the bin of one feature in each row to `out`, `stride` bytes apart. */
void bins_assign(const Examples *examples, const Bins *bins, const ExampleBatch *batch, size_t feature, uint8_t *out,
                 size_t stride);
