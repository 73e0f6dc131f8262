/* How a column's values are spread: the type that its strings could be, its range, and its distribution.
 *
 * A few far values make the buckets of a sketch so wide that all the rest fall into a handful. Those buckets are then
 * divided by another pass. */
#pragma once

#include "profile/scale.h"
#include "profile/subject.h"

typedef struct Extreme {
    size_t length;
    char bytes[PROFILE_VALUE_BYTES + 1];
} Extreme;

/* What is known of a column's strings, but for the empty ones. */
typedef struct TextFacts {
    unsigned misfits; /* a bit for each type that some string is not */
    bool is_any;
    Extreme least; /* both are empty until there is a string, and if the range is not wanted */
    Extreme greatest;
} TextFacts;

typedef struct Spread {
    Subject *subject;
    size_t column;
    const Type *type; /* of its vectors */
    TextFacts facts;
    Arena heap;
    Quantiles sketch;
    Range window;      /* the keys that this pass measures; empty when no more passes are needed */
    size_t pass_count; /* that have ended */
    /* On rank 0. */
    Distribution distribution;
    size_t first_divided; /* the buckets that the window covers */
    size_t end_divided;
    Scale scale;
} Spread;

/* Local. */
void spread_start(Spread *spread, Subject *subject, size_t column);
void spread_release(Spread *spread);

/* Local. Whether the values so far lie on a scale. */
bool spread_has_keys(const Spread *spread);

/* Local. Learns from the rows in `selection`, none of them NULL or empty, and gives their keys if they have any. */
void spread_read(Spread *spread, const Vector *vector, const uint32_t *selection, size_t count, int64_t *keys);

/* Local. Each key stands for as many rows as its weight, or for one if there are no weights. */
bool spread_add(Spread *spread, const int64_t *keys, const int64_t *weights, size_t count, Error *error);

/* Collective. */
bool spread_end_pass(Spread *spread, Error *error);

static inline bool spread_wants_pass(const Spread *spread) {
    return spread->window.min <= spread->window.max;
}

/* Local. The reader for each pass after the first. */
Reader spread_divider(Spread *spread);

/* On rank 0, after the last pass. Sets `scale` too, unless the distribution is empty. */
void spread_describe(Spread *spread, ColumnProfile *column);
