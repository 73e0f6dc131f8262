#include "store/change.h"

#include "store/record.h"

static const char *const KIND_NAMES[] = {
    [TABLE_STORED] = "stored", [TABLE_TEXT] = "text", [TABLE_VIEW] = "view", [TABLE_MODEL] = "model"};

/* Bounds the reader's recursion, with room to spare over any type that a statement can make. */
enum { DEEPEST_FIELD = 4 * TYPE_MAX_DEPTH };

/* Each record's writer stands beside its reader. */
typedef struct Replay {
    RecordReader reader;
    State *state;
    Pool *scratch;
    TableState *table; /* the one that the record names */
} Replay;

static void begin(GString *out, const char *kind, uint64_t table) {
    record_begin(out, kind);
    record_put_number(out, table);
}

static void end_with_string(GString *out, const char *string) {
    record_put_string(out, string);
    record_end(out);
}

static void put_properties(GString *out, Properties properties) {
    record_put_number(out, properties.count);
    for (size_t i = 0; i < properties.count; i++) {
        record_put_string(out, properties.items[i].key);
        record_put_string(out, properties.items[i].value);
    }
}

static Properties read_properties(Replay *replay) {
    size_t count = record_count(&replay->reader);
    Property *items = pool_array(replay->scratch, Property, count);
    for (size_t i = 0; i < count; i++) {
        items[i].key = record_string(&replay->reader);
        items[i].value = record_string(&replay->reader);
    }
    return (Properties){count, items};
}

static bool has_parameters(TypeId id) {
    return id == TYPE_DECIMAL || id == TYPE_VARCHAR || id == TYPE_CHAR;
}

static void put_field(GString *out, const Field *field) {
    const Type *type = field->type;
    record_put_string(out, field->name);
    record_put_string(out, type_id_name(type->id));
    if (has_parameters(type->id)) {
        record_put_integer(out, type->precision);
        record_put_integer(out, type->scale);
    }
    if (type_is_nested(type))
        record_put_number(out, type->field_count);
    for (size_t i = 0; i < type->field_count; i++)
        put_field(out, &type->fields[i]);
}

static bool is_well_formed(const Type *type) {
    if (type->id == TYPE_ARRAY || type->id == TYPE_MAP)
        return type->field_count == (type->id == TYPE_ARRAY ? 1 : 2);
    if (type->id == TYPE_DECIMAL)
        return MIN(type->precision, type->scale) >= 0 && MAX(type->precision, type->scale) <= DECIMAL_MAX_PRECISION;
    return type->precision >= 0 && (type->id != TYPE_CHAR || type->precision <= UINT8_MAX);
}

static Field read_field(Replay *replay, size_t depth) {
    RecordReader *reader = &replay->reader;
    Type *type = pool_new(replay->scratch, Type);
    Field field = {record_string(reader), type};
    const char *name = record_string(reader);
    while (type->id < TYPE_STRUCT && strcmp(name, type_id_name(type->id)) != 0)
        type->id++;
    reader->is_malformed |= strcmp(name, type_id_name(type->id)) != 0;
    if (has_parameters(type->id)) {
        type->precision = (int)record_integer(reader);
        type->scale = (int)record_integer(reader);
    }
    type->field_count = type_is_nested(type) ? record_count(reader) : 0;
    reader->is_malformed |= !is_well_formed(type) || depth > DEEPEST_FIELD;
    Field *fields = pool_array(replay->scratch, Field, type->field_count);
    for (size_t i = 0; i < type->field_count && !reader->is_malformed; i++)
        fields[i] = read_field(replay, depth + 1);
    type->fields = fields;
    return field;
}

/* Not in SQL's spelling, so that what the log means does not depend on how values are parsed and printed. */
static void put_value(GString *out, const Type *type, Value value) {
    record_put_number(out, !value.is_null);
    if (value.is_null)
        return;
    if (type_layout(type) == LAYOUT_TEXT)
        record_put_text(out, value.text);
    else
        record_put_integer(out, value.integer);
    if (type->id == TYPE_DECIMAL)
        record_put_integer(out, (int64_t)(value.decimal >> 64));
}

