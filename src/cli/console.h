/* What the user sees of a session: results through a printer, and on standard error the timings, the progress and the
 * notices. It exists on rank 0 only. */
#pragma once

#include "cli/options.h"

typedef struct Console Console;

/* Becomes the session's handler. Borrows both arguments. */
Console *console_open(Skep *skep, const Options *options, bool is_interactive, Error *error);
/* Completes the output. Call it only if the run succeeded. */
bool console_commit(Console *console, Error *error);
void console_close(Console *console);
