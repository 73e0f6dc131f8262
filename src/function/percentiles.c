/* Percentiles and histograms. A group keeps its keys loose, as they are, which is smallest and fastest, and counts them
 * in a sketch when there are many. An exact percentile's sketch has no limit, and is used only while the keys repeat.
 */
#include "base/hash.h"
#include "function/aggregate.h"
#include "function/constants.h"
#include "function/writer.h"
#include "sketch/quantiles.h"

enum {
    LOOSE_KEYS = 4096,
    LOOSE_KEYS_PER_BUCKET = 6, /* they take about the room of its slots */
    DEFAULT_BUCKETS = 10000,
    MOST_BUCKETS = 10000000,
    MOST_BINS = 10000,
    LEAST_REPEATS = 8, /* at which a bucket is smaller than its keys */
};

typedef struct Sample {
    Gathered loose;
    Quantiles counted;
    int64_t counted_keys;
} Sample;

typedef struct Request {
    bool is_exact;
    bool is_histogram;
    size_t limit; /* of buckets */
    size_t count; /* of fractions, or of a histogram's bins */
    double *fractions;
} Request;

static int64_t *loose_keys(const Sample *sample) {
    return (int64_t *)sample->loose.bytes;
}

static size_t loose_count(const Sample *sample) {
    return sample->loose.size / sizeof(int64_t);
}

static inline bool should_count(const Sample *sample, const Request *request) {
    if (!request->is_exact)
        return loose_count(sample) > LOOSE_KEYS_PER_BUCKET * request->limit;
    return loose_count(sample) > LOOSE_KEYS &&
           sample->counted.count <= LOOSE_KEYS + sample->counted_keys / LEAST_REPEATS;
}

/* For an exact percentile this takes a few keys at a time, so as to stop soon if they do not repeat. */
static bool count_loose(Sample *sample, const Request *request, Arena *heap, Error *error) {
    while (should_count(sample, request)) {
        size_t count = request->is_exact ? LOOSE_KEYS : loose_count(sample);
        sample->loose.size -= count * sizeof(int64_t);
        sample->counted_keys += (int64_t)count;
        if (!quantiles_add(&sample->counted, request->limit, loose_keys(sample) + loose_count(sample), count, heap,
                           error))
            return false;
    }
    return true;
}

static UPDATE(sample_update) {
    const Request request = *(const Request *)call->binding->data;
    int64_t buffer[BATCH_ROWS];
    const int64_t *keys = aggregate_keys(arguments, rows, buffer);
    if (!groups && !arguments->nulls)
        return gathered_append(states, keys, rows * sizeof *keys, heap, error) &&
               count_loose(states, &request, heap, error);
    for (size_t row = 0; row < rows; row++) {
        Sample *sample = gathered_state(states, sizeof *sample, groups, row, rows);
        if (!vector_is_null(arguments, row) &&
            (!gathered_append(&sample->loose, &keys[row], sizeof *keys, heap, error) ||
             (should_count(sample, &request) && !count_loose(sample, &request, heap, error))))
            return false;
    }
    return true;
}

static FINISH(sample_save) {
    if (!gathered_save(call, states, count, result, arena, error) ||
        !vector_allocate(&result[1], type_of(TYPE_BINARY), count, arena, error))
        return false;
    for (size_t row = 0; row < count; row++) {
        Sample *sample = (Sample *)states + row;
        /* Loose keys are rearranged in place, so any more must go elsewhere than among those just handed out. */
        sample->loose.capacity = 0;
        if (!quantiles_save(&sample->counted, &result[1].texts[row], arena, error))
            return false;
    }
    return true;
}

static UPDATE(sample_merge) {
    const Request *request = call->binding->data;
    for (size_t row = 0; row < rows; row++) {
        Sample *sample = aggregate_state(states, sizeof *sample, groups, row, rows);
        Text loose = vector_text(&arguments[0], row);
        if (!gathered_append(&sample->loose, loose.data, loose.length, heap, error) ||
            !quantiles_merge(&sample->counted, request->limit, vector_text(&arguments[1], row), heap, error) ||
            !count_loose(sample, request, heap, error))
            return false;
    }
    return true;
}

