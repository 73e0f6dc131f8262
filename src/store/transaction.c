#include "store/transaction_private.h"

#include "store/change.h"
#include "store/collector.h"
#include "store/compression.h"
#include "store/disk.h"
#include "store/log.h"
#include "store/partition_name.h"

#include <unistd.h>

typedef enum ConditionKind {
    DATABASE_EXISTS,
    DATABASE_IS_MISSING,
    DATABASE_IS_EMPTIED, /* all its tables are dropped by this transaction */
    NAME_IS_FREE,
    TABLE_EXISTS,
    TABLE_IS_UNCHANGED, /* checked only if the transaction overwrites rows */
    TABLE_CAN_BE_ALTERED,
    TABLE_TAKES_FILES,
    LOADED_IS_UNCHANGED,
    FILE_IS_LIVE,
} ConditionKind;

/* What held at the snapshot, and must still hold when the transaction commits. */
typedef struct Condition {
    ConditionKind kind;
    const char *database;
    const char *name; /* NULL for a condition on a database */
    uint64_t table;
    size_t type_count; /* the stored columns' types, as the transaction writes or alters them */
    const Type *const *types;
    const char *partition;
    const char *path;
} Condition;

struct Transaction {
    Catalog *catalog;
    Pool *pool;
    Provenance provenance;
    uint64_t snapshot;
    GString *records;
    GString *temporary_records;
    bool overwrites;
    bool is_marked;
    GArray *conditions;
    GHashTable *dropped; /* the set of the ids of tables */
    GPtrArray *own_files;
};

static Provenance copy_provenance(Pool *pool, Provenance provenance) {
    provenance.run = provenance.run ? pool_string(pool, provenance.run) : NULL;
    provenance.script_hash = provenance.script_hash ? pool_string(pool, provenance.script_hash) : NULL;
    return provenance;
}

void transaction_mark(Transaction *transaction, Provenance provenance) {
    transaction->provenance = copy_provenance(transaction->pool, provenance);
    transaction->is_marked = true;
}

Transaction *transaction_begin(Catalog *catalog, Provenance provenance) {
    Pool *pool = pool_create();
    Transaction *transaction = pool_new(pool, Transaction);
    *transaction = (Transaction){.catalog = catalog,
                                 .pool = pool,
                                 .provenance = copy_provenance(pool, provenance),
                                 .snapshot = catalog->lasting->version,
                                 .records = g_string_new(NULL),
                                 .temporary_records = g_string_new(NULL),
                                 .conditions = g_array_new(false, false, sizeof(Condition)),
                                 .dropped = g_hash_table_new(g_int64_hash, g_int64_equal),
                                 .own_files = g_ptr_array_new()};
    return transaction;
}

void transaction_destroy(Transaction *transaction) {
    if (!transaction)
        return;
    for (size_t i = 0; i < transaction->own_files->len; i++) {
        const char *path = transaction->own_files->pdata[i];
        /* A temporary table's folder is its lease, and must stay. */
        if (g_str_has_prefix(path, LOG_HOME "/"))
            unlink(pool_printf(transaction->pool, "%s/%s", transaction->catalog->folder, path));
        else
            disk_remove(transaction->catalog->folder, path);
    }
    g_string_free(transaction->records, true);
    g_string_free(transaction->temporary_records, true);
    g_array_unref(transaction->conditions);
    g_hash_table_unref(transaction->dropped);
    g_ptr_array_unref(transaction->own_files);
    pool_destroy(transaction->pool);
}

Catalog *transaction_catalog(const Transaction *transaction) {
    return transaction->catalog;
}

GString *transaction_records(Transaction *transaction, const Table *table) {
    return table->definition.is_temporary ? transaction->temporary_records : transaction->records;
}

void transaction_own_file(Transaction *transaction, const char *path) {
    g_ptr_array_add(transaction->own_files, pool_string(transaction->pool, path));
}

