/* Reads lines from the terminal. With libedit they can be edited, recalled and completed. */
#pragma once

#include <skep/skep.h>

typedef struct Editor Editor;

/* Completes the names that `skep` knows. */
Editor *editor_open(Skep *skep);
void editor_close(Editor *editor);

/* The line, with its end; it lasts until the next call. NULL at the end of the input or after Ctrl-C. */
const char *editor_read(Editor *editor, const char *prompt);

/* Adds to the history, which is kept in $SKEP_HISTORY, else ~/.skep_history. */
void editor_remember(Editor *editor, const char *statements);
