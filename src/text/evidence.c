#include "text/evidence.h"

#include "text/head.h"
#include "text/values.h"

/* The readings of a column, in order of preference. */
typedef struct Candidate {
    TypeId type;
    bool decimal_comma;
    DateOrder date_order;
} Candidate;

static const Candidate CANDIDATES[] = {
    {.type = TYPE_BOOLEAN},
    {.type = TYPE_BIGINT},
    {.type = TYPE_DOUBLE},
    {.type = TYPE_BIGINT, .decimal_comma = true},
    {.type = TYPE_DOUBLE, .decimal_comma = true},
    {.type = TYPE_DATE},
    {.type = TYPE_TIMESTAMP},
    {.type = TYPE_DATE, .date_order = DATE_ORDER_DAY_FIRST},
    {.type = TYPE_TIMESTAMP, .date_order = DATE_ORDER_DAY_FIRST},
    {.type = TYPE_DATE, .date_order = DATE_ORDER_MONTH_FIRST},
    {.type = TYPE_TIMESTAMP, .date_order = DATE_ORDER_MONTH_FIRST},
};

/* Sets of candidates, a bit each. */
enum {
    TRUTH = 1,
    WITH_POINT = 3 << 1,
    WITH_COMMA = 3 << 3,
    YEAR_FIRST = 3 << 5,
    DAY_FIRST = 3 << 7,
    MONTH_FIRST = 3 << 9,
    ANY = (1 << G_N_ELEMENTS(CANDIDATES)) - 1,
};

enum { EXAMPLE_BYTES = 48, FEW_WORDS = 3 };

struct ColumnEvidence {
    unsigned possible;
    bool has_value;
    bool has_unquoted_value;
    bool has_comma;
    bool has_point;
    char example[EXAMPLE_BYTES];
    /* Counted until the words are more than a few. */
    size_t numbers;
    size_t words;
    char first_word[EXAMPLE_BYTES];
    /* How the values would read with decimal commas, where those are not among the candidates. */
    bool rules_out_commas;
    bool has_small_integer;
    bool has_ungrouped_integer;
    char first_with_mark[EXAMPLE_BYTES];
};

Evidence evidence_create(Pool *pool, TextFormat *format, bool may_have_decimal_commas, size_t width) {
    unsigned allowed = ANY;
    if (format->decimal_comma)
        allowed &= ~(unsigned)WITH_POINT;
    else if (!may_have_decimal_commas)
        allowed &= ~(unsigned)WITH_COMMA;
    if (format->date_order != DATE_ORDER_UNKNOWN)
        allowed &= ~(unsigned)(format->date_order == DATE_ORDER_DAY_FIRST ? MONTH_FIRST : DAY_FIRST);
    Evidence evidence = {format, false, allowed, width, pool_array(pool, ColumnEvidence, width)};
    for (size_t i = 0; i < width; i++)
        evidence.columns[i].possible = allowed;
    return evidence;
}

void evidence_ignore(Evidence *evidence, size_t column) {
    evidence->columns[column] = (ColumnEvidence){.words = FEW_WORDS + 1};
}

static bool is_short_integer(Text text) {
    bool is_digits = text.length >= 1 && text.length <= 15 && (text.data[0] != '0' || text.length == 1);
    for (size_t i = 0; is_digits && i < text.length; i++)
        is_digits = g_ascii_isdigit(text.data[i]);
    return is_digits;
}

/* Those of the `possible` candidates that trimmed text fits. */
static unsigned fitting(const TextFormat *format, Text text, unsigned possible) {
    TextFormat reading = *format;
    reading.infers_types = true;
    for (unsigned left = possible; left; left &= left - 1) {
        const Candidate *candidate = &CANDIDATES[__builtin_ctz(left)];
        reading.decimal_comma = candidate->decimal_comma;
        reading.date_order = candidate->date_order;
        Value value;
        /* 2.0 says that the column may hold 2.5. */
        bool has_fraction =
            candidate->type == TYPE_BIGINT && memchr(text.data, ".,"[reading.decimal_comma], text.length);
        if (has_fraction || values_parse(&reading, type_of(candidate->type), text, &value) != PARSED_EXACT)
            possible &= ~(left & -left);
    }
    return possible;
}

static void keep_example(char *example, Text text) {
    *text_copy(example, (Text){text.data, MIN(text.length, EXAMPLE_BYTES - 1)}) = '\0';
}

