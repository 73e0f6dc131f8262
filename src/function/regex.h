/* Java's regular expressions over Text, on PCRE2. A pattern that is only plain text is searched for as such. */
#pragma once

#include "function/characters.h"
#include "function/function.h"

typedef struct Regex Regex;

/* The compiled pattern, from a cache in the call's state. It lasts until the next call with the same `argument`, which
 * is 0 or 1, so that a kernel can use two patterns at once. */
Regex *regex_get(Call *call, size_t argument, Text pattern, Error *error);

/* The one text that the pattern matches, if it is that simple; else empty. */
Text regex_literal(const Regex *regex);

/* Not counting group 0, the whole match. */
size_t regex_group_count(const Regex *regex);

/* The number of a named group, or NOT_FOUND. */
size_t regex_group_named(const Regex *regex, Text name);

/* A walk over the matches in a text. Start with `(Matches){regex, text}`. */
typedef struct Matches {
    Regex *regex;
    Text text;
    size_t resume;
    size_t start; /* of the latest match, in bytes */
    size_t end;
    bool has_failed;
    long tick;       /* of the coarse clock, when the time was last checked */
    double deadline; /* in seconds of processor time; 0 until it is needed */
} Matches;

/* Moves to the next match as Java's find() does. False if there is none, or on failure, which sets `has_failed`. */
bool regex_next(Matches *matches, Error *error);

/* A group of the latest match; NULL if it took no part. */
Value regex_group(const Matches *matches, size_t group);
