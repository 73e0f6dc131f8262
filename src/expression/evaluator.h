/* Computes scalar expressions over batches. Local throughout. */
#pragma once

#include "expression/expression.h"

typedef struct Evaluator Evaluator;

/* Borrows its arguments. What the expressions have in common is computed once. */
Evaluator *evaluator_create(const Environment *environment, const Expression *const *expressions, size_t count);
void evaluator_destroy(Evaluator *evaluator);

/* One column per expression. They last until the next call, and no longer than `input`.
 * Columns of `input` that no expression mentions are not looked at. */
bool evaluator_run(Evaluator *evaluator, const Batch *input, Batch *output, Error *error);

/* For an evaluator of one BOOLEAN expression: the rows where it is true, ascending. `selection` holds BATCH_ROWS. */
bool evaluator_select(Evaluator *evaluator, const Batch *input, uint32_t *selection, size_t *count, Error *error);
