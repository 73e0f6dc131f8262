#include "session/model_calls.h"

#include "learn/options.h"
#include "session/model_host.h"

typedef struct CallRelation {
    Relation relation;
    const ModelFunction *function;
    ModelCall call;
} CallRelation;

static bool push_result(const Relation *relation, Sink *sink, Error *error) {
    const CallRelation *self = (const CallRelation *)relation;
    return self->function->run(&self->call, sink, error);
}

static bool refuse_arguments(const ModelFunction *function, Error *error) {
    g_autofree char *name = g_ascii_strup(function->name, -1);
    error_set(error, "%s takes a model%s", name, function->takes_rows ? " and rows" : " and nothing else");
    if (!function->takes_rows)
        return error_hint(error, "Write %s(MODEL m).", name);
    return error_hint(error, "Write %s(MODEL m, TABLE t) or %s(MODEL m, (SELECT ...))%s.", name, name,
                      function->takes_threshold ? ", with threshold = 0.3 or the like after the rows if need be" : "");
}

static bool read_arguments(const ModelFunction *function, const TableArgument *arguments, size_t count,
                           double *threshold, Error *error) {
    size_t needed = function->takes_rows ? 2 : 1;
    if (count < needed || count > needed + function->takes_threshold ||
        arguments[0].syntax->kind != AST_ARGUMENT_MODEL || (function->takes_rows && !arguments[1].rows))
        return refuse_arguments(function, error);
    *threshold = function->takes_threshold ? 0.5 : (double)NAN;
    if (count == needed)
        return true;
    const TableArgument *last = &arguments[needed];
    if (!last->value || g_strcmp0(last->syntax->name, "threshold") != 0)
        refuse_arguments(function, error);
    else if (!constant_as_real(last->value, threshold) || !(*threshold >= 0 && *threshold <= 1))
        error_set(error, "threshold must be a number from 0 to 1");
    else
        return true;
    return error_at(error, last->syntax->position);
}

const Relation *model_calls_bind(Task *task, const ModelFunction *function, const TableArgument *arguments,
                                 size_t count, Error *error) {
    CallRelation *self = pool_new(task->pool, CallRelation);
    ModelCall *call = &self->call;
    if (!read_arguments(function, arguments, count, &call->threshold, error))
        return NULL;
    const Table *table = model_lookup(task, &arguments[0].model, error);
    if (!table || !(call->model = model_load(task, table, error)))
        return NULL;
    pool_append(task->pool, task->reads, task->read_count, table);
    call->host = model_host(task);
    call->name = table->definition.name;
    call->feed = function->takes_rows ? model_feed(task, arguments[1].rows) : NULL;
    if (!function->bind(call, error))
        return NULL;
    self->function = function;
    self->relation = (Relation){.name = pool_printf(task->pool, "%s(%s)", function->name, call->name),
                                .width = call->width,
                                .columns = call->columns,
                                .estimated_rows = function->keeps_rows ? arguments[1].rows->estimated_rows : 1,
                                .push = push_result};
    return &self->relation;
}
