/* The syntax tree of a query; statement.h has the statements around it. Nothing here has been looked up or typed.
 *
 * Names are in lower case, with no backticks. What was left out of the text is NULL, 0 or false. A position is as in
 * Error. No path from a root to a leaf is longer than AST_MAX_DEPTH, so the tree may be walked by recursion. */
#pragma once

#include "column/value.h"

enum { AST_MAX_DEPTH = 1000 };

typedef struct AstExpression AstExpression;
typedef struct AstQuery AstQuery;
typedef struct AstFrom AstFrom;

/* `database` is only ever set for a table, a view or a model. */
typedef struct AstName {
    const char *database;
    const char *name;
    size_t position;
} AstName;

typedef struct AstNames {
    size_t count;
    const AstName *items;
} AstNames;

typedef struct AstExpressions {
    size_t count;
    const AstExpression *const *items;
} AstExpressions;

typedef struct AstExpressionLists {
    size_t count;
    const AstExpressions *items;
} AstExpressionLists;

typedef struct AstSortKey {
    const AstExpression *expression;
    bool descending;
    bool nulls_first; /* Hive's default is filled in */
} AstSortKey;

typedef struct AstSortKeys {
    size_t count;
    const AstSortKey *items;
} AstSortKeys;

typedef enum AstBoundKind { AST_BOUND_PRECEDING, AST_BOUND_CURRENT, AST_BOUND_FOLLOWING } AstBoundKind;

typedef struct AstBound {
    AstBoundKind kind;
    const AstExpression *offset; /* NULL for UNBOUNDED and CURRENT ROW */
    size_t position;
} AstBound;

typedef enum AstFrameKind { AST_FRAME_DEFAULT, AST_FRAME_ROWS, AST_FRAME_RANGE } AstFrameKind;

typedef struct AstWindow {
    size_t position;
    AstName name; /* of a definition in a WINDOW clause */
    AstName base; /* the named window that this one is or extends */
    AstExpressions partition;
    AstSortKeys order;
    AstFrameKind frame;
    AstBound start;
    AstBound end; /* CURRENT ROW if only the start was written */
} AstWindow;

typedef struct AstWindows {
    size_t count;
    const AstWindow *items;
} AstWindows;

/* Operators are calls, named as for expression_call(). Chains of AND, OR and || are one call each. Besides:
 *   x NOT IN/LIKE/BETWEEN ...    not(...)                     x BETWEEN a AND b       between(x, a, b)
 *   CASE x WHEN a THEN r ...     case_of(x, a, r, ... [, otherwise])
 *   (a, b)                       struct(a, b)                 [a, b]                  array(a, b)
 *   x IS TRUE                    <=>(x, true)                 a IS DISTINCT FROM b    not(<=>(a, b))
 *   EXTRACT(YEAR FROM x)         year(x)                      CURRENT_DATE            current_date()
 *   INTERVAL (x) DAY             *(INTERVAL '1' DAY, CAST(x AS BIGINT))
 *   f(x IGNORE NULLS)            f(x, true)                   count(*)                count()
 *   f(x) FILTER (WHERE c)        f(case(c, x))
 * `between` and `case_of` are not functions: whoever binds them expands them, binding x once.
 * GROUPING__ID is a column and grouping(x) a call. A minus sign before a number is part of the literal. */
typedef enum AstExpressionKind {
    AST_LITERAL,  /* type, value */
    AST_COLUMN,   /* path: `c`, `t.c`, `db.t.c`, `c.field`, ... */
    AST_STAR,     /* path: empty for `*`, else what precedes `.*`. In a select list, or an argument as in hash(*) */
    AST_CALL,     /* name, arguments, is_distinct, window */
    AST_CAST,     /* type, one argument */
    AST_SUBQUERY, /* query */
    AST_EXISTS,   /* query */
    AST_IN_QUERY, /* query, and an argument for each value on the left */
} AstExpressionKind;

struct AstExpression {
    AstExpressionKind kind;
    size_t position; /* an operator's is that of its sign */
    size_t depth;
    const Type *type;
    Value value;
    AstNames path;
    const char *name;
    AstExpressions arguments;
    bool is_distinct;
    const AstWindow *window;
    const AstQuery *query;
};

typedef enum AstArgumentKind { AST_ARGUMENT_VALUE, AST_ARGUMENT_MODEL, AST_ARGUMENT_ROWS } AstArgumentKind;

/* Of a function in FROM, or one of a model's OPTIONS. */
typedef struct AstArgument {
    AstArgumentKind kind;
    size_t position;
    const char *name; /* from `name = value` or `name => value` */
    const AstExpression *value;
    AstName model;       /* MODEL m */
    const AstFrom *rows; /* TABLE t, or (SELECT ...) */
} AstArgument;

