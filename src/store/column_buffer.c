#include "store/column_buffer.h"

#include "column/integers.h"
#include "store/bit_packing.h"
#include "store/elements.h"

#include <glib.h>

/* A reader holds a whole dictionary, so its size is bounded. Repeats may be slow to show, so whether there are enough
 * of them is not judged before DICTIONARY_TRIAL entries; and a small dictionary is always worth its speed. */
enum { DICTIONARY_MAX_BYTES = 8 << 20, DICTIONARY_TRIAL = 1 << 15, DICTIONARY_SMALL = 256, ENTRY_OVERHEAD = 36 };

/* The bytes of strings have this many to a page for each row of a block. */
enum { PAGE_BYTES_PER_ROW = 4 };

/* A packed array costs HDF5 more to describe, which a short one does not repay. Its last page is stored whole, so where
 * there are few they are made equally long, and not a block each. */
enum { PACKED_LEAST_BLOCKS = 4, PACKED_EVEN_PAGES = 16 };

ColumnBuffer column_buffer_start(Memory *memory, const Type *type, size_t block_rows) {
    return (ColumnBuffer){.memory = memory,
                          .type = type,
                          .block_rows = block_rows,
                          .dictionary = type_layout(type) == LAYOUT_TEXT ? text_set_create(memory) : NULL};
}

static void release_array(ArrayBuffer *array) {
    memory_free(array->elements);
    *array = (ArrayBuffer){0};
}

static void release_dictionary(ColumnBuffer *column) {
    text_set_destroy(column->dictionary);
    memory_free(column->summarised);
    column->dictionary = NULL;
    column->summarised = NULL;
    column->dictionary_bytes = 0;
}

void column_buffer_release(ColumnBuffer *column) {
    for (Role role = 0; role < ROLE_COUNT; role++)
        release_array(&column->arrays[role]);
    release_dictionary(column);
    memory_free(column->summaries);
    column->summaries = NULL;
}

void column_buffer_clear(ColumnBuffer *column) {
    ColumnBuffer fresh = column_buffer_start(column->memory, column->type, column->block_rows);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (column->arrays[role].header.length > 0)
            fresh.arrays[role].elements = g_steal_pointer(&column->arrays[role].elements);
    column_buffer_release(column);
    *column = fresh;
}

size_t column_buffer_size(const ColumnBuffer *column) {
    size_t size = column->dictionary_bytes;
    for (Role role = 0; role < ROLE_COUNT; role++)
        size += column->arrays[role].header.length * column->arrays[role].header.width;
    return size;
}

Range column_buffer_range(const ColumnBuffer *column) {
    return type_layout(column->type) == LAYOUT_INTEGER
               ? summaries_range(column->summaries, divide_up(column->rows, column->block_rows))
               : RANGE_EMPTY;
}

/* Adds `count` unset elements, and gives their place. */
static char *extend(Memory *memory, ArrayBuffer *array, size_t width, size_t count, Error *error) {
    if (!memory_reserve(memory, &array->elements, (array->header.length + count) * width, error))
        return NULL;
    array->header.width = width;
    array->header.length += count;
    return array->elements + (array->header.length - count) * width;
}

static size_t narrowest_width(Range range) {
    if (range.min >= 0)
        return integers_width((Range){0, range.max});
    int64_t magnitude = MAX(~range.min, range.max);
    return integers_width((Range){~magnitude, magnitude});
}

/* In place, from the end. */
static bool widen_array(Memory *memory, ArrayBuffer *array, size_t width, Error *error) {
    if (!memory_reserve(memory, &array->elements, array->header.length * width, error))
        return false;
    for (size_t end = array->header.length; end > 0;) {
        int64_t integers[BATCH_ROWS];
        size_t count = MIN(end, BATCH_ROWS);
        end -= count;
        elements_to_integers(&array->header, array->elements + end * array->header.width, NULL, count, integers);
        integers_narrow(integers, count, 0, width, array->elements + end * width);
    }
    return true;
}

/* `range` covers the integers, but for zeros, which fit any width. */
static bool append_integers(Memory *memory, ArrayBuffer *array, const int64_t *integers, size_t count, Range range,
                            Error *error) {
    array->range = range_union(array->range, range);
    size_t width = narrowest_width(array->range);
    if (width > array->header.width && !widen_array(memory, array, width, error))
        return false;
    array->header.kind = array->range.min < 0 ? ELEMENT_SIGNED : ELEMENT_UNSIGNED;
    char *out = extend(memory, array, width, count, error);
    if (out)
        integers_narrow(integers, count, 0, width, out);
    return out != NULL;
}

