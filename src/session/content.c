#include "session/content.h"

#include "base/hash.h"
#include "text/presence.h"

#include <errno.h>
#include <sys/stat.h>
#include <zlib.h>

/* A piece is what one rank reads at a stretch. A gzip file can only be read from its start, by one rank. */
enum { BLOCK_BYTES = 256 << 10, PIECE_BYTES = 64 * BLOCK_BYTES };

/* Deflate shrinks nothing to less than a 1032nd, so the last power of two within this factor is past the end. */
enum { INFLATION_BOUND = 4096 };

/* A hash in parts of 32 bits, so that sums over ranks cannot overflow, and then the number of bytes hashed. */
enum { SUM_LENGTH = 4, SUM_WORDS };
typedef int64_t Sum[SUM_WORDS];

/* This rank's part in the hashes of one file. */
typedef struct Hashing {
    const Content *content;
    Beginnings wanted;
    Sum *sums;    /* per beginning, of its last block if that is cut */
    Sum *carries; /* per beginning, of whole blocks that count for it and for all longer ones */
    char *block;
} Hashing;

static bool vanished(const char *path, Error *error) {
    return error_set_kind(error, ERROR_CONFLICT, "%s was moved or cut short while it was being read", path);
}

static bool cannot_open(const char *path, Error *error) {
    return errno == ENOENT ? vanished(path, error) : error_system(error, "cannot read %s", path);
}

static bool read_status(const char *path, FileStatus *out, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return cannot_open(path, error);
    *out = (FileStatus){(uint64_t)status.st_size, text_file_time(&status), status.st_ino};
    return true;
}

bool contents_list(Task *task, const char *path, Contents *out, Error *error) {
    TextFiles list;
    if (!text_files_list(task->runtime, task->pool, &path, 1, &list, error) ||
        !presence_check(task->runtime, list, error))
        return false;
    FileStatus *statuses = pool_array(task->pool, FileStatus, list.count);
    bool ok = true;
    for (size_t i = 0; ok && task_is_root(task) && i < list.count; i++)
        ok = read_status(list.files[i].path, &statuses[i], error);
    if (!comm_agree(task->comm, ok, error))
        return false;
    comm_broadcast(task->comm, 0, statuses, list.count * sizeof *statuses);
    Content *contents = pool_array(task->pool, Content, list.count);
    for (size_t i = 0; i < list.count; i++) {
        contents[i] = (Content){.path = list.files[i].path, .status = statuses[i]};
        pool_append(task->pool, out->items, out->count, &contents[i]);
    }
    return true;
}

bool contents_check_unmoved(Task *task, Contents files, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && task_is_root(task) && i < files.count; i++) {
        const Content *content = files.items[i];
        FileStatus now = {0};
        ok = read_status(content->path, &now, error) &&
             ((now.inode == content->status.inode && now.size >= content->status.size) ||
              vanished(content->path, error));
    }
    return comm_agree(task->comm, ok, error);
}

static gzFile open_content(const char *path, Error *error) {
    gzFile file = gzopen(path, "rbe");
    if (!file)
        cannot_open(path, error);
    return file;
}

/* zlib's message starts with the path. */
static bool read_at(gzFile file, uint64_t offset, char *bytes, size_t *size, Error *error) {
    int count = gzseek(file, (z_off_t)offset, SEEK_SET) < 0 ? -1 : gzread(file, bytes, (unsigned)*size);
    *size = (size_t)MAX(count, 0);
    return count >= 0 || error_set(error, "cannot read %s", gzerror(file, NULL));
}

static void add_block(Sum sum, const char *bytes, size_t size, uint64_t offset) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, offset);
    const uint64_t parts[SUM_WORDS] = {(uint32_t)hash.low64, hash.low64 >> 32, (uint32_t)hash.high64, hash.high64 >> 32,
                                       size};
    for (size_t i = 0; i < SUM_WORDS; i++)
        sum[i] += (int64_t)parts[i];
}

static bool hash_range(Task *task, const Hashing *hashing, gzFile file, uint64_t at, uint64_t end, Error *error) {
    const Beginning *wanted = hashing->wanted.items;
    size_t next = 0;
    for (size_t size = BLOCK_BYTES; at < end && size == BLOCK_BYTES; at += size) {
        size = MIN(end - at, BLOCK_BYTES);
        if (!runtime_continues(task->runtime, error) || !read_at(file, at, hashing->block, &size, error))
            return false;
        for (; size > 0 && wanted[next].size < at + size; next++)
            if (wanted[next].size > at)
                add_block(hashing->sums[next], hashing->block, wanted[next].size - at, at);
        if (size > 0)
            add_block(hashing->carries[next], hashing->block, size, at);
    }
    return at == end || !gzdirect(file) || vanished(hashing->content->path, error);
}

