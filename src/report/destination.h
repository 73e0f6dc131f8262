/* Buffered bytes on their way to standard output or to a file. Everything here is local.
 *
 * A regular file is written under no name or a hidden one, and takes its own only when committed. So a failed run
 * leaves the old file as it was, and a query may read the file that its result replaces. A reader that went away is
 * ERROR_CLOSED. */
#pragma once

#include "base/memory.h"
#include "column/value.h"

typedef struct Destination {
    char *next; /* the free part of the buffer */
    char *end;
    char *buffer;
    Memory *memory;
    int descriptor;
    bool is_terminal;
    char *name;   /* for messages */
    char *staged; /* the hidden name, or NULL */
    char *target; /* the final name, or NULL if the bytes go straight out */
} Destination;

/* `path` is NULL for standard output. */
Destination *destination_open(Memory *memory, const char *path, Error *error);
/* Flushes, and gives a file its name. Nothing more may be written. */
bool destination_commit(Destination *destination, Error *error);
/* Removes a file that was not committed. */
void destination_close(Destination *destination);

bool destination_flush(Destination *destination, Error *error);
/* Forgets what has not been flushed. */
void destination_discard(Destination *destination);
bool destination_make_room(Destination *destination, size_t size, Error *error);

/* Room for up to `size` bytes. Set `next` past those that are used. */
static inline char *destination_reserve(Destination *destination, size_t size, Error *error) {
    bool fits = size < (size_t)(destination->end - destination->next);
    return LIKELY(fits) || destination_make_room(destination, size, error) ? destination->next : NULL;
}

bool destination_write_long(Destination *destination, Text text, Error *error);

static inline bool destination_write(Destination *destination, Text text, Error *error) {
    if (UNLIKELY(text.length >= (size_t)(destination->end - destination->next)))
        return destination_write_long(destination, text, error);
    destination->next = text_copy(destination->next, text);
    return true;
}
