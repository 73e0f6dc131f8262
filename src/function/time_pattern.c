#include "function/time_pattern.h"

#include "column/calendar.h"
#include "column/decimal.h"
#include "column/format.h"

#include <glib.h>

const char *const MONTH_NAMES[] = {"January", "February", "March",     "April",   "May",      "June",
                                   "July",    "August",   "September", "October", "November", "December"};
const char *const WEEKDAY_NAMES[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

enum { LONGEST_PATTERN = 1000, LONGEST_FIELD = 20 };

static const char DAY_LETTERS[] = "GyYMLwWDdFEu";
static const char HOUR_LETTERS[] = "aHkKh";
static const char FINER_LETTERS[] = "msS";
static const char ZONE_LETTERS[] = "zZX";
static const char PAIR_LETTERS[] = " yMdHms"; /* the first is the century */

static bool add_letter(TimePattern *pattern, char letter, bool continues, Error *error) {
    bool is_zone = strchr(ZONE_LETTERS, letter);
    if (!strchr(DAY_LETTERS, letter) && !strchr(HOUR_LETTERS, letter) && !strchr(FINER_LETTERS, letter) && !is_zone) {
        error_set(error, "the letter %c has no meaning in a date pattern", letter);
        return error_hint(error, "Patterns are Java's, as in %s. Put plain letters in single quotes.",
                          TIME_PATTERN_DEFAULT);
    }
    if (!continues) {
        pattern->parts[pattern->count++] = (PatternPart){.letter = letter};
        pattern->bound += LONGEST_FIELD;
    }
    PatternPart *part = &pattern->parts[pattern->count - 1];
    part->count = (uint8_t)MIN(part->count + 1, LONGEST_FIELD);
    part->is_number = !is_zone && !strchr("GaE", letter) && (!strchr("ML", letter) || part->count < 3);
    const char *pair = part->count == 2 || (part->count == 4 && letter == 'y') ? strchr(PAIR_LETTERS, letter) : NULL;
    part->pair = pair ? (uint8_t)(pair - PAIR_LETTERS) : 0;
    pattern->has_zone |= is_zone;
    return true;
}

static bool compile_parts(TimePattern *pattern, Text text, Error *error) {
    bool is_quoted = false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        bool is_doubled = byte == '\'' && i + 1 < text.length && text.data[i + 1] == '\'';
        if (byte == '\'' && !is_doubled) {
            is_quoted = !is_quoted;
        } else if (is_quoted || !g_ascii_isalpha(byte)) {
            pattern->parts[pattern->count++] = (PatternPart){.byte = byte};
            pattern->bound++;
            i += is_doubled;
        } else if (!add_letter(pattern, byte, i > 0 && text.data[i - 1] == byte, error)) {
            return false;
        }
    }
    return !is_quoted || error_set(error, "a quote in the date pattern is not closed");
}

const TimePattern *time_pattern_compile(Pool *pool, Text text, Error *error) {
    if (text.length > LONGEST_PATTERN) {
        error_set(error, "a date pattern may have at most %d bytes", LONGEST_PATTERN);
        return NULL;
    }
    TimePattern *pattern = pool_new(pool, TimePattern);
    *pattern = (TimePattern){.parts = pool_array(pool, PatternPart, text.length), .bound = FORMAT_SCALAR_BYTES};
    return compile_parts(pattern, text, error) ? pattern : NULL;
}

int64_t time_pattern_period(const TimePattern *pattern) {
    int64_t period = SECONDS_PER_DAY;
    for (size_t i = 0; i < pattern->count; i++) {
        char letter = pattern->parts[i].letter;
        if (letter && !strchr(DAY_LETTERS, letter))
            period = MIN(period, strchr(HOUR_LETTERS, letter) ? 3600 : letter == 'm' ? 60 : 0);
    }
    return period;
}

/* A time taken apart. */
typedef struct Moment {
    int64_t days;
    CivilDate date;
    uint32_t second; /* of the day */
    uint32_t microsecond;
} Moment;

static int64_t day_of_year(int64_t days, int32_t year) {
    return days - calendar_days((CivilDate){year, 1, 1}) + 1;
}

/* A week runs from Sunday, and belongs to the year of its Saturday. */
static int64_t week_field(const Moment *moment, char letter) {
    int64_t to_saturday = 6 - (calendar_weekday(moment->days) + 1) % 7;
    if (letter == 'W')
        return (moment->date.day + to_saturday + 6) / 7;
    int32_t year = calendar_date(moment->days + to_saturday).year;
    return letter == 'Y' ? year : (day_of_year(moment->days + to_saturday, year) + 6) / 7;
}

