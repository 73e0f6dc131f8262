#include "session/resume.h"

#include "base/hash.h"
#include "session/lookup.h"

#include <inttypes.h>

/* Follows the hash in an entry whose statement has yet to move its text files into place. */
#define TEXT_IS_PENDING "+text"

static const char START_OVER[] = "To run it all again, give --resume=NAME a new name, or submit a new job.";

struct Resume {
    Pool *pool;
    const char *run;
    uint64_t count;
    uint64_t hash;
    bool has_looked;
    uint64_t mark; /* 0 if nothing was committed */
    const char *mark_hash;
};

typedef enum Reach { REACH_SETTINGS, REACH_TEMPORARY, REACH_LASTING, REACH_MIXED, REACH_RESULT } Reach;

Resume *resume_create(Pool *pool, const char *name) {
    Resume *resume = pool_new(pool, Resume);
    *resume = (Resume){.pool = pool, .run = pool_printf(pool, NAMED_RUN_PREFIX "%s", name)};
    return resume;
}

static void mix(Resume *resume, uint64_t word) {
    resume->hash = hash_combine(resume->hash, hash_word(word));
}

Provenance resume_next(Resume *resume, Pool *pool, Text statement) {
    mix(resume, hash_bytes(statement.data, statement.length));
    return (Provenance){resume->run, pool_printf(pool, "%016" PRIx64, resume->hash), ++resume->count};
}

static bool find_mark(Task *task, Resume *resume, Error *error) {
    if (resume->has_looked)
        return true;
    if (!task_read_catalog(task, error))
        return false;
    resume->has_looked = true;
    const RunMark *mark = catalog_run_mark(task->skep->catalog, resume->run);
    if (mark) {
        resume->mark = mark->statement;
        resume->mark_hash = pool_string(resume->pool, mark->hash);
        runtime_notice(task->runtime, NOTICE_INFORMATION, "resuming after statement %" PRIu64, resume->mark);
    }
    return true;
}

static bool is_temporary(Task *task, const AstName *name) {
    const Table *table = name->name ? lookup_existing(task, name) : NULL;
    return table && table->definition.is_temporary;
}

static Reach reach_of_inserts(Task *task, AstInserts inserts) {
    size_t count = 0;
    for (size_t i = 0; i < inserts.count; i++)
        count += is_temporary(task, &inserts.items[i].table);
    return count == 0 ? REACH_LASTING : count == inserts.count ? REACH_TEMPORARY : REACH_MIXED;
}

static Reach reach_of(Task *task) {
    const AstStatement *syntax = task->syntax;
    switch (syntax->kind) {
    case AST_SET:
    case AST_RESET:
    case AST_SOURCE:
    case AST_QUIT:
    case AST_USE:
        return REACH_SETTINGS;
    case AST_QUERY:
    case AST_EXPLAIN:
    case AST_PROFILE:
        return REACH_RESULT;
    case AST_INSERT:
        return reach_of_inserts(task, syntax->inserts);
    case AST_CREATE_TABLE:
    case AST_CREATE_VIEW:
        return syntax->is_temporary ? REACH_TEMPORARY : REACH_LASTING;
    case AST_CREATE_MODEL:
    case AST_CREATE_DATABASE:
    case AST_ALTER_DATABASE:
    case AST_DROP_DATABASE:
        return REACH_LASTING;
    default:
        return is_temporary(task, &syntax->name) ? REACH_TEMPORARY : REACH_LASTING;
    }
}

/* A temporary table is rebuilt from the warehouse as it is now. The mark's hash then tells if that is as it was. */
static void mix_reads(Resume *resume, const Task *task) {
    for (size_t i = 0; i < task->read_count; i++) {
        const Table *table = task->reads[i];
        if (table->definition.is_temporary)
            continue;
        mix(resume, table->id);
        for (size_t p = 0; p < table->partition_count; p++)
            for (size_t f = 0; f < table->partitions[p]->file_count; f++)
                mix(resume, table->partitions[p]->files[f]->seal.checksum);
    }
}

static bool check_mark(const Resume *resume, const char *hash, Error *error) {
    if (strcmp(resume->mark_hash, hash) == 0)
        return true;
    if (g_str_has_prefix(resume->mark_hash, hash)) {
        error_set(error, "cannot resume: the earlier attempt stopped while this statement moved its text into place");
        return error_hint(error, "Check the folder that it writes, and run the rest as a script of its own.");
    }
    error_set(error, "cannot resume: the statements up to this one, or the tables that their temporary tables are made "
                     "from, have changed since the earlier attempt");
    return error_hint(error, "%s", START_OVER);
}

static bool replay(Task *task, Reach reach, StatementRunner *runner, Error *error) {
    Skep *skep = task->skep;
    if (task->syntax->kind == AST_USE) {
        /* A later statement may have dropped the database. */
        g_free(skep->database);
        skep->database = g_strdup(task->syntax->name.name);
        return true;
    }
    if (reach == REACH_MIXED) {
        error_set(error, "cannot resume past a statement that inserts into both temporary and lasting tables");
        return error_hint(error, "%s", START_OVER);
    }
    if (reach == REACH_RESULT)
        runtime_notice(task->runtime, NOTICE_WARNING, "this query ran in an earlier attempt, and is not repeated");
    else if (reach == REACH_LASTING)
        runtime_notice(task->runtime, NOTICE_INFORMATION, "skipped: done in an earlier attempt");
    if (reach == REACH_RESULT || reach == REACH_LASTING)
        return true;
    if (!runner(task, error))
        return error_prefix(error, "cannot resume: ");
    mix_reads(skep->resume, task);
    /* The text of a temporary table has outlived the earlier attempt. */
    task->staging_count = 0;
    return task_commit(task, error);
}

/* Text cannot move in one step with the log. An entry on each side of the move shows whether it was cut short. */
static bool commit_text(Task *task, Error *error) {
    Provenance done = task->provenance;
    Provenance pending = done;
    pending.script_hash = pool_printf(task->pool, "%s" TEXT_IS_PENDING, done.script_hash);
    transaction_mark(task_transaction(task), pending);
    if (!task_commit(task, error))
        return false;
    Transaction *after = transaction_begin(task->skep->catalog, done);
    transaction_mark(after, done);
    bool ok = transaction_commit(after, error);
    transaction_destroy(after);
    return ok;
}

bool resume_run(Task *task, StatementRunner *runner, Error *error) {
    Resume *resume = task->skep->resume;
    uint64_t number = task->provenance.statement;
    if (!find_mark(task, resume, error) ||
        (number == resume->mark && !check_mark(resume, task->provenance.script_hash, error)))
        return false;
    /* Temporary tables are known without a snapshot. */
    Reach reach = reach_of(task);
    if (number <= resume->mark)
        return replay(task, reach, runner, error);
    if (!runner(task, error))
        return false;
    if (reach == REACH_TEMPORARY)
        mix_reads(resume, task);
    return task->staging_count == 0 ? task_commit(task, error)
                                    : task_read_catalog(task, error) && commit_text(task, error);
}

bool resume_check_end(const Resume *resume, Error *error) {
    if (resume->count >= resume->mark)
        return true;
    error_set(error, "cannot resume: the earlier attempt got to statement %" PRIu64 ", and the script now has %" PRIu64,
              resume->mark, resume->count);
    return error_hint(error, "%s", START_OVER);
}
