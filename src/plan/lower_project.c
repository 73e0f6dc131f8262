/* Projections, which are folded into their input wherever it can do their work. */
#include "plan/lower.h"

/* One evaluator shares work between the terms of two projections. The bound keeps a tall stack of them linear. */
enum { MOST_MERGED_DEPTH = 64 };

static bool are_distinct_columns(Pool *pool, Terms terms, size_t width) {
    bool *is_taken = pool_array(pool, bool, width);
    for (size_t i = 0; i < terms.count; i++) {
        if (terms.items[i]->kind != EXPRESSION_COLUMN || is_taken[terms.items[i]->column])
            return false;
        is_taken[terms.items[i]->column] = true;
    }
    return true;
}

static bool is_identity(Terms terms, size_t width) {
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i]->kind != EXPRESSION_COLUMN || terms.items[i]->column != i)
            return false;
    return terms.count == width;
}

static size_t greatest_depth(const Expression *const *terms, size_t count, bool *is_volatile) {
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        depth = MAX(depth, terms[i]->depth);
        *is_volatile |= terms[i]->is_volatile;
    }
    return depth;
}

static bool can_merge(const Plan *input, Terms terms, bool only_picks) {
    if (input->kind != PLAN_PROJECT)
        return false;
    bool is_volatile = false;
    size_t depth = greatest_depth(input->lists.expressions, input->width, &is_volatile);
    return only_picks ||
           (!is_volatile && depth + greatest_depth(terms.items, terms.count, &is_volatile) <= MOST_MERGED_DEPTH);
}

static const Expression *definition(const Expression *column, void *project) {
    return ((Plan *)project)->lists.expressions[column->column];
}

static const size_t *pick(Pool *pool, const size_t *outputs, Terms terms) {
    size_t *picked = pool_array(pool, size_t, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        picked[i] = outputs[terms.items[i]->column];
    return picked;
}

Plan *lower_project(Lowering *lowering, Plan *input, Terms terms, const char *const *names) {
    Planner *planner = lowering->planner;
    Pool *pool = planner->pool;
    if (is_identity(terms, input->width))
        return input;
    bool only_picks = are_distinct_columns(pool, terms, input->width);
    if (can_merge(input, terms, only_picks)) {
        for (size_t i = 0; i < terms.count; i++)
            terms.items[i] = expression_substitute(planner->builder, terms.items[i], definition, input);
        return lower_project(lowering, (Plan *)input->inputs[0], terms, names);
    }
    Plan *plan = input;
    if (only_picks && input->kind == PLAN_SCAN) {
        plan->scan.outputs = pick(pool, input->scan.outputs, terms);
    } else if (only_picks && input->kind == PLAN_SHARED) {
        plan->shared.outputs = pick(pool, input->shared.outputs, terms);
    } else if (only_picks && input->kind == PLAN_JOIN) {
        plan->join.outputs = pick(pool, input->join.outputs, terms);
    } else {
        plan = pool_new(pool, Plan);
        *plan = (Plan){PLAN_PROJECT, .input_count = 1, .inputs = pool_copy(pool, &input, sizeof input),
                       .estimated_rows = input->estimated_rows, .lists = {1, terms.items}};
    }
    const Type **types = pool_array(pool, const Type *, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        types[i] = terms.items[i]->type;
    plan->width = terms.count;
    plan->types = types;
    plan->names = names;
    return plan;
}
