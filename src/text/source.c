#include "text/source.h"

#include "text/columns.h"
#include "text/doubts.h"
#include "text/head.h"
#include "text/pattern.h"
#include "text/slices.h"

#include <inttypes.h>

#define WHOLE_ROW SIZE_MAX

typedef enum Count { COUNT_HEADERS, COUNT_SHORT_ROWS, COUNT_BAD_ROWS, COUNT_BAD_VALUES, COUNTS } Count;

typedef struct TextSource {
    Source source;
    Runtime *runtime;
    TextScan scan;
    size_t width; /* of the columns that come from the text */
    bool last_takes_rest;
    Slice slice;
    size_t next_file;
    uint64_t next_file_from; /* in the bytes that the slice counts */
    uint64_t file_done;      /* bytes of the slice before the open file */
    uint64_t file_share;     /* bytes of the slice in the open file */
    uint64_t file_offset;    /* where they start in its text */
    bool is_open;
    Head head;
    Records *records;
    Pattern *pattern;
    Columns *columns;
    bool has_wide_rows;
    /* What is wrong with the bad row: a value in this column, or the row as a whole if it is WHOLE_ROW. */
    size_t bad_column;
    Misfits misfits;
    Arena arena;
    int64_t counts[COUNTS];
    uint32_t pairs[2 * BATCH_ROWS];
} TextSource;

/* The text before `start` may have ended before its line end, or between a CR and its LF. */
static bool find_tail(Records *records, uint64_t *offset, Error *error) {
    char around[2] = {0};
    size_t got;
    Decoder *decoder = records->lines.decoder;
    if (!decoder_find_start(decoder, offset, error) || !decoder_seek(decoder, MAX(*offset, 1) - 1, error) ||
        !decoder_read(decoder, around, sizeof around, &got, error) ||
        !lines_open(&records->lines, records->file, error))
        return false;
    if (around[0] == '\n' || (around[0] == '\r' && around[1] != '\n') || (around[1] != '\n' && around[1] != '\r'))
        return true;
    bool found;
    if (!records_seek(records, *offset, error) || !records_skip_line(records, &found, error))
        return false;
    *offset = records_offset(records);
    return true;
}

/* `from` and `to` count from the file's origin. */
static bool open_file(TextSource *source, const TextFile *file, uint64_t from, uint64_t to, Error *error) {
    Records *records = source->records;
    if (!head_read(records, &source->scan, file, &source->head, error))
        return false;
    uint64_t origin = text_file_origin(file);
    uint64_t offset = origin + from;
    if (file->start > 0 && offset <= file->start && !find_tail(records, &offset, error))
        return false;
    source->counts[COUNT_HEADERS] += offset == 0 && source->head.has_header;
    source->file_share = to - from;
    source->file_offset = offset;
    source->is_open = true;
    records->stop = origin + to < file->size ? origin + to : UINT64_MAX;
    return records_seek(records, MAX(offset, source->head.data_offset), error);
}

/* Leaves `is_open` clear at the end of the slice. */
static bool open_next_file(TextSource *source, Error *error) {
    source->file_done += source->file_share;
    source->file_share = 0;
    source->is_open = false;
    while (source->next_file < source->scan.list.count && source->next_file_from < source->slice.to) {
        const TextFile *file = &source->scan.list.files[source->next_file++];
        uint64_t first = source->next_file_from;
        source->next_file_from += text_file_weight(file);
        uint64_t from = MAX(first, source->slice.from);
        uint64_t to = MIN(source->next_file_from, source->slice.to);
        if (from < to)
            return open_file(source, file, from - first, to - first, error);
    }
    return true;
}

static bool refuse_wide_row(TextSource *source, size_t row, Error *error) {
    const Block *block = &source->records->block;
    char shown[VALUES_SHOWN_BYTES];
    size_t width = block_used_width(block, row);
    error_set(error, "the row has %zu fields, the last being '%s', but %s has %zu columns", width,
              values_show(block_field(block, row, width - 1), shown), source->scan.name, source->width);
    error_hint(error,
               "A value may hold an unquoted separator. Correct it, %s, or SET skep.bad.values=null to ignore "
               "the further fields.",
               source->scan.format.is_bare ? "list the columns with read_csv" : "declare more columns");
    return records_place(source->records, records_row_offset(source->records, row), error);
}