/* Moves the keys up to `bound` to the front, with no branch to mispredict, and returns where they end. */
static size_t partition_keys(int64_t *keys, size_t first, size_t end, int64_t bound) {
    for (size_t at = first; at < end; at++) {
        int64_t key = keys[at];
        keys[at] = keys[first];
        keys[first] = key;
        first += key <= bound;
    }
    return first;
}

typedef struct Wanted {
    int64_t rank;
    int64_t *key;
} Wanted;

/* Moves those whose rank is below `bound` to the front, and returns their number. */
static size_t partition_wanted(Wanted *wanted, size_t count, int64_t bound) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++)
        if (wanted[i].rank < bound) {
            Wanted swapped = wanted[below];
            wanted[below++] = wanted[i];
            wanted[i] = swapped;
        }
    return below;
}

/* Quickselect for several ranks at once, over the loose keys from `first` to `end` and the counted ones together. */
static void select_keys(int64_t *keys, size_t first, size_t end, const Distribution *counted, Wanted *wanted,
                        size_t count) {
    while (count > 0 && first < end) {
        uint64_t random = hash_word(first ^ end << 32);
        int64_t a = keys[first + ((Decimal)(uint32_t)random * (end - first) >> 32)];
        int64_t b = keys[first + ((Decimal)(random >> 32) * (end - first) >> 32)];
        int64_t c = keys[first + (end - first) / 2];
        int64_t pivot = MAX(MIN(a, b), MIN(MAX(a, b), c));
        size_t above = partition_keys(keys, first, end, pivot);
        size_t reached = partition_wanted(wanted, count, (int64_t)above + distribution_count_up_to(counted, pivot));
        if (above < end) {
            select_keys(keys, first, above, counted, wanted, reached);
            first = above;
        } else {
            /* The pivot is the greatest key, so its copies are set apart to make progress. */
            size_t equal = pivot == INT64_MIN ? first : partition_keys(keys, first, end, pivot - 1);
            int64_t less = pivot == INT64_MIN ? 0 : (int64_t)equal + distribution_count_up_to(counted, pivot - 1);
            size_t below = partition_wanted(wanted, reached, less);
            select_keys(keys, first, equal, counted, wanted, below);
            for (size_t i = below; i < reached; i++)
                *wanted[i].key = pivot;
            first = end;
        }
        wanted += reached;
        count -= reached;
    }
    for (size_t i = 0; i < count; i++)
        *wanted[i].key = distribution_key_at(counted, wanted[i].rank - (int64_t)first);
}

static double real_of(const Call *call, int64_t key) {
    return call->binding->arguments[0]->id == TYPE_DOUBLE ? real_from_key(key) : (double)key;
}

/* The distribution of the counted keys, and of the loose ones too if `takes_loose`. The state stays as it is. */
static bool distribute(const Call *call, const Sample *sample, bool takes_loose, Distribution *distribution,
                       Arena *scratch, Error *error) {
    const Request *request = call->binding->data;
    Quantiles sketch = sample->counted;
    return (!takes_loose ||
            (quantiles_detach(&sketch, scratch, error) &&
             quantiles_add(&sketch, request->limit, loose_keys(sample), loose_count(sample), scratch, error))) &&
           quantiles_distribution(&sketch, distribution, scratch, error);
}

