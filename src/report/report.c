#include "report/report.h"

#include "column/decimal.h"
#include "column/format.h"
#include "report/annotations.h"
#include "report/formats.h"
#include "report/histogram.h"
#include "report/page.h"

#include <inttypes.h>

/* What is kept of one result, so that the page stays quick to open and small enough to send. */
enum { TABLE_ROWS = 1000, CHART_ROWS = 10000, RESULT_BYTES = 4 << 20, VALUE_BYTES = 1000, SQL_BYTES = 100000 };

/* A histogram counts every row, whether the page keeps it or not. */
typedef struct Tally {
    Histogram *histogram;
    uint64_t skipped;
} Tally;

typedef struct Statement {
    Pool *pool;
    Annotations annotations;
    bool is_annotated_well;
    Error mistake; /* otherwise */
    bool has_result;
    Tally *tallies; /* per chart */
    uint64_t row_count;
    uint64_t row_limit;
    uint64_t kept_rows;
    size_t kept_bytes;
    size_t warning_count;
    const char **warnings;
} Statement;

struct Report {
    Runtime *runtime;
    Page *page;
    GString *json; /* not yet written to the page */
    Statement statement;
};

/* Text longer than `limit` is cut between two characters, and ends in an ellipsis. */
static void append_text(GString *json, Text text, size_t limit) {
    size_t length = MIN(text.length, limit);
    while (length < text.length && length + 3 > limit && (text.data[length] & 0xc0) == 0x80)
        length--;
    g_autofree char *valid = g_utf8_make_valid(length > 0 ? text.data : "", (gssize)length);
    size_t start = g_string_append_c(json, '"')->len;
    g_string_set_size(json, start + JSON_LONGEST_ESCAPE * strlen(valid));
    g_string_truncate(json, (size_t)(json_escape(json->str + start, text_of(valid)) - json->str));
    g_string_append(json, length < text.length ? "…\"" : "\"");
}

static void append_member(GString *json, const char *name, const char *text) {
    g_string_append_printf(json, "\"%s\":", name);
    append_text(json, text_of(text), SQL_BYTES);
    g_string_append_c(json, ',');
}

/* Every item and member is followed by a comma, which this takes back from the last. */
static void close_list(GString *json, const char *closing) {
    if (json->len > 0 && json->str[json->len - 1] == ',')
        g_string_truncate(json, json->len - 1);
    g_string_append(json, closing);
}

static void append_reals(GString *json, const char *name, const double *reals, size_t count) {
    g_string_append_printf(json, "\"%s\":[", name);
    for (size_t i = 0; i < count; i++) {
        char digits[FORMAT_SCALAR_BYTES];
        g_string_append_len(json, digits, format_double(digits, CLAMP(reals[i], -G_MAXDOUBLE, G_MAXDOUBLE)) - digits);
        g_string_append_c(json, ',');
    }
    close_list(json, "],");
}

/* Holds back the last byte, which may be a comma that close_list() wants. */
static bool flush(Report *report, Error *error) {
    size_t length = report->json->len - 1;
    bool ok = page_write(report->page, (Text){report->json->str, length}, error);
    g_string_erase(report->json, 0, (gssize)length);
    return ok;
}

Report *report_open(Skep *skep, const char *path, const char *script, Error *error) {
    Runtime *runtime = session_runtime(skep);
    Page *page = page_open("report.html", path, runtime->memory, error);
    if (!page)
        return NULL;
    Report *report = g_new(Report, 1);
    *report = (Report){.runtime = runtime, .page = page, .json = g_string_new("{")};
    g_autofree char *name = script && strcmp(script, "-") != 0 ? g_path_get_basename(script) : g_strdup("");
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *started = g_date_time_format(now, "%F %R %Z");
    append_member(report->json, "script", name);
    append_member(report->json, "started", started);
    append_member(report->json, "version", skep_version());
    g_string_append(report->json, "\"parts\":[");
    return report;
}