static Condition *require(Transaction *transaction, ConditionKind kind, const char *database, const char *name) {
    Pool *pool = transaction->pool;
    Condition condition = {kind, pool_string(pool, database), .name = name ? pool_string(pool, name) : NULL};
    g_array_append_val(transaction->conditions, condition);
    return &g_array_index(transaction->conditions, Condition, transaction->conditions->len - 1);
}

/* NULL for a table that other jobs cannot touch: a temporary one, or one that this transaction creates. */
static Condition *require_of_table(Transaction *transaction, ConditionKind kind, const Table *table) {
    if (!state_table(transaction->catalog->lasting, table->id))
        return NULL;
    Condition *condition = require(transaction, kind, table->definition.database, table->definition.name);
    condition->table = table->id;
    return condition;
}

static const Type *const *stored_types(Pool *pool, const TableDefinition *definition) {
    const Type **types = pool_array(pool, const Type *, table_stored_width(definition));
    for (size_t i = 0; i < table_stored_width(definition); i++)
        types[i] = type_copy(pool, definition->columns[i].type);
    return types;
}

static void require_types(Transaction *transaction, ConditionKind kind, const Table *table,
                          const TableDefinition *definition) {
    Condition *condition = require_of_table(transaction, kind, table);
    if (condition) {
        condition->type_count = table_stored_width(definition);
        condition->types = stored_types(transaction->pool, definition);
    }
}

static void require_name(Transaction *transaction, uint64_t table, const TableDefinition *definition) {
    if (definition->is_temporary)
        return;
    require(transaction, NAME_IS_FREE, definition->database, definition->name)->table = table;
    if (catalog_database(transaction->catalog, definition->database))
        require(transaction, DATABASE_EXISTS, definition->database, NULL);
}

/* The records of a change to a table that must exist. */
static GString *changing(Transaction *transaction, const Table *table) {
    require_of_table(transaction, TABLE_EXISTS, table);
    return transaction_records(transaction, table);
}

void transaction_note_read(Transaction *transaction, const Table *table) {
    require_of_table(transaction, TABLE_IS_UNCHANGED, table);
}

void transaction_note_write(Transaction *transaction, const Table *table, bool overwrites) {
    require_types(transaction, TABLE_TAKES_FILES, table, &table->definition);
    transaction->overwrites |= overwrites && !table->definition.is_temporary;
}

void transaction_remove_file(Transaction *transaction, const Table *table, const DataFile *file) {
    Condition *condition = require_of_table(transaction, FILE_IS_LIVE, table);
    if (condition) {
        condition->partition = pool_string(transaction->pool, file->partition->name);
        condition->path = pool_string(transaction->pool, file->path);
    }
    change_remove_file(transaction_records(transaction, table), table->id, file);
}

void transaction_put_database(Transaction *transaction, const Database *database) {
    bool exists = catalog_database(transaction->catalog, database->name) != NULL;
    require(transaction, exists ? DATABASE_EXISTS : DATABASE_IS_MISSING, database->name, NULL);
    change_put_database(transaction->records, database);
}

void transaction_drop_database(Transaction *transaction, const char *name) {
    const State *states[] = {transaction->catalog->lasting, transaction->catalog->temporary};
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        GHashTableIter tables;
        g_hash_table_iter_init(&tables, states[i]->tables_by_id);
        for (void *table; g_hash_table_iter_next(&tables, NULL, &table);)
            if (strcmp(((const Table *)table)->definition.database, name) == 0)
                transaction_drop_table(transaction, table);
    }
    require(transaction, DATABASE_EXISTS, name, NULL);
    require(transaction, DATABASE_IS_EMPTIED, name, NULL);
    change_drop_database(transaction->records, name);
}

static bool check_definition(const TableDefinition *definition, Error *error) {
    for (size_t i = table_stored_width(definition); i < definition->width; i++)
        if (type_is_nested(definition->columns[i].type))
            return error_set(error, "partition column %s cannot be an array, a map or a struct",
                             definition->columns[i].name);
    bool is_deflated;
    return definition->kind != TABLE_STORED || compression_choose(definition->properties, &is_deflated, error);
}

