/* What the store's own files know of a catalog. */
#pragma once

#include "store/lease.h"
#include "store/state.h"

typedef struct HeldLease {
    Lease lease;     /* the same on every rank; its id is 0 if there is none */
    bool is_on_disk; /* a reader does without where the warehouse is missing or read-only */
} HeldLease;

struct Catalog {
    Runtime *runtime;
    char *folder;
    State *lasting;
    State *temporary;
    HeldLease statement;
    HeldLease session; /* holds the files of temporary tables */
    int64_t renewed;   /* when this rank last renewed them, by the monotonic clock */
    bool is_shared;    /* every rank has seen a lease of this job */
    uint64_t id_count;
    uint64_t file_count; /* on this rank */
    /* On rank 0: the cost of reading the last checkpoint, and that of the entries since. Both count bytes. */
    uint64_t checkpoint_cost;
    uint64_t entries_cost;
};

static inline bool catalog_is_root(const Catalog *catalog) {
    return comm_rank(catalog->runtime->comm) == 0;
}

/* Collective. Reads the entries that others have committed. */
bool catalog_catch_up(Catalog *catalog, Error *error);

/* Collective. Applies rank 0's `records`, which are sealed entries unless they are for the temporary tables. */
bool catalog_apply(Catalog *catalog, State *state, const GString *records, Error *error);

/* Collective. Makes the warehouse if need be, and sees that the lease which new files go under is on disk. */
bool catalog_prepare_to_write(Catalog *catalog, bool is_temporary, Error *error);

/* Local and cheap. To be called now and then while files are in use. */
void catalog_renew(Catalog *catalog);

/* Local, on rank 0, after a commit. Writes a checkpoint if one is due. */
void catalog_checkpoint(Catalog *catalog);

/* Local. An id for a table or a loaded file. Ranks that make the same calls get the same ids. */
uint64_t catalog_new_id(Catalog *catalog);
