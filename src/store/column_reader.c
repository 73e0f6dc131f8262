#include "store/column_reader.h"

#include "column/text_set.h"
#include "store/bit_packing.h"
#include "store/elements.h"

/* Small dictionaries are merged into one, whose id then stays the same from file to file, so that what later operators
 * have worked out for an entry stays good. That pays while a file has many rows to an entry. */
enum { MERGE_ANY_BELOW = 1024, MERGE_ROWS_PER_ENTRY = 16, MERGED_MAX_BYTES = 4 << 20 };

/* For the same reason vectors state the whole table's range, unless that is so much wider than the file's. */
enum { RANGE_SLACK = 64, RANGE_ALWAYS_NARROW = 1 << 16 };

struct ColumnReader {
    FileReader *file;
    Memory *memory;
    size_t column;
    const Type *type;
    Range table_range;
    Window windows[ROLE_COUNT];
    TextSet *merged;
    /* The rest is about the file with this serial. */
    uint64_t serial;
    const StoredColumn *stored;
    Range range;
    Text *entries;
    Dictionary own;
    const Dictionary *dictionary; /* `own` or the merged one; NULL if the strings are not coded */
    uint32_t *translation;        /* to the merged one's codes */
    bool needs_translation;
};

ColumnReader *column_reader_create(FileReader *file, size_t column, const Type *type, Range table_range) {
    ColumnReader *reader = g_new(ColumnReader, 1);
    *reader = (ColumnReader){
        .file = file, .memory = file->compression.memory, .column = column, .type = type, .table_range = table_range};
    return reader;
}

void column_reader_destroy(ColumnReader *reader) {
    if (!reader)
        return;
    for (Role role = 0; role < ROLE_COUNT; role++)
        memory_free(reader->windows[role].elements);
    text_set_destroy(reader->merged);
    memory_free(reader->entries);
    memory_free(reader->translation);
    g_free(reader);
}

static const ArrayHeader *header_of(const ColumnReader *reader, Role role) {
    return reader->stored->arrays[role].header;
}

static const void *fetch(ColumnReader *reader, Role role, uint64_t first, uint64_t count, Error *error) {
    return file_reader_fetch(reader->file, &reader->stored->arrays[role], &reader->windows[role], first, count, error);
}

static bool read_packed(ColumnReader *reader, Role role, const RowChoice *choice, int64_t *out, Error *error) {
    size_t skipped = choice->first % PACKED_GROUP;
    const char *groups =
        fetch(reader, role, choice->first / PACKED_GROUP, divide_up(skipped + choice->rows, PACKED_GROUP), error);
    if (groups)
        bits_unpack(groups, header_of(reader, role)->width, skipped, choice->selection, choice->count, out);
    return groups != NULL;
}

static bool read_integers(ColumnReader *reader, Role role, const RowChoice *choice, int64_t *out, Error *error) {
    if (header_of(reader, role)->kind == ELEMENT_PACKED)
        return read_packed(reader, role, choice, out, error);
    const void *elements = fetch(reader, role, choice->first, choice->rows, error);
    if (elements)
        elements_to_integers(header_of(reader, role), elements, choice->selection, choice->count, out);
    return elements != NULL;
}

/* The bytes from the first chosen string to the last are read, and the texts point into them. */
static bool read_strings(ColumnReader *reader, const RowChoice *choice, Text *out, Error *error) {
    const ArrayHeader *header = header_of(reader, ROLE_OFFSETS);
    const char *offsets = fetch(reader, ROLE_OFFSETS, choice->first, choice->rows + 1, error);
    if (!offsets)
        return false;
    int64_t starts[BATCH_ROWS];
    int64_t ends[BATCH_ROWS];
    elements_to_integers(header, offsets, choice->selection, choice->count, starts);
    elements_to_integers(header, offsets + header->width, choice->selection, choice->count, ends);
    int64_t base = starts[0];
    int64_t end = ends[choice->count - 1];
    if (base < 0 || !elements_are_spans(starts, ends, choice->count, (Range){base, end}))
        return file_reader_damaged(reader->file, "the offsets of its strings are out of order", error);
    const char *bytes = fetch(reader, ROLE_BYTES, (uint64_t)base, (uint64_t)(end - base), error);
    if (!bytes)
        return false;
    for (size_t i = 0; i < choice->count; i++)
        out[i] = (Text){bytes + (starts[i] - base), (size_t)(ends[i] - starts[i])};
    return true;
}

