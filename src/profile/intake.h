/* The way of a column's rows into its tally and sketches. Local throughout.
 *
 * Work is done per value where it can be. A value that the tally holds goes to the sketches once, at the end. An entry
 * of a dictionary goes in when it is first used, and its further rows are only counted until the dictionary changes. */
#pragma once

#include "profile/spread.h"
#include "profile/tally.h"
#include "sketch/hll.h"

typedef struct UsedCode UsedCode;

/* Start with zeros but for the public members. */
typedef struct Intake {
    Tally *tally;
    const uint8_t *gate; /* if set, only the values of the tally's buckets that are flagged here are taken */
    Spread *spread;      /* may be NULL; if not, `distinct` is filled too, from its heap */
    Hll distinct;
    int64_t rows;

    /* Private. */
    bool has_dropped_rare;
    uint64_t dictionary_id;
    size_t code_count;
    uint32_t *code_rows; /* by 1 + the code, and for NULL at 0 */
    uint64_t coded_rows;
    size_t used_count;
    UsedCode *used;
} Intake;

Reader intake_reader(Intake *intake, size_t column);

/* After the last rows. */
bool intake_finish(Intake *intake, Error *error);

/* Keeps `distinct` and `rows`. */
void intake_release(Intake *intake);
