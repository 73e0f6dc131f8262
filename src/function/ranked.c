/* Aggregates that sort a whole group's rows at the end. */
#include "base/radix.h"
#include "column/calendar.h"
#include "function/aggregate.h"
#include "function/constants.h"

#include <glib.h>

/* Room to sort `count` entries in: twice as many. */
static RadixEntry *sorting_room(const Call *call, size_t count, Arena *arena, Error *error) {
    if (count <= INT32_MAX)
        return arena_scratch(arena, 2 * count * sizeof(RadixEntry), error);
    error_set(error, "%s() is limited to 2 billion rows in a group", call->binding->function->name);
    return NULL;
}

typedef struct Pair {
    int64_t x;
    int64_t y;
} Pair;

static UPDATE(pairs_update) {
    int64_t buffers[2][BATCH_ROWS];
    uint8_t buffer[BATCH_ROWS];
    const int64_t *x = aggregate_keys(&arguments[0], rows, buffers[0]);
    const int64_t *y = aggregate_keys(&arguments[1], rows, buffers[1]);
    const uint8_t *nulls = aggregate_nulls(arguments, 2, rows, buffer);
    for (size_t row = 0; row < rows; row++) {
        Gathered *pairs = gathered_state(states, sizeof *pairs, groups, row, rows);
        if (!(nulls && nulls[row]) && !gathered_append(pairs, &(Pair){x[row], y[row]}, sizeof(Pair), heap, error))
            return false;
    }
    return true;
}

static size_t end_of_ties(const RadixEntry *entries, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && entries[end].word == entries[first].word)
        end++;
    return end;
}

/* Ties from `first` to `end` share the mean of their ranks. Doubled, it is the integer first + end, and has the mean
 * `count`, so every sum is exact and does not depend on the order of the rows. */
FINISH_EACH(spearman_finish, Gathered) {
    const Pair *pairs = (const Pair *)state->bytes;
    size_t count = state->size / sizeof *pairs;
    RadixEntry *entries = sorting_room(call, count, arena, error);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++)
        entries[i] = (RadixEntry){radix_word(pairs[i].x), (uint32_t)i};
    radix_sort(entries, count, entries + count);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_ties(entries, first, count);
        for (size_t i = first; i < end; i++) {
            __builtin_prefetch(&pairs[entries[MIN(i + 16, count - 1)].row]);
            entries[i] = (RadixEntry){radix_word(pairs[entries[i].row].y), (uint32_t)(first + end)};
        }
    }
    radix_sort(entries, count, entries + count);
    Decimal xx = 0;
    Decimal yy = 0;
    Decimal xy = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_ties(entries, first, count);
        int64_t y = (int64_t)(first + end - count);
        for (size_t i = first; i < end; i++) {
            int64_t x = entries[i].row - (int64_t)count;
            xx += (Decimal)x * x;
            yy += (Decimal)y * y;
            xy += (Decimal)x * y;
        }
    }
    if (xx == 0 || yy == 0)
        return kernel_null(value);
    value->real = aggregate_correlation((double)xy, (double)xx, (double)yy);
    return true;
}

static BIND(bind_spearman) {
    static const AggregateKernel KERNEL = {sizeof(Gathered), pairs_update, gathered_save, gathered_merge,
                                           spearman_finish};
    for (size_t i = 0; i < 2; i++)
        if (type_layout(binding->arguments[i]) != LAYOUT_INTEGER && !coerce_argument(binding, i, 'd', pool, error))
            return false;
    return aggregate_bind(binding, &KERNEL, type_of(TYPE_BINARY), type_of(TYPE_DOUBLE));
}

enum { FUNNEL_FIRST_STEP = 2, FUNNEL_MOST_STEPS = 32 };

