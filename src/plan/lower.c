#include "plan/lower.h"

#include "plan/rewrite.h"
#include "plan/share.h"

static ColumnList needed_of(Pool *pool, ColumnSet provided, ColumnSet needed) {
    return columns_list(pool, columns_common(pool, provided, needed));
}

void lower_place(Lowering *lowering, ColumnList columns) {
    Planner *planner = lowering->planner;
    for (size_t i = 0; i < columns.count; i++)
        if (columns.ids[i] != NO_COLUMN)
            lowering->placed[columns.ids[i]] =
                expression_column(planner->builder, i, term_column(planner, columns.ids[i])->type);
}

static const Expression *placed_column(const Expression *column, void *lowering) {
    return ((Lowering *)lowering)->placed[column->column];
}

const Expression *lower_term(Lowering *lowering, const Expression *term) {
    return expression_substitute(lowering->planner->builder, term, placed_column, lowering);
}

static Terms lower_terms(Lowering *lowering, Terms terms) {
    Terms lowered = {0};
    for (size_t i = 0; i < terms.count; i++)
        terms_add(lowering->planner, &lowered, lower_term(lowering, terms.items[i]));
    return lowered;
}

size_t *lower_positions(Lowering *lowering, ColumnList columns) {
    size_t *positions = pool_array(lowering->planner->pool, size_t, columns.count);
    for (size_t i = 0; i < columns.count; i++)
        positions[i] = lowering->placed[columns.ids[i]]->column;
    return positions;
}

static const char *column_name(Planner *planner, size_t column) {
    const char *name = column == NO_COLUMN ? "key" : planner->columns[column].name;
    return name ? name : pool_printf(planner->pool, "$%zu", column);
}

Lowered lower_create(Lowering *lowering, const Node *node, ColumnList columns, const Lowered *inputs, size_t count) {
    Planner *planner = lowering->planner;
    const Type **types = pool_array(planner->pool, const Type *, columns.count);
    const char **names = pool_array(planner->pool, const char *, columns.count);
    for (size_t i = 0; i < columns.count; i++) {
        types[i] = term_column(planner, columns.ids[i])->type;
        names[i] = column_name(planner, columns.ids[i]);
    }
    const Plan **plans = pool_array(planner->pool, const Plan *, count);
    for (size_t i = 0; i < count; i++)
        plans[i] = inputs[i].plan;
    Plan *plan = pool_new(planner->pool, Plan);
    *plan = (Plan){node->kind, columns.count, types, names, count, plans, .estimated_rows = node->rows};
    return (Lowered){plan, columns};
}

Lowered lower_as(Lowering *lowering, const Node *node, Terms terms) {
    Planner *planner = lowering->planner;
    Lowered input = lower_node(lowering, node, terms_mentions(planner, terms));
    lower_place(lowering, input.columns);
    ColumnList columns = {0};
    const char **names = pool_array(planner->pool, const char *, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        column_list_add(planner->pool, &columns,
                        terms.items[i]->kind == EXPRESSION_COLUMN ? terms.items[i]->column : NO_COLUMN);
        names[i] = column_name(planner, columns.ids[i]);
    }
    return (Lowered){lower_project(lowering, input.plan, lower_terms(lowering, terms), names), columns};
}

/* The node's input with `first` at its start, followed by the rest of those `needed` that it has. */
static Lowered lower_input(Lowering *lowering, const Node *node, ColumnList first, ColumnSet needed) {
    Pool *pool = lowering->planner->pool;
    const Node *input = node->inputs[0];
    ColumnList rest = needed_of(pool, input->provides, columns_without(pool, needed, columns_of(pool, first)));
    Lowered lowered =
        lower_as(lowering, input, terms_of_columns(lowering->planner, column_list_join(pool, first, rest)));
    lower_place(lowering, lowered.columns);
    return lowered;
}

/* The columns that the node passes on and those that it defines, if they are needed, and a list of terms for them for
 * each of the node's lists. */
static Node needed_lists(Planner *planner, const Node *node, ColumnSet needed) {
    bool passes_on = node->kind == PLAN_PROJECT || node->kind == PLAN_EXPAND;
    ColumnList passed = passes_on ? needed_of(planner->pool, node->inputs[0]->provides, needed) : (ColumnList){0};
    Node pruned = {.defined = column_list_join(planner->pool, passed, (ColumnList){0})};
    for (size_t i = 0; i < node->defined.count; i++)
        if (columns_contain(needed, node->defined.ids[i]))
            column_list_add(planner->pool, &pruned.defined, node->defined.ids[i]);
    pruned.terms.items = pool_array(planner->pool, const Expression *, node->list_count *pruned.defined.count);
    for (size_t list = 0; list < node->list_count; list++) {
        for (size_t i = 0; i < passed.count; i++)
            pruned.terms.items[pruned.terms.count++] = term_column(planner, passed.ids[i]);
        for (size_t i = 0; i < node->defined.count; i++)
            if (columns_contain(needed, node->defined.ids[i]))
                pruned.terms.items[pruned.terms.count++] = node_list(node, list).items[i];
    }
    return pruned;
}