/* An approximation counts all its keys or none, by their number alone, so it does not matter how they came. */
static bool make_percentiles(const Call *call, const Sample *sample, Value *value, Arena *scratch, Arena *arena,
                             Error *error) {
    const Request *request = call->binding->data;
    bool takes_loose = !request->is_exact && sample->counted.count > 0;
    size_t loose = takes_loose ? 0 : loose_count(sample);
    Distribution counted;
    if (!distribute(call, sample, takes_loose, &counted, scratch, error))
        return false;
    int64_t last = (int64_t)loose + counted.total - 1;
    if (last < 0 || !request->fractions)
        return kernel_null(value);
    enum { ITEM_BYTES = 1 + sizeof(double) };
    size_t count = request->count;
    bool is_array = call->binding->result->id == TYPE_ARRAY;
    char *out = arena_bytes(arena, is_array ? count * ITEM_BYTES : 0, error);
    Wanted *wanted = out ? arena_scratch(arena, 2 * count * (sizeof(Wanted) + sizeof(int64_t)), error) : NULL;
    if (!wanted)
        return false;
    int64_t *keys = (int64_t *)(wanted + 2 * count);
    for (size_t i = 0; i < count; i++) {
        double place = request->fractions[i] * (double)last;
        wanted[2 * i] = (Wanted){(int64_t)floor(place), &keys[2 * i]};
        wanted[2 * i + 1] = (Wanted){(int64_t)ceil(place), &keys[2 * i + 1]};
    }
    select_keys(loose_keys(sample), 0, loose, &counted, wanted, 2 * count);
    value->text = (Text){out, count * ITEM_BYTES};
    for (size_t i = 0; i < count; i++) {
        double place = request->fractions[i] * (double)last;
        double low = real_of(call, keys[2 * i]);
        double high = real_of(call, keys[2 * i + 1]);
        Value percentile = {.real = low == high ? low : (ceil(place) - place) * low + (place - floor(place)) * high};
        if (is_array)
            out = nested_put(out, type_of(TYPE_DOUBLE), percentile);
        else
            *value = percentile;
    }
    return true;
}

typedef struct Bin {
    double centre;
    double height;
} Bin;

/* Joins the two nearest bins until `wanted` are left. */
static size_t join_bins(Bin *bins, size_t count, size_t wanted) {
    for (; count > wanted; count--) {
        size_t nearest = 0;
        double least = INFINITY;
        for (size_t i = 0; i + 1 < count; i++)
            if (bins[i + 1].centre - bins[i].centre < least) {
                least = bins[i + 1].centre - bins[i].centre;
                nearest = i;
            }
        Bin *left = &bins[nearest];
        double height = left[0].height + left[1].height;
        *left = (Bin){(left[0].centre * left[0].height + left[1].centre * left[1].height) / height, height};
        memmove(left + 1, left + 2, (count - nearest - 2) * sizeof *bins);
    }
    return count;
}

static bool pack_bins(const Type *type, const Bin *bins, size_t count, Text *packed, Arena *arena, Error *error) {
    Writer writer = writer_start(arena, error);
    for (size_t i = 0; i < count; i++) {
        char bytes[2 * (1 + sizeof(double))];
        char *end = nested_put(bytes, type_of(TYPE_DOUBLE), (Value){.real = bins[i].centre});
        end = nested_put(end, type_of(TYPE_DOUBLE), (Value){.real = bins[i].height});
        writer_item(&writer, type->fields[0].type, (Value){.text = {bytes, (size_t)(end - bytes)}});
    }
    return writer_finish(&writer, packed);
}

static bool make_histogram(const Call *call, const Sample *sample, Value *value, Arena *scratch, Arena *arena,
                           Error *error) {
    const Request *request = call->binding->data;
    Distribution counted;
    if (!distribute(call, sample, true, &counted, scratch, error))
        return false;
    if (counted.count == 0)
        return kernel_null(value);
    Bin *bins = arena_allocate(scratch, counted.count * sizeof *bins, error);
    if (!bins)
        return false;
    for (size_t i = 0; i < counted.count; i++) {
        QuantileBucket bucket = counted.buckets[i];
        bins[i] = (Bin){real_from_key(bucket.low) / 2 + real_from_key(bucket.high) / 2,
                        (double)(bucket.count - (i > 0 ? counted.buckets[i - 1].count : 0))};
    }
    size_t count = join_bins(bins, counted.count, request->count);
    return pack_bins(call->binding->result, bins, count, &value->text, arena, error);
}

FINISH_EACH(sample_finish, Sample) {
    Arena scratch = {.memory = call->environment->memory};
    bool ok = (((const Request *)call->binding->data)->is_histogram ? make_histogram : make_percentiles)(
        call, state, value, &scratch, arena, error);
    arena_release(&scratch);
    return ok;
}

static bool bind_sample(Binding *binding, const Request *request, const Type *result) {
    static const AggregateKernel KERNEL = {sizeof(Sample), sample_update, sample_save, sample_merge, sample_finish};
    binding->data = request;
    aggregate_bind(binding, &KERNEL, type_of(TYPE_BINARY), result);
    binding->saved_types[binding->saved_count++] = type_of(TYPE_BINARY);
    return true;
}

