#include "session/owned.h"

#include "session/paths.h"
#include "store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME "_skep_files"
#define UNFINISHED "unfinished overwrite"

bool owned_failed(Error *error, const char *action, const char *path) {
    int cause = errno;
    error_system(error, "cannot %s %s", action, path);
    if (cause == ENOSPC || cause == EDQUOT)
        return error_hint(error, "Free some space and run the statement again.");
    return (cause == EACCES || cause == EROFS) && error_hint(error, "Check the folder's permissions.");
}

bool owned_append(const char *path, Text bytes, Error *error) {
    FILE *file = fopen(path, "ae");
    if (!file)
        return owned_failed(error, "write", path);
    /* With no buffer, a line reaches the file in one piece even if another job is adding its own. */
    setvbuf(file, NULL, _IONBF, 0);
    bool ok = fwrite(bytes.data, 1, bytes.length, file) == bytes.length || owned_failed(error, "write", path);
    return fclose(file) == 0 ? ok : ok && owned_failed(error, "write", path);
}

/* From "name, tab, size" to the tag. */
static GHashTable *parse_list(Pool *pool, char *text) {
    GHashTable *listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *line; (line = strsep(&text, "\n"));) {
        char *tab = strrchr(line, '\t');
        if (tab) {
            *tab = '\0';
            g_hash_table_insert(listed, line, pool_string(pool, tab + 1));
        }
    }
    return listed;
}

static const char *identity(Pool *pool, const char *name, uint64_t size) {
    return pool_printf(pool, "%s\t%" PRIu64, name, size);
}

static void classify(Pool *pool, OwnedFolder *folder, GHashTable *listed, const char *name) {
    const char *path = path_join(pool, folder->path, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    const char *tag =
        S_ISREG(status.st_mode) ? g_hash_table_lookup(listed, identity(pool, name, (uint64_t)status.st_size)) : NULL;
    if (tag) {
        strings_add(pool, &folder->names, name);
        strings_add(pool, &folder->tags, tag);
        uint64_t number = g_ascii_strtoull(name, NULL, 10);
        folder->next_number = MAX(folder->next_number, number + 1);
    } else if (!folder->other) {
        TextFiles below = {0};
        if (!S_ISDIR(status.st_mode) || !text_files_find(pool, path, &below, &(Error){0}))
            folder->other = path;
        else if (below.count > 0)
            folder->other = below.files[0].path;
    }
}

bool owned_read(Pool *pool, const char *path, OwnedFolder *out, Error *error) {
    *out = (OwnedFolder){.path = path};
    Strings names;
    if (!path_list(pool, path, &names, error))
        return false;
    g_autofree char *text = NULL;
    out->has_list = g_file_get_contents(path_join(pool, path, LIST_NAME), &text, NULL, NULL);
    g_autoptr(GHashTable) listed = parse_list(pool, text);
    for (size_t i = 0; i < names.count; i++)
        if (!path_name_is_hidden(names.items[i]))
            classify(pool, out, listed, names.items[i]);
    return true;
}

static bool refuse_unfinished(const char *folder, Error *error) {
    error_set(error, "an overwrite of %s is under way or was cut short, so it may hold both old and new rows", folder);
    return error_hint(error,
                      "Let it finish, or run it again. To read the files as they are, remove the lines '" UNFINISHED
                      "' from the folder's " LIST_NAME ".");
}

bool owned_find_inserted(Pool *pool, TextFiles list, bool *inserted, Error *error) {
    g_autofree char *folder = NULL;
    g_autofree char *text = NULL;
    g_autoptr(GHashTable) listed = NULL;
    for (size_t i = 0; i < list.count; i++) {
        g_autofree char *parent = g_path_get_dirname(list.files[i].path);
        if (g_strcmp0(parent, folder) != 0) {
            g_free(folder);
            folder = g_steal_pointer(&parent);
            g_clear_pointer(&listed, g_hash_table_unref);
            g_clear_pointer(&text, g_free);
            if (g_file_get_contents(path_join(pool, folder, LIST_NAME), &text, NULL, NULL))
                listed = parse_list(pool, text);
            if (listed && g_hash_table_contains(listed, UNFINISHED))
                return refuse_unfinished(folder, error);
        }
        g_autofree char *name = g_path_get_basename(list.files[i].path);
        inserted[i] =
            listed && g_strcmp0(g_hash_table_lookup(listed, identity(pool, name, list.files[i].size)), "") == 0;
    }
    return true;
}

int owned_lock(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return folder;
}

void owned_unlock(int lock) {
    if (lock >= 0)
        close(lock);
}

bool owned_check_alone(const OwnedFolder *folder, Error *error) {
    if (!folder->other)
        return true;
    error_set(error, "refusing to overwrite %s: it holds %s, which is not one of the files that skep wrote there",
              folder->path, folder->other);
    return error_hint(error, "skep never removes other people's files. Move them away, or write to another folder.");
}

static const char *final_name(Pool *pool, uint64_t number, const StagedFile *file) {
    return pool_printf(pool, "%06" PRIu64 "_%s", number, file->suffix);
}

/* Lists the files under the names that they get when they are numbered from `first`. */
static bool announce(Pool *pool, const OwnedFolder *folder, const StagedFile *files, size_t count, uint64_t first,
                     GString *lines, Error *error) {
    g_string_truncate(lines, 0);
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (stat(files[i].path, &status) != 0)
            return owned_failed(error, "find", files[i].path);
        g_string_append_printf(lines, "%s\t%s\n",
                               identity(pool, final_name(pool, first + i, &files[i]), (uint64_t)status.st_size),
                               files[i].tag);
    }
    const char *list = path_join(pool, folder->path, LIST_NAME);
    return count == 0 || (owned_append(list, (Text){lines->str, lines->len}, error) && disk_sync(list, error));
}

