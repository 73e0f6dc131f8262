#include "store/state.h"

typedef struct DatabaseState {
    Database database;
    Pool *pool;
} DatabaseState;

static const char *copy_optional(Pool *pool, const char *string) {
    return string ? pool_string(pool, string) : NULL;
}

static Properties copy_properties(Pool *pool, Properties properties) {
    Property *items = pool_array(pool, Property, properties.count);
    for (size_t i = 0; i < properties.count; i++)
        items[i] = (Property){pool_string(pool, properties.items[i].key), pool_string(pool, properties.items[i].value)};
    return (Properties){properties.count, items};
}

static void define(TableState *table, const TableDefinition *definition) {
    Pool *pool = pool_create();
    Field *columns = pool_array(pool, Field, definition->width);
    const char **comments = pool_array(pool, const char *, definition->width);
    for (size_t i = 0; i < definition->width; i++) {
        const Field *column = &definition->columns[i];
        columns[i] = (Field){pool_string(pool, column->name), type_copy(pool, column->type)};
        comments[i] = definition->comments ? copy_optional(pool, definition->comments[i]) : NULL;
    }
    TableDefinition *copy = &table->table.definition;
    *copy = *definition;
    copy->database = pool_string(pool, definition->database);
    copy->name = pool_string(pool, definition->name);
    copy->columns = columns;
    copy->comments = comments;
    copy->location = copy_optional(pool, definition->location);
    copy->format = copy_properties(pool, definition->format);
    copy->properties = copy_properties(pool, definition->properties);
    if (table->pool)
        pool_destroy(table->pool);
    table->pool = pool;
}

static void free_database(void *database) {
    pool_destroy(((DatabaseState *)database)->pool);
}

static void free_partition(void *pointer) {
    PartitionState *partition = pointer;
    g_ptr_array_unref(partition->files);
    g_free((char *)partition->partition.location);
    g_free(partition);
}

static void free_loaded_strings(LoadedFile *file) {
    g_free((char *)file->path);
    g_free((char *)file->partition);
    g_free((char *)file->head_hash);
    g_free((char *)file->hash);
}

static void free_loaded(void *file) {
    free_loaded_strings(file);
    g_free(file);
}

static void clear_garbage(void *garbage) {
    g_free(((Garbage *)garbage)->path);
}

static int compare_partitions(const void *a, const void *b, void *context) {
    const TableDefinition *definition = context;
    const Partition *left = *(const Partition *const *)a;
    const Partition *right = *(const Partition *const *)b;
    int order = 0;
    for (size_t i = 0; i < definition->partition_width && order == 0; i++)
        order = value_compare(table_partition_columns(definition)[i].type, left->values[i], right->values[i]);
    return order;
}

static void settle_table(TableState *table) {
    if (table->is_unsorted)
        g_ptr_array_sort_with_data(table->partitions, compare_partitions, &table->table.definition);
    table->is_unsorted = false;
    table->table.partition_count = table->partitions->len;
    table->table.partitions = (const Partition *const *)table->partitions->pdata;
    table->table.loaded_count = table->loaded->len;
    table->table.loaded = (const LoadedFile *const *)table->loaded->pdata;
}

TableState *state_make_table(uint64_t id, const TableDefinition *definition) {
    TableState *table = g_new(TableState, 1);
    *table = (TableState){.table.id = id,
                          .partitions = g_ptr_array_new_with_free_func(free_partition),
                          .partitions_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                          .loaded = g_ptr_array_new_with_free_func(free_loaded),
                          .loaded_by_id = g_hash_table_new(g_int64_hash, g_int64_equal),
                          .ranges = g_array_new(false, false, sizeof(Range))};
    define(table, definition);
    if (definition->partition_width == 0)
        state_put_partition(table, &(Partition){.name = "", .values = &VALUE_NULL});
    settle_table(table);
    return table;
}

void state_free_table(void *pointer) {
    TableState *table = pointer;
    g_hash_table_unref(table->partitions_by_name);
    g_ptr_array_unref(table->partitions);
    g_hash_table_unref(table->loaded_by_id);
    g_ptr_array_unref(table->loaded);
    g_array_unref(table->ranges);
    pool_destroy(table->pool);
    g_free(table);
}

static unsigned hash_table_name(const void *pointer) {
    const TableDefinition *definition = pointer;
    return g_str_hash(definition->database) * 31 + g_str_hash(definition->name);
}

static int table_names_equal(const void *a, const void *b) {
    const TableDefinition *left = a;
    const TableDefinition *right = b;
    return strcmp(left->name, right->name) == 0 && strcmp(left->database, right->database) == 0;
}

State *state_create(bool is_temporary) {
    State *state = g_new(State, 1);
    *state = (State){.is_temporary = is_temporary,
                     .databases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_database),
                     .tables_by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, state_free_table),
                     .tables_by_name = g_hash_table_new(hash_table_name, table_names_equal),
                     .run_marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .garbage = g_array_new(false, false, sizeof(Garbage))};
    g_array_set_clear_func(state->garbage, clear_garbage);
    state_put_database(state, &(Database){.name = DEFAULT_DATABASE});
    return state;
}

