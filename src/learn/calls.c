#include "learn/calls.h"

#include "column/decimal.h"
#include "column/format.h"
#include "expression/evaluator.h"
#include "learn/predict.h"
#include "learn/row_writer.h"
#include "learn/scores.h"

static void add_column(ModelCall *call, const char *name, const Type *type) {
    pool_append(call->host->builder->pool, call->columns, call->width, ((Field){name, type}));
}

/* `names` has spaces between them. */
static void add_columns(ModelCall *call, TypeId type, const char *names) {
    g_auto(GStrv) split = g_strsplit(names, " ", -1);
    for (char **name = split; *name; name++)
        add_column(call, pool_string(call->host->builder->pool, *name), type_of(type));
}

static bool bind_labelled(ModelCall *call, Error *error) {
    return inputs_match(call->host->builder, call->feed, call->model, &call->inputs, error) &&
           inputs_add_label(call->host->builder, call->feed, call->model, &call->inputs, error);
}

static RowWriter start_result(const ModelCall *call, Sink *sink) {
    return row_writer_start(call->host->runtime->memory, call->columns, call->width, sink);
}

static bool is_root(const ModelCall *call) {
    return comm_rank(call->host->runtime->comm) == 0;
}

/* Sends rows that every rank knows, from rank 0. */
static bool send_rows(const ModelCall *call, const Value *values, size_t rows, Sink *sink, Error *error) {
    RowWriter writer = start_result(call, sink);
    bool ok = true;
    for (size_t row = 0; ok && is_root(call) && row < rows; row++)
        ok = row_writer_add(&writer, values + row * call->width, error);
    return row_writer_end(&writer, ok, error);
}

/* ML.PREDICT */

typedef struct Predictor {
    Sink sink;
    const ModelCall *call;
    Sink *next;
    Evaluator *evaluator;
    Arena arena;
} Predictor;

static bool bind_predict(ModelCall *call, Error *error) {
    for (size_t i = 0; i < call->feed->width; i++)
        add_column(call, call->feed->columns[i].name, call->feed->columns[i].type);
    add_column(call, "predicted_label", call->model->label.type);
    add_columns(call, TYPE_DOUBLE, "probability");
    return inputs_match(call->host->builder, call->feed, call->model, &call->inputs, error);
}

static bool push_predictions(Sink *sink, const Batch *batch, Error *error) {
    Predictor *predictor = (Predictor *)sink;
    const ModelCall *call = predictor->call;
    Arena *arena = &predictor->arena;
    arena_reset(arena);
    Vector *columns = arena_allocate(arena, call->width * sizeof *columns, error);
    if (!columns)
        return false;
    Vector *labels = mempcpy(columns, batch->columns, batch->width * sizeof *columns), *probabilities = labels + 1;
    Batch inputs;
    if (!vector_allocate(labels, call->model->label.type, batch->rows, arena, error) ||
        !vector_allocate(probabilities, type_of(TYPE_DOUBLE), batch->rows, arena, error) ||
        !evaluator_run(predictor->evaluator, batch, &inputs, error) ||
        !predict_rows(call->model, inputs.columns, batch->rows, probabilities->reals, arena, error))
        return false;
    for (size_t row = 0; row < batch->rows; row++)
        vector_set(labels, row, call->model->classes[probabilities->reals[row] > call->threshold]);
    bool ok = predictor->next->push(predictor->next, &(Batch){batch->rows, call->width, columns}, error);
    sink->is_full = predictor->next->is_full;
    return ok;
}

static bool end_predictions(Sink *sink, Error *error) {
    Sink *next = ((Predictor *)sink)->next;
    bool ok = !next->end_stage || next->end_stage(next, error);
    sink->is_full = next->is_full;
    return ok;
}

static bool run_predict(const ModelCall *call, Sink *sink, Error *error) {
    Predictor predictor = {
        {push_predictions, end_predictions, sink->is_full},
        call,
        sink,
        evaluator_create(call->host->builder->environment, call->inputs.expressions, call->inputs.count),
        {.memory = call->host->runtime->memory}};
    bool ok = call->feed->run(call->feed, &predictor.sink, error);
    evaluator_destroy(predictor.evaluator);
    arena_release(&predictor.arena);
    return ok;
}

/* ML.EVALUATE, ML.CONFUSION_MATRIX and ML.CLASSIFICATION_REPORT */

enum { PRECISION, RECALL, F1_SCORE, RATE_COUNT };

static double ratio(int64_t part, int64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 0;
}

