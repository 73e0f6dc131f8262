/* A table keeps a node's result for each distinct value of its pivot, from batch to batch. The entries are numbered by
 * the pivot's dictionary, or in the order first seen if it is an integer. Entry 0 is for NULL, so an entry is a code
 * plus one, and NO_ROW wraps round to it. Results that are text are kept as codes of the table's own dictionary. */
#include "expression/scope.h"

#include "column/integers.h"
#include "column/text_set.h"
#include "function/integer_set.h"

#include <glib.h>

enum {
    BUDGET_SHARE = 16,       /* all tables together take about this fraction of the budget at most */
    FEW_ENTRIES = 64,        /* so few are computed at once, used or not, which saves looking for missing ones */
    TRIAL_MISSES = 12000,    /* a table that has computed this many results is dropped unless it has saved as many */
    MOST_INTEGERS = 1 << 16, /* a table of more starts afresh, so that it stays in the cache */
};

/* The first two are also the flags of `nulls`. */
typedef enum EntryState { ENTRY_VALUE, ENTRY_NULL, ENTRY_MISSING } EntryState;

struct Table {
    Table *older;
    Memory *memory;
    const Type *type;
    size_t width; /* of a result */
    size_t size;  /* bytes taken from the budget */

    uint64_t dictionary_id;
    IntegerSet integers;

    size_t count; /* of entries */
    size_t known; /* how many are not missing, leaving out entry 0 */
    uint8_t *states;
    char *results;
    TextSet *texts;
    Range range;     /* of integer results */
    bool has_nulls;  /* leaving out entry 0 */
    uint64_t truths; /* bit n is the lowest of entry n's result */

    uint64_t rows;
    uint64_t misses;
    bool is_lazy; /* an entry that no row used has failed */
    bool is_dropped;
};

/* A dictionary bounds the misses by its size, so its table is only judged when it has to start afresh. */
static void judge(Table *table) {
    table->is_dropped |= table->misses > TRIAL_MISSES && 2 * table->misses > table->rows;
}

static void forget_entries(Table *table) {
    judge(table);
    table->count = table->known = 0;
    table->range = RANGE_EMPTY;
    table->has_nulls = false;
    table->truths = 0;
}

static void empty_table(Table *table, Tables *tables) {
    forget_entries(table);
    integer_set_release(&table->integers);
    g_clear_pointer(&table->states, memory_free);
    g_clear_pointer(&table->results, memory_free);
    g_clear_pointer(&table->texts, text_set_destroy);
    tables->size -= table->size;
    table->size = 0;
}

void tables_trim(Tables *tables, const Memory *memory) {
    bool is_over = tables->size > memory_limit(memory) / BUDGET_SHARE;
    for (Table *table = tables->newest; table; table = table->older)
        if (table->size > 0 && (is_over || table->is_dropped || table->integers.count > MOST_INTEGERS))
            empty_table(table, tables);
}

void tables_release(Tables *tables) {
    for (Table *table = tables->newest; table; table = table->older)
        empty_table(table, tables);
}

static Table *create_table(Workspace *workspace, const Type *type) {
    Memory *memory = workspace->batch.memory;
    Table *table = pool_new(workspace->pool, Table);
    *table = (Table){.older = workspace->tables.newest,
                     .memory = memory,
                     .type = type,
                     .width = type_layout(type) == LAYOUT_TEXT ? sizeof(uint32_t) : type_width(type),
                     .integers.memory = memory,
                     .range = RANGE_EMPTY};
    return workspace->tables.newest = table;
}

static void account(Table *table, Tables *tables) {
    tables->size -= table->size;
    table->size = memory_size(table->states) + memory_size(table->results) + memory_size(table->integers.slots) +
                  (table->texts ? text_set_size(table->texts) : 0);
    tables->size += table->size;
    if (table->integers.count > 0)
        judge(table);
}

static bool extend(Table *table, size_t count, Error *error) {
    if (count <= table->count)
        return true;
    if (!memory_reserve(table->memory, &table->states, count, error) ||
        !memory_reserve(table->memory, &table->results, count * table->width, error))
        return false;
    memset(table->states + table->count, ENTRY_MISSING, count - table->count);
    table->misses += (count - table->count) / 256; /* so that large dictionaries that keep changing count as a loss */
    table->count = count;
    return true;
}

