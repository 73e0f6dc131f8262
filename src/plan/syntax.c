#include "plan/syntax.h"

#include "base/hash.h"

static bool are_same_names(AstNames a, size_t a_first, AstNames b, size_t b_first) {
    if (a.count - a_first != b.count - b_first)
        return false;
    for (size_t i = 0; a_first + i < a.count; i++)
        if (strcmp(a.items[a_first + i].name, b.items[b_first + i].name) != 0)
            return false;
    return true;
}

static bool are_same_columns(const Scope *scope, AstNames a, AstNames b) {
    ScopeMatch first = scope_find(scope, a);
    ScopeMatch second = scope_find(scope, b);
    if (!first.entry || !second.entry || first.rival || second.rival)
        return are_same_names(a, 0, b, 0);
    return first.entry->column == second.entry->column && are_same_names(a, first.used, b, second.used);
}

static bool are_same_lists(const Scope *scope, AstExpressions a, AstExpressions b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!syntax_is_same(scope, a.items[i], b.items[i]))
            return false;
    return a.count == b.count;
}

static bool are_same_bounds(const Scope *scope, AstBound a, AstBound b) {
    return a.kind == b.kind && syntax_is_same(scope, a.offset, b.offset);
}

static bool are_same_windows(const Scope *scope, const AstWindow *a, const AstWindow *b) {
    if (!a || !b)
        return a == b;
    for (size_t i = 0; a->order.count == b->order.count && i < a->order.count; i++) {
        AstSortKey first = a->order.items[i];
        AstSortKey second = b->order.items[i];
        if (first.descending != second.descending || first.nulls_first != second.nulls_first ||
            !syntax_is_same(scope, first.expression, second.expression))
            return false;
    }
    return a->order.count == b->order.count && g_strcmp0(a->base.name, b->base.name) == 0 &&
           are_same_lists(scope, a->partition, b->partition) && a->frame == b->frame &&
           are_same_bounds(scope, a->start, b->start) && are_same_bounds(scope, a->end, b->end);
}

bool syntax_is_same(const Scope *scope, const AstExpression *a, const AstExpression *b) {
    if (a == b || !a || !b || a->kind != b->kind)
        return a == b;
    switch (a->kind) {
    case AST_LITERAL:
        return type_equal(a->type, b->type) && value_compare(a->type, a->value, b->value) == 0;
    case AST_COLUMN:
        return are_same_columns(scope, a->path, b->path);
    case AST_STAR:
        return are_same_names(a->path, 0, b->path, 0);
    case AST_CALL:
        return strcmp(a->name, b->name) == 0 && a->is_distinct == b->is_distinct &&
               are_same_lists(scope, a->arguments, b->arguments) && are_same_windows(scope, a->window, b->window);
    case AST_CAST:
        return type_equal(a->type, b->type) && are_same_lists(scope, a->arguments, b->arguments);
    default:
        return false;
    }
}

typedef struct SyntaxEntry SyntaxEntry;
struct SyntaxEntry {
    const AstExpression *syntax;
    const Expression *term;
    const SyntaxEntry *next;
};

/* Every part of an expression is looked up, so only the top `levels` of each are hashed. */
static uint64_t hash_syntax(const AstExpression *syntax, size_t levels) {
    uint64_t hash = syntax->kind;
    if (syntax->kind == AST_COLUMN)
        hash = g_str_hash(syntax->path.items[syntax->path.count - 1].name);
    else if (syntax->kind == AST_CALL)
        hash = g_str_hash(syntax->name);
    else if (syntax->kind == AST_LITERAL && !syntax->value.is_null)
        hash = type_layout(syntax->type) == LAYOUT_TEXT ? hash_bytes(syntax->value.text.data, syntax->value.text.length)
                                                        : (uint64_t)syntax->value.integer;
    for (size_t i = 0; levels > 1 && i < syntax->arguments.count; i++)
        hash = hash_combine(hash, hash_syntax(syntax->arguments.items[i], levels - 1));
    return hash;
}

static void *key_of(const AstExpression *syntax) {
    enum { HASHED_LEVELS = 6 };
    return GSIZE_TO_POINTER(hash_word(hash_syntax(syntax, HASHED_LEVELS)));
}

void syntax_index_add(Planner *planner, SyntaxIndex *index, const AstExpression *syntax, const Expression *term) {
    if (!syntax || syntax_index_find(index, syntax))
        return;
    if (!index->entries)
        index->entries = planner_table(planner, NULL, NULL);
    void *key = key_of(syntax);
    SyntaxEntry entry = {syntax, term, g_hash_table_lookup(index->entries, key)};
    g_hash_table_insert(index->entries, key, pool_copy(planner->pool, &entry, sizeof entry));
}

const Expression *syntax_index_find(const SyntaxIndex *index, const AstExpression *syntax) {
    const SyntaxEntry *entry = index->entries ? g_hash_table_lookup(index->entries, key_of(syntax)) : NULL;
    while (entry && !syntax_is_same(index->scope, syntax, entry->syntax))
        entry = entry->next;
    return entry ? entry->term : NULL;
}
