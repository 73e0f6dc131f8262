#include "base/memory.h"

#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Huge pages take most of the cost out of first touching memory and out of random access. So a block of HUGE_BYTES or
 * more is mapped on its own, which also lets it grow without a copy, and pages are cut from mapped slabs.
 * The rest comes from malloc(). */
enum { HUGE_BYTES = 2 << 20, SLAB_BYTES = 8 << 20, PAGE_STRIDE = 128 << 10 };

struct Memory {
    size_t limit;
    size_t used;
    size_t peak;
    uint64_t until_failure;
    Reclaimer *reclaim;
    void *reclaim_context;
    GPtrArray *slabs;
    GPtrArray *warm_pages; /* free, but still resident */
    GPtrArray *cold_pages;
    Memory *serials; /* the budget that counts them */
    uint64_t serial;
    char *folder;      /* if on disk */
    GHashTable *files; /* the Header of each mapped file */
};

typedef struct Header {
    Memory *memory;
    size_t size;
} Header;

static void unmap_slab(void *slab) {
    munmap(slab, SLAB_BYTES);
}

Memory *memory_create(size_t limit) {
    Memory *memory = g_new(Memory, 1);
    *memory = (Memory){.limit = limit,
                       .slabs = g_ptr_array_new_with_free_func(unmap_slab),
                       .warm_pages = g_ptr_array_new(),
                       .cold_pages = g_ptr_array_new(),
                       .serials = memory,
                       .files = g_hash_table_new(NULL, NULL)};
    return memory;
}

Memory *memory_create_on_disk(Memory *budget, const char *folder) {
    Memory *memory = memory_create(SIZE_MAX / 2);
    memory->serials = budget;
    memory->folder = g_strdup(folder);
    return memory;
}

void memory_destroy(Memory *memory) {
    if (!memory)
        return;
    g_ptr_array_unref(memory->slabs);
    g_ptr_array_unref(memory->warm_pages);
    g_ptr_array_unref(memory->cold_pages);
    g_hash_table_unref(memory->files);
    g_free(memory->folder);
    g_free(memory);
}

void memory_set_reclaimer(Memory *memory, Reclaimer *reclaim, void *context) {
    memory->reclaim = reclaim;
    memory->reclaim_context = context;
}

size_t memory_limit(const Memory *memory) {
    return memory->limit;
}

size_t memory_used(const Memory *memory) {
    return memory->used;
}

size_t memory_peak(const Memory *memory) {
    return memory->peak;
}

void memory_forget_peak(Memory *memory) {
    memory->peak = memory->used;
}

uint64_t memory_serial(Memory *memory) {
    return ++memory->serials->serial;
}

void memory_inject_failure(Memory *memory, uint64_t count) {
    memory->until_failure = count;
}

static bool exhausted(const Memory *memory, size_t size, Error *error) {
    g_autofree char *wanted = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *limit = g_format_size_full(memory->limit, G_FORMAT_SIZE_IEC_UNITS);
    error_set_kind(error, ERROR_MEMORY, "out of memory: another %s does not fit in this rank's %s", wanted, limit);
    return error_hint(error, "Raise --memory, or run on more ranks.");
}

static void *take_last(GPtrArray *array) {
    return g_ptr_array_steal_index_fast(array, array->len - 1);
}

static bool make_room(Memory *memory, size_t size, Error *error) {
    if (size > memory->limit || (memory->until_failure > 0 && --memory->until_failure == 0))
        return exhausted(memory, size, error);
    if (memory->used + size > memory->limit && memory->reclaim &&
        !memory->reclaim(memory->reclaim_context, memory->used + size - memory->limit, error))
        return false;
    if (memory->used + size > memory->limit)
        return exhausted(memory, size, error);
    while (size != MEMORY_PAGE_BYTES && memory->warm_pages->len > (memory->limit - memory->used - size) / PAGE_STRIDE) {
        void *page = take_last(memory->warm_pages);
        /* Without the first, the kernel would fill the hole again to make a huge page. */
        madvise(page, PAGE_STRIDE, MADV_NOHUGEPAGE);
        madvise(page, PAGE_STRIDE, MADV_DONTNEED);
        g_ptr_array_add(memory->cold_pages, page);
    }
    return true;
}

static size_t footprint(size_t size) {
    size_t bytes = sizeof(Header) + size + MEMORY_PADDING;
    return size < HUGE_BYTES ? bytes : (bytes + HUGE_BYTES - 1) / HUGE_BYTES * HUGE_BYTES;
}

static void *advise_huge(void *address, size_t bytes) {
    if (address == MAP_FAILED)
        return NULL;
    madvise(address, bytes, MADV_HUGEPAGE);
    return address;
}

