/* The loops that look at many bytes at once. They take what is regular, and leave the rest to syntax.h and values.h.
 * They read up to KERNEL_MARGIN bytes on either side of what they are given. */
#pragma once

#include "column/vector.h"
#include "text/format.h"

enum { KERNEL_MARGIN = 64 };

/* The separators and line ends of some records. Positions count from `bytes`. */
typedef struct Index {
    const char *bytes;
    /* ends[0] is the position before the first record, and field i lies between ends[i] and ends[i + 1].
     * A CRLF is listed at its LF. There is room for TEXT_MAX_FIELDS fields and KERNEL_MARGIN entries more. */
    uint32_t *ends;
    size_t fields;
    size_t rows;
    /* These may be set without cause, but are never clear without it. */
    bool has_quotes;
    bool has_returns;
    bool has_high_bytes;
    bool has_odd_rows;
    uint8_t is_odd[BATCH_ROWS + KERNEL_MARGIN]; /* the row's text is more than its fields without their outer quotes */
} Index;

/* Fields of one column. The ith lies between the positions pairs[i * stride] and pairs[i * stride + 1]. */
typedef struct Fields {
    const char *bytes;
    const uint32_t *pairs;
    size_t stride;
    size_t count;
} Fields;

static inline Text fields_get(const Fields *fields, size_t i) {
    const uint32_t *pair = fields->pairs + i * fields->stride;
    return (Text){fields->bytes + pair[0] + 1, pair[1] - pair[0] - 1};
}

/* Each takes more and costs more than the one before. */
typedef enum IntegerForm { INTEGER_8_DIGITS, INTEGER_16_SIGNED, INTEGER_19_SIGNED } IntegerForm;

typedef struct ArrayRules {
    char separator;
    char other_separator; /* if it differs, an empty item is a miss */
    Text null_text;
    bool checks_utf8;
} ArrayRules;

/* A converter sets misses[i] to 1 for each field that it leaves alone, and returns whether there was one. */
typedef struct Kernels {
    /* Adds the records that end before `limit`, up to `most_rows` in all. Stops early at a record with an escape or a
     * stray quote, or when the index is nearly full. */
    void (*scan)(Index *index, const TextFormat *format, uint32_t limit, size_t most_rows);

    /* `max` bounds the magnitude. `out` and `misses` have room for a multiple of four. `range` covers the fields that
     * are converted. */
    bool (*integers)(const Fields *fields, IntegerForm form, int64_t max, int64_t *out, Range *range, uint8_t *misses);

    /* The same for up to 15 digits, with a minus sign and a point or without. */
    bool (*reals)(const Fields *fields, double *out, uint8_t *misses);

    /* Misses the fields that may not be UTF-8. */
    bool (*check_utf8)(const Fields *fields, uint8_t *misses);

    /* Packs arrays of strings into `packed`, which has room for each field and a byte, and KERNEL_MARGIN more. */
    bool (*arrays)(const Fields *fields, const ArrayRules *rules, char *packed, Text *out, uint8_t *misses);
} Kernels;

extern const Kernels KERNELS_BASELINE;
extern const Kernels KERNELS_AVX2;
extern const Kernels KERNELS_AVX512;

enum { KERNEL_BUILDS = 3 };

/* The fastest of the first `builds` of those that this processor runs. */
const Kernels *kernels_choose(size_t builds);