const Table *transaction_create_table(Transaction *transaction, const TableDefinition *definition, Error *error) {
    if (!check_definition(definition, error))
        return NULL;
    TableState *state = state_make_table(catalog_new_id(transaction->catalog), definition);
    const Table *table = pool_adopt(transaction->pool, state, state_free_table);
    require_name(transaction, table->id, definition);
    change_put_table(transaction_records(transaction, table), table->id, definition);
    return table;
}

/* Whether files written with the one type can be read with the other. */
static bool reads_as(const Type *written, const Type *read) {
    if (type_is_integer(written) && type_is_integer(read))
        return written->id <= read->id;
    if (type_is_string(written) && type_is_string(read))
        return read->id == TYPE_STRING || (read->id == written->id && written->precision <= read->precision);
    if (written->id == TYPE_DECIMAL && read->id == TYPE_DECIMAL)
        return written->scale == read->scale && written->precision <= read->precision;
    return type_equal(written, read);
}

/* The first of the `written` columns that cannot be read, or their count. */
static size_t first_unreadable(const Type *const *written, size_t written_count, const Type *const *read,
                               size_t read_count) {
    size_t i = 0;
    while (i < written_count && i < read_count && reads_as(written[i], read[i]))
        i++;
    return i;
}

static bool check_alteration(Pool *pool, const Table *table, const TableDefinition *definition, Error *error) {
    const TableDefinition *old = &table->definition;
    bool keeps_partitions = old->kind == definition->kind && old->partition_width == definition->partition_width;
    for (size_t i = 0; keeps_partitions && i < old->partition_width; i++) {
        const Field *before = &table_partition_columns(old)[i];
        const Field *after = &table_partition_columns(definition)[i];
        keeps_partitions = strcmp(before->name, after->name) == 0 && type_equal(before->type, after->type);
    }
    size_t width = table->rows > 0 ? table_stored_width(old) : 0;
    size_t column = first_unreadable(stored_types(pool, old), width, stored_types(pool, definition),
                                     table_stored_width(definition));
    if (!keeps_partitions)
        error_set(error, "the kind and the partition columns of %s cannot be changed", old->name);
    else if (column < width)
        error_set(error, "column %s of %s has stored rows, so it can only be renamed or given a wider type",
                  old->columns[column].name, old->name);
    else
        return true;
    return error_hint(error, "Copy the rows to a new table with CREATE TABLE ... AS SELECT.");
}

bool transaction_alter_table(Transaction *transaction, const Table *table, const TableDefinition *definition,
                             Error *error) {
    if (!check_definition(definition, error) || !check_alteration(transaction->pool, table, definition, error))
        return false;
    require_types(transaction, TABLE_CAN_BE_ALTERED, table, definition);
    require_name(transaction, table->id, definition);
    change_put_table(transaction_records(transaction, table), table->id, definition);
    return true;
}

void transaction_drop_table(Transaction *transaction, const Table *table) {
    g_hash_table_add(transaction->dropped, pool_copy(transaction->pool, &table->id, sizeof table->id));
    change_drop_table(changing(transaction, table), table->id);
}

static const char *name_of(Transaction *transaction, const Table *table, const Value *values) {
    const TableDefinition *definition = &table->definition;
    return partition_name(transaction->pool, table_partition_columns(definition), values, definition->partition_width);
}

void transaction_add_partition(Transaction *transaction, const Table *table, const Value *values,
                               const char *location) {
    Partition partition = {.name = name_of(transaction, table, values), .values = values, .location = location};
    change_put_partition(changing(transaction, table), table, &partition);
}

void transaction_drop_partition(Transaction *transaction, const Table *table, const Partition *partition) {
    change_drop_partition(changing(transaction, table), table->id, partition->name);
}

