#include "text/shape.h"

#include "text/head.h"
#include "text/values.h"

/* The number of fields that most rows have, and how many have it. */
static size_t usual_width(const Block *sample, size_t *rows) {
    size_t usual = 0;
    *rows = 0;
    for (size_t row = 0; row < sample->rows && *rows < sample->rows - row; row++) {
        size_t width = block_width(sample, row);
        size_t count = 0;
        for (size_t other = row; width != usual && other < sample->rows; other++)
            count += block_width(sample, other) == width;
        if (count > *rows || (count == *rows && width > usual)) {
            usual = width;
            *rows = count;
        }
    }
    return usual;
}

bool shape_is_better(Score a, Score b) {
    if (a.regularity != b.regularity)
        return a.regularity > b.regularity;
    if (a.is_control != b.is_control)
        return a.is_control > b.is_control;
    return a.numbers != b.numbers ? a.numbers > b.numbers : a.width > b.width;
}

/* A line that is one quoted CSV field has no separator, even where quotes are text. */
static bool is_split(const Block *sample, size_t row) {
    Text first = block_field(sample, row, 0);
    Text last = block_field(sample, row, block_width(sample, row) - 1);
    bool opens = first.length > 0 && first.data[0] == '"' && (first.length == 1 || first.data[first.length - 1] != '"');
    return block_width(sample, row) > 1 && !(opens && last.length > 0 && last.data[last.length - 1] == '"');
}

bool shape_is_json(const Block *sample) {
    bool is_json = sample->rows > 0;
    for (size_t row = 0; is_json && row < sample->rows; row++) {
        Text line = parse_trim(block_field(sample, row, 0));
        is_json =
            block_width(sample, row) == 1 && line.length >= 2 && *line.data == '{' && line.data[line.length - 1] == '}';
    }
    return is_json;
}

Score shape_score(const Block *sample, const TextFormat *format) {
    size_t split = 0;
    for (size_t row = 0; row < sample->rows; row++)
        split += is_split(sample, row);
    size_t first = head_candidate(sample);
    if (2 * split <= sample->rows - first || (first > 0 && first + 1 == sample->rows))
        return (Score){0};
    size_t usual_rows;
    size_t width = usual_width(sample, &usual_rows);
    size_t numbers = 0;
    for (size_t i = 0; i < width; i++)
        numbers += head_field_kind(format, block_field(sample, sample->rows / 2, i)) == KIND_NUMBER;
    return (Score){(double)(split + (width > 1 ? usual_rows : 0)) / (double)sample->rows, format->separators[0] < ' ',
                   (double)numbers / (double)width, (double)width};
}

/* In a long file of one column, a line with a separator does not make those above it titles. */
size_t shape_header_row(const Block *sample) {
    enum { MOSTLY_TITLES = 12 };
    size_t usual_rows;
    return usual_width(sample, &usual_rows) > 1 || sample->rows < MOSTLY_TITLES ? head_candidate(sample) : 0;
}

static bool could_be_name(Text title) {
    return title.length > 0 && !g_ascii_isdigit(*title.data) && !memchr(title.data, '@', title.length) &&
           *title.data != '/' && !memmem(title.data, title.length, "://", 3);
}

/* A whole line of a log or of JSON, as opposed to the name of a file's only column. */
static bool is_log_line(Text line) {
    bool has_digit = false;
    for (size_t i = 0; i < line.length; i++)
        has_digit |= g_ascii_isdigit(line.data[i]);
    return *line.data == '{' || (has_digit && memchr(line.data, ' ', line.length));
}

static bool recurs_below(const Block *sample, size_t row, size_t column) {
    Text title = block_field(sample, row, column);
    while (++row < sample->rows)
        if (text_equal(block_field(sample, row, column), title))
            return true;
    return false;
}

/* Long, with a digit, and of the same length as all below. */
static bool is_one_of_the_ids(const Block *sample, size_t row, size_t column) {
    enum { SHORTEST_ID = 10, FEWEST_ROWS = 4 };
    Text title = block_field(sample, row, column);
    bool is_id = false;
    for (size_t i = 0; i < title.length; i++)
        is_id |= g_ascii_isdigit(title.data[i]);
    is_id &= title.length >= SHORTEST_ID && row + FEWEST_ROWS <= sample->rows;
    while (is_id && ++row < sample->rows)
        is_id = block_field(sample, row, column).length == title.length;
    return is_id;
}

/* A header has words above other types. Above text alone, it has what could be names, and none comes up again. */
bool shape_is_header(const Block *sample, size_t row, Evidence *evidence) {
    const TextFormat *format = evidence->format;
    size_t width = evidence->width;
    evidence_weigh(evidence, sample, row + 1);
    size_t words_over_values = 0;
    size_t values = 0;
    bool has_names = true;
    for (size_t i = 0; i < width; i++) {
        Text title = values_bare(format, block_field(sample, row, i));

        if (values_is_null_word(format, title)) {
            has_names &= i == 0 && title.length == 0 && width > 1;
        } else if (head_field_kind(format, title) == KIND_NUMBER || evidence_is_value(evidence, title)) {
            values++;
        } else {
            words_over_values += evidence_type(evidence, i) != TYPE_STRING;
            has_names &= could_be_name(title) && !recurs_below(sample, row, i) && !is_one_of_the_ids(sample, row, i) &&
                         !(width == 1 && is_log_line(title));
        }
    }
    return values == 0 ? words_over_values > 0 || has_names : words_over_values > 1;
}

size_t shape_width_with_header(const Block *sample, size_t row) {
    size_t width = block_used_width(sample, row);
    for (size_t below = row + 1; below < sample->rows && width < block_width(sample, row); below++)
        width = MAX(width, MIN(block_used_width(sample, below), block_width(sample, row)));
    return width;
}

/* A few rows that are wider than the usual one are likelier bad than a sign of more columns. */
size_t shape_width_without_header(const Block *sample) {
    size_t usual_rows;
    size_t usual = usual_width(sample, &usual_rows);
    size_t widest = 0;

    size_t wider_rows = 0;
    for (size_t row = 0; row < sample->rows; row++) {
        size_t width = block_used_width(sample, row);
        widest = MAX(widest, width);

        wider_rows += width > usual;
    }
    return 4 * wider_rows > sample->rows ? widest : usual;
}
