/* The first few partitions that a rank meets are written where their rows are, so a few large partitions cost no
 * exchange. The rows of all others go by hash into buckets, and each bucket to one rank, which keeps the number of
 * files near that of the partitions and the number of drafts small. */
#include "store/table_writer.h"

#include "partition/key_table.h"
#include "partition/partitions.h"
#include "store/change.h"
#include "store/file_writer.h"
#include "store/partition_name.h"
#include "store/transaction_private.h"

enum { DIRECT_PARTITIONS = 32, TINY_DIRECT_PARTITIONS = 2 };

/* All drafts together take at most this much memory, and this part of the budget. */
enum { DRAFTS_BYTES = 128 << 20, DRAFTS_PER_BUDGET = 8 };

enum { DIRECT_SET_WORDS = 1024 };

/* In here the dynamic partition columns come first. Routed rows have two more columns at the end: their origin, and
 * the rank that they come from. */
enum { ORIGIN_COLUMN, RANK_COLUMN, HIDDEN_COLUMNS };

/* A partition that is being written. */
typedef struct Target {
    const char *name;
    Draft *draft;
    size_t from_rank; /* of the draft's first row */
    /* Some rank writes it directly too, so to keep the order, no file may have the rows of two ranks. */
    bool keeps_ranks_apart;
} Target;

/* What a rank tells rank 0 at the end of a stage is a series of these, each followed by its text. */
typedef struct Report {
    uint64_t order; /* 0 for a partition's name, a zero byte and its record; else 1 + from_rank for a file's record */
    uint64_t size;
} Report;

struct TableWriter {
    Sink sink;
    Transaction *transaction;
    Runtime *runtime;
    const Table *table;
    Pool *pool;
    Arena arena;
    FileWriter *files;
    bool overwrite;
    uint64_t origin;
    size_t stored_width;
    size_t static_count;
    size_t dynamic_count;
    const Type **types; /* dynamic, stored, hidden */
    Value *values;      /* the static ones, and room for the others */
    KeyTable *keys;     /* numbers the targets */
    GArray *targets;
    size_t target_total;
    Partitions *routed;                   /* once it is there, no more direct targets are taken on */
    int64_t direct_set[DIRECT_SET_WORDS]; /* a bit for the hash of each direct target's key */
    int64_t hidden[HIDDEN_COLUMNS][BATCH_ROWS];
    GString *reports;
    /* On rank 0. */
    GHashTable *announced;
    GString *records;
};

static Target *target_at(const TableWriter *writer, size_t number) {
    return &g_array_index(writer->targets, Target, number);
}

static void report(TableWriter *writer, uint64_t order, const GString *text) {
    Report header = {order, text->len};
    g_string_append_len(writer->reports, (const char *)&header, sizeof header);
    g_string_append_len(writer->reports, text->str, (gssize)text->len);
}

static bool too_many_partitions(const TableWriter *writer, Error *error) {
    error_set(error, "the statement writes more than the limit of %d partitions of %s", WRITER_MAX_PARTITIONS,
              writer->table->definition.name);
    return error_hint(error, "Partition columns come last in the SELECT; check that they are the ones meant.");
}

/* For the partition in `writer->values`. */
static void add_target(TableWriter *writer, bool keeps_ranks_apart) {
    const TableDefinition *definition = &writer->table->definition;
    Target target = {.name = partition_name(writer->pool, table_partition_columns(definition), writer->values,
                                            definition->partition_width),
                     .keeps_ranks_apart = keeps_ranks_apart};
    g_array_append_val(writer->targets, target);
    g_autoptr(GString) text = g_string_new_len(target.name, (gssize)strlen(target.name) + 1);
    if (definition->partition_width > 0)
        change_put_partition(text, writer->table, &(Partition){.name = target.name, .values = writer->values});
    report(writer, 0, text);
}