static Value read_value(RecordReader *reader, const Type *type) {
    if (record_number(reader) == 0)
        return VALUE_NULL;
    if (type_layout(type) == LAYOUT_TEXT)
        return (Value){.text = record_text(reader)};
    int64_t low = record_integer(reader);
    if (type->id == TYPE_DECIMAL)
        return (Value){.decimal = record_integer(reader) * ((Decimal)1 << 64) + (uint64_t)low};
    return (Value){.integer = low};
}

void change_statement(GString *out, uint64_t id, Provenance provenance) {
    begin(out, "statement", id);
    record_put_integer(out, g_get_real_time());
    record_put_string(out, provenance.run);
    record_put_string(out, provenance.script_hash);
    record_put_number(out, provenance.statement);
    record_end(out);
}

static void replay_statement(Replay *replay) {
    record_number(&replay->reader);
    record_integer(&replay->reader);
    const char *run = record_text(&replay->reader).data;
    if (!run || !g_str_has_prefix(run, NAMED_RUN_PREFIX))
        return;
    const char *hash = record_string(&replay->reader);
    state_mark_run(replay->state, run, hash, record_number(&replay->reader));
}

static void replay_nothing(UNUSED Replay *replay) {
}

static void replay_end(Replay *replay) {
    replay->state->version++;
}

void change_put_database(GString *out, const Database *database) {
    record_begin(out, "database");
    record_put_string(out, database->name);
    put_properties(out, database->properties);
    record_end(out);
}

static void replay_database(Replay *replay) {
    Database database = {.name = record_string(&replay->reader)};
    database.properties = read_properties(replay);
    state_put_database(replay->state, &database);
}

void change_drop_database(GString *out, const char *name) {
    record_begin(out, "drop-database");
    end_with_string(out, name);
}

static void replay_drop_database(Replay *replay) {
    state_drop_database(replay->state, record_string(&replay->reader));
}

void change_put_table(GString *out, uint64_t table, const TableDefinition *definition) {
    begin(out, "table", table);
    record_put_string(out, KIND_NAMES[definition->kind]);
    record_put_string(out, definition->database);
    record_put_string(out, definition->name);
    record_put_number(out, definition->partition_width);
    record_put_number(out, definition->width);
    for (size_t i = 0; i < definition->width; i++) {
        put_field(out, &definition->columns[i]);
        record_put_string(out, definition->comments ? definition->comments[i] : NULL);
    }
    record_put_string(out, definition->location);
    put_properties(out, definition->format);
    put_properties(out, definition->properties);
    record_end(out);
}

/* Partitions hold plain values, which a new definition of their table must read as the old one did. */
static bool suits_partitions(const TableDefinition *definition, const TableState *existing) {
    const TableDefinition *old = existing ? &existing->table.definition : definition;
    bool suits = old->partition_width == definition->partition_width;
    for (size_t i = 0; suits && i < definition->partition_width; i++) {
        const Type *type = table_partition_columns(definition)[i].type;
        suits = !type_is_nested(type) && type_equal(type, table_partition_columns(old)[i].type);
    }
    return suits;
}

static void replay_table(Replay *replay) {
    RecordReader *reader = &replay->reader;
    uint64_t id = record_number(reader);
    const char *kind = record_string(reader);
    TableDefinition definition = {0};
    while (definition.kind < TABLE_MODEL && strcmp(kind, KIND_NAMES[definition.kind]) != 0)
        definition.kind++;
    definition.database = record_string(reader);
    definition.name = record_string(reader);
    definition.partition_width = record_number(reader);
    definition.width = record_count(reader);
    Field *columns = pool_array(replay->scratch, Field, definition.width);
    const char **comments = pool_array(replay->scratch, const char *, definition.width);
    for (size_t i = 0; i < definition.width; i++) {
        columns[i] = read_field(replay, 0);
        comments[i] = record_text(reader).data;
    }
    definition.columns = columns;
    definition.comments = comments;
    definition.location = record_text(reader).data;
    definition.format = read_properties(replay);
    definition.properties = read_properties(replay);
    reader->is_malformed = reader->is_malformed || strcmp(kind, KIND_NAMES[definition.kind]) != 0 ||
                           definition.partition_width > definition.width ||
                           !suits_partitions(&definition, state_table(replay->state, id));
    if (!reader->is_malformed)
        state_put_table(replay->state, id, &definition);
}

