/* LOAD DATA. The source stays where it is. Hive would have moved it away unless it is LOCAL, so a script may count on
 * a second LOAD DATA not finding it: such a file is skipped. */
#include "base/hash.h"
#include "session/loader.h"
#include "session/lookup.h"
#include "session/owned.h"
#include "session/paths.h"
#include "session/staging.h"
#include "session/statements.h"
#include "session/text_output.h"
#include "store/disk.h"

#include <fcntl.h>
#include <unistd.h>

enum { COPY_BYTES = 1 << 20, MAX_SUFFIX_BYTES = 200, MAX_NAMED_SKIPS = 10 };

/* Warns of the files that `is_skipped` marks, and returns the others. */
static Contents skip(Task *task, Contents files, const bool *is_skipped, const char *reason) {
    Contents kept = {0};
    size_t skipped = 0;
    for (size_t i = 0; i < files.count; i++) {
        if (!is_skipped[i])
            pool_append(task->pool, kept.items, kept.count, files.items[i]);
        else if (++skipped <= MAX_NAMED_SKIPS)
            runtime_notice(task->runtime, NOTICE_WARNING, "skipped %s: %s", files.items[i]->path, reason);
    }
    if (skipped > MAX_NAMED_SKIPS)
        runtime_notice(task->runtime, NOTICE_WARNING, "skipped %zu more files likewise", skipped - MAX_NAMED_SKIPS);
    return kept;
}

static Contents skip_held(Task *task, Contents files, const bool *is_held) {
    return skip(
        task, files, is_held,
        pool_printf(task->pool, "%s holds it already (LOAD DATA LOCAL would add it again)", task->syntax->name.name));
}

/* From each path to its latest loaded file. */
static GHashTable *index_loaded(const Table *table) {
    GHashTable *latest = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < table->loaded_count; i++)
        g_hash_table_insert(latest, (void *)table->loaded[i]->path, (void *)table->loaded[i]);
    return latest;
}

/* The same bytes, put there anew for another partition, are a new delivery. */
static bool is_held(const Loader *loader, const LoadedFile *file, const Content *content) {
    if (!file || file->live_rows == 0 || strcmp(file->hash, content->whole.hash) != 0)
        return false;
    if (strcmp(file->partition, loader->keys.name) == 0)
        return !loader->task->syntax->is_overwrite;
    return file->modified == content->status.modified;
}

/* What was loaded under these names before is no longer theirs to grow or be replaced. */
static void release_names(const Loader *loader, Contents files, bool is_emptied) {
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < files.count; i++)
        g_hash_table_add(paths, (void *)files.items[i]->path);
    for (size_t i = 0; i < loader->table->loaded_count; i++) {
        const LoadedFile *file = loader->table->loaded[i];
        if (is_emptied && strcmp(file->partition, loader->keys.name) == 0)
            transaction_forget_loaded(task_transaction(loader->task), loader->table, file->id);
        else if (g_hash_table_contains(paths, file->path))
            loader_rename(loader, file, LOADED_NAMELESS);
    }
}

static bool load_stored(Loader *loader, Contents files, Error *error) {
    Task *task = loader->task;
    const AstStatement *syntax = task->syntax;
    g_autoptr(GHashTable) latest = index_loaded(loader->table);
    bool *held = pool_array(task->pool, bool, files.count);
    for (size_t i = 0; !syntax->is_local && i < files.count; i++)
        held[i] = is_held(loader, g_hash_table_lookup(latest, files.items[i]->path), files.items[i]);
    files = skip_held(task, files, held);
    if (files.count == 0)
        return true;
    release_names(loader, files,
                  syntax->is_overwrite && loader->keys.count == loader->table->definition.partition_width);
    for (size_t i = 0; i < files.count; i++)
        loader_add(loader, files.items[i], 0);
    uint64_t rows;
    if (!loader_write(loader, syntax->is_overwrite, &rows, error))
        return false;
    task->outcome = pool_printf(task->pool, "%s: loaded %s from %s", syntax->name.name, task_count(task, rows, "row"),
                                task_count(task, files.count, "file"));
    return true;
}

static const char *tag_of(Pool *pool, const Content *content) {
    return pool_printf(pool, "%s-%016" G_GINT64_MODIFIER "x", content->whole.hash,
                       hash_bytes(content->path, strlen(content->path)));
}

/* The end of the file's own name, which says whether it is gzipped, with nothing that would break a line of a list. */
static const char *suffix_of(Pool *pool, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    while (strlen(name) > MAX_SUFFIX_BYTES || (*name & 0xc0) == 0x80)
        name++;
    return g_strdelimit(pool_string(pool, name), "\t\n\r", '_');
}