static bool add_new_targets(TableWriter *writer, const Batch *batch, const uint32_t *numbers, bool is_direct,
                            Error *error) {
    const Vector *keys = batch->columns;
    if (writer->targets->len == key_table_count(writer->keys))
        return true;
    uint64_t hashes[BATCH_ROWS];
    vectors_hash(keys, writer->dynamic_count, batch->rows, hashes);
    for (size_t row = 0; row < batch->rows; row++) {
        if (numbers[row] != writer->targets->len)
            continue;
        if (++writer->target_total > WRITER_MAX_PARTITIONS)
            return too_many_partitions(writer, error);
        int64_t *word = &writer->direct_set[hashes[row] / 64 % DIRECT_SET_WORDS];
        int64_t bit = (int64_t)(UINT64_C(1) << hashes[row] % 64);
        *word |= is_direct ? bit : 0;
        for (size_t i = 0; i < writer->dynamic_count; i++)
            writer->values[writer->static_count + i] = vector_get(&keys[i], row);
        add_target(writer, *word & bit);
    }
    return true;
}

static bool write_draft(TableWriter *writer, Target *target, Error *error) {
    g_autoptr(GString) record = g_string_new(NULL);
    if (!draft_write(target->draft, NULL, record, error))
        return false;
    report(writer, 1 + target->from_rank, record);
    return runtime_continues(writer->runtime, error);
}

/* Gives the draft's memory back too. */
static bool write_target(TableWriter *writer, Target *target, Error *error) {
    bool ok = draft_rows(target->draft) == 0 || write_draft(writer, target, error);
    g_clear_pointer(&target->draft, draft_destroy);
    return ok;
}

static bool write_all_targets(TableWriter *writer, Error *error) {
    for (size_t i = 0; i < writer->targets->len; i++)
        if (target_at(writer, i)->draft && !write_target(writer, target_at(writer, i), error))
            return false;
    if (writer->dynamic_count > 0) {
        g_array_set_size(writer->targets, 0);
        key_table_clear(writer->keys);
    }
    return true;
}

static bool keep_within_budget(TableWriter *writer, Error *error) {
    size_t total = 0;
    Target *largest = NULL;
    for (size_t i = 0; i < writer->targets->len; i++) {
        Target *target = target_at(writer, i);
        total += target->draft ? draft_size(target->draft) : 0;
        if (target->draft && (!largest || draft_size(target->draft) > draft_size(largest->draft)))
            largest = target;
    }
    size_t limit = MIN(DRAFTS_BYTES, memory_limit(writer->runtime->memory) / DRAFTS_PER_BUDGET);
    return !largest || total <= limit || (write_target(writer, largest, error) && keep_within_budget(writer, error));
}

/* The rows all come from one rank. */
static bool append(TableWriter *writer, Target *target, const Batch *batch, Error *error) {
    size_t width = writer->stored_width + writer->dynamic_count;
    const Vector *hidden = batch->width > width ? batch->columns + width : NULL;
    size_t from_rank = hidden ? (size_t)hidden[RANK_COLUMN].integers[0] : comm_rank(writer->runtime->comm);
    if (target->draft && target->keeps_ranks_apart && target->from_rank != from_rank &&
        !write_target(writer, target, error))
        return false;
    if (!target->draft) {
        target->draft = draft_create(writer->files, target->name);
        target->from_rank = from_rank;
    }
    return draft_append(target->draft, batch->columns + writer->dynamic_count, batch->rows,
                        hidden ? hidden[ORIGIN_COLUMN].integers : NULL, writer->origin, error) &&
           (!draft_is_full(target->draft) ||
            (writer->dynamic_count == 0 ? write_draft : write_target)(writer, target, error));
}

