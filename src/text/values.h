/* Any field to a value of any type, by all the rules. The kernels are short cuts through this. */
#pragma once

#include "base/arena.h"
#include "column/parse.h"
#include "text/format.h"

/* A field, or an item in one, that is not of its type. */
typedef struct Misfit {
    const Type *type; /* NULL if there is none */
    Text text;
    Parsed how;
} Misfit;

typedef struct Converter {
    const TextFormat *format;
    Arena *arena;  /* for what is not a part of the field itself */
    Misfit misfit; /* of the last call */
} Converter;

/* `field` has its quotes. A misfit is NULL, and is no failure. With `takes_rest` the field may be several, which for an
 * array are further items. */
bool values_convert(Converter *converter, const Type *type, Text field, bool takes_rest, Value *value, Error *error);

/* Sets the error for a misfit in `column`, without its place. Returns false. */
bool values_explain(const TextFormat *format, const char *column, Misfit misfit, Error *error);

/* A trimmed number, date or truth value, as people write them. */
Parsed values_parse(const TextFormat *format, const Type *type, Text text, Value *value);

/* Whether trimmed text is NULL in a column that does not hold text. */
bool values_is_null_word(const TextFormat *format, Text text);

/* Trimmed, and without outer quotes: enough to judge what kind of thing a field is. */
Text values_bare(const TextFormat *format, Text field);

enum { VALUES_SHOWN_BYTES = 256 };

/* The start of `text` for a message, with what is not printable escaped. Returns `out`. */
const char *values_show(Text text, char out[VALUES_SHOWN_BYTES]);
