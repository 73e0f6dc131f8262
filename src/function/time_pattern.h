/* The patterns of Java's SimpleDateFormat, with English names and American weeks. */
#pragma once

#include "function/zone.h"

#define TIME_PATTERN_DEFAULT "yyyy-MM-dd HH:mm:ss"

/* A run of one letter, or one byte of text. */
typedef struct PatternPart {
    char letter; /* 0 for text */
    char byte;
    uint8_t count; /* of letters */
    bool is_number;
    uint8_t
        pair; /* for the commonest fields, which are pairs of digits, the place of the last in PAIR_LETTERS; else 0 */
} PatternPart;

typedef struct TimePattern {
    size_t count;
    PatternPart *parts;
    size_t bound; /* the room that time_pattern_format() needs */
    bool has_zone;
} TimePattern;

const TimePattern *time_pattern_compile(Pool *pool, Text text, Error *error);

/* The seconds of the wall clock for which the text stays the same: a day, an hour, a minute, or else 0. */
int64_t time_pattern_period(const TimePattern *pattern);

/* `wall` is a TIMESTAMP, and `utc` the same moment in seconds, which with `zone` is only needed if `has_zone`. */
char *time_pattern_format(const TimePattern *pattern, int64_t wall, Zone *zone, int64_t utc, char *out);

typedef struct ParsedTime {
    int64_t wall; /* in seconds */
    bool has_offset;
    int64_t offset;
} ParsedTime;

/* As in Java, text after the pattern's end is ignored. `this_year` places a year of two digits. */
bool time_pattern_parse(const TimePattern *pattern, Text text, int32_t this_year, ParsedTime *time);

extern const char *const MONTH_NAMES[12];
extern const char *const WEEKDAY_NAMES[7]; /* from Monday */
