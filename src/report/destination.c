#include "report/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGED_PREFIX ".skep-output-"
#define DESCRIPTORS "/proc/self/fd"

/* What a pipe holds. */
enum { BUFFER_BYTES = 64 << 10 };

static bool fail(const Destination *destination, Error *error) {
    if (errno == EPIPE)
        return error_set_kind(error, ERROR_CLOSED, "%s is closed", destination->name);
    bool is_full = errno == ENOSPC || errno == EDQUOT;
    error_record_system(error, "cannot write %s", destination->name);
    return is_full && error_hint(error, "Free some space, or write to another disk.");
}

/* These stand for a descriptor that is open already, whatever kind of file lies behind it. */
static bool names_descriptor(const char *path) {
    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/");
}

/* With no name, the file goes when the process does. Some file systems, such as NFS, cannot make one. */
static int open_staged(Destination *destination, mode_t mode) {
    g_autofree char *folder = g_path_get_dirname(destination->target);
    int descriptor = access(DESCRIPTORS, F_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
    if (descriptor >= 0)
        return descriptor;
    g_autofree char *staged = g_build_filename(folder, STAGED_PREFIX "XXXXXX", NULL);
    descriptor = g_mkstemp_full(staged, O_WRONLY | O_CLOEXEC, (int)mode);
    if (descriptor >= 0)
        destination->staged = g_steal_pointer(&staged);
    return descriptor;
}

/* A link cannot replace a file, so a nameless one takes a hidden name first. */
static bool name_staged(Destination *destination) {
    if (!destination->target || destination->staged)
        return true;
    g_autofree char *folder = g_path_get_dirname(destination->target);
    g_autofree char *staged = g_strdup_printf("%s/" STAGED_PREFIX "%08x%08x", folder, g_random_int(), g_random_int());
    g_autofree char *nameless = g_strdup_printf(DESCRIPTORS "/%d", destination->descriptor);
    if (linkat(AT_FDCWD, nameless, AT_FDCWD, staged, AT_SYMLINK_FOLLOW) != 0)
        return false;
    destination->staged = g_steal_pointer(&staged);
    return true;
}

static int open_file(Destination *destination, const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (names_descriptor(path) || (exists && !S_ISREG(old.st_mode)))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (exists && access(path, W_OK) != 0)
        return -1;
    char *resolved = realpath(path, NULL);
    destination->target = g_strdup(resolved ? resolved : path);
    free(resolved);
    int descriptor = open_staged(destination, exists ? 0600 : 0666);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

Destination *destination_open(Memory *memory, const char *path, Error *error) {
    Destination *destination = g_new(Destination, 1);
    *destination = (Destination){.memory = memory, .name = g_strdup(path ? path : "standard output")};
    destination->descriptor = path ? open_file(destination, path) : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    if (destination->descriptor < 0) {
        fail(destination, error);
        destination_close(destination);
        return NULL;
    }
    destination->is_terminal = isatty(destination->descriptor);
    return destination;
}

bool destination_commit(Destination *destination, Error *error) {
    if (!destination_flush(destination, error))
        return false;
    if (!name_staged(destination))
        return fail(destination, error);
    /* A network file system may report a full disk only now. */
    int closed = close(destination->descriptor);
    destination->descriptor = -1;
    if (closed != 0 || (destination->staged && rename(destination->staged, destination->target) != 0))
        return fail(destination, error);
    g_clear_pointer(&destination->staged, g_free);
    return true;
}

void destination_close(Destination *destination) {
    if (destination->descriptor >= 0)
        close(destination->descriptor);
    if (destination->staged)
        unlink(destination->staged);
    memory_free(destination->buffer);
    g_free(destination->name);
    g_free(destination->staged);
    g_free(destination->target);
    g_free(destination);
}

static bool send_bytes(Destination *destination, Text text, Error *error) {
    while (text.length > 0) {
        ssize_t written = write(destination->descriptor, text.data, text.length);
        if (written >= 0)
            text = (Text){text.data + written, text.length - (size_t)written};
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = destination->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail(destination, error);
    }
    return true;
}

void destination_discard(Destination *destination) {
    destination->next = destination->buffer;
}

bool destination_flush(Destination *destination, Error *error) {
    Text pending = {destination->buffer, (size_t)(destination->next - destination->buffer)};
    destination_discard(destination);
    return send_bytes(destination, pending, error);
}

bool destination_make_room(Destination *destination, size_t size, Error *error) {
    if (!destination_flush(destination, error) ||
        !memory_reserve(destination->memory, &destination->buffer, MAX(size + 1, BUFFER_BYTES), error))
        return false;
    destination->next = destination->buffer;
    destination->end = destination->buffer + memory_size(destination->buffer);
    return true;
}

bool destination_write_long(Destination *destination, Text text, Error *error) {
    if (!destination_make_room(destination, 0, error))
        return false;
    if (text.length >= BUFFER_BYTES / 2)
        return send_bytes(destination, text, error);
    destination->next = text_copy(destination->next, text);
    return true;
}
