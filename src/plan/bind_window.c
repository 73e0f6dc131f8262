/* Calls with OVER. */
#include "plan/bind.h"

#include "base/suggest.h"
#include "column/decimal.h"
#include "plan/subquery.h"

struct WindowUse {
    const AstExpression *syntax;
    const Expression *call;
    Terms partition;
    AstSortKeys order;
    Terms order_terms;
    WindowCall frame; /* but for its `call` */
    size_t column;
};

/* Fills in what the window takes from the named ones that it is based on. */
static bool inherit(const Clause *clause, AstWindow *window) {
    AstWindows named = clause->select->query->windows;
    for (size_t steps = 0; window->base.name; steps++) {
        Suggestion suggestion = {.typed = window->base.name};
        const AstWindow *base = NULL;
        for (size_t i = 0; i < named.count && !base; i++)
            base = strcmp(named.items[i].name.name, window->base.name) == 0 ? &named.items[i] : NULL;
        for (size_t i = 0; i < named.count && !base; i++)
            suggestion_offer(&suggestion, named.items[i].name.name);
        if (!base) {
            bind_error(clause->binder, window->base.position, "unknown window %s", window->base.name);
            bind_hint(clause->binder, "Define it with WINDOW %s AS (...), before ORDER BY.", window->base.name);
            return suggestion_hint(&suggestion, clause->binder->planner->error);
        }
        if (steps == named.count)
            return bind_error(clause->binder, window->base.position, "window %s is based on itself", base->name.name);
        window->partition = window->partition.count ? window->partition : base->partition;
        window->order = window->order.count ? window->order : base->order;
        if (window->frame == AST_FRAME_DEFAULT) {
            window->frame = base->frame;
            window->start = base->start;
            window->end = base->end;
        }
        window->base = base->base;
    }
    return true;
}

/* A number of units as a count of the parts that a key of `type` is stored in. False unless that is exact. */
static bool scale_offset(const Expression *number, const Type *type, int64_t *offset) {
    enum { MICROSECOND_DIGITS = 6 };
    if (!type_is_integer(number->type) && number->type->id != TYPE_DECIMAL)
        return false;
    Decimal written = number->type->id == TYPE_DECIMAL ? number->value.decimal : number->value.integer;
    int scale = type->id == TYPE_TIMESTAMP ? MICROSECOND_DIGITS : type->scale;
    Decimal scaled = 0;
    if (!decimal_rescale(written, number->type->scale, scale, &scaled) || scaled < 0 || scaled > INT64_MAX)
        return false;
    *offset = (int64_t)scaled;
    return decimal_compare(written, number->type->scale, scaled, scale) == 0;
}

static bool interval_offset(const Expression *interval, const Type *type, int64_t *offset) {
    int64_t unit = type->id == TYPE_DATE ? G_TIME_SPAN_DAY : 1;
    *offset = interval->value.integer / unit;
    return (type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP) && interval->value.integer >= 0 &&
           interval->value.integer % unit == 0;
}

static bool check_range_key(Binder *binder, const WindowUse *use, size_t position) {
    const Type *type = use->order_terms.count == 1 ? use->order_terms.items[0]->type : type_of(TYPE_VOID);
    if (type_is_number(type) || type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP)
        return true;
    bind_error(binder, position, "RANGE with an offset needs one ORDER BY key that is a number, a date or a timestamp");
    return bind_hint(binder, "Cast the key, or count rows with ROWS BETWEEN.");
}

static bool bind_bound(const Clause *clause, const WindowUse *use, AstBound syntax, FrameBound *bound) {
    Binder *binder = clause->binder;
    *bound = (FrameBound){.is_unbounded = !syntax.offset && syntax.kind != AST_BOUND_CURRENT};
    if (!syntax.offset)
        return true;
    Clause constant = bind_plain_clause(binder, clause->context, "the offset of a window frame", NULL);
    const Expression *offset = bind_constant(&constant, syntax.offset);
    if (!offset || (use->frame.is_range && !check_range_key(binder, use, syntax.position)))
        return false;
    const Type *type = use->frame.is_range ? use->order_terms.items[0]->type : type_of(TYPE_BIGINT);
    if (offset->value.is_null ||
        !(offset->type->id == TYPE_INTERVAL_TIME ? interval_offset : scale_offset)(offset, type, &bound->offset)) {
        bind_error(binder, syntax.offset->position, "this is not a valid offset for a window frame");
        return bind_hint(binder,
                         "An offset is a whole number from 0 up. It can also be a fraction within the scale of a "
                         "DECIMAL key, or an interval of days or less for a date or timestamp key.");
    }
    bound->offset *= syntax.kind == AST_BOUND_PRECEDING ? -1 : 1;
    return true;
}

