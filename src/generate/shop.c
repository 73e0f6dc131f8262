#include "generate/shop.h"

#include <glib.h>
#include <math.h>

enum { LONGEST_PERIOD = 1 << 20 };

Runs runs_create(Pool *pool, Chance chance, uint64_t rows, double median, double mean) {
    uint64_t period_rows = MIN(rows, (uint64_t)(LONGEST_PERIOD * mean));
    Runs runs = {.rows = rows, .period = MAX((uint64_t)((double)period_rows / mean + 0.5), 1)};
    runs.starts = pool_array(pool, uint64_t, runs.period + 1);

    double sigma = sqrt(2 * log(mean / median));
    for (uint64_t user = 0; user < runs.period; user++)
        runs.starts[user + 1] = runs.starts[user] + (uint64_t)chance_log_normal(&chance, median, sigma) + 1;
    /* Each user gets one row, and the others are shared out by the drawn lengths, so that the total is exact. */
    uint64_t drawn = runs.starts[runs.period];
    for (uint64_t user = 1; user <= runs.period; user++)
        runs.starts[user] = user + runs.starts[user] * (period_rows - runs.period) / drawn;

    runs.users = runs_of_row(&runs, rows - 1).user + 1;
    return runs;
}

Run runs_of_user(const Runs *runs, uint64_t user) {
    const uint64_t *bounds = runs->starts + user % runs->period;
    uint64_t start = user / runs->period * runs->starts[runs->period] + bounds[0];
    return (Run){user, start, MIN(bounds[1] - bounds[0], runs->rows - start)};
}

Run runs_of_row(const Runs *runs, uint64_t row) {
    uint64_t period_rows = runs->starts[runs->period], place = row % period_rows, user = 0;
    for (uint64_t left = runs->period; left > 1; left -= left / 2)
        if (runs->starts[user + left / 2] <= place)
            user += left / 2;
    return runs_of_user(runs, row / period_rows * runs->period + user);
}

uint64_t shelf_draw_item(Chance *chance, uint64_t shelf, uint64_t items) {
    double unit = chance_unit(chance);
    uint64_t item = shelf * SHELF_ITEMS + (uint64_t)(unit * (1 + unit) / 2 * SHELF_ITEMS);
    return MIN(item, items - 1);
}

uint64_t shelf_owner(Chance key, uint64_t shelf, uint64_t items, const Curve *popularity, uint64_t count) {
    uint64_t from_last = shelf_count(items) - 1 - shelf;
    Chance chance = chance_of(key, shelf);
    return from_last < count ? from_last : curve_draw(popularity, &chance, count);
}
