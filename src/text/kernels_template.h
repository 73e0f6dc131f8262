/* The one source of the kernels. Define KERNELS as the name of the table, then include this. */
#pragma once

#include "text/kernels.h"
#include "text/syntax.h"

#include <simde/x86/avx2.h>
#include <simde/x86/clmul.h>

typedef simde__m256i Lanes;

TEMPLATE Lanes load(const char *bytes) {
    return simde_mm256_loadu_si256(bytes);
}

TEMPLATE Lanes each_byte(int byte) {
    return simde_mm256_set1_epi8((int8_t)byte);
}

TEMPLATE Lanes each_word(int64_t word) {
    return simde_mm256_set1_epi64x(word);
}

TEMPLATE Lanes equal(Lanes a, Lanes b) {
    return simde_mm256_cmpeq_epi8(a, b);
}

TEMPLATE Lanes either(Lanes a, Lanes b) {
    return simde_mm256_or_si256(a, b);
}

TEMPLATE Lanes both(Lanes a, Lanes b) {
    return simde_mm256_and_si256(a, b);
}

TEMPLATE Lanes without(Lanes a, Lanes b) {
    return simde_mm256_andnot_si256(b, a);
}

TEMPLATE uint64_t top_bits(Lanes lanes) {
    return (uint32_t)simde_mm256_movemask_epi8(lanes);
}

/* A bit for each of the 64 bytes at `bytes` that equals the byte in `wanted`. */
TEMPLATE uint64_t find(const char *bytes, Lanes wanted) {
    return top_bits(equal(load(bytes), wanted)) | top_bits(equal(load(bytes + 32), wanted)) << 32;
}

TEMPLATE uint64_t low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

TEMPLATE size_t count_bits(uint64_t bits) {
    return (size_t)__builtin_popcountll(bits);
}

/* For each byte, the numbers of its set bits, one to a byte, lowest first. */
#define PLACE(byte, bit)                                                                                               \
    ((uint64_t)(((byte) >> (bit)&1) * (bit)) << 8 * __builtin_popcount((byte) & ((1 << (bit)) - 1)))
#define PLACES_1(b) (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | PLACE(b, 7))
#define PLACES_4(b) PLACES_1(b), PLACES_1((b) + 1), PLACES_1((b) + 2), PLACES_1((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)
static const uint64_t PLACES[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};

/* Appends `base` plus the number of each set bit, and may write eight entries beyond. A loop over the bits would
 * mispredict its length in nearly every call. */
TEMPLATE uint32_t *list_bits(uint32_t *out, uint32_t base, uint64_t bits) {
    size_t count = count_bits(bits);
    if (count <= 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, bits &= bits - 1)
            ((volatile uint32_t *)out)[i] = base + (uint32_t)(bits ? __builtin_ctzll(bits) : 64);
        return out + count;
    }
    Lanes bases = simde_mm256_set1_epi32((int32_t)base);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++, bits >>= 8) {
        Lanes places = simde_mm256_cvtepu8_epi32(simde_mm_loadu_si64(&PLACES[bits & 255]));
        simde_mm256_storeu_si256(out, simde_mm256_add_epi32(places, bases));
        out += count_bits(bits & 255);
        bases = simde_mm256_add_epi32(bases, simde_mm256_set1_epi32(8));
    }
    return out;
}

