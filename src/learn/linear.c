#include "learn/linear.h"

enum { LANES = 16, FACTORS_PER_PRODUCT = 512, CALIBRATION_ITERATIONS = 100 };

/* A term is a number, a category, or the intercept, which comes last. The search runs over centred terms scaled to
 * equal curvature, where it converges quickly whatever the features' units. The penalty is on the true weights. */
typedef struct Problem {
    const Examples *examples;
    Model *model;
    double l2_reg;
    size_t size;     /* the number of terms */
    double *means;   /* per term; a category's is its share of the rows */
    double *scales;  /* weight = scale * coordinate */
    double *weights; /* the intercept's applies to centred numbers and plain categories */
    double *sums;    /* what a pass adds up over the ranks: two per term at most */
    double slope;
} Problem;

static size_t term_count(const Feature *feature) {
    return feature->categories ? feature_category_count(feature) : 1;
}

/* A missing number stands for the mean. */
static inline double centred(double number, double mean) {
    double difference = number - mean;
    return isnan(difference) ? 0 : difference;
}

VECTORIZED static void add_multiple(double *restrict margins, const double *numbers, size_t rows, double mean,
                                    double weight) {
    for (size_t row = 0; row < rows; row++)
        margins[row] += weight * centred(numbers[row], mean);
}