static void *map(size_t bytes) {
    return advise_huge(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), bytes);
}

static void *take_page(Memory *memory) {
    if (memory->warm_pages->len > 0)
        return take_last(memory->warm_pages);
    if (memory->cold_pages->len == 0) {
        char *slab = map(SLAB_BYTES);
        if (!slab)
            return NULL;
        g_ptr_array_add(memory->slabs, slab);
        for (size_t offset = SLAB_BYTES; offset > 0; offset -= PAGE_STRIDE)
            g_ptr_array_add(memory->cold_pages, slab + offset - PAGE_STRIDE);
    }
    return take_last(memory->cold_pages);
}

/* The file's space is claimed first: a write to a hole on a full disk would be a SIGBUS. */
static void *map_file(Memory *memory, size_t bytes, Error *error) {
    int file = temporary_open(memory->folder, error);
    if (file < 0)
        return NULL;
    errno = posix_fallocate(file, 0, (off_t)bytes);
    void *address = errno == 0 ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (address == MAP_FAILED)
        temporary_failed(memory->folder, error);
    else
        g_hash_table_add(memory->files, address);
    close(file);
    return address == MAP_FAILED ? NULL : address;
}

void memory_page_out(Memory *memory) {
    GHashTableIter files;
    g_hash_table_iter_init(&files, memory->files);
    for (void *header; g_hash_table_iter_next(&files, &header, NULL);)
        madvise(header, footprint(((Header *)header)->size), MADV_DONTNEED);
}

static void *account(Memory *memory, Header *header, size_t old_size, size_t size, Error *error) {
    if (!header) {
        error_set_kind(error, ERROR_MEMORY, "out of memory: the system refused %zu bytes", size);
        error_hint(error, "Lower --memory to what the machine has, so that skep spills to disk in time.");
        return NULL;
    }
    *header = (Header){memory, size};
    memory->used += size - old_size;
    memory->peak = MAX(memory->peak, memory->used);
    return header + 1;
}

static void *allocate(Memory *memory, size_t size, bool zeroed, Error *error) {
    if (!make_room(memory, size, error))
        return NULL;
    size_t bytes = footprint(size);
    Header *header;
    if (size >= HUGE_BYTES && memory->folder) {
        if (!(header = map_file(memory, bytes, error)))
            return NULL;
    } else if (size >= HUGE_BYTES) {
        header = map(bytes);
    } else if (size == MEMORY_PAGE_BYTES) {
        if ((header = take_page(memory)) && zeroed)
            memset(header, 0, bytes);
    } else {
        header = zeroed ? calloc(1, bytes) : malloc(bytes);
    }
    return account(memory, header, 0, size, error);
}

void *memory_allocate(Memory *memory, size_t size, Error *error) {
    return allocate(memory, size, false, error);
}

void *memory_allocate_zeroed(Memory *memory, size_t size, Error *error) {
    return allocate(memory, size, true, error);
}

void memory_free(void *block) {
    if (!block)
        return;
    Header *header = (Header *)block - 1;
    Memory *memory = header->memory;
    memory->used -= header->size;
    if (header->size >= HUGE_BYTES) {
        g_hash_table_remove(memory->files, header);
        munmap(header, footprint(header->size));
    } else if (header->size == MEMORY_PAGE_BYTES) {
        g_ptr_array_add(memory->warm_pages, header);
    } else {
        free(header);
    }
}

size_t memory_size(const void *block) {
    return block ? ((const Header *)block - 1)->size : 0;
}

static void *grow(Memory *memory, void *block, size_t size, Error *error) {
    size_t old_size = memory_size(block);
    if (old_size >= HUGE_BYTES && !memory->folder) {
        if (!make_room(memory, size - old_size, error))
            return NULL;
        void *moved = mremap((Header *)block - 1, footprint(old_size), footprint(size), MREMAP_MAYMOVE);
        return account(memory, advise_huge(moved, footprint(size)), old_size, size, error);
    }
    void *grown = memory_allocate(memory, size, error);
    if (grown && block) {
        memcpy(grown, block, old_size);
        memory_free(block);
    }
    return grown;
}

bool memory_reserve(Memory *memory, void *address, size_t size, Error *error) {
    void *block;
    memcpy(&block, address, sizeof block);
    size_t old_size = memory_size(block);
    if (block && size <= old_size)
        return true;
    size_t spare = old_size >= HUGE_BYTES ? old_size / 4 : old_size;
    block = grow(memory, block, MAX(size, old_size + spare), error);
    if (!block)
        return false;
    memcpy(address, &block, sizeof block);
    return true;
}
