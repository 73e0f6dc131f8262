#include "partition/partitions.h"

#include "base/hash.h"
#include "partition/spool_pages.h"

/* One batch would give each partition only a few rows. So rows are staged until there are enough for a useful chunk
 * each, and then ordered by partition all at once. */
enum { STAGED_ROWS = 48 << 10, STAGED_BYTES = 4 << 20, FAN_OUT = 256, PARTITIONS_PER_RANK = 4 };

struct Partitions {
    Runtime *runtime;
    const Type *const *types;
    size_t width;
    size_t count;
    Spool **spools;
    RowSet *staged;
    uint32_t *targets;
    uint32_t *order;
    uint32_t *ends;
    Arena arena;
};

Partitions *partitions_create(Runtime *runtime, const Type *const *types, size_t width, size_t count) {
    Partitions *partitions = g_new(Partitions, 1);
    *partitions = (Partitions){runtime, types, width, count, g_new0(Spool *, count), .arena.memory = runtime->memory};
    return partitions;
}

static void release_staging(Partitions *partitions) {
    row_set_destroy(g_steal_pointer(&partitions->staged));
    memory_free(g_steal_pointer(&partitions->targets));
    memory_free(g_steal_pointer(&partitions->order));
    memory_free(g_steal_pointer(&partitions->ends));
    arena_release(&partitions->arena);
}

void partitions_destroy(Partitions *partitions) {
    if (!partitions)
        return;
    release_staging(partitions);
    for (size_t i = 0; i < partitions->count; i++)
        spool_destroy(partitions->spools[i]);
    g_free(partitions->spools);
    g_free(partitions);
}

size_t partitions_fan_out(const Runtime *runtime, unsigned level) {
    size_t ranks = level == 0 ? comm_size(runtime->comm) : 1;
    return tuning_pick(runtime->tuning, MAX(FAN_OUT / ranks, PARTITIONS_PER_RANK), 2) * ranks;
}

size_t partitions_count(const Partitions *partitions) {
    return partitions->count;
}

size_t partitions_owner(const Partitions *partitions, size_t partition) {
    return partition * comm_size(partitions->runtime->comm) / partitions->count;
}

Spool *partitions_take(Partitions *partitions, size_t partition) {
    return g_steal_pointer(&partitions->spools[partition]);
}

static Spool *spool_of(Partitions *partitions, size_t partition) {
    if (!partitions->spools[partition])
        partitions->spools[partition] = spool_create(partitions->runtime, partitions->types, partitions->width);
    return partitions->spools[partition];
}

static void order_by_target(const uint32_t *restrict targets, size_t rows, size_t count, uint32_t *restrict ends,
                            uint32_t *restrict order) {
    memset(ends, 0, (count + 1) * sizeof *ends);
    for (size_t row = 0; row < rows; row++)
        ends[targets[row] + 1]++;
    for (size_t i = 1; i < count; i++)
        ends[i] += ends[i - 1];
    for (size_t row = 0; row < rows; row++)
        order[ends[targets[row]]++] = (uint32_t)row;
}

static bool distribute(Partitions *partitions, Error *error) {
    const Batch *staged = row_set_rows(partitions->staged);
    Memory *memory = partitions->runtime->memory;
    if (!memory_reserve(memory, &partitions->order, staged->rows * sizeof(uint32_t), error) ||
        !memory_reserve(memory, &partitions->ends, (partitions->count + 1) * sizeof(uint32_t), error))
        return false;
    order_by_target(partitions->targets, staged->rows, partitions->count, partitions->ends, partitions->order);
    /* A whole column at a time, since one fits the cache and all together do not. */
    arena_reset(&partitions->arena);
    Batch ordered;
    if (!batch_gather(staged, partitions->order, staged->rows, &ordered, &partitions->arena, error))
        return false;
    Vector *columns = arena_allocate(&partitions->arena, ordered.width * sizeof *columns, error);
    if (!columns)
        return false;
    for (size_t partition = 0, done = 0; done < ordered.rows; partition++) {
        for (size_t rows; done < partitions->ends[partition]; done += rows) {
            rows = MIN(partitions->ends[partition] - done, BATCH_ROWS);
            for (size_t i = 0; i < ordered.width; i++)
                columns[i] = vector_slice(&ordered.columns[i], done);
            if (!spool_append(spool_of(partitions, partition), &(Batch){rows, ordered.width, columns}, error))
                return false;
        }
    }
    row_set_clear(partitions->staged);
    return true;
}

