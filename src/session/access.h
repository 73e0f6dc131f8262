/* What the folders after this one may see behind the public API's handles. */
#pragma once

#include "column/vector.h"
#include "partition/runtime.h"

#include <skep/skep.h>

struct SkepResult {
    size_t width;
    const Field *columns;
    const Batch *batch; /* NULL outside result_rows() */
    bool is_listing;    /* made by SHOW, DESCRIBE, SET or EXPLAIN, and not by a query */
    Error *error;       /* a callback that returns false may set it; until then its kind is ERROR_CLOSED */
    Pool *pool;         /* lasts as long as the result */
    Arena arena;        /* reset by each skep_result_text() */
};

Runtime *session_runtime(const Skep *skep);

/* Local. Fails if a resumed run has ended before the place that an earlier attempt had reached. */
bool session_check_resumed(const Skep *skep, Error *error);
