/* The commands of Hive's shell, which touch no table. */
#include "session/paths.h"
#include "session/result.h"
#include "session/script.h"
#include "session/statements.h"

static void list_setting(Listing *listing, const char *key) {
    Task *task = listing->task;
    const char *value = settings_get(task->skep->settings, key);
    if (!value)
        value = settings_get(task->skep->settings, pool_printf(task->pool, "hivevar:%s", key));
    const char *line =
        value ? pool_printf(task->pool, "%s=%s", key, value) : pool_printf(task->pool, "%s is undefined", key);
    listing_add(listing, line);
}

bool command_set(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    if (syntax->text)
        return settings_set(task->skep->settings, syntax->key, syntax->text, error) ||
               error_at(error, syntax->position);
    Strings keys = {0};
    if (syntax->key && strcmp(syntax->key, "-v") != 0)
        strings_add(task->pool, &keys, syntax->key);
    else
        keys = settings_keys(task->skep->settings, task->pool);
    Listing listing = listing_start(task, "set");
    for (size_t i = 0; i < keys.count; i++)
        list_setting(&listing, keys.items[i]);
    return listing_send(&listing, error);
}

bool command_reset(Task *task, UNUSED Error *error) {
    settings_reset(task->skep->settings, task->syntax->key);
    return true;
}

bool command_source(Task *task, Error *error) {
    const char *path = path_resolve(task, task->syntax->path, PATH_LOCAL, task->syntax->path_position, error);
    task->skep->sourced = path ? script_read(task->skep, path, error) : NULL;
    return task->skep->sourced || error_at(error, task->syntax->path_position);
}

bool command_quit(Task *task, UNUSED Error *error) {
    task->skep->has_quit = true;
    return true;
}

bool command_resource(Task *task, UNUSED Error *error) {
    runtime_notice(task->runtime, NOTICE_WARNING, "skep has no JVM, so this does nothing: %s", task->syntax->text);
    return true;
}

bool command_create_function(Task *task, Error *error) {
    error_set(error, "function %s is the Java class %s, which needs a JVM, and skep has none", task->syntax->name.name,
              task->syntax->text);
    error_hint(error, "SHOW FUNCTIONS lists the built-in functions.");
    return error_at(error, task->syntax->name.position);
}

bool command_drop_function(Task *task, Error *error) {
    if (task->syntax->if_exists)
        return true;
    error_set(error, "cannot drop function %s: skep has only built-in functions", task->syntax->name.name);
    return error_at(error, task->syntax->name.position);
}

bool command_shell(Task *task, Error *error) {
    error_set(error, "skep does not run %s commands", task->syntax->kind == AST_DFS ? "dfs" : "shell");
    error_hint(error, "Its paths are ordinary files: work on them from the shell, before or after the script.");
    return error_at(error, task->syntax->position);
}
