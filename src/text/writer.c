#include "text/writer.h"

#include "column/format.h"
#include "column/nested.h"
#include "text/head.h"
#include "text/syntax.h"
#include "text/values.h"

#include <csv.h>

typedef struct Buffer {
    char *bytes;
    size_t size;
    size_t room;
} Buffer;

/* What a byte in a value would be taken for. Level n's separator has bit n. */
static const unsigned MARK_SEPARATOR = 1;
static const unsigned MARK_LINE_END = 1 << TEXT_LEVELS;
static const unsigned MARK_QUOTE = 2 << TEXT_LEVELS;
static const unsigned MARK_ESCAPE = 4 << TEXT_LEVELS;
/* In CSV alone, to tell text from other types quickly. */
static const unsigned MARK_NO_DIGIT = 8 << TEXT_LEVELS;
static const unsigned MARK_LETTER = 16 << TEXT_LEVELS; /* that no number or date has */

struct TextWriter {
    Memory *memory;
    TextFormat format;
    Text null_text;
    const Field *columns;
    size_t width;
    unsigned marks[256];
    bool numbers_are_plain; /* no number, date or truth value can be taken for something else */
    GIConv encoder;
    Buffer lines;
    Buffer printed; /* a value as text */
    Buffer field;   /* a field before it is quoted */
    Buffer encoded;
    bool is_escaping;
    const Field *column; /* being written, for messages */
};

static inline char *reserve(const TextWriter *writer, Buffer *buffer, size_t size, Error *error) {
    if (UNLIKELY(buffer->size + size >= buffer->room)) {
        if (!memory_reserve(writer->memory, &buffer->bytes, buffer->size + size + 1, error))
            return NULL;
        buffer->room = memory_size(buffer->bytes);
    }
    return buffer->bytes + buffer->size;
}

static inline bool append(const TextWriter *writer, Buffer *buffer, Text text, Error *error) {
    char *out = reserve(writer, buffer, text.length, error);
    if (out)
        buffer->size = (size_t)(text_copy(out, text) - buffer->bytes);
    return out != NULL;
}

static Text contents(const Buffer *buffer, size_t from) {
    return (Text){buffer->bytes ? buffer->bytes + from : "", buffer->size - from};
}

static void mark_bytes(TextWriter *writer) {
    const TextFormat *format = &writer->format;
    for (size_t level = 0; level < TEXT_LEVELS; level++)
        writer->marks[(unsigned char)format->separators[level]] |= 1U << level;
    /* A reader that infers the separator must not find one in a lone column. */
    for (const char *other = HEAD_SEPARATORS; format->is_bare && writer->width == 1 && *other; other++)
        writer->marks[(unsigned char)*other] |= MARK_SEPARATOR;
    writer->marks['\n'] = writer->marks['\r'] = MARK_LINE_END;
    if (format->quote)
        writer->marks[(unsigned char)format->quote] |= MARK_QUOTE;
    if (format->escape)
        writer->marks[(unsigned char)format->escape] |= MARK_ESCAPE;
    char first = *format->null_text;
    writer->numbers_are_plain = !g_ascii_isdigit(first) && !(first == '-' && format->null_text[1]);
    for (const char *byte = "0123456789+-.: EINaefilnrstuy"; *byte; byte++)
        writer->numbers_are_plain &= writer->marks[(unsigned char)*byte] == 0;
    writer->numbers_are_plain &= !format->decimal_comma;
    for (int byte = 0; format->is_bare && byte < 256; byte++)
        writer->marks[byte] |= (g_ascii_isdigit(byte) ? 0 : MARK_NO_DIGIT) |
                               (g_ascii_isalpha(byte) && !strchr("eETZ", byte) ? MARK_LETTER : 0);
}

TextWriter *text_writer_create(Memory *memory, const TextFormat *format, const Field *columns, size_t width,
                               Error *error) {
    if (format->pattern) {
        error_set(error, "rows cannot be written through RegexSerDe");
        error_hint(error, "Write them to a table with ROW FORMAT DELIMITED.");
        return NULL;
    }
    for (size_t i = 0; !format->is_bare && i < width; i++)
        if (!text_format_holds(&columns[i], error))
            return NULL;
    TextWriter *writer = g_new(TextWriter, 1);
    *writer = (TextWriter){.memory = memory,
                           .format = *format,
                           .null_text = text_of(format->null_text),
                           .columns = columns,
                           .width = width,
                           .encoder = format->encoding ? g_iconv_open(format->encoding, "UTF-8") : (GIConv)-1};
    mark_bytes(writer);
    return writer;
}

