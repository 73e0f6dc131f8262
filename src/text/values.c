#include "text/values.h"

#include "base/hash.h"
#include "column/nested.h"
#include "text/syntax.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { LONGEST_RESPELLED = 64, SHOWN_CHARACTERS = 60 };

bool values_is_null_word(const TextFormat *format, Text text) {
    return text.length == 0 || text_equal(text, text_of("NULL")) || text_equal(text, text_of("null")) ||
           text_equal(text, text_of("NA")) || text_equal(text, text_of("-")) || text_equal(text, text_of("\\N")) ||
           text_equal(text, text_of(format->null_text));
}

Text values_bare(const TextFormat *format, Text field) {
    field = parse_trim(field);
    if (format->quote && field.length >= 2 && *field.data == format->quote &&
        field.data[field.length - 1] == format->quote)
        return parse_trim((Text){field.data + 1, field.length - 2});
    return field;
}

static size_t count_digits(const char *at, const char *end) {
    const char *start = at;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return (size_t)(at - start);
}

/* The length of `group` or of a no-break space, wide or narrow, if one is at `at`. */
static size_t group_mark(const char *at, const char *end, char group) {
    const Text marks[] = {{&group, 1}, text_of("\u00a0"), text_of("\u202f")};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (marks[i].length <= (size_t)(end - at) && memcmp(at, marks[i].data, marks[i].length) == 0)
            return marks[i].length;
    return 0;
}

/* Spells `1,200.5`, or `1.200,5` with a decimal comma, as `1200.5`. Groups must be of three digits. */
static bool respell_number(Text *text, bool decimal_comma, char *room) {
    const char group = decimal_comma ? '.' : ',';
    const char *at = text->data;
    const char *end = at + text->length;
    if (text->length > LONGEST_RESPELLED)
        return false;
    size_t sign = *at == '-' || *at == '+';
    size_t digits = count_digits(at + sign, end);
    bool may_group = digits >= 1 && digits <= 3 && at[sign] != '0';
    char *out = text_copy(room, (Text){at, sign + digits});
    at += sign + digits;
    for (size_t mark; may_group && (mark = group_mark(at, end, group)) && count_digits(at + mark, end) == 3;
         at += mark + 3)
        out = text_copy(out, (Text){at + mark, 3});
    for (; at < end; at++) {
        if (*at == group)
            return false;
        *out++ = *at;
        if (*at == ',')
            out[-1] = '.';
    }
    *text = (Text){room, (size_t)(out - room)};
    return true;
}

/* An id is not a number if it has a leading zero, or more digits than a double keeps. */
static bool loses_digits(const Type *type, Text text) {
    size_t sign = *text.data == '-' || *text.data == '+';
    size_t digits = count_digits(text.data + sign, text.data + text.length);
    return (digits > 1 && text.data[sign] == '0') ||
           (type->id == TYPE_DOUBLE && sign + digits == text.length && digits > 15);
}

/* Between semicolons the marks may mean the opposite: 1.000 may be a thousand, and 1,200 may be 1.2. */
static bool is_doubtful(const TextFormat *format, const Type *type, Text text) {
    if (format->separators[0] != ';' || format->decimal_comma)
        return false;
    if (!type_is_integer(type))
        return memchr(text.data, ',', text.length);
    return text.length > 4 && text.length < 8 && *text.data != '0' &&
           memcmp(text.data + text.length - 4, ".000", 4) == 0;
}

static Parsed parse_number(const TextFormat *format, const Type *type, Text text, Value *value) {
    if ((format->infers_types && loses_digits(type, text)) || is_doubtful(format, type, text))
        return PARSED_INVALID;
    Parsed parsed = format->decimal_comma ? PARSED_INVALID : parse_value(type, text, value);
    char room[LONGEST_RESPELLED];
    if (parsed == PARSED_INVALID && respell_number(&text, format->decimal_comma, room))
        parsed = parse_value(type, text, value);
    return parsed == PARSED_INEXACT && !type_is_integer(type) ? PARSED_EXACT : parsed;
}

/* Spells `2017/11/26`, `26.11.2017` or `11/26/2017` as `2017-11-26`, and keeps the time that follows. */
static bool respell_date(DateOrder order, Text *text, char *room) {
    const char *at = text->data;
    const char *end = at + text->length;
    Text parts[3];
    char mark = 0;
    for (size_t i = 0; i < 3; i++) {
        parts[i] = (Text){at, count_digits(at, end)};
        at += parts[i].length;
        if (i < 2 && (at == end || (*at != '/' && *at != '.' && *at != '-') || (mark && *at != mark)))
            return false;
        if (i < 2)
            mark = *at++;
    }
    if (mark == '.' && order == DATE_ORDER_UNKNOWN)
        order = DATE_ORDER_DAY_FIRST;
    bool is_year_first = parts[0].length == 4;
    if (text->length > LONGEST_RESPELLED || (!is_year_first && order == DATE_ORDER_UNKNOWN))
        return false;
    size_t month = is_year_first || order == DATE_ORDER_DAY_FIRST;
    char *out = text_copy(room, parts[is_year_first ? 0 : 2]);
    *out++ = '-';
    out = text_copy(out, parts[month]);
    *out++ = '-';
    out = text_copy(out, parts[is_year_first ? 2 : 1 - month]);
    out = text_copy(out, (Text){at, (size_t)(end - at)});
    *text = (Text){room, (size_t)(out - room)};
    return true;
}

