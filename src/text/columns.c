#include "text/columns.h"

#include "text/codes.h"

/* The dictionaries of a scan together take at most this part of the budget. */
enum { DICTIONARY_SHARE = 16, SMALLEST_DICTIONARY = 32 << 10 };

/* What a column has shown so far. */
typedef struct Column {
    IntegerForm integer_form;
    bool has_points; /* its integers are written as 2661.0 */
    Codes *codes;
    bool is_flat;
    bool has_null_code;
} Column;

struct Columns {
    Memory *memory;
    const TextScan *scan;
    const Kernels *kernels;
    TextFormat given_format; /* for the columns whose type is not inferred */
    Text null_text;
    bool numbers_are_plain; /* none is spelled like the NULL marker */
    size_t dictionary_bytes;
    uint32_t unquoted[2 * BATCH_ROWS];
    uint8_t misses[BATCH_ROWS + 8];
    Column columns[];
};

/* One call of columns_read(). */
typedef struct Reading {
    Columns *columns;
    const ColumnRequest *request;
    Column *column;
    const Type *type;
    size_t count;
    Vector *out;
    Misfits *misfits;
    Converter converter;
} Reading;

Columns *columns_create(Memory *memory, const TextScan *scan, const Kernels *kernels, Error *error) {
    Columns *columns = memory_allocate_zeroed(memory, sizeof *columns + scan->width * sizeof(Column), error);
    if (!columns)
        return NULL;
    columns->memory = memory;
    columns->scan = scan;
    columns->kernels = kernels;
    columns->given_format = scan->format;
    columns->given_format.infers_types = false;
    columns->null_text = text_of(scan->format.null_text);
    Value number;
    columns->numbers_are_plain = parse_double(columns->null_text, &number.real) == PARSED_INVALID &&
                                 parse_timestamp(columns->null_text, &number.integer) == PARSED_INVALID;
    columns->dictionary_bytes = memory_limit(memory) / DICTIONARY_SHARE / MAX(scan->width, 1);
    for (size_t i = 0; i < scan->width; i++)
        columns->columns[i].is_flat = columns->dictionary_bytes < SMALLEST_DICTIONARY;
    return columns;
}

void columns_destroy(Columns *columns) {
    for (size_t i = 0; columns && i < columns->scan->width; i++)
        codes_destroy(columns->columns[i].codes);
    memory_free(columns);
}

const TextFormat *columns_format(const Columns *columns, size_t column) {
    const TextScan *scan = columns->scan;
    return scan->has_given_type && scan->has_given_type[column] ? &columns->given_format : &scan->format;
}

static bool convert(Reading *reading, size_t i, Value *value, Error *error) {
    const ColumnRequest *request = reading->request;
    Text field = fields_get(&request->fields, i);
    if (!values_convert(&reading->converter, reading->type, field, request->takes_rest, value, error))
        return false;
    if (reading->converter.misfit.type && reading->misfits->count++ == 0)
        *reading->misfits = (Misfits){1, selection_row(request->selection, i), reading->converter.misfit};
    return true;
}

static bool allow_nulls(Reading *reading, Error *error) {
    Vector *out = reading->out;
    return out->nulls || (out->nulls = arena_allocate_zeroed(reading->converter.arena, reading->count, error));
}

/* Numbers that the kernel missed make later batches use a form that takes them. A few strays are not worth that. */
static void learn_integer_form(Reading *reading, size_t beyond_form, size_t with_point) {
    /* Between semicolons a point may group thousands. */
    if (with_point > reading->count / 8 && reading->converter.format->separators[0] != ';' &&
        !reading->converter.format->decimal_comma)
        reading->column->has_points = true;
    if (beyond_form > reading->count / 64 && reading->column->integer_form < INTEGER_19_SIGNED)
        reading->column->integer_form++;
}

