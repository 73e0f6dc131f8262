#include "learn/train.h"

#include "learn/forest.h"
#include "learn/linear.h"

#include <inttypes.h>

static bool train_linear(const Examples *examples, const ModelOptions *options, int64_t *iterations, Error *error) {
    Descent descent;
    if (!linear_train(examples, options, &descent, error))
        return false;
    *iterations = descent.iterations;
    if (!descent.has_converged)
        runtime_notice(examples->runtime, NOTICE_WARNING,
                       "the weights had not converged at iteration %" PRId64 "; raise %s", descent.iterations,
                       descent.iterations == options->max_iterations ? "max_iterations or l2_reg" : "l2_reg");
    return true;
}

bool train_model(const Host *host, const Feed *feed, const ModelOptions *options, Training *training, Error *error) {
    Model *model = model_create(host->builder->pool, host->runtime->memory);
    model->kind = options->kind;
    Examples examples;
    bool ok = examples_collect(&examples, host, feed, options, model, error);
    *training = (Training){model, examples.count, (uint64_t)examples.classes.of[1], 0};
    if (ok && examples.unlabelled > 0)
        runtime_notice(host->runtime, NOTICE_WARNING, "%" PRIu64 " of the rows had a NULL label and took no part",
                       examples.unlabelled);
    ok = ok && (model->kind == MODEL_FOREST ? forest_train(host, &examples, options, error)
                                            : train_linear(&examples, options, &training->iterations, error));
    examples_release(&examples);
    return ok;
}
