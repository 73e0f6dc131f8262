#include "partition/chunk.h"

#include "column/integers.h"

#include <glib.h>

enum { HAS_NULLS = 1, IS_CODED = 2 };

/* Every chunk carries its own copy of the dictionary, which pays only if that is much shorter than the rows. */
static bool keeps_codes(const Vector *column, size_t rows) {
    return column->dictionary && column->dictionary->count * 3 <= rows;
}

static Vector entries_of(const Vector *column) {
    return (Vector){column->type, .texts = (Text *)column->dictionary->texts};
}

static Range code_range(const Vector *column) {
    return (Range){0, (int64_t)column->dictionary->count - 1};
}

static size_t integers_size(Range range, size_t count) {
    return sizeof range + integers_width(range) * count;
}

static size_t length_at(const Vector *strings, size_t row) {
    return vector_is_null(strings, row) ? 0 : vector_text(strings, row).length;
}

static size_t measure_strings(const Vector *strings, size_t count, Range *lengths) {
    size_t bytes = 0;
    size_t all_bits = 0;
    for (size_t row = 0; row < count; row++) {
        bytes += length_at(strings, row);
        all_bits |= length_at(strings, row);
    }
    *lengths = (Range){0, (int64_t)all_bits};
    return integers_size(*lengths, count) + bytes;
}

static size_t measure_values(const Vector *column, size_t rows, Range *range) {
    if (type_layout(column->type) == LAYOUT_INTEGER) {
        *range = vector_range(column, rows);
        return integers_size(*range, rows);
    }
    if (type_layout(column->type) != LAYOUT_TEXT)
        return rows * type_width(column->type);
    if (!keeps_codes(column, rows))
        return measure_strings(column, rows, range);
    Vector entries = entries_of(column);
    return sizeof(uint32_t) + measure_strings(&entries, column->dictionary->count, range) +
           integers_size(code_range(column), rows);
}

size_t chunk_measure(const Batch *batch, Range *ranges) {
    size_t size = sizeof(uint32_t);
    for (size_t i = 0; i < batch->width; i++) {
        const Vector *column = &batch->columns[i];
        size += 1 + (column->nulls ? batch->rows : 0) + measure_values(column, batch->rows, &ranges[i]);
    }
    return size;
}