/* An event is a RadixEntry of its time and a bit for each step that it fits. */
static UPDATE(funnel_update) {
    uint32_t steps[BATCH_ROWS];
    memset(steps, 0, rows * sizeof *steps);
    for (size_t step = 0; FUNNEL_FIRST_STEP + step < call->binding->count; step++) {
        const Vector condition = arguments[FUNNEL_FIRST_STEP + step];
        for (size_t row = 0; row < rows; row++)
            steps[row] |= (uint32_t)(condition.integers[row] & !vector_is_null(&condition, row)) << step;
    }
    for (size_t row = 0; row < rows; row++) {
        Gathered *events = gathered_state(states, sizeof *events, groups, row, rows);
        RadixEntry event = {radix_word(arguments[1].integers[row]), steps[row]};
        if (steps[row] != 0 && !vector_is_null(&arguments[1], row) &&
            !gathered_append(events, &event, sizeof event, heap, error))
            return false;
    }
    return true;
}

FINISH_EACH(funnel_finish, Gathered) {
    uint64_t window = *(const uint64_t *)call->binding->data;
    size_t count = state->size / sizeof(RadixEntry);
    RadixEntry *events = sorting_room(call, count, arena, error);
    if (!events)
        return false;
    text_copy((char *)events, (Text){state->bytes, state->size});
    radix_sort(events, count, events + count);
    uint64_t starts[FUNNEL_MOST_STEPS]; /* of the latest chain that has reached each step */
    int reached = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_ties(events, first, count);
        uint64_t time = events[first].word;
        uint32_t steps = 0;
        for (size_t i = first; i < end; i++)
            steps |= events[i].row;
        for (; steps != 0; steps &= steps - 1) {
            int step = __builtin_ctz(steps);
            if (step > reached || (step > 0 && time - starts[step - 1] > window))
                continue;
            starts[step] = step == 0 ? time : starts[step - 1];
            reached += step == reached;
        }
    }
    value->integer = reached;
    return true;
}

/* In the units of the time argument. */
static bool read_window(Binding *binding, int64_t *window, Pool *pool, Error *error) {
    TypeId time = binding->arguments[1]->id;
    if (binding->arguments[0]->id != TYPE_INTERVAL_TIME) {
        if (!constants_read_integer(binding, 0, 0, INT64_MAX, window, pool, error))
            return false;
        if (time == TYPE_TIMESTAMP && __builtin_mul_overflow(*window, MICROSECONDS_PER_SECOND, window))
            *window = INT64_MAX;
        return true;
    }
    const Value *given = coerce_require_constant(binding, 0, pool, error);
    if (!given)
        return false;
    if (given->is_null || given->integer < 0 || (time != TYPE_TIMESTAMP && time != TYPE_DATE))
        return error_set(error,
                         "an interval for window_funnel() must not be negative, and needs dates or timestamps") ||
               error_hint(error, "For times that are numbers, give the window as a number in the same unit.");
    *window = given->integer / (time == TYPE_DATE ? MICROSECONDS_PER_DAY : 1);
    return true;
}

static BIND(bind_funnel) {
    static const AggregateKernel KERNEL = {sizeof(Gathered), funnel_update, gathered_save, gathered_merge,
                                           funnel_finish};
    const Type *time = binding->arguments[1];
    const char *letters = time->id == TYPE_DATE                                ? "*Db"
                          : time->id == TYPE_TIMESTAMP || type_is_string(time) ? "*Tb"
                                                                               : "*ib";
    int64_t *window = pool_new(pool, int64_t);
    binding->data = window;
    return coerce_arguments(binding, letters, pool, error) && read_window(binding, window, pool, error) &&
           aggregate_bind(binding, &KERNEL, type_of(TYPE_BINARY), type_of(TYPE_INT));
}

static const Function ROWS[] = {
    {"spearman", FUNCTION_AGGREGATE, 0, 2, 2, bind_spearman, NULL, "spearman(x, y)",
     "Spearman's rank correlation, in which ties share the mean of their ranks; NULL if either never varies."},
    {"window_funnel", FUNCTION_AGGREGATE, 0, 3, FUNNEL_FIRST_STEP + FUNNEL_MOST_STEPS, bind_funnel, NULL,
     "window_funnel(window, time, step, ...)",
     "How many of the conditions were met in turn, within the window of meeting the first. Steps may share a time. "
     "The window is an interval, or a number in the time's unit: seconds for a timestamp, days for a date."},
};

FUNCTION_FAMILY(RANKED_FUNCTIONS, "Rank correlation and funnels", ROWS);
