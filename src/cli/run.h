/* The program's main command: runs SQL from -e, -f or standard input. */
#pragma once

#include "cli/options.h"
#include "cli/status.h"

/* Collective. `arguments` starts with the program's name and ends with NULL. */
Status run_command(Command command, char **arguments);