/* NFS knows no RENAME_NOREPLACE, and some other file systems no links. */
static bool move_beside(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if ((errno != EINVAL && errno != ENOSYS) || link(from, to) != 0)
        return false;
    unlink(from);
    return true;
}

bool owned_add(Pool *pool, OwnedFolder *folder, const StagedFile *files, size_t count, Error *error) {
    g_autoptr(GString) lines = g_string_new("");
    for (size_t i = 0; i < count;) {
        const char *to = path_join(pool, folder->path, final_name(pool, folder->next_number++, &files[i]));
        /* Checked first, so that the list does not claim a name which someone else's file has. */
        if (faccessat(AT_FDCWD, to, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
            continue;
        if (!announce(pool, folder, &files[i], 1, folder->next_number - 1, lines, error))
            return false;
        if (move_beside(files[i].path, to))
            i++;
        else if (errno != EEXIST)
            return owned_failed(error, "create", to);
    }
    return disk_sync(folder->path, error);
}

static bool rewrite_list(Pool *pool, const OwnedFolder *folder, const GString *lines, Error *error) {
    const char *list = path_join(pool, folder->path, LIST_NAME);
    if (lines->len == 0)
        return unlink(list) == 0 || errno == ENOENT || owned_failed(error, "remove", list);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(list, lines->str, (gssize)lines->len, &failure) ||
           error_set(error, "%s", failure->message);
}

/* A new file takes an old one's name in one step, so a result of one file is never seen half replaced. */
bool owned_replace(Pool *pool, OwnedFolder *folder, const StagedFile *files, size_t count, Error *error) {
    g_autoptr(GString) lines = g_string_new("");
    g_autoptr(GHashTable) old = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < folder->names.count; i++)
        g_hash_table_add(old, (void *)folder->names.items[i]);
    size_t steps = count + folder->names.count - (count > 0 && g_hash_table_contains(old, final_name(pool, 0, files)));
    if (!announce(pool, folder, files, count, 0, lines, error) ||
        (steps > 1 && !owned_append(path_join(pool, folder->path, LIST_NAME), text_of(UNFINISHED "\t\n"), error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = final_name(pool, i, &files[i]);
        const char *to = path_join(pool, folder->path, name);
        if (g_hash_table_remove(old, name) ? rename(files[i].path, to) != 0 : !move_beside(files[i].path, to))
            return owned_failed(error, "create", to);
    }
    for (size_t i = 0; i < folder->names.count; i++) {
        const char *path = path_join(pool, folder->path, folder->names.items[i]);
        if (g_hash_table_contains(old, folder->names.items[i]) && unlink(path) != 0 && errno != ENOENT)
            return owned_failed(error, "remove", path);
    }
    return disk_sync(folder->path, error) && rewrite_list(pool, folder, lines, error);
}
