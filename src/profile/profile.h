/* What a table holds: a summary of each column, and findings in plain words.
 *
 * A profile depends on the rows alone, never on the number of ranks or the size of buffers. Memory does not grow with
 * the rows. docs/profile.md states the rules for top values and findings. */
#pragma once

#include "partition/runtime.h"
#include "plan/plan.h"
#include "profile/filter.h"
#include "sql/statement.h"

/* Of a longer value only this much is kept, though all of it tells it from others. */
enum { PROFILE_VALUE_BYTES = 1024 };

enum { PROFILE_TOP_COUNT = 12, PROFILE_SAMPLE_ROWS = 20, PROFILE_QUANTILE_COUNT = 7 };

/* From the least value to the greatest. */
static const int PROFILE_PERCENTS[PROFILE_QUANTILE_COUNT] = {0, 5, 25, 50, 75, 95, 100};

typedef struct TopValue {
    Text text; /* as Hive prints it; BINARY in hexadecimal */
    bool is_cut;
    uint64_t hash;
    int64_t rows;
} TopValue;

/* A value on a column's scale. */
typedef struct Point {
    const char *text;  /* exact, for filters */
    const char *label; /* for people: epoch times are written as dates */
} Point;

/* `rows` is exactly how many lie from `low` to `high`, which are values that occur. An empty bin has neither. */
typedef struct Bin {
    Point low;
    Point high;
    int64_t rows;
    bool is_tail; /* holds all that lies beyond the bins of equal width */
} Bin;

typedef struct ColumnProfile {
    const char *name;
    const Type *type;
    const Type *could_be; /* what all of a string column's values fit, but for empty ones; or NULL */
    int64_t nulls;
    int64_t empties;
    int64_t distinct; /* the empty string counts, and NULL does not */
    bool is_distinct_exact;

    /* The most frequent values that are neither NULL nor empty and have more than `floor` rows. Counts are exact. */
    size_t top_count;
    TopValue *top;
    int64_t floor;
    int64_t other; /* rows with any other value */

    Point min; /* both are NULL if there is no value, or no order */
    Point max;
    const Type *scale; /* the type of the points below; NULL if there are none */
    bool is_time;
    Point quantiles[PROFILE_QUANTILE_COUNT];
    size_t bin_count;
    Bin *bins;
} ColumnProfile;

/* In order of importance. */
typedef enum FindingKind { FINDING_DOMINANT_VALUE, FINDING_ORPHANS, FINDING_OUTLIERS } FindingKind;

typedef struct Finding {
    FindingKind kind;
    size_t column;
    Text value; /* the dominant value, the most frequent orphan, or the farthest outlier */
    int64_t rows;
    const char *text;
    Filter filter; /* picks its rows */
    double weight; /* orders the findings of one kind */
} Finding;

typedef struct Profile {
    int64_t rows;
    size_t width;
    ColumnProfile *columns;
    size_t finding_count;
    Finding *findings;
    size_t sample_rows;
    Value *sample; /* strings, row by row */
} Profile;

typedef struct ProfileOptions {
    bool wants_sample;
    bool skips_text_ranges; /* the least and greatest string, which are slow to find */
    /* If set, the profile has only this column, with up to `top_count` values, and no findings. */
    const char *column;
    size_t top_count;
} ProfileOptions;

typedef struct ProfileRequest {
    Runtime *runtime;
    const Environment *environment;
    Pool *pool;
    const AstStatement *syntax; /* an AST_PROFILE */
    ProfileOptions options;
    /* Collective. Each plan must see the same rows in `syntax->from`. */
    const Plan *(*plan)(void *context, const AstQuery *query, Error *error);
    void *context;
} ProfileRequest;

/* Collective. The profile belongs to the pool, and is filled in on rank 0 only. */
const Profile *profile_run(const ProfileRequest *request, Error *error);
