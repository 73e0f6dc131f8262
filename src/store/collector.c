#include "store/collector.h"

#include "store/change.h"
#include "store/disk.h"
#include "store/log.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <unistd.h>

#define FILE_PREFIX "%016" PRIx64 "-"

char *collector_file_name(const Lease *lease, size_t rank, uint64_t serial) {
    return g_strdup_printf(FILE_PREFIX "%zu-%" PRIu64 ".h5", lease->id, rank, serial);
}

/* Removes the files that bear the lease's id and are not among `committed`. */
static bool remove_strays(const char *warehouse, const Lease *lease, GHashTable *committed) {
    g_autofree char *prefix = g_strdup_printf(FILE_PREFIX, lease->id);
    g_autofree char *root = g_strconcat(warehouse, "/.", NULL);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return false;
    bool ok = true;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const char *path = entry->fts_path + strlen(root) + 1;
        if (entry->fts_level == 1 && !g_str_has_suffix(entry->fts_name, ".db"))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && g_str_has_prefix(entry->fts_name, prefix) &&
                 g_str_has_suffix(entry->fts_name, ".h5") && !g_hash_table_contains(committed, path))
            ok &= disk_remove(warehouse, path);
    }
    fts_close(walk);
    return ok;
}

/* Once its staged entry is gone the holder cannot commit, so what the log says of its files after that is final. */
static bool remove_abandoned(const char *warehouse, const Lease *lease) {
    g_autofree char *staged = lease_path(warehouse, lease, LEASE_STAGED_ENTRY);
    g_autoptr(GString) entries = g_string_new(NULL);
    Error ignored;
    if ((unlink(staged) != 0 && errno != ENOENT) || !log_read(warehouse, lease->snapshot, entries, &ignored))
        return false;
    g_autoptr(GHashTable) committed = g_hash_table_new(g_str_hash, g_str_equal);
    change_list_files(entries->str, committed);
    return remove_strays(warehouse, lease, committed);
}

static uint64_t remove_garbage(const char *warehouse, const State *state, uint64_t oldest_snapshot, bool is_thorough) {
    const Garbage *garbage = (const Garbage *)state->garbage->data;
    size_t count = 0;
    while (count < state->garbage->len && garbage[count].version <= oldest_snapshot)
        count++;
    if (count == 0)
        return 0;
    /* All jobs remove in the same order, so if the last file is gone, so are the others, unless it was lost.
     * That is enough for a query, which cannot record what it has removed and would otherwise try all each time. */
    g_autofree char *last = g_strconcat(warehouse, "/", garbage[count - 1].path, NULL);
    bool is_done = !is_thorough && access(last, F_OK) != 0 && errno == ENOENT;
    for (size_t i = 0; i < count && !is_done; i++)
        if (!disk_remove(warehouse, garbage[i].path))
            return 0;
    return garbage[count - 1].version;
}

uint64_t collector_run(const char *warehouse, const State *state, const Lease *own, bool is_reading) {
    Pool *pool = pool_create();
    Lease *leases;
    size_t count;
    uint64_t oldest_snapshot = lease_survey(warehouse, own, pool, &leases, &count) ? state->version : 0;
    for (size_t i = 0; i < count; i++) {
        const Lease *lease = &leases[i];
        if (!lease->is_revoked && (is_reading || lease->id != own->id))
            oldest_snapshot = MIN(oldest_snapshot, lease->snapshot);
        if (lease->is_revoked && (!lease_is_writer(warehouse, lease) || remove_abandoned(warehouse, lease)))
            lease_remove(warehouse, lease);
    }
    pool_destroy(pool);
    return remove_garbage(warehouse, state, oldest_snapshot,
                          state->garbage->len > 0 && lease_is_writer(warehouse, own));
}
