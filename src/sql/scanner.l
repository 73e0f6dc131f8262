/* Cuts SQL text into tokens by their form. Which words are keywords is decided in token.c. */

%option reentrant prefix="sql_yy" extra-type="Parser *"
%option 8bit case-insensitive never-interactive
%option nodefault noinput nounput noyywrap noyyalloc noyyrealloc noyyfree warn

%{
#include "sql/grammar.h"

#include <glib.h>

#define YY_DECL int scanner_next(yyscan_t yyscanner)
#define YY_USER_ACTION yyextra->scanned = (Span){yyextra->scanned.end, yyextra->scanned.end + (size_t)yyleng};

/* In `db.2017_sales` the point is not that of a number. */
static bool follows_name(const Parser *parser) {
    Token previous = parser->recent[0];
    return previous.kind == TOKEN_NAME && previous.span.end == parser->scanned.start;
}
%}

space    [ \t\r\n\f]|\xc2\xa0|\xe3\x80\x80|\xef\xbb\xbf
digits   [0-9]+
exponent e[-+]?{digits}
suffix   bd|d|f

/* Letters beyond ASCII: UTF-8 without the blocks of symbols, punctuation and full-width forms. */
more     [\x80-\xbf]
letter   [a-z_]|[\xc3-\xdf]{more}|[\xe0\xe1\xe4-\xed]{more}{2}|\xe3[\x81-\xbf]{more}|[\xf0-\xf4]{more}{3}

%%

{space}+                    |
"--"[^\r\n]*                |
"/*"([^*]|"*"+[^*/])*"*"+"/" {}

{digits}                                   { return TOKEN_INTEGER; }
{digits}[lsy]                              |
{digits}("."[0-9]*)?{exponent}?{suffix}?   { return TOKEN_NUMBER; }
"."{digits}{exponent}?{suffix}? {
    if (!follows_name(yyextra))
        return TOKEN_NUMBER;
    yyless(1);
    yyextra->scanned.end = yyextra->scanned.start + 1;
    return '.';
}

({letter}|[0-9])+           |
`([^`]|``)*`                { return TOKEN_NAME; }

'([^'\\]|\\(.|\n))*'        |
\"([^"\\]|\\(.|\n))*\"      { return TOKEN_STRING; }

"=="                        { return '='; }
"<>"|"!="|"<="|">="|"<=>"   { return TOKEN_COMPARISON; }
"=>"                        { return TOKEN_ARROW; }
"||"                        { return TOKEN_CONCAT; }
"&&"                        { return TOKEN_AND; }
"!"                         { return TOKEN_NOT; }
[-+*/%&|^~=<>()\[\],.:;]    { return yytext[0]; }

"/*"|.                      { diagnose_character(yyextra, yyextra->scanned); return TOKEN_SQL_YYerror; }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner) {
    return g_malloc(size);
}

void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner) {
    return g_realloc(block, size);
}

void yyfree(void *block, yyscan_t scanner) {
    g_free(block);
}

void scanner_open(Parser *parser) {
    yylex_init_extra(parser, &parser->scanner);
    yy_scan_bytes(parser->text.data, (int)parser->text.length, parser->scanner);
}

void scanner_close(Parser *parser) {
    yylex_destroy(parser->scanner);
}
