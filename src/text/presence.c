#include "text/presence.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A file that a rank did not find as it was listed. */
typedef struct Doubt {
    size_t file;
    int cause; /* an errno, or 0 if the file could be opened */
    char host[64];
} Doubt;

/* Opening the file makes an NFS client ask the server, where stat() may answer from its cache. */
static bool is_as_listed(const TextFile *file, int *cause) {
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    *cause = descriptor < 0 ? errno : 0;
    if (descriptor < 0)
        return false;
    struct stat status;
    bool is_same = fstat(descriptor, &status) == 0 && (uint64_t)status.st_size == file->size &&
                   text_file_time(&status) == file->modified;
    close(descriptor);
    return is_same;
}

static void look(const Comm *comm, TextFiles list, GArray *doubts) {
    uint64_t from = text_files_cut(list, comm_rank(comm), comm_size(comm));
    uint64_t to = text_files_cut(list, comm_rank(comm) + 1, comm_size(comm));
    uint64_t end = 0;
    for (size_t i = 0; i < list.count && end <= to; i++) {
        Doubt doubt = {.file = i};
        end += text_file_weight(&list.files[i]);
        if (end > from && !is_as_listed(&list.files[i], &doubt.cause)) {
            g_strlcpy(doubt.host, g_get_host_name(), sizeof doubt.host);
            g_array_append_val(doubts, doubt);
        }
    }
}

/* A log that is being written or rotated has changed on rank 0 too. If it has not, the other rank has another file. */
static bool judge(size_t rank, const TextFile *file, const Doubt *doubt, Error *error) {
    if (!is_as_listed(file, &(int){0}))
        return true;
    if (doubt->cause)
        error_set(error, "rank %zu on %s cannot read %s, though rank 0 on %s can: %s", rank, doubt->host, file->path,
                  g_get_host_name(), g_strerror(doubt->cause));
    else
        error_set(error, "rank %zu on %s sees a different %s from rank 0 on %s: its size or its time differs", rank,
                  doubt->host, file->path, g_get_host_name());
    return error_hint(error, "Put it on a shared file system, or copy it to each node with its time kept, as "
                             "sbcast --preserve and cp -p do.");
}

bool presence_check(const Runtime *runtime, TextFiles list, Error *error) {
    Comm *comm = runtime->comm;
    g_autoptr(GArray) mine = g_array_new(false, false, sizeof(Doubt));
    if (comm_rank(comm) > 0)
        look(comm, list, mine);
    if (!comm_any(comm, mine->len > 0))
        return true;
    g_autoptr(GPtrArray) all = comm_gather(comm, mine->data, mine->len * sizeof(Doubt));
    bool ok = true;
    for (size_t rank = 1; rank < all->len; rank++) {
        size_t size;
        const Doubt *doubts = g_bytes_get_data(all->pdata[rank], &size);
        for (size_t i = 0; ok && i < size / sizeof *doubts; i++)
            ok = judge(rank, &list.files[doubts[i].file], &doubts[i], error);
    }
    return comm_agree(comm, ok, error);
}