static void append_phrase(GString *json, const char *name, const char *phrase) {
    if (!phrase)
        return;
    g_string_append_c(json, '{');
    append_member(json, name, phrase);
    close_list(json, "},");
}

void report_begin_statement(Report *report, const char *statement) {
    Statement *current = &report->statement;
    *current = (Statement){.pool = pool_create(), .row_limit = TABLE_ROWS};
    current->is_annotated_well = annotations_parse(&current->annotations, statement, current->pool, &current->mistake);
    append_phrase(report->json, "title", current->annotations.title);
    append_phrase(report->json, "heading", current->annotations.heading);
}

static bool bind_charts(Statement *statement, const SkepResult *result, Error *error) {
    if (!statement->is_annotated_well) {
        *error = statement->mistake;
        return false;
    }
    statement->tallies = pool_array(statement->pool, Tally, statement->annotations.chart_count);
    for (size_t i = 0; i < statement->annotations.chart_count; i++) {
        Chart *chart = &statement->annotations.charts[i];
        if (!chart_bind(chart, result->columns, result->width, statement->pool, error))
            return false;
        if (chart->kind->is_binned)
            statement->tallies[i].histogram = histogram_create(statement->pool);
        else if (chart_draws(chart))
            statement->row_limit = CHART_ROWS;
    }
    return true;
}

bool report_begin_result(Report *report, const SkepResult *result, Error *error) {
    Statement *statement = &report->statement;
    if (!bind_charts(statement, result, error))
        return false;
    statement->has_result = true;
    GString *json = g_string_append(report->json, "\n{");
    append_member(json, "sql", statement->annotations.sql);
    append_member(json, "caption", statement->annotations.caption);
    g_string_append(json, "\"columns\":[");
    for (size_t i = 0; i < result->width; i++) {
        const Field *column = &result->columns[i];
        g_string_append_c(json, '{');
        append_member(json, "name", column->name);
        append_member(json, "type", type_name(statement->pool, column->type));
        g_string_append_printf(json, "\"isNumber\":%s},", type_is_number(column->type) ? "true" : "false");
    }
    close_list(json, "],\"rows\":[");
    return flush(report, error);
}

static bool keep_row(Report *report, SkepResult *result, size_t row, Error *error) {
    GString *json = report->json;
    size_t start = json->len;
    g_string_append_c(json, '[');
    for (size_t column = 0; column < result->width; column++) {
        Text text;
        if (skep_result_is_null(result, column, row)) {
            g_string_append(json, "null");
        } else if ((text.data = skep_result_text(result, column, row, &text.length))) {
            append_text(json, text, VALUE_BYTES);
        } else {
            g_string_truncate(json, start);
            return false;
        }
        g_string_append_c(json, ',');
    }
    close_list(json, "],");
    report->statement.kept_rows++;
    report->statement.kept_bytes += json->len - start;
    return flush(report, error);
}

/* NaN for a NULL. */
static double real_at(const Vector *vector, size_t row) {
    Value value = vector_get(vector, row);
    if (value.is_null)
        return NAN;
    if (vector->type->id == TYPE_DECIMAL)
        return decimal_to_double(value.decimal, vector->type->scale);
    return type_is_integer(vector->type) ? (double)value.integer : value.real;
}

static void tally_rows(Tally *tally, const Chart *chart, const Batch *batch) {
    const Vector *values = &batch->columns[chart->roles[ROLE_LABEL].columns[0]];
    const RoleColumns *weights = &chart->roles[ROLE_MEASURE];
    for (size_t row = 0; row < batch->rows; row++) {
        double value = real_at(values, row);
        double weight = weights->count > 0 ? real_at(&batch->columns[weights->columns[0]], row) : 1;
        if (isfinite(value) && isfinite(weight))
            histogram_add(tally->histogram, value, weight);
        else
            tally->skipped++;
    }
}

