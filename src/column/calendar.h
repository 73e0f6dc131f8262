/* The Gregorian calendar, extended backwards, over days and microseconds since 1970-01-01. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SECONDS_PER_DAY INT64_C(86400)
#define MICROSECONDS_PER_SECOND INT64_C(1000000)
#define MICROSECONDS_PER_MINUTE (60 * MICROSECONDS_PER_SECOND)
#define MICROSECONDS_PER_HOUR (60 * MICROSECONDS_PER_MINUTE)
#define MICROSECONDS_PER_DAY (24 * MICROSECONDS_PER_HOUR)

/* DATE and TIMESTAMP run from 0000-01-01 to 9999-12-31. */
#define CALENDAR_FIRST_DAY INT64_C(-719528)
#define CALENDAR_LAST_DAY INT64_C(2932896)

typedef struct CivilDate {
    int32_t year;
    int32_t month; /* 1 to 12 */
    int32_t day;   /* 1 to 31 */
} CivilDate;

/* Rounds towards minus infinity. `divisor` is positive. */
static inline int64_t floor_divide(int64_t dividend, int64_t divisor) {
    int64_t sign = dividend >> 63;
    return (int64_t)((uint64_t)(dividend ^ sign) / (uint64_t)divisor) ^ sign;
}

/* From 0 to `divisor` - 1. */
static inline int64_t floor_modulo(int64_t dividend, int64_t divisor) {
    return (int64_t)((uint64_t)dividend - (uint64_t)floor_divide(dividend, divisor) * (uint64_t)divisor);
}

static inline bool calendar_holds_day(int64_t days) {
    return days >= CALENDAR_FIRST_DAY && days <= CALENDAR_LAST_DAY;
}

static inline bool calendar_holds_time(int64_t microseconds) {
    return microseconds >= CALENDAR_FIRST_DAY * MICROSECONDS_PER_DAY &&
           microseconds < (CALENDAR_LAST_DAY + 1) * MICROSECONDS_PER_DAY;
}

static inline int32_t calendar_month_length(int32_t year, int32_t month) {
    if (month == 2)
        return 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    return 30 + ((month + month / 8) & 1);
}

static inline bool calendar_is_valid(CivilDate date) {
    return date.year >= 0 && date.year <= 9999 && date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           date.day <= calendar_month_length(date.year, date.month);
}

/* The conversions count from 1 March of the year -400, so that all is unsigned and the leap day ends its year. There
 * are 146,097 days in four centuries, 1,461 in four years, and 153 in each five months from March on.
 * They are right from that day to well past 9999, and harmless on any input. */
enum { CALENDAR_BASE_YEARS = 400, CALENDAR_BASE_DAYS = 719468 + 146097 };

static inline int64_t calendar_days(CivilDate date) {
    uint32_t is_early = date.month <= 2;
    uint32_t year = (uint32_t)date.year + CALENDAR_BASE_YEARS - is_early;
    uint32_t month = (uint32_t)date.month + 12 * is_early - 3;
    uint32_t days = year * 1461 / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + (uint32_t)date.day - 1;
    return (int64_t)days - CALENDAR_BASE_DAYS;
}

static inline CivilDate calendar_date(int64_t days) {
    uint32_t quarter_days = 4 * ((uint32_t)days + CALENDAR_BASE_DAYS) + 3;
    uint32_t in_century = quarter_days % 146097 | 3;
    uint32_t in_year = in_century % 1461 / 4;
    uint32_t month = (5 * in_year + 2) / 153;
    uint32_t is_early = month >= 10;
    return (CivilDate){(int32_t)(quarter_days / 146097 * 100 + in_century / 1461 + is_early) - CALENDAR_BASE_YEARS,
                       (int32_t)(month + 3 - 12 * is_early), (int32_t)(in_year - (153 * month + 2) / 5 + 1)};
}

/* 0 for Monday to 6 for Sunday. */
static inline int64_t calendar_weekday(int64_t days) {
    return floor_modulo((int64_t)((uint64_t)days + 3), 7);
}
