#include "text/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 32 << 10, SNIFFED_BYTES = 256, GZIP_WINDOW = 16 + MAX_WBITS };

/* Bytes between two stages. */
typedef struct Chunk {
    char *next;
    size_t left;
    char bytes[CHUNK_BYTES];
} Chunk;

/* The stages are: file, `packed`, inflation, `encoded`, iconv, `decoded`. A file uses those that it needs. */
typedef struct Chunks {
    Chunk packed;
    Chunk encoded;
    Chunk decoded;
} Chunks;

typedef struct LineCount {
    uint64_t ends;
    bool after_return;
} LineCount;

struct Decoder {
    Memory *memory;
    const char *encoding;
    const TextFile *file;
    int descriptor;
    uint64_t file_offset;
    uint64_t encoded_left; /* that may still go to iconv */
    uint64_t offset;
    Chunks *chunks;
    bool is_gzip;
    bool is_inside_member;
    z_stream inflater;
    GIConv converter;
    LineCount decoded_lines;
};

Decoder *decoder_create(Memory *memory, const char *encoding) {
    Decoder *decoder = g_new(Decoder, 1);
    *decoder = (Decoder){.memory = memory, .encoding = encoding, .descriptor = -1};
    decoder->converter = encoding ? g_iconv_open("UTF-8", encoding) : (GIConv)-1;
    return decoder;
}

void decoder_destroy(Decoder *decoder) {
    if (!decoder)
        return;
    if (decoder->descriptor >= 0)
        close(decoder->descriptor);
    if (decoder->converter != (GIConv)-1)
        g_iconv_close(decoder->converter);
    inflateEnd(&decoder->inflater);
    memory_free(decoder->chunks);
    g_free(decoder);
}

bool decoder_is_plain(const Decoder *decoder) {
    return !decoder->is_gzip && !decoder->encoding;
}

VECTORIZED static void count_lines(LineCount *count, const char *bytes, size_t size) {
    if (size == 0)
        return;
    uint32_t ends = bytes[0] == '\r' || (bytes[0] == '\n' && !count->after_return);
    for (size_t i = 1; i < size; i++)
        ends += (uint32_t)((bytes[i] == '\r') | ((bytes[i] == '\n') & (bytes[i - 1] != '\r')));
    *count = (LineCount){count->ends + ends, bytes[size - 1] == '\r'};
}

static bool read_file(Decoder *decoder, char *out, size_t size, size_t *got, Error *error) {
    size = MIN(size, decoder->file->size - MIN(decoder->file_offset, decoder->file->size));
    for (*got = 0; *got < size;) {
        ssize_t count = pread(decoder->descriptor, out + *got, size - *got, (off_t)decoder->file_offset);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return error_system(error, "cannot read %s", decoder->file->path);
        if (count == 0)
            return error_set(error, "%s became shorter while it was being read", decoder->file->path) ||
                   error_hint(error, "Run the statement again when nothing is rewriting the file.");
        *got += (size_t)count;
        decoder->file_offset += (size_t)count;
    }
    return true;
}

static bool bad_gzip(const Decoder *decoder, const char *how, Error *error) {
    return error_set(error, "%s: the gzip data is %s", decoder->file->path, how) ||
           error_hint(error, "Copy or download the file again; `gzip --test` checks it.");
}

/* A gzip file is any number of members, and perhaps zeros that pad it to a block. */
static bool inflate_some(Decoder *decoder, Error *error) {
    Chunk *packed = &decoder->chunks->packed;
    for (; !decoder->is_inside_member && packed->left > 0 && *packed->next == 0; packed->left--)
        packed->next++;
    if (!decoder->is_inside_member && packed->left == 0)
        return true;
    z_stream *inflater = &decoder->inflater;
    if (!decoder->is_inside_member)
        inflateReset(inflater);
    inflater->next_in = (Bytef *)packed->next;
    inflater->avail_in = (uInt)packed->left;
    int status = inflate(inflater, Z_NO_FLUSH);
    packed->next = (char *)inflater->next_in;
    packed->left = inflater->avail_in;
    decoder->is_inside_member = status != Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END ||
           bad_gzip(decoder, status == Z_BUF_ERROR ? "cut off" : "damaged", error);
}

static bool read_unpacked(Decoder *decoder, char *out, size_t size, size_t *got, Error *error) {
    if (!decoder->is_gzip)
        return read_file(decoder, out, size, got, error);
    Chunk *packed = &decoder->chunks->packed;
    decoder->inflater.next_out = (Bytef *)out;
    decoder->inflater.avail_out = (uInt)size;
    while (decoder->inflater.avail_out > 0) {
        if (packed->left == 0 && !read_file(decoder, packed->next = packed->bytes, CHUNK_BYTES, &packed->left, error))
            return false;
        if (packed->left == 0 && !decoder->is_inside_member)
            break;
        if (!inflate_some(decoder, error))
            return false;
    }
    *got = size - decoder->inflater.avail_out;
    return true;
}

