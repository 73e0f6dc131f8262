/* min, max, min_by and max_by. A saved state is the winning row, so merge() is update(). */
#include "function/characters.h"
#include "function/fold.h"

static const bool GREATEST = true;
static const bool LEAST = false;

static bool wants_greatest(const Call *call) {
    return *(const bool *)call->binding->function->data;
}

/* Integers, and doubles by their keys, are XORed with flip_of(), after which the winner is the greatest unsigned word
 * for both min and max, and a zeroed state is beaten or equalled by everything. */
typedef struct STATE_OF_WORDS WordExtreme {
    uint64_t best;
    uint64_t seen;
} WordExtreme;

static uint64_t flip_of(const Call *call) {
    return wants_greatest(call) ? (uint64_t)INT64_MIN : (uint64_t)INT64_MAX;
}

static inline void word_absorb(void *state, const void *other) {
    WordExtreme *extreme = state;
    const WordExtreme *rival = other;
    extreme->best = MAX(extreme->best, rival->best);
    extreme->seen |= rival->seen;
}

static inline void word_step(void *state, Operand operand, size_t row) {
    uint64_t mask = fold_mask(operand, row);
    word_absorb(state, &(WordExtreme){(((const uint64_t *)operand.values)[row] ^ operand.parameter) & mask, mask});
}