static char *put_count(char *out, size_t count) {
    return mempcpy(out, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static char *put_integers(char *out, const int64_t *integers, size_t count, Range range) {
    integers_narrow(integers, count, range.min, integers_width(range), mempcpy(out, &range, sizeof range));
    return out + integers_size(range, count);
}

static char *put_strings(char *out, const Vector *strings, size_t count, Range range) {
    int64_t lengths[BATCH_ROWS];
    char *end = out + integers_size(range, count);
    const Vector local = *strings;
    for (size_t row = 0; row < count; row++) {
        Text text = {vector_text(&local, row).data, length_at(&local, row)};
        lengths[row] = (int64_t)text.length;
        end = text_copy(end, text);
    }
    put_integers(out, lengths, count, range);
    return end;
}

static char *put_values(char *out, const Vector *column, size_t rows, Range range) {
    if (type_layout(column->type) == LAYOUT_INTEGER)
        return put_integers(out, column->integers, rows, range);
    if (type_layout(column->type) != LAYOUT_TEXT)
        return mempcpy(out, column->values, rows * type_width(column->type));
    if (!keeps_codes(column, rows))
        return put_strings(out, column, rows, range);
    Vector entries = entries_of(column);
    out = put_strings(put_count(out, column->dictionary->count), &entries, column->dictionary->count, range);
    int64_t codes[BATCH_ROWS];
    integers_widen(column->codes, rows, 0, sizeof(uint32_t), codes);
    return put_integers(out, codes, rows, code_range(column));
}

void chunk_encode(const Batch *batch, const Range *ranges, char *out) {
    out = put_count(out, batch->rows);
    for (size_t i = 0; i < batch->width; i++) {
        const Vector *column = &batch->columns[i];
        *out++ = (char)((column->nulls ? HAS_NULLS : 0) | (keeps_codes(column, batch->rows) ? IS_CODED : 0));
        if (column->nulls)
            out = mempcpy(out, column->nulls, batch->rows);
        out = put_values(out, column, batch->rows, ranges[i]);
    }
}

/* A text column's `values` are the entries of its dictionary. It is flat until a coded chunk arrives, and from then on
 * each string of a flat chunk is an entry of its own. */
typedef struct Buffers {
    void *values;
    uint8_t *nulls;
    uint32_t *codes;
    Dictionary dictionary;
} Buffers;

struct ChunkDecoder {
    Memory *memory;
    Batch batch;
    Vector *columns;
    Buffers *buffers;
    char *block;
};

ChunkDecoder *chunk_decoder_create(Memory *memory, const Type *const *types, size_t width, size_t capacity,
                                   Error *error) {
    capacity = (capacity + 15) / 16 * 16;
    size_t row_size = 0;
    for (size_t i = 0; i < width; i++)
        row_size += type_width(types[i]) + 1 + sizeof(uint32_t);
    char *block = memory_allocate(memory, row_size * capacity, error);
    if (!block)
        return NULL;
    ChunkDecoder *decoder = g_new(ChunkDecoder, 1);
    *decoder = (ChunkDecoder){memory, .columns = g_new0(Vector, width), g_new0(Buffers, width), block};
    for (size_t i = 0; i < width; i++) {
        Buffers *buffers = &decoder->buffers[i];
        decoder->columns[i].type = types[i];
        buffers->dictionary.texts = buffers->values = block;
        buffers->nulls = (uint8_t *)block + type_width(types[i]) * capacity;
        buffers->codes = (uint32_t *)(buffers->nulls + capacity);
        block = (char *)(buffers->codes + capacity);
    }
    decoder->batch = (Batch){0, width, decoder->columns};
    return decoder;
}

void chunk_decoder_destroy(ChunkDecoder *decoder) {
    if (!decoder)
        return;
    memory_free(decoder->block);
    g_free(decoder->buffers);
    g_free(decoder->columns);
    g_free(decoder);
}

const Batch *chunk_decoder_start(ChunkDecoder *decoder) {
    for (size_t i = 0; i < decoder->batch.width; i++) {
        const Type *type = decoder->columns[i].type;
        decoder->columns[i] = (Vector){type, .values = decoder->buffers[i].values, .range = RANGE_EMPTY,
                                       .has_range = type_layout(type) == LAYOUT_INTEGER};
        decoder->buffers[i].dictionary.id = memory_serial(decoder->memory);
        decoder->buffers[i].dictionary.count = 0;
    }
    decoder->batch.rows = 0;
    return &decoder->batch;
}

static const char *get_integers(const char *in, size_t count, int64_t *integers, Range *seen) {
    Range range;
    memcpy(&range, in, sizeof range);
    integers_widen(in + sizeof range, count, range.min, integers_width(range), integers);
    *seen = range_union(*seen, range);
    return in + integers_size(range, count);
}

static const char *get_texts(const char *in, bool is_coded, size_t first, size_t rows, Vector *column,
                             Buffers *buffers) {
    size_t count = is_coded ? load_32(in) : rows;
    size_t base = buffers->dictionary.count;
    int64_t numbers[BATCH_ROWS];
    in = get_integers(in + (is_coded ? sizeof(uint32_t) : 0), count, numbers, &column->range);
    Text *texts = (Text *)buffers->values + base;
    for (size_t i = 0; i < count; in += numbers[i++])
        texts[i] = (Text){in, (size_t)numbers[i]};
    buffers->dictionary.count += count;
    if (is_coded && !column->dictionary) {
        column->dictionary = &buffers->dictionary;
        column->codes = buffers->codes;
        for (size_t row = 0; row < first; row++)
            column->codes[row] = (uint32_t)row;
    }
    if (is_coded) {
        in = get_integers(in, rows, numbers, &column->range);
        integers_narrow(numbers, rows, -(int64_t)base, sizeof(uint32_t), column->codes + first);
    } else if (column->dictionary) {
        for (size_t row = 0; row < rows; row++)
            column->codes[first + row] = (uint32_t)(base + row);
    }
    return in;
}

static const char *get_column(const char *in, size_t first, size_t rows, Vector *column, Buffers *buffers) {
    char flags = *in++;
    if (flags & HAS_NULLS) {
        if (!column->nulls)
            column->nulls = memset(buffers->nulls, 0, first);
        memcpy(column->nulls + first, in, rows);
        in += rows;
    } else if (column->nulls) {
        memset(column->nulls + first, 0, rows);
    }
    if (type_layout(column->type) == LAYOUT_INTEGER)
        return get_integers(in, rows, column->integers + first, &column->range);
    if (type_layout(column->type) == LAYOUT_TEXT)
        return get_texts(in, flags & IS_CODED, first, rows, column, buffers);
    size_t width = type_width(column->type);
    memcpy((char *)column->values + first * width, in, rows * width);
    return in + rows * width;
}

const char *chunk_decode(ChunkDecoder *decoder, const char *chunk) {
    size_t rows = chunk_rows(chunk);
    const char *in = chunk + sizeof(uint32_t);
    for (size_t i = 0; i < decoder->batch.width; i++)
        in = get_column(in, decoder->batch.rows, rows, &decoder->columns[i], &decoder->buffers[i]);
    decoder->batch.rows += rows;
    return in;
}
