/* The functions that involve a time zone or a date pattern. */
#include "column/calendar.h"
#include "column/parse.h"
#include "function/dates.h"
#include "function/divide.h"
#include "function/kernel.h"
#include "function/time_pattern.h"
#include "function/time_steps.h"

#include <glib.h>

static const Range CALENDAR_SECONDS = {CALENDAR_FIRST_DAY * SECONDS_PER_DAY,
                                       (CALENDAR_LAST_DAY + 1) * SECONDS_PER_DAY - 1};

/* What a kernel keeps from row to row. */
typedef struct Clock {
    Zone *local;
    ZoneSpan span; /* of the local zone */
    int32_t this_year;
    Pool *pool;        /* for the patterns or zones that an argument has named */
    GHashTable *named; /* from the name to the object */
    Text latest_name;
    const void *latest;
} Clock;

static void forget_names(void *object) {
    Clock *clock = object;
    g_clear_pointer(&clock->pool, pool_destroy);
}

static Clock *start_clock(Call *call) {
    Clock *clock = call->state = pool_adopt(call->pool, pool_new(call->pool, Clock), forget_names);
    clock->local = zone_open_local(call->pool, call->environment);
    clock->span = ZONE_NO_SPAN;
    clock->this_year = calendar_date(floor_divide(call->environment->now, MICROSECONDS_PER_DAY)).year;
    return clock;
}

static inline Clock *clock_of(Call *call) {
    return LIKELY(call->state) ? call->state : start_clock(call);
}

typedef const void *Opener(Pool *pool, Text name, Error *error);

static const void *open_named(Clock *clock, Opener *open, Text name, Error *error) {
    enum { MOST_NAMES = 1000 };
    if (clock->latest && text_equal(name, clock->latest_name))
        return clock->latest;
    clock->latest = NULL;
    if (!clock->pool || g_hash_table_size(clock->named) >= MOST_NAMES) {
        forget_names(clock);
        clock->pool = pool_create();
        clock->named = pool_adopt(clock->pool, g_hash_table_new(g_bytes_hash, g_bytes_equal),
                                  (void (*)(void *))g_hash_table_unref);
    }
    g_autoptr(GBytes) wanted = g_bytes_new_static(name.data, name.length);
    void *key = NULL;
    void *object = NULL;
    if (!g_hash_table_lookup_extended(clock->named, wanted, &key, &object)) {
        if (!(object = (void *)open(clock->pool, name, error)))
            return NULL;
        key = pool_adopt(clock->pool, g_bytes_new(name.data, name.length), (void (*)(void *))g_bytes_unref);
        g_hash_table_insert(clock->named, key, object);
    }
    clock->latest_name = (Text){g_bytes_get_data(key, NULL), name.length};
    return clock->latest = object;
}

static const void *open_pattern(Pool *pool, Text name, Error *error) {
    return time_pattern_compile(pool, name, error);
}

static const void *open_zone(Pool *pool, Text name, Error *error) {
    const Zone *zone = zone_open(pool, name);
    if (!zone) {
        error_set(error, "unknown time zone '%.*s'", (int)MIN(name.length, 60), name.data);
        error_hint(error, "Use a name such as Asia/Shanghai or UTC, or an offset such as GMT+8.");
    }
    return zone;
}

/* The pattern is the second argument. If it is absent or constant, it is the binding's `data`. */
static BIND(bind_pattern) {
    if (!kernel_bind(binding, environment, pool, error))
        return false;
    const Value *text =
        binding->count > 1 ? coerce_constant(binding, 1, pool) : &(Value){.text = text_of(TIME_PATTERN_DEFAULT)};
    if (!text || text->is_null)
        return true;
    binding->absorbed = binding->count - 1;
    binding->data = time_pattern_compile(pool, text->text, error);
    return binding->data != NULL;
}

static inline const TimePattern *pattern_at(Call *call, const Vector *arguments, size_t row, Error *error) {
    return call->binding->data ? call->binding->data
                               : open_named(clock_of(call), open_pattern, arguments[1].texts[row], error);
}