void state_destroy(State *state) {
    g_hash_table_unref(state->run_marks);
    g_hash_table_unref(state->databases);
    g_hash_table_unref(state->tables_by_name);
    g_hash_table_unref(state->tables_by_id);
    g_array_unref(state->garbage);
    g_free(state);
}

const Database *state_database(const State *state, const char *name) {
    return g_hash_table_lookup(state->databases, name);
}

TableState *state_table(const State *state, uint64_t id) {
    return g_hash_table_lookup(state->tables_by_id, &id);
}

TableState *state_table_named(const State *state, const char *database, const char *name) {
    return g_hash_table_lookup(state->tables_by_name, &(TableDefinition){.database = database, .name = name});
}

PartitionState *state_partition(const TableState *table, const char *name) {
    return g_hash_table_lookup(table->partitions_by_name, name);
}

void state_put_database(State *state, const Database *database) {
    Pool *pool = pool_create();
    DatabaseState *copy = pool_new(pool, DatabaseState);
    *copy = (DatabaseState){{pool_string(pool, database->name), copy_properties(pool, database->properties)}, pool};
    g_hash_table_replace(state->databases, (char *)copy->database.name, copy);
}

void state_drop_database(State *state, const char *name) {
    if (strcmp(name, DEFAULT_DATABASE) != 0)
        g_hash_table_remove(state->databases, name);
}

void state_put_table(State *state, uint64_t id, const TableDefinition *definition) {
    TableState *table = state_table(state, id);
    TableState *namesake = state_table_named(state, definition->database, definition->name);
    if (namesake && namesake != table)
        state_drop_table(state, namesake);
    if (table) {
        g_hash_table_remove(state->tables_by_name, &table->table.definition);
        define(table, definition);
    } else {
        table = state_make_table(id, definition);
        g_hash_table_insert(state->tables_by_id, &table->table.id, table);
    }
    table->table.definition.is_temporary = state->is_temporary;
    table->changed = table->altered = state->version + 1;
    g_hash_table_insert(state->tables_by_name, &table->table.definition, table);
}

void state_drop_table(State *state, TableState *table) {
    for (size_t i = 0; i < table->partitions->len; i++)
        state_truncate(state, table, table->partitions->pdata[i]);
    g_hash_table_remove(state->tables_by_name, &table->table.definition);
    g_hash_table_remove(state->tables_by_id, &table->table.id);
}

/* The values, their bytes and the name follow the partition in one block. */
static PartitionState *make_partition(const TableDefinition *definition, const Partition *model) {
    typedef struct Block {
        PartitionState state;
        Value values[];
    } Block;
    const Field *columns = table_partition_columns(definition);
    size_t size = sizeof(Block) + definition->partition_width * sizeof(Value) + strlen(model->name) + 1;
    for (size_t i = 0; i < definition->partition_width; i++)
        if (type_layout(columns[i].type) == LAYOUT_TEXT && !model->values[i].is_null)
            size += model->values[i].text.length;
    Block *block = g_malloc(size);
    char *bytes = (char *)(block->values + definition->partition_width);
    for (size_t i = 0; i < definition->partition_width; i++) {
        block->values[i] = model->values[i];
        if (type_layout(columns[i].type) == LAYOUT_TEXT && !model->values[i].is_null) {
            block->values[i].text.data = bytes;
            bytes = text_copy(bytes, model->values[i].text);
        }
    }
    g_stpcpy(bytes, model->name);
    block->state = (PartitionState){{.name = bytes, .values = block->values}, g_ptr_array_new_with_free_func(g_free)};
    return &block->state;
}

void state_put_partition(TableState *table, const Partition *partition) {
    PartitionState *found = state_partition(table, partition->name);
    if (!found) {
        found = make_partition(&table->table.definition, partition);
        GPtrArray *all = table->partitions;
        table->is_unsorted |=
            all->len > 0 && compare_partitions(&all->pdata[all->len - 1], &found, &table->table.definition) > 0;
        g_ptr_array_add(all, found);
        g_hash_table_insert(table->partitions_by_name, (char *)found->partition.name, found);
    }
    if (partition->location) {
        g_free((char *)found->partition.location);
        found->partition.location = g_strdup(partition->location);
    }
}

void state_drop_partition(State *state, TableState *table, PartitionState *partition) {
    state_truncate(state, table, partition);
    if (table->table.definition.partition_width == 0)
        return;
    g_hash_table_remove(table->partitions_by_name, partition->partition.name);
    g_ptr_array_remove(table->partitions, partition);
}

/* `sign` is 1 for a file that comes and -1 for one that goes. */
static void count_rows(TableState *table, PartitionState *partition, const DataFile *file, int sign) {
    partition->partition.rows += (uint64_t)sign * file->rows;
    table->table.rows += (uint64_t)sign * file->rows;
    for (size_t i = 0; i < file->run_count; i++) {
        LoadedFile *loaded = g_hash_table_lookup(table->loaded_by_id, &file->runs[i].origin);
        if (loaded)
            loaded->live_rows += (uint64_t)sign * file->runs[i].rows;
    }
    if (table->table.rows == 0)
        g_array_set_size(table->ranges, 0);
}

