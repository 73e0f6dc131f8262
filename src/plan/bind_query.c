/* What all kinds of query share: WITH, LIMIT, and the limits on their size. */
#include "plan/bind.h"

/* A view or WITH query may be bound anew at each use, so the parser's limits do not bound the whole. */
enum { BIND_MAX_DEPTH = 3000, BIND_MAX_REPEATED_PARTS = 1000000, PARTS_PER_QUERY = 10 };

bool bind_enter(Binder *binder, size_t parts, size_t position) {
    binder->repeated_parts += binder->is_repeating ? parts : 0;
    if (binder->depth < BIND_MAX_DEPTH && binder->repeated_parts <= BIND_MAX_REPEATED_PARTS) {
        binder->depth++;
        return true;
    }
    if (binder->depth == BIND_MAX_DEPTH)
        bind_error(binder, position,
                   "the query is nested more than %d deep once its views and WITH queries are written out",
                   BIND_MAX_DEPTH);
    else
        bind_error(binder, position, "the query repeats its views and WITH queries too often: over %d parts in all",
                   BIND_MAX_REPEATED_PARTS);
    return bind_hint(binder, "Store a part of it with CREATE TEMPORARY TABLE ... AS, and query that.");
}

static bool add_with(Binder *binder, Context *context, AstNamedQueries queries) {
    GHashTable *names = queries.count ? planner_table(binder->planner, g_str_hash, g_str_equal) : NULL;
    const With *enclosing = context->with;
    for (size_t i = 0; i < queries.count; i++) {
        const AstName *name = &queries.items[i].name;
        With *with = pool_new(binder->planner->pool, With);
        *with = (With){&queries.items[i], *context, names, enclosing};
        if (!g_hash_table_insert(names, (void *)name->name, with))
            return bind_error(binder, name->position, "WITH defines %s twice", name->name);
        context->with = with;
    }
    return true;
}

static bool bind_body(Binder *binder, Context context, const AstQuery *query, const Type *const *types, size_t width,
                      Rows *rows) {
    if (query->kind == AST_SELECT)
        return bind_select(binder, context, query, rows);
    if (query->kind != AST_VALUES)
        return bind_set_operation(binder, context, query, rows) && bind_order_of_rows(binder, context, query, rows);
    return bind_values(binder, context, query, query->rows.items[0].count == width ? types : NULL, rows) &&
           bind_order_of_rows(binder, context, query, rows);
}

bool bind_query_as(Binder *binder, Context context, const AstQuery *query, const Type *const *types, size_t width,
                   Rows *rows) {
    if (!bind_enter(binder, PARTS_PER_QUERY + query->with.count, query->position))
        return false;
    bool is_bound = add_with(binder, &context, query->with) && bind_body(binder, context, query, types, width, rows);
    bind_leave(binder);
    if (!is_bound)
        return false;
    if (rows->columns.count > MAX_COLUMNS)
        return bind_error(binder, query->position, "a query can have at most %d columns", MAX_COLUMNS);
    if (query->limit.is_set)
        rows->node = node_limit(binder->planner, rows->node, query->limit.offset, query->limit.count);
    return node_check(binder->planner, rows->node) || bind_place_error(binder, query->position);
}

bool bind_query(Binder *binder, Context context, const AstQuery *query, Rows *rows) {
    return bind_query_as(binder, context, query, NULL, 0, rows);
}
