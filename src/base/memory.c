#include "base/memory.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Blocks from this size up are mapped directly: they go back to the system when freed, grow without a copy, and can
 * have huge pages, which take most of the cost out of first touching and of random access. */
enum { MAPPED_BYTES = 2 << 20 };

struct Memory {
    size_t limit;
    size_t used;
    size_t peak;
    uint64_t serial;
    uint64_t until_failure;
    Reclaimer *reclaim;
    void *reclaim_context;
};

typedef struct Header {
    Memory *memory;
    size_t size;
} Header;

Memory *memory_create(size_t limit) {
    Memory *memory = g_new0(Memory, 1);
    memory->limit = limit;
    return memory;
}

void memory_destroy(Memory *memory) {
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

uint64_t memory_serial(Memory *memory) {
    return ++memory->serial;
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

static bool make_room(Memory *memory, size_t size, Error *error) {
    if (size > memory->limit || (memory->until_failure > 0 && --memory->until_failure == 0))
        return exhausted(memory, size, error);
    if (memory->used + size > memory->limit && memory->reclaim &&
        !memory->reclaim(memory->reclaim_context, memory->used + size - memory->limit, error))
        return false;
    return memory->used + size <= memory->limit || exhausted(memory, size, error);
}

static size_t footprint(size_t size) {
    size_t bytes = sizeof(Header) + size + MEMORY_PADDING;
    return size < MAPPED_BYTES ? bytes : (bytes + MAPPED_BYTES - 1) / MAPPED_BYTES * MAPPED_BYTES;
}

static Header *mapped(void *address, size_t size) {
    if (address == MAP_FAILED)
        return NULL;
    madvise(address, footprint(size), MADV_HUGEPAGE);
    return address;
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
    if (size >= MAPPED_BYTES)
        header = mapped(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size);
    else
        header = zeroed ? calloc(1, bytes) : malloc(bytes);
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
    header->memory->used -= header->size;
    if (header->size >= MAPPED_BYTES)
        munmap(header, footprint(header->size));
    else
        free(header);
}

size_t memory_size(const void *block) {
    return block ? ((const Header *)block - 1)->size : 0;
}

static void *grow(Memory *memory, void *block, size_t size, Error *error) {
    size_t old_size = memory_size(block);
    if (old_size >= MAPPED_BYTES) {
        if (!make_room(memory, size - old_size, error))
            return NULL;
        void *moved = mremap((Header *)block - 1, footprint(old_size), footprint(size), MREMAP_MAYMOVE);
        return account(memory, mapped(moved, size), old_size, size, error);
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
    size_t spare = old_size >= MAPPED_BYTES ? old_size / 4 : old_size;
    block = grow(memory, block, MAX(size, old_size + spare), error);
    if (!block)
        return false;
    memcpy(address, &block, sizeof block);
    return true;
}
