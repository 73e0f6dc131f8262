#include "text/block.h"

#include "text/lines.h"
#include "text/syntax.h"

/* Leaves out the CR of a CRLF. */
static inline uint32_t text_end(const char *bytes, uint32_t end) {
    return end - (memcmp(bytes + end - 1, "\r\n", 2) == 0);
}

/* The index has as many line ends as rows, so it is enough to find one at the end of each. */
static bool is_regular(const Index *index, size_t width) {
    const uint32_t blank_span = (uint32_t)width + index->has_returns;
    const uint32_t *end = index->ends + index->fields;
    const char first_end = index->bytes[index->ends[width]];
    if (!syntax_is_line_end(first_end))
        return false;
#pragma GCC unroll 4
    for (const uint32_t *row = index->ends; row < end; row += width)
        if (UNLIKELY(index->bytes[row[width]] != first_end || row[width] - row[0] <= blank_span))
            return false;
    return true;
}

static bool is_blank(const char *bytes, const uint32_t *ends, size_t width, bool keeps_empty_lines) {
    uint32_t at = ends[0] + 1;
    uint32_t end = text_end(bytes, ends[width]);
    if (width > 1)
        return end - at == width - 1;
    while (at < end && bytes[at] == ' ')
        at++;
    return at == end && !keeps_empty_lines;
}

void block_arrange(Block *block, bool keeps_empty_lines) {
    Index *index = &block->index;
    block->rows = index->rows;
    block->width = index->fields / index->rows;
    if (index->fields % index->rows == 0 && (block->width > 1 || keeps_empty_lines) && is_regular(index, block->width))
        return;
    uint32_t *firsts = block->firsts;
    firsts[0] = 0;
    size_t row = 1;
    for (uint32_t field = 1; field <= index->fields; field++) {
        firsts[row] = field;
        row += syntax_is_line_end(index->bytes[index->ends[field]]);
    }
    block->width = 0;
    block->rows = 0;
    for (row = 0; row < index->rows; row++) {
        uint32_t width = firsts[row + 1] - firsts[row];
        firsts[block->rows] = firsts[row];
        block->widths[block->rows] = width;
        index->is_odd[block->rows] = index->is_odd[row];
        block->rows += !is_blank(index->bytes, index->ends + firsts[row], width, keeps_empty_lines);
    }
}

Text block_field(const Block *block, size_t row, size_t field) {
    if (field >= block_width(block, row))
        return (Text){"", 0};
    const char *bytes = block->index.bytes;
    const uint32_t *ends = block_ends(block, row) + field;
    return (Text){bytes + ends[0] + 1, text_end(bytes, ends[1]) - ends[0] - 1};
}

size_t block_used_width(const Block *block, size_t row) {
    size_t width = block_width(block, row);
    for (; width > 1; width--) {
        Text field = block_field(block, row, width - 1);
        if (field.length > 0 && !(block->index.has_quotes && text_equal(field, text_of("\"\""))))
            break;
    }
    return width;
}

void block_mark_odd(Block *block, size_t row) {
    block->index.has_odd_rows = true;
    block->index.is_odd[row] = 1;
}

static void locate_irregular(const Block *block, size_t field, bool takes_rest, Selection selection, uint32_t *room) {
    static const uint32_t MISSING[] = {LINES_MISSING - 1, LINES_MISSING + 1};
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = selection_row(selection, i);
        size_t width = block_width(block, row);
        const uint32_t *ends = field < width ? block_ends(block, row) + field : MISSING;
        room[2 * i] = ends[0];
        room[2 * i + 1] = ends[takes_rest && field < width ? width - field : 1];
    }
}

Fields block_fields(const Block *block, size_t field, bool takes_rest, Selection selection, uint32_t *room) {
    const char *bytes = block->index.bytes;
    const size_t width = block->width;
    Fields fields = {bytes, room, 2, selection.count};
    if (field + takes_rest * width >= width && field + 1 != width) {
        locate_irregular(block, field, takes_rest, selection, room);
    } else if (selection.rows) {
        const uint32_t *ends = block->index.ends + field;
        for (size_t i = 0; i < selection.count; i++)
            memcpy(&room[2 * i], &ends[selection.rows[i] * width], 2 * sizeof *room);
    } else {
        fields = (Fields){bytes, block->index.ends + field, width, selection.count};
    }
    if (!block->index.has_returns || (field + 1 < width && !takes_rest))
        return fields;
    for (size_t i = 0; i < fields.count; i++) {
        room[2 * i] = fields.pairs[i * fields.stride];
        room[2 * i + 1] = text_end(bytes, fields.pairs[i * fields.stride + 1]);
    }
    return (Fields){bytes, room, 2, fields.count};
}
