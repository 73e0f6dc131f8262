/* Expressions compiled for an evaluator: a graph with one node for all equal subexpressions. */
#pragma once

#include "expression/expression.h"

typedef struct Memo Memo;
typedef struct Node Node;
typedef struct Table Table;

/* A way to compute a node: once for each distinct value of a `pivot`, on which alone it depends. */
typedef struct Shortcut {
    Node *pivot;  /* NULL if there is no such way */
    Table *table; /* NULL until it is first used */
} Shortcut;

enum { SHORTCUT_COUNT = 2 };

struct Node {
    const Expression *expression;
    size_t count; /* without the arguments that the binding absorbed */
    Node **arguments;
    uint64_t hash;
    size_t cost;     /* the most calls that are not cheap on any path down from here */
    size_t height;   /* above its arguments' */
    Node *dominator; /* the nearest node below through which all that varies comes, if there is one */
    Node *source;    /* the best pivot among itself and its chain of dominators */
    Shortcut shortcuts[SHORTCUT_COUNT]; /* to be tried in this order */
    /* For a CASE whose results are all constant text: the results are replaced by their codes in these. */
    const Dictionary *choices;

    /* What changes from batch to batch. */
    Call call;
    Vector constant; /* a constant's rows; there are `filled` of them */
    size_t filled;
    Memo *memo;         /* the value in the innermost scope that has one */
    bool avoids_nulls;  /* its kernel has failed on a NULL row */
    bool avoids_unused; /* it has failed on a row that did not need it */
};

static inline bool node_is_and(const Node *node) {
    return node->call.binding && node->call.binding->form == FORM_AND;
}

typedef struct Program {
    Node **roots; /* one per expression */
    size_t size;  /* how many nodes it has */
} Program;

/* All of it belongs to the builder's pool. */
Program program_compile(const Builder *builder, const Expression *const *expressions, size_t count);
