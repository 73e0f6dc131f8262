#include "function/json.h"

#include "column/format.h"
#include "column/parse.h"

#include <simde/x86/sse2.h>

/* The skip_*() functions return the end of what they pass, or NULL if it is malformed. */

static inline const char *skip_space(const char *at, const char *end) {
    while (at < end && UNLIKELY((unsigned char)*at <= ' '))
        at++;
    return at;
}

static inline const char *find_quote_or_escape(const char *at, const char *end) {
    for (; end - at >= 16; at += 16) {
        simde__m128i block = simde_mm_loadu_si128(at);
        int found = simde_mm_movemask_epi8(simde_mm_or_si128(simde_mm_cmpeq_epi8(block, simde_mm_set1_epi8('"')),
                                                             simde_mm_cmpeq_epi8(block, simde_mm_set1_epi8('\\'))));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
    while (at < end && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* From its opening quote. */
TEMPLATE const char *skip_string(const char *at, const char *end, bool *has_escape) {
    *has_escape = false;
    for (at++; (at = find_quote_or_escape(at, end)) < end; at += 2) {
        if (LIKELY(*at == '"'))
            return at + 1;
        *has_escape = true;
        size_t digits = end - at >= 2 && at[1] == 'u' ? 4 : 0;
        if ((size_t)(end - at) < 2 + digits)
            return NULL;
        for (size_t i = 0; i < digits; i++)
            if (!g_ascii_isxdigit(at[2 + i]))
                return NULL;
    }
    return NULL;
}

static inline const char *skip_digits(const char *at, const char *end) {
    const char *start = at;
    while (at < end && (unsigned char)(*at - '0') < 10)
        at++;
    return at > start ? at : NULL;
}

static inline const char *skip_number(const char *at, const char *end) {
    at += *at == '-';
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (at && at < end && *at == '.')
        at = skip_digits(at + 1, end);
    if (at && at < end && (*at | 0x20) == 'e')
        at = skip_digits(at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-')), end);
    return at;
}

static inline const char *skip_word(const char *at, const char *end, const char *word) {
    return text_starts_with((Text){at, (size_t)(end - at)}, text_of(word)) ? at + strlen(word) : NULL;
}

static const char *skip_collection(const char *at, const char *end, size_t depth);

TEMPLATE const char *skip_value(const char *at, const char *end, size_t depth) {
    if (at == end)
        return NULL;
    if (*at == '"')
        return skip_string(at, end, &(bool){false});
    if (*at <= '9')
        return skip_number(at, end);
    if (*at == '{' || *at == '[')
        return skip_collection(at, end, depth + 1);
    return *at == 't'   ? skip_word(at, end, "true")
           : *at == 'f' ? skip_word(at, end, "false")
                        : skip_word(at, end, "null");
}

TEMPLATE bool enter(JsonWalk *walk, Text json, char open) {
    const char *end = json.data + json.length;
    const char *at = skip_space(json.data, end);
    if (at == end || *at != open)
        return false;
    *walk = (JsonWalk){at + 1, end, open == '{' ? '}' : ']', .is_first = true};
    return true;
}

TEMPLATE bool step(JsonWalk *walk, size_t depth) {
    const char *end = walk->end;
    const char *at = skip_space(walk->at, end);
    if (at < end && *at == walk->close) {
        walk->at = at + 1;
        return false;
    }
    walk->is_malformed = true;
    if (!walk->is_first && (at == end || *at++ != ','))
        return false;
    at = skip_space(at, end);
    if (walk->close == '}') {
        const char *key_end = at < end && *at == '"' ? skip_string(at, end, &walk->key_has_escape) : NULL;
        if (!key_end)
            return false;
        walk->key = (Text){at + 1, (size_t)(key_end - at) - 2};
        if ((at = skip_space(key_end, end)) == end || *at != ':')
            return false;
        at = skip_space(at + 1, end);
    }
    if (!(walk->at = skip_value(at, end, depth)))
        return false;
    walk->value = (Text){at, (size_t)(walk->at - at)};
    walk->is_first = walk->is_malformed = false;
    return true;
}

static const char *skip_collection(const char *at, const char *end, size_t depth) {
    JsonWalk walk;
    if (depth > JSON_MAX_DEPTH || !enter(&walk, (Text){at, (size_t)(end - at)}, *at))
        return NULL;
    while (step(&walk, depth))
        continue;
    return walk.is_malformed ? NULL : walk.at;
}

bool json_enter(JsonWalk *walk, Text json, char open) {
    return enter(walk, json, open);
}

bool json_next(JsonWalk *walk) {
    return step(walk, 1);
}

bool json_first_value(Text text, Text *value) {
    const char *start = skip_space(text.data, text.data + text.length);
    const char *end = skip_value(start, text.data + text.length, 0);
    *value = (Text){start, end ? (size_t)(end - start) : 0};
    return end != NULL;
}

static const char ESCAPE_LETTERS[] = "bfnrt";
static const char ESCAPED[] = "\b\f\n\r\t";

static gunichar take_code_unit(Text *rest) {
    gunichar unit = 0;
    for (size_t i = 0; i < 4; i++)
        unit = unit * 16 + (gunichar)g_ascii_xdigit_value(rest->data[i]);
    *rest = text_from(*rest, 4);
    return unit;
}

/* Takes a character off the inside of a checked string. Half a surrogate pair is a question mark, as in Java. */
static gunichar take_character(Text *rest) {
    gunichar character = characters_next(rest);
    if (character != '\\' || rest->length == 0)
        return character;
    character = characters_next(rest);
    if (character != 'u') {
        const char *letter = character > 0 && character < 0x80 ? strchr(ESCAPE_LETTERS, (int)character) : NULL;
        return letter ? (gunichar)ESCAPED[letter - ESCAPE_LETTERS] : character;
    }
    character = take_code_unit(rest);
    if (character >> 10 == 0xD800 >> 10 && text_starts_with(*rest, text_of("\\u"))) {
        Text after = text_from(*rest, 2);
        gunichar low = take_code_unit(&after);
        if (low >> 10 == 0xDC00 >> 10) {
            *rest = after;
            return 0x10000 + ((character & 0x3FF) << 10) + (low & 0x3FF);
        }
    }
    return character >= 0xD800 && character < 0xE000 ? '?' : character;
}

static bool escaped_equals(Text key, Text name) {
    while (key.length > 0 && name.length > 0)
        if (take_character(&key) != characters_next(&name))
            return false;
    return key.length + name.length == 0;
}

TEMPLATE bool key_equals(const JsonWalk *walk, Text name) {
    return LIKELY(!walk->key_has_escape) ? text_equal(walk->key, name) : escaped_equals(walk->key, name);
}

bool json_key_equals(const JsonWalk *walk, Text name) {
    return key_equals(walk, name);
}

Text json_member(Text object, Text name) {
    Text found = {0};
    JsonWalk walk;
    if (!enter(&walk, object, '{'))
        return found;
    while (step(&walk, 1))
        if (key_equals(&walk, name))
            found = walk.value;
    return walk.is_malformed ? (Text){0} : found;
}

static void write_escaped(Writer *writer, gunichar character) {
    const char *named = character > 0 && character < ' ' ? strchr(ESCAPED, (int)character) : NULL;
    if (character < ' ' && !named) {
        writer_text(writer, text_of(character < 16 ? "\\u000" : "\\u001"));
        writer_byte(writer, "0123456789ABCDEF"[character % 16]);
        return;
    }
    if (named || character == '"' || character == '\\')
        writer_byte(writer, '\\');
    writer_character(writer, named ? (gunichar)ESCAPE_LETTERS[named - ESCAPED] : character);
}

/* Hive reads a number with a point or an exponent as a double, and prints that. */
static void write_number(Writer *writer, Text number) {
    double real;
    const char *end = number.data + number.length;
    char *out = writer_room(writer, FORMAT_SCALAR_BYTES);
    if (out && skip_digits(number.data + (number.data[0] == '-'), end) < end &&
        parse_double(number, &real) == PARSED_EXACT)
        writer_advance(writer, format_double(out, real));
    else
        writer_text(writer, number);
}

static void write_compact(Writer *writer, Text json) {
    const char *end = json.data + json.length;
    for (const char *at = json.data, *next; (at = skip_space(at, end)) < end; at = next) {
        bool has_escape = false;
        bool is_number = *at == '-' || g_ascii_isdigit(*at);
        next = *at == '"' ? skip_string(at, end, &has_escape) : is_number ? skip_number(at, end) : at + 1;
        Text token = {at, (size_t)(next - at)};
        if (is_number) {
            write_number(writer, token);
        } else if (has_escape) {
            writer_byte(writer, '"');
            for (Text rest = text_between(token, 1, token.length - 1); rest.length > 0;)
                write_escaped(writer, take_character(&rest));
            writer_byte(writer, '"');
        } else {
            writer_text(writer, token);
        }
    }
}

bool json_to_string(Text json, Value *value, Arena *arena, Error *error) {
    const char *end = json.data + json.length;
    bool is_string = json.data[0] == '"';
    Text rest = text_between(json, is_string, json.length - is_string);
    value->is_null = json.data[0] == 'n';
    value->text.data = rest.data;
    value->text.length = rest.length;
    if (is_string ? find_quote_or_escape(rest.data, end) == end - 1 : skip_digits(json.data, end) == end)
        return true;
    Writer writer = writer_start(arena, error);
    if (!is_string)
        write_compact(&writer, json);
    while (is_string && rest.length > 0)
        writer_character(&writer, take_character(&rest));
    return writer_finish(&writer, &value->text);
}
