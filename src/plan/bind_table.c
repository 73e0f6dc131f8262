/* What a name, a path or a function in FROM stands for. */
#include "plan/bind.h"

#include "base/suggest.h"
#include "plan/lower.h"
#include "plan/share.h"
#include "plan/subquery.h"

bool bind_rename(Binder *binder, Rows *rows, AstNames names) {
    size_t width = rows->columns.count;
    if (names.count > width)
        return bind_error(binder, names.items[width].position, "%zu names are given for %zu column%s", names.count,
                          width, plural(width));
    rows->names = pool_copy(binder->planner->pool, rows->names, width * sizeof *rows->names);
    for (size_t i = 0; i < names.count; i++)
        rows->names[i] = names.items[i].name;
    return true;
}

static Rows rows_of_fields(Planner *planner, const Field *fields, size_t count) {
    Rows rows = {.names = pool_array(planner->pool, const char *, count)};
    for (size_t i = 0; i < count; i++) {
        rows.names[i] = fields[i].name;
        column_list_add(planner->pool, &rows.columns, planner_add_column(planner, fields[i].name, fields[i].type));
    }
    return rows;
}

bool bind_generated(Binder *binder, const Expression *call, AstNames names, Rows *rows) {
    size_t width = call->type->field_count;
    if (names.count > 0 && names.count != width) {
        bind_error(binder, names.items[0].position, "%s gives %zu column%s here, so it needs that many names, not %zu",
                   call->binding->function->name, width, plural(width), names.count);
        return bind_hint(binder, "Write AS a, b after a LATERAL VIEW, and AS (a, b) in a SELECT list.");
    }
    *rows = rows_of_fields(binder->planner, call->type->fields, width);
    for (size_t i = 0; i < names.count; i++)
        binder->planner->columns[rows->columns.ids[i]].name = names.items[i].name;
    return bind_rename(binder, rows, names);
}

void bind_generate(Binder *binder, const Node *input, const Expression *call, bool is_outer, Rows *rows) {
    Planner *planner = binder->planner;
    Projection projection = {.input = subquery_provide(planner, input, TERMS(call))};
    WindowCall *use = pool_new(planner->pool, WindowCall);
    use->call = bind_column_call(planner, &projection, call, false);
    rows->node = node_create(planner, (Node){PLAN_GENERATE, NODE_INPUTS(projection_finish(planner, &projection)),
                                             .defined = rows->columns, .calls = {1, use}, .is_outer = is_outer});
}

static bool scan(Binder *binder, const Relation *relation, size_t position, Rows *rows) {
    if (!relation)
        return bind_place_error(binder, position);
    *rows = rows_of_fields(binder->planner, relation->columns, relation->width);
    ColumnList defined = rows->columns;
    if (relation->has_file_names) {
        column_list_add(binder->planner->pool, &defined,
                        planner_add_column(binder->planner, RELATION_FILE_NAME, type_of(TYPE_STRING)));
        rows->file_name = &defined.ids[relation->width];
    }
    rows->node = node_create(binder->planner, (Node){PLAN_SCAN, .defined = defined, .relation = relation});
    return true;
}

/* A query that is cheap to repeat is bound anew for each use, so that each use's filters can move into it. */
static bool expand(Binder *binder, const void *definition, Context context, const AstQuery *query, AstNames columns,
                   Rows *rows) {
    Planner *planner = binder->planner;
    const Rows *first = g_hash_table_lookup(binder->shared, definition);
    if (first) {
        *rows = *first;
        rows->node = share_again(planner, first->node, &rows->columns);
        return true;
    }
    bool was_repeating = binder->is_repeating;
    binder->is_repeating |= !g_hash_table_add(binder->expanded, (void *)query);
    bool is_bound = bind_query(binder, context, query, rows) && bind_rename(binder, rows, columns);
    binder->is_repeating = was_repeating;
    if (is_bound && rows->node->is_unrepeatable && columns_are_empty(rows->node->outer)) {
        rows->node = share_create(planner, rows->node, columns_of(planner->pool, rows->columns));
        g_hash_table_insert(binder->shared, (void *)definition, pool_copy(planner->pool, rows, sizeof *rows));
    }
    return is_bound;
}

/* A view's text is not the statement's, so what goes wrong in it is placed where the statement names the view. */
static bool expand_view(Binder *binder, const AstName *name, const NamedTable *view, Rows *rows) {
    bool is_outermost = binder->view_position == 0;
    if (is_outermost)
        binder->view_position = MAX(name->position, 1);
    bool is_bound = expand(binder, view, (Context){.database = view->database}, view->view, view->columns, rows);
    if (is_bound)
        rows->source = NULL;
    if (!is_outermost)
        return is_bound;
    binder->view_position = 0;
    if (!is_bound) {
        error_record_prefix(binder->planner->error, "in view %s: ", name->name);
        binder->planner->error->position = name->position;
    }
    return is_bound;
}

