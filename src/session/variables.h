/* Replaces `${...}` in a statement, and remembers where, so that errors can point into the text as it was written.
 * Local. */
#pragma once

#include "column/value.h"
#include "session/settings.h"

typedef struct Replacement {
    size_t written_start;
    size_t written_end;
    size_t start;
    size_t end;
} Replacement;

typedef struct Substituted {
    Text text; /* followed by a zero byte */
    size_t count;
    Replacement *replacements; /* in order */
    const char *unset;         /* the first name with no value, which stays as it was written; or NULL */
} Substituted;

/* Names and values may themselves hold references. An error's position is in `written`. */
bool variables_substitute(Pool *pool, const Settings *settings, Text written, Substituted *out, Error *error);

/* Where the byte at `offset` of the result came from. */
size_t variables_written_offset(const Substituted *substituted, size_t offset);
