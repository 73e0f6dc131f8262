/* The state of one parse, shared by the scanner, the grammar's actions and the diagnosis of errors.
 *
 * Tokens carry no values: an action reads the text of the token's span. An action that fails records the error and
 * returns a harmless node, and the parse stops at the next token. */
#pragma once

#include "sql/parse.h"

/* Byte offsets into the text. */
typedef struct Span {
    size_t start;
    size_t end;
} Span;

typedef struct Token {
    int kind;
    Span span;
} Token;

enum { RECENT_TOKENS = 4 };

typedef struct Parser {
    Pool *pool;
    Text text;
    Error *error;
    bool has_failed;
    int goal; /* the token that tells the grammar what to read; 0 once it is delivered */

    void *scanner;
    Span scanned;
    Token recent[RECENT_TOKENS]; /* the latest first */

    AstStatement *statement; /* filled in clause by clause */
    AstFormat format;        /* of the table or directory being read */
    const AstExpression *expression;
    const Type *type;
    size_t type_depth;
    size_t quantifier_position; /* of the latest LIKE ANY or LIKE ALL */

    /* After a syntax error: the grammar's names for the tokens that could have stood in place of the latest. */
    size_t expected_count;
    const char **expected;
} Parser;

static inline size_t span_position(Span span) {
    return span.start + 1;
}

static inline Text parser_text(const Parser *parser, Span span) {
    return (Text){parser->text.data + span.start, span.end - span.start};
}

/* Runs the grammar over the text. A syntax error leaves `expected` set, and the message to diagnose_syntax(). */
bool parser_run(Parser *parser);

/* Only the first failure is kept. `hint` may be NULL. */
void parser_fail(Parser *parser, size_t position, const char *hint, const char *format, ...) PRINTF(4, 5);
void parser_fail_nesting(Parser *parser, size_t position);

/* Makes `*depth` greater than a child's. */
void parser_deepen(Parser *parser, size_t *depth, size_t child_depth, size_t position);

/* Appends to one of the tree's lists. */
#define parser_append(parser, list, ...)                                                                               \
    ((list).items = parser_extend(parser, (list).items, (list).count, (__typeof__((list).items[0])[]){__VA_ARGS__},    \
                                  sizeof *(list).items),                                                               \
     (list).count++)
void *parser_extend(Parser *parser, const void *items, size_t count, const void *item, size_t size);

/* scanner.l: tokens by their form alone. Every word is a NAME. */
void scanner_open(Parser *parser);
int scanner_next(void *scanner);
void scanner_close(Parser *parser);

/* token.c: the next token for the grammar, with keywords told from names. */
int token_next(Parser *parser, Span *span);
/* The token of a keyword in any letter case, or 0. */
int token_find_keyword(Text word);

/* grammar.y: a keyword in capitals. */
const char *grammar_token_name(int token);

/* command.c: the statements whose text is free-form. */
bool command_starts(Text text, size_t offset);
/* The offset of the semicolon that ends the command at `offset`, or the text's length. Sets `*end` past its last word.
 */
size_t command_skip(Text text, size_t offset, size_t *end);
void command_parse(Parser *parser, size_t offset);

/* diagnose.c: these set the error. */
void diagnose_syntax(const Parser *parser, int goal);
void diagnose_character(Parser *parser, Span span);
