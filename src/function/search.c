/* Finding and replacing plain text in strings, and LIKE. */
#include "function/kernel.h"
#include "function/writer.h"

static inline int64_t position_of(Text text, size_t start, Text part) {
    size_t found = text_find(text, start, part);
    return found == NOT_FOUND ? 0 : (int64_t)characters_count(text_before(text, found)) + 1;
}

MAP_KERNEL(instr, integers, position_of(arguments[0].texts[row], 0, arguments[1].texts[row]))

ROW_KERNEL(locate) {
    if (vector_is_null(&arguments[0], row) || vector_is_null(&arguments[1], row))
        return kernel_null(value);
    Text text = arguments[1].texts[row];
    int64_t from = 1;
    if (call->binding->count > 2)
        from = vector_is_null(&arguments[2], row) ? 0 : arguments[2].integers[row];
    if (from < 1)
        return true;
    size_t start = characters_skip(text, (size_t)from - 1);
    value->integer = position_of(text, start, arguments[0].texts[row]);
    if (value->integer < from)
        value->integer = 0;
    return true;
}

static int64_t position_in_list(Text item, Text list) {
    int64_t position = 1;
    for (size_t start = 0;; position++) {
        size_t comma = text_find(list, start, text_of(","));
        if (text_equal(text_between(list, start, MIN(comma, list.length)), item))
            return position;
        if (comma == NOT_FOUND)
            return 0;
        start = comma + 1;
    }
}

MAP_KERNEL(find_in_set, integers, position_in_list(arguments[0].texts[row], arguments[1].texts[row]))

/* As Hive does, this lets delimiters overlap. */
static Text cut_at_delimiter(Text text, Text delimiter, int64_t count) {
    if (count == 0 || delimiter.length == 0)
        return text_before(text, 0);
    if (count > 0) {
        for (size_t at = 0; (at = text_find(text, at, delimiter)) != NOT_FOUND; at++)
            if (--count == 0)
                return text_before(text, at);
        return text;
    }
    /* Finding a delimiter from the right takes two passes from the left, which keeps the search linear. */
    for (size_t at = 0; (at = text_find(text, at, delimiter)) != NOT_FOUND; at++)
        count++;
    for (size_t at = 0; count >= 0; at++) {
        at = text_find(text, at, delimiter);
        if (count-- == 0)
            return text_from(text, at + delimiter.length);
    }
    return text;
}

ROW_KERNEL(substring_index) {
    if (!characters_require_short(arguments[1].texts[row], "the delimiter of substring_index()", error))
        return false;
    value->text = cut_at_delimiter(arguments[0].texts[row], arguments[1].texts[row], arguments[2].integers[row]);
    return true;
}

ROW_KERNEL(replace) {
    Text text = arguments[0].texts[row];
    Text old = arguments[1].texts[row];
    size_t found = text_find(text, 0, old);
    value->text = text;
    if (found == NOT_FOUND)
        return true;
    Writer writer = writer_start(arena, error);
    size_t copied = 0;
    while (found != NOT_FOUND) {
        writer_text(&writer, text_between(text, copied, found));
        writer_text(&writer, arguments[2].texts[row]);
        copied = found + old.length;
        if (copied == text.length && old.length == 0)
            break;
        found = old.length > 0 ? text_find(text, copied, old) : character_end(text, copied);
    }
    writer_text(&writer, text_from(text, copied));
    return writer_finish(&writer, &value->text);
}

/* What lies between two % signs, with each _ as a byte that UTF-8 never uses. */
typedef struct Piece {
    Text text;
    bool has_wildcard;
} Piece;

typedef struct Like {
    Piece *pieces;
    size_t count; /* 1 + the number of % signs */
} Like;

static const char ANY_CHARACTER = '\xFF';

static bool like_compile(Text pattern, Like *like, Arena *arena, Error *error) {
    size_t most = 1;
    for (size_t at = 0; at < pattern.length; at++)
        most += pattern.data[at] == '%';
    Piece *piece = arena_allocate(arena, most * sizeof *piece + pattern.length, error);
    if (!piece)
        return false;
    like->pieces = piece;
    char *out = (char *)(piece + most);
    *piece = (Piece){{out, 0}, false};
    for (size_t at = 0; at < pattern.length; at++) {
        char byte = pattern.data[at];
        if (byte == '%') {
            *++piece = (Piece){{out, 0}, false};
            continue;
        }
        if (byte == '\\' && at + 1 < pattern.length && (pattern.data[at + 1] == '%' || pattern.data[at + 1] == '_')) {
            byte = pattern.data[++at];
        } else if (byte == '_') {
            byte = ANY_CHARACTER;
            piece->has_wildcard = true;
        }
        *out++ = byte;
        piece->text.length++;
    }
    like->count = (size_t)(piece - like->pieces) + 1;
    for (size_t i = 1; i + 1 < like->count; i++)
        if (like->pieces[i].has_wildcard &&
            !characters_require_short(like->pieces[i].text, "a part of a LIKE pattern that has _ between two %", error))
            return false;
    return true;
}

