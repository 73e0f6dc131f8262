#include "function/zone.h"

#include "column/calendar.h"

#include <glib.h>

struct Zone {
    Pool *pool;
    GTimeZone *rules;
    ZoneSpan latest;
    size_t count;
    ZoneSpan *spans; /* those seen so far, in order */
};

static const int64_t FAR_SECONDS = INT64_C(1) << 39; /* beyond the calendar in both directions */

static Zone *adopt(Pool *pool, GTimeZone *rules) {
    if (!rules)
        return NULL;
    Zone *zone = pool_new(pool, Zone);
    *zone = (Zone){pool, pool_adopt(pool, rules, (void (*)(void *))g_time_zone_unref), ZONE_NO_SPAN, 0, NULL};
    return zone;
}

bool zone_take_offset(Text *rest, int64_t *offset) {
    if (rest->length < 2 || (rest->data[0] != '+' && rest->data[0] != '-'))
        return false;
    int64_t number = 0;
    size_t digits = 0;
    size_t at = 1;
    for (; at < rest->length && digits < 4; at++) {
        if (g_ascii_isdigit(rest->data[at])) {
            number = number * 10 + (rest->data[at] - '0');
            digits++;
        } else if (rest->data[at] != ':' || at != digits + 1 || digits == 0 || digits > 2) {
            break;
        }
    }
    number *= digits <= 2 ? 100 : 1;
    *offset = (number / 100 * 3600 + number % 100 * 60) * (rest->data[0] == '-' ? -1 : 1);
    *rest = (Text){rest->data + at, rest->length - at};
    return digits > 0 && number < 2400 && number % 100 < 60;
}

/* The three-letter names that Java keeps and the time zone database lacks. */
static const char *full_name(const char *name) {
    static const char *const NAMES[][2] = {
        {"ACT", "Australia/Darwin"},
        {"AET", "Australia/Sydney"},
        {"AGT", "America/Argentina/Buenos_Aires"},
        {"ART", "Africa/Cairo"},
        {"AST", "America/Anchorage"},
        {"BET", "America/Sao_Paulo"},
        {"BST", "Asia/Dhaka"},
        {"CAT", "Africa/Harare"},
        {"CNT", "America/St_Johns"},
        {"CST", "America/Chicago"},
        {"CTT", "Asia/Shanghai"},
        {"EAT", "Africa/Addis_Ababa"},
        {"ECT", "Europe/Paris"},
        {"IET", "America/Indiana/Indianapolis"},
        {"IST", "Asia/Kolkata"},
        {"JST", "Asia/Tokyo"},
        {"MIT", "Pacific/Apia"},
        {"NET", "Asia/Yerevan"},
        {"NST", "Pacific/Auckland"},
        {"PLT", "Asia/Karachi"},
        {"PNT", "America/Phoenix"},
        {"PRT", "America/Puerto_Rico"},
        {"PST", "America/Los_Angeles"},
        {"SST", "Pacific/Guadalcanal"},
        {"VST", "Asia/Ho_Chi_Minh"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (strcmp(name, NAMES[i][0]) == 0)
            return NAMES[i][1];
    return name;
}

Zone *zone_open(Pool *pool, Text name) {
    char string[64] = "";
    if (name.length == 0 || name.length >= sizeof string)
        return NULL;
    memcpy(string, name.data, name.length);
    /* GLib would read GMT+8 as POSIX does, eight hours behind. */
    size_t prefix = g_ascii_strncasecmp(string, "GMT", 3) == 0 || g_ascii_strncasecmp(string, "UTC", 3) == 0 ? 3 : 0;
    Text rest = {name.data + prefix, name.length - prefix};
    int64_t offset = 0;
    if (rest.length == 0 || (zone_take_offset(&rest, &offset) && rest.length == 0))
        return adopt(pool, offset ? g_time_zone_new_offset((int32_t)offset) : g_time_zone_new_utc());
    /* The name may come from data, and GLib would open any path. */
    if (!g_ascii_isalpha(string[0]) || strchr(string, '.') || strlen(string) != name.length)
        return NULL;
    return adopt(pool, g_time_zone_new_identifier(full_name(string)));
}

Zone *zone_open_local(Pool *pool, const Environment *environment) {
    GTimeZone *rules = g_time_zone_new_identifier(environment->time_zone);
    return adopt(pool, rules ? rules : g_time_zone_new_utc());
}

const char *zone_identifier(const Zone *zone) {
    return g_time_zone_get_identifier(zone->rules);
}

static int interval_at(const Zone *zone, int64_t utc) {
    return g_time_zone_find_interval(zone->rules, G_TIME_TYPE_UNIVERSAL, utc);
}

/* GLib does not tell where an interval ends, so this bisects between a time inside it and a time far outside. */
static int64_t find_edge(const Zone *zone, int interval, int64_t inside, int64_t outside) {
    if (interval_at(zone, outside) == interval)
        return outside;
    while (ABS(outside - inside) > 1) {
        int64_t middle = inside + (outside - inside) / 2;
        *(interval_at(zone, middle) == interval ? &inside : &outside) = middle;
    }
    return inside;
}

ZoneSpan zone_span(Zone *zone, int64_t utc) {
    if (utc >= zone->latest.first && utc <= zone->latest.last)
        return zone->latest;
    utc = CLAMP(utc, -FAR_SECONDS, FAR_SECONDS);
    size_t at = 0;
    for (size_t end = zone->count; at < end;) {
        size_t middle = (at + end) / 2;
        if (zone->spans[middle].last < utc)
            at = middle + 1;
        else
            end = middle;
    }
    if (at < zone->count && zone->spans[at].first <= utc)
        return zone->latest = zone->spans[at];
    int interval = interval_at(zone, utc);
    zone->latest = (ZoneSpan){find_edge(zone, interval, utc, -FAR_SECONDS), find_edge(zone, interval, utc, FAR_SECONDS),
                              g_time_zone_get_offset(zone->rules, interval)};
    pool_append(zone->pool, zone->spans, zone->count, zone->latest);
    memmove(&zone->spans[at + 1], &zone->spans[at], (zone->count - 1 - at) * sizeof *zone->spans);
    return zone->spans[at] = zone->latest;
}

int64_t zone_to_utc(Zone *zone, int64_t wall) {
    ZoneSpan before = zone_span(zone, wall - SECONDS_PER_DAY);
    while (wall - before.offset > before.last) {
        ZoneSpan after = zone_span(zone, before.last + 1);
        if (wall - after.offset < after.first)
            break;
        before = after;
    }
    return wall - before.offset;
}

const char *zone_abbreviation(Zone *zone, int64_t utc) {
    return g_time_zone_get_abbreviation(zone->rules, interval_at(zone, utc));
}
