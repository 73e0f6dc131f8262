#include "session/staging.h"

#include "session/owned.h"
#include "session/paths.h"
#include "store/disk.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define STAGED_PREFIX ".skep-staged-"

/* A staged file as old as this was left by a job that was killed. */
enum { ABANDONED_SECONDS = 7 * 24 * 60 * 60 };

/* A file is described to rank 0 by these strings. A folder with no file has an empty path. */
enum { ENTRY_FOLDER, ENTRY_ORDER, ENTRY_PATH, ENTRY_SUFFIX, ENTRY_TAG, ENTRY_WIDTH };

typedef struct Destination {
    const char *folder;
    size_t count;
    StagedFile *files;
} Destination;

struct Staging {
    Task *task;
    const char *root;
    StagingMode mode;
    const char *prefix; /* of the names of all ranks' files */
    bool made_root;
    bool is_published;
    Strings entries;
    size_t destination_count;
    Destination *destinations; /* on rank 0, once prepared */
};

static bool is_abandoned(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && time(NULL) - status.st_mtime > ABANDONED_SECONDS;
}

/* On rank 0. The ranks have agreed on the statement's outcome, so none is writing any more. */
static void sweep(void *object) {
    const Staging *staging = object;
    Pool *pool = pool_create();
    Strings names;
    path_list(pool, staging->root, &names, &(Error){0});
    for (size_t i = 0; i < names.count; i++) {
        if (!g_str_has_prefix(names.items[i], STAGED_PREFIX))
            continue;
        const char *path = path_join(pool, staging->root, names.items[i]);
        if (g_str_has_prefix(names.items[i], staging->prefix) || is_abandoned(path))
            unlink(path);
    }
    if (staging->made_root && !staging->is_published)
        rmdir(staging->root);
    pool_destroy(pool);
}

static bool make_folder(const char *path, Error *error) {
    return g_mkdir_with_parents(path, 0777) == 0 || owned_failed(error, "create the folder", path);
}

static bool make_root(Staging *staging, Error *error) {
    if (g_file_test(staging->root, G_FILE_TEST_IS_DIR))
        return true;
    if (g_file_test(staging->root, G_FILE_TEST_EXISTS) || strpbrk(staging->root, "*?[")) {
        error_set(error, "cannot write to %s, which is a file or a glob and not a folder", staging->root);
        return error_hint(error, "skep changes no file that it did not write. Give it a folder to add its own to.");
    }
    staging->made_root = true;
    return make_folder(staging->root, error);
}

Staging *staging_create(Task *task, const char *root, StagingMode mode, Error *error) {
    Staging *staging = pool_new(task->pool, Staging);
    const char *prefix =
        pool_printf(task->pool, STAGED_PREFIX "%s-%" PRIu64 "-", task->skep->run, task->skep->serial++);
    *staging = (Staging){.task = task, .root = root, .mode = mode, .prefix = prefix};
    bool keeps_root = root && task_is_root(task);
    if (!comm_agree(task->comm, !keeps_root || make_root(staging, error), error))
        return NULL;
    if (keeps_root)
        pool_adopt(task->pool, staging, sweep);
    pool_append(task->pool, task->stagings, task->staging_count, staging);
    return staging;
}

static void add_entry(Staging *staging, const char *const entry[ENTRY_WIDTH]) {
    for (size_t i = 0; i < ENTRY_WIDTH; i++)
        strings_add(staging->task->pool, &staging->entries, entry[i]);
}

static bool check_folder(const Staging *staging, const char *path, Error *error) {
    if (staging->mode != STAGING_REPLACE)
        return true;
    OwnedFolder folder;
    int lock = owned_lock(path);
    bool ok = owned_read(staging->task->pool, path, &folder, error) && owned_check_alone(&folder, error);
    owned_unlock(lock);
    return ok;
}

bool staging_touch(Staging *staging, const char *folder, Error *error) {
    Task *task = staging->task;
    if (task_is_root(task))
        add_entry(staging, (const char *[]){pool_string(task->pool, folder), "", "", "", ""});
    return comm_agree(task->comm, !task_is_root(task) || check_folder(staging, folder, error), error);
}

