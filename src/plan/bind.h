/* From syntax to nodes: names are looked up and types checked. The bind_*.c files share this header.
 * A function that fails returns false or NULL, with the planner's error set. */
#pragma once

#include "plan/node.h"
#include "plan/planner.h"
#include "plan/syntax.h"

typedef struct Binder {
    Planner *planner;
    Resolver *resolver;    /* NULL where there can be no subquery */
    GHashTable *tables;    /* from `database.name` to NamedTable */
    GHashTable *expanded;  /* the queries of the views and WITH clauses that were used so far */
    GHashTable *shared;    /* from a With or a NamedTable that is computed once to the Rows of its first use */
    size_t depth;          /* of the recursion */
    bool is_repeating;     /* within a second or later use of one of those queries */
    size_t repeated_parts; /* what was bound there */
    size_t view_position;  /* within a view: where the statement names it */
} Binder;

typedef struct Clause Clause;
typedef struct With With;
typedef struct Select Select;

/* What a query sees of its surroundings. */
typedef struct Context {
    const With *with;
    const Clause *outer;  /* the clause that it is a subquery of */
    const char *database; /* of bare table names; NULL for the current one */
} Context;

/* One query of a WITH clause. Its context leads to those before it. */
struct With {
    const AstNamedQuery *query;
    Context context;
    GHashTable *siblings;  /* from each name in the clause to its With */
    const With *enclosing; /* the last one before the clause */
};

/* A bound query. */
typedef struct Rows {
    const Node *node;
    ColumnList columns;
    const char **names;
    const Scope *source;     /* of a SELECT: its FROM clause's */
    const size_t *file_name; /* the column that INPUT__FILE__NAME stands for, or NULL */
} Rows;

/* A bound FROM clause. */
typedef struct From {
    const Node *node;
    Scope *scope;
} From;

/* Whether a name may be an alias from the select list, and if so which wins. */
typedef enum AliasRule { ALIASES_NEVER, ALIASES_AFTER_COLUMNS, ALIASES_IN_HAVING, ALIASES_FIRST } AliasRule;

/* The place of an expression. */
struct Clause {
    Binder *binder;
    Context context;
    const char *name; /* for messages: "WHERE" */
    const Scope *scope;
    Select *select; /* may be NULL */
    AliasRule aliases;
    bool is_grouped; /* it is computed per group, so it has aggregates and keys, and no other columns */
    bool allows_windows;
};

/* One column of a select list. */
typedef struct Output {
    const AstExpression *syntax; /* NULL if it comes from a star */
    size_t source;               /* then, its column */
    size_t position;
    const char *name;
    bool has_alias;
    bool is_late;           /* it needs a window or a table function, which come after HAVING */
    const Expression *term; /* once it is bound */
} Output;

typedef struct Grouping Grouping;
typedef struct WindowUse WindowUse;

struct Select {
    const AstQuery *query;
    const Node *node;
    size_t output_count;
    Output *outputs;
    Grouping *grouping; /* NULL if the query has no groups */
    SyntaxIndex written_keys;
    SyntaxIndex written_outputs; /* filled for ORDER BY */
    size_t window_count;
    WindowUse *windows;
    /* The outputs such as rand() that HAVING names, which must be computed once and before it. */
    ColumnList early_columns;
    Terms early_terms;
};

#define bind_error(binder, position, ...)                                                                              \
    error_at(error_record((binder)->planner->error, ERROR_GENERAL, __VA_ARGS__), position)
#define bind_hint(binder, ...) error_hint((binder)->planner->error, __VA_ARGS__)

/* Gives the error that a failed call has set its position. */
static inline bool bind_place_error(Binder *binder, size_t position) {
    return error_at(binder->planner->error, position);
}

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* bind_query.c */

/* Counts a level of recursion and `parts` of work against the limits. After success, call bind_leave(). */
bool bind_enter(Binder *binder, size_t parts, size_t position);
static inline void bind_leave(Binder *binder) {
    binder->depth--;
}

bool bind_query(Binder *binder, Context context, const AstQuery *query, Rows *rows);
/* The same, but VALUES converts its items straight to `types`, if it has `width` columns. */
bool bind_query_as(Binder *binder, Context context, const AstQuery *query, const Type *const *types, size_t width,
                   Rows *rows);

/* bind_sets.c */

