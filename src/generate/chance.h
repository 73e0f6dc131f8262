/* Chance without state. Every value is a function of a key, so any row can be made without the rows before it.
 * That is what lets ranks share the work, and rows be shuffled, in a fixed amount of memory. */
#pragma once

#include "base/hash.h"
#include "base/pool.h"

#include <stdbool.h>

/* A stream of draws. Copying it replays them. */
typedef struct Chance {
    uint64_t state;
} Chance;

/* The stream of the `index`th thing under `parent`. It is independent of the parent's own draws. */
static inline Chance chance_of(Chance parent, uint64_t index) {
    return (Chance){hash_word(parent.state * 0xd1342543de82ef95U + index)};
}

static inline Chance chance_named(Chance parent, const char *name) {
    return chance_of(parent, hash_bytes(name, __builtin_strlen(name)));
}

static inline uint64_t chance_word(Chance *chance) {
    return hash_word(chance->state++);
}

/* In [0, 1). */
static inline double chance_unit(Chance *chance) {
    return (double)(int64_t)(chance_word(chance) >> 11) * 0x1p-53;
}

static inline uint64_t chance_below(Chance *chance, uint64_t limit) {
    return (uint64_t)(((unsigned __int128)chance_word(chance) * limit) >> 64);
}

static inline bool chance_hits(Chance *chance, double probability) {
    return chance_unit(chance) < probability;
}

#define chance_pick(chance, array) ((array)[chance_below(chance, sizeof(array) / sizeof *(array))])

/* An index drawn by its share. The last index takes what the `count` shares before it leave of 1. */
static inline size_t chance_share(Chance *chance, const double *shares, size_t count) {
    double unit = chance_unit(chance);
    size_t index = 0;
    while (index < count && (unit -= shares[index]) >= 0)
        index++;
    return index;
}

double chance_log_normal(Chance *chance, double median, double sigma);

/* Where `index` goes in the shuffle of 0 .. `count` - 1 that `key` names. */
uint64_t chance_permute(Chance key, uint64_t index, uint64_t count);

/* A distribution over [0, 1), kept as evenly spaced quantiles. */
typedef struct Curve Curve;

/* Popularity by rank: the first hundredth of the range gets `top_share` of the draws. It follows a power law, which is
 * flattened within the first `head` of the range. */
const Curve *curve_skewed(Pool *pool, double top_share, double head);

/* The range is cut into `count` equal steps with these weights. */
const Curve *curve_stepped(Pool *pool, const double *weights, size_t count);

/* The quantile at `unit`, which is in [0, 1]. */
double curve_at(const Curve *curve, double unit);

/* A draw, scaled to 0 .. `count` - 1. */
uint64_t curve_draw(const Curve *curve, Chance *chance, uint64_t count);
