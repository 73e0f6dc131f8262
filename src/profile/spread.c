#include "profile/spread.h"

#include "column/decimal.h"
#include "column/parse.h"
#include "profile/tally.h"

#include <float.h>

/* The middle nine tenths of the rows should lie in at least FEWEST_BUCKETS. */
enum { SKETCH_LIMIT = 4000, FEWEST_BUCKETS = 64, MOST_PASSES = 5 };

enum { LONGEST_NUMBER = 64 };

/* In the order of preference. */
typedef enum Fit {
    FIT_BIGINT = 1,
    FIT_DOUBLE = 2,
    FIT_DATE = 4,
    FIT_TIMESTAMP = 8,
    FIT_BOOLEAN = 16,
    FIT_ALL = 31
} Fit;

static const TypeId FIT_TYPES[] = {TYPE_BIGINT, TYPE_DOUBLE, TYPE_DATE, TYPE_TIMESTAMP, TYPE_BOOLEAN};

void spread_start(Spread *spread, Subject *subject, size_t column) {
    *spread = (Spread){.subject = subject,
                       .column = column,
                       .type = subject_read_type(subject, column),
                       .facts.misfits = type_is_string(subject->columns[column].type) ? 0 : FIT_ALL,
                       .heap.memory = subject->runtime->memory,
                       .window = {INT64_MIN, INT64_MAX}};
}

void spread_release(Spread *spread) {
    arena_release(&spread->heap);
}

static inline Text extreme_text(const Extreme *extreme) {
    return (Text){extreme->bytes, extreme->length};
}

static void extend_range(TextFacts *facts, Text text) {
    text.length = MIN(text.length, sizeof facts->least.bytes);
    if (facts->least.length == 0 || text_compare(text, extreme_text(&facts->least)) < 0)
        facts->least.length = (size_t)(text_copy(facts->least.bytes, text) - facts->least.bytes);
    if (text_compare(text, extreme_text(&facts->greatest)) > 0)
        facts->greatest.length = (size_t)(text_copy(facts->greatest.bytes, text) - facts->greatest.bytes);
}

/* The types that a string could be. No string is both a number and a time, so one sketch serves for both. */
static inline unsigned fit_text(Text text, unsigned misfits, int64_t *key) {
    int64_t integer;
    double real;
    if (text.length > LONGEST_NUMBER)
        return 0;
    if (!(misfits & FIT_BIGINT) && parse_integer(text, &integer) == PARSED_EXACT) {
        *key = real_to_key((double)integer);
        return FIT_BIGINT | FIT_DOUBLE;
    }
    if (!(misfits & FIT_DOUBLE) && parse_double(text, &real) == PARSED_EXACT && isfinite(real)) {
        *key = real_to_key(real);
        return FIT_DOUBLE;
    }
    if (parse_timestamp(text, key) <= PARSED_INEXACT)
        return FIT_TIMESTAMP | (text.length <= strlen("2017-11-25") ? FIT_DATE : 0);
    return parse_boolean(text, key) == PARSED_EXACT ? FIT_BOOLEAN : 0;
}

bool spread_has_keys(const Spread *spread) {
    return spread->type->id == TYPE_STRING ? spread->facts.misfits != FIT_ALL : scale_type_of(spread->type) != NULL;
}

static void read_texts(Spread *spread, const Vector *vector, const uint32_t *selection, size_t count, int64_t *keys) {
    TextFacts *facts = &spread->facts;
    facts->is_any |= count > 0;
    bool wants_range = spread->pass_count == 0 && !spread->subject->request->options.skips_text_ranges;
    for (size_t i = 0; wants_range && i < count; i++)
        extend_range(facts, vector_text(vector, selection[i]));
    unsigned misfits = facts->misfits;
    for (size_t i = 0; i < count && misfits != FIT_ALL; i++)
        misfits |= FIT_ALL & ~fit_text(vector_text(vector, selection[i]), misfits, &keys[i]);
    facts->misfits = misfits;
}

