/* Counts any number of values into bins with round edges, in one pass and in fixed memory. Local.
 *
 * The values are counted in cells whose width is a power of ten. When their range outgrows the cells, ten cells become
 * one. A bin is 1, 2 or 5 times a power of ten wide, and so is a whole number of cells. */
#pragma once

#include "base/pool.h"

#include <stdbool.h>

typedef struct Histogram Histogram;

typedef struct Bins {
    size_t count;
    double *weights;
    double *edges; /* one more than the bins; a bin holds its lower edge and not its upper one */
    bool is_whole; /* every value is a whole number */
} Bins;

Histogram *histogram_create(Pool *pool);
/* Both must be finite. */
void histogram_add(Histogram *histogram, double value, double weight);
/* The narrowest bins of which there are at most `most`, which is from 2 to 200. Nothing may be added afterwards. */
Bins histogram_finish(Histogram *histogram, size_t most, Pool *pool);