bool report_add_rows(Report *report, SkepResult *result, Error *error) {
    Statement *statement = &report->statement;
    statement->row_count += result->batch->rows;
    for (size_t i = 0; i < statement->annotations.chart_count; i++)
        if (statement->tallies[i].histogram)
            tally_rows(&statement->tallies[i], &statement->annotations.charts[i], result->batch);
    for (size_t row = 0; row < result->batch->rows; row++) {
        if (statement->kept_rows == statement->row_limit || statement->kept_bytes >= RESULT_BYTES)
            break;
        if (!keep_row(report, result, row, error))
            return false;
    }
    return true;
}

void report_add_warning(Report *report, const char *message) {
    Statement *statement = &report->statement;
    if (statement->pool)
        pool_append(statement->pool, statement->warnings, statement->warning_count,
                    pool_string(statement->pool, message));
}

static void append_chart(GString *json, const Chart *chart, const Tally *tally, Pool *pool) {
    static const char *const ROLE_NAMES[] = {
        [ROLE_LABEL] = "label", [ROLE_MEASURE] = "measures", [ROLE_SPLIT] = "split"};
    g_string_append_c(json, '{');
    append_member(json, "kind", chart->kind->name);
    append_member(json, "title", chart->title);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        g_string_append_printf(json, "\"%s\":[", ROLE_NAMES[role]);
        for (size_t i = 0; i < chart->roles[role].count; i++)
            g_string_append_printf(json, "%zu,", chart->roles[role].columns[i]);
        close_list(json, "],");
    }
    if (tally->histogram) {
        Bins bins = histogram_finish(tally->histogram, chart->bins, pool);
        append_reals(json, "weights", bins.weights, bins.count);
        append_reals(json, "edges", bins.edges, bins.count + (bins.count > 0));
        g_string_append_printf(json, "\"isWhole\":%s,\"skipped\":%" PRIu64, bins.is_whole ? "true" : "false",
                               tally->skipped);
    }
    close_list(json, "},");
}

static void end_result(Report *report, bool succeeded) {
    const Statement *statement = &report->statement;
    GString *json = report->json;
    close_list(json, "],\"warnings\":[");
    for (size_t i = 0; i < statement->warning_count; i++) {
        append_text(json, text_of(statement->warnings[i]), VALUE_BYTES);
        g_string_append_c(json, ',');
    }
    close_list(json, "],");
    g_string_append_printf(json, "\"rowCount\":%" PRIu64 ",\"succeeded\":%s,\"charts\":[", statement->row_count,
                           succeeded ? "true" : "false");
    for (size_t i = 0; i < statement->annotations.chart_count; i++) {
        const Chart *chart = &statement->annotations.charts[i];
        append_chart(json, chart, &statement->tallies[i], statement->pool);
        if (succeeded && chart_draws(chart) && !chart->kind->is_binned && statement->kept_rows < statement->row_count)
            runtime_notice(report->runtime, NOTICE_WARNING,
                           "`%s` draws only the first %" PRIu64 " of %" PRIu64 " rows; group or sample them",
                           chart->written, statement->kept_rows, statement->row_count);
    }
    close_list(json, "]},");
}

void report_end_statement(Report *report, bool succeeded) {
    Statement *statement = &report->statement;
    if (statement->has_result)
        end_result(report, succeeded);
    else if (succeeded && (statement->annotations.chart_count > 0 || !statement->is_annotated_well))
        runtime_notice(report->runtime, NOTICE_WARNING,
                       "a @chart comment stands before a statement that has no result; put it just before a query");
    g_clear_pointer(&statement->pool, pool_destroy);
}

bool report_commit(Report *report, Error *error) {
    close_list(report->json, "]}");
    return page_write(report->page, (Text){report->json->str, report->json->len}, error) &&
           page_commit(report->page, error);
}

void report_close(Report *report) {
    page_close(report->page);
    g_string_free(report->json, true);
    g_free(report);
}
