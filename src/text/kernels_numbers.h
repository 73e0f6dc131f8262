/* Part of kernels_template.h: numbers, four at a time. */
#pragma once

#include "text/kernels.h"
#include "text/lanes.h"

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

/* Four fields, one to a word. */
typedef struct Spelled {
    Lanes digits;   /* as a number, with the point taken for a zero */
    Lanes unit;     /* 10 to the power of the number of digits after the point; 0 if there is no point */
    Lanes negative; /* all ones or zero, as is the next */
    Lanes missed;
} Spelled;

/* Each field is loaded as `words` words that end where it ends, with the bytes before its start masked to zeros. */
TEMPLATE Spelled read_four(const char *bytes, const uint32_t *const pairs[4], int words, bool takes_sign,
                           bool takes_point, int64_t max) {
    Lanes edges = load_words(pairs[0], pairs[1], pairs[2], pairs[3]);
    /* One more than each length. */
    Lanes spans = simde_mm256_srli_epi64(simde_mm256_sub_epi64(edges, simde_mm256_slli_epi64(edges, 32)), 32);
    Lanes bits = simde_mm256_slli_epi64(spans, 3);
    Lanes wrong = greater(spans, each_word(8 * words + 1));
    Lanes minus = each_word(0);
    Lanes points = minus;
    Spelled spelled = {minus, minus, minus, minus};
#pragma GCC unroll 3
    for (int word = 0; word < words; word++) {
        const char *base = bytes - 8 * (word + 1);
        Lanes digits = load_words(base + pairs[0][1], base + pairs[1][1], base + pairs[2][1], base + pairs[3][1]);
        Lanes width = each_word(64 * (word + 1) + 8);
        Lanes kept = simde_mm256_sllv_epi64(each_word(-1), simde_mm256_subs_epu16(width, bits));
        digits = both(simde_mm256_xor_si256(digits, each_byte('0')), kept);
        if (takes_sign) {
            Lanes first = simde_mm256_sllv_epi64(each_word(255), simde_mm256_sub_epi64(width, bits));
            Lanes sign = both(first, equal(digits, each_byte('-' ^ '0')));
            digits = without(digits, sign);
            minus = either(minus, sign);
        }
        if (takes_point) {
            Lanes point = equal(digits, each_byte('.' ^ '0'));
            digits = without(digits, point);
            point = both(point, each_byte(1));
            points = simde_mm256_add_epi64(points, simde_mm256_sad_epu8(point, each_byte(0)));
            spelled.unit = simde_mm256_add_epi64(spelled.unit, scale_word(join_digits(point), word));
        }
        wrong = either(wrong, simde_mm256_subs_epu8(digits, each_byte(9)));
        Lanes eights = join_digits(digits);
        spelled.digits = simde_mm256_add_epi64(spelled.digits, scale_word(eights, word));
        if (word == 2)
            wrong = either(wrong, either(greater(eights, each_word(922)), greater(each_word(0), spelled.digits)));
    }
    if (takes_sign)
        spelled.negative = is_zero(is_zero(minus));
    Lanes least_span = simde_mm256_sub_epi64(simde_mm256_add_epi64(each_word(2), points), spelled.negative);
    wrong = either(wrong, either(greater(least_span, spans), greater(spelled.digits, each_word(max))));
    if (takes_point)
        wrong = either(wrong, greater(points, each_word(1)));
    spelled.missed = is_zero(is_zero(wrong));
    return spelled;
}

TEMPLATE bool note_misses(Lanes missed, uint8_t *misses) {
    uint32_t lanes = (uint32_t)simde_mm256_movemask_pd(simde_mm256_castsi256_pd(missed));
    if (LIKELY(lanes == 0))
        return false;
    /* The product has a copy of the four bits at every seventh bit, so bit i lands on the start of byte i. */
    uint32_t flags = lanes * 0x00204081U & 0x01010101U;
    memcpy(misses, &flags, sizeof flags);
    return true;
}

/* The four fields from the ith on. The last stands in for those that are not there. */
TEMPLATE void take_four(Fields fields, size_t i, const uint32_t *pairs[4]) {
    for (size_t lane = 0; lane < 4; lane++)
        pairs[lane] = fields.pairs + (i + lane) * fields.stride;
    if (UNLIKELY(i + 4 > fields.count))
        for (size_t lane = 1; lane < 4; lane++)
            pairs[lane] = i + lane < fields.count ? pairs[lane] : pairs[lane - 1];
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

TEMPLATE bool integers_with(Fields fields, IntegerForm form, int64_t max, int64_t *out, Range *range, uint8_t *misses) {
    Extremes extremes = {each_word(INT64_MAX), each_word(form == INTEGER_8_DIGITS ? -1 : INT64_MIN)};
    bool any = false;
    for (size_t i = 0; i < fields.count; i += 4) {
        const uint32_t *pairs[4];
        take_four(fields, i, pairs);
        Spelled spelled = read_four(fields.bytes, pairs, (int)form + 1, form != INTEGER_8_DIGITS, false, max);
        Lanes values = simde_mm256_sub_epi64(simde_mm256_xor_si256(spelled.digits, spelled.negative), spelled.negative);
        simde_mm256_storeu_si256(out + i, values);
        widen(&extremes, values, spelled.missed, form);
        any |= note_misses(spelled.missed, misses + i);
    }
    *range = range_of(extremes);
    return any;
}

static bool integers(const Fields *fields, IntegerForm form, int64_t max, int64_t *out, Range *range, uint8_t *misses) {
    if (form == INTEGER_8_DIGITS)
        return integers_with(*fields, INTEGER_8_DIGITS, max, out, range, misses);
    if (form == INTEGER_16_SIGNED)
        return integers_with(*fields, INTEGER_16_SIGNED, max, out, range, misses);
    return integers_with(*fields, INTEGER_19_SIGNED, max, out, range, misses);
}

/* For integers under 2^52, which fit the fraction of a double whose exponent is 52. */
TEMPLATE simde__m256d to_reals(Lanes integers) {
    simde__m256d offset = simde_mm256_set1_pd(0x1p52);
    return simde_mm256_sub_pd(simde_mm256_or_pd(simde_mm256_castsi256_pd(integers), offset), offset);
}

/* With the point taken for a zero, 12.34 reads as 12034, which is 9 * 12 * 100 more than 1234. Every step is exact but
 * the last division, so the result is the nearest double. */
static bool reals(const Fields *from, double *out, uint8_t *misses) {
    const Fields fields = *from;
    bool any = false;
    for (size_t i = 0; i < fields.count; i += 4) {
        const uint32_t *pairs[4];
        take_four(fields, i, pairs);
        Spelled spelled = read_four(fields.bytes, pairs, 2, true, true, INT64_C(999999999999999));
        simde__m256d digits = to_reals(spelled.digits);
        simde__m256d unit = to_reals(spelled.unit);
        simde__m256d divisor = simde_mm256_max_pd(unit, simde_mm256_set1_pd(1));
        simde__m256d whole =
            simde_mm256_floor_pd(simde_mm256_div_pd(digits, simde_mm256_mul_pd(divisor, simde_mm256_set1_pd(10))));
        simde__m256d excess = simde_mm256_mul_pd(simde_mm256_mul_pd(whole, unit), simde_mm256_set1_pd(9));
        simde__m256d magnitude = simde_mm256_div_pd(simde_mm256_sub_pd(digits, excess), divisor);
        simde_mm256_storeu_si256(
            out + i, either(simde_mm256_castpd_si256(magnitude), simde_mm256_slli_epi64(spelled.negative, 63)));
        any |= note_misses(spelled.missed, misses + i);
    }
    return any;
}