static bool merge_dictionary(ColumnReader *reader, Error *error) {
    size_t count = reader->own.count;
    if (!reader->merged)
        reader->merged = text_set_create(reader->memory);
    if (text_set_size(reader->merged) > MERGED_MAX_BYTES) {
        text_set_destroy(reader->merged);
        reader->merged = text_set_create(reader->memory);
    }
    if (!memory_reserve(reader->memory, &reader->translation, count * sizeof(uint32_t), error))
        return false;
    for (size_t first = 0; first < count; first += BATCH_ROWS)
        if (!text_set_add(reader->merged, &(Vector){.type = reader->type, .texts = reader->entries + first},
                          MIN(count - first, BATCH_ROWS), reader->translation + first, error))
            return false;
    for (size_t i = 0; i < count; i++)
        reader->needs_translation |= reader->translation[i] != i;
    reader->dictionary = text_set_dictionary(reader->merged);
    return true;
}

static bool read_dictionary(ColumnReader *reader, Error *error) {
    size_t count = MAX(header_of(reader, ROLE_OFFSETS)->length, 1) - 1;
    size_t size = header_of(reader, ROLE_BYTES)->length;
    /* With all the bytes in the window, no later fetch moves them. */
    if (!fetch(reader, ROLE_BYTES, 0, size, error) ||
        !memory_reserve(reader->memory, &reader->entries, count * sizeof(Text), error))
        return false;
    for (size_t first = 0; first < count; first += BATCH_ROWS) {
        size_t rows = MIN(count - first, BATCH_ROWS);
        if (!read_strings(reader, &(RowChoice){first, rows, NULL, rows}, reader->entries + first, error))
            return false;
    }
    reader->own = (Dictionary){memory_serial(reader->memory), count, reader->entries};
    reader->dictionary = &reader->own;
    bool is_small = count < MERGE_ANY_BELOW || count <= reader->file->header->rows / MERGE_ROWS_PER_ENTRY;
    return !is_small || size > MERGED_MAX_BYTES / 2 || merge_dictionary(reader, error);
}

static uint64_t span(Range range) {
    return (uint64_t)range.max - (uint64_t)range.min;
}

static Range choose_range(Range table, Range file) {
    if (file.min > file.max)
        return table;
    Range both = range_union(table, file);
    return span(both) < RANGE_ALWAYS_NARROW || span(both) / RANGE_SLACK <= span(file) ? both : file;
}

static bool has_layout(const ColumnReader *reader, Layout layout) {
    if (layout == LAYOUT_TEXT)
        return header_of(reader, ROLE_BYTES)->width > 0;
    return header_of(reader, ROLE_CODES)->width == 0 &&
           (header_of(reader, ROLE_VALUES)->kind == ELEMENT_FLOAT) == (layout == LAYOUT_REAL);
}

static bool enter_file(ColumnReader *reader, Error *error) {
    const FileHeader *header = reader->file->header;
    reader->stored = &reader->file->columns[reader->column];
    if (!has_layout(reader, type_layout(reader->type)))
        return file_reader_damaged(reader->file, "a column does not have its table's type", error);
    reader->dictionary = NULL;
    reader->needs_translation = false;
    if (type_layout(reader->type) == LAYOUT_INTEGER) {
        Range range = summaries_range(reader->stored->summaries, divide_up(header->rows, header->block_rows));
        reader->range = choose_range(reader->table_range, range);
    }
    if (header_of(reader, ROLE_CODES)->width > 0 && !read_dictionary(reader, error))
        return false;
    reader->serial = reader->file->serial;
    return true;
}