/* `codes` are those of the `values`. */
static bool store(Table *table, const uint32_t *codes, size_t count, const Vector *values, Arena *arena, Error *error) {
    const char *results = values->values;
    if (type_layout(table->type) == LAYOUT_TEXT) {
        uint32_t *text_codes = arena_allocate(arena, count * sizeof *text_codes, error);
        table->texts = table->texts ? table->texts : text_set_create(table->memory);
        if (!text_codes || !text_set_add(table->texts, values, count, text_codes, error))
            return false;
        results = (const char *)text_codes;
    } else if (type_layout(table->type) == LAYOUT_INTEGER) {
        table->range = range_union(table->range, integers_range(values->integers, values->nulls, count));
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t entry = codes[i] + 1;
        memcpy(table->results + entry * table->width, results + i * table->width, table->width);
        table->states[entry] = vector_is_null(values, i);
        table->has_nulls |= entry > 0 && vector_is_null(values, i);
        table->known += entry > 0;
        if (entry < 64 && type_layout(table->type) == LAYOUT_INTEGER)
            table->truths |= (uint64_t)(values->integers[i] & 1) << entry;
    }
    table->misses += count;
    return true;
}

typedef struct Lookup {
    Scope *scope;
    Node *node;
    Node *pivot;
    Table *table;
    Vector keys; /* the pivot's value */
} Lookup;

/* Computes the node for some `rows` of `keys`, whose codes are given. */
static bool fill(const Lookup *lookup, const Vector *keys, const uint32_t *rows, const uint32_t *codes, size_t count,
                 Error *error) {
    Arena *arena = scope_arena(lookup->scope);
    Scope entries = {.workspace = lookup->scope->workspace, .rows = count, .pivot = lookup->pivot};
    Vector distinct;
    const Vector *values = NULL;
    if (vector_gather(keys, rows, count, &distinct, arena, error) &&
        scope_remember(&entries, lookup->pivot, &distinct, error))
        values = scope_evaluate(&entries, lookup->node, error);
    scope_close(&entries);
    return values && store(lookup->table, codes, count, values, arena, error);
}

static bool fill_all(const Lookup *lookup, Error *error) {
    Table *table = lookup->table;
    uint32_t *codes = arena_allocate(scope_arena(lookup->scope), FEW_ENTRIES * sizeof *codes, error);
    if (!codes)
        return false;
    size_t count = 0;
    for (uint32_t entry = 1; entry < table->count; entry++)
        if (table->states[entry] == ENTRY_MISSING)
            codes[count++] = entry - 1;
    Vector keys = {.type = lookup->keys.type, .texts = (Text *)lookup->keys.dictionary->texts};
    table->is_lazy = !fill(lookup, &keys, codes, codes, count, error);
    return !table->is_lazy || error->kind == ERROR_GENERAL;
}

static bool fill_used(const Lookup *lookup, const uint32_t *codes, Error *error) {
    size_t rows = lookup->scope->rows;
    uint8_t *states = lookup->table->states;
    uint32_t *firsts = arena_allocate(scope_arena(lookup->scope), 2 * rows * sizeof *firsts, error);
    if (!firsts)
        return false;
    uint32_t *missing = firsts + rows;
    size_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        uint8_t *state = &states[codes[row] + 1];
        if (*state == ENTRY_MISSING) {
            *state = ENTRY_NULL;
            firsts[count] = row;
            missing[count++] = codes[row];
        }
    }
    for (size_t i = 0; i < count; i++)
        states[missing[i] + 1] = ENTRY_MISSING;
    return fill(lookup, &lookup->keys, firsts, missing, count, error);
}

VECTORIZED static void hide_nulls(const uint32_t *restrict codes, const uint8_t *restrict nulls, size_t rows,
                                  uint32_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = codes[row] | -(uint32_t)nulls[row];
}

