/* A column's most frequent values, with exact counts.
 *
 * One pass with a tally settles most columns. If a value without an exact count might still belong among the top, a
 * second pass counts only the values of the buckets in doubt. If even those are too many, the engine groups the column.
 */
#pragma once

#include "profile/intake.h"

typedef struct Top {
    Subject *subject;
    size_t column;
    size_t wanted;
    ColumnProfile *profile;
    Tally tally;
    Intake intake;    /* of the current pass */
    int64_t cutoff;   /* no value with fewer rows is among the top */
    uint8_t *suspect; /* per bucket, whether its values are to be counted again; NULL if none is */
} Top;

/* Local. Release it even if this fails. */
bool top_start(Top *top, Subject *subject, size_t column, size_t wanted, ColumnProfile *profile, Error *error);
void top_release(Top *top);

/* Collective. After the first pass, when the intake is finished and the profile has its distinct count. `rows` is that
 * of the table. */
bool top_end_first_pass(Top *top, int64_t rows, Error *error);

/* Collective. After the second pass, which is due if `suspect` is set. */
bool top_end_second_pass(Top *top, Error *error);
