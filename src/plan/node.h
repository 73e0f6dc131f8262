/* The tree that the planner binds and rewrites. It has the executor's operators, but columns are ids and not positions,
 * and a node passes on all its input's columns unless said otherwise. So operators can move without renumbering, and
 * unused columns cost nothing: lower.h drops them.
 *
 * Nodes are immutable. A subtree may occur twice only where a node above one of the two hides its columns.
 *
 *   SCAN       defines the relation's columns
 *   VALUES     defines columns by `list_count` lists of terms, one after another; it has no input
 *   PROJECT    likewise, by one list
 *   EXPAND     likewise, by any number
 *   UNION      likewise, by a list for each input, and hides the inputs' columns
 *   FILTER     keeps the rows where all terms are true
 *   GENERATE   defines the columns of its one call
 *   AGGREGATE  defines a column for each call, and hides all of the input's but the keys
 *   WINDOW     defines a column for each call; the keys partition the rows
 *   JOIN       matches rows where all terms are true. It is never JOIN_RIGHT. JOIN_MARK defines its mark, and with
 *              JOIN_SEMI and JOIN_ANTI hides the right input's columns
 *   SORT, LIMIT
 *   SHARED     is like a UNION of one input, which is computed once for all the SHARED nodes that have it. See share.h
 */
#pragma once

#include "plan/plan.h"
#include "plan/terms.h"

/* They bound the stack and the time that planning and running take. */
enum { PLAN_MAX_DEPTH = 2000, PLAN_MAX_OPERATORS = 200000 };

typedef struct SortKeys {
    size_t count;
    SortKey *items;
} SortKeys;

/* Only a window uses the frames. */
typedef struct Calls {
    size_t count;
    WindowCall *items;
} Calls;

typedef struct Share Share;

typedef struct Node Node;
struct Node {
    PlanKind kind;
    size_t input_count;
    const Node *const *inputs;
    ColumnList defined;
    Terms terms; /* only here may a node mention columns of an enclosing query */
    size_t list_count;
    ColumnList keys;
    SortKeys order;
    Calls calls;
    const Relation *relation;
    Share *share; /* SHARED, once share_split() has taken its input away */
    JoinKind join;
    bool is_outer;   /* GENERATE */
    uint64_t offset; /* LIMIT */
    uint64_t limit;  /* LIMIT; SORT and WINDOW as in plan.h */

    /* node_create() works out the rest, for the node and all below it. */
    ColumnSet provides;
    ColumnSet outer; /* mentioned but not provided */
    double rows;
    double unfiltered_rows;
    size_t depth;
    size_t size;
    bool is_volatile; /* it has such a term, outside any SHARED */
    /* It is volatile or has an aggregate, a window or a limit, outside any SHARED. So a second run would cost more than
     * keeping the rows, and could differ from the first: in ties, or in the last bits of a sum. */
    bool is_unrepeatable;
};

/* Copies the list of inputs. */
const Node *node_create(Planner *planner, Node node);
#define NODE_INPUTS(...)                                                                                               \
    .input_count = sizeof((const Node *[]){__VA_ARGS__}) / sizeof(Node *), .inputs = (const Node *[]) {                \
        __VA_ARGS__                                                                                                    \
    }

/* The same operator over other inputs. */
const Node *node_with_inputs(Planner *planner, const Node *node, const Node *const *inputs);
const Node *node_with_input(Planner *planner, const Node *node, const Node *input);

/* False, with `has_failed` set, if the tree is past the limits or planning has failed already. */
bool node_check(Planner *planner, const Node *node);

/* One row with no columns. */
const Node *node_one_row(Planner *planner);
const Node *node_no_rows(Planner *planner, ColumnSet columns);
/* These two return `input` if they have nothing to do. */
const Node *node_filter(Planner *planner, const Node *input, Terms conditions);
const Node *node_project(Planner *planner, const Node *input, ColumnList defined, Terms terms);
/* Takes JOIN_RIGHT too. */
const Node *node_join(Planner *planner, JoinKind kind, const Node *left, const Node *right, Terms conditions);
const Node *node_distinct(Planner *planner, const Node *input, ColumnList keys);
const Node *node_limit(Planner *planner, const Node *input, uint64_t offset, uint64_t count);
/* Gives copies of `*columns`, which it replaces by them, and hides everything else. */
const Node *node_rename(Planner *planner, const Node *input, ColumnList *columns);
/* Defines `*number` as row_number(). */
const Node *node_number_rows(Planner *planner, const Node *input, ColumnList keys, SortKeys order, size_t *number);

/* Gives an AGGREGATE's calls new columns, and returns the terms that make the original columns from those. Where a join
 * finds no group, the terms give what the calls give for no rows. */
Terms node_detach_calls(Planner *planner, Node *aggregate);

/* Collects the terms that an operator needs as columns of its input. Start with `(Projection){.input = node}`. */
typedef struct Projection {
    const Node *input;
    ColumnList defined;
    Terms terms;
    GHashTable *known;
} Projection;

/* Equal terms get the same column, and a column of the input is itself. `name` may be NULL. */
size_t projection_add(Planner *planner, Projection *projection, const Expression *term, const char *name);
const Node *projection_finish(Planner *planner, const Projection *projection);

ColumnSet sort_keys_columns(Pool *pool, SortKeys keys);

static inline bool join_hides_right(JoinKind kind) {
    return kind == JOIN_SEMI || kind == JOIN_ANTI || kind == JOIN_MARK;
}

/* One of the lists of a node that has them. */
static inline Terms node_list(const Node *node, size_t index) {
    return (Terms){node->defined.count, node->terms.items + index * node->defined.count};
}

static inline const char *call_name(const WindowCall *call) {
    return call->call.binding->function->name;
}
