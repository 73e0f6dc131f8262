/* Subqueries in expressions. The binder puts a column in the place of each, and these functions join the rows that
 * give the column its values. */
#pragma once

#include "plan/node.h"

typedef enum SubqueryKind { SUBQUERY_SCALAR, SUBQUERY_EXISTS, SUBQUERY_IN } SubqueryKind;

struct Subquery {
    SubqueryKind kind;
    size_t position;
    const Node *rows;
    ColumnList columns;
    Terms operands; /* the left side of IN */
};

/* `node`, with the results of the subqueries that the terms mention. */
const Node *subquery_provide(Planner *planner, const Node *node, Terms terms);

/* The rows of `node` that pass conditions which may mention subqueries. */
const Node *subquery_filter(Planner *planner, const Node *node, Terms conditions);

/* The columns among the terms that stand for subqueries which no node provides yet. */
ColumnList subquery_results(Planner *planner, Terms terms);

/* The other columns that the terms mention, and those that such subqueries take from outside. */
ColumnSet subquery_needs(Planner *planner, Terms terms);
