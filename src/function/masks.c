/* Hive's functions for hiding personal data. */
#include "column/calendar.h"
#include "column/format.h"
#include "column/parse.h"
#include "function/constants.h"
#include "function/kernel.h"
#include "function/writer.h"

enum { KEEP = -1 };

typedef struct Extent {
    bool has_count;
    bool from_end;
    bool shows; /* the counted characters are the ones left as they are */
} Extent;

/* The arguments after the value and the count, in order. */
typedef enum Setting { UPPER, LOWER, DIGIT, OTHER, NUMBER, DAY, MONTH, YEAR, SETTING_COUNT } Setting;

typedef struct Mask {
    Extent extent;
    int64_t count;
    int64_t settings[SETTING_COUNT];
} Mask;

static inline bool is_hidden(const Mask *mask, size_t at, size_t length) {
    size_t distance = mask->extent.from_end ? length - 1 - at : at;
    return !mask->extent.has_count || ((int64_t)distance < mask->count) != mask->extent.shows;
}

static inline Setting class_of(gunichar character) {
    if (character < 0x80)
        return g_ascii_islower(character)   ? LOWER
               : g_ascii_isupper(character) ? UPPER
               : g_ascii_isdigit(character) ? DIGIT
                                            : OTHER;
    return g_unichar_islower(character)   ? LOWER
           : g_unichar_isupper(character) ? UPPER
           : g_unichar_isdigit(character) ? DIGIT
                                          : OTHER;
}

ROW_KERNEL(mask_text) {
    const Mask *mask = call->binding->data;
    Text rest = arguments->texts[row];
    size_t length = characters_count(rest);
    Writer writer = writer_start(arena, error);
    for (size_t at = 0; rest.length > 0; at++) {
        gunichar character = characters_next(&rest);
        int64_t image = is_hidden(mask, at, length) ? mask->settings[class_of(character)] : KEEP;
        writer_character(&writer, image == KEEP ? character : (gunichar)image);
    }
    return writer_finish(&writer, &value->text);
}

ROW_KERNEL(mask_integer) {
    const Mask *mask = call->binding->data;
    char text[FORMAT_SCALAR_BYTES];
    char *end = format_integer(text, arguments->integers[row]);
    char *digits = text + (text[0] == '-');
    for (char *at = digits; at < end; at++)
        if (is_hidden(mask, (size_t)(at - digits), (size_t)(end - digits)))
            *at = (char)('0' + mask->settings[NUMBER]);
    return parse_value(arguments->type, (Text){text, (size_t)(end - text)}, value) == PARSED_EXACT ||
           kernel_null(value);
}

ROW_KERNEL(mask_date) {
    const int64_t *settings = ((const Mask *)call->binding->data)->settings;
    CivilDate date = calendar_date(arguments->integers[row]);
    date.year = settings[YEAR] == KEEP ? date.year : (int32_t)MAX(settings[YEAR], 1);
    date.month = settings[MONTH] == KEEP ? date.month : (int32_t)settings[MONTH] + 1;
    date.day = settings[DAY] == KEEP ? date.day : (int32_t)settings[DAY];
    date.day = CLAMP(date.day, 1, calendar_month_length(date.year, date.month));
    value->integer = calendar_days(date);
    return true;
}

/* A character is given as text or as its code. */
static bool read_character(Binding *binding, size_t index, int64_t *character, Pool *pool, Error *error) {
    if (index >= binding->count || !type_is_string(binding->arguments[index]))
        return constants_read_integer(binding, index, KEEP, 0xD7FF, character, pool, error);
    const Value *given = constants_read(binding, index, 's', pool, error);
    if (given && !given->is_null && given->text.length > 0)
        *character = characters_next(&(Text){given->text.data, given->text.length});
    return given != NULL;
}

static BIND(bind_mask) {
    static const Range BOUNDS[] = {[NUMBER] = {0, 9}, [DAY] = {KEEP, 31}, [MONTH] = {KEEP, 11}, [YEAR] = {KEEP, 9999}};
    Mask *mask = pool_new(pool, Mask);
    *mask = (Mask){*(const Extent *)binding->function->data, 4, {'X', 'x', 'n', KEEP, 1, 1, 0, 0}};
    if (mask->extent.has_count && !constants_read_integer(binding, 1, 0, INT64_MAX, &mask->count, pool, error))
        return false;
    for (size_t i = 0, index = 1 + mask->extent.has_count; i < SETTING_COUNT; i++, index++)
        if (!(i < NUMBER ? read_character(binding, index, &mask->settings[i], pool, error)
                         : constants_read_integer(binding, index, BOUNDS[i].min, BOUNDS[i].max, &mask->settings[i],
                                                  pool, error)))
            return false;
    const Type *type = binding->arguments[0];
    if (type_is_string(type) || type->id == TYPE_VOID)
        type = binding->arguments[0] = type_of(TYPE_STRING);
    else if (!type_is_integer(type) && type->id != TYPE_DATE)
        return coerce_refuse(binding, 0, "a string, an integer or a date", pool, error);
    binding->data = mask;
    binding->result = type;
    binding->scalar = type->id == TYPE_STRING ? mask_text : type->id == TYPE_DATE ? mask_date : mask_integer;
    return true;
}

static const Function ROWS[] = {
    {"mask", FUNCTION_SCALAR, 0, 1, 1 + SETTING_COUNT, bind_mask, &(const Extent){false, false, false},
     "mask(x [, upper, lower, digit, other, number, day, month, year])",
     "Text with capitals as X, small letters as x and digits as n, and other characters, Chinese among them, kept; an "
     "integer with 1 for each digit; a date as 0001-01-01. The constants change these, and -1 keeps the original. The "
     "month counts from 0."},
    {"mask_first_n", FUNCTION_SCALAR, 0, 1, 2 + SETTING_COUNT, bind_mask, &(const Extent){true, false, false},
     "mask_first_n(x [, n, ...])", "As mask, for the first n (4) characters or digits."},
    {"mask_last_n", FUNCTION_SCALAR, 0, 1, 2 + SETTING_COUNT, bind_mask, &(const Extent){true, true, false},
     "mask_last_n(x [, n, ...])", "As mask, for the last n (4) characters or digits."},
    {"mask_show_first_n", FUNCTION_SCALAR, 0, 1, 2 + SETTING_COUNT, bind_mask, &(const Extent){true, false, true},
     "mask_show_first_n(x [, n, ...])", "As mask, for all but the first n (4) characters or digits."},
    {"mask_show_last_n", FUNCTION_SCALAR, 0, 1, 2 + SETTING_COUNT, bind_mask, &(const Extent){true, true, true},
     "mask_show_last_n(x [, n, ...])", "As mask, for all but the last n (4) characters or digits."},
};

FUNCTION_FAMILY(MASK_FUNCTIONS, "Masking", ROWS);
