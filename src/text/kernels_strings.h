/* Part of kernels_template.h: strings and arrays of them. */
#pragma once

#include "text/kernels.h"
#include "text/lanes.h"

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
    uint64_t high = high_bits(text.data) & low_bits(text.length);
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
            uint64_t bits = find(packed + at, rules->separator);
            end = list_bits(end, at, (bits | find(packed + at, rules->other_separator)) & low_bits(size - at));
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
