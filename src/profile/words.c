#include "profile/words.h"

#include <glib.h>
#include <inttypes.h>

enum { LONGEST_VALUE = 80 };

const char *words_number(Pool *pool, int64_t number) {
    if (number < 1000)
        return pool_printf(pool, "%" PRId64, number);
    return pool_printf(pool, "%s,%03" PRId64, words_number(pool, number / 1000), number % 1000);
}

const char *words_count(Pool *pool, int64_t count, const char *noun) {
    return pool_printf(pool, "%s %s%s", words_number(pool, count), noun, count == 1 ? "" : "s");
}

const char *words_share(Pool *pool, int64_t part, int64_t whole) {
    if (part == 0 || part == whole)
        return part == 0 ? "0%" : "100%";
    double percent = 100 * (double)part / (double)whole;
    if (percent < 0.01 || percent > 99.9)
        return percent < 0.01 ? "<0.01%" : ">99.9%";
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return pool_printf(pool, "%s%%", g_ascii_formatd(digits, sizeof digits, percent < 1 ? "%.2f" : "%.1f", percent));
}

const char *words_brief(Pool *pool, Text text, size_t most) {
    GString *brief = g_string_new(NULL);
    size_t at = 0;
    for (size_t count = 0; at < text.length && count < most; count++) {
        gunichar character = g_utf8_get_char_validated(text.data + at, (gssize)(text.length - at));
        if (g_unichar_validate(character) && !g_unichar_iscntrl(character)) {
            g_string_append_unichar(brief, character);
            at += (size_t)g_utf8_skip[(unsigned char)text.data[at]];
        } else {
            g_string_append_printf(brief, "\\x%02x", (unsigned char)text.data[at++]);
        }
    }
    return pool_adopt(pool, g_string_free(g_string_append(brief, at < text.length ? "…" : ""), false), g_free);
}

const char *words_value(Pool *pool, const Type *type, Text text) {
    const char *brief = words_brief(pool, text, LONGEST_VALUE);
    return type_is_string(type) ? pool_printf(pool, "'%s'", brief) : brief;
}