/* Columns are read one after another, so a later one may still show an earlier fault. */
static bool note_bad_row(TextSource *source, size_t row, size_t column) {
    if (source->source.has_bad_row && source->source.bad_row <= row)
        return false;
    source->source.has_bad_row = true;
    source->source.bad_row = row;
    source->bad_column = column;
    return true;
}

static void check_widths(TextSource *source) {
    Block *block = &source->records->block;
    bool takes_any = source->last_takes_rest || source->head.is_wide;
    source->has_wide_rows = block->width > source->width;
    if (block->width == source->width || (source->has_wide_rows && takes_any))
        return;
    for (size_t row = 0; row < block->rows; row++) {
        size_t width = block_width(block, row);
        source->has_wide_rows |= width > source->width;
        if (width < source->width) {
            source->counts[COUNT_SHORT_ROWS]++;
            block_mark_odd(block, row);
        } else if (width > source->width && !takes_any && block_used_width(block, row) > source->width) {
            if (source->scan.bad_values_are_null)
                source->counts[COUNT_BAD_ROWS]++;
            else
                note_bad_row(source, row, WHOLE_ROW);
        }
    }
}

static bool match_lines(TextSource *source, Error *error) {
    Block *block = &source->records->block;
    for (size_t row = 0; row < block->rows; row++) {
        if (!runtime_continues(source->runtime, error))
            return false;
        if (pattern_match(source->pattern, block, row))
            continue;
        if (!source->scan.bad_values_are_null)
            return pattern_explain(source->pattern, block, row, error) ||
                   records_place(source->records, records_row_offset(source->records, row), error);
        source->counts[COUNT_BAD_ROWS]++;
    }
    return true;
}

/* A file that is not plain text counts only when it is done. */
static void note_progress(TextSource *source) {
    uint64_t done = source->file_done;
    if (source->is_open && decoder_is_plain(source->records->lines.decoder))
        done += MIN(records_offset(source->records) - source->file_offset, source->file_share);
    uint64_t total = source->slice.to - source->slice.from;
    source->source.bytes_read = done;
    source->source.fraction_done = total > 0 ? (double)done / (double)total : 1;
}

static bool refuse_value(TextSource *source, Error *error) {
    Records *records = source->records;
    const Misfits *misfits = &source->misfits;
    size_t column = source->bad_column;
    const TextFormat *format = columns_format(source->columns, column);
    values_explain(format, source->scan.columns[column].name, misfits->first, error);
    uint64_t offset = records_row_offset(records, misfits->first_row);
    if (offset == source->head.data_offset && !source->head.has_header && !format->is_bare &&
        head_field_kind(format, misfits->first.text) == KIND_WORD && parse_is_utf8(misfits->first.text)) {
        g_autofree char *hint = g_strdup(error->hint);
        error_hint(error, "%s If the line is a header, set the property 'skip.header.line.count'.", hint);
    }
    if (!source->pattern)
        offset = lines_offset(&records->lines, block_ends(&records->block, misfits->first_row)[column] + 1);
    return records_place(records, offset, error);
}

static bool next(Source *base, size_t *rows, Error *error) {
    TextSource *source = (TextSource *)base;
    if (base->has_bad_row)
        return source->bad_column == WHOLE_ROW ? refuse_wide_row(source, base->bad_row, error)
                                               : refuse_value(source, error);
    arena_reset(&source->arena);
    *rows = 0;
    do {
        if (source->is_open && !records_next(source->records, tuning_batch_rows(source->runtime->tuning), error))
            return false;
        *rows = source->is_open ? source->records->block.rows : 0;
        if (*rows == 0 && !(runtime_continues(source->runtime, error) && open_next_file(source, error)))
            return false;
    } while (*rows == 0 && source->is_open);
    note_progress(source);
    if (*rows > 0 && !source->pattern)
        check_widths(source);
    return *rows == 0 || !source->pattern || match_lines(source, error);
}

