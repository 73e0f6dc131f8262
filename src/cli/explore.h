/* `skep explore`: rank 0 serves the overview page, and all ranks profile the rows that its filters leave. */
#pragma once

#include "cli/status.h"
#include "cli/target.h"

/* Collective. Serves until Ctrl-C, and reports its own errors. It replaces the session's handler. */
Status explore_serve(Skep *skep, const Target *target, uint16_t port);