void spread_read(Spread *spread, const Vector *vector, const uint32_t *selection, size_t count, int64_t *keys) {
    const Type *scale = scale_type_of(spread->type);
    switch (type_layout(spread->type)) {
    case LAYOUT_INTEGER:
        for (size_t i = 0; i < count; i++)
            keys[i] = vector->integers[selection[i]];
        break;
    case LAYOUT_REAL:
        for (size_t i = 0; i < count; i++)
            keys[i] = real_to_key(vector->reals[selection[i]]);
        break;
    case LAYOUT_DECIMAL:
        for (size_t i = 0; i < count; i++) {
            Decimal decimal = vector->decimals[selection[i]];
            keys[i] =
                scale == spread->type ? (int64_t)decimal : real_to_key(decimal_to_double(decimal, spread->type->scale));
        }
        break;
    case LAYOUT_TEXT:
        read_texts(spread, vector, selection, count, keys);
        break;
    }
}

bool spread_add(Spread *spread, const int64_t *keys, const int64_t *weights, size_t count, Error *error) {
    if (!spread_has_keys(spread))
        return true;
    Range window = spread->window;
    if (type_layout(spread->type) == LAYOUT_REAL)
        window = (Range){MAX(window.min, real_to_key(-DBL_MAX)), MIN(window.max, real_to_key(DBL_MAX))};
    /* Tables are often in the order of their times, and then a run of keys makes one visit to the sketch. */
    QuantileBucket runs[BATCH_ROWS];
    size_t run_count = 0;
    unsigned shift = spread->sketch.shift;
    for (size_t i = 0; i < count; i++) {
        QuantileBucket next = {keys[i], keys[i], weights ? weights[i] : 1};
        if (next.low < window.min || next.low > window.max)
            continue;
        QuantileBucket *last = &runs[run_count - (run_count > 0)];
        if (run_count > 0 && last->low >> shift == next.low >> shift)
            *last = (QuantileBucket){MIN(last->low, next.low), MAX(last->high, next.low), last->count + next.count};
        else
            runs[run_count++] = next;
    }
    return quantiles_add_buckets(&spread->sketch, SKETCH_LIMIT, runs, run_count, &spread->heap, error);
}

static bool take_all(void *context, const Vector *vector, size_t rows, Error *error) {
    uint32_t selection[BATCH_ROWS];
    size_t count = 0;
    bool is_text = type_layout(vector->type) == LAYOUT_TEXT;
    for (uint32_t row = 0; row < rows; row++) {
        selection[count] = row;
        count += !vector_is_null(vector, row) && !(is_text && vector_text(vector, row).length == 0);
    }
    int64_t keys[BATCH_ROWS] = {0};
    spread_read(context, vector, selection, count, keys);
    return spread_add(context, keys, NULL, count, error);
}

Reader spread_divider(Spread *spread) {
    return (Reader){spread->column, take_all, spread};
}

/* The saved form is the facts and then the sketch. */
static bool save(void *summary, Text *saved, Arena *arena, Error *error) {
    const Spread *spread = summary;
    Text sketch;
    char *bytes = quantiles_save(&spread->sketch, &sketch, arena, error)
                      ? arena_bytes(arena, sizeof spread->facts + sketch.length, error)
                      : NULL;
    if (!bytes)
        return false;
    text_copy(mempcpy(bytes, &spread->facts, sizeof spread->facts), sketch);
    *saved = (Text){bytes, sizeof spread->facts + sketch.length};
    return true;
}

static bool merge(void *summary, Text saved, Error *error) {
    Spread *spread = summary;
    const TextFacts *facts = (const TextFacts *)saved.data;
    spread->facts.misfits |= facts->misfits;
    spread->facts.is_any |= facts->is_any;
    if (facts->least.length > 0) {
        extend_range(&spread->facts, extreme_text(&facts->least));
        extend_range(&spread->facts, extreme_text(&facts->greatest));
    }
    Text sketch = {saved.data + sizeof *facts, saved.length - sizeof *facts};
    return quantiles_merge(&spread->sketch, SKETCH_LIMIT, sketch, &spread->heap, error);
}

