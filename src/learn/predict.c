#include "learn/predict.h"

#include "learn/inputs.h"

/* So many rows walk down a tree side by side, so that each one's loads overlap with the others'. */
enum { ABREAST = 8 };

static bool encode(const Feature *feature, const Vector *input, size_t rows, double *numbers, Error *error) {
    if (!feature->categories) {
        inputs_fill_missing(input, rows, feature->stand_in, numbers);
        return true;
    }
    uint32_t places[BATCH_ROWS];
    if (!key_table_find(feature->categories, input, rows, places, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        numbers[row] = places[row] == NO_ROW ? feature->stand_in : feature->values[places[row]];
    return true;
}

static bool predict_linear(const Model *model, const Vector *features, size_t rows, double *restrict sums,
                           Error *error) {
    for (size_t row = 0; row < rows; row++)
        sums[row] = model->intercept;
    for (size_t i = 0; i < model->feature_count; i++) {
        double numbers[BATCH_ROWS], weight = model->features[i].weight;
        if (!encode(&model->features[i], &features[i], rows, numbers, error))
            return false;
        for (size_t row = 0; row < rows; row++)
            sums[row] += weight * numbers[row];
    }
    for (size_t row = 0; row < rows; row++)
        sums[row] = logistic(model->slope * sums[row]);
    return true;
}

/* `tile` has ABREAST numbers for each feature. */
static inline void walk(const TreeNode *nodes, Tree tree, const double *tile, double *sums) {
    size_t at[ABREAST];
    for (size_t lane = 0; lane < ABREAST; lane++)
        at[lane] = tree.root;
    for (uint32_t level = 0; level < tree.depth; level++) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < ABREAST; lane++) {
            const TreeNode *node = &nodes[at[lane]];
            at[lane] = (size_t)node->child + (tile[(size_t)node->feature * ABREAST + lane] > node->value);
        }
    }
    for (size_t lane = 0; lane < ABREAST; lane++)
        sums[lane] += nodes[at[lane]].value;
}

static bool predict_forest(const Model *model, const Vector *features, size_t rows, double *probabilities, Arena *arena,
                           Error *error) {
    size_t tile_size = (model->feature_count + 1) * ABREAST, padded = (rows + ABREAST - 1) / ABREAST * ABREAST;
    double *tiles = arena_allocate(arena, padded / ABREAST * tile_size * sizeof *tiles, error);
    if (!tiles)
        return false;
    for (size_t i = 0; i <= model->feature_count; i++) {
        double numbers[BATCH_ROWS];
        size_t known = i < model->feature_count ? rows : 0;
        if (known > 0 && !encode(&model->features[i], &features[i], rows, numbers, error))
            return false;
        for (size_t row = 0; row < padded; row++)
            tiles[row / ABREAST * tile_size + i * ABREAST + row % ABREAST] = row < known ? numbers[row] : -HUGE_VAL;
    }
    double sums[BATCH_ROWS] = {0};
    for (size_t i = 0; i < model->tree_count; i++)
        for (size_t row = 0; row < padded; row += ABREAST)
            walk(model->nodes, model->trees[i], tiles + row / ABREAST * tile_size, sums + row);
    for (size_t row = 0; row < rows; row++)
        probabilities[row] = sums[row] / (double)model->tree_count;
    return true;
}

bool predict_rows(const Model *model, const Vector *features, size_t rows, double *probabilities, Arena *arena,
                  Error *error) {
    return model->kind == MODEL_FOREST ? predict_forest(model, features, rows, probabilities, arena, error)
                                       : predict_linear(model, features, rows, probabilities, error);
}
