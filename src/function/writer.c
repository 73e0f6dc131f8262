#include "function/writer.h"

bool writer_refuse_length(Error *error) {
    return error_set(error, "a function's result is larger than the limit of 1 GiB for one value");
}

bool writer_relocate(Arena *arena, size_t length, size_t extra, Error *error) {
    if (length + extra > VALUE_MAX_BYTES)
        return writer_refuse_length(error);
    const char *written = arena->next;
    if (!arena_grow(arena, 2 * length + extra, error))
        return false;
    text_copy(arena->next, (Text){written, length});
    return true;
}
