/* A radix sort by one word of one key at a time. Rows that tie on a word are sorted by the next. */
#include "exec/order.h"

#include "base/radix.h"

#include <glib.h>

enum { TEXT_STEP = 7 };

static const uint64_t SIGN = (uint64_t)1 << 63;

typedef struct Sorter {
    Ordering ordering;
    const Vector *columns;
    RadixEntry *spare;
} Sorter;

int order_compare(Ordering ordering, const Vector *a, size_t a_row, const Vector *b, size_t b_row) {
    for (size_t i = 0; i < ordering.count; i++) {
        SortKey key = ordering.keys[i];
        Value left = vector_get(&a[key.column], a_row);
        Value right = vector_get(&b[key.column], b_row);
        int order = value_compare(a[key.column].type, left, right);
        if (order != 0)
            return (left.is_null || right.is_null ? !key.nulls_first : key.descending) ? -order : order;
    }
    return 0;
}

/* Seven bytes, and then how many there were: 8 if more follow. */
static inline uint64_t text_word(Text text, size_t part) {
    size_t left = text.length - MIN(text.length, part * TEXT_STEP);
    if (left > TEXT_STEP)
        return (GUINT64_FROM_BE(load_64(text.data + part * TEXT_STEP)) & ~(uint64_t)0xff) | (TEXT_STEP + 1);
    char bytes[8] = {0};
    text_copy(bytes, (Text){text.data + text.length - left, left});
    return GUINT64_FROM_BE(load_64(bytes)) | left;
}

/* The `part`th word of a value that is not NULL, in ascending order. */
TEMPLATE uint64_t word_of(Layout layout, const Vector *column, size_t row, size_t part) {
    switch (layout) {
    case LAYOUT_INTEGER:
        return (uint64_t)column->integers[row] ^ SIGN;
    case LAYOUT_REAL:
        return (uint64_t)real_to_key(column->reals[row]) ^ SIGN;
    case LAYOUT_DECIMAL: {
        /* The first word alone orders the decimals that fit in it. */
        Decimal value = column->decimals[row];
        if (part == 0)
            return (uint64_t)CLAMP(value, INT64_MIN, INT64_MAX) ^ SIGN;
        return part == 1 ? (uint64_t)(value >> 64) ^ SIGN : (uint64_t)value;
    }
    default:
        return text_word(vector_text(column, row), part);
    }
}

/* Runs LOOP with `layout` as a constant. */
#define FOR_LAYOUT(type, LOOP)                                                                                         \
    switch (type_layout(type)) {                                                                                       \
        LAYOUT_CASE(LAYOUT_INTEGER, LOOP)                                                                              \
        LAYOUT_CASE(LAYOUT_REAL, LOOP)                                                                                 \
        LAYOUT_CASE(LAYOUT_DECIMAL, LOOP)                                                                              \
        LAYOUT_CASE(LAYOUT_TEXT, LOOP)                                                                                 \
    }
#define LAYOUT_CASE(LAYOUT, LOOP)                                                                                      \
    case LAYOUT: {                                                                                                     \
        const Layout layout = LAYOUT;                                                                                  \
        for (size_t i = 0; i < count; i++)                                                                             \
            (LOOP);                                                                                                    \
        break;                                                                                                         \
    }

VECTORIZED void order_prefixes(SortKey key, const Vector *column, size_t count, uint64_t *restrict prefixes) {
    const Vector local = *column;
    uint64_t flip = key.descending ? UINT64_MAX : 0;
    if (type_is_nested(local.type))
        memset(prefixes, 0, count * sizeof *prefixes);
    else
        FOR_LAYOUT(local.type, prefixes[i] = word_of(layout, &local, i, 0) ^ flip)
    for (size_t i = 0; local.nulls && i < count; i++)
        prefixes[i] = !local.nulls[i] ? prefixes[i] : key.nulls_first ? 0 : UINT64_MAX;
}

