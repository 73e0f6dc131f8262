/* Runs scripts. Rank 0 alone holds the text: it cuts off each statement, replaces its variables and sends it to the
 * others. All of this is collective, and only rank 0's strings are read. */
#pragma once

#include "session/diagnostic.h"
#include "session/session.h"

Script *script_create(Skep *skep, const char *sql, const char *name);
Script *script_read(Skep *skep, const char *path, Error *error);

/* Runs the statements until one fails or quits, and destroys the script. A failure is left for skep_error(). */
bool script_run(Skep *skep, Script *script);

/* Leaves an error that all ranks have for skep_error(). Returns false. */
bool script_fail(Skep *skep, const Error *error, Place place);
