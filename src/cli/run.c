#include "cli/run.h"

#include "cli/console.h"
#include "cli/explore.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "cli/launch.h"

#include <stdio.h>
#include <unistd.h>

typedef struct Run {
    Skep *skep;
    const Options *options;
    Console *console; /* on rank 0 */
    bool reads_input;
    bool is_interactive; /* on rank 0 */
} Run;

/* The status for the outcome of a collective call, whose error is printed. */
static Status settle(const Run *run, bool succeeded, Status failure) {
    if (succeeded)
        return STATUS_SUCCESS;
    const SkepError *error = skep_error(run->skep);
    if (error->kind == SKEP_ERROR_CLOSED)
        return STATUS_CLOSED;
    if (run->console)
        fputs(error->report, stderr);
    return error->kind == SKEP_ERROR_CANCELLED ? STATUS_INTERRUPTED : failure;
}

/* Collective. Rank 0's value. */
static bool share(const Run *run, bool value) {
    return !comm_any(session_runtime(run->skep)->comm, run->console && !value);
}

static Status prepare(const Run *run) {
    const Options *options = run->options;
    for (size_t i = 0; i < options->setting_count; i++)
        if (!skep_set(run->skep, options->settings[i].key, options->settings[i].value))
            return settle(run, false, STATUS_USAGE);
    return settle(run, !options->database || skep_use(run->skep, options->database), STATUS_FAILURE);
}

/* Only rank 0 knows whether a person is there, so it alone decides whether an error ends the run. */
static Status run_input(const Run *run) {
    /* This reads the catalog, for completion. If it fails, the first statement will say why. */
    if (share(run, run->is_interactive))
        skep_use(run->skep, skep_database(run->skep));
    Input *input = run->console ? input_open(run->skep, run->is_interactive) : NULL;
    Status status = STATUS_SUCCESS;
    for (;;) {
        const char *sql = NULL;
        Error error;
        if (input && status == STATUS_SUCCESS && !skep_has_quit(run->skep) && !input_read(input, &sql, &error))
            status = status_report(error.kind == ERROR_CANCELLED ? STATUS_INTERRUPTED : STATUS_FAILURE, &error);
        if (!skep_await(run->skep, sql != NULL))
            break;
        status = settle(run, skep_run(run->skep, sql, run->is_interactive ? "prompt" : "stdin"), STATUS_FAILURE);
        if (!input || (run->is_interactive && status != STATUS_CLOSED))
            status = STATUS_SUCCESS;
    }
    g_clear_pointer(&input, input_close);
    return status;
}

static Status run_profile(const Run *run, Pool *pool) {
    Target target;
    Error error;
    if (!target_open(&target, run->skep, run->options, pool, &error))
        return run->console ? status_report(STATUS_USAGE, &error) : STATUS_USAGE;
    if (run->options->command == COMMAND_EXPLORE)
        return explore_serve(run->skep, &target, run->options->port);
    session_set_profile_options(run->skep, (ProfileOptions){.wants_sample = run->options->report != NULL});
    return settle(run, skep_run(run->skep, target_profile_sql(&target, NULL, pool), "profile"), STATUS_FAILURE);
}

static Status run_scripts(const Run *run) {
    const Options *options = run->options;
    Status status = prepare(run);
    for (size_t i = 0; status == STATUS_SUCCESS && i < options->init_count; i++) {
        status = settle(run, skep_run_file(run->skep, options->init_scripts[i]), STATUS_FAILURE);
        if (skep_has_quit(run->skep))
            return status;
    }
    if (status != STATUS_SUCCESS)
        return status;
    if (comm_any(session_runtime(run->skep)->comm, interrupt_take()))
        return STATUS_INTERRUPTED;
    if (options->command != COMMAND_SQL) {
        Pool *pool = pool_create();
        status = run_profile(run, pool);
        pool_destroy(pool);
        return status;
    }
    if (run->reads_input)
        return run_input(run);
    return settle(run,
                  options->sql ? skep_run(run->skep, options->sql, "-e") : skep_run_file(run->skep, options->script),
                  STATUS_FAILURE);
}

/* Collective. SIGTERM may have reached any of the ranks. */
static Status conclude(const Run *run, Status status) {
    Error error;
    if (comm_any(session_runtime(run->skep)->comm, interrupt_was_termination()) && status == STATUS_INTERRUPTED) {
        if (run->console)
            fputs("skep: stopped by SIGTERM; the statements before this point are committed\n", stderr);
        return STATUS_TERMINATED;
    }
    if (status != STATUS_SUCCESS || session_check_resumed(run->skep, &error))
        return status;
    return run->console ? status_report(STATUS_FAILURE, &error) : STATUS_FAILURE;
}

static Status run_session(Skep *skep, const Options *options) {
    Run run = {.skep = skep, .options = options};
    run.reads_input = !options->sql && (!options->script || strcmp(options->script, "-") == 0);
    Error error;
    if (!comm_check_launch(session_runtime(skep)->comm, &error))
        return status_report(STATUS_USAGE, &error);
    if (skep_rank(skep) == 0) {
        run.is_interactive =
            options->command == COMMAND_SQL && !options->sql && !options->script && isatty(STDIN_FILENO);
        run.console = console_open(skep, options, run.is_interactive, &error);
    }
    if (!comm_agree(session_runtime(skep)->comm, skep_rank(skep) > 0 || run.console, &error))
        return skep_rank(skep) == 0 ? status_report(STATUS_FAILURE, &error) : STATUS_FAILURE;
    if (run.is_interactive && !options->is_silent)
        fprintf(stderr, "skep %s on %zu rank%s. End a statement with ; and leave with Ctrl-D.\n", skep_version(),
                skep_rank_count(skep), skep_rank_count(skep) == 1 ? "" : "s");

    interrupt_watch(skep);
    if (launch_is_own() && comm_node_size(session_runtime(skep)->comm) == skep_rank_count(skep))
        interrupt_relay(skep);
    if (!share(&run, run.is_interactive))
        interrupt_watch_termination();
    Status status = conclude(&run, run_scripts(&run));
    interrupt_watch(NULL);
    if (run.console && status == STATUS_SUCCESS && !console_commit(run.console, &error))
        status = status_report(STATUS_FAILURE, &error);
    g_clear_pointer(&run.console, console_close);
    return status;
}

static Status print_answer(const char *answer) {
    Error error;
    if (fputs(answer, stdout) >= 0 && fflush(stdout) == 0)
        return STATUS_SUCCESS;
    error_record_system(&error, "cannot write standard output");
    return status_report(STATUS_FAILURE, &error);
}

Status run_command(Command command, char **arguments) {
    Pool *pool = pool_create();
    Options options;
    Error error;
    Status status = STATUS_SUCCESS;
    if (options_parse(&options, command, arguments, pool, &error)) {
        Skep *skep = skep_open(&options.session);
        if (!options.answer)
            status = run_session(skep, &options);
        else if (skep_rank(skep) == 0)
            status = print_answer(options.answer);
        skep_close(skep);
    } else {
        status = status_report_once(STATUS_USAGE, &error);
    }
    pool_destroy(pool);
    return status;
}
