/* Budgeted memory that is handed out piece by piece and taken back all at once: a batch's vectors, a table's strings.
 */
#pragma once

#include "base/memory.h"

typedef struct ArenaBlock ArenaBlock;

/* Start with `(Arena){.memory = memory}`. As with the budget, MEMORY_PADDING bytes after any piece are readable. */
typedef struct Arena {
    Memory *memory;
    char *next;
    size_t left;
    size_t size; /* bytes taken from the budget */
    ArenaBlock *blocks;
} Arena;

/* Starts a block of at least `size` bytes. */
bool arena_grow(Arena *arena, size_t size, Error *error);

/* Room for up to `size` unaligned bytes. Follow it with arena_commit() of the number used. */
static inline char *arena_reserve(Arena *arena, size_t size, Error *error) {
    return LIKELY(size < arena->left) || arena_grow(arena, size, error) ? arena->next : NULL;
}

static inline void arena_commit(Arena *arena, size_t size) {
    arena->next += size;
    arena->left -= size;
}

/* Unaligned. */
static inline char *arena_bytes(Arena *arena, size_t size, Error *error) {
    char *bytes = arena_reserve(arena, size, error);
    if (bytes)
        arena_commit(arena, size);
    return bytes;
}

/* Aligned to 16 bytes. */
static inline void *arena_allocate(Arena *arena, size_t size, Error *error) {
    char *bytes = arena_bytes(arena, size + 15, error);
    return bytes ? bytes + (-(uintptr_t)bytes & 15) : NULL;
}

/* Aligned working room, which the arena's next piece reuses. */
static inline void *arena_scratch(Arena *arena, size_t size, Error *error) {
    char *bytes = arena_reserve(arena, size + 15, error);
    return bytes ? bytes + (-(uintptr_t)bytes & 15) : NULL;
}

void *arena_allocate_zeroed(Arena *arena, size_t size, Error *error);

/* Takes back every piece, and keeps the newest block for reuse. */
void arena_reset(Arena *arena);

/* Returns everything to the budget. The arena can be used again. */
void arena_release(Arena *arena);
