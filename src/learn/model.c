#include "learn/model.h"

static void destroy(void *object) {
    Model *model = object;
    for (size_t i = 0; i < model->feature_count; i++) {
        if (model->features[i].categories)
            key_table_destroy(model->features[i].categories);
        memory_free(model->features[i].values);
    }
    memory_free(model->nodes);
    pool_destroy(model->pool);
}

Model *model_create(Pool *pool, Memory *memory) {
    Model *model = pool_new(pool, Model);
    *model = (Model){.pool = pool_create(), .memory = memory};
    return pool_adopt(pool, model, destroy);
}

Feature *model_add_feature(Model *model, Text name, bool is_string) {
    Feature feature = {.name = pool_copy(model->pool, name.data, name.length)};
    if (is_string) {
        const Type **type = pool_new(model->pool, const Type *);
        *type = type_of(TYPE_STRING);
        feature.categories = key_table_create(model->memory, type, 1);
    }
    pool_append(model->pool, model->features, model->feature_count, feature);
    return &model->features[model->feature_count - 1];
}

bool model_add_category(Model *model, Feature *feature, Value category, double value, Error *error) {
    Vector key = {type_of(TYPE_STRING), .texts = &category.text, .nulls = &(uint8_t){category.is_null}};
    uint32_t number;
    if (!memory_reserve(model->memory, &feature->values, (feature_category_count(feature) + 1) * sizeof value, error) ||
        !key_table_add(feature->categories, &key, 1, &number, error))
        return false;
    feature->values[number] = value;
    return true;
}

bool model_category(const Feature *feature, size_t number, Value *category, Arena *arena, Error *error) {
    Vector key;
    arena_reset(arena);
    if (!key_table_keys(feature->categories, number, 1, &key, arena, error))
        return false;
    *category = vector_get(&key, 0);
    return true;
}

void model_add_tree(Model *model, Tree tree) {
    pool_append(model->pool, model->trees, model->tree_count, tree);
}

bool model_add_node(Model *model, TreeNode node, Error *error) {
    if (model->node_count == INT32_MAX) {
        error_set(error, "the forest has more than %d nodes", INT32_MAX);
        return error_hint(error, "Lower num_trees or max_depth, or raise min_samples_leaf.");
    }
    if (!memory_reserve(model->memory, &model->nodes, (model->node_count + 1) * sizeof node, error))
        return false;
    model->nodes[model->node_count++] = node;
    return true;
}

const char *model_kind_name(ModelKind kind) {
    static const char *const NAMES[] = {"logistic_reg", "linear_svm", "random_forest_classifier"};
    return NAMES[kind];
}
