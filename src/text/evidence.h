/* What sampled values show of their columns' types. */
#pragma once

#include "text/block.h"
#include "text/source.h"

typedef struct ColumnEvidence ColumnEvidence;

typedef struct Evidence {
    TextFormat *format;
    bool quotes_mark_text; /* a column whose values all have quotes that they do not need is text */
    unsigned allowed;
    size_t width;
    ColumnEvidence *columns;
} Evidence;

/* Borrows `format`. */
Evidence evidence_create(Pool *pool, TextFormat *format, bool may_have_decimal_commas, size_t width);

void evidence_weigh(Evidence *evidence, const Block *sample, size_t first_row);

/* Makes a column text, whatever it holds. */
void evidence_ignore(Evidence *evidence, size_t column);

/* Whether trimmed text could be of some type other than text. */
bool evidence_is_value(const Evidence *evidence, Text text);

/* Fixes the format's decimal mark and order of dates, which hold for all columns. Fails if either is in doubt.
 * `scan` gives the names for the message. */
bool evidence_settle(Evidence *evidence, const TextScan *scan, Error *error);

/* The first type that all of a column's values fit. */
TypeId evidence_type(const Evidence *evidence, size_t column);

/* The start of the first of the few words in a column that otherwise holds numbers or dates; or NULL. */
const char *evidence_stray_word(const Evidence *evidence, size_t column);

/* Where decimal commas are not looked for, the first value of a column that seems to be written with them, or with
 * points between thousands; or NULL. */
const char *evidence_comma_number(const Evidence *evidence, size_t column);
