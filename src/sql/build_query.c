/* The grammar's actions for queries and their FROM clauses. */
#include "column/parse.h"
#include "sql/build.h"

#include <glib.h>

AstQuery *build_query(Parser *parser, AstQueryKind kind, Span span) {
    AstQuery *query = pool_new(parser->pool, AstQuery);
    *query = (AstQuery){.kind = kind, .position = span_position(span), .depth = 1};
    return query;
}

static void deepen_by(Parser *parser, size_t *depth, const AstExpression *expression) {
    if (expression)
        parser_deepen(parser, depth, expression->depth, expression->position);
}

AstQuery *build_select(Parser *parser, AstQuery *query) {
    size_t *depth = &query->depth;
    for (size_t i = 0; i < query->items.count; i++)
        deepen_by(parser, depth, query->items.items[i].expression);
    if (query->from)
        parser_deepen(parser, depth, query->from->depth, query->position);
    deepen_by(parser, depth, query->where);
    deepen_by(parser, depth, query->having);
    build_deepen_list(parser, depth, query->grouping.keys);
    for (size_t i = 0; i < query->grouping.sets.count; i++)
        build_deepen_list(parser, depth, query->grouping.sets.items[i]);
    for (size_t i = 0; i < query->windows.count; i++) {
        build_deepen_list(parser, depth, query->windows.items[i].partition);
        build_deepen_keys(parser, depth, query->windows.items[i].order);
    }
    if (query->items.count > MAX_COLUMNS)
        parser_fail(parser, query->position, NULL, "the select list has more than %d columns", MAX_COLUMNS);
    return query;
}

AstQuery *build_select_all(Parser *parser, const AstFrom *from) {
    Span span = {from->position - 1, from->position};
    AstQuery *query = build_query(parser, AST_SELECT, span);
    parser_append(parser, query->items, {.expression = build_star(parser, span, NULL)});
    query->from = from;
    return build_select(parser, query);
}

AstQuery *build_values_row(Parser *parser, AstQuery *values, Span span, AstExpressions row) {
    if (values->rows.count > 0 && row.count != values->rows.items[0].count)
        parser_fail(parser, span_position(span), "Write NULL for a missing value.",
                    "row %zu of VALUES has %zu values, but the first has %zu", values->rows.count + 1, row.count,
                    values->rows.items[0].count);
    parser_append(parser, values->rows, row);
    build_deepen_list(parser, &values->depth, row);
    return values;
}

static bool has_tail(const AstQuery *query) {
    return query->distribute.count > 0 || query->order.count > 0 || query->limit.is_set;
}

/* For a query in parentheses that has a clause which is about to be put around it. */
static AstQuery *wrap(Parser *parser, const AstQuery *query) {
    return build_select_all(parser, build_from_query(parser, query));
}

static AstQuery *add_operand(Parser *parser, AstQuery *operation, const AstQuery *operand) {
    parser_append(parser, operation->operands, operand);
    parser_deepen(parser, &operation->depth, operand->depth, operand->position);
    return operation;
}

AstQuery *build_set_operation(Parser *parser, Span span, AstQueryKind kind, bool is_distinct, AstQuery *left,
                              const AstQuery *right) {
    /* A distinct union removes the duplicates of all that is to its left, however that was joined. */
    bool extends = kind == AST_UNION && left->kind == AST_UNION && (is_distinct || !left->is_distinct) &&
                   !has_tail(left) && left->with.count == 0;
    AstQuery *operation = extends ? left : add_operand(parser, build_query(parser, kind, span), left);
    operation->is_distinct = is_distinct;
    return add_operand(parser, operation, right);
}

AstQuery *build_tail(Parser *parser, AstQuery *query, const QueryTail *tail) {
    bool is_ordered = tail->distribute.count > 0 || tail->order.count > 0;
    if (is_ordered ? has_tail(query) : tail->limit.is_set && query->limit.is_set)
        query = wrap(parser, query);
    if (is_ordered) {
        query->distribute = tail->distribute;
        query->order = tail->order;
    }
    if (tail->limit.is_set)
        query->limit = tail->limit;
    build_deepen_list(parser, &query->depth, tail->distribute);
    build_deepen_keys(parser, &query->depth, tail->order);
    return query;
}

AstQuery *build_with(Parser *parser, AstNamedQueries with, AstQuery *query) {
    if (with.count == 0)
        return query;
    if (query->with.count > 0)
        query = wrap(parser, query);
    query->with = with;
    for (size_t i = 0; i < with.count; i++)
        parser_deepen(parser, &query->depth, with.items[i].query->depth, with.items[i].name.position);
    return query;
}

AstSortKeys build_ascending(Parser *parser, AstExpressions expressions) {
    AstSortKeys keys = {0};
    for (size_t i = 0; i < expressions.count; i++)
        parser_append(parser, keys, {.expression = expressions.items[i], .nulls_first = true});
    return keys;
}

AstGrouping build_grouping(Parser *parser, Span span, AstExpressions keys, AstGroupingKind kind) {
    AstGrouping grouping = {.kind = kind, .position = span_position(span), .keys = keys};
    for (size_t i = 0; i < keys.count; i++) {
        const AstExpression *key = keys.items[i];
        bool is_rollup = key->kind == AST_CALL && strcmp(key->name, "rollup") == 0;
        if (!is_rollup && !(key->kind == AST_CALL && strcmp(key->name, "cube") == 0))
            continue;
        if (keys.count > 1 || kind != AST_GROUPING_PLAIN)
            parser_fail(parser, key->position, "List the combinations with GROUPING SETS.",
                        "%s must be the whole of GROUP BY", is_rollup ? "ROLLUP" : "CUBE");
        grouping.kind = is_rollup ? AST_GROUPING_ROLLUP : AST_GROUPING_CUBE;
        grouping.keys = key->arguments;
        return grouping;
    }
    if (keys.count == 1)
        grouping.keys = build_untuple(parser, keys.items[0]);
    return grouping;
}

