/* `skep generate`: seeded sample data in the shapes of four public data sets. */
#pragma once

#include "comm/comm.h"

/* Collective. `arguments` is the command line from the word "generate" on, and ends with NULL. Rank 0 prints the help
 * and the progress. Returns the exit status: 0; or, with `error` set for the caller to print, 2 for a wrong command
 * line and 1 for any other failure. */
int generate_command(Comm *comm, char *const *arguments, Error *error);
