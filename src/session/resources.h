/* The defaults for what a rank may use, from the node, the cgroup and the Slurm allocation. Local. */
#pragma once

#include <stddef.h>

/* The memory budget of one of the `ranks_on_node` ranks. */
size_t resources_memory(size_t ranks_on_node);

const char *resources_temp_folder(void);
