#include "store/rewrite.h"

#include "store/file_writer.h"
#include "store/table_scan.h"
#include "store/transaction_private.h"

/* Neighbouring files of one partition, which one rank rewrites. */
typedef struct Group {
    const DataFile *const *files;
    size_t count;
} Group;

typedef struct Rewrite {
    Transaction *transaction;
    const Table *table;
    FileWriter *writer;
    GHashTable *unwanted; /* a set of origins */
    GArray *groups;
    GString *records;
    Vector *columns;
    /* The group at hand, and the run of its next row. */
    Group group;
    Draft *draft;
    size_t file;
    size_t run;
    uint64_t run_position;
} Rewrite;

static uint64_t next_origin(Rewrite *rewrite) {
    const DataFile *file = rewrite->group.files[rewrite->file];
    OriginRun run = file->run_count > 0 ? file->runs[rewrite->run] : (OriginRun){0, file->rows};
    if (++rewrite->run_position == run.rows) {
        rewrite->run_position = 0;
        if (++rewrite->run >= file->run_count) {
            rewrite->run = 0;
            rewrite->file++;
        }
    }
    return run.origin;
}

static bool write_draft(Rewrite *rewrite, Error *error) {
    bool ok = draft_write(rewrite->draft, rewrite->group.files[0]->path, rewrite->records, error);
    g_clear_pointer(&rewrite->draft, draft_destroy);
    return ok;
}

static bool copy_batch(Rewrite *rewrite, Source *source, size_t rows, Error *error) {
    uint32_t selection[BATCH_ROWS];
    int64_t origins[BATCH_ROWS];
    size_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        selection[count] = row;
        origins[count] = (int64_t)next_origin(rewrite);
        bool follows_kept = count > 0 && origins[count] == origins[count - 1];
        count += follows_kept || !g_hash_table_contains(rewrite->unwanted, &origins[count]);
    }
    if (count == 0)
        return true;
    for (size_t i = 0; i < table_stored_width(&rewrite->table->definition); i++)
        if (!source->read(source, i, count < rows ? selection : NULL, count, &rewrite->columns[i], error))
            return false;
    if (!rewrite->draft)
        rewrite->draft = draft_create(rewrite->writer, rewrite->group.files[0]->partition->name);
    return draft_append(rewrite->draft, rewrite->columns, count, origins, 0, error) &&
           (!draft_is_full(rewrite->draft) || write_draft(rewrite, error));
}

static bool copy_group(Rewrite *rewrite, Group group, Error *error) {
    Catalog *catalog = transaction_catalog(rewrite->transaction);
    rewrite->group = group;
    rewrite->file = 0;
    Source *source = table_scan_open(
        catalog, &(TableScanRequest){
                     .table = rewrite->table, .file_count = group.count, .files = group.files, .is_local = true});
    size_t rows;
    bool ok;
    do
        ok = runtime_continues(catalog->runtime, error) && source->next(source, &rows, error) &&
             copy_batch(rewrite, source, rows, error);
    while (ok && rows > 0);
    source->destroy(source);
    return ok && (!rewrite->draft || write_draft(rewrite, error));
}

/* Collective. New files take the place of the first of their group, so they are recorded before the removals. */
static bool replace_groups(Rewrite *rewrite, Error *error) {
    Comm *comm = transaction_catalog(rewrite->transaction)->runtime->comm;
    const Group *groups = (const Group *)rewrite->groups->data;
    bool ok = true;
    for (size_t i = comm_rank(comm); ok && i < rewrite->groups->len; i += comm_size(comm))
        ok = copy_group(rewrite, groups[i], error);
    if (!comm_agree(comm, ok, error))
        return false;
    g_autoptr(GPtrArray) all = comm_gather(comm, rewrite->records->str, rewrite->records->len);
    g_string_truncate(rewrite->records, 0);
    for (size_t rank = 0; rank < all->len; rank++)
        g_string_append_len(rewrite->records, g_bytes_get_data(all->pdata[rank], NULL),
                            (gssize)g_bytes_get_size(all->pdata[rank]));
    uint64_t rows;
    if (!file_writer_finish(rewrite->writer, rewrite->records, false, &rows, error))
        return false;
    for (size_t i = 0; i < rewrite->groups->len; i++)
        for (size_t j = 0; j < groups[i].count; j++)
            transaction_remove_file(rewrite->transaction, rewrite->table, groups[i].files[j]);
    return true;
}

static Rewrite rewrite_start(Transaction *transaction, const Table *table) {
    return (Rewrite){.transaction = transaction,
                     .table = table,
                     .unwanted = g_hash_table_new(g_int64_hash, g_int64_equal),
                     .groups = g_array_new(false, false, sizeof(Group)),
                     .records = g_string_new(NULL),
                     .columns = g_new(Vector, table->definition.width)};
}

/* Collective. Does the work, if there is any, and frees the rewrite. */
static bool rewrite_finish(Rewrite *rewrite, Error *error) {
    bool ok = rewrite->groups->len == 0 ||
              ((rewrite->writer = file_writer_create(rewrite->transaction, rewrite->table, error)) &&
               replace_groups(rewrite, error));
    draft_destroy(rewrite->draft);
    file_writer_destroy(rewrite->writer);
    g_hash_table_unref(rewrite->unwanted);
    g_array_unref(rewrite->groups);
    g_string_free(rewrite->records, true);
    g_free(rewrite->columns);
    return ok;
}

static void group_small_files(Rewrite *rewrite, const Partition *partition) {
    uint64_t small = FILE_BYTES / 8;
    for (size_t first = 0; first < partition->file_count;) {
        Group group = {partition->files + first, 0};
        uint64_t size = 0;
        while (first + group.count < partition->file_count && size < small && group.files[group.count]->size < small)
            size += group.files[group.count++]->size;
        if (group.count > 1)
            g_array_append_val(rewrite->groups, group);
        first += MAX(group.count, 1);
    }
}

bool table_concatenate(Transaction *transaction, const Table *table, const Partition *const *partitions, size_t count,
                       Error *error) {
    Rewrite rewrite = rewrite_start(transaction, table);
    for (size_t i = 0; i < count; i++)
        group_small_files(&rewrite, partitions[i]);
    return rewrite_finish(&rewrite, error);
}

static void remove_from_file(Rewrite *rewrite, const DataFile *const *place) {
    const DataFile *file = *place;
    uint64_t unwanted_rows = 0;
    for (size_t i = 0; i < file->run_count; i++)
        unwanted_rows += g_hash_table_contains(rewrite->unwanted, &file->runs[i].origin) ? file->runs[i].rows : 0;
    if (unwanted_rows == file->rows)
        transaction_remove_file(rewrite->transaction, rewrite->table, file);
    else if (unwanted_rows > 0)
        g_array_append_vals(rewrite->groups, &(Group){place, 1}, 1);
}

bool table_remove_loaded_rows(Transaction *transaction, const Table *table, const uint64_t *ids, size_t count,
                              Error *error) {
    Rewrite rewrite = rewrite_start(transaction, table);
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(rewrite.unwanted, (void *)&ids[i]);
    for (size_t i = 0; i < table->partition_count; i++)
        for (size_t j = 0; j < table->partitions[i]->file_count; j++)
            remove_from_file(&rewrite, &table->partitions[i]->files[j]);
    return rewrite_finish(&rewrite, error);
}
