/* Builds a string or a packed value of unknown length at the tip of an arena, which nothing else may use meanwhile.
 * A failure is remembered and reported by writer_finish(), so the calls between need no checks. */
#pragma once

#include "column/nested.h"
#include "function/characters.h"

/* The most that a function makes from a number alone, as repeat() does. */
enum { GENERATED_MAX_BYTES = 1 << 27 };

typedef struct Writer {
    Arena *arena;
    Error *error;
    size_t length;
    bool has_failed;
} Writer;

static inline Writer writer_start(Arena *arena, Error *error) {
    return (Writer){arena, error, 0, false};
}

/* Moves the first `length` bytes at the arena's tip to a block with room for `extra` more. */
bool writer_relocate(Arena *arena, size_t length, size_t extra, Error *error);

/* Sets the error for a value past VALUE_MAX_BYTES. Returns false. */
bool writer_refuse_length(Error *error);

/* Room for up to `size` bytes, or NULL after a failure. Follow it with writer_advance(). */
static inline char *writer_room(Writer *writer, size_t size) {
    if (UNLIKELY(writer->length + size >= writer->arena->left) && !writer->has_failed)
        writer->has_failed = !writer_relocate(writer->arena, writer->length, size, writer->error);
    return UNLIKELY(writer->has_failed) ? NULL : writer->arena->next + writer->length;
}

static inline void writer_advance(Writer *writer, const char *end) {
    writer->length = (size_t)(end - writer->arena->next);
}

static inline void writer_text(Writer *writer, Text text) {
    char *out = writer_room(writer, text.length);
    if (out)
        writer_advance(writer, text_copy(out, text));
}

static inline void writer_byte(Writer *writer, char byte) {
    writer_text(writer, (Text){&byte, 1});
}

static inline void writer_fill(Writer *writer, char byte, size_t count) {
    char *out = writer_room(writer, count);
    if (out)
        writer_advance(writer, (char *)memset(out, byte, count) + count);
}

static inline void writer_character(Writer *writer, gunichar character) {
    enum { LONGEST = 6 };
    char *out = writer_room(writer, LONGEST);
    if (!out)
        return;
    *out = (char)character;
    writer_advance(writer, out + (character < 0x80 ? 1 : g_unichar_to_utf8(character, out)));
}

/* Appends an item of a packed value. */
TEMPLATE void writer_item(Writer *writer, const Type *type, Value value) {
    char *out = writer_room(writer, nested_item_bound(type, value));
    if (out)
        writer_advance(writer, nested_put(out, type, value));
}

TEMPLATE void writer_text_item(Writer *writer, Text text) {
    static const Type STRING = {.id = TYPE_STRING};
    writer_item(writer, &STRING, (Value){.text = text});
}

static inline bool writer_finish(Writer *writer, Text *text) {
    if (!writer_room(writer, 0))
        return false;
    *text = (Text){writer->arena->next, writer->length};
    arena_commit(writer->arena, writer->length);
    return LIKELY(writer->length <= VALUE_MAX_BYTES) || writer_refuse_length(writer->error);
}
