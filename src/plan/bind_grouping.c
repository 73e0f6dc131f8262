/* GROUP BY and aggregate functions. */
#include "plan/bind.h"

#include "plan/grouping_sets.h"
#include "plan/subquery.h"

typedef struct Key {
    const AstExpression *syntax; /* NULL if it is a position in a star */
    const Expression *term;
} Key;

typedef struct Aggregate {
    const Expression *call;
    bool is_distinct;
} Aggregate;

struct Grouping {
    Terms keys;
    GHashTable *key_numbers; /* from a key's term to 1 + its index */
    GroupingSets sets;       /* has the keys' columns, even if it has no sets */
    size_t aggregate_count;
    Aggregate *aggregates;
    ColumnList results;
    GHashTable *known[2]; /* from a call to its result, without and with DISTINCT */
};

static bool has_aggregate(const AstExpression *syntax);

static bool list_has_aggregate(AstExpressions list) {
    for (size_t i = 0; i < list.count; i++)
        if (has_aggregate(list.items[i]))
            return true;
    return false;
}

static bool order_has_aggregate(AstSortKeys order) {
    for (size_t i = 0; i < order.count; i++)
        if (has_aggregate(order.items[i].expression))
            return true;
    return false;
}

static bool window_has_aggregate(const AstWindow *window) {
    return window && (list_has_aggregate(window->partition) || order_has_aggregate(window->order));
}

static bool has_aggregate(const AstExpression *syntax) {
    return syntax && (bind_is_call_of(syntax, FUNCTION_AGGREGATE) || list_has_aggregate(syntax->arguments) ||
                      window_has_aggregate(syntax->window));
}

static bool has_groups(const AstQuery *query) {
    for (size_t i = 0; i < query->items.count; i++)
        if (has_aggregate(query->items.items[i].expression))
            return true;
    for (size_t i = 0; i < query->windows.count; i++)
        if (window_has_aggregate(&query->windows.items[i]))
            return true;
    return query->grouping.position || has_aggregate(query->having) || order_has_aggregate(query->order);
}

/* A key is a position, an alias or an expression. */
static bool bind_key(const Clause *clause, const AstExpression *syntax, Key *key) {
    Output *output = NULL;
    if (!bind_output_number(clause, syntax, &output) || (!output && !bind_alias(clause, syntax, &output)))
        return false;
    Clause inner = *clause;
    inner.aliases = output ? ALIASES_NEVER : clause->aliases;
    key->syntax = output ? output->syntax : syntax;
    key->term = output && !output->syntax ? term_column(clause->binder->planner, output->source)
                                          : bind_expression(&inner, key->syntax);
    return key->term;
}

/* Returns its index, or NO_COLUMN on failure. */
static size_t add_key(const Clause *clause, const AstExpression *syntax) {
    Grouping *grouping = clause->select->grouping;
    Planner *planner = clause->binder->planner;
    Key key;
    if (!bind_key(clause, syntax, &key))
        return NO_COLUMN;
    syntax_index_add(planner, &clause->select->written_keys, key.syntax, key.term);
    if (!g_hash_table_contains(grouping->key_numbers, key.term)) {
        terms_add(planner, &grouping->keys, key.term);
        g_hash_table_insert(grouping->key_numbers, (void *)key.term, GSIZE_TO_POINTER(grouping->keys.count));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(grouping->key_numbers, key.term)) - 1;
}

static bool add_keys(const Clause *clause, AstExpressions syntax, ColumnList *indexes) {
    for (size_t i = 0; i < syntax.count; i++) {
        size_t index = add_key(clause, syntax.items[i]);
        if (index == NO_COLUMN)
            return false;
        column_list_add(clause->binder->planner->pool, indexes, index);
    }
    return true;
}

static void compute_keys(Planner *planner, Select *select, bool has_sets) {
    Grouping *grouping = select->grouping;
    Terms terms = grouping->keys;
    Projection projection = {.input = subquery_provide(planner, select->node, terms)};
    for (size_t i = 0; i < terms.count; i++) {
        size_t column = projection_add(planner, &projection, terms.items[i], NULL);
        column_list_add(planner->pool, &grouping->sets.inputs, column);
        column_list_add(planner->pool, &grouping->sets.outputs,
                        has_sets ? planner_copy_column(planner, column) : column);
    }
    select->node = projection_finish(planner, &projection);
}

