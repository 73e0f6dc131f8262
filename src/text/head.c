#include "text/head.h"

#include "text/values.h"

#include <stdio.h>

enum { MOST_TITLES = 5 };

static size_t text_width(const TextScan *scan) {
    return scan->width - scan->constant_width;
}

size_t head_candidate(const Block *sample) {
    for (size_t row = 0; row <= MOST_TITLES && row < sample->rows; row++)
        if (block_used_width(sample, row) > 1)
            return row;
    return 0;
}

FieldKind head_field_kind(const TextFormat *format, Text field) {
    Text text = values_bare(format, field);
    if (values_is_null_word(format, text))
        return KIND_EMPTY;
    bool has_digit = false;
    for (size_t i = 0; i < text.length; i++) {
        has_digit |= g_ascii_isdigit(text.data[i]);
        bool is_exponent = has_digit && i + 1 < text.length && g_ascii_toupper(text.data[i]) == 'E';
        if (!g_ascii_isdigit(text.data[i]) && !is_exponent && !strchr("+-.,", text.data[i]))
            return KIND_WORD;
    }
    return has_digit ? KIND_NUMBER : KIND_WORD;
}

static bool is_name(Text title, const char *name) {
    return strlen(name) == title.length && g_ascii_strncasecmp(title.data, name, title.length) == 0;
}

/* Inference names a column with no title `_c3`, and one whose title is taken `title_3`. */
static bool is_inferred_name(Text title, const char *name, size_t column) {
    char suffix[32];
    snprintf(suffix, sizeof suffix, title.length > 0 ? "_%zu" : "_c%zu", column);
    return g_ascii_strncasecmp(title.data, name, title.length) == 0 && strlen(name) >= title.length &&
           g_str_has_prefix(name + title.length, suffix);
}

static Text title_at(const Block *sample, const TextScan *scan, size_t row, size_t column) {
    return values_bare(&scan->format, block_field(sample, row, column));
}

static bool has_names(const Block *sample, const TextScan *scan, size_t row) {
    for (size_t i = 0; i < text_width(scan); i++) {
        Text title = title_at(sample, scan, row, i);
        const char *name = scan->columns[i].name;
        if (!is_name(title, name) && !(scan->format.is_bare && is_inferred_name(title, name, i)))
            return false;
    }
    return true;
}

static bool has_names_in_any_order(const Block *sample, const TextScan *scan, size_t row) {
    size_t width = text_width(scan);
    if (block_used_width(sample, row) != width)
        return false;
    for (size_t i = 0; i < width; i++) {
        size_t field = 0;
        while (field < width && !is_name(title_at(sample, scan, row, field), scan->columns[i].name))
            field++;
        if (field == width)
            return false;
    }
    return true;
}

/* Where nothing lies below, the declared type has to tell. */
static bool holds_numbers(const Block *sample, const TextScan *scan, size_t first_row, size_t column) {
    size_t counts[KIND_WORD + 1] = {0};
    for (size_t row = first_row; row < sample->rows && counts[KIND_NUMBER] + counts[KIND_WORD] < 32; row++)
        counts[head_field_kind(&scan->format, block_field(sample, row, column))]++;
    if (counts[KIND_NUMBER] + counts[KIND_WORD] == 0)
        return column < text_width(scan) && type_is_number(scan->columns[column].type);
    return counts[KIND_NUMBER] > 4 * counts[KIND_WORD];
}

static bool has_words_over_numbers(const Block *sample, const TextScan *scan, size_t row) {
    size_t width = block_width(sample, row);
    for (size_t i = 0; i < width; i++)
        if (head_field_kind(&scan->format, block_field(sample, row, i)) == KIND_NUMBER)
            return false;
    size_t found = 0;
    for (size_t i = 0; i < width && found < 2; i++)
        found += head_field_kind(&scan->format, block_field(sample, row, i)) == KIND_WORD &&
                 holds_numbers(sample, scan, row + 1, i);
    return found == 2;
}

