/* Plans a task's queries, telling the planner what the names and paths in them stand for. */
#pragma once

#include "session/task.h"

/* As plan_insert(), or as plan_query() if `target` is NULL. */
const Plan *resolver_plan(Task *task, const AstQuery *query, const InsertTarget *target, Error *error);

/* Local. From now on, a table, or a path at one place in a syntax tree, is resolved only once in this task. */
void resolver_remember(Task *task);
