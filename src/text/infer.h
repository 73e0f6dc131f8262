/* Works out the format and the columns of files that no table declares. */
#pragma once

#include "text/source.h"

/* What read_csv() was told. All zero for a bare path. */
typedef struct TextOverrides {
    /* Keys in any letter case, with values as text: separator (or sep, delim, delimiter), header (true or false),
     * skip, skip_footer, quote, escape, null, encoding, decimal ('.' or ','), date_order ('dmy' or 'mdy'). Others are
     * an error. */
    const TextOption *options;
    size_t option_count;
    /* `columns`: every column, by position. */
    const Field *columns;
    size_t column_count;
    /* `types`: some of the columns, by name. */
    const Field *types;
    size_t type_count;
} TextOverrides;

/* Collective. Sets `format`, `width` and `columns` of `scan` from the start of the files in its `list`; `name` must be
 * set too. Column names are in lower case. */
bool text_infer(Runtime *runtime, Pool *pool, const TextOverrides *overrides, TextScan *scan, Error *error);
