/* Steps through SQL text without making tokens. Each function takes an offset and returns a later one. */
#pragma once

#include "column/value.h"

#define CURSOR_UNCLOSED SIZE_MAX

/* The byte at `offset`, or 0 past the end. */
static inline char cursor_peek(Text text, size_t offset) {
    return (char)(offset < text.length ? text.data[offset] : 0);
}

bool cursor_sees(Text text, size_t offset, const char *prefix);
/* Whether the whole word at `offset` is among the space-separated `words`, in any letter case. */
bool cursor_sees_word(Text text, size_t offset, const char *words);

size_t cursor_skip_spaces(Text text, size_t offset);
/* Spaces and comments. It stops at a comment that is never closed. */
size_t cursor_skip_blanks(Text text, size_t offset);
size_t cursor_skip_line(Text text, size_t offset);
/* ASCII letters, digits and underscores. */
size_t cursor_skip_word(Text text, size_t offset);
/* From an opening quote or backtick; may give CURSOR_UNCLOSED. */
size_t cursor_skip_quoted(Text text, size_t offset);