static int64_t number_field(const Moment *moment, PatternPart part) {
    uint32_t hour = moment->second / 3600;
    switch (part.letter) {
    case 'y':
        return moment->date.year;
    case 'M':
    case 'L':
        return moment->date.month;
    case 'd':
        return moment->date.day;
    case 'D':
        return day_of_year(moment->days, moment->date.year);
    case 'F':
        return (moment->date.day + 6) / 7;
    case 'u':
        return calendar_weekday(moment->days) + 1;
    case 'H':
        return hour;
    case 'k':
        return (hour + 23) % 24 + 1;
    case 'K':
        return hour % 12;
    case 'h':
        return (hour + 11) % 12 + 1;
    case 'm':
        return moment->second / 60 % 60;
    case 's':
        return moment->second % 60;
    case 'S':
        return (int64_t)(moment->microsecond * decimal_power(CLAMP(part.count, 3, 18)) / MICROSECONDS_PER_SECOND);
    default:
        return part.count == 2 ? week_field(moment, part.letter) % 100 : week_field(moment, part.letter);
    }
}

static inline char *put_pair(char *out, uint32_t number) {
    uint32_t tens = number * 103 >> 10;
    out[0] = (char)('0' + tens);
    out[1] = (char)('0' + number - 10 * tens);
    return out + 2;
}

static char *put_name(char *out, const char *name, PatternPart part) {
    return text_copy(out, (Text){name, part.count >= 4 ? strlen(name) : 3});
}

static char *put_zone(char *out, PatternPart part, Zone *zone, int64_t utc) {
    if (part.letter == 'z') {
        const char *name = zone_abbreviation(zone, utc);
        return text_copy(out, (Text){name, MIN(strlen(name), LONGEST_FIELD)});
    }
    int64_t minutes = zone_span(zone, utc).offset / 60;
    bool is_iso = part.letter == 'X';
    if (is_iso && minutes == 0)
        return text_copy(out, text_of("Z"));
    *out++ = minutes < 0 ? '-' : '+';
    out = put_pair(out, (uint32_t)ABS(minutes) / 60);
    if (is_iso && part.count >= 3)
        *out++ = ':';
    return is_iso && part.count == 1 ? out : put_pair(out, (uint32_t)ABS(minutes) % 60);
}

static char *put_field(char *out, PatternPart part, const Moment *moment, Zone *zone, int64_t utc) {
    if (part.is_number)
        return format_padded(out, (uint64_t)number_field(moment, part), part.count);
    switch (part.letter) {
    case 'G':
        return text_copy(out, text_of("AD"));
    case 'a':
        return text_copy(out, text_of(moment->second < SECONDS_PER_DAY / 2 ? "AM" : "PM"));
    case 'E':
        return put_name(out, WEEKDAY_NAMES[calendar_weekday(moment->days)], part);
    case 'M':
    case 'L':
        return put_name(out, MONTH_NAMES[moment->date.month - 1], part);
    default:
        return put_zone(out, part, zone, utc);
    }
}

char *time_pattern_format(const TimePattern *pattern, int64_t wall, Zone *zone, int64_t utc, char *out) {
    int64_t days = floor_divide(wall, MICROSECONDS_PER_DAY);
    uint64_t time = (uint64_t)(wall - days * MICROSECONDS_PER_DAY);
    uint32_t second = (uint32_t)(time / MICROSECONDS_PER_SECOND);
    CivilDate date = calendar_date(days);
    const uint32_t pairs[] = {(uint32_t)date.year / 100,
                              (uint32_t)date.year % 100,
                              (uint32_t)date.month,
                              (uint32_t)date.day,
                              second / 3600,
                              second / 60 % 60,
                              second % 60};
    for (const PatternPart *part = pattern->parts, *end = part + pattern->count; part < end; part++) {
        if (!part->letter) {
            *out++ = part->byte;
        } else if (LIKELY(part->pair)) {
            out = put_pair(part->count == 4 ? put_pair(out, pairs[0]) : out, pairs[part->pair]);
        } else {
            Moment moment = {days, date, second, (uint32_t)(time % MICROSECONDS_PER_SECOND)};
            out = put_field(out, *part, &moment, zone, utc);
        }
    }
    return out;
}

typedef struct Reading {
    Text rest;
    int32_t this_year;
    CivilDate date;
    int32_t day_of_year; /* 0 unless given */
    int32_t hour;
    int32_t minute;
    int32_t second;
    bool is_half_day; /* the hour is one of twelve */
    bool is_afternoon;
    ParsedTime *time;
} Reading;

static void skip(Reading *reading, size_t count) {
    reading->rest = (Text){reading->rest.data + count, reading->rest.length - count};
}

