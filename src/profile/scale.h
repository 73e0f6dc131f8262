/* The line along which a column's numbers or times lie. Values on it are 64-bit keys that order as they do. Local. */
#pragma once

#include "profile/profile.h"
#include "sketch/quantiles.h"

typedef struct Scale {
    const Type *type;        /* keys are its integers, its unscaled decimals, or real_to_key() of its reals */
    bool is_whole;           /* of reals: they were written as integers */
    double ticks_per_second; /* 0 unless the values are times */
} Scale;

/* The type on whose scale a column of this type is measured; NULL for text and for types with none. */
const Type *scale_type_of(const Type *type);

/* Numbers are taken for times if most of them lie where seconds or milliseconds since 1970 do nowadays. */
Scale scale_of(const Type *type, bool is_whole, const Distribution *distribution);

/* In proportion to the value. It has the precision for any key. */
long double scale_position(const Scale *scale, int64_t key);

Point scale_point(const Scale *scale, int64_t key, Pool *pool);

/* The key below which `percent` of the rows lie, and the number of its bucket. */
int64_t scale_key_at(const Distribution *distribution, int percent);
size_t scale_bucket_at(const Distribution *distribution, int percent);

/* The rows of the buckets from `first` up to, but not including, `end`. */
int64_t scale_rows_in(const Distribution *distribution, size_t first, size_t end);

/* Gives the column its range, quantiles and histogram. The distribution is not empty. */
void scale_describe(const Scale *scale, const Distribution *distribution, ColumnProfile *column, Pool *pool);
