/* A forest's training rows, and their bootstrap samples.
 *
 * Rows with the same bins and label are merged, across ranks, into one pattern with a count. A tree draws each row a
 * Poisson(1) number of times, and so a pattern Poisson(count) times, by a hash of the pattern and the tree. The sample
 * therefore does not depend on where a row lay or in which order the rows came. */
#pragma once

#include "learn/bins.h"

/* A pattern is a byte per feature for its bin, a byte for the label, and this. */
typedef struct __attribute__((packed)) PatternTail {
    uint16_t count;
    uint16_t piece; /* tells apart the patterns that share a count too large for one */
} PatternTail;

typedef struct Patterns {
    const Type *block_type;
    Spool *blocks;
    size_t stride;     /* the bytes of a pattern */
    size_t block_rows; /* the most patterns in a block */
    uint64_t count;    /* on this rank */
    uint8_t *poisson;  /* quantiles, by mean */
} Patterns;

/* A pattern in a tree's sample. For each block of patterns a tree has a block of these. */
typedef struct __attribute__((packed)) Draw {
    uint32_t node; /* where it has got to */
    uint16_t row;  /* in its block */
    uint16_t weight;
} Draw;

/* So that the weights in a sample add up within 32 bits. */
enum { FOREST_MAX_ROWS = 2000000000 };

/* Collective. Empties the examples' spool. Fails on all ranks alike. Release the patterns in any case, and do not move
 * them. */
bool patterns_collect(Patterns *patterns, const Host *host, Examples *examples, const Bins *bins, Error *error);
void patterns_release(Patterns *patterns);

/* Local. An empty spool of blocks. */
static inline Spool *patterns_create_spool(const Patterns *patterns, Runtime *runtime) {
    return spool_create(runtime, &patterns->block_type, 1);
}

/* Local. Appends a sample to each of `count` spools. The i-th is fixed by keys[i], and its draws are at node i. */
bool patterns_sample(const Patterns *patterns, const uint64_t *keys, Spool *const *samples, size_t count, Error *error);