static void rate_class(const Scores *scores, size_t side, Value *rates) {
    int64_t hits = scores->counts[side][side], predicted = scores_predicted(scores, side);
    rates[PRECISION] = real_value(ratio(hits, predicted));
    rates[RECALL] = real_value(ratio(hits, scores_support(scores, side)));
    rates[F1_SCORE] = real_value(ratio(2 * hits, predicted + scores_support(scores, side)));
}

static bool bind_evaluate(ModelCall *call, Error *error) {
    add_columns(call, TYPE_DOUBLE, "accuracy baseline_accuracy precision recall f1_score log_loss roc_auc");
    return bind_labelled(call, error);
}

/* Twice the area under the curve, counted in pairs of a negative and a positive row. */
static bool add_area(void *context, const CurvePoint *point, UNUSED Error *error) {
    *(Decimal *)context += (Decimal)(point->counts[0] - point->before[0]) * (point->counts[1] + point->before[1]);
    return true;
}

static Value area_under_curve(Comm *comm, const Scores *scores, Decimal mine) {
    enum { LOW_BITS = 40 };
    int64_t halves[] = {(int64_t)(mine >> LOW_BITS), (int64_t)(mine & (((Decimal)1 << LOW_BITS) - 1))};
    comm_reduce(comm, REDUCE_SUM, halves, 2);
    Decimal area = ((Decimal)halves[0] << LOW_BITS) + halves[1];
    Decimal whole = 2 * (Decimal)scores_support(scores, 0) * scores_support(scores, 1);
    return whole > 0 ? real_value((double)area / (double)whole) : VALUE_NULL;
}

static bool run_evaluate(const ModelCall *call, Sink *sink, Error *error) {
    Scores scores;
    Decimal area = 0;
    if (!scores_collect(call, &scores, add_area, &area, error))
        return false;
    int64_t total = scores_total(&scores);
    Value rates[RATE_COUNT];
    rate_class(&scores, 1, rates);
    Value row[] = {real_value(ratio(scores.counts[0][0] + scores.counts[1][1], total)),
                   real_value(ratio(MAX(scores_support(&scores, 0), scores_support(&scores, 1)), total)),
                   rates[PRECISION],
                   rates[RECALL],
                   rates[F1_SCORE],
                   real_value(scores.log_loss / (double)total),
                   area_under_curve(call->host->runtime->comm, &scores, area)};
    return send_rows(call, row, 1, sink, error);
}

static bool bind_confusion(ModelCall *call, Error *error) {
    add_column(call, "expected_label", call->model->label.type);
    add_columns(call, TYPE_BIGINT, "predicted_negative predicted_positive");
    return bind_labelled(call, error);
}

static bool run_confusion(const ModelCall *call, Sink *sink, Error *error) {
    Scores scores;
    if (!scores_collect(call, &scores, NULL, NULL, error))
        return false;
    const Value *classes = call->model->classes;
    Value rows[] = {classes[0], integer_value(scores.counts[0][0]), integer_value(scores.counts[0][1]),
                    classes[1], integer_value(scores.counts[1][0]), integer_value(scores.counts[1][1])};
    return send_rows(call, rows, 2, sink, error);
}

static bool bind_report(ModelCall *call, Error *error) {
    add_columns(call, TYPE_STRING, "label");
    add_columns(call, TYPE_DOUBLE, "precision recall f1_score");
    add_columns(call, TYPE_BIGINT, "support");
    return bind_labelled(call, error);
}

/* A label as a STRING, which its bytes may not be. */
static Value printed(const ModelCall *call, Value label) {
    Pool *pool = call->host->builder->pool;
    char *text = g_utf8_make_valid(format_to_pool(pool, call->model->label.type, label), -1);
    return string_value(pool_adopt(pool, text, g_free));
}

static bool run_report(const ModelCall *call, Sink *sink, Error *error) {
    enum { RATES = 1, SUPPORT = RATES + RATE_COUNT, WIDTH, MACRO = 2 * WIDTH, WEIGHTED = 3 * WIDTH };
    Scores scores;
    if (!scores_collect(call, &scores, NULL, NULL, error))
        return false;
    int64_t total = scores_total(&scores);
    Value rows[4 * WIDTH] = {[MACRO] = string_value("macro avg"), [WEIGHTED] = string_value("weighted avg")};
    rows[MACRO + SUPPORT] = rows[WEIGHTED + SUPPORT] = integer_value(total);
    for (size_t side = 0; side < 2; side++) {
        Value *row = rows + side * WIDTH;
        row[0] = printed(call, call->model->classes[side]);
        rate_class(&scores, side, row + RATES);
        row[SUPPORT] = integer_value(scores_support(&scores, side));
        for (size_t i = RATES; i < SUPPORT; i++) {
            rows[MACRO + i].real += row[i].real / 2;
            rows[WEIGHTED + i].real += row[i].real * ratio(scores_support(&scores, side), total);
        }
    }
    return send_rows(call, rows, 4, sink, error);
}

