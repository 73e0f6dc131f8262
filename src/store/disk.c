#include "store/disk.h"

#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

enum { FOLDER_ATTEMPTS = 20, FEW_SYNCS = 16, SYNCS_AT_ONCE = 64 };

bool disk_failed(Error *error, const char *action, const char *path) {
    int cause = errno;
    error_system(error, "cannot %s %s", action, path);
    if (cause == ENOSPC || cause == EDQUOT)
        error_hint(error, "Free some space and run the statement again; it has changed nothing.");
    else if (cause == EACCES || cause == EROFS)
        error_hint(error, "Check the folder's permissions, or choose another with --warehouse.");
    return false;
}

static int create(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
    return true;
}

static bool fill(int descriptor, const char *path, const void *bytes, size_t size, bool durable, Error *error) {
    bool ok = (descriptor >= 0 && write_all(descriptor, bytes, size) && (!durable || fsync(descriptor) == 0)) ||
              disk_failed(error, descriptor >= 0 ? "write" : "create", path);
    if (ok && !durable)
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    /* NFS reports a full disk only here. */
    if (descriptor >= 0 && close(descriptor) != 0 && ok)
        ok = disk_failed(error, "write", path);
    if (!ok)
        unlink(path);
    return ok;
}

bool disk_write(const char *path, const void *bytes, size_t size, bool durable, Error *error) {
    return fill(create(path), path, bytes, size, durable, error);
}

bool disk_write_with_folders(const char *path, const void *bytes, size_t size, Error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = create(path);
    for (int attempt = 0; descriptor < 0 && errno == ENOENT && attempt < FOLDER_ATTEMPTS; attempt++) {
        if (g_mkdir_with_parents(folder, 0777) != 0 && errno != ENOENT)
            return disk_failed(error, "create the folder", folder);
        descriptor = create(path);
    }
    return fill(descriptor, path, bytes, size, false, error);
}

/* EINVAL comes from file systems that have nothing to do for a folder. */
static bool is_synced(int cause) {
    return cause == 0 || cause == EINVAL;
}

bool disk_sync(const char *path, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && (fsync(descriptor) == 0 || is_synced(errno))) || disk_failed(error, "sync", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

static bool start_sync(struct aiocb *request, const char *path) {
    *request = (struct aiocb){.aio_fildes = open(path, O_RDONLY | O_CLOEXEC), .aio_sigevent.sigev_notify = SIGEV_NONE};
    if (request->aio_fildes >= 0 && aio_fsync(O_SYNC, request) == 0)
        return true;
    if (request->aio_fildes >= 0)
        close(request->aio_fildes);
    return false;
}

/* Gives 0 or an errno. */
static int await_sync(struct aiocb *request) {
    int cause;
    while ((cause = aio_error(request)) == EINPROGRESS)
        aio_suspend(&(const struct aiocb *){request}, 1, NULL);
    aio_return(request);
    close(request->aio_fildes);
    return cause;
}

/* A sync is nearly all waiting, and the kernel merges the flushes of those that wait together. */
bool disk_sync_all(const char *const *paths, size_t count, Error *error) {
    bool ok = true;
    for (size_t done = 0; ok && done < count;) {
        struct aiocb requests[SYNCS_AT_ONCE];
        size_t started = 0;
        while (count > FEW_SYNCS && started < MIN(count - done, SYNCS_AT_ONCE) &&
               start_sync(&requests[started], paths[done + started]))
            started++;
        if (started == 0)
            ok = disk_sync(paths[done++], error);
        for (size_t i = 0; i < started; i++, done++) {
            errno = await_sync(&requests[i]);
            ok = ok && (is_synced(errno) || disk_failed(error, "sync", paths[done]));
        }
    }
    return ok;
}

bool disk_read(int descriptor, const char *path, uint64_t offset, void *bytes, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return error_set(error, "cannot read %s: it has been cut off", path);
        if (count < 0 && errno != EINTR)
            return disk_failed(error, "read", path);
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool disk_remove(const char *root, const char *path) {
    g_autofree char *whole = g_strconcat(root, "/", path, NULL);
    if (unlink(whole) != 0)
        return errno == ENOENT;
    for (char *slash; (slash = strrchr(whole + strlen(root) + 1, '/'));) {
        *slash = '\0';
        if (rmdir(whole) != 0 && errno != ENOENT)
            break;
    }
    return true;
}
