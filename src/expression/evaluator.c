#include "expression/evaluator.h"

#include "expression/scope.h"

#include <glib.h>

struct Evaluator {
    Workspace workspace;
    size_t count;
    Node **roots;
    size_t piece_rows; /* a longer batch is taken in pieces */
    Vector *results;
    Arena joined; /* the results of a batch taken in pieces */
};

/* Each node may hold a vector until the batch ends, so an expression of thousands of terms takes fewer rows at a time.
 */
static size_t rows_per_piece(const Memory *memory, size_t inner_nodes) {
    size_t bytes = CLAMP(memory_limit(memory) / 16, 2 << 20, 32 << 20);
    return MAX(bytes / sizeof(Text) / MAX(inner_nodes, 1), 16);
}

Evaluator *evaluator_create(const Environment *environment, const Expression *const *expressions, size_t count) {
    Pool *pool = pool_create();
    Memory *memory = environment->memory;
    Program program = program_compile(&(Builder){pool, environment}, expressions, count);
    Evaluator *evaluator = pool_new(pool, Evaluator);
    *evaluator = (Evaluator){.workspace = {.pool = pool, .batch.memory = memory, .constants.memory = memory},
                             .count = count,
                             .roots = program.roots,
                             .piece_rows = rows_per_piece(memory, program.size - MIN(program.size, 2 * count)),
                             .results = pool_array(pool, Vector, count),
                             .joined.memory = memory};
    return evaluator;
}

void evaluator_destroy(Evaluator *evaluator) {
    if (!evaluator)
        return;
    Workspace *workspace = &evaluator->workspace;
    tables_release(&workspace->tables);
    arena_release(&workspace->batch);
    arena_release(&workspace->constants);
    arena_release(&evaluator->joined);
    pool_destroy(workspace->pool);
}

static Scope start_piece(Evaluator *evaluator, const Batch *input, size_t first) {
    Workspace *workspace = &evaluator->workspace;
    arena_reset(&workspace->batch);
    tables_trim(&workspace->tables, workspace->batch.memory);
    workspace->input = input;
    workspace->first = first;
    return (Scope){.workspace = workspace, .rows = MIN(input->rows - first, evaluator->piece_rows)};
}

/* Copies a piece's rows, text and all, to their place in the `whole`. */
static bool join_piece(const Vector *piece, size_t rows, Vector *whole, size_t first, Arena *arena, Error *error) {
    for (size_t row = 0; row < rows; row++) {
        Value value = vector_get(piece, row);
        if (!value.is_null && type_layout(piece->type) == LAYOUT_TEXT) {
            char *copy = arena_bytes(arena, value.text.length, error);
            if (!copy)
                return false;
            text_copy(copy, value.text);
            value.text.data = copy;
        }
        vector_set(whole, first + row, value);
    }
    return true;
}

static bool run_root(Evaluator *evaluator, Scope *scope, size_t index, Error *error) {
    const Workspace *workspace = scope->workspace;
    Node *root = evaluator->roots[index];
    Vector *result = &evaluator->results[index];
    if (root->expression->kind == EXPRESSION_COLUMN) {
        *result = workspace->input->columns[root->expression->column];
        return true;
    }
    const Vector *piece = scope_evaluate(scope, root, error);
    if (!piece)
        return false;
    if (scope->rows == workspace->input->rows) {
        *result = *piece;
        return true;
    }
    return (workspace->first > 0 ||
            vector_allocate_nullable(result, piece->type, workspace->input->rows, &evaluator->joined, error)) &&
           join_piece(piece, scope->rows, result, workspace->first, &evaluator->joined, error);
}

bool evaluator_run(Evaluator *evaluator, const Batch *input, Batch *output, Error *error) {
    bool is_done = true;
    arena_reset(&evaluator->joined);
    for (size_t i = 0; input->rows == 0 && i < evaluator->count; i++)
        evaluator->results[i] = (Vector){.type = evaluator->roots[i]->expression->type};
    for (size_t first = 0; is_done && first < input->rows; first += evaluator->piece_rows) {
        Scope scope = start_piece(evaluator, input, first);
        for (size_t i = 0; is_done && i < evaluator->count; i++)
            is_done = run_root(evaluator, &scope, i, error);
        scope_close(&scope);
    }
    *output = (Batch){input->rows, evaluator->count, evaluator->results};
    return is_done;
}

bool evaluator_select(Evaluator *evaluator, const Batch *input, uint32_t *selection, size_t *count, Error *error) {
    *count = 0;
    for (size_t first = 0; first < input->rows; first += evaluator->piece_rows) {
        Scope scope = start_piece(evaluator, input, first);
        Mask kept;
        bool is_done = branches_filter(&scope, evaluator->roots[0], &kept, error);
        scope_close(&scope);
        if (!is_done)
            return false;
        size_t added = kept.count > 0 ? flags_select(kept.flags, scope.rows, selection + *count) : 0;
        for (size_t i = 0; first > 0 && i < added; i++)
            selection[*count + i] += (uint32_t)first;
        *count += added;
    }
    return true;
}
