/* Matches a query's columns with a model's features and label. Local throughout. */
#pragma once

#include "learn/host.h"
#include "learn/model.h"

/* Over the feed's columns: each feature as a DOUBLE or a STRING, and then what is wanted of the label. */
typedef struct Inputs {
    size_t count;
    const Expression **expressions;
} Inputs;

/* Gives an empty model its label, and every other column as a feature. The last input is the label. */
bool inputs_define(const Builder *builder, const Feed *feed, const char *label, Model *model, Inputs *inputs,
                   Error *error);

/* Finds a trained model's features by name. */
bool inputs_match(const Builder *builder, const Feed *feed, const Model *model, Inputs *inputs, Error *error);

/* Adds three inputs: the label, whether it is the negative class, and whether it is the positive one. */
bool inputs_add_label(const Builder *builder, const Feed *feed, const Model *model, Inputs *inputs, Error *error);

/* Copies a DOUBLE input, with `stand_in` where it is missing: NULL, NaN or infinite. */
void inputs_fill_missing(const Vector *input, size_t rows, double stand_in, double *out);
