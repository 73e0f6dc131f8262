#include "expression/program.h"

#include "expression/build.h"
#include "expression/lower.h"

#include <glib.h>

/* A CASE or the like makes a few passes per argument. With more, it costs as much as a call that is not cheap. */
enum { MOST_CHEAP_ARGUMENTS = 7 };

typedef struct Compiler {
    const Builder *builder;
    GHashTable *compiled; /* from expression to node */
    GHashTable *distinct; /* the set of nodes */
} Compiler;

static guint hash_node(gconstpointer node) {
    return (guint)((const Node *)node)->hash;
}

static gboolean equal_nodes(gconstpointer left, gconstpointer right) {
    const Node *a = left;
    const Node *b = right;
    if (a->count != b->count || !expression_equal_at_root(a->expression, b->expression) ||
        memcmp(a->arguments, b->arguments, a->count * sizeof *a->arguments) != 0)
        return false;
    for (size_t i = a->choices ? 0 : a->count; i < a->expression->count; i++)
        if (!expression_equal(a->expression->arguments[i], b->expression->arguments[i]))
            return false;
    return true;
}

static bool is_constant(const Node *node) {
    return node->expression->kind == EXPRESSION_CONSTANT;
}

static Node *common_dominator(Node *a, Node *b) {
    while (a && b && a != b) {
        if (a->height > b->height)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a == b ? a : NULL;
}

/* A pivot is computed for every row. That is safe because the first argument of any call is, unless it is constant. */
static Node *find_dominator(const Node *node) {
    const Binding *binding = node->expression->binding;
    if ((binding->function->flags & FUNCTION_VOLATILE) ||
        (binding->form != FORM_KERNEL && is_constant(node->arguments[0])))
        return NULL;
    Node *dominator = NULL;
    for (size_t i = 0; i < node->count; i++) {
        Node *argument = node->arguments[i];
        if (is_constant(argument))
            continue;
        /* A CASE takes an AND apart, and never computes it whole. */
        if (binding->form == FORM_CASE && node_is_and(argument))
            argument = argument->dominator;
        if (!(dominator = dominator ? common_dominator(dominator, argument) : argument))
            return NULL;
    }
    return dominator;
}

static Layout layout_of(const Node *node) {
    return type_layout(node->expression->type);
}

/* Strings may come coded, which costs nothing to find out. Integers have to be looked up, which only a costly call
 * repays. */
static Node *pivot_if_worthwhile(const Node *node, Node *pivot) {
    Layout layout = layout_of(pivot);
    return layout == LAYOUT_TEXT || (layout == LAYOUT_INTEGER && node->cost > pivot->cost) ? pivot : NULL;
}

static void plan_shortcuts(Node *node) {
    if (!(node->dominator = find_dominator(node)))
        return;
    Node *deepest = node->dominator->source;
    node->shortcuts[0].pivot = pivot_if_worthwhile(node, deepest);
    node->shortcuts[1].pivot = node->dominator == deepest ? NULL : pivot_if_worthwhile(node, node->dominator);
    /* An integer that is cheap to derive is the better pivot, as it has no more distinct values and may have far fewer.
     */
    bool is_better =
        layout_of(node) == LAYOUT_INTEGER && layout_of(deepest) != LAYOUT_TEXT && node->cost == deepest->cost;
    node->source =
        is_better || !(layout_of(deepest) == LAYOUT_TEXT || layout_of(deepest) == LAYOUT_INTEGER) ? node : deepest;
}

static bool is_case_result(const Expression *call, size_t index) {
    return index % 2 == 1 || index + 1 == call->count;
}

static bool chooses_among_texts(const Expression *call) {
    if (call->binding->form != FORM_CASE || type_layout(call->type) != LAYOUT_TEXT)
        return false;
    for (size_t i = 0; i < call->count; i++)
        if (is_case_result(call, i) && call->arguments[i]->kind != EXPRESSION_CONSTANT)
            return false;
    return true;
}

static Node *compile(const Compiler *compiler, const Expression *expression);

static void compile_call(const Compiler *compiler, Node *node) {
    const Builder *builder = compiler->builder;
    const Expression *call = node->expression;
    Text *choices = chooses_among_texts(call) ? pool_array(builder->pool, Text, call->count / 2 + 1) : NULL;
    for (size_t i = 0; i < node->count; i++) {
        const Expression *argument = call->arguments[i];
        if (choices && is_case_result(call, i)) {
            choices[i / 2] = argument->value.text;
            Value code = {.integer = (int64_t)i / 2, .is_null = argument->value.is_null};
            argument = expression_constant(builder, type_of(TYPE_INT), code);
        }
        Node *compiled = node->arguments[i] = compile(compiler, argument);
        node->cost = MAX(node->cost, compiled->cost);
        node->height = MAX(node->height, compiled->height + 1);
    }
    if (choices) {
        Dictionary dictionary = {memory_serial(builder->environment->memory), (call->count + 1) / 2, choices};
        node->choices = pool_copy(builder->pool, &dictionary, sizeof dictionary);
    }
    node->cost += call->binding->form == FORM_KERNEL ? !call->binding->is_cheap : node->count > MOST_CHEAP_ARGUMENTS;
    node->call = (Call){call->binding, builder->environment, builder->pool, NULL};
    plan_shortcuts(node);
}

static Node *create_node(const Compiler *compiler, const Expression *expression) {
    Pool *pool = compiler->builder->pool;
    bool is_call = expression->kind == EXPRESSION_CALL;
    Node *node = pool_new(pool, Node);
    *node = (Node){.expression = expression, .hash = expression->hash, .source = node};
    node->count = is_call ? expression->count - expression->binding->absorbed : 0;
    node->arguments = pool_array(pool, Node *, node->count);
    if (is_call)
        compile_call(compiler, node);
    if (is_call && (expression->binding->function->flags & FUNCTION_VOLATILE))
        return node;
    Node *twin = g_hash_table_lookup(compiler->distinct, node);
    if (!twin)
        g_hash_table_add(compiler->distinct, node);
    return twin ? twin : node;
}

static Node *compile(const Compiler *compiler, const Expression *expression) {
    Node *node = g_hash_table_lookup(compiler->compiled, expression);
    if (node)
        return node;
    const Expression *lowered = lower_expression(compiler->builder, expression);
    node = lowered ? compile(compiler, lowered) : create_node(compiler, expression);
    g_hash_table_insert(compiler->compiled, (void *)expression, node);
    return node;
}

Program program_compile(const Builder *builder, const Expression *const *expressions, size_t count) {
    g_autoptr(GHashTable) compiled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) distinct = g_hash_table_new(hash_node, equal_nodes);
    Node **roots = pool_array(builder->pool, Node *, count);
    for (size_t i = 0; i < count; i++)
        roots[i] = compile(&(Compiler){builder, compiled, distinct}, expressions[i]);
    return (Program){roots, g_hash_table_size(distinct)};
}
