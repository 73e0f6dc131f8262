/* Ctrl-C and SIGTERM. The first cancels the running statement; a third, if it has not stopped, ends the process. */
#pragma once

#include <skep/skep.h>

/* With NULL, Ctrl-C ends the process again. A blocked read fails with EINTR. */
void interrupt_watch(Skep *skep);

/* Collective, while watching, for ranks that are all on one machine. Makes rank 0 pass each cancel on at once, where
 * the others would learn of it only at the end of their stage. */
void interrupt_relay(Skep *skep);

/* Treats SIGTERM as Ctrl-C from now on. It is not for a prompt, which outlives Ctrl-C. */
void interrupt_watch_termination(void);
bool interrupt_was_termination(void);

/* Whether there was one since the last call. */
bool interrupt_take(void);
