#include "text/doubts.h"

#include "text/head.h"
#include "text/values.h"

/* Fewer rows than this show no pattern that a line could break. */
enum { FEWEST_ROWS = 3, TAIL_BYTES = 4096 };

typedef struct Doubts {
    const Runtime *runtime;
    const TextScan *scan;
    const char *path;
    const Block *sample;
} Doubts;

static Text bare_field(const Doubts *doubts, size_t row, size_t column) {
    return values_bare(&doubts->scan->format, block_field(doubts->sample, row, column));
}

static void warn_of_line(const Doubts *doubts, const char *which, size_t row, const char *likeness, bool is_last) {
    static const char *const WAYS_OUT[2][2] = {
        {"the property 'skip.header.line.count'", "the property 'skip.footer.line.count'"},
        {"read_csv's option skip", "read_csv's option skip_footer"}};
    const Block *sample = doubts->sample;
    Text first = block_field(sample, row, 0), last = block_field(sample, row, block_width(sample, row) - 1);
    char shown[VALUES_SHOWN_BYTES];
    runtime_notice(doubts->runtime, NOTICE_WARNING, "%s: %s, '%s', is read as a row but looks like %s; %s drops it",
                   doubts->path, which,
                   values_show((Text){first.data, (size_t)(last.data - first.data) + last.length}, shown), likeness,
                   WAYS_OUT[doubts->scan->format.is_bare][is_last]);
}

/* Lines of one field at the top, and none like them below. */
static bool has_title(const Block *sample) {
    size_t first = head_candidate(sample);
    bool found = first > 0 && first + FEWEST_ROWS <= sample->rows;
    for (size_t row = first; found && row < sample->rows; row++)
        found = block_used_width(sample, row) > 1;
    return found;
}

static bool has_only_dashes(const Doubts *doubts, size_t row) {
    for (size_t i = 0; i < block_width(doubts->sample, row); i++) {
        Text text = bare_field(doubts, row, i);
        if (text.length > 0 && !text_equal(text, text_of("-")))
            return false;
    }
    return true;
}

static bool follows_space(const Block *sample, size_t first_row, size_t column) {
    size_t words = 0;
    for (size_t row = first_row; row < sample->rows; row++) {
        Text field = block_field(sample, row, column);
        if (field.length > 0 && field.data[0] != ' ')
            return false;
        words += field.length > 1;
    }
    return words >= FEWEST_ROWS;
}

static void warn_of_spaces(const Doubts *doubts, size_t first_row) {
    const TextScan *scan = doubts->scan;
    for (size_t i = 1; i < scan->width - scan->constant_width; i++) {
        if (type_is_string(scan->columns[i].type) && follows_space(doubts->sample, first_row, i)) {
            runtime_notice(doubts->runtime, NOTICE_WARNING,
                           "%s: a space follows the separator, and is part of the text in column %s; trim() removes it",
                           doubts->path, scan->columns[i].name);
            return;
        }
    }
}

static bool is_total(const Doubts *doubts, size_t row) {
    static const char *const LABELS[] = {"total", "totals", "total:", "grand total", "sum", "合计", "总计"};
    Text text = bare_field(doubts, row, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++)
        if (strlen(LABELS[i]) == text.length && g_ascii_strncasecmp(text.data, LABELS[i], text.length) == 0)
            return true;
    return false;
}

static void warn_of_total(const Doubts *doubts) {
    size_t rows = doubts->sample->rows;
    bool found = rows >= FEWEST_ROWS && is_total(doubts, rows - 1);
    for (size_t row = 0; found && row + 1 < rows; row++)
        found = !is_total(doubts, row);
    if (found)
        warn_of_line(doubts, "the last line", rows - 1, "a total", true);
}

/* The reader has taken its first sample. The end of a long gzip file is too far to be worth a look. */
static bool check_end(const Doubts *doubts, Records *records, Error *error) {
    const Lines *lines = &records->lines;
    uint64_t size = records->file->size;
    if (!(lines->is_at_end && lines->next >= lines->limit)) {
        if (!decoder_is_plain(lines->decoder))
            return true;
        bool found;
        records->is_guessing = true;
        bool ok = records_seek(records, size - MIN(size, TAIL_BYTES), error) &&
                  records_skip_line(records, &found, error) && records_sample(records, BATCH_ROWS, error);
        records->is_guessing = false;
        if (!ok)
            return records->is_malformed;
    }
    warn_of_total(doubts);
    return true;
}

bool doubts_report(const Runtime *runtime, Records *records, const TextScan *scan, Error *error) {
    const TextFile *file = scan->list.files;
    if (scan->list.count == 0 || file->start > 0 || scan->format.pattern || scan->width - scan->constant_width < 2 ||
        (scan->has_only_rows && scan->has_only_rows[0]))
        return true;
    Head head;
    if (!head_read(records, scan, file, &head, error))
        return false;
    const Block *sample = &records->block;
    Doubts doubts = {runtime, scan, file->path, sample};
    size_t first_row = head.has_header ? head_candidate(sample) + 1 : 0;
    if (!head.has_header && has_title(sample))
        warn_of_line(&doubts, "the first line", 0, "a title", false);
    if (head.has_header && first_row < sample->rows && has_only_dashes(&doubts, first_row))
        warn_of_line(&doubts, "the line below the header", first_row, "a line of units", false);
    warn_of_spaces(&doubts, first_row);
    return scan->format.footer_lines > 0 || check_end(&doubts, records, error);
}
