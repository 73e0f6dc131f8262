#include "store/partition_name.h"

#include "base/hash.h"
#include "column/format.h"
#include "column/parse.h"

#include <glib.h>

/* Some file systems allow fewer than the usual 255 bytes. */
enum { LONGEST_LEVEL = 128, SHORTENED_LEVEL = 100 };

static const char NULL_NAME[] = "__HIVE_DEFAULT_PARTITION__";
static const char SPECIAL_IN_VALUES[] = "\"#%'*/:=?\\{[]^\x7f";

static void append_byte(GString *out, char byte) {
    g_string_append_printf(out, "%%%02X", (unsigned char)byte);
}

static void append_escaped(GString *out, Text text, bool keep_dots) {
    bool is_utf8 = text.length == 0 || g_utf8_validate_len(text.data, text.length, NULL);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || strchr(SPECIAL_IN_VALUES, byte) || (byte > 127 && !is_utf8) || (byte == '.' && !keep_dots))
            append_byte(out, text.data[i]);
        else
            g_string_append_c(out, text.data[i]);
    }
}

static const char *keep(Pool *pool, GString *string) {
    const char *kept = pool_copy(pool, string->str, string->len);
    g_string_free(string, true);
    return kept;
}

const char *path_escape(Pool *pool, const char *name) {
    GString *out = g_string_new(NULL);
    append_escaped(out, text_of(name), false);
    if (out->len == 0)
        g_string_append_c(out, '%');
    return keep(pool, out);
}

const char *path_shorten(Pool *pool, const char *path) {
    GString *out = g_string_new(NULL);
    while (*path != '\0') {
        size_t length = strcspn(path, "/");
        size_t kept = length <= LONGEST_LEVEL ? length : (size_t)(g_utf8_prev_char(path + SHORTENED_LEVEL) - path);
        g_string_append_len(out, path, (gssize)kept);
        if (kept < length)
            g_string_append_printf(out, "~%016" G_GINT64_MODIFIER "x", hash_bytes(path, length));
        path += length;
        if (*path == '/')
            g_string_append_c(out, *path++);
    }
    return keep(pool, out);
}

static void append_value(GString *out, const Type *type, Value value) {
    if (value.is_null) {
        g_string_append(out, NULL_NAME);
        return;
    }
    char digits[FORMAT_SCALAR_BYTES];
    Text text = value.text;
    if (type_layout(type) == LAYOUT_REAL)
        value.real = real_from_key(real_to_key(value.real));
    if (type_layout(type) != LAYOUT_TEXT)
        text = (Text){digits, (size_t)(format_value(digits, type, value) - digits)};
    if (text_equal(text, text_of(NULL_NAME))) {
        append_byte(out, text.data[0]);
        text = (Text){text.data + 1, text.length - 1};
    }
    append_escaped(out, text, true);
}

const char *partition_name(Pool *pool, const Field *columns, const Value *values, size_t count) {
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append_c(out, '/');
        append_escaped(out, text_of(columns[i].name), true);
        g_string_append_c(out, '=');
        append_value(out, columns[i].type, values[i]);
    }
    return keep(pool, out);
}

/* As in Hive, a % that two hexadecimal digits do not follow stands for itself. */
static Text unescape(Pool *pool, Text text) {
    char *out = pool_allocate(pool, text.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *at = text.data + i;
        if (*at == '%' && i + 2 < text.length && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            out[length++] = (char)(g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]));
            i += 2;
        } else {
            out[length++] = *at;
        }
    }
    return (Text){out, length};
}

bool partition_name_parse(Pool *pool, const Field *column, Text level, Value *value) {
    const char *equals = level.length > 0 ? memchr(level.data, '=', level.length) : NULL;
    if (!equals)
        return false;
    Text key = {level.data, (size_t)(equals - level.data)};
    Text escaped = {equals + 1, level.length - key.length - 1};
    if (g_ascii_strcasecmp(unescape(pool, key).data, column->name) != 0)
        return false;
    *value = VALUE_NULL;
    if (text_equal(escaped, text_of(NULL_NAME)))
        return true;
    Text text = unescape(pool, escaped);
    if (type_is_string(column->type) && !g_utf8_validate_len(text.data, text.length, NULL))
        return false;
    return parse_value(column->type, text, value) == PARSED_EXACT;
}
