#include "store/table_scan.h"

#include "column/text_set.h"
#include "store/catalog_private.h"
#include "store/column_reader.h"

typedef struct KeyBounds {
    size_t column;
    Decimal low;
    Decimal high;
} KeyBounds;

/* A batch's worth of one partition's value, which serves all the batches of that partition. */
typedef struct Constant {
    const Partition *partition;
    Vector vector;
    Arena arena;
    TextSet *dictionary;
    Range range; /* over all the scan's files */
} Constant;

typedef struct TableScan {
    Source source;
    Catalog *catalog;
    const Table *table;
    size_t stored_width;
    size_t partition_width;
    Pool *pool;
    Arena arena;
    const DataFile *const *files; /* the current one first */
    size_t bounds_count;
    KeyBounds *bounds;
    FileReader file;
    ColumnReader **readers;
    Constant *constants;
    uint64_t share;
    uint64_t left;  /* of the share, from this batch on */
    uint64_t first; /* this batch's place in its file */
    size_t rows;
} TableScan;

static bool open_file(TableScan *scan, Error *error) {
    return scan->file.path || file_reader_open(&scan->file, scan->catalog->folder, *scan->files, error);
}

static bool block_may_match(const TableScan *scan) {
    const FileHeader *header = scan->file.header;
    for (const KeyBounds *bounds = scan->bounds; bounds < scan->bounds + scan->bounds_count; bounds++) {
        if (bounds->column >= header->column_count)
            return false;
        const BlockSummary *summary = &scan->file.columns[bounds->column].summaries[scan->first / header->block_rows];
        if (summary->min > summary->max || summary->min > bounds->high || summary->max < bounds->low)
            return false;
    }
    return true;
}

static void advance(TableScan *scan, uint64_t rows) {
    scan->left -= rows;
    scan->first += rows;
    while (scan->left > 0 && scan->first >= (*scan->files)->rows) {
        scan->first -= (*scan->files++)->rows;
        file_reader_close(&scan->file);
        catalog_renew(scan->catalog);
    }
}

/* The rows from here to the end of the share, the file, or a stretch of `unit` rows, whichever is first. */
static uint64_t rows_until(const TableScan *scan, uint64_t unit) {
    return scan->left == 0 ? 0 : MIN(MIN(scan->left, (*scan->files)->rows - scan->first), unit - scan->first % unit);
}

static bool skip_blocks(TableScan *scan, Error *error) {
    while (scan->bounds_count > 0 && scan->left > 0) {
        if (!open_file(scan, error))
            return false;
        if (block_may_match(scan))
            break;
        advance(scan, rows_until(scan, scan->file.header->block_rows));
    }
    return true;
}

static bool scan_next(Source *source, size_t *rows, Error *error) {
    TableScan *scan = (TableScan *)source;
    arena_reset(&scan->arena);
    advance(scan, scan->rows);
    scan->rows = 0;
    if (!skip_blocks(scan, error))
        return false;
    *rows = scan->rows = rows_until(scan, tuning_batch_rows(scan->catalog->runtime->tuning));
    source->bytes_read = scan->file.bytes_read;
    source->fraction_done = scan->share > 0 ? 1 - (double)scan->left / (double)scan->share : 1;
    return true;
}

static bool fill_constant(TableScan *scan, size_t index, Error *error) {
    Constant *constant = &scan->constants[index];
    const Partition *partition = (*scan->files)->partition;
    const Type *type = table_partition_columns(&scan->table->definition)[index].type;
    Vector *vector = &constant->vector;
    arena_reset(&constant->arena);
    if (!vector_repeat(vector, type, partition->values[index], BATCH_ROWS, &constant->arena, error))
        return false;
    vector->range = constant->range;
    if (constant->dictionary) {
        uint32_t code;
        if (!text_set_add(constant->dictionary, vector, 1, &code, error))
            return false;
        for (size_t row = 0; row < BATCH_ROWS; row++)
            vector->codes[row] = code;
        vector->dictionary = text_set_dictionary(constant->dictionary);
    }
    constant->partition = partition;
    return true;
}

static bool read_stored(TableScan *scan, size_t column, const RowChoice *choice, Vector *out, Error *error) {
    const Type *type = scan->table->definition.columns[column].type;
    if (choice->count == 0)
        return vector_allocate(out, type, 0, &scan->arena, error);
    if (!scan->readers[column]) {
        const GArray *ranges = state_of(scan->table)->ranges;
        Range range = column < ranges->len ? g_array_index(ranges, Range, column) : RANGE_EMPTY;
        scan->readers[column] = column_reader_create(&scan->file, column, type, range);
    }
    return open_file(scan, error) && column_reader_read(scan->readers[column], choice, out, &scan->arena, error);
}