static Parsed parse_moment(const TextFormat *format, const Type *type, Text text, Value *value) {
    char room[LONGEST_RESPELLED];
    Parsed parsed = parse_value(type, text, value);
    if (parsed == PARSED_INVALID && respell_date(format->date_order, &text, room))
        parsed = parse_value(type, text, value);
    return parsed == PARSED_INEXACT && !(format->infers_types && type->id == TYPE_DATE) ? PARSED_EXACT : parsed;
}

Parsed values_parse(const TextFormat *format, const Type *type, Text text, Value *value) {
    if (type_is_number(type))
        return parse_number(format, type, text, value);
    if (type->id == TYPE_DATE || type->id == TYPE_TIMESTAMP)
        return parse_moment(format, type, text, value);
    if (type->id == TYPE_BOOLEAN && !format->infers_types && text.length == 1 && strchr("1tT0fF", *text.data))
        text = text_of(strchr("1tT", *text.data) ? "true" : "false");
    return parse_value(type, text, value);
}

/* Hive writes BINARY as Base64, and takes whatever is not Base64 as it stands. */
static bool decode_binary(Text *text, Arena *arena, Error *error) {
    size_t letters = 0;
    while (letters < text->length &&
           (g_ascii_isalnum(text->data[letters]) || text->data[letters] == '+' || text->data[letters] == '/'))
        letters++;
    size_t padding = text->length - letters;
    if (text->length % 4 != 0 || letters == 0 || padding > 2 || memcmp(text->data + letters, "==", padding) != 0)
        return true;
    char *bytes = arena_bytes(arena, text->length, error);
    if (!bytes)
        return false;
    gint state = 0;
    guint saved = 0;
    *text = (Text){bytes, g_base64_decode_step(text->data, text->length, (guchar *)bytes, &state, &saved)};
    return true;
}

static bool reject(Converter *converter, const Type *type, Text text, Parsed how, Value *value) {
    if (!converter->misfit.type)
        converter->misfit = (Misfit){type, text, how};
    *value = VALUE_NULL;
    return true;
}

static bool convert_scalar(Converter *converter, const Type *type, Text text, Value *value, Error *error) {
    *value = (Value){.text = text};
    if (type->id == TYPE_BINARY)
        return decode_binary(&value->text, converter->arena, error);
    if (type_is_string(type)) {
        if (!parse_is_utf8(text))
            return reject(converter, type, text, PARSED_INVALID, value);
        parse_value(type, text, value);
        return true;
    }
    Text trimmed = parse_trim(text);
    if (values_is_null_word(converter->format, trimmed)) {
        *value = VALUE_NULL;
        return true;
    }
    Parsed parsed = values_parse(converter->format, type, trimmed, value);
    return parsed == PARSED_EXACT || reject(converter, type, text, parsed, value);
}

/* The items of one nested value, as they are found. */
typedef struct Items {
    const Type *type;
    Value *values;
    size_t count;
} Items;

/* Where a piece of text lies. */
typedef struct Depth {
    const TextFormat *format; /* has no escape where quotes were taken off, since that resolved them */
    size_t level;             /* of the separator that would split it */
} Depth;

static bool convert_item(Converter *converter, const Type *type, Text text, Depth depth, Value *value, Error *error);

/* Takes off `rest` what comes before the separator. `rest.data` is NULL after the last piece. */
static Text take_piece(Text *rest, Depth depth) {
    const char *end = rest->data + rest->length;
    const char *stop = syntax_find(depth.format, depth.format->separators[depth.level], rest->data, end);
    Text piece = {rest->data, (size_t)(stop - rest->data)};
    *rest = stop < end ? (Text){stop + 1, (size_t)(end - stop - 1)} : (Text){0};
    return piece;
}

static bool add_item(Converter *converter, Items *items, Text text, Depth depth, Error *error) {
    const Type *type = nested_item_type(items->type, items->count);
    Value *value = &items->values[items->count++];
    *value = VALUE_NULL;
    return !text.data || convert_item(converter, type, text, depth, value, error);
}

