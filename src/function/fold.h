/* The update loop of aggregates with small states, where the way that rows fall into groups sets the speed.
 * Each batch is surveyed, and takes one of four loops:
 *
 *   long runs of one group   each run is reduced with vector instructions
 *   a few groups             rows take turns on private copies of the states, so none waits for the last one's store
 *   widely spread groups     states are prefetched
 *   otherwise                a plain scatter
 */
#pragma once

#include "function/aggregate.h"

enum {
    FOLD_LEAST_ROWS = 64, /* shorter batches are not worth a survey */
    FOLD_RUN_ROWS = 24,   /* the mean run that pays for a mispredicted branch */
    FOLD_FEW_GROUPS = 48,
    FOLD_LANES = 4,
    FOLD_LARGEST_STATE = 64,
    FOLD_CACHED_BYTES = 1 << 18,
};

typedef struct Operand {
    const void *values;
    const uint8_t *nulls;
    uint64_t parameter; /* the aggregate's own */
} Operand;

typedef struct Fold {
    size_t state_size;
    void (*step)(void *state, Operand operand, size_t row);
    void (*run)(void *state, const Operand *operand, size_t first, size_t end);
    Absorb *absorb;
} Fold;

typedef struct GroupSurvey {
    uint32_t first; /* the least group */
    size_t span;    /* from it to the greatest, inclusive */
    size_t runs;
} GroupSurvey;

/* `rows` is not 0. */
GroupSurvey fold_survey(const uint32_t *groups, size_t rows);

/* The first row after `first` that is in another group, or `rows`. */
size_t fold_run_end(const uint32_t *groups, size_t first, size_t rows);

/* All ones for a row that is not NULL, else 0. Steps mask with it, since NULLs would defeat a branch. */
static inline uint64_t fold_mask(Operand operand, size_t row) {
    return operand.nulls ? (uint64_t)operand.nulls[row] - 1 : UINT64_MAX;
}

/* The row's 8 bytes, or 0 if it is NULL. */
static inline uint64_t fold_word(Operand operand, size_t row) {
    return load_64((const uint64_t *)operand.values + row) & fold_mask(operand, row);
}

TEMPLATE void fold_in_lanes(Fold fold, char *states, const uint32_t *groups, Operand operand, size_t rows,
                            GroupSurvey survey) {
    _Alignas(64) char lanes[FOLD_FEW_GROUPS * FOLD_LANES * FOLD_LARGEST_STATE];
    size_t size = fold.state_size;
    memset(lanes, 0, survey.span * FOLD_LANES * size);
    size_t row = 0;
    for (; row + FOLD_LANES <= rows; row += FOLD_LANES)
#pragma GCC unroll 4
        for (size_t lane = 0; lane < FOLD_LANES; lane++)
            fold.step(lanes + ((size_t)(groups[row + lane] - survey.first) * FOLD_LANES + lane) * size, operand,
                      row + lane);
    for (; row < rows; row++)
        fold.step(states + groups[row] * size, operand, row);
    for (size_t i = 0; i < survey.span * FOLD_LANES; i++)
        fold.absorb(states + (survey.first + i / FOLD_LANES) * size, lanes + i * size);
}

TEMPLATE void fold_scattered(Fold fold, char *states, const uint32_t *groups, Operand operand, size_t rows,
                             GroupSurvey survey) {
    if (survey.span <= FOLD_FEW_GROUPS && rows >= FOLD_LEAST_ROWS) {
        fold_in_lanes(fold, states, groups, operand, rows, survey);
    } else if (survey.span * fold.state_size > FOLD_CACHED_BYTES) {
        for (size_t row = 0; row < rows; row++)
            fold.step(aggregate_state(states, fold.state_size, groups, row, rows), operand, row);
    } else {
#pragma GCC unroll 4
        for (size_t row = 0; row < rows; row++)
            fold.step(states + groups[row] * fold.state_size, operand, row);
    }
}

/* Always true, for `return fold_rows(...)`. */
TEMPLATE bool fold_rows(Fold fold, void *states, const uint32_t *groups, Operand operand, size_t rows) {
    if (!groups) {
        if (rows == 1)
            fold.step(states, operand, 0);
        else
            fold.run(states, &operand, 0, rows);
        return true;
    }
    GroupSurvey survey = rows < FOLD_LEAST_ROWS ? (GroupSurvey){.runs = rows} : fold_survey(groups, rows);
    if (survey.runs * FOLD_RUN_ROWS <= rows) {
        for (size_t first = 0, end; first < rows; first = end) {
            end = fold_run_end(groups, first, rows);
            fold.run((char *)states + groups[first] * fold.state_size, &operand, first, end);
        }
    } else if (operand.nulls) {
        fold_scattered(fold, states, groups, operand, rows, survey);
    } else {
        fold_scattered(fold, states, groups, (Operand){operand.values, NULL, operand.parameter}, rows, survey);
    }
    return true;
}