VECTORIZED static double dot(const double *factors, const double *numbers, size_t rows, double mean) {
    double lanes[LANES] = {0}, sum = 0;
    size_t row = 0;
    for (; row + LANES <= rows; row += LANES)
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += factors[row + lane] * centred(numbers[row + lane], mean);
    for (; row < rows; row++)
        sum += factors[row] * centred(numbers[row], mean);
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

/* Runs `visit` over all ranks' examples, and leaves the totals of the first `count` sums. */
static bool sum_over_ranks(Problem *problem, ExampleVisitor *visit, size_t count, Error *error) {
    Comm *comm = problem->examples->runtime->comm;
    memset(problem->sums, 0, count * sizeof *problem->sums);
    if (!comm_agree(comm, examples_visit(problem->examples, visit, problem, error), error))
        return false;
    comm_sum_reals(comm, problem->sums, count);
    return true;
}

/* Per number: how many are present, and their sum. */
static bool add_totals(void *context, const ExampleBatch *batch, UNUSED Error *error) {
    Problem *problem = context;
    for (size_t i = 0, term = 0; i < problem->model->feature_count;
         term += term_count(&problem->model->features[i++])) {
        double sum = 0;
        int64_t count = 0;
        for (size_t row = 0; !problem->model->features[i].categories && row < batch->rows; row++) {
            count += !isnan(batch->columns[i].reals[row]);
            sum += centred(batch->columns[i].reals[row], 0);
        }
        problem->sums[2 * term] += (double)count;
        problem->sums[2 * term + 1] += sum;
    }
    return true;
}

/* Per number: the sums of its deviations from the mean, and of their squares. */
static bool add_deviations(void *context, const ExampleBatch *batch, UNUSED Error *error) {
    Problem *problem = context;
    for (size_t i = 0, term = 0; i < problem->model->feature_count;
         term += term_count(&problem->model->features[i++])) {
        double sum = 0, squares = 0;
        for (size_t row = 0; !problem->model->features[i].categories && row < batch->rows; row++) {
            double deviation = centred(batch->columns[i].reals[row], problem->means[term]);
            sum += deviation;
            squares += deviation * deviation;
        }
        problem->sums[2 * term] += sum;
        problem->sums[2 * term + 1] += squares;
    }
    return true;
}

/* A constant's deviations are all the rounding error of its mean, which must not be scaled up. */
static double variance_of(double sum, double squares, double count) {
    double variance = squares / count - (sum / count) * (sum / count);
    return variance <= 1e-6 * squares / count && isfinite(squares) ? 0 : variance;
}

static bool choose_scales(Problem *problem, double curvature, Error *error) {
    const Model *model = problem->model;
    double count = (double)problem->examples->count, *sums = problem->sums;
    if (!sum_over_ranks(problem, add_totals, 2 * problem->size, error))
        return false;
    for (size_t term = 0; term < problem->size; term++)
        problem->means[term] = sums[2 * term] > 0 ? sums[2 * term + 1] / sums[2 * term] : 0;
    if (!sum_over_ranks(problem, add_deviations, 2 * problem->size, error))
        return false;
    for (size_t i = 0, term = 0; i < model->feature_count; i++) {
        const ClassCounts *categories = problem->examples->categories[i];
        for (size_t place = 0; place < term_count(&model->features[i]); place++, term++) {
            double *mean = &problem->means[term];
            if (categories)
                *mean = (double)(categories[place].of[0] + categories[place].of[1]) / count;
            double variance = categories ? *mean * (1 - *mean) : variance_of(sums[2 * term], sums[2 * term + 1], count);
            if (!isfinite(variance) || !isfinite(*mean)) {
                error_set(error, "feature %s has values too large for a linear model", model->features[i].name);
                return error_hint(error, "Divide it by a constant, or take its logarithm.");
            }
            problem->scales[term] = variance > 0 ? 1 / sqrt(curvature * variance + problem->l2_reg / count) : 0;
        }
    }
    problem->scales[problem->size - 1] = 1 / sqrt(curvature);
    return true;
}

static void set_weights(Problem *problem, const double *point) {
    const Model *model = problem->model;
    for (size_t term = 0; term < problem->size; term++)
        problem->weights[term] = point[term] * problem->scales[term];
    for (size_t i = 0, term = 0; i < model->feature_count; term += term_count(&model->features[i++]))
        for (size_t place = 0; place < feature_category_count(&model->features[i]); place++)
            problem->weights[problem->size - 1] -= problem->means[term + place] * problem->weights[term + place];
}

static void compute_margins(const Problem *problem, const ExampleBatch *batch, double *restrict margins) {
    const Model *model = problem->model;
    for (size_t row = 0; row < batch->rows; row++)
        margins[row] = problem->weights[problem->size - 1];
    for (size_t i = 0, term = 0; i < model->feature_count; term += term_count(&model->features[i++])) {
        const uint32_t *places = examples_places(problem->examples, i);
        if (!places)
            add_multiple(margins, batch->columns[i].reals, batch->rows, problem->means[term], problem->weights[term]);
        for (size_t row = 0; places && row < batch->rows; row++)
            margins[row] += problem->weights[term + places[batch->columns[i].integers[row]]];
    }
}

/* These two return the batch's loss, and replace each margin by the loss's derivative there. */

static double logistic_loss(const double *class_weights, const ExampleBatch *batch, double *restrict margins) {
    static const double SIGNS[] = {-1, 1};
    double loss = 0, tails[BATCH_ROWS];
    for (size_t row = 0; row < batch->rows; row++)
        tails[row] = exp(-fabs(margins[row]));
    /* The logarithm of a product spares one for each row. Its factors are at most 2. */
    for (size_t first = 0; first < batch->rows; first += FACTORS_PER_PRODUCT) {
        double products[] = {1, 1};
        for (size_t row = first; row < MIN(first + FACTORS_PER_PRODUCT, batch->rows); row++) {
            uint8_t label = batch->labels[row];
            double margin = SIGNS[label] * margins[row], numerators[] = {1, tails[row]};
            products[label] *= 1 + tails[row];
            loss += class_weights[label] * (fabs(margin) - margin) / 2;
            margins[row] = -SIGNS[label] * class_weights[label] * numerators[margin > 0] / (1 + tails[row]);
        }
        loss += class_weights[0] * log(products[0]) + class_weights[1] * log(products[1]);
    }
    return loss;
}

static double squared_hinge_loss(const double *class_weights, const ExampleBatch *batch, double *restrict margins) {
    double loss = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        double sign = 2 * batch->labels[row] - 1, gap = 1 - sign * margins[row];
        double pull = class_weights[batch->labels[row]] * (gap + fabs(gap));
        loss += pull * gap / 2;
        margins[row] = -sign * pull;
    }
    return loss;
}

/* Per term the derivative by its weight, and then the loss. */
static bool add_gradient(void *context, const ExampleBatch *batch, UNUSED Error *error) {
    Problem *problem = context;
    const Model *model = problem->model;
    double slopes[BATCH_ROWS], total = 0, *sums = problem->sums;
    compute_margins(problem, batch, slopes);
    sums[problem->size] += (model->kind == MODEL_SVM ? squared_hinge_loss
                                                     : logistic_loss)(problem->examples->class_weights, batch, slopes);
    for (size_t row = 0; row < batch->rows; row++)
        total += slopes[row];
    sums[problem->size - 1] += total;
    for (size_t i = 0, term = 0; i < model->feature_count; term += term_count(&model->features[i++])) {
        const uint32_t *places = examples_places(problem->examples, i);
        if (!places)
            sums[term] += dot(slopes, batch->columns[i].reals, batch->rows, problem->means[term]);
        for (size_t row = 0; places && row < batch->rows; row++)
            sums[term + places[batch->columns[i].integers[row]]] += slopes[row];
    }
    return true;
}

