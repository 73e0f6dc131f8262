/* A lease tells other jobs which files a running statement needs. It is the folder
 *
 *     _skep/leases/ID-SNAPSHOT-HOST-PROCESS
 *
 * Files that were live at version SNAPSHOT or later stay while it does, and so do new files whose names start with ID.
 * The holder stages its log entry inside. So whoever revokes the lease, by renaming the folder, has also made it
 * impossible for the holder to commit. No lock is involved. All calls are local. */
#pragma once

#include "base/error.h"
#include "base/pool.h"

#include <stdint.h>

/* The snapshot of a lease that pins no version. It holds a job's temporary tables. */
#define LEASE_NO_SNAPSHOT UINT64_MAX

#define LEASE_STAGED_ENTRY "entry"

/* Holds no pointers, so that ranks can send it as bytes. */
typedef struct Lease {
    uint64_t id; /* random, and never 0 */
    uint64_t snapshot;
    uint64_t host; /* the same for processes that can see each other's ids; 0 if unknown */
    uint64_t process;
    bool is_revoked;
} Lease;

/* A new lease for this process. It is not on disk yet. */
Lease lease_make(uint64_t snapshot);

/* Where the lease is, relative to the warehouse; or the file `name` in it, if that is not NULL. The caller frees it. */
char *lease_relative_path(const Lease *lease, const char *name);
char *lease_path(const char *warehouse, const Lease *lease, const char *name);

/* Fails if the warehouse does not exist. */
bool lease_take(const char *warehouse, const Lease *lease, Error *error);
/* Any rank may call it. Fails if the lease has been revoked. */
bool lease_renew(const char *warehouse, const Lease *lease, Error *error);
/* Removes the folder and what it holds. */
void lease_remove(const char *warehouse, const Lease *lease);

/* Says that files outside the lease's folder may bear its id. */
bool lease_mark_writer(const char *warehouse, const Lease *lease, Error *error);
bool lease_is_writer(const char *warehouse, const Lease *lease);

/* Lists all leases, having revoked those whose holder has died or has not renewed them for long. `own` is a lease that
 * this process holds, by which it reads the file system's clock. Fails if the list may be incomplete. */
bool lease_survey(const char *warehouse, const Lease *own, Pool *pool, Lease **leases, size_t *count);