/* Bit i of the result is the parity of bits 0 to i. */
TEMPLATE uint64_t running_parity(uint64_t bits) {
    simde__m128i product = simde_mm_clmulepi64_si128(simde_mm_cvtsi64_si128((int64_t)bits), simde_mm_set1_epi8(-1), 0);
    return (uint64_t)simde_mm_cvtsi128_si64(product);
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

TEMPLATE Lanes load_words(const void *a, const void *b, const void *c, const void *d) {
    Lanes low = simde_mm256_blend_epi32(each_word((int64_t)load_64(a)), each_word((int64_t)load_64(b)), 0x0c);
    Lanes high = simde_mm256_blend_epi32(each_word((int64_t)load_64(c)), each_word((int64_t)load_64(d)), 0xc0);
    return simde_mm256_blend_epi32(low, high, 0xf0);
}

TEMPLATE Lanes is_zero(Lanes words) {
    return simde_mm256_cmpeq_epi64(words, each_word(0));
}

TEMPLATE Lanes greater(Lanes a, Lanes b) {
    return simde_mm256_cmpgt_epi64(a, b);
}

/* The number that eight digits spell: first pairs, then fours, then the whole. */
TEMPLATE Lanes join_digits(Lanes digits) {
    Lanes pairs = simde_mm256_maddubs_epi16(digits, simde_mm256_set1_epi16(10 | 1 << 8));
    Lanes fours = simde_mm256_madd_epi16(pairs, simde_mm256_set1_epi32(100 | 1 << 16));
    return simde_mm256_add_epi64(simde_mm256_mul_epu32(fours, each_word(10000)), simde_mm256_srli_epi64(fours, 32));
}

/* `eights` times 10^(8 * word). The third word is under 1000, and 10^16 is 5^8 * 5^8 * 2^16. */
TEMPLATE Lanes scale_word(Lanes eights, int word) {
    if (word < 2)
        return word == 0 ? eights : simde_mm256_mul_epu32(eights, each_word(100000000));
    Lanes fives = each_word(390625);
    return simde_mm256_slli_epi64(simde_mm256_mul_epu32(simde_mm256_mul_epu32(eights, fives), fives), 16);
}

/* Converts four fields, and sets the words of `missed` to all ones for those that it cannot. Each field is loaded as
 * words that end where it ends, with the bytes before its start masked to zeros. */
TEMPLATE Lanes convert_four(const char *bytes, const uint32_t *const pairs[4], IntegerRules rules, Lanes *missed) {
    const int words = (int)rules.form + 1;
    Lanes edges = load_words(pairs[0], pairs[1], pairs[2], pairs[3]);
    /* One more than each length. */
    Lanes spans = simde_mm256_srli_epi64(simde_mm256_sub_epi64(edges, simde_mm256_slli_epi64(edges, 32)), 32);
    Lanes bits = simde_mm256_slli_epi64(spans, 3);
    Lanes value = each_word(0);
    Lanes wrong = value;
    Lanes minus = value;
    Lanes zero_first = value;
    Lanes zero_second = value;
#pragma GCC unroll 3
    for (int word = 0; word < words; word++) {
        const char *base = bytes - 8 * (word + 1);
        Lanes digits = load_words(base + pairs[0][1], base + pairs[1][1], base + pairs[2][1], base + pairs[3][1]);
        Lanes width = each_word(64 * (word + 1) + 8);
        Lanes kept = simde_mm256_sllv_epi64(each_word(-1), simde_mm256_subs_epu16(width, bits));
        Lanes first = simde_mm256_sllv_epi64(each_word(255), simde_mm256_sub_epi64(width, bits));
        digits = both(simde_mm256_xor_si256(digits, each_byte('0')), kept);
        Lanes second =
            simde_mm256_sllv_epi64(each_word(255), simde_mm256_sub_epi64(each_word(64 * (word + 1) + 16), bits));
        zero_first = either(zero_first, both(first, equal(digits, each_byte(0))));
        zero_second = either(zero_second, both(second, equal(digits, each_byte(0))));
        if (words > 1) {
            Lanes sign = both(first, equal(digits, each_byte('-' ^ '0')));
            digits = without(digits, sign);
            minus = either(minus, sign);
        }
        wrong = either(wrong, simde_mm256_subs_epu8(digits, each_byte(9)));
        Lanes eights = join_digits(digits);
        if (word == 2)
            wrong = either(wrong, greater(eights, each_word(922)));
        value = simde_mm256_add_epi64(value, scale_word(eights, word));
    }
    Lanes negative = words > 1 ? is_zero(is_zero(minus)) : minus;
    if (rules.refuses_leading_zero)
        wrong = either(wrong, either(both(zero_first, greater(spans, each_word(2))), both(zero_second, negative)));
    wrong = either(wrong, greater(simde_mm256_sub_epi64(each_word(2), negative), spans));
    wrong = either(wrong, either(greater(spans, each_word(8 * words + 1)), greater(value, each_word(rules.max))));
    if (words == 3)
        wrong = either(wrong, greater(each_word(0), value));
    *missed = is_zero(is_zero(wrong));
    return simde_mm256_sub_epi64(simde_mm256_xor_si256(value, negative), negative);
}

/* The least and the greatest so far in each of four words. */
typedef struct Extremes {
    Lanes least;
    Lanes greatest;
} Extremes;

TEMPLATE void widen(Extremes *extremes, Lanes values, Lanes missed, IntegerForm form) {
    if (form == INTEGER_8_DIGITS) {
        extremes->least = simde_mm256_min_epu32(extremes->least, either(values, missed));
        extremes->greatest = simde_mm256_max_epi32(extremes->greatest, either(values, missed));
        return;
    }
    Lanes is_less = without(greater(extremes->least, values), missed);
    Lanes is_greater = without(greater(values, extremes->greatest), missed);
    extremes->least = simde_mm256_blendv_epi8(extremes->least, values, is_less);
    extremes->greatest = simde_mm256_blendv_epi8(extremes->greatest, values, is_greater);
}

static Range range_of(Extremes extremes) {
    int64_t least[4];
    int64_t greatest[4];
    simde_mm256_storeu_si256(least, extremes.least);
    simde_mm256_storeu_si256(greatest, extremes.greatest);
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < 4; i++)
        if (least[i] <= greatest[i])
            range = range_union(range, (Range){least[i], greatest[i]});
    return range;
}