/* The set has those of `keys` whose bit in `chosen` is set, counting from the lowest. */
static void add_set(Planner *planner, GroupingSets *sets, ColumnList keys, uint64_t chosen) {
    uint64_t id = ((uint64_t)1 << sets->inputs.count) - 1;
    for (size_t i = 0; i < keys.count; i++)
        if (chosen == UINT64_MAX || chosen >> i & 1)
            id &= ~grouping_sets_bit(sets, keys.ids[i]);
    pool_append(planner->pool, sets->ids, sets->count, id);
}

static bool add_sets(const Clause *clause, const AstGrouping *syntax, ColumnList keys, const ColumnList *listed) {
    Planner *planner = clause->binder->planner;
    GroupingSets *sets = &clause->select->grouping->sets;
    if (MAX(keys.count, sets->inputs.count) > GROUPING_MAX_KEYS)
        return bind_error(clause->binder, syntax->position, "grouping sets can have at most %d keys",
                          GROUPING_MAX_KEYS);
    uint64_t count = syntax->kind == AST_GROUPING_ROLLUP ? keys.count + 1
                     : syntax->kind == AST_GROUPING_CUBE ? (uint64_t)1 << keys.count
                                                         : syntax->sets.count;
    if (count > GROUPING_MAX_SETS) {
        bind_error(clause->binder, syntax->position, "a query can have at most %d grouping sets", GROUPING_MAX_SETS);
        return bind_hint(clause->binder, "List those that you need in GROUPING SETS (...).");
    }
    for (uint64_t i = 0; i < count; i++) {
        if (syntax->kind == AST_GROUPING_SETS)
            add_set(planner, sets, listed[i], UINT64_MAX);
        else
            add_set(planner, sets, keys, syntax->kind == AST_GROUPING_CUBE ? i : ((uint64_t)1 << i) - 1);
    }
    sets->id_column = planner_add_column(planner, "grouping__id", type_of(TYPE_BIGINT));
    return true;
}

bool bind_grouping(const Clause *clause) {
    Planner *planner = clause->binder->planner;
    Select *select = clause->select;
    if (!has_groups(select->query))
        return true;
    Grouping *grouping = select->grouping = pool_new(planner->pool, Grouping);
    *grouping = (Grouping){.key_numbers = term_table(planner), .known = {term_table(planner), term_table(planner)}};
    const AstGrouping *syntax = &select->query->grouping;
    ColumnList keys = {0};
    if (!add_keys(clause, syntax->keys, &keys))
        return false;
    size_t declared_count = grouping->keys.count;
    ColumnList *listed = pool_array(planner->pool, ColumnList, syntax->sets.count);
    for (size_t i = 0; i < syntax->sets.count; i++) {
        if (!add_keys(clause, syntax->sets.items[i], &listed[i]))
            return false;
        for (size_t j = 0; j < listed[i].count; j++)
            if (declared_count > 0 && listed[i].ids[j] >= declared_count)
                return bind_error(clause->binder, syntax->sets.items[i].items[j]->position,
                                  "this member of a grouping set is not in the GROUP BY list");
    }
    compute_keys(planner, select, syntax->kind != AST_GROUPING_PLAIN);
    return syntax->kind == AST_GROUPING_PLAIN || add_sets(clause, syntax, keys, listed);
}

const Expression *bind_key_of_term(const Clause *clause, const Expression *term) {
    const Grouping *grouping = clause->select->grouping;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(grouping->key_numbers, term));
    return number ? term_column(clause->binder->planner, grouping->sets.outputs.ids[number - 1]) : NULL;
}

static Clause before_grouping(const Clause *clause, const char *name) {
    Clause inner = *clause;
    inner.name = name;
    inner.is_grouped = false;
    inner.allows_windows = false;
    inner.aliases = clause->aliases == ALIASES_NEVER ? ALIASES_NEVER : ALIASES_AFTER_COLUMNS;
    return inner;
}

/* Whether an aggregate in a subquery is over the rows of an enclosing query, as in `HAVING EXISTS (... = max(o.x))`. */
static bool names_no_own_column(const Clause *clause, const AstExpression *syntax) {
    for (size_t i = 0; i < syntax->arguments.count; i++)
        if (!names_no_own_column(clause, syntax->arguments.items[i]))
            return false;
    return syntax->kind != AST_COLUMN || !scope_find(clause->scope, syntax->path).entry;
}

