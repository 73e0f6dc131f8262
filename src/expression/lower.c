#include "expression/lower.h"

#include "column/calendar.h"
#include "function/cast.h"
#include "function/time_pattern.h"
#include "function/time_steps.h"

#include <glib.h>

typedef struct Lowering {
    const Builder *builder;
    const Expression *root;
} Lowering;

/* A rewrite only makes calls whose types are known to suit. */
static const Expression *apply(const Lowering *lowering, const Function *function, const Expression *const *arguments,
                               size_t count) {
    Error error;
    const Expression *call =
        expression_apply(lowering->builder, function, arguments, count, lowering->root->position, &error);
    g_assert(call);
    return call;
}

#define APPLY(lowering, function, ...)                                                                                 \
    apply(lowering, function, (const Expression *[]){__VA_ARGS__},                                                     \
          sizeof((const Expression *[]){__VA_ARGS__}) / sizeof(const Expression *))
#define CALL(lowering, name, ...) APPLY(lowering, function_find(name), __VA_ARGS__)

static const Expression *cast_to(const Lowering *lowering, const Expression *value, TypeId id) {
    Error error;
    return expression_cast(lowering->builder, value, type_of(id), &error);
}

static const Expression *bigint(const Lowering *lowering, int64_t integer) {
    return expression_constant(lowering->builder, type_of(TYPE_BIGINT), (Value){.integer = integer});
}

static const Expression *null_result(const Lowering *lowering) {
    return expression_constant(lowering->builder, lowering->root->type, VALUE_NULL);
}

static const Expression **copy_arguments(const Lowering *lowering, size_t room) {
    const Expression **arguments = pool_array(lowering->builder->pool, const Expression *, room);
    return memcpy(arguments, lowering->root->arguments, lowering->root->count * sizeof *arguments);
}

static const Expression *lower_case(const Lowering *lowering) {
    size_t count = lowering->root->count;
    if (count % 2 == 1)
        return NULL;
    const Expression **arguments = copy_arguments(lowering, count + 1);
    arguments[count] = null_result(lowering);
    return apply(lowering, lowering->root->binding->function, arguments, count + 1);
}

static const Expression *lower_in(const Lowering *lowering) {
    const Expression *in = lowering->root;
    if (in->binding->form != FORM_LOWERED)
        return NULL;
    const Expression **tests = copy_arguments(lowering, in->count);
    for (size_t i = 1; i < in->count; i++)
        tests[i] = CALL(lowering, "=", in->arguments[0], in->arguments[i]);
    return in->count == 2 ? tests[1] : apply(lowering, function_find("or"), tests + 1, in->count - 1);
}

/* `x = 1 OR x = 2 OR ...` is an IN. */
static const Expression *lower_or(const Lowering *lowering) {
    const Expression *any = lowering->root;
    for (size_t i = 0; i < any->count; i++) {
        const Expression *test = any->arguments[i];
        if (!expression_is_call(test, "=") || test->is_volatile || test->arguments[1]->kind != EXPRESSION_CONSTANT ||
            test->arguments[0]->type->id == TYPE_DECIMAL ||
            !expression_equal(test->arguments[0], any->arguments[0]->arguments[0]))
            return NULL;
    }
    const Expression **arguments = copy_arguments(lowering, any->count + 1);
    arguments[0] = any->arguments[0]->arguments[0];
    for (size_t i = 0; i < any->count; i++)
        arguments[i + 1] = any->arguments[i]->arguments[1];
    return apply(lowering, function_find("in"), arguments, any->count + 1);
}

static const Expression *lower_nullif(const Lowering *lowering) {
    const Expression *const *arguments = lowering->root->arguments;
    return CALL(lowering, "case", CALL(lowering, "=", arguments[0], arguments[1]), null_result(lowering), arguments[0]);
}

static const Expression *lower_nvl2(const Lowering *lowering) {
    const Expression *const *arguments = lowering->root->arguments;
    return CALL(lowering, "case", CALL(lowering, "isnull", arguments[0]), arguments[2], arguments[1]);
}

/* For a call whose whole work is the cast of its argument. */
static const Expression *lower_to_argument(const Lowering *lowering) {
    return lowering->root->arguments[0];
}

static bool is_known(const Expression *expression) {
    return expression->kind == EXPRESSION_CONSTANT && !expression->value.is_null;
}

static bool is_cast_to(const Expression *expression, TypeId id) {
    CastMode mode = CAST_LENIENT;
    return expression->kind == EXPRESSION_CALL && expression->type->id == id &&
           cast_mode_of(expression->binding, &mode);
}

static bool is_unixtime_in(const Expression *text, const char *pattern) {
    if (!expression_is_call(text, "from_unixtime"))
        return false;
    if (text->count == 1)
        return strcmp(pattern, TIME_PATTERN_DEFAULT) == 0;
    return is_known(text->arguments[1]) && text_equal(text->arguments[1]->value.text, text_of(pattern));
}