static bool convert_misses(Reading *reading, Error *error) {
    static const int64_t FORM_LIMITS[] = {100000000, 1000000000000000, INT64_MAX};
    const uint8_t *misses = reading->columns->misses;
    const bool empty_is_null = type_layout(reading->type) != LAYOUT_TEXT;
    const int64_t limit = FORM_LIMITS[reading->column->integer_form];
    const int64_t least = reading->column->integer_form == INTEGER_8_DIGITS ? 0 : -limit;
    Vector *out = reading->out;
    size_t beyond_form = 0;
    size_t with_point = 0;
    for (size_t group = 0; group < reading->count; group += 8) {
        for (uint64_t flags = load_64(misses + group); flags; flags &= flags - 1) {
            size_t i = group + (size_t)__builtin_ctzll(flags) / 8;
            if (i >= reading->count)
                break;
            Text field = fields_get(&reading->request->fields, i);
            Value value = VALUE_NULL;
            if (!(empty_is_null && field.length == 0) && !convert(reading, i, &value, error))
                return false;
            if (value.is_null && !allow_nulls(reading, error))
                return false;
            vector_set(out, i, value);
            if (out->has_range && !value.is_null) {
                out->range = range_union(out->range, (Range){value.integer, value.integer});
                beyond_form += value.integer < least || value.integer >= limit;
                with_point += field.length > 2 && field.data[field.length - 2] == '.';
            }
        }
    }
    learn_integer_form(reading, beyond_form, with_point);
    return true;
}

/* Right for all but the odd rows, and for those too if what is left is a number or a date. */
static Fields without_quotes(const Reading *reading) {
    const Fields fields = reading->request->fields;
    if (!reading->request->block->index.has_quotes)
        return fields;
    const char quote = reading->converter.format->quote;
    uint32_t *restrict pairs = reading->columns->unquoted;
    for (size_t i = 0; i < fields.count; i++) {
        const uint32_t *pair = fields.pairs + i * fields.stride;
        uint32_t is_quoted =
            (fields.bytes[pair[0] + 1] == quote) & (fields.bytes[pair[1] - 1] == quote) & (pair[1] - pair[0] > 2);
        pairs[2 * i] = pair[0] + is_quoted;
        pairs[2 * i + 1] = pair[1] - is_quoted;
    }
    return (Fields){fields.bytes, pairs, 2, fields.count};
}

static bool miss_odd_rows(const Reading *reading) {
    const Index *index = &reading->request->block->index;
    for (size_t i = 0; index->has_odd_rows && i < reading->count; i++)
        reading->columns->misses[i] |= index->is_odd[selection_row(reading->request->selection, i)];
    return index->has_odd_rows;
}

/* Each of these returns whether it missed a field. */

static bool miss_all(const Reading *reading) {
    memset(reading->columns->misses, 1, reading->count);
    return true;
}

static bool miss_leading_zeros(const Fields *fields, uint8_t *restrict misses) {
    bool any = false;
    for (size_t i = 0; i < fields->count; i++) {
        const char *at = fields_get(fields, i).data;
        at += *at == '-';
        /* One test, since a lone zero is common and cannot be predicted. */
        unsigned start = (unsigned)((unsigned char)at[0] << 8 | (unsigned char)at[1]);
        if (UNLIKELY(start - ('0' << 8 | '0') < 10))
            misses[i] = any = true;
    }
    return any;
}

/* Rounding twice goes wrong only from a double that lies halfway between two floats. */
static bool round_to_floats(double *reals, size_t count, uint8_t *misses) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY((load_64(&reals[i]) & 0x1fffffff) == 0x10000000))
            misses[i] = any = true;
        reals[i] = (float)reals[i];
    }
    return any;
}

static bool narrow_to_integers(Vector *vector, size_t count, uint8_t *misses) {
    const double limit = MIN((double)type_integer_max(vector->type), 1e15);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        double real = vector->reals[i];
        int64_t whole = fabs(real) <= limit ? (int64_t)real : 0;
        if (UNLIKELY((double)whole != real))
            misses[i] = any = true;
        memcpy(&vector->integers[i], &whole, sizeof whole);
    }
    return any;
}

/* Numbers of up to 15 digits have different doubles, so a decimal that gives back the same double is the one written.
 * The doubles are in the first half of the decimals' room. */
