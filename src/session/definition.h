/* How the clauses of CREATE TABLE and CREATE VIEW are kept in a TableDefinition. All is local.
 *
 * `format` holds the SerDe's properties and the keys below. As in Hive, the comment and EXTERNAL are table
 * properties. A location is absolute. */
#pragma once

#include "session/task.h"
#include "text/format.h"

#define FORMAT_PREFIX "skep."
#define FORMAT_SERDE FORMAT_PREFIX "serde"
#define FORMAT_STORED_AS FORMAT_PREFIX "stored.as"
#define FORMAT_BUCKETS FORMAT_PREFIX "buckets" /* the CLUSTERED BY clause, as SQL */
#define FORMAT_VIEW_TEXT FORMAT_PREFIX "view.text"
#define FORMAT_VIEW_DATABASE FORMAT_PREFIX "view.database" /* where the text's bare table names lie */
#define FORMAT_VIEW_NAMES FORMAT_PREFIX "view.names"       /* set if the view gave its columns their names */

#define PROPERTY_COMMENT "comment"
#define PROPERTY_EXTERNAL "EXTERNAL"

/* `base`, with each of `changes` set, or removed if it has no value. */
Properties definition_merge(Pool *pool, Properties base, AstProperties changes);

/* Adds what ROW FORMAT and STORED AS say to `*format`. Fails on a class that needs a JVM. */
bool definition_add_format(Pool *pool, const AstFormat *clause, Properties *format, Error *error);

/* Whether STORED AS says text, or nothing. */
bool definition_says_text(const TableDefinition *definition);

bool definition_is_external(const TableDefinition *definition);

/* How the table's text is spelled: its own files, or those that are loaded into it. */
bool definition_text_format(Pool *pool, const TableDefinition *definition, TextFormat *out, Error *error);

/* Adds a column after the last. The definition's arrays must have grown only through this function. */
void definition_add_column(Pool *pool, TableDefinition *definition, Field column, const char *comment);

/* Checks the columns' number, names and types, and the text format. */
bool definition_check(Pool *pool, const TableDefinition *definition, Error *error);

static inline const char *definition_comment(const TableDefinition *definition, size_t column) {
    return definition->comments ? definition->comments[column] : NULL;
}

/* Where the text of a partition lies, given its name and its own location, which may be NULL. */
const char *definition_folder(Pool *pool, const TableDefinition *definition, const char *partition, const char *own);
