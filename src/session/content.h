/* Tells files apart by what they hold, whatever their names, and whether or not they are gzipped.
 *
 * The hash of some bytes is the sum of the XXH3 hashes of their blocks, each seeded by its offset. So the ranks can
 * share a large file, and one reading gives the hashes of many of its beginnings. The hashes are stored with the
 * tables, and must not change. */
#pragma once

#include "session/task.h"
#include "text/files.h"

typedef struct FileStatus {
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    uint64_t inode;
} FileStatus;

/* The first `size` bytes of a file's content. */
typedef struct Beginning {
    uint64_t size;
    const char *hash;
} Beginning;

typedef struct Beginnings {
    size_t count;
    Beginning *items; /* by ascending size */
} Beginnings;

typedef struct Content {
    const char *path;
    FileStatus status; /* nothing past this size is read, even if the file grows */
    Beginning whole;
    Beginnings heads; /* one for each power of two up to the whole size */
} Content;

typedef struct Contents {
    size_t count;
    Content **items;
} Contents;

/* Appends the files behind a resolved path to `out`, with their status. */
bool contents_list(Task *task, const char *path, Contents *out, Error *error);

/* Sets `whole` and `heads` of each. */
bool contents_hash(Task *task, Contents files, Error *error);

/* Hashes the beginnings that `wanted[i]` asks of the i-th file. One that is longer than the file shrinks to fit. */
bool contents_hash_beginnings(Task *task, Contents files, Beginnings *wanted, Error *error);

/* Local. The hash of the longest head, which covers more than half of the content. A file that begins with this
 * content has the same one among its heads. */
static inline const char *content_head(const Content *content) {
    return content->heads.count > 0 ? content->heads.items[content->heads.count - 1].hash : "";
}

/* Where the line starts that follows the first `size` bytes, or 0 if those end in the middle of a line. */
bool content_next_line(Task *task, const Content *content, uint64_t size, uint64_t *start, Error *error);

/* Fails with ERROR_CONFLICT if one of the files has been replaced or cut short since it was listed. */
bool contents_check_unmoved(Task *task, Contents files, Error *error);
