/* The text of EXPLAIN. It has exactly one line per operator, in preorder, which EXPLAIN ANALYZE relies on. */
#include "plan/planner.h"

#include "column/format.h"

#include <glib.h>
#include <inttypes.h>

typedef struct Line {
    Pool *pool;
    GString *text;
} Line;

/* Starts item `index` of a list that `title` introduces. */
static void begin_item(Line line, size_t index, const char *title) {
    g_string_append(line.text, index ? ", " : title);
}

static void add_names(Line line, const char *title, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        begin_item(line, i, title);
        g_string_append(line.text, names[i]);
    }
}

static void add_expression(Line line, const char *title, const Expression *expression, const char *const *names) {
    if (expression)
        g_string_append_printf(line.text, "%s%s", title, expression_describe(line.pool, expression, names));
}

static void add_call(Line line, const ColumnCall *call, const char *const *names) {
    g_string_append_printf(line.text, "%s(%s", call->binding->function->name, call->is_distinct ? "DISTINCT " : "");
    for (size_t i = 0; i < call->binding->count; i++) {
        begin_item(line, i, "");
        g_string_append(line.text, names[call->arguments[i]]);
    }
    g_string_append_c(line.text, ')');
}

static void add_order(Line line, const char *title, const SortKey *keys, size_t count, const char *const *names) {
    for (size_t i = 0; i < count; i++) {
        begin_item(line, i, title);
        g_string_append_printf(line.text, "%s%s", names[keys[i].column], keys[i].descending ? " DESC" : "");
        if (keys[i].nulls_first == keys[i].descending)
            g_string_append(line.text, keys[i].nulls_first ? " NULLS FIRST" : " NULLS LAST");
    }
}

static void add_top(Line line, uint64_t limit) {
    if (limit != NO_LIMIT)
        g_string_append_printf(line.text, "; top %" PRIu64, limit);
}

static Field column_at(const Relation *relation, size_t column) {
    return column < relation->width ? relation->columns[column] : (Field){RELATION_FILE_NAME, type_of(TYPE_STRING)};
}

static void describe_scan(Line line, const ScanPlan *scan) {
    const Relation *relation = scan->relation;
    const ScanRequest *request = &scan->request;
    const char **names = pool_array(line.pool, const char *, request->column_count);
    for (size_t i = 0; i < request->column_count; i++)
        names[i] = column_at(relation, request->columns[i]).name;
    const char **partition_names = pool_array(line.pool, const char *, relation->partition_width);
    for (size_t i = 0; i < relation->partition_width; i++)
        partition_names[i] = relation->columns[relation->width - relation->partition_width + i].name;
    g_string_append_printf(line.text, "Scan %s", relation->name);
    add_names(line, ": ", names, request->column_count);
    add_expression(line, "; partitions ", request->partition_filter, partition_names);
    for (size_t i = 0; i < scan->filter_count; i++)
        add_expression(line, i ? ", then " : "; where ", scan->filters[i], names);
    for (size_t i = 0; i < request->bounds_count; i++) {
        const ColumnBounds *bounds = &request->bounds[i];
        Field column = column_at(relation, bounds->column);
        begin_item(line, i, "; bounds ");
        g_string_append(line.text, column.name);
        if (!bounds->low.is_null)
            g_string_append_printf(line.text, " from %s", format_to_pool(line.pool, column.type, bounds->low));
        if (!bounds->high.is_null)
            g_string_append_printf(line.text, " to %s", format_to_pool(line.pool, column.type, bounds->high));
    }
}

static void describe_project(Line line, const Plan *plan, const char *const *names) {
    g_string_append(line.text, "Project");
    for (size_t i = 0; i < plan->width; i++) {
        const char *value = expression_describe(line.pool, plan->lists.expressions[i], names);
        begin_item(line, i, " ");
        g_string_append(line.text, value);
        if (strcmp(value, plan->names[i]) != 0)
            g_string_append_printf(line.text, " AS %s", plan->names[i]);
    }
}

