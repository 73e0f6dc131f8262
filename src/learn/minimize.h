/* Minimises a smooth convex function by L-BFGS, to the precision of its gradient. */
#pragma once

#include "base/error.h"

/* Gives the value and the gradient at `point`. The value should be about 1 or less, and the curvature about 1 along
 * each axis. If it is collective, it must give all ranks the same numbers or the same error. */
typedef bool Objective(void *context, const double *point, double *value, double *gradient, Error *error);

typedef struct Descent {
    int64_t iterations;
    bool has_converged;
} Descent;

/* Moves `point` towards the minimum. Collective if the objective is. */
bool minimize_convex(Objective *objective, void *context, double *point, size_t size, int64_t max_iterations,
                     Descent *descent, Error *error);
