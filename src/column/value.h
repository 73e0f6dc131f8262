/* Single values: constants, partition values, items of nested values. Rows on the data path are in vectors. */
#pragma once

#include "column/type.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 Decimal;

/* Borrowed bytes with no terminator. `data` may be NULL where `length` is 0. */
typedef struct Text {
    const char *data;
    size_t length;
} Text;

/* The type is known from elsewhere. */
typedef struct Value {
    union {
        int64_t integer;
        double real;
        Decimal decimal;
        Text text;
    };
    bool is_null;
} Value;

#define VALUE_NULL ((Value){.text = {0}, .is_null = true})

/* The largest string or nested value that a function may build. */
enum { VALUE_MAX_BYTES = 1 << 30 };

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline uint64_t load_64(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint32_t load_32(const void *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Most strings are short, and two overlapping words cost less than a call into the C library. */
static inline bool text_equal(Text a, Text b) {
    size_t n = a.length;
    if (n != b.length)
        return false;
    if (n > 16)
        return memcmp(a.data, b.data, n) == 0;
    if (n >= 8)
        return ((load_64(a.data) ^ load_64(b.data)) | (load_64(a.data + n - 8) ^ load_64(b.data + n - 8))) == 0;
    if (n >= 4)
        return ((load_32(a.data) ^ load_32(b.data)) | (load_32(a.data + n - 4) ^ load_32(b.data + n - 4))) == 0;
    return n == 0 || (a.data[0] == b.data[0] && a.data[n / 2] == b.data[n / 2] && a.data[n - 1] == b.data[n - 1]);
}

/* Returns the end of the copy. */
static inline char *text_copy(char *out, Text text) {
    size_t n = text.length;
    if (n > 16) {
        memcpy(out, text.data, n);
    } else if (n >= 8) {
        memcpy(out, text.data, 8);
        memcpy(out + n - 8, text.data + n - 8, 8);
    } else if (n >= 4) {
        memcpy(out, text.data, 4);
        memcpy(out + n - 4, text.data + n - 4, 4);
    } else if (n > 0) {
        out[0] = text.data[0];
        out[n / 2] = text.data[n / 2];
        out[n - 1] = text.data[n - 1];
    }
    return out + n;
}

/* By bytes, which for UTF-8 is by code points. */
static inline int text_compare(Text a, Text b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* An integer that orders and equates as SQL does for doubles: -0.0 is 0.0, and NaN is one value above all others. */
static inline int64_t real_to_key(double real) {
    double canonical = isnan(real) ? (double)NAN : real + 0.0;
    int64_t bits = (int64_t)load_64(&canonical);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static inline double real_from_key(int64_t key) {
    int64_t bits = key < 0 ? key ^ INT64_MAX : key;
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Negative, zero or positive. NULL comes first. Nested values compare item by item. */
int value_compare(const Type *type, Value a, Value b);

/* A copy whose bytes belong to the pool. */
Value value_copy(Pool *pool, const Type *type, Value value);
