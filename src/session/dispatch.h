/* From a statement's syntax to the function that runs it. */
#pragma once

#include "session/task.h"

/* Collective. Runs and commits the statement, and starts over if another job's commit got in its way. */
bool dispatch_run(Skep *skep, const AstStatement *syntax, Provenance provenance, Error *error);
