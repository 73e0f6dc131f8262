/* CREATE TABLE in all its forms, and CREATE VIEW. */
#include "session/create.h"

#include "session/definition.h"
#include "session/insert.h"
#include "session/lookup.h"
#include "session/paths.h"
#include "session/relations.h"
#include "session/resolver.h"
#include "session/statements.h"
#include "sql/parse.h"

static TableDefinition start_definition(Task *task, TableKind kind) {
    const AstStatement *syntax = task->syntax;
    return (TableDefinition){.kind = kind,
                             .is_temporary = syntax->is_temporary,
                             .database = lookup_home(task, &syntax->name),
                             .name = syntax->name.name};
}

static void add_properties(Task *task, TableDefinition *definition) {
    const AstStatement *syntax = task->syntax;
    definition->properties = definition_merge(task->pool, definition->properties, syntax->properties);
    if (syntax->comment)
        definition->properties = properties_with(task->pool, definition->properties, PROPERTY_COMMENT, syntax->comment);
    if (syntax->is_external)
        definition->properties = properties_with(task->pool, definition->properties, PROPERTY_EXTERNAL, "TRUE");
}

bool create_find_holder(Task *task, const Table **holder, Error *error) {
    const AstName *name = &task->syntax->name;
    if (!lookup_database(task, lookup_home(task, name), name->position, error))
        return false;
    *holder = lookup_existing(task, name);
    if (*holder && task->syntax->is_temporary && !(*holder)->definition.is_temporary)
        *holder = NULL;
    return true;
}

bool create_refuse_taken_name(Task *task, const Table *holder, Error *error) {
    const char *kind = lookup_kind_name(holder->definition.kind);
    g_autofree char *keyword = g_ascii_strup(kind, -1);
    error_set(error, "%s %s exists already", kind, holder->definition.name);
    error_hint(error, "Drop it first with DROP %s, or add IF NOT EXISTS to keep it.", keyword);
    return error_at(error, task->syntax->name.position);
}

static bool add_declared(Task *task, AstColumns columns, TableDefinition *definition, Error *error) {
    for (size_t i = 0; i < columns.count; i++) {
        const AstColumn *column = &columns.items[i];
        if (!column->type) {
            error_set(error, "column %s needs a type", column->name.name);
            return error_at(error, column->name.position);
        }
        definition_add_column(task->pool, definition, (Field){column->name.name, column->type}, column->comment);
    }
    return true;
}

static bool copy_like(Task *task, TableDefinition *definition, Error *error) {
    const Table *model = lookup_table(task, &task->syntax->like, error);
    if (!model)
        return false;
    const TableDefinition *original = &model->definition;
    for (size_t i = 0; i < original->width; i++)
        definition_add_column(task->pool, definition, original->columns[i], definition_comment(original, i));
    definition->partition_width = original->partition_width;
    if (original->kind != TABLE_VIEW) {
        definition->format = original->format;
        definition->properties = properties_with(task->pool, original->properties, PROPERTY_EXTERNAL, NULL);
    }
    return true;
}

/* A column of nothing but NULLs has no type of its own. */
static Field storable(const Field *column) {
    return (Field){column->name, column->type->id == TYPE_VOID ? type_of(TYPE_STRING) : column->type};
}

/* The columns are the query's, with those that PARTITIONED BY names moved to the end. `order` gets each one's place.
 */
static bool add_queried(Task *task, const Plan *plan, TableDefinition *definition, size_t *order, Error *error) {
    AstColumns keys = task->syntax->partition_columns;
    Field *columns = pool_array(task->pool, Field, plan->width);
    size_t *sources = pool_array(task->pool, size_t, keys.count);
    bool *is_key = pool_array(task->pool, bool, plan->width);
    for (size_t i = 0; i < plan->width; i++)
        columns[i] = (Field){plan->names[i], plan->types[i]};
    for (size_t i = 0; i < keys.count; i++) {
        if (!lookup_column(columns, plan->width, "the query", &keys.items[i].name, &sources[i], error))
            return false;
        is_key[sources[i]] = true;
        columns[sources[i]].type = keys.items[i].type ? keys.items[i].type : columns[sources[i]].type;
    }
    for (size_t i = 0; i < plan->width + keys.count; i++) {
        size_t source = i < plan->width ? i : sources[i - plan->width];
        if (i < plan->width && is_key[i])
            continue;
        order[source] = definition->width;
        definition_add_column(task->pool, definition, storable(&columns[source]), NULL);
    }
    return true;
}

static bool is_ready(const Plan *plan, const TableDefinition *definition, const size_t *order) {
    for (size_t i = 0; i < plan->width; i++)
        if (order[i] != i || !type_equal(plan->types[i], definition->columns[i].type))
            return false;
    return true;
}

/* Gives the table its columns, if it declares none, and plans its rows. */
static const Plan *plan_rows(Task *task, TableDefinition *definition, Error *error) {
    size_t *order = NULL;
    if (definition->width == 0) {
        const Plan *plan = resolver_plan(task, task->syntax->query, NULL, error);
        order = plan ? pool_array(task->pool, size_t, plan->width) : NULL;
        if (!plan || !add_queried(task, plan, definition, order, error))
            return NULL;
        if (is_ready(plan, definition, order))
            return plan;
    }
    InsertTarget target = insert_target(task, definition, (StaticKeys){0});
    target.order = order;
    return definition_check(task->pool, definition, error) ? resolver_plan(task, task->syntax->query, &target, error)
                                                           : NULL;
}