/* The end of the piece if it matches at `at`, else NOT_FOUND. */
static inline size_t piece_match(const Piece *piece, Text text, size_t at) {
    if (!piece->has_wildcard)
        return text_starts_with(text_from(text, at), piece->text) ? at + piece->text.length : NOT_FOUND;
    for (size_t i = 0; i < piece->text.length; i++) {
        char wanted = piece->text.data[i];
        if (at == text.length || (wanted != ANY_CHARACTER && wanted != text.data[at]))
            return NOT_FOUND;
        at = wanted == ANY_CHARACTER ? character_end(text, at) : at + 1;
    }
    return at;
}

/* The end of the first match at or after `at`, else NOT_FOUND. */
static inline size_t piece_find(const Piece *piece, Text text, size_t at) {
    if (!piece->has_wildcard) {
        at = text_find(text, at, piece->text);
        return at == NOT_FOUND ? at : at + piece->text.length;
    }
    Text lead = text_before(piece->text, text_find(piece->text, 0, (Text){&ANY_CHARACTER, 1}));
    for (; at < text.length && (at = text_find(text, at, lead)) != NOT_FOUND; at = character_end(text, at)) {
        size_t end = piece_match(piece, text, at);
        if (end != NOT_FOUND)
            return end;
    }
    return NOT_FOUND;
}

/* The earliest match of each inner piece leaves the most room for the rest, so nothing is tried twice. */
static inline bool like_match(Like like, Text text) {
    size_t at = piece_match(like.pieces, text, 0);
    if (like.count == 1)
        return at == text.length;
    for (size_t i = 1; at != NOT_FOUND && i + 1 < like.count; i++)
        at = piece_find(&like.pieces[i], text, at);
    if (at == NOT_FOUND)
        return false;
    const Piece *last = &like.pieces[like.count - 1];
    text = text_from(text, at);
    if (!last->has_wildcard)
        return text_ends_with(text, last->text);
    at = characters_skip_back(text, characters_count(last->text));
    return at != NOT_FOUND && piece_match(last, text, at) != NOT_FOUND;
}

static void like_match_all(Like like, const Text *texts, size_t rows, int64_t *restrict matches) {
    const Piece *pieces = like.pieces;
    if (like.count == 3 && pieces[0].text.length + pieces[2].text.length == 0 && !pieces[1].has_wildcard)
        for (size_t row = 0; row < rows; row++)
            matches[row] = text_find(texts[row], 0, pieces[1].text) != NOT_FOUND;
    else if (like.count == 2 && pieces[1].text.length == 0 && !pieces[0].has_wildcard)
        for (size_t row = 0; row < rows; row++)
            matches[row] = text_starts_with(texts[row], pieces[0].text);
    else
        for (size_t row = 0; row < rows; row++)
            matches[row] = like_match(like, texts[row]);
}

static KERNEL(like) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    const Text *patterns = arguments[1].texts;
    for (size_t first = 0, end; first < rows; first = end) {
        end = arguments[1].is_constant ? rows : first + 1;
        while (end < rows && text_equal(patterns[end], patterns[first]))
            end++;
        Like compiled;
        if (!like_compile(patterns[first], &compiled, arena, error))
            return false;
        like_match_all(compiled, arguments[0].texts + first, end - first, result->integers + first);
    }
    return true;
}

static const Function ROWS[] = {
    {"like", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_BOOLEAN, like), "text LIKE pattern",
     "Whether the whole text matches, where % is any characters and _ is one. A backslash before either makes it "
     "plain."},
    {"instr", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_INT, instr), "instr(text, part)",
     "The position of the part's first occurrence, counted from 1, or 0."},
    {"locate", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, 3, SIGNATURE("ssi", TYPE_INT, locate),
     "locate(part, text [, start])",
     "The position of the part's first occurrence from start on, counted from 1, or 0."},
    {"find_in_set", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_INT, find_in_set), "find_in_set(item, list)",
     "The item's place in a comma-separated list, counted from 1, or 0."},
    {"substring_index", FUNCTION_SCALAR, 0, 3, 3, SIGNATURE("ssi", TYPE_STRING, substring_index),
     "substring_index(text, delimiter, n)",
     "What comes before the nth delimiter or, if n is negative, after the nth from the end."},
    {"replace", FUNCTION_SCALAR, 0, 3, 3, SIGNATURE("s", TYPE_STRING, replace), "replace(text, old, new)",
     "The text with each occurrence of old replaced."},
};

FUNCTION_FAMILY(SEARCH_FUNCTIONS, "Searching in strings", ROWS);
