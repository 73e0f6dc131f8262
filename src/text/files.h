/* The files behind a path. */
#pragma once

#include "column/value.h"
#include "partition/runtime.h"

#include <sys/stat.h>

typedef struct TextFile {
    const char *path;
    uint64_t size;          /* nothing past it is read, even if the file has grown since */
    uint64_t start;         /* 0, or the offset of the first record to read; for gzip, in the unpacked bytes */
    const Value *constants; /* the values of the scan's last `constant_width` columns */
    int64_t modified;       /* as text_file_time() gave it along with the size */
} TextFile;

/* Nanoseconds since 1970. */
static inline int64_t text_file_time(const struct stat *status) {
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec);
}

/* The first byte on disk that counts as work to share out. A gzip file's `start` may lie beyond its size. */
static inline uint64_t text_file_origin(const TextFile *file) {
    return file->start < file->size ? file->start : 0;
}

static inline uint64_t text_file_weight(const TextFile *file) {
    return file->size - text_file_origin(file);
}

typedef struct TextFiles {
    size_t count;
    TextFile *files;
} TextFiles;

/* Local. Appends to `list`, which starts zeroed, the file at `path`, the files in and below that folder, or those that
 * the glob matches, sorted by name. In folders and wildcards, names that start with `_` or `.` are passed over.
 * A path that is missing, or a glob with no match, is an error; an empty folder is not. */
bool text_files_find(Pool *pool, const char *path, TextFiles *list, Error *error);

/* Collective. Rank 0 does text_files_find() for each of `count` paths, and every rank gets `lists[i]` for `paths[i]`.
 */
bool text_files_list(const Runtime *runtime, Pool *pool, const char *const *paths, size_t count, TextFiles *lists,
                     Error *error);

/* Local. Where share number `share` of `count` equal ones starts in the files' bytes, taken as one sequence. */
uint64_t text_files_cut(TextFiles list, size_t share, size_t count);

/* Collective. A rough number of rows, from the sizes and the start of the largest file. The same on every rank. */
double text_files_estimate_rows(const Runtime *runtime, TextFiles list);
