/* Preloaded by test_faults.py. It counts the calls that change something under $FAULT_FOLDER, appends each to
 * $FAULT_TRACE, and makes call number $FAULT_AT go wrong in the way that $FAULT names:
 *
 *   kill    the process dies before the call
 *   full    this call and all later ones that need space fail with ENOSPC
 *   error   this call fails with EIO
 *   lie     this call is made, and reports EIO all the same, as over NFS when a reply is lost */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Verdict {
    bool is_made;
    int reported; /* an errno, or 0 to report the truth */
} Verdict;

static Verdict judge(const char *call, const char *path, bool needs_space) {
    static long count;
    const char *folder = getenv("FAULT_FOLDER");
    if (!folder || strncmp(path, folder, strlen(folder)) != 0)
        return (Verdict){true, 0};
    FILE *trace = fopen(getenv("FAULT_TRACE"), "a");
    fprintf(trace, "%s\t%s\n", call, path + strlen(folder));
    fclose(trace);
    const char *fault = getenv("FAULT");
    long at = atol(getenv("FAULT_AT"));
    if (++count >= at && needs_space && strcmp(fault, "full") == 0)
        return (Verdict){false, ENOSPC};
    if (count == at && strcmp(fault, "kill") == 0)
        raise(SIGKILL);
    bool lies = strcmp(fault, "lie") == 0;
    return count == at && (lies || strcmp(fault, "error") == 0) ? (Verdict){lies, EIO} : (Verdict){true, 0};
}

static const char *path_of(int descriptor, char *path) {
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
    ssize_t length = readlink(name, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = '\0';
    return path;
}

#define REAL(call) ((__typeof__(&(call)))dlsym(RTLD_NEXT, #call))
#define PATH_OF(descriptor) path_of(descriptor, (char[PATH_MAX]){0})

#define INTERCEPT(call, path, needs_space, ...)                                                                        \
    Verdict verdict = judge(#call, path, needs_space);                                                                 \
    __auto_type result = verdict.is_made ? REAL(call)(__VA_ARGS__) : -1;                                               \
    errno = verdict.reported ? verdict.reported : errno;                                                               \
    return verdict.reported ? -1 : result

int open(const char *path, int flags, ...) {
    if (!(flags & O_CREAT) && (flags & O_TMPFILE) != O_TMPFILE)
        return REAL(open)(path, flags);
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    INTERCEPT(open, path, true, path, flags, mode);
}

ssize_t write(int descriptor, const void *bytes, size_t size) {
    INTERCEPT(write, PATH_OF(descriptor), true, descriptor, bytes, size);
}

int fsync(int descriptor) {
    INTERCEPT(fsync, PATH_OF(descriptor), true, descriptor);
}

int mkdir(const char *path, mode_t mode) {
    INTERCEPT(mkdir, path, access(path, F_OK) != 0, path, mode);
}

int link(const char *from, const char *to) {
    INTERCEPT(link, to, true, from, to);
}

int rename(const char *from, const char *to) {
    INTERCEPT(rename, to, true, from, to);
}

int unlink(const char *path) {
    INTERCEPT(unlink, path, false, path);
}

int rmdir(const char *path) {
    INTERCEPT(rmdir, path, false, path);
}
