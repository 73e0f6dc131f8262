/* ML.PREDICT and its like, as relations. */
#pragma once

#include "learn/calls.h"
#include "session/task.h"

/* Loads the model and checks the arguments. The relation lasts as long as the task. */
const Relation *model_calls_bind(Task *task, const ModelFunction *function, const TableArgument *arguments,
                                 size_t count, Error *error);
