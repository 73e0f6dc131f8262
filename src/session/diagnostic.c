#include "session/diagnostic.h"

#include <glib.h>

/* How many bytes of a long line are shown on each side of the place. */
enum { SHOWN_BYTES = 100 };

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

/* Returns the number of terminal cells taken. */
static size_t append_printable(GString *out, const char *start, const char *end) {
    g_autofree char *valid = g_utf8_make_valid(start, end - start);
    size_t cells = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at);
        g_string_append_unichar(out, character);
        cells += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return cells;
}

static void append_line(GString *out, const char *line, const char *place, const char *limit) {
    const char *start = place - MIN(place - line, SHOWN_BYTES);
    while (start < place && is_continuation(*start))
        start++;
    const char *end = place;
    while (end < limit && !is_line_end(*end) && end - place < SHOWN_BYTES)
        end++;
    while (end > place && end < limit && is_continuation(*end))
        end--;
    const char *margin = start > line ? "  ..." : "  ";
    g_string_append(out, margin);
    size_t cells = strlen(margin) + append_printable(out, start, place);
    append_printable(out, place, end);
    g_string_append_printf(out, "%s\n%*s^\n", end < limit && !is_line_end(*end) ? "..." : "", (int)cells, "");
}

static void append_placed(GString *out, const char *message, Place place) {
    const char *limit = place.script.data + place.script.length;
    const char *target = place.script.data + MIN(place.offset, place.script.length);
    const char *line = place.script.data;
    size_t line_number = 1, column = 1;
    for (const char *at = line; at < target; at++) {
        column += !is_continuation(*at);
        if (*at == '\n' || (*at == '\r' && (at + 1 == limit || at[1] != '\n'))) {
            line = at + 1;
            line_number++;
            column = 1;
        }
    }
    g_string_append_printf(out, "%s:%zu:%zu: error: %s\n", place.name, line_number, column, message);
    if (place.is_exact)
        append_line(out, line, target, limit);
}

char *diagnostic_render(const Error *error, Place place) {
    GString *out = g_string_new("");
    if (place.name)
        append_placed(out, error->message, place);
    else
        g_string_append_printf(out, "error: %s\n", error->message);
    if (*error->hint)
        g_string_append_printf(out, "%s\n", error->hint);
    return g_string_free(out, false);
}
