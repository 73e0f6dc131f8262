#include "store/compression.h"

#include <libdeflate.h>

static const char *const FAST_NAMES[] = {"NONE", "UNCOMPRESSED", "SNAPPY", "LZ4", "LZO"};
static const char *const SMALL_NAMES[] = {"ZLIB", "GZIP", "DEFLATE", "ZSTD"};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

bool compression_choose(Properties properties, bool *is_deflated, Error *error) {
    const char *name = properties_get(properties, "compression");
    name = name ? name : properties_get(properties, "orc.compress");
    *is_deflated = name && is_among(name, SMALL_NAMES, G_N_ELEMENTS(SMALL_NAMES));
    if (!name || *is_deflated || is_among(name, FAST_NAMES, G_N_ELEMENTS(FAST_NAMES)))
        return true;
    error_set(error, "unknown compression '%s'", name);
    return error_hint(error, "NONE, SNAPPY and LZ4 give the fast layout; ZLIB, GZIP and ZSTD give the small one.");
}

void compression_release(Compression *compression) {
    libdeflate_free_compressor(compression->compressor);
    libdeflate_free_decompressor(compression->decompressor);
    memory_free(compression->shuffled);
    memory_free(compression->packed);
    *compression = (Compression){.memory = compression->memory};
}

/* Shuffled, a page is every element's first byte, then every element's second byte, and so on. */
TEMPLATE void unshuffle_width(const char *restrict shuffled, size_t count, size_t width, char *restrict out) {
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 0; byte < width; byte++)
            out[i * width + byte] = shuffled[byte * count + i];
}

VECTORIZED static void unshuffle(const char *shuffled, size_t count, size_t width, char *out) {
    if (width == 2)
        unshuffle_width(shuffled, count, 2, out);
    else if (width == 4)
        unshuffle_width(shuffled, count, 4, out);
    else
        unshuffle_width(shuffled, count, 8, out);
}

static void shuffle(const char *restrict elements, size_t count, size_t page_length, size_t width, char *restrict out) {
    for (size_t byte = 0; byte < width; byte++, out += page_length) {
        for (size_t i = 0; i < count; i++)
            out[i] = elements[i * width + byte];
        memset(out + count, 0, page_length - count);
    }
}

static bool refused(Error *error) {
    return error_set_kind(error, ERROR_MEMORY, "out of memory: the system refused the tables for deflate");
}

bool compression_pack(Compression *compression, Text page, size_t size, size_t width, Text *out, Error *error) {
    if (!compression->compressor && !(compression->compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL)))
        return refused(error);
    size_t bound = libdeflate_zlib_compress_bound(compression->compressor, size);
    if (!memory_reserve(compression->memory, &compression->shuffled, size, error) ||
        !compression_input(compression, bound, error))
        return false;
    shuffle(page.data, page.length / width, size / width, width, compression->shuffled);
    out->data = compression->packed;
    out->length =
        libdeflate_zlib_compress(compression->compressor, compression->shuffled, size, compression->packed, bound);
    return true;
}

char *compression_input(Compression *compression, size_t size, Error *error) {
    return memory_reserve(compression->memory, &compression->packed, size, error) ? compression->packed : NULL;
}

bool compression_unpack(Compression *compression, size_t size, size_t page_length, size_t width, char *out,
                        Error *error) {
    if (!compression->decompressor && !(compression->decompressor = libdeflate_alloc_decompressor()))
        return refused(error);
    if (width > 1 && !memory_reserve(compression->memory, &compression->shuffled, page_length * width, error))
        return false;
    if (libdeflate_zlib_decompress(compression->decompressor, compression->packed, size,
                                   width > 1 ? compression->shuffled : out, page_length * width,
                                   NULL) != LIBDEFLATE_SUCCESS)
        return error_set(error, "a compressed page does not unpack");
    if (width > 1)
        unshuffle(compression->shuffled, page_length, width, out);
    return true;
}
