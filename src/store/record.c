#include "store/record.h"

#include <inttypes.h>

static const char PLAIN[] = {'\\', '\t', '\n', '\0'};
static const char ESCAPED[] = {'\\', 't', 'n', '0'};

void record_begin(GString *out, const char *kind) {
    g_string_append(out, kind);
}

void record_put_text(GString *out, Text text) {
    g_string_append_c(out, '\t');
    for (size_t i = 0; i < text.length; i++) {
        const char *special = memchr(PLAIN, text.data[i], sizeof PLAIN);
        if (special)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *(special ? &ESCAPED[special - PLAIN] : &text.data[i]));
    }
}

void record_put_string(GString *out, const char *string) {
    if (string)
        record_put_text(out, text_of(string));
    else
        g_string_append(out, "\t\\N");
}

void record_put_number(GString *out, uint64_t number) {
    g_string_append_printf(out, "\t%" PRIu64, number);
}

void record_put_integer(GString *out, int64_t integer) {
    g_string_append_printf(out, "\t%" PRId64, integer);
}

void record_end(GString *out) {
    g_string_append_c(out, '\n');
}

const char *record_next(RecordReader *reader) {
    while (reader->has_fields)
        record_text(reader);
    if (*reader->next == '\0')
        return NULL;
    reader->has_fields = true;
    return record_string(reader);
}

static size_t unescape(RecordReader *reader, char *field, size_t length) {
    char *out = field;
    for (size_t i = 0; i < length; i++) {
        const char *special = field[i] == '\\' ? memchr(ESCAPED, field[i + 1], sizeof ESCAPED) : NULL;
        reader->is_malformed |= field[i] == '\\' && !special;
        *out++ = *(special ? &PLAIN[special - ESCAPED] : &field[i]);
        i += special != NULL;
    }
    *out = '\0';
    return (size_t)(out - field);
}

Text record_text(RecordReader *reader) {
    if (!reader->has_fields) {
        reader->is_malformed = true;
        return text_of("");
    }
    char *field = reader->next;
    size_t length = strcspn(field, "\t\n");
    reader->has_fields = field[length] == '\t';
    reader->next += length + (field[length] != '\0');
    field[length] = '\0';
    if (!memchr(field, '\\', length))
        return (Text){field, length};
    return strcmp(field, "\\N") == 0 ? (Text){0} : (Text){field, unescape(reader, field, length)};
}

const char *record_string(RecordReader *reader) {
    const char *string = record_text(reader).data;
    reader->is_malformed |= !string;
    return string ? string : "";
}

static uint64_t read_digits(RecordReader *reader, const char *digits) {
    uint64_t number = 0;
    reader->is_malformed |= *digits == '\0';
    for (; g_ascii_isdigit(*digits); digits++)
        number = number * 10 + (uint64_t)(*digits - '0');
    reader->is_malformed |= *digits != '\0';
    return number;
}

uint64_t record_number(RecordReader *reader) {
    return read_digits(reader, record_string(reader));
}

int64_t record_integer(RecordReader *reader) {
    const char *digits = record_string(reader);
    return (int64_t)(*digits == '-' ? -read_digits(reader, digits + 1) : read_digits(reader, digits));
}

size_t record_count(RecordReader *reader) {
    uint64_t count = record_number(reader);
    /* Each thing takes at least a tab. */
    reader->is_malformed |= count > 0 && (!reader->has_fields || strnlen(reader->next, count) < count);
    return reader->is_malformed ? 0 : count;
}
