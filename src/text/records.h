/* Splits one file at a time into blocks of records. Offsets are in the file's text: see decoder.h. Everything is local.
 */
#pragma once

#include "text/block.h"
#include "text/lines.h"

typedef struct Records {
    const TextFormat *format;
    const Kernels *kernels;
    const TextFile *file;
    Lines lines;
    Block block;
    bool keeps_empty_lines;
    uint64_t stop; /* no record that starts here or later is read. It must be where a line starts. */
    /* Set while the reader only tries out a start: a malformed record then fails without the cost of a message. */
    bool is_guessing;
    bool is_malformed; /* why the last call failed */
    size_t block_bytes;
} Records;

/* Borrows `format`, whose separator and quote may change between calls. */
Records *records_create(Memory *memory, Tuning tuning, const TextFormat *format, Error *error);
void records_destroy(Records *records);

/* Starts after the byte order mark and the lines that the format skips. */
bool records_open(Records *records, const TextFile *file, Error *error);

/* Where the next record starts. */
static inline uint64_t records_offset(const Records *records) {
    return lines_offset(&records->lines, records->lines.next);
}

static inline uint64_t records_row_offset(const Records *records, size_t row) {
    return lines_offset(&records->lines, block_ends(&records->block, row)[0] + 1);
}

static inline bool records_seek(Records *records, uint64_t offset, Error *error) {
    return lines_seek(&records->lines, offset, error);
}

/* Fills `block` with up to `most_rows` rows, and with none only at the end. The rows before a malformed record are
 * given first. If a record runs over `stop`, the file is malformed somewhere, and this fails with that fault. */
bool records_next(Records *records, size_t most_rows, Error *error);

/* The same for deciding how to read a file: the rows do not depend on the sizes of buffers. They are all of the next
 * `most_rows` records that lie within 1 MiB, and at least one. */
bool records_sample(Records *records, size_t most_rows, Error *error);

/* Moves past the next line end, quoted or not. `found` says whether there was one. */
bool records_skip_line(Records *records, bool *found, Error *error);

/* From the start of a line that is taken to lie inside a quoted field, moves to the end of that record. */
bool records_leave_quotes(Records *records, Error *error);

/* Puts "file:line: " for `offset` before a set error's message, and returns false. The reader cannot be used after. */
bool records_place(Records *records, uint64_t offset, Error *error);
