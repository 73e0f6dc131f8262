#include "text/records.h"

#include "text/syntax.h"

#include <inttypes.h>

/* A block and its index stay in the second-level cache from the read until the last column is converted. */
enum { SMALLEST_READ = 16 << 10, LARGEST_READ = 256 << 10, TINY_READ = 5 };

enum { FIRST_SAMPLE_BYTES = 64 << 10, LARGEST_SAMPLE_BYTES = 1 << 20 };

Records *records_create(Memory *memory, Tuning tuning, const TextFormat *format, Error *error) {
    size_t entries = 1 + TEXT_MAX_FIELDS + KERNEL_MARGIN;
    Records *records = memory_allocate(memory, sizeof *records + entries * sizeof(uint32_t), error);
    if (!records)
        return NULL;
    *records = (Records){.format = format,
                         .kernels = kernels_choose(KERNEL_BUILDS),
                         .lines = lines_create(memory, tuning, format),
                         .block.index.ends = (uint32_t *)(records + 1),
                         .block_bytes = tuning_pick(tuning, SMALLEST_READ, TINY_READ)};
    return records;
}

void records_destroy(Records *records) {
    if (!records)
        return;
    lines_destroy(&records->lines);
    memory_free(records);
}

bool records_place(Records *records, uint64_t offset, Error *error) {
    uint64_t line;
    return decoder_find_line(records->lines.decoder, offset, &line, error) &&
           error_prefix(error, "%s:%" PRIu64 ": ", records->file->path, line);
}

typedef enum Split { SPLIT_DONE, SPLIT_UNFINISHED, SPLIT_BROKEN_QUOTES, SPLIT_TOO_WIDE, SPLIT_TOO_LONG } Split;

/* `position` is that of the field at fault. */
static bool malformed(Records *records, Split fault, uint32_t position, Error *error) {
    const Lines *lines = &records->lines;
    records->is_malformed = true;
    if (records->is_guessing)
        return false;
    if (fault == SPLIT_TOO_WIDE) {
        error_set(error, "a record has more than the limit of %d fields", TEXT_MAX_FIELDS);
    } else if (fault == SPLIT_TOO_LONG && position >= lines->limit) {
        error_set(error, "a line is longer than the limit of %d MiB", TEXT_MAX_RECORD >> 20);
        error_hint(error, "Check that the file is text, with one record to a line.");
    } else {
        if (fault == SPLIT_TOO_LONG)
            error_set(error, "a quote is not closed within the record limit of %d MiB", TEXT_MAX_RECORD >> 20);
        else if (fault == SPLIT_UNFINISHED)
            error_set(error, "a quote is opened and never closed");
        else
            error_set(error, "a quote is not closed on its line, and the next quote does not end a field");
        error_hint(error, records->format->is_bare
                              ? "Close it. If quotes in this file are plain text, give read_csv the option quote = ''."
                              : "Close it. If quotes in this file are plain text, set the property 'quoteChar'=''.");
    }
    return records_place(records, lines_offset(lines, position), error);
}

/* For when the pending bytes hold no whole record. */
static bool read_more(Records *records, uint32_t position, Error *error) {
    size_t pending = lines_pending(&records->lines);
    if (pending >= TEXT_MAX_RECORD)
        return malformed(records, SPLIT_TOO_LONG, position, error);
    return lines_fill(&records->lines, 2 * pending + tuning_pick(records->lines.tuning, SMALLEST_READ, TINY_READ),
                      error);
}

static bool need_line(Records *records, Error *error) {
    while (records->lines.next == records->lines.limit && !records->lines.is_at_end)
        if (!read_more(records, records->lines.next, error))
            return false;
    return true;
}

/* The last byte of the line end at `at`. */
static const char *line_end_last(const char *at) {
    return at + (at[0] == '\r' && at[1] == '\n');
}

