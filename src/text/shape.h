/* What the first lines of a file with no table show of its separator, its header and its width. */
#pragma once

#include "text/evidence.h"

/* How well a separator splits a sample. The members count in their order. */
typedef struct Score {
    double regularity;
    double is_control;
    double numbers;
    double width;
} Score;

/* All zero if the sample is not split. */
Score shape_score(const Block *sample, const TextFormat *format);
bool shape_is_better(Score a, Score b);

/* The row that would be the header. */
size_t shape_header_row(const Block *sample);

/* `evidence` is fresh, and as wide as the row. */
bool shape_is_header(const Block *sample, size_t row, Evidence *evidence);

size_t shape_width_with_header(const Block *sample, size_t row);
size_t shape_width_without_header(const Block *sample);

/* Whether each row is one field that looks like a JSON object, whose commas are then no separators. */
bool shape_is_json(const Block *sample);