static bool bind_frame(const Clause *clause, const AstWindow *window, WindowUse *use) {
    WindowCall *frame = &use->frame;
    frame->is_range = window->frame != AST_FRAME_ROWS;
    frame->start.is_unbounded = true;
    if (window->frame == AST_FRAME_DEFAULT)
        return true;
    if (window->start.kind > window->end.kind || (window->start.kind == AST_BOUND_FOLLOWING && !window->start.offset) ||
        (window->end.kind == AST_BOUND_PRECEDING && !window->end.offset))
        return bind_error(clause->binder, window->start.position, "the window frame starts after it ends");
    return bind_bound(clause, use, window->start, &frame->start) && bind_bound(clause, use, window->end, &frame->end);
}

static bool check_window_call(const Clause *clause, const AstExpression *syntax) {
    Binder *binder = clause->binder;
    const Function *function = function_find(syntax->name);
    if (function && function->kind != FUNCTION_WINDOW && function->kind != FUNCTION_AGGREGATE) {
        bind_error(binder, syntax->position, "%s is not a window or aggregate function, so it takes no OVER",
                   syntax->name);
        return bind_hint(binder, "Put OVER right after the call that it belongs to, as in round(sum(x) OVER (), 2).");
    }
    if (function && function->kind == FUNCTION_WINDOW && syntax->is_distinct)
        return bind_error(binder, syntax->position, "%s takes no DISTINCT", syntax->name);
    if (clause->allows_windows)
        return true;
    bind_error(binder, syntax->position, "a window function cannot be used in %s", clause->name);
    return bind_hint(binder, "Select it under an alias in a subquery, and use the alias outside.");
}

const Expression *bind_window(const Clause *clause, const AstExpression *syntax) {
    Planner *planner = clause->binder->planner;
    Select *select = clause->select;
    AstWindow window = *syntax->window;
    if (!check_window_call(clause, syntax) || !inherit(clause, &window))
        return NULL;
    Clause inner = *clause;
    inner.name = "another window function";
    inner.allows_windows = false;
    inner.aliases = ALIASES_AFTER_COLUMNS;
    WindowUse use = {.syntax = syntax, .call = bind_call(&inner, syntax), .order = window.order};
    if (!use.call || !bind_expressions(&inner, window.partition, &use.partition))
        return NULL;
    if (use.call->kind != EXPRESSION_CALL || use.call->binding->function->kind == FUNCTION_SCALAR) {
        bind_error(clause->binder, syntax->position, "%s takes no OVER", syntax->name);
        return NULL;
    }
    for (size_t i = 0; i < window.order.count; i++) {
        const Expression *key = bind_expression(&inner, window.order.items[i].expression);
        if (!key)
            return NULL;
        terms_add(planner, &use.order_terms, key);
    }
    if (!bind_frame(clause, &window, &use))
        return NULL;
    use.column = planner_add_column(planner, use.call->binding->function->name, use.call->type);
    pool_append(planner->pool, select->windows, select->window_count, use);
    return term_column(planner, use.column);
}

SortKeys bind_sort_keys(Planner *planner, Projection *projection, AstSortKeys syntax, Terms terms) {
    SortKeys keys = {0};
    GHashTable *seen = term_table(planner);
    for (size_t i = 0; i < terms.count; i++) {
        if (terms.items[i]->kind == EXPRESSION_CONSTANT || !g_hash_table_add(seen, (void *)terms.items[i]))
            continue;
        SortKey key = {projection_add(planner, projection, terms.items[i], NULL), syntax.items[i].descending,
                       syntax.items[i].nulls_first};
        pool_append(planner->pool, keys.items, keys.count, key);
    }
    return keys;
}

static bool are_same_ids(const size_t *a, const size_t *b, size_t count) {
    return count == 0 || memcmp(a, b, count * sizeof *a) == 0;
}