TEMPLATE bool store_four(const char *bytes, const uint32_t *const pairs[4], IntegerRules rules, Extremes *extremes,
                         int64_t *out, uint8_t *misses) {
    Lanes missed;
    Lanes values = convert_four(bytes, pairs, rules, &missed);
    simde_mm256_storeu_si256(out, values);
    widen(extremes, values, missed, rules.form);
    uint32_t lanes = (uint32_t)simde_mm256_movemask_pd(simde_mm256_castsi256_pd(missed));
    if (LIKELY(lanes == 0))
        return false;
    /* The product has a copy of the four bits at every seventh bit, so bit i lands on the start of byte i. */
    uint32_t flags = lanes * 0x00204081U & 0x01010101U;
    memcpy(misses, &flags, sizeof flags);
    return true;
}

TEMPLATE bool integers_with(const Fields *fields, IntegerRules rules, int64_t *out, Range *range, uint8_t *misses) {
    const Fields from = *fields;
    Extremes extremes = {each_word(INT64_MAX), each_word(rules.form == INTEGER_8_DIGITS ? -1 : INT64_MIN)};
    bool any = false;
    size_t i = 0;
    const uint32_t *pair = from.pairs;
    for (; i + 4 <= from.count; i += 4, pair += 4 * from.stride) {
        const uint32_t *pairs[4] = {pair, pair + from.stride, pair + 2 * from.stride, pair + 3 * from.stride};
        any |= store_four(from.bytes, pairs, rules, &extremes, out + i, misses + i);
    }
    if (i < from.count) {
        const uint32_t *last = from.pairs + (from.count - 1) * from.stride;
        const uint32_t *pairs[4] = {pair, i + 1 < from.count ? pair + from.stride : last, last, last};
        any |= store_four(from.bytes, pairs, rules, &extremes, out + i, misses + i);
    }
    *range = range_of(extremes);
    return any;
}

static bool integers(const Fields *fields, IntegerRules rules, int64_t *out, Range *range, uint8_t *misses) {
    bool is_strict = rules.refuses_leading_zero;
    if (rules.form == INTEGER_8_DIGITS && !is_strict)
        return integers_with(fields, (IntegerRules){INTEGER_8_DIGITS, rules.max, false}, out, range, misses);
    if (rules.form == INTEGER_8_DIGITS)
        return integers_with(fields, (IntegerRules){INTEGER_8_DIGITS, rules.max, true}, out, range, misses);
    if (rules.form == INTEGER_16_SIGNED)
        return integers_with(fields, (IntegerRules){INTEGER_16_SIGNED, rules.max, is_strict}, out, range, misses);
    return integers_with(fields, (IntegerRules){INTEGER_19_SIGNED, rules.max, is_strict}, out, range, misses);
}

TEMPLATE Lanes at_least(Lanes bytes, int least) {
    return equal(simde_mm256_max_epu8(bytes, each_byte(least)), bytes);
}

