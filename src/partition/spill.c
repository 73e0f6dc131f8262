#include "partition/spill.h"

#include "base/temporary.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { TINY_RESIDENT_PAGES = 8 };

struct Spill {
    Runtime *runtime;
    char *folder;
    int file;
    uint64_t file_size;
    uint64_t pages_on_disk;
    uint64_t bytes_written;
    GQueue resident;
    size_t resident_bytes;
};

static void release(Spill *spill, Page *page) {
    g_queue_unlink(&spill->resident, &page->link);
    spill->resident_bytes -= memory_size(page->bytes);
    memory_free(g_steal_pointer(&page->bytes));
}

static bool evict(Spill *spill, Page *page, Error *error) {
    if (spill->file < 0 && (spill->file = temporary_open(spill->folder, error)) < 0)
        return false;
    for (size_t done = 0; done < page->size;) {
        ssize_t written = pwrite(spill->file, page->bytes + done, page->size - done, (off_t)(spill->file_size + done));
        if (written < 0 && errno != EINTR)
            return temporary_failed(spill->folder, error);
        done += (size_t)MAX(written, 0);
    }
    page->offset = spill->file_size;
    spill->file_size += page->size;
    spill->bytes_written += page->size;
    spill->pages_on_disk++;
    release(spill, page);
    return true;
}

static bool reclaim(void *context, size_t wanted, Error *error) {
    Spill *spill = context;
    size_t freed = 0;
    for (GList *link = spill->resident.head; link && freed < wanted;) {
        Page *page = link->data;
        link = link->next;
        if (page->pins > 0)
            continue;
        freed += memory_size(page->bytes);
        if (!evict(spill, page, error))
            return false;
    }
    return true;
}

Spill *spill_create(Runtime *runtime, const char *folder) {
    Spill *spill = g_new(Spill, 1);
    *spill = (Spill){.runtime = runtime, .folder = g_strdup(folder), .file = -1};
    memory_set_reclaimer(runtime->memory, reclaim, spill);
    return spill;
}

void spill_destroy(Spill *spill) {
    if (spill->file >= 0)
        close(spill->file);
    g_free(spill->folder);
    g_free(spill);
}

const char *spill_folder(const Spill *spill) {
    return spill->folder;
}

size_t spill_resident_bytes(const Spill *spill) {
    return spill->resident_bytes;
}

uint64_t spill_bytes_written(const Spill *spill) {
    return spill->bytes_written;
}

Page *spill_create_page(Spill *spill, size_t capacity, Error *error) {
    if (spill->runtime->tuning.tiny && spill->resident.length >= TINY_RESIDENT_PAGES && !reclaim(spill, 1, error))
        return NULL;
    if (capacity > MEMORY_PAGE_BYTES / 4 * 3)
        capacity = MAX(capacity, MEMORY_PAGE_BYTES);
    char *bytes = memory_allocate(spill->runtime->memory, capacity, error);
    if (!bytes)
        return NULL;
    Page *page = g_new(Page, 1);
    *page = (Page){.link.data = page, .bytes = bytes};
    g_queue_push_tail_link(&spill->resident, &page->link);
    spill->resident_bytes += capacity;
    return page;
}

void spill_destroy_page(Spill *spill, Page *page) {
    if (!page)
        return;
    if (page->bytes) {
        release(spill, page);
    } else if (--spill->pages_on_disk == 0 && ftruncate(spill->file, 0) == 0) {
        spill->file_size = 0;
    }
    g_free(page);
}

bool spill_read(Spill *spill, const Page *page, size_t offset, size_t size, void *out, Error *error) {
    if (page->bytes) {
        memcpy(out, page->bytes + offset, size);
        return true;
    }
    for (size_t done = 0; done < size;) {
        errno = EIO;
        ssize_t got = pread(spill->file, (char *)out + done, size - done, (off_t)(page->offset + offset + done));
        if (got <= 0 && errno != EINTR)
            return temporary_failed(spill->folder, error);
        done += (size_t)MAX(got, 0);
    }
    return true;
}
