/* -n: the program starts itself again under the local mpirun.
 *
 * mpirun would hide whether the output is a terminal, lose its write errors, and die of Ctrl-C. So it runs in a session
 * of its own, and the first process stays behind as the parent. Rank 0 calls the parent on a private socket. It
 * is handed the real standard streams, is passed the terminal's signals, and answers with the exit status. */
#pragma once

#include "cli/status.h"

/* Takes -n and its value out of the arguments. `*ranks` is 1 without it. */
bool launch_take_ranks(char **arguments, size_t *ranks, Error *error);

/* In the parent: runs the arguments on that many ranks. */
Status launch_run(char **arguments, size_t ranks);

/* In any process, before all else. Gives the connection to the parent, or -1 if this is not its rank 0. */
int launch_join(void);

/* Whether this process is one of the ranks of -n. */
bool launch_is_own(void);

/* Returns the code that the process should exit with. */
int launch_leave(int connection, Status status);