static void sort_by_key(const Sorter *sorter, RadixEntry *entries, size_t count, size_t key);

static bool has_next_part(Layout layout, uint64_t ascending_word, size_t part) {
    if (layout == LAYOUT_TEXT)
        return (ascending_word & 0xff) > TEXT_STEP;
    return layout == LAYOUT_DECIMAL && (part == 1 || (part == 0 && ascending_word + 1 <= 1));
}

static void sort_by_part(const Sorter *sorter, RadixEntry *entries, size_t count, size_t key, size_t part) {
    const Vector column = sorter->columns[sorter->ordering.keys[key].column];
    uint64_t flip = sorter->ordering.keys[key].descending ? UINT64_MAX : 0;
    for (;; part++) {
        FOR_LAYOUT(column.type, entries[i].word = word_of(layout, &column, entries[i].row, part) ^ flip)
        radix_sort(entries, count, sorter->spare);
        if (entries[0].word != entries[count - 1].word ||
            !has_next_part(type_layout(column.type), entries[0].word ^ flip, part))
            break;
    }
    if (key + 1 == sorter->ordering.count && type_width(column.type) == sizeof(uint64_t))
        return;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        uint64_t word = entries[start].word;
        while (end < count && entries[end].word == word)
            end++;
        if (end - start > 1 && has_next_part(type_layout(column.type), word ^ flip, part))
            sort_by_part(sorter, entries + start, end - start, key, part + 1);
        else if (end - start > 1)
            sort_by_key(sorter, entries + start, end - start, key + 1);
    }
}

static int compare_entries(const void *a, const void *b, void *context) {
    const Sorter *sorter = context;
    uint32_t a_row = ((const RadixEntry *)a)->row;
    uint32_t b_row = ((const RadixEntry *)b)->row;
    int order = order_compare(sorter->ordering, sorter->columns, a_row, sorter->columns, b_row);
    return order != 0 ? order : (a_row > b_row) - (a_row < b_row);
}

/* Moves the NULLs to their end, and returns how many there are. */
static size_t separate_nulls(const Sorter *sorter, RadixEntry *entries, size_t count, const uint8_t *nulls,
                             bool first) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        RadixEntry entry = entries[i];
        entries[front] = sorter->spare[i - front] = entry;
        front += nulls[entry.row] == first;
    }
    memcpy(entries + front, sorter->spare, (count - front) * sizeof *entries);
    return first ? front : count - front;
}

static void sort_by_key(const Sorter *sorter, RadixEntry *entries, size_t count, size_t key) {
    if (count < 2 || key == sorter->ordering.count)
        return;
    bool nulls_first = sorter->ordering.keys[key].nulls_first;
    const Vector *column = &sorter->columns[sorter->ordering.keys[key].column];
    if (type_is_nested(column->type)) {
        qsort_r(entries, count, sizeof *entries, compare_entries, (void *)sorter);
        return;
    }
    size_t nulls = column->nulls ? separate_nulls(sorter, entries, count, column->nulls, nulls_first) : 0;
    sort_by_key(sorter, entries + (nulls_first ? 0 : count - nulls), nulls, key + 1);
    if (count - nulls > 1)
        sort_by_part(sorter, entries + (nulls_first ? nulls : 0), count - nulls, key, 0);
}

uint32_t *order_rows(Ordering ordering, const Batch *rows, Memory *memory, Error *error) {
    size_t count = rows->rows;
    RadixEntry *entries = memory_allocate(memory, 2 * count * sizeof *entries, error);
    if (!entries)
        return NULL;
    for (size_t i = 0; i < count; i++)
        entries[i].row = (uint32_t)i;
    sort_by_key(&(Sorter){ordering, rows->columns, entries + count}, entries, count, 0);
    uint32_t *order = memory_allocate(memory, count * sizeof *order, error);
    for (size_t i = 0; order && i < count; i++)
        order[i] = entries[i].row;
    memory_free(entries);
    return order;
}
