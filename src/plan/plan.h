/* A query as the executor runs it: a read-only tree, the same on every rank.
 * Expressions and column numbers in a node refer to positions in its input. */
#pragma once

#include "plan/relation.h"

typedef struct Plan Plan;

typedef enum PlanKind {
    PLAN_SCAN,
    PLAN_VALUES,
    PLAN_FILTER,
    PLAN_PROJECT,
    PLAN_EXPAND,
    PLAN_GENERATE,
    PLAN_AGGREGATE,
    PLAN_JOIN,
    PLAN_UNION, /* each input in turn; all have the node's types */
    PLAN_SORT,
    PLAN_LIMIT,
    PLAN_WINDOW,
    PLAN_SHARED,
} PlanKind;

#define NO_LIMIT UINT64_MAX

/* Output: the rows that pass every filter. */
typedef struct ScanPlan {
    const Relation *relation;
    ScanRequest request;
    size_t filter_count;
    const Expression *const *filters; /* over positions in request.columns; applied in this order */
    const size_t *outputs;            /* per output column, its position in request.columns */
} ScanPlan;

/* `count` lists of as many expressions as the node has columns, one list after another.
 * VALUES has no input, and gives a row per list, on rank 0. PROJECT has one list. EXPAND gives a row per list for each
 * input row, for grouping sets. */
typedef struct ListsPlan {
    size_t count;
    const Expression *const *expressions;
} ListsPlan;

/* A function of any kind but scalar, applied to columns of the input. */
typedef struct ColumnCall {
    const Binding *binding;
    const size_t *arguments; /* binding->count of them */
    bool is_distinct;        /* in PLAN_AGGREGATE or PLAN_WINDOW */
} ColumnCall;

/* Output: the `kept` input columns, then all the table function's. */
typedef struct GeneratePlan {
    ColumnCall call;
    bool is_outer;
    size_t kept_count;
    const size_t *kept;
} GeneratePlan;

/* Output: the keys, which are the input's first columns, then the calls. With no keys it is always one row. */
typedef struct AggregatePlan {
    size_t key_count;
    size_t call_count;
    const ColumnCall *calls;
} AggregatePlan;

typedef enum JoinKind {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_RIGHT,
    JOIN_FULL,
    JOIN_SEMI,   /* the left rows that have a match */
    JOIN_ANTI,   /* the left rows that have none */
    JOIN_MARK,   /* each left row, and a BOOLEAN that is never NULL: whether it has a match */
    JOIN_SINGLE, /* JOIN_LEFT, but a second match is an error: a scalar subquery */
} JoinKind;

/* The right input is read first and held, so it should be the smaller. The keys are the first columns of each input,
 * and have the same types on both sides. There may be none.
 *
 * `condition` and `outputs` number the left columns and then the right ones. The mark of JOIN_MARK comes after those.
 */
typedef struct JoinPlan {
    JoinKind kind;
    size_t key_count;
    const bool *nulls_match;     /* per key: compared by <=> and not by = */
    const Expression *condition; /* what a match needs besides equal keys; may be NULL */
    const size_t *outputs;
} JoinPlan;

typedef struct SortKey {
    size_t column;
    bool descending;
    bool nulls_first;
} SortKey;

/* Output: the input's columns. */
typedef struct SortPlan {
    size_t key_count;
    const SortKey *keys;
    uint64_t limit; /* a PLAN_LIMIT above takes no more rows than this, so later ones may be dropped; or NO_LIMIT */
} SortPlan;

typedef struct LimitPlan {
    uint64_t offset;
    uint64_t count;
} LimitPlan;

typedef struct FrameBound {
    bool is_unbounded;
    /* From the current row: negative for PRECEDING, 0 for CURRENT ROW. In rows, or for RANGE in the units of the one
     * sort key's layout (days, microseconds, the unscaled decimal). */
    int64_t offset;
} FrameBound;

typedef struct WindowCall {
    ColumnCall call; /* of a window function or an aggregate */
    bool is_range;
    FrameBound start;
    FrameBound end;
} WindowCall;

/* Output: the input's columns, then the calls. The partition keys are the input's first columns. */
typedef struct WindowPlan {
    size_t partition_count;
    size_t key_count;
    const SortKey *keys;
    size_t call_count;
    const WindowCall *calls;
    /* All calls are row_number() or rank(), and a filter above drops at least every row whose rank() is greater than
     * this, so such rows may be dropped early. Or NO_LIMIT. */
    uint64_t limit;
} WindowPlan;

/* One of several uses of `rows`, which is run once, when the first of them is reached, and kept in its order.
 * One use has `rows` as its input, so that a walk of the tree meets it once. The others have no input. */
typedef struct SharedPlan {
    const Plan *rows;
    size_t number;         /* the same for all its uses, for EXPLAIN */
    const size_t *outputs; /* per output column, its position in `rows` */
} SharedPlan;

struct Plan {
    PlanKind kind;
    size_t width; /* may be 0, as under count(*) */
    const Type *const *types;
    const char *const *names;
    size_t input_count;
    const Plan *const *inputs;
    double estimated_rows;
    union {
        ScanPlan scan;
        ListsPlan lists;
        const Expression *filter;
        GeneratePlan generate;
        AggregatePlan aggregate;
        JoinPlan join;
        SortPlan sort;
        LimitPlan limit;
        WindowPlan window;
        SharedPlan shared;
    };
};