static bool append_measured(ColumnBuffer *column, Role role, const int64_t *integers, size_t count, Error *error) {
    Range range = integers_range(integers, NULL, count);
    return append_integers(column->memory, &column->arrays[role], integers, count, range, error);
}

static bool has_nulls(const ColumnBuffer *column) {
    return column->arrays[ROLE_NULLS].header.length > 0;
}

static bool cover_with_nulls(ColumnBuffer *column, size_t rows, Error *error) {
    ArrayBuffer *bits = &column->arrays[ROLE_NULLS];
    size_t missing = divide_up(rows, 8) - bits->header.length;
    char *out = extend(column->memory, bits, 1, missing, error);
    if (out)
        memset(out, 0, missing);
    return out != NULL;
}

static bool append_nulls(ColumnBuffer *column, const uint8_t *nulls, size_t rows, BlockSummary *summary, Error *error) {
    if (!cover_with_nulls(column, column->rows + rows, error))
        return false;
    uint8_t *bits = (uint8_t *)column->arrays[ROLE_NULLS].elements;
    for (const uint8_t *at = nulls; (at = memchr(at, 1, (size_t)(nulls + rows - at))); at++) {
        size_t row = column->rows + (size_t)(at - nulls);
        bits[row / 8] |= (uint8_t)(1 << row % 8);
        summary->null_count++;
    }
    return true;
}

static inline void summarise(BlockSummary *summary, Decimal key) {
    summary->min = key < summary->min ? key : summary->min;
    summary->max = key > summary->max ? key : summary->max;
}

static void summarise_range(BlockSummary *summary, Range range) {
    if (range.min <= range.max) {
        summarise(summary, range.min);
        summarise(summary, range.max);
    }
}

VECTORIZED static void zero_nulls(const int64_t *restrict integers, const uint8_t *restrict nulls, size_t rows,
                                  int64_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = integers[row] & ((int64_t)nulls[row] - 1);
}

static bool append_integer_rows(ColumnBuffer *column, const Vector *vector, size_t rows, BlockSummary *summary,
                                Error *error) {
    int64_t zeroed[BATCH_ROWS];
    Range range = integers_range(vector->integers, vector->nulls, rows);
    summarise_range(summary, range);
    if (vector->nulls)
        zero_nulls(vector->integers, vector->nulls, rows, zeroed);
    return append_integers(column->memory, &column->arrays[ROLE_VALUES], vector->nulls ? zeroed : vector->integers,
                           rows, range, error);
}

static bool append_real_rows(ColumnBuffer *column, const Vector *vector, size_t rows, BlockSummary *summary,
                             Error *error) {
    bool is_single = column->type->id == TYPE_FLOAT;
    ArrayBuffer *array = &column->arrays[ROLE_VALUES];
    array->header.kind = ELEMENT_FLOAT;
    void *out = extend(column->memory, array, is_single ? sizeof(float) : sizeof(double), rows, error);
    if (!out)
        return false;
    int64_t keys[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++) {
        double real = vector_is_null(vector, row) ? 0 : vector->reals[row];
        keys[row] = real_to_key(real);
        if (is_single)
            ((float *)out)[row] = (float)real;
        else
            ((double *)out)[row] = real;
    }
    summarise_range(summary, integers_range(keys, vector->nulls, rows));
    return true;
}

static bool append_decimal_rows(ColumnBuffer *column, const Vector *vector, size_t rows, BlockSummary *summary,
                                Error *error) {
    int64_t low[BATCH_ROWS];
    int64_t high[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++) {
        Decimal decimal = vector_is_null(vector, row) ? 0 : vector->decimals[row];
        low[row] = (int64_t)decimal;
        high[row] = (int64_t)((decimal - low[row]) >> 64);
        if (!vector_is_null(vector, row))
            summarise(summary, decimal);
    }
    return append_measured(column, ROLE_VALUES, low, rows, error) &&
           append_measured(column, ROLE_HIGH, high, rows, error);
}