static const Expression *bind_misplaced_aggregate(const Clause *clause, const AstExpression *syntax) {
    const Clause *outer = clause->context.outer;
    if (outer && outer->is_grouped && syntax->arguments.count > 0 && names_no_own_column(clause, syntax))
        return bind_aggregate(outer, syntax);
    bind_error(clause->binder, syntax->position, "the aggregate function %s cannot be used in %s", syntax->name,
               clause->name);
    bind_hint(clause->binder, strcmp(clause->name, "WHERE") == 0 ? "Test it in HAVING, which comes after GROUP BY."
                                                                 : "Compute it in a subquery first.");
    return NULL;
}

const Expression *bind_aggregate(const Clause *clause, const AstExpression *syntax) {
    if (!clause->is_grouped)
        return bind_misplaced_aggregate(clause, syntax);
    Planner *planner = clause->binder->planner;
    Grouping *grouping = clause->select->grouping;
    Clause inner = before_grouping(clause, "the argument of an aggregate function");
    const Expression *call = bind_call(&inner, syntax);
    if (!call)
        return NULL;
    bool is_distinct = syntax->is_distinct && !expression_is_call(call, "min") && !expression_is_call(call, "max");
    const Expression *result = g_hash_table_lookup(grouping->known[is_distinct], call);
    if (result)
        return result;
    size_t column = planner_add_column(planner, call->binding->function->name, call->type);
    column_list_add(planner->pool, &grouping->results, column);
    pool_append(planner->pool, grouping->aggregates, grouping->aggregate_count, ((Aggregate){call, is_distinct}));
    if (!call->is_volatile)
        g_hash_table_insert(grouping->known[is_distinct], (void *)call, (void *)term_column(planner, column));
    return term_column(planner, column);
}

const Expression *bind_grouping_id(const Clause *clause) {
    const GroupingSets *sets = &clause->select->grouping->sets;
    return sets->count ? term_column(clause->binder->planner, sets->id_column)
                       : term_bigint(clause->binder->planner, 0);
}

const Expression *bind_grouping_call(const Clause *clause, const AstExpression *syntax) {
    Binder *binder = clause->binder;
    Planner *planner = binder->planner;
    if (!clause->is_grouped || syntax->arguments.count == 0 || syntax->arguments.count > GROUPING_MAX_KEYS) {
        bind_error(binder, syntax->position, "grouping() takes keys of GROUP BY, and can only be used after it");
        return NULL;
    }
    const Grouping *grouping = clause->select->grouping;
    Clause inner = before_grouping(clause, "grouping()");
    const Expression *result = term_bigint(planner, 0);
    for (size_t i = 0; i < syntax->arguments.count; i++) {
        const Expression *key = bind_expression(&inner, syntax->arguments.items[i]);
        size_t number = key ? GPOINTER_TO_SIZE(g_hash_table_lookup(grouping->key_numbers, key)) : 0;
        if (key && !number)
            bind_error(binder, syntax->arguments.items[i]->position, "this argument of grouping() is not in GROUP BY");
        if (!number)
            return NULL;
        if (grouping->sets.count == 0)
            continue;
        const Expression *bit = term_bigint(planner, (int64_t)grouping_sets_bit(&grouping->sets, number - 1));
        const Expression *flag = TERM_CALL(planner, "div", TERM_CALL(planner, "&", bind_grouping_id(clause), bit), bit);
        result = i ? TERM_CALL(planner, "+", TERM_CALL(planner, "*", result, term_bigint(planner, 2)), flag) : flag;
    }
    return result;
}

void bind_finish_grouping(Planner *planner, Select *select) {
    const Grouping *grouping = select->grouping;
    if (!grouping)
        return;
    for (size_t i = 0; i < grouping->aggregate_count; i++)
        select->node = subquery_provide(planner, select->node, TERMS(grouping->aggregates[i].call));
    Projection projection = {.input = select->node};
    Node aggregate = {.kind = PLAN_AGGREGATE, .input_count = 1, .defined = grouping->results};
    for (size_t i = 0; i < grouping->aggregate_count; i++) {
        const Aggregate *use = &grouping->aggregates[i];
        WindowCall call = {.call = bind_column_call(planner, &projection, use->call, use->is_distinct)};
        pool_append(planner->pool, aggregate.calls.items, aggregate.calls.count, call);
    }
    aggregate.inputs = (const Node *[]){projection_finish(planner, &projection)};
    if (grouping->sets.count == 0)
        aggregate.keys = grouping->sets.inputs;
    select->node = grouping->sets.count ? grouping_sets_aggregate(planner, &grouping->sets, aggregate)
                                        : node_create(planner, aggregate);
}
