/* Recognises an expression that is written twice, as in SELECT and in GROUP BY. Hive does so by its form too. */
#pragma once

#include "plan/scope.h"

/* Whether the two are written alike, but for how their columns are qualified. Either may be NULL. */
bool syntax_is_same(const Scope *scope, const AstExpression *a, const AstExpression *b);

/* From expressions to the terms that stand for them. Start with `(SyntaxIndex){.scope = scope}`. */
typedef struct SyntaxIndex {
    const Scope *scope;
    GHashTable *entries;
} SyntaxIndex;

/* Does nothing if `syntax` is NULL or is known already. */
void syntax_index_add(Planner *planner, SyntaxIndex *index, const AstExpression *syntax, const Expression *term);

/* NULL if nothing is written like `syntax`. */
const Expression *syntax_index_find(const SyntaxIndex *index, const AstExpression *syntax);
