#include "exec/join_table.h"

#include "expression/evaluator.h"
#include "partition/key_table.h"
#include "partition/spill.h"

enum { INDEX_BYTES_PER_ROW = 48, BATCHES_PER_PAGE_OUT = 64 };

struct JoinTable {
    Relay relay;
    Evaluator *condition;
    bool *condition_columns;
    Memory *disk;
    size_t batches;

    RowSet *right;
    KeyTable *keys;
    /* Key k has the rows members[starts[k]] up to members[starts[k + 1]]. Both are NULL if its only row is k. */
    uint32_t *starts;
    uint32_t *members;
    uint8_t *right_matched;

    /* Per left row of the batch. */
    uint32_t numbers[BATCH_ROWS];
    uint8_t matched[BATCH_ROWS];
    /* Candidate pairs of rows. */
    size_t pairs;
    uint32_t left_rows[BATCH_ROWS];
    uint32_t right_rows[BATCH_ROWS];
};

static JoinKind kind_of(const JoinTable *table) {
    return table->relay.plan->join.kind;
}

static bool emits_pairs(const JoinTable *table) {
    return kind_of(table) != JOIN_SEMI && kind_of(table) != JOIN_ANTI && kind_of(table) != JOIN_MARK;
}

/* Column `index` of the two inputs side by side, for the pairs. `left` is NULL where its side is all NULL. */
static bool pair_column(JoinTable *table, const Batch *left, size_t index, bool pads, Vector *out, Error *error) {
    const Plan *left_plan = table->relay.plan->inputs[0];
    const Batch *right = row_set_rows(table->right);
    Arena *arena = &table->relay.arena;
    size_t count = table->pairs;
    if (index < left_plan->width && !left)
        return vector_repeat(out, left_plan->types[index], VALUE_NULL, count, arena, error);
    if (index < left_plan->width)
        return vector_gather(&left->columns[index], table->left_rows, count, out, arena, error);
    if (index < left_plan->width + right->width)
        return (pads ? vector_gather_outer : vector_gather)(&right->columns[index - left_plan->width],
                                                            table->right_rows, count, out, arena, error);
    if (!vector_allocate(out, type_of(TYPE_BOOLEAN), count, arena, error))
        return false;
    for (size_t i = 0; i < count; i++)
        out->integers[i] = table->matched[table->left_rows[i]];
    return true;
}

static bool emit_pairs(JoinTable *table, const Batch *left, bool pads, Error *error) {
    const Plan *plan = table->relay.plan;
    if (table->pairs == 0)
        return true;
    arena_reset(&table->relay.arena);
    Vector *columns = arena_allocate(&table->relay.arena, plan->width * sizeof *columns, error);
    bool ok = columns != NULL;
    for (size_t i = 0; ok && i < plan->width; i++)
        ok = pair_column(table, left, plan->join.outputs[i], pads, &columns[i], error);
    ok = ok && relay_push(&table->relay, &(Batch){table->pairs, plan->width, columns}, error);
    table->pairs = 0;
    return ok;
}

static bool apply_condition(JoinTable *table, const Batch *left, Error *error) {
    size_t width = table->relay.plan->inputs[0]->width + row_set_rows(table->right)->width;
    Arena *arena = &table->relay.arena;
    arena_reset(arena);
    Vector *columns = arena_allocate(arena, width * sizeof *columns, error);
    uint32_t *selection = columns ? arena_allocate(arena, BATCH_ROWS * sizeof *selection, error) : NULL;
    bool ok = selection != NULL;
    for (size_t i = 0; ok && i < width; i++)
        ok = !table->condition_columns[i] || pair_column(table, left, i, false, &columns[i], error);
    if (!ok ||
        !evaluator_select(table->condition, &(Batch){table->pairs, width, columns}, selection, &table->pairs, error))
        return false;
    for (size_t i = 0; i < table->pairs; i++) {
        table->left_rows[i] = table->left_rows[selection[i]];
        table->right_rows[i] = table->right_rows[selection[i]];
    }
    return true;
}

static void page_out_sometimes(JoinTable *table) {
    if (table->disk && ++table->batches % BATCHES_PER_PAGE_OUT == 0)
        memory_page_out(table->disk);
}