static inline bool format_time(const TimePattern *pattern, int64_t wall, Zone *zone, int64_t utc, Value *value,
                               Arena *arena, Error *error) {
    char *out = arena_reserve(arena, pattern->bound, error);
    if (!out)
        return false;
    value->text = (Text){out, (size_t)(time_pattern_format(pattern, wall, zone, utc, out) - out)};
    arena_commit(arena, value->text.length);
    return true;
}

/* False if the wall clock is outside the calendar. */
static inline bool to_wall(Zone *zone, ZoneSpan *span, int64_t utc, int64_t *wall) {
    *wall = (int64_t)((uint64_t)utc + (uint64_t)zone_offset(zone, span, utc));
    return range_within((Range){*wall, *wall}, CALENDAR_SECONDS);
}

/* A day inside the latest span, a wall clock's time has just one reading. */
static inline int64_t to_utc(Clock *clock, int64_t wall) {
    int64_t utc = wall - clock->span.offset;
    if (UNLIKELY(utc - SECONDS_PER_DAY < clock->span.first || utc + SECONDS_PER_DAY > clock->span.last)) {
        utc = zone_to_utc(clock->local, wall);
        clock->span = zone_span(clock->local, utc);
    }
    return utc;
}

ROW_KERNEL(from_unixtime) {
    Clock *clock = clock_of(call);
    const TimePattern *pattern = pattern_at(call, arguments, row, error);
    int64_t utc = arguments[0].integers[row];
    int64_t wall = 0;
    if (!pattern)
        return false;
    return to_wall(clock->local, &clock->span, utc, &wall)
               ? format_time(pattern, wall * MICROSECONDS_PER_SECOND, clock->local, utc, value, arena, error)
               : kernel_null(value);
}

static inline bool format_wall(Call *call, const TimePattern *pattern, int64_t wall, Value *value, Arena *arena,
                               Error *error) {
    Zone *zone = pattern && pattern->has_zone ? clock_of(call)->local : NULL;
    int64_t utc = zone ? zone_to_utc(zone, floor_divide(wall, MICROSECONDS_PER_SECOND)) : 0;
    return pattern && format_time(pattern, wall, zone, utc, value, arena, error);
}

ROW_KERNEL(date_format) {
    const TimePattern *pattern = pattern_at(call, arguments, row, error);
    return format_wall(call, pattern, arguments[0].integers[row], value, arena, error);
}

ROW_KERNEL(add_months) {
    int64_t wall = arguments[0].integers[row];
    int64_t days = floor_divide(wall, MICROSECONDS_PER_DAY);
    if (!dates_add_months(&days, arguments[1].integers[row], true))
        return kernel_null(value);
    Text name = call->binding->count > 2 ? arguments[2].texts[row] : text_of("yyyy-MM-dd");
    return format_wall(call, open_named(clock_of(call), open_pattern, name, error),
                       days * MICROSECONDS_PER_DAY + floor_modulo(wall, MICROSECONDS_PER_DAY), value, arena, error);
}

ROW_KERNEL(string_to_seconds) {
    Clock *clock = clock_of(call);
    Text text = arguments[0].texts[row];
    ParsedTime time = {0};
    /* The default pattern is mostly met exactly, which the fixed parser reads several times as fast. */
    if (call->binding->count == 1 && text.length == strlen(TIME_PATTERN_DEFAULT) && text.data[10] == ' ' &&
        parse_timestamp(text, &time.wall) == PARSED_EXACT) {
        time.wall = floor_divide(time.wall, MICROSECONDS_PER_SECOND);
    } else {
        const TimePattern *pattern = pattern_at(call, arguments, row, error);
        if (!pattern || !time_pattern_parse(pattern, text, clock->this_year, &time))
            return pattern && kernel_null(value);
    }
    value->integer = time.has_offset ? time.wall - time.offset : to_utc(clock, time.wall);
    return true;
}

MAP_KERNEL(timestamp_to_seconds, integers,
           to_utc(clock_of(call), floor_divide(arguments[0].integers[row], MICROSECONDS_PER_SECOND)))
MAP_KERNEL(current_seconds, integers, floor_divide(call->environment->now, MICROSECONDS_PER_SECOND))