static bool route(TableWriter *writer, const Batch *batch, Error *error) {
    Vector *columns = arena_allocate(&writer->arena, (batch->width + HIDDEN_COLUMNS) * sizeof *columns, error);
    if (!columns)
        return false;
    memcpy(columns, batch->columns, batch->width * sizeof *columns);
    const uint64_t hidden[] = {[ORIGIN_COLUMN] = writer->origin, [RANK_COLUMN] = comm_rank(writer->runtime->comm)};
    for (size_t i = 0; i < HIDDEN_COLUMNS; i++) {
        int64_t value = (int64_t)hidden[i];
        if (writer->hidden[i][0] != value)
            for (size_t row = 0; row < BATCH_ROWS; row++)
                writer->hidden[i][row] = value;
        columns[batch->width + i] = (Vector){.type = type_of(TYPE_BIGINT),
                                             .integers = writer->hidden[i],
                                             .range = {value, value},
                                             .has_range = true,
                                             .is_constant = true};
    }
    return partitions_append_by_key(writer->routed, &(Batch){batch->rows, batch->width + HIDDEN_COLUMNS, columns},
                                    writer->dynamic_count, 0, error);
}

/* Appends each row to the target of its number, and routes those whose number is beyond the targets. */
static bool distribute(TableWriter *writer, const Batch *batch, const uint32_t *numbers, Error *error) {
    uint32_t count = writer->targets->len;
    uint32_t *ends = arena_allocate_zeroed(&writer->arena, (count + 2) * sizeof *ends, error);
    if (!ends)
        return false;
    for (size_t row = 0; row < batch->rows; row++)
        ends[MIN(numbers[row], count) + 1]++;
    bool is_uniform = ends[MIN(numbers[0], count) + 1] == batch->rows;
    for (size_t i = 1; i <= count; i++)
        ends[i] += ends[i - 1];
    uint32_t order[BATCH_ROWS];
    for (uint32_t row = 0; row < batch->rows; row++)
        order[ends[MIN(numbers[row], count)]++] = row;
    Batch sorted = *batch;
    if (!is_uniform && !batch_gather(batch, order, batch->rows, &sorted, &writer->arena, error))
        return false;
    for (size_t i = 0, first = 0; i <= count; first = ends[i++]) {
        Batch part;
        if (ends[i] > first &&
            (!batch_slice(&sorted, first, ends[i] - first, &part, &writer->arena, error) ||
             !(i < count ? append(writer, target_at(writer, i), &part, error) : route(writer, &part, error))))
            return false;
    }
    return keep_within_budget(writer, error);
}

static void start_routing(TableWriter *writer) {
    if (!writer->routed)
        writer->routed = partitions_create(writer->runtime, writer->types,
                                           writer->stored_width + writer->dynamic_count + HIDDEN_COLUMNS,
                                           partitions_fan_out(writer->runtime, 0));
}

static bool push_dynamic(TableWriter *writer, const Batch *batch, Error *error) {
    if (writer->routed && writer->targets->len == 0)
        return route(writer, batch, error);
    uint32_t numbers[BATCH_ROWS];
    const Vector *keys = batch->columns;
    if (!(writer->routed ? key_table_find : key_table_add)(writer->keys, keys, batch->rows, numbers, error))
        return false;
    if (key_table_count(writer->keys) > tuning_pick(writer->runtime->tuning, DIRECT_PARTITIONS, TINY_DIRECT_PARTITIONS))
        start_routing(writer);
    return (writer->routed || add_new_targets(writer, batch, numbers, true, error)) &&
           distribute(writer, batch, numbers, error);
}

static bool push(Sink *sink, const Batch *batch, Error *error) {
    TableWriter *writer = (TableWriter *)sink;
    if (writer->dynamic_count == 0)
        return append(writer, target_at(writer, 0), batch, error);
    arena_reset(&writer->arena);
    Vector *columns = arena_allocate(&writer->arena, batch->width * sizeof *columns, error);
    if (!columns)
        return false;
    for (size_t i = 0; i < batch->width; i++)
        columns[i] = batch->columns[(i + writer->stored_width) % batch->width];
    return push_dynamic(writer, &(Batch){batch->rows, batch->width, columns}, error);
}

