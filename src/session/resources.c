#include "session/resources.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MEBIBYTE ((uint64_t)1 << 20)

/* What a rank needs outside its budget: the program, MPI's buffers, HDF5, plans. */
#define OVERHEAD (64 * MEBIBYTE)
#define LEAST_BUDGET (32 * MEBIBYTE)

/* The positive number that `text` starts with, times `unit`; no limit if there is none, as in "max". */
static uint64_t limit_of(const char *text, uint64_t unit) {
    uint64_t number = text ? g_ascii_strtoull(text, NULL, 10) : 0;
    return number > 0 && number < UINT64_MAX / unit ? number * unit : UINT64_MAX;
}

/* A limit on any ancestor binds too. */
static uint64_t cgroup_branch_limit(const char *mount, const char *group, const char *file) {
    uint64_t least = UINT64_MAX;
    g_autofree char *branch = g_strdup(group);
    for (char *end = branch + strlen(branch); end; end = strrchr(branch, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, branch, file, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL))
            least = MIN(least, limit_of(text, 1));
    }
    return least;
}

/* Each line of /proc/self/cgroup is "id:controllers:path", with no controllers in version 2. */
static uint64_t cgroup_limit(void) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
        return UINT64_MAX;
    uint64_t least = UINT64_MAX;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3);
        if (g_strv_length(parts) < 3)
            continue;
        uint64_t limit = UINT64_MAX;
        if (!*parts[1])
            limit = cgroup_branch_limit("/sys/fs/cgroup", parts[2], "memory.max");
        else if (strstr(parts[1], "memory"))
            limit = cgroup_branch_limit("/sys/fs/cgroup/memory", parts[2], "memory.limit_in_bytes");
        least = MIN(least, limit);
    }
    return least;
}

/* Slurm may enforce its limit by polling, with no cgroup to show for it. */
static uint64_t slurm_limit(void) {
    uint64_t processors = limit_of(g_getenv("SLURM_CPUS_ON_NODE"), 1);
    uint64_t by_node = limit_of(g_getenv("SLURM_MEM_PER_NODE"), MEBIBYTE);
    if (processors > UINT32_MAX)
        return by_node;
    uint64_t by_processor = limit_of(g_getenv("SLURM_MEM_PER_CPU"), MEBIBYTE * processors);
    return MIN(by_node, by_processor);
}

size_t resources_memory(size_t ranks_on_node) {
    uint64_t limits[] = {cgroup_limit(), slurm_limit()};
    uint64_t node = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        node = MIN(node, limits[i]);
    /* The other quarter is left to the page cache, which counts against a cgroup, and to other processes. */
    uint64_t share = node / 4 * 3 / ranks_on_node;
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        share = MIN(share, address_space.rlim_cur / 2);
    return MAX(share, OVERHEAD + LEAST_BUDGET) - OVERHEAD;
}

const char *resources_temp_folder(void) {
    const char *scratch = g_getenv("SLURM_TMPDIR");
    return scratch && *scratch ? scratch : g_get_tmp_dir();
}