static bool settle_pairs(JoinTable *table, const Batch *left, Error *error) {
    page_out_sometimes(table);
    if (!runtime_continues(table->relay.executor->runtime, error) ||
        (table->pairs > 0 && table->condition && !apply_condition(table, left, error)))
        return false;
    uint8_t matched_before = 0;
    for (size_t i = 0, count = kind_of(table) == JOIN_INNER ? 0 : table->pairs; i < count; i++) {
        matched_before |= table->matched[table->left_rows[i]];
        table->matched[table->left_rows[i]] = 1;
    }
    if (matched_before && kind_of(table) == JOIN_SINGLE) {
        error_set(error, "a subquery that is used as a value gave more than one row");
        return error_hint(error, "Aggregate in the subquery, or compare with IN.");
    }
    for (size_t i = 0; table->right_matched && i < table->pairs; i++)
        table->right_matched[table->right_rows[i]] = 1;
    if (!emits_pairs(table))
        table->pairs = 0;
    return emit_pairs(table, left, false, error);
}

/* Lists the left rows that have a key, in `left_rows`, and their keys in `right_rows`. */
static size_t list_found(const uint32_t *restrict numbers, size_t rows, uint32_t *restrict left_rows,
                         uint32_t *restrict right_rows) {
    size_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        left_rows[count] = row;
        right_rows[count] = numbers[row];
        count += numbers[row] != NO_ROW;
    }
    return count;
}

static bool pair_with_members(JoinTable *table, const Batch *left, Error *error) {
    bool needs_one = !emits_pairs(table);
    for (uint32_t row = 0; row < left->rows && !table->relay.sink.is_full; row++) {
        uint32_t number = table->numbers[row];
        if (number == NO_ROW)
            continue;
        uint32_t next = table->starts[number];
        for (uint32_t end = table->starts[number + 1]; next < end && !(needs_one && table->matched[row]);) {
            size_t pairs = table->pairs;
            for (; next < end && pairs < BATCH_ROWS; pairs++) {
                table->left_rows[pairs] = row;
                table->right_rows[pairs] = table->members[next++];
            }
            table->pairs = pairs;
            if (pairs == BATCH_ROWS && !settle_pairs(table, left, error))
                return false;
        }
    }
    return true;
}

static bool find_keys(JoinTable *table, const Vector *keys, size_t rows, Error *error) {
    const JoinPlan *plan = &table->relay.plan->join;
    if (!key_table_find(table->keys, keys, rows, table->numbers, error))
        return false;
    for (size_t i = 0; i < plan->key_count; i++)
        for (size_t row = 0; keys[i].nulls && !plan->nulls_match[i] && row < rows; row++)
            table->numbers[row] |= keys[i].nulls[row] ? NO_ROW : 0;
    return true;
}

static bool push(Sink *sink, const Batch *left, Error *error) {
    JoinTable *table = (JoinTable *)sink;
    JoinKind kind = kind_of(table);
    if (!find_keys(table, left->columns, left->rows, error))
        return false;
    memset(table->matched, 0, left->rows);
    if (!table->starts || (!emits_pairs(table) && !table->condition))
        table->pairs = list_found(table->numbers, left->rows, table->left_rows, table->right_rows);
    else if (!pair_with_members(table, left, error))
        return false;
    if (!settle_pairs(table, left, error))
        return false;
    if (kind == JOIN_INNER || kind == JOIN_RIGHT)
        return true;
    size_t count = 0;
    for (uint32_t row = 0; row < left->rows; row++) {
        table->left_rows[count] = row;
        count += kind == JOIN_MARK || table->matched[row] == (kind == JOIN_SEMI);
    }
    memset(table->right_rows, 0xff, count * sizeof *table->right_rows);
    table->pairs = count;
    return emit_pairs(table, left, true, error);
}

static void note_column(size_t column, void *used) {
    ((bool *)used)[column] = true;
}

JoinTable *join_table_create(Executor *executor, const Plan *plan, Sink *next) {
    JoinTable *table = g_new0(JoinTable, 1);
    table->relay = relay_make(executor, plan, next, push);
    if (plan->join.condition) {
        table->condition = evaluator_create(executor->environment, &plan->join.condition, 1);
        table->condition_columns = pool_array(executor->pool, bool, plan->inputs[0]->width + plan->inputs[1]->width);
        expression_visit_columns(plan->join.condition, note_column, table->condition_columns);
    }
    return table;
}

static void unload(JoinTable *table) {
    row_set_destroy(g_steal_pointer(&table->right));
    key_table_destroy(g_steal_pointer(&table->keys));
    memory_free(g_steal_pointer(&table->starts));
    memory_free(g_steal_pointer(&table->members));
    memory_free(g_steal_pointer(&table->right_matched));
    memory_destroy(g_steal_pointer(&table->disk));
}