static bool read_column(Source *base, size_t column, const uint32_t *rows, size_t count, Vector *out, Error *error) {
    TextSource *source = (TextSource *)base;
    if (column == source->scan.width)
        return vector_repeat(out, type_of(TYPE_STRING), (Value){.text = text_of(source->records->file->path)}, count,
                             &source->arena, error);
    if (column >= source->width)
        return vector_repeat(out, source->scan.columns[column].type,
                             source->records->file->constants[column - source->width], count, &source->arena, error);
    ColumnRequest request = {.block = &source->records->block, .column = column, .selection = {rows, count}};
    request.takes_rest = source->last_takes_rest && source->has_wide_rows && column + 1 == source->width;
    request.fields = source->pattern
                         ? pattern_fields(source->pattern, request.block, column, request.selection, source->pairs)
                         : block_fields(request.block, column, request.takes_rest, request.selection, source->pairs);
    Misfits misfits;
    if (!columns_read(source->columns, &request, out, &misfits, &source->arena, error))
        return false;
    if (source->scan.bad_values_are_null)
        source->counts[COUNT_BAD_VALUES] += (int64_t)misfits.count;
    else if (misfits.count > 0 && note_bad_row(source, misfits.first_row, column))
        source->misfits = misfits;
    return true;
}

static void report(const TextSource *source, NoticeKind kind, Count which, const char *before, const char *noun,
                   const char *after) {
    int64_t count = source->counts[which];
    if (count > 0)
        runtime_notice(source->runtime, kind, "%s: %s %" PRId64 " %s%s%s", source->scan.name, before, count, noun,
                       count == 1 ? "" : "s", after);
}

static void finish(Source *base) {
    TextSource *source = (TextSource *)base;
    comm_reduce(source->runtime->comm, REDUCE_SUM, source->counts, COUNTS);
    report(source, NOTICE_INFORMATION, COUNT_HEADERS, "skipped the header of", "file", "");
    report(source, NOTICE_WARNING, COUNT_SHORT_ROWS, "too few fields in", "row", "; the missing ones are NULL");
    if (source->pattern)
        report(source, NOTICE_WARNING, COUNT_BAD_ROWS, "input.regex did not match", "line", ", read as NULLs");
    else
        report(source, NOTICE_WARNING, COUNT_BAD_ROWS, "too many fields in", "row", "; the further ones are ignored");
    report(source, NOTICE_WARNING, COUNT_BAD_VALUES, "read", "bad value", " as NULL");
}

static void destroy(Source *base) {
    TextSource *source = (TextSource *)base;
    columns_destroy(source->columns);
    pattern_destroy(source->pattern);
    records_destroy(source->records);
    arena_release(&source->arena);
    g_free(source);
}

static bool prepare(TextSource *source, const Kernels *kernels, Error *error) {
    const TextScan *scan = &source->scan;
    Memory *memory = source->runtime->memory;
    for (size_t i = 0; i < source->width; i++)
        if (!text_format_holds(&scan->columns[i], error))
            return false;
    if (!(source->records = records_create(memory, source->runtime->tuning, &scan->format, error)))
        return false;
    source->records->kernels = kernels;
    return (source->columns = columns_create(memory, scan, kernels, error)) &&
           (!scan->format.pattern || (source->pattern = pattern_create(memory, &scan->format, source->width, error)));
}

Source *text_source_open_slice(Runtime *runtime, const TextScan *scan, Slice slice, const Kernels *kernels,
                               Error *error) {
    TextSource *source = g_new0(TextSource, 1);
    source->source = (Source){.next = next, .read = read_column, .finish = finish, .destroy = destroy};
    source->runtime = runtime;
    source->scan = *scan;
    source->slice = slice;
    source->width = scan->width - scan->constant_width;
    source->last_takes_rest =
        scan->format.last_takes_rest || (source->width > 0 && scan->columns[source->width - 1].type->id == TYPE_ARRAY);
    source->arena.memory = runtime->memory;
    if (prepare(source, kernels, error))
        return &source->source;
    destroy(&source->source);
    return NULL;
}

Source *text_source_open(Runtime *runtime, const TextScan *scan, Error *error) {
    Slice slice;
    if (!slices_agree(runtime, scan, &slice, error))
        return NULL;
    Source *source = text_source_open_slice(runtime, scan, slice, kernels_choose(KERNEL_BUILDS), error);
    bool ok = source &&
              (comm_rank(runtime->comm) > 0 || doubts_report(runtime, ((TextSource *)source)->records, scan, error));
    if (comm_agree(runtime->comm, ok, error))
        return source;
    if (source)
        destroy(source);
    return NULL;
}