/* Adds to the offsets and the bytes. A NULL is an empty string. */
static bool append_strings(ColumnBuffer *column, const Vector *vector, size_t count, Error *error) {
    ArrayBuffer *bytes = &column->arrays[ROLE_BYTES];
    if (bytes->header.width == 0 && !append_measured(column, ROLE_OFFSETS, &(int64_t){0}, 1, error))
        return false;
    int64_t ends[BATCH_ROWS];
    size_t end = bytes->header.length;
    for (size_t row = 0; row < count; row++) {
        end += vector_is_null(vector, row) ? 0 : vector_text(vector, row).length;
        ends[row] = (int64_t)end;
    }
    char *out = extend(column->memory, bytes, 1, end - bytes->header.length, error);
    if (!out)
        return false;
    for (size_t row = 0; row < count; row++)
        if (!vector_is_null(vector, row))
            out = text_copy(out, vector_text(vector, row));
    return append_integers(column->memory, &column->arrays[ROLE_OFFSETS], ends, count, (Range){0, (int64_t)end}, error);
}

/* Gives each row a string of its own. */
static bool abandon_dictionary(ColumnBuffer *column, Error *error) {
    ArrayBuffer *array = &column->arrays[ROLE_CODES];
    const ArrayBuffer *bits = &column->arrays[ROLE_NULLS];
    if (has_nulls(column) && !cover_with_nulls(column, column->rows, error))
        return false;
    for (size_t first = 0; first < column->rows; first += BATCH_ROWS) {
        size_t count = MIN(column->rows - first, BATCH_ROWS);
        uint32_t codes[BATCH_ROWS];
        uint8_t nulls[BATCH_ROWS];
        Vector vector = {.codes = codes, .dictionary = text_set_dictionary(column->dictionary)};
        int64_t wide[BATCH_ROWS];
        elements_to_integers(&array->header, array->elements + first * array->header.width, NULL, count, wide);
        elements_to_codes(wide, count, NULL, codes);
        if (has_nulls(column) && elements_to_flags((const uint8_t *)bits->elements + first / 8, 0, NULL, count, nulls))
            vector.nulls = nulls;
        if (!append_strings(column, &vector, count, error))
            return false;
    }
    release_array(array);
    release_dictionary(column);
    return true;
}

static bool append_coded_rows(ColumnBuffer *column, const Vector *vector, size_t rows, BlockSummary *summary,
                              Error *error) {
    uint32_t codes[BATCH_ROWS];
    const Dictionary *dictionary = text_set_dictionary(column->dictionary);
    if (!text_set_add(column->dictionary, vector, rows, codes, error) ||
        !memory_reserve(column->memory, &column->summarised, dictionary->count * sizeof(uint32_t), error))
        return false;
    uint32_t *summarised = column->summarised;
    for (; column->dictionary_count < dictionary->count; column->dictionary_count++) {
        summarised[column->dictionary_count] = 0;
        column->dictionary_bytes += dictionary->texts[column->dictionary_count].length + ENTRY_OVERHEAD;
    }
    uint32_t block = (uint32_t)(summary - column->summaries) + 1;
    int64_t wide[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++) {
        wide[row] = codes[row];
        if (UNLIKELY(summarised[codes[row]] != block) && !vector_is_null(vector, row)) {
            summarised[codes[row]] = block;
            summarise(summary, summary_key_of_text(dictionary->texts[codes[row]]));
        }
    }
    Range range = {0, (int64_t)dictionary->count - 1};
    return append_integers(column->memory, &column->arrays[ROLE_CODES], wide, rows, range, error);
}

static bool append_flat_rows(ColumnBuffer *column, const Vector *vector, size_t rows, BlockSummary *summary,
                             Error *error) {
    BlockSummary local = *summary;
    for (size_t row = 0; row < rows; row++)
        if (!vector_is_null(vector, row))
            summarise(&local, summary_key_of_text(vector_text(vector, row)));
    *summary = local;
    return append_strings(column, vector, rows, error);
}

static bool dictionary_pays(const ColumnBuffer *column, size_t free_entries) {
    size_t count = column->dictionary_count;
    return count <= free_entries || count <= column->rows / 2;
}

