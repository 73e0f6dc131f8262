#include "store/lease.h"

#include "base/hash.h"
#include "store/disk.h"
#include "store/log.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEASES LOG_HOME "/leases"
#define REVOKED ".revoked"
#define WRITER_MARK "writer"

/* A lease is renewed as files are read and written, and one stage of a query can go for long without either.
 * The longer time is for a holder that seems to be alive, and for temporary tables, which wait on a person. */
enum { EXPIRY_SECONDS = 6 * 3600, LONG_EXPIRY_SECONDS = 7 * 24 * 3600 };

/* Process ids mean the same within one boot of a kernel and one namespace. */
static uint64_t this_host(void) {
    g_autofree char *boot = NULL;
    struct stat space;
    if (!g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL) ||
        stat("/proc/self/ns/pid", &space) != 0)
        return 0;
    return hash_combine(hash_bytes(boot, strlen(boot)), hash_combine(space.st_ino, g_str_hash(g_get_host_name())));
}

Lease lease_make(uint64_t snapshot) {
    Lease lease = {.snapshot = snapshot, .host = this_host(), .process = (uint64_t)getpid()};
    if (getentropy(&lease.id, sizeof lease.id) != 0)
        lease.id = (uint64_t)g_random_int() << 32 | g_random_int();
    lease.id += lease.id == 0;
    return lease;
}

char *lease_relative_path(const Lease *lease, const char *name) {
    return g_strdup_printf(LEASES "/%016" PRIx64 "-%" PRIu64 "-%016" PRIx64 "-%" PRIu64 "%s%s%s", lease->id,
                           lease->snapshot, lease->host, lease->process, lease->is_revoked ? REVOKED : "",
                           name ? "/" : "", name ? name : "");
}

char *lease_path(const char *warehouse, const Lease *lease, const char *name) {
    g_autofree char *relative = lease_relative_path(lease, name);
    return g_strconcat(warehouse, "/", relative, NULL);
}

static bool parse_name(const char *name, Lease *lease) {
    uint64_t *fields[] = {&lease->id, &lease->snapshot, &lease->host, &lease->process};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        char *end;
        if ((i > 0 && *name++ != '-') || !g_ascii_isxdigit(*name))
            return false;
        *fields[i] = g_ascii_strtoull(name, &end, i % 2 ? 10 : 16);
        name = end;
    }
    lease->is_revoked = strcmp(name, REVOKED) == 0;
    return lease->is_revoked || *name == '\0';
}

static bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool lease_take(const char *warehouse, const Lease *lease, Error *error) {
    g_autofree char *path = lease_path(warehouse, lease, NULL);
    g_autofree char *leases = g_path_get_dirname(path);
    return make_folder(path) || (errno == ENOENT && make_folder(leases) && make_folder(path)) ||
           disk_failed(error, "write to the warehouse", warehouse);
}

bool lease_renew(const char *warehouse, const Lease *lease, Error *error) {
    g_autofree char *path = lease_path(warehouse, lease, NULL);
    if (utimensat(AT_FDCWD, path, NULL, 0) == 0)
        return true;
    if (errno != ENOENT)
        return disk_failed(error, "renew the lease", path);
    error_set(error, "the lease %s has run out, or this rank cannot see it", path);
    return error_hint(error, "Run the job again, with the warehouse on a file system that all nodes share.");
}

void lease_remove(const char *warehouse, const Lease *lease) {
    g_autofree char *path = lease_path(warehouse, lease, NULL);
    DIR *folder = rmdir(path) == 0 ? NULL : opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

bool lease_mark_writer(const char *warehouse, const Lease *lease, Error *error) {
    g_autofree char *path = lease_path(warehouse, lease, WRITER_MARK);
    return lease_is_writer(warehouse, lease) || disk_write(path, "", 0, false, error);
}

bool lease_is_writer(const char *warehouse, const Lease *lease) {
    g_autofree char *path = lease_path(warehouse, lease, WRITER_MARK);
    return access(path, F_OK) == 0;
}

static bool renewed_at(const char *warehouse, const Lease *lease, time_t *when) {
    g_autofree char *path = lease_path(warehouse, lease, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *when = status.st_mtime;
    return true;
}

/* A killed process stays a zombie until it is waited for, which in a container may be never. */
static bool is_dead(uint64_t process) {
    if (kill((pid_t)process, 0) != 0 && errno == ESRCH)
        return true;
    g_autofree char *path = g_strdup_printf("/proc/%" PRIu64 "/status", process);
    g_autofree char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) && strstr(status, "\nState:\tZ");
}

/* The time of `own` may be behind, which errs towards keeping a lease. */
static bool has_lapsed(const char *warehouse, const Lease *lease, const Lease *own) {
    bool is_near = own->host != 0 && lease->host == own->host;
    if (is_near && is_dead(lease->process))
        return true;
    time_t then;
    time_t now;
    return renewed_at(warehouse, lease, &then) && renewed_at(warehouse, own, &now) &&
           now - then > (is_near || lease->snapshot == LEASE_NO_SNAPSHOT ? LONG_EXPIRY_SECONDS : EXPIRY_SECONDS);
}

static void revoke_lease(const char *warehouse, Lease *lease) {
    g_autofree char *path = lease_path(warehouse, lease, NULL);
    g_autofree char *revoked = g_strconcat(path, REVOKED, NULL);
    lease->is_revoked = rename(path, revoked) == 0;
}

bool lease_survey(const char *warehouse, const Lease *own, Pool *pool, Lease **leases, size_t *count) {
    *leases = NULL;
    *count = 0;
    DIR *folder = opendir(pool_printf(pool, "%s/" LEASES, warehouse));
    if (!folder)
        return false;
    const struct dirent *entry;
    for (errno = 0; (entry = readdir(folder)); errno = 0) {
        Lease lease;
        if (parse_name(entry->d_name, &lease))
            pool_append(pool, *leases, *count, lease);
    }
    bool is_whole = errno == 0;
    closedir(folder);
    for (Lease *lease = *leases; lease < *leases + *count; lease++)
        if (!lease->is_revoked && lease->id != own->id && has_lapsed(warehouse, lease, own))
            revoke_lease(warehouse, lease);
    return is_whole;
}
