/* The histograms of some nodes of a forest, and the best split of each.
 *
 * Each rank counts its own draws. Each then gets all ranks' counts for its share of the nodes, adds them up, and tells
 * the others the splits that it found. The counts are integers, so the result does not depend on the ranks. */
#pragma once

#include "learn/patterns.h"

/* One of the features that a node chooses from. */
typedef struct Probe {
    uint32_t feature;
    uint32_t cell; /* where its histogram starts: for each bin, a count per class */
} Probe;

typedef struct Split {
    enum {
        SPLIT_FOUND,
        SPLIT_NONE,     /* the node is pure, or no split leaves enough on both sides */
        SPLIT_CONSTANT, /* each of the features has one bin here, so others are worth a try */
    } outcome;
    uint32_t feature;
    uint32_t bin;         /* the last on the left */
    uint32_t sides[2][2]; /* the draws by side and class; without a split, all are on the left */
    double gain;          /* the fall of the weighted Gini impurity */
} Split;

/* Start with the first four members. */
typedef struct Histograms {
    const Examples *examples;
    const Bins *bins;
    size_t probes_per_node;
    uint32_t least_leaf;
    size_t node_count;
    Probe *probes;
    uint32_t *cells;
    uint32_t *received;
    Split *splits;
} Histograms;

/* Local. Makes room for the probes of so many nodes, whose features the caller then sets. */
bool histograms_start(Histograms *histograms, size_t node_count, Error *error);
/* Local. Gives the probes their cells, all zero. */
bool histograms_lay_out(Histograms *histograms, Error *error);

/* Local. Counts draws from a block of patterns. They must be at these nodes, which are numbered from `first_node`. */
void histograms_add(const Histograms *histograms, uint32_t first_node, const Draw *draws, size_t count,
                    const uint8_t *block, size_t stride);

/* Collective. Fills `splits`, one per node. */
void histograms_split(Histograms *histograms);

void histograms_release(Histograms *histograms);