static bool add_buckets(Task *task, TableDefinition *definition, Error *error) {
    AstNames names = task->syntax->bucket_columns;
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0, column; i < names.count; i++) {
        if (!lookup_column(definition->columns, definition->width, definition->name, &names.items[i], &column, error))
            return false;
        g_string_append_printf(list, "%s%s", i ? ", " : "", sql_quote_name(task->pool, names.items[i].name));
    }
    const char *clause = pool_printf(task->pool, "CLUSTERED BY (%s) INTO %" G_GUINT64_FORMAT " BUCKETS", list->str,
                                     task->syntax->bucket_count);
    if (names.count > 0)
        definition->format = properties_with(task->pool, definition->format, FORMAT_BUCKETS, clause);
    return true;
}

static bool add_storage(Task *task, TableDefinition *definition, Error *error) {
    const AstStatement *syntax = task->syntax;
    add_properties(task, definition);
    if (!definition_add_format(task->pool, &syntax->format, &definition->format, error))
        return false;
    if (!syntax->location)
        return true;
    definition->location = path_resolve(task, syntax->location, PATH_SHARED, syntax->path_position, error);
    definition->kind = definition_says_text(definition) ? TABLE_TEXT : TABLE_STORED;
    if (!definition->location || !relation_check_location(task, definition, error))
        return error_at(error, syntax->path_position);
    if (definition->kind == TABLE_STORED)
        runtime_notice(task->runtime, NOTICE_INFORMATION, "%s is stored as HDF5 in the warehouse, and not at %s",
                       definition->name, definition->location);
    return true;
}

static bool add_columns(Task *task, TableDefinition *definition, Error *error) {
    const AstStatement *syntax = task->syntax;
    if (syntax->like.name)
        return copy_like(task, definition, error);
    definition->partition_width = syntax->partition_columns.count;
    return (syntax->query && syntax->columns.count == 0) ||
           (add_declared(task, syntax->columns, definition, error) &&
            add_declared(task, syntax->partition_columns, definition, error));
}

bool create_table(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *holder;
    if (!create_find_holder(task, &holder, error))
        return false;
    if (holder)
        return syntax->if_not_exists || create_refuse_taken_name(task, holder, error);
    TableDefinition definition = start_definition(task, TABLE_STORED);
    if (!add_columns(task, &definition, error) || !add_storage(task, &definition, error))
        return false;
    const Plan *plan = syntax->query ? plan_rows(task, &definition, error) : NULL;
    if ((syntax->query && !plan) || !add_buckets(task, &definition, error))
        return false;
    const Table *table = definition_check(task->pool, &definition, error)
                             ? transaction_create_table(task_transaction(task), &definition, error)
                             : NULL;
    if (!table)
        return error_at(error, syntax->name.position);
    /* Text that lies at the location already would otherwise become part of the query's result. */
    bool overwrite = definition.kind == TABLE_TEXT;
    return !plan || insert_write(task, table, (StaticKeys){.name = ""}, overwrite, plan, error);
}

static bool check_view_reads(Task *task, const Table *replaced, Error *error) {
    for (size_t i = 0; i < task->read_count; i++) {
        const TableDefinition *read = &task->reads[i]->definition;
        if (replaced && task->reads[i] == replaced)
            return error_set(error, "view %s would be defined in terms of itself", replaced->definition.name);
        if (read->is_temporary && !task->syntax->is_temporary) {
            error_set(error, "a lasting view cannot read the temporary table %s", read->name);
            return error_hint(error, "Make it with CREATE TEMPORARY VIEW.");
        }
    }
    return true;
}

static bool define_view(Task *task, const Plan *plan, TableDefinition *definition, Error *error) {
    AstColumns names = task->syntax->columns;
    if (names.count > 0 && names.count != plan->width)
        return error_set(error, "view %s names %s, and its query gives %zu", definition->name,
                         task_count(task, names.count, "column"), plan->width);
    for (size_t i = 0; i < plan->width; i++) {
        Field column = {names.count ? names.items[i].name.name : plan->names[i], plan->types[i]};
        definition_add_column(task->pool, definition, storable(&column), names.count ? names.items[i].comment : NULL);
    }
    Property *format = pool_array(task->pool, Property, 3);
    format[0] = (Property){FORMAT_VIEW_TEXT, task->syntax->text};
    format[1] = (Property){FORMAT_VIEW_DATABASE, task->environment.database};
    format[2] = (Property){FORMAT_VIEW_NAMES, "true"};
    definition->format = (Properties){names.count > 0 ? 3 : 2, format};
    add_properties(task, definition);
    return definition_check(task->pool, definition, error);
}

bool create_view(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *holder;
    if (syntax->must_exist && !lookup_table(task, &syntax->name, error))
        return false;
    if (!create_find_holder(task, &holder, error))
        return false;
    if (holder && !(syntax->is_replace && holder->definition.kind == TABLE_VIEW))
        return syntax->if_not_exists || create_refuse_taken_name(task, holder, error);
    const Plan *plan = resolver_plan(task, syntax->query, NULL, error);
    if (!plan)
        return false;
    TableDefinition definition = start_definition(task, TABLE_VIEW);
    if (!check_view_reads(task, holder, error) || !define_view(task, plan, &definition, error))
        return error_at(error, syntax->name.position);
    if (holder)
        transaction_drop_table(task_transaction(task), holder);
    return transaction_create_table(task_transaction(task), &definition, error) != NULL;
}