typedef struct AstArguments {
    size_t count;
    const AstArgument *items;
} AstArguments;

typedef enum AstSampleKind { AST_SAMPLE_BUCKET, AST_SAMPLE_PERCENT, AST_SAMPLE_ROWS, AST_SAMPLE_BYTES } AstSampleKind;

typedef struct AstSample {
    AstSampleKind kind;
    size_t position;
    uint64_t count;    /* the bucket, from 1 to `out_of`; or rows; or bytes */
    uint64_t out_of;   /* BUCKET count OUT OF out_of */
    AstExpressions on; /* what the buckets hash; may be empty */
    double percent;    /* from 0 to 100 */
    bool has_seed;     /* REPEATABLE (seed) */
    uint64_t seed;
} AstSample;

typedef enum AstJoinKind {
    AST_JOIN_INNER, /* also CROSS JOIN and a comma */
    AST_JOIN_LEFT,
    AST_JOIN_RIGHT,
    AST_JOIN_FULL,
    AST_JOIN_SEMI,
    AST_JOIN_ANTI,
} AstJoinKind;

typedef enum AstFromKind {
    AST_FROM_TABLE,    /* name: a table, a view or a WITH query */
    AST_FROM_FILE,     /* path */
    AST_FROM_FUNCTION, /* name.name, such as "read_csv" or "ml.predict"; arguments */
    AST_FROM_QUERY,    /* query */
    AST_FROM_JOIN,     /* left, right, join, and at most one of condition, using_columns and is_natural */
    AST_FROM_LATERAL,  /* left LATERAL VIEW [is_outer] call [alias] [AS columns] */
} AstFromKind;

struct AstFrom {
    AstFromKind kind;
    size_t position;
    size_t depth;
    AstName alias;
    AstNames columns; /* new names for the columns, as in `t(a, b)` */
    const AstSample *sample;
    AstName name;
    const char *path;
    AstArguments arguments;
    const AstQuery *query;
    const AstFrom *left;
    const AstFrom *right;
    AstJoinKind join;
    const AstExpression *condition;
    AstNames using_columns;
    bool is_natural;
    const AstExpression *call;
    bool is_outer;
};

typedef struct AstSelectItem {
    const AstExpression *expression;
    AstNames aliases; /* several after a table function: `explode(m) AS (k, v)` */
} AstSelectItem;

typedef struct AstSelectItems {
    size_t count;
    const AstSelectItem *items;
} AstSelectItems;

typedef enum AstGroupingKind {
    AST_GROUPING_PLAIN,
    AST_GROUPING_ROLLUP,
    AST_GROUPING_CUBE,
    AST_GROUPING_SETS,
} AstGroupingKind;

typedef struct AstGrouping {
    AstGroupingKind kind;
    size_t position;         /* 0 if there is no GROUP BY */
    AstExpressions keys;     /* empty in `GROUP BY GROUPING SETS (...)` and `GROUP BY ()` */
    AstExpressionLists sets; /* of AST_GROUPING_SETS */
} AstGrouping;

/* One query of a WITH clause. It may use those before it. */
typedef struct AstNamedQuery {
    AstName name;
    AstNames columns;
    const AstQuery *query;
} AstNamedQuery;

typedef struct AstNamedQueries {
    size_t count;
    const AstNamedQuery *items;
} AstNamedQueries;

typedef struct AstQueries {
    size_t count;
    const AstQuery *const *items;
} AstQueries;

typedef struct AstLimit {
    bool is_set;
    uint64_t offset;
    uint64_t count;
} AstLimit;

typedef enum AstQueryKind {
    AST_SELECT,    /* is_distinct, items, from, where, grouping, having, windows */
    AST_VALUES,    /* rows, all of one length */
    AST_UNION,     /* two or more operands; is_distinct unless ALL */
    AST_INTERSECT, /* two operands; is_distinct unless ALL */
    AST_EXCEPT,    /* likewise */
} AstQueryKind;

struct AstQuery {
    AstQueryKind kind;
    size_t position;
    size_t depth;
    AstNamedQueries with;
    bool is_distinct;
    AstSelectItems items;
    const AstFrom *from;
    const AstExpression *where;
    AstGrouping grouping;
    const AstExpression *having;
    AstWindows windows;
    AstExpressionLists rows;
    AstQueries operands;
    /* These apply to any kind. */
    AstExpressions distribute; /* DISTRIBUTE BY or CLUSTER BY */
    AstSortKeys order;         /* ORDER BY, SORT BY or CLUSTER BY */
    AstLimit limit;
};
