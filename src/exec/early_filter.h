/* A test that an operator would apply to its input anyway, offered to the scan below it. The scan then converts its
 * other columns only for the rows that pass: those with a partner in a join, or good enough for a top N. */
#pragma once

#include "plan/plan.h"

typedef struct EarlyFilter EarlyFilter;
struct EarlyFilter {
    /* Local. Lists, ascending, the rows that may matter. */
    bool (*select)(void *context, const Vector *columns, size_t rows, uint32_t *selection, size_t *count, Error *error);
    void *context;
    size_t width;
    const size_t *columns;
    const EarlyFilter *next;
};

/* Those of `filters`, which are over the output of `plan`, that can move to its first input. */
const EarlyFilter *early_filters_below(Pool *pool, const Plan *plan, const EarlyFilter *filters);
