/* Writes a sample file from all ranks at once. */
#pragma once

#include "comm/comm.h"
#include "generate/dataset.h"

/* Local. Fails if something is at `path` already. Sample files bear the real files' names, so none is replaced. */
bool output_check_free(const char *path, Error *error);

/* Collective. The file appears at `path` whole or not at all, and its bytes do not depend on the number of ranks.
 * `shuffle`, unless NULL, names a random order for the units. */
bool output_write(Comm *comm, const SampleFile *file, const char *path, const Chance *shuffle, uint64_t *bytes,
                  Error *error);
