/* A `-- @chart KIND "Title" OPTION=VALUE ...` comment, and the columns of a result that it draws. All local. */
#pragma once

#include "base/error.h"
#include "column/value.h"

enum { CHART_MAX_BINS = 200 };

/* What a column does in a chart. The option that names each role depends on the kind. */
typedef enum Role {
    ROLE_LABEL,   /* places a row along the chart */
    ROLE_MEASURE, /* gives its size; the only role that several columns may have */
    ROLE_SPLIT,   /* sorts rows into series */
    ROLE_COUNT,
} Role;

typedef struct ChartKind {
    const char *name;
    const char *options[ROLE_COUNT]; /* NULL for a role that it lacks */
    bool has_one_series;
    bool needs_number_label;
    bool is_binned; /* takes bins=, and counts rows if it is given no measure */
} ChartKind;

typedef struct RoleColumns {
    size_t name_count;
    const char **names; /* as written */
    size_t count;
    size_t *columns; /* once bound */
} RoleColumns;

typedef struct Chart {
    const char *written; /* for messages */
    const ChartKind *kind;
    const char *title;
    size_t bins;
    RoleColumns roles[ROLE_COUNT];
} Chart;

/* `text` is what follows "@chart" on its line. */
bool chart_parse(Chart *chart, Text text, Pool *pool, Error *error);

/* Finds the named columns, and chooses those that were left open. A chart that is left with no label compares its
 * measures with each other. */
bool chart_bind(Chart *chart, const Field *columns, size_t width, Pool *pool, Error *error);

/* False for the kind that only gives a table its title. */
static inline bool chart_draws(const Chart *chart) {
    return chart->kind->options[ROLE_LABEL] != NULL;
}

/* The text without the double or single quotes or the backticks around it, if it has any. */
const char *chart_unquote(Text text, Pool *pool);
