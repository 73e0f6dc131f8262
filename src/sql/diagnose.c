/* Turns a failed parse into a message that says what to change.
 *
 * The slip often lies a word or two before the token that the grammar rejects: in `SELECT a form t`, `form` passes for
 * an alias. So small repairs are tried on the latest tokens, and one is proposed if the text then parses further. */
#include "base/suggest.h"
#include "sql/cursor.h"
#include "sql/grammar.h"

#include <glib.h>

enum {
    MAX_LISTED = 18,
    MAX_SHOWN_BYTES = 40,
    /* Each repair costs a parse. */
    MAX_REPAIRS = 32,
    MAX_REPAIRED_BYTES = 1 << 18,
};

#define PARSED_WHOLE SIZE_MAX

typedef struct Diagnosis {
    const Parser *parser;
    int goal;
    Token rejected;
    size_t repairs_left;
} Diagnosis;

static bool report(const Diagnosis *diagnosis, Span span, const char *message, const char *hint) {
    Error *error = diagnosis->parser->error;
    error_record(error, ERROR_GENERAL, "syntax error: %s", message);
    error_at(error, span_position(span));
    if (hint)
        error_record_hint(error, "%s", hint);
    return true;
}

static const char *show(const Parser *parser, Span span) {
    Text text = parser_text(parser, span);
    size_t length = MIN(cursor_skip_line(text, 0), MAX_SHOWN_BYTES);
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)length);
    const char *quote = strchr("'\"`", text.data[0]) ? "" : "'";
    return pool_printf(parser->pool, "%s%s%s%s", quote, valid, length < text.length ? "..." : "", quote);
}

static const char *unexpected(const Parser *parser, Token token) {
    if (token.kind == 0 || token.kind == ';')
        return "the statement ends too soon";
    return pool_printf(parser->pool, "unexpected %s", show(parser, token.span));
}

static bool is_expected(const Parser *parser, const char *name) {
    return g_strv_contains(parser->expected, name);
}

static bool is_word(const Parser *parser, Token token) {
    return token.span.end > token.span.start && g_ascii_isalpha(parser->text.data[token.span.start]);
}

static bool starts_line(const Parser *parser, size_t index) {
    Text gap = parser_text(parser, (Span){parser->recent[index + 1].span.end, parser->recent[index].span.start});
    return cursor_skip_line(gap, 0) < gap.length;
}

/* How far into the original text a parse gets once `span` is replaced; 0 if no further than the rejected token and the
 * one after it. */
static size_t try_repair(Diagnosis *diagnosis, Span span, const char *replacement) {
    Text text = diagnosis->parser->text;
    if (diagnosis->repairs_left == 0)
        return 0;
    diagnosis->repairs_left--;
    Pool *pool = pool_create();
    Error error;
    const char *repaired = pool_printf(pool, "%.*s%s%.*s", (int)span.start, text.data, replacement,
                                       (int)(text.length - span.end), text.data + span.end);
    Parser trial = {.pool = pool, .text = text_of(repaired), .error = &error, .goal = diagnosis->goal};
    bool is_whole = parser_run(&trial);
    size_t accepted = trial.recent[1].span.end + text.length;
    accepted = accepted > trial.text.length ? accepted - trial.text.length : 0;
    pool_destroy(pool);
    return is_whole ? PARSED_WHOLE : accepted > diagnosis->rejected.span.end ? accepted : 0;
}

