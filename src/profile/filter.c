#include "profile/filter.h"

#include "column/format.h"
#include "column/parse.h"
#include "sql/parse.h"

static bool is_interval(const Type *type) {
    return type->id == TYPE_INTERVAL_MONTHS || type->id == TYPE_INTERVAL_TIME;
}

const char *filter_operand(Pool *pool, Field column) {
    const char *name = sql_quote_name(pool, column.name);
    if (column.type->id == TYPE_BINARY)
        return pool_printf(pool, "hex(%s)", name);
    return is_interval(column.type) ? pool_printf(pool, "CAST(%s AS string)", name) : name;
}

const char *filter_table_name(Pool *pool, const AstName *table) {
    const char *name = sql_quote_name(pool, table->name);
    return table->database ? pool_printf(pool, "%s.%s", sql_quote_name(pool, table->database), name) : name;
}

const char *filter_reference_name(Pool *pool, const AstReference *reference) {
    return pool_printf(pool, "%s.%s", filter_table_name(pool, &reference->table),
                       sql_quote_name(pool, reference->key.name));
}

/* Text is quoted. Anything else is parsed and printed again, so none of the given bytes reach the SQL. */
static const char *literal(Pool *pool, const Type *type, Text text, Error *error) {
    if (type_is_string(type) || type->id == TYPE_BINARY || is_interval(type))
        return sql_quote_string(pool, text);
    Value value = {0};
    if (type->id == TYPE_VOID || type_is_nested(type) || parse_value(type, text, &value) != PARSED_EXACT) {
        error_set(error, "cannot filter values of type %s by %s", type_name(pool, type), sql_quote_string(pool, text));
        return NULL;
    }
    const char *printed = format_to_pool(pool, type, value);
    if (type_is_integer(type) || type->id == TYPE_BOOLEAN)
        return printed;
    if (type->id == TYPE_DOUBLE && isfinite(value.real))
        return pool_printf(pool, "%sD", printed);
    return pool_printf(pool, "CAST('%s' AS %s)", printed, type_name(pool, type));
}

static const char *range_sql(Pool *pool, const Filter *filter, const char *operand, Error *error) {
    const char *low = literal(pool, filter->scale, filter->low, error);
    const char *high = low ? literal(pool, filter->scale, filter->high, error) : NULL;
    if (!high)
        return NULL;
    if (!type_equal(filter->scale, filter->column.type))
        operand = pool_printf(pool, "CAST(%s AS %s)", operand, type_name(pool, filter->scale));
    return pool_printf(pool, "%s %sBETWEEN %s AND %s", operand, filter->kind == FILTER_OUTSIDE ? "NOT " : "", low,
                       high);
}

static const char *orphans_sql(Pool *pool, const Filter *filter) {
    const char *name = sql_quote_name(pool, filter->column.name);
    const char *key = sql_quote_name(pool, filter->reference->key.name);
    return pool_printf(pool, "%s %s AND %s NOT IN (SELECT r.%s FROM %s r WHERE r.%s IS NOT NULL)", name,
                       type_is_string(filter->column.type) ? "<> ''" : "IS NOT NULL", name, key,
                       filter_table_name(pool, &filter->reference->table), key);
}

const char *filter_sql(Pool *pool, const Filter *filter, Error *error) {
    const char *operand = filter_operand(pool, filter->column);
    const char *condition = NULL;
    switch (filter->kind) {
    case FILTER_NULL:
        return pool_printf(pool, "%s IS %sNULL", operand, filter->is_inverted ? "NOT " : "");
    case FILTER_VALUE:
        condition = literal(pool, filter->column.type, filter->value, error);
        condition = condition ? pool_printf(pool, "%s = %s", operand, condition) : NULL;
        break;
    case FILTER_WITHIN:
    case FILTER_OUTSIDE:
        condition = range_sql(pool, filter, operand, error);
        break;
    case FILTER_ORPHANS:
        condition = orphans_sql(pool, filter);
        break;
    }
    return condition && filter->is_inverted ? pool_printf(pool, "(%s) IS NOT TRUE", condition) : condition;
}
