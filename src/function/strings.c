/* Measuring, cutting, joining and padding strings. Positions and lengths count characters, or a BINARY's bytes. */
#include "function/kernel.h"
#include "function/writer.h"

static bool is_binary(const Call *call) {
    return call->binding->arguments[0]->id == TYPE_BINARY;
}

MAP_KERNEL(byte_length, integers, (int64_t)arguments->texts[row].length)
MAP_KERNEL(character_length, integers, (int64_t)characters_count(arguments->texts[row]))

static KERNEL(length) {
    return (is_binary(call) ? byte_length : character_length)(call, arguments, rows, result, arena, error);
}

TEMPLATE Text cut(Text text, int64_t position, int64_t count, bool by_bytes) {
    size_t start;
    if (position >= 0) {
        size_t skipped = (size_t)position - (position > 0);
        start = by_bytes ? MIN(skipped, text.length) : characters_skip(text, skipped);
    } else {
        size_t back = -(size_t)position;
        start = by_bytes ? text.length - back : characters_skip_back(text, back);
    }
    if (start > text.length || count <= 0)
        return text_before(text, 0);
    text = text_from(text, start);
    return text_before(text, by_bytes ? MIN((size_t)count, text.length) : characters_skip(text, (size_t)count));
}

static inline int64_t substr_count(const Call *call, const Vector *arguments, size_t row) {
    return call->binding->count > 2 ? arguments[2].integers[row] : INT64_MAX;
}

MAP_KERNEL(substr_bytes, texts,
           cut(arguments[0].texts[row], arguments[1].integers[row], substr_count(call, arguments, row), true))
MAP_KERNEL(substr_characters, texts,
           cut(arguments[0].texts[row], arguments[1].integers[row], substr_count(call, arguments, row), false))

static BIND(bind_substr) {
    if (!coerce_arguments(binding, "xi", pool, error))
        return false;
    binding->result = binding->arguments[0];
    binding->scalar = binding->result->id == TYPE_BINARY ? substr_bytes : substr_characters;
    return true;
}

/* Column by column, so that each loop sees lengths of one kind and its branches are predictable. */
static KERNEL(concat) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    Text *restrict out = memset(result->texts, 0, rows * sizeof *out);
    for (size_t i = 0; i < call->binding->count; i++)
        for (size_t row = 0; row < rows; row++)
            out[row].length += arguments[i].texts[row].length;
    size_t total = 0;
    for (size_t row = 0; row < rows; row++) {
        if (out[row].length > VALUE_MAX_BYTES)
            return writer_refuse_length(error);
        total += out[row].length;
    }
    char *bytes = arena_bytes(arena, total, error);
    if (!bytes)
        return false;
    for (size_t row = 0; row < rows; row++) {
        out[row].data = bytes;
        bytes += out[row].length;
        out[row].length = 0;
    }
    for (size_t i = 0; i < call->binding->count; i++) {
        const Text *parts = arguments[i].texts;
        for (size_t row = 0; row < rows; row++) {
            text_copy((char *)out[row].data + out[row].length, parts[row]);
            out[row].length += parts[row].length;
        }
    }
    return true;
}

static BIND(bind_concat) {
    bool all_binary = true;
    for (size_t i = 0; i < binding->count; i++)
        all_binary &= binding->arguments[i]->id == TYPE_BINARY;
    binding->result = type_of(all_binary ? TYPE_BINARY : TYPE_STRING);
    binding->scalar = concat;
    return all_binary || coerce_arguments(binding, "s", pool, error);
}

static inline void join(Writer *writer, Text separator, Text part, size_t *count) {
    if ((*count)++ > 0)
        writer_text(writer, separator);
    writer_text(writer, part);
}

ROW_KERNEL(concat_ws) {
    if (vector_is_null(arguments, row))
        return kernel_null(value);
    Text separator = arguments->texts[row];
    Writer writer = writer_start(arena, error);
    size_t count = 0;
    for (size_t i = 1; i < call->binding->count; i++) {
        if (vector_is_null(&arguments[i], row))
            continue;
        Text rest = arguments[i].texts[row];
        if (arguments[i].type->id != TYPE_ARRAY) {
            join(&writer, separator, rest, &count);
            continue;
        }
        while (rest.length > 0) {
            Value item = nested_next(&rest, arguments->type);
            if (!item.is_null)
                join(&writer, separator, item.text, &count);
        }
    }
    return writer_finish(&writer, &value->text);
}