typedef struct BucketSink {
    Sink sink;
    TableWriter *writer;
} BucketSink;

static bool push_routed(Sink *sink, const Batch *batch, Error *error) {
    TableWriter *writer = ((BucketSink *)sink)->writer;
    const int64_t *ranks = batch->columns[batch->width - HIDDEN_COLUMNS + RANK_COLUMN].integers;
    arena_reset(&writer->arena);
    for (size_t first = 0, end = 0; first < batch->rows; first = end) {
        while (end < batch->rows && ranks[end] == ranks[first])
            end++;
        Batch part;
        uint32_t numbers[BATCH_ROWS];
        if (!batch_slice(batch, first, end - first, &part, &writer->arena, error) ||
            !key_table_add(writer->keys, part.columns, part.rows, numbers, error) ||
            !add_new_targets(writer, &part, numbers, false, error) || !distribute(writer, &part, numbers, error))
            return false;
    }
    return true;
}

/* Collective. */
static bool write_routed(TableWriter *writer, Error *error) {
    start_routing(writer);
    comm_reduce(writer->runtime->comm, REDUCE_OR, writer->direct_set, DIRECT_SET_WORDS);
    if (!partitions_exchange(writer->routed, error))
        return false;
    BucketSink sink = {{.push = push_routed}, writer};
    bool ok = true;
    for (size_t bucket = 0; ok && bucket < partitions_count(writer->routed); bucket++) {
        Spool *rows = partitions_take(writer->routed, bucket);
        if (!rows)
            continue;
        ok = spool_replay(rows, &sink.sink, error) && write_all_targets(writer, error);
        spool_destroy(rows);
    }
    g_clear_pointer(&writer->routed, partitions_destroy);
    return comm_agree(writer->runtime->comm, ok, error);
}

typedef struct Received {
    uint64_t order;
    Text text;
} Received;

static int compare_received(const void *a, const void *b) {
    uint64_t left = ((const Received *)a)->order;
    uint64_t right = ((const Received *)b)->order;
    return (left > right) - (left < right);
}

static void announce(TableWriter *writer, Text text) {
    const char *name = text.data;
    if (!g_hash_table_add(writer->announced, g_strdup(name)))
        return;
    g_string_append_len(writer->records, name + strlen(name) + 1, (gssize)(text.length - strlen(name) - 1));
    if (writer->overwrite)
        change_truncate(writer->records, writer->table->id, name);
}

/* Collective. Rank 0 turns all reports into records: first the partitions, then the files in the order of the rows. */
static void gather_reports(TableWriter *writer) {
    g_autoptr(GPtrArray) all = comm_gather(writer->runtime->comm, writer->reports->str, writer->reports->len);
    g_string_truncate(writer->reports, 0);
    g_autoptr(GArray) received = g_array_new(false, false, sizeof(Received));
    for (size_t rank = 0; rank < all->len; rank++) {
        size_t size;
        const char *bytes = g_bytes_get_data(all->pdata[rank], &size);
        for (size_t at = 0; at < size;) {
            Report header;
            memcpy(&header, bytes + at, sizeof header);
            g_array_append_vals(received, &(Received){header.order, {bytes + at + sizeof header, header.size}}, 1);
            at += sizeof header + header.size;
        }
    }
    /* GLib's sort is stable. */
    g_array_sort(received, compare_received);
    for (size_t i = 0; i < received->len; i++) {
        Received item = g_array_index(received, Received, i);
        if (item.order == 0)
            announce(writer, item.text);
        else
            g_string_append_len(writer->records, item.text.data, (gssize)item.text.length);
    }
}

