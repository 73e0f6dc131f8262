/* Applies a model to rows. */
#pragma once

#include "learn/model.h"

/* Local. The probability of the positive class in each row. `features` are the model's inputs (inputs.h). */
bool predict_rows(const Model *model, const Vector *features, size_t rows, double *probabilities, Arena *arena,
                  Error *error);