bool bind_values(Binder *binder, Context context, const AstQuery *query, const Type *const *types, Rows *rows);
bool bind_set_operation(Binder *binder, Context context, const AstQuery *query, Rows *rows);

/* bind_select.c */

bool bind_select(Binder *binder, Context context, const AstQuery *query, Rows *rows);
/* Applies the query's ORDER BY to the rows of a query that is no SELECT. */
bool bind_order_of_rows(Binder *binder, Context context, const AstQuery *query, Rows *rows);
/* For an integer literal, sets `*output` to the one that it numbers; for anything else, to NULL. */
bool bind_output_number(const Clause *clause, const AstExpression *syntax, Output **output);

/* bind_from.c, bind_table.c and bind_sample.c */

bool bind_from(Binder *binder, Context context, const AstFrom *syntax, From *from);
/* A table, view, WITH query, file or function, before its alias and sample. */
bool bind_table(Binder *binder, Context context, const AstFrom *syntax, Rows *rows);
/* Gives the first columns other names. */
bool bind_rename(Binder *binder, Rows *rows, AstNames names);
bool bind_sample(Binder *binder, Context context, const AstSample *sample, From *from);

/* Whether it is a call of a function of that kind, with no OVER. */
bool bind_is_call_of(const AstExpression *syntax, FunctionKind kind);
/* The columns of a table function's call. `names` are as many as those, or none. The result has no node yet. */
bool bind_generated(Binder *binder, const Expression *call, AstNames names, Rows *rows);
/* Sets the node of such rows. */
void bind_generate(Binder *binder, const Node *input, const Expression *call, bool is_outer, Rows *rows);

/* bind_expression.c */

const Expression *bind_expression(const Clause *clause, const AstExpression *syntax);
bool bind_expressions(const Clause *clause, AstExpressions syntax, Terms *terms);
/* Adds the conjuncts of a BOOLEAN expression. */
bool bind_condition(const Clause *clause, const AstExpression *syntax, Terms *conditions);
const Expression *bind_constant(const Clause *clause, const AstExpression *syntax);
/* A call of a function of any kind, without regard to DISTINCT and OVER. */
const Expression *bind_call(const Clause *clause, const AstExpression *syntax);
const Expression *bind_apply(Binder *binder, const char *name, Terms arguments, size_t position);
/* The call with its arguments as columns of the projection. */
ColumnCall bind_column_call(Planner *planner, Projection *projection, const Expression *call, bool is_distinct);

/* A clause that has only the columns of `scope`, which may be NULL, and those of enclosing queries. */
Clause bind_plain_clause(Binder *binder, Context context, const char *name, const Scope *scope);

/* bind_name.c */

const Expression *bind_name(const Clause *clause, const AstExpression *syntax);
/* A column of the clause's scope. */
const Expression *bind_source_column(const Clause *clause, size_t column, size_t position);
/* Adds an output for each column of `*` or `table.*`. */
bool bind_star(const Clause *clause, const AstExpression *star, Output **outputs, size_t *count);
/* Takes a name such as `(a|b)?+.+` for a regular expression, and adds the columns that it matches. False, with no
 * error, if there are none. */
bool bind_column_pattern(const Clause *clause, const AstExpression *syntax, Output **outputs, size_t *count);
/* Sets `*output` to the one that a bare name stands for by the clause's rule, or to NULL. */
bool bind_alias(const Clause *clause, const AstExpression *syntax, Output **output);

/* bind_grouping.c */

/* Binds GROUP BY, and sets the select's `grouping` if it has groups. */
bool bind_grouping(const Clause *clause);
/* The column of the key that equals `term`, or NULL. */
const Expression *bind_key_of_term(const Clause *clause, const Expression *term);
const Expression *bind_aggregate(const Clause *clause, const AstExpression *syntax);
const Expression *bind_grouping_id(const Clause *clause);
/* grouping(key, ...) */
const Expression *bind_grouping_call(const Clause *clause, const AstExpression *syntax);
/* Adds the grouping to the select's node, once every aggregate is bound. */
void bind_finish_grouping(Planner *planner, Select *select);

/* bind_window.c */

const Expression *bind_window(const Clause *clause, const AstExpression *syntax);
/* Adds the windows to the select's node, once all are bound. */
void bind_finish_windows(Planner *planner, Select *select);
/* Leaves out the keys that cannot affect the order. */
SortKeys bind_sort_keys(Planner *planner, Projection *projection, AstSortKeys syntax, Terms terms);