/* Leaves `fractions` NULL for a NULL argument. */
static bool read_fractions(Binding *binding, Request *request, Pool *pool, Error *error) {
    bool is_array = binding->arguments[1]->id == TYPE_ARRAY && !type_is_nested(binding->arguments[1]->fields[0].type);
    if (is_array)
        binding->arguments[1] = type_array(pool, type_of(TYPE_DOUBLE));
    else if (!coerce_argument(binding, 1, 'd', pool, error))
        return false;
    const Value *given = coerce_require_constant(binding, 1, pool, error);
    if (!given || given->is_null)
        return given != NULL;
    Text rest = given->text;
    request->count = is_array ? nested_count(rest) : 1;
    request->fractions = pool_array(pool, double, request->count);
    for (size_t i = 0; i < request->count; i++) {
        Value fraction = is_array ? nested_next(&rest, type_of(TYPE_DOUBLE)) : *given;
        if (fraction.is_null || !(fraction.real >= 0 && fraction.real <= 1))
            return error_set(error, "a fraction for %s() must be from 0 to 1", binding->function->name) ||
                   error_hint(error, "Write 0.95 for the 95th percentile.");
        request->fractions[i] = fraction.real;
    }
    return true;
}

static BIND(bind_percentile) {
    static const double HALF = 0.5;
    Request *request = pool_new(pool, Request);
    request->is_exact = *(const bool *)binding->function->data;
    int64_t limit = request->is_exact ? QUANTILES_MOST_LIMIT : DEFAULT_BUCKETS;
    if (binding->count == 1) {
        request->count = 1;
        request->fractions = pool_copy(pool, &HALF, sizeof HALF);
    } else if (!read_fractions(binding, request, pool, error)) {
        return false;
    }
    if ((!constants_read_integer(binding, 2, 1, MOST_BUCKETS, &limit, pool, error)) ||
        (!(request->is_exact && type_is_integer(binding->arguments[0])) &&
         !coerce_argument(binding, 0, 'd', pool, error)))
        return false;
    request->limit = (size_t)MAX(limit, QUANTILES_LEAST_LIMIT);
    return bind_sample(binding, request, binding->count > 1 ? binding->arguments[1] : type_of(TYPE_DOUBLE));
}

static BIND(bind_histogram) {
    int64_t bins;
    if (!coerce_argument(binding, 0, 'd', pool, error) ||
        !constants_read_integer(binding, 1, 2, MOST_BINS, &bins, pool, error))
        return false;
    Request request = {.is_histogram = true, .limit = (size_t)MAX(2 * bins, 1024), .count = (size_t)bins};
    Field fields[] = {{"x", type_of(TYPE_DOUBLE)}, {"y", type_of(TYPE_DOUBLE)}};
    return bind_sample(binding, pool_copy(pool, &request, sizeof request),
                       type_array(pool, type_struct(pool, fields, 2)));
}

static const Function ROWS[] = {
    {"percentile", FUNCTION_AGGREGATE, 0, 2, 2, bind_percentile, &(const bool){true}, "percentile(x, fraction | array)",
     "The exact value that a fraction from 0 to 1 of the way through the sorted values reaches, interpolated between "
     "its neighbours. An array of fractions gives an array."},
    {"median", FUNCTION_AGGREGATE, 0, 1, 1, bind_percentile, &(const bool){true}, "median(x)",
     "The same as percentile(x, 0.5)."},
    {"percentile_approx", FUNCTION_AGGREGATE, 0, 2, 3, bind_percentile, &(const bool){false},
     "percentile_approx(x, fraction | array [, buckets])",
     "As percentile, in bounded memory: exact up to so many distinct values (10,000), and then from that many "
     "logarithmic buckets at most."},
    {"histogram_numeric", FUNCTION_AGGREGATE, 0, 2, 2, bind_histogram, NULL, "histogram_numeric(x, bins)",
     "An array of at most so many bins, each with its centre x and its count y, made by joining the nearest values."},
};

FUNCTION_FAMILY(PERCENTILE_FUNCTIONS, "Percentiles and histograms", ROWS);
