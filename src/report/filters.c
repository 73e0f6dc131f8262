#include "report/filters.h"

#include "column/parse.h"
#include "report/overview.h"

enum { MOST_FILTERS = 100 };

/* One filter's parameters, of which the first gives its kind. */
typedef struct Group {
    const Parameter *first;
    const Parameter *end;
} Group;

/* Empty if it is absent. */
static Text member(Group group, const char *name) {
    for (const Parameter *parameter = group.first; parameter < group.end; parameter++)
        if (strcmp(parameter->name, name) == 0)
            return parameter->value;
    return text_of("");
}

static bool has(Group group, const char *name, const char *value) {
    return text_equal(member(group, name), text_of(value));
}

static bool read_scale(Group group, Filter *filter, Pool *pool, Error *error) {
    const Type *const scales[] = {filter->column.type, type_of(TYPE_DOUBLE), type_of(TYPE_TIMESTAMP)};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++)
        if (has(group, "scale", type_name(pool, scales[i])))
            filter->scale = scales[i];
    return filter->scale || error_set(error, "a filter on %s has an unknown scale", filter->column.name);
}

static bool read_reference(Group group, const FilterScope *scope, Filter *filter, Pool *pool, Error *error) {
    for (size_t i = 0; i < scope->references.count; i++) {
        const AstReference *reference = &scope->references.items[i];
        if (strcmp(reference->column.name, filter->column.name) == 0 &&
            has(group, "value", filter_reference_name(pool, reference)))
            filter->reference = reference;
    }
    return filter->reference || error_set(error, "a filter on %s needs its --references", filter->column.name);
}

static bool read_filter(Group group, const FilterScope *scope, Filter *filter, Pool *pool, Error *error) {
    *filter = (Filter){.is_inverted = has(group, "not", "1"),
                       .value = member(group, "value"),
                       .low = member(group, "low"),
                       .high = member(group, "high")};
    while (OVERVIEW_FILTER_KINDS[filter->kind] && !has(group, "filter", OVERVIEW_FILTER_KINDS[filter->kind]))
        filter->kind++;
    if (!OVERVIEW_FILTER_KINDS[filter->kind])
        return error_set(error, "a filter is of an unknown kind");
    for (size_t i = 0; i < scope->width; i++)
        if (has(group, "column", scope->columns[i].name))
            filter->column = scope->columns[i];
    if (!filter->column.name)
        return error_set(error, "a filter names a column that the table does not have");
    if (filter->kind == FILTER_WITHIN || filter->kind == FILTER_OUTSIDE)
        return read_scale(group, filter, pool, error);
    return filter->kind != FILTER_ORPHANS || read_reference(group, scope, filter, pool, error);
}

static const Parameter *next_filter(const Parameter *from, const Parameter *end) {
    while (from < end && strcmp(from->name, "filter") != 0)
        from++;
    return from;
}

bool filters_read(const Request *request, const FilterScope *scope, const char **condition, Error *error) {
    Pool *pool = request->pool;
    const Parameter *end = request->parameters + request->count;
    for (const Parameter *parameter = request->parameters; parameter < end; parameter++)
        if (!parse_is_utf8(parameter->value))
            return error_set(error, "the address is not valid UTF-8");
    *condition = NULL;
    Group group = {.end = next_filter(request->parameters, end)};
    for (size_t count = 1; group.end < end; count++) {
        if (count > MOST_FILTERS)
            return error_set(error, "there can be at most %d filters", MOST_FILTERS);
        group = (Group){group.end, next_filter(group.end + 1, end)};
        Filter filter;
        const char *sql = read_filter(group, scope, &filter, pool, error) ? filter_sql(pool, &filter, error) : NULL;
        if (!sql)
            return false;
        *condition = *condition ? pool_printf(pool, "%s\n  AND %s", *condition, sql) : sql;
    }
    return true;
}
