/* The fields of dates and times, and arithmetic on the calendar. */
#include "function/dates.h"

#include "column/calendar.h"
#include "column/format.h"
#include "column/parse.h"
#include "function/kernel.h"
#include "function/rounding.h"
#include "function/time_pattern.h"
#include "function/time_steps.h"

#include <glib.h>

static bool ends_month(CivilDate date) {
    return date.day == calendar_month_length(date.year, date.month);
}

static int64_t month_number(CivilDate date) {
    return date.year * INT64_C(12) + date.month - 1;
}

bool dates_add_months(int64_t *days, int64_t months, bool keeps_end) {
    CivilDate old = calendar_date(*days);
    if (__builtin_add_overflow(month_number(old), months, &months) || months < 0 || months >= 10000 * 12)
        return false;
    CivilDate moved = {(int32_t)(months / 12), (int32_t)(months % 12) + 1, 0};
    int32_t length = calendar_month_length(moved.year, moved.month);
    moved.day = keeps_end && ends_month(old) ? length : MIN(old.day, length);
    *days = calendar_days(moved);
    return true;
}

/* A week belongs to the year of its Thursday. */
static inline int64_t iso_week(int64_t days) {
    int64_t thursday = days - calendar_weekday(days) + 3;
    return (thursday - calendar_days((CivilDate){calendar_date(thursday).year, 1, 1})) / 7 + 1;
}

/* Defines the kernel of a field from `least` to `most`, which `expression` computes from `days`. */
#define DATE_FIELD(name, least, most, expression)                                                                      \
    VECTORIZED static KERNEL(name) {                                                                                   \
        if (!vector_allocate(result, call->binding->result, rows, arena, error))                                       \
            return false;                                                                                              \
        const int64_t *dates = arguments[0].integers;                                                                  \
        int64_t *restrict out = result->integers;                                                                      \
        for (size_t row = 0; row < rows; row++) {                                                                      \
            int64_t days = (int32_t)dates[row];                                                                        \
            out[row] = (expression);                                                                                   \
        }                                                                                                              \
        kernel_set_range(result, least, most);                                                                         \
        return true;                                                                                                   \
    }

DATE_FIELD(date_year, 0, 9999, calendar_date(days).year)
DATE_FIELD(date_quarter, 1, 4, (calendar_date(days).month + 2) / 3)
DATE_FIELD(date_month, 1, 12, calendar_date(days).month)
DATE_FIELD(date_day, 1, 31, calendar_date(days).day)
DATE_FIELD(date_week, 1, 53, iso_week(days))
DATE_FIELD(date_weekday, 1, 7, calendar_weekday(days + 1) + 1)
DATE_FIELD(date_day_of_year, 1, 366, days - calendar_days((CivilDate){calendar_date(days).year, 1, 1}) + 1)

/* The row's `data` is a ClockField, here in months or seconds. A count of 0 does not wrap. */
static int64_t interval_field(const ClockField *field, int64_t amount) {
    return field->count ? amount / field->seconds % field->count : amount / field->seconds;
}

MAP_KERNEL(interval_part, integers,
           interval_field(call->binding->data,
                          arguments[0].integers[row] /
                              (arguments[0].type->id == TYPE_INTERVAL_TIME ? MICROSECONDS_PER_SECOND : 1)))

/* A field of dates that intervals of one type have too. */
typedef struct SharedField {
    Signature of_date;
    TypeId interval;
    ClockField of_interval;
} SharedField;

static BIND(bind_shared_field) {
    const SharedField *field = binding->function->data;
    if (binding->arguments[0]->id != field->interval)
        return kernel_bind(binding, environment, pool, error);
    binding->result = type_of(TYPE_BIGINT);
    binding->scalar = interval_part;
    binding->data = &field->of_interval;
    return true;
}

static inline int64_t clock_field(const ClockField *field, int64_t timestamp) {
    uint32_t second = (uint32_t)((uint64_t)floor_modulo(timestamp, MICROSECONDS_PER_DAY) / MICROSECONDS_PER_SECOND);
    return field->seconds == 3600 ? second / 3600 : (field->seconds == 60 ? second / 60 : second) % 60;
}

