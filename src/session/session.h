/* What lasts from one statement to the next. Unless marked, it is the same on every rank. */
#pragma once

#include "session/access.h"
#include "session/settings.h"
#include "store/catalog.h"

typedef struct Resume Resume;
typedef struct Script Script;

struct Skep {
    Pool *pool;
    Comm *comm;
    Runtime *runtime;
    Catalog *catalog;
    Settings *settings;
    SkepHandler handler; /* all NULL on ranks other than 0 */
    const char *working_folder;
    const char *fs_root; /* absolute, or NULL */
    const char *user;
    const char *run; /* tells this job from all others */
    Resume *resume;  /* NULL unless the run has a name */
    char *database;
    uint64_t serial; /* for names that must not repeat within the run */
    Script *sourced; /* left by SOURCE for the script that holds it to run next */
    ProfileOptions profile_options;
    bool has_quit;
    Error failure;
    char *report;
    SkepError error;
};
