/* SELECT, EXPLAIN, and DESCRIBE of a query or a path. */
#include "exec/exec.h"
#include "session/insert.h"
#include "session/resolver.h"
#include "session/result.h"
#include "session/statements.h"

bool query_select(Task *task, Error *error) {
    const Plan *plan = resolver_plan(task, task->syntax->query, NULL, error);
    return plan && result_send_plan(task, plan, error);
}

bool query_describe(Task *task, Error *error) {
    const Plan *plan = resolver_plan(task, task->syntax->query, NULL, error);
    if (!plan)
        return false;
    Listing listing = listing_start(task, "col_name data_type comment");
    for (size_t i = 0; i < plan->width; i++)
        listing_add(&listing, plan->names[i], type_name(task->pool, plan->types[i]));
    return listing_send(&listing, error);
}

static bool explain(Task *task, const Plan *plan, Listing *listing, Error *error) {
    const char *lines = task->syntax->is_analyze
                            ? exec_analyze(task->runtime, &task->environment, plan, task->pool, error)
                            : plan_explain(task->pool, plan);
    if (lines)
        listing_add_lines(listing, lines);
    return lines != NULL;
}

static bool explain_inserts(Task *task, AstInserts inserts, Listing *listing, Error *error) {
    for (size_t i = 0; i < inserts.count; i++) {
        const AstInsert *insert = &inserts.items[i];
        const Plan *plan = insert_plan(task, insert, error);
        const char *title = pool_printf(task->pool, "%s %s", insert->is_overwrite ? "Overwrite" : "Insert into",
                                        insert->directory ? insert->directory : insert->table.name);
        listing_add(listing, title);
        if (!plan || !explain(task, plan, listing, error))
            return false;
    }
    return true;
}

/* Even with ANALYZE, only the statement's queries run, and nothing is written. */
bool query_explain(Task *task, Error *error) {
    const AstStatement *explained = task->syntax->explained;
    Listing listing = listing_start(task, "explain");
    if (explained->kind == AST_INSERT)
        return explain_inserts(task, explained->inserts, &listing, error) && listing_send(&listing, error);
    if (!explained->query) {
        error_set(error, "this statement has no query to explain");
        return error_at(error, explained->position);
    }
    const Plan *plan = resolver_plan(task, explained->query, NULL, error);
    return plan && explain(task, plan, &listing, error) && listing_send(&listing, error);
}