static bool append_values(ColumnBuffer *column, const Vector *vector, size_t rows, BlockSummary *summary,
                          Error *error) {
    switch (type_layout(column->type)) {
    case LAYOUT_INTEGER:
        return append_integer_rows(column, vector, rows, summary, error);
    case LAYOUT_REAL:
        return append_real_rows(column, vector, rows, summary, error);
    case LAYOUT_DECIMAL:
        return append_decimal_rows(column, vector, rows, summary, error);
    case LAYOUT_TEXT:
        break;
    }
    if (column->dictionary &&
        (column->dictionary_bytes > DICTIONARY_MAX_BYTES || !dictionary_pays(column, DICTIONARY_TRIAL)) &&
        !abandon_dictionary(column, error))
        return false;
    return (column->dictionary ? append_coded_rows : append_flat_rows)(column, vector, rows, summary, error);
}

bool column_buffer_append(ColumnBuffer *column, const Vector *vector, size_t rows, Error *error) {
    size_t block = column->rows / column->block_rows;
    if (column->rows % column->block_rows == 0) {
        if (!memory_reserve(column->memory, &column->summaries, (block + 1) * sizeof(BlockSummary), error))
            return false;
        column->summaries[block] = (BlockSummary){0, SUMMARY_KEY_MAX, SUMMARY_KEY_MIN};
    }
    Vector plain = *vector;
    if (plain.nulls && !memchr(plain.nulls, 1, rows))
        plain.nulls = NULL;
    BlockSummary *summary = &column->summaries[block];
    if (!append_values(column, &plain, rows, summary, error) ||
        (plain.nulls && !append_nulls(column, plain.nulls, rows, summary, error)))
        return false;
    column->rows += rows;
    return true;
}

static bool finish_dictionary(ColumnBuffer *column, Error *error) {
    if (!dictionary_pays(column, DICTIONARY_SMALL))
        return abandon_dictionary(column, error);
    const Dictionary *dictionary = text_set_dictionary(column->dictionary);
    for (size_t first = 0; first < dictionary->count; first += BATCH_ROWS) {
        Vector entries = {.texts = (Text *)dictionary->texts + first};
        if (!append_strings(column, &entries, MIN(dictionary->count - first, BATCH_ROWS), error))
            return false;
    }
    release_dictionary(column);
    return true;
}

/* In place, if that saves anything. */
static bool pack_array(ColumnBuffer *column, ArrayBuffer *array, Error *error) {
    ArrayHeader plain = array->header;
    size_t bits = 64 - (size_t)__builtin_clzll((uint64_t)array->range.max | 1);
    if (plain.kind != ELEMENT_UNSIGNED || bits >= plain.width * 8 || bits > PACKED_MAX_BITS ||
        plain.length < PACKED_LEAST_BLOCKS * column->block_rows)
        return true;
    size_t pages = divide_up(plain.length, column->block_rows);
    size_t page_rows = pages <= PACKED_EVEN_PAGES ? divide_up(plain.length, pages) : column->block_rows;
    size_t page_length = divide_up(page_rows, PACKED_GROUP);
    size_t length = divide_up(plain.length, page_length * PACKED_GROUP) * page_length;
    if (!memory_reserve(column->memory, &array->elements, length * bits + PACKED_PAGE_TAIL, error))
        return false;
    for (size_t first = 0; first < plain.length; first += BATCH_ROWS) {
        int64_t integers[BATCH_ROWS];
        size_t count = MIN(plain.length - first, BATCH_ROWS);
        elements_to_integers(&plain, array->elements + first * plain.width, NULL, count, integers);
        bits_pack(integers, count, bits, array->elements + first / PACKED_GROUP * bits);
    }
    size_t used = divide_up(plain.length * bits, 8);
    memset(array->elements + used, 0, length * bits + PACKED_PAGE_TAIL - used);
    array->header = (ArrayHeader){bits, ELEMENT_PACKED, length, page_length, FILTER_NONE};
    return true;
}

bool column_buffer_finish(ColumnBuffer *column, bool packs_bits, Error *error) {
    if ((column->dictionary && !finish_dictionary(column, error)) ||
        (has_nulls(column) && !cover_with_nulls(column, column->rows, error)))
        return false;
    ArrayBuffer *high = &column->arrays[ROLE_HIGH];
    if (high->range.min == 0 && high->range.max == 0)
        release_array(high);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        ArrayHeader *header = &column->arrays[role].header;
        size_t page_length = role == ROLE_BYTES ? column->block_rows * PAGE_BYTES_PER_ROW : column->block_rows;
        header->page_length = CLAMP(header->length, 1, page_length);
    }
    return !packs_bits || (pack_array(column, &column->arrays[ROLE_VALUES], error) &&
                           pack_array(column, &column->arrays[ROLE_CODES], error));
}