/* A bit for each of 32 bytes that cannot follow the three before it in UTF-8. */
TEMPLATE uint64_t utf8_faults(const char *at) {
    Lanes bytes = load(at);
    Lanes before = load(at - 1);
    Lanes must_continue =
        either(at_least(before, 0xc0), either(at_least(load(at - 2), 0xe0), at_least(load(at - 3), 0xf0)));
    Lanes continues = simde_mm256_cmpgt_epi8(each_byte(0xc0), bytes);
    Lanes faults = simde_mm256_xor_si256(must_continue, continues);
    /* What is left is spelled longer than it need be, a surrogate, or past U+10FFFF. */
    faults = either(faults, either(equal(both(bytes, each_byte(0xfe)), each_byte(0xc0)), at_least(bytes, 0xf5)));
    Lanes from_a0 = at_least(bytes, 0xa0);
    Lanes from_90 = at_least(bytes, 0x90);
    faults = either(faults, without(equal(before, each_byte(0xe0)), from_a0));
    faults = either(faults, both(equal(before, each_byte(0xed)), from_a0));
    faults = either(faults, without(equal(before, each_byte(0xf0)), from_90));
    return top_bits(either(faults, both(equal(before, each_byte(0xf4)), from_90)));
}

/* The bytes on either side are checked too, so that no character may run into or out of the text. */
TEMPLATE bool is_utf8(Text text) {
    uint64_t high = (top_bits(load(text.data)) | top_bits(load(text.data + 32)) << 32) & low_bits(text.length);
    for (size_t at = 64; at < text.length; at += 32)
        high |= top_bits(load(text.data + at)) & low_bits(text.length - at);
    uint64_t faults = 0;
    for (size_t at = 0; high && at < text.length + 2; at += 32)
        faults |= utf8_faults(text.data - 1 + at) & low_bits(text.length + 2 - at);
    return faults == 0;
}

static bool check_utf8(const Fields *fields, uint8_t *misses) {
    const Fields from = *fields;
    bool any = false;
    for (size_t i = 0; i < from.count; i++)
        if (UNLIKELY(!is_utf8(fields_get(&from, i))))
            misses[i] = any = true;
    return any;
}

/* Copies the fields end to end, each that is not empty behind a separator. Returns the size. */
static uint32_t gather_arrays(const Fields *fields, char separator, char *packed, Text *out) {
    const Fields from = *fields;
    char *end = packed;
    for (size_t i = 0; i < from.count; i++) {
        Text field = fields_get(&from, i);
        *end = separator;
        for (size_t at = 0; at < field.length; at += 64) {
            simde_mm256_storeu_si256(end + 1 + at, load(field.data + at));
            simde_mm256_storeu_si256(end + 33 + at, load(field.data + at + 32));
        }
        out[i] = (Text){end, field.length + (field.length > 0)};
        end += out[i].length;
    }
    *end = separator;
    return (uint32_t)(end - packed);
}

/* An item under 127 bytes has a header of one byte, the distance to the next header, which takes the place of the
 * separator before it. */
static bool arrays(const Fields *fields, const ArrayRules *rules, char *packed, Text *out, uint8_t *misses) {
    enum { WINDOW = 4096 };
    bool any = rules->checks_utf8 && check_utf8(fields, misses);
    const uint32_t size = gather_arrays(fields, rules->separator, packed, out) + 1;
    const uint32_t least = rules->other_separator == rules->separator ? 1 : 2;
    const Text null_text = rules->null_text;
    uint32_t headers[WINDOW + KERNEL_MARGIN];
    uint32_t *end = headers;
    size_t row = 0;
    for (uint32_t at = 0; at < size;) {
        for (uint32_t stop = at + WINDOW; at < size && at < stop; at += 64) {
            uint64_t bits = find(packed + at, each_byte(rules->separator));
            end =
                list_bits(end, at, (bits | find(packed + at, each_byte(rules->other_separator))) & low_bits(size - at));
        }
        for (const uint32_t *header = headers; header + 1 < end; header++) {
            char *item = packed + header[0];
            uint32_t distance = header[1] - header[0];
            *item = (char)distance;
            if (LIKELY(distance - least < 128 - least &&
                       (distance != null_text.length + 1 || !text_equal((Text){item + 1, distance - 1}, null_text))))
                continue;
            while (out[row].data + out[row].length <= item)
                row++;
            misses[row] = any = true;
        }
        headers[0] = end[-1];
        end = headers + 1;
    }
    return any;
}

const Kernels KERNELS = {scan, integers, check_utf8, arrays};
