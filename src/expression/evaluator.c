#include "expression/evaluator.h"

#include "expression/scope.h"

struct Evaluator {
    Workspace workspace;
    size_t count;
    Node **roots;
    Vector *results;
};

Evaluator *evaluator_create(const Environment *environment, const Expression *const *expressions, size_t count) {
    Pool *pool = pool_create();
    Evaluator *evaluator = pool_new(pool, Evaluator);
    evaluator->workspace =
        (Workspace){.pool = pool, .batch.memory = environment->memory, .constants.memory = environment->memory};
    evaluator->count = count;
    evaluator->roots = program_compile(&(Builder){pool, environment}, expressions, count);
    evaluator->results = pool_array(pool, Vector, count);
    return evaluator;
}

void evaluator_destroy(Evaluator *evaluator) {
    if (!evaluator)
        return;
    Workspace *workspace = &evaluator->workspace;
    tables_release(&workspace->tables);
    arena_release(&workspace->batch);
    arena_release(&workspace->constants);
    pool_destroy(workspace->pool);
}

static Scope start_batch(Evaluator *evaluator, const Batch *input) {
    Workspace *workspace = &evaluator->workspace;
    arena_reset(&workspace->batch);
    tables_trim(&workspace->tables, workspace->batch.memory);
    workspace->input = input;
    return (Scope){.workspace = workspace, .rows = input->rows};
}

bool evaluator_run(Evaluator *evaluator, const Batch *input, Batch *output, Error *error) {
    Scope scope = start_batch(evaluator, input);
    size_t done = 0;
    for (; done < evaluator->count; done++) {
        Node *root = evaluator->roots[done];
        Vector empty = {.type = root->expression->type};
        const Vector *result = scope.rows > 0 ? scope_evaluate(&scope, root, error) : &empty;
        if (!result)
            break;
        evaluator->results[done] = *result;
    }
    scope_close(&scope);
    *output = (Batch){scope.rows, evaluator->count, evaluator->results};
    return done == evaluator->count;
}

bool evaluator_select(Evaluator *evaluator, const Batch *input, uint32_t *selection, size_t *count, Error *error) {
    Scope scope = start_batch(evaluator, input);
    Mask kept = {0};
    bool is_done = scope.rows == 0 || branches_filter(&scope, evaluator->roots[0], &kept, error);
    scope_close(&scope);
    *count = is_done && kept.count > 0 ? flags_select(kept.flags, scope.rows, selection) : 0;
    return is_done;
}
