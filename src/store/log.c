#include "store/log.h"

#include "base/hash.h"
#include "store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEAL_START "skep\t1\n"
#define HEAD_START SEAL_START "head\t"
#define SEAL_END "end\t%016" PRIx64 "\n"
enum { SEAL_END_BYTES = 21 };

static char *home_path(const char *warehouse, const char *name) {
    return g_strconcat(warehouse, "/" LOG_HOME "/", name, NULL);
}

static char *entry_path(const char *warehouse, uint64_t version) {
    return g_strdup_printf("%s/" LOG_HOME "/log/%012" PRIu64, warehouse, version);
}

bool log_create(const char *warehouse, Error *error) {
    g_autofree char *log = home_path(warehouse, "log");
    g_autofree char *first = entry_path(warehouse, 1);
    if (access(first, F_OK) == 0)
        return true;
    if (g_mkdir_with_parents(log, 0777) != 0)
        return disk_failed(error, "create the warehouse", warehouse);
    g_autofree char *home = home_path(warehouse, "");
    g_autofree char *parent = g_strconcat(warehouse, "/..", NULL);
    return disk_sync(home, error) && disk_sync(warehouse, error) &&
           (access(parent, R_OK) != 0 || disk_sync(parent, error));
}

void log_seal(GString *records) {
    g_string_prepend(records, SEAL_START);
    g_string_append_printf(records, SEAL_END, hash_bytes(records->str, records->len));
}

static bool check_seal(const char *path, const char *text, size_t size, Error *error) {
    size_t body = size > SEAL_END_BYTES ? size - SEAL_END_BYTES : 0;
    char expected[SEAL_END_BYTES + 1];
    snprintf(expected, sizeof expected, SEAL_END, hash_bytes(text, body));
    if (body == 0 || memcmp(text + body, expected, SEAL_END_BYTES) != 0) {
        error_set(error, "%s is damaged: its checksum does not match", path);
        return error_hint(error, "Restore it from a backup.");
    }
    if (g_str_has_prefix(text, SEAL_START))
        return true;
    error_set(error, "%s is in a newer format than this skep reads", path);
    return error_hint(error, "Upgrade skep.");
}

/* A missing file is no failure, and adds nothing. */
static bool append_sealed(const char *path, GString *out, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT || disk_failed(error, "read", path);
    size_t start = out->len;
    struct stat status;
    bool ok = fstat(descriptor, &status) == 0 || disk_failed(error, "read", path);
    if (ok) {
        size_t size = (size_t)status.st_size;
        g_string_set_size(out, start + size);
        ok = disk_read(descriptor, path, 0, out->str + start, size, error) &&
             check_seal(path, out->str + start, size, error);
    }
    close(descriptor);
    if (!ok)
        g_string_truncate(out, start);
    return ok;
}

/* The head is overwritten in place and not synced, so a torn one is expected now and then. */
uint64_t log_head(const char *warehouse) {
    g_autofree char *path = home_path(warehouse, "head");
    g_autoptr(GString) text = g_string_new(NULL);
    Error ignored;
    append_sealed(path, text, &ignored);
    return g_str_has_prefix(text->str, HEAD_START) ? g_ascii_strtoull(text->str + strlen(HEAD_START), NULL, 10) : 0;
}

bool log_read_checkpoint(const char *warehouse, GString *out, Error *error) {
    g_autofree char *path = home_path(warehouse, "checkpoint");
    return append_sealed(path, out, error);
}

static bool entry_exists(const char *warehouse, uint64_t version) {
    g_autofree char *path = entry_path(warehouse, version);
    return access(path, F_OK) == 0;
}

/* Opening a folder makes an NFS client forget which names it has found missing there. */
static void revalidate(const char *warehouse) {
    g_autofree char *log = home_path(warehouse, "log");
    int descriptor = open(log, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        close(descriptor);
}

bool log_read(const char *warehouse, uint64_t version, GString *out, Error *error) {
    uint64_t known = log_head(warehouse);
    revalidate(warehouse);
    for (uint64_t next = version + 1;;) {
        g_autofree char *path = entry_path(warehouse, next);
        size_t before = out->len;
        if (!append_sealed(path, out, error))
            return false;
        if (out->len > before) {
            next++;
        } else if (next <= known) {
            error_set(error, "%s is missing from the warehouse's log", path);
            return error_hint(error, "Restore it from a backup.");
        } else if (entry_exists(warehouse, next + 1)) {
            known = next + 1;
            revalidate(warehouse);
        } else {
            return true;
        }
    }
}

Publication log_publish(const char *warehouse, uint64_t version, const char *staged, const GString *entry,
                        Error *error) {
    g_autofree char *path = entry_path(warehouse, version);
    if (version > 1 && !entry_exists(warehouse, version - 1)) {
        error_set(error, "the log of %s has lost entries while this job was running", warehouse);
        return LOG_FAILED;
    }
    if (link(staged, path) == 0)
        return LOG_PUBLISHED;
    /* NFS can report the failure of a link that it has made, so the entry itself decides. */
    int cause = errno;
    g_autoptr(GString) found = g_string_new(NULL);
    revalidate(warehouse);
    if (!append_sealed(path, found, error))
        return LOG_UNCERTAIN;
    if (found->len > 0)
        return g_string_equal(found, entry) ? LOG_PUBLISHED : LOG_TAKEN;
    errno = cause;
    disk_failed(error, "commit", path);
    if (cause == EPERM || cause == EOPNOTSUPP)
        error_hint(error, "A warehouse needs a file system with hard links.");
    return cause == EEXIST ? LOG_UNCERTAIN : LOG_FAILED;
}

bool log_settle(const char *warehouse, uint64_t version, Error *error) {
    g_autofree char *log = home_path(warehouse, "log");
    if (!disk_sync(log, error))
        return false;
    g_autofree char *path = home_path(warehouse, "head");
    g_autoptr(GString) head = g_string_new(NULL);
    g_string_printf(head, "head\t%020" PRIu64 "\n", version);
    log_seal(head);
    /* An old or torn head only weakens a check, so a failure here is of no account. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
        UNUSED ssize_t written = write(descriptor, head->str, head->len);
        close(descriptor);
    }
    return true;
}

bool log_write_checkpoint(const char *warehouse, const char *staged, const GString *sealed, Error *error) {
    g_autofree char *path = home_path(warehouse, "checkpoint");
    return disk_write(staged, sealed->str, sealed->len, true, error) &&
           (rename(staged, path) == 0 || disk_failed(error, "replace", path));
}
