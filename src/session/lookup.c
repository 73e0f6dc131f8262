#include "session/lookup.h"

#include "base/suggest.h"

const Database *lookup_database(Task *task, const char *name, size_t position, Error *error) {
    if (!task_read_catalog(task, error))
        return NULL;
    const Database *database = catalog_database(task->skep->catalog, name);
    if (database)
        return database;
    size_t count;
    const Database **all = catalog_databases(task->skep->catalog, task->pool, &count);
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, all[i]->name);
    error_set(error, "unknown database %s", name);
    error_hint(error, "SHOW DATABASES lists those of the warehouse %s.", catalog_folder(task->skep->catalog));
    suggestion_hint(&suggestion, error);
    error_at(error, position);
    return NULL;
}

const Table *lookup_existing(const Task *task, const AstName *name) {
    return catalog_table(task->skep->catalog, lookup_home(task, name), name->name);
}

static void hint_at_table(const Task *task, const AstName *name, Error *error) {
    const Catalog *catalog = task->skep->catalog;
    size_t count;
    const Database **databases = catalog_databases(catalog, task->pool, &count);
    for (size_t i = 0; i < count; i++) {
        if (catalog_table(catalog, databases[i]->name, name->name)) {
            error_hint(error, "Did you mean %s.%s?", databases[i]->name, name->name);
            return;
        }
    }
    const Table **tables = catalog_tables(catalog, lookup_home(task, name), task->pool, &count);
    Suggestion suggestion = {.typed = name->name};
    for (size_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, tables[i]->definition.name);
    error_hint(error, "SHOW TABLES lists the tables of %s in the warehouse %s.", lookup_home(task, name),
               catalog_folder(catalog));
    suggestion_hint(&suggestion, error);
}

static void hint_at_file(const Task *task, const AstName *name, Error *error) {
    const char *path = name->database ? pool_printf(task->pool, "%s.%s", name->database, name->name) : name->name;
    if (strchr(path, '.') && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        error_hint(error, "To read the file of that name, put it in quotes: FROM '%s'.", path);
}

const Table *lookup_table(Task *task, const AstName *name, Error *error) {
    if (!lookup_database(task, lookup_home(task, name), name->position, error)) {
        hint_at_file(task, name, error);
        return NULL;
    }
    const Table *table = lookup_existing(task, name);
    if (table && table->definition.kind != TABLE_MODEL)
        return table;
    if (table) {
        error_set(error, "%s is a model, not a table", name->name);
        error_hint(error, "See it with DESCRIBE MODEL %s, or apply it with ML.PREDICT.", name->name);
    } else {
        error_set(error, "unknown table %s", name->name);
        hint_at_table(task, name, error);
        hint_at_file(task, name, error);
    }
    error_at(error, name->position);
    return NULL;
}

const Table *lookup_base_table(Task *task, const AstName *name, const char *action, Error *error) {
    const Table *table = lookup_table(task, name, error);
    if (!table || table->definition.kind != TABLE_VIEW)
        return table;
    error_set(error, "cannot %s %s, which is a view", action, name->name);
    error_hint(error, "SHOW CREATE TABLE %s shows the tables that it reads.", name->name);
    error_at(error, name->position);
    return NULL;
}

const Table *lookup_stored_table(Task *task, const AstName *name, const char *action, Error *error) {
    const Table *table = lookup_base_table(task, name, action, error);
    if (!table || table->definition.kind == TABLE_STORED)
        return table;
    error_set(error, "cannot %s %s, which is text that is read in place", action, name->name);
    error_hint(error, "This needs a table with no LOCATION, whose rows skep stores.");
    error_at(error, name->position);
    return NULL;
}

bool lookup_column(const Field *columns, size_t width, const char *owner, const AstName *name, size_t *column,
                   Error *error) {
    for (*column = 0; *column < width; ++*column)
        if (strcmp(columns[*column].name, name->name) == 0)
            return true;
    Suggestion suggestion = {.typed = name->name};
    for (size_t i = 0; i < width; i++)
        suggestion_offer(&suggestion, columns[i].name);
    error_set(error, "%s has no column %s", owner, name->name);
    suggestion_hint(&suggestion, error);
    return error_at(error, name->position);
}
