/* SELECT and ORDER BY. Every clause after WHERE is bound before its operators are made, since each may add aggregates
 * and windows to those below it. */
#include "plan/bind.h"

#include "plan/subquery.h"

#include <inttypes.h>

/* The table function of a select list. */
typedef struct Generator {
    const AstSelectItem *item; /* NULL if there is none */
    size_t output;             /* where its columns go */
    const Expression *call;
    Rows rows;
} Generator;

bool bind_output_number(const Clause *clause, const AstExpression *syntax, Output **output) {
    *output = NULL;
    if (syntax->kind != AST_LITERAL || !type_is_integer(syntax->type))
        return true;
    size_t count = clause->select->output_count;
    if (syntax->value.integer < 1 || (uint64_t)syntax->value.integer > count)
        return bind_error(clause->binder, syntax->position,
                          "%s %" PRId64 " is out of range: the query has %zu column%s", clause->name,
                          syntax->value.integer, count, plural(count));
    *output = &clause->select->outputs[syntax->value.integer - 1];
    return true;
}

/* As in Hive: the alias, or the name of a column or field, or `_c` and the position. */
static const char *output_name(Pool *pool, const AstSelectItem *item, size_t position) {
    const AstExpression *syntax = item->expression;
    if (item->aliases.count > 0)
        return item->aliases.items[0].name;
    if (syntax->kind == AST_COLUMN)
        return syntax->path.items[syntax->path.count - 1].name;
    return pool_printf(pool, "_c%zu", position);
}

static bool list_outputs(const Clause *clause, Generator *generator) {
    Binder *binder = clause->binder;
    Select *select = clause->select;
    for (size_t i = 0; i < select->query->items.count; i++) {
        const AstSelectItem *item = &select->query->items.items[i];
        const AstExpression *syntax = item->expression;
        if (syntax->kind == AST_STAR) {
            if (!bind_star(clause, syntax, &select->outputs, &select->output_count))
                return false;
            continue;
        }
        if (item->aliases.count == 0 && bind_column_pattern(clause, syntax, &select->outputs, &select->output_count))
            continue;
        if (bind_is_call_of(syntax, FUNCTION_TABLE)) {
            if (generator->item) {
                bind_error(binder, syntax->position, "a SELECT list can have only one table function");
                return bind_hint(binder, "Write a LATERAL VIEW for each.");
            }
            *generator = (Generator){.item = item, .output = select->output_count};
        } else if (item->aliases.count > 1) {
            return bind_error(binder, item->aliases.items[1].position, "only a table function takes several aliases");
        }
        Output output = {.syntax = syntax,
                         .position = syntax->position,
                         .name = output_name(binder->planner->pool, item, select->output_count),
                         .has_alias = item->aliases.count > 0};
        pool_append(binder->planner->pool, select->outputs, select->output_count, output);
    }
    return true;
}

/* Puts the generated columns in the place of the table function's call. */
static void splice_generated(Planner *planner, Select *select, const Generator *generator) {
    Output *outputs = NULL;
    size_t count = 0;
    for (size_t i = 0; i < select->output_count; i++) {
        if (i != generator->output)
            pool_append(planner->pool, outputs, count, select->outputs[i]);
        for (size_t j = 0; i == generator->output && j < generator->rows.columns.count; j++) {
            size_t column = generator->rows.columns.ids[j];
            Output output = {.syntax = select->outputs[i].syntax,
                             .name = generator->rows.names[j],
                             .has_alias = true,
                             .is_late = true,
                             .term = term_column(planner, column)};
            pool_append(planner->pool, outputs, count, output);
        }
    }
    select->outputs = outputs;
    select->output_count = count;
}

