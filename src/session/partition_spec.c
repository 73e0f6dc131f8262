#include "session/partition_spec.h"

#include "column/format.h"
#include "expression/evaluator.h"
#include "session/lookup.h"
#include "store/partition_name.h"

/* A key of the clause, at the place of its partition column. */
typedef struct Key {
    size_t column;
    const char *comparison; /* NULL for a key with no value */
    Value value;
    size_t position;
} Key;

void partition_list_add(Pool *pool, PartitionList *list, const Partition *partition) {
    const Partition **items = (const Partition **)list->items;
    pool_append(pool, items, list->count, partition);
    list->items = items;
}

static bool names_null(const Expression *constant) {
    return constant->value.is_null ||
           (type_is_string(constant->type) && text_equal(constant->value.text, text_of("__HIVE_DEFAULT_PARTITION__")));
}

static bool bind_value(Task *task, const AstExpression *syntax, const Field *column, Value *value, Error *error) {
    const Expression *given = plan_expression(&task->builder, syntax, NULL, 0, error);
    if (!given)
        return false;
    if (given->kind != EXPRESSION_CONSTANT)
        return error_set(error, "the value of partition column %s must be constant", column->name);
    *value = VALUE_NULL;
    if (names_null(given))
        return true;
    const Expression *converted = expression_assign(&task->builder, given, column->type, error);
    if (!converted)
        return false;
    if (converted->kind != EXPRESSION_CONSTANT || converted->value.is_null)
        return error_set(error, "'%s' is no value of partition column %s, which is of type %s",
                         format_to_pool(task->pool, given->type, given->value), column->name,
                         type_name(task->pool, column->type));
    *value = converted->value;
    return true;
}

static bool bind_key(Task *task, const TableDefinition *definition, const AstPartitionKey *syntax, Key *key,
                     Error *error) {
    const Field *columns = table_partition_columns(definition);
    *key = (Key){.comparison = syntax->comparison, .position = syntax->column.position};
    if (definition->partition_width == 0) {
        error_set(error, "%s is not partitioned", definition->name);
        error_hint(error, "Leave the PARTITION clause out.");
        return error_at(error, key->position);
    }
    const char *owner = pool_printf(task->pool, "the partition key of %s", definition->name);
    if (!lookup_column(columns, definition->partition_width, owner, &syntax->column, &key->column, error))
        return false;
    return !syntax->value || bind_value(task, syntax->value, &columns[key->column], &key->value, error) ||
           error_at(error, syntax->value->position);
}

/* Working out a constant takes memory, which one rank alone may lack. */
static const Key *bind_keys(Task *task, const Table *table, const AstPartition *clause, Error *error) {
    Key *keys = pool_array(task->pool, Key, clause->count);
    bool ok = true;
    for (size_t i = 0; ok && i < clause->count; i++)
        ok = bind_key(task, &table->definition, &clause->items[i], &keys[i], error);
    return clause->count == 0 || comm_agree(task->comm, ok, error) ? keys : NULL;
}

bool partition_spec_static(Task *task, const Table *table, const AstPartition *clause, StaticKeys *out, Error *error) {
    const Key *keys = bind_keys(task, table, clause, error);
    if (!keys)
        return false;
    size_t width = table->definition.partition_width;
    const Field *columns = table_partition_columns(&table->definition);
    const Key **by_column = pool_array(task->pool, const Key *, width);
    for (size_t i = 0; i < clause->count; i++) {
        if (by_column[keys[i].column]) {
            error_set(error, "partition column %s is given twice", columns[keys[i].column].name);
            return error_at(error, keys[i].position);
        }
        by_column[keys[i].column] = &keys[i];
    }
    Value *values = pool_array(task->pool, Value, width);
    size_t count = 0;
    for (size_t i = 0; i < width; i++) {
        if (!by_column[i] || !by_column[i]->comparison)
            continue;
        if (count < i) {
            error_set(error, "partition column %s has a value, so %s before it needs one too", columns[i].name,
                      columns[count].name);
            error_hint(error, "Give both a value, or take both from the query.");
            return error_at(error, by_column[i]->position);
        }
        values[count++] = by_column[i]->value;
    }
    *out = (StaticKeys){count, values, partition_name(task->pool, columns, values, count)};
    return true;
}

