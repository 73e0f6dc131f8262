/* How the files that COPY INTO finds relate to those that a table has loaded.
 *
 * Each time a file is loaded or has grown, the table gets a LoadedFile for its content up to there. Those with one
 * path are that file's history. A history follows its content to whatever name it has now. */
#pragma once

#include "session/content.h"

typedef struct History {
    size_t count;
    const LoadedFile **versions; /* oldest first */
    const char *path;            /* where its content is now; LOADED_NAMELESS if that is gone */
    bool is_broken;              /* its file holds something else, and its content is nowhere to be seen */
} History;

/* A file whose status does not show it to be as it was loaded. */
typedef struct Candidate {
    Content *content;
    Beginnings beginnings; /* those of its proper beginnings that may equal a loaded file or another candidate */
    History *history;      /* of its path; may be NULL */
} Candidate;

typedef struct Survey {
    size_t unchanged_count;
    size_t count;
    Candidate *candidates; /* in the order of the listing */
    GHashTable *histories; /* by the path that they had */
    GHashTable *present;   /* from each path that was listed to its Content */
} Survey;

/* Reads only the candidates. Where a file no longer holds its history, the other files of its folder are searched for
 * that content, and one that has it joins the candidates. */
bool survey_files(Task *task, const Table *table, Contents files, Survey *out, Error *error);

static inline const LoadedFile *history_latest(const History *history) {
    return history->versions[history->count - 1];
}