/* Collective. */
static bool write_stage(TableWriter *writer, Error *error) {
    Comm *comm = writer->runtime->comm;
    if (!comm_agree(comm, write_all_targets(writer, error), error) ||
        (comm_any(comm, writer->routed != NULL) && !write_routed(writer, error)))
        return false;
    memset(writer->direct_set, 0, sizeof writer->direct_set);
    writer->target_total = 0;
    gather_reports(writer);
    bool is_within = g_hash_table_size(writer->announced) <= WRITER_MAX_PARTITIONS;
    return comm_agree(comm, is_within || too_many_partitions(writer, error), error);
}

/* One rank's rows are in order as they come, so its files can run on from stage to stage. */
static bool end_stage(Sink *sink, Error *error) {
    TableWriter *writer = (TableWriter *)sink;
    return comm_size(writer->runtime->comm) == 1 || write_stage(writer, error);
}

static void describe_columns(TableWriter *writer, const WriteRequest *request) {
    const TableDefinition *definition = &writer->table->definition;
    size_t width = writer->stored_width + writer->dynamic_count;
    writer->types = pool_array(writer->pool, const Type *, width + HIDDEN_COLUMNS);
    for (size_t i = 0; i < width + HIDDEN_COLUMNS; i++) {
        size_t column =
            i < writer->dynamic_count ? definition->width - writer->dynamic_count + i : i - writer->dynamic_count;
        writer->types[i] = i < width ? definition->columns[column].type : type_of(TYPE_BIGINT);
    }
    writer->values = pool_array(writer->pool, Value, definition->partition_width);
    for (size_t i = 0; i < writer->static_count; i++)
        writer->values[i] =
            value_copy(writer->pool, table_partition_columns(definition)[i].type, request->static_values[i]);
}

TableWriter *table_writer_create(Transaction *transaction, const WriteRequest *request, Error *error) {
    FileWriter *files = file_writer_create(transaction, request->table, error);
    if (!files)
        return NULL;
    Runtime *runtime = transaction_catalog(transaction)->runtime;
    const TableDefinition *definition = &request->table->definition;
    Pool *pool = pool_create();
    TableWriter *writer = pool_new(pool, TableWriter);
    *writer = (TableWriter){.sink = {.push = push, .end_stage = end_stage},
                            .transaction = transaction,
                            .runtime = runtime,
                            .table = request->table,
                            .pool = pool,
                            .arena.memory = runtime->memory,
                            .files = files,
                            .overwrite = request->overwrite,
                            .stored_width = table_stored_width(definition),
                            .static_count = request->static_count,
                            .dynamic_count = definition->partition_width - request->static_count,
                            .targets = g_array_new(false, false, sizeof(Target)),
                            .reports = g_string_new(NULL),
                            .announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .records = g_string_new(NULL)};
    describe_columns(writer, request);
    if (writer->dynamic_count > 0)
        writer->keys = key_table_create(runtime->memory, writer->types, writer->dynamic_count);
    else
        add_target(writer, false);
    return writer;
}

void table_writer_destroy(TableWriter *writer) {
    if (!writer)
        return;
    for (size_t i = 0; i < writer->targets->len; i++)
        draft_destroy(target_at(writer, i)->draft);
    g_array_unref(writer->targets);
    g_clear_pointer(&writer->keys, key_table_destroy);
    g_clear_pointer(&writer->routed, partitions_destroy);
    g_string_free(writer->reports, true);
    g_hash_table_unref(writer->announced);
    g_string_free(writer->records, true);
    file_writer_destroy(writer->files);
    arena_release(&writer->arena);
    pool_destroy(writer->pool);
}

Sink *table_writer_sink(TableWriter *writer) {
    return &writer->sink;
}

void table_writer_set_origin(TableWriter *writer, uint64_t origin) {
    writer->origin = origin;
}

bool table_writer_finish(TableWriter *writer, uint64_t *rows, Error *error) {
    return write_stage(writer, error) &&
           file_writer_finish(writer->files, writer->records, writer->overwrite, rows, error);
}