static bool explain_unsupported(Diagnosis *diagnosis) {
    static const struct {
        const char *previous; /* NULL at the start of the statement; empty for anywhere */
        const char *words;
        const char *message;
        const char *hint;
    } FEATURES[] = {
        {NULL, "update delete merge", "rows cannot be changed in place",
         "Write the table again with INSERT OVERWRITE TABLE t SELECT ... FROM t."},
        {NULL, "grant revoke", "there are no privileges", "Use the permissions of the warehouse's folders."},
        {NULL, "begin start commit rollback abort lock unlock", "there are no transactions or locks",
         "Each statement commits whole by itself."},
        {NULL, "export import", "EXPORT and IMPORT are not supported", "Use INSERT OVERWRITE DIRECTORY and LOAD DATA."},
        {"create drop alter show", "index indexes", "there are no indexes",
         "Partition the table, or sort it when inserting: blocks are skipped by their minimum and maximum."},
        {"create drop alter show", "materialized", "there are no materialized views", "Use CREATE TABLE AS."},
        {"temporary", "macro", "there are no macros", "Put the expression in a view, or in a variable."},
        {"temporary", "view", "there are no temporary views", "Use CREATE TEMPORARY TABLE AS, or WITH."},
        {"replace", "table", "CREATE OR REPLACE does not apply to tables", "Put DROP TABLE IF EXISTS before it."},
        {"overwrite", "into", "INSERT takes OVERWRITE or INTO, not both", "Write INSERT OVERWRITE TABLE."},
        {"", "default check", "DEFAULT and CHECK constraints are not supported", "Remove the constraint."},
        {"", "qualify", "QUALIFY is not supported", "Compute the window in a subquery, and filter that with WHERE."},
    };
    const Parser *parser = diagnosis->parser;
    Token previous = parser->recent[1];
    for (size_t i = 0; i < G_N_ELEMENTS(FEATURES) && diagnosis->rejected.kind; i++) {
        const char *before = FEATURES[i].previous;
        bool fits = !before ? !previous.kind : !*before || cursor_sees_word(parser->text, previous.span.start, before);
        if (fits && cursor_sees_word(parser->text, diagnosis->rejected.span.start, FEATURES[i].words))
            return report(diagnosis, diagnosis->rejected.span, FEATURES[i].message, FEATURES[i].hint);
    }
    if (diagnosis->rejected.kind == TOKEN_USING && parser->recent[1].kind == ')' && is_expected(parser, "FROM"))
        return report(diagnosis, diagnosis->rejected.span, "TRANSFORM, which runs a script, is not supported",
                      "SHOW FUNCTIONS lists the built-in functions.");
    return false;
}

static bool explain_habit(Diagnosis *diagnosis) {
    const Parser *parser = diagnosis->parser;
    Token rejected = diagnosis->rejected;
    Token previous = parser->recent[1];
    const char *hint = NULL;
    if (rejected.kind == ':' && cursor_sees(parser->text, rejected.span.start, "::"))
        hint = "Write CAST(value AS type).";
    else if (rejected.kind == '/' && is_expected(parser, "a string") && !is_expected(parser, "CASE"))
        hint = "Put a path in quotes.";
    else if (rejected.kind == TOKEN_INTEGER && cursor_sees_word(parser->text, previous.span.start, "top"))
        hint = "Put LIMIT at the end of the query.";
    else if (rejected.kind == TOKEN_UNION && !is_expected(parser, "a name"))
        hint = "Put parentheses around a part of a UNION that has its own ORDER BY or LIMIT.";
    for (size_t i = 0; i <= 1 && !hint; i++) {
        Span word = parser->recent[i].span;
        if (parser->recent[i].kind == TOKEN_NAME && cursor_sees_word(parser->text, word.start, "order group sort") &&
            try_repair(diagnosis, (Span){word.end, word.end}, " by"))
            return report(diagnosis, word, unexpected(parser, parser->recent[i]), "Write BY after it.");
    }
    return hint && report(diagnosis, rejected.span, unexpected(parser, rejected), hint);
}

static bool explain_comma(Diagnosis *diagnosis) {
    const Parser *parser = diagnosis->parser;
    Token rejected = diagnosis->rejected;
    /* A word such as GROUP or LIMIT passes for a name, so the comma may be one token further back. */
    for (size_t i = 1; i <= 2; i++) {
        Span comma = parser->recent[i].span;
        if (parser->recent[i].kind != ',' ||
            (i == 2 && !token_find_keyword(parser_text(parser, parser->recent[1].span))))
            continue;
        if (!try_repair(diagnosis, comma, " "))
            continue;
        const char *next = rejected.kind && rejected.kind != ';' ? show(parser, parser->recent[i - 1].span) : "the end";
        return report(diagnosis, comma, pool_printf(parser->pool, "a comma before %s", next), "Remove the comma.");
    }
    return false;
}

