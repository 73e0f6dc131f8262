/* Words an error for people:
 *
 *     job.sql:12:8: error: unknown column vedioId
 *       select vedioId from video
 *              ^
 *     Did you mean videoid? */
#pragma once

#include "base/error.h"
#include "column/value.h"

typedef struct Place {
    const char *name; /* NULL if the error belongs to no script */
    Text script;
    size_t offset;
    bool is_exact; /* and not just the start of the statement, so that the line is worth showing */
} Place;

/* The caller frees the result. */
char *diagnostic_render(const Error *error, Place place);
