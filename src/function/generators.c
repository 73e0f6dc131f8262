/* Table functions that turn collections and argument lists into rows. Arguments may be coded. */
#include "function/generators.h"

#include "column/text_set.h"
#include "function/collections.h"
#include "function/constants.h"

#include <glib.h>

static bool allocate_rows(const Call *call, size_t count, Generated *result, Arena *arena, Error *error) {
    /* The spare parents let short lists be filled without a branch per item. */
    *result = (Generated){.rows = count, .parents = arena_allocate(arena, (count + 4) * sizeof(uint32_t), error)};
    return result->parents &&
           (result->columns = arena_allocate(arena, call->binding->result->field_count * sizeof(Vector), error));
}

static void fill_parents(const uint32_t *offsets, size_t rows, uint32_t *restrict parents) {
    for (uint32_t row = 0; row < rows; row++) {
        size_t at = offsets[row];
        do {
            for (size_t i = 0; i < 4; i++)
                parents[at + i] = row;
        } while ((at += 4) < offsets[row + 1]);
    }
}

bool generators_allocate(const Call *call, size_t rows, size_t each, Generated *result, Arena *arena, Error *error) {
    if (!allocate_rows(call, rows * each, result, arena, error))
        return false;
    for (size_t at = 0; at < result->rows; at++)
        result->parents[at] = (uint32_t)(each == 1 ? at : at / each);
    const Type *columns = call->binding->result;
    for (size_t i = 0; i < columns->field_count; i++) {
        Vector *column = &result->columns[i];
        if (!vector_allocate_nullable(column, columns->fields[i].type, result->rows, arena, error))
            return false;
        memset(column->values, 0, result->rows * type_width(column->type));
        memset(column->nulls, 1, result->rows);
    }
    return true;
}

BIND(generators_bind_tuple) {
    Field *fields = pool_array(pool, Field, binding->count - 1);
    for (size_t i = 0; i + 1 < binding->count; i++)
        fields[i] = (Field){pool_printf(pool, "c%zu", i), type_of(TYPE_STRING)};
    binding->result = type_struct(pool, fields, binding->count - 1);
    binding->table = *(TableKernel *const *)binding->function->data;
    return coerce_arguments(binding, "s", pool, error);
}

static bool refuse_batch(Error *error) {
    return error_set(error, "a batch of arrays has more than 2 billion items");
}

/* Coded arrays of strings are taken apart once per dictionary entry, and their items come out coded too. */
enum { MEMO_MAX_ENTRIES = 1 << 14, MEMO_MAX_BYTES = 1 << 22, UNSEEN = -1 };

typedef struct Span {
    uint32_t first; /* in Memo.codes */
    int32_t count;  /* or UNSEEN */
} Span;

typedef struct Memo {
    TextSet *items;
    uint64_t dictionary_id;
    Span *spans; /* per entry */
    size_t span_count;
    uint32_t *codes; /* NO_ROW for a NULL item */
    size_t code_count;
    bool has_nulls;
} Memo;

static void memo_release(void *object) {
    Memo *memo = object;
    text_set_destroy(memo->items);
    memory_free(memo->spans);
    memory_free(memo->codes);
}

static Memo *memo_follow(Call *call, const Dictionary *dictionary, Error *error) {
    Memory *memory = call->environment->memory;
    Memo *memo = call->state;
    if (!memo) {
        memo = call->state = pool_adopt(call->pool, pool_new(call->pool, Memo), memo_release);
        memo->items = text_set_create(memory);
    }
    if (memo->dictionary_id != dictionary->id) {
        memo->dictionary_id = dictionary->id;
        memo->span_count = memo->code_count = 0;
        memo->has_nulls = false;
        if (text_set_size(memo->items) > MEMO_MAX_BYTES)
            text_set_clear(memo->items);
    }
    if (!memory_reserve(memory, &memo->spans, dictionary->count * sizeof(Span), error))
        return NULL;
    for (; memo->span_count < dictionary->count; memo->span_count++)
        memo->spans[memo->span_count] = (Span){0, UNSEEN};
    return memo;
}

