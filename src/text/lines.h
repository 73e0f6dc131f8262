/* A window on a file's text that holds whole lines, and never those of the footer. */
#pragma once

#include "text/decoder.h"
#include "text/format.h"

/* Positions count from `bytes`. The text starts at LINES_FIRST, which leaves a margin for the kernels. */
enum { LINES_FIRST = 128 };

/* The margin holds a line feed here. No field is a bare line end, so it can stand for one that a record lacks. */
enum { LINES_MISSING = 64 };

typedef struct Lines {
    Memory *memory;
    Tuning tuning;
    int64_t footer_lines;
    Decoder *decoder;
    char *bytes;
    uint64_t first_offset; /* in the text, of LINES_FIRST */
    uint32_t next;         /* the first byte not yet used */
    uint32_t limit;        /* just after the last whole line */
    uint32_t filled;
    bool is_at_end; /* the window reaches the end of the text, and a last line with no line end has been given one */
} Lines;

Lines lines_create(Memory *memory, Tuning tuning, const TextFormat *format);
void lines_destroy(Lines *lines);

bool lines_open(Lines *lines, const TextFile *file, Error *error);

static inline uint64_t lines_offset(const Lines *lines, uint32_t position) {
    return lines->first_offset + position - LINES_FIRST;
}

/* The bytes in the window from `next` on. */
static inline size_t lines_pending(const Lines *lines) {
    return lines->filled - lines->next;
}

/* Costs nothing if the offset is in the window. */
bool lines_seek(Lines *lines, uint64_t offset, Error *error);

/* Reads until `size` bytes, but no more than TEXT_MAX_RECORD, are pending or the text ends. Moves the window. */
bool lines_fill(Lines *lines, size_t size, Error *error);
