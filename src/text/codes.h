/* Gives a column with few distinct values as a coded vector. Fields are looked up by their bytes as they stand in the
 * file, so each spelling is unquoted, checked and converted only once. */
#pragma once

#include "text/kernels.h"

typedef struct Codes Codes;

/* The code of every NULL row. */
enum { CODES_NULL = 0 };

/* `most_bytes` bounds its memory. */
Codes *codes_create(Memory *memory, size_t most_bytes, Error *error);
void codes_destroy(Codes *codes);

const Dictionary *codes_dictionary(const Codes *codes);

/* Sets `out` for the fields from `first` on, and returns the number of the first whose spelling is new, or the count.
 */
size_t codes_find(const Codes *codes, const Fields *fields, size_t first, uint32_t *out);

/* Whether the column has turned out to have too many values, or too long ones. Nothing may be added then. */
bool codes_are_full(const Codes *codes);

/* Records that `field` stands for `value`, which is copied. The field must have KERNEL_MARGIN bytes after it. */
bool codes_add(Codes *codes, Text field, Value value, uint32_t *code, Error *error);
