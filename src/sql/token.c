/* Tells keywords from names. */
#include "sql/build.h"
#include "sql/cursor.h"
#include "sql/grammar.h"

#include <glib.h>

/* The grammar declares its keywords in alphabetical order. */
enum { FIRST_KEYWORD = TOKEN_ADD, LAST_KEYWORD = TOKEN_WITH };

/* These words are keywords only before certain others, which leaves them free as names and aliases. */
typedef struct Context {
    const char *words;
    const char *characters;
} Context;

static Context context_of(int keyword) {
    switch (keyword) {
    case TOKEN_CLUSTER:
    case TOKEN_DISTRIBUTE:
    case TOKEN_GROUP:
    case TOKEN_ORDER:
    case TOKEN_SORT:
        return (Context){"by", ""};
    case TOKEN_ANTI:
    case TOKEN_CROSS:
    case TOKEN_FULL:
    case TOKEN_INNER:
    case TOKEN_LEFT:
    case TOKEN_NATURAL:
    case TOKEN_RIGHT:
    case TOKEN_SEMI:
        return (Context){"join outer semi anti inner left right full", ""};
    case TOKEN_CAST:
    case TOKEN_FILTER:
    case TOKEN_TABLESAMPLE:
    case TOKEN_UNIQUE:
    case TOKEN_VALUES:
        return (Context){"", "("};
    case TOKEN_DATE:
    case TOKEN_TIMESTAMP:
        return (Context){"", "'\""};
    case TOKEN_FOREIGN:
    case TOKEN_PRIMARY:
        return (Context){"key", ""};
    case TOKEN_IGNORE:
    case TOKEN_RESPECT:
        return (Context){"nulls", ""};
    case TOKEN_GROUPING:
        return (Context){"sets", ""};
    case TOKEN_IF:
        return (Context){"not exists", ""};
    case TOKEN_INTERVAL:
        return (Context){"", "'\"(0123456789"};
    case TOKEN_LATERAL:
        return (Context){"view", ""};
    case TOKEN_PARTITION:
        return (Context){"by", "("};
    default:
        return (Context){0};
    }
}

int token_find_keyword(Text word) {
    for (int low = FIRST_KEYWORD, high = LAST_KEYWORD; low <= high;) {
        int middle = (low + high) / 2;
        const char *keyword = grammar_token_name(middle);
        int order = g_ascii_strncasecmp(word.data, keyword, word.length);
        if (order == 0 && keyword[word.length] == 0)
            return middle;
        if (order > 0)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return 0;
}

void sql_visit_keywords(void (*visit)(void *context, const char *keyword), void *context) {
    for (int token = FIRST_KEYWORD; token <= LAST_KEYWORD; token++) {
        g_autofree char *keyword = g_ascii_strdown(grammar_token_name(token), -1);
        visit(context, keyword);
    }
}

/* `interval - 1` may be a sum over a column; with a unit after it, it is not. */
static bool sees_signed_amount(Text text, size_t offset) {
    if (cursor_peek(text, offset) != '-' && cursor_peek(text, offset) != '+')
        return false;
    size_t amount = cursor_skip_blanks(text, offset + 1);
    return g_ascii_isdigit(cursor_peek(text, amount)) &&
           literal_sees_unit(text, cursor_skip_blanks(text, cursor_skip_word(text, amount)));
}

static int classify_word(const Parser *parser) {
    int keyword = parser->recent[0].kind == '.' ? 0 : token_find_keyword(parser_text(parser, parser->scanned));
    Context context = context_of(keyword);
    if (!context.words)
        return keyword ? keyword : TOKEN_NAME;
    size_t next = cursor_skip_blanks(parser->text, parser->scanned.end);
    char character = cursor_peek(parser->text, next);
    bool fits = (character && strchr(context.characters, character)) ||
                cursor_sees_word(parser->text, next, context.words) ||
                (keyword == TOKEN_INTERVAL && sees_signed_amount(parser->text, next));
    if (fits && (keyword == TOKEN_IGNORE || keyword == TOKEN_RESPECT) &&
        cursor_sees_word(parser->text, cursor_skip_blanks(parser->text, cursor_skip_word(parser->text, next)), "over"))
        return keyword == TOKEN_IGNORE ? TOKEN_LATE_IGNORE : TOKEN_LATE_RESPECT;
    return fits ? keyword : TOKEN_NAME;
}

/* Hive lets `day + 30 days` leave out the word INTERVAL. In `SELECT n + 1 days FROM` the unit is an alias. */
static bool is_bare_amount(const Parser *parser) {
    Text text = parser->text;
    if (parser->recent[0].kind != '+' && parser->recent[0].kind != '-')
        return false;
    size_t unit = cursor_skip_blanks(text, parser->scanned.end);
    if (parser->recent[1].kind == TOKEN_INTERVAL || !literal_sees_unit(text, unit))
        return false;
    size_t next = cursor_skip_blanks(text, cursor_skip_word(text, unit));
    return cursor_peek(text, next) != ',' && !cursor_sees_word(text, next, "from");
}

int token_next(Parser *parser, Span *span) {
    int kind = parser->goal;
    parser->goal = 0;
    *span = parser->scanned;
    if (parser->has_failed || kind)
        return parser->has_failed ? TOKEN_SQL_YYerror : kind;

    kind = scanner_next(parser->scanner);
    if (kind == TOKEN_NAME)
        kind = classify_word(parser);
    else if ((kind == TOKEN_INTEGER || kind == TOKEN_STRING) && is_bare_amount(parser))
        kind = TOKEN_AMOUNT;
    *span = kind ? parser->scanned : (Span){parser->recent[0].span.end, parser->recent[0].span.end};
    memmove(parser->recent + 1, parser->recent, (RECENT_TOKENS - 1) * sizeof(Token));
    parser->recent[0] = (Token){kind, *span};
    return kind;
}
