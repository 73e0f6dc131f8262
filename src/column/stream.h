/* The two ends of a pipeline: where batches come from and where they go. */
#pragma once

#include "column/vector.h"

/* This rank's slice of a table. The slices in rank order are the table in order.
 * Columns are read one by one, so that a filter's columns come first and the others only for the rows it keeps. */
typedef struct Source Source;
struct Source {
    /* Local. Moves to the next batch and gives its row count, which is 0 at the end. */
    bool (*next)(Source *source, size_t *rows, Error *error);

    /* Local. The table's `column` for `count` rows of this batch: those in `selection`, which ascends, or all if it is
     * NULL. Called at most once per column and batch. The vector lasts until next(). */
    bool (*read)(Source *source, size_t column, const uint32_t *selection, size_t count, Vector *out, Error *error);

    /* Collective, and may be NULL. Called once after a scan that failed on no rank, for warnings that need totals. */
    void (*finish)(Source *source);

    void (*destroy)(Source *source);

    /* Kept up to date by next(), for progress. */
    uint64_t bytes_read;
    double fraction_done;

    /* A source need not fail at once on a bad row. It may set these to the earliest that it has found in this batch,
     * and fail in the following next(). The values from that row on are arbitrary. */
    bool has_bad_row;
    size_t bad_row;
};

/* Says that rows whose `column` is NULL or outside low..high are not wanted. A source may skip them. */
typedef struct ColumnBounds {
    size_t column;
    Value low;  /* inclusive; NULL for none */
    Value high; /* likewise */
} ColumnBounds;

/* Takes a query's rows. They come in one or more stages, and their order is by stage, then rank, then arrival. */
typedef struct Sink Sink;
struct Sink {
    /* Local. `batch` is borrowed for the call, and never empty. */
    bool (*push)(Sink *sink, const Batch *batch, Error *error);

    /* Collective, and may be NULL. Called after each stage that failed on no rank; the caller agrees on the result. */
    bool (*end_stage)(Sink *sink, Error *error);

    /* Set by a sink that needs no more of this rank's rows. */
    bool is_full;
};
