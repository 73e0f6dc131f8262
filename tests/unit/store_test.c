/* The store below SQL: round trips of random columns, damage at every byte, and races between two jobs. */
#include "unit.h"

#include "base/hash.h"
#include "store/bit_packing.h"
#include "store/partition_name.h"
#include "store/rewrite.h"
#include "store/table_scan.h"
#include "store/table_writer.h"

#include <ftw.h>
#include <stdio.h>

#define MUST(call)                                                                                                     \
    do {                                                                                                               \
        bool succeeded = (call);                                                                                       \
        if (!succeeded)                                                                                                \
            fprintf(stderr, "%s\n", job->error.message);                                                               \
        CU_ASSERT_FATAL(succeeded);                                                                                    \
    } while (0)

typedef struct Job {
    Comm *comm;
    Runtime *runtime;
    Catalog *catalog;
    Pool *pool;
    Error error;
} Job;

static Job *job_start(const char *folder, bool tiny) {
    Job *job = g_new0(Job, 1);
    job->comm = comm_alone();
    job->runtime = runtime_create(job->comm, 256 << 20, folder);
    job->runtime->tuning.tiny = tiny;
    job->catalog = catalog_open(job->runtime, folder);
    job->pool = pool_create();
    MUST(catalog_refresh(job->catalog, &job->error));
    return job;
}

