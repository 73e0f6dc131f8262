#include "cli/console.h"

#include "report/overview.h"
#include "report/page.h"
#include "report/report.h"
#include "sql/cursor.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* In seconds. A log's lines of progress come at doubling intervals, up to the longest. */
static const double FIRST_PROGRESS = 2;
static const double TERMINAL_INTERVAL = 0.2;
static const double LONGEST_LOG_INTERVAL = 120;

struct Console {
    Skep *skep;
    const Options *options;
    Printer *printer;
    Report *report; /* NULL if none was asked for */
    Page *overview; /* takes its place in skep profile */
    GString *overview_data;
    bool draws_progress; /* in place, on a terminal */

    /* Of the running statement. */
    GTimer *timer;
    bool is_timed;
    bool has_result;
    uint64_t row_count;
    double next_progress;
    bool is_progress_drawn;
};

static void erase_progress(Console *console) {
    if (console->is_progress_drawn)
        fputs("\r\x1b[K", stderr);
    console->is_progress_drawn = false;
}

static void show_progress(void *context, double fraction_done) {
    Console *console = context;
    double elapsed = g_timer_elapsed(console->timer, NULL);
    if (elapsed < console->next_progress || (console->row_count > 0 && printer_is_terminal(console->printer)))
        return;
    char scanned[32] = "";
    if (fraction_done >= 0)
        g_snprintf(scanned, sizeof scanned, ", %d%% of a table read", (int)(100 * MIN(fraction_done, 0.99)));
    fprintf(stderr, console->draws_progress ? "\rrunning for %.0f s%s\x1b[K" : "running for %.0f s%s\n", elapsed,
            scanned);
    console->is_progress_drawn = console->draws_progress;
    console->next_progress =
        elapsed + (console->draws_progress ? TERMINAL_INTERVAL : MIN(elapsed, LONGEST_LOG_INTERVAL));
}

static void show_notice(void *context, SkepNotice kind, const char *message) {
    Console *console = context;
    erase_progress(console);
    if (console->report && kind == SKEP_NOTICE_WARNING)
        report_add_warning(console->report, message);
    fprintf(stderr, "%s%s\n", kind == SKEP_NOTICE_WARNING ? "warning: " : "", message);
}

static void begin_statement(void *context, const char *sql) {
    Console *console = context;
    Text text = text_of(sql);
    size_t body = cursor_skip_blanks(text, 0);
    console->is_timed = !cursor_sees_word(text, body, "set reset use add source quit exit");
    console->has_result = false;
    console->row_count = 0;
    console->next_progress = FIRST_PROGRESS;
    if (console->options->is_verbose) {
        /* Hive echoes among the results, where it would spoil any format but its own. */
        FILE *stream = console->options->format ? stderr : stdout;
        fprintf(stream, "%s\n", sql + body);
        fflush(stream);
    }
    if (console->report)
        report_begin_statement(console->report, sql);
    g_timer_start(console->timer);
}

static void end_statement(void *context, bool succeeded) {
    Console *console = context;
    erase_progress(console);
    printer_abandon(console->printer);
    if (console->report)
        report_end_statement(console->report, succeeded);
    double elapsed = g_timer_elapsed(console->timer, NULL);
    bool is_timed = succeeded && console->is_timed && !console->options->is_silent;
    if (is_timed && console->has_result)
        fprintf(stderr, "%" PRIu64 " row%s in %.3f s\n", console->row_count, console->row_count == 1 ? "" : "s",
                elapsed);
    else if (is_timed)
        fprintf(stderr, "done in %.3f s\n", elapsed);
    console->is_timed = false;
    console->next_progress = INFINITY;
}

/* Scripts given with -i may have profiles too, so the last one counts. */
static void keep_overview(Console *console, const Profile *profile) {
    OverviewPage page = {.title = console->options->target, .where = console->options->where};
    overview_write_page(g_string_truncate(console->overview_data, 0), profile, &page);
}

static bool begin_result(void *context, SkepResult *result) {
    Console *console = context;
    bool wants_header = strcmp(skep_get(console->skep, "hive.cli.print.header"), "true") == 0;
    console->has_result = !result->profile;
    if (console->overview && result->profile)
        keep_overview(console, result->profile);
    return (!console->report || report_begin_result(console->report, result, result->error)) &&
           printer_begin(console->printer, result, wants_header, result->error);
}

static bool print_rows(void *context, SkepResult *result) {
    Console *console = context;
    if (printer_is_terminal(console->printer))
        erase_progress(console);
    console->row_count += result->batch->rows;
    return (!console->report || report_add_rows(console->report, result, result->error)) &&
           printer_rows(console->printer, result->batch, result->error);
}

static bool end_result(void *context, SkepResult *result) {
    Console *console = context;
    erase_progress(console);
    return printer_end(console->printer, result->error);
}

Console *console_open(Skep *skep, const Options *options, bool is_interactive, Error *error) {
    const PrinterFormat *format = options->format;
    bool is_profile = options->command == COMMAND_PROFILE;
    if (!format)
        format = printer_find_format(is_profile || (is_interactive && !options->output) ? "table" : "tsv", error);
    Printer *printer =
        printer_open(format, options->output, options->session.temp, session_runtime(skep)->memory, error);
    if (!printer)
        return NULL;
    Report *report = NULL;
    Page *overview = NULL;
    if (options->report && is_profile)
        overview = page_open(OVERVIEW_PAGE, options->report, session_runtime(skep)->memory, error);
    else if (options->report)
        report = report_open(skep, options->report, options->script, error);
    if (options->report && !overview && !report) {
        printer_close(printer);
        return NULL;
    }
    Console *console = g_new(Console, 1);
    *console =
        (Console){.skep = skep, .options = options, .printer = printer, .report = report, .timer = g_timer_new()};
    console->overview = overview;
    console->overview_data = g_string_new(NULL);
    console->next_progress = INFINITY;
    console->draws_progress = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    SkepHandler handler = {
        .context = console,
        .statement_begin = begin_statement,
        .statement_end = end_statement,
        .result_begin = begin_result,
        .result_rows = print_rows,
        .result_end = end_result,
        .notice = show_notice,
        .progress = options->is_silent ? NULL : show_progress,
    };
    skep_set_handler(skep, &handler);
    return console;
}

bool console_commit(Console *console, Error *error) {
    Text data = {console->overview_data->str, console->overview_data->len};
    if (console->overview && !(page_write(console->overview, data, error) && page_commit(console->overview, error)))
        return false;
    return printer_commit(console->printer, error) && (!console->report || report_commit(console->report, error));
}

void console_close(Console *console) {
    skep_set_handler(console->skep, &(SkepHandler){0});
    printer_close(console->printer);
    g_clear_pointer(&console->report, report_close);
    g_clear_pointer(&console->overview, page_close);
    g_string_free(console->overview_data, true);
    g_timer_destroy(console->timer);
    g_free(console);
}
