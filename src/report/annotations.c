#include "report/annotations.h"

#include "sql/cursor.h"

#include <glib.h>

static bool add_chart(Annotations *annotations, Text text, Pool *pool, Error *error) {
    if (annotations->chart_count == ANNOTATIONS_MAX_CHARTS)
        return error_set(error, "a query can have at most %d @chart comments", ANNOTATIONS_MAX_CHARTS);
    Chart chart;
    if (!chart_parse(&chart, text, pool, error))
        return false;
    pool_append(pool, annotations->charts, annotations->chart_count, chart);
    return true;
}

static const char *read_phrase(Text text, Pool *pool) {
    return chart_unquote(text_of(g_strchug(pool_copy(pool, text.data, text.length))), pool);
}

/* `comment` is without its dashes and the spaces around it. */
static bool read_comment(Annotations *annotations, Text comment, GString *caption, Pool *pool, Error *error) {
    if (cursor_sees(comment, 0, "@")) {
        size_t end = cursor_skip_word(comment, 1);
        Text rest = {comment.data + end, comment.length - end};
        if (cursor_sees_word(comment, 1, "chart"))
            return add_chart(annotations, rest, pool, error);
        if (cursor_sees_word(comment, 1, "title"))
            annotations->title = read_phrase(rest, pool);
        else if (cursor_sees_word(comment, 1, "heading"))
            annotations->heading = read_phrase(rest, pool);
    } else {
        g_string_append_c(g_string_append_len(caption, comment.data, (gssize)comment.length), ' ');
    }
    return true;
}

static bool holds_empty_line(Text text, size_t start, size_t end) {
    size_t next_line = start + (cursor_sees(text, start, "\r\n") ? 2 : 1);
    return next_line < end && cursor_skip_line((Text){text.data, end}, next_line) < end;
}

bool annotations_parse(Annotations *annotations, const char *statement, Pool *pool, Error *error) {
    Text text = text_of(statement);
    size_t body = cursor_skip_blanks(text, 0);
    *annotations = (Annotations){.sql = pool_string(pool, statement + body)};
    g_autoptr(GString) caption = g_string_new(NULL);
    for (size_t offset = cursor_skip_spaces(text, 0); offset < body;) {
        size_t end;
        if (cursor_sees(text, offset, "--")) {
            end = cursor_skip_line(text, offset);
            g_autofree char *comment = g_strstrip(g_strndup(statement + offset + 2, end - offset - 2));
            if (!read_comment(annotations, text_of(comment), caption, pool, error))
                return false;
        } else {
            end = (size_t)(strstr(statement + offset + 2, "*/") + 2 - statement);
        }
        offset = cursor_skip_spaces(text, end);
        if (holds_empty_line(text, end, offset))
            g_string_truncate(caption, 0);
    }
    annotations->caption = annotations->chart_count > 0 ? pool_string(pool, g_strstrip(caption->str)) : "";
    return true;
}
