#include "learn/inputs.h"

#include "base/suggest.h"

static const Expression *find_column(const Builder *builder, const Feed *feed, const char *role, const char *name,
                                     Error *error) {
    const Expression *found = NULL;
    for (size_t i = 0; i < feed->width; i++) {
        if (strcmp(feed->columns[i].name, name) != 0)
            continue;
        if (found) {
            error_set(error, "the rows have two columns named %s", name);
            error_hint(error, "Give one of them an alias, or leave it out.");
            return NULL;
        }
        found = expression_column(builder, i, feed->columns[i].type);
    }
    if (found)
        return found;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < feed->width; i++)
        suggestion_offer(&suggestion, feed->columns[i].name);
    error_set(error, "the rows have no column %s, which is the model's %s", name, role);
    error_hint(error, "Columns are matched by name, so give it that name with AS.");
    suggestion_hint(&suggestion, error);
    return NULL;
}

static bool counts_as_number(const Type *type) {
    return type_is_number(type) || type->id == TYPE_BOOLEAN || type->id == TYPE_VOID;
}

static bool add(const Builder *builder, Inputs *inputs, const Expression *expression) {
    if (expression)
        pool_append(builder->pool, inputs->expressions, inputs->count, expression);
    return expression != NULL;
}

bool inputs_match(const Builder *builder, const Feed *feed, const Model *model, Inputs *inputs, Error *error) {
    *inputs = (Inputs){0};
    for (const Feature *feature = model->features; feature < model->features + model->feature_count; feature++) {
        const Expression *column = find_column(builder, feed, "feature", feature->name, error);
        if (!column)
            return false;
        const Type *type = column->type, *wanted = type_of(feature->categories ? TYPE_STRING : TYPE_DOUBLE);
        if (feature->categories ? !type_is_string(type) && type->id != TYPE_VOID : !counts_as_number(type)) {
            error_set(error, "feature %s is %s here, and was a %s in training", feature->name,
                      type_name(builder->pool, type), feature->categories ? "string" : "number");
            return error_hint(error, "Convert it with CAST(%s AS %s).", feature->name, type_id_name(wanted->id));
        }
        if (!add(builder, inputs, expression_cast(builder, column, wanted, error)))
            return false;
    }
    return true;
}

bool inputs_define(const Builder *builder, const Feed *feed, const char *label, Model *model, Inputs *inputs,
                   Error *error) {
    const Expression *labels = find_column(builder, feed, "label", label, error);
    if (!labels)
        return false;
    model->label = feed->columns[labels->column];
    for (size_t i = 0; i < feed->width; i++) {
        Field column = feed->columns[i];
        if (i == labels->column)
            continue;
        if (!counts_as_number(column.type) && !type_is_string(column.type)) {
            error_set(error, "feature %s is %s, and a model takes numbers, booleans and strings", column.name,
                      type_name(builder->pool, column.type));
            return error_hint(error, "Compute a number from it, or cast it to STRING to make it a category.");
        }
        model_add_feature(model, text_of(column.name), type_is_string(column.type));
    }
    if (model->feature_count == 0) {
        error_set(error, "the model has no features");
        return error_hint(error, "Every column of the query but %s is a feature.", label);
    }
    return inputs_match(builder, feed, model, inputs, error) && add(builder, inputs, labels);
}

bool inputs_add_label(const Builder *builder, const Feed *feed, const Model *model, Inputs *inputs, Error *error) {
    const Expression *labels = find_column(builder, feed, "label", model->label.name, error);
    bool ok = add(builder, inputs, labels);
    for (size_t i = 0; ok && i < 2; i++) {
        const Expression *sides[] = {labels, expression_constant(builder, model->label.type, model->classes[i])};
        ok = add(builder, inputs, expression_call(builder, "=", sides, 2, 0, error)) ||
             error_prefix(error, "label %s cannot be compared with the model's classes: ", model->label.name);
    }
    return ok;
}

VECTORIZED void inputs_fill_missing(const Vector *input, size_t rows, double stand_in, double *out) {
    const double *reals = input->reals;
    for (size_t row = 0; row < rows; row++)
        out[row] = isfinite(reals[row]) ? reals[row] : stand_in;
    for (size_t row = 0; input->nulls && row < rows; row++)
        out[row] = input->nulls[row] ? stand_in : out[row];
}