static void describe_join(Line line, const Plan *plan) {
    static const char *const KINDS[] = {
        [JOIN_INNER] = "Inner", [JOIN_LEFT] = "Left", [JOIN_RIGHT] = "Right", [JOIN_FULL] = "Full",
        [JOIN_SEMI] = "Semi",   [JOIN_ANTI] = "Anti", [JOIN_MARK] = "Mark",   [JOIN_SINGLE] = "Single",
    };
    const JoinPlan *join = &plan->join;
    const Plan *left = plan->inputs[0];
    const Plan *right = plan->inputs[1];
    const char **names = pool_array(line.pool, const char *, left->width + right->width);
    for (size_t i = 0; i < left->width + right->width; i++)
        names[i] = i < left->width ? left->names[i] : right->names[i - left->width];
    bool is_cross = join->kind == JOIN_INNER && join->key_count == 0;
    g_string_append_printf(line.text, "%s join", is_cross ? "Cross" : KINDS[join->kind]);
    for (size_t i = 0; i < join->key_count; i++) {
        begin_item(line, i, " on ");
        g_string_append_printf(line.text, "%s %s %s", left->names[i], join->nulls_match[i] ? "<=>" : "=",
                               right->names[i]);
    }
    add_expression(line, "; where ", join->condition, names);
}

static void describe_aggregate(Line line, const AggregatePlan *aggregate, const char *const *names) {
    g_string_append(line.text, "Aggregate");
    for (size_t i = 0; i < aggregate->call_count; i++) {
        begin_item(line, i, " ");
        add_call(line, &aggregate->calls[i], names);
    }
    add_names(line, " by ", names, aggregate->key_count);
}

static void describe_window(Line line, const WindowPlan *window, const char *const *names) {
    for (size_t i = 0; i < window->call_count; i++) {
        begin_item(line, i, "Window ");
        add_call(line, &window->calls[i].call, names);
    }
    add_names(line, " by ", names, window->partition_count);
    add_order(line, "; order ", window->keys, window->key_count, names);
    add_top(line, window->limit);
}

static void describe(Line line, const Plan *plan) {
    if (plan->kind == PLAN_SCAN) {
        describe_scan(line, &plan->scan);
        return;
    }
    if (plan->kind == PLAN_SHARED) {
        g_string_append_printf(line.text, "Shared rows %zu", plan->shared.number);
        add_names(line, ": ", plan->names, plan->width);
        return;
    }
    const char *const *names = plan->kind == PLAN_VALUES ? NULL : plan->inputs[0]->names;
    switch (plan->kind) {
    case PLAN_FILTER:
        add_expression(line, "Filter ", plan->filter, names);
        break;
    case PLAN_PROJECT:
        describe_project(line, plan, names);
        break;
    case PLAN_EXPAND:
        g_string_append_printf(line.text, "Repeat each row %zu times", plan->lists.count);
        break;
    case PLAN_GENERATE:
        g_string_append(line.text, plan->generate.is_outer ? "Generate outer " : "Generate ");
        add_call(line, &plan->generate.call, names);
        break;
    case PLAN_AGGREGATE:
        describe_aggregate(line, &plan->aggregate, names);
        break;
    case PLAN_JOIN:
        describe_join(line, plan);
        break;
    case PLAN_SORT:
        add_order(line, "Sort by ", plan->sort.keys, plan->sort.key_count, names);
        add_top(line, plan->sort.limit);
        break;
    case PLAN_LIMIT:
        g_string_append_printf(line.text, "Limit %" PRIu64, plan->limit.count);
        if (plan->limit.offset > 0)
            g_string_append_printf(line.text, " after %" PRIu64, plan->limit.offset);
        break;
    case PLAN_WINDOW:
        describe_window(line, &plan->window, names);
        break;
    default:
        g_string_append(line.text, plan->kind == PLAN_UNION ? "Union all" : "Values");
    }
}

static void add_lines(Pool *pool, GString *text, const Plan *plan, int depth) {
    g_string_append_printf(text, "%*s", 2 * depth, "");
    size_t start = text->len;
    describe((Line){pool, text}, plan);
    for (size_t i = start; i < text->len; i++)
        text->str[i] = g_ascii_iscntrl(text->str[i]) ? ' ' : text->str[i];
    g_string_append_printf(text, "  (estimated rows: %.0f)\n", ceil(plan->estimated_rows));
    for (size_t i = 0; i < plan->input_count; i++)
        add_lines(pool, text, plan->inputs[i], depth + 1);
}

const char *plan_explain(Pool *pool, const Plan *plan) {
    GString *text = g_string_new(NULL);
    add_lines(pool, text, plan, 0);
    return pool_adopt(pool, g_string_free(text, false), g_free);
}
