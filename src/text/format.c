#include "text/format.h"

#include "base/suggest.h"

#include <glib.h>

enum { MAX_FOOTER_LINES = 100 };

static const TextFormat HIVE_DEFAULT = {.separators = {1, 2, 3, 4, 5, 6, 7, 8}, .null_text = "\\N"};

void text_format_separate(TextFormat *format, char separator) {
    format->separators[0] = separator;
    format->quote = separator == ',' || separator == ';' ? '"' : 0;
}

TextFormat text_format_csv(void) {
    TextFormat format = HIVE_DEFAULT;
    text_format_separate(&format, ',');
    format.is_bare = true;
    return format;
}

static bool is(TextOption option, const char *key) {
    return g_ascii_strcasecmp(option.key, key) == 0;
}

static bool refuse(TextOption option, const char *expected, Error *error) {
    return error_set(error, "%s must be %s, not '%s'", option.key, expected, option.value);
}

/* Hive also takes the decimal number of a byte, and people write a tab as the two characters `\t`. */
static bool read_character(TextOption option, char *out, Error *error) {
    gint64 code = (unsigned char)option.value[0];
    if (strcmp(option.value, "\\t") == 0)
        code = '\t';
    else if (!g_ascii_string_to_signed(option.value, 10, 0, G_MAXINT64, &code, NULL) && strlen(option.value) != 1)
        code = 0;
    if (code == 0 || code > 127 || code == '\n' || code == '\r')
        return refuse(option, "one ASCII character other than a line end", error) ||
               error_hint(error, "RegexSerDe reads lines with any other separator.");
    *out = (char)code;
    return true;
}

static bool read_optional_character(TextOption option, char *out, Error *error) {
    *out = 0;
    return option.value[0] == '\0' || read_character(option, out, error);
}

static bool read_separator(TextOption option, TextFormat *format, Error *error) {
    char separator;
    if (!read_character(option, &separator, error))
        return false;
    text_format_separate(format, separator);
    return true;
}

static bool read_truth(TextOption option, bool *out, Error *error) {
    *out = g_ascii_strcasecmp(option.value, "true") == 0;
    return *out || g_ascii_strcasecmp(option.value, "false") == 0 || refuse(option, "true or false", error);
}

static bool read_lines(TextOption option, int64_t most, int64_t *out, Error *error) {
    gint64 lines;
    if (!g_ascii_string_to_signed(option.value, 10, 0, most, &lines, NULL))
        return error_set(error, "%s must be a number from 0 to %" G_GINT64_FORMAT ", not '%s'", option.key,
                         (gint64)most, option.value);
    *out = lines;
    return true;
}

static bool read_encoding(TextOption option, TextFormat *format, Error *error) {
    bool is_utf8 = g_ascii_strcasecmp(option.value, "UTF-8") == 0 || g_ascii_strcasecmp(option.value, "UTF8") == 0;
    format->encoding = is_utf8 ? NULL : option.value;
    if (is_utf8)
        return true;
    /* To iconv an empty name is the locale's encoding, and a slash brings in options that drop characters. */
    GIConv converter = *option.value && !strchr(option.value, '/') ? g_iconv_open("UTF-8", option.value) : (GIConv)-1;
    if (converter == (GIConv)-1)
        return error_set(error, "unknown encoding '%s'", option.value) ||
               error_hint(error, "`iconv --list` shows the known ones, such as GBK, UTF-16 and ISO-8859-1.");
    g_iconv_close(converter);
    return true;
}

static bool read_decimal_mark(TextOption option, TextFormat *format, Error *error) {
    format->decimal_comma = strcmp(option.value, ",") == 0;
    return format->decimal_comma || strcmp(option.value, ".") == 0 || refuse(option, "'.' or ','", error);
}

static bool read_date_order(TextOption option, TextFormat *format, Error *error) {
    bool is_day_first = g_ascii_strcasecmp(option.value, "dmy") == 0;
    format->date_order = is_day_first ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
    return is_day_first || g_ascii_strcasecmp(option.value, "mdy") == 0 || refuse(option, "'dmy' or 'mdy'", error);
}

static bool check_line_end(TextOption option, Error *error) {
    static const char *const ENDS[] = {"\n", "\r\n", "\r", "10", NULL};
    return g_strv_contains(ENDS, option.value) || refuse(option, "'\\n'", error);
}

static bool apply_property(TextFormat *format, TextOption option, Error *error) {
    /* Hive wrote the misspelled key until version 3. */
    if (is(option, "collection.delim") || is(option, "colelction.delim"))
        return read_character(option, &format->separators[1], error);
    if (is(option, "mapkey.delim"))
        return read_character(option, &format->separators[2], error);
    if (is(option, "line.delim"))
        return check_line_end(option, error);
    if (is(option, "quoteChar"))
        return read_optional_character(option, &format->quote, error);
    if (is(option, "escape.delim") || is(option, "escapeChar"))
        return read_optional_character(option, &format->escape, error);
    if (is(option, "serialization.escape.crlf"))
        return read_truth(option, &format->escapes_line_ends, error);
    if (is(option, "serialization.last.column.takes.rest"))
        return read_truth(option, &format->last_takes_rest, error);
    if (is(option, "serialization.encoding"))
        return read_encoding(option, format, error);
    if (is(option, "input.regex.case.insensitive"))
        return read_truth(option, &format->pattern_ignores_case, error);
    if (is(option, "skep.decimal"))
        return read_decimal_mark(option, format, error);
    if (is(option, "skep.date.order"))
        return read_date_order(option, format, error);
    if (is(option, "skip.footer.line.count"))
        return read_lines(option, MAX_FOOTER_LINES, &format->footer_lines, error);
    if (is(option, "skip.header.line.count")) {
        format->header = HEADER_ABSENT;
        return read_lines(option, INT32_MAX, &format->skipped_lines, error);
    }
    if (is(option, "serialization.null.format"))
        format->null_text = option.value;
    return true;
}