static KERNEL(timestamp_clock) {
    ClockField field = *(const ClockField *)call->binding->data;
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    const int64_t *timestamps = arguments[0].integers;
    int64_t *restrict out = result->integers;
    for (size_t row = 0; row < rows; row++)
        out[row] = clock_field(&field, timestamps[row]);
    kernel_set_range(result, 0, field.count - 1);
    return true;
}

/* A string may also be a time of day alone. */
ROW_KERNEL(string_clock) {
    Text text = parse_trim(arguments[0].texts[row]);
    int64_t timestamp = 0;
    if (parse_loose_timestamp(text, &timestamp) > PARSED_INEXACT &&
        parse_time_of_day(text, &timestamp) > PARSED_INEXACT)
        return kernel_null(value);
    value->integer = clock_field(call->binding->data, timestamp);
    return true;
}

static BIND(bind_clock_field) {
    bool is_string = type_is_string(binding->arguments[0]);
    bool is_interval = binding->arguments[0]->id == TYPE_INTERVAL_TIME;
    binding->result = type_of(TYPE_INT);
    binding->data = binding->function->data;
    binding->scalar = is_string ? string_clock : is_interval ? interval_part : timestamp_clock;
    binding->is_cheap = !is_string;
    return is_string || is_interval || coerce_arguments(binding, "T", pool, error);
}

static BIND(bind_to_date) {
    binding->form = FORM_LOWERED;
    binding->result = type_of(TYPE_DATE);
    return coerce_arguments(binding, "D", pool, error);
}

ROW_KERNEL(add_days) {
    value->is_null = __builtin_add_overflow(arguments[0].integers[row], arguments[1].integers[row], &value->integer) ||
                     !calendar_holds_day(value->integer);
    return true;
}

ROW_KERNEL(subtract_days) {
    value->is_null = __builtin_sub_overflow(arguments[0].integers[row], arguments[1].integers[row], &value->integer) ||
                     !calendar_holds_day(value->integer);
    return true;
}

MAP_KERNEL(days_between, integers,
           (int64_t)((uint64_t)arguments[0].integers[row] - (uint64_t)arguments[1].integers[row]))

/* Hive gives several functions' dates as strings. */
static bool date_as_string(int64_t days, Value *value, Arena *arena, Error *error) {
    if (!calendar_holds_day(days))
        return kernel_null(value);
    char *out = arena_reserve(arena, FORMAT_SCALAR_BYTES, error);
    if (!out)
        return false;
    value->text = (Text){out, (size_t)(format_date(out, days) - out)};
    arena_commit(arena, value->text.length);
    return true;
}

ROW_KERNEL(last_day) {
    CivilDate date = calendar_date(arguments[0].integers[row]);
    date.day = calendar_month_length(date.year, date.month);
    return date_as_string(calendar_days(date), value, arena, error);
}

static bool starts_word(Text text, const char *word) {
    return text.length <= strlen(word) && g_ascii_strncasecmp(text.data, word, text.length) == 0;
}

ROW_KERNEL(next_day) {
    int64_t days = arguments[0].integers[row];
    Text name = arguments[1].texts[row];
    for (int64_t weekday = 0; weekday < 7 && name.length >= 2; weekday++)
        if (starts_word(name, WEEKDAY_NAMES[weekday]))
            return date_as_string(days + 1 + floor_modulo(weekday - calendar_weekday(days + 1), 7), value, arena,
                                  error);
    return kernel_null(value);
}

ROW_KERNEL(months_between) {
    CivilDate dates[2];
    int64_t seconds[2];
    for (size_t i = 0; i < 2; i++) {
        int64_t second = floor_divide(arguments[i].integers[row], MICROSECONDS_PER_SECOND);
        dates[i] = calendar_date(floor_divide(second, SECONDS_PER_DAY));
        seconds[i] = dates[i].day * SECONDS_PER_DAY + floor_modulo(second, SECONDS_PER_DAY);
    }
    value->real = (double)(month_number(dates[0]) - month_number(dates[1]));
    if (dates[0].day == dates[1].day || (ends_month(dates[0]) && ends_month(dates[1])))
        return true;
    value->real += (double)(seconds[0] - seconds[1]) / (31 * SECONDS_PER_DAY);
    if (call->binding->count == 2 || arguments[2].integers[row])
        value->real = round(value->real * 1e8) / 1e8;
    return true;
}

