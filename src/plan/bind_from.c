/* FROM: aliases, joins and lateral views. */
#include "plan/bind.h"

#include "plan/subquery.h"

static const JoinKind JOIN_KINDS[] = {
    [AST_JOIN_INNER] = JOIN_INNER, [AST_JOIN_LEFT] = JOIN_LEFT, [AST_JOIN_RIGHT] = JOIN_RIGHT,
    [AST_JOIN_FULL] = JOIN_FULL,   [AST_JOIN_SEMI] = JOIN_SEMI, [AST_JOIN_ANTI] = JOIN_ANTI,
};

static void add_rows(Planner *planner, const AstFrom *syntax, const Rows *rows, From *from) {
    ScopeEntry entry = {.table = syntax->alias.name, .source = rows->source};
    if (!entry.table && syntax->kind == AST_FROM_TABLE) {
        entry.database = syntax->name.database;
        entry.table = syntax->name.name;
    }
    for (size_t i = 0; i < rows->columns.count; i++) {
        entry.name = rows->names[i];
        entry.column = rows->columns.ids[i];
        scope_add(planner, from->scope, entry);
    }
    from->node = rows->node;
    if (rows->file_name && !scope_find_name(from->scope, RELATION_FILE_NAME).entry) {
        entry.name = RELATION_FILE_NAME;
        entry.column = *rows->file_name;
        entry.is_hidden = true;
        scope_add(planner, from->scope, entry);
    }
}

static bool bind_single(Binder *binder, Context context, const AstFrom *syntax, From *from) {
    Rows rows;
    if (!bind_table(binder, context, syntax, &rows) || !bind_rename(binder, &rows, syntax->columns) ||
        !bind_enter(binder, rows.columns.count, syntax->position))
        return false;
    bind_leave(binder);
    from->scope = pool_new(binder->planner->pool, Scope);
    add_rows(binder->planner, syntax, &rows, from);
    return !syntax->sample || bind_sample(binder, context, syntax->sample, from);
}

static bool bind_lateral(Binder *binder, Context context, const AstFrom *syntax, From *from) {
    if (!bind_from(binder, context, syntax->left, from))
        return false;
    Clause clause = bind_plain_clause(binder, context, "LATERAL VIEW", from->scope);
    const Expression *call = syntax->call->kind == AST_CALL ? bind_call(&clause, syntax->call) : NULL;
    if (syntax->call->kind == AST_CALL && !call)
        return false;
    if (!call || !bind_is_call_of(syntax->call, FUNCTION_TABLE)) {
        bind_error(binder, syntax->call->position, "LATERAL VIEW needs a function that gives rows");
        return bind_hint(binder, "Put explode() around an array or a map.");
    }
    Rows rows;
    if (!bind_generated(binder, call, syntax->columns, &rows))
        return false;
    bind_generate(binder, from->node, call, syntax->is_outer, &rows);
    add_rows(binder->planner, syntax, &rows, from);
    return true;
}

static AstNames shared_names(Planner *planner, const AstFrom *syntax, const Scope *left, const Scope *right) {
    AstName *names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < left->count; i++) {
        AstName name = {.name = left->entries[i].name, .position = syntax->position};
        if (scope_star_takes(&left->entries[i], (AstNames){0}) && scope_find_name(right, name.name).entry)
            pool_append(planner->pool, names, count, name);
    }
    return (AstNames){count, names};
}

/* A column of USING on one side of the join. From now on only its table's name leads to it. */
static const Expression *take_shared(Binder *binder, Scope *scope, const AstName *name, const char *side) {
    ScopeMatch match = scope_find_name(scope, name->name);
    if (match.rival)
        scope_report_ambiguous(match, name->position, binder->planner->error);
    if (!match.entry) {
        scope_report_unknown(scope, (AstNames){1, name}, binder->planner->error);
        error_record_prefix(binder->planner->error, "on the %s of the join: ", side);
    }
    if (!match.entry || match.rival)
        return NULL;
    for (size_t i = 0; i < scope->count; i++)
        if (scope->entries[i].column == match.entry->column && strcmp(scope->entries[i].name, name->name) == 0)
            scope->entries[i].needs_table = true;
    return term_column(binder->planner, match.entry->column);
}