static bool scan_read(Source *source, size_t column, const uint32_t *selection, size_t count, Vector *out,
                      Error *error) {
    TableScan *scan = (TableScan *)source;
    size_t stored_width = scan->stored_width;
    if (column < stored_width)
        return read_stored(scan, column, &(RowChoice){scan->first, scan->rows, selection, count}, out, error);
    const Constant *constant = &scan->constants[column - stored_width];
    if (constant->partition != (*scan->files)->partition && !fill_constant(scan, column - stored_width, error))
        return false;
    *out = constant->vector;
    return true;
}

static void scan_destroy(Source *source) {
    TableScan *scan = (TableScan *)source;
    for (size_t i = 0; i < scan->stored_width; i++)
        column_reader_destroy(scan->readers[i]);
    for (size_t i = 0; i < scan->partition_width; i++) {
        arena_release(&scan->constants[i].arena);
        text_set_destroy(scan->constants[i].dictionary);
    }
    file_reader_release(&scan->file);
    arena_release(&scan->arena);
    pool_destroy(scan->pool);
}

static void prepare_constants(TableScan *scan, size_t file_count) {
    Memory *memory = scan->arena.memory;
    scan->constants = pool_array(scan->pool, Constant, scan->partition_width);
    for (size_t i = 0; i < scan->partition_width; i++) {
        Layout layout = type_layout(table_partition_columns(&scan->table->definition)[i].type);
        Constant *constant = &scan->constants[i];
        *constant = (Constant){.arena.memory = memory,
                               .dictionary = layout == LAYOUT_TEXT ? text_set_create(memory) : NULL,
                               .range = RANGE_EMPTY};
        for (size_t file = 0; layout == LAYOUT_INTEGER && file < file_count; file++) {
            Value value = scan->files[file]->partition->values[i];
            if (!value.is_null)
                constant->range = range_union(constant->range, (Range){value.integer, value.integer});
        }
    }
}

static void prepare_bounds(TableScan *scan, const TableScanRequest *request) {
    scan->bounds = pool_array(scan->pool, KeyBounds, request->bounds_count);
    for (size_t i = 0; i < request->bounds_count; i++) {
        const ColumnBounds *bounds = &request->bounds[i];
        const Type *type = scan->table->definition.columns[bounds->column].type;
        if (bounds->column < scan->stored_width && !type_is_nested(type))
            scan->bounds[scan->bounds_count++] =
                (KeyBounds){bounds->column, bounds->low.is_null ? SUMMARY_KEY_MIN : summary_key(type, bounds->low),
                            bounds->high.is_null ? SUMMARY_KEY_MAX : summary_key(type, bounds->high)};
    }
}

static uint64_t share_start(uint64_t rows, size_t rank, size_t ranks) {
    return rank * (rows / ranks) + MIN(rank, rows % ranks);
}

Source *table_scan_open(Catalog *catalog, const TableScanRequest *request) {
    const Runtime *runtime = catalog->runtime;
    Pool *pool = pool_create();
    TableScan *scan = pool_new(pool, TableScan);
    const DataFile **files = pool_array(pool, const DataFile *, request->file_count);
    uint64_t rows = 0;
    for (size_t i = 0; i < request->file_count; i++) {
        files[i] = request->files[i];
        rows += files[i]->rows;
    }
    size_t ranks = request->is_local ? 1 : comm_size(runtime->comm);
    size_t rank = request->is_local ? 0 : comm_rank(runtime->comm);
    *scan = (TableScan){.source = {.next = scan_next, .read = scan_read, .destroy = scan_destroy},
                        .catalog = catalog,
                        .table = request->table,
                        .stored_width = table_stored_width(&request->table->definition),
                        .partition_width = request->table->definition.partition_width,
                        .pool = pool,
                        .arena.memory = runtime->memory,
                        .files = files,
                        .file.compression.memory = runtime->memory,
                        .first = share_start(rows, rank, ranks)};
    scan->left = scan->share = share_start(rows, rank + 1, ranks) - scan->first;
    scan->readers = pool_array(pool, ColumnReader *, scan->stored_width);
    prepare_constants(scan, request->file_count);
    prepare_bounds(scan, request);
    return &scan->source;
}
