/* Hive's own hash(), checksums and digests. */
#include "base/hash.h"
#include "column/calendar.h"
#include "column/decimal.h"
#include "column/nested.h"
#include "function/kernel.h"

#include <libdeflate.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>

/* These follow the hashCode() methods of Java and Hadoop, so that `pmod(hash(id), 100)` picks the rows it did there. */

static inline uint32_t fold_long(uint64_t word) {
    return (uint32_t)(word ^ word >> 32);
}

static inline uint32_t hash_signed_bytes(uint32_t hash, Text text) {
    const signed char *bytes = (const signed char *)text.data;
    size_t at = 0;
    for (; at + 4 <= text.length; at += 4)
        hash = hash * (31 * 31 * 31 * 31) +
               (uint32_t)((bytes[at] * 31 + bytes[at + 1]) * (31 * 31) + bytes[at + 2] * 31 + bytes[at + 3]);
    for (; at < text.length; at++)
        hash = (uint32_t)((int64_t)hash * 31 + bytes[at]);
    return hash;
}

static uint32_t hash_decimal(Decimal decimal, int scale) {
    for (; scale > 0 && decimal % 10 == 0; scale--)
        decimal /= 10;
    uint32_t hash = 0;
    for (int shift = 96; shift >= 0; shift -= 32)
        hash = hash * 31 + (uint32_t)(decimal_magnitude(decimal) >> shift);
    return 31 * (decimal < 0 ? -hash : hash) + (uint32_t)scale;
}

static uint32_t hash_nested(const Type *type, Text rest);

static inline uint32_t hash_value(const Type *type, Value value) {
    if (value.is_null)
        return 0;
    switch (type->id) {
    case TYPE_BIGINT:
        return fold_long((uint64_t)value.integer);
    case TYPE_TIMESTAMP:
    case TYPE_INTERVAL_TIME:
        return fold_long((uint64_t)floor_divide(value.integer, MICROSECONDS_PER_SECOND) << 30 |
                         (uint64_t)floor_modulo(value.integer, MICROSECONDS_PER_SECOND) * 1000);
    case TYPE_FLOAT:
        return load_32(&(float){isnan(value.real) ? NAN : (float)value.real});
    case TYPE_DOUBLE:
        return fold_long(load_64(&(double){isnan(value.real) ? (double)NAN : value.real}));
    case TYPE_DECIMAL:
        return hash_decimal(value.decimal, type->scale);
    case TYPE_STRING:
    case TYPE_VARCHAR:
    case TYPE_CHAR:
    case TYPE_BINARY:
        return hash_signed_bytes(type->id != TYPE_STRING, value.text);
    default:
        return type_is_nested(type) ? hash_nested(type, value.text) : (uint32_t)value.integer;
    }
}

static uint32_t hash_nested(const Type *type, Text rest) {
    uint32_t hash = 0;
    for (size_t i = 0; rest.length > 0; i++) {
        const Type *item = nested_item_type(type, i);
        uint32_t next = hash_value(item, nested_next(&rest, item));
        if (type->id == TYPE_MAP) {
            item = nested_item_type(type, ++i);
            hash += next ^ hash_value(item, nested_next(&rest, item));
        } else {
            hash = hash * 31 + next;
        }
    }
    return hash;
}

static KERNEL(hash) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    int64_t *restrict hashes = memset(result->integers, 0, rows * sizeof *hashes);
    for (size_t i = 0; i < call->binding->count; i++) {
        const Vector column = arguments[i];
        for (size_t row = 0; row < rows; row++)
            hashes[row] = (int32_t)((uint32_t)hashes[row] * 31 + hash_value(column.type, vector_get(&column, row)));
    }
    return true;
}

/* Users keep splits by it, so it must not change. */
static KERNEL(hash_fraction) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    uint64_t hashes[BATCH_ROWS];
    for (size_t first = 0; first < rows; first += BATCH_ROWS) {
        size_t count = rows - first < BATCH_ROWS ? rows - first : BATCH_ROWS;
        Vector keys = vector_slice(&arguments[0], first), seeds = vector_slice(&arguments[1], first);
        vector_hash(&keys, count, hashes);
        for (size_t row = 0; row < count; row++) {
            uint64_t seed = vector_is_null(&seeds, row) ? 0 : (uint64_t)seeds.integers[row];
            result->reals[first + row] = (double)(hash_word(hash_combine(seed, hashes[row])) >> 11) * 0x1p-53;
        }
    }
    return true;
}

MAP_KERNEL(checksum, integers, libdeflate_crc32(0, arguments->texts[row].data, arguments->texts[row].length))

static bool digest(const struct nettle_hash *algorithm, Text text, Text *hex, Arena *arena, Error *error) {
    size_t size = algorithm->digest_size;
    char *out = arena_bytes(arena, 2 * size, error);
    if (!out)
        return false;
    struct sha512_ctx context; /* the largest */
    uint8_t bytes[SHA512_DIGEST_SIZE];
    algorithm->init(&context);
    if (text.length > 0)
        algorithm->update(&context, text.length, (const uint8_t *)text.data);
    algorithm->digest(&context, size, bytes);
    for (size_t i = 0; i < size; i++) {
        out[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
        out[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
    }
    *hex = (Text){out, 2 * size};
    return true;
}

ROW_KERNEL(md5) {
    return digest(&nettle_md5, arguments->texts[row], &value->text, arena, error);
}

ROW_KERNEL(sha1) {
    return digest(&nettle_sha1, arguments->texts[row], &value->text, arena, error);
}

ROW_KERNEL(sha2) {
    static const struct nettle_hash *const ALGORITHMS[] = {&nettle_sha256, &nettle_sha224, &nettle_sha384,
                                                           &nettle_sha512};
    int64_t bits = call->binding->count > 1 ? arguments[1].integers[row] : 0;
    for (size_t i = 0; i < sizeof ALGORITHMS / sizeof *ALGORITHMS; i++)
        if (bits == 0 || bits == 8 * ALGORITHMS[i]->digest_size)
            return digest(ALGORITHMS[i], arguments->texts[row], &value->text, arena, error);
    return kernel_null(value);
}

static const Function ROWS[] = {
    {"hash", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, ANY_NUMBER, SIGNATURE("*", TYPE_INT, hash), "hash(x, ...)",
     "Hive's 32-bit hash of values of any type. It mixes poorly: an INT is its own hash."},
    {"hash_fraction", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 2, SIGNATURE("*i", TYPE_DOUBLE, hash_fraction),
     "hash_fraction(key, seed)",
     "A number from 0 up to 1 that looks random, and depends only on the key and the seed. For splits and samples."},
    {"crc32", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_BIGINT, checksum), "crc32(text | binary)",
     "The CRC-32 checksum, as zlib computes it."},
    {"md5", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_STRING, md5), "md5(text | binary)",
     "The MD5 digest, as 32 hexadecimal digits."},
    {"sha1", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_STRING, sha1), "sha1(text | binary)",
     "The SHA-1 digest, as 40 hexadecimal digits."},
    {"sha", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_STRING, sha1), "sha(text | binary)", "The same as sha1."},
    {"sha2", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("xi", TYPE_STRING, sha2), "sha2(text | binary, bits)",
     "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal; NULL for other sizes."},
    {"mask_hash", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, sha2), "mask_hash(text)",
     "The same as sha2(text, 256)."},
};

FUNCTION_FAMILY(HASH_FUNCTIONS, "Hashes", ROWS);
