/* RegexSerDe: each line must match a pattern as a whole, and its groups are the fields. */
#pragma once

#include "text/block.h"

typedef struct Pattern Pattern;

/* Fails if the pattern is malformed or has other than `width` groups. */
Pattern *pattern_create(Memory *memory, const TextFormat *format, size_t width, Error *error);
void pattern_destroy(Pattern *pattern);

/* Matches one row. If it does not match, this returns false and all its groups are missing. */
bool pattern_match(Pattern *pattern, Block *block, size_t row);

/* Sets the error, without its place, for the row that just failed to match. Returns false. */
bool pattern_explain(const Pattern *pattern, const Block *block, size_t row, Error *error);

/* As block_fields() does, for rows that have been matched. */
Fields pattern_fields(const Pattern *pattern, const Block *block, size_t group, Selection selection, uint32_t *room);
