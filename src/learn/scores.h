/* Holds a model's predictions against the labels. */
#pragma once

#include "learn/calls.h"

/* Over all ranks. */
typedef struct Scores {
    int64_t counts[2][2]; /* by the true class, then the predicted one */
    double log_loss;      /* the sum */
} Scores;

/* A step of the ROC curve: the counts if the rows with at least this probability are called positive. */
typedef struct CurvePoint {
    double threshold;
    int64_t before[2]; /* by true class, at the step before */
    int64_t counts[2];
} CurvePoint;

typedef bool CurveVisitor(void *context, const CurvePoint *point, Error *error);

/* Collective. Scores the rows that have a label, and warns if all get one class. Fails on all ranks alike.
 *
 * If `visit` is given, it is then called for each distinct probability, which the ranks share in descending order. */
bool scores_collect(const ModelCall *call, Scores *scores, CurveVisitor *visit, void *context, Error *error);

static inline int64_t scores_support(const Scores *scores, size_t side) {
    return scores->counts[side][0] + scores->counts[side][1];
}

static inline int64_t scores_predicted(const Scores *scores, size_t side) {
    return scores->counts[0][side] + scores->counts[1][side];
}

static inline int64_t scores_total(const Scores *scores) {
    return scores_support(scores, 0) + scores_support(scores, 1);
}