/* Leaves `decoded` empty only at the end. */
static bool decode_some(Decoder *decoder, Error *error) {
    Chunk *encoded = &decoder->chunks->encoded;
    Chunk *decoded = &decoder->chunks->decoded;
    do {
        size_t got;
        encoded->next = memmove(encoded->bytes, encoded->next, encoded->left);
        size_t wanted = MIN(CHUNK_BYTES - encoded->left, decoder->encoded_left);
        if (!read_unpacked(decoder, encoded->bytes + encoded->left, wanted, &got, error))
            return false;
        decoder->encoded_left -= got;
        size_t offered = encoded->left += got;
        char *out = decoded->next = decoded->bytes;
        gsize room = CHUNK_BYTES;
        g_iconv(decoder->converter, offered > 0 ? &encoded->next : NULL, &encoded->left, &out, &room);
        decoded->left = CHUNK_BYTES - room;
        count_lines(&decoder->decoded_lines, decoded->bytes, decoded->left);
        if (offered > 0 && encoded->left == offered && decoded->left == 0)
            return error_set(error, "%s:%" PRIu64 ": the text is not valid %s", decoder->file->path,
                             decoder->decoded_lines.ends + 1, decoder->encoding) ||
                   error_hint(error, "Check the declared encoding against the file.");
        if (offered == 0)
            break;
    } while (decoded->left == 0);
    return true;
}

static bool read_decoded(Decoder *decoder, char *out, size_t size, size_t *got, Error *error) {
    Chunk *decoded = &decoder->chunks->decoded;
    for (*got = 0; *got < size;) {
        if (decoded->left == 0 && !decode_some(decoder, error))
            return false;
        if (decoded->left == 0)
            break;
        size_t count = MIN(size - *got, decoded->left);
        memcpy(out + *got, decoded->next, count);
        decoded->next += count;
        decoded->left -= count;
        *got += count;
    }
    return true;
}

bool decoder_read(Decoder *decoder, char *out, size_t size, size_t *got, Error *error) {
    if (!(decoder->encoding ? read_decoded : read_unpacked)(decoder, out, size, got, error))
        return false;
    decoder->offset += *got;
    return true;
}

static void restart(Decoder *decoder, uint64_t most_encoded) {
    decoder->file_offset = decoder->offset = 0;
    decoder->encoded_left = most_encoded;
    if (decoder_is_plain(decoder))
        return;
    Chunks *chunks = decoder->chunks;
    chunks->packed.left = chunks->encoded.left = chunks->decoded.left = 0;
    chunks->encoded.next = chunks->encoded.bytes;
    decoder->is_inside_member = false;
    decoder->decoded_lines = (LineCount){0};
    if (decoder->encoding) {
        /* A reset would keep the byte order that the last file's mark set. */
        g_iconv_close(decoder->converter);
        decoder->converter = g_iconv_open("UTF-8", decoder->encoding);
    }
}

/* Stops early at the end of the text. `lines` may be NULL. */
static bool read_up_to(Decoder *decoder, uint64_t offset, LineCount *lines, Error *error) {
    char bytes[CHUNK_BYTES];
    for (size_t got = 1; got > 0 && decoder->offset < offset;) {
        if (!decoder_read(decoder, bytes, MIN(sizeof bytes, offset - decoder->offset), &got, error))
            return false;
        if (lines)
            count_lines(lines, bytes, got);
    }
    return true;
}

bool decoder_seek(Decoder *decoder, uint64_t offset, Error *error) {
    if (decoder_is_plain(decoder)) {
        decoder->file_offset = decoder->offset = offset;
        return true;
    }
    if (offset < decoder->offset)
        restart(decoder, UINT64_MAX);
    return read_up_to(decoder, offset, NULL, error);
}

bool decoder_find_start(Decoder *decoder, uint64_t *offset, Error *error) {
    *offset = decoder->file->start;
    if (!decoder->encoding)
        return true;
    restart(decoder, decoder->file->start);
    bool ok = read_up_to(decoder, UINT64_MAX, NULL, error);
    *offset = decoder->offset;
    restart(decoder, UINT64_MAX);
    return ok;
}

