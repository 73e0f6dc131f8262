/* From a query's syntax tree to the plan that the executor runs.
 *
 * Every rank plans the same statement and gets the same plan or the same error. The planner makes no MPI call of its
 * own, but it calls the resolver in the same order on every rank, so the functions that take one are collective.
 * What they return belongs to the builder's pool, and may point into the syntax tree and to the resolver's relations.
 */
#pragma once

#include "plan/plan.h"
#include "sql/ast.h"

/* A table, or else a view. */
typedef struct NamedTable {
    const Relation *relation;
    const AstQuery *view;
    const char *database; /* of a view: where its bare table names are looked up; NULL for the current one */
    AstNames columns;     /* of a view: names for its first columns; may be empty */
} NamedTable;

/* One argument of a function in FROM. */
typedef struct TableArgument {
    const AstArgument *syntax;
    const Expression *value; /* of AST_ARGUMENT_VALUE: an EXPRESSION_CONSTANT */
    const Plan *rows;        /* of AST_ARGUMENT_ROWS */
    AstName model;           /* of AST_ARGUMENT_MODEL; within a view, it has the view's database */
} TableArgument;

/* What the names in FROM stand for. Its functions are collective, and what they return must outlive the plan.
 * The planner gives their errors a position. */
typedef struct Resolver Resolver;
struct Resolver {
    /* An unknown name is an error that suggests a near one. Called once per name and statement. */
    bool (*find_table)(Resolver *resolver, const AstName *name, NamedTable *found, Error *error);

    /* FROM 'path'. */
    const Relation *(*find_file)(Resolver *resolver, const char *path, Error *error);

    /* FROM name(arguments), such as read_csv. The planner itself handles explode() and the registry's other table
     * functions. */
    const Relation *(*call_function)(Resolver *resolver, const char *name, const TableArgument *arguments, size_t count,
                                     Error *error);
};

/* The plan's names are the result's column names. They are in lower case, and may repeat. */
const Plan *plan_query(const Builder *builder, Resolver *resolver, const AstQuery *query, Error *error);

/* The rows that an INSERT wants. */
typedef struct InsertTarget {
    const char *table; /* for messages */
    size_t width;
    const Field *columns;
    /* Per column, the constant that fills it: a static partition value, or the NULL of a column that is not listed.
     * The query gives the columns where this holds NULL. May itself be NULL. */
    const Expression *const *constants;
    /* Per column of the query, its number in `columns`. NULL if the query gives them in order. */
    const size_t *order;
} InsertTarget;

/* The plan has the target's columns, converted as by expression_assign(). Another number of columns is an error. */
const Plan *plan_insert(const Builder *builder, Resolver *resolver, const AstQuery *query, const InsertTarget *target,
                        Error *error);

/* Local. A scalar expression over `columns`, numbered from 0, with no subquery. With no columns and no function like
 * rand(), it is an EXPRESSION_CONSTANT. */
const Expression *plan_expression(const Builder *builder, const AstExpression *expression, const Field *columns,
                                  size_t width, Error *error);

/* Local. For EXPLAIN: a line per operator, with its inputs indented below it. Each line ends with a newline. */
const char *plan_explain(Pool *pool, const Plan *plan);
