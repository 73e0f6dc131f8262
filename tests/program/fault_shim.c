/* Preloaded by test_faults.py. It counts the calls that change something under $FAULT_FOLDER, appends each to
 * $FAULT_TRACE, and makes call number $FAULT_AT go wrong in the way that $FAULT names:
 *
 *   kill    the process dies before the call
 *   full    this call and all later ones that need space fail with ENOSPC
 *   error   this call fails with EIO
 *   lie     this call is made, and reports EIO all the same, as over NFS when a reply is lost */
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
    const char *trace_path = getenv("FAULT_TRACE");
    const char *fault = getenv("FAULT");
    const char *number = getenv("FAULT_AT");
    if (!folder || !trace_path || !fault || !number || strncmp(path, folder, strlen(folder)) != 0)
        return (Verdict){true, 0};
    FILE *trace = fopen(trace_path, "a");
    if (!trace)
        abort();
    fprintf(trace, "%s\t%s\n", call, path + strlen(folder));
    fclose(trace);
    long at = atol(number);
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

/* The parameters have the C library's names. */
int open(const char *file, int oflag, ...) {
    if (!(oflag & O_CREAT) && (oflag & O_TMPFILE) != O_TMPFILE)
        return REAL(open)(file, oflag);
    va_list arguments;
    va_start(arguments, oflag);
    mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    INTERCEPT(open, file, true, file, oflag, mode);
}

ssize_t write(int fd, const void *buf, size_t n) {
    INTERCEPT(write, PATH_OF(fd), true, fd, buf, n);
}

int fsync(int fd) {
    INTERCEPT(fsync, PATH_OF(fd), true, fd);
}

int mkdir(const char *path, mode_t mode) {
    INTERCEPT(mkdir, path, access(path, F_OK) != 0, path, mode);
}

int link(const char *from, const char *to) {
    INTERCEPT(link, to, true, from, to);
}

int rename(const char *old, const char *new) {
    INTERCEPT(rename, new, true, old, new);
}

int unlink(const char *name) {
    INTERCEPT(unlink, name, false, name);
}

int rmdir(const char *path) {
    INTERCEPT(rmdir, path, false, path);
}
