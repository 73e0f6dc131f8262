/* What the comments before a statement ask of a report. Local.
 *
 *     -- @title The page's title
 *     -- @heading The start of a part of the page
 *
 *     -- A caption: the other comment lines, from the last empty line on.
 *     -- @chart bar "One of the query's charts"
 *     SELECT ... */
#pragma once

#include "report/chart.h"

enum { ANNOTATIONS_MAX_CHARTS = 32 };

typedef struct Annotations {
    const char *title; /* these two are NULL if absent */
    const char *heading;
    const char *caption; /* empty unless there is a chart, since other comments were not written to be shown */
    size_t chart_count;
    Chart *charts;
    const char *sql; /* the statement without those comments */
} Annotations;

/* Copies what it keeps. Comments that start with any other @word are plain comments. */
bool annotations_parse(Annotations *annotations, const char *statement, Pool *pool, Error *error);