static bool take_word(Reading *reading, const char *word, size_t length) {
    bool is_there = reading->rest.length >= length && (reading->rest.data[0] | ' ') == (word[0] | ' ') &&
                    g_ascii_strncasecmp(reading->rest.data, word, length) == 0;
    skip(reading, is_there ? length : 0);
    return is_there;
}

/* In full or by three letters. Returns its number from 1, or 0. */
static int32_t take_name(Reading *reading, const char *const *names, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (take_word(reading, names[i], 3)) {
            if (names[i][3])
                take_word(reading, names[i] + 3, strlen(names[i] + 3));
            return i + 1;
        }
    return 0;
}

static bool take_zone(Reading *reading) {
    static const struct {
        const char *name;
        int hours;
    } NAMES[] = {{"GMT", 0},  {"UTC", 0},  {"Z", 0},    {"EST", -5}, {"EDT", -4}, {"CST", -6},
                 {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}};
    ParsedTime *time = reading->time;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES) && !time->has_offset; i++) {
        time->has_offset = take_word(reading, NAMES[i].name, strlen(NAMES[i].name));
        time->offset = NAMES[i].hours * INT64_C(3600);
    }
    bool has_sign = reading->rest.length > 0 && (*reading->rest.data == '+' || *reading->rest.data == '-');
    return time->has_offset = has_sign ? zone_take_offset(&reading->rest, &time->offset) : time->has_offset;
}

static bool take_number(Reading *reading, PatternPart part, size_t most_digits) {
    int32_t number = 0;
    size_t digits = 0;
    for (most_digits = MIN(most_digits, reading->rest.length);
         digits < most_digits && (unsigned char)(reading->rest.data[digits] - '0') <= 9; digits++)
        number = number * 10 + (reading->rest.data[digits] - '0');
    skip(reading, digits);
    switch (part.letter) {
    case 'y':
    case 'Y': {
        int32_t earliest = reading->this_year - 80;
        reading->date.year =
            part.count <= 2 && digits == 2 ? earliest + (int32_t)floor_modulo(number - earliest, 100) : number;
        break;
    }
    case 'M':
    case 'L':
        reading->date.month = number;
        break;
    case 'd':
        reading->date.day = number;
        break;
    case 'D':
        reading->day_of_year = number;
        return number > 0;
    case 'h':
    case 'K':
        reading->is_half_day = true;
        /* fall through */
    case 'H':
    case 'k':
        reading->hour = number == (part.letter == 'h' ? 12 : part.letter == 'k' ? 24 : 0) ? 0 : number;
        break;
    case 'm':
        reading->minute = number;
        break;
    case 's':
        reading->second = number;
        break;
    default:
        break;
    }
    return digits > 0;
}

static bool take_field(Reading *reading, PatternPart part, bool touches_number) {
    enum { MOST_DIGITS = 9 };
    while (reading->rest.length > 0 && *reading->rest.data == ' ')
        skip(reading, 1);
    if (part.is_number)
        return take_number(reading, part, touches_number ? MIN(part.count, MOST_DIGITS) : MOST_DIGITS);
    switch (part.letter) {
    case 'G':
        return take_word(reading, "AD", 2);
    case 'a':
        reading->is_afternoon = take_word(reading, "PM", 2);
        return reading->is_afternoon || take_word(reading, "AM", 2);
    case 'E':
        return take_name(reading, WEEKDAY_NAMES, 7) > 0;
    case 'M':
    case 'L':
        reading->date.month = take_name(reading, MONTH_NAMES, 12);
        return reading->date.month > 0;
    default:
        return take_zone(reading);
    }
}

bool time_pattern_parse(const TimePattern *pattern, Text text, int32_t this_year, ParsedTime *time) {
    *time = (ParsedTime){0};
    Reading reading = {.rest = text, .this_year = this_year, .date = {1970, 1, 1}, .time = time};
    for (size_t i = 0; i < pattern->count; i++) {
        PatternPart part = pattern->parts[i];
        if (reading.rest.length == 0 || (!part.letter && *reading.rest.data != part.byte))
            return false;
        if (!part.letter)
            skip(&reading, 1);
        else if (!take_field(&reading, part, i + 1 < pattern->count && pattern->parts[i + 1].is_number))
            return false;
    }
    if (!calendar_is_valid(reading.date) || reading.day_of_year > 337 + calendar_month_length(reading.date.year, 2))
        return false;
    int64_t days = reading.day_of_year ? calendar_days((CivilDate){reading.date.year, 1, 1}) + reading.day_of_year - 1
                                       : calendar_days(reading.date);
    int64_t hour = reading.hour + (reading.is_half_day && reading.is_afternoon ? 12 : 0);
    time->wall = ((days * 24 + hour) * 60 + reading.minute) * 60 + reading.second;
    return hour < 24 && reading.minute < 60 && reading.second < 60;
}
