/* Trains a model on the rows of a query, on the ranks where they lie. */
#pragma once

#include "learn/host.h"
#include "learn/options.h"

typedef struct Training {
    Model *model; /* in the host's pool */
    uint64_t rows;
    uint64_t positive_rows;
    int64_t iterations; /* of a linear model */
} Training;

/* Collective. Every rank gets the same model, or the same error. */
bool train_model(const Host *host, const Feed *feed, const ModelOptions *options, Training *training, Error *error);