static Lowered lower_lists(Lowering *lowering, const Node *node, ColumnSet needed) {
    Node pruned = needed_lists(lowering->planner, node, needed);
    if (node->kind == PLAN_VALUES) {
        Lowered values = lower_create(lowering, node, pruned.defined, NULL, 0);
        values.plan->lists = (ListsPlan){node->list_count, pruned.terms.items};
        return values;
    }
    Lowered input = lower_input(lowering, node, (ColumnList){0}, terms_mentions(lowering->planner, pruned.terms));
    Lowered expand = lower_create(lowering, node, pruned.defined, &input, 1);
    expand.plan->lists = (ListsPlan){node->list_count, lower_terms(lowering, pruned.terms).items};
    return expand;
}

/* A projection is a union of one input. */
static Lowered lower_union(Lowering *lowering, const Node *node, ColumnSet needed) {
    Node pruned = needed_lists(lowering->planner, node, needed);
    size_t count = node->input_count;
    Lowered *inputs = pool_array(lowering->planner->pool, Lowered, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] = lower_as(lowering, node->inputs[i], node_list(&pruned, i));
    Lowered lowered = lower_create(lowering, node, pruned.defined, inputs, count);
    if (count != 1)
        return lowered;
    if (inputs->plan->kind == PLAN_PROJECT)
        inputs->plan->names = lowered.plan->names;
    return (Lowered){inputs->plan, pruned.defined};
}

static Lowered lower_filter(Lowering *lowering, const Node *node, ColumnSet needed) {
    Planner *planner = lowering->planner;
    if (node->inputs[0]->kind == PLAN_SCAN)
        return lower_scan(lowering, node, needed);
    needed = columns_union(planner->pool, needed, terms_mentions(planner, node->terms));
    Lowered input = lower_node(lowering, node->inputs[0], needed);
    lower_place(lowering, input.columns);
    Lowered lowered = lower_create(lowering, node, input.columns, &input, 1);
    lowered.plan->filter = lower_term(lowering, term_all(planner, node->terms));
    return lowered;
}

static ColumnList call_arguments(const WindowCall *call) {
    return (ColumnList){call->call.binding->count, (size_t *)call->call.arguments};
}

static ColumnCall lower_call(Lowering *lowering, const WindowCall *call) {
    return (ColumnCall){call->call.binding, lower_positions(lowering, call_arguments(call)), call->call.is_distinct};
}

/* The calls whose results are needed. `*arguments` gets the columns that they read. */
static Node needed_calls(Pool *pool, const Node *node, ColumnSet needed, ColumnSet *arguments) {
    Node pruned = {0};
    ColumnList read = {0};
    for (size_t i = 0; i < node->calls.count; i++) {
        if (!columns_contain(needed, node->defined.ids[i]))
            continue;
        column_list_add(pool, &pruned.defined, node->defined.ids[i]);
        pool_append(pool, pruned.calls.items, pruned.calls.count, node->calls.items[i]);
        ColumnList own = call_arguments(&node->calls.items[i]);
        for (size_t j = 0; j < own.count; j++)
            column_list_add(pool, &read, own.ids[j]);
    }
    *arguments = columns_of(pool, read);
    return pruned;
}

static Lowered lower_generate(Lowering *lowering, const Node *node, ColumnSet needed) {
    Pool *pool = lowering->planner->pool;
    ColumnList kept = needed_of(pool, node->inputs[0]->provides, needed);
    Lowered input = lower_input(lowering, node, kept, columns_of(pool, call_arguments(node->calls.items)));
    Lowered lowered = lower_create(lowering, node, column_list_join(pool, kept, node->defined), &input, 1);
    lowered.plan->generate = (GeneratePlan){lower_call(lowering, node->calls.items), node->is_outer, kept.count,
                                            lower_positions(lowering, kept)};
    return lowered;
}

static Lowered lower_aggregate(Lowering *lowering, const Node *node, ColumnSet needed) {
    Pool *pool = lowering->planner->pool;
    ColumnSet arguments;
    Node pruned = needed_calls(pool, node, needed, &arguments);
    if (node->keys.count == 0 && pruned.calls.count == 0)
        return lower_node(lowering, node_one_row(lowering->planner), (ColumnSet){0});
    Lowered input = lower_input(lowering, node, node->keys, arguments);
    ColumnCall *calls = pool_array(pool, ColumnCall, pruned.calls.count);
    for (size_t i = 0; i < pruned.calls.count; i++)
        calls[i] = lower_call(lowering, &pruned.calls.items[i]);
    Lowered lowered = lower_create(lowering, node, column_list_join(pool, node->keys, pruned.defined), &input, 1);
    lowered.plan->aggregate = (AggregatePlan){node->keys.count, pruned.calls.count, calls};
    return lowered;
}

static const SortKey *lower_order(Lowering *lowering, SortKeys order) {
    SortKey *keys = pool_copy(lowering->planner->pool, order.items, order.count * sizeof *keys);
    for (size_t i = 0; i < order.count; i++)
        keys[i].column = lowering->placed[keys[i].column]->column;
    return keys;
}

