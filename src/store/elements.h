/* From the elements of a data file's arrays to the values of a vector. */
#pragma once

#include "store/file_format.h"

/* out[i] = elements[selection[i]], or elements[i] if `selection` is NULL. `array` gives the width and the kind. */
void elements_to_integers(const ArrayHeader *array, const void *elements, const uint32_t *selection, size_t count,
                          int64_t *out);
void elements_to_reals(const ArrayHeader *array, const void *elements, const uint32_t *selection, size_t count,
                       double *out);
/* The same for the bits from `first_bit` on, which is below 8. Writes up to 7 bytes too many. True if any bit is set.
 */
bool elements_to_flags(const uint8_t *bits, size_t first_bit, const uint32_t *selection, size_t count, uint8_t *out);

/* Narrows codes that were read as integers, looking each up in `translation` if that is not NULL. */
void elements_to_codes(const int64_t *codes, size_t count, const uint32_t *translation, uint32_t *out);

/* Whether each integer is from 0 up to, but not including, `limit`. */
bool elements_are_below(const int64_t *integers, size_t count, uint64_t limit);
/* Whether each start and its end are in order and within `bounds`. */
bool elements_are_spans(const int64_t *starts, const int64_t *ends, size_t count, Range bounds);
