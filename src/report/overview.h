/* A profile for a terminal, as JSON, and as the data of the overview page. Each function appends to `out`. */
#pragma once

#include "profile/profile.h"

#define OVERVIEW_PAGE "overview.html"

/* The names of the kinds of filter in the page's data and in its requests. Ends with NULL. */
extern const char *const OVERVIEW_FILTER_KINDS[];

void overview_write_text(GString *out, const Profile *profile);
void overview_write_json(GString *out, const Profile *profile);

typedef struct OverviewPage {
    const char *title;
    const char *where; /* the condition from the command line, or NULL */
    const char *sql;   /* selects the rows; only a live page has it */
} OverviewPage;

void overview_write_page(GString *out, const Profile *profile, const OverviewPage *page);