static Lowered lower_window(Lowering *lowering, const Node *node, ColumnSet needed) {
    Pool *pool = lowering->planner->pool;
    ColumnSet arguments;
    Node pruned = needed_calls(pool, node, needed, &arguments);
    if (pruned.calls.count == 0)
        return lower_node(lowering, node->inputs[0], needed);
    needed = columns_union(pool, columns_union(pool, needed, arguments), sort_keys_columns(pool, node->order));
    Lowered input = lower_input(lowering, node, node->keys, needed);
    for (size_t i = 0; i < pruned.calls.count; i++)
        pruned.calls.items[i].call = lower_call(lowering, &pruned.calls.items[i]);
    Lowered lowered = lower_create(lowering, node, column_list_join(pool, input.columns, pruned.defined), &input, 1);
    lowered.plan->window = (WindowPlan){node->keys.count,   node->order.count,  lower_order(lowering, node->order),
                                        pruned.calls.count, pruned.calls.items, node->limit};
    return lowered;
}

static Lowered lower_sort_or_limit(Lowering *lowering, const Node *node, ColumnSet needed) {
    Pool *pool = lowering->planner->pool;
    Lowered input = node->kind == PLAN_LIMIT
                        ? lower_node(lowering, node->inputs[0], needed)
                        : lower_input(lowering, node, (ColumnList){0},
                                      columns_union(pool, needed, sort_keys_columns(pool, node->order)));
    Lowered lowered = lower_create(lowering, node, input.columns, &input, 1);
    if (node->kind == PLAN_LIMIT)
        lowered.plan->limit = (LimitPlan){node->offset, node->limit};
    else
        lowered.plan->sort = (SortPlan){node->order.count, lower_order(lowering, node->order), node->limit};
    return lowered;
}

static Lowered lower_shared(Lowering *lowering, const Node *use, ColumnSet needed) {
    Planner *planner = lowering->planner;
    Share *share = use->share;
    ColumnList columns = {0};
    ColumnList outputs = {0};
    for (size_t i = 0; i < use->defined.count; i++) {
        if (!columns_contain(needed, use->defined.ids[i]))
            continue;
        if (share->demands[i].place == 0) {
            terms_add(planner, &share->read, share->columns.items[i]);
            share->demands[i].place = share->read.count;
        }
        column_list_add(planner->pool, &columns, use->defined.ids[i]);
        column_list_add(planner->pool, &outputs, share->demands[i].place - 1);
    }
    Lowered lowered = lower_create(lowering, use, columns, NULL, 0);
    lowered.plan->shared = (SharedPlan){.number = share->number, .outputs = outputs.ids};
    pool_append(planner->pool, share->plans, share->plan_count, lowered.plan);
    return lowered;
}

/* Once all its uses are lowered, it is known which columns they read. */
static void lower_share(Lowering *lowering, const Share *share) {
    if (share->plan_count == 0)
        return;
    const Plan *rows = lower_as(lowering, share->rows, share->read).plan;
    for (size_t i = 0; i < share->plan_count; i++)
        share->plans[i]->shared.rows = rows;
    share->plans[0]->input_count = 1;
    share->plans[0]->inputs = &share->plans[0]->shared.rows;
}

Lowered lower_node(Lowering *lowering, const Node *node, ColumnSet needed) {
    switch (node->kind) {
    case PLAN_SHARED:
        return lower_shared(lowering, node, needed);
    case PLAN_SCAN:
        return lower_scan(lowering, node, needed);
    case PLAN_VALUES:
    case PLAN_EXPAND:
        return lower_lists(lowering, node, needed);
    case PLAN_FILTER:
        return lower_filter(lowering, node, needed);
    case PLAN_PROJECT:
    case PLAN_UNION:
        return lower_union(lowering, node, needed);
    case PLAN_GENERATE:
        return lower_generate(lowering, node, needed);
    case PLAN_AGGREGATE:
        return lower_aggregate(lowering, node, needed);
    case PLAN_JOIN:
        return lower_join(lowering, node, needed);
    case PLAN_WINDOW:
        return lower_window(lowering, node, needed);
    default:
        return lower_sort_or_limit(lowering, node, needed);
    }
}

const Plan *lower_query(Planner *planner, const Node *node, Terms outputs, const char *const *names) {
    if (!node_check(planner, node))
        return NULL;
    Shares shares = {0};
    node = rewrite_order(planner, rewrite_filters(planner, share_split(planner, node, &shares)));
    for (size_t i = shares.count; i-- > 0;) {
        Share *share = shares.items[i];
        Terms conditions = share_conditions(planner, share);
        if (conditions.count > 0)
            share->rows = rewrite_filters(planner, node_filter(planner, share->rows, conditions));
        share->rows = rewrite_order(planner, share->rows);
    }
    if (!node_check(planner, node))
        return NULL;
    Lowering lowering = {planner, pool_array(planner->pool, const Expression *, planner->column_count)};
    Plan *plan = lower_as(&lowering, node, outputs).plan;
    plan->names = names;
    for (size_t i = shares.count; i-- > 0;)
        lower_share(&lowering, shares.items[i]);
    return planner->has_failed ? NULL : plan;
}