bool records_skip_line(Records *records, bool *found, Error *error) {
    Lines *lines = &records->lines;
    if (!need_line(records, error))
        return false;
    if (!(*found = lines->next < lines->limit))
        return true;
    const char *at = lines->bytes + lines->next;
    while (!syntax_is_line_end(*at))
        at++;
    lines->next = (uint32_t)(line_end_last(at) + 1 - lines->bytes);
    return true;
}

bool records_open(Records *records, const TextFile *file, Error *error) {
    static const char MARK[] = "\xef\xbb\xbf";
    Lines *lines = &records->lines;
    records->file = file;
    records->stop = UINT64_MAX;
    records->is_malformed = false;
    if (!lines_open(lines, file, error) || !lines_fill(lines, FIRST_SAMPLE_BYTES, error))
        return false;
    if (memcmp(lines->bytes + lines->next, MARK, strlen(MARK)) == 0 && !lines_seek(lines, strlen(MARK), error))
        return false;
    bool found = true;
    for (int64_t i = 0; found && i < records->format->skipped_lines; i++)
        if (!records_skip_line(records, &found, error))
            return false;
    return true;
}

/* Adds the next record to the index a byte at a time. Otherwise gives the position of the field that prevents it. */
static Split split_record(Records *records, uint32_t limit, bool starts_in_quotes, uint32_t *position) {
    Index *index = &records->block.index;
    const char *end = index->bytes + limit;
    size_t fields = index->fields;
    for (const char *stop = NULL; !stop || !syntax_is_line_end(*stop);) {
        *position = index->ends[fields] + 1;
        if (fields == TEXT_MAX_FIELDS)
            return SPLIT_TOO_WIDE;
        FieldForm form = (starts_in_quotes && !stop ? syntax_field_continued : syntax_field)(
            records->format, index->bytes + *position, end, &stop);
        if (form == FIELD_BROKEN)
            return SPLIT_BROKEN_QUOTES;
        if (stop == end)
            return SPLIT_UNFINISHED;
        index->ends[++fields] = (uint32_t)(line_end_last(stop) - index->bytes);
    }
    index->fields = fields;
    index->has_quotes = records->format->quote != 0;
    index->has_returns = index->has_high_bytes = true;
    block_mark_odd(&records->block, index->rows++);
    return SPLIT_DONE;
}

static void clear_index(Records *records) {
    Index *index = &records->block.index;
    if (index->has_odd_rows)
        memset(index->is_odd, 0, sizeof index->is_odd);
    index->bytes = records->lines.bytes;
    index->ends[0] = records->lines.next - 1;
    index->fields = index->rows = 0;
    index->has_quotes = index->has_returns = index->has_high_bytes = index->has_odd_rows = false;
}

/* Indexes as many records as there are in the window, and says what stopped it if that is none. */
static Split fill_index(Records *records, uint32_t limit, size_t most_rows, uint32_t *position) {
    Index *index = &records->block.index;
    clear_index(records);
    *position = records->lines.next;
    Split split = SPLIT_DONE;
    while (split == SPLIT_DONE) {
        records->kernels->scan(index, records->format, limit, most_rows);
        if (index->rows == most_rows || index->ends[index->fields] + 1 == limit)
            return SPLIT_UNFINISHED;
        split = split_record(records, limit, false, position);
    }
    return split;
}

static void plan_next_read(Records *records, size_t most_rows) {
    const Index *index = &records->block.index;
    size_t bytes = (size_t)(index->ends[index->fields] - index->ends[0]) * most_rows / index->rows;
    if (!records->lines.tuning.tiny)
        records->block_bytes = CLAMP(bytes + bytes / 16, SMALLEST_READ, LARGEST_READ);
}

