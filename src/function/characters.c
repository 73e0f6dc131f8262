#include "function/characters.h"

#include <simde/x86/sse2.h>

enum {
    BLOCK = 16,
    /* Checking each candidate afresh is quadratic at worst, so longer parts go to the C library's linear search. */
    LONGEST_SIMPLE_PART = 32,
};

static inline size_t count_starts(uint64_t bytes) {
    const uint64_t ones = 0x0101010101010101U;
    return (((~bytes >> 7 | bytes >> 6) & ones) * ones) >> 56;
}

size_t characters_count_any(Text text) {
    size_t count = 0;
    size_t at = 0;
    for (; at + 8 <= text.length; at += 8)
        count += count_starts(load_64(text.data + at));
    for (; at < text.length; at++)
        count += !character_continues(text.data[at]);
    return count;
}

size_t characters_skip_any(Text text, size_t count) {
    size_t at = 0;
    for (; count >= 8 && at + 8 <= text.length; at += 8)
        count -= count_starts(load_64(text.data + at));
    for (; at < text.length; at++)
        if (!character_continues(text.data[at]) && count-- == 0)
            break;
    return at;
}

/* A bit for each of `count` bytes, from 8 to 16, that equals `wanted`. The two loads may overlap. */
static inline unsigned match_few(const char *bytes, size_t count, simde__m128i wanted) {
    simde__m128i block = simde_mm_set_epi64x((int64_t)load_64(bytes + count - 8), (int64_t)load_64(bytes));
    unsigned bits = (unsigned)simde_mm_movemask_epi8(simde_mm_cmpeq_epi8(block, wanted));
    return (bits & 255) | bits >> 8 << (count - 8);
}

static inline unsigned match_block(const char *bytes, simde__m128i wanted) {
    return (unsigned)simde_mm_movemask_epi8(simde_mm_cmpeq_epi8(simde_mm_loadu_si128(bytes), wanted));
}

/* The same for the last bytes of a text, at most a block of them. */
static inline unsigned match_last(const char *bytes, size_t count, simde__m128i wanted) {
    if (count >= 8)
        return match_few(bytes, count, wanted);
    unsigned bits = 0;
    for (size_t at = 0; at < count; at++)
        bits |= (unsigned)(bytes[at] == (char)simde_mm_cvtsi128_si32(wanted)) << at;
    return bits;
}

uint64_t text_byte_mask(Text text, size_t start, char byte) {
    simde__m128i wanted = simde_mm_set1_epi8((int8_t)byte);
    size_t end = MIN(text.length, start + 64);
    uint64_t mask = 0;
    size_t at = start;
    for (; at + BLOCK < end; at += BLOCK)
        mask |= (uint64_t)match_block(text.data + at, wanted) << (at - start);
    size_t base = end - MIN(end, BLOCK);
    return mask | (uint64_t)(match_last(text.data + base, end - base, wanted) >> (at - base)) << (at - start);
}

static inline size_t check_candidates(Text text, size_t base, unsigned candidates, Text part) {
    for (; candidates; candidates &= candidates - 1) {
        size_t at = base + (size_t)__builtin_ctz(candidates);
        if (part.length <= 2 || text_equal((Text){text.data + at, part.length}, part))
            return at;
    }
    return NOT_FOUND;
}

/* Candidates are the places where both the first and the last byte agree. */
size_t text_find(Text text, size_t start, Text part) {
    if (part.length > text.length - start)
        return NOT_FOUND;
    if (part.length == 0)
        return start;
    if (part.length == 1 || part.length > LONGEST_SIMPLE_PART) {
        const char *found = part.length == 1 ? memchr(text.data + start, part.data[0], text.length - start)
                                             : memmem(text.data + start, text.length - start, part.data, part.length);
        return found ? (size_t)(found - text.data) : NOT_FOUND;
    }
    size_t places = text.length - part.length + 1;
    const char *ends = text.data + part.length - 1;
    simde__m128i first = simde_mm_set1_epi8((int8_t)part.data[0]);
    simde__m128i last = simde_mm_set1_epi8((int8_t)part.data[part.length - 1]);
    for (; start + BLOCK < places; start += BLOCK) {
        unsigned candidates = match_block(text.data + start, first) & match_block(ends + start, last);
        size_t found = check_candidates(text, start, candidates, part);
        if (found != NOT_FOUND)
            return found;
    }
    /* The last block reaches back over places that were seen or are not wanted. */
    size_t count = MIN(places, BLOCK);
    size_t base = places - count;
    unsigned candidates = match_last(text.data + base, count, first) & match_last(ends + base, count, last);
    return check_candidates(text, start, candidates >> (start - base), part);
}
