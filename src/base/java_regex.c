#include "base/java_regex.h"

#include <stdbool.h>
#include <string.h>

/* Each level of classes becomes a level of parentheses, and PCRE2 refuses more of those than this. */
enum { DEEPEST_CLASS = 256 };

typedef struct Reader {
    const char *at;
    const char *end;
    bool wants_unicode_classes;
} Reader;

static bool comes_next(const Reader *reader, const char *text) {
    return (size_t)(reader->end - reader->at) >= strlen(text) && memcmp(reader->at, text, strlen(text)) == 0;
}

static bool take(Reader *reader, const char *text) {
    bool is_next = comes_next(reader, text);
    reader->at += is_next ? strlen(text) : 0;
    return is_next;
}

static void copy(Reader *reader, GString *out, size_t count) {
    gssize length = MIN((gssize)count, reader->end - reader->at);
    g_string_append_len(out, reader->at, length);
    reader->at += length;
}

static bool take_code_unit(Reader *reader, gunichar *unit) {
    if (reader->end - reader->at < 6 || !comes_next(reader, "\\u"))
        return false;
    *unit = 0;
    for (size_t i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(reader->at[i]))
            return false;
        *unit = *unit * 16 + (gunichar)g_ascii_xdigit_value(reader->at[i]);
    }
    reader->at += 6;
    return true;
}

static bool translate_code_point(Reader *reader, GString *out) {
    gunichar code;
    gunichar low;
    if (!take_code_unit(reader, &code))
        return false;
    if (code >= 0xD800 && code < 0xDC00 && take_code_unit(reader, &low))
        code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    g_string_append_printf(out, "\\x{%x}", code);
    return true;
}

static bool translate_property(Reader *reader, GString *out, bool is_in_class) {
    static const char *const POSIX[] = {"Lower", "Upper", "ASCII", "Alpha", "Digit",  "Alnum", "Punct",
                                        "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"};
    bool is_negated = take(reader, "\\P{");
    if (!is_negated && !take(reader, "\\p{"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(POSIX); i++) {
        Reader ahead = *reader;
        if (take(&ahead, POSIX[i]) && take(&ahead, "}")) {
            g_autofree char *name = g_ascii_strdown(POSIX[i], -1);
            g_string_append_printf(out, is_in_class ? "[:%s%s:]" : "[[:%s%s:]]", is_negated ? "^" : "", name);
            *reader = ahead;
            return true;
        }
    }
    g_string_append(out, is_negated ? "\\P{" : "\\p{");
    take(reader, "Is");
    const char *close = memchr(reader->at, '}', (size_t)(reader->end - reader->at));
    copy(reader, out, (size_t)((close ? close + 1 : reader->end) - reader->at));
    return true;
}

static void translate_escape(Reader *reader, GString *out, bool is_in_class) {
    if (translate_code_point(reader, out) || translate_property(reader, out, is_in_class))
        return;
    if (!comes_next(reader, "\\Q")) {
        copy(reader, out, comes_next(reader, "\\c") ? 3 : 2);
        return;
    }
    while (reader->at < reader->end && !take(reader, "\\E"))
        copy(reader, out, 1);
    g_string_append(out, "\\E");
}

/* Whether an escape such as \d is at `at`. It cannot be an end of a range. */
static bool is_class_escape(const char *at, const char *end) {
    return end - at >= 2 && at[0] == '\\' && at[1] != 0 && strchr("dDsSwWhHvVpP", at[1]);
}

static void translate_member(Reader *reader, GString *out) {
    if (*reader->at == '\\') {
        bool is_class = is_class_escape(reader->at, reader->end);
        translate_escape(reader, out, true);
        if (is_class && take(reader, "-"))
            g_string_append(out, "\\-");
        return;
    }
    if (*reader->at == '-' ? is_class_escape(reader->at + 1, reader->end)
                           : *reader->at && strchr("[]^:.=", *reader->at))
        g_string_append_c(out, '\\');
    copy(reader, out, 1);
}

/* From after its opening bracket. An intersection becomes look-aheads, and inner classes become alternatives. */
static void translate_class(Reader *reader, GString *out, size_t depth) {
    bool is_negated = take(reader, "^");
    g_autoptr(GString) conditions = g_string_new(NULL);
    g_autoptr(GString) inner = g_string_new(NULL); /* each followed by | */
    g_autoptr(GString) members = g_string_new(NULL);
    const char *start = reader->at;
    for (bool is_closed = false; !is_closed;) {
        if (reader->at == reader->end) {
            g_string_append_c(out, '[');
            return;
        }
        is_closed = reader->at > start && take(reader, "]");
        if (is_closed && conditions->len + inner->len == 0) {
            g_string_append_printf(out, is_negated ? "[^%s]" : "[%s]", members->str);
            return;
        }
        if (is_closed || take(reader, "&&")) {
            if (members->len > 0)
                g_string_append_printf(inner, "[%s]|", members->str);
            if (inner->len > 0)
                g_string_append_printf(conditions, "(?=%.*s)", (int)inner->len - 1, inner->str);
            g_string_truncate(inner, 0);
            g_string_truncate(members, 0);
        } else if (depth < DEEPEST_CLASS && take(reader, "[")) {
            translate_class(reader, inner, depth + 1);
            g_string_append_c(inner, '|');
        } else {
            translate_member(reader, members);
        }
    }
    g_string_append_printf(out, is_negated ? "(?:(?!%s)(?s:.))" : "(?:%s(?s:.))", conditions->str);
}

/* PCRE2 always ignores case by Unicode's rules, and its U means something else. */
static void translate_flags(Reader *reader, GString *out) {
    g_string_append(out, "(?");
    for (; reader->at < reader->end && *reader->at && strchr("imsxudU-", *reader->at); reader->at++) {
        reader->wants_unicode_classes |= *reader->at == 'U';
        if (!strchr("udU", *reader->at))
            g_string_append_c(out, *reader->at);
    }
}

GString *java_regex_translate(const char *pattern, size_t length) {
    Reader reader = {pattern, pattern + length, false};
    GString *out = g_string_sized_new(length);
    while (reader.at < reader.end) {
        if (*reader.at == '\\')
            translate_escape(&reader, out, false);
        else if (take(&reader, "["))
            translate_class(&reader, out, 0);
        else if (take(&reader, "(?"))
            translate_flags(&reader, out);
        else
            copy(&reader, out, 1);
    }
    return reader.wants_unicode_classes ? g_string_prepend(out, "(*UCP)") : out;
}
