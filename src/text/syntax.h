/* Quotes and escapes, a byte at a time. This is the definition that the vector scanner must agree with.
 *
 * A field is quoted if it starts with the quote and its closing quote comes just before a separator or a line end.
 * If other text follows the closing quote, the field is plain text from its first byte, as in `"Weird" Al`; but if the
 * quotes hold a line end, that is an error. An escape never protects a line end. So at the start of a line, either a
 * record starts or a quoted field goes on. */
#pragma once

#include "base/arena.h"
#include "text/format.h"

static inline bool syntax_is_line_end(char byte) {
    return (byte == '\n') | (byte == '\r');
}

static inline bool syntax_is_escape(const TextFormat *format, const char *at, const char *end) {
    if (*at != format->escape || !format->escape || at + 1 >= end)
        return false;
    return format->escapes_only_quotes ? at[1] == format->escape || (format->quote && at[1] == format->quote)
                                       : !syntax_is_line_end(at[1]);
}

typedef enum FieldForm {
    FIELD_PLAIN,
    FIELD_QUOTED,
    FIELD_OPEN,   /* its closing quote is not before `end` */
    FIELD_BROKEN, /* it spans lines, and text follows its closing quote */
} FieldForm;

/* Finds the separator or line end after the field that starts at `at`, or else `end`. */
FieldForm syntax_field(const TextFormat *format, const char *at, const char *end, const char **stop);

/* The same from the start of a line inside a quoted field. */
FieldForm syntax_field_continued(const TextFormat *format, const char *at, const char *end, const char **stop);

/* The first `separator` that is not escaped, or else `end`. */
const char *syntax_find(const TextFormat *format, char separator, const char *at, const char *end);

/* What a whole field holds: without its quotes and escapes if it is quoted, and else the field itself. */
bool syntax_unquote(const TextFormat *format, Text *field, bool *was_quoted, Arena *arena, Error *error);

/* Resolves the escapes in text that is not quoted. */
bool syntax_unescape(const TextFormat *format, Text *text, Arena *arena, Error *error);
