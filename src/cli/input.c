#include "cli/input.h"

#include "cli/editor.h"
#include "cli/interrupt.h"
#include "sql/parse.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 20 };

struct Input {
    Skep *skep;
    Editor *editor; /* NULL for a pipe */
    GString *sql;
    GString *pending; /* read from the pipe, and not yet handed over */
    size_t line_count;
    bool has_ended;
};

Input *input_open(Skep *skep, bool is_interactive) {
    Input *input = g_new(Input, 1);
    *input = (Input){skep, is_interactive ? editor_open(skep) : NULL, g_string_new(NULL), g_string_new(NULL), 0, false};
    return input;
}

void input_close(Input *input) {
    g_clear_pointer(&input->editor, editor_close);
    g_string_free(input->sql, true);
    g_string_free(input->pending, true);
    g_free(input);
}

static Text text_in(const GString *string) {
    return (Text){string->str, string->len};
}

/* People leave with these words, and do not think of the semicolon. */
static bool is_farewell(const char *line) {
    g_autofree char *word = g_strstrip(g_ascii_strdown(line, -1));
    return strcmp(word, "quit") == 0 || strcmp(word, "exit") == 0;
}

static bool read_prompt(Input *input) {
    const char *database = skep_database(input->skep);
    g_autofree char *first =
        strcmp(database, "default") == 0 ? g_strdup("skep> ") : g_strdup_printf("skep (%s)> ", database);
    g_autofree char *further = g_strdup_printf("%*s", (int)g_utf8_strlen(first, -1), "> ");
    for (;;) {
        interrupt_take();
        const char *line = editor_read(input->editor, input->sql->len == 0 ? first : further);
        if (!line) {
            fputc('\n', stderr);
            if (!interrupt_take())
                return false;
            g_string_truncate(input->sql, 0);
            continue;
        }
        if (input->sql->len == 0 && is_farewell(line))
            return false;
        g_string_append(input->sql, line);
        if (!sql_is_complete(text_in(input->sql)))
            continue;
        SqlPiece piece;
        if (sql_split(text_in(input->sql), 0, &piece))
            break;
        /* Comments alone are dropped, but for those such as @chart, which speak of the next statement. */
        if (!strchr(input->sql->str, '@'))
            g_string_truncate(input->sql, 0);
    }
    editor_remember(input->editor, g_strchomp(input->sql->str));
    return true;
}

/* How much of the pending text can run. A statement that is too long is handed over, to be refused. */
static size_t count_ready(const Input *input) {
    size_t ready = 0;
    SqlPiece piece;
    while (sql_split(text_in(input->pending), ready, &piece) && piece.is_terminated)
        ready = piece.next;
    return input->has_ended || input->pending->len - ready > SQL_MAX_STATEMENT_BYTES ? input->pending->len : ready;
}

static bool read_more(Input *input, Error *error) {
    GString *pending = input->pending;
    size_t old_length = pending->len;
    g_string_set_size(pending, old_length + READ_BYTES);
    ssize_t length = read(STDIN_FILENO, pending->str + old_length, READ_BYTES);
    g_string_truncate(pending, old_length + (size_t)MAX(length, 0));
    input->has_ended = length == 0;
    if (interrupt_take())
        return error_set_kind(error, ERROR_CANCELLED, "cancelled");
    if (length < 0 && errno != EINTR)
        return error_system(error, "cannot read standard input");
    return strlen(pending->str + old_length) == pending->len - old_length ||
           error_set(error, "standard input holds a zero byte") || error_hint(error, "Give SQL as UTF-8 text.");
}

static bool read_pipe(Input *input, Error *error) {
    GString *pending = input->pending;
    size_t ready = 0;
    while (ready == 0 && !input->has_ended) {
        size_t old_length = pending->len;
        if (!read_more(input, error))
            return false;
        if (input->has_ended || pending->len > SQL_MAX_STATEMENT_BYTES || strchr(pending->str + old_length, ';'))
            ready = count_ready(input);
    }
    if (ready == 0)
        return true;
    memset(g_string_set_size(input->sql, input->line_count)->str, '\n', input->line_count);
    g_string_append_len(input->sql, pending->str, (gssize)ready);
    for (size_t i = 0; i < ready; i++)
        input->line_count += pending->str[i] == '\n';
    g_string_erase(pending, 0, (gssize)ready);
    return true;
}

bool input_read(Input *input, const char **sql, Error *error) {
    g_string_truncate(input->sql, 0);
    bool ok = input->editor || read_pipe(input, error);
    *sql = (input->editor ? read_prompt(input) : input->sql->len > 0) ? input->sql->str : NULL;
    return ok;
}