typedef struct Spelling {
    Diagnosis *diagnosis;
    Token token;
    Token best_token;
    const char *best_keyword;
    size_t best_reach;
    size_t best_distance;
} Spelling;

static void try_keyword(void *context, const char *keyword) {
    Spelling *spelling = context;
    const Parser *parser = spelling->diagnosis->parser;
    Text word = parser_text(parser, spelling->token.span);
    g_autofree char *typed = g_strndup(word.data, MIN(word.length, MAX_SHOWN_BYTES));
    Suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, keyword);
    if (!suggestion.best || suggestion.distance == 0)
        return;
    size_t reach = try_repair(spelling->diagnosis, spelling->token.span, keyword);
    if (reach > spelling->best_reach ||
        (reach == spelling->best_reach && suggestion.distance < spelling->best_distance)) {
        spelling->best_token = spelling->token;
        spelling->best_keyword = grammar_token_name(token_find_keyword(text_of(keyword)));
        spelling->best_reach = reach;
        spelling->best_distance = suggestion.distance;
    }
}

static bool explain_spelling(Diagnosis *diagnosis) {
    const Parser *parser = diagnosis->parser;
    Spelling spelling = {.diagnosis = diagnosis};
    for (size_t i = 0; i < RECENT_TOKENS - 1; i++) {
        spelling.token = parser->recent[i];
        if (is_word(parser, spelling.token) && (spelling.token.kind == TOKEN_NAME || i == 0))
            sql_visit_keywords(try_keyword, &spelling);
    }
    return spelling.best_keyword && report(diagnosis, spelling.best_token.span, unexpected(parser, spelling.best_token),
                                           pool_printf(parser->pool, "Did you mean %s?", spelling.best_keyword));
}

static bool explain_semicolon(Diagnosis *diagnosis) {
    static const char OPENERS[] =
        "select insert create drop alter use load with show describe desc set explain add msck "
        "truncate analyze copy source";
    const Parser *parser = diagnosis->parser;
    /* The first word of the next statement may have passed for an alias. */
    for (size_t i = 0; i <= 1 && diagnosis->goal == TOKEN_GOAL_STATEMENT; i++) {
        Span word = parser->recent[i].span;
        Span before = parser->recent[i + 1].span;
        if (parser->recent[i].kind && parser->recent[i + 1].kind &&
            cursor_sees_word(parser->text, word.start, OPENERS) && starts_line(parser, i) &&
            try_repair(diagnosis, (Span){before.end, parser->text.length}, "") == PARSED_WHOLE)
            return report(diagnosis, word, unexpected(parser, parser->recent[i]),
                          "Is the semicolon missing from the statement before it?");
    }
    return false;
}

static bool explain_reserved(Diagnosis *diagnosis) {
    const Parser *parser = diagnosis->parser;
    Token rejected = diagnosis->rejected;
    Text word = parser_text(parser, rejected.span);
    if (!is_expected(parser, "a name"))
        return false;
    if (rejected.kind == TOKEN_STRING && try_repair(diagnosis, rejected.span, " x "))
        return report(diagnosis, rejected.span, unexpected(parser, rejected), "A name takes backticks, not quotes.");
    if (!is_word(parser, rejected) || rejected.kind == TOKEN_NAME)
        return false;
    /* In `SELECT FROM t` it is the expression that is missing, though the next word would pass for an alias. */
    size_t next = cursor_skip_blanks(parser->text, rejected.span.end);
    bool opens_clause = cursor_sees_word(parser->text, rejected.span.start, "from where select union join having on") &&
                        g_ascii_isalpha(cursor_peek(parser->text, next)) &&
                        !cursor_sees_word(parser->text, next, "from as");
    size_t reach = try_repair(diagnosis, rejected.span, "x");
    if (!reach || (opens_clause && (reach != PARSED_WHOLE || is_expected(parser, "CASE"))))
        return false;
    return report(
        diagnosis, rejected.span, unexpected(parser, rejected),
        pool_printf(parser->pool, "To use this keyword as a name, write `%.*s`.", (int)word.length, word.data));
}