static bool refuse_header(Records *records, const TextScan *scan, size_t row, Error *error) {
    size_t column = 0;
    while (column + 1 < text_width(scan) &&
           is_name(title_at(&records->block, scan, row, column), scan->columns[column].name))
        column++;
    char shown[VALUES_SHOWN_BYTES];
    error_set(error, "the header has '%s' as field %zu, where %s has the column %s",
              values_show(title_at(&records->block, scan, row, column), shown), column + 1, scan->name,
              scan->columns[column].name);
    error_hint(error, scan->format.is_bare
                          ? "Files that are read together need the same columns in the same order."
                          : "Fields are read by position. Declare the columns in the file's order, or set "
                            "'skip.header.line.count'='1' to read them as they are.");
    return records_place(records, records_row_offset(records, row), error);
}

static bool find_header(Records *records, const TextScan *scan, size_t row, bool *found, Error *error) {
    const Block *sample = &records->block;
    *found = scan->format.header == HEADER_PRESENT;
    if (scan->format.header != HEADER_DETECTED || (*found = has_names(sample, scan, row)))
        return true;
    *found = has_words_over_numbers(sample, scan, row);
    if (has_names_in_any_order(sample, scan, row) || (*found && scan->format.is_bare))
        return refuse_header(records, scan, row, error);
    return true;
}

static size_t count_rows_with(const Block *sample, char separator) {
    size_t count = 0;
    for (size_t row = 0; row < sample->rows; row++) {
        Text line = block_field(sample, row, 0);
        count += memchr(line.data, separator, line.length) != NULL;
    }
    return count;
}

static bool check_separator(Records *records, const TextScan *scan, Error *error) {
    const Block *sample = &records->block;
    for (size_t row = 0; row < sample->rows; row++)
        if (block_width(sample, row) > 1)
            return true;
    /* A lone title or comment may lack it, also in a short file. */
    size_t nearly_all = sample->rows - (sample->rows + 7) / 10;
    for (const char *seen = HEAD_SEPARATORS " "; *seen; seen++) {
        if (count_rows_with(sample, *seen) < nearly_all)
            continue;
        char declared[VALUES_SHOWN_BYTES];
        char shown[VALUES_SHOWN_BYTES];
        values_show((Text){scan->format.separators, 1}, declared);
        values_show((Text){seen, 1}, shown);
        if (*seen == scan->format.separators[0])
            error_set(error, "each whole line is in quotes, so that it is one field");
        else
            error_set(error, "the lines are separated by '%s', and none by the declared '%s'", shown, declared);
        if (*seen != scan->format.separators[0] && !scan->format.is_bare)
            error_hint(error, "Declare ROW FORMAT DELIMITED FIELDS TERMINATED BY '%s'.", *seen == 1 ? "\\001" : shown);
        return records_place(records, records_row_offset(records, 0), error);
    }
    return true;
}

static bool is_mostly_wider(const Block *sample, size_t first_row, size_t width) {
    if (sample->width != 0 && sample->width <= width)
        return false;
    size_t wider = 0;
    for (size_t row = first_row; row < sample->rows; row++)
        wider += block_used_width(sample, row) > width;
    return 2 * wider > sample->rows - first_row;
}

bool head_read(Records *records, const TextScan *scan, const TextFile *file, Head *head, Error *error) {
    size_t width = text_width(scan);
    records->keeps_empty_lines = false;
    if (!records_open(records, file, error))
        return false;
    *head = (Head){.data_offset = records_offset(records)};
    bool needs_sample = !scan->format.pattern;
    if (needs_sample && !records_sample(records, HEAD_ROWS, error))
        return false;
    records->keeps_empty_lines = width == 1 && !scan->format.pattern;
    const Block *sample = &records->block;
    if (!needs_sample || sample->rows == 0)
        return true;
    size_t row = scan->format.is_bare && width == 1 ? 0 : head_candidate(sample);
    bool has_only_rows = scan->has_only_rows && scan->has_only_rows[file - scan->list.files];
    if ((width > 1 && !check_separator(records, scan, error)) ||
        (!has_only_rows && !find_header(records, scan, row, &head->has_header, error)))
        return false;
    if (head->has_header)
        head->data_offset = lines_offset(&records->lines, block_ends(sample, row)[block_width(sample, row)] + 1);
    /* A header that names further columns says as much as the rows could. */
    head->is_wide = !scan->format.infers_types && ((head->has_header && block_used_width(sample, row) > width) ||
                                                   is_mostly_wider(sample, head->has_header ? row + 1 : 0, width));
    return true;
}
