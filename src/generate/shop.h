/* What the two shopping logs share: users whose rows come in runs, and goods that stand on shelves. */
#pragma once

#include "generate/chance.h"

typedef struct Runs {
    uint64_t rows;
    uint64_t users;
    uint64_t period;  /* the lengths repeat after this many users, which bounds the table below */
    uint64_t *starts; /* the first row of each user in a period, and the period's end */
} Runs;

typedef struct Run {
    uint64_t user; /* counts from 0, in the order of the runs */
    uint64_t start;
    uint64_t length;
} Run;

/* Cuts `rows` into runs of log-normal length. */
Runs runs_create(Pool *pool, Chance chance, uint64_t rows, double median, double mean);
Run runs_of_user(const Runs *runs, uint64_t user);
Run runs_of_row(const Runs *runs, uint64_t row);

/* Items are numbered from the most popular down, and each SHELF_ITEMS in a row make a shelf. A shelf has one category,
 * merchant and brand, and a user looks at several of its items in one visit. */
enum { SHELF_ITEMS = 16 };

static inline uint64_t shelf_count(uint64_t items) {
    return (items + SHELF_ITEMS - 1) / SHELF_ITEMS;
}

/* One of a shelf's items, the first being the likeliest. */
uint64_t shelf_draw_item(Chance *chance, uint64_t shelf, uint64_t items);

/* Which of `count` categories, merchants or brands a shelf belongs to, by their `popularity`. Each has some shelf. */
uint64_t shelf_owner(Chance key, uint64_t shelf, uint64_t items, const Curve *popularity, uint64_t count);