static BIND(bind_concat_ws) {
    for (size_t i = 0; i < binding->count; i++) {
        const Type *type = binding->arguments[i];
        if (i > 0 && type->id == TYPE_ARRAY && !type_is_nested(type->fields[0].type))
            binding->arguments[i] = type_array(pool, type_of(TYPE_STRING));
        else if (!coerce_argument(binding, i, 's', pool, error))
            return false;
    }
    binding->result = type_of(TYPE_STRING);
    binding->scalar = concat_ws;
    return true;
}

typedef enum Side { LEFT = 1, RIGHT = 2, BOTH = LEFT | RIGHT } Side;

TEMPLATE Text trim_spaces(Text text, Side side) {
    while (side & LEFT && text.length > 0 && text.data[0] == ' ')
        text = text_from(text, 1);
    while (side & RIGHT && text.length > 0 && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}

static Text trim_set(Text text, Text set, Side side) {
    while (side & LEFT && text.length > 0) {
        size_t end = character_end(text, 0);
        if (text_find(set, 0, text_before(text, end)) == NOT_FOUND)
            break;
        text = text_from(text, end);
    }
    while (side & RIGHT && text.length > 0) {
        size_t start = characters_skip_back(text, 1);
        if (start == NOT_FOUND || text_find(set, 0, text_from(text, start)) == NOT_FOUND)
            break;
        text.length = start;
    }
    return text;
}

TEMPLATE bool trim_sides(Side side, const Call *call, const Vector *arguments, size_t row, Value *value, Error *error) {
    Text text = arguments[0].texts[row];
    if (call->binding->count == 1) {
        value->text = trim_spaces(text, side);
        return true;
    }
    if (!characters_require_short(arguments[1].texts[row], "the list of characters to trim", error))
        return false;
    value->text = trim_set(text, arguments[1].texts[row], side);
    return true;
}

ROW_KERNEL(trim) {
    return trim_sides(BOTH, call, arguments, row, value, error);
}

ROW_KERNEL(ltrim) {
    return trim_sides(LEFT, call, arguments, row, value, error);
}

ROW_KERNEL(rtrim) {
    return trim_sides(RIGHT, call, arguments, row, value, error);
}

/* Room for `count` copies of `unit` and `extra` more bytes. */
static char *allocate_repeats(const Call *call, Text unit, size_t count, size_t extra, Arena *arena, Error *error) {
    size_t size;
    if (!__builtin_mul_overflow(unit.length, count, &size) && size <= GENERATED_MAX_BYTES)
        return arena_bytes(arena, size + extra, error);
    error_set(error, "%s() would make a string larger than its limit of 128 MiB", call->binding->function->name);
    return NULL;
}

static inline char *write_repeats(char *out, Text unit, size_t count) {
    size_t size = unit.length * count;
    if (size == 0)
        return out;
    if (unit.length == 1)
        return (char *)memset(out, unit.data[0], size) + size;
    text_copy(out, unit);
    for (size_t done = unit.length; done < size; done *= 2)
        text_copy(out + done, (Text){out, MIN(done, size - done)});
    return out + size;
}

static bool make_repeats(const Call *call, Text unit, int64_t count, Text *text, Arena *arena, Error *error) {
    size_t copies = (size_t)MAX(count, 0);
    char *out = allocate_repeats(call, unit, copies, 0, arena, error);
    if (out)
        *text = (Text){out, (size_t)(write_repeats(out, unit, copies) - out)};
    return out != NULL;
}

ROW_KERNEL(repeat) {
    return make_repeats(call, arguments[0].texts[row], arguments[1].integers[row], &value->text, arena, error);
}

ROW_KERNEL(space) {
    return make_repeats(call, text_of(" "), arguments->integers[row], &value->text, arena, error);
}

TEMPLATE bool pad(Side side, const Call *call, const Vector *arguments, size_t row, Value *value, Arena *arena,
                  Error *error) {
    Text text = arguments[0].texts[row];
    Text unit = call->binding->count > 2 ? arguments[2].texts[row] : text_of(" ");
    if (arguments[1].integers[row] < 0)
        return kernel_null(value);
    size_t wanted = (size_t)arguments[1].integers[row];
    size_t present = characters_count(text);
    if (wanted <= present) {
        value->text = text_before(text, characters_skip(text, wanted));
        return true;
    }
    size_t unit_count = characters_count(unit);
    if (unit_count == 0)
        return kernel_null(value);
    size_t copies = unit_count == 1 ? wanted - present : (wanted - present) / unit_count;
    Text partial = text_before(unit, characters_skip(unit, wanted - present - copies * unit_count));
    char *start = allocate_repeats(call, unit, copies, partial.length + text.length, arena, error);
    if (!start)
        return false;
    char *end = side == RIGHT ? text_copy(start, text) : start;
    end = text_copy(write_repeats(end, unit, copies), partial);
    end = side == LEFT ? text_copy(end, text) : end;
    value->text = (Text){start, (size_t)(end - start)};
    return true;
}

ROW_KERNEL(lpad) {
    return pad(LEFT, call, arguments, row, value, arena, error);
}

ROW_KERNEL(rpad) {
    return pad(RIGHT, call, arguments, row, value, arena, error);
}

ROW_KERNEL(reverse) {
    Text text = arguments->texts[row];
    char *out = arena_bytes(arena, text.length, error);
    if (!out)
        return false;
    value->text = (Text){out, text.length};
    size_t at = 0;
    if (text.length >= 8 && characters_are_ascii(text))
        for (; at < text.length; at += 8) {
            size_t from = MIN(at, text.length - 8);
            uint64_t word = GUINT64_SWAP_LE_BE(load_64(text.data + from));
            memcpy(out + text.length - from - 8, &word, sizeof word);
        }
    for (size_t end; at < text.length; at = end) {
        end = character_end(text, at);
        text_copy(out + text.length - end, text_between(text, at, end));
    }
    return true;
}

ROW_KERNEL(elt) {
    int64_t index = arguments->integers[row];
    if (vector_is_null(arguments, row) || index < 1 || (size_t)index >= call->binding->count)
        return kernel_null(value);
    *value = vector_get(&arguments[index], row);
    return true;
}

static const Function ROWS[] = {
    {"length", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_INT, length), "length(text)",
     "The number of characters, or of a BINARY's bytes."},
    {"char_length", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_INT, length), "char_length(text)",
     "The same as length."},
    {"character_length", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_INT, length), "character_length(text)",
     "The same as length."},
    {"octet_length", FUNCTION_SCALAR, 0, 1, 1, CHEAP_SIGNATURE("x", TYPE_INT, byte_length), "octet_length(text)",
     "The number of bytes in UTF-8."},
    {"substr", FUNCTION_SCALAR, 0, 2, 3, bind_substr, NULL, "substr(text, start [, length])",
     "The part that starts at a position, counted from 1, or from the end if negative. Position 0 is taken as 1."},
    {"substring", FUNCTION_SCALAR, 0, 2, 3, bind_substr, NULL, "substring(text, start [, length])",
     "The same as substr."},
    {"concat", FUNCTION_SCALAR, 0, 1, ANY_NUMBER, bind_concat, NULL, "concat(text, ...)",
     "The arguments one after another, or NULL if any is NULL. Also written a || b."},
    {"concat_ws", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, bind_concat_ws, NULL,
     "concat_ws(separator, text | array, ...)",
     "The strings and the arrays' items with the separator between them. NULLs are left out."},
    {"trim", FUNCTION_SCALAR, 0, 1, 2, SIGNATURE("s", TYPE_STRING, trim), "trim(text [, characters])",
     "The text without spaces, or the given characters, at either end."},
    {"ltrim", FUNCTION_SCALAR, 0, 1, 2, SIGNATURE("s", TYPE_STRING, ltrim), "ltrim(text [, characters])",
     "The text without spaces, or the given characters, at its start."},
    {"rtrim", FUNCTION_SCALAR, 0, 1, 2, SIGNATURE("s", TYPE_STRING, rtrim), "rtrim(text [, characters])",
     "The text without spaces, or the given characters, at its end."},
    {"lpad", FUNCTION_SCALAR, 0, 2, 3, SIGNATURE("sis", TYPE_STRING, lpad), "lpad(text, length [, padding])",
     "The text padded at its start (with spaces), or cut, to a length. NULL if padding is needed but empty."},
    {"rpad", FUNCTION_SCALAR, 0, 2, 3, SIGNATURE("sis", TYPE_STRING, rpad), "rpad(text, length [, padding])",
     "The text padded at its end (with spaces), or cut, to a length. NULL if padding is needed but empty."},
    {"repeat", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("si", TYPE_STRING, repeat), "repeat(text, count)",
     "The text so many times over, up to 128 MiB."},
    {"space", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("i", TYPE_STRING, space), "space(count)",
     "So many spaces, up to 128 MiB."},
    {"reverse", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, reverse), "reverse(text)",
     "The characters in the opposite order."},
    {"elt", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 2, ANY_NUMBER, SIGNATURE("is", TYPE_STRING, elt),
     "elt(n, text, ...)", "The nth text, counted from 1, or NULL if there is none."},
};

FUNCTION_FAMILY(STRING_FUNCTIONS, "Strings", ROWS);