static void job_end(Job *job) {
    catalog_close(job->catalog);
    CU_ASSERT_EQUAL(memory_used(job->runtime->memory), 0);
    runtime_destroy(job->runtime);
    comm_destroy(job->comm);
    pool_destroy(job->pool);
    g_free(job);
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind, UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_folder(char **folder) {
    nftw(*folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(*folder);
}

#define SCRATCH __attribute__((cleanup(remove_folder)))

static char *make_folder(void) {
    return g_dir_make_tmp("skep-XXXXXX", NULL);
}

static Transaction *begin(Job *job) {
    return transaction_begin(job->catalog, (Provenance){0});
}

static bool commit(Job *job, Transaction *transaction) {
    bool ok = transaction_commit(transaction, &job->error);
    transaction_destroy(transaction);
    catalog_release(job->catalog);
    MUST(catalog_refresh(job->catalog, &(Error){0}));
    return ok;
}

static const Table *table_of(const Job *job) {
    return catalog_table(job->catalog, DEFAULT_DATABASE, "t");
}

static Transaction *creating(Job *job, const Field *columns, size_t width, const char *compression) {
    Transaction *transaction = begin(job);
    TableDefinition definition = {.database = DEFAULT_DATABASE,
                                  .name = "t",
                                  .width = width,
                                  .columns = columns,
                                  .properties = {1, &(Property){"compression", compression}}};
    MUST(transaction_create_table(transaction, &definition, &job->error));
    return transaction;
}

/* Each column has its own habits, which change on the way so that widths grow and dictionaries are given up. */
static Value value_at(const Field *column, size_t index, uint64_t row, char *bytes) {
    uint64_t chance = hash_word(row * 64 + index);
    if (index % 2 == 1 && row / 5000 % 3 != 1 && chance % 7 == 0)
        return VALUE_NULL;
    int64_t integer = (int64_t)hash_word(chance) >> (63 - MIN(row / 1500, 63) * (index % 4) / 3);
    switch (type_layout(column->type)) {
    case LAYOUT_INTEGER:
        return (Value){.integer = index == 0 ? (int64_t)row : integer};
    case LAYOUT_REAL:
        return (Value){.real = column->type->id == TYPE_FLOAT ? (float)integer / 8 : (double)integer / 3};
    case LAYOUT_DECIMAL:
        return (Value){.decimal = (Decimal)integer * (index % 2 ? integer / 3 : 1)};
    case LAYOUT_TEXT:
        break;
    }
    int length = chance % 11 == 0 ? 0 : snprintf(bytes, 32, "%" G_GINT64_FORMAT, integer);
    return (Value){.text = {bytes, (size_t)length}};
}

static void write_rows(Job *job, Transaction *transaction, uint64_t first, uint64_t end, uint64_t origin,
                       bool overwrite) {
    const TableDefinition *definition = &table_of(job)->definition;
    TableWriter *writer =
        table_writer_create(transaction, &(WriteRequest){.table = table_of(job), .overwrite = overwrite}, &job->error);
    MUST(writer);
    table_writer_set_origin(writer, origin);
    Arena arena = {.memory = job->runtime->memory};
    Vector *columns = pool_array(job->pool, Vector, definition->width);
    for (uint64_t at = first, rows; at < end; at += rows, arena_reset(&arena)) {
        rows = MIN(end - at, 1 + hash_word(at) % BATCH_ROWS);
        for (size_t i = 0; i < definition->width; i++) {
            MUST(vector_allocate_nullable(&columns[i], definition->columns[i].type, rows, &arena, &job->error));
            char *bytes = arena_bytes(&arena, rows * 32, &job->error);
            for (size_t row = 0; row < rows; row++)
                vector_set(&columns[i], row, value_at(&definition->columns[i], i, at + row, bytes + row * 32));
        }
        Sink *sink = table_writer_sink(writer);
        MUST(sink->push(sink, &(Batch){rows, definition->width, columns}, &job->error));
    }
    uint64_t written;
    MUST(table_writer_finish(writer, &written, &job->error));
    CU_ASSERT_EQUAL(written, end - first);
    table_writer_destroy(writer);
    arena_release(&arena);
}

static Transaction *inserting(Job *job, uint64_t first, uint64_t end, bool overwrite) {
    Transaction *transaction = begin(job);
    write_rows(job, transaction, first, end, 0, overwrite);
    return transaction;
}

static bool is_as_written(const Field *column, size_t index, uint64_t row, const Vector *vector, size_t at) {
    char bytes[32];
    Value value = vector_get(vector, at);
    bool is_in_range = !vector->has_range || value.is_null ||
                       (value.integer >= vector->range.min && value.integer <= vector->range.max);
    return is_in_range && value_compare(column->type, value, value_at(column, index, row, bytes)) == 0;
}

/* Checks each row against its first column, under random selections. Gives those, or NULL after an error. */
static GArray *scan(Job *job, const ColumnBounds *bounds) {
    const Table *table = table_of(job);
    const Partition *all = table->partitions[0];
    Source *source = table_scan_open(
        job->catalog, &(TableScanRequest){table, all->file_count, all->files, bounds != NULL, bounds, false});
    GArray *numbers = g_array_new(false, false, sizeof(int64_t));
    size_t rows;
    size_t wrong = 0;
    bool ok;
    Vector first;
    while ((ok = source->next(source, &rows, &job->error)) && rows > 0 &&
           (ok = source->read(source, 0, NULL, rows, &first, &job->error))) {
        g_array_append_vals(numbers, first.integers, (unsigned)rows);
        for (size_t i = 1; ok && i < table->definition.width; i++) {
            uint32_t selection[BATCH_ROWS];
            size_t count = 0;
            uint64_t stride = 1 + (numbers->len > rows) * (hash_word(numbers->len + i) % 3) * 40;
            for (uint32_t row = 0; row < rows; row++)
                if (hash_word(numbers->len + row) % stride == 0)
                    selection[count++] = row;
            Vector vector;
            ok = source->read(source, i, stride > 1 ? selection : NULL, count, &vector, &job->error);
            for (size_t at = 0; ok && at < count; at++)
                wrong += !is_as_written(&table->definition.columns[i], i, (uint64_t)first.integers[selection[at]],
                                        &vector, at);
        }
        if (!ok)
            break;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    source->destroy(source);
    if (!ok)
        g_clear_pointer(&numbers, g_array_unref);
    return numbers;
}

/* `ranges` are pairs of a first row and an end. */
static void expect_rows(Job *job, const int64_t *ranges, size_t count) {
    g_autoptr(GArray) numbers = scan(job, NULL);
    MUST(numbers);
    g_autoptr(GArray) expected = g_array_new(false, false, sizeof(int64_t));
    for (size_t i = 0; i < count; i += 2)
        for (int64_t row = ranges[i]; row < ranges[i + 1]; row++)
            g_array_append_val(expected, row);
    CU_ASSERT_EQUAL(table_of(job)->rows, expected->len);
    CU_ASSERT(numbers->len == expected->len && memcmp(numbers->data, expected->data, expected->len * 8) == 0);
}

#define EXPECT_ROWS(job, ...) expect_rows(job, (int64_t[]){__VA_ARGS__}, sizeof(int64_t[]){__VA_ARGS__} / 8)

static void create_wide(Job *job, const char *compression) {
    const Type *bigint = type_of(TYPE_BIGINT);
    const Type *string = type_of(TYPE_STRING);
    const Type *decimal = type_decimal(job->pool, 38, 2);
    const Type *types[] = {bigint,
                           bigint,
                           bigint,
                           bigint,
                           string,
                           string,
                           string,
                           string,
                           decimal,
                           decimal,
                           type_of(TYPE_FLOAT),
                           type_of(TYPE_DOUBLE)};
    Field columns[G_N_ELEMENTS(types)];
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        columns[i] = (Field){pool_printf(job->pool, "c/%zu.", i), types[i]};
    MUST(commit(job, creating(job, columns, G_N_ELEMENTS(columns), compression)));
}

static Transaction *creating_narrow(Job *job) {
    return creating(job, (Field[]){{"n", type_of(TYPE_BIGINT)}, {"s", type_of(TYPE_STRING)}}, 2, "none");
}

static void columns_read_back(void) {
    for (int variant = 0; variant < 4; variant++) {
        SCRATCH char *folder = make_folder();
        bool tiny = variant % 2;
        Job *job = job_start(folder, tiny);
        create_wide(job, variant / 2 ? "zlib" : "none");
        int64_t first = tiny ? 90000 : 0;
        MUST(commit(job, inserting(job, (uint64_t)first, 91001, false)));
        MUST(commit(job, inserting(job, 91001, tiny ? 91100 : 150000, false)));
        job_end(job);
        job = job_start(folder, !tiny);
        EXPECT_ROWS(job, first, tiny ? 91100 : 150000);
        job_end(job);
    }
}

static void bounds_skip_blocks(void) {
    SCRATCH char *folder = make_folder();
    Job *job = job_start(folder, false);
    MUST(commit(job, creating_narrow(job)));
    MUST(commit(job, inserting(job, 0, 100000, false)));
    g_autoptr(GArray) numbers = scan(job, &(ColumnBounds){0, {.integer = 32767}, {.integer = 32768}});
    CU_ASSERT(numbers->len == 32768 && g_array_index(numbers, int64_t, 0) == 16384);
    g_autoptr(GArray) none = scan(job, &(ColumnBounds){1, {.text = {"a", 1}}, VALUE_NULL});
    CU_ASSERT_EQUAL(none->len, 0);
    job_end(job);
}

static void flip(FILE *file, long offset) {
    fseek(file, offset, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, offset, SEEK_SET);
    fputc(byte ^ 1 << offset % 8, file);
    fflush(file);
}

static void a_flip_in_any_byte_is_reported(void) {
    static const struct {
        const char *compression;
        bool tiny;
        int64_t rows;
    } LAYOUTS[] = {{"none", false, 20}, {"zlib", false, 20}, {NULL, true, 33}};
    for (size_t i = 0; i < G_N_ELEMENTS(LAYOUTS); i++) {
        SCRATCH char *folder = make_folder();
        Job *job = job_start(folder, LAYOUTS[i].tiny);
        /* The last is small enough for one tiny file, and long enough to have its bits packed. */
        if (LAYOUTS[i].compression)
            create_wide(job, LAYOUTS[i].compression);
        else
            MUST(commit(job, creating(job, &(Field){"n", type_of(TYPE_BIGINT)}, 1, "none")));
        MUST(commit(job, inserting(job, 90000, (uint64_t)(90000 + LAYOUTS[i].rows), false)));
        const DataFile *data = table_of(job)->partitions[0]->files[0];
        FILE *file = fopen(pool_printf(job->pool, "%s/%s", folder, data->path), "r+");
        size_t unnoticed = 0;
        for (long offset = 0; offset < (long)data->size; offset++) {
            flip(file, offset);
            g_autoptr(GArray) numbers = scan(job, NULL);
            unnoticed += numbers || !strstr(job->error.message, data->path);
            flip(file, offset);
        }
        fclose(file);
        CU_ASSERT_EQUAL(unnoticed, 0);
        EXPECT_ROWS(job, 90000, 90000 + LAYOUTS[i].rows);
        job_end(job);
    }
}

static void expect_conflict(Job *job, Transaction *transaction) {
    CU_ASSERT(!commit(job, transaction) && job->error.kind == ERROR_CONFLICT);
}

static void races_follow_the_rules(void) {
    SCRATCH char *folder = make_folder();
    Job *job = job_start(folder, false);
    Job *other = job_start(folder, false);
    Transaction *late = creating_narrow(job);
    MUST(commit(other, creating_narrow(other)));
    expect_conflict(job, late);

    late = inserting(job, 10, 20, false);
    transaction_note_read(late, table_of(job));
    MUST(commit(other, inserting(other, 0, 10, false)));
    MUST(commit(job, late));
    EXPECT_ROWS(job, 0, 20);

    late = inserting(job, 50, 60, true);
    transaction_note_read(late, table_of(job));
    MUST(commit(other, inserting(other, 20, 30, false)));
    expect_conflict(job, late);
    EXPECT_ROWS(job, 0, 30);

    late = begin(job);
    MUST(table_concatenate(late, table_of(job), table_of(job)->partitions, 1, &job->error));
    MUST(commit(other, inserting(other, 70, 80, true)));
    expect_conflict(job, late);

    late = begin(job);
    Transaction *early = begin(other);
    transaction_put_loaded(late, table_of(job), &(LoadedFile){.path = "a"});
    transaction_put_loaded(early, table_of(other), &(LoadedFile){.path = "a"});
    MUST(commit(other, early));
    expect_conflict(job, late);
    EXPECT_ROWS(job, 70, 80);

    late = inserting(job, 0, 10, false);
    early = begin(other);
    transaction_drop_table(early, table_of(other));
    MUST(commit(other, early));
    expect_conflict(job, late);
    job_end(job);
    job_end(other);
    g_autofree char *files = g_build_filename(folder, "default.db", NULL);
    CU_ASSERT(!g_file_test(files, G_FILE_TEST_EXISTS));
}

static void a_snapshot_keeps_its_files(void) {
    SCRATCH char *folder = make_folder();
    Job *job = job_start(folder, false);
    MUST(commit(job, creating_narrow(job)));
    MUST(commit(job, inserting(job, 0, 10, false)));
    const char *path = pool_printf(job->pool, "%s/%s", folder, table_of(job)->partitions[0]->files[0]->path);
    Job *reader = job_start(folder, false);
    MUST(commit(job, inserting(job, 10, 20, true)));
    EXPECT_ROWS(reader, 0, 10);
    job_end(reader);
    MUST(commit(job, begin(job)));
    CU_ASSERT(!g_file_test(path, G_FILE_TEST_EXISTS));
    job_end(job);
}

static void origins_survive_merging(void) {
    SCRATCH char *folder = make_folder();
    Job *job = job_start(folder, true);
    MUST(commit(job, creating_narrow(job)));
    uint64_t ids[6];
    for (uint64_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        Transaction *transaction = begin(job);
        ids[i] = i == 2 ? 0 : transaction_put_loaded(transaction, table_of(job), &(LoadedFile){.path = "a\tb\\N"});
        write_rows(job, transaction, i * 100, i * 100 + 100, ids[i], false);
        MUST(commit(job, transaction));
    }
    job_end(job);
    job = job_start(folder, false);
    Transaction *transaction = begin(job);
    MUST(table_concatenate(transaction, table_of(job), table_of(job)->partitions, 1, &job->error));
    MUST(commit(job, transaction));
    CU_ASSERT_EQUAL(table_of(job)->partitions[0]->file_count, 1);
    EXPECT_ROWS(job, 0, 600);
    transaction = begin(job);
    MUST(table_remove_loaded_rows(transaction, table_of(job), (uint64_t[]){ids[1], ids[5]}, 2, &job->error));
    MUST(commit(job, transaction));
    EXPECT_ROWS(job, 0, 100, 200, 500);
    const LoadedFile *const *loaded = table_of(job)->loaded;
    CU_ASSERT(loaded[0]->live_rows == 100 && loaded[1]->live_rows == 0 && strcmp(loaded[0]->path, "a\tb\\N") == 0);
    job_end(job);
}

static void packed_bits_read_back(void) {
    enum { COUNT = 45 };
    char packed[COUNT * 8 + 8];
    bits_pack((int64_t[]){5, 1, 7}, 3, 3, packed);
    CU_ASSERT(memcmp(packed, "\xa7\x80", 2) == 0);
    for (size_t bits = 1; bits <= PACKED_MAX_BITS; bits++) {
        int64_t integers[COUNT];
        int64_t read[COUNT];
        for (size_t i = 0; i < COUNT; i++)
            integers[i] = (int64_t)(hash_word(bits * COUNT + i) >> (64 - bits));
        bits_pack(integers, COUNT, bits, packed);
        for (size_t first = 0; first < PACKED_GROUP; first++) {
            bits_unpack(packed, bits, first, NULL, COUNT - first, read);
            CU_ASSERT(memcmp(read, integers + first, (COUNT - first) * sizeof *read) == 0);
            bits_unpack(packed, bits, first, (uint32_t[]){2, 31}, 2, read);
            CU_ASSERT(read[0] == integers[first + 2] && read[1] == integers[first + 31]);
        }
    }
}

static void partition_names_read_back(void) {
    static const char *const NAMES[][2] = {
        {"a/../b c", "k=a%2F..%2Fb c"},         {"", "k="},
        {"北京=%41", "k=北京%3D%2541"},         {"__HIVE_DEFAULT_PARTITION__", "k=%5F_HIVE_DEFAULT_PARTITION__"},
        {NULL, "k=__HIVE_DEFAULT_PARTITION__"},
    };
    Pool *pool = pool_create();
    Field column = {"k", type_of(TYPE_STRING)};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        Value value = NAMES[i][0] ? (Value){.text = text_of(NAMES[i][0])} : VALUE_NULL;
        Value read;
        CU_ASSERT_STRING_EQUAL(partition_name(pool, &column, &value, 1), NAMES[i][1]);
        CU_ASSERT(partition_name_parse(pool, &column, text_of(NAMES[i][1]), &read) &&
                  value_compare(column.type, value, read) == 0);
    }
    CU_ASSERT_STRING_EQUAL(path_escape(pool, ".."), "%2E%2E");
    pool_destroy(pool);
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(packed_bits_read_back),
    UNIT_TEST(columns_read_back),
    UNIT_TEST(bounds_skip_blocks),
    UNIT_TEST(a_flip_in_any_byte_is_reported),
    UNIT_TEST(races_follow_the_rules),
    UNIT_TEST(a_snapshot_keeps_its_files),
    UNIT_TEST(origins_survive_merging),
    UNIT_TEST(partition_names_read_back),
    CU_TEST_INFO_NULL,
};