static bool have_same_keys(const Node *a, const Node *b) {
    if (a->keys.count != b->keys.count || a->order.count != b->order.count)
        return false;
    for (size_t i = 0; i < a->order.count; i++) {
        SortKey first = a->order.items[i];
        SortKey second = b->order.items[i];
        if (first.column != second.column || first.descending != second.descending ||
            first.nulls_first != second.nulls_first)
            return false;
    }
    return are_same_ids(a->keys.ids, b->keys.ids, a->keys.count);
}

static bool are_same_bounds(FrameBound a, FrameBound b) {
    return a.is_unbounded == b.is_unbounded && a.offset == b.offset;
}

static bool are_same_calls(const WindowCall *a, const WindowCall *b) {
    const Binding *binding = a->call.binding;
    return binding->function == b->call.binding->function && binding->count == b->call.binding->count &&
           are_same_ids(a->call.arguments, b->call.arguments, binding->count) &&
           a->call.is_distinct == b->call.is_distinct && a->is_range == b->is_range &&
           are_same_bounds(a->start, b->start) && are_same_bounds(a->end, b->end);
}

/* A window with the use's keys, and no input or calls yet. */
static Node window_for(Planner *planner, Projection *projection, const WindowUse *use) {
    ColumnList keys = {0};
    for (size_t i = 0; i < use->partition.count; i++)
        if (use->partition.items[i]->kind != EXPRESSION_CONSTANT)
            column_list_add(planner->pool, &keys, projection_add(planner, projection, use->partition.items[i], NULL));
    return (Node){.kind = PLAN_WINDOW,
                  .input_count = 1,
                  .keys = columns_list(planner->pool, columns_of(planner->pool, keys)),
                  .order = bind_sort_keys(planner, projection, use->order, use->order_terms),
                  .limit = NO_LIMIT};
}

/* Returns the column that has the call's results, which is that of an equal call if there is one. */
static size_t add_call(Planner *planner, Projection *projection, Node *window, const WindowUse *use) {
    WindowCall call = use->frame;
    call.call = bind_column_call(planner, projection, use->call, use->syntax->is_distinct);
    /* With nothing to order them, all rows of a partition are peers. */
    if (call.is_range && window->order.count == 0 && call.start.offset <= 0 && call.end.offset >= 0)
        call.start = call.end = (FrameBound){.is_unbounded = true};
    else if (call.is_range && window->order.count == 0)
        pool_append(planner->pool, window->order.items, window->order.count,
                    ((SortKey){.column = projection_add(planner, projection, use->order_terms.items[0], NULL)}));
    for (size_t i = 0; i < window->calls.count; i++)
        if (are_same_calls(&call, &window->calls.items[i]))
            return window->defined.ids[i];
    pool_append(planner->pool, window->calls.items, window->calls.count, call);
    column_list_add(planner->pool, &window->defined, use->column);
    return use->column;
}

void bind_finish_windows(Planner *planner, Select *select) {
    for (size_t i = 0; i < select->window_count; i++) {
        select->node = subquery_provide(planner, select->node, TERMS(select->windows[i].call));
        select->node = subquery_provide(planner, select->node, select->windows[i].partition);
        select->node = subquery_provide(planner, select->node, select->windows[i].order_terms);
    }
    Projection projection = {.input = select->node};
    Node *windows = NULL;
    size_t count = 0;
    ColumnList repeats = {0};
    Terms originals = {0};
    for (size_t i = 0; i < select->window_count; i++) {
        const WindowUse *use = &select->windows[i];
        Node wanted = window_for(planner, &projection, use);
        size_t at = 0;
        while (at < count && !have_same_keys(&windows[at], &wanted))
            at++;
        if (at == count)
            pool_append(planner->pool, windows, count, wanted);
        size_t column = add_call(planner, &projection, &windows[at], use);
        if (column != use->column) {
            column_list_add(planner->pool, &repeats, use->column);
            terms_add(planner, &originals, term_column(planner, column));
        }
    }
    const Node *node = projection_finish(planner, &projection);
    /* A window with no order of its own takes its input's, so those come before any that sorts. */
    for (int is_ordered = 0; is_ordered < 2; is_ordered++) {
        for (size_t i = 0; i < count; i++) {
            windows[i].inputs = &node;
            if ((windows[i].order.count > 0) == is_ordered)
                node = node_create(planner, windows[i]);
        }
    }
    select->node = node_project(planner, node, repeats, originals);
}
