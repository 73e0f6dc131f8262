#include "session/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

/* What follows "scheme:" and the host, if there is one. NULL if the path has another scheme, or none. */
static const char *after_scheme(const char *written, const char *scheme) {
    size_t length = strlen(scheme);
    if (g_ascii_strncasecmp(written, scheme, length) != 0 || !g_str_has_prefix(written + length, ":/"))
        return NULL;
    const char *rest = written + length + 1;
    return rest[1] == '/' ? rest + 2 + strcspn(rest + 2, "/") : rest;
}

static const char *canonical(const Task *task, const char *path) {
    return pool_adopt(task->pool, g_canonicalize_filename(*path ? path : "/", task->skep->working_folder), g_free);
}

/* `..` is settled first, so that it cannot lead out of the root. */
static const char *under_root(const Task *task, const char *path) {
    return canonical(task, path_join(task->pool, task->skep->fs_root, canonical(task, path)));
}

static bool check_path(const Task *task, const char *written, Error *error) {
    if (!*written)
        return error_set(error, "the path is empty");
    if (strstr(written, "${") && settings_is(task->skep->settings, SETTING_SUBSTITUTE, "true"))
        return error_set(error, "the path %s holds a variable with no value", written);
    if (after_scheme(written, "hdfs") && !task->skep->fs_root) {
        error_set(error, "skep does not connect to HDFS, so it cannot reach %s", written);
        return error_hint(error, "Copy the data to a folder DIR, and pass --fs-root DIR to find HDFS paths under it.");
    }
    g_autofree char *scheme = g_uri_parse_scheme(written);
    if (!scheme || !g_str_has_prefix(written + strlen(scheme), "://") || strcmp(scheme, "hdfs") == 0)
        return true;
    if (strcmp(scheme, "file") != 0) {
        error_set(error, "skep cannot reach %s:// paths", scheme);
        return error_hint(error, "Copy the data to a file system that every rank sees.");
    }
    const char *host = written + strlen("file://");
    if (*host == '/' || g_str_has_prefix(host, "localhost/"))
        return true;
    error_set(error, "%s names a host", written);
    return error_hint(error, "An absolute path has three slashes after file:, and a relative one needs no file:.");
}

const char *path_resolve(const Task *task, const char *written, PathKind kind, size_t position, Error *error) {
    if (!check_path(task, written, error)) {
        error_at(error, position);
        return NULL;
    }
    const char *rest;
    if ((rest = after_scheme(written, "file")))
        return canonical(task, rest);
    if ((rest = after_scheme(written, "hdfs")))
        return under_root(task, rest);
    if (kind == PATH_SHARED && task->skep->fs_root && written[0] == '/')
        return under_root(task, written);
    return canonical(task, written);
}

bool path_is_inside(const char *path, const char *folder) {
    char *real_path = realpath(path, NULL), *real_folder = realpath(folder, NULL);
    size_t length = real_folder ? strlen(real_folder) : 0;
    bool is_inside = real_path && real_folder && strncmp(real_path, real_folder, length) == 0 &&
                     (real_path[length] == '\0' || real_path[length] == '/');
    free(real_path);
    free(real_folder);
    return is_inside;
}

bool path_list(Pool *pool, const char *folder, Strings *names, Error *error) {
    *names = (Strings){0};
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || error_system(error, "cannot list %s", folder);
    for (const struct dirent *entry; (errno = 0, entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            strings_add(pool, names, pool_string(pool, entry->d_name));
    bool ok = errno == 0 || error_system(error, "cannot list %s", folder);
    closedir(listing);
    strings_sort(*names);
    return ok;
}
