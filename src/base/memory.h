/* A rank's memory budget. Everything that grows with the data is allocated here.
 *
 * When an allocation would pass the limit, the budget first asks its reclaimer to move spooled rows to disk.
 * If that is not enough, the allocation fails with ERROR_MEMORY. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* This many bytes past the end of each allocation may be read and written, so vector loops need no tail. */
enum { MEMORY_PADDING = 64 };

/* Blocks of exactly this size are the cheapest to allocate and free in great numbers. */
enum { MEMORY_PAGE_BYTES = (128 << 10) - 128 };

typedef struct Memory Memory;

/* Frees about `wanted` bytes of the budget if it can. Fails only on an I/O error. */
typedef bool Reclaimer(void *context, size_t wanted, Error *error);

Memory *memory_create(size_t limit);
void memory_destroy(Memory *memory);

/* Memory with no limit whose large blocks are mapped files in `folder`, for the rare thing that can be neither split
 * nor held: one window partition, or the rows of one join key. Call memory_page_out() often to keep it on disk. */
Memory *memory_create_on_disk(Memory *budget, const char *folder);
void memory_page_out(Memory *memory);

void memory_set_reclaimer(Memory *memory, Reclaimer *reclaim, void *context);

size_t memory_limit(const Memory *memory);
size_t memory_used(const Memory *memory);
/* The most used since memory_forget_peak(). */
size_t memory_peak(const Memory *memory);
void memory_forget_peak(Memory *memory);

/* A number that this budget has not given out before, and never 0. It tells objects apart across reuse of addresses. */
uint64_t memory_serial(Memory *memory);

/* For testing error paths: makes the `count`th allocation from now fail. 0 turns it off. */
void memory_inject_failure(Memory *memory, uint64_t count);

/* Aligned to 16 bytes. */
void *memory_allocate(Memory *memory, size_t size, Error *error);
void *memory_allocate_zeroed(Memory *memory, size_t size, Error *error);
void memory_free(void *block);

/* The size that `block` was allocated or grown to; 0 for NULL. */
size_t memory_size(const void *block);

/* Makes the block at `*address` (which may be NULL) hold at least `size` bytes, growing geometrically and keeping its
 * contents. `address` is the address of a pointer of any type. On failure the block is as it was. */
bool memory_reserve(Memory *memory, void *address, size_t size, Error *error);
