#include "text/lines.h"

#include "text/kernels.h"
#include "text/syntax.h"

Lines lines_create(Memory *memory, Tuning tuning, const TextFormat *format) {
    return (Lines){.memory = memory,
                   .tuning = tuning,
                   .footer_lines = format->footer_lines,
                   .decoder = decoder_create(memory, format->encoding)};
}

void lines_destroy(Lines *lines) {
    decoder_destroy(lines->decoder);
    memory_free(lines->bytes);
}

static void empty(Lines *lines, uint64_t offset) {
    lines->first_offset = offset;
    lines->next = lines->limit = lines->filled = LINES_FIRST;
    lines->is_at_end = false;
}

bool lines_open(Lines *lines, const TextFile *file, Error *error) {
    empty(lines, 0);
    return decoder_open(lines->decoder, file, error);
}

bool lines_seek(Lines *lines, uint64_t offset, Error *error) {
    if (offset >= lines->first_offset && offset <= lines_offset(lines, lines->limit) && !lines->tuning.tiny) {
        lines->next = (uint32_t)(offset - lines->first_offset) + LINES_FIRST;
        return true;
    }
    empty(lines, offset);
    return decoder_seek(lines->decoder, offset, error);
}

static uint32_t line_start(const Lines *lines, uint32_t position) {
    while (position > lines->next && !syntax_is_line_end(lines->bytes[position - 1]))
        position--;
    return position;
}

static uint32_t find_limit(const Lines *lines) {
    uint32_t limit = lines->filled;
    /* The line feed that completes it may be still to come. */
    if (!lines->is_at_end && lines->bytes[limit - 1] == '\r')
        limit--;
    limit = line_start(lines, limit);
    for (int64_t i = 0; i < lines->footer_lines && limit > lines->next; i++)
        limit = line_start(lines, limit - 1 - (memcmp(lines->bytes + limit - 2, "\r\n", 2) == 0));
    return limit;
}

bool lines_fill(Lines *lines, size_t size, Error *error) {
    size_t pending = lines_pending(lines);
    size = MIN(size, TEXT_MAX_RECORD);
    if (lines->is_at_end || pending >= size)
        return true;
    if (!memory_reserve(lines->memory, &lines->bytes, LINES_FIRST + size + 2 * KERNEL_MARGIN, error))
        return false;
    memset(lines->bytes, 0, LINES_FIRST);
    lines->bytes[LINES_MISSING] = '\n';
    memmove(lines->bytes + LINES_FIRST, lines->bytes + lines->next, pending);
    empty(lines, lines_offset(lines, lines->next));
    size_t got;
    if (!decoder_read(lines->decoder, lines->bytes + LINES_FIRST + pending, size - pending, &got, error))
        return false;
    lines->filled += (uint32_t)(pending + got);
    lines->is_at_end = pending + got < size;
    if (lines->is_at_end && lines_pending(lines) > 0 && !syntax_is_line_end(lines->bytes[lines->filled - 1]))
        lines->bytes[lines->filled++] = '\n';
    memset(lines->bytes + lines->filled, 0, KERNEL_MARGIN);
    lines->limit = find_limit(lines);
    return true;
}
