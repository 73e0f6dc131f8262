/* Walks over expressions. Shared subtrees can make a tree exponentially larger than its memory, so a walk over a large
 * one remembers the calls that it has passed. */
#include "expression/build.h"

#include <glib.h>

enum { LARGE_SIZE = 200 };

static GHashTable *start_walk(const Expression *root) {
    return root->size > LARGE_SIZE ? g_hash_table_new(NULL, NULL) : NULL;
}

static const Expression *recall(GHashTable *passed, const Expression *call) {
    return passed ? g_hash_table_lookup(passed, call) : NULL;
}

static const Expression *remember(GHashTable *passed, const Expression *call, const Expression *outcome) {
    if (passed)
        g_hash_table_insert(passed, (void *)call, (void *)outcome);
    return outcome;
}

typedef struct Substitution {
    const Builder *builder;
    const Expression *(*replace)(const Expression *column, void *context);
    void *context;
    GHashTable *passed;
} Substitution;

static const Expression *substitute(const Substitution *walk, const Expression *expression) {
    if (expression->kind != EXPRESSION_CALL)
        return expression->kind == EXPRESSION_COLUMN ? walk->replace(expression, walk->context) : expression;
    const Expression *known = recall(walk->passed, expression);
    if (known)
        return known;
    const Expression **arguments = pool_array(walk->builder->pool, const Expression *, expression->count);
    bool has_changed = false;
    for (size_t i = 0; i < expression->count; i++) {
        arguments[i] = substitute(walk, expression->arguments[i]);
        has_changed |= arguments[i] != expression->arguments[i];
    }
    if (!has_changed)
        return remember(walk->passed, expression, expression);
    return remember(walk->passed, expression,
                    expression_assemble(walk->builder, expression->binding, arguments, expression->position));
}

const Expression *expression_substitute(const Builder *builder, const Expression *expression,
                                        const Expression *(*replace)(const Expression *column, void *context),
                                        void *context) {
    g_autoptr(GHashTable) passed = start_walk(expression);
    return substitute(&(Substitution){builder, replace, context, passed}, expression);
}

static void visit_columns(GHashTable *passed, const Expression *expression, void (*visit)(size_t column, void *context),
                          void *context) {
    if (expression->kind == EXPRESSION_COLUMN)
        visit(expression->column, context);
    if (expression->kind != EXPRESSION_CALL || recall(passed, expression))
        return;
    remember(passed, expression, expression);
    for (size_t i = 0; i < expression->count; i++)
        visit_columns(passed, expression->arguments[i], visit, context);
}

void expression_visit_columns(const Expression *expression, void (*visit)(size_t column, void *context),
                              void *context) {
    g_autoptr(GHashTable) passed = start_walk(expression);
    visit_columns(passed, expression, visit, context);
}

bool expression_equal_at_root(const Expression *a, const Expression *b) {
    if (a->kind != b->kind || a->count != b->count || !type_equal(a->type, b->type))
        return false;
    if (a->kind == EXPRESSION_COLUMN)
        return a->column == b->column;
    if (a->kind == EXPRESSION_CALL)
        return a->binding->function == b->binding->function;
    return a->value.is_null == b->value.is_null &&
           text_equal(expression_constant_bytes(a), expression_constant_bytes(b));
}

static bool equal(GHashTable *passed, const Expression *a, const Expression *b) {
    if (a == b || recall(passed, a) == b)
        return true;
    if (a->hash != b->hash || !expression_equal_at_root(a, b))
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!equal(passed, a->arguments[i], b->arguments[i]))
            return false;
    remember(passed, a, b);
    return true;
}

bool expression_equal(const Expression *a, const Expression *b) {
    if (a->hash != b->hash)
        return false;
    g_autoptr(GHashTable) passed = start_walk(a);
    return equal(passed, a, b);
}

bool expression_is_call(const Expression *expression, const char *name) {
    return expression->kind == EXPRESSION_CALL && strcmp(expression->binding->function->name, name) == 0;
}
