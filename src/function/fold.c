#include "function/fold.h"

VECTORIZED GroupSurvey fold_survey(const uint32_t *groups, size_t rows) {
    uint32_t least = groups[0];
    uint32_t greatest = groups[0];
    uint32_t runs = 1;
    for (size_t row = 1; row < rows; row++) {
        least = groups[row] < least ? groups[row] : least;
        greatest = groups[row] > greatest ? groups[row] : greatest;
        runs += groups[row] != groups[row - 1];
    }
    return (GroupSurvey){least, (size_t)(greatest - least) + 1, runs};
}

VECTORIZED size_t fold_run_end(const uint32_t *groups, size_t first, size_t rows) {
    enum { STRIDE = 8 };
    uint32_t group = groups[first];
    uint64_t pair = (uint64_t)group << 32 | group;
    size_t row = first + 1;
    for (; row + STRIDE <= rows; row += STRIDE) {
        uint64_t difference = 0;
        for (size_t i = 0; i < STRIDE; i += 2)
            difference |= load_64(groups + row + i) ^ pair;
        if (difference)
            break;
    }
    while (row < rows && groups[row] == group)
        row++;
    return row;
}
