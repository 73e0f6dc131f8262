#include "plan/planner.h"

#include "plan/bind.h"
#include "plan/lower.h"

static Binder binder_create(Planner *planner, const Builder *builder, Resolver *resolver, Error *error) {
    *planner = (Planner){.builder = builder, .pool = builder->pool, .error = error};
    return (Binder){.planner = planner,
                    .resolver = resolver,
                    .tables = planner_table(planner, g_str_hash, g_str_equal),
                    .expanded = planner_table(planner, NULL, NULL),
                    .shared = planner_table(planner, NULL, NULL)};
}

const Plan *plan_query(const Builder *builder, Resolver *resolver, const AstQuery *query, Error *error) {
    Planner planner;
    Binder binder = binder_create(&planner, builder, resolver, error);
    Rows rows;
    if (!bind_query(&binder, (Context){0}, query, &rows))
        return NULL;
    return lower_query(&planner, rows.node, terms_of_columns(&planner, rows.columns), rows.names);
}

/* The numbers of the target's columns that the query gives, in its order. */
static ColumnList given_columns(Pool *pool, const InsertTarget *target) {
    ColumnList given = {0};
    for (size_t i = 0; i < target->width; i++)
        if (!target->constants || !target->constants[i])
            column_list_add(pool, &given, target->order ? target->order[given.count] : i);
    return given;
}

static void report_width(Binder *binder, const AstQuery *query, const InsertTarget *target, ColumnList given,
                         size_t width) {
    bind_error(binder, query->position, "the query gives %zu column%s, but the insert into %s needs %zu", width,
               plural(width), target->table, given.count);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < given.count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", target->columns[given.ids[i]].name);
    bind_hint(binder, "It needs, in this order: %s.", names->str);
}

const Plan *plan_insert(const Builder *builder, Resolver *resolver, const AstQuery *query, const InsertTarget *target,
                        Error *error) {
    Planner planner;
    Binder binder = binder_create(&planner, builder, resolver, error);
    ColumnList given = given_columns(planner.pool, target);
    const Type **types = pool_array(planner.pool, const Type *, given.count);
    for (size_t i = 0; i < given.count; i++)
        types[i] = target->columns[given.ids[i]].type;
    Rows rows;
    if (!bind_query_as(&binder, (Context){0}, query, types, given.count, &rows))
        return NULL;
    if (rows.columns.count != given.count) {
        report_width(&binder, query, target, given, rows.columns.count);
        return NULL;
    }
    Terms terms = {target->width, pool_array(planner.pool, const Expression *, target->width)};
    const char **names = pool_array(planner.pool, const char *, target->width);
    for (size_t i = 0; i < given.count; i++)
        terms.items[given.ids[i]] = term_column(&planner, rows.columns.ids[i]);
    for (size_t i = 0; i < target->width; i++) {
        names[i] = target->columns[i].name;
        const Expression *value = terms.items[i] ? terms.items[i] : target->constants[i];
        terms.items[i] = expression_assign(builder, value, target->columns[i].type, error);
        if (!terms.items[i]) {
            error_at(error_record_prefix(error, "column %s of %s: ", names[i], target->table), query->position);
            return NULL;
        }
    }
    return lower_query(&planner, rows.node, terms, names);
}

const Expression *plan_expression(const Builder *builder, const AstExpression *expression, const Field *columns,
                                  size_t width, Error *error) {
    Planner planner;
    Binder binder = binder_create(&planner, builder, NULL, error);
    Scope scope = {0};
    for (size_t i = 0; i < width; i++) {
        size_t column = planner_add_column(&planner, columns[i].name, columns[i].type);
        scope_add(&planner, &scope, (ScopeEntry){.name = columns[i].name, .column = column});
    }
    Clause clause = bind_plain_clause(&binder, (Context){0}, "this place", &scope);
    return bind_expression(&clause, expression);
}
