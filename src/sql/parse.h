/* From text to syntax trees. All is local, and takes time in proportion to the text. */
#pragma once

#include "base/error.h"
#include "sql/statement.h"

enum { SQL_MAX_STATEMENT_BYTES = 16 << 20 };

/* One statement of a script, as byte offsets into it. */
typedef struct SqlPiece {
    size_t start;       /* of the comments before the statement, or else of the statement */
    size_t body;        /* of its first word */
    size_t end;         /* just past its last word */
    size_t next;        /* past its semicolon: where to look for the next one */
    bool is_terminated; /* by a semicolon, and not by the end of the script */
} SqlPiece;

/* Finds the first statement at or after `offset`, passing over a BOM and empty statements. False if only blanks and
 * comments are left. An unclosed quote or comment runs to the end of the script, and sql_parse() then reports it. */
bool sql_split(Text script, size_t offset, SqlPiece *piece);

/* Whether a prompt may run `script`: no statement or comment is left open at its end. */
bool sql_is_complete(Text script);

/* One statement, which may have comments around it and a semicolon after it. The tree belongs to the pool and does not
 * point into `text`. Positions count from the start of `text`. */
const AstStatement *sql_parse(Pool *pool, Text text, Error *error);

/* A type as DDL or type_name() writes it. */
const Type *sql_parse_type(Pool *pool, Text text, Error *error);

/* One expression and nothing else. */
const AstExpression *sql_parse_expression(Pool *pool, Text text, Error *error);

/* The name as SQL: in backticks unless it can stand bare. */
const char *sql_quote_name(Pool *pool, const char *name);

/* A literal that reads back as exactly this UTF-8 text. It never holds "${", so no variable is replaced in it. */
const char *sql_quote_string(Pool *pool, Text text);

/* Calls `visit` with each keyword, in lower case. */
void sql_visit_keywords(void (*visit)(void *context, const char *keyword), void *context);
