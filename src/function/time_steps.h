/* The steps into which expression/lower.c takes date functions apart, so that they need not go through text.
 * They are in no family. */
#pragma once

#include "function/function.h"

/* (BIGINT seconds since the epoch): the same on the local wall clock. NULL outside the calendar. */
extern const Function TIME_STEP_WALL_SECONDS;
/* (BIGINT or TIMESTAMP, constant length of at least 2): the number of whole periods of that length, rounded down. */
extern const Function TIME_STEP_PERIODS;
/* (BIGINT days): that DATE. */
extern const Function TIME_STEP_DATE;
/* (BIGINT seconds): that TIMESTAMP. */
extern const Function TIME_STEP_TIMESTAMP;
/* (BIGINT, constant pattern): the text for that number of the pattern's periods. */
extern const Function TIME_STEP_FORMAT;

/* The `data` of the rows of hour(), minute() and second(). The binding's `data` of from_unixtime() and date_format() is
 * their TimePattern if that is constant. */
typedef struct ClockField {
    int64_t seconds; /* in one unit */
    int64_t count;   /* of units before it wraps */
} ClockField;
