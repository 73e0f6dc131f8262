#include "sql/cursor.h"
#include "sql/grammar.h"

#include <glib.h>

void parser_fail(Parser *parser, size_t position, const char *hint, const char *format, ...) {
    if (parser->has_failed)
        return;
    parser->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_record(parser->error, ERROR_GENERAL, "%s", message);
    error_at(parser->error, position);
    if (hint)
        error_record_hint(parser->error, "%s", hint);
}

void parser_fail_nesting(Parser *parser, size_t position) {
    parser_fail(parser, position, "Keep a part of it in a temporary table.",
                "the statement is nested more than %d levels deep", AST_MAX_DEPTH);
}

void parser_deepen(Parser *parser, size_t *depth, size_t child_depth, size_t position) {
    *depth = MAX(*depth, child_depth + 1);
    if (*depth > AST_MAX_DEPTH)
        parser_fail_nesting(parser, position);
}

void *parser_extend(Parser *parser, const void *items, size_t count, const void *item, size_t size) {
    char *extended = pool_extend(parser->pool, items, count, size);
    memcpy(extended + count * size, item, size);
    return extended;
}

bool parser_run(Parser *parser) {
    parser->statement = pool_new(parser->pool, AstStatement);
    scanner_open(parser);
    bool is_accepted = sql_yyparse(parser) == 0;
    scanner_close(parser);
    return is_accepted && !parser->has_failed;
}

static bool check_text(Parser *parser) {
    Text text = parser->text;
    if (text.length > SQL_MAX_STATEMENT_BYTES) {
        parser_fail(parser, 1, "Put the data in a file, and read that with FROM 'path' or LOAD DATA.",
                    "the statement is longer than %d MiB", SQL_MAX_STATEMENT_BYTES >> 20);
        return false;
    }
    const char *zero = text.length ? memchr(text.data, 0, text.length) : NULL;
    if (zero)
        parser_fail(parser, (size_t)(zero - text.data) + 1, "If the script is UTF-16, save it as UTF-8.",
                    "the statement holds a zero byte");
    return !zero;
}

static bool parse(Parser *parser) {
    int goal = parser->goal;
    if (!check_text(parser))
        return false;
    size_t body = cursor_skip_blanks(parser->text, 0);
    if (goal == TOKEN_GOAL_STATEMENT && command_starts(parser->text, body)) {
        parser->statement = pool_new(parser->pool, AstStatement);
        command_parse(parser, body);
        return !parser->has_failed;
    }
    if (parser_run(parser))
        return true;
    if (!parser->has_failed)
        diagnose_syntax(parser, goal);
    return false;
}

const AstStatement *sql_parse(Pool *pool, Text text, Error *error) {
    Parser parser = {.pool = pool, .text = text, .error = error, .goal = TOKEN_GOAL_STATEMENT};
    return parse(&parser) ? parser.statement : NULL;
}

const Type *sql_parse_type(Pool *pool, Text text, Error *error) {
    Parser parser = {.pool = pool, .text = text, .error = error, .goal = TOKEN_GOAL_TYPE};
    return parse(&parser) ? parser.type : NULL;
}

const AstExpression *sql_parse_expression(Pool *pool, Text text, Error *error) {
    Parser parser = {.pool = pool, .text = text, .error = error, .goal = TOKEN_GOAL_EXPRESSION};
    return parse(&parser) ? parser.expression : NULL;
}
