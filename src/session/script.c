#include "session/script.h"

#include "base/hash.h"
#include "session/dispatch.h"
#include "session/resume.h"
#include "session/share.h"
#include "session/variables.h"
#include "sql/parse.h"

#include <stdio.h>

enum { MAX_SCRIPT_BYTES = 256 << 20, MAX_SOURCE_DEPTH = 32 };

struct Script {
    Pool *pool;
    const char *name;
    const char *hash;
    Text text; /* empty on ranks other than 0 */
};

/* The statement that a script has got to. Only rank 0 knows where that is. */
typedef struct Cursor {
    const Script *script;
    uint64_t number;
    SqlPiece piece;
    Substituted body;
} Cursor;

static Script *create(Skep *skep, Text text, const char *name) {
    Pool *pool = pool_create();
    Script *script = pool_new(pool, Script);
    const char *hash = pool_printf(pool, "%016" G_GINT64_MODIFIER "x", hash_bytes(text.data, text.length));
    *script = (Script){.pool = pool,
                       .name = pool_string(pool, comm_rank(skep->comm) == 0 && name ? name : "sql"),
                       .hash = share_string(skep->comm, pool, hash),
                       .text = {pool_copy(pool, text.data, text.length), text.length}};
    return script;
}

Script *script_create(Skep *skep, const char *sql, const char *name) {
    return create(skep, text_of(comm_rank(skep->comm) == 0 && sql ? sql : ""), name);
}

static bool read_text(const char *path, GString *text, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return error_system(error, "cannot read the script %s", path);
    char block[1 << 16];
    while (text->len <= MAX_SCRIPT_BYTES && !feof(file) && !ferror(file))
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, file));
    bool ok = !ferror(file) || error_system(error, "cannot read the script %s", path);
    fclose(file);
    if (ok && text->len > MAX_SCRIPT_BYTES) {
        error_set(error, "the script %s is longer than %d MiB", path, MAX_SCRIPT_BYTES >> 20);
        return error_hint(error, "Keep rows in a data file, and read them with FROM 'path' or LOAD DATA.");
    }
    return ok;
}

Script *script_read(Skep *skep, const char *path, Error *error) {
    g_autoptr(GString) text = g_string_new("");
    if (!comm_agree(skep->comm, comm_rank(skep->comm) > 0 || read_text(path, text, error), error))
        return NULL;
    return create(skep, (Text){text->str, text->len}, path);
}

bool script_fail(Skep *skep, const Error *error, Place place) {
    static const SkepErrorKind KINDS[] = {
        [ERROR_GENERAL] = SKEP_ERROR_GENERAL,     [ERROR_MEMORY] = SKEP_ERROR_MEMORY,
        [ERROR_CANCELLED] = SKEP_ERROR_CANCELLED, [ERROR_CLOSED] = SKEP_ERROR_CLOSED,
        [ERROR_CONFLICT] = SKEP_ERROR_CONFLICT,
    };
    Pool *pool = pool_create();
    g_autofree char *report = comm_rank(skep->comm) == 0 ? diagnostic_render(error, place) : NULL;
    g_free(skep->report);
    skep->report = g_strdup(share_string(skep->comm, pool, report));
    pool_destroy(pool);
    skep->failure = *error;
    skep->error = (SkepError){KINDS[error->kind], skep->failure.message, skep->failure.hint, skep->report};
    return false;
}

static Place place_of(const Cursor *cursor, const Error *error) {
    size_t offset = error->position ? variables_written_offset(&cursor->body, error->position - 1) : 0;
    return (Place){cursor->script->name, cursor->script->text, cursor->piece.body + offset, error->position > 0};
}

/* On rank 0. Replaces the statement's variables and tells the handler that it begins. */
static bool begin_statement(Skep *skep, Pool *pool, Cursor *cursor, Error *error) {
    const char *script = cursor->script->text.data;
    const SqlPiece *piece = &cursor->piece;
    if (!variables_substitute(pool, skep->settings, (Text){script + piece->body, piece->end - piece->body},
                              &cursor->body, error))
        return false;
    Substituted comments;
    Text written = {script + piece->start, piece->body - piece->start};
    if (!variables_substitute(pool, skep->settings, written, &comments, &(Error){0}))
        comments.text.data = pool_copy(pool, written.data, written.length);
    if (skep->handler.statement_begin)
        skep->handler.statement_begin(skep->handler.context,
                                      pool_printf(pool, "%s%s", comments.text.data, cursor->body.text.data));
    return true;
}

/* As in Hive, a variable with no value is no error in itself. */
static void mention_unset(Skep *skep, Pool *pool, const char *name, bool succeeded, Error *error) {
    if (succeeded) {
        if (name)
            runtime_notice(skep->runtime, NOTICE_WARNING, "${%s} is not set, and was left as it is", name);
        return;
    }
    name = share_string(skep->comm, pool, name);
    if (*name && error->kind == ERROR_GENERAL)
        error_hint(error, "${%s} is not set. Variables come from --hivevar NAME=VALUE or SET hivevar:NAME=VALUE.",
                   name);
}

static bool run_statement(Skep *skep, Pool *pool, Cursor *cursor, Error *error) {
    bool is_root = comm_rank(skep->comm) == 0;
    cursor->body = (Substituted){0};
    if (!comm_agree(skep->comm, !is_root || begin_statement(skep, pool, cursor, error), error))
        return false;
    Text text = share_text(skep->comm, pool, cursor->body.text);
    const AstStatement *syntax = sql_parse(pool, text, error);
    Provenance provenance = skep->resume ? resume_next(skep->resume, pool, text)
                                         : (Provenance){skep->run, cursor->script->hash, ++cursor->number};
    bool ok = syntax && dispatch_run(skep, syntax, provenance, error);
    mention_unset(skep, pool, cursor->body.unset, ok, error);
    if (skep->handler.statement_end)
        skep->handler.statement_end(skep->handler.context, ok);
    return ok;
}

static bool advance(Skep *skep, Cursor *cursor) {
    bool is_found = comm_rank(skep->comm) == 0 && sql_split(cursor->script->text, cursor->piece.next, &cursor->piece);
    comm_broadcast(skep->comm, 0, &is_found, sizeof is_found);
    return is_found;
}

static bool check_depth(Skep *skep, size_t depth, Error *error) {
    if (!skep->sourced || depth < MAX_SOURCE_DEPTH)
        return true;
    pool_destroy(skep->sourced->pool);
    skep->sourced = NULL;
    error_set(error, "scripts source each other more than %d levels deep", MAX_SOURCE_DEPTH);
    return error_hint(error, "Check whether one of them sources itself.");
}

static bool run(Skep *skep, Script *script, size_t depth) {
    Cursor cursor = {.script = script};
    bool ok = true;
    while (ok && !skep->has_quit && advance(skep, &cursor)) {
        Pool *pool = pool_create();
        Error error;
        ok = (run_statement(skep, pool, &cursor, &error) && check_depth(skep, depth, &error)) ||
             script_fail(skep, &error, place_of(&cursor, &error));
        pool_destroy(pool);
        if (ok && skep->sourced)
            ok = run(skep, g_steal_pointer(&skep->sourced), depth + 1);
    }
    pool_destroy(script->pool);
    return ok;
}

bool script_run(Skep *skep, Script *script) {
    skep->has_quit = false;
    return run(skep, script, 0);
}
