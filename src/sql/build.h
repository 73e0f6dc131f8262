/* The grammar's actions. A node that is passed in as mutable may be extended in place. */
#pragma once

#include "sql/parser.h"

/* literal.c: the values of tokens. */
AstName literal_name(Parser *parser, Span span);
/* The span is one string, or several side by side, which are joined. */
Text literal_text(Parser *parser, Span span);
/* The same for where a zero byte has no meaning. */
const char *literal_string(Parser *parser, Span span);
uint64_t literal_count(Parser *parser, Span span);
AstExpression *literal_constant(Parser *parser, Span span, const Type *type, Value value);
AstExpression *literal_number(Parser *parser, Span span);
/* DATE '...' or TIMESTAMP '...' */
AstExpression *literal_moment(Parser *parser, Span span, TypeId type, Span string);
/* `amount` is a number, perhaps with its sign, or a string. `last_unit` is empty unless there was a TO. */
AstExpression *literal_interval(Parser *parser, Span span, Span amount, Span unit, Span last_unit);
/* An interval of one of the unit that `span` names. */
AstExpression *literal_unit(Parser *parser, Span span);
bool literal_sees_unit(Text text, size_t offset);

/* build_expression.c */
typedef struct CallSuffix {
    bool ignores_nulls;
    const AstExpression *filter;
    const AstWindow *window;
} CallSuffix;

AstExpression *build_node(Parser *parser, AstExpressionKind kind, Span span);
AstExpression *build_call(Parser *parser, Span span, const char *name, AstExpressions arguments);
/* An operator's call, as in build_operator(parser, span, "+", left, right). */
#define build_operator(parser, span, name, ...)                                                                        \
    build_operands(parser, span, name, (const AstExpression *const[]){__VA_ARGS__, NULL})
AstExpression *build_operands(Parser *parser, Span span, const char *name, const AstExpression *const *operands);
AstExpression *build_add_argument(Parser *parser, AstExpression *call, const AstExpression *argument);
AstExpression *build_add_arguments(Parser *parser, AstExpression *call, AstExpressions arguments);
/* For an associative operator, whose chains are flat. */
AstExpression *build_chain(Parser *parser, Span span, const char *name, AstExpression *left, AstExpression *right);
AstExpression *build_not(Parser *parser, bool is_negated, Span span, AstExpression *operand);
AstExpression *build_negative(Parser *parser, Span span, AstExpression *operand);
const char *build_comparison_name(Parser *parser, Span span);
AstExpression *build_like(Parser *parser, Span span, Span whole, const AstExpression *operand, bool is_negated,
                          const AstExpression *pattern);
/* LIKE ANY or LIKE ALL: the comparisons are joined by `connective`. */
AstExpression *build_like_each(Parser *parser, Span span, Span whole, const AstExpression *operand, bool is_negated,
                               const char *connective, AstExpressions patterns);
/* Whether the name is that of a function that is called with no parentheses. */
bool build_is_bare_function(const char *name);
AstExpression *build_column(Parser *parser, AstName name);
AstExpression *build_member(Parser *parser, AstExpression *parent, AstName name);
AstExpression *build_star(Parser *parser, Span span, const AstExpression *qualifier);
AstExpression *build_cast(Parser *parser, Span span, const AstExpression *operand, const Type *type);
AstExpression *build_parentheses(Parser *parser, Span span, AstExpressions items);
/* The items of `(a, b)`; for anything else, the expression alone. */
AstExpressions build_untuple(Parser *parser, const AstExpression *expression);
AstExpression *build_subquery(Parser *parser, AstExpressionKind kind, Span span, const AstExpression *operand,
                              const AstQuery *query);
AstExpression *build_function(Parser *parser, AstName name, bool is_distinct, AstExpressions arguments);
AstExpression *build_suffix(Parser *parser, AstExpression *call, CallSuffix suffix);
/* EXTRACT(field FROM x) and SUBSTRING(x FROM start [FOR length]). `length` may be NULL. */
AstExpression *build_from_function(Parser *parser, AstName name, const AstExpression *first,
                                   const AstExpression *second, const AstExpression *length);
/* FLOOR(x TO unit) */
AstExpression *build_floor(Parser *parser, AstName name, const AstExpression *operand, AstName unit);
void build_deepen_list(Parser *parser, size_t *depth, AstExpressions list);
void build_deepen_keys(Parser *parser, size_t *depth, AstSortKeys keys);

/* build_query.c */
typedef struct QueryTail {
    AstExpressions distribute;
    AstSortKeys order;
    AstLimit limit;
} QueryTail;

typedef struct Alias {
    AstName alias;
    AstNames columns;
} Alias;

AstQuery *build_query(Parser *parser, AstQueryKind kind, Span span);
/* Checks the depth of a SELECT whose clauses are all set. */
AstQuery *build_select(Parser *parser, AstQuery *query);
AstQuery *build_select_all(Parser *parser, const AstFrom *from);
AstQuery *build_values_row(Parser *parser, AstQuery *values, Span span, AstExpressions row);
AstQuery *build_set_operation(Parser *parser, Span span, AstQueryKind kind, bool is_distinct, AstQuery *left,
                              const AstQuery *right);
AstQuery *build_tail(Parser *parser, AstQuery *query, const QueryTail *tail);
AstQuery *build_with(Parser *parser, AstNamedQueries with, AstQuery *query);
AstSortKeys build_ascending(Parser *parser, AstExpressions expressions);
AstGrouping build_grouping(Parser *parser, Span span, AstExpressions keys, AstGroupingKind kind);
AstFrom *build_from(Parser *parser, AstFromKind kind, Span span);
AstFrom *build_from_query(Parser *parser, const AstQuery *query);
AstFrom *build_from_call(Parser *parser, Span span, AstName name, AstArguments arguments);
AstFrom *build_aliased(AstFrom *from, Alias alias);
AstFrom *build_sampled(Parser *parser, AstFrom *from, const AstSample *sample);
AstArgument build_argument(Parser *parser, Span span, const char *name, const AstExpression *value);
/* Completes `join`, whose kind and condition are set. */
AstFrom *build_join(Parser *parser, AstFrom *join, const AstFrom *left, const AstFrom *right);
/* Puts `left` under a chain of lateral views, which may be NULL. */
AstFrom *build_laterals(Parser *parser, AstFrom *left, AstFrom *laterals);
AstSample *build_sample(Parser *parser, AstSampleKind kind, Span amount);
AstSample *build_bucket_sample(Parser *parser, Span bucket, Span out_of, AstExpressions on);

/* build_statement.c */
/* NULL unless the name is that of a type that needs no parameters. */
const Type *build_plain_type(const char *name);
/* `parameters` are the integers in parentheses. */
const Type *build_type(Parser *parser, AstName name, const Span *parameters, size_t count);
void build_enter_type(Parser *parser, Span span);
/* name<members>. A member has a name only in a STRUCT. */
const Type *build_nested_type(Parser *parser, AstName name, AstColumns members);
void build_add_column(Parser *parser, AstColumns *columns, AstColumn column);
void build_delimiter(Parser *parser, const char *key, Span value);
void build_path(Parser *parser, const char **path, Span value);
/* Hands over the format read so far. */
AstFormat build_take_format(Parser *parser);
void build_check_options(Parser *parser, AstArguments options);
void build_check_table(Parser *parser);
/* Gives each insert the statement's WITH and FROM. `from` is NULL unless it came first. */
void build_inserts(Parser *parser, AstNamedQueries with, AstFrom *from);
void build_explain(Parser *parser, bool is_analyze);
