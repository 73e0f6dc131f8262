/* Counting, cutting and searching UTF-8. Nothing here reads outside the text, even if it is not valid. */
#pragma once

#include "base/error.h"
#include "column/value.h"

#include <glib.h>

#define NOT_FOUND SIZE_MAX

static inline Text text_before(Text text, size_t end) {
    return (Text){text.data, end};
}

static inline Text text_from(Text text, size_t start) {
    return (Text){text.data + start, text.length - start};
}

static inline Text text_between(Text text, size_t start, size_t end) {
    return (Text){text.data + start, end - start};
}

static inline bool text_starts_with(Text text, Text start) {
    return text.length >= start.length && text_equal(text_before(text, start.length), start);
}

static inline bool text_ends_with(Text text, Text end) {
    return text.length >= end.length && text_equal(text_from(text, text.length - end.length), end);
}

/* text_compare() for hot loops: the first bytes nearly always decide, with no call. */
static inline int text_order(Text a, Text b) {
    if (a.length >= 8 && b.length >= 8) {
        uint64_t left = GUINT64_FROM_BE(load_64(a.data));
        uint64_t right = GUINT64_FROM_BE(load_64(b.data));
        if (left != right)
            return left < right ? -1 : 1;
    } else if (a.length > 0 && b.length > 0 && a.data[0] != b.data[0]) {
        return (unsigned char)a.data[0] - (unsigned char)b.data[0];
    }
    return text_compare(a, b);
}

/* The byte offset of the first `part` at or after `start`, which is at most the length; else NOT_FOUND. */
size_t text_find(Text text, size_t start, Text part);

/* A bit for each of the 64 bytes from `start` on that lies within the text and equals `byte`. */
uint64_t text_byte_mask(Text text, size_t start, char byte);

static inline bool characters_are_ascii(Text text) {
    size_t n = text.length;
    uint64_t bits = 0;
    if (n >= 8) {
        bits = load_64(text.data) | load_64(text.data + n - 8);
        for (size_t at = 8; at + 8 < n; at += 8)
            bits |= load_64(text.data + at);
    } else if (n >= 4) {
        bits = load_32(text.data) | load_32(text.data + n - 4);
    } else if (n > 0) {
        bits = (unsigned char)(text.data[0] | text.data[n / 2] | text.data[n - 1]);
    }
    return (bits & 0x8080808080808080U) == 0;
}

static inline bool character_continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The end of the character that starts at `start`. */
static inline size_t character_end(Text text, size_t start) {
    do
        start++;
    while (start < text.length && character_continues(text.data[start]));
    return start;
}

/* Takes the first character off `rest`, which must not be empty. */
static inline gunichar characters_next(Text *rest) {
    gunichar character = (unsigned char)rest->data[0];
    size_t end = 1;
    if (character >= 0x80) {
        end = character_end(*rest, 0);
        character &= 0x7FU >> MIN(end, 4);
        for (size_t i = 1; i < end; i++)
            character = character << 6 | (rest->data[i] & 0x3F);
    }
    *rest = text_from(*rest, end);
    return character;
}

size_t characters_count_any(Text text);
size_t characters_skip_any(Text text, size_t count);

static inline size_t characters_count(Text text) {
    return characters_are_ascii(text) ? text.length : characters_count_any(text);
}

/* The bytes that the first `count` characters take, or the whole length if there are fewer. */
static inline size_t characters_skip(Text text, size_t count) {
    if (count >= text.length)
        return text.length;
    return characters_are_ascii(text_before(text, count)) ? count : characters_skip_any(text, count);
}

/* Where the last `count` characters start, or NOT_FOUND if there are fewer. */
static inline size_t characters_skip_back(Text text, size_t count) {
    if (count > text.length)
        return NOT_FOUND;
    size_t at = text.length;
    if (characters_are_ascii(text_from(text, at - count)))
        return at - count;
    while (count > 0 && at > 0)
        count -= !character_continues(text.data[--at]);
    return count == 0 ? at : NOT_FOUND;
}

/* For an argument that is gone through again at each place in a text, so that a long one would take quadratic time. */
static inline bool characters_require_short(Text text, const char *what, Error *error) {
    return LIKELY(text.length <= 1024) || error_set(error, "%s is longer than the limit of 1,024 bytes", what);
}

/* How many bytes of a user's text a message shows, for "%.*s". */
static inline int characters_shown(Text text) {
    return (int)characters_skip(text, 100);
}
