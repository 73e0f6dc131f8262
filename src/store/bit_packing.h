/* Unsigned integers of `bits` bits each, one after another and highest bit first, as HDF5's N-bit filter lays them out.
 * Eight of them make a group of `bits` bytes. Both directions touch up to 8 bytes past the end. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* With more, an integer could straddle a 64-bit load. */
enum { PACKED_GROUP = 8, PACKED_MAX_BITS = 56 };

/* The last byte is filled with zeros. */
void bits_pack(const int64_t *integers, size_t count, size_t bits, char *out);

/* out[i] is integer number first + selection[i], or first + i if `selection` is NULL. */
void bits_unpack(const char *packed, size_t bits, size_t first, const uint32_t *selection, size_t count, int64_t *out);
