#include "learn/model_rows.h"

#include "learn/row_writer.h"

#include <glib.h>

enum { PART, NAME, LABEL, VALUE, WEIGHT, FIRST, SECOND };

typedef enum Part { NODE, CATEGORY, TREE, NUMBER, STRING, CLASS, MODEL, PART_COUNT } Part;

static const Text PART_NAMES[] = {{"node", 4},   {"category", 8}, {"tree", 4}, {"number", 6},
                                  {"string", 6}, {"class", 5},    {"model", 5}};

const Field *model_rows_columns(const Model *model) {
    const Type *string = type_of(TYPE_STRING), *real = type_of(TYPE_DOUBLE), *integer = type_of(TYPE_INT);
    Field columns[MODEL_ROWS_WIDTH] = {{"part", string},   {"name", string}, {"label", model->label.type},
                                       {"value", real},    {"weight", real}, {"first", integer},
                                       {"second", integer}};
    return pool_copy(model->pool, columns, sizeof columns);
}

/* The cells that a part does not use hold zeros, but for the label, whose type may have no such value. */
static bool put(RowWriter *writer, Part part, Value *row, Error *error) {
    row[PART].text = PART_NAMES[part];
    row[LABEL].is_null = part != CLASS;
    return row_writer_add(writer, row, error);
}

#define PUT(part, ...) put(writer, part, (Value[MODEL_ROWS_WIDTH]){__VA_ARGS__}, error)

static bool put_feature(RowWriter *writer, const Feature *feature, Error *error) {
    Arena arena = {.memory = writer->arena.memory};
    bool ok = PUT(feature->categories ? STRING : NUMBER, [NAME] = string_value(feature->name),
                  [VALUE] = real_value(feature->stand_in), [WEIGHT] = real_value(feature->weight));
    for (size_t i = 0; ok && i < feature_category_count(feature); i++) {
        Value category;
        ok = model_category(feature, i, &category, &arena, error) &&
             PUT(CATEGORY, [NAME] = category, [VALUE] = real_value(feature->values[i]));
    }
    arena_release(&arena);
    return ok;
}

static bool put_model(RowWriter *writer, const Model *model, Error *error) {
    bool ok = PUT(MODEL, [NAME] = string_value(model_kind_name(model->kind)), [VALUE] = real_value(model->slope),
                  [WEIGHT] = real_value(model->intercept));
    for (size_t i = 0; ok && i < G_N_ELEMENTS(model->classes); i++)
        ok = PUT(CLASS, [NAME] = string_value(model->label.name), [LABEL] = model->classes[i]);
    for (size_t i = 0; ok && i < model->feature_count; i++)
        ok = put_feature(writer, &model->features[i], error);
    for (size_t i = 0; ok && i < model->tree_count; i++)
        ok = PUT(TREE, [FIRST] = integer_value(model->trees[i].root), [SECOND] = integer_value(model->trees[i].depth));
    for (size_t i = 0; ok && i < model->node_count; i++) {
        TreeNode node = model->nodes[i];
        ok = PUT(NODE, [VALUE] = real_value(node.value), [FIRST] = integer_value(node.feature),
                 [SECOND] = integer_value(node.child));
    }
    return ok;
}

bool model_rows_write(const Model *model, Sink *sink, Error *error) {
    RowWriter writer = row_writer_start(model->memory, model_rows_columns(model), MODEL_ROWS_WIDTH, sink);
    return row_writer_end(&writer, put_model(&writer, model, error), error);
}

static bool refuse(Error *error) {
    error_set(error, "its stored form is not one that this version of skep knows");
    return error_hint(error, "Train it again with CREATE OR REPLACE MODEL.");
}

static bool take_head(Model *model, Text type, double slope, double intercept, Error *error) {
    while (model->kind < MODEL_KIND_COUNT && !text_equal(type, text_of(model_kind_name(model->kind))))
        model->kind++;
    model->slope = slope;
    model->intercept = intercept;
    return model->kind < MODEL_KIND_COUNT || refuse(error);
}

static bool take_row(Model *model, const Vector *columns, size_t row, Error *error) {
    Part part = NODE;
    while (part < PART_COUNT && !text_equal(vector_text(&columns[PART], row), PART_NAMES[part]))
        part++;
    Value name = vector_get(&columns[NAME], row);
    double value = columns[VALUE].reals[row], weight = columns[WEIGHT].reals[row];
    uint32_t first = (uint32_t)columns[FIRST].integers[row], second = (uint32_t)columns[SECOND].integers[row];
    Feature *feature = model->feature_count > 0 ? &model->features[model->feature_count - 1] : NULL;
    switch (part) {
    case NODE:
        return model_add_node(model, (TreeNode){value, first, second}, error);
    case CATEGORY:
        return feature && feature->categories ? model_add_category(model, feature, name, value, error) : refuse(error);
    case TREE:
        model_add_tree(model, (Tree){first, second});
        return true;
    case NUMBER:
    case STRING:
        feature = model_add_feature(model, name.text, part == STRING);
        feature->stand_in = value;
        feature->weight = weight;
        return true;
    case CLASS:
        model->classes[model->label.name != NULL] =
            value_copy(model->pool, model->label.type, vector_get(&columns[LABEL], row));
        model->label.name = pool_copy(model->pool, name.text.data, name.text.length);
        return true;
    case MODEL:
        return take_head(model, name.text, value, weight, error);
    default:
        return refuse(error);
    }
}

/* No walk down a tree may leave the model's arrays. */
static bool is_sound(const Model *model) {
    for (size_t i = 0; i < model->tree_count; i++)
        if (model->trees[i].root >= model->node_count)
            return false;
    for (size_t i = 0; i < model->node_count; i++) {
        TreeNode node = model->nodes[i];
        if (node.feature > model->feature_count ||
            (size_t)node.child + (node.feature < model->feature_count) >= model->node_count)
            return false;
    }
    return model->label.name && model->feature_count > 0 && (model->kind == MODEL_FOREST) == (model->tree_count > 0);
}

bool model_rows_read(Model *model, const Field *columns, size_t width, Source *source, Error *error) {
    if (width != MODEL_ROWS_WIDTH)
        return refuse(error);
    model->label.type = type_copy(model->pool, columns[LABEL].type);
    const Field *expected = model_rows_columns(model);
    for (size_t i = 0; i < width; i++)
        if (!type_equal(columns[i].type, expected[i].type))
            return refuse(error);
    for (size_t rows; source->next(source, &rows, error);) {
        if (rows == 0)
            return is_sound(model) || refuse(error);
        Vector vectors[MODEL_ROWS_WIDTH];
        for (size_t i = 0; i < width; i++)
            if (!source->read(source, i, NULL, rows, &vectors[i], error))
                return false;
        for (size_t row = 0; row < rows; row++)
            if (!take_row(model, vectors, row, error))
                return false;
    }
    return false;
}
