/* How rows are spelled in a text file. */
#pragma once

#include "base/error.h"
#include "column/value.h"

enum {
    TEXT_MAX_RECORD = 16 << 20, /* bytes in one record, its line end included */
    TEXT_MAX_FIELDS = 100000,   /* fields in one record */
    TEXT_LEVELS = 8,            /* separators: of fields, of items, of map keys, and of what nests deeper */
};

typedef enum HeaderRule { HEADER_DETECTED, HEADER_ABSENT, HEADER_PRESENT } HeaderRule;

typedef enum DateOrder { DATE_ORDER_UNKNOWN, DATE_ORDER_DAY_FIRST, DATE_ORDER_MONTH_FIRST } DateOrder;

/* Its strings are borrowed. */
typedef struct TextFormat {
    char separators[TEXT_LEVELS];
    char quote;               /* 0 if quotes are text */
    char escape;              /* 0 for none */
    bool escapes_line_ends;   /* the escape before `n` or `r` stands for a line feed or a carriage return */
    bool escapes_only_quotes; /* OpenCSVSerde: the escape is text unless a quote or another escape follows */
    bool last_takes_rest;     /* the last column runs to the end of the line */
    const char *null_text;
    const char *encoding; /* NULL for UTF-8 */
    const char *pattern;  /* RegexSerDe: each group is a column. NULL for delimited text. */
    bool pattern_ignores_case;
    int64_t skipped_lines; /* at the start of each file */
    HeaderRule header;     /* for what comes after them */
    int64_t footer_lines;
    bool decimal_comma;
    DateOrder date_order; /* of dates that end in the year */
    /* Plain CSV, with no declared table: an empty field is NULL, and `""` is empty text. */
    bool is_bare;
    bool infers_types; /* for a bare file: a number that would lose digits, as 007 would, does not fit */
} TextFormat;

typedef struct TextOption {
    const char *key;
    const char *value;
} TextOption;

/* A table's format, from its SerDe class (NULL for ROW FORMAT DELIMITED or none) and its SerDe and table properties.
 * ROW FORMAT's clauses go by Hive's keys: field.delim, collection.delim, mapkey.delim, line.delim, escape.delim and
 * serialization.null.format. A later property overrides an earlier one, and unknown keys are passed over.
 * Fails on a SerDe or a value that skep cannot honour. */
bool text_format_declare(const char *serde, const TextOption *properties, size_t count, TextFormat *out, Error *error);

/* The CSV that skep writes as a result and reads back unchanged. */
TextFormat text_format_csv(void);

/* Sets the field separator, and with it the quote that goes with it by default. */
void text_format_separate(TextFormat *format, char separator);

/* Applies one of read_csv()'s options. */
bool text_format_override(TextFormat *format, TextOption option, Error *error);
/* Such an option also resets the quote, so it is applied before the others. */
bool text_option_is_separator(TextOption option);

/* Fails if the column's type nests deeper than there are separators. */
bool text_format_holds(const Field *column, Error *error);