bool partition_spec_whole(Task *task, const Table *table, const AstPartition *clause, StaticKeys *out, Error *error) {
    if (!partition_spec_static(task, table, clause, out, error))
        return false;
    if (out->count == table->definition.partition_width)
        return true;
    const char *missing = table_partition_columns(&table->definition)[out->count].name;
    error_set(error, "partition column %s of %s needs a value here", missing, table->definition.name);
    error_hint(error, "Give it as PARTITION (%s = ...).", missing);
    return error_at(error, clause->position);
}

/* Here NULL equals NULL, since the clause has no other way to name that partition. */
static bool key_matches(const Key *key, const Type *type, Value value) {
    if (!key->comparison)
        return true;
    int order = value_compare(type, value, key->value);
    if (strcmp(key->comparison, "<>") == 0)
        return order != 0;
    if (order == 0)
        return strchr(key->comparison, '=') != NULL;
    return !value.is_null && !key->value.is_null && key->comparison[0] == (order < 0 ? '<' : '>');
}

bool partition_spec_match(Task *task, const Table *table, const AstPartition *clause, PartitionList *out,
                          Error *error) {
    const Key *keys = bind_keys(task, table, clause, error);
    if (!keys)
        return false;
    const Field *columns = table_partition_columns(&table->definition);
    *out = (PartitionList){0};
    for (size_t p = 0; p < table->partition_count; p++) {
        const Partition *partition = table->partitions[p];
        bool matches = true;
        for (size_t i = 0; matches && i < clause->count; i++)
            matches = key_matches(&keys[i], columns[keys[i].column].type, partition->values[keys[i].column]);
        if (matches)
            partition_list_add(task->pool, out, partition);
    }
    return true;
}

bool partition_spec_require(Task *task, const Table *table, const AstPartition *clause, PartitionList *out,
                            Error *error) {
    if (!partition_spec_match(task, table, clause, out, error))
        return false;
    bool has_value = false;
    for (size_t i = 0; i < clause->count; i++)
        has_value = has_value || clause->items[i].value;
    if (out->count > 0 || !has_value)
        return true;
    error_set(error, "%s has no such partition", table->definition.name);
    error_hint(error, "SHOW PARTITIONS %s lists them.", table->definition.name);
    return error_at(error, clause->position);
}

const Value *partition_spec_parse(Pool *pool, const TableDefinition *definition, const char *path) {
    Value *values = pool_array(pool, Value, definition->partition_width);
    for (size_t i = 0; i < definition->partition_width; i++) {
        Text level = {path, strcspn(path, "/")};
        if (!partition_name_parse(pool, &table_partition_columns(definition)[i], level, &values[i]))
            return NULL;
        path += level.length + (path[level.length] == '/');
    }
    return *path ? NULL : values;
}

static bool prune_batch(Task *task, const Table *table, size_t first, Evaluator *evaluator, Arena *arena,
                        PartitionList *out, Error *error) {
    const Field *columns = table_partition_columns(&table->definition);
    Vector *vectors = pool_array(task->pool, Vector, table->definition.partition_width);
    Batch batch = {MIN(table->partition_count - first, BATCH_ROWS), table->definition.partition_width, vectors};
    for (size_t column = 0; column < batch.width; column++) {
        if (!vector_allocate_nullable(&vectors[column], columns[column].type, batch.rows, arena, error))
            return false;
        for (size_t row = 0; row < batch.rows; row++)
            vector_set(&vectors[column], row, table->partitions[first + row]->values[column]);
    }
    uint32_t selection[BATCH_ROWS];
    size_t count;
    if (!evaluator_select(evaluator, &batch, selection, &count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        partition_list_add(task->pool, out, table->partitions[first + selection[i]]);
    return true;
}

bool partition_spec_prune(Task *task, const Table *table, const Expression *filter, PartitionList *out, Error *error) {
    *out = filter ? (PartitionList){0} : partition_spec_all(table);
    if (!filter)
        return true;
    Evaluator *evaluator = evaluator_create(&task->environment, &filter, 1);
    Arena arena = {.memory = task->runtime->memory};
    bool ok = true;
    for (size_t first = 0; ok && first < table->partition_count; first += BATCH_ROWS) {
        ok = prune_batch(task, table, first, evaluator, &arena, out, error);
        arena_reset(&arena);
    }
    arena_release(&arena);
    evaluator_destroy(evaluator);
    return comm_agree(task->comm, ok, error);
}