/* ML.ROC_CURVE */

typedef struct Curve {
    Scores scores;
    RowWriter writer;
} Curve;

static bool bind_curve(ModelCall *call, Error *error) {
    add_columns(call, TYPE_DOUBLE, "threshold recall false_positive_rate");
    add_columns(call, TYPE_BIGINT, "true_positives false_positives true_negatives false_negatives");
    return bind_labelled(call, error);
}

static bool write_point(void *context, const CurvePoint *point, Error *error) {
    Curve *curve = context;
    int64_t negatives = scores_support(&curve->scores, 0), positives = scores_support(&curve->scores, 1);
    Value row[] = {real_value(point->threshold),
                   real_value(ratio(point->counts[1], positives)),
                   real_value(ratio(point->counts[0], negatives)),
                   integer_value(point->counts[1]),
                   integer_value(point->counts[0]),
                   integer_value(negatives - point->counts[0]),
                   integer_value(positives - point->counts[1])};
    return row_writer_add(&curve->writer, row, error);
}

static bool run_curve(const ModelCall *call, Sink *sink, Error *error) {
    Curve curve = {.writer = start_result(call, sink)};
    return row_writer_end(&curve.writer, scores_collect(call, &curve.scores, write_point, &curve, error), error);
}

/* ML.WEIGHTS and ML.FEATURE_IMPORTANCE */

static bool bind_per_feature(ModelCall *call, bool needs_forest, const char *measure, Error *error) {
    add_columns(call, TYPE_STRING, "feature");
    add_columns(call, TYPE_DOUBLE, measure);
    if ((call->model->kind == MODEL_FOREST) == needs_forest)
        return true;
    error_set(error, "model %s is a %s, which has no %s per feature", call->name, model_kind_name(call->model->kind),
              measure);
    return error_hint(error, "Use %s.", needs_forest ? "ML.WEIGHTS" : "ML.FEATURE_IMPORTANCE");
}

static bool bind_weights(ModelCall *call, Error *error) {
    return bind_per_feature(call, false, "weight", error);
}

static bool bind_importance(ModelCall *call, Error *error) {
    return bind_per_feature(call, true, "importance", error);
}

static bool write_measure(RowWriter *writer, Text name, double measure, Error *error) {
    return row_writer_add(writer, (Value[]){{.text = name}, real_value(measure)}, error);
}

/* As `name=category`, or `name IS NULL`. The names lie in the writer's arena. */
static bool write_categories(RowWriter *writer, const Feature *feature, Error *error) {
    Arena arena = {.memory = writer->arena.memory};
    Text name = text_of(feature->name);
    bool ok = true;
    for (size_t i = 0; ok && i < feature_category_count(feature); i++) {
        Value category;
        if (!(ok = model_category(feature, i, &category, &arena, error)))
            break;
        Text link = text_of(category.is_null ? " IS NULL" : "="), text = category.is_null ? (Text){0} : category.text;
        size_t length = name.length + link.length + text.length;
        char *joined = arena_bytes(&writer->arena, length, error);
        if (joined)
            text_copy(text_copy(text_copy(joined, name), link), text);
        ok = joined && write_measure(writer, (Text){joined, length}, feature->values[i], error);
    }
    arena_release(&arena);
    return ok;
}

static bool run_per_feature(const ModelCall *call, Sink *sink, Error *error) {
    if (!is_root(call))
        return true;
    const Model *model = call->model;
    bool is_linear = model->kind != MODEL_FOREST, ok = true;
    RowWriter writer = start_result(call, sink);
    for (const Feature *feature = model->features; ok && feature < model->features + model->feature_count; feature++)
        ok = is_linear && feature->categories ? write_categories(&writer, feature, error)
                                              : write_measure(&writer, text_of(feature->name), feature->weight, error);
    ok = ok && (!is_linear || write_measure(&writer, text_of("__intercept__"), model->intercept, error));
    return row_writer_end(&writer, ok, error);
}

const ModelFunction *model_functions(void) {
    static const ModelFunction FUNCTIONS[] = {
        {"ml.predict", true, true, true, bind_predict, run_predict},
        {"ml.evaluate", true, true, false, bind_evaluate, run_evaluate},
        {"ml.confusion_matrix", true, true, false, bind_confusion, run_confusion},
        {"ml.classification_report", true, true, false, bind_report, run_report},
        {"ml.roc_curve", true, false, true, bind_curve, run_curve},
        {"ml.weights", false, false, false, bind_weights, run_per_feature},
        {"ml.feature_importance", false, false, false, bind_importance, run_per_feature},
        {0},
    };
    return FUNCTIONS;
}