/* Gives no rows, with `is_over` set, if the next record runs over the stop. */
static bool read_block(Records *records, size_t most_rows, bool *is_over, Error *error) {
    Lines *lines = &records->lines;
    Block *block = &records->block;
    block->rows = 0;
    while (block->rows == 0 && records_offset(records) < records->stop) {
        if (lines_pending(lines) < records->block_bytes - records->block_bytes / 8 &&
            !lines_fill(lines, records->block_bytes, error))
            return false;
        bool sees_stop = records->stop < lines_offset(lines, lines->limit);
        uint32_t limit = sees_stop ? lines->next + (uint32_t)(records->stop - records_offset(records)) : lines->limit;
        uint32_t position;
        Split split = fill_index(records, limit, most_rows, &position);
        if (block->index.rows > 0) {
            lines->next = block->index.ends[block->index.fields] + 1;
            plan_next_read(records, most_rows);
            block_arrange(block, records->keeps_empty_lines);
        } else if (split == SPLIT_UNFINISHED && sees_stop) {
            return *is_over = true;
        } else if (split != SPLIT_UNFINISHED || lines->is_at_end) {
            return lines->next == limit || malformed(records, split, position, error);
        } else if (!read_more(records, position, error)) {
            return false;
        }
    }
    return true;
}

bool records_next(Records *records, size_t most_rows, Error *error) {
    bool is_over = false;
    if (!read_block(records, most_rows, &is_over, error))
        return false;
    if (!is_over)
        return true;
    /* The stop came from a guess that outlived the true reading, so reading on finds what ended that. */
    records->stop = UINT64_MAX;
    do {
        if (!read_block(records, BATCH_ROWS, &is_over, error))
            return false;
    } while (records->block.rows > 0);
    return error_set(error, "%s changed while it was being read", records->file->path) ||
           error_hint(error, "Run the statement again when nothing is rewriting the file.");
}

bool records_sample(Records *records, size_t most_rows, Error *error) {
    Lines *lines = &records->lines;
    /* A long run of blank lines is no part of the sample. */
    if (!records_next(records, MIN(most_rows, 32), error))
        return false;
    if (records->block.rows == 0)
        return true;
    if (!records_seek(records, records_row_offset(records, 0), error))
        return false;
    const Index *index = &records->block.index;
    for (size_t size = FIRST_SAMPLE_BYTES / 2; size <= LARGEST_SAMPLE_BYTES; size *= 2) {
        if (!lines_fill(lines, size, error))
            return false;
        uint32_t limit = MIN(lines->limit, lines->next + LARGEST_SAMPLE_BYTES);
        while (limit > lines->next && !(syntax_is_line_end(lines->bytes[limit - 1]) &&
                                        line_end_last(lines->bytes + limit - 1) < lines->bytes + limit))
            limit--;
        uint32_t position;
        fill_index(records, limit, most_rows, &position);
        if (index->rows == most_rows || lines->is_at_end)
            break;
    }
    if (index->rows == 0)
        return records_next(records, 1, error);
    lines->next = index->ends[index->fields] + 1;
    block_arrange(&records->block, records->keeps_empty_lines);
    return true;
}

bool records_leave_quotes(Records *records, Error *error) {
    Lines *lines = &records->lines;
    /* Most files have no quote near, and are passed through a small window. */
    for (uint64_t start = records_offset(records);; lines->next = lines->limit) {
        if (!lines_fill(lines, tuning_pick(lines->tuning, LARGEST_READ, TINY_READ), error) ||
            !need_line(records, error))
            return false;
        if (lines->next == lines->limit || records_offset(records) - start > TEXT_MAX_RECORD)
            return malformed(records, SPLIT_UNFINISHED, lines->next, error);
        if (memchr(lines->bytes + lines->next, records->format->quote, lines->limit - lines->next))
            break;
    }
    for (;;) {
        uint32_t position;
        clear_index(records);
        Split split = split_record(records, lines->limit, true, &position);
        if (split == SPLIT_DONE) {
            lines->next = records->block.index.ends[records->block.index.fields] + 1;
            return true;
        }
        if (split != SPLIT_UNFINISHED || lines->is_at_end)
            return malformed(records, split, position, error);
        if (!read_more(records, position, error))
            return false;
    }
}