void transaction_rename_partition(Transaction *transaction, const Table *table, const Partition *partition,
                                  const Value *values) {
    transaction_add_partition(transaction, table, values, partition->location);
    change_rename_partition(transaction_records(transaction, table), table->id, partition->name,
                            name_of(transaction, table, values));
}

void transaction_truncate(Transaction *transaction, const Table *table, const Partition *partition) {
    transaction->overwrites |= !table->definition.is_temporary;
    change_truncate(changing(transaction, table), table->id, partition ? partition->name : NULL);
}

uint64_t transaction_put_loaded(Transaction *transaction, const Table *table, const LoadedFile *file) {
    LoadedFile named = *file;
    if (named.id == 0)
        named.id = catalog_new_id(transaction->catalog);
    require_of_table(transaction, LOADED_IS_UNCHANGED, table);
    change_put_loaded(transaction_records(transaction, table), table->id, &named);
    return named.id;
}

void transaction_forget_loaded(Transaction *transaction, const Table *table, uint64_t id) {
    require_of_table(transaction, LOADED_IS_UNCHANGED, table);
    change_forget_loaded(transaction_records(transaction, table), table->id, id);
}

static bool is_dropped(const Transaction *transaction, const Table *table) {
    return g_hash_table_contains(transaction->dropped, &table->id);
}

static bool is_emptied(const Transaction *transaction, const char *database) {
    GHashTableIter tables;
    g_hash_table_iter_init(&tables, transaction->catalog->lasting->tables_by_id);
    for (void *table; g_hash_table_iter_next(&tables, NULL, &table);)
        if (strcmp(((const Table *)table)->definition.database, database) == 0 && !is_dropped(transaction, table))
            return false;
    return true;
}

static bool is_live(const Table *table, const Condition *condition) {
    const Partition *partition = table_partition(table, condition->partition);
    for (size_t i = 0; partition && i < partition->file_count; i++)
        if (strcmp(partition->files[i]->path, condition->path) == 0)
            return true;
    return false;
}

static bool types_fit(const Transaction *transaction, const Condition *condition, const Table *table) {
    size_t width = table_stored_width(&table->definition);
    const Type *const *types = stored_types(transaction->pool, &table->definition);
    if (condition->kind == TABLE_TAKES_FILES)
        return first_unreadable(condition->types, condition->type_count, types, width) == condition->type_count;
    return table->rows == 0 || first_unreadable(types, width, condition->types, condition->type_count) == width;
}

static bool holds(const Transaction *transaction, const Condition *condition) {
    const State *state = transaction->catalog->lasting;
    const TableState *table = state_table(state, condition->table);
    uint64_t snapshot = transaction->snapshot;
    switch (condition->kind) {
    case DATABASE_EXISTS:
        return state_database(state, condition->database) != NULL;
    case DATABASE_IS_MISSING:
        return state_database(state, condition->database) == NULL;
    case DATABASE_IS_EMPTIED:
        return is_emptied(transaction, condition->database);
    case NAME_IS_FREE: {
        const TableState *holder = state_table_named(state, condition->database, condition->name);
        return !holder || holder == table || is_dropped(transaction, &holder->table);
    }
    case TABLE_EXISTS:
        return table != NULL;
    case TABLE_IS_UNCHANGED:
        return !transaction->overwrites || (table && table->changed <= snapshot);
    case TABLE_CAN_BE_ALTERED:
        return table && table->altered <= snapshot && types_fit(transaction, condition, &table->table);
    case TABLE_TAKES_FILES:
        return table && types_fit(transaction, condition, &table->table);
    case LOADED_IS_UNCHANGED:
        return table && table->loaded_changed <= snapshot;
    case FILE_IS_LIVE:
        return table && is_live(&table->table, condition);
    }
    return false;
}

