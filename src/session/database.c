/* USE, and CREATE, ALTER and DROP DATABASE. */
#include "session/definition.h"
#include "session/drop.h"
#include "session/lookup.h"
#include "session/statements.h"

static const Database *named_database(Task *task, Error *error) {
    return lookup_database(task, task->syntax->name.name, task->syntax->name.position, error);
}

bool database_use(Task *task, Error *error) {
    const Database *database = named_database(task, error);
    if (!database)
        return false;
    g_free(task->skep->database);
    task->skep->database = g_strdup(database->name);
    return true;
}

bool database_create(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    if (!task_read_catalog(task, error))
        return false;
    if (catalog_database(task->skep->catalog, syntax->name.name)) {
        error_set(error, "database %s exists already", syntax->name.name);
        error_hint(error, "CREATE DATABASE IF NOT EXISTS accepts that.");
        return syntax->if_not_exists || error_at(error, syntax->name.position);
    }
    Properties properties = definition_merge(task->pool, (Properties){0}, syntax->properties);
    if (syntax->comment)
        properties = properties_with(task->pool, properties, PROPERTY_COMMENT, syntax->comment);
    if (syntax->location)
        runtime_notice(task->runtime, NOTICE_WARNING, "the tables of %s are stored in the warehouse %s, and not at %s",
                       syntax->name.name, catalog_folder(task->skep->catalog), syntax->location);
    transaction_put_database(task_transaction(task), &(Database){syntax->name.name, properties});
    return true;
}

bool database_alter(Task *task, Error *error) {
    const Database *database = named_database(task, error);
    if (!database)
        return false;
    Properties properties = definition_merge(task->pool, database->properties, task->syntax->properties);
    transaction_put_database(task_transaction(task), &(Database){database->name, properties});
    return true;
}

bool database_drop(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const char *name = syntax->name.name;
    if (!task_read_catalog(task, error))
        return false;
    if (!named_database(task, error))
        return syntax->if_exists;
    if (strcmp(name, DEFAULT_DATABASE) == 0) {
        error_set(error, "the database " DEFAULT_DATABASE " cannot be dropped");
        return error_at(error, syntax->name.position);
    }
    size_t count;
    const Table **tables = catalog_tables(task->skep->catalog, name, task->pool, &count);
    if (count > 0 && !syntax->is_cascade) {
        error_set(error, "database %s still holds %s", name, task_count(task, count, "table"));
        error_hint(error, "DROP DATABASE %s CASCADE drops them too.", name);
        return error_at(error, syntax->name.position);
    }
    for (size_t i = 0; i < count; i++)
        if (!drop_text(task, tables[i], partition_spec_all(tables[i]), error))
            return false;
    transaction_drop_database(task_transaction(task), name);
    return true;
}
