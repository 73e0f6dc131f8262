/* Version 1 of a data file. docs/storage.md specifies it; nothing here may change without a new version.
 *
 * A column is up to four one-dimensional HDF5 datasets, here called arrays, and an array is cut into pages. The dataset
 * `.index` says where each page lies in the file, so that reading is pread() and needs no HDF5 library. The log has the
 * index's checksum, and the index has those of the pages and of the gaps, which are all the other bytes.
 *
 * The index is 64-bit words:
 *
 *     FileHeader
 *     for each column:  a BlockSummary for each block of rows
 *                       for each role:  an ArrayHeader, then a Page for each of its pages
 *     an Extent for each gap
 */
#pragma once

#include "column/vector.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "data files are little-endian, and are read in place");

enum { FILE_FORMAT_VERSION = 1 };

typedef enum Role {
    ROLE_VALUES,  /* a number per row; for a DECIMAL, the part that fits 64 signed bits */
    ROLE_HIGH,    /* the rest of a DECIMAL, in units of 2^64; absent if all are 0 */
    ROLE_NULLS,   /* a bit per row, lowest first, 1 for NULL; absent if no row is */
    ROLE_CODES,   /* per row, the number of its string; absent if each row has a string of its own */
    ROLE_OFFSETS, /* where each string starts in the bytes, and then where the last ends */
    ROLE_BYTES,
    ROLE_COUNT,
} Role;

typedef enum ElementKind {
    ELEMENT_UNSIGNED,
    ELEMENT_SIGNED,
    ELEMENT_FLOAT,
    ELEMENT_PACKED, /* a group of eight integers, so its width is their bits: see bit_packing.h */
} ElementKind;

typedef enum PageFilter { FILTER_NONE, FILTER_DEFLATE, FILTER_SHUFFLE_DEFLATE } PageFilter;

/* HDF5's N-bit filter ends a chunk with a byte that means nothing. */
enum { PACKED_PAGE_TAIL = 1 };

typedef struct FileHeader {
    uint64_t version;
    uint64_t rows;
    uint64_t block_rows;
    uint64_t column_count;
    uint64_t gap_count;
    uint64_t gap_checksum; /* of the gaps' bytes joined together */
} FileHeader;

/* What orders the values of any type: see summary_key(). */
typedef Decimal SummaryKey __attribute__((aligned(8)));

#define SUMMARY_KEY_MAX ((Decimal)INT64_MAX * ((Decimal)1 << 64) + UINT64_MAX)
#define SUMMARY_KEY_MIN (-SUMMARY_KEY_MAX - 1)

typedef struct BlockSummary {
    uint64_t null_count;
    SummaryKey min; /* above `max` if all rows are NULL */
    SummaryKey max;
} BlockSummary;

typedef struct ArrayHeader {
    uint64_t width; /* of an element in bytes; 0 if the column has no such array */
    uint64_t kind;
    uint64_t length;
    uint64_t page_length; /* in elements; at least 1 */
    uint64_t filter;
} ArrayHeader;

typedef struct Extent {
    uint64_t offset;
    uint64_t size;
} Extent;

typedef struct Page {
    Extent extent;
    uint64_t checksum; /* of the bytes as they lie in the file */
} Page;

static inline uint64_t divide_up(uint64_t count, uint64_t unit) {
    return count / unit + (count % unit != 0);
}

/* The width that a page's bytes are shuffled by. 1 leaves them as they are. */
static inline size_t shuffle_width(const ArrayHeader *array, uint64_t filter) {
    return filter == FILTER_SHUFFLE_DEFLATE ? array->width : 1;
}

/* A string's first 16 bytes, so that strings which share them share a key. */
static inline Decimal summary_key_of_text(Text text) {
    uint64_t words[2] = {0, 0};
    text_copy((char *)words, (Text){text.data, text.length < sizeof words ? text.length : sizeof words});
    int64_t high = (int64_t)__builtin_bswap64(words[0]) ^ INT64_MIN;
    return high * ((Decimal)1 << 64) + __builtin_bswap64(words[1]);
}

/* A greater value never has a smaller key, unless the type is nested. */
static inline Decimal summary_key(const Type *type, Value value) {
    if (type_layout(type) == LAYOUT_TEXT)
        return summary_key_of_text(value.text);
    if (type_layout(type) == LAYOUT_REAL)
        return real_to_key(value.real);
    return type->id == TYPE_DECIMAL ? value.decimal : value.integer;
}

/* For a column of an integer layout. */
static inline Range summaries_range(const BlockSummary *summaries, size_t count) {
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < count; i++)
        if (summaries[i].min <= summaries[i].max)
            range = range_union(range, (Range){(int64_t)summaries[i].min, (int64_t)summaries[i].max});
    return range;
}
