/* What the folders after this one may see behind the public API's handles. */
#pragma once

#include "column/vector.h"
#include "partition/runtime.h"
#include "profile/profile.h"

#include <skep/skep.h>

struct SkepResult {
    size_t width;
    const Field *columns;
    const Batch *batch;     /* NULL outside result_rows() */
    bool is_listing;        /* made by SHOW, DESCRIBE, SET or EXPLAIN, and not by a query */
    const Profile *profile; /* of PROFILE: all that it found, of which the rows are a digest; else NULL */
    Error *error;           /* a callback that returns false may set it; until then its kind is ERROR_CLOSED */
    Pool *pool;             /* lasts as long as the result */
    Arena arena;            /* reset by each skep_result_text() */
};

Runtime *session_runtime(const Skep *skep);

/* Local. Fails if a resumed run has ended before the place that an earlier attempt had reached. */
bool session_check_resumed(const Skep *skep, Error *error);

/* Local, but every rank must make the same choice. It holds for later PROFILE statements, and is borrowed. */
void session_set_profile_options(Skep *skep, ProfileOptions options);

/* Local. Whether there was such a table or view when a statement last read the catalog. */
bool session_has_table(const Skep *skep, const AstName *name);