static bool read_decimals(ColumnReader *reader, const RowChoice *choice, Decimal *out, Error *error) {
    int64_t part[BATCH_ROWS];
    if (!read_integers(reader, ROLE_VALUES, choice, part, error))
        return false;
    for (size_t i = 0; i < choice->count; i++)
        out[i] = part[i];
    if (header_of(reader, ROLE_HIGH)->width == 0)
        return true;
    if (!read_integers(reader, ROLE_HIGH, choice, part, error))
        return false;
    for (size_t i = 0; i < choice->count; i++)
        out[i] += part[i] * ((Decimal)1 << 64);
    return true;
}

static bool read_codes(ColumnReader *reader, const RowChoice *choice, uint32_t *out, Error *error) {
    int64_t codes[BATCH_ROWS];
    if (!read_integers(reader, ROLE_CODES, choice, codes, error))
        return false;
    if (!elements_are_below(codes, choice->count, reader->own.count))
        return file_reader_damaged(reader->file, "a code is not in its dictionary", error);
    elements_to_codes(codes, choice->count, reader->needs_translation ? reader->translation : NULL, out);
    return true;
}

static bool read_values(ColumnReader *reader, const RowChoice *choice, Vector *out, Error *error) {
    Layout layout = type_layout(reader->type);
    if (layout == LAYOUT_INTEGER)
        return read_integers(reader, ROLE_VALUES, choice, out->integers, error);
    if (layout == LAYOUT_DECIMAL)
        return read_decimals(reader, choice, out->decimals, error);
    if (layout == LAYOUT_TEXT)
        return reader->dictionary ? read_codes(reader, choice, out->codes, error)
                                  : read_strings(reader, choice, out->texts, error);
    const void *elements = fetch(reader, ROLE_VALUES, choice->first, choice->rows, error);
    if (elements)
        elements_to_reals(header_of(reader, ROLE_VALUES), elements, choice->selection, choice->count, out->reals);
    return elements != NULL;
}

static bool read_nulls(ColumnReader *reader, const RowChoice *choice, Vector *out, Arena *arena, Error *error) {
    size_t first_bit = choice->first % 8;
    const uint8_t *bits = fetch(reader, ROLE_NULLS, choice->first / 8, divide_up(first_bit + choice->rows, 8), error);
    uint8_t *nulls = bits ? arena_allocate(arena, choice->count + 7, error) : NULL;
    if (nulls && elements_to_flags(bits, first_bit, choice->selection, choice->count, nulls))
        out->nulls = nulls;
    return nulls != NULL;
}

bool column_reader_read(ColumnReader *reader, const RowChoice *choice, Vector *out, Arena *arena, Error *error) {
    const FileHeader *header = reader->file->header;
    /* The column was added after this file was written. */
    if (reader->column >= header->column_count)
        return vector_repeat(out, reader->type, VALUE_NULL, choice->count, arena, error);
    if (reader->serial != reader->file->serial && !enter_file(reader, error))
        return false;
    *out = (Vector){.type = reader->type,
                    .dictionary = reader->dictionary,
                    .range = reader->range,
                    .has_range = type_layout(reader->type) == LAYOUT_INTEGER};
    size_t width = reader->dictionary ? sizeof(uint32_t) : type_width(reader->type);
    if (!(out->values = arena_allocate(arena, choice->count * width, error)) ||
        !read_values(reader, choice, out, error))
        return false;
    for (uint64_t block = choice->first / header->block_rows; block * header->block_rows < choice->first + choice->rows;
         block++)
        if (reader->stored->summaries[block].null_count > 0)
            return read_nulls(reader, choice, out, arena, error);
    return true;
}
