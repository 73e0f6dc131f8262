/* Rewrites of calls into simpler or faster ones. They are made when an evaluator is created, so that a plan keeps the
 * calls as they were written, and an idiom is seen even where its halves came from different subqueries. */
#pragma once

#include "expression/expression.h"

/* An expression with the same type and values, or NULL if there is no rewrite. Only the root is looked for. Every call
 * of FORM_LOWERED has a rewrite, and so has a CASE with no ELSE. */
const Expression *lower_expression(const Builder *builder, const Expression *expression);