static bool hash_piece(Task *task, const Hashing *hashing, uint64_t start, Error *error) {
    gzFile file = open_content(hashing->content->path, error);
    if (!file)
        return false;
    uint64_t end = hashing->wanted.items[hashing->wanted.count - 1].size;
    if (gzdirect(file))
        end = MIN(end, MIN(start + PIECE_BYTES, hashing->content->status.size));
    bool ok = (start > 0 && !gzdirect(file)) || hash_range(task, hashing, file, start, end, error);
    gzclose(file);
    return ok;
}

/* `*turn` counts the pieces of all files, which go to the ranks in turn. */
static bool hash_file(Task *task, const Hashing *hashing, size_t *turn, Error *error) {
    size_t count = hashing->wanted.count;
    uint64_t end = count > 0 ? MIN(hashing->wanted.items[count - 1].size, hashing->content->status.size) : 0;
    for (uint64_t start = 0; start < end; start += PIECE_BYTES)
        if ((*turn)++ % comm_size(task->comm) == comm_rank(task->comm) && !hash_piece(task, hashing, start, error))
            return false;
    Sum carried = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < SUM_WORDS; word++) {
            carried[word] += hashing->carries[i][word];
            hashing->sums[i][word] += carried[word];
        }
    }
    return true;
}

bool contents_hash_beginnings(Task *task, Contents files, Beginnings *wanted, Error *error) {
    size_t total = 0;
    for (size_t i = 0; i < files.count; i++)
        total += wanted[i].count;
    Sum *sums = pool_array(task->pool, Sum, 2 * total + 1);
    char *block = memory_allocate(task->runtime->memory, BLOCK_BYTES, error);
    bool ok = block != NULL;
    for (size_t i = 0, first = 0, turn = 0; ok && i < files.count; first += wanted[i++].count)
        ok = hash_file(task, &(Hashing){files.items[i], wanted[i], sums + first, sums + total + first, block}, &turn,
                       error);
    memory_free(block);
    if (!comm_agree(task->comm, ok, error))
        return false;
    comm_reduce(task->comm, REDUCE_SUM, sums[0], total * SUM_WORDS);
    const int64_t *sum = sums[0];
    for (size_t i = 0; i < files.count; i++)
        for (size_t j = 0; j < wanted[i].count; j++, sum += SUM_WORDS)
            wanted[i].items[j] = (Beginning){(uint64_t)sum[SUM_LENGTH],
                                             pool_printf(task->pool, "%08x%08x%08x%08x", (uint32_t)sum[0],
                                                         (uint32_t)sum[1], (uint32_t)sum[2], (uint32_t)sum[3])};
    return true;
}

bool contents_hash(Task *task, Contents files, Error *error) {
    Beginnings *wanted = pool_array(task->pool, Beginnings, files.count);
    for (size_t i = 0; i < files.count; i++) {
        for (uint64_t size = 1; size / INFLATION_BOUND <= files.items[i]->status.size; size *= 2)
            pool_append(task->pool, wanted[i].items, wanted[i].count, (Beginning){.size = size});
    }
    if (!contents_hash_beginnings(task, files, wanted, error))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        Content *content = files.items[i];
        content->whole = wanted[i].items[wanted[i].count - 1];
        content->heads = (Beginnings){content->whole.size ? g_bit_storage(content->whole.size) : 0, wanted[i].items};
    }
    return true;
}

/* `around` holds the last byte of the old content and the two that follow it. */
static uint64_t next_line(const char around[3], uint64_t size) {
    if (around[0] == '\n' || (around[0] == '\r' && around[1] != '\n'))
        return size;
    if (around[1] == '\r')
        return size + 1 + (around[2] == '\n');
    return around[1] == '\n' ? size + 1 : 0;
}

bool content_next_line(Task *task, const Content *content, uint64_t size, uint64_t *start, Error *error) {
    char around[3] = {0};
    size_t count = MIN(content->whole.size - size + 1, sizeof around);
    gzFile file = task_is_root(task) ? open_content(content->path, error) : NULL;
    bool ok = !task_is_root(task) || (file && read_at(file, size - 1, around, &count, error));
    if (file)
        gzclose(file);
    comm_broadcast(task->comm, 0, around, sizeof around);
    *start = next_line(around, size);
    return comm_agree(task->comm, ok, error);
}