static bool copy_file(Task *task, const Content *content, const char *to, Error *error) {
    int from = open(content->path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return error_system(error, "cannot read %s", content->path);
    char *block = memory_allocate(task->runtime->memory, COPY_BYTES, error);
    bool ok = block && owned_append(to, text_of(""), error);
    for (uint64_t at = 0; ok && at < content->status.size; at += COPY_BYTES) {
        size_t size = MIN(content->status.size - at, COPY_BYTES);
        ok = runtime_continues(task->runtime, error) && disk_read(from, content->path, at, block, size, error) &&
             owned_append(to, (Text){block, size}, error);
    }
    memory_free(block);
    close(from);
    return ok;
}

static Contents skip_inside(Task *task, const Table *table, const char *folder, Contents files) {
    const char *location = table->definition.location;
    bool *inside = pool_array(task->pool, bool, files.count);
    for (size_t i = 0; task_is_root(task) && i < files.count; i++)
        inside[i] = path_is_inside(files.items[i]->path, folder) ||
                    (location && path_is_inside(files.items[i]->path, location));
    comm_broadcast(task->comm, 0, inside, files.count * sizeof *inside);
    return skip(task, files, inside,
                pool_printf(task->pool, "it lies inside the LOCATION of %s already", table->definition.name));
}

static Contents skip_copied(Task *task, const char *folder, Contents files) {
    bool *held = pool_array(task->pool, bool, files.count);
    OwnedFolder owned;
    if (task_is_root(task) && owned_read(task->pool, folder, &owned, &(Error){0})) {
        g_autoptr(GHashTable) tags = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < owned.tags.count; i++)
            g_hash_table_add(tags, (void *)owned.tags.items[i]);
        for (size_t i = 0; i < files.count; i++)
            held[i] = g_hash_table_contains(tags, tag_of(task->pool, files.items[i]));
    }
    comm_broadcast(task->comm, 0, held, files.count * sizeof *held);
    return skip_held(task, files, held);
}

static bool copy_files(Task *task, const char *folder, Contents files, Error *error) {
    Staging *staging = staging_create(task, folder, task->syntax->is_overwrite ? STAGING_REPLACE : STAGING_ADD, error);
    if (!staging || !staging_touch(staging, folder, error))
        return false;
    bool ok = true;
    for (size_t i = comm_rank(task->comm); ok && i < files.count; i += comm_size(task->comm)) {
        const Content *content = files.items[i];
        const char *staged =
            staging_add_file(staging, folder, i, suffix_of(task->pool, content->path), tag_of(task->pool, content));
        ok = copy_file(task, content, staged, error);
    }
    task->outcome = pool_printf(task->pool, "%s: copied %s to %s", task->syntax->name.name,
                                task_count(task, files.count, "file"), folder);
    return comm_agree(task->comm, ok, error);
}

/* As in Hive, the files are taken as they are, and read only when a query asks. */
static bool load_text(Task *task, const Table *table, Contents found, Error *error) {
    const AstStatement *syntax = task->syntax;
    StaticKeys keys;
    if (!partition_spec_whole(task, table, &syntax->partition, &keys, error))
        return false;
    const char *folder = text_output_folder(task, table, keys.name, error);
    if (!folder)
        return false;
    Contents files = skip_inside(task, table, folder, found);
    if (syntax->is_overwrite && files.count > 0 && files.count < found.count)
        return error_set(error, "cannot overwrite %s with files of which some lie inside it", folder);
    if (!contents_hash(task, files, error))
        return false;
    if (!syntax->is_local && !syntax->is_overwrite)
        files = skip_copied(task, folder, files);
    bool fills_folder = files.count > 0 || g_str_has_prefix(found.items[0]->path, folder);
    if (fills_folder && !table_partition(table, keys.name))
        transaction_add_partition(task_transaction(task), table, keys.values, NULL);
    return files.count == 0 || copy_files(task, folder, files, error);
}

bool load_data(Task *task, Error *error) {
    const Table *table = lookup_base_table(task, &task->syntax->name, "load data into", error);
    Loader loader;
    Contents files;
    if (!table || !loader_start(task, table, &loader, &files, error))
        return false;
    if (files.count == 0) {
        error_set(error, "there is no file to load in %s", task->syntax->path);
        error_hint(error, "Names that start with _ or . are passed over.");
        return error_at(error, task->syntax->path_position);
    }
    if (table->definition.kind == TABLE_TEXT)
        return load_text(task, table, files, error);
    return contents_hash(task, files, error) && load_stored(&loader, files, error);
}
