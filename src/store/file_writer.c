#include "store/file_writer.h"

#include "store/change.h"
#include "store/collector.h"
#include "store/disk.h"
#include "store/file_image.h"
#include "store/partition_name.h"
#include "store/transaction_private.h"

/* A block of 32-bit values fits the cache several times over, and is worth a system call. */
enum { BLOCK_ROWS = 16384, TINY_BLOCK_ROWS = 8 };

/* A file is in memory twice while it is written, in buffers with room to spare. */
enum { FILES_PER_BUDGET = 16, TINY_FILE_BYTES = 256 };

struct FileWriter {
    Transaction *transaction;
    Catalog *catalog;
    const Table *table;
    Pool *pool;
    size_t width;
    size_t block_rows;
    size_t file_bytes;
    bool is_deflated;
    FileImage image;
    Range *ranges;
    uint64_t rows;
    uint64_t bytes;
    GPtrArray *unsynced; /* the whole paths of files and folders */
    GHashTable *noted;   /* the same, as a set of paths under the warehouse */
};

struct Draft {
    FileWriter *writer;
    const char *partition;
    size_t rows;
    size_t size;
    GArray *runs;
    ColumnBuffer columns[];
};

FileWriter *file_writer_create(Transaction *transaction, const Table *table, Error *error) {
    Catalog *catalog = transaction_catalog(transaction);
    const Runtime *runtime = catalog->runtime;
    bool is_deflated;
    if (!compression_choose(table->definition.properties, &is_deflated, error) ||
        !catalog_prepare_to_write(catalog, table->definition.is_temporary, error))
        return NULL;
    Pool *pool = pool_create();
    FileWriter *writer = pool_new(pool, FileWriter);
    *writer = (FileWriter){.transaction = transaction,
                           .catalog = catalog,
                           .table = table,
                           .pool = pool,
                           .width = table_stored_width(&table->definition),
                           .block_rows = tuning_pick(runtime->tuning, BLOCK_ROWS, TINY_BLOCK_ROWS),
                           .file_bytes = MIN(FILE_BYTES, memory_limit(runtime->memory) / FILES_PER_BUDGET),
                           .is_deflated = is_deflated,
                           .image.compression.memory = runtime->memory,
                           .unsynced = g_ptr_array_new(),
                           .noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    writer->ranges = pool_array(pool, Range, writer->width);
    for (size_t i = 0; i < writer->width; i++)
        writer->ranges[i] = RANGE_EMPTY;
    return writer;
}

void file_writer_destroy(FileWriter *writer) {
    if (!writer)
        return;
    file_image_release(&writer->image);
    g_ptr_array_unref(writer->unsynced);
    g_hash_table_unref(writer->noted);
    pool_destroy(writer->pool);
}

Draft *draft_create(FileWriter *writer, const char *partition) {
    Draft *draft = g_malloc(sizeof *draft + writer->width * sizeof *draft->columns);
    *draft = (Draft){.writer = writer, .partition = partition, .runs = g_array_new(false, false, sizeof(OriginRun))};
    for (size_t i = 0; i < writer->width; i++)
        draft->columns[i] = column_buffer_start(writer->catalog->runtime->memory,
                                                writer->table->definition.columns[i].type, writer->block_rows);
    return draft;
}

void draft_destroy(Draft *draft) {
    if (!draft)
        return;
    for (size_t i = 0; i < draft->writer->width; i++)
        column_buffer_release(&draft->columns[i]);
    g_array_unref(draft->runs);
    g_free(draft);
}

static void add_run(GArray *runs, uint64_t origin, size_t rows) {
    if (runs->len == 0 || g_array_index(runs, OriginRun, runs->len - 1).origin != origin)
        g_array_append_vals(runs, &(OriginRun){origin, 0}, 1);
    g_array_index(runs, OriginRun, runs->len - 1).rows += rows;
}

bool draft_append(Draft *draft, const Vector *columns, size_t rows, const int64_t *origins, uint64_t origin,
                  Error *error) {
    const FileWriter *writer = draft->writer;
    for (size_t first = 0, count; first < rows; first += count) {
        count = MIN(rows - first, writer->block_rows - (draft->rows + first) % writer->block_rows);
        for (size_t i = 0; i < writer->width; i++) {
            Vector slice = vector_slice(&columns[i], first);
            if (!column_buffer_append(&draft->columns[i], &slice, count, error))
                return false;
        }
    }
    draft->rows += rows;
    draft->size = 0;
    for (size_t i = 0; i < writer->width; i++)
        draft->size += column_buffer_size(&draft->columns[i]);
    for (size_t row = 0; origins && row < rows; row++)
        add_run(draft->runs, (uint64_t)origins[row], 1);
    if (!origins)
        add_run(draft->runs, origin, rows);
    return true;
}

size_t draft_rows(const Draft *draft) {
    return draft->rows;
}

size_t draft_size(const Draft *draft) {
    return draft->size;
}

/* Tiny files grow with what has been written, so that a large input does not make thousands of them. */
bool draft_is_full(const Draft *draft) {
    const FileWriter *writer = draft->writer;
    size_t tiny = MIN(TINY_FILE_BYTES + writer->bytes, writer->file_bytes);
    return draft->size >= tuning_pick(writer->catalog->runtime->tuning, writer->file_bytes, tiny);
}

static const Lease *lease_of(const FileWriter *writer) {
    const Catalog *catalog = writer->catalog;
    return writer->table->definition.is_temporary ? &catalog->session.lease : &catalog->statement.lease;
}

static const char *new_path(FileWriter *writer, const char *partition) {
    const TableDefinition *definition = &writer->table->definition;
    Catalog *catalog = writer->catalog;
    g_autofree char *name =
        collector_file_name(lease_of(writer), comm_rank(catalog->runtime->comm), catalog->file_count++);
    char *path = definition->is_temporary ? lease_relative_path(lease_of(writer), name)
                                          : g_build_filename(table_folder(writer->pool, definition),
                                                             path_shorten(writer->pool, partition), name, NULL);
    return pool_adopt(writer->pool, path, g_free);
}

static void note_unsynced(FileWriter *writer, const char *path) {
    if (g_hash_table_add(writer->noted, g_strdup(path)))
        g_ptr_array_add(writer->unsynced, (char *)pool_printf(writer->pool, "%s/%s", writer->catalog->folder, path));
}

/* A new file's name must reach the disk too, and so on up, until a folder that has a committed file. */
static void note_new_file(FileWriter *writer, const char *partition_name, const char *path) {
    const Partition *partition = table_partition(writer->table, partition_name);
    g_autofree char *known = partition && partition->file_count > 0
                                 ? g_path_get_dirname(partition->files[partition->file_count - 1]->path)
                                 : NULL;
    g_autofree char *level = g_strdup(path);
    for (char *end = level + strlen(level); end; end = strrchr(level, '/')) {
        *end = '\0';
        note_unsynced(writer, level);
        if (g_strcmp0(level, known) == 0)
            return;
    }
    note_unsynced(writer, ".");
}

static bool store_image(FileWriter *writer, const Draft *draft, const char *path, const char *whole, Error *error) {
    const FileImage *image = &writer->image;
    if (writer->table->definition.is_temporary) {
        if (!disk_write(whole, image->bytes, image->size, false, error))
            return false;
    } else {
        if (!disk_write_with_folders(whole, image->bytes, image->size, error))
            return false;
        note_new_file(writer, draft->partition, path);
    }
    transaction_own_file(writer->transaction, path);
    /* If the lease stands now, whoever revokes it will find the file. If not, this rank removes it. */
    return lease_renew(writer->catalog->folder, lease_of(writer), error);
}

static void clear_draft(Draft *draft) {
    for (size_t i = 0; i < draft->writer->width; i++)
        column_buffer_clear(&draft->columns[i]);
    draft->rows = draft->size = 0;
    g_array_set_size(draft->runs, 0);
}

bool draft_write(Draft *draft, const char *before, GString *records, Error *error) {
    FileWriter *writer = draft->writer;
    for (size_t i = 0; i < writer->width; i++) {
        if (!column_buffer_finish(&draft->columns[i], !writer->is_deflated, error))
            return false;
        writer->ranges[i] = range_union(writer->ranges[i], column_buffer_range(&draft->columns[i]));
    }
    const char *path = new_path(writer, draft->partition);
    g_autofree char *whole = g_strconcat(writer->catalog->folder, "/", path, NULL);
    FileContents contents = {.path = whole,
                             .rows = draft->rows,
                             .block_rows = writer->block_rows,
                             .is_deflated = writer->is_deflated,
                             .width = writer->width,
                             .fields = writer->table->definition.columns,
                             .columns = draft->columns};
    if (!file_image_build(&writer->image, &contents, error) || !store_image(writer, draft, path, whole, error))
        return false;
    DataFile file = {.path = path,
                     .rows = draft->rows,
                     .size = writer->image.size,
                     .seal = writer->image.seal,
                     .runs = (const OriginRun *)draft->runs->data};
    file.run_count = draft->runs->len == 1 && file.runs[0].origin == 0 ? 0 : draft->runs->len;
    change_add_file(records, writer->table->id, draft->partition, &file, before);
    writer->rows += draft->rows;
    writer->bytes += draft->size;
    clear_draft(draft);
    catalog_renew(writer->catalog);
    return true;
}

/* With the minimums complemented, one reduction serves both ends of the ranges. */
static void complement_minimums(FileWriter *writer) {
    for (size_t i = 0; i < writer->width; i++)
        writer->ranges[i].min = ~writer->ranges[i].min;
}

bool file_writer_finish(FileWriter *writer, const GString *records, bool overwrites, uint64_t *rows, Error *error) {
    Comm *comm = writer->catalog->runtime->comm;
    file_image_release(&writer->image);
    if (!comm_agree(comm, disk_sync_all((const char *const *)writer->unsynced->pdata, writer->unsynced->len, error),
                    error))
        return false;
    *rows = comm_sum(comm, writer->rows);
    complement_minimums(writer);
    comm_reduce(comm, REDUCE_MAX, (int64_t *)writer->ranges, 2 * writer->width);
    complement_minimums(writer);
    transaction_note_write(writer->transaction, writer->table, overwrites);
    GString *out = transaction_records(writer->transaction, writer->table);
    g_string_append_len(out, records->str, (gssize)records->len);
    if (*rows > 0)
        change_widen_ranges(out, writer->table->id, writer->ranges, writer->width);
    return true;
}
