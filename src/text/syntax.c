#include "text/syntax.h"

#include <csv.h>

static bool ends_field(const TextFormat *format, const char *at, const char *end) {
    return at == end || *at == format->separators[0] || syntax_is_line_end(*at);
}

const char *syntax_find(const TextFormat *format, char separator, const char *at, const char *end) {
    if (!format->escape) {
        const char *found = at < end ? memchr(at, separator, (size_t)(end - at)) : NULL;
        return found ? found : end;
    }
    while (at < end && *at != separator)
        at += 1 + syntax_is_escape(format, at, end);
    return at;
}

static const char *closing_quote(const TextFormat *format, const char *at, const char *end) {
    while ((at = syntax_find(format, format->quote, at, end)) + 1 < end && at[1] == format->quote)
        at += 2;
    return at;
}

FieldForm syntax_field_continued(const TextFormat *format, const char *at, const char *end, const char **stop) {
    const char *quote = closing_quote(format, at, end);
    *stop = quote + (quote < end);
    if (quote == end)
        return FIELD_OPEN;
    return ends_field(format, *stop, end) ? FIELD_QUOTED : FIELD_BROKEN;
}

FieldForm syntax_field(const TextFormat *format, const char *at, const char *end, const char **stop) {
    if (format->quote && at < end && *at == format->quote) {
        FieldForm form = syntax_field_continued(format, at + 1, end, stop);
        size_t length = (size_t)(*stop - at);
        if (form != FIELD_BROKEN || memchr(at, '\n', length) || memchr(at, '\r', length))
            return form;
    }
    while (!ends_field(format, at, end))
        at += 1 + syntax_is_escape(format, at, end);
    *stop = at;
    return FIELD_PLAIN;
}

static char escaped(const TextFormat *format, char byte) {
    if (format->escapes_line_ends && (byte == 'n' || byte == 'r'))
        return byte == 'n' ? '\n' : '\r';
    return byte;
}

/* Between quotes an escaped quote becomes a doubled one. */
static bool resolve_escapes(const TextFormat *format, Text *text, bool is_quoted, Arena *arena, Error *error) {
    if (!format->escape || text->length == 0 || !memchr(text->data, format->escape, text->length))
        return true;
    char *start = arena_bytes(arena, text->length, error);
    if (!start)
        return false;
    char *out = start;
    for (const char *at = text->data, *end = at + text->length; at < end; at++) {
        if (!syntax_is_escape(format, at, end)) {
            *out++ = *at;
            continue;
        }
        if (*++at == format->quote && is_quoted)
            *out++ = *at;
        *out++ = escaped(format, *at);
    }
    *text = (Text){start, (size_t)(out - start)};
    return true;
}

bool syntax_unescape(const TextFormat *format, Text *text, Arena *arena, Error *error) {
    return resolve_escapes(format, text, false, arena, error);
}

static void keep_field(void *bytes, size_t size, void *end) {
    *(char **)end = text_copy(*(char **)end, (Text){bytes, size});
}

static bool undouble_quotes(const TextFormat *format, Text *field, Arena *arena, Error *error) {
    char *start = arena_bytes(arena, field->length, error);
    if (!start)
        return false;
    char *end = start;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    csv_set_quote(&parser, (unsigned char)format->quote);
    csv_set_delim(&parser, (unsigned char)format->separators[0]);
    csv_set_blk_size(&parser, field->length);
    bool ok = csv_parse(&parser, field->data, field->length, keep_field, NULL, &end) == field->length &&
              csv_fini(&parser, keep_field, NULL, &end) == 0;
    if (!ok)
        error_set(error, "cannot read a quoted field: %s", csv_strerror(csv_error(&parser)));
    csv_free(&parser);
    *field = (Text){start, (size_t)(end - start)};
    return ok;
}

bool syntax_unquote(const TextFormat *format, Text *field, bool *was_quoted, Arena *arena, Error *error) {
    const char *end = field->data + field->length;
    *was_quoted = format->quote && field->length >= 2 && *field->data == format->quote &&
                  closing_quote(format, field->data + 1, end) == end - 1;
    if (!*was_quoted)
        return true;
    if (!resolve_escapes(format, field, true, arena, error))
        return false;
    if (memchr(field->data + 1, format->quote, field->length - 2))
        return undouble_quotes(format, field, arena, error);
    *field = (Text){field->data + 1, field->length - 2};
    return true;
}