VECTORIZED static void word_run(void *state, const Operand *operand, size_t first, size_t end) {
    enum { LANES = 16 };
    WordExtreme extreme = *(WordExtreme *)state;
    size_t row = first;
    if (!operand->nulls && end - first >= 4 * LANES) {
        /* Several vectors at once hide the latency of comparing, which AVX2 does only with a sign. */
        const int64_t *values = operand->values;
        int64_t flip = (int64_t)operand->parameter ^ INT64_MIN;
        int64_t lanes[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = INT64_MIN;
        for (; row + LANES <= end; row += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] = MAX(lanes[lane], values[row + lane] ^ flip);
        for (size_t lane = 0; lane < LANES; lane++)
            word_absorb(&extreme, &(WordExtreme){(uint64_t)(lanes[lane] ^ INT64_MIN), UINT64_MAX});
    }
    for (; row < end; row++)
        word_step(&extreme, *operand, row);
    *(WordExtreme *)state = extreme;
}

static UPDATE(word_update) {
    int64_t buffer[BATCH_ROWS];
    Operand operand = {aggregate_keys(arguments, rows, buffer), arguments->nulls, flip_of(call)};
    return fold_rows((Fold){sizeof(WordExtreme), word_step, word_run, word_absorb}, states, groups, operand, rows);
}

FINISH_EACH(word_finish, WordExtreme) {
    *value = (Value){.integer = (int64_t)(state->best ^ flip_of(call)), .is_null = !state->seen};
    if (type_layout(call->binding->result) == LAYOUT_REAL)
        value->real = real_from_key(value->integer);
    return true;
}

/* A value of any type that outlives its batch. */
typedef struct Held {
    union {
        int64_t integer;
        double real;
        Decimal decimal __attribute__((packed, aligned(8)));
        Text text; /* copying it copies any of them */
        char *room;
    };
    uint32_t capacity;
    bool is_set; /* false for NULL */
} Held;

static inline Value held_value(const Held *held) {
    return (Value){.text = held->text, .is_null = !held->is_set};
}

static bool held_store(Held *held, const Type *type, Value value, Arena *heap, Error *error) {
    held->is_set = !value.is_null;
    if (value.is_null)
        return true;
    if (type_layout(type) != LAYOUT_TEXT) {
        held->text = value.text;
        return true;
    }
    size_t length = value.text.length;
    if (length > held->capacity) {
        size_t capacity = MAX(length, 2 * (size_t)held->capacity);
        char *room = arena_bytes(heap, capacity, error);
        if (!room)
            return false;
        held->room = room;
        held->capacity = (uint32_t)MIN(capacity, UINT32_MAX);
    }
    text_copy(held->room, value.text);
    held->text.length = length;
    return true;
}

/* Strings are copied, because a later row overwrites them in place. */
static bool held_output(const Held *first, size_t stride, size_t count, const Type *type, Vector *result, Arena *arena,
                        Error *error) {
    if (!vector_allocate_nullable(result, type, count, arena, error))
        return false;
    for (size_t row = 0; row < count; row++) {
        Value value = held_value(&first[row * stride]);
        if (!value.is_null && type_layout(type) == LAYOUT_TEXT) {
            char *copy = arena_bytes(arena, value.text.length, error);
            if (!copy)
                return false;
            text_copy(copy, value.text);
            value.text.data = copy;
        }
        vector_set(result, row, value);
    }
    return true;
}

TEMPLATE int compare_row(const Vector *vector, size_t row, const Held *held) {
    Layout layout = type_layout(vector->type);
    if (layout == LAYOUT_INTEGER)
        return (vector->integers[row] > held->integer) - (vector->integers[row] < held->integer);
    if (layout == LAYOUT_REAL && islessgreater(vector->reals[row], held->real))
        return vector->reals[row] > held->real ? 1 : -1;
    if (layout == LAYOUT_DECIMAL)
        return (vector->decimals[row] > held->decimal) - (vector->decimals[row] < held->decimal);
    if (layout == LAYOUT_TEXT && !type_is_nested(vector->type))
        return text_order(vector_text(vector, row), held->text);
    return value_compare(vector->type, vector_get(vector, row), held_value(held));
}

/* The state is a Held per argument, and the last is the key. Equal keys are settled by the other argument. */
TEMPLATE bool contest(size_t width, const Call *call, void *states, const uint32_t *groups, const Vector *arguments,
                      size_t rows, Arena *heap, Error *error) {
    const Vector keys = arguments[width - 1];
    int sign = wants_greatest(call) ? 1 : -1;
    for (size_t row = 0; row < rows; row++) {
        Held *held = aggregate_state(states, width * sizeof(Held), groups, row, rows);
        if (vector_is_null(&keys, row))
            continue;
        int order = held[width - 1].is_set ? sign * compare_row(&keys, row, &held[width - 1]) : 1;
        if (order == 0 && width > 1)
            order = value_compare(arguments->type, held_value(held), vector_get(arguments, row));
        for (size_t i = 0; order > 0 && i < width; i++)
            if (!held_store(&held[i], arguments[i].type, vector_get(&arguments[i], row), heap, error))
                return false;
    }
    return true;
}

static UPDATE(value_update) {
    return contest(1, call, states, groups, arguments, rows, heap, error);
}

static UPDATE(pair_update) {
    return contest(2, call, states, groups, arguments, rows, heap, error);
}

static FINISH(held_finish) {
    return held_output(states, call->binding->count, count, call->binding->result, result, arena, error);
}

static FINISH(pair_save) {
    return held_finish(call, states, count, result, arena, error) &&
           held_output((Held *)states + 1, 2, count, call->binding->saved_types[1], &result[1], arena, error);
}

static BIND(bind_extreme) {
    static const AggregateKernel WORDS = {sizeof(WordExtreme), word_update, word_finish, word_update, word_finish};
    static const AggregateKernel VALUES = {sizeof(Held), value_update, held_finish, value_update, held_finish};
    const Type *type = binding->arguments[0];
    return aggregate_bind(binding, type_width(type) == sizeof(int64_t) ? &WORDS : &VALUES, type, type);
}

static BIND(bind_extreme_by) {
    static const AggregateKernel PAIRS = {2 * sizeof(Held), pair_update, pair_save, pair_update, held_finish};
    aggregate_bind(binding, &PAIRS, binding->arguments[0], binding->arguments[0]);
    binding->saved_types[binding->saved_count++] = binding->arguments[1];
    return true;
}

static BIND(bind_truth) {
    return coerce_arguments(binding, "b", pool, error) && bind_extreme(binding, environment, pool, error);
}

static const Function ROWS[] = {
    {"min", FUNCTION_AGGREGATE, 0, 1, 1, bind_extreme, &LEAST, "min(x)",
     "The least value, of any type. Arrays and structs compare item by item."},
    {"max", FUNCTION_AGGREGATE, 0, 1, 1, bind_extreme, &GREATEST, "max(x)",
     "The greatest value, of any type. NaN is above every other number."},
    {"min_by", FUNCTION_AGGREGATE, 0, 2, 2, bind_extreme_by, &LEAST, "min_by(x, key)",
     "The x of the row with the least key that is not NULL; the least x if several rows have that key."},
    {"max_by", FUNCTION_AGGREGATE, 0, 2, 2, bind_extreme_by, &GREATEST, "max_by(x, key)",
     "The x of the row with the greatest key that is not NULL; the least x if several rows have that key."},
    {"bool_and", FUNCTION_AGGREGATE, 0, 1, 1, bind_truth, &LEAST, "bool_and(condition)",
     "Whether the condition is true in every row where it is not NULL."},
    {"bool_or", FUNCTION_AGGREGATE, 0, 1, 1, bind_truth, &GREATEST, "bool_or(condition)",
     "Whether the condition is true in any row."},
};

FUNCTION_FAMILY(EXTREME_FUNCTIONS, "Least and greatest", ROWS);
