/* Cuts a script at the semicolons that lie outside strings, backticks and comments. */
#include "sql/cursor.h"
#include "sql/parser.h"

#include <glib.h>

/* As command_skip(), for any other statement. */
static size_t skip_statement(Text script, size_t offset, size_t *end) {
    while (offset < script.length && script.data[offset] != ';') {
        char byte = script.data[offset];
        if (byte == '\'' || byte == '"' || byte == '`')
            offset = cursor_skip_quoted(script, offset);
        else if (cursor_sees(script, offset, "/*"))
            offset = CURSOR_UNCLOSED;
        else
            offset = g_ascii_isalnum(byte) ? cursor_skip_word(script, offset) : offset + 1;
        *end = MIN(offset, script.length);
        offset = cursor_skip_blanks(script, *end);
    }
    return offset;
}

bool sql_split(Text script, size_t offset, SqlPiece *piece) {
    for (;; offset = piece->body + 1) {
        piece->start = cursor_skip_spaces(script, offset);
        piece->body = cursor_skip_blanks(script, piece->start);
        if (piece->body >= script.length)
            return false;
        if (script.data[piece->body] != ';')
            break;
    }
    size_t stop = command_starts(script, piece->body) ? command_skip(script, piece->body, &piece->end)
                                                      : skip_statement(script, piece->body, &piece->end);
    piece->is_terminated = stop < script.length;
    piece->next = stop + piece->is_terminated;
    return true;
}

bool sql_is_complete(Text script) {
    SqlPiece piece = {.is_terminated = true};
    while (piece.is_terminated && sql_split(script, piece.next, &piece))
        continue;
    return piece.is_terminated;
}
