#include "column/row_set.h"

#include "column/text_set.h"

#include <glib.h>

/* A column stays coded while all its rows arrive coded and have no more distinct strings than this. */
enum { MOST_ENTRIES = 4096 };

typedef struct Storage {
    void *values;
    uint8_t *nulls;
    TextSet *entries;
} Storage;

struct RowSet {
    Memory *memory;
    Batch rows;
    Vector *columns;
    Storage *storage;
    Arena strings;
    size_t expected;
    size_t size;
};

RowSet *row_set_create(Memory *memory, const Type *const *types, size_t width) {
    RowSet *set = g_new(RowSet, 1);
    *set = (RowSet){memory, .columns = g_new0(Vector, width), g_new0(Storage, width), {.memory = memory}};
    set->rows = (Batch){0, width, set->columns};
    for (size_t i = 0; i < width; i++)
        set->columns[i].type = types[i];
    row_set_clear(set);
    return set;
}

void row_set_destroy(RowSet *set) {
    if (!set)
        return;
    for (size_t i = 0; i < set->rows.width; i++) {
        memory_free(set->storage[i].values);
        memory_free(set->storage[i].nulls);
        text_set_destroy(set->storage[i].entries);
    }
    arena_release(&set->strings);
    g_free(set->storage);
    g_free(set->columns);
    g_free(set);
}

void row_set_clear(RowSet *set) {
    for (size_t i = 0; i < set->rows.width; i++) {
        const Type *type = set->columns[i].type;
        set->columns[i] = (Vector){type, .range = RANGE_EMPTY, .has_range = type_layout(type) == LAYOUT_INTEGER};
        if (set->storage[i].entries)
            text_set_clear(set->storage[i].entries);
    }
    arena_reset(&set->strings);
    set->rows.rows = set->size = set->expected = 0;
}

void row_set_expect(RowSet *set, size_t rows) {
    set->expected = rows;
}

const Batch *row_set_rows(const RowSet *set) {
    return &set->rows;
}

size_t row_set_size(const RowSet *set) {
    return set->size;
}

static bool append_nulls(RowSet *set, size_t index, const Vector *input, size_t rows, Error *error) {
    Vector *column = &set->columns[index];
    Storage *storage = &set->storage[index];
    if (!column->nulls && !input->nulls)
        return true;
    size_t held = set->rows.rows;
    if (!memory_reserve(set->memory, &storage->nulls, MAX(held + rows, set->expected), error))
        return false;
    if (!column->nulls)
        memset(storage->nulls, 0, held);
    column->nulls = storage->nulls;
    if (input->nulls)
        memcpy(column->nulls + held, input->nulls, rows);
    else
        memset(column->nulls + held, 0, rows);
    return true;
}

static bool append_codes(RowSet *set, size_t index, const Vector *input, size_t rows, Error *error) {
    Vector *column = &set->columns[index];
    Storage *storage = &set->storage[index];
    if (!storage->entries)
        storage->entries = text_set_create(set->memory);
    column->dictionary = text_set_dictionary(storage->entries);
    size_t known = column->dictionary->count;
    if (!text_set_add(storage->entries, input, rows, column->codes + set->rows.rows, error))
        return false;
    for (; known < column->dictionary->count; known++)
        set->size += column->dictionary->texts[known].length;
    return true;
}

/* In place, so from the end. */
static void replace_codes(Vector *column, size_t rows) {
    for (size_t row = rows; row-- > 0;) {
        Text text = column->dictionary->texts[load_32(column->codes + row)];
        memcpy(column->texts + row, &text, sizeof text);
    }
    column->dictionary = NULL;
}

/* Copies each entry once, so that long strings which many rows share take no more room than they did. */
static bool append_shared(RowSet *set, const Vector *input, size_t rows, Text *texts, Error *error) {
    const char *copies[BATCH_ROWS];
    memset(copies, 0, input->dictionary->count * sizeof *copies);
    for (size_t row = 0; row < rows; row++) {
        uint32_t code = input->codes[row];
        Text text = input->dictionary->texts[code];
        if (!copies[code]) {
            char *copy = arena_bytes(&set->strings, text.length, error);
            if (!copy)
                return false;
            text_copy(copy, text);
            copies[code] = copy;
            set->size += text.length;
        }
        texts[row] = (Text){copies[code], text.length};
    }
    return true;
}

static bool append_texts(RowSet *set, size_t index, const Vector *input, size_t rows, Error *error) {
    Vector *column = &set->columns[index];
    if (input->dictionary && (set->rows.rows == 0 || (column->dictionary && column->dictionary->count < MOST_ENTRIES)))
        return append_codes(set, index, input, rows, error);
    if (column->dictionary)
        replace_codes(column, set->rows.rows);
    Text *texts = column->texts + set->rows.rows;
    if (input->dictionary && input->dictionary->count < MIN(rows, BATCH_ROWS))
        return append_shared(set, input, rows, texts, error);
    size_t bytes = 0;
    for (size_t row = 0; row < rows; row++) {
        texts[row] = vector_is_null(input, row) ? (Text){0} : vector_text(input, row);
        bytes += texts[row].length;
    }
    char *copy = arena_bytes(&set->strings, bytes, error);
    if (!copy)
        return false;
    for (size_t row = 0; row < rows; row++) {
        Text text = texts[row];
        texts[row].data = copy;
        copy = text_copy(copy, text);
    }
    set->size += bytes;
    return true;
}

static bool append_column(RowSet *set, size_t index, const Vector *input, size_t rows, Error *error) {
    Vector *column = &set->columns[index];
    size_t width = type_width(column->type);
    size_t held = set->rows.rows;
    if (!memory_reserve(set->memory, &set->storage[index].values, MAX(held + rows, set->expected) * width, error))
        return false;
    column->values = set->storage[index].values;
    set->size += rows * width;
    if (!append_nulls(set, index, input, rows, error))
        return false;
    if (type_layout(column->type) == LAYOUT_TEXT)
        return append_texts(set, index, input, rows, error);
    if (column->has_range)
        column->range = range_union(column->range, vector_range(input, rows));
    memcpy((char *)column->values + held * width, input->values, rows * width);
    return true;
}

bool row_set_append(RowSet *set, const Batch *batch, Error *error) {
    if (batch->rows == 0)
        return true;
    if (set->rows.rows + batch->rows >= NO_ROW)
        return error_set_kind(error, ERROR_MEMORY, "one join key or window partition has more than 4 billion rows");
    for (size_t i = 0; i < set->rows.width; i++)
        if (!append_column(set, i, &batch->columns[i], batch->rows, error))
            return false;
    set->rows.rows += batch->rows;
    return true;
}
