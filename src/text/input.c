#include "text/input.h"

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

struct Input {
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

Input *input_create(Memory *memory, const char *encoding) {
    Input *input = g_new(Input, 1);
    *input = (Input){.memory = memory, .encoding = encoding, .descriptor = -1};
    input->converter = encoding ? g_iconv_open("UTF-8", encoding) : (GIConv)-1;
    return input;
}

void input_destroy(Input *input) {
    if (!input)
        return;
    if (input->descriptor >= 0)
        close(input->descriptor);
    if (input->converter != (GIConv)-1)
        g_iconv_close(input->converter);
    inflateEnd(&input->inflater);
    memory_free(input->chunks);
    g_free(input);
}

bool input_is_plain(const Input *input) {
    return !input->is_gzip && !input->encoding;
}

VECTORIZED static void count_lines(LineCount *count, const char *bytes, size_t size) {
    if (size == 0)
        return;
    uint32_t ends = bytes[0] == '\r' || (bytes[0] == '\n' && !count->after_return);
    for (size_t i = 1; i < size; i++)
        ends += (uint32_t)((bytes[i] == '\r') | ((bytes[i] == '\n') & (bytes[i - 1] != '\r')));
    *count = (LineCount){count->ends + ends, bytes[size - 1] == '\r'};
}

static bool read_file(Input *input, char *out, size_t size, size_t *got, Error *error) {
    size = MIN(size, input->file->size - MIN(input->file_offset, input->file->size));
    for (*got = 0; *got < size;) {
        ssize_t count = pread(input->descriptor, out + *got, size - *got, (off_t)input->file_offset);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return error_system(error, "cannot read %s", input->file->path);
        if (count == 0)
            return error_set(error, "%s became shorter while it was being read", input->file->path) ||
                   error_hint(error, "Run the statement again when nothing is rewriting the file.");
        *got += (size_t)count;
        input->file_offset += (size_t)count;
    }
    return true;
}

static bool bad_gzip(const Input *input, const char *how, Error *error) {
    return error_set(error, "%s: the gzip data is %s", input->file->path, how) ||
           error_hint(error, "Copy or download the file again; `gzip --test` checks it.");
}

/* A gzip file is any number of members, and perhaps zeros that pad it to a block. */
static bool inflate_some(Input *input, Error *error) {
    Chunk *packed = &input->chunks->packed;
    for (; !input->is_inside_member && packed->left > 0 && *packed->next == 0; packed->left--)
        packed->next++;
    if (!input->is_inside_member && packed->left == 0)
        return true;
    z_stream *inflater = &input->inflater;
    if (!input->is_inside_member)
        inflateReset(inflater);
    inflater->next_in = (Bytef *)packed->next;
    inflater->avail_in = (uInt)packed->left;
    int status = inflate(inflater, Z_NO_FLUSH);
    packed->next = (char *)inflater->next_in;
    packed->left = inflater->avail_in;
    input->is_inside_member = status != Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END ||
           bad_gzip(input, status == Z_BUF_ERROR ? "cut off" : "damaged", error);
}

static bool read_unpacked(Input *input, char *out, size_t size, size_t *got, Error *error) {
    if (!input->is_gzip)
        return read_file(input, out, size, got, error);
    Chunk *packed = &input->chunks->packed;
    input->inflater.next_out = (Bytef *)out;
    input->inflater.avail_out = (uInt)size;
    while (input->inflater.avail_out > 0) {
        if (packed->left == 0 && !read_file(input, packed->next = packed->bytes, CHUNK_BYTES, &packed->left, error))
            return false;
        if (packed->left == 0 && !input->is_inside_member)
            break;
        if (!inflate_some(input, error))
            return false;
    }
    *got = size - input->inflater.avail_out;
    return true;
}

/* Leaves `decoded` empty only at the end. */
static bool decode_some(Input *input, Error *error) {
    Chunk *encoded = &input->chunks->encoded;
    Chunk *decoded = &input->chunks->decoded;
    do {
        size_t got;
        encoded->next = memmove(encoded->bytes, encoded->next, encoded->left);
        size_t wanted = MIN(CHUNK_BYTES - encoded->left, input->encoded_left);
        if (!read_unpacked(input, encoded->bytes + encoded->left, wanted, &got, error))
            return false;
        input->encoded_left -= got;
        size_t offered = encoded->left += got;
        char *out = decoded->next = decoded->bytes;
        gsize room = CHUNK_BYTES;
        g_iconv(input->converter, offered > 0 ? &encoded->next : NULL, &encoded->left, &out, &room);
        decoded->left = CHUNK_BYTES - room;
        count_lines(&input->decoded_lines, decoded->bytes, decoded->left);
        if (offered > 0 && encoded->left == offered && decoded->left == 0)
            return error_set(error, "%s:%" PRIu64 ": the text is not valid %s", input->file->path,
                             input->decoded_lines.ends + 1, input->encoding) ||
                   error_hint(error, "Check the declared encoding against the file.");
        if (offered == 0)
            break;
    } while (decoded->left == 0);
    return true;
}

static bool read_decoded(Input *input, char *out, size_t size, size_t *got, Error *error) {
    Chunk *decoded = &input->chunks->decoded;
    for (*got = 0; *got < size;) {
        if (decoded->left == 0 && !decode_some(input, error))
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

bool input_read(Input *input, char *out, size_t size, size_t *got, Error *error) {
    if (!(input->encoding ? read_decoded : read_unpacked)(input, out, size, got, error))
        return false;
    input->offset += *got;
    return true;
}

static void restart(Input *input, uint64_t most_encoded) {
    input->file_offset = input->offset = 0;
    input->encoded_left = most_encoded;
    if (input_is_plain(input))
        return;
    Chunks *chunks = input->chunks;
    chunks->packed.left = chunks->encoded.left = chunks->decoded.left = 0;
    chunks->encoded.next = chunks->encoded.bytes;
    input->is_inside_member = false;
    input->decoded_lines = (LineCount){0};
    if (input->encoding) {
        /* A reset would keep the byte order that the last file's mark set. */
        g_iconv_close(input->converter);
        input->converter = g_iconv_open("UTF-8", input->encoding);
    }
}

/* Stops early at the end of the text. `lines` may be NULL. */
static bool read_up_to(Input *input, uint64_t offset, LineCount *lines, Error *error) {
    char bytes[CHUNK_BYTES];
    for (size_t got = 1; got > 0 && input->offset < offset;) {
        if (!input_read(input, bytes, MIN(sizeof bytes, offset - input->offset), &got, error))
            return false;
        if (lines)
            count_lines(lines, bytes, got);
    }
    return true;
}

bool input_seek(Input *input, uint64_t offset, Error *error) {
    if (input_is_plain(input)) {
        input->file_offset = input->offset = offset;
        return true;
    }
    if (offset < input->offset)
        restart(input, UINT64_MAX);
    return read_up_to(input, offset, NULL, error);
}

bool input_find_start(Input *input, uint64_t *offset, Error *error) {
    *offset = input->file->start;
    if (!input->encoding)
        return true;
    restart(input, input->file->start);
    bool ok = read_up_to(input, UINT64_MAX, NULL, error);
    *offset = input->offset;
    restart(input, UINT64_MAX);
    return ok;
}

bool input_find_line(Input *input, uint64_t offset, uint64_t *line, Error *error) {
    LineCount lines = {0};
    bool ok = input_seek(input, 0, error) && read_up_to(input, offset, &lines, error);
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
static const Signature *identify(const Input *input, const char *start, size_t size) {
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
        return (input->encoding ? has_zero && known->advice != ENCODE : !is_text) ? known : NULL;
    }
    bool alternates =
        size >= 4 && !input->encoding && !start[0] != !start[1] && !start[0] == !start[2] && !start[1] == !start[3];
    return alternates ? &UNMARKED_UTF16 : NULL;
}

bool input_open(Input *input, const TextFile *file, Error *error) {
    if (input->descriptor >= 0)
        close(input->descriptor);
    input->file = file;
    if ((input->descriptor = open(file->path, O_RDONLY | O_CLOEXEC)) < 0)
        return error_system(error, "cannot read %s", file->path);
    char start[SNIFFED_BYTES];
    size_t size;
    input->file_offset = 0;

    if (!read_file(input, start, sizeof start, &size, error))
        return false;
    const Signature *signature = identify(input, start, size);
    if (signature)
        return error_set(error, "cannot read %s as text: it is %s", file->path, signature->kind) ||
               error_hint(error, "%s", signature->advice);
    input->is_gzip = size >= 2 && memcmp(start, "\x1f\x8b", 2) == 0;
    if (input->is_gzip && !input->inflater.state && inflateInit2(&input->inflater, GZIP_WINDOW) != Z_OK)
        return error_set_kind(error, ERROR_MEMORY, "out of memory: cannot unpack %s", file->path);
    if (!input_is_plain(input) && !memory_reserve(input->memory, &input->chunks, sizeof *input->chunks, error))
        return false;
    restart(input, UINT64_MAX);
    return true;
}