void change_drop_table(GString *out, uint64_t table) {
    begin(out, "drop-table", table);
    record_end(out);
}

static void replay_drop_table(Replay *replay) {
    state_drop_table(replay->state, replay->table);
}

void change_put_partition(GString *out, const Table *table, const Partition *partition) {
    begin(out, "partition", table->id);
    record_put_string(out, partition->name);
    for (size_t i = 0; i < table->definition.partition_width; i++)
        put_value(out, table_partition_columns(&table->definition)[i].type, partition->values[i]);
    end_with_string(out, partition->location);
}

static void replay_partition(Replay *replay) {
    const TableDefinition *definition = &replay->table->table.definition;
    Value *values = pool_array(replay->scratch, Value, definition->partition_width);
    Partition partition = {.name = record_string(&replay->reader), .values = values};
    for (size_t i = 0; i < definition->partition_width; i++)
        values[i] = read_value(&replay->reader, table_partition_columns(definition)[i].type);
    partition.location = record_text(&replay->reader).data;
    state_put_partition(replay->table, &partition);
}

static PartitionState *read_partition(Replay *replay) {
    return state_partition(replay->table, record_string(&replay->reader));
}

void change_drop_partition(GString *out, uint64_t table, const char *partition) {
    begin(out, "drop-partition", table);
    end_with_string(out, partition);
}

static void replay_drop_partition(Replay *replay) {
    PartitionState *partition = read_partition(replay);
    if (partition)
        state_drop_partition(replay->state, replay->table, partition);
}

void change_rename_partition(GString *out, uint64_t table, const char *from, const char *to) {
    begin(out, "rename-partition", table);
    record_put_string(out, from);
    end_with_string(out, to);
}

static void replay_rename_partition(Replay *replay) {
    PartitionState *from = read_partition(replay);
    PartitionState *to = read_partition(replay);
    if (from && to && from != to)
        state_rename_partition(replay->state, replay->table, from, to);
}

void change_truncate(GString *out, uint64_t table, const char *partition) {
    begin(out, "truncate", table);
    end_with_string(out, partition);
}

static void replay_truncate(Replay *replay) {
    TableState *table = replay->table;
    const char *name = record_text(&replay->reader).data;
    if (name && state_partition(table, name))
        state_truncate(replay->state, table, state_partition(table, name));
    for (size_t i = 0; !name && i < table->partitions->len; i++)
        state_truncate(replay->state, table, table->partitions->pdata[i]);
}

void change_add_file(GString *out, uint64_t table, const char *partition, const DataFile *file, const char *before) {
    begin(out, "file", table);
    record_put_string(out, partition);
    record_put_string(out, file->path);
    record_put_number(out, file->rows);
    record_put_number(out, file->size);
    record_put_number(out, file->seal.offset);
    record_put_number(out, file->seal.size);
    record_put_number(out, file->seal.checksum);
    record_put_number(out, file->run_count);
    for (size_t i = 0; i < file->run_count; i++) {
        record_put_number(out, file->runs[i].origin);
        record_put_number(out, file->runs[i].rows);
    }
    end_with_string(out, before);
}

/* Paths are deleted on the log's word, so they must lead to a data file inside the warehouse. */
static const char *read_path(RecordReader *reader) {
    const char *path = record_string(reader);
    reader->is_malformed |= !g_str_has_suffix(path, ".h5") || g_str_has_prefix(path, "../") || strstr(path, "/../");
    return path;
}

