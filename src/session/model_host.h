/* What the model statements and the ML.* functions share. What is returned lasts as long as the task. */
#pragma once

#include "learn/host.h"
#include "learn/model.h"
#include "session/task.h"

/* Local. The engine as src/learn sees it. */
const Host *model_host(Task *task);

/* Local. */
const Feed *model_feed(Task *task, const Plan *plan);

/* An error has the name's position, and suggests a near name. */
const Table *model_lookup(Task *task, const AstName *name, Error *error);

/* Every rank reads the whole model. */
const Model *model_load(Task *task, const Table *table, Error *error);
