#include "session/task.h"

#include "session/staging.h"

#include <inttypes.h>

void task_begin(Task *task, Skep *skep, const AstStatement *syntax, Provenance provenance) {
    int64_t now = g_get_real_time();
    comm_broadcast(skep->comm, 0, &now, sizeof now);
    Pool *pool = pool_create();
    *task = (Task){.skep = skep,
                   .runtime = skep->runtime,
                   .comm = skep->comm,
                   .pool = pool,
                   .syntax = syntax,
                   .provenance = provenance,
                   .environment = {.memory = skep->runtime->memory,
                                   .time_zone = pool_string(pool, settings_time_zone(skep->settings, pool)),
                                   .now = now,
                                   .database = pool_string(pool, skep->database),
                                   .user = skep->user,
                                   .rank = comm_rank(skep->comm)},
                   .builder = {pool, &task->environment}};
}

bool task_read_catalog(Task *task, Error *error) {
    task->has_snapshot = task->has_snapshot || catalog_refresh(task->skep->catalog, error);
    return task->has_snapshot;
}

Transaction *task_transaction(Task *task) {
    if (!task->transaction)
        task->transaction = transaction_begin(task->skep->catalog, task->provenance);
    return task->transaction;
}

/* The transaction goes first because it may have to be run again, and text cannot be taken back. */
bool task_commit(Task *task, Error *error) {
    for (size_t i = 0; i < task->staging_count; i++)
        if (!staging_prepare(task->stagings[i], error))
            return false;
    for (size_t i = 0; task->transaction && i < task->read_count; i++)
        transaction_note_read(task->transaction, task->reads[i]);
    if (task->transaction && !transaction_commit(task->transaction, error))
        return false;
    for (size_t i = 0; i < task->staging_count; i++)
        if (!staging_publish(task->stagings[i], error))
            return false;
    if (task->outcome)
        runtime_notice(task->runtime, NOTICE_INFORMATION, "%s", task->outcome);
    return true;
}

void task_end(Task *task) {
    pool_destroy(task->pool);
    transaction_destroy(task->transaction);
    catalog_release(task->skep->catalog);
}

const char *task_count(const Task *task, uint64_t count, const char *noun) {
    return pool_printf(task->pool, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