static void replay_file(Replay *replay) {
    RecordReader *reader = &replay->reader;
    PartitionState *partition = read_partition(replay);
    DataFile file = {.path = read_path(reader)};
    file.rows = record_number(reader);
    file.size = record_number(reader);
    file.seal.offset = record_number(reader);
    file.seal.size = record_number(reader);
    file.seal.checksum = record_number(reader);
    file.run_count = record_count(reader);
    OriginRun *runs = file.run_count > 0 ? pool_array(replay->scratch, OriginRun, file.run_count) : NULL;
    for (size_t i = 0; i < file.run_count; i++) {
        runs[i].origin = record_number(reader);
        runs[i].rows = record_number(reader);
    }
    file.runs = runs;
    const char *before = record_text(reader).data;
    if (partition)
        state_add_file(replay->table, partition, &file, before);
}

void change_list_files(char *records, GHashTable *paths) {
    RecordReader reader = {.next = records};
    for (const char *kind; (kind = record_next(&reader));) {
        if (strcmp(kind, "file") != 0)
            continue;
        record_number(&reader);
        record_string(&reader);
        g_hash_table_add(paths, (char *)record_string(&reader));
    }
}

void change_remove_file(GString *out, uint64_t table, const DataFile *file) {
    begin(out, "remove-file", table);
    record_put_string(out, file->partition->name);
    end_with_string(out, file->path);
}

static void replay_remove_file(Replay *replay) {
    PartitionState *partition = read_partition(replay);
    if (partition)
        state_remove_file(replay->state, replay->table, partition, record_string(&replay->reader));
}

void change_widen_ranges(GString *out, uint64_t table, const Range *ranges, size_t count) {
    begin(out, "ranges", table);
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].min > ranges[i].max)
            continue;
        record_put_number(out, i);
        record_put_integer(out, ranges[i].min);
        record_put_integer(out, ranges[i].max);
    }
    record_end(out);
}

static void replay_ranges(Replay *replay) {
    while (replay->reader.has_fields) {
        size_t column = record_number(&replay->reader);
        Range range = {.min = record_integer(&replay->reader)};
        range.max = record_integer(&replay->reader);
        if (column < replay->table->table.definition.width)
            state_widen_range(replay->table, column, range);
    }
}

void change_put_loaded(GString *out, uint64_t table, const LoadedFile *file) {
    begin(out, "loaded", table);
    record_put_number(out, file->id);
    record_put_string(out, file->path);
    record_put_string(out, file->partition ? file->partition : "");
    record_put_number(out, file->size);
    record_put_integer(out, file->modified);
    record_put_string(out, file->head_hash);
    end_with_string(out, file->hash);
}

static void replay_loaded(Replay *replay) {
    RecordReader *reader = &replay->reader;
    LoadedFile file = {.id = record_number(reader)};
    file.path = record_string(reader);
    file.partition = record_string(reader);
    file.size = record_number(reader);
    file.modified = record_integer(reader);
    file.head_hash = record_text(reader).data;
    file.hash = record_text(reader).data;
    state_put_loaded(replay->table, &file);
    replay->table->loaded_changed = replay->state->version + 1;
}

void change_forget_loaded(GString *out, uint64_t table, uint64_t id) {
    begin(out, "forget-loaded", table);
    record_put_number(out, id);
    record_end(out);
}

static void replay_forget_loaded(Replay *replay) {
    state_forget_loaded(replay->table, record_number(&replay->reader));
    replay->table->loaded_changed = replay->state->version + 1;
}

void change_collected(GString *out, uint64_t version) {
    begin(out, "collected", version);
    record_end(out);
}

static void replay_collected(Replay *replay) {
    state_forget_garbage(replay->state, record_number(&replay->reader));
}