const char *staging_add_file(Staging *staging, const char *folder, uint64_t order, const char *suffix,
                             const char *tag) {
    Pool *pool = staging->task->pool;
    size_t rank = comm_rank(staging->task->comm);
    const char *path =
        pool_printf(pool, "%s/%s%zu-%zu", staging->root, staging->prefix, rank, staging->entries.count / ENTRY_WIDTH);
    add_entry(staging,
              (const char *[]){folder, pool_printf(pool, "%020" PRIu64 "%010zu", order, rank), path, suffix, tag});
    return path;
}

static int compare_entries(const void *a, const void *b) {
    const char *const *left = a, *const *right = b;
    int order = strcmp(left[ENTRY_FOLDER], right[ENTRY_FOLDER]);
    return order ? order : strcmp(left[ENTRY_ORDER], right[ENTRY_ORDER]);
}

static void group_entries(Staging *staging, Strings all) {
    Pool *pool = staging->task->pool;
    if (all.count > 0)
        qsort(all.items, all.count / ENTRY_WIDTH, ENTRY_WIDTH * sizeof *all.items, compare_entries);
    Destination *last = NULL;
    for (size_t i = 0; i < all.count; i += ENTRY_WIDTH) {
        const char **entry = &all.items[i];
        if (!last || strcmp(last->folder, entry[ENTRY_FOLDER]) != 0) {
            pool_append(pool, staging->destinations, staging->destination_count,
                        (Destination){.folder = entry[ENTRY_FOLDER]});
            last = &staging->destinations[staging->destination_count - 1];
        }
        if (*entry[ENTRY_PATH])
            pool_append(pool, last->files, last->count,
                        ((StagedFile){entry[ENTRY_PATH], entry[ENTRY_SUFFIX], entry[ENTRY_TAG]}));
    }
}

static bool check_visible(const Destination *destination, Error *error) {
    for (size_t i = 0; i < destination->count; i++) {
        if (access(destination->files[i].path, F_OK) != 0) {
            error_set(error, "rank 0 cannot see the file that another rank wrote for %s", destination->folder);
            return error_hint(error, "Every rank must see the same folder, on a shared file system.");
        }
    }
    return true;
}

bool staging_prepare(Staging *staging, Error *error) {
    Task *task = staging->task;
    bool ok = true;
    for (size_t i = ENTRY_PATH; ok && i < staging->entries.count; i += ENTRY_WIDTH)
        ok = !*staging->entries.items[i] || disk_sync(staging->entries.items[i], error);
    group_entries(staging, share_gather(task->comm, task->pool, staging->entries));
    for (size_t i = 0; ok && i < staging->destination_count; i++)
        ok = check_visible(&staging->destinations[i], error) &&
             check_folder(staging, staging->destinations[i].folder, error);
    for (size_t i = 0; ok && staging->mode != STAGING_REMOVE && i < staging->destination_count; i++)
        ok = make_folder(staging->destinations[i].folder, error);
    return comm_agree(task->comm, ok, error);
}

/* The folder goes too if nothing else is in it, so that MSCK REPAIR does not bring a dropped partition back. */
static bool remove_own(Pool *pool, OwnedFolder *folder, Error *error) {
    if (!folder->has_list)
        return true;
    if (!owned_replace(pool, folder, NULL, 0, error))
        return false;
    if (strchr(strrchr(folder->path, '/'), '='))
        rmdir(folder->path);
    return true;
}

static bool publish(const Staging *staging, const Destination *destination, Error *error) {
    Pool *pool = staging->task->pool;
    OwnedFolder folder;
    if (staging->mode == STAGING_REMOVE)
        return !owned_read(pool, destination->folder, &folder, error) || remove_own(pool, &folder, error);
    if (!owned_read(pool, destination->folder, &folder, error))
        return false;
    return (staging->mode == STAGING_ADD ? owned_add : owned_replace)(pool, &folder, destination->files,
                                                                      destination->count, error);
}

bool staging_publish(Staging *staging, Error *error) {
    staging->is_published = true;
    bool ok = true;
    for (size_t i = 0; ok && i < staging->destination_count; i++) {
        int lock = owned_lock(staging->destinations[i].folder);
        ok = publish(staging, &staging->destinations[i], error);
        owned_unlock(lock);
    }
    return comm_agree(staging->task->comm, ok, error);
}