static BIND(bind_unix_timestamp) {
    if (binding->count > 0 && type_is_number(binding->arguments[0]))
        binding->arguments[0] = type_of(TYPE_STRING);
    if (binding->count > 0 && type_is_string(binding->arguments[0]))
        return bind_pattern(binding, environment, pool, error);
    binding->result = type_of(TYPE_BIGINT);
    binding->scalar = binding->count > 0 ? timestamp_to_seconds : current_seconds;
    return coerce_arguments(binding, "Ts", pool, error);
}

/* The row's `data` says whether the timestamp is in UTC. */
ROW_KERNEL(change_zone) {
    Zone *zone = (Zone *)open_named(clock_of(call), open_zone, arguments[1].texts[row], error);
    if (!zone)
        return false;
    int64_t timestamp = arguments[0].integers[row];
    int64_t seconds = floor_divide(timestamp, MICROSECONDS_PER_SECOND);
    bool is_utc = *(const bool *)call->binding->function->data;
    int64_t shift = is_utc ? zone_span(zone, seconds).offset : zone_to_utc(zone, seconds) - seconds;
    value->integer = timestamp + shift * MICROSECONDS_PER_SECOND;
    value->is_null = !calendar_holds_time(value->integer);
    return true;
}

static BIND(bind_change_zone) {
    if (type_is_number(binding->arguments[0]))
        binding->arguments[0] = type_of(TYPE_TIMESTAMP);
    binding->result = type_of(TYPE_TIMESTAMP);
    binding->scalar = change_zone;
    if (!coerce_arguments(binding, "Ts", pool, error))
        return false;
    const Value *name = coerce_constant(binding, 1, pool);
    return !name || name->is_null || open_zone(pool, name->text, error);
}

static int64_t wall_now(Call *call) {
    int64_t now = call->environment->now;
    int64_t offset = zone_span(clock_of(call)->local, floor_divide(now, MICROSECONDS_PER_SECOND)).offset;
    return now - floor_modulo(now, 1000) + offset * MICROSECONDS_PER_SECOND;
}

MAP_KERNEL(current_timestamp, integers, wall_now(call))
MAP_KERNEL(current_date, integers, floor_divide(wall_now(call), MICROSECONDS_PER_DAY))

#define PATTERN(bind, letters, result, kernel)                                                                         \
    bind, &(const Signature) {                                                                                         \
        letters, result, kernel, false                                                                                 \
    }

static const Function ROWS[] = {
    {"from_unixtime", FUNCTION_SCALAR, 0, 1, 2, PATTERN(bind_pattern, "is", TYPE_STRING, from_unixtime),
     "from_unixtime(seconds [, pattern])", "Seconds since 1970 as local time, by default as " TIME_PATTERN_DEFAULT "."},
    {"unix_timestamp", FUNCTION_SCALAR, 0, 0, 2, PATTERN(bind_unix_timestamp, "s", TYPE_BIGINT, string_to_seconds),
     "unix_timestamp([time [, pattern]])",
     "A local time, or now, in seconds since 1970. NULL if a string does not fit the pattern, by "
     "default " TIME_PATTERN_DEFAULT "."},
    {"to_unix_timestamp", FUNCTION_SCALAR, 0, 1, 2, PATTERN(bind_unix_timestamp, "s", TYPE_BIGINT, string_to_seconds),
     "to_unix_timestamp(time [, pattern])", "The same as unix_timestamp."},
    {"date_format", FUNCTION_SCALAR, 0, 2, 2, PATTERN(bind_pattern, "Ts", TYPE_STRING, date_format),
     "date_format(time, pattern)", "A date, timestamp or string as text in a pattern."},
    {"add_months", FUNCTION_SCALAR, 0, 2, 3, SIGNATURE("Tis", TYPE_STRING, add_months),
     "add_months(time, months [, pattern])",
     "The date so many months later, as a string. The last day of a month goes to the last day."},
    {"from_utc_timestamp", FUNCTION_SCALAR, 0, 2, 2, bind_change_zone, &(const bool){true},
     "from_utc_timestamp(time, zone)", "What the zone's clocks show at a time in UTC."},
    {"to_utc_timestamp", FUNCTION_SCALAR, 0, 2, 2, bind_change_zone, &(const bool){false},
     "to_utc_timestamp(time, zone)", "The time in UTC at which the zone's clocks show this one."},
    {"current_timestamp", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("", TYPE_TIMESTAMP, current_timestamp),
     "current_timestamp()", "The local time at the statement's start."},
    {"current_date", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("", TYPE_DATE, current_date), "current_date()",
     "The local date at the statement's start."},
};