static bool explain_omission(Diagnosis *diagnosis) {
    static const char *const OMISSIONS[][2] = {
        {",", "a comma"}, {"by", "BY"},   {"table", "TABLE"}, {"as", "AS"},
        {"into", "INTO"}, {"end", "END"}, {"and", "AND"},     {")", "')'"},
    };
    const Parser *parser = diagnosis->parser;
    size_t best_reach = 0;
    const char *hint = NULL;
    Span place = {0};
    for (size_t i = 0; i <= 1 && parser->recent[i].kind && parser->recent[i + 1].kind; i++) {
        Span span = parser->recent[i].span;
        if (i == 1 && token_find_keyword(parser_text(parser, span)))
            break;
        for (size_t j = 0; j < G_N_ELEMENTS(OMISSIONS); j++) {
            /* Anywhere else, END would pass for a name. */
            if (strcmp(OMISSIONS[j][0], "end") == 0 &&
                (i == 1 || !is_expected(parser, "END") || is_expected(parser, "a name")))
                continue;
            size_t reach = try_repair(diagnosis, (Span){span.start, span.start},
                                      pool_printf(parser->pool, " %s ", OMISSIONS[j][0]));
            /* Between places that are as good, the start of a line is the likelier. */
            if (reach > best_reach || (reach && reach == best_reach && i == 1 && j == 0 && starts_line(parser, 1))) {
                best_reach = reach;
                place = span;
                hint = pool_printf(parser->pool, "Is %s missing before it?", OMISSIONS[j][1]);
            }
        }
    }
    return hint && report(diagnosis, place, unexpected(parser, (Token){TOKEN_NAME, place}), hint);
}

static bool explain_parenthesis(Diagnosis *diagnosis) {
    const Parser *parser = diagnosis->parser;
    Token rejected = diagnosis->rejected;
    if (rejected.kind != ')' && !((rejected.kind == 0 || rejected.kind == ';') && is_expected(parser, "')'")))
        return false;
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Span));
    Parser reader = {.pool = parser->pool, .text = {parser->text.data, rejected.span.start}, .error = parser->error};
    scanner_open(&reader);
    for (int kind; (kind = scanner_next(reader.scanner)) != 0;) {
        if (kind == '(')
            g_array_append_val(open, reader.scanned);
        else if (kind == ')')
            g_array_set_size(open, open->len - 1);
    }
    scanner_close(&reader);
    if (rejected.kind == ')')
        return open->len == 0 && report(diagnosis, rejected.span, "this ')' has no '(' before it", "Remove it.");
    return report(diagnosis, g_array_index(open, Span, open->len - 1), "this '(' is never closed", "Add a ')'.");
}

/* After any value these could come, and they are seldom what was meant. */
static bool continues_value(const Parser *parser, const char *name) {
    bool is_sign = !g_ascii_isalpha(name[0]) && !strchr(",);]", name[1]);
    return is_expected(parser, "'*'") &&
           (is_sign || (strcmp(name, "AND") == 0 && is_expected(parser, "OR")) || g_ascii_islower(name[0]) ||
            g_str_has_prefix(name, "LATE_") ||
            cursor_sees_word(text_of(name), 0,
                             "or is not in like rlike regexp between div over filter ignore respect"));
}

static const char *list_expected(const Parser *parser) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < parser->expected_count; i++) {
        const char *name = parser->expected[i];
        if (strcmp(name, "end of file") != 0 && !continues_value(parser, name))
            g_ptr_array_add(names, (char *)name);
    }
    if (names->len == 0 || names->len > MAX_LISTED)
        return NULL;
    GString *list = g_string_new("Expected ");
    for (size_t i = 0; i < names->len; i++)
        g_string_append_printf(list, "%s%s", i == 0 ? "" : i + 1 < names->len ? ", " : " or ", (char *)names->pdata[i]);
    return pool_adopt(parser->pool, g_string_free(g_string_append_c(list, '.'), false), g_free);
}

