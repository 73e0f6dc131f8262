/* PROFILE. */
#include "session/resolver.h"
#include "session/result.h"
#include "session/statements.h"

#include <inttypes.h>

enum { LISTED_VALUES = 3 };

static const Plan *plan(void *task, const AstQuery *query, Error *error) {
    return resolver_plan(task, query, NULL, error);
}

static const char *print_count(Pool *pool, int64_t count) {
    return pool_printf(pool, "%" PRId64, count);
}

static const char *list_top(Pool *pool, const ColumnProfile *column) {
    const char *list = "";
    for (size_t i = 0; i < MIN(column->top_count, LISTED_VALUES); i++)
        list = pool_printf(pool, "%s%s%s (%" PRId64 ")", list, i > 0 ? ", " : "", column->top[i].text.data,
                           column->top[i].rows);
    return list;
}

/* Each has its place in the order of importance. */
static const char *list_findings(Pool *pool, const Profile *profile, size_t column) {
    const char *list = "";
    for (size_t i = 0; i < profile->finding_count; i++)
        if (profile->findings[i].column == column)
            list = pool_printf(pool, "%s%s%zu. %s", list, *list ? " " : "", i + 1, profile->findings[i].text);
    return list;
}

bool profile_table(Task *task, Error *error) {
    Pool *pool = task->pool;
    resolver_remember(task);
    ProfileRequest request = {task->runtime, &task->environment, pool, task->syntax, task->skep->profile_options, plan,
                              task};
    const Profile *profile = profile_run(&request, error);
    if (!profile)
        return false;
    Listing listing =
        listing_start(task, "col_name data_type could_be rows nulls empty distinct min median max top findings");
    listing.profile = profile;
    for (size_t i = 0; task_is_root(task) && i < profile->width; i++) {
        const ColumnProfile *column = &profile->columns[i];
        listing_add(&listing, column->name, type_name(pool, column->type),
                    column->could_be ? type_name(pool, column->could_be) : NULL, print_count(pool, profile->rows),
                    print_count(pool, column->nulls), print_count(pool, column->empties),
                    print_count(pool, column->distinct), column->min.text,
                    column->quantiles[PROFILE_QUANTILE_COUNT / 2].text, column->max.text, list_top(pool, column),
                    list_findings(pool, profile, i));
    }
    return listing_send(&listing, error);
}
