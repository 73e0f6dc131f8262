#include "base/error.h"

#include <errno.h>
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A message that is too long is cut between characters. */
static void print(char *out, size_t size, const char *format, va_list arguments) {
    if (vsnprintf(out, size, format, arguments) >= (int)size)
        *g_utf8_find_prev_char(out, out + size - 1) = '\0';
}

#define PRINT(out, format)                                                                                             \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        print(out, sizeof(out), format, arguments);                                                                    \
        va_end(arguments);                                                                                             \
    } while (0)

Error *error_record(Error *error, ErrorKind kind, const char *format, ...) {
    Error fresh = {.kind = kind};
    PRINT(fresh.message, format);
    *error = fresh;
    return error;
}

Error *error_record_system(Error *error, const char *format, ...) {
    const char *reason = g_strerror(errno);
    char what[sizeof error->message];
    PRINT(what, format);
    return error_record(error, ERROR_GENERAL, "%s: %s", what, reason);
}

Error *error_record_hint(Error *error, const char *format, ...) {
    PRINT(error->hint, format);
    return error;
}

Error *error_record_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message];
    PRINT(prefix, format);
    Error joined;
    error_record(&joined, error->kind, "%s%s", prefix, error->message);
    memcpy(error->message, joined.message, sizeof error->message);
    return error;
}