static void show_files(PartitionState *partition) {
    partition->partition.file_count = partition->files->len;
    partition->partition.files = (const DataFile *const *)partition->files->pdata;
}

static void remove_files(State *state, TableState *table, PartitionState *partition, unsigned first, unsigned count) {
    for (unsigned i = first; i < first + count; i++) {
        const DataFile *file = partition->files->pdata[i];
        count_rows(table, partition, file, -1);
        state_add_garbage(state, state->version + 1, file->path);
    }
    if (count > 0)
        g_ptr_array_remove_range(partition->files, first, count);
    show_files(partition);
}

void state_truncate(State *state, TableState *table, PartitionState *partition) {
    remove_files(state, table, partition, 0, partition->files->len);
}

void state_rename_partition(State *state, TableState *table, PartitionState *from, PartitionState *to) {
    for (size_t i = 0; i < from->files->len; i++)
        ((DataFile *)from->files->pdata[i])->partition = &to->partition;
    to->partition.rows += from->partition.rows;
    g_ptr_array_extend_and_steal(to->files, from->files);
    from->files = g_ptr_array_new();
    show_files(to);
    state_drop_partition(state, table, from);
}

/* The number of files if there is none at `path`. */
static unsigned find_file(const PartitionState *partition, const char *path) {
    unsigned at = path ? 0 : partition->files->len;
    while (at < partition->files->len && strcmp(partition->partition.files[at]->path, path) != 0)
        at++;
    return at;
}

void state_add_file(TableState *table, PartitionState *partition, const DataFile *file, const char *before) {
    DataFile *copy = g_malloc(sizeof *copy + file->run_count * sizeof(OriginRun) + strlen(file->path) + 1);
    OriginRun *runs = (OriginRun *)(copy + 1);
    char *path = (char *)(runs + file->run_count);
    for (size_t i = 0; i < file->run_count; i++)
        runs[i] = file->runs[i];
    g_stpcpy(path, file->path);
    *copy = *file;
    copy->partition = &partition->partition;
    copy->path = path;
    copy->runs = runs;
    g_ptr_array_insert(partition->files, (int)find_file(partition, before), copy);
    count_rows(table, partition, copy, 1);
    show_files(partition);
}

void state_remove_file(State *state, TableState *table, PartitionState *partition, const char *path) {
    unsigned at = find_file(partition, path);
    remove_files(state, table, partition, at, at < partition->files->len);
}

void state_widen_range(TableState *table, size_t column, Range range) {
    while (table->ranges->len <= column)
        g_array_append_vals(table->ranges, &RANGE_EMPTY, 1);
    Range *known = &g_array_index(table->ranges, Range, column);
    *known = range_union(*known, range);
}

void state_put_loaded(TableState *table, const LoadedFile *file) {
    LoadedFile *found = g_hash_table_lookup(table->loaded_by_id, &file->id);
    if (found) {
        free_loaded_strings(found);
    } else {
        found = g_new0(LoadedFile, 1);
        found->id = file->id;
        g_ptr_array_add(table->loaded, found);
        g_hash_table_insert(table->loaded_by_id, &found->id, found);
    }
    *found = (LoadedFile){.id = file->id,
                          .path = g_strdup(file->path),
                          .partition = g_strdup(file->partition),
                          .size = file->size,
                          .modified = file->modified,
                          .head_hash = g_strdup(file->head_hash),
                          .hash = g_strdup(file->hash),
                          .live_rows = found->live_rows};
}

void state_forget_loaded(TableState *table, uint64_t id) {
    LoadedFile *found = g_hash_table_lookup(table->loaded_by_id, &id);
    if (found) {
        g_hash_table_remove(table->loaded_by_id, &id);
        g_ptr_array_remove(table->loaded, found);
    }
}

void state_mark_run(State *state, const char *run, const char *hash, uint64_t statement) {
    size_t size = strlen(hash) + 1;
    RunMark *mark = g_malloc(sizeof *mark + size);
    mark->statement = statement;
    memcpy(mark->hash, hash, size);
    g_hash_table_replace(state->run_marks, g_strdup(run), mark);
}

void state_add_garbage(State *state, uint64_t version, const char *path) {
    Garbage garbage = {version, g_strdup(path)};
    g_array_append_val(state->garbage, garbage);
}

void state_forget_garbage(State *state, uint64_t version) {
    unsigned count = 0;
    while (count < state->garbage->len && g_array_index(state->garbage, Garbage, count).version <= version)
        count++;
    if (count > 0)
        g_array_remove_range(state->garbage, 0, count);
}

void state_settle(State *state) {
    GHashTableIter tables;
    g_hash_table_iter_init(&tables, state->tables_by_id);
    for (void *table; g_hash_table_iter_next(&tables, NULL, &table);)
        settle_table(table);
}
