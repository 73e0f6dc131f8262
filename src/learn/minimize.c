#include "learn/minimize.h"

#include <float.h>
#include <glib.h>
#include <lbfgs.h>
#include <math.h>
#include <string.h>

/* Builds of liblbfgs for SSE want sizes that are a multiple of this. */
enum { SIZE_STEP = 16 };
/* The remembered steps lie outside the budget, so there are fewer of them where they are long. */
enum { HISTORY_BYTES = 8 << 20, LEAST_HISTORY = 6, MOST_HISTORY = 100 };

/* For the norm of the gradient. Along a direction that only the penalty curves, the error of the point is this times
 * the number of rows. */
static const double WANTED_GRADIENT = 1e-13;
static const double ACCEPTED_GRADIENT = 1e-9;
/* A smaller change of the value is mostly rounding. */
static const double LEAST_CHANGE = 1e-11;

typedef struct Search {
    Objective *objective;
    void *context;
    size_t size;
    Descent *descent;
    int64_t max_iterations;
    Error *error;
    bool has_failed;
    double value; /* at the last point tried */
    /* Where the line search started. */
    bool has_start;
    double start_value;
    double start_reported;
    double *start_point;
    double *start_gradient;
} Search;

static void move_start(Search *search, const double *point, const double *gradient, double reported) {
    search->has_start = true;
    search->start_value = search->value;
    search->start_reported = reported;
    memcpy(search->start_point, point, search->size * sizeof *point);
    memcpy(search->start_gradient, gradient, search->size * sizeof *gradient);
}

/* Near the minimum, values differ by less than their rounding long before the gradient does, and a line search that
 * compared them would give up. There the change is taken from the two gradients, which is exact for a parabola. */
static double change_since_start(const Search *search, const double *point, const double *gradient) {
    double change = search->value - search->start_value;
    if (!(fabs(change) < LEAST_CHANGE))
        return isnan(change) ? HUGE_VAL : change;
    change = 0;
    for (size_t i = 0; i < search->size; i++)
        change += (gradient[i] + search->start_gradient[i]) / 2 * (point[i] - search->start_point[i]);
    return change;
}

static double evaluate(void *context, const double *point, double *gradient, int size, UNUSED double step) {
    Search *search = context;
    memset(gradient, 0, (size_t)size * sizeof *gradient);
    if (search->has_failed || !search->objective(search->context, point, &search->value, gradient, search->error)) {
        /* The library cannot be told to stop from here, but it stops at a minimum. */
        search->has_failed = true;
        memset(gradient, 0, (size_t)size * sizeof *gradient);
        return -DBL_MAX;
    }
    if (!search->has_start)
        move_start(search, point, gradient, search->value);
    return search->start_reported + change_since_start(search, point, gradient);
}

static int end_iteration(void *context, const double *point, const double *gradient, double reported,
                         UNUSED double point_norm, UNUSED double gradient_norm, UNUSED double step, UNUSED int size,
                         UNUSED int iteration, UNUSED int evaluations) {
    Search *search = context;
    move_start(search, point, gradient, reported);
    return ++search->descent->iterations >= search->max_iterations;
}

static double norm(const double *vector, size_t size) {
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += vector[i] * vector[i];
    return sqrt(sum);
}

bool minimize_convex(Objective *objective, void *context, double *point, size_t size, int64_t max_iterations,
                     Descent *descent, Error *error) {
    size_t padded = (size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP;
    double *vectors = g_new0(double, padded + 2 * size);
    memcpy(vectors, point, size * sizeof *point);
    Search search = {objective,
                     context,
                     size,
                     descent,
                     max_iterations,
                     error,
                     .start_point = vectors + padded,
                     .start_gradient = vectors + padded + size};
    lbfgs_parameter_t parameters;
    lbfgs_parameter_init(&parameters);
    parameters.m = (int)CLAMP(HISTORY_BYTES / (2 * padded * sizeof *point), LEAST_HISTORY, MOST_HISTORY);
    parameters.epsilon = WANTED_GRADIENT;
    parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
    *descent = (Descent){0};
    /* A line search fails where the remembered curvature misleads it, and a new start forgets that. */
    for (int64_t before = -1; before < descent->iterations && descent->iterations < max_iterations &&
                              !descent->has_converged && !search.has_failed;) {
        before = descent->iterations;
        search.has_start = false;
        lbfgs((int)padded, vectors, NULL, evaluate, end_iteration, &search, &parameters);
        descent->has_converged = search.has_start && norm(search.start_gradient, size) <= ACCEPTED_GRADIENT;
    }
    memcpy(point, vectors, size * sizeof *point);
    g_free(vectors);
    return !search.has_failed;
}
