/* HDF5's shuffle and deflate filters, applied by skep itself to one page at a time. */
#pragma once

#include "store/catalog.h"

/* Reads a table's `orc.compress` or `compression`. Fails on a name that it does not know. */
bool compression_choose(Properties properties, bool *is_deflated, Error *error);

enum { COMPRESSION_LEVEL = 6 };

/* Start with `(Compression){.memory = memory}`. The rest is made on first need. */
typedef struct Compression {
    Memory *memory;
    struct libdeflate_compressor *compressor;
    struct libdeflate_decompressor *decompressor;
    char *shuffled;
    char *packed;
} Compression;

void compression_release(Compression *compression);

/* Packs `page` and zeros up to `size` bytes, shuffled as elements of `width` bytes. `out` lasts until the next call. */
bool compression_pack(Compression *compression, Text page, size_t size, size_t width, Text *out, Error *error);

/* Room for `size` packed bytes, which lasts until the next call but for compression_unpack(). */
char *compression_input(Compression *compression, size_t size, Error *error);

/* Unpacks the `size` bytes at compression_input() into exactly `page_length` elements. */
bool compression_unpack(Compression *compression, size_t size, size_t page_length, size_t width, char *out,
                        Error *error);
