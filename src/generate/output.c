#include "generate/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* In each round every rank makes this many units, learns where they go, and writes them there. */
enum { ROUND_UNITS = 16384 };

bool output_check_free(const char *path, Error *error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    error_set(error, "%s exists already", path);
    return error_hint(error, "Remove it, or name another folder with --output.");
}

static bool write_at(int descriptor, const GString *text, uint64_t offset) {
    for (size_t done = 0; done < text->len;) {
        ssize_t written = pwrite(descriptor, text->str + done, text->len - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(written, 0);
    }
    return true;
}

static bool write_units(Comm *comm, const SampleFile *file, const char *path, int descriptor, const Chance *shuffle,
                        uint64_t *bytes, Error *error) {
    g_autoptr(GString) text = g_string_new(comm_rank(comm) == 0 ? file->header : NULL);
    for (uint64_t round = 0; round < file->units; round += ROUND_UNITS * comm_size(comm)) {
        uint64_t first = round + ROUND_UNITS * comm_rank(comm), end = MIN(first + ROUND_UNITS, file->units);
        for (uint64_t unit = first; unit < end; unit++)
            file->write(file->model, file->first_unit + (shuffle ? chance_permute(*shuffle, unit, file->units) : unit),
                        text);
        bool ok = write_at(descriptor, text, *bytes + comm_sum_before(comm, text->len)) ||
                  error_system(error, "cannot write %s", path);
        if (!comm_agree(comm, ok, error))
            return false;
        *bytes += comm_sum(comm, text->len);
        g_string_truncate(text, 0);
    }
    return true;
}

/* The draft's name starts with a dot, so a table over the folder passes it by. */
static bool create_draft(const char *path, char draft[PATH_MAX], Error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_system(error, "cannot create the folder %s", folder);
    g_snprintf(draft, PATH_MAX, "%s/.generate-XXXXXX", folder);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return error_system(error, "cannot create %s", path);
    close(descriptor);
    return true;
}

static bool fill_draft(Comm *comm, const SampleFile *file, const char *path, const char *draft, const Chance *shuffle,
                       uint64_t *bytes, Error *error) {
    int descriptor = open(draft, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_system(error, "rank %zu cannot write %s", comm_rank(comm), path);
        error_hint(error, "All ranks must see the same --output folder.");
    }
    bool ok =
        comm_agree(comm, descriptor >= 0, error) && write_units(comm, file, path, descriptor, shuffle, bytes, error);
    /* A network file system may report a full disk only now. */
    if (descriptor >= 0 && close(descriptor) != 0 && ok)
        ok = error_system(error, "cannot write %s", path);
    return comm_agree(comm, ok, error);
}

bool output_write(Comm *comm, const SampleFile *file, const char *path, const Chance *shuffle, uint64_t *bytes,
                  Error *error) {
    char draft[PATH_MAX] = "";
    bool leads = comm_rank(comm) == 0;
    if (!comm_agree(comm, !leads || create_draft(path, draft, error), error))
        return false;
    comm_broadcast(comm, 0, draft, sizeof draft);
    *bytes = 0;
    bool ok = fill_draft(comm, file, path, draft, shuffle, bytes, error);
    if (leads) {
        /* Unlike rename(), link() does not replace a file that has appeared meanwhile. */
        ok = ok && (link(draft, path) == 0 || error_system(error, "cannot create %s", path));
        unlink(draft);
    }
    return comm_agree(comm, ok, error);
}