static bool add_items(Converter *converter, Items *items, Text text, Depth depth, Error *error) {
    const Type *type = items->type;
    Depth inner = {depth.format, depth.level + 1};
    Depth entry = {depth.format, depth.level + 2};
    for (Text rest = text; rest.data;) {
        Text piece = take_piece(&rest, depth);
        if (type->id == TYPE_STRUCT && items->count == type->field_count) {
            if (piece.length > 0)
                reject(converter, type, text, PARSED_INVALID, &(Value){0});
        } else if (type->id == TYPE_MAP) {
            Text key = take_piece(&piece, inner);
            if (!add_item(converter, items, key, entry, error) || !add_item(converter, items, piece, entry, error))
                return false;
        } else if (!add_item(converter, items, piece, inner, error)) {
            return false;
        }
    }
    return true;
}

static bool start_items(Items *items, const Type *type, Text text, const TextFormat *format, size_t level, Arena *arena,
                        Error *error) {
    size_t pieces = 1;
    for (size_t i = 0; type->id != TYPE_STRUCT && i < text.length; i++)
        pieces += text.data[i] == format->separators[level] || text.data[i] == format->separators[0];
    *items = (Items){type, arena_allocate(arena, pieces * type->field_count * sizeof(Value), error), 0};
    return items->values != NULL;
}

/* As in Hive, the first entry for a key stands, and a NULL key has none. */
static bool drop_repeated_keys(Items *items, Arena *arena, Error *error) {
    const Type *type = items->type->fields[0].type;
    size_t mask = ((size_t)1 << g_bit_storage(items->count)) - 1;
    uint32_t *slots = arena_allocate_zeroed(arena, (mask + 1) * sizeof *slots, error);
    if (!slots)
        return false;
    Value *values = items->values;
    uint32_t kept = 0;
    for (size_t i = 0; i < items->count; i += 2) {
        if (values[i].is_null)
            continue;
        Text bytes = type_layout(type) == LAYOUT_TEXT ? values[i].text : (Text){(char *)&values[i], type_width(type)};
        size_t at = hash_bytes(bytes.data, bytes.length) & mask;
        while (slots[at] && value_compare(type, values[slots[at] - 2], values[i]) != 0)
            at = (at + 1) & mask;
        if (slots[at])
            continue;
        values[kept] = values[i];
        values[kept + 1] = values[i + 1];
        slots[at] = kept += 2;
    }
    items->count = kept;
    return true;
}

static bool finish_items(Items *items, Value *value, Arena *arena, Error *error) {
    while (items->type->id == TYPE_STRUCT && items->count < items->type->field_count)
        items->values[items->count++] = VALUE_NULL;
    *value = (Value){.text = {0}};
    return (items->type->id != TYPE_MAP || drop_repeated_keys(items, arena, error)) &&
           nested_build(items->type, items->values, items->count, &value->text, arena, error);
}

static bool convert_present(Converter *converter, const Type *type, Text text, Depth depth, Value *value,
                            Error *error) {
    if (!type_is_nested(type))
        return syntax_unescape(depth.format, &text, converter->arena, error) &&
               convert_scalar(converter, type, text, value, error);
    Items items;
    return start_items(&items, type, text, depth.format, depth.level, converter->arena, error) &&
           ((text.length == 0 && type->id != TYPE_STRUCT) || add_items(converter, &items, text, depth, error)) &&
           finish_items(&items, value, converter->arena, error);
}

static bool convert_item(Converter *converter, const Type *type, Text text, Depth depth, Value *value, Error *error) {
    *value = VALUE_NULL;
    return text_equal(text, text_of(depth.format->null_text)) ||
           convert_present(converter, type, text, depth, value, error);
}

static bool convert_spread_array(Converter *converter, const Type *type, Text fields, Value *value, Error *error) {
    const TextFormat *format = converter->format;
    TextFormat resolved = *format;
    resolved.escape = 0;
    Items items;
    if (!start_items(&items, type, fields, format, 1, converter->arena, error))
        return false;
    const char *end = fields.data + fields.length;
    bool is_null = false;
    for (const char *at = fields.data, *stop; at < end; at = stop + 1) {
        syntax_field(format, at, end, &stop);
        Text field = {at, (size_t)(stop - at)};
        bool was_quoted;
        if (!syntax_unquote(format, &field, &was_quoted, converter->arena, error))
            return false;
        if (at == fields.data || field.length > 0)
            is_null = at == fields.data && !was_quoted && text_equal(field, text_of(format->null_text));
        if (field.length > 0 &&
            !add_items(converter, &items, field, (Depth){was_quoted ? &resolved : format, 1}, error))
            return false;
    }
    *value = VALUE_NULL;
    return is_null || finish_items(&items, value, converter->arena, error);
}

