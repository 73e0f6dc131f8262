/* Gives back the space of files that neither the newest version nor a lease needs. It removes only what the log names
 * as garbage and what bears the id of a revoked lease, and it leaves what it cannot remove for a later job. */
#pragma once

#include "store/lease.h"
#include "store/state.h"

/* Local. `own` is held by this process, and pins its snapshot only if `is_reading`. Gives a version up to which all of
 * the state's garbage is gone, or 0. */
uint64_t collector_run(const char *warehouse, const State *state, const Lease *own, bool is_reading);

/* The name of a lease's data file. `serial` tells a rank's files apart. The caller frees it. */
char *collector_file_name(const Lease *lease, size_t rank, uint64_t serial);
