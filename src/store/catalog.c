#include "store/catalog_private.h"

#include "base/hash.h"
#include "store/change.h"
#include "store/collector.h"
#include "store/log.h"
#include "store/partition_name.h"

#include <unistd.h>

enum { RENEW_MICROSECONDS = 60 * G_USEC_PER_SEC };

/* Opening an entry costs about as much as reading this many bytes. A checkpoint is due once the entries after the last
 * cost more than it does, which keeps both the reading and the writing in proportion. */
enum { ENTRY_COST = 4096, LEAST_CHECKPOINT_COST = 64 * ENTRY_COST };

Catalog *catalog_open(Runtime *runtime, const char *folder) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){.runtime = runtime,
                         .folder = g_strdup(folder),
                         .lasting = state_create(false),
                         .temporary = state_create(true)};
    return catalog;
}

void catalog_close(Catalog *catalog) {
    if (!catalog)
        return;
    catalog_release(catalog);
    if (catalog->session.is_on_disk && catalog_is_root(catalog))
        lease_remove(catalog->folder, &catalog->session.lease);
    state_destroy(catalog->lasting);
    state_destroy(catalog->temporary);
    g_free(catalog->folder);
    g_free(catalog);
}

bool catalog_apply(Catalog *catalog, State *state, const GString *records, Error *error) {
    Comm *comm = catalog->runtime->comm;
    uint64_t size = catalog_is_root(catalog) ? records->len : 0;
    comm_broadcast(comm, 0, &size, sizeof size);
    if (size == 0)
        return true;
    g_autofree char *text = catalog_is_root(catalog) ? g_memdup2(records->str, size + 1) : g_malloc0(size + 1);
    comm_broadcast(comm, 0, text, size);
    uint64_t version = state->version;
    if (!change_replay(state, text, error)) {
        state_destroy(catalog->lasting);
        catalog->lasting = state_create(false);
        return false;
    }
    catalog->entries_cost += state->is_temporary ? 0 : size + (state->version - version) * ENTRY_COST;
    return true;
}

static bool start_from_checkpoint(Catalog *catalog, Error *error) {
    g_autoptr(GString) records = g_string_new(NULL);
    if (catalog_is_root(catalog) && !log_read_checkpoint(catalog->folder, records, error))
        runtime_notice(catalog->runtime, NOTICE_WARNING, "%s; reading the whole log instead", error->message);
    bool ok = catalog_apply(catalog, catalog->lasting, records, error);
    catalog->checkpoint_cost = records->len;
    catalog->entries_cost = 0;
    return ok;
}

bool catalog_catch_up(Catalog *catalog, Error *error) {
    if (catalog->lasting->version == 0 && !start_from_checkpoint(catalog, error))
        return false;
    g_autoptr(GString) records = g_string_new(NULL);
    bool ok = !catalog_is_root(catalog) || log_read(catalog->folder, catalog->lasting->version, records, error);
    return comm_agree(catalog->runtime->comm, ok, error) && catalog_apply(catalog, catalog->lasting, records, error);
}

/* Collective. A lease has a new, random name, so a rank that sees it has rank 0's warehouse and not a copy. */
static bool check_shared(Catalog *catalog, const HeldLease *held, Error *error) {
    if (catalog->is_shared || !held->is_on_disk)
        return true;
    Comm *comm = catalog->runtime->comm;
    g_autofree char *path = lease_path(catalog->folder, &held->lease, NULL);
    bool ok = catalog_is_root(catalog) || access(path, F_OK) == 0;
    if (!ok) {
        error_set(error, "rank %zu on %s does not see the same warehouse %s as rank 0", comm_rank(comm),
                  g_get_host_name(), catalog->folder);
        error_hint(error, "Give --warehouse a folder on a file system that all nodes share.");
    }
    catalog->is_shared = comm_agree(comm, ok, error);
    return catalog->is_shared;
}

/* The lease comes before the reading of the log. A collector that has not seen it has then seen no later version than
 * this statement will. */
bool catalog_refresh(Catalog *catalog, Error *error) {
    HeldLease *held = &catalog->statement;
    if (catalog_is_root(catalog) && !held->is_on_disk) {
        uint64_t head = log_head(catalog->folder);
        held->lease = lease_make(MAX(head, catalog->lasting->version));
        held->is_on_disk = lease_take(catalog->folder, &held->lease, error);
    }
    comm_broadcast(catalog->runtime->comm, 0, held, sizeof *held);
    catalog_renew(catalog);
    return check_shared(catalog, held, error) && catalog_catch_up(catalog, error);
}

static void remove_temporary_garbage(Catalog *catalog) {
    const GArray *garbage = catalog->temporary->garbage;
    for (size_t i = 0; i < garbage->len && catalog_is_root(catalog); i++) {
        g_autofree char *path = g_strconcat(catalog->folder, "/", g_array_index(garbage, Garbage, i).path, NULL);
        unlink(path);
    }
    state_forget_garbage(catalog->temporary, UINT64_MAX);
}

void catalog_release(Catalog *catalog) {
    remove_temporary_garbage(catalog);
    if (catalog->statement.is_on_disk && catalog_is_root(catalog)) {
        collector_run(catalog->folder, catalog->lasting, &catalog->statement.lease, false);
        lease_remove(catalog->folder, &catalog->statement.lease);
    }
    catalog->statement = (HeldLease){0};
}