static void checkpoint_table(UNUSED void *id, void *pointer, void *out) {
    const TableState *state = pointer;
    const Table *table = &state->table;
    change_put_table(out, table->id, &table->definition);
    for (size_t i = 0; i < table->loaded_count; i++)
        change_put_loaded(out, table->id, table->loaded[i]);
    for (size_t i = 0; i < table->partition_count; i++) {
        const Partition *partition = table->partitions[i];
        change_put_partition(out, table, partition);
        for (size_t j = 0; j < partition->file_count; j++)
            change_add_file(out, table->id, partition->name, partition->files[j], NULL);
    }
    change_widen_ranges(out, table->id, (const Range *)state->ranges->data, state->ranges->len);
}

static void checkpoint_database(UNUSED void *name, void *database, void *out) {
    change_put_database(out, database);
}

static void checkpoint_run(void *run, void *pointer, void *out) {
    const RunMark *mark = pointer;
    change_statement(out, 0, (Provenance){run, mark->hash, mark->statement});
}

void change_checkpoint(GString *out, const State *state) {
    begin(out, "checkpoint", state->version);
    record_end(out);
    g_hash_table_foreach(state->run_marks, checkpoint_run, out);
    g_hash_table_foreach(state->databases, checkpoint_database, out);
    g_hash_table_foreach(state->tables_by_id, checkpoint_table, out);
    for (size_t i = 0; i < state->garbage->len; i++) {
        const Garbage *garbage = &g_array_index(state->garbage, Garbage, i);
        begin(out, "garbage", garbage->version);
        end_with_string(out, garbage->path);
    }
}

static void replay_checkpoint(Replay *replay) {
    replay->state->version = record_number(&replay->reader) - 1;
}

static void replay_garbage(Replay *replay) {
    uint64_t version = record_number(&replay->reader);
    state_add_garbage(replay->state, version, read_path(&replay->reader));
}

static const struct {
    const char *kind;
    void (*replay)(Replay *replay);
    bool names_table;
} RECORDS[] = {
    {"file", replay_file, true},
    {"partition", replay_partition, true},
    {"truncate", replay_truncate, true},
    {"loaded", replay_loaded, true},
    {"ranges", replay_ranges, true},
    {"remove-file", replay_remove_file, true},
    {"forget-loaded", replay_forget_loaded, true},
    {"drop-partition", replay_drop_partition, true},
    {"rename-partition", replay_rename_partition, true},
    {"drop-table", replay_drop_table, true},
    {"table", replay_table, false},
    {"database", replay_database, false},
    {"drop-database", replay_drop_database, false},
    {"garbage", replay_garbage, false},
    {"collected", replay_collected, false},
    {"checkpoint", replay_checkpoint, false},
    {"skep", replay_nothing, false},
    {"statement", replay_statement, false},
    {"end", replay_end, false},
};

static bool replay_record(Replay *replay, const char *kind) {
    for (size_t i = 0; i < G_N_ELEMENTS(RECORDS); i++) {
        if (strcmp(kind, RECORDS[i].kind) != 0)
            continue;
        replay->table = RECORDS[i].names_table ? state_table(replay->state, record_number(&replay->reader)) : NULL;
        if (replay->table)
            replay->table->changed = replay->state->version + 1;
        if (replay->table || !RECORDS[i].names_table)
            RECORDS[i].replay(replay);
        return !replay->reader.is_malformed;
    }
    return false;
}

bool change_replay(State *state, char *records, Error *error) {
    Replay replay = {.reader.next = records, .state = state, .scratch = pool_create()};
    const char *kind;
    do
        kind = record_next(&replay.reader);
    while (kind && replay_record(&replay, kind));
    pool_destroy(replay.scratch);
    state_settle(state);
    if (!kind)
        return true;
    error_set(error, "entry %" G_GUINT64_FORMAT " of the warehouse's log has a `%s` record that this skep cannot read",
              state->version + 1, kind);
    return error_hint(error, "If a newer skep wrote it, upgrade.");
}
