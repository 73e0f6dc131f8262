/* AND, OR, CASE and COALESCE. Each keeps a mask of the rows that are still open, and asks its next argument for those.
 */
#include "expression/scope.h"

#include "column/integers.h"

/* Stands in for the `nulls` of a vector that has none, so that each loop is written once. */
static const uint8_t NO_NULLS[BATCH_ROWS];

static const uint8_t *nulls_of(const Vector *vector) {
    return vector->nulls ? vector->nulls : NO_NULLS;
}

static bool create_mask(const Scope *scope, uint8_t flag, Mask *mask, Error *error) {
    *mask = (Mask){arena_allocate(scope_arena(scope), scope->rows, error), flag ? scope->rows : 0};
    return mask->flags && memset(mask->flags, flag, scope->rows);
}

/* Keeps open the rows whose truth is `keeping`, and the NULL ones if `keeps_null`. Counts fit 16 bits, which makes for
 * twice the lanes. */
VECTORIZED static size_t keep_open(uint8_t *restrict open, const int64_t *restrict truths,
                                   const uint8_t *restrict nulls, uint8_t keeping, uint8_t keeps_null, size_t rows) {
    uint16_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        uint8_t matches = (uint8_t)truths[row] ^ keeping ^ 1;
        open[row] &= (matches & (nulls[row] ^ 1)) | (nulls[row] & keeps_null);
        count += open[row];
    }
    return count;
}

VECTORIZED static void add_flags(uint8_t *restrict flags, const uint8_t *restrict more, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        flags[row] |= more[row];
}

VECTORIZED static void remove_flags(uint8_t *restrict flags, const uint8_t *restrict some, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        flags[row] ^= some[row];
}

VECTORIZED static void settle(const uint8_t *restrict open, uint8_t is_or, size_t rows, int64_t *restrict truths) {
    for (size_t row = 0; row < rows; row++)
        truths[row] = open[row] ^ is_or;
}

/* A row stays open until an operand decides it. It is NULL if it met a NULL and never was decided. */
static bool evaluate_connective(Scope *scope, Node *node, Vector *out, Error *error) {
    bool is_or = node->call.binding->form == FORM_OR;
    size_t rows = scope->rows;
    Mask open;
    Mask unknown = {0};
    if (!create_mask(scope, 1, &open, error))
        return false;
    for (size_t i = 0; i < node->count && open.count > 0; i++) {
        const Vector *operand = scope_evaluate_where(scope, node->arguments[i], open, error);
        if (!operand || (operand->nulls && !unknown.flags && !create_mask(scope, 0, &unknown, error)))
            return false;
        open.count = keep_open(open.flags, operand->integers, nulls_of(operand), !is_or, true, rows);
        if (operand->nulls)
            add_flags(unknown.flags, operand->nulls, rows);
    }
    if (!vector_allocate(out, node->expression->type, rows, scope_arena(scope), error))
        return false;
    settle(open.flags, is_or, rows, out->integers);
    for (size_t row = 0; unknown.flags && row < rows; row++)
        unknown.flags[row] &= open.flags[row];
    out->nulls = unknown.flags;
    out->range = (Range){0, 1};
    out->has_range = true;
    return true;
}

/* NULL counts as false here, so the operands of an AND can each narrow the mask in turn. */
static bool narrow_to_true(Scope *scope, Node *node, Mask *open, Error *error) {
    bool is_and = node_is_and(node);
    for (size_t i = 0; i < (is_and ? node->count : 1) && open->count > 0; i++) {
        const Vector *truths = scope_evaluate_where(scope, is_and ? node->arguments[i] : node, *open, error);
        if (!truths)
            return false;
        open->count = keep_open(open->flags, truths->integers, nulls_of(truths), true, false, scope->rows);
    }
    return true;
}

bool branches_filter(Scope *scope, Node *node, Mask *out, Error *error) {
    return create_mask(scope, 1, out, error) && narrow_to_true(scope, node, out, error);
}

VECTORIZED static void blend_words(const uint8_t *taken, const int64_t *fresh, const int64_t *old, size_t rows,
                                   int64_t *restrict out) {
    for (size_t row = 0; row < rows; row++)
        out[row] = old[row] ^ ((old[row] ^ fresh[row]) & -(int64_t)taken[row]);
}

static void blend_pairs(const uint8_t *taken, const Text *fresh, const Text *old, size_t rows, Text *restrict out) {
    const Text *sides[] = {old, fresh};
    for (size_t row = 0; row < rows; row++)
        memcpy(&out[row], &sides[taken[row]][row], sizeof *out);
}

