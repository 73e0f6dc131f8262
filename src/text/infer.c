#include "text/infer.h"

#include "base/suggest.h"
#include "text/head.h"

#include "text/values.h"

/* Types come from the first rows of some files, and from short runs of rows spread over the rest. */
enum { SAMPLED_FIELDS = 200000, PROBES = 8, PROBE_ROWS = 256, PROBE_BYTES = 4096 };

/* The readings of a column, in order of preference. */
typedef struct Candidate {
    TypeId type;
    bool decimal_comma;
    DateOrder date_order;
} Candidate;

static const Candidate CANDIDATES[] = {
    {.type = TYPE_BOOLEAN},
    {.type = TYPE_BIGINT},
    {.type = TYPE_DOUBLE},
    {.type = TYPE_BIGINT, .decimal_comma = true},
    {.type = TYPE_DOUBLE, .decimal_comma = true},
    {.type = TYPE_DATE},
    {.type = TYPE_TIMESTAMP},
    {.type = TYPE_DATE, .date_order = DATE_ORDER_DAY_FIRST},
    {.type = TYPE_TIMESTAMP, .date_order = DATE_ORDER_DAY_FIRST},
    {.type = TYPE_DATE, .date_order = DATE_ORDER_MONTH_FIRST},
    {.type = TYPE_TIMESTAMP, .date_order = DATE_ORDER_MONTH_FIRST},
};

/* Sets of candidates, a bit each. */
enum {
    WITH_POINT = 3 << 1,
    WITH_COMMA = 3 << 3,
    YEAR_FIRST = 3 << 5,
    DAY_FIRST = 3 << 7,
    MONTH_FIRST = 3 << 9,
    ANY = (1 << G_N_ELEMENTS(CANDIDATES)) - 1,
};

enum { EXAMPLE_BYTES = 48, FEW_WORDS = 3 };

/* What the values of one column have shown. */
typedef struct Evidence {
    unsigned possible;
    bool has_value;
    bool has_unquoted_value;
    bool has_comma;
    bool has_point;
    char example[EXAMPLE_BYTES];
    /* Counted until the words are more than a few. */
    size_t numbers;
    size_t words;
    char first_word[EXAMPLE_BYTES];
} Evidence;

typedef struct Inference {
    const Runtime *runtime;
    Pool *pool;
    const TextOverrides *overrides;
    TextScan *scan;
    Records *records;
    Field *columns;
    Evidence *evidence;
    unsigned allowed;
    bool quotes_mark_text;
    size_t fields_seen;
} Inference;

static bool is_given(const TextOverrides *overrides, const char *key) {
    for (size_t i = 0; i < overrides->option_count; i++)
        if (key ? g_ascii_strcasecmp(overrides->options[i].key, key) == 0
                : text_option_is_separator(overrides->options[i]))
            return true;
    return false;
}

static bool apply_options(const TextOverrides *overrides, char separator, TextFormat *format, Error *error) {
    *format = text_format_csv();
    text_format_separate(format, separator);
    format->infers_types = overrides->column_count == 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < overrides->option_count; i++)
            if (text_option_is_separator(overrides->options[i]) == (pass == 0) &&
                !text_format_override(format, overrides->options[i], error))
                return false;
    return true;
}

