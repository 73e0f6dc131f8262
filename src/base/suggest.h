/* Finds the name that a user probably meant. */
#pragma once

#include "base/error.h"

/* Start with `(Suggestion){.typed = name}`, offer each valid name, then read `best` or call suggestion_hint(). */
typedef struct Suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is near; borrowed */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

/* Sets the error's hint to "Did you mean ...?" if a name was near. Returns false. */
static inline bool suggestion_hint(const Suggestion *suggestion, Error *error) {
    return suggestion->best && error_hint(error, "Did you mean %s?", suggestion->best);
}