/* A unit has either a number of months or a fixed length. */
typedef struct Unit {
    const char *name;
    int32_t months;
    int64_t microseconds;
} Unit;

static const Unit *find_unit(Text name) {
    static const Unit UNITS[] = {
        {"year", 12, 0},
        {"yyyy", 12, 0},
        {"yy", 12, 0},
        {"quarter", 3, 0},
        {"q", 3, 0},
        {"month", 1, 0},
        {"mon", 1, 0},
        {"mm", 1, 0},
        {"week", 0, 7 * MICROSECONDS_PER_DAY},
        {"day", 0, MICROSECONDS_PER_DAY},
        {"dd", 0, MICROSECONDS_PER_DAY},
        {"hour", 0, MICROSECONDS_PER_HOUR},
        {"minute", 0, MICROSECONDS_PER_MINUTE},
        {"second", 0, MICROSECONDS_PER_SECOND},
        {"millisecond", 0, 1000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (name.length == strlen(UNITS[i].name) && starts_word(name, UNITS[i].name))
            return &UNITS[i];
    return NULL;
}

/* The binding's `data` is the unit, if it is constant. */
static inline bool truncate_time(const Call *call, Text name, int64_t *timestamp) {
    const int64_t monday = -3 * MICROSECONDS_PER_DAY;
    const Unit *unit = call->binding->data ? call->binding->data : find_unit(name);
    if (!unit)
        return false;
    if (unit->months == 0) {
        *timestamp -= floor_modulo(*timestamp - monday, unit->microseconds);
        return calendar_holds_time(*timestamp);
    }
    CivilDate date = calendar_date(floor_divide(*timestamp, MICROSECONDS_PER_DAY));
    *timestamp =
        calendar_days((CivilDate){date.year, date.month - (date.month - 1) % unit->months, 1}) * MICROSECONDS_PER_DAY;
    return true;
}

ROW_KERNEL(truncate_timestamp) {
    value->integer = arguments[1].integers[row];
    value->is_null = !truncate_time(call, arguments[0].texts[row], &value->integer);
    return true;
}

ROW_KERNEL(truncate_date) {
    int64_t timestamp = arguments[0].integers[row] * MICROSECONDS_PER_DAY;
    return truncate_time(call, arguments[1].texts[row], &timestamp)
               ? date_as_string(floor_divide(timestamp, MICROSECONDS_PER_DAY), value, arena, error)
               : kernel_null(value);
}

static BIND(bind_date_trunc) {
    if (!kernel_bind(binding, environment, pool, error))
        return false;
    const Value *name = coerce_constant(binding, 0, pool);
    if (!name || name->is_null || (binding->data = find_unit(name->text)))
        return true;
    error_set(error, "date_trunc has no unit '%.40s'", format_to_pool(pool, binding->arguments[0], *name));
    return error_hint(error,
                      "The first argument is year, quarter, month, week, day, hour, minute, second or millisecond.");
}

static BIND(bind_trunc) {
    if (binding->count == 1 || type_is_number(binding->arguments[0]) || type_is_number(binding->arguments[1]))
        return rounding_bind_trunc(binding, environment, pool, error);
    if (!kernel_bind(binding, environment, pool, error))
        return false;
    const Value *name = coerce_constant(binding, 1, pool);
    binding->data = name && !name->is_null ? find_unit(name->text) : NULL;
    return true;
}

#define FIELD(name, kernel, summary)                                                                                   \
    { name, FUNCTION_SCALAR, 0, 1, 1, CHEAP_SIGNATURE("D", TYPE_INT, kernel), name "(date)", summary }
#define SHARED_FIELD(name, kernel, interval, unit, count, summary)                                                     \
    {                                                                                                                  \
        name, FUNCTION_SCALAR, 0, 1, 1, bind_shared_field,                                                             \
            &(const SharedField){{"D", TYPE_INT, kernel, true}, interval, {unit, count}}, name "(date)", summary       \
    }
#define CLOCK_FIELD(name, seconds, count, summary)                                                                     \
    { name, FUNCTION_SCALAR, 0, 1, 1, bind_clock_field, &(const ClockField){seconds, count}, name "(time)", summary }

static const Function ROWS[] = {
    {"to_date", FUNCTION_SCALAR, 0, 1, 1, bind_to_date, NULL, "to_date(time)", "The DATE of a timestamp or string."},
    SHARED_FIELD("year", date_year, TYPE_INTERVAL_MONTHS, 12, 0, "The year. Also the years of an interval."),
    FIELD("quarter", date_quarter, "The quarter, from 1 to 4."),
    SHARED_FIELD("month", date_month, TYPE_INTERVAL_MONTHS, 1, 12,
                 "The month, from 1 to 12. Also those of an interval."),
    SHARED_FIELD("day", date_day, TYPE_INTERVAL_TIME, SECONDS_PER_DAY, 0,
                 "The day of the month. Also the days of an interval."),
    FIELD("dayofmonth", date_day, "The day of the month."),
    FIELD("dayofweek", date_weekday, "1 for Sunday to 7 for Saturday."),
    FIELD("dayofyear", date_day_of_year, "The day of the year, from 1 to 366."),
    FIELD("weekofyear", date_week, "The ISO week, from 1 to 53. Weeks start on Monday."),
    CLOCK_FIELD("hour", 3600, 24, "The hour of a timestamp, a time of day or an interval."),
    CLOCK_FIELD("minute", 60, 60, "The minute of a timestamp, a time of day or an interval."),
    CLOCK_FIELD("second", 1, 60, "The whole second of a timestamp, a time of day or an interval."),
    {"date_add", FUNCTION_SCALAR, 0, 2, 2, CHEAP_SIGNATURE("Di", TYPE_DATE, add_days), "date_add(date, days)",
     "The DATE so many days later."},
    {"date_sub", FUNCTION_SCALAR, 0, 2, 2, CHEAP_SIGNATURE("Di", TYPE_DATE, subtract_days), "date_sub(date, days)",
     "The DATE so many days earlier."},
    {"datediff", FUNCTION_SCALAR, 0, 2, 2, CHEAP_SIGNATURE("D", TYPE_INT, days_between), "datediff(end, start)",
     "The days from one date to another, whatever the times of day."},
    {"months_between", FUNCTION_SCALAR, 0, 2, 3, SIGNATURE("TTb", TYPE_DOUBLE, months_between),
     "months_between(end, start [, round])",
     "The months from one time to another. Unless the days of the month match, the rest counts 31 days to a month, to "
     "eight places."},
    {"last_day", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("D", TYPE_STRING, last_day), "last_day(date)",
     "The last day of the month, as a string."},
    {"next_day", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("Ds", TYPE_STRING, next_day), "next_day(date, weekday)",
     "The first later date on a weekday such as 'MO', 'tue' or 'Friday', as a string."},
    {"trunc", FUNCTION_SCALAR, 0, 1, 2, bind_trunc, &(const Signature){"Ds", TYPE_STRING, truncate_date, false},
     "trunc(date, unit) or trunc(x [, places])",
     "The first day of the 'YEAR' or 'YY', 'QUARTER' or 'Q', 'MONTH' or 'MM', or 'WEEK', as a string. Or a number cut "
     "off "
     "after so many places."},
    {"date_trunc", FUNCTION_SCALAR, 0, 2, 2, bind_date_trunc,
     &(const Signature){"sT", TYPE_TIMESTAMP, truncate_timestamp, false}, "date_trunc(unit, time)",
     "The TIMESTAMP at which the 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second' starts."},
};

FUNCTION_FAMILY(DATE_FUNCTIONS, "Dates", ROWS);
