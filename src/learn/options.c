#include "learn/options.h"

#include "base/suggest.h"
#include "column/decimal.h"
#include "column/format.h"
#include "column/nested.h"

#include <glib.h>
#include <inttypes.h>

enum { LINEAR = 1 << MODEL_LOGISTIC | 1 << MODEL_SVM, FOREST = 1 << MODEL_FOREST };

typedef enum Shape { SHAPE_KIND, SHAPE_COLUMN, SHAPE_FLAG, SHAPE_REAL, SHAPE_INTEGER, SHAPE_DRAW } Shape;

typedef struct Rule {
    const char *name;
    size_t offset;
    unsigned kinds;
    Shape shape;
    Range range; /* of an integer */
} Rule;

#define MEMBER(name) #name, offsetof(ModelOptions, name)

static const Rule RULES[] = {
    {"model_type", offsetof(ModelOptions, kind), LINEAR | FOREST, .shape = SHAPE_KIND},
    {"input_label_cols", offsetof(ModelOptions, label), LINEAR | FOREST, .shape = SHAPE_COLUMN},
    {MEMBER(auto_class_weights), LINEAR | FOREST, .shape = SHAPE_FLAG},
    {MEMBER(l2_reg), LINEAR, .shape = SHAPE_REAL},
    {MEMBER(max_iterations), LINEAR, SHAPE_INTEGER, {1, 1000000}},
    {MEMBER(num_trees), FOREST, SHAPE_INTEGER, {1, 100000}},
    {MEMBER(max_depth), FOREST, SHAPE_INTEGER, {1, 64}},
    {MEMBER(min_samples_leaf), FOREST, SHAPE_INTEGER, {1, INT32_MAX}},
    {MEMBER(max_features), FOREST, .shape = SHAPE_DRAW},
    {MEMBER(seed), FOREST, SHAPE_INTEGER, {INT64_MIN, INT64_MAX}},
};

static const ModelOptions DEFAULTS = {.kind = MODEL_KIND_COUNT,
                                      .label = "label",
                                      .l2_reg = 1,
                                      .max_iterations = 2000,
                                      .num_trees = 100,
                                      .max_depth = 10,
                                      .min_samples_leaf = 1};

static const char *const DRAW_NAMES[] = {[DRAW_SQUARE_ROOT] = "sqrt", [DRAW_LOGARITHM] = "log2"};

static const char KINDS_HINT[] = "Set model_type to 'logistic_reg', 'linear_svm' or 'random_forest_classifier'.";

bool constant_as_real(const Expression *constant, double *real) {
    const Type *type = constant->type;
    if (constant->value.is_null || !type_is_number(type))
        return false;
    *real = type->id == TYPE_DECIMAL ? decimal_to_double(constant->value.decimal, type->scale)
            : type_is_integer(type)  ? (double)constant->value.integer
                                     : constant->value.real;
    return true;
}

/* In lower case; "" for what is no string. */
static const char *word_of(Pool *pool, const Type *type, Value value) {
    if (value.is_null || !type_is_string(type) || value.text.length == 0)
        return "";
    return pool_adopt(pool, g_utf8_strdown(value.text.data, (gssize)value.text.length), g_free);
}

static bool parse_kind(const char *word, ModelKind *kind, Error *error) {
    for (*kind = 0; *kind < MODEL_KIND_COUNT; ++*kind)
        if (strcmp(word, model_kind_name(*kind)) == 0)
            return true;
    error_set(error, "unknown model_type '%s'", word);
    return error_hint(error, "%s", KINDS_HINT);
}

static bool parse_column(Pool *pool, const Expression *list, const char **name, Error *error) {
    *name = word_of(pool, list->type, list->value);
    if (list->type->id == TYPE_ARRAY && !list->value.is_null && nested_count(list->value.text) == 1) {
        const Type *item = list->type->fields[0].type;
        Text rest = list->value.text;
        *name = word_of(pool, item, nested_next(&rest, item));
    }
    return **name || error_set(error, "input_label_cols must name one column, as in ['label']");
}

static bool parse_draw(const char *word, const Expression *value, FeatureDraw *draw, Error *error) {
    for (draw->rule = 0; draw->rule < G_N_ELEMENTS(DRAW_NAMES); draw->rule++)
        if (strcmp(word, DRAW_NAMES[draw->rule]) == 0)
            return true;
    draw->rule = type_is_integer(value->type) ? DRAW_COUNT : DRAW_SHARE;
    return (constant_as_real(value, &draw->amount) && draw->amount > 0 &&
            (draw->rule == DRAW_COUNT || draw->amount <= 1)) ||
           error_set(error, "max_features must be 'sqrt', 'log2', a count from 1, or a share above 0.0 and up to 1.0");
}

