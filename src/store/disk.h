/* The store's dealings with the file system. All are local, and errors name the path. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Creates a file, under a name that no one else uses, in a folder that exists. If `durable`, returns once the bytes are
 * on disk. Otherwise they are only started on their way. On failure nothing is left. */
bool disk_write(const char *path, const void *bytes, size_t size, bool durable, Error *error);

/* The same, not durable, making the missing folders on the way. Copes with others who remove empty folders. */
bool disk_write_with_folders(const char *path, const void *bytes, size_t size, Error *error);

/* Waits until a file's bytes, or a folder's names, are on disk. */
bool disk_sync(const char *path, Error *error);
bool disk_sync_all(const char *const *paths, size_t count, Error *error);

/* Reads exactly `size` bytes. `path` is for the message. */
bool disk_read(int descriptor, const char *path, uint64_t offset, void *bytes, size_t size, Error *error);

/* Removes `root`/`path`, and then the folders between them that are left empty. True if the file is gone. */
bool disk_remove(const char *root, const char *path);

/* Sets the error from errno as "cannot `action` `path`", with the way out where there is a usual one. Returns false. */
bool disk_failed(Error *error, const char *action, const char *path);
