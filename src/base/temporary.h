/* Scratch files. */
#pragma once

#include "base/error.h"

/* Opens a file in `folder` that has no name, so that it vanishes however the process ends. -1 on failure. */
int temporary_open(const char *folder, Error *error);

/* Sets the error for a failed call on such a file, from errno. Returns false. */
bool temporary_failed(const char *folder, Error *error);
