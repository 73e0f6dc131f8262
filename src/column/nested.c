#include "column/nested.h"

size_t nested_count(Text packed) {
    static const Type BYTES = {.id = TYPE_BINARY};
    size_t count = 0;
    for (; packed.length > 0; count++)
        nested_next(&packed, &BYTES);
    return count;
}

static char *reserve_value(size_t bound, Arena *arena, Error *error) {
    if (bound <= VALUE_MAX_BYTES)
        return arena_reserve(arena, bound, error);
    error_set(error, "an array, map or struct is larger than the limit of 1 GiB");
    return NULL;
}

static Text commit_value(const char *start, const char *end, Arena *arena) {
    arena_commit(arena, (size_t)(end - start));
    return (Text){start, (size_t)(end - start)};
}

bool nested_build(const Type *type, const Value *items, size_t count, Text *out, Arena *arena, Error *error) {
    size_t bound = 0;
    for (size_t i = 0; i < count; i++)
        bound += nested_item_bound(nested_item_type(type, i), items[i]);
    char *start = reserve_value(bound, arena, error);
    if (!start)
        return false;
    char *end = start;
    for (size_t i = 0; i < count; i++)
        end = nested_put(end, nested_item_type(type, i), items[i]);
    *out = commit_value(start, end, arena);
    return true;
}

static bool count_entries(const Vector *vector, size_t rows, uint32_t *offsets, Error *error) {
    size_t entries = 0;
    offsets[0] = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!vector_is_null(vector, row))
            entries += nested_count(vector_text(vector, row)) / vector->type->field_count;
        if (entries >= NO_ROW)
            return error_set(error, "a batch of arrays or maps has more than 4 billion items");
        offsets[row + 1] = (uint32_t)entries;
    }
    return true;
}

bool nested_unpack(const Vector *vector, size_t rows, Unpacked *out, Arena *arena, Error *error) {
    size_t width = vector->type->field_count;
    if (!(out->offsets = arena_allocate(arena, (rows + 1) * sizeof *out->offsets, error)) ||
        !(out->children = arena_allocate(arena, width * sizeof *out->children, error)) ||
        !count_entries(vector, rows, out->offsets, error))
        return false;
    size_t entries = out->offsets[rows];
    for (size_t i = 0; i < width; i++)
        if (!vector_allocate_nullable(&out->children[i], vector->type->fields[i].type, entries, arena, error))
            return false;
    for (size_t row = 0; row < rows; row++) {
        Text rest = vector_text(vector, row);
        for (size_t entry = out->offsets[row]; entry < out->offsets[row + 1]; entry++)
            for (size_t i = 0; i < width; i++)
                vector_set(&out->children[i], entry, nested_next(&rest, out->children[i].type));
    }
    for (size_t i = 0; i < width; i++)
        if (!memchr(out->children[i].nulls, 1, entries))
            out->children[i].nulls = NULL;
    return true;
}

bool nested_pack(const Type *type, const Unpacked *parts, size_t rows, Vector *out, Arena *arena, Error *error) {
    if (!vector_allocate(out, type, rows, arena, error))
        return false;
    const Vector *children = parts->children;
    for (size_t row = 0; row < rows; row++) {
        size_t bound = 0;
        for (size_t entry = parts->offsets[row]; entry < parts->offsets[row + 1]; entry++)
            for (size_t i = 0; i < type->field_count; i++)
                bound += nested_item_bound(children[i].type, vector_get(&children[i], entry));
        char *start = reserve_value(bound, arena, error);
        if (!start)
            return false;
        char *end = start;
        for (size_t entry = parts->offsets[row]; entry < parts->offsets[row + 1]; entry++)
            for (size_t i = 0; i < type->field_count; i++)
                end = nested_put(end, children[i].type, vector_get(&children[i], entry));
        out->texts[row] = commit_value(start, end, arena);
    }
    return true;
}