bool decoder_find_line(Decoder *decoder, uint64_t offset, uint64_t *line, Error *error) {
    LineCount lines = {0};
    bool ok = decoder_seek(decoder, 0, error) && read_up_to(decoder, offset, &lines, error);
    *line = lines.ends + 1;
    return ok;
}

typedef struct Signature {
    const char *start;
    const char *kind;
    const char *advice;
} Signature;

static const char UNPACK[] = "Unpack it first. skep reads plain and gzipped text.";
static const char EXPORT[] = "Export it as CSV with the program that wrote it, and read that.";
static const char ENCODE[] = "Declare 'serialization.encoding'='UTF-16', or give read_csv the option encoding.";

/* A workbook is a zip archive with a known first member. */
static const Signature WORKBOOK = {"", "a workbook", "Save the sheet as CSV, and read that."};
static const Signature UNMARKED_UTF16 = {"", "UTF-16, not UTF-8", "Declare its encoding, UTF-16LE or UTF-16BE."};
static const Signature SIGNATURES[] = {
    {"PK\x03\x04", "a zip archive", UNPACK},
    {"\xd0\xcf\x11\xe0", "an Excel workbook or another Office document", EXPORT},
    {"ORC", "an ORC file", EXPORT},
    {"PAR1", "a Parquet file", EXPORT},
    {"Obj\x01", "an Avro file", EXPORT},
    {"SEQ\x06", "a Hadoop SequenceFile", EXPORT},
    {"\x89HDF", "an HDF5 file", EXPORT},
    {"SQLite format 3", "an SQLite database", EXPORT},
    {"BZh", "a bzip2 file", UNPACK},
    {"\x28\xb5\x2f\xfd", "a Zstandard file", UNPACK},
    {"\xfd\x37zXZ", "an xz file", UNPACK},
    {"7z\xbc\xaf", "a 7-Zip archive", UNPACK},
    {"Rar!\x1a", "a RAR archive", UNPACK},
    {"\xff\xfe", "UTF-16, not UTF-8", ENCODE},
    {"\xfe\xff", "UTF-16, not UTF-8", ENCODE},
};

/* Text may start with `ORC` too, so a signature counts only before bytes that text would not have. */
static const Signature *identify(const Decoder *decoder, const char *start, size_t size) {
    const char *valid_end;
    bool has_zero = memchr(start, 0, size);
    bool is_text = g_utf8_validate_len(start, size, &valid_end) || (!has_zero && valid_end + 4 > start + SNIFFED_BYTES);
    for (const Signature *known = SIGNATURES; known < SIGNATURES + G_N_ELEMENTS(SIGNATURES); known++) {
        size_t length = strlen(known->start);
        if (size < length || memcmp(start, known->start, length) != 0)
            continue;
        if (known == SIGNATURES)
            return memmem(start, size, "[Content_Types]", 15) || memmem(start, size, "xl/", 3) ||
                           memmem(start, size, "docProps/", 9) || memmem(start, size, "mimetype", 8)
                       ? &WORKBOOK
                       : known;
        return (decoder->encoding ? has_zero && known->advice != ENCODE : !is_text) ? known : NULL;
    }
    bool alternates =
        size >= 4 && !decoder->encoding && !start[0] != !start[1] && !start[0] == !start[2] && !start[1] == !start[3];
    return alternates ? &UNMARKED_UTF16 : NULL;
}

bool decoder_open(Decoder *decoder, const TextFile *file, Error *error) {
    if (decoder->descriptor >= 0)
        close(decoder->descriptor);
    decoder->file = file;
    if ((decoder->descriptor = open(file->path, O_RDONLY | O_CLOEXEC)) < 0)
        return error_system(error, "cannot read %s", file->path);
    char start[SNIFFED_BYTES];
    size_t size;
    decoder->file_offset = 0;

    if (!read_file(decoder, start, sizeof start, &size, error))
        return false;
    const Signature *signature = identify(decoder, start, size);
    if (signature)
        return error_set(error, "cannot read %s as text: it is %s", file->path, signature->kind) ||
               error_hint(error, "%s", signature->advice);
    decoder->is_gzip = size >= 2 && memcmp(start, "\x1f\x8b", 2) == 0;
    if (decoder->is_gzip && !decoder->inflater.state && inflateInit2(&decoder->inflater, GZIP_WINDOW) != Z_OK)
        return error_set_kind(error, ERROR_MEMORY, "out of memory: cannot unpack %s", file->path);
    if (!decoder_is_plain(decoder) &&
        !memory_reserve(decoder->memory, &decoder->chunks, sizeof *decoder->chunks, error))
        return false;
    restart(decoder, UINT64_MAX);
    return true;
}
