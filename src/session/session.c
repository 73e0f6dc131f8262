#include "session/session.h"

#include "function/function.h"
#include "session/dispatch.h"
#include "session/resources.h"
#include "session/resume.h"
#include "session/script.h"
#include "session/share.h"

const char *skep_version(void) {
    return SKEP_VERSION;
}

static Comm *open_comm(const SkepOptions *options) {
    if (options->ranks == SKEP_RANKS_COMMUNICATOR)
        return comm_adopt(options->communicator);
    return options->ranks == SKEP_RANKS_ALONE ? comm_alone() : comm_start();
}

static const char *environment_or(const char *name, const char *otherwise) {
    const char *value = g_getenv(name);
    return value && *value ? value : otherwise;
}

/* Every rank gets the same budget, so that all choose the same ways to work. */
static size_t agree_on_memory(Comm *comm, size_t asked) {
    int64_t least = (int64_t)MIN(asked ? asked : resources_memory(comm_node_size(comm)), INT64_MAX);
    comm_reduce(comm, REDUCE_MIN, &least, 1);
    return (size_t)least;
}

static const char *share_path(Skep *skep, const char *path) {
    g_autofree char *absolute = path ? g_canonicalize_filename(path, skep->working_folder) : NULL;
    const char *shared = share_string(skep->comm, skep->pool, absolute);
    return *shared ? shared : NULL;
}

static void share_identity(Skep *skep) {
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *run = g_uuid_string_random();
    const char *user = environment_or("USER", NULL);
    skep->working_folder = share_string(skep->comm, skep->pool, folder);
    skep->run = share_string(skep->comm, skep->pool, run);
    skep->user = share_string(skep->comm, skep->pool, user ? user : g_get_user_name());
}

Skep *skep_open(const SkepOptions *options) {
    const SkepOptions defaults = {0};
    options = options ? options : &defaults;
    Skep *skep = g_new(Skep, 1);
    *skep = (Skep){.pool = pool_create(),
                   .comm = open_comm(options),
                   .database = g_strdup(DEFAULT_DATABASE),
                   .error = {SKEP_ERROR_GENERAL, "", "", ""}};
    share_identity(skep);
    const char *run_name = share_string(skep->comm, skep->pool, options->resume);
    skep->resume = *run_name ? resume_create(skep->pool, run_name) : NULL;
    skep->fs_root = share_path(skep, options->fs_root);
    const char *temp = pool_string(skep->pool, options->temp ? options->temp : resources_temp_folder());
    skep->runtime = runtime_create(skep->comm, agree_on_memory(skep->comm, options->memory), temp);
    const char *warehouse = options->warehouse ? options->warehouse : environment_or("SKEP_WAREHOUSE", "warehouse");
    skep->catalog = catalog_open(skep->runtime, share_path(skep, warehouse));
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    const char *zone_name = share_string(skep->comm, skep->pool, g_time_zone_get_identifier(zone));
    skep->settings = settings_create(skep->runtime, zone_name, skep->user);
    return skep;
}

void skep_close(Skep *skep) {
    catalog_close(skep->catalog);
    settings_destroy(skep->settings);
    runtime_destroy(skep->runtime);
    comm_destroy(skep->comm);
    pool_destroy(skep->pool);
    g_free(skep->database);
    g_free(skep->report);
    g_free(skep);
}

Runtime *session_runtime(const Skep *skep) {
    return skep->runtime;
}

bool session_check_resumed(const Skep *skep, Error *error) {
    return !skep->resume || resume_check_end(skep->resume, error);
}

void session_set_profile_options(Skep *skep, ProfileOptions options) {
    skep->profile_options = options;
}

bool session_has_table(const Skep *skep, const AstName *name) {
    return catalog_table(skep->catalog, name->database ? name->database : skep->database, name->name) != NULL;
}

size_t skep_rank(const Skep *skep) {
    return comm_rank(skep->comm);
}

size_t skep_rank_count(const Skep *skep) {
    return comm_size(skep->comm);
}