FUNCTION_FAMILY(TIME_FUNCTIONS, "Time zones and date patterns", ROWS);

VECTORIZED static void add_offset(const int64_t *restrict seconds, size_t rows, int64_t offset, int64_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = (int64_t)((uint64_t)seconds[row] + (uint64_t)offset);
}

/* Most rows lie in the span of the row before, and a batch with no other takes one addition a row, or none in UTC. */
static KERNEL(wall_seconds) {
    Clock *clock = clock_of(call);
    const int64_t *seconds = arguments[0].integers;
    Range range = vector_range(arguments, rows);
    Range safe = {CALENDAR_SECONDS.min + SECONDS_PER_DAY, CALENDAR_SECONDS.max - SECONDS_PER_DAY};
    bool is_safe = range.min <= range.max && range_within(range, safe);
    ZoneSpan span = zone_span(clock->local, range.min);
    *result = (Vector){.integers = arguments[0].integers};
    if (is_safe && range.max <= span.last) {
        if (span.offset != 0 && !vector_allocate(result, call->binding->result, rows, arena, error))
            return false;
        if (span.offset != 0)
            add_offset(seconds, rows, span.offset, result->integers);
        kernel_set_range(result, range.min + span.offset, range.max + span.offset);
        return true;
    }
    if (!vector_allocate_nullable(result, call->binding->result, rows, arena, error))
        return false;
    int64_t *out = result->integers;
    uint8_t *nulls = result->nulls;
    for (size_t row = 0; row < rows; row++)
        if (UNLIKELY(!to_wall(clock->local, &span, seconds[row], &out[row])))
            nulls[row] = true;
    result->nulls = is_safe ? NULL : nulls;
    range = is_safe ? (Range){range.min - SECONDS_PER_DAY, range.max + SECONDS_PER_DAY} : CALENDAR_SECONDS;
    kernel_set_range(result, range.min, range.max);
    return true;
}

static KERNEL(count_periods) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    divide_by_constant(DIVISION_FLOOR, &arguments[0], rows, arguments[1].integers[0], result);
    return true;
}

static KERNEL(days_to_date) {
    *result = arguments[0];
    return true;
}

MAP_KERNEL(seconds_to_timestamp, integers, (int64_t)((uint64_t)arguments[0].integers[row] * MICROSECONDS_PER_SECOND))

static KERNEL(format_periods) {
    Vector times;
    if (!vector_allocate(&times, type_of(TYPE_TIMESTAMP), rows, arena, error))
        return false;
    int64_t period = time_pattern_period(call->binding->data) * MICROSECONDS_PER_SECOND;
    for (size_t row = 0; row < rows; row++)
        times.integers[row] = arguments[0].integers[row] * period;
    return date_format(call, &times, rows, result, arena, error);
}

#define STEP(name, count, ...)                                                                                         \
    { name, FUNCTION_SCALAR, 0, count, count, __VA_ARGS__, "", "" }

const Function TIME_STEP_WALL_SECONDS = STEP("wall_seconds", 1, CHEAP_SIGNATURE("*", TYPE_BIGINT, wall_seconds));
const Function TIME_STEP_PERIODS = STEP("count_periods", 2, CHEAP_SIGNATURE("*", TYPE_BIGINT, count_periods));
const Function TIME_STEP_DATE = STEP("days_to_date", 1, CHEAP_SIGNATURE("*", TYPE_DATE, days_to_date));
const Function TIME_STEP_TIMESTAMP =
    STEP("seconds_to_timestamp", 1, CHEAP_SIGNATURE("*", TYPE_TIMESTAMP, seconds_to_timestamp));
const Function TIME_STEP_FORMAT = STEP("format_periods", 2, PATTERN(bind_pattern, "*s", TYPE_STRING, format_periods));