static AstName placed(Context context, AstName name) {
    name.database = name.database ? name.database : context.database;
    return name;
}

static const NamedTable *find_table(Binder *binder, Context context, AstName name) {
    Planner *planner = binder->planner;
    name = placed(context, name);
    char *key = pool_printf(planner->pool, "%s`%s", name.database ? name.database : "", name.name);
    NamedTable *table = g_hash_table_lookup(binder->tables, key);
    if (table)
        return table;
    table = pool_new(planner->pool, NamedTable);
    if (binder->resolver->find_table(binder->resolver, &name, table, planner->error)) {
        g_hash_table_insert(binder->tables, key, table);
        return table;
    }
    Suggestion suggestion = {.typed = name.name};
    for (const With *with = context.with; with; with = with->context.with)
        suggestion_offer(&suggestion, with->query->name.name);
    suggestion_hint(&suggestion, planner->error);
    bind_place_error(binder, name.position);
    return NULL;
}

static bool bind_named(Binder *binder, Context context, const AstName *name, Rows *rows) {
    for (const With *last = context.with; last && !name->database; last = last->enclosing) {
        const With *with = g_hash_table_lookup(last->siblings, name->name);
        if (with && with->query <= last->query)
            return expand(binder, with, with->context, with->query->query, with->query->columns, rows);
    }
    const NamedTable *table = find_table(binder, context, *name);
    if (!table)
        return false;
    return table->view ? expand_view(binder, name, table, rows) : scan(binder, table->relation, name->position, rows);
}

/* FROM explode(...) and its like. */
static bool bind_generator(Binder *binder, Context context, const AstFrom *syntax, Rows *rows) {
    Clause clause = bind_plain_clause(binder, context, "FROM", NULL);
    Terms arguments = {0};
    for (size_t i = 0; i < syntax->arguments.count; i++) {
        const AstArgument *argument = &syntax->arguments.items[i];
        if (argument->kind != AST_ARGUMENT_VALUE || argument->name)
            return bind_error(binder, argument->position, "%s takes only plain values", syntax->name.name);
        if (!bind_expressions(&clause, (AstExpressions){1, &argument->value}, &arguments))
            return false;
    }
    const Expression *call = bind_apply(binder, syntax->name.name, arguments, syntax->position);
    if (!call || !bind_generated(binder, call, (AstNames){0}, rows))
        return false;
    bind_generate(binder, node_one_row(binder->planner), call, false, rows);
    return true;
}

static const Plan *plan_argument(Binder *binder, Context context, const AstFrom *syntax) {
    From from;
    if (!bind_from(binder, context, syntax, &from))
        return NULL;
    ColumnList columns = {0};
    const char **names = pool_array(binder->planner->pool, const char *, from.scope->count);
    for (size_t i = 0; i < from.scope->count; i++) {
        if (from.scope->entries[i].is_hidden)
            continue;
        names[columns.count] = from.scope->entries[i].name;
        column_list_add(binder->planner->pool, &columns, from.scope->entries[i].column);
    }
    return lower_query(binder->planner, from.node, terms_of_columns(binder->planner, columns), names);
}

static bool bind_function(Binder *binder, Context context, const AstFrom *syntax, Rows *rows) {
    const Function *function = function_find(syntax->name.name);
    if (function && function->kind == FUNCTION_TABLE)
        return bind_generator(binder, context, syntax, rows);
    context.outer = NULL;
    Clause clause = bind_plain_clause(binder, context, "an argument of a function in FROM", NULL);
    size_t count = syntax->arguments.count;
    TableArgument *arguments = pool_array(binder->planner->pool, TableArgument, count);
    for (size_t i = 0; i < count; i++) {
        const AstArgument *argument = arguments[i].syntax = &syntax->arguments.items[i];
        if (argument->kind == AST_ARGUMENT_VALUE)
            arguments[i].value = bind_constant(&clause, argument->value);
        else if (argument->kind == AST_ARGUMENT_ROWS)
            arguments[i].rows = plan_argument(binder, context, argument->rows);
        else
            arguments[i].model = placed(context, argument->model);
        if (argument->kind != AST_ARGUMENT_MODEL && !arguments[i].value && !arguments[i].rows)
            return false;
    }
    Resolver *resolver = binder->resolver;
    return scan(binder, resolver->call_function(resolver, syntax->name.name, arguments, count, binder->planner->error),
                syntax->position, rows);
}

bool bind_table(Binder *binder, Context context, const AstFrom *syntax, Rows *rows) {
    if (syntax->kind == AST_FROM_TABLE)
        return bind_named(binder, context, &syntax->name, rows);
    if (syntax->kind == AST_FROM_FUNCTION)
        return bind_function(binder, context, syntax, rows);
    if (syntax->kind == AST_FROM_QUERY)
        return bind_query(binder, context, syntax->query, rows);
    return scan(binder, binder->resolver->find_file(binder->resolver, syntax->path, binder->planner->error),
                syntax->position, rows);
}