/* The number of fields that most rows from `first` on have, and how many have it. */
static size_t usual_width(const Block *sample, size_t first, size_t *rows) {
    size_t usual = 0;
    *rows = 0;
    for (size_t row = first; row < sample->rows && *rows < sample->rows - row; row++) {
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

/* How well a separator splits a sample. The members count in their order. */
typedef struct Score {
    double regularity;
    double is_control;
    double numbers;
    double width;
} Score;

static bool is_better(Score a, Score b) {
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

static Score score_sample(const Block *sample, const TextFormat *format) {
    size_t split = 0;
    for (size_t row = 0; row < sample->rows; row++)
        split += is_split(sample, row);
    size_t first = head_candidate(sample);
    if (2 * split <= sample->rows - first || (first > 0 && first + 1 == sample->rows))
        return (Score){0};
    size_t usual_rows;
    size_t width = usual_width(sample, 0, &usual_rows);
    size_t numbers = 0;
    for (size_t i = 0; i < width; i++)
        numbers += head_field_kind(format, block_field(sample, sample->rows / 2, i)) == KIND_NUMBER;
    return (Score){(double)(split + (width > 1 ? usual_rows : 0)) / (double)sample->rows, format->separators[0] < ' ',
                   (double)numbers / (double)width, (double)width};
}

static bool choose_separator(Inference *inference, const TextFile *file, Error *error) {
    Records *records = inference->records;
    TextFormat *format = &inference->scan->format;
    char chosen = ',';
    Score best = {0};
    for (const char *separator = HEAD_SEPARATORS; *separator && !is_given(inference->overrides, NULL); separator++) {
        if (!apply_options(inference->overrides, *separator, format, error))
            continue;
        if (!records_open(records, file, error))
            return false;
        records->is_guessing = true;
        bool ok = records_sample(records, HEAD_ROWS, error);
        records->is_guessing = false;
        if (!ok && !records->is_malformed)
            return false;
        Score score = ok ? score_sample(&records->block, format) : (Score){0};
        if (is_better(score, best)) {
            best = score;
            chosen = *separator;
        }
    }
    return apply_options(inference->overrides, chosen, format, error);
}

static bool is_short_integer(Text text) {
    bool is_digits = text.length >= 1 && text.length <= 15 && (text.data[0] != '0' || text.length == 1);
    for (size_t i = 0; is_digits && i < text.length; i++)
        is_digits = g_ascii_isdigit(text.data[i]);
    return is_digits;
}

/* Those of the `possible` candidates that trimmed text fits. */
static unsigned fitting(const TextFormat *format, Text text, unsigned possible) {
    TextFormat reading = *format;
    reading.infers_types = true;
    for (unsigned left = possible; left; left &= left - 1) {
        const Candidate *candidate = &CANDIDATES[__builtin_ctz(left)];
        reading.decimal_comma = candidate->decimal_comma;
        reading.date_order = candidate->date_order;
        Value value;
        /* 2.0 says that the column may hold 2.5. */
        bool has_fraction =
            candidate->type == TYPE_BIGINT && memchr(text.data, ".,"[reading.decimal_comma], text.length);
        if (has_fraction || values_parse(&reading, type_of(candidate->type), text, &value) != PARSED_EXACT)
            possible &= ~(left & -left);
    }
    return possible;
}

static void keep_example(char *example, Text text) {
    memcpy(example, text.data, MIN(text.length, EXAMPLE_BYTES - 1));
}

static void weigh_field(const Inference *inference, Evidence *evidence, Text field) {
    const TextFormat *format = &inference->scan->format;
    Text text = values_bare(format, field);
    bool is_quoted = field.length > 0 && *field.data == format->quote;
    if (!is_short_integer(text) && values_is_null_word(format, text)) {
        if (is_quoted && inference->quotes_mark_text && !evidence->has_unquoted_value)
            evidence->possible = 0;
        return;
    }
    if (!evidence->has_value)
        keep_example(evidence->example, text);
    evidence->has_value = true;
    evidence->has_unquoted_value |= !is_quoted;
    if (is_short_integer(text)) {
        evidence->possible &= WITH_POINT | WITH_COMMA;
        evidence->numbers++;
        return;
    }
    bool has_comma = memchr(text.data, ',', text.length);
    evidence->has_unquoted_value |= has_comma;
    evidence->has_comma |= has_comma;
    evidence->has_point |= memchr(text.data, '.', text.length) != NULL;
    evidence->possible = fitting(format, text, evidence->possible);
    if (evidence->possible || head_field_kind(format, text) == KIND_NUMBER)
        evidence->numbers++;
    else if (evidence->words++ == 0)
        keep_example(evidence->first_word, text);
}

static void weigh_rows(Inference *inference, size_t first_row) {
    const Block *sample = &inference->records->block;
    inference->fields_seen += sample->index.fields;
    for (size_t i = 0; i < inference->scan->width; i++) {
        Evidence *evidence = &inference->evidence[i];
        for (size_t row = first_row; row < sample->rows && evidence->words <= FEW_WORDS; row++)
            weigh_field(inference, evidence, block_field(sample, row, i));
    }
}

static void start_evidence(Inference *inference, size_t width) {
    inference->scan->width = width;
    inference->evidence = pool_array(inference->pool, Evidence, width);
    for (size_t i = 0; i < width; i++)
        inference->evidence[i].possible = inference->allowed;
}

static bool could_be_name(Text title) {
    return title.length > 0 && !g_ascii_isdigit(*title.data) && !memchr(title.data, '@', title.length) &&
           *title.data != '/' && !memmem(title.data, title.length, "://", 3);
}

static bool recurs_below(const Block *sample, size_t row, size_t column) {
    Text title = block_field(sample, row, column);
    while (++row < sample->rows)
        if (text_equal(block_field(sample, row, column), title))
            return true;
    return false;
}

/* A header has words above other types. Above text alone, it has what could be names, and none comes up again. */
static bool looks_like_header(Inference *inference, size_t row) {
    const Block *sample = &inference->records->block;
    const TextFormat *format = &inference->scan->format;
    size_t width = MIN(block_used_width(sample, row), MAX_COLUMNS);
    start_evidence(inference, width);
    weigh_rows(inference, row + 1);
    size_t words_over_values = 0;
    size_t values = 0;
    bool has_names = true;
    for (size_t i = 0; i < width; i++) {
        Text title = values_bare(format, block_field(sample, row, i));
        bool is_typed = inference->evidence[i].has_value && inference->evidence[i].possible;
        if (values_is_null_word(format, title)) {
            has_names &= i == 0 && title.length == 0 && width > 1;
        } else if (head_field_kind(format, title) == KIND_NUMBER || fitting(format, title, inference->allowed)) {
            values++;
        } else {
            words_over_values += is_typed;
            has_names &= could_be_name(title) && !recurs_below(sample, row, i);
        }
    }
    return values == 0 ? words_over_values > 0 || has_names : words_over_values > 1;
}

/* A few rows that are wider than the usual one are likelier bad than a sign of more columns. */
static size_t width_without_header(const Block *sample) {
    size_t usual_rows;
    size_t usual = usual_width(sample, 0, &usual_rows);
    size_t widest = 0;
    size_t widest_usual = 0;
    size_t wider_rows = 0;
    for (size_t row = 0; row < sample->rows; row++) {
        size_t width = block_used_width(sample, row);
        widest = MAX(widest, width);
        widest_usual = width <= usual ? MAX(widest_usual, width) : widest_usual;
        wider_rows += width > usual;
    }
    return 4 * wider_rows > sample->rows ? widest : MAX(widest_usual, usual);
}

static bool name_columns(Inference *inference, bool has_header, size_t row, Error *error) {
    const TextFormat *format = &inference->scan->format;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < inference->scan->width; i++) {
        Text title = has_header ? values_bare(format, block_field(&inference->records->block, row, i)) : (Text){0};
        if (!parse_is_utf8(title))
            return values_explain(format, pool_printf(inference->pool, "_c%zu", i), (Misfit){.text = title}, error) ||
                   records_place(inference->records, records_row_offset(inference->records, row), error);
        char *name = title.length > 0 ? pool_copy(inference->pool, title.data, title.length)
                                      : pool_printf(inference->pool, "_c%zu", i);
        for (char *letter = name; *letter; letter++)
            *letter = g_ascii_tolower(*letter);
        while (!g_hash_table_add(taken, name))
            name = pool_printf(inference->pool, "%s_%zu", name, i);
        inference->columns[i] = (Field){name, type_of(TYPE_STRING)};
    }
    return true;
}

static size_t width_with_header(const Block *sample, size_t row) {
    size_t width = block_used_width(sample, row);
    for (size_t below = row + 1; below < sample->rows && width < block_width(sample, row); below++)
        width = MAX(width, MIN(block_used_width(sample, below), block_width(sample, row)));
    return width;
}

/* Decides the header, the width and the names from the sample of the first file. */
static bool read_layout(Inference *inference, Error *error) {
    const Block *sample = &inference->records->block;
    TextFormat *format = &inference->scan->format;
    size_t usual_rows;
    size_t row = usual_width(sample, 0, &usual_rows) > 1 || sample->rows < 12 ? head_candidate(sample) : 0;
    if (format->header == HEADER_DETECTED && !looks_like_header(inference, row))
        format->header = HEADER_ABSENT;
    bool has_header = format->header != HEADER_ABSENT;
    if (has_header && inference->overrides->column_count > 0)
        format->header = HEADER_PRESENT;
    size_t width = inference->overrides->column_count;
    if (width == 0)
        width = has_header ? width_with_header(sample, row) : width_without_header(sample);
    if (width > MAX_COLUMNS)
        return error_set(error, "the file has %zu columns, more than the limit of %d", width, MAX_COLUMNS) ||
               records_place(inference->records, records_row_offset(inference->records, row), error);
    /* A writer that leaves its header unquoted quotes a number only to say that it is text. */
    Text first_title = block_field(sample, row, 0);
    inference->quotes_mark_text =
        has_header && format->quote && first_title.length > 0 && *first_title.data != format->quote;
    start_evidence(inference, width);
    inference->scan->columns = inference->columns = pool_array(inference->pool, Field, width);
    return name_columns(inference, has_header && inference->overrides->column_count == 0, row, error);
}

/* Weighs about `most_fields` fields from the start. A malformed record is left for the scan to report. */
static bool weigh_file(Inference *inference, const TextFile *file, size_t most_fields, Error *error) {
    Records *records = inference->records;
    Head head;
    if (!head_read(records, inference->scan, file, &head, error) || !records_seek(records, head.data_offset, error))
        return false;
    records->is_guessing = true;
    bool ok = true;
    for (size_t stop = inference->fields_seen + most_fields; ok && inference->fields_seen < stop;) {
        ok = records_sample(records, PROBE_ROWS, error);
        if (!ok || records->block.rows == 0)
            break;
        weigh_rows(inference, 0);
    }
    records->is_guessing = false;
    return ok || records->is_malformed;
}

/* A probe may start inside a quoted field, so it counts only if all its rows have the right width. */
static bool probe(Inference *inference, const TextFile *file, uint64_t offset, Error *error) {
    Records *records = inference->records;
    bool found = false;
    if (!records_open(records, file, error))
        return false;
    if (!decoder_is_plain(records->lines.decoder))
        return weigh_file(inference, file, 1, error);
    records->is_guessing = true;
    bool ok = records_seek(records, offset, error) && records_skip_line(records, &found, error) &&
              records_sample(records, PROBE_ROWS, error);
    records->is_guessing = false;
    if (!ok)
        return records->is_malformed;
    const Block *sample = &records->block;
    if (found && sample->rows > 0 && sample->width == inference->scan->width)
        weigh_rows(inference, 0);
    return true;
}

static bool weigh_files(Inference *inference, Error *error) {
    TextFiles list = inference->scan->list;
    inference->fields_seen = 0;
    for (size_t i = 0; i < list.count && inference->fields_seen < SAMPLED_FIELDS; i++)
        if (!weigh_file(inference, &list.files[i], SAMPLED_FIELDS - inference->fields_seen, error))
            return false;
    if (inference->fields_seen < SAMPLED_FIELDS)
        return true;
    for (size_t i = 1; i <= PROBES; i++) {
        const TextFile *file = &list.files[(list.count - 1) * i / PROBES];
        uint64_t offset = file->size / PROBES * i;
        if (offset > 2 * PROBE_BYTES && !probe(inference, file, offset - PROBE_BYTES, error))
            return false;
    }
    return true;
}

static bool refuse_ambiguous(const Inference *inference, size_t column, const char *doubt, const char *options,
                             Error *error) {
    return error_set(error, "%s: '%s' in column %s is ambiguous: %s", inference->scan->name,
                     inference->evidence[column].example, inference->columns[column].name, doubt) ||
           error_hint(error, "Say which with read_csv(..., %s).", options);
}

/* One decimal mark and one order of dates hold for all columns. Leaves only the candidates that agree with them. */
static bool settle_conventions(Inference *inference, Error *error) {
    TextFormat *format = &inference->scan->format;
    unsigned certain = 0;
    for (size_t i = 0; i < inference->scan->width; i++) {
        const Evidence *evidence = &inference->evidence[i];
        unsigned possible = evidence->has_value ? evidence->possible : 0;
        if (possible & WITH_COMMA && (evidence->has_comma || !(possible & WITH_POINT)))
            certain |= WITH_COMMA;
        else if (possible & WITH_POINT && !(possible & WITH_COMMA))
            certain |= WITH_POINT;
        if (!(possible & YEAR_FIRST) && !(possible & DAY_FIRST) != !(possible & MONTH_FIRST))
            certain |= possible & DAY_FIRST ? DAY_FIRST : MONTH_FIRST;
    }
    format->decimal_comma |= (certain & WITH_COMMA) != 0;
    if (certain & (DAY_FIRST | MONTH_FIRST))
        format->date_order = certain & DAY_FIRST ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
    unsigned dates[] = {YEAR_FIRST, DAY_FIRST, MONTH_FIRST};
    for (size_t i = 0; i < inference->scan->width; i++) {
        Evidence *evidence = &inference->evidence[i];
        unsigned possible = evidence->has_value ? evidence->possible : 0;
        if (format->date_order == DATE_ORDER_UNKNOWN && possible & DAY_FIRST && !(possible & YEAR_FIRST))
            return refuse_ambiguous(inference, i, "the day or the month may come first", "date_order = 'dmy' or 'mdy'",
                                    error);
        if (!(certain & (WITH_POINT | WITH_COMMA)) && evidence->has_point && possible & WITH_POINT &&
            possible & WITH_COMMA)
            return refuse_ambiguous(inference, i, "the point may mark decimals or thousands", "decimal = '.' or ','",
                                    error);
        evidence->possible =
            possible & (1 | (format->decimal_comma ? WITH_COMMA : WITH_POINT) | dates[format->date_order]);
    }
    return true;
}

/* Between tabs or bars quotes are text, unless they are around every field of the first row. */
static bool choose_quote(Inference *inference, const TextFile *file, Error *error) {
    Records *records = inference->records;
    TextFormat *format = &inference->scan->format;
    const Block *sample = &records->block;
    if (format->quote || is_given(inference->overrides, "quote"))
        return true;
    size_t row = head_candidate(sample);
    for (size_t i = 0; i < block_used_width(sample, row); i++) {
        Text field = block_field(sample, row, i);
        if (field.length < 2 || field.data[0] != '"' || field.data[field.length - 1] != '"')
            return true;
    }
    format->quote = '"';
    return records_open(records, file, error) && records_sample(records, HEAD_ROWS, error);
}

static bool find_first_rows(Inference *inference, Error *error) {
    TextFiles list = inference->scan->list;
    for (size_t i = 0; i < list.count; i++) {
        if (!choose_separator(inference, &list.files[i], error) ||
            !records_open(inference->records, &list.files[i], error) ||
            !records_sample(inference->records, HEAD_ROWS, error))
            return false;
        if (inference->records->block.rows > 0)
            return choose_quote(inference, &list.files[i], error);
    }
    return inference->overrides->column_count > 0 ||
           error_set(error, "%s has no lines to infer columns from", inference->scan->name) ||
           error_hint(error, "Name them with read_csv(..., columns = 'id bigint, name string'), or declare a table.");
}

static unsigned allowed_candidates(const Inference *inference) {
    const TextFormat *format = &inference->scan->format;
    unsigned allowed = ANY;
    if (format->decimal_comma)
        allowed &= ~(unsigned)WITH_POINT;
    else if (format->separators[0] != ';' || is_given(inference->overrides, "decimal"))
        allowed &= ~(unsigned)WITH_COMMA;
    if (format->date_order != DATE_ORDER_UNKNOWN)
        allowed &= ~(unsigned)(format->date_order == DATE_ORDER_DAY_FIRST ? MONTH_FIRST : DAY_FIRST);
    return allowed;
}

/* The type that the user gave a column, or NULL. */
static const Type *given_type(const TextOverrides *overrides, const char *name, size_t column) {
    if (overrides->column_count > 0)
        return overrides->columns[column].type;
    for (size_t i = 0; i < overrides->type_count; i++)
        if (g_ascii_strcasecmp(overrides->types[i].name, name) == 0)
            return overrides->types[i].type;
    return NULL;
}

/* Such a column sorts and compares as text, which nobody would expect. */
static void warn_of_stray_words(const Inference *inference) {
    for (size_t i = 0; i < inference->scan->width; i++) {
        const Evidence *evidence = &inference->evidence[i];
        const char *name = inference->columns[i].name;
        if (evidence->words == 0 || evidence->words > FEW_WORDS || evidence->numbers < 4 * evidence->words ||
            given_type(inference->overrides, name, i))
            continue;
        char shown[VALUES_SHOWN_BYTES];
        runtime_notice(
            inference->runtime, NOTICE_WARNING,
            "%s: column %s is read as text because of '%s'; read_csv's options null, skip and types can change that",
            inference->scan->name, name, values_show(text_of(evidence->first_word), shown));
    }
}

static bool infer(Inference *inference, Error *error) {
    TextScan *scan = inference->scan;
    if (!find_first_rows(inference, error))
        return false;
    if (inference->records->block.rows == 0)
        return true;
    inference->allowed = allowed_candidates(inference);
    if (!read_layout(inference, error))
        return false;
    for (size_t i = 0; i < scan->width; i++) {
        const Type *type = given_type(inference->overrides, inference->columns[i].name, i);
        if (type && type_layout(type) == LAYOUT_TEXT)
            inference->evidence[i] = (Evidence){.words = FEW_WORDS + 1};
    }
    if (!weigh_files(inference, error))
        return false;
    for (size_t i = 0; i < scan->width; i++)
        if (inference->quotes_mark_text && !inference->evidence[i].has_unquoted_value)
            inference->evidence[i].possible = 0;
    if (!settle_conventions(inference, error))
        return false;
    for (size_t i = 0; i < scan->width; i++)
        if (inference->evidence[i].possible)
            inference->columns[i].type = type_of(CANDIDATES[__builtin_ctz(inference->evidence[i].possible)].type);
    warn_of_stray_words(inference);
    return true;
}

/* The format, then each column's type and terminated name. */
static void share(Runtime *runtime, Pool *pool, TextScan *scan) {
    GString *packed =
        comm_rank(runtime->comm) == 0 ? g_string_new_len((char *)&scan->format, sizeof scan->format) : NULL;
    for (size_t i = 0; packed && i < scan->width; i++) {
        g_string_append_c(packed, (char)scan->columns[i].type->id);
        g_string_append_len(packed, scan->columns[i].name, (gssize)strlen(scan->columns[i].name) + 1);
    }
    g_autoptr(GBytes) bytes = comm_share(runtime->comm, packed ? g_string_free_to_bytes(packed) : NULL);
    gsize size;
    const char *at = g_bytes_get_data(bytes, &size);
    const char *end = at + size;
    TextFormat own = scan->format;
    memcpy(&scan->format, at, sizeof scan->format);
    scan->format.null_text = pool_string(pool, own.null_text);
    scan->format.encoding = own.encoding ? pool_string(pool, own.encoding) : NULL;
    Field *columns = NULL;
    scan->width = 0;
    for (at += sizeof scan->format; at < end; at += strlen(at + 1) + 2)
        pool_append(pool, columns, scan->width, ((Field){pool_string(pool, at + 1), type_of((TypeId)*at)}));
    scan->columns = columns;
}

static bool apply_types(Pool *pool, const TextOverrides *overrides, TextScan *scan, Error *error) {
    if (overrides->column_count > 0) {
        scan->width = overrides->column_count;
        scan->columns = overrides->columns;
    }
    Field *columns = pool_copy(pool, scan->columns, scan->width * sizeof *columns);
    bool *has_given_type = pool_array(pool, bool, scan->width);
    scan->columns = columns;
    scan->has_given_type = has_given_type;
    for (const Field *given = overrides->types; given && given < overrides->types + overrides->type_count; given++) {
        Suggestion suggestion = {.typed = given->name};
        size_t i = 0;
        for (; i < scan->width && g_ascii_strcasecmp(columns[i].name, given->name) != 0; i++)
            suggestion_offer(&suggestion, columns[i].name);
        if (i == scan->width)
            return error_set(error, "%s has no column %s", scan->name, given->name) ||
                   suggestion_hint(&suggestion, error);
        columns[i].type = given->type;
        has_given_type[i] = true;
    }
    return true;
}

bool text_infer(Runtime *runtime, Pool *pool, const TextOverrides *overrides, TextScan *scan, Error *error) {
    scan->width = scan->constant_width = 0;
    bool ok = apply_options(overrides, ',', &scan->format, error);
    if (ok && comm_rank(runtime->comm) == 0) {
        Inference inference = {.runtime = runtime, .pool = pool, .overrides = overrides, .scan = scan};
        inference.records = records_create(runtime->memory, (Tuning){0}, &scan->format, error);
        ok = inference.records && infer(&inference, error);
        records_destroy(inference.records);
    }
    if (!comm_agree(runtime->comm, ok, error))
        return false;
    share(runtime, pool, scan);
    return apply_types(pool, overrides, scan, error);
}