static const TextOption *find_last(const TextOption *properties, size_t count, const char *key) {
    while (count-- > 0)
        if (is(properties[count], key))
            return &properties[count];
    return NULL;
}

static bool choose_serde(const char *serde, const TextOption *properties, size_t count, TextFormat *out, Error *error) {
    const char *dot = serde ? strrchr(serde, '.') : NULL;
    TextOption class = {dot ? dot + 1 : serde, NULL};
    if (!serde || is(class, "LazySimpleSerDe")) {
        const TextOption *separator = find_last(properties, count, "field.delim");
        separator = separator ? separator : find_last(properties, count, "serialization.format");
        return !separator || read_separator(*separator, out, error);
    }
    if (is(class, "OpenCSVSerde")) {
        const TextOption *separator = find_last(properties, count, "separatorChar");
        text_format_separate(out, ',');
        out->escape = '\\';
        out->escapes_only_quotes = true;
        return !separator || read_character(*separator, &out->separators[0], error);
    }
    if (!is(class, "RegexSerDe"))
        return error_set(error, "the SerDe '%s' needs a JVM, which skep does not have", serde) ||
               error_hint(error, "Text is read with LazySimpleSerDe, OpenCSVSerde or RegexSerDe.");
    const TextOption *pattern = find_last(properties, count, "input.regex");
    if (!pattern)
        return error_set(error, "RegexSerDe has no pattern") ||
               error_hint(error, "Add WITH SERDEPROPERTIES ('input.regex' = '...'), with a group for each column.");
    out->pattern = pattern->value;
    return true;
}

/* An escape that is the quote says only that quotes are doubled, as they always may be. */
static bool reconcile(TextFormat *format, Error *error) {
    if (format->escape == format->quote)
        format->escape = 0;
    char separator = format->separators[0];
    return (separator != format->quote && separator != format->escape) ||
           error_set(error, "the field separator cannot also be the quote or the escape");
}

bool text_format_declare(const char *serde, const TextOption *properties, size_t count, TextFormat *out, Error *error) {
    *out = HIVE_DEFAULT;
    if (!choose_serde(serde, properties, count, out, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!apply_property(out, properties[i], error))
            return false;
    if (out->pattern) {
        /* A record is a whole line. */
        text_format_separate(out, '\n');
        out->escape = 0;
        out->header = HEADER_ABSENT;
    }
    return reconcile(out, error);
}

static bool refuse_option(TextOption option, Error *error) {
    static const char *const KEYS[] = {"separator", "header",   "skip",    "skip_footer", "quote",   "escape",
                                       "null",      "encoding", "decimal", "date_order",  "columns", "types"};
    Suggestion suggestion = {.typed = option.key};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        suggestion_offer(&suggestion, KEYS[i]);
    error_set(error, "read_csv has no option '%s'", option.key);
    error_hint(error, "It takes separator, header, skip, skip_footer, quote, escape, null, encoding, decimal, "
                      "date_order, columns and types.");
    return suggestion_hint(&suggestion, error);
}

bool text_option_is_separator(TextOption option) {
    return is(option, "separator") || is(option, "sep") || is(option, "delim") || is(option, "delimiter");
}

bool text_format_override(TextFormat *format, TextOption option, Error *error) {
    if (text_option_is_separator(option))
        return read_separator(option, format, error);
    if (is(option, "skip"))
        return read_lines(option, INT32_MAX, &format->skipped_lines, error);
    if (is(option, "skip_footer"))
        return read_lines(option, MAX_FOOTER_LINES, &format->footer_lines, error);
    if (is(option, "quote"))
        return read_optional_character(option, &format->quote, error) && reconcile(format, error);
    if (is(option, "escape"))
        return read_optional_character(option, &format->escape, error) && reconcile(format, error);
    if (is(option, "encoding"))
        return read_encoding(option, format, error);
    if (is(option, "decimal"))
        return read_decimal_mark(option, format, error);
    if (is(option, "date_order"))
        return read_date_order(option, format, error);
    if (is(option, "null")) {
        format->null_text = option.value;
        return true;
    }
    if (!is(option, "header"))
        return refuse_option(option, error);
    bool has_header;
    bool ok = read_truth(option, &has_header, error);
    format->header = has_header ? HEADER_PRESENT : HEADER_ABSENT;
    return ok;
}

static size_t levels_needed(const Type *type) {
    size_t deepest = 0;
    for (size_t i = 0; i < type->field_count; i++) {
        size_t levels = levels_needed(type->fields[i].type);
        deepest = MAX(deepest, levels);
    }
    return deepest + type_is_nested(type) + (type->id == TYPE_MAP);
}

bool text_format_holds(const Field *column, Error *error) {
    return levels_needed(column->type) < TEXT_LEVELS ||
           error_set(error, "column %s nests too deeply for text, which has %d levels; a map takes two", column->name,
                     TEXT_LEVELS - 1);
}
