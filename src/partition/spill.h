/* Pages: blocks of budgeted memory that move to a scratch file, oldest first, when the budget needs the room. */
#pragma once

#include "partition/runtime.h"

typedef struct Page {
    GList link;  /* in the queue of resident pages */
    char *bytes; /* NULL once on disk; may go there during any allocation unless pinned */
    size_t size; /* bytes in use */
    size_t pins;
    uint64_t offset; /* in the file */
    uint64_t rows;   /* the rest is the owner's */
    size_t source;
} Page;

/* Becomes the budget's reclaimer. */
Spill *spill_create(Runtime *runtime, const char *folder);
void spill_destroy(Spill *spill);

const char *spill_folder(const Spill *spill);
size_t spill_resident_bytes(const Spill *spill);
uint64_t spill_bytes_written(const Spill *spill);

/* An empty, resident page with room for at least `capacity` bytes. */
Page *spill_create_page(Spill *spill, size_t capacity, Error *error);
void spill_destroy_page(Spill *spill, Page *page);

/* Copies bytes out of a page, wherever it is. */
bool spill_read(Spill *spill, const Page *page, size_t offset, size_t size, void *out, Error *error);
