#include "base/temporary.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

int temporary_open(const char *folder, Error *error) {
    /* O_TMPFILE would save a step, but NFS and Lustre lack it. */
    g_autofree char *path = g_build_filename(folder, ".skep-XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        temporary_failed(folder, error);
    else
        unlink(path);
    return file;
}

bool temporary_failed(const char *folder, Error *error) {
    error_system(error, "cannot spill to %s", folder);
    return error_hint(error, "Point --temp at a folder with room, or raise --memory.");
}
