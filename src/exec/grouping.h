/* Grouping of any size, across ranks.
 *
 * Rows are aggregated in a table while that pays. What the table cannot hold, and at the end all of it, is partitioned
 * by key and exchanged, and each partition is then grouped on its own in the same way. */
#pragma once

#include "exec/group_table.h"

typedef struct Grouping Grouping;

/* Rows will have `width` columns of `types`, keys first, and feed `calls` as in group_table_add(). All are borrowed.
 * The table stays within about `share` bytes. */
Grouping *grouping_create(Executor *executor, const GroupShape *shape, const Type *const *types, size_t width,
                          const ColumnCall *calls, double expected_rows, size_t share);
void grouping_destroy(Grouping *grouping);

/* Local. */
bool grouping_add(Grouping *grouping, const Batch *rows, Error *error);

/* Local. Adds rows of another layout, for other calls. */
bool grouping_add_for(Grouping *grouping, const Batch *rows, const ColumnCall *calls, Error *error);

/* Collective. Pushes each finished group on one rank. The caller agrees on the result. */
bool grouping_finish(Grouping *grouping, Sink *sink, Error *error);