/* The code of each row, with NO_ROW for NULL. The table then has an entry for each. */
static const uint32_t *number_rows(const Lookup *lookup, Error *error) {
    Table *table = lookup->table;
    const Vector *keys = &lookup->keys;
    const Dictionary *dictionary = keys->dictionary;
    size_t rows = lookup->scope->rows;
    uint32_t *codes = keys->codes;
    if ((!dictionary || keys->nulls) &&
        !(codes = arena_allocate(scope_arena(lookup->scope), rows * sizeof *codes, error)))
        return NULL;
    if (!dictionary)
        return integer_set_add(&table->integers, keys, rows, codes, error) &&
                       extend(table, table->integers.count + 1, error)
                   ? codes
                   : NULL;
    if (keys->nulls)
        hide_nulls(keys->codes, keys->nulls, rows, codes);
    if (table->dictionary_id != dictionary->id || table->count > dictionary->count + 1)
        forget_entries(table);
    table->dictionary_id = dictionary->id;
    if (!extend(table, dictionary->count + 1, error))
        return NULL;
    size_t missing = dictionary->count - table->known;
    return missing == 0 || missing > FEW_ENTRIES || table->is_lazy || fill_all(lookup, error) ? codes : NULL;
}

/* Returns all the states together. */
static uint8_t gather_states(const uint8_t *restrict states, const uint32_t *restrict codes, size_t rows,
                             uint8_t *restrict out) {
    uint8_t all = 0;
#pragma GCC unroll 8
    for (size_t row = 0; row < rows; row++)
        all |= out[row] = states[codes[row] + 1];
    return all;
}

TEMPLATE void gather_results(const char *restrict results, size_t width, const uint32_t *restrict codes, size_t rows,
                             char *restrict out) {
#pragma GCC unroll 8
    for (size_t row = 0; row < rows; row++)
        memcpy(out + row * width, results + (codes[row] + 1) * width, width);
}

VECTORIZED static void gather_truths(uint64_t truths, const uint32_t *restrict codes, size_t rows,
                                     int64_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = (int64_t)(truths >> (uint64_t)(codes[row] + 1) & 1);
}

static bool look_up(const Lookup *lookup, Vector *out, Error *error) {
    Table *table = lookup->table;
    Arena *arena = scope_arena(lookup->scope);
    size_t rows = lookup->scope->rows;
    const uint32_t *codes = number_rows(lookup, error);
    *out = (Vector){.type = table->type};
    if (!codes || !(out->values = arena_allocate(arena, rows * table->width, error)))
        return false;
    if (lookup->keys.nulls || table->has_nulls || table->known + 1 < table->count) {
        uint8_t *states = arena_allocate(arena, rows, error);
        if (!states)
            return false;
        uint8_t all = gather_states(table->states, codes, rows, states);
        if (all & ENTRY_MISSING) {
            if (!fill_used(lookup, codes, error))
                return false;
            all = gather_states(table->states, codes, rows, states);
        }
        out->nulls = all ? states : NULL;
    }
    out->dictionary = table->texts ? text_set_dictionary(table->texts) : NULL;
    out->has_range = type_layout(table->type) == LAYOUT_INTEGER;
    out->range = table->range;
    if (out->has_range && table->count <= 64 && table->range.min >= 0 && table->range.max <= 1)
        gather_truths(table->truths, codes, rows, out->integers);
    else if (table->width == sizeof(uint32_t))
        gather_results(table->results, sizeof(uint32_t), codes, rows, out->values);
    else if (table->width == sizeof(int64_t))
        gather_results(table->results, sizeof(int64_t), codes, rows, out->values);
    else
        gather_results(table->results, sizeof(Decimal), codes, rows, out->values);
    table->rows += rows;
    return true;
}

bool table_evaluate(Scope *scope, Node *node, Shortcut *shortcut, Vector *out, bool *is_done, Error *error) {
    Workspace *workspace = scope->workspace;
    if (shortcut->table && shortcut->table->is_dropped)
        return true;
    const Vector *keys = scope_evaluate(scope, shortcut->pivot, error);
    if (!keys)
        return false;
    if (type_layout(keys->type) == LAYOUT_TEXT &&
        (!keys->dictionary || keys->dictionary->count > memory_limit(workspace->batch.memory) / BUDGET_SHARE / 32))
        return true;
    if (!shortcut->table)
        shortcut->table = create_table(workspace, node->expression->type);
    *is_done = look_up(&(Lookup){scope, node, shortcut->pivot, shortcut->table, *keys}, out, error);
    account(shortcut->table, &workspace->tables);
    return *is_done;
}