/* Each column of USING appears once, before all the others. */
static bool join_using(Binder *binder, JoinKind kind, AstNames names, From *from, const From *right) {
    Planner *planner = binder->planner;
    Scope *left = pool_new(planner->pool, Scope);
    scope_add_all(planner, left, from->scope);
    Terms conditions = {0};
    Terms merged = {0};
    for (size_t i = 0; i < names.count; i++) {
        size_t position = names.items[i].position;
        const Expression *a = take_shared(binder, left, &names.items[i], "left");
        const Expression *b = a ? take_shared(binder, right->scope, &names.items[i], "right") : NULL;
        const Expression *equal = b ? bind_apply(binder, "=", TERMS(a, b), position) : NULL;
        const Expression *value = kind == JOIN_RIGHT ? b : a;
        if (equal && kind == JOIN_FULL)
            value = bind_apply(binder, "coalesce", TERMS(a, b), position);
        if (!equal || !value)
            return false;
        terms_add(planner, &conditions, equal);
        terms_add(planner, &merged, value);
    }
    Projection projection = {.input = node_join(planner, kind, from->node, right->node, conditions)};
    if (!join_hides_right(kind)) {
        from->scope = pool_new(planner->pool, Scope);
        for (size_t i = 0; i < names.count; i++) {
            const char *name = names.items[i].name;
            size_t column = projection_add(planner, &projection, merged.items[i], name);
            scope_add(planner, from->scope, (ScopeEntry){.name = name, .column = column});
        }
        scope_add_all(planner, from->scope, left);
        scope_add_all(planner, from->scope, right->scope);
    }
    from->node = projection_finish(planner, &projection);
    return true;
}

/* In an outer join's ON, a subquery is joined to the one side that it refers to. */
static bool provide_subqueries(Binder *binder, const AstFrom *syntax, Terms conditions, const Node *sides[2]) {
    Planner *planner = binder->planner;
    ColumnList results = subquery_results(planner, conditions);
    for (size_t i = 0; i < results.count; i++) {
        Terms result = terms_of_columns(planner, (ColumnList){1, &results.ids[i]});
        ColumnSet needs = subquery_needs(planner, result);
        size_t side = !columns_overlap(needs, sides[0]->provides);
        if (columns_overlap(needs, sides[!side]->provides)) {
            bind_error(binder, syntax->condition->position,
                       "a subquery in the ON of an outer, semi or anti join can refer to only one of its sides");
            return bind_hint(binder, "Join the subquery's table to one side first.");
        }
        sides[side] = subquery_provide(planner, sides[side], result);
    }
    return true;
}

static bool join_on(Binder *binder, Context context, const AstFrom *syntax, From *from, const From *right) {
    Planner *planner = binder->planner;
    JoinKind kind = JOIN_KINDS[syntax->join];
    Scope *both = from->scope;
    if (join_hides_right(kind)) {
        both = pool_new(planner->pool, Scope);
        scope_add_all(planner, both, from->scope);
    }
    scope_add_all(planner, both, right->scope);
    Clause clause = bind_plain_clause(binder, context, "ON", both);
    Terms conditions = {0};
    const Node *sides[2] = {from->node, right->node};
    if (!bind_condition(&clause, syntax->condition, &conditions) ||
        (kind != JOIN_INNER && !provide_subqueries(binder, syntax, conditions, sides)))
        return false;
    if (kind == JOIN_INNER)
        from->node = subquery_filter(planner, node_join(planner, kind, sides[0], sides[1], (Terms){0}), conditions);
    else
        from->node = node_join(planner, kind, sides[0], sides[1], conditions);
    return true;
}

static bool bind_join(Binder *binder, Context context, const AstFrom *syntax, From *from) {
    From right;
    if (!bind_from(binder, context, syntax->left, from) || !bind_from(binder, context, syntax->right, &right))
        return false;
    JoinKind kind = JOIN_KINDS[syntax->join];
    AstNames names =
        syntax->is_natural ? shared_names(binder->planner, syntax, from->scope, right.scope) : syntax->using_columns;
    if (!(names.count ? join_using(binder, kind, names, from, &right) : join_on(binder, context, syntax, from, &right)))
        return false;
    if (join_hides_right(kind))
        from->scope->probed = right.scope;
    return true;
}

bool bind_from(Binder *binder, Context context, const AstFrom *syntax, From *from) {
    if (!syntax) {
        *from = (From){node_one_row(binder->planner), pool_new(binder->planner->pool, Scope)};
        return true;
    }
    if (!bind_enter(binder, 1, syntax->position))
        return false;
    bool is_bound = syntax->kind == AST_FROM_JOIN      ? bind_join(binder, context, syntax, from)
                    : syntax->kind == AST_FROM_LATERAL ? bind_lateral(binder, context, syntax, from)
                                                       : bind_single(binder, context, syntax, from);
    bind_leave(binder);
    return is_bound && (node_check(binder->planner, from->node) || bind_place_error(binder, syntax->position));
}
