/* From the paths that scripts give to absolute paths on this file system. All is local. */
#pragma once

#include "session/task.h"

typedef enum PathKind {
    PATH_SHARED, /* where Hive would look in HDFS: an absolute path lies under --fs-root */
    PATH_LOCAL,
} PathKind;

/* A relative path starts from rank 0's working folder. An error gets `position`. */
const char *path_resolve(const Task *task, const char *written, PathKind kind, size_t position, Error *error);

/* Whether `path` is `folder` or lies below it, once symbolic links are followed. Looks at the file system. */
bool path_is_inside(const char *path, const char *folder);

/* The names in a folder, sorted, without `.` and `..`. A missing folder has none. */
bool path_list(Pool *pool, const char *folder, Strings *names, Error *error);

static inline const char *path_join(Pool *pool, const char *folder, const char *name) {
    return pool_adopt(pool, g_build_filename(folder, name, NULL), g_free);
}

/* Such names are no part of a folder's data. */
static inline bool path_name_is_hidden(const char *name) {
    return name[0] == '_' || name[0] == '.';
}