static bool take_for_writing(Catalog *catalog, HeldLease *held, Error *error) {
    if (held->lease.id == 0)
        held->lease = lease_make(held == &catalog->session ? LEASE_NO_SNAPSHOT : catalog->lasting->version);
    if (catalog->lasting->version == 0 && !log_create(catalog->folder, error))
        return false;
    held->is_on_disk = held->is_on_disk || lease_take(catalog->folder, &held->lease, error);
    return held->is_on_disk && lease_renew(catalog->folder, &held->lease, error) &&
           (held == &catalog->session || lease_mark_writer(catalog->folder, &held->lease, error));
}

bool catalog_prepare_to_write(Catalog *catalog, bool is_temporary, Error *error) {
    HeldLease *held = is_temporary ? &catalog->session : &catalog->statement;
    bool ok = !catalog_is_root(catalog) || take_for_writing(catalog, held, error);
    comm_broadcast(catalog->runtime->comm, 0, held, sizeof *held);
    return comm_agree(catalog->runtime->comm, ok, error) && check_shared(catalog, held, error);
}

/* A lost lease shows when it matters: as a missing file, or as a commit that fails. */
void catalog_renew(Catalog *catalog) {
    int64_t now = g_get_monotonic_time();
    if (now - catalog->renewed < RENEW_MICROSECONDS)
        return;
    catalog->renewed = now;
    Error ignored;
    if (catalog->statement.is_on_disk)
        lease_renew(catalog->folder, &catalog->statement.lease, &ignored);
    if (catalog->session.is_on_disk)
        lease_renew(catalog->folder, &catalog->session.lease, &ignored);
}

/* After a failure the log is as good as before, and the next commit tries again. */
void catalog_checkpoint(Catalog *catalog) {
    uint64_t least = tuning_pick(catalog->runtime->tuning, LEAST_CHECKPOINT_COST, 4 * ENTRY_COST);
    if (catalog->entries_cost < MAX(catalog->checkpoint_cost, least))
        return;
    g_autoptr(GString) records = g_string_new(NULL);
    change_checkpoint(records, catalog->lasting);
    log_seal(records);
    g_autofree char *staged = lease_path(catalog->folder, &catalog->statement.lease, "checkpoint");
    Error ignored;
    if (log_write_checkpoint(catalog->folder, staged, records, &ignored)) {
        catalog->checkpoint_cost = records->len;
        catalog->entries_cost = 0;
    }
}

uint64_t catalog_new_id(Catalog *catalog) {
    return hash_combine(catalog->statement.lease.id, hash_word(++catalog->id_count)) | 1;
}

const char *catalog_folder(const Catalog *catalog) {
    return catalog->folder;
}

const Database *catalog_database(const Catalog *catalog, const char *name) {
    return state_database(catalog->lasting, name);
}

const Table *catalog_table(const Catalog *catalog, const char *database, const char *name) {
    const TableState *table = state_table_named(catalog->temporary, database, name);
    return (const Table *)(table ? table : state_table_named(catalog->lasting, database, name));
}

const RunMark *catalog_run_mark(const Catalog *catalog, const char *run) {
    return g_hash_table_lookup(catalog->lasting->run_marks, run);
}

const Partition *table_partition(const Table *table, const char *name) {
    return (const Partition *)state_partition(state_of(table), name);
}

static int compare_databases(const void *a, const void *b) {
    return strcmp((*(const Database *const *)a)->name, (*(const Database *const *)b)->name);
}

const Database **catalog_databases(const Catalog *catalog, Pool *pool, size_t *count) {
    const Database **databases = pool_array(pool, const Database *, g_hash_table_size(catalog->lasting->databases));
    *count = 0;
    GHashTableIter all;
    g_hash_table_iter_init(&all, catalog->lasting->databases);
    for (void *database; g_hash_table_iter_next(&all, NULL, &database);)
        databases[(*count)++] = database;
    qsort(databases, *count, sizeof *databases, compare_databases);
    return databases;
}

static int compare_tables(const void *a, const void *b) {
    return strcmp((*(const Table *const *)a)->definition.name, (*(const Table *const *)b)->definition.name);
}

const Table **catalog_tables(const Catalog *catalog, const char *database, Pool *pool, size_t *count) {
    GHashTable *sets[] = {catalog->lasting->tables_by_id, catalog->temporary->tables_by_id};
    const Table **tables = pool_array(pool, const Table *, g_hash_table_size(sets[0]) + g_hash_table_size(sets[1]));
    *count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        GHashTableIter all;
        g_hash_table_iter_init(&all, sets[i]);
        for (void *table; g_hash_table_iter_next(&all, NULL, &table);)
            if (catalog_table(catalog, database, ((const Table *)table)->definition.name) == table)
                tables[(*count)++] = table;
    }
    qsort(tables, *count, sizeof *tables, compare_tables);
    return tables;
}

const char *properties_get(Properties properties, const char *key) {
    for (size_t i = 0; i < properties.count; i++)
        if (strcmp(properties.items[i].key, key) == 0)
            return properties.items[i].value;
    return NULL;
}

Properties properties_with(Pool *pool, Properties properties, const char *key, const char *value) {
    Property *items = pool_array(pool, Property, properties.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < properties.count; i++) {
        bool is_key = strcmp(properties.items[i].key, key) == 0;
        if (!is_key || value)
            items[count++] = is_key ? (Property){key, value} : properties.items[i];
    }
    if (value && !properties_get(properties, key))
        items[count++] = (Property){key, value};
    return (Properties){count, items};
}

const char *table_folder(Pool *pool, const TableDefinition *definition) {
    return pool_printf(pool, "%s.db/%s", path_shorten(pool, path_escape(pool, definition->database)),
                       path_shorten(pool, path_escape(pool, definition->name)));
}
