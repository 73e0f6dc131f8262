/* Going on where an earlier attempt at the same run stopped.
 *
 * The statements of a named run are numbered through all its scripts, and each commit records its number and a hash of
 * every statement so far. So the run's last commit, the mark, says how far it got, and vouches for the way there.
 * Up to the mark, a later attempt repeats only what lives in the session: settings and temporary tables. */
#pragma once

#include "session/task.h"

/* Local. Belongs to the pool. */
Resume *resume_create(Pool *pool, const char *name);

/* Local. Counts the next statement, whose variables have been replaced. The result belongs to `pool`. */
Provenance resume_next(Resume *resume, Pool *pool, Text statement);

/* Runs and commits the task's statement, replays it or skips it. */
bool resume_run(Task *task, StatementRunner *runner, Error *error);

/* Local. Fails if the statements so far fall short of the mark. */
bool resume_check_end(const Resume *resume, Error *error);
