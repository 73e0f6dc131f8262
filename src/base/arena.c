#include "base/arena.h"

#include <glib.h>
#include <string.h>

enum { SMALLEST_BLOCK = 4096, LARGEST_BLOCK = (4 << 20) - 4096 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t size;
};

static void use_block(Arena *arena, ArenaBlock *block) {
    arena->blocks = block;
    arena->next = (char *)(block + 1);
    arena->left = block->size;
}

bool arena_grow(Arena *arena, size_t size, Error *error) {
    size_t largest = MIN(LARGEST_BLOCK, memory_limit(arena->memory) / 64);
    size_t bytes = MAX(MAX(size + 1, SMALLEST_BLOCK), MIN(2 * (arena->size + size), largest));
    ArenaBlock *block = memory_allocate(arena->memory, sizeof *block + bytes, error);
    if (!block)
        return false;
    *block = (ArenaBlock){arena->blocks, bytes};
    arena->size += bytes;
    use_block(arena, block);
    return true;
}

void *arena_allocate_zeroed(Arena *arena, size_t size, Error *error) {
    void *bytes = arena_allocate(arena, size, error);
    return bytes ? memset(bytes, 0, size) : NULL;
}

static void free_blocks(ArenaBlock *block) {
    while (block) {
        ArenaBlock *older = block->older;
        memory_free(block);
        block = older;
    }
}

void arena_reset(Arena *arena) {
    ArenaBlock *newest = arena->blocks;
    if (!newest)
        return;
    free_blocks(newest->older);
    newest->older = NULL;
    arena->size = newest->size;
    use_block(arena, newest);
}

void arena_release(Arena *arena) {
    free_blocks(arena->blocks);
    *arena = (Arena){.memory = arena->memory};
}
