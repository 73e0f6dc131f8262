/* A table as the planner and the executor see it, whatever holds its rows. */
#pragma once

#include "column/stream.h"
#include "expression/expression.h"

typedef struct ScanRequest {
    size_t column_count;
    const size_t *columns; /* those that may be read, ascending */
    /* Over the relation's partition columns, numbered from 0; may be NULL. The source must apply it exactly. */
    const Expression *partition_filter;
    size_t bounds_count;
    const ColumnBounds *bounds; /* in the columns' own types */
} ScanRequest;

#define RELATION_FILE_NAME "input__file__name"

typedef struct Relation Relation;
struct Relation {
    const char *name;
    size_t width;
    const Field *columns;
    size_t partition_width; /* how many of the last columns are partition columns */
    bool has_file_names;    /* a STRING column numbered `width`, which `*` leaves out, says where a row comes from */
    bool is_columnar;       /* a scan of some columns costs only their share */
    double estimated_rows;  /* the same on every rank */

    /* Collective. On failure every rank returns NULL with the same error. */
    Source *(*open)(const Relation *relation, const ScanRequest *request, Error *error);

    /* Collective, and in place of open() for rows that are computed. Pushes all the columns into each rank's sink, and
     * may end stages on the way. The scan ends the last one, so a failure there need not be agreed on. */
    bool (*push)(const Relation *relation, Sink *sink, Error *error);
};