static void weigh_field(const Evidence *evidence, ColumnEvidence *column, Text field) {
    const TextFormat *format = evidence->format;
    Text text = values_bare(format, field);
    bool is_quoted = field.length > 0 && *field.data == format->quote;
    if (!is_short_integer(text) && values_is_null_word(format, text)) {
        if (is_quoted && evidence->quotes_mark_text && !column->has_unquoted_value)
            column->possible = 0;
        return;
    }
    if (!column->has_value)
        keep_example(column->example, text);
    column->has_value = true;
    column->has_unquoted_value |= !is_quoted;
    if (is_short_integer(text)) {
        column->possible &= WITH_POINT | WITH_COMMA;
        column->numbers++;
        *(text.length > 3 ? &column->has_ungrouped_integer : &column->has_small_integer) = true;
        return;
    }
    column->rules_out_commas = column->rules_out_commas || !fitting(format, text, WITH_COMMA);
    bool has_comma = memchr(text.data, ',', text.length);
    if (!column->has_comma && !column->has_point)
        keep_example(column->first_with_mark, text);
    column->has_unquoted_value |= has_comma;
    column->has_comma |= has_comma;
    column->has_point |= memchr(text.data, '.', text.length) != NULL;
    column->possible = fitting(format, text, column->possible);
    if (column->possible || head_field_kind(format, text) == KIND_NUMBER)
        column->numbers++;
    else if (column->words++ == 0)
        keep_example(column->first_word, text);
}

bool evidence_is_value(const Evidence *evidence, Text text) {
    return fitting(evidence->format, text, evidence->allowed) != 0;
}

void evidence_weigh(Evidence *evidence, const Block *sample, size_t first_row) {
    for (size_t i = 0; i < evidence->width; i++)
        for (size_t row = first_row; row < sample->rows && evidence->columns[i].words <= FEW_WORDS; row++)
            weigh_field(evidence, &evidence->columns[i], block_field(sample, row, i));
}

static unsigned candidates_left(const Evidence *evidence, size_t i) {
    const ColumnEvidence *column = &evidence->columns[i];
    return column->has_value && (column->has_unquoted_value || !evidence->quotes_mark_text) ? column->possible : 0;
}

/* The conventions that some column cannot do without. */
static unsigned certain_conventions(const Evidence *evidence) {
    unsigned certain = 0;
    for (size_t i = 0; i < evidence->width; i++) {
        unsigned possible = candidates_left(evidence, i);
        if (possible & WITH_COMMA && (evidence->columns[i].has_comma || !(possible & WITH_POINT)))
            certain |= WITH_COMMA;
        else if (possible & WITH_POINT && !(possible & WITH_COMMA))
            certain |= WITH_POINT;
        if (!(possible & YEAR_FIRST) && !(possible & DAY_FIRST) != !(possible & MONTH_FIRST))
            certain |= possible & DAY_FIRST ? DAY_FIRST : MONTH_FIRST;
    }
    return certain;
}

bool evidence_settle(Evidence *evidence, const TextScan *scan, Error *error) {
    static const unsigned DATES[] = {YEAR_FIRST, DAY_FIRST, MONTH_FIRST};
    TextFormat *format = evidence->format;
    unsigned certain = certain_conventions(evidence);
    format->decimal_comma |= (certain & WITH_COMMA) != 0;
    if (certain & (DAY_FIRST | MONTH_FIRST))
        format->date_order = certain & DAY_FIRST ? DATE_ORDER_DAY_FIRST : DATE_ORDER_MONTH_FIRST;
    for (size_t i = 0; i < evidence->width; i++) {
        ColumnEvidence *column = &evidence->columns[i];
        unsigned possible = candidates_left(evidence, i);
        bool doubts_order =
            format->date_order == DATE_ORDER_UNKNOWN && possible & DAY_FIRST && !(possible & YEAR_FIRST);
        bool doubts_point = !(certain & (WITH_POINT | WITH_COMMA)) && column->has_point && possible & WITH_POINT &&
                            possible & WITH_COMMA;
        if (doubts_order || doubts_point)
            return error_set(error, "%s: '%s' in column %s is ambiguous: %s", scan->name, column->example,
                             scan->columns[i].name,
                             doubts_order ? "the day or the month may come first"
                                          : "the point may mark decimals or thousands") ||
                   error_hint(error, "Say which with read_csv(..., %s).",
                              doubts_order ? "date_order = 'dmy' or 'mdy'" : "decimal = '.' or ','");
        column->possible &= TRUTH | (format->decimal_comma ? WITH_COMMA : WITH_POINT) | DATES[format->date_order];
    }
    return true;
}

TypeId evidence_type(const Evidence *evidence, size_t column) {
    unsigned possible = candidates_left(evidence, column);
    return possible ? CANDIDATES[__builtin_ctz(possible)].type : TYPE_STRING;
}

const char *evidence_stray_word(const Evidence *evidence, size_t column) {
    const ColumnEvidence *seen = &evidence->columns[column];
    return seen->words > 0 && seen->words <= FEW_WORDS && seen->numbers >= 4 * seen->words ? seen->first_word : NULL;
}

/* Decimals of three places are common, but seldom stand beside numbers that have none. */
const char *evidence_comma_number(const Evidence *evidence, size_t column) {
    const ColumnEvidence *seen = &evidence->columns[column];
    if (evidence->allowed & WITH_COMMA || evidence->format->separators[0] == ',' || seen->rules_out_commas)
        return NULL;
    bool is_likely = seen->has_comma ? evidence_type(evidence, column) == TYPE_STRING
                                     : seen->has_point && seen->has_small_integer && !seen->has_ungrouped_integer;
    return is_likely ? seen->first_with_mark : NULL;
}
