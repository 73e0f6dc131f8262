#include "column/vector.h"

#include "base/hash.h"
#include "column/integers.h"

static const uint64_t NULL_HASH = 0x5bd1e9955bd1e995U;

bool vector_allocate(Vector *vector, const Type *type, size_t rows, Arena *arena, Error *error) {
    *vector = (Vector){.type = type, .values = arena_allocate(arena, rows * type_width(type), error)};
    return vector->values != NULL;
}

bool vector_allocate_nullable(Vector *vector, const Type *type, size_t rows, Arena *arena, Error *error) {
    if (!vector_allocate(vector, type, rows, arena, error))
        return false;
    vector->nulls = arena_allocate_zeroed(arena, rows, error);
    return vector->nulls != NULL;
}

bool vector_repeat(Vector *vector, const Type *type, Value value, size_t rows, Arena *arena, Error *error) {
    if (!(value.is_null ? vector_allocate_nullable : vector_allocate)(vector, type, rows, arena, error))
        return false;
    size_t size = rows * type_width(type);
    if (rows > 0)
        vector_set(vector, 0, value);
    for (size_t done = type_width(type); done < size; done *= 2)
        memcpy((char *)vector->values + done, vector->values, done < size - done ? done : size - done);
    if (value.is_null)
        memset(vector->nulls, 1, rows);
    vector->is_constant = true;
    vector->has_range = type_layout(type) == LAYOUT_INTEGER;
    vector->range = value.is_null || !vector->has_range ? RANGE_EMPTY : (Range){value.integer, value.integer};
    return true;
}

TEMPLATE void gather_width(const char *restrict values, size_t width, const uint32_t *rows, size_t count,
                           char *restrict out) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * width, values + rows[i] * width, width);
}

static void *gather(const void *values, size_t width, const uint32_t *rows, size_t count, Arena *arena, Error *error) {
    char *out = arena_allocate(arena, count * width, error);
    if (!out)
        return NULL;
    if (width == 1)
        gather_width(values, 1, rows, count, out);
    else if (width == 4)
        gather_width(values, 4, rows, count, out);
    else if (width == 8)
        gather_width(values, 8, rows, count, out);
    else
        gather_width(values, 16, rows, count, out);
    return out;
}

bool vector_flatten(Vector *vector, size_t rows, Arena *arena, Error *error) {
    if (!vector->dictionary)
        return true;
    Text *texts = gather(vector->dictionary->texts, sizeof(Text), vector->codes, rows, arena, error);
    if (!texts)
        return false;
    vector->texts = texts;
    vector->dictionary = NULL;
    return true;
}

bool vector_gather(const Vector *vector, const uint32_t *rows, size_t count, Vector *out, Arena *arena, Error *error) {
    Vector result = *vector;
    result.values = gather(vector->values, vector_width(vector), rows, count, arena, error);
    if (!result.values || (vector->nulls && !(result.nulls = gather(vector->nulls, 1, rows, count, arena, error))))
        return false;
    *out = result;
    return true;
}

bool vector_gather_outer(const Vector *vector, const uint32_t *rows, size_t count, Vector *out, Arena *arena,
                         Error *error) {
    size_t real = 0;
    while (real < count && rows[real] == NO_ROW)
        real++;
    if (real == count)
        return vector_repeat(out, vector->type, VALUE_NULL, count, arena, error);
    uint32_t *stand_ins = arena_allocate(arena, count * sizeof *stand_ins, error);
    uint8_t *nulls = stand_ins ? arena_allocate(arena, count, error) : NULL;
    if (!nulls)
        return false;
    uint8_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= nulls[i] = rows[i] == NO_ROW;
        stand_ins[i] = nulls[i] ? rows[real] : rows[i];
    }
    if (!vector_gather(vector, stand_ins, count, out, arena, error))
        return false;
    if (any) {
        for (size_t i = 0; out->nulls && i < count; i++)
            nulls[i] |= out->nulls[i];
        out->nulls = nulls;
        out->is_constant = false;
    }
    return true;
}

bool batch_gather(const Batch *batch, const uint32_t *rows, size_t count, Batch *out, Arena *arena, Error *error) {
    Vector *columns = arena_allocate(arena, batch->width * sizeof *columns, error);
    if (!columns)
        return false;
    for (size_t i = 0; i < batch->width; i++)
        if (!vector_gather(&batch->columns[i], rows, count, &columns[i], arena, error))
            return false;
    *out = (Batch){count, batch->width, columns};
    return true;
}

bool batch_slice(const Batch *batch, size_t first, size_t count, Batch *out, Arena *arena, Error *error) {
    Vector *columns = arena_allocate(arena, batch->width * sizeof *columns, error);
    if (!columns)
        return false;
    for (size_t i = 0; i < batch->width; i++)
        columns[i] = vector_slice(&batch->columns[i], first);
    *out = (Batch){count, batch->width, columns};
    return true;
}

Range vector_range(const Vector *vector, size_t rows) {
    return vector->has_range ? vector->range : integers_range(vector->integers, vector->nulls, rows);
}

VECTORIZED static void hash_integers(const int64_t *restrict integers, size_t rows, uint64_t *restrict hashes) {
    for (size_t row = 0; row < rows; row++)
        hashes[row] = hash_word((uint64_t)integers[row]);
}

static void hash_texts(const Vector *vector, size_t rows, uint64_t *hashes) {
    const Dictionary *dictionary = vector->dictionary;
    if (dictionary && dictionary->count < rows && dictionary->count <= BATCH_ROWS) {
        uint64_t entries[BATCH_ROWS];
        hash_texts(&(Vector){.texts = (Text *)dictionary->texts}, dictionary->count, entries);
        gather_width((const char *)entries, sizeof *entries, vector->codes, rows, (char *)hashes);
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        Text text = vector_text(vector, row);
        hashes[row] = hash_bytes(text.data, text.length);
    }
}

void vector_hash(const Vector *vector, size_t rows, uint64_t *hashes) {
    switch (type_layout(vector->type)) {
    case LAYOUT_INTEGER:
        hash_integers(vector->integers, rows, hashes);
        break;
    case LAYOUT_REAL:
        for (size_t row = 0; row < rows; row++)
            hashes[row] = hash_word((uint64_t)real_to_key(vector->reals[row]));
        break;
    case LAYOUT_DECIMAL:
        for (size_t row = 0; row < rows; row++)
            hashes[row] = hash_bytes(&vector->decimals[row], sizeof(Decimal));
        break;
    case LAYOUT_TEXT:
        hash_texts(vector, rows, hashes);
        break;
    }
    for (size_t row = 0; vector->nulls && row < rows; row++)
        hashes[row] = vector->nulls[row] ? NULL_HASH : hashes[row];
}

/* Both are well mixed already, so a rotation is enough to make their order count. */
VECTORIZED static void combine(uint64_t *restrict hashes, const uint64_t *restrict next, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        hashes[row] = (hashes[row] << 21 | hashes[row] >> 43) + next[row];
}

void vectors_hash(const Vector *columns, size_t count, size_t rows, uint64_t *hashes) {
    if (count == 0) {
        memset(hashes, 0, rows * sizeof *hashes);
        return;
    }
    vector_hash(&columns[0], rows, hashes);
    for (size_t i = 1; i < count; i++) {
        uint64_t next[BATCH_ROWS];
        vector_hash(&columns[i], rows, next);
        combine(hashes, next, rows);
    }
}
