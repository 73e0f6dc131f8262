/* Variance, covariance, correlation and regression.
 *
 * Sums are taken about an origin among the data, which needs no division per row and keeps large offsets from
 * cancelling. The origin starts as the first value and moves to the mean now and then, in case that was an outlier. */
#include "function/fold.h"

#include <glib.h>

enum { CENTRING_ROWS = 1024 };

typedef struct STATE_OF_WORDS Spread {
    double origin;
    double sum;     /* of distances from the origin */
    double squares; /* of the same */
} Spread;

/* A state for one variable ends after `y`. The helpers' `paired` says which it is. */
typedef struct STATE_OF_WORDS Moments {
    int64_t count;
    Spread y;
    Spread x;
    double products;
} Moments;

typedef struct STATE_OF_WORDS SingleMoments {
    int64_t count;
    Spread y;
} SingleMoments;

static inline void move_origin(Spread *spread, double count, double origin) {
    double offset = spread->origin - origin;
    *spread =
        (Spread){origin, spread->sum + count * offset, spread->squares + offset * (2 * spread->sum + count * offset)};
}

TEMPLATE void move_origins(bool paired, Moments *moments, double y, double x) {
    double count = (double)moments->count;
    if (paired) {
        double y_offset = moments->y.origin - y;
        double x_offset = moments->x.origin - x;
        moments->products += y_offset * moments->x.sum + x_offset * (moments->y.sum + count * y_offset);
        move_origin(&moments->x, count, x);
    }
    move_origin(&moments->y, count, y);
}

static double mean_of(Spread spread, int64_t count) {
    return spread.origin + spread.sum / (double)count;
}

TEMPLATE void centre(bool paired, Moments *moments) {
    move_origins(paired, moments, mean_of(moments->y, moments->count),
                 paired ? mean_of(moments->x, moments->count) : 0);
}

static inline double spread_add(Spread *spread, bool is_first, double value) {
    if (UNLIKELY(is_first))
        spread->origin = value;
    double distance = value - spread->origin;
    spread->sum += distance;
    spread->squares += distance * distance;
    return distance;
}

/* The operand's values are y, and its parameter is the address of x. */
TEMPLATE void step(bool paired, Moments *moments, Operand operand, size_t row) {
    if (operand.nulls && operand.nulls[row])
        return;
    bool is_first = moments->count++ == 0;
    double y = spread_add(&moments->y, is_first, ((const double *)operand.values)[row]);
    if (paired)
        moments->products += y * spread_add(&moments->x, is_first, ((const double *)(uintptr_t)operand.parameter)[row]);
    if (UNLIKELY((uint64_t)moments->count % CENTRING_ROWS == 0))
        centre(paired, moments);
}

static size_t size_of(bool paired) {
    return paired ? sizeof(Moments) : sizeof(SingleMoments);
}

TEMPLATE Moments load(bool paired, const void *state) {
    Moments moments = {0};
    memcpy(&moments, state, size_of(paired));
    return moments;
}

TEMPLATE void run(bool paired, void *state, Operand operand, size_t first, size_t end) {
    Moments moments = load(paired, state);
    for (size_t row = first; row < end; row++)
        step(paired, &moments, operand, row);
    memcpy(state, &moments, size_of(paired));
}

TEMPLATE void absorb(bool paired, void *state, const void *other) {
    bool is_larger = ((const SingleMoments *)state)->count >= ((const SingleMoments *)other)->count;
    Moments large = load(paired, is_larger ? state : other);
    Moments small = load(paired, is_larger ? other : state);
    if (small.count > 0) {
        move_origins(paired, &small, large.y.origin, large.x.origin);
        large.count += small.count;
        large.y = (Spread){large.y.origin, large.y.sum + small.y.sum, large.y.squares + small.y.squares};
        large.x = (Spread){large.x.origin, large.x.sum + small.x.sum, large.x.squares + small.x.squares};
        large.products += small.products;
        if (large.count >= CENTRING_ROWS)
            centre(paired, &large);
    }
    memcpy(state, &large, size_of(paired));
}

