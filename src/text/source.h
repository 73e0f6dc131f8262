/* Reads text files as a table. Their bytes, one file after another, are cut into a slice per rank. */
#pragma once

#include "column/stream.h"
#include "text/files.h"
#include "text/format.h"

typedef struct TextScan {
    const char *name; /* of the table or path, for warnings */
    TextFormat format;
    size_t width;
    const Field *columns;
    size_t constant_width; /* how many of the last columns come from TextFile.constants, not from the text */
    TextFiles list;
    bool bad_values_are_null; /* skep.bad.values=null */
} TextScan;

/* Collective, with the same `scan` on every rank. The struct is copied; what it points to must outlive the source.
 * On failure every rank returns NULL with the same error. */
Source *text_source_open(Runtime *runtime, const TextScan *scan, Error *error);
