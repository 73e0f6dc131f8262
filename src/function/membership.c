/* IN with a list of constants. Integers that lie close together are looked up in a bitmap, and all else in a hash set.
 */
#include "column/integers.h"
#include "column/text_set.h"
#include "function/comparison.h"
#include "function/integer_set.h"
#include "function/kernel.h"

#include <glib.h>

enum { BITMAP_BITS = 1 << 20 };

/* `values` has those that are not NULL. */
typedef struct Items {
    Vector values;
    size_t count;
    bool has_null;
} Items;

typedef struct Members {
    int64_t base;
    uint64_t span;    /* the number of the first bit past the items', which is 0 */
    uint64_t *bitmap; /* NULL if they are too far apart */
    IntegerSet integers;
    TextSet *texts;
} Members;

/* Integers or strings that are equal exactly where the values are. */
static bool to_keys(const Vector *vector, size_t rows, Vector *keys, Arena *arena, Error *error) {
    Layout layout = type_layout(vector->type);
    *keys = *vector;
    if (layout == LAYOUT_INTEGER || layout == LAYOUT_TEXT)
        return true;
    if (!vector_allocate(keys, type_of(layout == LAYOUT_REAL ? TYPE_BIGINT : TYPE_BINARY), rows, arena, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        if (layout == LAYOUT_REAL)
            keys->integers[row] = real_to_key(vector->reals[row]);
        else
            keys->texts[row] = (Text){(const char *)&vector->decimals[row], sizeof(Decimal)};
    }
    return true;
}

static void release_members(void *object) {
    Members *members = object;
    memory_free(members->bitmap);
    integer_set_release(&members->integers);
    g_clear_pointer(&members->texts, text_set_destroy);
}

static bool gather_members(Members *members, const Vector *keys, size_t count, Memory *memory, Arena *arena,
                           Error *error) {
    uint32_t *codes = arena_allocate(arena, count * sizeof *codes, error);
    if (!codes)
        return false;
    if (type_layout(keys->type) == LAYOUT_TEXT) {
        members->texts = text_set_create(memory);
        for (size_t first = 0; first < count; first += BATCH_ROWS) {
            Vector slice = vector_slice(keys, first);
            if (!text_set_add(members->texts, &slice, MIN(count - first, BATCH_ROWS), codes, error))
                return false;
        }
        return true;
    }
    Range range = count > 0 ? integers_range(keys->integers, NULL, count) : (Range){0, 0};
    uint64_t last = (uint64_t)range.max - (uint64_t)range.min;
    members->integers.memory = memory;
    if (last >= BITMAP_BITS)
        return integer_set_add(&members->integers, keys, count, codes, error);
    members->base = range.min;
    members->span = last + 1;
    members->bitmap = memory_allocate_zeroed(memory, (members->span / 64 + 1) * sizeof(uint64_t), error);
    for (size_t i = 0; members->bitmap && i < count; i++) {
        uint64_t bit = (uint64_t)(keys->integers[i] - range.min);
        members->bitmap[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    return members->bitmap != NULL;
}

static const Members *members_of(Call *call, Arena *arena, Error *error) {
    if (call->state)
        return call->state;
    const Items *items = call->binding->data;
    Members *members = pool_adopt(call->pool, pool_new(call->pool, Members), release_members);
    Vector keys;
    if (!to_keys(&items->values, items->count, &keys, arena, error) ||
        !gather_members(members, &keys, items->count, call->environment->memory, arena, error))
        return NULL;
    return call->state = members;
}

VECTORIZED static void find_integers(Members members, const int64_t *restrict integers, size_t rows,
                                     int64_t *restrict out) {
    if (!members.bitmap) {
        for (size_t row = 0; row < rows; row++)
            out[row] = integer_set_slot(&members.integers, integers[row])->code != NO_ROW;
    } else if (members.span <= 64) {
        uint64_t word = members.bitmap[0];
        for (size_t row = 0; row < rows; row++) {
            uint64_t bit = (uint64_t)integers[row] - (uint64_t)members.base;
            out[row] = (int64_t)((word >> (bit & 63)) & (uint64_t)(bit >> 6 == 0));
        }
    } else {
        for (size_t row = 0; row < rows; row++) {
            uint64_t bit = MIN((uint64_t)integers[row] - (uint64_t)members.base, members.span);
            out[row] = (int64_t)(members.bitmap[bit / 64] >> bit % 64 & 1);
        }
    }
}

static bool find_texts(TextSet *set, const Vector *keys, size_t rows, int64_t *out, Arena *arena, Error *error) {
    uint32_t *codes = arena_allocate(arena, rows * sizeof *codes, error);
    if (!codes || !text_set_find(set, keys, rows, codes, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        out[row] = codes[row] != NO_ROW;
    return true;
}

static KERNEL(is_member) {
    const Items *items = call->binding->data;
    const Members *members = members_of(call, arena, error);
    Vector keys;
    if (!members || !to_keys(arguments, rows, &keys, arena, error) ||
        !(items->has_null ? vector_allocate_nullable : vector_allocate)(result, call->binding->result, rows, arena,
                                                                        error))
        return false;
    if (!members->texts)
        find_integers(*members, keys.integers, rows, result->integers);
    else if (!find_texts(members->texts, &keys, rows, result->integers, arena, error))
        return false;
    for (size_t row = 0; items->has_null && row < rows; row++)
        result->nulls[row] = !result->integers[row];
    kernel_set_range(result, 0, 1);
    return true;
}

/* Whether each item can be taken now, in one type that holds them all. */
static bool has_fixed_items(const Binding *binding, const Type *type) {
    for (size_t i = 0; i < binding->count; i++)
        if ((i > 0 && !binding->constants[i]) ||
            (type->id == TYPE_DECIMAL && binding->arguments[i]->scale > type->scale))
            return false;
    return true;
}

BIND(membership_bind) {
    const Type *type = comparison_type(binding, pool, error);
    if (!type)
        return false;
    if (!has_fixed_items(binding, type)) {
        binding->form = FORM_LOWERED;
        binding->result = type_of(TYPE_BOOLEAN);
        for (size_t i = 1; i < binding->count; i++)
            if (!coerce_comparison_type(pool, binding->arguments[0], binding->arguments[i]))
                return coerce_refuse_comparison(binding->arguments[0], binding->arguments[i], pool, error);
        return true;
    }
    Items *items = pool_new(pool, Items);
    items->values = (Vector){.type = type, .values = pool_allocate(pool, binding->count * type_width(type))};
    if (!comparison_bind(binding, pool, error))
        return false;
    for (size_t i = 1; i < binding->count; i++) {
        const Value *item = coerce_constant(binding, i, pool);
        items->has_null |= item->is_null;
        if (!item->is_null)
            vector_set(&items->values, items->count++, *item);
    }
    binding->data = items;
    binding->absorbed = binding->count - 1;
    binding->scalar = is_member;
    binding->is_cheap = type_layout(type) == LAYOUT_INTEGER;
    return true;
}
