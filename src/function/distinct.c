/* Approximate counts of distinct values, and their sketches as values that tables can hold. */
#include "function/aggregate.h"
#include "function/constants.h"
#include "sketch/hll.h"

static UPDATE(add_values) {
    return hll_add_vector(states, groups, *(const unsigned *)call->binding->data, arguments, rows, heap, error);
}

static UPDATE(add_sketches) {
    for (size_t row = 0; row < rows; row++)
        if (!vector_is_null(arguments, row) && !hll_merge(aggregate_state(states, sizeof(Hll), groups, row, rows),
                                                          vector_text(arguments, row), heap, error))
            return false;
    return true;
}

static FINISH(save_sketch) {
    if (!vector_allocate(result, call->binding->saved_types[0], count, arena, error))
        return false;
    for (size_t row = 0; row < count; row++)
        if (!hll_save((const Hll *)states + row, &result->texts[row], arena, error))
            return false;
    return true;
}

FINISH_EACH(estimate, Hll) {
    value->integer = hll_estimate(state);
    return true;
}

static bool bind_precision(Binding *binding, Pool *pool, Error *error) {
    unsigned *precision = pool_new(pool, unsigned);
    *precision = HLL_DEFAULT_PRECISION;
    binding->data = precision;
    if (binding->count < 2)
        return true;
    const Value *given = constants_read(binding, 1, 'd', pool, error);
    if (!given)
        return false;
    *precision = given->is_null || given->real >= 1 ? 0 : hll_precision_for(given->real);
    return *precision != 0 ||
           error_set(error, "the relative error of %s() must be at least 0.0021 and less than 1",
                     binding->function->name) ||
           error_hint(error, "0.01 asks for 1%%. count(DISTINCT x) is exact.");
}

static BIND(bind_approx_count_distinct) {
    static const AggregateKernel KERNEL = {sizeof(Hll), add_values, save_sketch, add_sketches, estimate};
    return bind_precision(binding, pool, error) &&
           aggregate_bind(binding, &KERNEL, type_of(TYPE_BINARY), type_of(TYPE_BIGINT));
}

static BIND(bind_sketch_agg) {
    static const AggregateKernel KERNEL = {sizeof(Hll), add_values, save_sketch, add_sketches, save_sketch};
    return bind_precision(binding, pool, error) &&
           aggregate_bind(binding, &KERNEL, type_of(TYPE_BINARY), type_of(TYPE_BINARY));
}

static bool coerce_sketches(Binding *binding, Pool *pool, Error *error) {
    for (size_t i = 0; i < binding->count; i++) {
        if (binding->arguments[i]->id != TYPE_BINARY && binding->arguments[i]->id != TYPE_VOID)
            return coerce_refuse(binding, i, "a BINARY sketch from hll_sketch_agg()", pool, error);
        binding->arguments[i] = type_of(TYPE_BINARY);
    }
    return true;
}

static BIND(bind_union_agg) {
    static const AggregateKernel KERNEL = {sizeof(Hll), add_sketches, save_sketch, add_sketches, save_sketch};
    return coerce_sketches(binding, pool, error) &&
           aggregate_bind(binding, &KERNEL, type_of(TYPE_BINARY), type_of(TYPE_BINARY));
}

/* Merges the arguments, and gives the sketch or its estimate. */
ROW_KERNEL(unite) {
    Arena heap = {.memory = call->environment->memory};
    Hll sketch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < call->binding->count; i++)
        ok = hll_merge(&sketch, arguments[i].texts[row], &heap, error);
    if (ok && call->binding->result->id == TYPE_BINARY)
        ok = hll_save(&sketch, &value->text, arena, error);
    else if (ok)
        value->integer = hll_estimate(&sketch);
    arena_release(&heap);
    return ok;
}

static BIND(bind_unite) {
    binding->result = type_of(*(const TypeId *)binding->function->data);
    binding->scalar = unite;
    return coerce_sketches(binding, pool, error);
}

static const Function ROWS[] = {
    {"approx_count_distinct", FUNCTION_AGGREGATE, 0, 1, 2, bind_approx_count_distinct, NULL,
     "approx_count_distinct(x [, relative_error])",
     "The number of distinct values, by HyperLogLog: exact up to 1,024, and then with a standard error of 0.81% in "
     "16 KiB, or within the one given."},
    {"hll_sketch_agg", FUNCTION_AGGREGATE, 0, 1, 2, bind_sketch_agg, NULL, "hll_sketch_agg(x [, relative_error])",
     "The sketch behind approx_count_distinct, as a BINARY of at most 12,293 bytes by default."},
    {"hll_union_agg", FUNCTION_AGGREGATE, 0, 1, 1, bind_union_agg, NULL, "hll_union_agg(sketch)",
     "The sketch of all the sketches' values, as precise as the least precise of them. "
     "Values match if they are of one type, or both integers, or both strings."},
    {"hll_union", FUNCTION_SCALAR, 0, 2, ANY_NUMBER, bind_unite, &(const TypeId){TYPE_BINARY},
     "hll_union(sketch, sketch, ...)", "The same for sketches in one row."},
    {"hll_sketch_estimate", FUNCTION_SCALAR, 0, 1, 1, bind_unite, &(const TypeId){TYPE_BIGINT},
     "hll_sketch_estimate(sketch)", "The number of distinct values in a sketch."},
};

FUNCTION_FAMILY(DISTINCT_FUNCTIONS, "Approximate distinct counts", ROWS);
