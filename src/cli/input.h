/* Statements from standard input, as they arrive: from a person at the prompt, or from a pipe. On rank 0 only. */
#pragma once

#include "base/error.h"

#include <skep/skep.h>

typedef struct Input Input;

Input *input_open(Skep *skep, bool is_interactive);
void input_close(Input *input);

/* Waits for one or more whole statements, which last until the next call. Sets `*sql` to NULL at the end. Text from a
 * pipe starts with enough line ends to keep its line numbers. */
bool input_read(Input *input, const char **sql, Error *error);