static bool widen_to_decimals(Vector *vector, size_t count, uint8_t *misses) {
    const double unit = pow(10, vector->type->scale);
    const double limit = pow(10, MIN(vector->type->precision, 15));
    bool any = false;
    for (size_t i = count; i-- > 0;) {
        double real;
        memcpy(&real, &vector->reals[i], sizeof real);
        double scaled = real * unit + copysign(0.5, real);
        int64_t whole = fabs(scaled) < limit ? (int64_t)scaled : 0;
        if (UNLIKELY((double)whole / unit != real))
            misses[i] = any = true;
        memcpy(&vector->decimals[i], &(Decimal){whole}, sizeof(Decimal));
    }
    return any;
}

static bool read_numbers(const Reading *reading) {
    const Kernels *kernels = reading->columns->kernels;
    const Type *type = reading->type;
    const Fields fields = without_quotes(reading);
    uint8_t *misses = reading->columns->misses;
    Vector *out = reading->out;
    out->has_range = type_is_integer(type) && !reading->column->has_points;
    bool any = out->has_range ? kernels->integers(&fields, reading->column->integer_form, type_integer_max(type),
                                                  out->integers, &out->range, misses)
                              : kernels->reals(&fields, out->reals, misses);
    if (type_is_integer(type) && !out->has_range)
        any |= narrow_to_integers(out, fields.count, misses);
    if (type->id == TYPE_FLOAT)
        any |= round_to_floats(out->reals, fields.count, misses);
    if (type->id == TYPE_DECIMAL)
        any |= widen_to_decimals(out, fields.count, misses);
    return (reading->converter.format->infers_types && miss_leading_zeros(&fields, misses)) || any;
}

/* For dates and truth values, where they are spelled as Hive spells them. */
static bool read_scalars(const Reading *reading) {
    Fields fields = without_quotes(reading);
    bool any = false;
    for (size_t i = 0; i < fields.count; i++) {
        Value value;
        if (parse_value(reading->type, fields_get(&fields, i), &value) == PARSED_EXACT)
            reading->out->integers[i] = value.integer;
        else
            reading->columns->misses[i] = any = true;
    }
    return any;
}

/* `nulls` must be there. It is dropped if no row is NULL. */
static bool read_strings(const Reading *reading) {
    const Fields raw = reading->request->fields;
    const Fields fields = without_quotes(reading);
    const Text null_text = reading->columns->null_text;
    uint64_t null_word = 0;
    uint64_t null_mask = 0;
    memcpy(&null_word, null_text.data, null_text.length);
    memset(&null_mask, 255, null_text.length);
    const size_t null_length = reading->converter.format->is_bare ? 0 : SIZE_MAX;
    Text *restrict texts = reading->out->texts;
    uint8_t *restrict nulls = reading->out->nulls;
    uint8_t any_null = 0;
    for (size_t i = 0; i < fields.count; i++) {
        Text field = fields_get(&raw, i);
        texts[i] = fields_get(&fields, i);
        any_null |= nulls[i] = (field.length == null_length) |
                               ((field.length == null_text.length) & ((load_64(field.data) & null_mask) == null_word));
    }
    reading->out->nulls = any_null ? nulls : NULL;
    bool any = reading->request->block->index.has_high_bytes &&
               reading->columns->kernels->check_utf8(&fields, reading->columns->misses);
    if (reading->type->id == TYPE_STRING)
        return any;
    const size_t longest = (size_t)reading->type->precision;
    for (size_t i = 0; i < fields.count; i++)
        if (texts[i].length > longest || (reading->type->id == TYPE_CHAR && texts[i].data[texts[i].length - 1] == ' '))
            reading->columns->misses[i] = any = true;
    return any;
}

static bool read_arrays(const Reading *reading, bool *any, Error *error) {
    const TextFormat *format = reading->converter.format;
    const Index *index = &reading->request->block->index;
    size_t size = index->ends[index->fields] - index->ends[0] + 2 * reading->count + 2 * KERNEL_MARGIN;
    char *packed = arena_bytes(reading->converter.arena, size, error);
    if (!packed)
        return false;
    Fields fields = without_quotes(reading);
    ArrayRules rules = {format->separators[1], format->separators[!reading->request->takes_rest],
                        reading->columns->null_text, index->has_high_bytes};
    *any = reading->columns->kernels->arrays(&fields, &rules, packed, reading->out->texts, reading->columns->misses);
    return true;
}