void text_writer_destroy(TextWriter *writer) {
    if (!writer)
        return;
    if (writer->encoder != (GIConv)-1)
        g_iconv_close(writer->encoder);
    memory_free(writer->lines.bytes);
    memory_free(writer->printed.bytes);
    memory_free(writer->field.bytes);
    memory_free(writer->encoded.bytes);
    g_free(writer);
}

static bool refuse(const TextWriter *writer, Text text, const char *reason, Error *error) {
    char shown[VALUES_SHOWN_BYTES];
    return error_set(error, "cannot write '%s' in column %s as text: %s", values_show(text, shown),
                     writer->column->name, reason) ||
           error_hint(error, "Choose other separators, add ESCAPED BY or a quoteChar, or write to a table with no "
                             "LOCATION, which holds any value.");
}

static inline unsigned marks_in(const TextWriter *writer, Text text) {
    unsigned marks = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < text.length; i++)
        marks |= writer->marks[(unsigned char)text.data[i]];
    return marks;
}

static bool put_quoted(TextWriter *writer, Text text, Error *error) {
    size_t room = 2 * text.length + 2;
    char *out = reserve(writer, &writer->lines, room, error);
    if (out)
        writer->lines.size +=
            csv_write2(out, room, text.data ? text.data : "", text.length, (unsigned char)writer->format.quote);
    return out != NULL;
}

static bool print(TextWriter *writer, const Type *type, Value value, Text *text, Error *error) {
    *text = value.text;
    if (type_is_string(type))
        return true;
    size_t bound = type->id == TYPE_BINARY ? (value.text.length / 3 + 2) * 4 : format_bound(type, value);
    char *out = reserve(writer, &writer->printed, bound, error);
    if (!out)
        return false;
    if (type->id == TYPE_BINARY) {
        gint state = 0;
        gint saved = 0;
        size_t size = g_base64_encode_step((const guchar *)text->data, text->length, FALSE, out, &state, &saved);
        *text = (Text){out, size + g_base64_encode_close(FALSE, out + size, &state, &saved)};
        return true;
    }
    *text = (Text){out, (size_t)(format_value(out, type, value) - out)};
    char *point = writer->format.decimal_comma && type_is_number(type) ? memchr(out, '.', text->length) : NULL;
    if (point)
        *point = ',';
    return true;
}

static bool append_escaped(TextWriter *writer, Buffer *buffer, Text text, unsigned escaped, Error *error) {
    char *out = reserve(writer, buffer, 2 * text.length, error);
    if (!out)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        bool is_escaped = writer->marks[(unsigned char)text.data[i]] & escaped;
        if (is_escaped)
            *out++ = writer->format.escape;
        *out++ = text.data[i];
        if (is_escaped && syntax_is_line_end(text.data[i]))
            out[-1] = text.data[i] == '\n' ? 'n' : 'r';
    }
    buffer->size = (size_t)(out - buffer->bytes);
    return true;
}

/* Adds to `field` a value that lies where the separators below `level` have a meaning. */
static bool put_scalar(TextWriter *writer, Text text, size_t level, Error *error) {
    unsigned separators = (1U << level) - 1;
    unsigned escaped = 0;
    if (writer->is_escaping)
        escaped = separators | MARK_ESCAPE | MARK_QUOTE | (writer->format.escapes_line_ends ? MARK_LINE_END : 0);
    if (marks_in(writer, text) & separators & ~escaped & ~MARK_SEPARATOR)
        return refuse(writer, text, "it holds the separator of the items around it", error);
    return append_escaped(writer, &writer->field, text, escaped, error);
}

static bool put_value(TextWriter *writer, const Type *type, Value value, size_t level, Error *error);

static bool put_items(TextWriter *writer, const Type *type, Text packed, size_t level, Error *error) {
    size_t start = writer->field.size;
    bool is_map = type->id == TYPE_MAP;
    Text rest = packed;
    for (size_t i = 0; rest.length > 0; i++) {
        const Type *item_type = nested_item_type(type, i);
        Text separator = {&writer->format.separators[level + (is_map && i % 2 == 1)], i > 0};
        if (!append(writer, &writer->field, separator, error) ||
            !put_value(writer, item_type, nested_next(&rest, item_type), level + 1 + is_map, error))
            return false;
    }
    return writer->field.size > start || packed.length == 0 || type->id == TYPE_STRUCT ||
           refuse(writer, text_of(""), "an array of one empty item would be read as an empty array", error);
}

static bool put_value(TextWriter *writer, const Type *type, Value value, size_t level, Error *error) {
    if (value.is_null)
        return append(writer, &writer->field, writer->null_text, error);
    size_t start = writer->field.size;
    Text text;
    if (type_is_nested(type) ? !put_items(writer, type, value.text, level, error)
                             : !print(writer, type, value, &text, error) || !put_scalar(writer, text, level, error))
        return false;
    text = contents(&writer->field, start);
    /* Quotes can tell a whole field of text from NULL. */
    return !text_equal(text, writer->null_text) || (level == 1 && type_layout(type) == LAYOUT_TEXT) ||
           refuse(writer, text, "it would be read as NULL", error);
}

