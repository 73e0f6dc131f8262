/* The syntax of the log: a record is a line of fields separated by tabs, the first of which names its kind.
 * In a field, a backslash, tab, line feed and zero byte are written \\, \t, \n and \0, and \N alone means "none". */
#pragma once

#include "column/value.h"

#include <glib.h>

/* Begin, put the fields, end. */
void record_begin(GString *out, const char *kind);
void record_put_text(GString *out, Text text);
/* Takes NULL. */
void record_put_string(GString *out, const char *string);
void record_put_number(GString *out, uint64_t number);
void record_put_integer(GString *out, int64_t integer);
void record_end(GString *out);

/* Takes records apart in place. A field that is missing or malformed reads as empty or 0, and sets `is_malformed`. */
typedef struct RecordReader {
    char *next; /* start with the text here; it ends in a line feed and a zero byte */
    bool has_fields;
    bool is_malformed;
} RecordReader;

/* Moves to the next record, past any unread fields, and gives its kind. NULL at the end. */
const char *record_next(RecordReader *reader);

/* `data` is NULL for "none", and is otherwise followed by a zero byte. */
Text record_text(RecordReader *reader);
/* Never NULL. */
const char *record_string(RecordReader *reader);
uint64_t record_number(RecordReader *reader);
int64_t record_integer(RecordReader *reader);
/* A number of things that follow in this record, which therefore cannot be absurd. */
size_t record_count(RecordReader *reader);
