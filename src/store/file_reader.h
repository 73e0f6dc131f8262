/* Reads the pages of one data file at a time. No byte is handed out before its checksum has been checked, and every
 * error names the file. All calls are local. */
#pragma once

#include "store/compression.h"
#include "store/file_format.h"

typedef struct StoredArray {
    const ArrayHeader *header;
    const Page *pages;
} StoredArray;

typedef struct StoredColumn {
    const BlockSummary *summaries;
    StoredArray arrays[ROLE_COUNT];
} StoredColumn;

/* Start with `(FileReader){.compression.memory = memory}`. */
typedef struct FileReader {
    Compression compression;
    char *path; /* NULL while no file is open */
    int descriptor;
    uint64_t serial; /* tells this opening from others */
    uint64_t bytes_read;
    FileHeader *header; /* the start of the index */
    StoredColumn *columns;
} FileReader;

/* Closes the file before, if any. Checks the index, and all of HDF5's own bytes. */
bool file_reader_open(FileReader *reader, const char *warehouse, const DataFile *file, Error *error);
void file_reader_close(FileReader *reader);
void file_reader_release(FileReader *reader);

/* Fails with a message that names the open file. */
bool file_reader_damaged(const FileReader *reader, const char *how, Error *error);

/* The pages of one array that were last read. Start with zeros, and free `elements` with memory_free(). */
typedef struct Window {
    uint64_t serial;
    uint64_t first;
    uint64_t end;
    char *elements;
} Window;

/* `count` elements from `first` on. They last until the window is next used. */
const void *file_reader_fetch(FileReader *reader, const StoredArray *array, Window *window, uint64_t first,
                              uint64_t count, Error *error);
