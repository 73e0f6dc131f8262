/* What the statements that create a table, a view or a model share. */
#pragma once

#include "session/task.h"

/* What has the statement's new name already, or NULL. A temporary table may hide a lasting one. */
bool create_find_holder(Task *task, const Table **holder, Error *error);

/* Local. Sets the error, and returns false. */
bool create_refuse_taken_name(Task *task, const Table *holder, Error *error);
