#include "profile/scale.h"

#include "column/calendar.h"
#include "column/format.h"

enum { MOST_BINS = 60, MOST_WORD_DIGITS = 18 };

/* 2000-01-01, and the last second that 32 bits hold. */
static const double EARLIEST_EPOCH = 946684800;
static const double LATEST_EPOCH = INT32_MAX;

const Type *scale_type_of(const Type *type) {
    if (type->id == TYPE_DECIMAL && type->precision > MOST_WORD_DIGITS)
        return type_of(TYPE_DOUBLE);
    return type_is_number(type) || type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP ? type : NULL;
}

static bool is_real(const Scale *scale) {
    return type_layout(scale->type) == LAYOUT_REAL;
}

long double scale_position(const Scale *scale, int64_t key) {
    return is_real(scale) ? real_from_key(key) : (long double)key;
}

static int64_t rank_at(const Distribution *distribution, int percent) {
    return (int64_t)((Decimal)(distribution->total - 1) * percent / 100);
}

int64_t scale_key_at(const Distribution *distribution, int percent) {
    return distribution_key_at(distribution, rank_at(distribution, percent));
}

size_t scale_bucket_at(const Distribution *distribution, int percent) {
    size_t bucket = 0;
    while (distribution->buckets[bucket].count <= rank_at(distribution, percent))
        bucket++;
    return bucket;
}

int64_t scale_rows_in(const Distribution *distribution, size_t first, size_t end) {
    return (end > 0 ? distribution->buckets[end - 1].count : 0) -
           (first > 0 ? distribution->buckets[first - 1].count : 0);
}

Scale scale_of(const Type *type, bool is_whole, const Distribution *distribution) {
    Scale scale = {type, is_whole, 0};
    if (type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP) {
        scale.ticks_per_second = type->id == TYPE_DATE ? 1.0 / SECONDS_PER_DAY : MICROSECONDS_PER_SECOND;
    } else if (type->id != TYPE_DECIMAL) {
        long double low = scale_position(&scale, scale_key_at(distribution, 5));
        long double high = scale_position(&scale, scale_key_at(distribution, 95));
        for (int ticks = 1; ticks <= 1000; ticks *= 1000)
            if (low >= EARLIEST_EPOCH * ticks && high <= LATEST_EPOCH * ticks)
                scale.ticks_per_second = ticks;
    }
    return scale;
}

static const char *label_real(double real, Pool *pool) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    bool is_large = fabs(real) >= 1e6 && fabs(real) < 1e15;
    return pool_string(pool, g_ascii_formatd(digits, sizeof digits, is_large ? "%.0f" : "%.6g", real));
}

Point scale_point(const Scale *scale, int64_t key, Pool *pool) {
    Value value = {.integer = key};
    if (is_real(scale))
        value.real = scale->type->id == TYPE_FLOAT ? (float)real_from_key(key) : real_from_key(key);
    else if (scale->type->id == TYPE_DECIMAL)
        value.decimal = key;
    bool is_whole = scale->is_whole && fabs(value.real) < 0x1p53;
    const char *text = is_whole ? pool_printf(pool, "%.0f", value.real) : format_to_pool(pool, scale->type, value);
    Point point = {text, is_real(scale) && !is_whole ? label_real(value.real, pool) : text};
    if (scale->ticks_per_second >= 1) {
        long double time = floorl(scale_position(scale, key) / scale->ticks_per_second) * MICROSECONDS_PER_SECOND;
        if (fabsl(time) < 0x1p62 && calendar_holds_time((int64_t)time))
            point.label = format_to_pool(pool, type_of(TYPE_TIMESTAMP), (Value){.integer = (int64_t)time});
    }
    return point;
}

/* Widths of time follow the clock, so that a daily rhythm shows. Others are powers of two, as the buckets' are. */
static long double choose_width(const Scale *scale, long double span) {
    enum { HOUR = 3600, DAY = 24 * HOUR, MONTH = 2629746 };
    static const int SECONDS[] = {1,       2,       5,        15,       30,        60,        120,       300,
                                  900,     1800,    HOUR,     2 * HOUR, 3 * HOUR,  6 * HOUR,  12 * HOUR, DAY,
                                  2 * DAY, 7 * DAY, 14 * DAY, MONTH,    3 * MONTH, 6 * MONTH, 12 * MONTH};
    long double least = span / (MOST_BINS - 1);
    if (!is_real(scale) || scale->is_whole || span == 0)
        least = MAX(least, 1);
    for (size_t i = 0; scale->ticks_per_second > 0 && i < G_N_ELEMENTS(SECONDS); i++) {
        long double width = roundl(SECONDS[i] * (long double)scale->ticks_per_second);
        if (width >= least)
            return width;
    }
    return exp2l(ceill(log2l(least)));
}

static Bin make_bin(const Scale *scale, const Distribution *distribution, size_t first, size_t end, Pool *pool) {
    if (first == end)
        return (Bin){0};
    return (Bin){scale_point(scale, distribution->buckets[first].low, pool),
                 scale_point(scale, distribution->buckets[end - 1].high, pool), scale_rows_in(distribution, first, end),
                 false};
}

static void add_tail(const Scale *scale, const Distribution *distribution, size_t first, size_t end,
                     ColumnProfile *column, Pool *pool) {
    Bin bin = make_bin(scale, distribution, first, end, pool);
    bin.is_tail = true;
    if (first < end)
        pool_append(pool, column->bins, column->bin_count, bin);
}

/* A bin is a run of whole buckets, so its count is exact. A long tail would squeeze the rest into one bin, and so what
 * lies far from the middle nine tenths of the rows gets one bin to itself. */
static void draw_histogram(const Scale *scale, const Distribution *distribution, ColumnProfile *column, Pool *pool) {
    const QuantileBucket *buckets = distribution->buckets;
    size_t first = scale_bucket_at(distribution, 5);
    size_t end = scale_bucket_at(distribution, 95) + 1;
    long double low = scale_position(scale, buckets[first].low);
    long double high = scale_position(scale, buckets[end - 1].high);
    long double margin = high > low ? high - low : INFINITY;
    while (first > 0 && scale_position(scale, buckets[first - 1].low) >= low - margin)
        first--;
    while (end < distribution->count && scale_position(scale, buckets[end].low) <= high + margin)
        end++;
    low = scale_position(scale, buckets[first].low);
    long double width = choose_width(scale, scale_position(scale, buckets[end - 1].low) - low);
    long double origin = floorl(low / width);
    add_tail(scale, distribution, 0, first, column, pool);
    for (int bin = 0; first < end; bin++) {
        size_t next = first;
        while (next < end && floorl(scale_position(scale, buckets[next].low) / width) - origin <= bin)
            next++;
        pool_append(pool, column->bins, column->bin_count, make_bin(scale, distribution, first, next, pool));
        first = next;
    }
    add_tail(scale, distribution, end, distribution->count, column, pool);
}

void scale_describe(const Scale *scale, const Distribution *distribution, ColumnProfile *column, Pool *pool) {
    column->scale = scale->type;
    column->is_time = scale->ticks_per_second > 0;
    for (size_t i = 0; i < PROFILE_QUANTILE_COUNT; i++)
        column->quantiles[i] = scale_point(scale, scale_key_at(distribution, PROFILE_PERCENTS[i]), pool);
    column->min = column->quantiles[0];
    column->max = column->quantiles[PROFILE_QUANTILE_COUNT - 1];
    draw_histogram(scale, distribution, column, pool);
}
