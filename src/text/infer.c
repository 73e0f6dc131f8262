#include "text/infer.h"

#include "base/suggest.h"
#include "text/head.h"
#include "text/shape.h"
#include "text/values.h"

/* Types come from the first rows of some files, and from short runs of rows spread over the rest. */
enum { SAMPLED_FIELDS = 200000, PROBES = 8, PROBE_ROWS = 256, PROBE_BYTES = 4096 };

typedef struct Inference {
    const Runtime *runtime;
    Pool *pool;
    const TextOverrides *overrides;
    TextScan *scan;
    Records *records;
    Field *columns;
    Evidence evidence;
    size_t fields_seen;
} Inference;

/* A NULL key stands for the separator, by any of its names. */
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
        if (ok && shape_is_json(&records->block))
            return true;
        Score score = ok ? shape_score(&records->block, format) : (Score){0};
        if (shape_is_better(score, best)) {
            best = score;
            chosen = *separator;
        }
    }
    return apply_options(inference->overrides, chosen, format, error);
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

static void start_evidence(Inference *inference, size_t width) {
    TextFormat *format = &inference->scan->format;
    bool may_have_commas = format->separators[0] == ';' && !is_given(inference->overrides, "decimal");
    inference->evidence = evidence_create(inference->pool, format, may_have_commas, width);
}

static void weigh_block(Inference *inference) {
    inference->fields_seen += inference->records->block.index.fields;
    evidence_weigh(&inference->evidence, &inference->records->block, 0);
}

/* Decides the header, the width and the names from the sample of the first file. */
static bool read_layout(Inference *inference, Error *error) {
    const Block *sample = &inference->records->block;
    TextFormat *format = &inference->scan->format;
    size_t row = shape_header_row(sample);
    start_evidence(inference, MIN(block_used_width(sample, row), MAX_COLUMNS));
    if (format->header == HEADER_DETECTED && !shape_is_header(sample, row, &inference->evidence))
        format->header = HEADER_ABSENT;
    bool has_header = format->header != HEADER_ABSENT;
    if (has_header && inference->overrides->column_count > 0)
        format->header = HEADER_PRESENT;
    size_t width = inference->overrides->column_count;
    if (width == 0)
        width = has_header ? shape_width_with_header(sample, row) : shape_width_without_header(sample);
    if (width > MAX_COLUMNS)
        return error_set(error, "the file has %zu columns, more than the limit of %d", width, MAX_COLUMNS) ||
               records_place(inference->records, records_row_offset(inference->records, row), error);
    inference->scan->width = width;
    start_evidence(inference, width);
    /* A writer that leaves its header unquoted quotes a number only to say that it is text. */
    Text first_title = block_field(sample, row, 0);
    inference->evidence.quotes_mark_text =
        has_header && format->quote && first_title.length > 0 && *first_title.data != format->quote;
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
        weigh_block(inference);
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
        weigh_block(inference);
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

/* The type that the user gave a column, or NULL. */
static const Type *given_type(const TextOverrides *overrides, const char *name, size_t column) {
    if (overrides->column_count > 0)
        return overrides->columns[column].type;
    for (size_t i = 0; i < overrides->type_count; i++)
        if (g_ascii_strcasecmp(overrides->types[i].name, name) == 0)
            return overrides->types[i].type;
    return NULL;
}

/* Numbers that are read as text sort and compare as text, which nobody would expect. */
static void warn_of_type(const Inference *inference, size_t column) {
    const char *name = inference->columns[column].name;
    if (given_type(inference->overrides, name, column))
        return;
    const char *word = evidence_stray_word(&inference->evidence, column);
    const char *number = evidence_comma_number(&inference->evidence, column);
    char shown[VALUES_SHOWN_BYTES];
    if (word)
        runtime_notice(
            inference->runtime, NOTICE_WARNING,
            "%s: column %s is read as text because of '%s'; read_csv's options null, skip and types can change that",
            inference->scan->name, name, values_show(text_of(word), shown));
    else if (number && !is_given(inference->overrides, "decimal"))
        runtime_notice(inference->runtime, NOTICE_WARNING,
                       "%s: '%s' in column %s is read as %s; read_csv's option decimal = ',' takes commas for "
                       "decimals and points for thousands",
                       inference->scan->name, values_show(text_of(number), shown), name,
                       inference->columns[column].type->id == TYPE_STRING ? "text" : "a decimal fraction");
}

static bool infer(Inference *inference, Error *error) {
    TextScan *scan = inference->scan;
    if (!find_first_rows(inference, error))
        return false;
    if (inference->records->block.rows == 0)
        return true;

    if (!read_layout(inference, error))
        return false;
    for (size_t i = 0; i < scan->width; i++) {
        const Type *type = given_type(inference->overrides, scan->columns[i].name, i);
        if (type && type_layout(type) == LAYOUT_TEXT)
            evidence_ignore(&inference->evidence, i);
    }
    if (!weigh_files(inference, error) || !evidence_settle(&inference->evidence, scan, error))
        return false;
    for (size_t i = 0; i < scan->width; i++) {
        inference->columns[i].type = type_of(evidence_type(&inference->evidence, i));
        warn_of_type(inference, i);
    }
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