static bool bind_outputs(const Clause *clause, Generator *generator) {
    Select *select = clause->select;
    for (size_t i = 0; i < select->output_count; i++) {
        Output *output = &select->outputs[i];
        size_t windows = select->window_count;
        if (generator->item && i == generator->output)
            output->term = generator->call = bind_call(clause, output->syntax);
        else if (output->syntax)
            output->term = bind_expression(clause, output->syntax);
        else
            output->term = bind_source_column(clause, output->source, output->position);
        if (!output->term)
            return false;
        output->is_late = select->window_count > windows;
    }
    if (!generator->item)
        return true;
    if (!bind_generated(clause->binder, generator->call, generator->item->aliases, &generator->rows))
        return false;
    splice_generated(clause->binder->planner, select, generator);
    return true;
}

/* Gives each computed output its column, so that ORDER BY can name it. Returns the projection that defines them. */
static Node name_outputs(Planner *planner, Select *select, Rows *rows) {
    Node project = {0};
    rows->names = pool_array(planner->pool, const char *, select->output_count);
    for (size_t i = 0; i < select->output_count; i++) {
        Output *output = &select->outputs[i];
        if (output->term->kind != EXPRESSION_COLUMN) {
            size_t column = planner_add_column(planner, output->name, output->term->type);
            column_list_add(planner->pool, &project.defined, column);
            terms_add(planner, &project.terms, output->term);
            output->term = term_column(planner, column);
        }
        if (select->query->order.count > 0)
            syntax_index_add(planner, &select->written_outputs, output->syntax, output->term);
        rows->names[i] = output->name;
        column_list_add(planner->pool, &rows->columns, output->term->column);
    }
    return project;
}

static void compute_outputs(Planner *planner, const Node *node, const Node *project, Rows *rows) {
    node = subquery_provide(planner, node, project->terms);
    node = subquery_provide(planner, node, terms_of_columns(planner, rows->columns));
    node = node_project(planner, node, project->defined, project->terms);
    /* A column of an enclosing query is copied. So is a second use of a column, which a grouping set may treat apart.
     */
    GHashTable *used = planner_table(planner, NULL, NULL);
    ColumnList copies = {0};
    Terms originals = {0};
    for (size_t *id = rows->columns.ids; id < rows->columns.ids + rows->columns.count; id++) {
        if (g_hash_table_add(used, GSIZE_TO_POINTER(*id)) && columns_contain(node->provides, *id))
            continue;
        terms_add(planner, &originals, term_column(planner, *id));
        *id = planner_copy_column(planner, *id);
        column_list_add(planner->pool, &copies, *id);
    }
    rows->node = node_project(planner, node, copies, originals);
}

static const Expression *bind_order_key(const Clause *clause, const AstExpression *syntax) {
    Output *output = NULL;
    if (!bind_output_number(clause, syntax, &output))
        return NULL;
    return output ? output->term : bind_expression(clause, syntax);
}

/* DISTRIBUTE BY is only checked. The order must not depend on the number of ranks, so SORT BY sorts all the rows. */
static bool bind_order(Clause clause, Terms *keys) {
    const AstQuery *query = clause.select->query;
    clause.aliases = ALIASES_FIRST;
    clause.name = "DISTRIBUTE BY";
    for (size_t i = 0; i < query->distribute.count; i++)
        if (!bind_order_key(&clause, query->distribute.items[i]))
            return false;
    clause.name = "ORDER BY";
    for (size_t i = 0; i < query->order.count; i++) {
        const Expression *key = bind_order_key(&clause, query->order.items[i].expression);
        if (!key)
            return false;
        terms_add(clause.binder->planner, keys, key);
    }
    return true;
}

static void sort_rows(Planner *planner, AstSortKeys syntax, Terms keys, Rows *rows) {
    if (keys.count == 0)
        return;
    Projection projection = {.input = subquery_provide(planner, rows->node, keys)};
    SortKeys order = bind_sort_keys(planner, &projection, syntax, keys);
    const Node *input = projection_finish(planner, &projection);
    rows->node = order.count == 0
                     ? input
                     : node_create(planner, (Node){PLAN_SORT, NODE_INPUTS(input), .order = order, .limit = NO_LIMIT});
}