static bool memo_learn(Memo *memo, Memory *memory, const Type *type, Text packed, Span *span, Error *error) {
    size_t first = memo->code_count;
    size_t count = nested_count(packed);
    if (!memory_reserve(memory, &memo->codes, (first + count + 4) * sizeof *memo->codes, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        Value item = nested_next(&packed, type);
        uint32_t *code = &memo->codes[first + i];
        if (!text_set_add(memo->items, &(Vector){.type = type, .texts = &item.text}, 1, code, error))
            return false;
        *code = item.is_null ? NO_ROW : *code;
        memo->has_nulls |= item.is_null;
    }
    memo->code_count += count;
    *span = (Span){(uint32_t)first, (int32_t)count};
    return true;
}

static bool mark_null_codes(Vector *items, size_t count, Arena *arena, Error *error) {
    if (!(items->nulls = arena_allocate(arena, count, error)))
        return false;
    for (size_t at = 0; at < count; at++) {
        items->nulls[at] = items->codes[at] == NO_ROW;
        items->codes[at] = items->nulls[at] ? 0 : items->codes[at];
    }
    return true;
}

static bool unpack_coded(Call *call, const Vector *arrays, size_t rows, Unpacked *out, Arena *arena, Error *error) {
    const Type *type = arrays->type->fields[0].type;
    Memo *memo = memo_follow(call, arrays->dictionary, error);
    if (!memo)
        return false;
    size_t total = 0;
    for (size_t row = 0; row < rows; row++) {
        Span *span = &memo->spans[arrays->codes[row]];
        if (!vector_is_null(arrays, row)) {
            if (UNLIKELY(span->count == UNSEEN) &&
                !memo_learn(memo, call->environment->memory, type, vector_text(arrays, row), span, error))
                return false;
            total += (size_t)span->count;
        }
        out->offsets[row + 1] = (uint32_t)total;
    }
    if (total >= NO_ROW || memo->code_count >= NO_ROW)
        return refuse_batch(error);
    uint32_t *codes = arena_allocate(arena, (total + 4) * sizeof *codes, error);
    if (!codes)
        return false;
    for (size_t row = 0; row < rows; row++) {
        size_t from = memo->spans[arrays->codes[row]].first;
        for (size_t at = out->offsets[row]; at < out->offsets[row + 1]; at += 4, from += 4)
            memcpy(codes + at, memo->codes + from, 4 * sizeof *codes);
    }
    *out->children = (Vector){.type = type, .codes = codes, .dictionary = text_set_dictionary(memo->items)};
    return !memo->has_nulls || mark_null_codes(out->children, total, arena, error);
}

/* Room for twice as many items, with those there are. */
static bool grow_items(Vector *items, size_t count, size_t *capacity, Arena *arena, Error *error) {
    Vector grown;
    if (*capacity >= INT32_MAX)
        return refuse_batch(error);
    if (!vector_allocate_nullable(&grown, items->type, *capacity *= 2, arena, error))
        return false;
    if (count > 0) {
        memcpy(grown.texts, items->texts, count * sizeof(Text));
        memcpy(grown.nulls, items->nulls, count);
    }
    *items = grown;
    return true;
}

/* nested_unpack() for arrays of strings, in one pass over them where it takes two. */
static bool unpack_strings(const Vector *arrays, size_t rows, Unpacked *out, Arena *arena, Error *error) {
    enum { USUAL_ITEM_BYTES = 8 };
    size_t bytes = 0;
    for (size_t row = 0; row < rows; row++)
        bytes += vector_text(arrays, row).length;
    size_t capacity = MIN(bytes / USUAL_ITEM_BYTES, 32 * rows) / 2 + 1;
    Vector *items = out->children;
    if (!grow_items(items, 0, &capacity, arena, error))
        return false;
    size_t count = 0;
    bool has_nulls = false;
    for (size_t row = 0; row < rows; row++) {
        for (Text rest = vector_is_null(arrays, row) ? (Text){0} : vector_text(arrays, row); rest.length > 0; count++) {
            if (UNLIKELY(count == capacity) && !grow_items(items, count, &capacity, arena, error))
                return false;
            Value item = nested_next(&rest, &ITEM_BYTES);
            items->texts[count] = (Text){item.text.data, item.text.length};
            if (UNLIKELY(item.is_null)) {
                items->nulls[count] = 1;
                has_nulls = true;
            }
        }
        out->offsets[row + 1] = (uint32_t)count;
    }
    items->nulls = has_nulls ? items->nulls : NULL;
    return true;
}

static bool take_apart(Call *call, const Vector *collections, size_t rows, Unpacked *out, Arena *arena, Error *error) {
    const Type *item = collections->type->fields[0].type;
    if (collections->type->id != TYPE_ARRAY || !type_is_string(item))
        return nested_unpack(collections, rows, out, arena, error);
    if (!(out->offsets = arena_allocate(arena, (rows + 1) * sizeof *out->offsets, error)) ||
        !(out->children = arena_allocate(arena, sizeof *out->children, error)))
        return false;
    out->offsets[0] = 0;
    *out->children = (Vector){.type = item};
    return collections->dictionary && collections->dictionary->count <= MEMO_MAX_ENTRIES
               ? unpack_coded(call, collections, rows, out, arena, error)
               : unpack_strings(collections, rows, out, arena, error);
}

/* Gives the result a row per item. Its columns are left to the caller. */
static bool unpack(Call *call, const Vector *collections, size_t rows, Unpacked *parts, Generated *result, Arena *arena,
                   Error *error) {
    if (!take_apart(call, collections, rows, parts, arena, error) ||
        !allocate_rows(call, parts->offsets[rows], result, arena, error))
        return false;
    fill_parents(parts->offsets, rows, result->parents);
    return true;
}

static TABLE_KERNEL(explode) {
    Unpacked parts;
    if (!unpack(call, arguments, rows, &parts, result, arena, error))
        return false;
    size_t width = arguments->type->field_count;
    bool has_positions = call->binding->result->field_count > width;
    memcpy(result->columns + has_positions, parts.children, width * sizeof(Vector));
    if (!has_positions)
        return true;
    if (!vector_allocate(result->columns, type_of(TYPE_INT), result->rows, arena, error))
        return false;
    int64_t *restrict positions = result->columns->integers;
    for (size_t at = 0; at < result->rows; at++)
        positions[at] = (int64_t)(at - parts.offsets[result->parents[at]]);
    return true;
}

static BIND(bind_explode) {
    bool has_positions = *(const bool *)binding->function->data;
    TypeId id = binding->arguments[0]->id;
    if (id != TYPE_MAP && id != TYPE_ARRAY && id != TYPE_VOID)
        return coerce_refuse(binding, 0, "an array or a map", pool, error) ||
               (type_is_string(binding->arguments[0]) && error_hint(error, "split(text, ',') makes an array."));
    if (id == TYPE_VOID && !coerce_arguments(binding, "a", pool, error))
        return false;
    const Type *type = binding->arguments[0];
    Field fields[3] = {{"pos", type_of(TYPE_INT)}, {has_positions ? "val" : "col", type->fields[0].type}};
    if (id == TYPE_MAP)
        memcpy(&fields[1], type->fields, 2 * sizeof(Field));
    binding->result = type_struct(pool, fields + !has_positions, type->field_count + has_positions);
    binding->table = explode;
    return true;
}

static TABLE_KERNEL(inline_structs) {
    Unpacked arrays;
    Unpacked structs;
    if (!unpack(call, arguments, rows, &arrays, result, arena, error) ||
        !nested_unpack(arrays.children, result->rows, &structs, arena, error))
        return false;
    const uint8_t *nulls = arrays.children->nulls;
    for (size_t at = 0; nulls && at < result->rows; at++)
        structs.offsets[at] = nulls[at] ? NO_ROW : structs.offsets[at];
    for (size_t i = 0; i < call->binding->result->field_count; i++) {
        Vector *column = &result->columns[i];
        *column = structs.children[i];
        if (nulls && !vector_gather_outer(&structs.children[i], structs.offsets, result->rows, column, arena, error))
            return false;
    }
    return true;
}

static BIND(bind_inline) {
    const Type *type = binding->arguments[0];
    if (type->id != TYPE_ARRAY || type->fields[0].type->id != TYPE_STRUCT)
        return coerce_refuse(binding, 0, "an array of structs", pool, error);
    binding->result = type->fields[0].type;
    binding->table = inline_structs;
    return true;
}

static TABLE_KERNEL(stack) {
    size_t height = *(const size_t *)call->binding->data;
    size_t width = call->binding->result->field_count;
    if (!generators_allocate(call, rows, height, result, arena, error))
        return false;
    for (size_t i = 0; i + 1 < call->binding->count; i++) {
        Vector column = result->columns[i % width];
        for (size_t row = 0, at = i / width; row < rows; row++, at += height)
            vector_set(&column, at, vector_get(&arguments[i + 1], row));
    }
    return true;
}

static BIND(bind_stack) {
    enum { MOST_ROWS = 10000 };
    int64_t given = 1;
    if (!constants_read_integer(binding, 0, 1, MOST_ROWS, &given, pool, error))
        return false;
    size_t height = (size_t)given;
    size_t width = (binding->count - 1 + height - 1) / height;
    Field *fields = pool_array(pool, Field, width);
    for (size_t i = 0; i < width; i++) {
        fields[i] = (Field){pool_printf(pool, "col%zu", i), coerce_together(binding, 1 + i, width, pool, error)};
        if (!fields[i].type)
            return false;
    }
    binding->data = pool_copy(pool, &height, sizeof height);
    binding->result = type_struct(pool, fields, width);
    binding->table = stack;
    return true;
}

static const Function ROWS[] = {
    {"explode", FUNCTION_TABLE, 0, 1, 1, bind_explode, &(const bool){false}, "explode(array | map)",
     "A row per item, with the column col, or per entry, with key and value."},
    {"posexplode", FUNCTION_TABLE, 0, 1, 1, bind_explode, &(const bool){true}, "posexplode(array | map)",
     "A row per item, with the columns pos (from 0) and val, or per entry, with pos, key and value."},
    {"inline", FUNCTION_TABLE, 0, 1, 1, bind_inline, NULL, "inline(array)",
     "A row per struct in the array, with its fields as columns."},
    {"stack", FUNCTION_TABLE, 0, 2, ANY_NUMBER, bind_stack, NULL, "stack(n, value, ...)",
     "The values dealt into n rows, row by row, with the columns col0, col1 and so on. NULLs fill what is left."},
};

FUNCTION_FAMILY(GENERATOR_FUNCTIONS, "Table functions", ROWS);
