#include "exec/grouping.h"

#include "partition/key_bitmap.h"
#include "partition/partitions.h"

enum {
    CACHED_GROUPS = 28 << 10, /* from here on a table must show that it shrinks its input */
    HOT_GROUPS = 1024,
    BYPASS_BATCHES = 4096,
    BATCHES_PER_SAMPLE = 32,
    DEEPEST_LEVEL = 6,
    BITMAP_BYTES_PER_ROW = 16,
};

struct Grouping {
    Sink saver; /* takes saved groups into `saved` */
    Executor *executor;
    const GroupShape *shape;
    const Type *const *types;
    size_t width;
    const ColumnCall *calls;
    double expected_rows;
    size_t share;
    unsigned level;

    KeyBitmap *bitmap; /* stands in for the table while there are only keys, and few possible ones */
    GroupTable *table;
    uint64_t table_rows;
    size_t next_check;

    /* While the table does not pay, it keeps only the first groups that it meets, among which any hot key will be.
     * Other rows go to `raw` as they are. */
    size_t bypass_batches;
    bool has_hot_groups;

    Partitions *saved;
    Partitions *raw;
};

static Partitions *make_partitions(const Grouping *grouping, const Type *const *types, size_t width) {
    Runtime *runtime = grouping->executor->runtime;
    return partitions_create(runtime, types, width,
                             grouping->shape->key_count ? partitions_fan_out(runtime, grouping->level) : 1);
}

static void start_partitions(Grouping *grouping) {
    if (grouping->saved)
        return;
    grouping->saved = make_partitions(grouping, grouping->shape->saved_types, grouping->shape->saved_width);
    grouping->raw = make_partitions(grouping, grouping->types, grouping->width);
}

static bool push_saved(Sink *sink, const Batch *batch, Error *error) {
    Grouping *grouping = (Grouping *)sink;
    return partitions_append_by_key(grouping->saved, batch, grouping->shape->key_count, grouping->level, error);
}

static void renew_table(Grouping *grouping, double expected_rows) {
    group_table_destroy(grouping->table);
    grouping->table = group_table_create(grouping->executor, grouping->shape, expected_rows);
    grouping->table_rows = 0;
    grouping->next_check = tuning_pick(grouping->executor->runtime->tuning, CACHED_GROUPS, 2);
}

static Grouping *create_at(Grouping model, unsigned level) {
    Grouping *grouping = g_new(Grouping, 1);
    *grouping = (Grouping){{.push = push_saved}, model.executor, model.shape,          model.types,
                           model.width,          model.calls,    .share = model.share, .level = level};
    renew_table(grouping, grouping->expected_rows = level == 0 ? model.expected_rows : 0);
    return grouping;
}

Grouping *grouping_create(Executor *executor, const GroupShape *shape, const Type *const *types, size_t width,
                          const ColumnCall *calls, double expected_rows, size_t share) {
    Grouping *grouping =
        create_at((Grouping){{0}, executor, shape, types, width, calls, expected_rows, .share = share}, 0);
    if (shape->call_count == 0 && shape->key_count > 0) {
        double worthwhile = MIN(MAX(expected_rows * BITMAP_BYTES_PER_ROW, 1 << 18), 1 << 29);
        grouping->bitmap =
            key_bitmap_create(executor->runtime->memory, types, shape->key_count, MIN((size_t)worthwhile, share));
    }
    return grouping;
}

void grouping_destroy(Grouping *grouping) {
    if (!grouping)
        return;
    key_bitmap_destroy(grouping->bitmap);
    group_table_destroy(grouping->table);
    partitions_destroy(grouping->saved);
    partitions_destroy(grouping->raw);
    g_free(grouping);
}

static bool emit(Grouping *grouping, GroupForm form, Sink *sink, Error *error) {
    return grouping->bitmap ? key_bitmap_emit(grouping->bitmap, sink, error)
                            : group_table_emit(grouping->table, form, sink, error);
}

/* Moves the groups to the partitions. The table keeps its memory and the layout of its keys. */
static bool recycle(Grouping *grouping, Error *error) {
    start_partitions(grouping);
    bool ok = emit(grouping, GROUPS_SAVED, &grouping->saver, error);
    group_table_clear(grouping->table);
    grouping->table_rows = 0;
    return ok;
}

/* The same, and gives the memory back. */
static bool flush(Grouping *grouping, Error *error) {
    bool ok = recycle(grouping, error);
    key_bitmap_destroy(g_steal_pointer(&grouping->bitmap));
    renew_table(grouping, grouping->bypass_batches > 0 ? 0 : grouping->expected_rows);
    return ok;
}

static bool keep_in_bounds(Grouping *grouping, Error *error) {
    size_t count = group_table_count(grouping->table);
    if (count <= 1 || group_table_size(grouping->table) <= grouping->share)
        return true;
    bool is_tiny = grouping->executor->runtime->tuning.tiny;
    return grouping->level >= (is_tiny ? 2 : DEEPEST_LEVEL) || flush(grouping, error);
}

bool grouping_add_for(Grouping *grouping, const Batch *rows, const ColumnCall *calls, Error *error) {
    return group_table_add(grouping->table, rows, calls, error) && keep_in_bounds(grouping, error);
}