AstFrom *build_from(Parser *parser, AstFromKind kind, Span span) {
    AstFrom *from = pool_new(parser->pool, AstFrom);
    *from = (AstFrom){.kind = kind, .position = span_position(span), .depth = 1};
    return from;
}

AstFrom *build_from_query(Parser *parser, const AstQuery *query) {
    AstFrom *from = build_from(parser, AST_FROM_QUERY, (Span){query->position - 1, query->position});
    from->query = query;
    parser_deepen(parser, &from->depth, query->depth, query->position);
    return from;
}

AstFrom *build_from_call(Parser *parser, Span span, AstName name, AstArguments arguments) {
    AstFrom *from = build_from(parser, AST_FROM_FUNCTION, span);
    from->name.name = name.database ? pool_printf(parser->pool, "%s.%s", name.database, name.name) : name.name;
    from->name.position = name.position;
    from->arguments = arguments;
    for (size_t i = 0; i < arguments.count; i++) {
        deepen_by(parser, &from->depth, arguments.items[i].value);
        if (arguments.items[i].rows)
            parser_deepen(parser, &from->depth, arguments.items[i].rows->depth, from->position);
    }
    return from;
}

AstFrom *build_aliased(AstFrom *from, Alias alias) {
    from->alias = alias.alias;
    from->columns = alias.columns;
    return from;
}

AstFrom *build_sampled(Parser *parser, AstFrom *from, const AstSample *sample) {
    from->sample = sample;
    build_deepen_list(parser, &from->depth, sample->on);
    return from;
}

AstArgument build_argument(Parser *parser, Span span, const char *name, const AstExpression *value) {
    AstArgument argument = {.kind = AST_ARGUMENT_VALUE, .position = span_position(span), .name = name, .value = value};
    if (!name && value->kind == AST_SUBQUERY)
        return (AstArgument){AST_ARGUMENT_ROWS, argument.position, .rows = build_from_query(parser, value->query)};
    if (name || value->kind != AST_CALL || strcmp(value->name, "=") != 0 || value->arguments.count != 2)
        return argument;
    const AstExpression *left = value->arguments.items[0];
    if (left->kind == AST_COLUMN && left->path.count == 1)
        argument.name = left->path.items[0].name;
    else if (left->kind == AST_LITERAL && left->type->id == TYPE_VOID)
        argument.name = "null";
    else if (left->kind == AST_LITERAL && left->type->id == TYPE_STRING)
        argument.name = left->value.text.data;
    argument.value = argument.name ? value->arguments.items[1] : value;
    return argument;
}

AstFrom *build_join(Parser *parser, AstFrom *join, const AstFrom *left, const AstFrom *right) {
    if (join->is_natural && (join->condition || join->using_columns.count > 0))
        parser_fail(parser, join->position, "Remove the word NATURAL.", "a NATURAL join takes no ON or USING");
    join->left = left;
    join->right = right;
    parser_deepen(parser, &join->depth, MAX(left->depth, right->depth), join->position);
    deepen_by(parser, &join->depth, join->condition);
    return join;
}

AstFrom *build_laterals(Parser *parser, AstFrom *left, AstFrom *laterals) {
    if (!laterals)
        return left;
    size_t length = 1;
    AstFrom *lateral = laterals;
    for (;; lateral = (AstFrom *)lateral->left, length++) {
        if (lateral->call->kind != AST_CALL)
            parser_fail(parser, lateral->call->position, "Try explode().", "LATERAL VIEW needs a table function");
        parser_deepen(parser, &laterals->depth, lateral->call->depth + length - 1, lateral->position);
        if (!lateral->left)
            break;
    }
    lateral->left = left;
    if (left)
        parser_deepen(parser, &laterals->depth, left->depth + length - 1, laterals->position);
    return laterals;
}

/* `100M` */
static bool parse_bytes(Text text, uint64_t *bytes) {
    static const char UNITS[] = "bkmg";
    const char *unit = strchr(UNITS, g_ascii_tolower(text.data[--text.length]));
    int64_t count;
    return unit && parse_integer(text, &count) == PARSED_EXACT &&
           !__builtin_mul_overflow(count, INT64_C(1) << 10 * (unit - UNITS), bytes);
}

AstSample *build_sample(Parser *parser, AstSampleKind kind, Span amount) {
    AstSample *sample = pool_new(parser->pool, AstSample);
    *sample = (AstSample){.kind = kind, .position = span_position(amount)};
    Text text = parser_text(parser, amount);
    if (kind == AST_SAMPLE_PERCENT) {
        if (parse_double(text, &sample->percent) != PARSED_EXACT || sample->percent > 100)
            parser_fail(parser, sample->position, NULL, "the percentage must be from 0 to 100");
    } else if (kind != AST_SAMPLE_BYTES) {
        sample->count = literal_count(parser, amount);
    } else if (!parse_bytes(text, &sample->count)) {
        parser_fail(parser, sample->position, "The forms are 10 PERCENT, 1000 ROWS, 100M and BUCKET 1 OUT OF 10 ON id.",
                    "this is not the size of a sample");
    }
    return sample;
}

AstSample *build_bucket_sample(Parser *parser, Span bucket, Span out_of, AstExpressions on) {
    AstSample *sample = build_sample(parser, AST_SAMPLE_BUCKET, bucket);
    sample->out_of = literal_count(parser, out_of);
    sample->on = on;
    if (sample->count < 1 || sample->count > sample->out_of)
        parser_fail(parser, sample->position, NULL, "the bucket must be from 1 to the number after OUT OF");
    return sample;
}
