/* A trained binary classifier. Every rank has the same copy, and all here is local.
 *
 * Each feature of a row becomes one number. A linear model sums those numbers times the features' weights, and a
 * forest compares them with its thresholds. */
#pragma once

#include "partition/key_table.h"

typedef enum ModelKind { MODEL_LOGISTIC, MODEL_SVM, MODEL_FOREST, MODEL_KIND_COUNT } ModelKind;

typedef struct Feature {
    const char *name;
    KeyTable *categories; /* of a string feature, in ascending order and NULL among them; NULL for a number */
    double *values;       /* the number that each category becomes */
    double stand_in;      /* for a number that is missing, or a category that training did not see */
    double weight;        /* in a forest, its importance */
} Feature;

/* A row goes on to node `child`, or to the one after it if the feature is greater than `value`.
 * A leaf is its own child, and its `value` is a probability. Its feature is the one after the model's last, which is
 * taken to be minus infinity, so that a row that has arrived stays without a test for leaves. */
typedef struct TreeNode {
    double value;
    uint32_t feature;
    uint32_t child;
} TreeNode;

typedef struct Tree {
    uint32_t root;
    uint32_t depth;
} Tree;

typedef struct Model {
    Pool *pool; /* its own */
    Memory *memory;
    ModelKind kind;
    Field label;
    Value classes[2]; /* ascending: the negative class and the positive one */
    size_t feature_count;
    Feature *features;
    /* A linear model's probability is the logistic function of slope * (intercept + the sum). */
    double intercept;
    double slope;
    size_t tree_count;
    Tree *trees;
    size_t node_count;
    TreeNode *nodes;
} Model;

/* An empty model, which is destroyed with the pool. */
Model *model_create(Pool *pool, Memory *memory);

/* Copies the name. The result lasts until the next feature is added. */
Feature *model_add_feature(Model *model, Text name, bool is_string);
/* Adds a new category to a string feature, after the others. */
bool model_add_category(Model *model, Feature *feature, Value category, double value, Error *error);
/* The category with this number. Its text lasts as long as the model, and `arena` is only for working. */
bool model_category(const Feature *feature, size_t number, Value *category, Arena *arena, Error *error);

void model_add_tree(Model *model, Tree tree);
bool model_add_node(Model *model, TreeNode node, Error *error);

/* As the option model_type spells it. */
const char *model_kind_name(ModelKind kind);

static inline size_t feature_category_count(const Feature *feature) {
    return feature->categories ? key_table_count(feature->categories) : 0;
}

static inline double logistic(double log_odds) {
    return 1 / (1 + exp(-log_odds));
}
