/* Integers between their 64 bits in a vector and the 1, 2, 4 or 8 bytes that they take at rest. */
#pragma once

#include "column/vector.h"

/* The least and greatest of the integers that are not NULL. `nulls` may be NULL. */
Range integers_range(const int64_t *integers, const uint8_t *nulls, size_t count);

/* The bytes needed for the distance of any integer in `range` from its minimum. */
size_t integers_width(Range range);

/* Writes the low `width` bytes of each integer minus `base`. `out` need not be aligned. */
void integers_narrow(const int64_t *integers, size_t count, int64_t base, size_t width, void *out);

/* Reads unsigned integers of `width` bytes and adds `base`. */
void integers_widen(const void *narrow, size_t count, int64_t base, size_t width, int64_t *out);
