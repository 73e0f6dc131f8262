#include "learn/bins.h"

#include "sketch/quantiles.h"

#include <float.h>

enum { SKETCH_BUCKETS = 4096, SKETCHES_PER_PASS = 8 };

/* A category's rate is taken as if it had this many more rows at the overall rate, so rare ones stay near that. */
static const double PRIOR_ROWS = 20;

typedef struct Survey {
    const Examples *examples;
    size_t first; /* feature */
    size_t count;
    Quantiles sketches[SKETCHES_PER_PASS];
    Arena heap;
} Survey;

/* For two classes, the best split of the categories is a cut in the order of their rates of positives. */
static void rate_categories(const Examples *examples) {
    const Model *model = examples->model;
    double overall = (double)examples->classes.of[1] / (double)examples->count;
    for (size_t i = 0; i < model->feature_count; i++) {
        Feature *feature = &model->features[i];
        feature->stand_in = feature->categories ? overall : -HUGE_VAL;
        for (size_t place = 0; place < feature_category_count(feature); place++) {
            const int64_t *counts = examples->categories[i][place].of;
            feature->values[place] =
                ((double)counts[1] + PRIOR_ROWS * overall) / ((double)(counts[0] + counts[1]) + PRIOR_ROWS);
        }
    }
}

/* NaN where they are missing. `room` holds a batch. */
static const double *numbers_of(const Examples *examples, const ExampleBatch *batch, size_t feature, double *room) {
    const uint32_t *places = examples_places(examples, feature);
    if (!places)
        return batch->columns[feature].reals;
    for (size_t row = 0; row < batch->rows; row++)
        room[row] = examples->model->features[feature].values[places[batch->columns[feature].integers[row]]];
    return room;
}

static bool sketch_batch(void *context, const ExampleBatch *batch, Error *error) {
    Survey *survey = context;
    for (size_t i = 0; i < survey->count; i++) {
        double room[BATCH_ROWS];
        const double *numbers = numbers_of(survey->examples, batch, survey->first + i, room);
        int64_t keys[BATCH_ROWS];
        size_t count = 0;
        for (size_t row = 0; row < batch->rows; row++) {
            keys[count] = real_to_key(numbers[row]);
            count += isnan(numbers[row]) == 0;
        }
        if (!quantiles_add(&survey->sketches[i], SKETCH_BUCKETS, keys, count, &survey->heap, error))
            return false;
    }
    return true;
}

static double midway(double below, double above) {
    double middle = below / 2 + above / 2;
    return middle >= below && middle < above ? middle : below;
}

static void cut(const Distribution *distribution, Bins *bins) {
    const QuantileBucket *buckets = distribution->buckets;
    bins->edges[0] = -DBL_MAX;
    bins->count = 2;
    int64_t placed = 0;
    for (size_t i = 0; i + 1 < distribution->count && bins->count < MAX_BINS; i++) {
        size_t bins_left = MAX_BINS - bins->count + 1;
        int64_t share = (distribution->total - placed) / (int64_t)bins_left;
        bool next_is_heavy = buckets[i + 1].count - buckets[i].count >= share;
        if (buckets[i].count - placed >= share || next_is_heavy || distribution->count - i <= bins_left) {
            bins->edges[bins->count++ - 1] = midway(real_from_key(buckets[i].high), real_from_key(buckets[i + 1].low));
            placed = buckets[i].count;
        }
    }
    for (size_t i = bins->count - 1; i < MAX_BINS; i++)
        bins->edges[i] = HUGE_VAL;
}

static bool merge_and_cut(Survey *survey, Quantiles *sketch, const GPtrArray *saved, Bins *bins, Error *error) {
    for (size_t rank = 1; rank < saved->len; rank++) {
        Text text;
        text.data = g_bytes_get_data(saved->pdata[rank], &text.length);
        if (!quantiles_merge(sketch, SKETCH_BUCKETS, text, &survey->heap, error))
            return false;
    }
    Distribution distribution;
    if (!quantiles_distribution(sketch, &distribution, &survey->heap, error))
        return false;
    cut(&distribution, bins);
    return true;
}

static bool agree_on_bins(Survey *survey, Quantiles *sketch, Bins *bins, Error *error) {
    Comm *comm = survey->examples->runtime->comm;
    Text mine;
    if (!comm_agree(comm, quantiles_save(sketch, &mine, &survey->heap, error), error))
        return false;
    g_autoptr(GPtrArray) saved = comm_gather(comm, mine.data, mine.length);
    if (!comm_agree(comm, comm_rank(comm) > 0 || merge_and_cut(survey, sketch, saved, bins, error), error))
        return false;
    comm_broadcast(comm, 0, bins, sizeof *bins);
    return true;
}

bool bins_choose(const Examples *examples, Bins *bins, Error *error) {
    size_t feature_count = examples->model->feature_count;
    rate_categories(examples);
    bool ok = true;
    for (size_t first = 0; ok && first < feature_count; first += SKETCHES_PER_PASS) {
        Survey survey = {examples, first, MIN(feature_count - first, SKETCHES_PER_PASS),
                         .heap.memory = examples->runtime->memory};
        ok = comm_agree(examples->runtime->comm, examples_visit(examples, sketch_batch, &survey, error), error);
        for (size_t i = 0; ok && i < survey.count; i++)
            ok = agree_on_bins(&survey, &survey.sketches[i], &bins[first + i], error);
        arena_release(&survey.heap);
    }
    return ok;
}

void bins_assign(const Examples *examples, const Bins *bins, const ExampleBatch *batch, size_t feature, uint8_t *out,
                 size_t stride) {
    double room[BATCH_ROWS];
    const double *numbers = numbers_of(examples, batch, feature, room), *edges = bins[feature].edges;
    for (size_t row = 0, rows = batch->rows; row < rows; row++) {
        size_t bin = 0;
        for (size_t step = MAX_BINS / 2; step > 0; step /= 2)
            bin += step & -(size_t)(numbers[row] > edges[bin + step - 1]);
        out[row * stride] = (uint8_t)bin;
    }
}
