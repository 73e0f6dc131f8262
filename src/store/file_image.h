/* Lays out a data file in memory. This is the only user of the HDF5 library, which therefore never meets a disk: it
 * takes no lock, and cannot be left in a bad state by a failed write. */
#pragma once

#include "store/column_buffer.h"
#include "store/compression.h"

/* Start with `(FileImage){.compression.memory = memory}`. It can be used for one file after another. */
typedef struct FileImage {
    Compression compression;
    char *bytes;
    size_t size;
    FileSeal seal;
} FileImage;

typedef struct FileContents {
    const char *path; /* where it will be; nothing is there yet */
    size_t rows;
    size_t block_rows;
    bool is_deflated;
    size_t width;
    const Field *fields;
    const ColumnBuffer *columns; /* finished */
} FileContents;

/* Local. */
bool file_image_build(FileImage *image, const FileContents *contents, Error *error);
void file_image_release(FileImage *image);
