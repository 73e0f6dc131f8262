/* Date arithmetic that the operators share with the date functions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A day that the new month lacks becomes its last. With `keeps_end`, so does the last day of the old month.
 * False, with `*days` as it was, if the result is outside the calendar. */
bool dates_add_months(int64_t *days, int64_t months, bool keeps_end);
