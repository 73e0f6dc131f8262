/* What `skep profile` and `skep explore` look at, as SQL. */
#pragma once

#include "cli/options.h"

typedef struct Target {
    const Options *options;
    const char *source; /* for FROM */
} Target;

/* Collective. Decides whether the argument names a table or a path. Where it could be either, the table wins. */
bool target_open(Target *target, Skep *skep, const Options *options, Pool *pool, Error *error);

/* Local. The statement that profiles, and the query that selects, the rows that meet --where and also `condition`,
 * which may be NULL. */
const char *target_profile_sql(const Target *target, const char *condition, Pool *pool);
const char *target_select_sql(const Target *target, const char *condition, Pool *pool);
