/* Replays records of the commit log as if their checksum had matched. What is accepted must be fit to print, and must
 * come back from a checkpoint. */
#include "fuzzer.h"

#include "store/change.h"

static void print_table(UNUSED void *id, void *state, void *pool) {
    const Table *table = &((const TableState *)state)->table;
    const TableDefinition *definition = &table->definition;
    for (size_t i = 0; i < definition->width; i++)
        type_name(pool, definition->columns[i].type);
    for (size_t i = 0; i < table->partition_count; i++)
        for (size_t j = 0; j < definition->partition_width; j++)
            fuzzer_print(table_partition_columns(definition)[j].type, table->partitions[i]->values[j]);
}

static void check(const State *state) {
    Pool *pool = pool_create();
    g_hash_table_foreach(state->tables_by_id, print_table, pool);
    pool_destroy(pool);
    g_autoptr(GString) records = g_string_new("");
    change_checkpoint(records, state);
    State *copy = state_create(false);
    Error error;
    if (!change_replay(copy, records->str, &error))
        g_error("%s", error.message);
    state_destroy(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autofree char *records = g_strconcat(text, "\n", NULL);
    State *state = state_create(false);
    if (change_replay(state, records, &(Error){0}))
        check(state);
    state_destroy(state);
    return 0;
}
