#include "cli/explore.h"

#include "cli/interrupt.h"
#include "report/filters.h"
#include "report/overview.h"
#include "report/page.h"
#include "session/share.h"

#include <stdio.h>

enum { OPENED_VALUES = 200, WAIT_MILLISECONDS = 250 };

typedef struct Explorer {
    Skep *skep;
    const Target *target;
    /* The rest is on rank 0. */
    Pool *schema_pool;
    FilterScope scope; /* with the columns of the last whole profile */
    OverviewPage page;
    GString *answer;
} Explorer;

static void remember_columns(Explorer *explorer, const Profile *profile) {
    g_clear_pointer(&explorer->schema_pool, pool_destroy);
    Pool *pool = explorer->schema_pool = pool_create();
    Field *columns = pool_array(pool, Field, profile->width);
    for (size_t i = 0; i < profile->width; i++)
        columns[i] = (Field){pool_string(pool, profile->columns[i].name), type_copy(pool, profile->columns[i].type)};
    explorer->scope.columns = columns;
    explorer->scope.width = profile->width;
}

static bool take_profile(void *context, SkepResult *result) {
    Explorer *explorer = context;
    if (result->profile->sample)
        remember_columns(explorer, result->profile);
    if (explorer->answer)
        overview_write_page(explorer->answer, result->profile, &explorer->page);
    return true;
}

/* Collective. Only rank 0's strings are read. With a column's name, lists more of its values and nothing else. */
static bool run_profile(Explorer *explorer, const char *condition, const char *column) {
    Skep *skep = explorer->skep;
    Pool *pool = pool_create();
    column = share_string(session_runtime(skep)->comm, pool, column);
    session_set_profile_options(skep, *column ? (ProfileOptions){.column = column, .top_count = OPENED_VALUES}
                                              : (ProfileOptions){.wants_sample = true, .skips_text_ranges = true});
    bool ok = skep_run(skep, target_profile_sql(explorer->target, condition, pool), "explore");
    session_set_profile_options(skep, (ProfileOptions){0});
    pool_destroy(pool);
    return ok;
}

static void answer_profile(Explorer *explorer, const Request *request, Reply *reply) {
    const char *condition;
    Error error;
    if (!filters_read(request, &explorer->scope, &condition, &error)) {
        reply->status = HTTP_BAD_REQUEST;
        g_string_append(reply->body, error.message);
        return;
    }
    const char *column = NULL;
    for (size_t i = 0; i < request->count; i++)
        if (strcmp(request->parameters[i].name, "open") == 0)
            column = request->parameters[i].value.data;
    explorer->page.sql = target_select_sql(explorer->target, condition, request->pool);
    explorer->answer = reply->body;
    skep_await(explorer->skep, true);
    if (run_profile(explorer, condition, column)) {
        reply->type = "application/json";
    } else {
        reply->status = HTTP_FAILED;
        g_string_assign(reply->body, skep_error(explorer->skep)->message);
    }
}

static void respond(void *context, const Request *request, Reply *reply) {
    if (strcmp(request->path, "/profile") == 0) {
        answer_profile(context, request, reply);
    } else if (strcmp(request->path, "/") == 0) {
        /* A page with no data asks for it. */
        g_autoptr(GString) page = page_render(OVERVIEW_PAGE, text_of("null"));
        g_string_append_len(reply->body, page->str, (gssize)page->len);
        reply->type = "text/html; charset=utf-8";
    } else {
        reply->status = HTTP_NOT_FOUND;
    }
}

static void announce(const Server *server) {
    const char *host = g_get_host_name();
    const char *login = g_getenv("SLURM_SUBMIT_HOST");
    bool needs_jump = login && strcmp(login, host) != 0;
    printf("Open %s\n"
           "From another machine, first run: ssh -L %d:127.0.0.1:%d %s%s%s%s@%s\n"
           "Stop with Ctrl-C.\n",
           server_address(server), server_port(server), server_port(server), needs_jump ? "-J " : "",
           needs_jump ? login : "", needs_jump ? " " : "", g_get_user_name(), host);
    fflush(stdout);
}

static Status lead(Explorer *explorer, uint16_t port) {
    Error error;
    Server *server = server_open(port, respond, explorer, &error);
    if (server) {
        announce(server);
        while (!interrupt_take())
            server_wait(server, WAIT_MILLISECONDS);
        server_close(server);
    }
    skep_await(explorer->skep, false);
    return server ? STATUS_SUCCESS : status_report(STATUS_FAILURE, &error);
}

static Status follow(Explorer *explorer) {
    while (skep_await(explorer->skep, false))
        run_profile(explorer, NULL, NULL);
    return STATUS_SUCCESS;
}

Status explore_serve(Skep *skep, const Target *target, uint16_t port) {
    const Options *options = target->options;
    Explorer explorer = {skep, target, .scope.references = {options->reference_count, options->references},
                         .page = {.title = options->target, .where = options->where}};
    skep_set_handler(skep, &(SkepHandler){.context = &explorer, .result_begin = take_profile});
    Status status = STATUS_FAILURE;
    /* A column may have a name like ${env:HOME}. The profile of no rows checks the command line, and gets the columns.
     */
    if (skep_set(skep, "hive.variable.substitute", "false") && run_profile(&explorer, "false", NULL))
        status = skep_rank(skep) == 0 ? lead(&explorer, port) : follow(&explorer);
    else if (skep_rank(skep) == 0)
        fputs(skep_error(skep)->report, stderr);
    skep_set_handler(skep, &(SkepHandler){0});
    g_clear_pointer(&explorer.schema_pool, pool_destroy);
    return status;
}
