/* The parts of a URL, cut as java.net.URL cuts them: nothing is decoded, and odd characters are let through. */
#include "column/parse.h"
#include "function/characters.h"
#include "function/generators.h"

typedef enum Part { HOST, PATH, QUERY, REF, PROTOCOL, AUTHORITY, FILE_PART, USERINFO, NO_PART } Part;

/* A part that is absent has no `data`. */
typedef struct Url {
    Text parts[NO_PART + 1];
} Url;

static inline size_t find_byte(Text text, char byte) {
    const char *found = memchr(text.data, byte, text.length);
    return found ? (size_t)(found - text.data) : text.length;
}

/* Cuts `text` at the first `byte`, and returns what follows that. */
static inline Text cut_tail(Text *text, char byte) {
    size_t at = find_byte(*text, byte);
    Text tail = at < text->length ? text_from(*text, at + 1) : (Text){0};
    text->length = at;
    return tail;
}

static bool parse_authority(Text host, Url *url) {
    url->parts[AUTHORITY] = host;
    size_t at = find_byte(host, '@');
    if (at < host.length) {
        url->parts[USERINFO] = text_before(host, at);
        host = text_from(host, at + 1);
    }
    size_t end = text_starts_with(host, text_of("[")) ? find_byte(host, ']') + 1 : find_byte(host, ':');
    if (end > host.length || (end < host.length && host.data[end] != ':'))
        return false;
    url->parts[HOST] = text_before(host, end);
    for (end++; end < host.length; end++)
        if (!g_ascii_isdigit(host.data[end]))
            return false;
    return true;
}

/* Without two slashes, a word and a colon could as well be a host and its port. */
static bool needs_no_slashes(Text protocol) {
    static const char *const KNOWN[] = {"http", "https", "ftp", "file", "jar", "mailto"};
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++)
        if (protocol.length == strlen(KNOWN[i]) && g_ascii_strncasecmp(protocol.data, KNOWN[i], protocol.length) == 0)
            return true;
    return false;
}

static inline bool is_in_protocol(char byte) {
    return g_ascii_isalnum(byte) || byte == '+' || byte == '-' || byte == '.';
}

static bool parse_url(Text text, Url *url) {
    url->parts[AUTHORITY] = url->parts[USERINFO] = url->parts[NO_PART] = (Text){0};
    text = parse_trim(text);
    size_t colon = 0;
    while (colon < text.length && is_in_protocol(text.data[colon]))
        colon++;
    if (colon == text.length || text.data[colon] != ':' || !g_ascii_isalpha(text.data[0]))
        return false;
    url->parts[PROTOCOL] = text_before(text, colon);
    text = text_from(text, colon + 1);
    url->parts[REF] = cut_tail(&text, '#');
    const char *end = text.data + text.length;
    url->parts[QUERY] = cut_tail(&text, '?');
    url->parts[HOST] = text_before(text, 0);
    if (text_starts_with(text, text_of("//"))) {
        size_t slash = 2 + find_byte(text_from(text, 2), '/');
        if (!parse_authority(text_between(text, 2, slash), url))
            return false;
        text = text_from(text, slash);
    } else if (!needs_no_slashes(url->parts[PROTOCOL])) {
        return false;
    }
    url->parts[PATH] = text;
    url->parts[FILE_PART] = (Text){text.data, (size_t)(end - text.data)};
    return true;
}

static inline Part part_named(Text name) {
    static const char *const NAMES[] = {"HOST", "PATH", "QUERY", "REF", "PROTOCOL", "AUTHORITY", "FILE", "USERINFO"};
#pragma GCC unroll 8
    for (Part part = 0; part < NO_PART; part++)
        if (text_equal(name, text_of(NAMES[part])))
            return part;
    return NO_PART;
}

static Value query_value(const Url *url, Text key) {
    for (Text rest = url->parts[QUERY]; rest.data;) {
        Text pair = rest;
        rest = cut_tail(&pair, '&');
        if (pair.length > key.length && pair.data[key.length] == '=' && text_starts_with(pair, key))
            return (Value){.text = text_from(pair, key.length + 1)};
    }
    return VALUE_NULL;
}

static inline bool part_value(const Url *url, Part part, Value *value, Arena *arena, Error *error) {
    Text text = url->parts[part];
    *value = (Value){.text = text, .is_null = !text.data};
    if (part != PROTOCOL)
        return true;
    char *lower = arena_bytes(arena, text.length, error);
    for (size_t at = 0; lower && at < text.length; at++)
        lower[at] = g_ascii_tolower(text.data[at]);
    value->text.data = lower;
    return lower != NULL;
}

ROW_KERNEL(url_part) {
    Url url;
    if (!parse_url(arguments[0].texts[row], &url))
        return kernel_null(value);
    Part part = part_named(arguments[1].texts[row]);
    if (call->binding->count < 3)
        return part_value(&url, part, value, arena, error);
    *value = part == QUERY ? query_value(&url, arguments[2].texts[row]) : VALUE_NULL;
    return true;
}

static TABLE_KERNEL(url_tuple) {
    if (!generators_allocate(call, rows, 1, result, arena, error))
        return false;
    const Text keyed = text_of("QUERY:");
    for (size_t row = 0; row < rows; row++) {
        Url url;
        if (vector_is_null(arguments, row) || !parse_url(vector_text(arguments, row), &url))
            continue;
        for (size_t i = 1; i < call->binding->count; i++) {
            Text name = vector_is_null(&arguments[i], row) ? (Text){0} : vector_text(&arguments[i], row);
            Value value;
            if (text_starts_with(name, keyed))
                value = query_value(&url, text_from(name, keyed.length));
            else if (!part_value(&url, part_named(name), &value, arena, error))
                return false;
            vector_set(&result->columns[i - 1], row, value);
        }
    }
    return true;
}

static const Function ROWS[] = {
    {"parse_url", FUNCTION_SCALAR, 0, 2, 3, SIGNATURE("s", TYPE_STRING, url_part), "parse_url(url, part [, key])",
     "The URL's HOST, PATH, QUERY, REF, PROTOCOL, AUTHORITY, FILE or USERINFO, named in capitals. With a key, that "
     "key's value in the QUERY. Nothing is decoded. NULL if it is absent, or the text is not a URL."},
    {"parse_url_tuple", FUNCTION_TABLE, 0, 2, ANY_NUMBER, generators_bind_tuple, &(TableKernel *const){url_tuple},
     "parse_url_tuple(url, part, ...)",
     "One row with several parts, in the columns c0, c1 and so on. QUERY:key is a key's value."},
};

FUNCTION_FAMILY(URL_FUNCTIONS, "URLs", ROWS);