#define MOMENTS_KERNELS(name, State, paired)                                                                           \
    static inline void name##_step(void *state, Operand operand, size_t row) {                                         \
        step(paired, state, operand, row);                                                                             \
    }                                                                                                                  \
    static void name##_run(void *state, const Operand *operand, size_t first, size_t end) {                            \
        run(paired, state, *operand, first, end);                                                                      \
    }                                                                                                                  \
    static void name##_absorb(void *state, const void *other) {                                                        \
        absorb(paired, state, other);                                                                                  \
    }                                                                                                                  \
    static UPDATE(name##_update) {                                                                                     \
        uint8_t buffer[BATCH_ROWS];                                                                                    \
        Operand operand = {arguments->values, aggregate_nulls(arguments, 1 + (paired), rows, buffer),                  \
                           (uintptr_t)arguments[paired].values};                                                       \
        return fold_rows((Fold){sizeof(State), name##_step, name##_run, name##_absorb}, states, groups, operand,       \
                         rows);                                                                                        \
    }                                                                                                                  \
    MERGE_WORDS(name##_merge, State, name##_absorb)

MOMENTS_KERNELS(single, SingleMoments, false)
MOMENTS_KERNELS(pair, Moments, true)

typedef enum Statistic {
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    COVAR_POP,
    COVAR_SAMP,
    CORR,
    REGR_COUNT,
    REGR_AVGX,
    REGR_AVGY,
    REGR_SXX,
    REGR_SYY,
    REGR_SXY,
    REGR_SLOPE,
    REGR_INTERCEPT,
    REGR_R2,
} Statistic;

/* The sum of squares about the mean. Rounding must not take it below 0. */
static double squares_of(Spread spread, double count) {
    double squares = spread.squares - spread.sum * spread.sum / count;
    return squares < 0 ? 0 : squares;
}

static Value real_if(bool is_defined, double real) {
    return (Value){.real = real, .is_null = !is_defined};
}

static Value compute(Statistic statistic, Moments moments) {
    if (statistic == REGR_COUNT)
        return (Value){.integer = moments.count};
    if (moments.count == 0)
        return VALUE_NULL;
    double n = (double)moments.count;
    double yy = squares_of(moments.y, n);
    double xx = squares_of(moments.x, n);
    double xy = moments.products - moments.x.sum * moments.y.sum / n;
    switch (statistic) {
    case VAR_POP:
        return real_if(true, yy / n);
    case VAR_SAMP:
        return real_if(n > 1, yy / (n - 1));
    case STDDEV_POP:
        return real_if(true, sqrt(yy / n));
    case STDDEV_SAMP:
        return real_if(n > 1, sqrt(yy / (n - 1)));
    case COVAR_POP:
        return real_if(true, xy / n);
    case COVAR_SAMP:
        return real_if(n > 1, xy / (n - 1));
    case CORR:
        return real_if(xx != 0 && yy != 0, aggregate_correlation(xy, xx, yy));
    case REGR_AVGX:
    case REGR_AVGY:
        return real_if(true, mean_of(statistic == REGR_AVGX ? moments.x : moments.y, moments.count));
    case REGR_SXX:
        return real_if(true, xx);
    case REGR_SYY:
        return real_if(true, yy);
    case REGR_SXY:
        return real_if(true, xy);
    case REGR_SLOPE:
        return real_if(xx != 0, xy / xx);
    case REGR_INTERCEPT:
        return real_if(xx != 0, mean_of(moments.y, moments.count) - xy / xx * mean_of(moments.x, moments.count));
    default:
        return real_if(xx != 0, yy == 0 ? 1 : xy / xx * xy / yy);
    }
}

FINISH_EACH(single_finish, SingleMoments) {
    *value = compute(*(const Statistic *)call->binding->function->data, load(false, state));
    return true;
}

FINISH_EACH(pair_finish, Moments) {
    *value = compute(*(const Statistic *)call->binding->function->data, *state);
    return true;
}

static BIND(bind_moments) {
    static const AggregateKernel SINGLE = {sizeof(SingleMoments), single_update, aggregate_save_words, single_merge,
                                           single_finish};
    static const AggregateKernel PAIR = {sizeof(Moments), pair_update, aggregate_save_words, pair_merge, pair_finish};
    const AggregateKernel *kernel = binding->count == 1 ? &SINGLE : &PAIR;
    bool is_count = *(const Statistic *)binding->function->data == REGR_COUNT;
    return coerce_arguments(binding, "d", pool, error) &&
           aggregate_bind_words(binding, kernel, kernel->state_size / sizeof(double) - 1,
                                type_of(is_count ? TYPE_BIGINT : TYPE_DOUBLE));
}

#define OF_ONE(name, statistic, summary)                                                                               \
    { name, FUNCTION_AGGREGATE, 0, 1, 1, bind_moments, &(const Statistic){statistic}, name "(x)", summary }
#define OF_TWO(name, statistic, summary)                                                                               \
    { name, FUNCTION_AGGREGATE, 0, 2, 2, bind_moments, &(const Statistic){statistic}, name "(y, x)", summary }

static const Function ROWS[] = {
    OF_ONE("var_pop", VAR_POP, "The population variance, which divides by the count."),
    OF_ONE("variance", VAR_POP, "The same as var_pop."),
    OF_ONE("var_samp", VAR_SAMP, "The sample variance, which divides by the count - 1; NULL for one value."),
    OF_ONE("stddev_pop", STDDEV_POP, "The square root of var_pop."),
    OF_ONE("stddev", STDDEV_POP, "The same as stddev_pop."),
    OF_ONE("std", STDDEV_POP, "The same as stddev_pop."),
    OF_ONE("stddev_samp", STDDEV_SAMP, "The square root of var_samp."),
    OF_TWO("covar_pop", COVAR_POP, "The population covariance of the pairs in which neither is NULL."),
    OF_TWO("covar_samp", COVAR_SAMP, "The sample covariance; NULL for one pair."),
    OF_TWO("corr", CORR, "Pearson's correlation; NULL if either never varies."),
    OF_TWO("regr_slope", REGR_SLOPE, "The slope of the least-squares line of y on x; NULL if x never varies."),
    OF_TWO("regr_intercept", REGR_INTERCEPT, "The y of the least-squares line where x is 0."),
    OF_TWO("regr_r2", REGR_R2, "The share of y's variance that the least-squares line explains."),
    OF_TWO("regr_count", REGR_COUNT, "The number of pairs in which neither is NULL."),
    OF_TWO("regr_avgx", REGR_AVGX, "The mean of x over the pairs in which neither is NULL."),
    OF_TWO("regr_avgy", REGR_AVGY, "The mean of y over the pairs in which neither is NULL."),
    OF_TWO("regr_sxx", REGR_SXX, "The sum over the pairs of x's squared distance from its mean."),
    OF_TWO("regr_syy", REGR_SYY, "The sum over the pairs of y's squared distance from its mean."),
    OF_TWO("regr_sxy", REGR_SXY, "The sum over the pairs of the product of both distances from their means."),
};

FUNCTION_FAMILY(MOMENT_FUNCTIONS, "Variance and regression", ROWS);
