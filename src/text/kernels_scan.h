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

TEMPLATE void scan_with(Index *index, const TextFormat *format, uint32_t limit, size_t most_rows, bool has_escape) {
    const Lanes separator = each_byte(format->separators[0]);
    const Lanes quote = each_byte(format->quote ? format->quote : '\r');
    const Lanes escape = each_byte(format->escape);
    const uint64_t honoured_quotes = format->quote ? UINT64_MAX : 0;
    const char *const bytes = index->bytes;
    uint32_t *out = index->ends + index->fields + 1;
    const uint32_t *const full = index->ends + TEXT_MAX_FIELDS - 64;
    size_t rows = index->rows;
    Carry carry = {.edge = 1};
    Lanes seen = each_byte(0);
    for (uint32_t at = out[-1] + 1; at < limit && rows < most_rows && out < full; at += 64) {
        const char *chunk = bytes + at;
        Lanes low = load(chunk);
        Lanes high = load(chunk + 32);
        seen = either(seen, either(low, high));
        Marks marks = {find(chunk, separator), find(chunk, each_byte('\n')), 0, has_escape ? find(chunk, escape) : 0};
        Lanes returns = either(equal(low, each_byte('\r')), equal(high, each_byte('\r')));
        Lanes quotes = either(equal(low, quote), equal(high, quote));
        if (top_bits(either(returns, quotes)) | carry.inside | carry.closing_quote) {
            uint64_t return_bits = 0;
            if (top_bits(returns)) {
                index->has_returns = true;
                return_bits = find(chunk, each_byte('\r'));
                marks.line_ends |= return_bits & ~find(chunk + 1, each_byte('\n'));
            }
            uint64_t quote_bits = find(chunk, quote) & honoured_quotes;
            index->has_quotes |= quote_bits != 0;
            apply_quotes(&marks, &carry, quote_bits, return_bits);
            if (UNLIKELY(marks.doubled_quotes))
                mark_odd_rows(index, rows, marks.line_ends, marks.doubled_quotes);
        } else {
            carry.edge = (marks.separators | marks.line_ends) >> 63;
        }
        if (UNLIKELY(marks.irregular || limit - at < 64)) {
            uint64_t taken = low_bits(limit - at) & (marks.irregular - 1) & ~marks.irregular;
            marks.separators &= taken;
            marks.line_ends &= taken;
            limit = at;
        }
        out = list_bits(out, at, marks.separators | marks.line_ends);
        rows += count_bits(marks.line_ends);
    }
    index->has_high_bytes |= top_bits(seen) != 0;
    keep_whole_records(index, (size_t)(out - index->ends) - 1, rows, most_rows);
}

static void scan(Index *index, const TextFormat *format, uint32_t limit, size_t most_rows) {
    if (format->escape)
        scan_with(index, format, limit, most_rows, true);
    else
        scan_with(index, format, limit, most_rows, false);
}
