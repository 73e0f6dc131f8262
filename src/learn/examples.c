#include "learn/examples.h"

#include "column/format.h"
#include "expression/evaluator.h"

typedef struct Collector {
    Sink sink;
    Examples *examples;
    Evaluator *evaluator;
    Arena arena;
} Collector;

typedef struct Visit {
    Sink sink;
    const Examples *examples;
    ExampleVisitor *visit;
    void *context;
} Visit;

static Levels *labels_of(const Examples *examples) {
    return &examples->levels[examples->model->feature_count];
}

static bool check_levels(const Examples *examples, Error *error) {
    const Model *model = examples->model;
    if (levels_count(labels_of(examples)) > 2) {
        error_set(error, "label %s has more than two values", model->label.name);
        return error_hint(error, "A model tells two classes apart. Leave the other rows out with WHERE, or make the "
                                 "label a condition.");
    }
    size_t total = 0, most = 0, widest = 0;
    for (size_t i = 0; i < model->feature_count; i++) {
        size_t count = model->features[i].categories ? levels_count(&examples->levels[i]) : 0;
        total += count;
        widest = count > most ? i : widest;
        most = MAX(most, count);
    }
    if (total <= MAX_CATEGORIES)
        return true;
    error_set(error, "the string features have more than %d categories, and %s has the most", MAX_CATEGORIES,
              model->features[widest].name);
    return error_hint(error, "Leave it out if it is an id, cast it if it is a number, or merge its rare values.");
}

static bool drop_unlabelled(Collector *collector, Batch *batch, Error *error) {
    const uint8_t *nulls = batch->columns[batch->width - 1].nulls;
    if (!nulls)
        return true;
    uint32_t kept[BATCH_ROWS];
    size_t count = 0;
    for (uint32_t row = 0; row < batch->rows; row++) {
        kept[count] = row;
        count += !nulls[row];
    }
    collector->examples->unlabelled += batch->rows - count;
    if (count > 0)
        return batch_gather(batch, kept, count, batch, &collector->arena, error);
    batch->rows = 0;
    return true;
}

static bool collect(Sink *sink, const Batch *batch, Error *error) {
    Collector *collector = (Collector *)sink;
    Examples *examples = collector->examples;
    Arena *arena = &collector->arena;
    Batch inputs;
    arena_reset(arena);
    if (!evaluator_run(collector->evaluator, batch, &inputs, error) || !drop_unlabelled(collector, &inputs, error))
        return false;
    if (inputs.rows == 0)
        return true;
    Vector *columns = arena_allocate(arena, inputs.width * sizeof *columns, error);
    bool ok = columns != NULL;
    for (size_t i = 0; ok && i < inputs.width; i++) {
        ok = vector_allocate(&columns[i], spool_types(examples->rows)[i], inputs.rows, arena, error);
        if (ok && examples->levels[i].table)
            ok = levels_add(&examples->levels[i], &inputs.columns[i], inputs.rows, columns[i].integers, error);
        else if (ok)
            inputs_fill_missing(&inputs.columns[i], inputs.rows, NAN, columns[i].reals);
    }
    return ok && check_levels(examples, error) &&
           spool_append(examples->rows, &(Batch){inputs.rows, inputs.width, columns}, error);
}

static bool read_feed(Examples *examples, const Host *host, const Feed *feed, Inputs inputs, Error *error) {
    const Model *model = examples->model;
    Memory *memory = host->runtime->memory;
    const Type **types = pool_array(model->pool, const Type *, inputs.count);
    examples->levels = pool_array(model->pool, Levels, inputs.count);
    examples->categories = pool_array(model->pool, ClassCounts *, inputs.count);
    for (size_t i = 0; i < inputs.count; i++) {
        bool has_levels = i == model->feature_count || model->features[i].categories;
        types[i] = type_of(has_levels ? TYPE_BIGINT : TYPE_DOUBLE);
        if (has_levels)
            levels_start(&examples->levels[i], memory, inputs.expressions[i]->type);
    }
    examples->rows = spool_create(host->runtime, types, inputs.count);
    Collector collector = {{.push = collect},
                           examples,
                           evaluator_create(host->builder->environment, inputs.expressions, inputs.count),
                           {.memory = memory}};
    bool ok = feed->run(feed, &collector.sink, error);
    evaluator_destroy(collector.evaluator);
    arena_release(&collector.arena);
    return ok;
}

