#include "session/model_host.h"

#include "base/suggest.h"
#include "exec/exec.h"
#include "learn/model_rows.h"
#include "session/lookup.h"
#include "sql/parse.h"
#include "store/table_scan.h"

typedef struct PlanFeed {
    Feed feed;
    Task *task;
    const Plan *plan;
} PlanFeed;

/* The one table of a host's query. */
typedef struct SpoolTable {
    Relation relation;
    Resolver resolver;
    Spool *rows;
} SpoolTable;

static bool run_plan(const Feed *feed, Sink *sink, Error *error) {
    const PlanFeed *self = (const PlanFeed *)feed;
    return exec_run(self->task->runtime, &self->task->environment, self->plan, sink, error);
}

static const Field *fields_of(Pool *pool, const char *const *names, const Type *const *types, size_t width) {
    Field *fields = pool_array(pool, Field, width);
    for (size_t i = 0; i < width; i++)
        fields[i] = (Field){names[i], types[i]};
    return fields;
}

const Feed *model_feed(Task *task, const Plan *plan) {
    PlanFeed *self = pool_new(task->pool, PlanFeed);
    *self =
        (PlanFeed){{plan->width, fields_of(task->pool, plan->names, plan->types, plan->width), run_plan}, task, plan};
    return &self->feed;
}

static bool push_spool(const Relation *relation, Sink *sink, Error *error) {
    return spool_consume(((const SpoolTable *)relation)->rows, sink, error);
}

static bool find_spool(Resolver *resolver, UNUSED const AstName *name, NamedTable *found, UNUSED Error *error) {
    *found = (NamedTable){.relation = (const Relation *)((char *)resolver - offsetof(SpoolTable, resolver))};
    return true;
}

static bool query_spool(const Host *host, const char *sql, const char *const *names, Spool *rows, Sink *sink,
                        Error *error) {
    Pool *pool = host->builder->pool;
    Comm *comm = host->runtime->comm;
    SpoolTable table = {{.name = "rows",
                         .width = spool_width(rows),
                         .columns = fields_of(pool, names, spool_types(rows), spool_width(rows)),
                         .estimated_rows = (double)comm_sum(comm, spool_rows(rows)),
                         .push = push_spool},
                        {.find_table = find_spool},
                        rows};
    const AstStatement *syntax = sql_parse(pool, text_of(sql), error);
    const Plan *plan = syntax ? plan_query(host->builder, &table.resolver, syntax->query, error) : NULL;
    return comm_agree(comm, plan != NULL, error) &&
           exec_run(host->runtime, host->builder->environment, plan, sink, error);
}

const Host *model_host(Task *task) {
    return pool_copy(task->pool, &(Host){task->runtime, &task->builder, query_spool}, sizeof(Host));
}

const Table *model_lookup(Task *task, const AstName *name, Error *error) {
    if (!lookup_database(task, lookup_home(task, name), name->position, error))
        return NULL;
    const Table *table = lookup_existing(task, name);
    if (table && table->definition.kind == TABLE_MODEL)
        return table;
    size_t count;
    const Table **tables = catalog_tables(task->skep->catalog, lookup_home(task, name), task->pool, &count);
    Suggestion suggestion = {.typed = name->name};
    for (size_t i = 0; i < count; i++)
        if (tables[i]->definition.kind == TABLE_MODEL)
            suggestion_offer(&suggestion, tables[i]->definition.name);
    if (table)
        error_set(error, "%s is a %s, not a model", name->name, lookup_kind_name(table->definition.kind));
    else
        error_set(error, "unknown model %s", name->name);
    error_hint(error, "SHOW MODELS lists the models of %s.", lookup_home(task, name));
    suggestion_hint(&suggestion, error);
    error_at(error, name->position);
    return NULL;
}

const Model *model_load(Task *task, const Table *table, Error *error) {
    const TableDefinition *definition = &table->definition;
    const Partition *all = table->partitions[0];
    Model *model = model_create(task->pool, task->runtime->memory);
    Source *source =
        table_scan_open(task->skep->catalog, &(TableScanRequest){table, all->file_count, all->files, .is_local = true});
    bool ok = model_rows_read(model, definition->columns, definition->width, source, error) ||
              error_prefix(error, "model %s: ", definition->name);
    source->destroy(source);
    return comm_agree(task->comm, ok, error) ? model : NULL;
}