bool values_convert(Converter *converter, const Type *type, Text field, bool takes_rest, Value *value, Error *error) {
    const TextFormat *format = converter->format;
    converter->misfit.type = NULL;
    *value = VALUE_NULL;
    if (text_equal(field, text_of("\n")) || (format->is_bare && field.length == 0) ||
        text_equal(field, text_of(format->null_text)))
        return true;
    if (takes_rest && type->id == TYPE_ARRAY)
        return convert_spread_array(converter, type, field, value, error);
    bool was_quoted;
    if (!syntax_unquote(format, &field, &was_quoted, converter->arena, error))
        return false;
    if (!was_quoted || !format->escape)
        return convert_present(converter, type, field, (Depth){format, 1}, value, error);
    TextFormat resolved = *format;
    resolved.escape = 0;
    return convert_present(converter, type, field, (Depth){&resolved, 1}, value, error);
}

const char *values_show(Text text, char out[VALUES_SHOWN_BYTES]) {
    const char *at = text.data;
    const char *end = at + text.length;
    char *next = out;
    for (size_t shown = 0; at < end && shown < SHOWN_CHARACTERS; shown++) {
        gunichar character = g_utf8_get_char_validated(at, end - at);
        if (character <= 0x10ffff && !g_unichar_iscntrl(character)) {
            next += g_unichar_to_utf8(character, next);
            at = g_utf8_next_char(at);
        } else if (*at == '\t' || syntax_is_line_end(*at)) {
            next = g_stpcpy(next, *at == '\t' ? "\\t" : *at == '\n' ? "\\n" : "\\r");
            at++;
        } else {
            next += snprintf(next, sizeof "\\xff", "\\x%02x", (unsigned char)*at++);
        }
    }
    g_stpcpy(next, at < end ? "..." : "");
    return out;
}

static bool explain_encoding(const TextFormat *format, const char *column, const char *shown, Error *error) {
    error_set(error, "'%s' in column %s is not UTF-8", shown, column);
    if (format->is_bare)
        return error_hint(error, "Name the file's encoding, as in read_csv(..., encoding = 'GBK'), or declare a table "
                                 "with the property serialization.encoding.");
    return error_hint(error,
                      "Declare the file's encoding, as in TBLPROPERTIES ('serialization.encoding'='GBK'), or SET "
                      "skep.bad.values=null to read such values as NULL.");
}

/* What would make the value fit, to come before the advice that applies to any misfit. */
static const char *remedy(const TextFormat *format, Misfit misfit) {
    TextFormat other = *format;
    Text text = parse_trim(misfit.text);
    Value value;
    if (misfit.how == PARSED_OUT_OF_RANGE && type_is_integer(misfit.type))
        return values_parse(format, type_of(TYPE_BIGINT), text, &value) == PARSED_EXACT
                   ? "Declare the column BIGINT"
                   : "Declare the column DECIMAL(38,0) or STRING";
    if (misfit.how == PARSED_INEXACT)
        return "Declare the column DOUBLE or DECIMAL";
    if (type_is_nested(misfit.type))
        return "Declare as many fields as the struct has";
    other.decimal_comma = true;
    if (values_parse(&other, misfit.type, text, &value) == PARSED_EXACT)
        return "If the file has decimal commas, set the property 'skep.decimal'=','";
    other.date_order = DATE_ORDER_DAY_FIRST;
    bool is_day_first = values_parse(&other, misfit.type, text, &value) == PARSED_EXACT;
    other.date_order = DATE_ORDER_MONTH_FIRST;
    if (is_day_first || values_parse(&other, misfit.type, text, &value) == PARSED_EXACT)
        return "Set the property 'skep.date.order' to 'dmy' or 'mdy'";
    return "Correct the value or the column's type";
}

bool values_explain(const TextFormat *format, const char *column, Misfit misfit, Error *error) {
    char shown[VALUES_SHOWN_BYTES];
    values_show(misfit.text, shown);
    if (!parse_is_utf8(misfit.text))
        return explain_encoding(format, column, shown, error);
    Pool *pool = pool_create();
    error_set(error, "'%s' in column %s %s %s", shown, column,
              misfit.how == PARSED_OUT_OF_RANGE ? "is out of range for" : "is not of type",
              type_name(pool, misfit.type));
    pool_destroy(pool);
    Value value;
    bool is_fraction =
        type_is_integer(misfit.type) &&
        values_parse(format, type_of(TYPE_DOUBLE), values_bare(format, misfit.text), &value) == PARSED_EXACT &&
        misfit.how != PARSED_OUT_OF_RANGE && value.real != trunc(value.real);
    if (format->is_bare)
        return error_hint(error, "%sSet the type with read_csv(..., types = '%s %s'), or SET skep.bad.values=null.",
                          format->infers_types ? "The type was inferred from a sample. " : "", column,
                          is_fraction ? "double" : "string");
    return error_hint(error, "%s, or SET skep.bad.values=null to read such values as NULL.", remedy(format, misfit));
}
