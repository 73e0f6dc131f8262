/* A vector is a run of one column's values; a batch is vectors side by side. Neither owns memory.
 * Whoever receives one may read it during the call, and never writes to it. */
#pragma once

#include "base/arena.h"
#include "base/tuning.h"
#include "column/value.h"

/* The strings behind a coded vector. Entries may repeat, and some may be unused by any row.
 * While `id` stays the same, entries are only ever appended, so work done for an entry can be kept. */
typedef struct Dictionary {
    uint64_t id; /* from memory_serial() */
    size_t count;
    const Text *texts;
} Dictionary;

/* Bounds, not necessarily tight. Empty if min > max. */
typedef struct Range {
    int64_t min;
    int64_t max;
} Range;

#define RANGE_EMPTY ((Range){INT64_MAX, INT64_MIN})

static inline Range range_union(Range a, Range b) {
    return (Range){a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
}

/* The value under a NULL is arbitrary but safe to read: a valid Text, or a code within the dictionary. */
typedef struct Vector {
    const Type *type;
    union {
        void *values;
        int64_t *integers;
        double *reals;
        Decimal *decimals;
        Text *texts;
        uint32_t *codes; /* if `dictionary` is set */
    };
    uint8_t *nulls;               /* 1 for a NULL row, else 0; NULL if no row is */
    const Dictionary *dictionary; /* LAYOUT_TEXT only; a vector without one is "flat" */
    Range range;                  /* of the integers that are not NULL, if `has_range` */
    bool has_range;
    bool is_constant; /* a hint that all rows are the same; every row is filled in all the same */
} Vector;

typedef struct Batch {
    size_t rows; /* at most BATCH_ROWS */
    size_t width;
    const Vector *columns;
} Batch;

static inline bool vector_is_null(const Vector *vector, size_t row) {
    return vector->nulls && vector->nulls[row];
}

static inline Text vector_text(const Vector *vector, size_t row) {
    return vector->dictionary ? vector->dictionary->texts[vector->codes[row]] : vector->texts[row];
}

static inline Value vector_get(const Vector *vector, size_t row) {
    Value value = {.text = {0}, .is_null = vector_is_null(vector, row)};
    if (type_layout(vector->type) == LAYOUT_TEXT)
        value.text = vector_text(vector, row);
    else if (vector->type->id == TYPE_DECIMAL)
        value.decimal = vector->decimals[row];
    else
        memcpy(&value.integer, &vector->integers[row], sizeof value.integer);
    return value;
}

/* For a flat vector being built. It needs `nulls` if the value is NULL. Text is not copied. */
static inline void vector_set(Vector *vector, size_t row, Value value) {
    if (vector->nulls)
        vector->nulls[row] = value.is_null;
    if (value.is_null)
        value.text = (Text){0};
    if (type_width(vector->type) == sizeof(Text))
        memcpy(&vector->texts[row], &value.text, sizeof(Text));
    else
        memcpy(&vector->integers[row], &value.integer, sizeof(int64_t));
}

/* In a list of rows to gather, stands for a NULL. */
#define NO_ROW UINT32_MAX

/* A flat vector with unset values and no `nulls`. */
bool vector_allocate(Vector *vector, const Type *type, size_t rows, Arena *arena, Error *error);
/* The same, with `nulls` all 0. */
bool vector_allocate_nullable(Vector *vector, const Type *type, size_t rows, Arena *arena, Error *error);
/* `rows` times one value. Text is not copied. */
bool vector_repeat(Vector *vector, const Type *type, Value value, size_t rows, Arena *arena, Error *error);

/* Bytes per row behind `values`. */
static inline size_t vector_width(const Vector *vector) {
    return vector->dictionary ? sizeof(uint32_t) : type_width(vector->type);
}

/* Makes `slice`, which is a copy or a slice of `vector`, start at its row `first`. */
static inline void vector_move_slice(Vector *slice, const Vector *vector, size_t first) {
    slice->values = (char *)vector->values + first * vector_width(vector);
    slice->nulls = vector->nulls ? vector->nulls + first : NULL;
}

/* The rows from `first` on, in place. */
static inline Vector vector_slice(const Vector *vector, size_t first) {
    Vector slice = *vector;
    vector_move_slice(&slice, vector, first);
    return slice;
}

/* Replaces codes by their strings. Does nothing to a flat vector. */
bool vector_flatten(Vector *vector, size_t rows, Arena *arena, Error *error);

/* out[i] = vector[rows[i]]. Strings and the dictionary are shared, not copied. `out` may be `vector`. */
bool vector_gather(const Vector *vector, const uint32_t *rows, size_t count, Vector *out, Arena *arena, Error *error);
/* The same where `rows` may hold NO_ROW. */
bool vector_gather_outer(const Vector *vector, const uint32_t *rows, size_t count, Vector *out, Arena *arena,
                         Error *error);
/* `out` may be `batch`. */
bool batch_gather(const Batch *batch, const uint32_t *rows, size_t count, Batch *out, Arena *arena, Error *error);
/* `count` rows from `first` on. Only the list of columns is allocated. `out` may be `batch`. */
bool batch_slice(const Batch *batch, size_t first, size_t count, Batch *out, Arena *arena, Error *error);

/* The vector's stated range, or else the measured one. */
Range vector_range(const Vector *vector, size_t rows);

/* Hashes of the values themselves: the same on every rank, for coded and flat vectors, and for all integer types. */
void vector_hash(const Vector *vector, size_t rows, uint64_t *hashes);
/* One hash per row over `count` columns. For one column it is vector_hash(). `rows` is at most BATCH_ROWS. */
void vectors_hash(const Vector *columns, size_t count, size_t rows, uint64_t *hashes);
