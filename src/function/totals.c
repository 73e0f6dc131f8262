/* count, sum and avg. Integers and decimals are added exactly, so only the total can overflow, and in any order. */
#include "column/decimal.h"
#include "function/fold.h"

#include <glib.h>

typedef struct STATE_OF_WORDS Count {
    int64_t rows;
} Count;

static inline void count_step(void *state, Operand operand, size_t row) {
    ((Count *)state)->rows += (int64_t)(fold_mask(operand, row) & 1);
}

VECTORIZED static int64_t count_present(const Operand *operand, size_t first, size_t end) {
    uint32_t absent = 0;
    for (size_t row = first; operand->nulls && row < end; row++)
        absent += operand->nulls[row];
    return (int64_t)(end - first - absent);
}

static inline void count_run(void *state, const Operand *operand, size_t first, size_t end) {
    ((Count *)state)->rows += count_present(operand, first, end);
}

static inline void count_absorb(void *state, const void *other) {
    ((Count *)state)->rows += ((const Count *)other)->rows;
}

static bool count_rows(void *states, const uint32_t *groups, const uint8_t *skipped, size_t rows) {
    Fold fold = {sizeof(Count), count_step, count_run, count_absorb};
    return fold_rows(fold, states, groups, (Operand){.nulls = skipped}, rows);
}

static UPDATE(count_update) {
    uint8_t buffer[BATCH_ROWS];
    return count_rows(states, groups, aggregate_nulls(arguments, call->binding->count, rows, buffer), rows);
}

VECTORIZED static void mark_untrue(const Vector *truths, size_t rows, uint8_t *restrict untrue) {
    const int64_t *integers = truths->integers;
    const uint8_t *nulls = truths->nulls;
    for (size_t row = 0; row < rows; row++)
        untrue[row] = (uint8_t)((~integers[row] & 1) | (nulls ? nulls[row] : 0));
}

static UPDATE(count_if_update) {
    uint8_t untrue[BATCH_ROWS];
    mark_untrue(arguments, rows, untrue);
    return count_rows(states, groups, untrue, rows);
}

MERGE_WORDS(count_merge, Count, count_absorb)

static BIND(bind_count) {
    static const AggregateKernel KERNEL = {sizeof(Count), count_update, aggregate_save_words, count_merge,
                                           aggregate_save_words};
    return aggregate_bind_words(binding, &KERNEL, 0, type_of(TYPE_BIGINT));
}

static BIND(bind_count_if) {
    static const AggregateKernel KERNEL = {sizeof(Count), count_if_update, aggregate_save_words, count_merge,
                                           aggregate_save_words};
    return coerce_arguments(binding, "b", pool, error) &&
           aggregate_bind_words(binding, &KERNEL, 0, type_of(TYPE_BIGINT));
}

/* The total is low + (tally >> 1) * 2^64. The tally's lowest bit says that there was a value. */
typedef struct STATE_OF_WORDS IntegerSum {
    int64_t low;
    int64_t tally;
} IntegerSum;

typedef struct STATE_OF_WORDS IntegerMean {
    IntegerSum sum;
    Count count;
} IntegerMean;

static inline void integer_add(IntegerSum *sum, int64_t addend) {
    int64_t low;
    if (UNLIKELY(__builtin_add_overflow(sum->low, addend, &low)))
        sum->tally += addend < 0 ? -2 : 2;
    sum->low = low;
}

static inline void integer_sum_step(void *state, Operand operand, size_t row) {
    integer_add(state, (int64_t)fold_word(operand, row));
    ((IntegerSum *)state)->tally |= (int64_t)(fold_mask(operand, row) & 1);
}

static inline void integer_sum_absorb(void *state, const void *other) {
    IntegerSum *sum = state;
    const IntegerSum *more = other;
    integer_add(sum, more->low);
    sum->tally = (sum->tally + (more->tally & ~1)) | (more->tally & 1);
}

/* The halves of each integer are summed apart, which cannot overflow within a batch. */
VECTORIZED static Decimal add_integers(const Operand *operand, size_t first, size_t end) {
    const uint64_t bias = (uint64_t)1 << 63;
    uint64_t lows = 0;
    uint64_t highs = 0;
    for (size_t row = first; row < end; row++) {
        uint64_t biased = fold_word(*operand, row) ^ bias;
        lows += biased & UINT32_MAX;
        highs += biased >> 32;
    }
    return ((Decimal)highs << 32) + lows - (Decimal)(end - first) * bias;
}

static inline void integer_sum_run(void *state, const Operand *operand, size_t first, size_t end) {
    Decimal total = add_integers(operand, first, end);
    int64_t low = (int64_t)total;
    bool seen = operand->nulls ? memchr(operand->nulls + first, 0, end - first) != NULL : end > first;
    integer_sum_absorb(state, &(IntegerSum){low, 2 * (int64_t)((total - low) >> 64) + seen});
}

static UPDATE(integer_sum_update) {
    Fold fold = {sizeof(IntegerSum), integer_sum_step, integer_sum_run, integer_sum_absorb};
    return fold_rows(fold, states, groups, (Operand){arguments->values, arguments->nulls, 0}, rows);
}