bool partitions_append(Partitions *partitions, const Batch *batch, const uint32_t *targets, Error *error) {
    Runtime *runtime = partitions->runtime;
    if (batch->rows == 0)
        return true;
    if (batch->rows >= BATCH_ROWS / 8 && !partitions->staged &&
        memcmp(targets, targets + 1, (batch->rows - 1) * sizeof *targets) == 0)
        return spool_append(spool_of(partitions, targets[0]), batch, error);
    if (!partitions->staged)
        partitions->staged = row_set_create(runtime->memory, partitions->types, partitions->width);
    size_t held = row_set_rows(partitions->staged)->rows;
    if (!memory_reserve(runtime->memory, &partitions->targets, (held + batch->rows) * sizeof *targets, error) ||
        !row_set_append(partitions->staged, batch, error))
        return false;
    memcpy(partitions->targets + held, targets, batch->rows * sizeof *targets);
    bool has_room = held + batch->rows < tuning_pick(runtime->tuning, MAX(STAGED_ROWS, 64 * partitions->count), 7) &&
                    row_set_size(partitions->staged) <
                        MIN(MAX(STAGED_BYTES, partitions->count << 12), memory_limit(runtime->memory) / 64);
    return has_room || distribute(partitions, error);
}

VECTORIZED static void choose_targets(const uint64_t *hashes, size_t rows, unsigned level, uint32_t count,
                                      uint32_t *targets) {
    for (size_t row = 0; row < rows; row++)
        targets[row] = (uint32_t)(((level == 0 ? hashes[row] : hash_word(hashes[row] + level)) >> 32) * count >> 32);
}

bool partitions_append_by_key(Partitions *partitions, const Batch *batch, size_t key_count, unsigned level,
                              Error *error) {
    uint64_t hashes[BATCH_ROWS];
    uint32_t targets[BATCH_ROWS];
    vectors_hash(batch->columns, key_count, batch->rows, hashes);
    choose_targets(hashes, batch->rows, level, (uint32_t)partitions->count, targets);
    return partitions_append(partitions, batch, targets, error);
}

bool partitions_seal(Partitions *partitions, Error *error) {
    bool ok = !partitions->staged || distribute(partitions, error);
    release_staging(partitions);
    return ok;
}

static void deliver(void *partitions, Parcel parcel) {
    spool_adopt(spool_of(partitions, parcel.label), parcel.page);
}

bool partitions_exchange(Partitions *partitions, Error *error) {
    Comm *comm = partitions->runtime->comm;
    bool ok = partitions_seal(partitions, error);
    g_autoptr(GPtrArray) outboxes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t rank = 0; rank < comm_size(comm); rank++)
        g_ptr_array_add(outboxes, g_array_new(false, false, sizeof(Parcel)));
    for (size_t i = 0; i < partitions->count; i++) {
        size_t owner = partitions_owner(partitions, i);
        if (partitions->spools[i] && owner != comm_rank(comm)) {
            spool_post(partitions->spools[i], i, outboxes->pdata[owner]);
            spool_destroy(partitions_take(partitions, i));
        }
    }
    ok = exchange_run(partitions->runtime, &(Exchange){(GArray **)outboxes->pdata, false, deliver, partitions}, ok,
                      error);
    for (size_t i = 0; i < partitions->count; i++)
        if (partitions->spools[i])
            spool_order_pages(partitions->spools[i]);
    return ok;
}
