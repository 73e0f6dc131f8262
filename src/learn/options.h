/* The OPTIONS of CREATE MODEL. Local throughout. */
#pragma once

#include "expression/expression.h"
#include "learn/model.h"

/* As the statement gives it. */
typedef struct GivenOption {
    const char *name;
    const Expression *value; /* an EXPRESSION_CONSTANT */
    size_t position;
} GivenOption;

/* How many features a node of a tree chooses from. */
typedef struct FeatureDraw {
    enum { DRAW_SQUARE_ROOT, DRAW_LOGARITHM, DRAW_SHARE, DRAW_COUNT } rule;
    double amount;
} FeatureDraw;

typedef struct ModelOptions {
    ModelKind kind;
    const char *label;
    bool auto_class_weights;
    double l2_reg;
    int64_t max_iterations;
    int64_t num_trees;
    int64_t max_depth;
    int64_t min_samples_leaf;
    FeatureDraw max_features;
    int64_t seed;
} ModelOptions;

/* What is not given gets its default. An option that the type of model does not use is an error. */
bool model_options_parse(Pool *pool, const GivenOption *given, size_t count, ModelOptions *options, Error *error);

/* Calls `visit` with each option that the type of model uses, and its value as text in the pool. */
void model_options_visit(Pool *pool, const ModelOptions *options,
                         void (*visit)(void *context, const char *name, const char *value), void *context);

/* From 1 to `feature_count`. */
size_t model_options_features_per_node(const ModelOptions *options, size_t feature_count);

/* False if the constant is NULL or not of a numeric type. */
bool constant_as_real(const Expression *constant, double *real);
