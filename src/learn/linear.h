/* Logistic regression and the linear SVM. Both minimise
 *
 *     l2_reg / 2 * |weights|^2 + the sum over the examples of class weight * loss(margin)
 *
 * where the margin is intercept + weights . features, negated for the negative class, and the loss is
 * log(1 + exp(-margin)) or max(0, 1 - margin)^2. A string feature has a weight for each category. */
#pragma once

#include "learn/examples.h"
#include "learn/minimize.h"

/* Collective. Completes the examples' model. Fails on all ranks alike. */
bool linear_train(const Examples *examples, const ModelOptions *options, Descent *descent, Error *error);