VECTORIZED static uint8_t blend_flags(const uint8_t *restrict taken, const uint8_t *restrict fresh,
                                      const uint8_t *restrict old, size_t rows, uint8_t *restrict out) {
    uint8_t any = 0;
    for (size_t row = 0; row < rows; row++)
        any |= out[row] = old[row] ^ ((old[row] ^ fresh[row]) & taken[row]);
    return any;
}

/* The result of a CASE or COALESCE so far. It is the first branch's own vector until a second one has rows. */
typedef struct Blend {
    Vector vector;
    void *buffers[2]; /* written in turn */
    size_t count;     /* of branches after the first */
} Blend;

static bool blend(const Scope *scope, Blend *result, const Vector *branch, const uint8_t *taken, Error *error) {
    Vector fresh = *branch;
    Vector old = result->vector;
    Vector *out = &result->vector;
    Arena *arena = scope_arena(scope);
    size_t rows = scope->rows;
    if (!old.type) {
        *out = fresh;
        return true;
    }
    void **buffer = &result->buffers[result->count++ % 2];
    if (!vector_flatten(&fresh, rows, arena, error) || !vector_flatten(&old, rows, arena, error) ||
        (!*buffer && !(*buffer = arena_allocate(arena, rows * type_width(old.type), error))))
        return false;
    *out = (Vector){.type = old.type, .values = *buffer};
    if (type_width(old.type) == sizeof(int64_t))
        blend_words(taken, fresh.integers, old.integers, rows, out->integers);
    else
        blend_pairs(taken, fresh.texts, old.texts, rows, out->texts);
    out->has_range = old.has_range && fresh.has_range;
    out->range = range_union(old.range, fresh.range);
    if (!old.nulls && !fresh.nulls)
        return true;
    uint8_t *nulls = arena_allocate(arena, rows, error);
    out->nulls = nulls && blend_flags(taken, nulls_of(&fresh), nulls_of(&old), rows, nulls) ? nulls : NULL;
    return nulls != NULL;
}

static bool blend_branch(Scope *scope, Blend *result, Node *branch, Mask taken, Error *error) {
    if (taken.count == 0)
        return true;
    const Vector *value = scope_evaluate_where(scope, branch, taken, error);
    return value && blend(scope, result, value, taken.flags, error);
}

/* The codes were computed as integers. Those under NULLs come from NULL constants, and so are 0. */
static bool attach_choices(const Scope *scope, const Node *node, Vector *out, Error *error) {
    uint32_t *codes = arena_allocate(scope_arena(scope), scope->rows * sizeof *codes, error);
    if (!codes)
        return false;
    integers_narrow(out->integers, scope->rows, 0, sizeof *codes, codes);
    *out = (Vector){.type = node->expression->type, .codes = codes, .nulls = out->nulls, .dictionary = node->choices};
    return true;
}

/* Lowering has given it an ELSE. */
static bool evaluate_case(Scope *scope, Node *node, Vector *out, Error *error) {
    Blend result = {0};
    Mask open;
    Mask taken;
    if (!create_mask(scope, 1, &open, error) || !create_mask(scope, 0, &taken, error))
        return false;
    for (size_t i = 0; i + 1 < node->count && open.count > 0; i += 2) {
        taken.count = open.count;
        memcpy(taken.flags, open.flags, scope->rows);
        if (!narrow_to_true(scope, node->arguments[i], &taken, error) ||
            !blend_branch(scope, &result, node->arguments[i + 1], taken, error))
            return false;
        remove_flags(open.flags, taken.flags, scope->rows);
        open.count -= taken.count;
    }
    if (!blend_branch(scope, &result, node->arguments[node->count - 1], open, error))
        return false;
    *out = result.vector;
    return !node->choices || attach_choices(scope, node, out, error);
}

VECTORIZED static size_t keep_nulls(uint8_t *restrict open, const uint8_t *restrict nulls, size_t rows) {
    uint16_t count = 0;
    for (size_t row = 0; row < rows; row++)
        count += open[row] &= nulls[row];
    return count;
}

static bool evaluate_coalesce(Scope *scope, Node *node, Vector *out, Error *error) {
    Blend result = {0};
    Mask open;
    if (!create_mask(scope, 1, &open, error))
        return false;
    for (size_t i = 0; i < node->count && open.count > 0; i++) {
        if (!blend_branch(scope, &result, node->arguments[i], open, error))
            return false;
        open.count = keep_nulls(open.flags, nulls_of(&result.vector), scope->rows);
    }
    *out = result.vector;
    out->nulls = open.count > 0 ? out->nulls : NULL;
    return true;
}

bool branches_evaluate(Scope *scope, Node *node, Vector *out, Error *error) {
    switch (node->call.binding->form) {
    case FORM_CASE:
        return evaluate_case(scope, node, out, error);
    case FORM_COALESCE:
        return evaluate_coalesce(scope, node, out, error);
    default:
        return evaluate_connective(scope, node, out, error);
    }
}
