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
    /* For each column of a format that infers types, whether the user gave its type instead. May be NULL. */
    const bool *has_given_type;
    TextFiles list;
    /* For each file, whether skep wrote it for this table: a first row that looks like a header is then a row. May be
     * NULL. */
    const bool *has_only_rows;
    bool bad_values_are_null; /* skep.bad.values=null */
} TextScan;

/* Collective, with the same `scan` on every rank. The struct is copied; what it points to must outlive the source.
 * On failure every rank returns NULL with the same error. The column numbered `width` is the path of the row's file. */
Source *text_source_open(Runtime *runtime, const TextScan *scan, Error *error);

/* In bytes of the files, each counted from its origin. A file that is not plain text lies wholly in one slice. */
typedef struct Slice {
    uint64_t from;
    uint64_t to;
} Slice;

typedef struct Kernels Kernels;

/* Local. The same for a slice whose ends slices.h has settled, with a given build of the kernels. */
Source *text_source_open_slice(Runtime *runtime, const TextScan *scan, Slice slice, const Kernels *kernels,
                               Error *error);
