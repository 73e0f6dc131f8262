/* Time zones. Times are in seconds since the epoch, within a day of the calendar's years. */
#pragma once

#include "function/function.h"

typedef struct Zone Zone;

/* A stretch of UTC in which a zone's offset stays the same. */
typedef struct ZoneSpan {
    int64_t first;
    int64_t last;
    int64_t offset; /* wall clock minus UTC */
} ZoneSpan;

/* Names as Java takes them: `Asia/Shanghai`, `UTC`, `GMT+8`, `+08:00`, `PST`. NULL if there is no such zone. */
Zone *zone_open(Pool *pool, Text name);

/* The statement's own. */
Zone *zone_open_local(Pool *pool, const Environment *environment);

/* Its name for Environment. */
const char *zone_identifier(const Zone *zone);

/* Quick for a span that has been seen before. */
ZoneSpan zone_span(Zone *zone, int64_t utc);

/* The same, keeping the latest span in the caller's `*span`, which may start as ZONE_NO_SPAN. */
static inline int64_t zone_offset(Zone *zone, ZoneSpan *span, int64_t utc) {
    if (UNLIKELY(utc < span->first || utc > span->last))
        *span = zone_span(zone, utc);
    return span->offset;
}

#define ZONE_NO_SPAN ((ZoneSpan){1, 0, 0})

/* A time that the clock skipped or showed twice has the offset from before the change. */
int64_t zone_to_utc(Zone *zone, int64_t wall);

/* Such as `CST`. */
const char *zone_abbreviation(Zone *zone, int64_t utc);

/* Takes `+8`, `-0530` or `+08:00` off the start of `rest`. */
bool zone_take_offset(Text *rest, int64_t *offset);