static const char *describe_expected(const Parser *parser) {
    if (is_expected(parser, "EXPLAIN") && is_expected(parser, "SELECT") && !is_expected(parser, "a name"))
        return "A statement starts with a word such as SELECT, CREATE, INSERT, SHOW or SET.";
    if (is_expected(parser, "CASE") && is_expected(parser, "a number"))
        return "An expression should come here.";
    if (is_expected(parser, "a name") && !is_expected(parser, "WHERE") && !is_expected(parser, "'+'"))
        return is_expected(parser, "MAP") && parser->expected_count == 2 ? "A type should come here."
                                                                         : "A name should come here.";
    if ((is_expected(parser, "UNION") || is_expected(parser, "LIMIT") || is_expected(parser, "OFFSET")) &&
        cursor_sees_word(parser->text, parser->recent[0].span.start, "from join left where group having order"))
        return "The order is SELECT, FROM, JOIN, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT.";
    return list_expected(parser);
}

void diagnose_syntax(const Parser *parser, int goal) {
    static bool (*const EXPLANATIONS[])(Diagnosis *) = {
        explain_unsupported, explain_habit,       explain_comma,    explain_semicolon,
        explain_spelling,    explain_parenthesis, explain_reserved, explain_omission,
    };
    Diagnosis diagnosis = {.parser = parser, .goal = goal, .rejected = parser->recent[0]};
    for (size_t i = 0; i < G_N_ELEMENTS(EXPLANATIONS); i++) {
        diagnosis.repairs_left = parser->text.length <= MAX_REPAIRED_BYTES ? MAX_REPAIRS : 0;
        if (EXPLANATIONS[i](&diagnosis))
            return;
    }
    report(&diagnosis, diagnosis.rejected.span, unexpected(parser, diagnosis.rejected), describe_expected(parser));
}

void diagnose_character(Parser *parser, Span span) {
    static const char *const MISTAKES[][3] = {
        {"'", "this string is never closed", "End it with a quote. Write a quote inside it as \\'."},
        {"\"", "this string is never closed", "End it with a quote. Write a quote inside it as \\\"."},
        {"`", "this name is never closed", "End it with a backtick."},
        {"/*", "this comment is never closed", "End it with */."},
        {"#", "unexpected '#'", "A comment starts with --."},
    };
    Text text = parser->text;
    size_t position = span_position(span);
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++)
        if (cursor_sees(text, span.start, MISTAKES[i][0]))
            parser_fail(parser, position, MISTAKES[i][2], "syntax error: %s", MISTAKES[i][1]);
    if (cursor_sees(text, span.start, "${")) {
        const char *name = text.data + span.start + 2;
        size_t length = 0;
        while (length < MAX_SHOWN_BYTES && g_ascii_isgraph(cursor_peek(text, span.start + 2 + length)) &&
               name[length] != '}')
            length++;
        parser_fail(parser, position, "Give it a value with --hivevar NAME=VALUE or SET hivevar:NAME=VALUE.",
                    "variable %.*s is not set", (int)length, name);
    }
    gunichar character = g_utf8_get_char_validated(text.data + span.start, (gssize)(text.length - span.start));
    if (!g_unichar_validate(character)) {
        parser_fail(parser, position, "Save the script as UTF-8, for example with iconv.",
                    "the statement is not UTF-8");
        return;
    }
    char shown[8] = "";
    g_unichar_to_utf8(g_unichar_isgraph(character) ? character : '?', shown);
    /* The full-width forms of Chinese keyboards mirror ASCII, and word processors curl quotes. */
    const char *hint = character >= 0xff01 && character <= 0xff5e
                           ? pool_printf(parser->pool, "Type the ASCII %c in its place.", (int)(character - 0xfee0))
                       : character >= 0x2018 && character <= 0x201f ? "Type a straight quote in its place."
                                                                    : "Put a name that holds it in backticks.";
    parser_fail(parser, position, hint, "syntax error: unexpected character '%s' (U+%04X)", shown, character);
}