static bool check_conditions(const Transaction *transaction, Error *error) {
    if (transaction->catalog->lasting->version == transaction->snapshot)
        return true;
    for (size_t i = 0; i < transaction->conditions->len; i++) {
        const Condition *condition = &g_array_index(transaction->conditions, Condition, i);
        if (holds(transaction, condition))
            continue;
        error_set_kind(error, ERROR_CONFLICT, "another job changed %s%s%s while this statement ran",
                       condition->name ? "" : "database ", condition->database,
                       condition->name ? pool_printf(transaction->pool, ".%s", condition->name) : "");
        return error_hint(error, "This statement has changed nothing; run it again.");
    }
    return true;
}

/* On rank 0. Turns the records into a sealed entry, and writes it beside the log. */
static bool stage_entry(Transaction *transaction, const char *staged, Error *error) {
    const Catalog *catalog = transaction->catalog;
    const Lease *lease = &catalog->statement.lease;
    g_autoptr(GString) preamble = g_string_new(NULL);
    change_statement(preamble, lease->id, transaction->provenance);
    uint64_t collected =
        catalog->lasting->garbage->len > 0 ? collector_run(catalog->folder, catalog->lasting, lease, true) : 0;
    if (collected > 0)
        change_collected(preamble, collected);
    g_string_prepend(transaction->records, preamble->str);
    log_seal(transaction->records);
    unlink(staged);
    return disk_write(staged, transaction->records->str, transaction->records->len, true, error);
}

/* Collective. Tries for the next number until it gets one, or finds a conflict. */
static bool publish(Transaction *transaction, const char *staged, Error *error) {
    Catalog *catalog = transaction->catalog;
    Comm *comm = catalog->runtime->comm;
    Publication outcome = LOG_TAKEN;
    while (outcome == LOG_TAKEN) {
        if (!catalog_catch_up(catalog, error) || !comm_agree(comm, check_conditions(transaction, error), error))
            return false;
        if (catalog_is_root(catalog))
            outcome = log_publish(catalog->folder, catalog->lasting->version + 1, staged, transaction->records, error);
        /* A revoked lease takes the staged entry with it, and is the better explanation. */
        if (outcome == LOG_FAILED)
            lease_renew(catalog->folder, &catalog->statement.lease, error);
        comm_broadcast(comm, 0, &outcome, sizeof outcome);
    }
    if (outcome != LOG_FAILED)
        g_ptr_array_set_size(transaction->own_files, 0);
    if (outcome == LOG_UNCERTAIN)
        error_hint(error, "The statement may have been committed; look before you run it again.");
    return comm_agree(comm, outcome == LOG_PUBLISHED || !catalog_is_root(catalog), error);
}

static bool commit_to_log(Transaction *transaction, Error *error) {
    Catalog *catalog = transaction->catalog;
    if (!catalog_prepare_to_write(catalog, false, error))
        return false;
    g_autofree char *staged = lease_path(catalog->folder, &catalog->statement.lease, LEASE_STAGED_ENTRY);
    bool ok = !catalog_is_root(catalog) || stage_entry(transaction, staged, error);
    if (!comm_agree(catalog->runtime->comm, ok, error) || !publish(transaction, staged, error))
        return false;
    /* Other jobs can see the entry by now, so to fail would invite the user to repeat a statement that has landed. */
    bool is_durable = catalog_is_root(catalog) && log_settle(catalog->folder, catalog->lasting->version + 1, error);
    if (!is_durable && catalog_is_root(catalog))
        runtime_notice(catalog->runtime, NOTICE_WARNING, "%s; the statement is committed, but a power cut may undo it",
                       error->message);
    if (!catalog_apply(catalog, catalog->lasting, transaction->records, error))
        return false;
    if (is_durable)
        catalog_checkpoint(catalog);
    return true;
}

bool transaction_commit(Transaction *transaction, Error *error) {
    Catalog *catalog = transaction->catalog;
    bool changes_log = comm_any(catalog->runtime->comm, catalog_is_root(catalog) && transaction->records->len > 0);
    if ((changes_log || transaction->is_marked) && !commit_to_log(transaction, error))
        return false;
    g_ptr_array_set_size(transaction->own_files, 0);
    return catalog_apply(catalog, catalog->temporary, transaction->temporary_records, error);
}
