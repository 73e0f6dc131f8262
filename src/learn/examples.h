/* The training rows. Each rank keeps its own in a spool, and reads them again for each step of the training. */
#pragma once

#include "learn/inputs.h"
#include "learn/levels.h"
#include "learn/options.h"

/* Over all the string features of a model. */
enum { MAX_CATEGORIES = 100000 };

/* Over all ranks, by class. */
typedef struct ClassCounts {
    int64_t of[2];
} ClassCounts;

typedef struct Examples {
    Runtime *runtime;
    Model *model;
    Spool *rows;    /* the features and then the label; strings and labels as the numbers of their levels */
    Levels *levels; /* per column of `rows`; unused for numbers */
    uint64_t count; /* over all ranks */
    uint64_t unlabelled;
    ClassCounts classes;
    double class_weights[2];
    ClassCounts **categories; /* per feature, per category; NULL for numbers */
} Examples;

/* A run of examples, which lasts for the visit. */
typedef struct ExampleBatch {
    size_t rows;
    const uint8_t *labels; /* 1 for the positive class */
    /* Per feature: `reals` with NaN for what is missing, or `integers` that examples_places() turns into categories. */
    const Vector *columns;
} ExampleBatch;

typedef bool ExampleVisitor(void *context, const ExampleBatch *batch, Error *error);

/* Collective. Gives an empty model its label, classes, features and categories, and keeps the rows that have a label.
 * Fails on all ranks alike, and unless there are exactly two classes. Release the examples in any case. */
bool examples_collect(Examples *examples, const Host *host, const Feed *feed, const ModelOptions *options, Model *model,
                      Error *error);
void examples_release(Examples *examples);

/* Local. Visits this rank's examples. */
bool examples_visit(const Examples *examples, ExampleVisitor *visit, void *context, Error *error);

static inline const uint32_t *examples_places(const Examples *examples, size_t feature) {
    return examples->levels[feature].places;
}

/* The positive class's share of these counts, once the classes are weighted. */
static inline double examples_positive_share(const Examples *examples, double negatives, double positives) {
    double weight = positives * examples->class_weights[1];
    return weight / (weight + negatives * examples->class_weights[0]);
}

static inline double examples_prior(const Examples *examples) {
    return examples_positive_share(examples, (double)examples->classes.of[0], (double)examples->classes.of[1]);
}