MERGE_WORDS(integer_sum_merge, IntegerSum, integer_sum_absorb)

FINISH_EACH(integer_sum_finish, IntegerSum) {
    if (UNLIKELY(state->tally >> 1 != 0))
        return error_set(error, "integer overflow: the total of sum() does not fit a bigint") ||
               error_hint(error, "Cast the argument to DECIMAL(38,0) or DOUBLE.");
    *value = (Value){.integer = state->low, .is_null = state->tally == 0};
    return true;
}

static inline void integer_mean_step(void *state, Operand operand, size_t row) {
    integer_add(state, (int64_t)fold_word(operand, row));
    count_step(&((IntegerMean *)state)->count, operand, row);
}

static inline void integer_mean_run(void *state, const Operand *operand, size_t first, size_t end) {
    integer_sum_run(state, operand, first, end);
    count_run(&((IntegerMean *)state)->count, operand, first, end);
}

static inline void integer_mean_absorb(void *state, const void *other) {
    integer_sum_absorb(state, other);
    count_absorb(&((IntegerMean *)state)->count, &((const IntegerMean *)other)->count);
}

static UPDATE(integer_mean_update) {
    Fold fold = {sizeof(IntegerMean), integer_mean_step, integer_mean_run, integer_mean_absorb};
    return fold_rows(fold, states, groups, (Operand){arguments->values, arguments->nulls, 0}, rows);
}

MERGE_WORDS(integer_mean_merge, IntegerMean, integer_mean_absorb)

FINISH_EACH(integer_mean_finish, IntegerMean) {
    if (state->count.rows == 0)
        return kernel_null(value);
    value->real = (0x1p64 * (double)(state->sum.tally >> 1) + (double)state->sum.low) / (double)state->count.rows;
    return true;
}

typedef struct STATE_OF_WORDS RealSum {
    Count count;
    double total;
} RealSum;

