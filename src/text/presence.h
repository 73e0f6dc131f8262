/* Whether the ranks see the files that rank 0 listed. */
#pragma once

#include "text/files.h"

/* Collective. Each rank looks at the files that reach into its share of the list, which are those that it would scan.
 * Fails if it cannot open one that rank 0 can, or finds another size or time. */
bool presence_check(const Runtime *runtime, TextFiles list, Error *error);
