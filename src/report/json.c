/* A result as a JSON array with one object per line. Numbers keep all their digits. */
#include "column/format.h"
#include "column/nested.h"
#include "report/formats.h"
#include "report/overview.h"

/* Strings are converted in pieces, so that a long one needs no long buffer. A multiple of 3, for Base64. */
enum { PIECE_BYTES = 3 << 10 };

static bool write_value(Destination *destination, const Type *type, Value value, Error *error);

static inline bool write_literal(Destination *destination, const char *literal, Error *error) {
    return destination_write(destination, text_of(literal), error);
}

char *json_escape(char *out, Text text) {
    static const char SHORT_FORMS[128] = {
        ['"'] = '"', ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    static const char DIGITS[] = "0123456789abcdef";
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (LIKELY(byte >= ' ' && byte != '"' && byte != '\\'))
            *out++ = (char)byte;
        else if (SHORT_FORMS[byte])
            out = text_copy(out, (Text){(char[]){'\\', SHORT_FORMS[byte]}, 2});
        else
            out = text_copy(out, (Text){(char[]){'\\', 'u', '0', '0', DIGITS[byte >> 4], DIGITS[byte & 15]}, 6});
    }
    return out;
}

static char *encode_base64(char *out, Text text) {
    int state = 0;
    int saved = 0;
    out += g_base64_encode_step((const guchar *)text.data, text.length, false, out, &state, &saved);
    return out + g_base64_encode_close(false, out, &state, &saved);
}

TEMPLATE bool write_string(Destination *destination, Text text, char *(*convert)(char *, Text), Error *error) {
    bool ok = write_literal(destination, "\"", error);
    for (size_t done = 0; ok && done < text.length; done += PIECE_BYTES) {
        Text piece = {text.data + done, MIN(text.length - done, PIECE_BYTES)};
        char *out = destination_reserve(destination, JSON_LONGEST_ESCAPE * piece.length, error);
        if (!out)
            return false;
        destination->next = convert(out, piece);
    }
    return ok && write_literal(destination, "\"", error);
}

static bool write_printed(Destination *destination, const Type *type, Value value, bool is_quoted, Error *error) {
    char *out = destination_reserve(destination, FORMAT_SCALAR_BYTES + 2, error);
    if (!out)
        return false;
    *out = '"';
    out += is_quoted;
    out = format_value(out, type, value);
    *out = '"';
    destination->next = out + is_quoted;
    return true;
}

static bool write_key(Destination *destination, const Type *type, Value key, Error *error) {
    if (key.is_null || type_is_nested(type))
        return error_set(error, "JSON cannot hold a map with a %s key", key.is_null ? "NULL" : "nested") ||
               error_hint(error, "Select its map_keys() and map_values().");
    bool ok = type_layout(type) == LAYOUT_TEXT ? write_value(destination, type, key, error)
                                               : write_printed(destination, type, key, true, error);
    return ok && write_literal(destination, ":", error);
}

static bool write_nested(Destination *destination, const Type *type, Text rest, Error *error) {
    bool ok = write_literal(destination, type->id == TYPE_ARRAY ? "[" : "{", error);
    for (size_t i = 0; ok && rest.length > 0; i++) {
        ok = i == 0 || write_literal(destination, ",", error);
        if (type->id == TYPE_MAP) {
            const Type *key_type = nested_item_type(type, i++);
            ok = ok && write_key(destination, key_type, nested_next(&rest, key_type), error);
        } else if (type->id == TYPE_STRUCT) {
            ok = ok &&
                 write_key(destination, type_of(TYPE_STRING), (Value){.text = text_of(type->fields[i].name)}, error);
        }
        const Type *item_type = nested_item_type(type, i);
        ok = ok && write_value(destination, item_type, nested_next(&rest, item_type), error);
    }
    return ok && write_literal(destination, type->id == TYPE_ARRAY ? "]" : "}", error);
}

static bool write_value(Destination *destination, const Type *type, Value value, Error *error) {
    if (value.is_null)
        return write_literal(destination, "null", error);
    if (type_is_string(type))
        return write_string(destination, value.text, json_escape, error);
    if (type->id == TYPE_BINARY)
        return write_string(destination, value.text, encode_base64, error);
    if (type_is_nested(type))
        return write_nested(destination, type, value.text, error);
    if (type_layout(type) == LAYOUT_REAL && !isfinite(value.real))
        return error_set(error, "JSON cannot hold %s", isnan(value.real) ? "NaN" : "an infinite number") ||
               error_hint(error, "Cast the column to STRING, or use --format csv.");
    return write_printed(destination, type, value, !type_is_number(type) && type->id != TYPE_BOOLEAN, error);
}

/* Readers keep only one of two members with the same name, so a repeated column name gets a number. */
static const char **name_members(Pool *pool, const SkepResult *result) {
    const char **names = pool_array(pool, const char *, result->width);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < result->width; i++)
        g_hash_table_insert(uses, (char *)result->columns[i].name, NULL);
    for (size_t i = 0; i < result->width; i++) {
        const char *name = names[i] = result->columns[i].name;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, name)) + 1;
        while (count > 1 && g_hash_table_contains(uses, names[i] = pool_printf(pool, "%s_%zu", name, count)))
            count++;
        g_hash_table_insert(uses, (char *)names[i], GSIZE_TO_POINTER(1));
        g_hash_table_insert(uses, (char *)name, GSIZE_TO_POINTER(count));
    }
    return names;
}

/* The state is the text before each column's value. */
static bool begin_array(Printer *printer, Error *error) {
    Pool *pool = printer->result_pool;
    const char **names = name_members(pool, printer->result);
    Text *prefixes = printer->result_state = pool_array(pool, Text, printer->result->width);
    for (size_t i = 0; i < printer->result->width; i++) {
        char *escaped = pool_allocate(pool, JSON_LONGEST_ESCAPE * strlen(names[i]) + 1);
        json_escape(escaped, text_of(names[i]));
        prefixes[i] = text_of(pool_printf(pool, "%s\"%s\":", i == 0 ? "\n{" : ",", escaped));
    }
    return write_literal(printer->destination, "[", error);
}

static inline bool write_cell(Destination *destination, const Vector *vector, size_t row, Error *error) {
    if (!type_is_integer(vector->type) || vector_is_null(vector, row))
        return write_value(destination, vector->type, vector_get(vector, row), error);
    char *out = destination_reserve(destination, FORMAT_SCALAR_BYTES, error);
    if (out)
        destination->next = format_integer(out, vector->integers[row]);
    return out != NULL;
}

static bool write_rows(Printer *printer, const Batch *batch, Error *error) {
    Destination *destination = printer->destination;
    const Text *prefixes = printer->result_state;
    for (size_t row = 0; row < batch->rows; row++) {
        if (printer->row_count + row > 0 && !write_literal(destination, ",", error))
            return false;
        for (size_t column = 0; column < printer->result->width; column++) {
            if (!destination_write(destination, prefixes[column], error) ||
                !write_cell(destination, &batch->columns[column], row, error))
                return printer_blame(printer, row, column, error);
        }
        if (!write_literal(destination, "}", error))
            return false;
    }
    return true;
}

static bool end_array(Printer *printer, Error *error) {
    return write_literal(printer->destination, printer->row_count > 0 ? "\n]\n" : "]\n", error);
}

const PrinterFormat FORMAT_JSON = {
    .name = "json", .begin = begin_array, .rows = write_rows, .end = end_array, .profile = overview_write_json};