static inline double real_or_zero(Operand operand, size_t row) {
    uint64_t bits = fold_word(operand, row);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline void real_step(void *state, Operand operand, size_t row) {
    count_step(state, operand, row);
    ((RealSum *)state)->total += real_or_zero(operand, row);
}

/* The compiler may not reorder additions of doubles, so the independent sums are spelt out. */
VECTORIZED static void real_run(void *state, const Operand *operand, size_t first, size_t end) {
    enum { LANES = 16 };
    double total = ((RealSum *)state)->total;
    size_t row = first;
    if (end - first >= 2 * LANES) {
        double lanes[LANES] = {0};
        for (; row + LANES <= end; row += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] += real_or_zero(*operand, row + lane);
        for (size_t lane = 0; lane < LANES; lane++)
            total += lanes[lane];
    }
    for (; row < end; row++)
        total += real_or_zero(*operand, row);
    ((RealSum *)state)->total = total;
    count_run(state, operand, first, end);
}

static inline void real_absorb(void *state, const void *other) {
    count_absorb(state, other);
    ((RealSum *)state)->total += ((const RealSum *)other)->total;
}

static UPDATE(real_update) {
    Fold fold = {sizeof(RealSum), real_step, real_run, real_absorb};
    return fold_rows(fold, states, groups, (Operand){arguments->values, arguments->nulls, 0}, rows);
}

MERGE_WORDS(real_merge, RealSum, real_absorb)

FINISH_EACH(real_sum_finish, RealSum) {
    *value = (Value){.real = state->total, .is_null = state->count.rows == 0};
    return true;
}

FINISH_EACH(real_mean_finish, RealSum) {
    if (state->count.rows == 0)
        return kernel_null(value);
    value->real = state->total / (double)state->count.rows;
    return true;
}

/* The total is low + carries * 2^128. */
typedef struct STATE_OF_WORDS DecimalSum {
    Decimal low;
    int64_t carries;
    Count count;
} DecimalSum;

static inline void decimal_accumulate(DecimalSum *sum, Decimal addend) {
    Decimal low;
    if (UNLIKELY(__builtin_add_overflow(sum->low, addend, &low)))
        sum->carries += addend < 0 ? -1 : 1;
    sum->low = low;
}

static inline void decimal_step(void *state, Operand operand, size_t row) {
    decimal_accumulate(state, ((const Decimal *)operand.values)[row] & (int64_t)fold_mask(operand, row));
    count_step(&((DecimalSum *)state)->count, operand, row);
}

static void decimal_run(void *state, const Operand *operand, size_t first, size_t end) {
    DecimalSum sum = *(DecimalSum *)state;
    for (size_t row = first; row < end; row++)
        decimal_step(&sum, *operand, row);
    *(DecimalSum *)state = sum;
}

static inline void decimal_absorb(void *state, const void *other) {
    DecimalSum *sum = state;
    const DecimalSum *more = other;
    decimal_accumulate(sum, more->low);
    sum->carries += more->carries;
    sum->count.rows += more->count.rows;
}

static UPDATE(decimal_update) {
    Fold fold = {sizeof(DecimalSum), decimal_step, decimal_run, decimal_absorb};
    return fold_rows(fold, states, groups, (Operand){arguments->values, arguments->nulls, 0}, rows);
}

MERGE_WORDS(decimal_merge, DecimalSum, decimal_absorb)

static bool decimal_overflow(const Call *call, Error *error) {
    return error_set(error, "decimal overflow: the total of %s() has too many digits", call->binding->function->name) ||
           error_hint(error, "Cast the argument to DOUBLE, or to a DECIMAL with more digits before the point.");
}

FINISH_EACH(decimal_sum_finish, DecimalSum) {
    *value = (Value){.decimal = state->low, .is_null = state->count.rows == 0};
    return (state->carries == 0 && decimal_fits(state->low, call->binding->result->precision)) ||
           decimal_overflow(call, error);
}

FINISH_EACH(decimal_mean_finish, DecimalSum) {
    if (state->count.rows == 0)
        return kernel_null(value);
    const Binding *binding = call->binding;
    return (state->carries == 0 && decimal_fits(state->low, DECIMAL_MAX_PRECISION) &&
            decimal_divide(state->low, binding->arguments[0]->scale, state->count.rows, 0, binding->result->scale,
                           &value->decimal)) ||
           decimal_overflow(call, error);
}

static bool coerce_addend(Binding *binding, Pool *pool, Error *error) {
    if (binding->arguments[0]->id == TYPE_BOOLEAN)
        return coerce_refuse(binding, 0, "a number", pool, error) ||
               error_hint(error, "count_if(condition) counts true rows, and CAST(condition AS INT) gives 1 or 0.");
    bool is_exact = type_is_integer(binding->arguments[0]) || binding->arguments[0]->id == TYPE_DECIMAL;
    return is_exact || coerce_arguments(binding, "d", pool, error);
}

static BIND(bind_sum) {
    static const AggregateKernel INTEGERS = {sizeof(IntegerSum), integer_sum_update, aggregate_save_words,
                                             integer_sum_merge, integer_sum_finish};
    static const AggregateKernel REALS = {sizeof(RealSum), real_update, aggregate_save_words, real_merge,
                                          real_sum_finish};
    static const AggregateKernel DECIMALS = {sizeof(DecimalSum), decimal_update, aggregate_save_words, decimal_merge,
                                             decimal_sum_finish};
    if (!coerce_addend(binding, pool, error))
        return false;
    const Type *type = binding->arguments[0];
    if (type_is_integer(type))
        return aggregate_bind_words(binding, &INTEGERS, 0, type_of(TYPE_BIGINT));
    if (type->id != TYPE_DECIMAL)
        return aggregate_bind_words(binding, &REALS, 1, type_of(TYPE_DOUBLE));
    int precision = MIN(type->precision + 10, DECIMAL_MAX_PRECISION);
    return aggregate_bind_words(binding, &DECIMALS, 0, type_decimal(pool, precision, type->scale));
}

static BIND(bind_avg) {
    static const AggregateKernel INTEGERS = {sizeof(IntegerMean), integer_mean_update, aggregate_save_words,
                                             integer_mean_merge, integer_mean_finish};
    static const AggregateKernel REALS = {sizeof(RealSum), real_update, aggregate_save_words, real_merge,
                                          real_mean_finish};
    static const AggregateKernel DECIMALS = {sizeof(DecimalSum), decimal_update, aggregate_save_words, decimal_merge,
                                             decimal_mean_finish};
    if (!coerce_addend(binding, pool, error))
        return false;
    const Type *type = binding->arguments[0];
    if (type_is_integer(type))
        return aggregate_bind_words(binding, &INTEGERS, 0, type_of(TYPE_DOUBLE));
    if (type->id != TYPE_DECIMAL)
        return aggregate_bind_words(binding, &REALS, 1, type_of(TYPE_DOUBLE));
    int added = MIN(4, DECIMAL_MAX_PRECISION - type->precision);
    return aggregate_bind_words(binding, &DECIMALS, 0,
                                type_decimal(pool, type->precision + added, type->scale + added));
}

static const Function ROWS[] = {
    {"count", FUNCTION_AGGREGATE, 0, 0, ANY_NUMBER, bind_count, NULL, "count(* | [DISTINCT] x, ...)",
     "The number of rows, or of rows where no argument is NULL."},
    {"count_if", FUNCTION_AGGREGATE, 0, 1, 1, bind_count_if, NULL, "count_if(condition)",
     "The number of rows where the condition is true."},
    {"sum", FUNCTION_AGGREGATE, 0, 1, 1, bind_sum, NULL, "sum(x)",
     "The total: a BIGINT for integers, a DECIMAL with ten more digits for decimals, else a DOUBLE. "
     "A total that does not fit is an error."},
    {"avg", FUNCTION_AGGREGATE, 0, 1, 1, bind_avg, NULL, "avg(x)",
     "The mean: a DECIMAL with four more places for decimals, else a DOUBLE."},
};

FUNCTION_FAMILY(TOTAL_FUNCTIONS, "Counts and totals", ROWS);