static bool objective(void *context, const double *point, double *value, double *gradient, Error *error) {
    Problem *problem = context;
    const Model *model = problem->model;
    size_t last = problem->size - 1;
    double count = (double)problem->examples->count, *sums = problem->sums;
    set_weights(problem, point);
    if (!sum_over_ranks(problem, add_gradient, problem->size + 1, error))
        return false;
    for (size_t i = 0, term = 0; i < model->feature_count; i++) {
        for (size_t end = term + term_count(&model->features[i]); term < end; term++) {
            double weight = problem->weights[term];
            sums[term] += problem->l2_reg * weight;
            sums[term] -= model->features[i].categories ? problem->means[term] * sums[last] : 0;
            sums[problem->size] += problem->l2_reg / 2 * weight * weight;
        }
    }
    for (size_t term = 0; term < problem->size; term++)
        gradient[term] = sums[term] * problem->scales[term] / count;
    *value = sums[problem->size] / count;
    return true;
}

/* The logistic loss of the margins times the slope, and its derivative by the slope. */
static bool add_calibration(void *context, const ExampleBatch *batch, UNUSED Error *error) {
    Problem *problem = context;
    double margins[BATCH_ROWS], scaled[BATCH_ROWS];
    compute_margins(problem, batch, margins);
    for (size_t row = 0; row < batch->rows; row++)
        scaled[row] = problem->slope * margins[row];
    problem->sums[0] += logistic_loss(problem->examples->class_weights, batch, scaled);
    problem->sums[1] += dot(scaled, margins, batch->rows, 0);
    return true;
}

/* The penalty keeps the slope finite where the classes can be separated. It pulls towards 2, at which small margins
 * mean the probabilities that the squared hinge has fitted them to. */
static bool calibration(void *context, const double *point, double *value, double *gradient, Error *error) {
    Problem *problem = context;
    double count = (double)problem->examples->count, excess = *point - 2;
    problem->slope = *point;
    if (!sum_over_ranks(problem, add_calibration, 2, error))
        return false;
    *value = (problem->sums[0] + excess * excess / 2) / count;
    *gradient = (problem->sums[1] + excess) / count;
    return true;
}

static void store_weights(const Problem *problem) {
    Model *model = problem->model;
    model->intercept = problem->weights[problem->size - 1];
    for (size_t i = 0, term = 0; i < model->feature_count; term += term_count(&model->features[i++])) {
        Feature *feature = &model->features[i];
        if (feature->categories) {
            feature->weight = 1;
            memcpy(feature->values, &problem->weights[term], term_count(feature) * sizeof *feature->values);
        } else {
            feature->weight = problem->weights[term];
            feature->stand_in = problem->means[term];
            model->intercept -= feature->weight * feature->stand_in;
        }
    }
}

static bool solve(Problem *problem, double *point, int64_t max_iterations, Descent *descent, Error *error) {
    Model *model = problem->model;
    bool is_svm = model->kind == MODEL_SVM;
    double prior = examples_prior(problem->examples);
    if (!choose_scales(problem, is_svm ? 2 : prior * (1 - prior), error))
        return false;
    size_t last = problem->size - 1;
    point[last] = (is_svm ? 2 * prior - 1 : log(prior / (1 - prior))) / problem->scales[last];
    if (!minimize_convex(objective, problem, point, problem->size, max_iterations, descent, error))
        return false;
    set_weights(problem, point);
    store_weights(problem);
    model->slope = is_svm ? 2 : 1;
    return !is_svm ||
           minimize_convex(calibration, problem, &model->slope, 1, CALIBRATION_ITERATIONS, &(Descent){0}, error);
}

bool linear_train(const Examples *examples, const ModelOptions *options, Descent *descent, Error *error) {
    Model *model = examples->model;
    size_t size = 1;
    for (size_t i = 0; i < model->feature_count; i++)
        size += term_count(&model->features[i]);
    double *point = memory_allocate_zeroed(model->memory, 6 * size * sizeof *point, error);
    bool ok = comm_agree(examples->runtime->comm, point != NULL, error);
    if (ok) {
        Problem problem = {examples,         model,
                           options->l2_reg,  size,
                           point + size,     point + 2 * size,
                           point + 3 * size, .sums = point + 4 * size};
        ok = solve(&problem, point, options->max_iterations, descent, error);
    }
    memory_free(point);
    return ok;
}