static bool settle_classes(Examples *examples, Error *error) {
    Model *model = examples->model;
    const Levels *labels = labels_of(examples);
    for (size_t i = 0; i < levels_count(labels); i++)
        model->classes[i] = value_copy(model->pool, labels->type, levels_value(labels, i));
    if (levels_count(labels) == 2)
        return true;
    if (levels_count(labels) == 1)
        error_set(error, "label %s is %s in every row", model->label.name,
                  format_to_pool(model->pool, labels->type, model->classes[0]));
    else if (examples->unlabelled > 0)
        error_set(error, "label %s is NULL in every row", model->label.name);
    else
        error_set(error, "the query gives no rows to train on");
    return error_hint(error, "A model needs examples of both classes.");
}

static bool settle_categories(Examples *examples, size_t feature, Error *error) {
    Model *model = examples->model;
    const Levels *levels = &examples->levels[feature];
    for (size_t place = 0; place < levels_count(levels); place++)
        if (!model_add_category(model, &model->features[feature], levels_value(levels, place), 0, error))
            return false;
    examples->categories[feature] =
        memory_allocate_zeroed(model->memory, levels_count(levels) * sizeof(ClassCounts), error);
    return examples->categories[feature] != NULL;
}

static bool settle_levels(Examples *examples, Error *error) {
    Runtime *runtime = examples->runtime;
    const Model *model = examples->model;
    bool ok = levels_unite(labels_of(examples), runtime, 2, error) &&
              comm_agree(runtime->comm, check_levels(examples, error), error) && settle_classes(examples, error);
    for (size_t i = 0; ok && i < model->feature_count; i++)
        if (model->features[i].categories)
            ok = levels_unite(&examples->levels[i], runtime, MAX_CATEGORIES, error) &&
                 comm_agree(runtime->comm, check_levels(examples, error) && settle_categories(examples, i, error),
                            error);
    return ok;
}

static bool count_batch(void *context, const ExampleBatch *batch, UNUSED Error *error) {
    Examples *examples = context;
    for (size_t row = 0; row < batch->rows; row++)
        examples->classes.of[batch->labels[row]]++;
    for (size_t i = 0; i < examples->model->feature_count; i++) {
        const uint32_t *places = examples_places(examples, i);
        for (size_t row = 0; places && row < batch->rows; row++)
            examples->categories[i][places[batch->columns[i].integers[row]]].of[batch->labels[row]]++;
    }
    return true;
}

static bool count_classes(Examples *examples, bool balances, Error *error) {
    Comm *comm = examples->runtime->comm;
    if (!comm_agree(comm, examples_visit(examples, count_batch, examples, error), error))
        return false;
    comm_reduce(comm, REDUCE_SUM, examples->classes.of, 2);
    for (size_t i = 0; i < examples->model->feature_count; i++)
        if (examples->categories[i])
            comm_reduce(comm, REDUCE_SUM, (int64_t *)examples->categories[i], 2 * levels_count(&examples->levels[i]));
    examples->count = (uint64_t)(examples->classes.of[0] + examples->classes.of[1]);
    for (size_t i = 0; i < 2; i++)
        examples->class_weights[i] = balances ? (double)examples->count / 2 / (double)examples->classes.of[i] : 1;
    return true;
}

bool examples_collect(Examples *examples, const Host *host, const Feed *feed, const ModelOptions *options, Model *model,
                      Error *error) {
    *examples = (Examples){.runtime = host->runtime, .model = model};
    Inputs inputs;
    if (!inputs_define(host->builder, feed, options->label, model, &inputs, error) ||
        !read_feed(examples, host, feed, inputs, error))
        return false;
    examples->unlabelled = comm_sum(host->runtime->comm, examples->unlabelled);
    return settle_levels(examples, error) && count_classes(examples, options->auto_class_weights, error);
}

void examples_release(Examples *examples) {
    for (size_t i = 0; examples->rows && i < spool_width(examples->rows); i++) {
        levels_release(&examples->levels[i]);
        memory_free(examples->categories[i]);
    }
    spool_destroy(examples->rows);
}

static bool visit_batch(Sink *sink, const Batch *batch, Error *error) {
    const Visit *visit = (Visit *)sink;
    const uint32_t *places = labels_of(visit->examples)->places;
    const int64_t *numbers = batch->columns[batch->width - 1].integers;
    uint8_t labels[BATCH_ROWS], first = (uint8_t)places[0];
    for (size_t row = 0, rows = batch->rows; row < rows; row++)
        labels[row] = (uint8_t)(numbers[row] ^ first);
    return visit->visit(visit->context, &(ExampleBatch){batch->rows, labels, batch->columns}, error);
}

bool examples_visit(const Examples *examples, ExampleVisitor *visit, void *context, Error *error) {
    return spool_replay(examples->rows, &(Visit){{.push = visit_batch}, examples, visit, context}.sink, error);
}