static bool remove_duplicates(Binder *binder, AstSortKeys syntax, Terms keys, Rows *rows) {
    Planner *planner = binder->planner;
    const Node *distinct = node_distinct(planner, rows->node, rows->columns);
    ColumnSet hidden = columns_without(planner->pool, rows->node->provides, distinct->provides);
    for (size_t i = 0; i < keys.count; i++) {
        if (columns_overlap(hidden, subquery_needs(planner, TERMS(keys.items[i])))) {
            bind_error(binder, syntax.items[i].expression->position,
                       "with DISTINCT, ORDER BY can only use what is selected");
            return bind_hint(binder, "Select this too, or use GROUP BY and order by an aggregate of it.");
        }
    }
    rows->node = distinct;
    return true;
}

static bool bind_filter_and_keys(Clause clause) {
    Select *select = clause.select;
    Terms conditions = {0};
    clause.name = "WHERE";
    if (!bind_condition(&clause, select->query->where, &conditions))
        return false;
    select->node = subquery_filter(clause.binder->planner, select->node, conditions);
    clause.name = "GROUP BY";
    clause.aliases = ALIASES_AFTER_COLUMNS;
    return bind_grouping(&clause);
}

static bool bind_having(Clause clause, Terms *conditions) {
    clause.name = "HAVING";
    clause.aliases = ALIASES_IN_HAVING;
    clause.allows_windows = false;
    return bind_condition(&clause, clause.select->query->having, conditions);
}

bool bind_select(Binder *binder, Context context, const AstQuery *query, Rows *rows) {
    Planner *planner = binder->planner;
    From from;
    if (!bind_from(binder, context, query->from, &from))
        return false;
    Select *select = pool_new(planner->pool, Select);
    *select = (Select){
        .query = query, .node = from.node, .written_keys.scope = from.scope, .written_outputs.scope = from.scope};
    Clause clause = {binder, context, "SELECT", from.scope, .select = select};
    Generator generator = {0};
    if (!list_outputs(&clause, &generator) || !bind_filter_and_keys(clause))
        return false;
    clause.is_grouped = select->grouping != NULL;
    clause.allows_windows = true;
    Terms having = {0};
    Terms keys = {0};
    if (!bind_outputs(&clause, &generator) || !bind_having(clause, &having))
        return false;
    *rows = (Rows){.source = from.scope};
    Node project = name_outputs(planner, select, rows);
    if (!bind_order(clause, &keys))
        return false;

    bind_finish_grouping(planner, select);
    select->node = subquery_provide(planner, select->node, select->early_terms);
    select->node = node_project(planner, select->node, select->early_columns, select->early_terms);
    select->node = subquery_filter(planner, select->node, having);
    bind_finish_windows(planner, select);
    if (generator.item) {
        bind_generate(binder, select->node, generator.call, false, &generator.rows);
        select->node = generator.rows.node;
    }
    compute_outputs(planner, select->node, &project, rows);
    if (query->is_distinct && !remove_duplicates(binder, query->order, keys, rows))
        return false;
    sort_rows(planner, query->order, keys, rows);
    return true;
}

bool bind_order_of_rows(Binder *binder, Context context, const AstQuery *query, Rows *rows) {
    Planner *planner = binder->planner;
    if (query->order.count == 0 && query->distribute.count == 0)
        return true;
    Select select = {.query = query};
    Scope scope = {0};
    for (size_t i = 0; i < rows->columns.count; i++) {
        size_t column = rows->columns.ids[i];
        Output output = {.source = column, .name = rows->names[i], .term = term_column(planner, column)};
        pool_append(planner->pool, select.outputs, select.output_count, output);
        scope_add(planner, &scope, (ScopeEntry){.name = rows->names[i], .column = column});
    }
    Terms keys = {0};
    if (!bind_order((Clause){binder, context, .scope = &scope, .select = &select}, &keys))
        return false;
    sort_rows(planner, query->order, keys, rows);
    return true;
}
