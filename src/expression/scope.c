#include "expression/scope.h"

#include "function/kernel.h"

#include <glib.h>

struct Memo {
    Vector value;
    Node *node;
    const Scope *scope;
    Memo *outer;   /* the node's memo before this one */
    Memo *earlier; /* the scope's */
};

const Vector *scope_remember(Scope *scope, Node *node, const Vector *value, Error *error) {
    Memo *memo = arena_allocate(scope_arena(scope), sizeof *memo, error);
    if (!memo)
        return NULL;
    *memo = (Memo){*value, node, scope, node->memo, scope->memos};
    node->memo = scope->memos = memo;
    return &memo->value;
}

void scope_close(Scope *scope) {
    for (; scope->memos; scope->memos = scope->memos->earlier)
        scope->memos->node->memo = scope->memos->outer;
}

typedef uint32_t Positions __attribute__((vector_size(16)));

/* Four flags at a time index a table of their positions, which are stored whole and then partly overwritten. */
VECTORIZED size_t flags_select(const uint8_t *flags, size_t rows, uint32_t *selection) {
    static const Positions TABLE[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    size_t count = 0;
    size_t row = 0;
    for (Positions base = {0}; row + 8 <= rows; row += 8, base += 8) {
        uint64_t word = GUINT64_FROM_LE(load_64(flags + row));
        uint64_t bits = word * 0x0102040810204080U >> 56;
        uint64_t totals = word * 0x0101010101010101U;
        Positions low = TABLE[bits & 15] + base;
        Positions high = TABLE[bits >> 4] + base + 4;
        memcpy(selection + count, &low, sizeof low);
        memcpy(selection + count + (totals >> 24 & 15), &high, sizeof high);
        count += totals >> 56;
    }
    for (; row < rows; row++) {
        selection[count] = (uint32_t)row;
        count += flags[row];
    }
    return count;
}

/* The inverse of gathering the flagged rows. Each other row repeats a neighbour. */
static bool spread(Vector *vector, const uint8_t *flags, size_t rows, Arena *arena, Error *error) {
    uint32_t *positions = arena_allocate(arena, rows * sizeof *positions, error);
    if (!positions)
        return false;
    uint32_t seen = 0;
    for (size_t row = 0; row < rows; row++) {
        seen += flags[row];
        positions[row] = seen - (seen > 0);
    }
    return vector_gather(vector, positions, rows, vector, arena, error);
}

static bool invoke(Node *node, const Vector *arguments, size_t rows, Vector *out, Arena *arena, Error *error) {
    if (!node->call.binding->scalar(&node->call, arguments, rows, out, arena, error))
        return error_at(error, node->expression->position);
    out->type = node->expression->type;
    out->is_constant = false;
    return true;
}

static bool invoke_without_nulls(Node *node, Vector *arguments, size_t rows, const uint8_t *nulls, Vector *out,
                                 Arena *arena, Error *error) {
    uint8_t *flags = arena_allocate(arena, rows, error);
    uint32_t *selection = flags ? arena_allocate(arena, rows * sizeof *selection, error) : NULL;
    if (!selection)
        return false;
    for (size_t row = 0; row < rows; row++)
        flags[row] = nulls[row] ^ 1;
    size_t count = flags_select(flags, rows, selection);
    if (count == 0)
        return vector_repeat(out, node->expression->type, VALUE_NULL, rows, arena, error);
    for (size_t i = 0; i < node->count; i++) {
        arguments[i].nulls = NULL;
        if (count < rows && !arguments[i].is_constant &&
            !vector_gather(&arguments[i], selection, count, &arguments[i], arena, error))
            return false;
    }
    return invoke(node, arguments, count, out, arena, error) &&
           (count == rows || spread(out, flags, rows, arena, error));
}

/* Whether an error may have come from a row whose result was not wanted. */
static bool may_be_spurious(const Error *error) {
    return error->kind == ERROR_GENERAL;
}

static bool run_kernel(Node *node, Vector *arguments, size_t rows, Vector *out, Arena *arena, Error *error) {
    const Binding *binding = node->call.binding;
    Vector masks[2] = {0};
    for (size_t i = 0; i < node->count; i++)
        if (!vector_flatten(&arguments[i], rows, arena, error))
            return false;
    if (!(binding->function->flags & FUNCTION_TAKES_NULLS) &&
        !kernel_merge_nulls(arguments, node->count, rows, &masks[0].nulls, arena, error))
        return false;
    if (!masks[0].nulls)
        return invoke(node, arguments, rows, out, arena, error);
    bool tries_all = binding->is_cheap && !node->avoids_nulls;
    if (!tries_all || !invoke(node, arguments, rows, out, arena, error)) {
        if ((tries_all && !may_be_spurious(error)) ||
            !invoke_without_nulls(node, arguments, rows, masks[0].nulls, out, arena, error))
            return false;
        node->avoids_nulls = true;
    }
    masks[1].nulls = out->nulls;
    return kernel_merge_nulls(masks, 2, rows, &out->nulls, arena, error);
}

static bool compute_kernel(Scope *scope, Node *node, Vector *out, Error *error) {
    Arena *arena = scope_arena(scope);
    Vector *arguments = arena_allocate(arena, node->count * sizeof *arguments, error);
    if (!arguments)
        return false;
    bool is_uniform = scope->rows > 1 && !node->expression->is_volatile;
    for (size_t i = 0; i < node->count; i++) {
        const Vector *argument = scope_evaluate(scope, node->arguments[i], error);
        if (!argument)
            return false;
        arguments[i] = *argument;
        is_uniform &= argument->is_constant;
    }
    if (!is_uniform)
        return run_kernel(node, arguments, scope->rows, out, arena, error);
    return run_kernel(node, arguments, 1, out, arena, error) &&
           vector_repeat(out, out->type, vector_get(out, 0), scope->rows, arena, error);
}

static bool compute(Scope *scope, Node *node, Vector *out, Error *error) {
    bool is_done = false;
    for (size_t i = 0; i < SHORTCUT_COUNT && !is_done && !scope->pivot && scope->rows > 1; i++)
        if (node->shortcuts[i].pivot && !table_evaluate(scope, node, &node->shortcuts[i], out, &is_done, error))
            return false;
    return is_done ||
           (node->call.binding->form == FORM_KERNEL ? compute_kernel : branches_evaluate)(scope, node, out, error);
}

static const Vector *fill_constant(const Scope *scope, Node *node, Error *error) {
    if (node->filled < scope->rows) {
        size_t rows = MAX(scope->rows, MIN(4 * node->filled, BATCH_ROWS));
        Vector filled;
        if (!vector_repeat(&filled, node->expression->type, node->expression->value, rows, &scope->workspace->constants,
                           error))
            return NULL;
        node->constant = filled;
        node->filled = rows;
    }
    return &node->constant;
}

/* The rows of `scope` from a value in the scope `outer` around it, or in the whole batch if that is NULL. */
static bool narrow(const Scope *scope, const Scope *outer, Vector *value, Error *error) {
    return scope == outer || !scope->parent ||
           (narrow(scope->parent, outer, value, error) &&
            vector_gather(value, scope->selection, scope->rows, value, scope_arena(scope), error));
}

const Vector *scope_evaluate(Scope *scope, Node *node, Error *error) {
    const Expression *expression = node->expression;
    if (expression->kind == EXPRESSION_CONSTANT)
        return fill_constant(scope, node, error);
    const Memo *memo = node->memo && node->memo->scope->pivot == scope->pivot ? node->memo : NULL;
    if (memo && memo->scope == scope)
        return &memo->value;
    Vector value;
    if (memo || expression->kind == EXPRESSION_COLUMN) {
        const Workspace *workspace = scope->workspace;
        const Vector *outer = memo ? &memo->value : &workspace->input->columns[expression->column];
        if (!scope->parent && workspace->first == 0)
            return outer;
        value = memo ? *outer : vector_slice(outer, workspace->first);
        if (!narrow(scope, memo ? memo->scope : NULL, &value, error))
            return NULL;
    } else if (!compute(scope, node, &value, error)) {
        return NULL;
    }
    return scope_remember(scope, node, &value, error);
}

const Vector *scope_evaluate_where(Scope *scope, Node *node, Mask wanted, Error *error) {
    if (wanted.count == scope->rows || (node->memo && node->memo->scope == scope))
        return scope_evaluate(scope, node, error);
    bool tries_all = node->cost == 0 && !node->avoids_unused;
    const Vector *value = tries_all ? scope_evaluate(scope, node, error) : NULL;
    if (value || (tries_all && !may_be_spurious(error)))
        return value;
    node->avoids_unused = true;
    Arena *arena = scope_arena(scope);
    uint32_t *selection = arena_allocate(arena, scope->rows * sizeof *selection, error);
    Vector *spread_value = selection ? arena_allocate(arena, sizeof *spread_value, error) : NULL;
    if (!spread_value)
        return NULL;
    Scope inner = {
        scope->workspace, flags_select(wanted.flags, scope->rows, selection), scope, selection, scope->pivot, NULL};
    value = scope_evaluate(&inner, node, error);
    scope_close(&inner);
    if (!value)
        return NULL;
    *spread_value = *value;
    return spread(spread_value, wanted.flags, scope->rows, arena, error) ? spread_value : NULL;
}
