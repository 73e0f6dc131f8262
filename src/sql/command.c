/* The statements that Hive's shell reads itself. What follows their first word is not SQL: it may hold a glob that
 * looks like the start of a comment, or a lone apostrophe. */
#include "sql/cursor.h"
#include "sql/parser.h"

#include <glib.h>

static size_t next_word(Text text, size_t offset) {
    return cursor_skip_spaces(text, cursor_skip_word(text, offset));
}

/* AST_QUERY if it is not a command. */
static AstStatementKind kind_at(Text text, size_t offset) {
    static const struct {
        const char *word;
        AstStatementKind kind;
    } COMMANDS[] = {{"set", AST_SET}, {"reset", AST_RESET}, {"source", AST_SOURCE}, {"dfs", AST_DFS}};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (cursor_sees_word(text, offset, COMMANDS[i].word))
            return COMMANDS[i].kind;
    if (cursor_sees_word(text, offset, "add list delete") &&
        cursor_sees_word(text, next_word(text, offset), "jar jars file files archive archives"))
        return AST_RESOURCE;
    return cursor_peek(text, offset) == '!' ? AST_SHELL : AST_QUERY;
}

bool command_starts(Text text, size_t offset) {
    return kind_at(text, offset) != AST_QUERY;
}

/* `offset` is past the command's first byte. `--all` is an option, and not a comment, unless it starts a line. */
static bool sees_comment(Text text, size_t offset, AstStatementKind kind) {
    if (!cursor_sees(text, offset, "--") || !g_ascii_isspace(text.data[offset - 1]))
        return false;
    return (kind != AST_SHELL && kind != AST_DFS) || text.data[offset - 1] == '\n';
}

/* A quote counts only at the start of a word, and if it is closed. `*unclosed` remembers the kinds that are not. */
static size_t skip_item(Text text, size_t offset, unsigned *unclosed) {
    char byte = text.data[offset];
    unsigned quote = byte == '\'' ? 1 : byte == '"' ? 2 : 0;
    if (!(quote & ~*unclosed) || g_ascii_isalnum(text.data[offset - 1]))
        return offset + 1 + cursor_sees(text, offset, "\\;");
    size_t end = cursor_skip_quoted(text, offset);
    if (end != CURSOR_UNCLOSED)
        return end;
    *unclosed |= quote;
    return offset + 1;
}

/* As command_skip(). If `kept` is given, it receives the command without its comments. */
static size_t walk(Text text, size_t offset, size_t *end, GString *kept) {
    AstStatementKind kind = kind_at(text, offset);
    unsigned unclosed = 0;
    for (size_t first = offset; offset < text.length && text.data[offset] != ';';) {
        if (offset > first && sees_comment(text, offset, kind)) {
            offset = cursor_skip_line(text, offset);
            continue;
        }
        size_t next = skip_item(text, offset, &unclosed);
        size_t escape = cursor_sees(text, offset, "\\;");
        if (kept)
            g_string_append_len(kept, text.data + offset + escape, (gssize)(next - offset - escape));
        if (!g_ascii_isspace(text.data[offset]))
            *end = next;
        offset = next;
    }
    return offset;
}

size_t command_skip(Text text, size_t offset, size_t *end) {
    return walk(text, offset, end, NULL);
}

static char *unquote(char *text) {
    size_t length = strlen(text);
    if (length < 2 || (text[0] != '\'' && text[0] != '"') || text[length - 1] != text[0])
        return text;
    text[length - 1] = 0;
    return text + 1;
}

static void parse_setting(Parser *parser, char *setting) {
    AstStatement *statement = parser->statement;
    char *sign = strchr(setting, '=');
    if (sign) {
        *sign = 0;
        statement->text = g_strstrip(sign + 1);
    }
    g_strchomp(setting);
    if (sign ? !*setting || strpbrk(setting, "\r\n") : strpbrk(setting, " \t\r\n") != NULL)
        parser_fail(parser, statement->position, "Write SET key=value, and end it with a semicolon.",
                    "SET needs one key before its =");
    statement->key = *setting && strcmp(setting, "-v") != 0 ? setting : NULL;
}

/* Were the next statement taken for part of the value, it would silently not run. */
static void check_semicolon(Parser *parser, const char *command) {
    Text text = text_of(command);
    const char *sign = strchr(command, '=');
    bool holds_query =
        sign && cursor_sees_word(text, cursor_skip_spaces(text, (size_t)(sign - command) + 1), "select with");
    size_t line_end = cursor_skip_line(text, 0);
    size_t line = cursor_skip_spaces(text, line_end);
    if (!holds_query && !memchr(command, '(', line_end) && (!sign || sign + 1 < command + line_end) &&
        cursor_sees_word(text, line, "set select insert create drop alter use load with show describe add source"))
        parser_fail(parser, parser->statement->position, "End it with a semicolon.",
                    "this statement runs on into the one on the next line");
}

void command_parse(Parser *parser, size_t offset) {
    Text text = parser->text;
    AstStatement *statement = parser->statement;
    statement->kind = kind_at(text, offset);
    statement->position = offset + 1;

    size_t end = offset;
    GString *kept = g_string_new(NULL);
    size_t stop = walk(text, offset, &end, kept);
    char *command = g_strchomp(pool_adopt(parser->pool, g_string_free(kept, false), g_free));
    if (stop < text.length && cursor_skip_blanks(text, stop + 1) < text.length)
        parser_fail(parser, stop + 1, NULL, "more than one statement");
    if (!g_utf8_validate(command, -1, NULL))
        parser_fail(parser, statement->position, "Save the script as UTF-8.", "this statement is not UTF-8");
    check_semicolon(parser, command);

    size_t skipped = statement->kind == AST_SHELL ? 1 : next_word(text_of(command), 0);
    char *rest = command + skipped;
    if (statement->kind == AST_SET) {
        parse_setting(parser, rest);
    } else if (statement->kind == AST_RESET) {
        statement->key = *rest ? rest : NULL;
    } else if (statement->kind == AST_SOURCE) {
        statement->path = unquote(rest);
        statement->path_position = statement->position + skipped;
        if (!*statement->path)
            parser_fail(parser, statement->position, "Write SOURCE path/to/script.sql.", "SOURCE needs a file");
    } else {
        statement->text = statement->kind == AST_RESOURCE ? command : g_strchug(rest);
    }
}
