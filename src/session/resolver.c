#include "session/resolver.h"

#include "base/suggest.h"
#include "column/format.h"
#include "session/definition.h"
#include "session/lookup.h"
#include "session/model_calls.h"
#include "session/paths.h"
#include "session/relations.h"
#include "sql/parse.h"

typedef struct TaskResolver {
    Resolver resolver;
    Task *task;
    bool has_agreed_to_fail;
} TaskResolver;

/* Folding a constant can run out of memory on one rank alone, which then skips to the end of resolver_plan(). So each
 * collective step starts with an agreement that such a rank can meet. */
static bool stay_together(TaskResolver *self, bool ok, Error *error) {
    self->has_agreed_to_fail = self->has_agreed_to_fail || !comm_agree(self->task->comm, ok, error);
    return !self->has_agreed_to_fail;
}

static void release_resolved(void *resolved) {
    g_hash_table_unref(resolved);
}

void resolver_remember(Task *task) {
    task->resolved = pool_adopt(task->pool, g_hash_table_new(NULL, NULL), release_resolved);
}

static const void *recall(const Task *task, const void *key) {
    return task->resolved ? g_hash_table_lookup(task->resolved, key) : NULL;
}

static const void *keep(const Task *task, const void *key, const void *resolved) {
    if (task->resolved)
        g_hash_table_insert(task->resolved, (void *)key, (void *)resolved);
    return resolved;
}

static bool read_view(Task *task, const TableDefinition *definition, NamedTable *found, Error *error) {
    const AstStatement *view =
        sql_parse(task->pool, text_of(properties_get(definition->format, FORMAT_VIEW_TEXT)), error);
    if (!view) {
        error->position = 0;
        return error_prefix(error, "in view %s: ", definition->name);
    }
    *found = (NamedTable){.view = view->query, .database = properties_get(definition->format, FORMAT_VIEW_DATABASE)};
    if (properties_get(definition->format, FORMAT_VIEW_NAMES)) {
        AstName *names = pool_array(task->pool, AstName, definition->width);
        for (size_t i = 0; i < definition->width; i++)
            names[i].name = definition->columns[i].name;
        found->columns = (AstNames){definition->width, names};
    }
    return true;
}

static bool find_table(Resolver *resolver, const AstName *name, NamedTable *found, Error *error) {
    TaskResolver *self = (TaskResolver *)resolver;
    Task *task = self->task;
    const Table *table = stay_together(self, true, error) ? lookup_table(task, name, error) : NULL;
    if (!table)
        return false;
    const NamedTable *known = recall(task, table);
    *found = known ? *known : (NamedTable){0};
    if (known)
        return true;
    pool_append(task->pool, task->reads, task->read_count, table);
    bool ok = table->definition.kind == TABLE_VIEW ? read_view(task, &table->definition, found, error)
                                                   : (found->relation = relation_of_table(task, table, error)) != NULL;
    if (ok)
        keep(task, table, pool_copy(task->pool, found, sizeof *found));
    return ok;
}

/* `syntax` is where the path stands in the tree. */
static const Relation *read_path(TaskResolver *self, const void *syntax, const char *written,
                                 const TextOverrides *overrides, Error *error) {
    const Relation *known = recall(self->task, syntax);
    if (known)
        return known;
    const char *path = path_resolve(self->task, written, PATH_SHARED, 0, error);
    return path && stay_together(self, true, error)
               ? keep(self->task, syntax, relation_of_path(self->task, path, overrides, error))
               : NULL;
}

static const Relation *find_file(Resolver *resolver, const char *path, Error *error) {
    return read_path((TaskResolver *)resolver, path, path, &(TextOverrides){0}, error);
}

/* `list` is written as in CREATE TABLE: "id int, name string". */
static bool parse_columns(Pool *pool, const char *key, const char *list, const Field **columns, size_t *count,
                          Error *error) {
    const AstStatement *table = sql_parse(pool, text_of(pool_printf(pool, "create table t(%s\n)", list)), error);
    if (!table) {
        error->position = 0;
        error_prefix(error, "in %s: ", key);
        return error_hint(error, "Write it as in CREATE TABLE: %s = 'id int, name string'.", key);
    }
    Field *fields = pool_array(pool, Field, table->columns.count);
    for (size_t i = 0; i < table->columns.count; i++)
        fields[i] = (Field){table->columns.items[i].name.name, table->columns.items[i].type};
    *columns = fields;
    *count = table->columns.count;
    return true;
}

static const char *argument_text(Pool *pool, const TableArgument *argument) {
    const Expression *value = argument->value;
    return value && !value->value.is_null ? format_to_pool(pool, value->type, value->value) : NULL;
}

static bool add_override(Pool *pool, const TableArgument *argument, TextOption *options, TextOverrides *overrides,
                         Error *error) {
    const char *key = argument->syntax->name, *value = argument_text(pool, argument);
    if (!key || !value) {
        error_set(error, "after the path, each argument of read_csv needs a name and a value");
        return error_hint(error, "For example: read_csv('log.csv', separator = ';', header = true).");
    }
    if (strcmp(key, "columns") == 0)
        return parse_columns(pool, key, value, &overrides->columns, &overrides->column_count, error);
    if (strcmp(key, "types") == 0)
        return parse_columns(pool, key, value, &overrides->types, &overrides->type_count, error);
    options[overrides->option_count++] = (TextOption){key, value};
    return true;
}

static const Relation *read_csv(TaskResolver *self, const TableArgument *arguments, size_t count, Error *error) {
    Pool *pool = self->task->pool;
    const char *path = count > 0 && !arguments[0].syntax->name ? argument_text(pool, &arguments[0]) : NULL;
    if (!path) {
        error_set(error, "the first argument of read_csv is the path of a file, a folder or a glob");
        return NULL;
    }
    TextOption *options = pool_array(pool, TextOption, count);
    TextOverrides overrides = {.options = options};
    for (size_t i = 1; i < count; i++) {
        if (!add_override(pool, &arguments[i], options, &overrides, error)) {
            error_at(error, arguments[i].syntax->position);
            return NULL;
        }
    }
    return read_path(self, arguments[0].syntax, path, &overrides, error);
}

static const struct {
    const char *name;
    const Relation *(*call)(TaskResolver *self, const TableArgument *arguments, size_t count, Error *error);
} FUNCTIONS[] = {
    {"read_csv", read_csv},
};

static const Relation *call_function(Resolver *resolver, const char *name, const TableArgument *arguments, size_t count,
                                     Error *error) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (strcmp(FUNCTIONS[i].name, name) == 0)
            return FUNCTIONS[i].call((TaskResolver *)resolver, arguments, count, error);
        suggestion_offer(&suggestion, FUNCTIONS[i].name);
    }
    for (const ModelFunction *function = model_functions(); function->name; function++) {
        TaskResolver *self = (TaskResolver *)resolver;
        if (strcmp(function->name, name) == 0)
            return stay_together(self, true, error) ? model_calls_bind(self->task, function, arguments, count, error)
                                                    : NULL;
        suggestion_offer(&suggestion, function->name);
    }
    error_set(error, "unknown table function %s", name);
    suggestion_hint(&suggestion, error);
    return NULL;
}

const Plan *resolver_plan(Task *task, const AstQuery *query, const InsertTarget *target, Error *error) {
    TaskResolver self = {{find_table, find_file, call_function}, task, false};
    const Plan *plan = target ? plan_insert(&task->builder, &self.resolver, query, target, error)
                              : plan_query(&task->builder, &self.resolver, query, error);
    return stay_together(&self, plan != NULL, error) ? plan : NULL;
}