static bool spell(TextWriter *writer, const Type *type, Value value, bool is_escaping, Text *field, Error *error) {
    writer->field.size = 0;
    writer->is_escaping = is_escaping;
    bool ok = put_value(writer, type, value, 1, error);
    *field = contents(&writer->field, 0);
    return ok;
}

/* Quotes come off before a field is split into items, and take its escapes with them. */
static bool put_quoted_field(TextWriter *writer, const Type *type, Value value, Error *error) {
    Text field;
    if (!spell(writer, type, value, false, &field, error) ||
        !append_escaped(writer, &writer->printed, field, MARK_ESCAPE, error))
        return false;
    field = contents(&writer->printed, 0);
    writer->printed.size = 0;
    return put_quoted(writer, field, error);
}

/* As Hive would write it, with escapes if the table has them. Quotes are for what that cannot hold. */
static bool put_table_field(TextWriter *writer, const Type *type, Value value, Error *error) {
    const TextFormat *format = &writer->format;
    if (format->escapes_only_quotes && format->quote)
        return put_quoted_field(writer, type, value, error);
    bool is_escaping = format->escape && !format->escapes_only_quotes;
    Text field;
    if (!spell(writer, type, value, is_escaping, &field, error))
        return false;
    unsigned unsafe = is_escaping ? MARK_LINE_END : MARK_LINE_END | MARK_SEPARATOR | MARK_QUOTE | MARK_ESCAPE;
    if (format->last_takes_rest && writer->column == &writer->columns[writer->width - 1] && type_is_string(type))
        unsafe &= ~MARK_SEPARATOR;
    bool is_null_text = text_equal(field, writer->null_text);
    if (!(marks_in(writer, field) & unsafe) && !is_null_text)
        return append(writer, &writer->lines, field, error);
    if (format->quote)
        return put_quoted_field(writer, type, value, error);
    return refuse(writer, field, is_null_text ? "it would be read as NULL" : "it holds a separator or a line end",
                  error);
}

/* Whether a reader that infers types could take this string for something else. */
static bool is_mistakable(const TextWriter *writer, Text text, unsigned marks) {
    static const TypeId TYPES[] = {TYPE_BIGINT, TYPE_DOUBLE, TYPE_TIMESTAMP, TYPE_BOOLEAN};
    if (!(marks & MARK_NO_DIGIT))
        return text.length <= 1 || *text.data != '0';
    /* A name that comes up again would not look like a header. */
    if (*text.data == *writer->column->name && text_equal(text, text_of(writer->column->name)))
        return true;
    text = parse_trim(text);
    if (text.length == 0)
        return true;
    if ((marks & MARK_LETTER && text.length > strlen("-Infinity")) || !strchr("0123456789+-.\\tTfFnNiI", *text.data))
        return false;
    TextFormat format = writer->format;
    format.infers_types = true;
    Value value;
    for (format.date_order = DATE_ORDER_DAY_FIRST; format.date_order <= DATE_ORDER_MONTH_FIRST; format.date_order++)
        for (size_t i = format.date_order == DATE_ORDER_DAY_FIRST ? 0 : 2; i < G_N_ELEMENTS(TYPES); i++)
            if (values_parse(&format, type_of(TYPES[i]), text, &value) == PARSED_EXACT)
                return true;
    return values_is_null_word(&format, text);
}

static bool put_csv_field(TextWriter *writer, const Type *type, Value value, Error *error) {
    Text text;
    if (!print(writer, type, value, &text, error))
        return false;
    unsigned marks = marks_in(writer, text);
    if (marks & (MARK_SEPARATOR | MARK_LINE_END | MARK_QUOTE) || is_mistakable(writer, text, marks))
        return put_quoted(writer, text, error);
    return append(writer, &writer->lines, text, error);
}

/* `lines` has room for a scalar. */
static inline bool put_field(TextWriter *writer, const Vector *vector, size_t row, Error *error) {
    const Type *type = vector->type;
    Buffer *lines = &writer->lines;
    if (vector_is_null(vector, row))
        return writer->format.is_bare || append(writer, lines, writer->null_text, error);
    if (type_layout(type) != LAYOUT_TEXT && writer->numbers_are_plain) {
        char *out = lines->bytes + lines->size;
        out = type_is_integer(type) ? format_integer(out, vector->integers[row])
                                    : format_value(out, type, vector_get(vector, row));
        lines->size = (size_t)(out - lines->bytes);
        return true;
    }
    Value value = vector_get(vector, row);
    if (writer->format.is_bare)
        return put_csv_field(writer, type, value, error);
    if (type_is_string(type) && !writer->format.escapes_only_quotes && marks_in(writer, value.text) == 0 &&
        !text_equal(value.text, writer->null_text))
        return append(writer, lines, value.text, error);
    return put_table_field(writer, type, value, error);
}