static bool read_texts(Reading *reading, bool *any, Error *error) {
    const Type *type = reading->type;
    const Text null_text = reading->columns->null_text;
    const bool has_quotes = reading->request->block->index.has_quotes;
    if (type_is_string(type) && null_text.length <= sizeof(uint64_t) && !(reading->request->takes_rest && has_quotes)) {
        if (!(reading->out->nulls = arena_allocate(reading->converter.arena, reading->count, error)))
            return false;
        *any = read_strings(reading);
    } else if (type->id == TYPE_ARRAY && type->fields[0].type->id == TYPE_STRING && null_text.length > 0 &&
               !reading->converter.format->is_bare && !(reading->request->takes_rest && has_quotes)) {
        if (!read_arrays(reading, any, error))
            return false;
    } else {
        *any = miss_all(reading);
    }
    *any |= miss_odd_rows(reading);
    return true;
}

static bool has_fast_way(const Reading *reading) {
    /* Powers of ten are exact doubles only so far. */
    enum { LARGEST_SCALE = 22 };
    const Type *type = reading->type;
    return reading->columns->numbers_are_plain && type->scale <= LARGEST_SCALE &&
           !(reading->converter.format->decimal_comma && type_is_number(type) && !type_is_integer(type));
}

static bool read_flat(Reading *reading, Error *error) {
    const Type *type = reading->type;
    if (!vector_allocate(reading->out, type, reading->count + 3, reading->converter.arena, error))
        return false;
    memset(reading->columns->misses, 0, reading->count);
    bool any = false;
    if (type_layout(type) == LAYOUT_TEXT) {
        if (!read_texts(reading, &any, error))
            return false;
    } else if (!has_fast_way(reading)) {
        any = miss_all(reading);
    } else {
        any = type_is_number(type) ? read_numbers(reading) : read_scalars(reading);
    }
    return !any || convert_misses(reading, error);
}

static bool mark_null_codes(Reading *reading, Error *error) {
    const uint32_t *restrict codes = reading->out->codes;
    uint8_t *restrict nulls = arena_allocate(reading->converter.arena, reading->count, error);
    if (!nulls)
        return false;
    uint8_t any = 0;
    for (size_t i = 0, count = reading->count; i < count; i++)
        any |= nulls[i] = codes[i] == CODES_NULL;
    reading->out->nulls = any ? nulls : NULL;
    return true;
}

/* Sets the column's `is_flat` instead if its dictionary fills up. */
static bool read_coded(Reading *reading, Error *error) {
    Column *column = reading->column;
    Columns *columns = reading->columns;
    if (!column->codes && !(column->codes = codes_create(columns->memory, columns->dictionary_bytes, error)))
        return false;
    uint32_t *codes = arena_allocate(reading->converter.arena, reading->count * sizeof *codes, error);
    if (!codes)
        return false;
    const Fields *fields = &reading->request->fields;
    for (size_t i = 0; (i = codes_find(column->codes, fields, i, codes)) < reading->count; i++) {
        Value value;
        if (!convert(reading, i, &value, error))
            return false;
        /* A remembered bad value would be counted only once. */
        if (codes_are_full(column->codes) || reading->misfits->count > 0) {
            *reading->misfits = (Misfits){0};
            return column->is_flat = true;
        }
        column->has_null_code |= value.is_null;
        if (!codes_add(column->codes, fields_get(fields, i), value, &codes[i], error))
            return false;
    }
    *reading->out = (Vector){.type = reading->type, .codes = codes, .dictionary = codes_dictionary(column->codes)};
    return !column->has_null_code || mark_null_codes(reading, error);
}

bool columns_read(Columns *columns, const ColumnRequest *request, Vector *out, Misfits *misfits, Arena *arena,
                  Error *error) {
    *misfits = (Misfits){0};
    Reading reading = {.columns = columns,
                       .request = request,
                       .column = &columns->columns[request->column],
                       .type = columns->scan->columns[request->column].type,
                       .count = request->fields.count,
                       .out = out,
                       .misfits = misfits,
                       .converter = {.format = columns_format(columns, request->column), .arena = arena}};
    if (type_layout(reading.type) != LAYOUT_TEXT)
        return read_flat(&reading, error);
    if (!reading.column->is_flat && !read_coded(&reading, error))
        return false;
    return !reading.column->is_flat || read_flat(&reading, error);
}