/* The type of the keys, or NULL. */
static const Type *key_type(const Spread *spread) {
    if (spread->type->id != TYPE_STRING)
        return scale_type_of(spread->type);
    if (!(spread->facts.misfits & FIT_DOUBLE))
        return type_of(TYPE_DOUBLE);
    return spread->facts.misfits & FIT_TIMESTAMP ? NULL : type_of(TYPE_TIMESTAMP);
}

/* Puts the sketch's buckets in the place of those that the window covered. */
static bool splice(Spread *spread, Error *error) {
    Distribution fine;
    const Distribution coarse = spread->distribution;
    if (!quantiles_distribution(&spread->sketch, &fine, &spread->heap, error))
        return false;
    size_t first = spread->first_divided;
    size_t after = coarse.count - spread->end_divided;
    Distribution all = {.count = first + fine.count + after};
    if (!(all.buckets = arena_allocate(&spread->heap, all.count * sizeof *all.buckets, error)))
        return false;
    for (size_t i = 0; i < all.count; i++) {
        bool is_fine = i >= first && i < first + fine.count;
        const Distribution *source = is_fine ? &fine : &coarse;
        size_t at = is_fine ? i - first : i < first ? i : coarse.count - (all.count - i);
        all.buckets[i] = source->buckets[at];
        all.buckets[i].count = all.total += scale_rows_in(source, at, at + 1);
    }
    spread->distribution = all;
    return true;
}

static Range choose_window(Spread *spread) {
    const Distribution *distribution = &spread->distribution;
    if (distribution->total == 0 || spread->sketch.shift == 0 || spread->pass_count == MOST_PASSES)
        return RANGE_EMPTY;
    size_t first = scale_bucket_at(distribution, 5);
    size_t end = scale_bucket_at(distribution, 95) + 1;
    size_t count = end - first;
    bool is_divisible = false;
    for (size_t i = first; i < end; i++)
        is_divisible |= distribution->buckets[i].low < distribution->buckets[i].high;
    if (count >= FEWEST_BUCKETS || !is_divisible)
        return RANGE_EMPTY;
    spread->first_divided = first - MIN(first, count);
    spread->end_divided = MIN(end + count, distribution->count);
    return (Range){distribution->buckets[spread->first_divided].low,
                   distribution->buckets[spread->end_divided - 1].high};
}

bool spread_end_pass(Spread *spread, Error *error) {
    Comm *comm = spread->subject->runtime->comm;
    if (!subject_merge(spread->subject, &(Merger){save, merge}, spread, error))
        return false;
    spread->pass_count++;
    bool is_measured = spread->subject->is_root && key_type(spread);
    if (!comm_agree(comm, !is_measured || splice(spread, error), error))
        return false;
    spread->window = is_measured ? choose_window(spread) : RANGE_EMPTY;
    spread->sketch = (Quantiles){0};
    comm_broadcast(comm, 0, &spread->window, sizeof spread->window);
    return true;
}

static Point text_point(const Spread *spread, const Extreme *extreme) {
    const char *text = tally_print(spread->subject->pool, spread->type, (Value){.text = extreme_text(extreme)}).data;
    return (Point){text, text};
}

void spread_describe(Spread *spread, ColumnProfile *column) {
    unsigned misfits = spread->facts.misfits;
    if (spread->facts.is_any && misfits != FIT_ALL)
        column->could_be = type_of(FIT_TYPES[__builtin_ctz(~misfits)]);
    if (spread->facts.least.length > 0 && !type_is_nested(column->type)) {
        column->min = text_point(spread, &spread->facts.least);
        column->max = text_point(spread, &spread->facts.greatest);
    }
    if (spread->distribution.total == 0)
        return;
    spread->scale = scale_of(key_type(spread), !(misfits & FIT_BIGINT), &spread->distribution);
    scale_describe(&spread->scale, &spread->distribution, column, spread->subject->pool);
}
