#include "sql/cursor.h"

#include <glib.h>

bool cursor_sees(Text text, size_t offset, const char *prefix) {
    size_t length = strlen(prefix);
    return offset + length <= text.length && memcmp(text.data + offset, prefix, length) == 0;
}

bool cursor_sees_word(Text text, size_t offset, const char *words) {
    size_t length = cursor_skip_word(text, offset) - offset;
    while (length > 0 && *words) {
        size_t word_length = strcspn(words, " ");
        if (word_length == length && g_ascii_strncasecmp(text.data + offset, words, length) == 0)
            return true;
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

/* Text pasted from a web page or joined from several files holds no-break spaces, ideographic spaces and BOMs. */
size_t cursor_skip_spaces(Text text, size_t offset) {
    for (;;) {
        char byte = cursor_peek(text, offset);
        if (g_ascii_isspace(byte))
            offset++;
        else if (byte == '\xc2' && cursor_sees(text, offset, "\xc2\xa0"))
            offset += 2;
        else if ((byte & 0x80) && (cursor_sees(text, offset, "\u3000") || cursor_sees(text, offset, "\ufeff")))
            offset += 3;
        else
            return offset;
    }
}

size_t cursor_skip_line(Text text, size_t offset) {
    while (offset < text.length && text.data[offset] != '\n' && text.data[offset] != '\r')
        offset++;
    return offset;
}

size_t cursor_skip_blanks(Text text, size_t offset) {
    for (;;) {
        offset = cursor_skip_spaces(text, offset);
        if (cursor_sees(text, offset, "--")) {
            offset = cursor_skip_line(text, offset);
            continue;
        }
        const char *close =
            cursor_sees(text, offset, "/*") ? memmem(text.data + offset + 2, text.length - offset - 2, "*/", 2) : NULL;
        if (!close)
            return offset;
        offset = (size_t)(close - text.data) + 2;
    }
}

size_t cursor_skip_word(Text text, size_t offset) {
    while (g_ascii_isalnum(cursor_peek(text, offset)) || cursor_peek(text, offset) == '_')
        offset++;
    return offset;
}

size_t cursor_skip_quoted(Text text, size_t offset) {
    char quote = text.data[offset];
    for (offset++; offset < text.length; offset++) {
        if (text.data[offset] == quote)
            return offset + 1;
        offset += text.data[offset] == '\\' && quote != '`';
    }
    return CURSOR_UNCLOSED;
}