static bool parse_value(Pool *pool, const Rule *rule, const Expression *constant, void *out, Error *error) {
    Value value = constant->value;
    switch (rule->shape) {
    case SHAPE_KIND:
        return parse_kind(word_of(pool, constant->type, value), out, error);
    case SHAPE_COLUMN:
        return parse_column(pool, constant, out, error);
    case SHAPE_FLAG:
        *(bool *)out = value.integer;
        return (constant->type->id == TYPE_BOOLEAN && !value.is_null) ||
               error_set(error, "%s must be true or false", rule->name);
    case SHAPE_REAL:
        return (constant_as_real(constant, out) && *(double *)out >= 0 && isfinite(*(double *)out)) ||
               error_set(error, "%s must be a number that is not negative", rule->name);
    case SHAPE_INTEGER:
        *(int64_t *)out = value.integer;
        return (type_is_integer(constant->type) && !value.is_null && value.integer >= rule->range.min &&
                value.integer <= rule->range.max) ||
               error_set(error, "%s must be an integer from %" PRId64 " to %" PRId64, rule->name, rule->range.min,
                         rule->range.max);
    default:
        return parse_draw(word_of(pool, constant->type, value), constant, out, error);
    }
}

static const Rule *find_rule(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    g_autoptr(GString) names = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
        if (strcmp(name, RULES[i].name) == 0)
            return &RULES[i];
        suggestion_offer(&suggestion, RULES[i].name);
        g_string_append_printf(names, "%s%s", i ? ", " : "", RULES[i].name);
    }
    error_set(error, "unknown option %s", name);
    error_hint(error, "The options are %s.", names->str);
    suggestion_hint(&suggestion, error);
    return NULL;
}

bool model_options_parse(Pool *pool, const GivenOption *given, size_t count, ModelOptions *options, Error *error) {
    *options = DEFAULTS;
    const GivenOption *used[G_N_ELEMENTS(RULES)] = {0};
    for (const GivenOption *option = given; option < given + count; option++) {
        const Rule *rule = find_rule(option->name, error);
        if (!rule || (used[rule - RULES] && !error_set(error, "option %s is given twice", rule->name)) ||
            !parse_value(pool, rule, option->value, (char *)options + rule->offset, error))
            return error_at(error, option->position);
        used[rule - RULES] = option;
    }
    if (options->kind == MODEL_KIND_COUNT) {
        error_set(error, "the model needs OPTIONS (model_type = ...)");
        return error_hint(error, "%s", KINDS_HINT);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
        if (used[i] && !(RULES[i].kinds & 1U << options->kind)) {
            error_set(error, "%s has no option %s", model_kind_name(options->kind), RULES[i].name);
            error_hint(error, "It is for %s.", RULES[i].kinds == FOREST ? "forests" : "the linear models");
            return error_at(error, used[i]->position);
        }
    }
    return true;
}

static const char *real_text(Pool *pool, double real) {
    return format_to_pool(pool, type_of(TYPE_DOUBLE), (Value){.real = real});
}

static const char *value_text(Pool *pool, Shape shape, const void *value) {
    const FeatureDraw *draw = value;
    switch (shape) {
    case SHAPE_KIND:
        return model_kind_name(*(const ModelKind *)value);
    case SHAPE_COLUMN:
        return *(const char *const *)value;
    case SHAPE_FLAG:
        return *(const bool *)value ? "true" : "false";
    case SHAPE_REAL:
        return real_text(pool, *(const double *)value);
    case SHAPE_INTEGER:
        return pool_printf(pool, "%" PRId64, *(const int64_t *)value);
    default:
        return draw->rule == DRAW_COUNT   ? pool_printf(pool, "%.0f", draw->amount)
               : draw->rule == DRAW_SHARE ? real_text(pool, draw->amount)
                                          : DRAW_NAMES[draw->rule];
    }
}

void model_options_visit(Pool *pool, const ModelOptions *options,
                         void (*visit)(void *context, const char *name, const char *value), void *context) {
    for (const Rule *rule = RULES; rule < RULES + G_N_ELEMENTS(RULES); rule++)
        if (rule->kinds & 1U << options->kind)
            visit(context, rule->name, value_text(pool, rule->shape, (const char *)options + rule->offset));
}

size_t model_options_features_per_node(const ModelOptions *options, size_t feature_count) {
    double all = (double)feature_count, amount = options->max_features.amount;
    double counts[] = {[DRAW_SQUARE_ROOT] = sqrt(all),
                       [DRAW_LOGARITHM] = log2(all),
                       [DRAW_SHARE] = amount * all,
                       [DRAW_COUNT] = amount};
    return (size_t)CLAMP(counts[options->max_features.rule], 1, all);
}