void join_table_destroy(JoinTable *table) {
    unload(table);
    if (table->condition)
        evaluator_destroy(table->condition);
    arena_release(&table->relay.arena);
    g_free(table);
}

uint64_t join_table_bytes(const Spool *right) {
    return right ? spool_decoded_bytes(right) + spool_rows(right) * INDEX_BYTES_PER_ROW : 0;
}

static bool list_members(JoinTable *table, Memory *memory, const uint32_t *numbers, size_t rows, Error *error) {
    size_t count = key_table_count(table->keys);
    if (!(table->starts = memory_allocate_zeroed(memory, (count + 2) * sizeof *table->starts, error)) ||
        !(table->members = memory_allocate(memory, rows * sizeof *table->members, error)))
        return false;
    for (size_t row = 0; row < rows; row++)
        table->starts[numbers[row] + 2]++;
    for (size_t i = 2; i < count + 2; i++)
        table->starts[i] += table->starts[i - 1];
    for (uint32_t row = 0; row < rows; row++) {
        table->members[table->starts[numbers[row] + 1]++] = row;
        if (row % BATCH_ROWS == 0)
            page_out_sometimes(table);
    }
    return true;
}

typedef struct Loader {
    Sink sink;
    JoinTable *table;
    uint32_t *numbers;
} Loader;

static bool load(Sink *sink, const Batch *batch, Error *error) {
    Loader *loader = (Loader *)sink;
    JoinTable *table = loader->table;
    page_out_sometimes(table);
    return key_table_add(table->keys, batch->columns, batch->rows, loader->numbers + row_set_rows(table->right)->rows,
                         error) &&
           row_set_append(table->right, batch, error);
}

bool join_table_load(JoinTable *table, Spool *right, bool on_disk, Error *error) {
    Runtime *runtime = table->relay.executor->runtime;
    const Plan *plan = table->relay.plan;
    unload(table);
    if (on_disk)
        table->disk = memory_create_on_disk(runtime->memory, spill_folder(runtime->spill));
    Memory *memory = on_disk ? table->disk : runtime->memory;
    size_t rows = right ? spool_rows(right) : 0;
    table->right = row_set_create(memory, plan->inputs[1]->types, plan->inputs[1]->width);
    table->keys = key_table_create(memory, plan->inputs[1]->types, plan->join.key_count);
    row_set_expect(table->right, rows);
    key_table_expect(table->keys, 8 * (double)rows);
    Loader loader = {{.push = load}, table, memory_allocate(memory, rows * sizeof(uint32_t), error)};
    bool ok = loader.numbers && (!right || spool_consume(right, &loader.sink, error)) &&
              (key_table_count(table->keys) == rows || list_members(table, memory, loader.numbers, rows, error));
    memory_free(loader.numbers);
    if (ok && (kind_of(table) == JOIN_RIGHT || kind_of(table) == JOIN_FULL))
        ok = (table->right_matched = memory_allocate_zeroed(memory, rows + sizeof(int64_t), error)) != NULL;
    return ok;
}

Sink *join_table_sink(JoinTable *table) {
    return &table->relay.sink;
}

static bool select_found(void *context, const Vector *keys, size_t rows, uint32_t *selection, size_t *count,
                         Error *error) {
    JoinTable *table = context;
    if (!find_keys(table, keys, rows, error))
        return false;
    *count = list_found(table->numbers, rows, selection, table->right_rows);
    return true;
}

EarlyFilter join_table_filter(JoinTable *table) {
    size_t width = table->relay.plan->join.key_count;
    size_t *columns = pool_array(table->relay.executor->pool, size_t, width);
    for (size_t i = 0; i < width; i++)
        columns[i] = i;
    return (EarlyFilter){select_found, table, width, columns, NULL};
}

bool join_table_finish(JoinTable *table, Comm *holders, Error *error) {
    if (!table->right_matched)
        return true;
    size_t rows = row_set_rows(table->right)->rows;
    comm_reduce(holders, REDUCE_OR, (int64_t *)table->right_matched, rows / sizeof(int64_t) + 1);
    size_t end = rows * (comm_rank(holders) + 1) / comm_size(holders);
    for (size_t row = rows * comm_rank(holders) / comm_size(holders); row < end; row++) {
        table->right_rows[table->pairs] = (uint32_t)row;
        table->pairs += !table->right_matched[row];
        if (table->pairs == BATCH_ROWS && !emit_pairs(table, NULL, false, error))
            return false;
        if (row % BATCH_ROWS == 0)
            page_out_sometimes(table);
    }
    return emit_pairs(table, NULL, false, error);
}
