/* Values far outside the rest. They may be up to a twentieth of the rows on either side.
 *
 * Times come from a clock that ran for a while, so their body ends where they thin out. Numbers often have a long tail
 * by nature, so theirs ends only at a wide gap. */
#include "profile/findings.h"
#include "profile/words.h"

enum {
    THINNING = 30,      /* strays are at least this many times sparser than the middle of the times */
    STRAY_WIDTHS = 2,   /* strays count only if one lies this many times the width of the middle from the body */
    GAP_WIDTHS = 10,    /* the gap before stray numbers is this many times as wide as all that precedes it */
    FEWEST_BUCKETS = 8, /* fewer distinct values are codes, among which no distance means anything */
};

/* One side of a distribution, seen from its middle. */
typedef struct Side {
    const Scale *scale;
    const Distribution *distribution;
    int direction; /* 1 or -1 */
    size_t start;  /* the outermost bucket of the middle */
    size_t last;
    long double width; /* of the middle */
} Side;

static long double outer_edge(const Side *side, size_t bucket) {
    const QuantileBucket *at = &side->distribution->buckets[bucket];
    return side->direction * scale_position(side->scale, side->direction > 0 ? at->high : at->low);
}

static long double inner_edge(const Side *side, size_t bucket) {
    const QuantileBucket *at = &side->distribution->buckets[bucket];
    return side->direction * scale_position(side->scale, side->direction > 0 ? at->low : at->high);
}

/* The body is the stretch with the most rows after a charge for its length. */
static size_t end_of_times(const Side *side) {
    long double charge = (long double)side->distribution->total / side->width / THINNING;
    long double rows = 0;
    long double best_score = 0;
    size_t best = side->start;
    for (size_t bucket = side->start; bucket != side->last;) {
        bucket += (size_t)side->direction;
        rows += scale_rows_in(side->distribution, bucket, bucket + 1);
        long double score = rows - charge * (outer_edge(side, bucket) - outer_edge(side, side->start));
        if (score > best_score) {
            best_score = score;
            best = bucket;
        }
    }
    return best;
}

static size_t end_of_numbers(const Side *side) {
    size_t bucket = side->start;
    for (; bucket != side->last; bucket += (size_t)side->direction) {
        long double covered = side->width + outer_edge(side, bucket) - outer_edge(side, side->start);
        if (inner_edge(side, bucket + (size_t)side->direction) - outer_edge(side, bucket) > GAP_WIDTHS * covered)
            break;
    }
    return bucket;
}

static const char *describe_side(int64_t rows, const char *where, const char *extent, Point end, Pool *pool) {
    if (rows == 0)
        return NULL;
    return rows == 1 ? pool_printf(pool, "1 is %s, at %s", where, end.label)
                     : pool_printf(pool, "%s are %s, %s %s", words_number(pool, rows), where, extent, end.label);
}

static const char *describe(const Profile *profile, const ColumnProfile *column, Point low, Point high, int64_t below,
                            int64_t above, Pool *pool) {
    bool is_time = column->is_time;
    const char *lower =
        describe_side(below, is_time ? "earlier" : "lower", is_time ? "back to" : "down to", column->min, pool);
    const char *higher = describe_side(above, is_time ? "later" : "higher", "up to", column->max, pool);
    return pool_printf(pool, "%s has %s (%s) outside the rest, which runs from %s to %s%s: %s%s%s.",
                       words_brief(pool, text_of(column->name), SIZE_MAX), words_count(pool, below + above, "row"),
                       words_share(pool, below + above, profile->rows), low.label, high.label,
                       is_time && type_is_number(column->scale) ? " UTC" : "", lower ? lower : "",
                       lower && higher ? ", and " : "", higher ? higher : "");
}

void outliers_find(Profile *profile, size_t index, const Scale *scale, const Distribution *distribution, Pool *pool) {
    const ColumnProfile *column = &profile->columns[index];
    Side lower = {scale, distribution, -1, scale_bucket_at(distribution, 5), 0, 0};
    Side upper = {scale, distribution, 1, scale_bucket_at(distribution, 95), distribution->count - 1, 0};
    lower.width = upper.width = outer_edge(&upper, upper.start) + outer_edge(&lower, lower.start);
    if (upper.start - lower.start + 1 < (column->is_time ? 2 : FEWEST_BUCKETS))
        return;
    size_t first = column->is_time ? end_of_times(&lower) : end_of_numbers(&lower);
    size_t last = column->is_time ? end_of_times(&upper) : end_of_numbers(&upper);
    long double below = outer_edge(&lower, lower.last) - outer_edge(&lower, first);
    long double above = outer_edge(&upper, upper.last) - outer_edge(&upper, last);
    if (MAX(below, above) <= STRAY_WIDTHS * lower.width)
        return;
    Point low = scale_point(scale, distribution->buckets[first].low, pool);
    Point high = scale_point(scale, distribution->buckets[last].high, pool);
    int64_t rows_below = scale_rows_in(distribution, 0, first);
    int64_t rows_above = scale_rows_in(distribution, last + 1, distribution->count);
    Finding finding = {FINDING_OUTLIERS,
                       index,
                       text_of(below > above ? column->min.text : column->max.text),
                       rows_below + rows_above,
                       describe(profile, column, low, high, rows_below, rows_above, pool),
                       {FILTER_OUTSIDE, .column = {column->name, column->type}, .scale = scale->type,
                        .low = text_of(low.text), .high = text_of(high.text)},
                       column->is_time};
    pool_append(pool, profile->findings, profile->finding_count, finding);
}
