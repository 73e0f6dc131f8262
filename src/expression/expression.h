/* Typed expressions over the columns of a batch. They are immutable, and may share subtrees. */
#pragma once

#include "function/function.h"

typedef enum ExpressionKind { EXPRESSION_COLUMN, EXPRESSION_CONSTANT, EXPRESSION_CALL } ExpressionKind;

typedef struct Expression Expression;
struct Expression {
    ExpressionKind kind;
    const Type *type;
    size_t position; /* as in Error */
    size_t column;
    Value value;
    const Binding *binding; /* operators, CAST and CASE are calls too */
    size_t count;
    const Expression *const *arguments;
    /* Summaries of the whole tree, so that no question about it takes longer for shared subtrees. */
    uint64_t hash; /* the same for equal expressions */
    size_t depth;
    size_t size; /* its nodes with each mention counted, or EXPRESSION_MAX_SIZE if there are more */
    bool is_volatile;
};

/* A deeper call is refused. expression_substitute() cannot fail, so its caller checks the `depth` of the result. */
enum { EXPRESSION_MAX_DEPTH = 3000, EXPRESSION_MAX_SIZE = 1 << 30 };

typedef struct Builder {
    Pool *pool;
    const Environment *environment;
} Builder;

const Expression *expression_column(const Builder *builder, size_t column, const Type *type);
/* Copies the value. */
const Expression *expression_constant(const Builder *builder, const Type *type, Value value);

/* A call of a function of any kind: checks the arguments, casts them as the function wants, and folds constants.
 * A constant call that fails stays a call, since a CASE around it may keep every row away.
 * An unknown name is an error that suggests a near one. The operators' names are
 *   + - * / div % & | ^ ~ negative   = <> < <= > >= <=>   and or not   isnull isnotnull   like rlike   concat
 *   in (value, items...)   case (condition, result, ... [, otherwise])   index (array or map, key)
 *   . (struct or array of structs, constant name)
 * `and` and `or` take two or more arguments. count(*) is `count` with none. */
const Expression *expression_call(const Builder *builder, const char *name, const Expression *const *arguments,
                                  size_t count, size_t position, Error *error);

/* The same for a function that need not be in the registry, with no limit on depth. */
const Expression *expression_apply(const Builder *builder, const Function *function, const Expression *const *arguments,
                                   size_t count, size_t position, Error *error);

/* CAST. Returns `value` itself if it has the type. */
const Expression *expression_cast(const Builder *builder, const Expression *value, const Type *type, Error *error);

/* The conversion for storing into a column: a CAST, except that a number that does not fit is an error. */
const Expression *expression_assign(const Builder *builder, const Expression *value, const Type *type, Error *error);

/* Casts both to one type, in which they are equal exactly where `=` says so. For join keys. */
bool expression_unify_keys(const Builder *builder, const Expression **left, const Expression **right, Error *error);

/* A copy in which each column is what `replace` returns for it, which must have the same type.
 * Calls whose arguments have become constant are folded. */
const Expression *expression_substitute(const Builder *builder, const Expression *expression,
                                        const Expression *(*replace)(const Expression *column, void *context),
                                        void *context);

/* Calls `visit` for each mention of a column. In a large expression, a shared subtree is visited only once. */
void expression_visit_columns(const Expression *expression, void (*visit)(size_t column, void *context), void *context);

bool expression_equal(const Expression *a, const Expression *b);
bool expression_is_call(const Expression *expression, const char *name);

/* As SQL, for EXPLAIN. `names` has a name for each column. */
const char *expression_describe(Pool *pool, const Expression *expression, const char *const *names);
