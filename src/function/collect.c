/* collect_list and collect_set. A state holds the packed array itself, so finishing copies nothing. */
#include "base/hash.h"
#include "function/aggregate.h"
#include "function/collections.h"
#include "function/writer.h"

TEMPLATE bool gather_item(Gathered *items, Text bytes, Arena *heap, Error *error) {
    Value item = {.text = bytes};
    char *out = gathered_room(items, nested_item_bound(&ITEM_BYTES, item), heap, error);
    if (!out)
        return false;
    items->size = (size_t)(nested_put(out, &ITEM_BYTES, item) - items->bytes);
    return LIKELY(items->size <= VALUE_MAX_BYTES) || writer_refuse_length(error);
}

static UPDATE(list_update) {
    const Vector values = *arguments;
    for (size_t row = 0; row < rows; row++) {
        Gathered *items = gathered_state(states, sizeof *items, groups, row, rows);
        double room;
        if (!vector_is_null(&values, row) &&
            !gather_item(items, collections_row_bytes(&values, row, &room), heap, error))
            return false;
    }
    return true;
}

static FINISH(list_finish) {
    if (!gathered_save(call, states, count, result, arena, error))
        return false;
    for (size_t row = 0; row < count; row++)
        if (result->texts[row].length > VALUE_MAX_BYTES)
            return writer_refuse_length(error);
    return true;
}

/* The items in the order first seen. A few are searched in turn, and more through a hash table whose slots are the low
 * half of an item's hash above its offset + 1. */
typedef struct Set {
    Gathered items;
    uint64_t *slots;
    uint32_t count;
    uint32_t mask;
} Set;

enum { FEW_ITEMS = 8 };

static inline uint32_t tag_of(Text item) {
    return (uint32_t)(item.length == sizeof(uint64_t) ? hash_word(load_64(item.data))
                                                      : hash_bytes(item.data, item.length));
}

static inline Text items_from(const Set *set, size_t offset) {
    return (Text){set->items.bytes + offset, set->items.size - offset};
}

static void place_slot(uint64_t *slots, size_t mask, uint64_t slot) {
    size_t at = slot >> 32 & mask;
    while (slots[at] != 0)
        at = (at + 1) & mask;
    slots[at] = slot;
}

static bool grow_slots(Set *set, Arena *heap, Error *error) {
    size_t size = set->slots ? 2 * ((size_t)set->mask + 1) : 4 * FEW_ITEMS;
    uint64_t *slots = arena_allocate_zeroed(heap, size * sizeof *slots, error);
    if (!slots)
        return false;
    for (size_t at = 0; set->slots && at <= set->mask; at++)
        if (set->slots[at] != 0)
            place_slot(slots, size - 1, set->slots[at]);
    for (Text rest = items_from(set, 0); !set->slots && rest.length > 0;) {
        size_t offset = set->items.size - rest.length;
        place_slot(slots, size - 1, (uint64_t)tag_of(nested_next(&rest, &ITEM_BYTES).text) << 32 | (offset + 1));
    }
    set->slots = slots;
    set->mask = (uint32_t)(size - 1);
    return true;
}

static inline bool set_add(Set *set, Text item, uint64_t tag, Arena *heap, Error *error) {
    if (!set->slots) {
        for (Text rest = {set->items.bytes, set->items.size}; rest.length > 0;)
            if (text_equal(nested_next(&rest, &ITEM_BYTES).text, item))
                return true;
    } else {
        size_t at = tag & set->mask;
        for (; set->slots[at] != 0; at = (at + 1) & set->mask) {
            Text rest = items_from(set, (uint32_t)set->slots[at] - 1);
            if (set->slots[at] >> 32 == tag && text_equal(nested_next(&rest, &ITEM_BYTES).text, item))
                return true;
        }
        set->slots[at] = tag << 32 | (set->items.size + 1);
    }
    return gather_item(&set->items, item, heap, error) &&
           (++set->count <= MAX(FEW_ITEMS, set->mask / 4 * 3) || grow_slots(set, heap, error));
}

/* Items on their way into sets. Several wait at once, so that their cache misses overlap. */
enum { PENDING_ITEMS = 64 };

typedef struct Pending {
    size_t count;
    Set *sets[PENDING_ITEMS];
    Text items[PENDING_ITEMS];
    double rooms[PENDING_ITEMS];
} Pending;

static bool pending_flush(Pending *pending, Arena *heap, Error *error) {
    uint32_t tags[PENDING_ITEMS];
    size_t count = pending->count;
    pending->count = 0;
    for (size_t i = 0; i < count; i++) {
        const Set *set = pending->sets[i];
        tags[i] = tag_of(pending->items[i]);
        __builtin_prefetch(set->slots ? (const void *)&set->slots[tags[i] & set->mask] : set->items.bytes);
    }
    for (size_t i = 0; i < count; i++) {
        const Set *set = pending->sets[i];
        uint64_t slot = set->slots ? set->slots[tags[i] & set->mask] : 0;
        __builtin_prefetch(
            (const void *)((uintptr_t)set->items.bytes + (slot >> 32 == tags[i] ? (uint32_t)slot : set->items.size)));
    }
    for (size_t i = 0; i < count; i++)
        if (!set_add(pending->sets[i], pending->items[i], tags[i], heap, error))
            return false;
    return true;
}

static inline bool pending_add(Pending *pending, Set *set, Text item, Arena *heap, Error *error) {
    pending->sets[pending->count] = set;
    pending->items[pending->count++] = item;
    return pending->count < PENDING_ITEMS || pending_flush(pending, heap, error);
}

static UPDATE(set_update) {
    Pending pending;
    pending.count = 0;
    for (size_t row = 0; row < rows; row++) {
        Set *set = aggregate_state(states, sizeof *set, groups, row, rows);
        if (!vector_is_null(arguments, row) &&
            !pending_add(&pending, set, collections_row_bytes(arguments, row, &pending.rooms[pending.count]), heap,
                         error))
            return false;
    }
    return pending_flush(&pending, heap, error);
}

static UPDATE(set_merge) {
    Pending pending;
    pending.count = 0;
    for (size_t row = 0; row < rows; row++) {
        Set *set = aggregate_state(states, sizeof *set, groups, row, rows);
        for (Text rest = vector_text(arguments, row); rest.length > 0;)
            if (!pending_add(&pending, set, nested_next(&rest, &ITEM_BYTES).text, heap, error))
                return false;
    }
    return pending_flush(&pending, heap, error);
}

static BIND(bind_collect) {
    if (binding->arguments[0]->id == TYPE_VOID)
        binding->arguments[0] = type_of(TYPE_STRING);
    const Type *array = type_array(pool, binding->arguments[0]);
    return aggregate_bind(binding, binding->function->data, array, array) &&
           collections_bind_result(binding, array, error);
}

static const AggregateKernel LIST = {sizeof(Gathered), list_update, gathered_save, gathered_merge, list_finish};
static const AggregateKernel SET = {sizeof(Set), set_update, gathered_save, set_merge, gathered_save};

static const Function ROWS[] = {
    {"collect_list", FUNCTION_AGGREGATE, 0, 1, 1, bind_collect, &LIST, "collect_list(x)",
     "An array of the values that are not NULL."},
    {"collect_set", FUNCTION_AGGREGATE, 0, 1, 1, bind_collect, &SET, "collect_set(x)",
     "An array of the distinct values that are not NULL."},
};

FUNCTION_FAMILY(COLLECT_FUNCTIONS, "Collecting", ROWS);