static bool bypass(Grouping *grouping, const Batch *rows, Error *error) {
    size_t left = --grouping->bypass_batches;
    if (group_table_count(grouping->table) < tuning_pick(grouping->executor->runtime->tuning, HOT_GROUPS, 1)) {
        grouping->has_hot_groups = true;
        return grouping_add_for(grouping, rows, grouping->calls, error);
    }
    Batch others = *rows;
    if (grouping->has_hot_groups || left % BATCHES_PER_SAMPLE == 0) {
        if (!group_table_add_known(grouping->table, rows, grouping->calls, &others, error))
            return false;
        grouping->has_hot_groups = others.rows < rows->rows - rows->rows / 8;
    }
    return partitions_append_by_key(grouping->raw, &others, grouping->shape->key_count, grouping->level, error) &&
           keep_in_bounds(grouping, error);
}

/* Scripts sort rows and then collect them into arrays. Saved groups keep that order; a mix with raw rows would not. */
static bool collects(const GroupShape *shape) {
    for (size_t i = 0; i < shape->call_count; i++)
        if (shape->calls[i].binding->result->id == TYPE_ARRAY)
            return true;
    return false;
}

bool grouping_add(Grouping *grouping, const Batch *rows, Error *error) {
    if (grouping->bitmap) {
        bool added;
        if (!key_bitmap_add(grouping->bitmap, rows->columns, rows->rows, &added, error))
            return false;
        if (added)
            return true;
        if (!flush(grouping, error))
            return false;
    }
    if (grouping->bypass_batches > 0)
        return bypass(grouping, rows, error);
    if (!group_table_add(grouping->table, rows, grouping->calls, error))
        return false;
    grouping->table_rows += rows->rows;
    size_t count = group_table_count(grouping->table);
    Tuning tuning = grouping->executor->runtime->tuning;
    if (grouping->level > 0 || count < grouping->next_check || (group_table_is_direct(grouping->table) && !tuning.tiny))
        return keep_in_bounds(grouping, error);
    if (grouping->table_rows < 2 * count && !collects(grouping->shape)) {
        grouping->bypass_batches = tuning_pick(tuning, BYPASS_BATCHES, 5);
        return flush(grouping, error);
    }
    /* Where keys repeat only near each other, a small table does as well as a large one, and stays in the cache. */
    if (group_table_count_old(grouping->table, rows->rows) < rows->rows / 32)
        return group_table_size(grouping->table) > grouping->share ? flush(grouping, error) : recycle(grouping, error);
    grouping->next_check *= 2;
    return keep_in_bounds(grouping, error);
}

typedef struct Feed {
    Sink sink;
    Grouping *grouping;
} Feed;

static bool feed_raw(Sink *sink, const Batch *batch, Error *error) {
    return grouping_add(((Feed *)sink)->grouping, batch, error);
}

static bool feed_saved(Sink *sink, const Batch *batch, Error *error) {
    Grouping *grouping = ((Feed *)sink)->grouping;
    return group_table_merge(grouping->table, batch, error) && keep_in_bounds(grouping, error);
}

static bool consume(Spool *spool, Feed feed, Error *error) {
    bool ok = !spool || spool_consume(spool, &feed.sink, error);
    spool_destroy(spool);
    return ok;
}

static bool finish_locally(Grouping *grouping, Sink *sink, Error *error);

static bool finish_partitions(Grouping *grouping, Sink *sink, Error *error) {
    Grouping *part = create_at(*grouping, grouping->level + 1);
    Runtime *runtime = grouping->executor->runtime;
    bool ok = true;
    for (size_t i = 0; ok && !sink->is_full && i < partitions_count(grouping->saved); i++) {
        if (grouping->level == 0 && partitions_owner(grouping->saved, i) != comm_rank(runtime->comm))
            continue;
        ok = consume(partitions_take(grouping->saved, i), (Feed){{.push = feed_saved}, part}, error) &&
             consume(partitions_take(grouping->raw, i), (Feed){{.push = feed_raw}, part}, error) &&
             finish_locally(part, sink, error);
        group_table_clear(part->table);
        partitions_destroy(g_steal_pointer(&part->saved));
        partitions_destroy(g_steal_pointer(&part->raw));
    }
    grouping_destroy(part);
    return ok;
}

static bool finish_locally(Grouping *grouping, Sink *sink, Error *error) {
    if (!grouping->saved)
        return emit(grouping, GROUPS_FINISHED, sink, error);
    return flush(grouping, error) && partitions_seal(grouping->saved, error) && partitions_seal(grouping->raw, error) &&
           finish_partitions(grouping, sink, error);
}

bool grouping_finish(Grouping *grouping, Sink *sink, Error *error) {
    Comm *comm = grouping->executor->runtime->comm;
    if (comm_size(comm) == 1)
        return finish_locally(grouping, sink, error);
    bool is_united = false;
    if (!comm_any(comm, !grouping->bitmap) &&
        !key_bitmap_unite(grouping->bitmap, grouping->executor->runtime, &is_united, error))
        return false;
    if (is_united)
        return emit(grouping, GROUPS_FINISHED, sink, error);
    return comm_agree(comm, flush(grouping, error), error) && partitions_exchange(grouping->saved, error) &&
           partitions_exchange(grouping->raw, error) && finish_partitions(grouping, sink, error);
}
