/* A script's results as one web page, with the charts that its comments ask for. It exists on rank 0 only.
 *
 * The calls follow those of a SkepHandler. Rows go to the file as they come, so memory does not grow with them. The
 * page's data is laid out at the top of pages/report.js. */
#pragma once

#include "session/access.h"

typedef struct Report Report;

/* `script` is a path that names the page unless a comment does; it may be NULL. */
Report *report_open(Skep *skep, const char *path, const char *script, Error *error);

void report_begin_statement(Report *report, const char *statement);
/* Fails if a chart's comment is wrong, or does not fit the columns. */
bool report_begin_result(Report *report, const SkepResult *result, Error *error);
bool report_add_rows(Report *report, SkepResult *result, Error *error);
/* Shown beside the running statement's result, if it has one. */
void report_add_warning(Report *report, const char *message);
/* The page does not show the result of a statement that failed. */
void report_end_statement(Report *report, bool succeeded);

/* Until this succeeds, a file at `path` is as it was. */
bool report_commit(Report *report, Error *error);
void report_close(Report *report);
