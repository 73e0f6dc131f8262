#include "learn/scores.h"

#include "column/format.h"
#include "expression/evaluator.h"
#include "learn/predict.h"

#include <float.h>
#include <inttypes.h>

typedef struct Scorer {
    Sink sink;
    const ModelCall *call;
    Scores *scores;
    Evaluator *evaluator;
    Spool *rows; /* probability and class; NULL if no curve is wanted */
    Arena arena;
} Scorer;

typedef struct Tracer {
    Sink sink;
    CurvePoint point;
    CurveVisitor *visit; /* NULL to only count */
    void *context;
} Tracer;

static const char *label_text(const ModelCall *call, const Type *type, Value label) {
    return format_to_pool(call->host->builder->pool, type, label);
}

static const char *class_text(const ModelCall *call, size_t side) {
    return label_text(call, call->model->label.type, call->model->classes[side]);
}

static bool refuse_label(const ModelCall *call, const Vector *labels, size_t row, Error *error) {
    error_set(error, "label %s is %s in a row, and the classes of model %s are %s and %s", call->model->label.name,
              label_text(call, labels->type, vector_get(labels, row)), call->name, class_text(call, 0),
              class_text(call, 1));
    return error_hint(error, "Leave such rows out with WHERE.");
}

static inline bool holds(const Vector *condition, size_t row) {
    return !vector_is_null(condition, row) && condition->integers[row];
}

static bool score(Sink *sink, const Batch *batch, Error *error) {
    Scorer *scorer = (Scorer *)sink;
    const ModelCall *call = scorer->call;
    double probabilities[BATCH_ROWS], loss = 0;
    int64_t classes[BATCH_ROWS];
    Batch inputs;
    arena_reset(&scorer->arena);
    if (!evaluator_run(scorer->evaluator, batch, &inputs, error) ||
        !predict_rows(call->model, inputs.columns, batch->rows, probabilities, &scorer->arena, error))
        return false;
    const Vector *labels = inputs.columns + call->model->feature_count;
    size_t count = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        if (vector_is_null(labels, row))
            continue;
        bool is_positive = holds(&labels[2], row);
        if (is_positive == holds(&labels[1], row))
            return refuse_label(call, labels, row, error);
        double probability = probabilities[row], likelihoods[] = {1 - probability, probability};
        scorer->scores->counts[is_positive][probability > call->threshold]++;
        loss -= log(CLAMP(likelihoods[is_positive], DBL_EPSILON, 1 - DBL_EPSILON));
        probabilities[count] = probability;
        classes[count++] = is_positive;
    }
    scorer->scores->log_loss += loss;
    Vector columns[] = {{type_of(TYPE_DOUBLE), .reals = probabilities}, {type_of(TYPE_BIGINT), .integers = classes}};
    return !scorer->rows || spool_append(scorer->rows, &(Batch){count, 2, columns}, error);
}

static bool add_up(const ModelCall *call, Scores *scores, Error *error) {
    Runtime *runtime = call->host->runtime;
    comm_reduce(runtime->comm, REDUCE_SUM, (int64_t *)scores->counts, 4);
    comm_sum_reals(runtime->comm, &scores->log_loss, 1);
    int64_t total = scores_total(scores);
    if (total == 0)
        return error_set(error, "there is no row with a label to evaluate model %s on", call->name);
    for (size_t side = 0; side < 2; side++)
        if (scores_predicted(scores, side) == total && total > 1 && !isnan(call->threshold))
            runtime_notice(runtime, NOTICE_WARNING,
                           "model %s predicts %s for all %" PRId64 " rows, so its accuracy is only that class's share; "
                           "judge it by roc_auc, or try auto_class_weights or another threshold",
                           call->name, class_text(call, side), total);
    return true;
}

static bool trace(Sink *sink, const Batch *batch, Error *error) {
    Tracer *tracer = (Tracer *)sink;
    CurvePoint *point = &tracer->point;
    for (size_t row = 0; row < batch->rows; row++) {
        int64_t all = batch->columns[1].integers[row], positives = batch->columns[2].integers[row];
        *point = (CurvePoint){batch->columns[0].reals[row],
                              {point->counts[0], point->counts[1]},
                              {point->counts[0] + all - positives, point->counts[1] + positives}};
        if (tracer->visit && !tracer->visit(tracer->context, point, error))
            return false;
    }
    return true;
}

/* The sort leaves each rank a run of the steps, which starts from the counts of the ranks before it. */
static bool trace_curve(const Host *host, Spool *rows, CurveVisitor *visit, void *context, Error *error) {
    Comm *comm = host->runtime->comm;
    const Type *types[] = {type_of(TYPE_DOUBLE), type_of(TYPE_BIGINT), type_of(TYPE_BIGINT)};
    SpoolSink steps = spool_sink(spool_create(host->runtime, types, G_N_ELEMENTS(types)));
    Tracer counter = {.sink.push = trace}, tracer = {{.push = trace}, .visit = visit, .context = context};
    bool ok = host->query(host, "SELECT p, count(*), sum(class) FROM scores GROUP BY p ORDER BY p DESC",
                          (const char *[]){"p", "class"}, rows, &steps.sink, error) &&
              comm_agree(comm, spool_replay(steps.spool, &counter.sink, error), error);
    for (size_t side = 0; ok && side < 2; side++)
        tracer.point.counts[side] = (int64_t)comm_sum_before(comm, (uint64_t)counter.point.counts[side]);
    ok = ok && comm_agree(comm, spool_consume(steps.spool, &tracer.sink, error), error);
    spool_destroy(steps.spool);
    return ok;
}

bool scores_collect(const ModelCall *call, Scores *scores, CurveVisitor *visit, void *context, Error *error) {
    const Host *host = call->host;
    const Type *types[] = {type_of(TYPE_DOUBLE), type_of(TYPE_BIGINT)};
    *scores = (Scores){0};
    Scorer scorer = {{.push = score},
                     call,
                     scores,
                     evaluator_create(host->builder->environment, call->inputs.expressions, call->inputs.count),
                     visit ? spool_create(host->runtime, types, G_N_ELEMENTS(types)) : NULL,
                     {.memory = host->runtime->memory}};
    bool ok = call->feed->run(call->feed, &scorer.sink, error) && add_up(call, scores, error);
    evaluator_destroy(scorer.evaluator);
    arena_release(&scorer.arena);
    ok = ok && (!visit || trace_curve(host, scorer.rows, visit, context, error));
    spool_destroy(scorer.rows);
    return ok;
}
