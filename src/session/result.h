/* Hands a statement's rows to the handler on rank 0. */
#pragma once

#include "session/task.h"

/* Runs the plan, and streams its rows. */
bool result_send_plan(Task *task, const Plan *plan, Error *error);

/* A result of strings that is made row by row. Only rank 0's rows count. */
typedef struct Listing {
    Task *task;
    size_t width;
    Field *columns;
    size_t count;
    Text *cells; /* row by row */
    const Profile *profile;
} Listing;

/* Local. `names` has the columns' names, with spaces between them. */
Listing listing_start(Task *task, const char *names);

/* Local. Takes a string per column; NULL and those left out are empty. They are borrowed until the listing is sent. */
#define listing_add(listing, ...)                                                                                      \
    listing_add_row(listing, (const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))
void listing_add_row(Listing *listing, const char *const *cells, size_t count);

/* Local. A row for each line. */
void listing_add_lines(Listing *listing, const char *lines);

bool listing_send(const Listing *listing, Error *error);
