/* Runs plans. The functions are collective: on failure every rank fails with the same error. */
#pragma once

#include "partition/runtime.h"
#include "plan/plan.h"

/* Pushes the result into each rank's own `sink`, leaving rows on the rank that made them. */
bool exec_run(Runtime *runtime, const Environment *environment, const Plan *plan, Sink *sink, Error *error);

/* Streams the whole result, in order, into rank 0's `sink`, whose end_stage() is not called. Others may pass NULL. */
bool exec_run_to_root(Runtime *runtime, const Environment *environment, const Plan *plan, Sink *sink, Error *error);

/* Runs the plan, drops its rows, and returns the lines of EXPLAIN ANALYZE, or NULL. */
const char *exec_analyze(Runtime *runtime, const Environment *environment, const Plan *plan, Pool *pool, Error *error);
