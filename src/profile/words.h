/* Numbers and values in sentences for people. Local; the strings belong to the pool. */
#pragma once

#include "column/value.h"

/* "48,400" */
const char *words_number(Pool *pool, int64_t number);

/* "1 row", "48,400 rows" */
const char *words_count(Pool *pool, int64_t count, const char *noun);

/* "1.1%". Only none is "0%" and only all is "100%". */
const char *words_share(Pool *pool, int64_t part, int64_t whole);

/* At most `most` characters on one line, with controls escaped, so that data cannot drive a terminal. */
const char *words_brief(Pool *pool, Text text, size_t most);

/* The same for a value in a sentence, with quotes if it is of a text type. */
const char *words_value(Pool *pool, const Type *type, Text text);