/* A reader passes over a line of bare separators, so its first field is spelled another way. */
static bool fill_blank_row(TextWriter *writer, const Vector *first, size_t row, size_t start, Error *error) {
    writer->column = writer->columns;
    writer->lines.size = start;
    bool is_null = vector_is_null(first, row);
    if (is_null && (writer->null_text.length > 0 || type_layout(first->type) != LAYOUT_TEXT)) {
        if (!append(writer, &writer->lines, writer->null_text.length > 0 ? writer->null_text : text_of("\\N"), error))
            return false;
    } else if (is_null || !writer->format.quote) {
        return refuse(writer, text_of(""), "a row of only empty fields would be read as no row", error);
    } else if (!put_quoted(writer, text_of(""), error)) {
        return false;
    }
    for (size_t i = 1; i < writer->width; i++)
        if (!append(writer, &writer->lines, (Text){writer->format.separators, 1}, error))
            return false;
    return true;
}

static bool put_row(TextWriter *writer, const Batch *batch, size_t row, Error *error) {
    Buffer *lines = &writer->lines;
    size_t start = lines->size;
    for (size_t i = 0; i < writer->width; i++) {
        writer->column = &writer->columns[i];
        if (!reserve(writer, lines, FORMAT_SCALAR_BYTES + 1, error))
            return false;
        lines->bytes[lines->size] = writer->format.separators[0];
        lines->size += i > 0;
        if (!put_field(writer, &batch->columns[i], row, error))
            return false;
    }
    if (lines->size - start + 1 == writer->width && (writer->width > 1 || writer->format.is_bare) &&
        !fill_blank_row(writer, batch->columns, row, start, error))
        return false;
    if (lines->size - start >= TEXT_MAX_RECORD)
        return error_set(error, "cannot write a row as text: it is longer than the limit of %d MiB",
                         TEXT_MAX_RECORD >> 20);
    return append(writer, lines, text_of("\n"), error);
}

static bool encode(TextWriter *writer, Text *out, Error *error) {
    *out = contents(&writer->lines, 0);
    if (!writer->format.encoding || out->length == 0)
        return true;
    /* The widest is UTF-32, behind a byte order mark. */
    gsize room = 4 * out->length + 4;
    char *end = reserve(writer, &writer->encoded, room, error);
    if (!end)
        return false;
    char *at = writer->lines.bytes;
    gsize left = out->length;
    if (g_iconv(writer->encoder, &at, &left, &end, &room) == (gsize)-1) {
        char shown[VALUES_SHOWN_BYTES];
        values_show((Text){at, MIN(left, (gsize)g_utf8_skip[(unsigned char)*at])}, shown);
        return error_set(error, "cannot write '%s' in the encoding %s", shown, writer->format.encoding) ||
               error_hint(error, "Write to a table in UTF-8.");
    }
    *out = (Text){writer->encoded.bytes, (size_t)(end - writer->encoded.bytes)};
    return true;
}

bool text_writer_rows(TextWriter *writer, const Batch *batch, Text *out, Error *error) {
    writer->lines.size = 0;
    for (size_t row = 0; row < batch->rows; row++)
        if (!put_row(writer, batch, row, error))
            return false;
    return encode(writer, out, error);
}

bool text_writer_header(TextWriter *writer, Text *out, Error *error) {
    const TextFormat *format = &writer->format;
    int64_t count = format->is_bare ? 1 : format->skipped_lines;
    writer->lines.size = 0;
    for (size_t i = 0; count > 0 && i < writer->width; i++) {
        Text name = text_of(writer->columns[i].name);
        bool is_quoted = format->quote && marks_in(writer, name) & (MARK_SEPARATOR | MARK_LINE_END | MARK_QUOTE);
        if (!append(writer, &writer->lines, (Text){format->separators, i > 0}, error) ||
            !(is_quoted ? put_quoted(writer, name, error) : append(writer, &writer->lines, name, error)))
            return false;
    }
    for (int64_t line = 0; line < count; line++)
        if (!append(writer, &writer->lines, text_of("\n"), error))
            return false;
    return encode(writer, out, error);
}

bool text_writer_footer(TextWriter *writer, Text *out, Error *error) {
    writer->lines.size = 0;
    for (int64_t line = 0; line < writer->format.footer_lines; line++)
        if (!append(writer, &writer->lines, text_of("\n"), error))
            return false;
    return encode(writer, out, error);
}
