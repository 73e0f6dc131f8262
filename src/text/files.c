#include "text/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FOLDER_DEPTH = 32, SAMPLE_BYTES = 16 << 10 };

/* Of gzipped text, for which no line ends are counted. */
enum { PACKED_ROW_BYTES = 20 };

static bool is_hidden(const char *name) {
    return name[0] == '_' || name[0] == '.';
}

static int is_listed(const struct dirent *entry) {
    return !is_hidden(entry->d_name);
}

/* By bytes, since alphasort() would follow the locale. */
static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool add_path(Pool *pool, const char *path, int depth, TextFiles *list, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return error_system(error, "cannot read %s", path);
    if (S_ISREG(status.st_mode)) {
        TextFile file = {
            .path = pool_string(pool, path), .size = (uint64_t)status.st_size, .modified = text_file_time(&status)};
        pool_append(pool, list->files, list->count, file);
        return true;
    }
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "cannot read %s: it is a pipe or a device", path) ||
               error_hint(error, "Save its contents to a file, and read that.");
    if (depth == MAX_FOLDER_DEPTH)
        return error_set(error, "cannot read %s: folders nest more than %d deep", path, MAX_FOLDER_DEPTH) ||
               error_hint(error, "Look for a symbolic link to one of its own parents.");
    struct dirent **entries;
    int count = scandir(path, &entries, is_listed, compare_entries);
    if (count < 0)
        return error_system(error, "cannot list %s", path);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        g_autofree char *inner = g_build_filename(path, entries[i]->d_name, NULL);
        ok = ok && add_path(pool, inner, depth + 1, list, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* Whether a wildcard stood for a hidden name. One that the pattern spells out is wanted. */
static bool matched_hidden(const char *pattern, const char *match) {
    g_auto(GStrv) names = g_strsplit(match, "/", -1);
    for (char **name = names; *name; name++) {
        char start[] = {'/', **name, '\0'};
        if (is_hidden(*name) && pattern[0] != **name && !strstr(pattern, start))
            return true;
    }
    g_autofree char *last_pattern = g_path_get_basename(pattern);
    g_autofree char *last_name = g_path_get_basename(match);
    return is_hidden(last_name) && !is_hidden(last_pattern);
}

static int stops_glob(UNUSED const char *path, int reason) {
    return reason != ENOENT && reason != ENOTDIR;
}

static bool add_glob(Pool *pool, const char *pattern, TextFiles *list, Error *error) {
    glob_t matches = {0};
    int status = glob(pattern, GLOB_NOSORT | GLOB_BRACE, stops_glob, &matches);
    bool ok = status == 0 || status == GLOB_NOMATCH || error_system(error, "cannot list %s", pattern);
    if (status == 0)
        qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, compare_paths);
    size_t taken = 0;
    for (size_t i = 0; ok && i < matches.gl_pathc; i++) {
        const char *match = matches.gl_pathv[i];
        if (matched_hidden(pattern, match) || (i > 0 && strcmp(match, matches.gl_pathv[i - 1]) == 0))
            continue;
        ok = add_path(pool, match, 0, list, error);
        taken++;
    }
    globfree(&matches);
    return ok && (taken > 0 || error_set(error, "no file matches %s", pattern));
}

bool text_files_find(Pool *pool, const char *path, TextFiles *list, Error *error) {
    if (strpbrk(path, "*?[{") && access(path, F_OK) != 0)
        return add_glob(pool, path, list, error);
    return add_path(pool, path, 0, list, error);
}

/* A list is its count, then each file's size, time and terminated path. */
static GBytes *pack_lists(const TextFiles *lists, size_t count) {
    GString *packed = g_string_new(NULL);
    for (const TextFiles *list = lists; list < lists + count; list++) {
        uint64_t files = list->count;
        g_string_append_len(packed, (const char *)&files, sizeof files);
        for (const TextFile *file = list->files; file < list->files + list->count; file++) {
            g_string_append_len(packed, (const char *)&file->size, sizeof file->size);
            g_string_append_len(packed, (const char *)&file->modified, sizeof file->modified);
            g_string_append_len(packed, file->path, (gssize)strlen(file->path) + 1);
        }
    }
    return g_string_free_to_bytes(packed);
}

static void unpack_lists(Pool *pool, const char *packed, TextFiles *lists, size_t count) {
    for (TextFiles *list = lists; list < lists + count; list++) {
        uint64_t files = load_64(packed);
        packed += sizeof files;
        while (list->count < files) {
            TextFile file = {.size = load_64(packed), .modified = (int64_t)load_64(packed + sizeof file.size)};
            packed += sizeof file.size + sizeof file.modified;
            file.path = pool_string(pool, packed);
            packed += strlen(file.path) + 1;
            pool_append(pool, list->files, list->count, file);
        }
    }
}

bool text_files_list(const Runtime *runtime, Pool *pool, const char *const *paths, size_t count, TextFiles *lists,
                     Error *error) {
    bool is_root = comm_rank(runtime->comm) == 0;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        lists[i] = (TextFiles){0};
        ok = ok && (!is_root || text_files_find(pool, paths[i], &lists[i], error));
    }
    if (!comm_agree(runtime->comm, ok, error))
        return false;
    g_autoptr(GBytes) packed = comm_share(runtime->comm, is_root ? pack_lists(lists, count) : NULL);
    if (!is_root)
        unpack_lists(pool, g_bytes_get_data(packed, NULL), lists, count);
    return true;
}

uint64_t text_files_cut(TextFiles list, size_t share, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < list.count; i++)
        total += text_file_weight(&list.files[i]);
    return total / count * share + total % count * share / count;
}

/* A file that cannot be read gives a guess. The scan reports it. */
static double row_bytes(const char *path) {
    char sample[SAMPLE_BYTES];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return PACKED_ROW_BYTES;
    ssize_t size = read(descriptor, sample, sizeof sample);
    close(descriptor);
    if (size < 2 || memcmp(sample, "\x1f\x8b", 2) == 0)
        return PACKED_ROW_BYTES;
    size_t feeds = 0;
    size_t returns = 0;
    for (ssize_t i = 0; i < size; i++) {
        feeds += sample[i] == '\n';
        returns += sample[i] == '\r';
    }
    return (double)size / (double)MAX(MAX(feeds, returns), 1);
}

double text_files_estimate_rows(const Runtime *runtime, TextFiles list) {
    const TextFile *largest = list.files;
    uint64_t bytes = 0;
    for (size_t i = 0; i < list.count; i++) {
        bytes += text_file_weight(&list.files[i]);
        largest = list.files[i].size > largest->size ? &list.files[i] : largest;
    }
    double rows = bytes > 0 && comm_rank(runtime->comm) == 0 ? (double)bytes / row_bytes(largest->path) : 0;
    comm_broadcast(runtime->comm, 0, &rows, sizeof rows);
    return rows;
}
