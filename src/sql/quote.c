/* Names and strings back to SQL. */
#include "sql/build.h"
#include "sql/cursor.h"

#include <glib.h>

const char *sql_quote_name(Pool *pool, const char *name) {
    Text text = text_of(name);
    if ((g_ascii_isalpha(name[0]) || name[0] == '_') && cursor_skip_word(text, 0) == text.length &&
        !token_find_keyword(text) && !build_is_bare_function(name))
        return name;
    g_auto(GStrv) parts = g_strsplit(name, "`", -1);
    g_autofree char *doubled = g_strjoinv("``", parts);
    return pool_printf(pool, "`%s`", doubled);
}

const char *sql_quote_string(Pool *pool, Text text) {
    static const char SPECIAL[] = "'\\\t\n\r";
    static const char LETTERS[] = "'\\tnr";
    GString *quoted = g_string_new("'");
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        const char *special = byte ? strchr(SPECIAL, byte) : NULL;
        if (special)
            g_string_append_printf(quoted, "\\%c", LETTERS[special - SPECIAL]);
        else if (g_ascii_iscntrl(byte))
            g_string_append_printf(quoted, "\\%03o", (unsigned)byte);
        else if (byte == '{' && i > 0 && text.data[i - 1] == '$')
            g_string_append(quoted, "\\{");
        else
            g_string_append_c(quoted, byte);
    }
    return pool_adopt(pool, g_string_free(g_string_append_c(quoted, '\''), false), g_free);
}
