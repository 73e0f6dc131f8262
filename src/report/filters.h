/* The filters in a request of the overview page. Each starts with a parameter `filter` that gives its kind:
 *
 *     filter=value&column=action&value=csa & filter=within&column=age&scale=int&low=20&high=29&not=1
 *
 * Columns, scales and references are looked up among the known ones, so only values reach the SQL, as literals. */
#pragma once

#include "report/server.h"
#include "sql/statement.h"

typedef struct FilterScope {
    size_t width;
    const Field *columns;
    AstReferences references;
} FilterScope;

/* Local. Sets `condition` to all of them as SQL, or to NULL if there are none. It belongs to the request's pool. */
bool filters_read(const Request *request, const FilterScope *scope, const char **condition, Error *error);
