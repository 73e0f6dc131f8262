#include "plan/columns.h"

#include <glib.h>

static uint64_t word_at(ColumnSet set, size_t index) {
    return index - set.first_word < set.word_count ? set.words[index - set.first_word] : 0;
}

static ColumnSet trimmed(ColumnSet set) {
    while (set.word_count > 0 && set.words[set.word_count - 1] == 0)
        set.word_count--;
    while (set.word_count > 0 && set.words[0] == 0)
        set = (ColumnSet){set.first_word + 1, set.word_count - 1, set.words + 1};
    return set;
}

ColumnList column_list_join(Pool *pool, ColumnList first, ColumnList second) {
    ColumnList list = {0};
    for (size_t i = 0; i < first.count; i++)
        column_list_add(pool, &list, first.ids[i]);
    for (size_t i = 0; i < second.count; i++)
        column_list_add(pool, &list, second.ids[i]);
    return list;
}

ColumnSet columns_of(Pool *pool, ColumnList list) {
    if (list.count == 0)
        return (ColumnSet){0};
    size_t first = SIZE_MAX;
    size_t last = 0;
    for (size_t i = 0; i < list.count; i++) {
        first = MIN(first, list.ids[i] / 64);
        last = MAX(last, list.ids[i] / 64);
    }
    uint64_t *words = pool_array(pool, uint64_t, last - first + 1);
    for (size_t i = 0; i < list.count; i++)
        words[list.ids[i] / 64 - first] |= (uint64_t)1 << list.ids[i] % 64;
    return (ColumnSet){first, last - first + 1, words};
}

ColumnList columns_list(Pool *pool, ColumnSet set) {
    ColumnList list = {0};
    for (size_t i = 0; i < set.word_count; i++)
        for (uint64_t word = set.words[i]; word; word &= word - 1)
            column_list_add(pool, &list, (set.first_word + i) * 64 + (size_t)__builtin_ctzll(word));
    return list;
}

ColumnSet columns_union(Pool *pool, ColumnSet a, ColumnSet b) {
    if (columns_cover(a, b))
        return a;
    if (columns_cover(b, a))
        return b;
    size_t first = MIN(a.first_word, b.first_word);
    size_t count = MAX(a.first_word + a.word_count, b.first_word + b.word_count) - first;
    uint64_t *words = pool_array(pool, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = word_at(a, first + i) | word_at(b, first + i);
    return (ColumnSet){first, count, words};
}

/* The members of `set` that are in `mask`, once the bits of `flip` are inverted in each of its words. */
static ColumnSet masked(Pool *pool, ColumnSet set, ColumnSet mask, uint64_t flip) {
    uint64_t *words = pool_array(pool, uint64_t, set.word_count);
    for (size_t i = 0; i < set.word_count; i++)
        words[i] = set.words[i] & (word_at(mask, set.first_word + i) ^ flip);
    return trimmed((ColumnSet){set.first_word, set.word_count, words});
}

ColumnSet columns_common(Pool *pool, ColumnSet a, ColumnSet b) {
    return a.word_count < b.word_count ? masked(pool, a, b, 0) : masked(pool, b, a, 0);
}

ColumnSet columns_without(Pool *pool, ColumnSet set, ColumnSet removed) {
    if (columns_cover(removed, set))
        return (ColumnSet){0};
    return columns_overlap(removed, set) ? masked(pool, set, removed, UINT64_MAX) : set;
}

bool columns_contain(ColumnSet set, size_t id) {
    return word_at(set, id / 64) >> id % 64 & 1;
}

bool columns_cover(ColumnSet set, ColumnSet part) {
    for (size_t i = 0; i < part.word_count; i++)
        if (part.words[i] & ~word_at(set, part.first_word + i))
            return false;
    return true;
}

bool columns_overlap(ColumnSet a, ColumnSet b) {
    if (a.word_count > b.word_count)
        return columns_overlap(b, a);
    for (size_t i = 0; i < a.word_count; i++)
        if (a.words[i] & word_at(b, a.first_word + i))
            return true;
    return false;
}
