/* What LOAD DATA and COPY INTO share: reading files into a stored table, so that each row remembers its file. */
#pragma once

#include "session/content.h"
#include "session/partition_spec.h"

/* The path of a loaded file whose name has since passed to other content. */
#define LOADED_NAMELESS ""

typedef struct Loader {
    Task *task;
    const Table *table;
    StaticKeys keys;
    Contents contents;
    TextFiles files;
} Loader;

/* Reads the statement's PARTITION clause, and lists the files at its path. */
bool loader_start(Task *task, const Table *table, Loader *loader, Contents *found, Error *error);

/* Local. Records that the table holds the content, whose rows before `start` it had already. */
void loader_add(Loader *loader, Content *content, uint64_t start);

/* Local. Records a new path for a loaded file. */
void loader_rename(const Loader *loader, const LoadedFile *file, const char *path);

/* Writes the rows that were added. The last fields of a line give the partition keys that the statement does not. */
bool loader_write(const Loader *loader, bool overwrite, uint64_t *rows, Error *error);
