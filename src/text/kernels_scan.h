/* Part of kernels_template.h: finding the fields. */
#pragma once

#include "text/kernels.h"
#include "text/lanes.h"
#include "text/syntax.h"

/* Bit i of the result is the parity of bits 0 to i. */
TEMPLATE uint64_t running_parity(uint64_t bits) {
#ifdef __PCLMUL__
    return (uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
#else
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
#endif
}

/* 64 bytes, a bit each. */
typedef struct Marks {
    uint64_t separators;
    uint64_t line_ends;
    uint64_t doubled_quotes;
    uint64_t irregular;
} Marks;

/* What the last byte of the 64 before was. */
typedef struct Carry {
    uint64_t inside; /* all ones if it was between quotes */
    uint64_t closing_quote;
    uint64_t edge; /* a separator, a line end or a quote */
} Carry;

/* By parity, which is right as long as each opening quote follows an edge and each closing quote comes before one. */
TEMPLATE void apply_quotes(Marks *marks, Carry *carry, uint64_t quotes, uint64_t returns) {
    uint64_t edges = marks->separators | marks->line_ends | returns | quotes;
    uint64_t inside = running_parity(quotes) ^ carry->inside;
    uint64_t opening = quotes & inside;
    uint64_t closing = quotes & ~inside;
    uint64_t after_closing = closing << 1 | carry->closing_quote;
    marks->irregular |= (opening & ~(edges << 1 | carry->edge)) | (after_closing & ~edges);
    marks->doubled_quotes = opening & after_closing;
    marks->separators &= ~inside;
    marks->line_ends &= ~inside;
    *carry = (Carry){-(inside >> 63), closing >> 63, edges >> 63};
}

static void mark_odd_rows(Index *index, size_t rows, uint64_t line_ends, uint64_t bits) {
    index->has_odd_rows = true;
    for (; bits; bits &= bits - 1)
        index->is_odd[rows + count_bits(line_ends & (bits - 1) & ~bits)] = 1;
}

/* Drops the unfinished record at the end, and those past `most_rows`. */
static void keep_whole_records(Index *index, size_t fields, size_t rows, size_t most_rows) {
    for (; fields > index->fields; fields--) {
        if (!syntax_is_line_end(index->bytes[index->ends[fields]]))
            continue;
        if (rows <= most_rows)
            break;
        rows--;
    }
    index->fields = fields;
    index->rows = rows;
}

TEMPLATE void scan_with(Index *index, const TextFormat *format, uint32_t limit, size_t most_rows, bool has_quote,
                        bool has_escape) {
    const char separator = format->separators[0];
    const char quote = format->quote;
    const char escape = format->escape;
    const char *const bytes = index->bytes;
    uint32_t *out = index->ends + index->fields + 1;
    const uint32_t *const full = index->ends + TEXT_MAX_FIELDS - 64;
    size_t rows = index->rows;
    Carry carry = {0};
    Lanes seen = each_byte(0);
    uint64_t returns_seen = 0;
    uint64_t quotes_seen = 0;
    for (size_t at = out[-1] + 1; at < limit; at += 64) {
        if (UNLIKELY(rows >= most_rows || out >= full))
            break;
        const char *chunk = bytes + at;
        seen = either(seen, either(load(chunk), load(chunk + 32)));
        Marks marks = {find(chunk, separator), find(chunk, '\n'), 0, has_escape ? find(chunk, escape) : 0};
        /* From the first quote on there is a carry, so every chunk takes this branch. */
        if (quotes_seen || has_either(chunk, '\r', (char)(has_quote ? quote : '\r'))) {
            uint64_t returns = find(chunk, '\r');
            returns_seen |= returns;
            if (returns_seen)
                marks.line_ends |= returns & ~find(chunk + 1, '\n');
            uint64_t quotes = has_quote ? find(chunk, quote) : 0;
            if (UNLIKELY(!quotes_seen && quotes))
                carry.edge = out[-1] + 1 == at;
            quotes_seen |= quotes;
            if (quotes_seen)
                apply_quotes(&marks, &carry, quotes, returns);
            if (UNLIKELY(marks.doubled_quotes))
                mark_odd_rows(index, rows, marks.line_ends, marks.doubled_quotes);
        }
        if (UNLIKELY(marks.irregular || limit - at < 64)) {
            uint64_t taken = low_bits(limit - at) & (marks.irregular - 1) & ~marks.irregular;
            marks.separators &= taken;
            marks.line_ends &= taken;
            limit = 0;
        }
        out = list_bits(out, (uint32_t)at, marks.separators | marks.line_ends);
        rows += count_bits(marks.line_ends);
    }
    index->has_high_bytes |= top_bits(seen) != 0;
    index->has_returns |= returns_seen != 0;
    index->has_quotes |= quotes_seen != 0;
    keep_whole_records(index, (size_t)(out - index->ends) - 1, rows, most_rows);
}

static void scan(Index *index, const TextFormat *format, uint32_t limit, size_t most_rows) {
    if (format->escape)
        scan_with(index, format, limit, most_rows, format->quote, true);
    else if (format->quote)
        scan_with(index, format, limit, most_rows, true, false);
    else
        scan_with(index, format, limit, most_rows, false, false);
}