size_t skep_memory_used(const Skep *skep) {
    return memory_used(skep->runtime->memory);
}

size_t skep_memory_peak(const Skep *skep) {
    return memory_peak(skep->runtime->memory);
}

static void forward_notice(void *context, NoticeKind kind, const char *message) {
    const SkepHandler *handler = context;
    handler->notice(handler->context, kind == NOTICE_WARNING ? SKEP_NOTICE_WARNING : SKEP_NOTICE_INFORMATION, message);
}

static void forward_progress(void *context, double fraction_done) {
    const SkepHandler *handler = context;
    handler->progress(handler->context, fraction_done);
}

void skep_set_handler(Skep *skep, const SkepHandler *handler) {
    skep->handler = handler && skep_rank(skep) == 0 ? *handler : (SkepHandler){0};
    skep->runtime->context = &skep->handler;
    skep->runtime->notice = skep->handler.notice ? forward_notice : NULL;
    skep->runtime->progress = skep->handler.progress ? forward_progress : NULL;
}

bool skep_run(Skep *skep, const char *sql, const char *name) {
    skep->runtime->cancelled = false;
    return script_run(skep, script_create(skep, sql, name));
}

bool skep_run_file(Skep *skep, const char *path) {
    skep->runtime->cancelled = false;
    Error error;
    Script *script = script_read(skep, path, &error);
    return script ? script_run(skep, script) : script_fail(skep, &error, (Place){0});
}

/* Runs a statement that has no text, and destroys the pool that holds it. */
static bool run_built(Skep *skep, Pool *pool, const AstStatement *syntax) {
    skep->runtime->cancelled = false;
    Error error;
    bool ok = dispatch_run(skep, syntax, (Provenance){0}, &error) || script_fail(skep, &error, (Place){0});
    pool_destroy(pool);
    return ok;
}

bool skep_use(Skep *skep, const char *database) {
    Pool *pool = pool_create();
    const char *name = pool_adopt(pool, g_utf8_strdown(share_string(skep->comm, pool, database), -1), g_free);
    return run_built(skep, pool, &(AstStatement){.kind = AST_USE, .name.name = name});
}

bool skep_set(Skep *skep, const char *key, const char *value) {
    Pool *pool = pool_create();
    AstStatement syntax = {.kind = AST_SET, .key = share_string(skep->comm, pool, key)};
    syntax.text = share_string(skep->comm, pool, value);
    return run_built(skep, pool, &syntax);
}

bool skep_has_quit(const Skep *skep) {
    return skep->has_quit;
}

const SkepError *skep_error(const Skep *skep) {
    return &skep->error;
}

const char *skep_get(const Skep *skep, const char *key) {
    return settings_get(skep->settings, key);
}

const char *skep_database(const Skep *skep) {
    return skep->database;
}

void skep_cancel(Skep *skep) {
    skep->runtime->cancelled = true;
}

bool skep_await(Skep *skep, bool value) {
    comm_idle(skep->comm);
    comm_broadcast(skep->comm, 0, &value, sizeof value);
    return value;
}

void skep_visit_names(Skep *skep, void (*visit)(void *context, const char *name), void *context) {
    Pool *pool = pool_create();
    size_t count;
    const Database **databases = catalog_databases(skep->catalog, pool, &count);
    for (size_t i = 0; i < count; i++)
        visit(context, databases[i]->name);
    const Table **tables = catalog_tables(skep->catalog, skep->database, pool, &count);
    for (size_t i = 0; i < count; i++) {
        const TableDefinition *definition = &tables[i]->definition;
        visit(context, definition->name);
        for (size_t column = 0; column < definition->width; column++)
            visit(context, definition->columns[column].name);
    }
    for (const FunctionFamily *const *family = function_families(); *family; family++)
        for (size_t i = 0; i < (*family)->count; i++)
            if (g_ascii_isalpha((*family)->functions[i].name[0]))
                visit(context, (*family)->functions[i].name);
    pool_destroy(pool);
}
