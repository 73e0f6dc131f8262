/* Ctrl-C. The first cancels the running statement; a third, if the statement has not stopped, ends the process. */
#pragma once

#include <skep/skep.h>

/* With NULL, Ctrl-C ends the process again. A blocked read fails with EINTR. */
void interrupt_watch(Skep *skep);

/* Whether there was one since the last call. */
bool interrupt_take(void);
