/* Errors are values. A function that can fail returns false or NULL and fills in its last argument. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum ErrorKind {
    ERROR_GENERAL,
    ERROR_MEMORY,    /* the budget is spent */
    ERROR_CANCELLED, /* the user asked to stop */
    ERROR_CLOSED,    /* whoever reads the output went away; not worth a message */
    ERROR_CONFLICT,  /* another job committed first; running the statement again may succeed */
} ErrorKind;

/* Holds no pointers, so that ranks can send it as bytes. */
typedef struct Error {
    ErrorKind kind;
    size_t position;    /* 1 + the byte offset in the statement's text; 0 if it has no place there */
    char message[1536]; /* the cause, in lower case with no full stop; starts "file:line: " if it lies in data */
    char hint[512];     /* the way out, as a sentence; may be empty */
} Error;

Error *error_record(Error *error, ErrorKind kind, const char *format, ...) PRINTF(3, 4) __attribute__((cold));
Error *error_record_system(Error *error, const char *format, ...) PRINTF(2, 3) __attribute__((cold));
Error *error_record_hint(Error *error, const char *format, ...) PRINTF(2, 3) __attribute__((cold));
Error *error_record_prefix(Error *error, const char *format, ...) PRINTF(2, 3) __attribute__((cold));

static inline bool error_false(UNUSED const Error *error) {
    return false;
}

/* These give false, for `return error_set(...)`. They are macros so that static analysis can see that. */
#define error_set(error, ...) error_false(error_record(error, ERROR_GENERAL, __VA_ARGS__))
#define error_set_kind(error, kind, ...) error_false(error_record(error, kind, __VA_ARGS__))
/* Appends ": " and the text of errno. */
#define error_system(error, ...) error_false(error_record_system(error, __VA_ARGS__))
/* These two add to an error that is set already. */
#define error_hint(error, ...) error_false(error_record_hint(error, __VA_ARGS__))
#define error_prefix(error, ...) error_false(error_record_prefix(error, __VA_ARGS__))

/* Gives a set error its place in the statement, unless it has one. */
static inline bool error_at(Error *error, size_t position) {
    if (error->position == 0)
        error->position = position;
    return false;
}
