#include "report/histogram.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Just after a merge, the range still spans a tenth of the cells, which is more than any chart has bins. */
enum { CELL_COUNT = 4096, FINEST_EXPONENT = -300 };

/* Cell numbers stay below this, where a double's rounding error is a small part of a cell. */
static const double FARTHEST_CELL = 1e14;

struct Histogram {
    int exponent;
    double power; /* 10 to the exponent's magnitude, which unlike 0.1 is exact */
    bool is_empty;
    bool is_whole;
    int64_t first; /* the cells in use; cell n starts at n * 10^exponent */
    int64_t last;
    double weights[CELL_COUNT]; /* by cell number, modulo their count */
};

Histogram *histogram_create(Pool *pool) {
    Histogram *histogram = pool_new(pool, Histogram);
    histogram->exponent = FINEST_EXPONENT;
    histogram->power = pow(10, -FINEST_EXPONENT);
    histogram->is_empty = histogram->is_whole = true;
    return histogram;
}

static int64_t divide_down(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static size_t slot_of(int64_t cell) {
    return (uint64_t)cell % CELL_COUNT;
}

static void merge_cells(Histogram *histogram) {
    double merged[CELL_COUNT] = {0};
    for (int64_t cell = histogram->first; cell <= histogram->last; cell++)
        merged[slot_of(divide_down(cell, 10))] += histogram->weights[slot_of(cell)];
    memcpy(histogram->weights, merged, sizeof merged);
    histogram->first = divide_down(histogram->first, 10);
    histogram->last = divide_down(histogram->last, 10);
    histogram->exponent++;
    histogram->power = pow(10, abs(histogram->exponent));
}

/* The nudge puts 0.29, which times 100 is 28.999999999999996, into the cell that starts at 0.29. */
static double find_cell(const Histogram *histogram, double value) {
    double scaled = histogram->exponent < 0 ? value * histogram->power : value / histogram->power;
    double cell = floor(scaled + fabs(scaled) * 2 * DBL_EPSILON);
    /* A negative value stays below zero even if the division underflows. */
    return value < 0 ? MIN(cell, -1) : cell;
}

static bool can_hold(const Histogram *histogram, double cell) {
    return fabs(cell) < FARTHEST_CELL && (histogram->is_empty || (cell - (double)histogram->first < CELL_COUNT &&
                                                                  (double)histogram->last - cell < CELL_COUNT));
}

void histogram_add(Histogram *histogram, double value, double weight) {
    while (!can_hold(histogram, find_cell(histogram, value)))
        merge_cells(histogram);
    int64_t cell = (int64_t)find_cell(histogram, value);
    histogram->first = histogram->is_empty ? cell : MIN(histogram->first, cell);
    histogram->last = histogram->is_empty ? cell : MAX(histogram->last, cell);
    histogram->weights[slot_of(cell)] += weight;
    histogram->is_empty = false;
    histogram->is_whole &= value == floor(value);
}

static size_t count_bins(const Histogram *histogram, int64_t step) {
    return (size_t)(divide_down(histogram->last, step) - divide_down(histogram->first, step) + 1);
}

/* The cells to a bin. */
static int64_t choose_step(Histogram *histogram, size_t most) {
    while (histogram->is_whole && histogram->exponent < 0)
        merge_cells(histogram);
    static const int64_t STEPS[] = {1, 2, 5};
    for (;; merge_cells(histogram))
        for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++)
            if (count_bins(histogram, STEPS[i]) <= most)
                return STEPS[i];
}

Bins histogram_finish(Histogram *histogram, size_t most, Pool *pool) {
    if (histogram->is_empty)
        return (Bins){0};
    int64_t step = choose_step(histogram, most);
    int64_t first_bin = divide_down(histogram->first, step);
    Bins bins = {.count = count_bins(histogram, step), .is_whole = histogram->is_whole};
    bins.weights = pool_array(pool, double, bins.count);
    bins.edges = pool_array(pool, double, bins.count + 1);
    for (int64_t cell = histogram->first; cell <= histogram->last; cell++)
        bins.weights[divide_down(cell, step) - first_bin] += histogram->weights[slot_of(cell)];
    for (size_t i = 0; i <= bins.count; i++) {
        double cell = (double)((first_bin + (int64_t)i) * step);
        bins.edges[i] = histogram->exponent < 0 ? cell / histogram->power : cell * histogram->power;
    }
    return bins;
}
