/* A statement's changes to folders of text. Each rank writes its own files under hidden names, and once the whole
 * statement has succeeded, rank 0 moves them into place. A staging belongs to its task, which calls the last two
 * functions; files that were not published go when the task ends. */
#pragma once

#include "session/task.h"

typedef enum StagingMode {
    STAGING_ADD,
    STAGING_REPLACE, /* the files of each folder that is touched, which must all be skep's */
    STAGING_REMOVE,  /* skep's files of each folder that is touched, whatever else is there */
} StagingMode;

/* Files are staged in `root`, which is made if need be. It is NULL if no file will be. */
Staging *staging_create(Task *task, const char *root, StagingMode mode, Error *error);

/* Makes a folder part of the change, even if no file goes to it, and checks early that it may be changed. */
bool staging_touch(Staging *staging, const char *folder, Error *error);

/* Local. The path at which this rank is to write a file that is bound for `folder`. Files get their names by `order`,
 * and then by rank. `suffix` and `tag` are as in StagedFile. */
const char *staging_add_file(Staging *staging, const char *folder, uint64_t order, const char *suffix, const char *tag);

/* Does all that can be done without changing what readers see. */
bool staging_prepare(Staging *staging, Error *error);
bool staging_publish(Staging *staging, Error *error);
