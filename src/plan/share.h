/* Rows that a query uses in several places are computed once.
 *
 * The binder puts a SHARED node over whatever may be used again. share_split() then removes those whose input turns out
 * to have one use, and makes each other input a tree of its own. */
#pragma once

#include "plan/node.h"
#include "plan/predicates.h"

/* What the uses of shared rows want of one column. */
typedef struct Demand {
    bool takes_all;   /* some use puts no condition on it */
    Terms conditions; /* else, one per use */
    size_t place;     /* 1 + its position in the plan; 0 while no use reads it */
} Demand;

struct Share {
    const Node *rows;
    Terms columns;
    Demand *demands; /* per column */
    size_t number;   /* from 1; 0 if it has only one use */
    size_t use_count;
    /* Collected while the uses are lowered. */
    Terms read;
    size_t plan_count;
    Plan **plans;
};

/* Each uses only those before it. */
typedef struct Shares {
    size_t count;
    Share **items;
} Shares;

/* The first use of `rows`, with the same `columns` and no others. Returns `rows` if it depends on an enclosing query.
 */
const Node *share_create(Planner *planner, const Node *rows, ColumnSet columns);

/* A further use, with copies of `*columns`, which it replaces by them. The first use itself may also occur again. */
const Node *share_again(Planner *planner, const Node *first, ColumnList *columns);

const Node *share_split(Planner *planner, const Node *node, Shares *shares);

/* Notes the predicates above a use. */
void share_note_predicates(Planner *planner, const Node *use, Predicates predicates);

/* The conditions that every row passes which some use wants. */
Terms share_conditions(Planner *planner, const Share *share);
