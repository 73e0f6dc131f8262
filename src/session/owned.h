/* skep's own files in a folder of text that it shares with people. All is local, and for rank 0.
 *
 * The folder's `_skep_files` has a line for each file that skep put there: its name, a tab, its size, a tab, and for
 * a copy made by LOAD DATA a tag that identifies the source. A file is skep's only if both name and size are listed.
 * A line is on disk before its file gets its name, so a killed job leaves no file of its own unlisted.
 * While several files are being replaced, one further line says so, and the folder is not read. */
#pragma once

#include "base/error.h"
#include "session/share.h"
#include "text/files.h"

typedef struct OwnedFolder {
    const char *path;
    bool has_list;
    Strings names;        /* of skep's files that are there */
    Strings tags;         /* one per name */
    const char *other;    /* the path of some data file in or below the folder that is not among them; or NULL */
    uint64_t next_number; /* with which a new file's name starts, so that it sorts after skep's others */
} OwnedFolder;

/* A complete file under a hidden name, on the folder's file system. */
typedef struct StagedFile {
    const char *path;
    const char *suffix; /* of its final name */
    const char *tag;
} StagedFile;

/* A missing folder is empty. */
bool owned_read(Pool *pool, const char *path, OwnedFolder *out, Error *error);

/* Sets `inserted[i]` if list.files[i] is one that an INSERT wrote, and so holds nothing but rows. Fails if a file
 * lies in a folder that is half overwritten. */
bool owned_find_inserted(Pool *pool, TextFiles list, bool *inserted, Error *error);

/* Makes other jobs wait to change the folder until it is unlocked or this process ends. Does nothing if the
 * folder is missing, or its file system has no locks. */
int owned_lock(const char *path);
void owned_unlock(int lock);

/* Fails if the folder holds data files that are not skep's. */
bool owned_check_alone(const OwnedFolder *folder, Error *error);

/* Moves the files into the folder, in order, and never over another file. */
bool owned_add(Pool *pool, OwnedFolder *folder, const StagedFile *files, size_t count, Error *error);

/* Puts the files in the place of skep's own. Others' files stay. */
bool owned_replace(Pool *pool, OwnedFolder *folder, const StagedFile *files, size_t count, Error *error);

/* Adds bytes to the end of a file, which is made if it is missing. */
bool owned_append(const char *path, Text bytes, Error *error);

/* Sets the error from errno as "cannot `action` `path`". Returns false. */
bool owned_failed(Error *error, const char *action, const char *path);
