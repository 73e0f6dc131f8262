#include "session/dispatch.h"

#include "session/resume.h"
#include "session/statements.h"

enum { MAX_ATTEMPTS = 50, MAX_PAUSE_MICROSECONDS = 500000 };

static StatementRunner *const RUNNERS[] = {
    [AST_QUERY] = query_select,
    [AST_EXPLAIN] = query_explain,
    [AST_PROFILE] = profile_table,
    [AST_INSERT] = insert_rows,
    [AST_LOAD] = load_data,
    [AST_COPY] = copy_into,
    [AST_USE] = database_use,
    [AST_CREATE_DATABASE] = database_create,
    [AST_ALTER_DATABASE] = database_alter,
    [AST_DROP_DATABASE] = database_drop,
    [AST_CREATE_TABLE] = create_table,
    [AST_CREATE_VIEW] = create_view,
    [AST_DROP_TABLE] = drop_table,
    [AST_DROP_VIEW] = drop_view,
    [AST_DROP_PARTITIONS] = drop_partitions,
    [AST_TRUNCATE] = drop_rows,
    [AST_RENAME] = alter_rename,
    [AST_ADD_COLUMNS] = alter_add_columns,
    [AST_REPLACE_COLUMNS] = alter_replace_columns,
    [AST_CHANGE_COLUMN] = alter_change_column,
    [AST_SET_PROPERTIES] = alter_set_properties,
    [AST_UNSET_PROPERTIES] = alter_unset_properties,
    [AST_SET_FORMAT] = alter_set_format,
    [AST_SET_LOCATION] = alter_set_location,
    [AST_ADD_PARTITIONS] = partitions_add,
    [AST_RENAME_PARTITION] = partitions_rename,
    [AST_REPAIR] = partitions_repair,
    [AST_CONCATENATE] = partitions_concatenate,
    [AST_ANALYZE] = partitions_analyze,
    [AST_SHOW_DATABASES] = show_databases,
    [AST_SHOW_TABLES] = show_tables,
    [AST_SHOW_VIEWS] = show_tables,
    [AST_SHOW_FUNCTIONS] = show_functions,
    [AST_SHOW_COLUMNS] = show_columns,
    [AST_SHOW_PARTITIONS] = show_partitions,
    [AST_SHOW_FILES] = show_files,
    [AST_SHOW_PROPERTIES] = show_properties,
    [AST_SHOW_CREATE] = show_create,
    [AST_DESCRIBE_TABLE] = describe_table,
    [AST_DESCRIBE_QUERY] = query_describe,
    [AST_DESCRIBE_DATABASE] = describe_database,
    [AST_DESCRIBE_FUNCTION] = describe_function,
    [AST_CREATE_MODEL] = models_create,
    [AST_DROP_MODEL] = drop_model,
    [AST_SHOW_MODELS] = show_tables,
    [AST_DESCRIBE_MODEL] = models_describe,
    [AST_SET] = command_set,
    [AST_RESET] = command_reset,
    [AST_SOURCE] = command_source,
    [AST_RESOURCE] = command_resource,
    [AST_CREATE_FUNCTION] = command_create_function,
    [AST_DROP_FUNCTION] = command_drop_function,
    [AST_DFS] = command_shell,
    [AST_SHELL] = command_shell,
    [AST_QUIT] = command_quit,
};

static bool attempt(Skep *skep, const AstStatement *syntax, Provenance provenance, Error *error) {
    if (!comm_check_launch(skep->comm, error) ||
        !comm_agree(skep->comm, runtime_continues(skep->runtime, error), error))
        return false;
    Task task;
    task_begin(&task, skep, syntax, provenance);
    StatementRunner *runner = RUNNERS[syntax->kind];
    bool ok = skep->resume && provenance.run ? resume_run(&task, runner, error)
                                             : runner(&task, error) && task_commit(&task, error);
    task_end(&task);
    return ok;
}

/* Random pauses that grow keep two jobs from undoing each other's work for ever. */
static void back_off(Skep *skep, int attempts) {
    if (comm_rank(skep->comm) == 0)
        g_usleep((gulong)g_random_int_range(0, MIN(2000 * attempts * attempts, MAX_PAUSE_MICROSECONDS)));
    comm_idle(skep->comm);
}

bool dispatch_run(Skep *skep, const AstStatement *syntax, Provenance provenance, Error *error) {
    if (syntax->kind >= G_N_ELEMENTS(RUNNERS) || !RUNNERS[syntax->kind]) {
        error_set(error, "this version of skep cannot run this statement");
        return error_at(error, syntax->position);
    }
    for (int attempts = 1; !attempt(skep, syntax, provenance, error); attempts++) {
        if (error->kind != ERROR_CONFLICT)
            return false;
        if (attempts == MAX_ATTEMPTS)
            return error_hint(error, "The statement was tried %d times. Run it again when the other jobs are done.",
                              MAX_ATTEMPTS);
        runtime_notice(skep->runtime, NOTICE_INFORMATION, "running the statement again: %s", error->message);
        back_off(skep, attempts);
    }
    return true;
}