static const Expression *wall_seconds(const Lowering *lowering, const Expression *unixtime) {
    return APPLY(lowering, &TIME_STEP_WALL_SECONDS, unixtime->arguments[0]);
}

/* The seconds on the wall clock of a string or timestamp that from_unixtime() gave in full; else NULL. */
static const Expression *seconds_behind(const Lowering *lowering, const Expression *time) {
    time = is_cast_to(time, TYPE_TIMESTAMP) ? time->arguments[0] : time;
    return is_unixtime_in(time, TIME_PATTERN_DEFAULT) ? wall_seconds(lowering, time) : NULL;
}

static const Expression *count_periods(const Lowering *lowering, const Expression *amount, int64_t period) {
    return APPLY(lowering, &TIME_STEP_PERIODS, amount, bigint(lowering, period));
}

static const Expression *lower_cast(const Lowering *lowering) {
    const Expression *from = lowering->root->arguments[0];
    TypeId to = lowering->root->type->id;
    if (to != TYPE_DATE && to != TYPE_TIMESTAMP)
        return NULL;
    bool is_day = is_unixtime_in(from, "yyyy-MM-dd");
    const Expression *seconds = is_day ? wall_seconds(lowering, from) : seconds_behind(lowering, from);
    if (!seconds)
        return NULL;
    if (to == TYPE_TIMESTAMP && !is_day)
        return APPLY(lowering, &TIME_STEP_TIMESTAMP, seconds);
    return cast_to(lowering, APPLY(lowering, &TIME_STEP_DATE, count_periods(lowering, seconds, SECONDS_PER_DAY)), to);
}

static const Expression *lower_clock_field(const Lowering *lowering) {
    const Expression *seconds = seconds_behind(lowering, lowering->root->arguments[0]);
    if (!seconds)
        return NULL;
    const ClockField *field = lowering->root->binding->function->data;
    const Expression *within = CALL(lowering, "pmod", seconds, bigint(lowering, field->seconds * field->count));
    return cast_to(lowering, field->seconds == 1 ? within : count_periods(lowering, within, field->seconds), TYPE_INT);
}

/* Text that changes only once a period becomes a function of the period's number, which the evaluator then tabulates.
 */
static const Expression *lower_time_format(const Lowering *lowering) {
    const Expression *call = lowering->root;
    const TimePattern *pattern = call->binding->data;
    int64_t period = pattern ? time_pattern_period(pattern) : 0;
    if (period < 60)
        return NULL;
    const Expression *time = call->arguments[0];
    const Expression *seconds =
        time->type->id == TYPE_TIMESTAMP ? seconds_behind(lowering, time) : wall_seconds(lowering, call);
    const Expression *periods = seconds ? count_periods(lowering, seconds, period)
                                        : count_periods(lowering, time, period * MICROSECONDS_PER_SECOND);
    return APPLY(lowering, &TIME_STEP_FORMAT, periods, call->arguments[1]);
}

/* A part of from_unixtime()'s text that ends before the seconds is also a part of a shorter pattern's. */
static const Expression *lower_substring(const Lowering *lowering) {
    const Expression *const *arguments = lowering->root->arguments;
    if (lowering->root->count != 3 || !is_unixtime_in(arguments[0], TIME_PATTERN_DEFAULT))
        return NULL;
    for (size_t i = 1; i < 3; i++)
        if (!is_known(arguments[i]) || !type_is_integer(arguments[i]->type) ||
            (uint64_t)arguments[i]->value.integer > 16)
            return NULL;
    int64_t end = MAX(arguments[1]->value.integer, 1) + arguments[2]->value.integer - 1;
    if (end > 16)
        return NULL;
    Value pattern = {.text = {TIME_PATTERN_DEFAULT, end <= 10 ? 10 : end <= 13 ? 13 : 16}};
    const Expression *shorter = CALL(lowering, "from_unixtime", arguments[0]->arguments[0],
                                     expression_constant(lowering->builder, type_of(TYPE_STRING), pattern));
    return APPLY(lowering, lowering->root->binding->function, shorter, arguments[1], arguments[2]);
}

const Expression *lower_expression(const Builder *builder, const Expression *expression) {
    static const struct {
        const char *name;
        const Expression *(*lower)(const Lowering *lowering);
    } RULES[] = {
        {"case", lower_case},
        {"in", lower_in},
        {"or", lower_or},
        {"nullif", lower_nullif},
        {"nvl2", lower_nvl2},
        {"positive", lower_to_argument},
        {"to_date", lower_to_argument},
        {"cast", lower_cast},
        {"date", lower_cast},
        {"timestamp", lower_cast},
        {"hour", lower_clock_field},
        {"minute", lower_clock_field},
        {"second", lower_clock_field},
        {"from_unixtime", lower_time_format},
        {"date_format", lower_time_format},
        {"substr", lower_substring},
        {"substring", lower_substring},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (expression_is_call(expression, RULES[i].name))
            return RULES[i].lower(&(Lowering){builder, expression});
    return NULL;
}
