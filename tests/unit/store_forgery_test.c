/* Records and data files whose checksums match, but which skep would never have written. */
#include "unit.h"

#include "store/change.h"
#include "store/column_reader.h"
#include "store/file_image.h"

#include <unistd.h>

enum { ROWS = 4 };

static bool replays(const char *records) {
    g_autofree char *text = g_strdup(records);
    State *state = state_create(false);
    bool ok = change_replay(state, text, &(Error){0});
    state_destroy(state);
    return ok;
}

#define TABLE(partition_width, type) "table\t1\tstored\td\tt\t" partition_width "\t1\tc\t" type "\t\\N\t\\N\t0\t0\n"

static void impossible_tables_are_refused(void) {
    CU_ASSERT(replays(TABLE("0", "array\t1\t\tdecimal\t38\t2") TABLE("0", "int")));
    CU_ASSERT_FALSE(replays(TABLE("0", "array\t0")));
    CU_ASSERT_FALSE(replays(TABLE("0", "map\t1\t\tint")));
    CU_ASSERT_FALSE(replays(TABLE("0", "decimal\t38\t99")));
    CU_ASSERT_FALSE(replays(TABLE("1", "array\t1\t\tint")));
    CU_ASSERT_FALSE(replays(TABLE("1", "int") TABLE("1", "string")));
    CU_ASSERT_FALSE(replays(TABLE("0", "int") TABLE("1", "int")));
    g_autoptr(GString) deep = g_string_new("table\t1\tstored\td\tt\t0\t1");
    for (int level = 0; level < 200000; level++)
        g_string_append(deep, "\t\tarray\t1");
    CU_ASSERT_FALSE(replays(g_string_append_c(deep, '\n')->str));
}

static void change_nothing(UNUSED ArrayBuffer *arrays) {
}

static void raise_a_code(ArrayBuffer *arrays) {
    arrays[ROLE_CODES].elements[1] = 2;
}

static void raise_an_offset(ArrayBuffer *arrays) {
    arrays[ROLE_OFFSETS].elements[1] = 100;
}

static void widen_the_bytes(ArrayBuffer *arrays) {
    arrays[ROLE_BYTES].header.width = 2;
}

static void write_forged(Memory *memory, void (*forge)(ArrayBuffer *), DataFile *file) {
    Error error;
    Field field = {"s", type_of(TYPE_STRING)};
    Text texts[ROWS] = {text_of("a"), text_of("bc"), text_of("a"), text_of("bc")};
    ColumnBuffer column = column_buffer_start(memory, field.type, BATCH_ROWS);
    CU_ASSERT_FATAL(column_buffer_append(&column, &(Vector){field.type, .texts = texts}, ROWS, &error) &&
                    column_buffer_finish(&column, false, &error));
    forge(column.arrays);
    FileImage image = {.compression.memory = memory};
    CU_ASSERT_FATAL(
        file_image_build(&image, &(FileContents){file->path, ROWS, BATCH_ROWS, false, 1, &field, &column}, &error));
    CU_ASSERT_FATAL(g_file_set_contents(file->path, image.bytes, (gssize)image.size, NULL));
    file->size = image.size;
    file->seal = image.seal;
    file_image_release(&image);
    column_buffer_release(&column);
}

/* The message of the failure to read the forged column as `type`; empty if there is none. */
static const char *read_forged(void (*forge)(ArrayBuffer *), TypeId type, Error *error) {
    g_autofree char *folder = g_dir_make_tmp("skep-forgery-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "data.h5", NULL);
    Memory *memory = memory_create(16 << 20);
    DataFile file = {.path = path, .rows = ROWS};
    write_forged(memory, forge, &file);
    FileReader reader = {.compression.memory = memory};
    ColumnReader *column = column_reader_create(&reader, 0, type_of(type), RANGE_EMPTY);
    Arena arena = {.memory = memory};
    bool ok = file_reader_open(&reader, "", &file, error) &&
              column_reader_read(column, &(RowChoice){0, ROWS, NULL, ROWS}, &(Vector){0}, &arena, error);
    arena_release(&arena);
    column_reader_destroy(column);
    file_reader_release(&reader);
    memory_destroy(memory);
    CU_ASSERT(unlink(path) == 0 && rmdir(folder) == 0);
    return ok ? "" : error->message;
}

static void impossible_columns_are_refused(void) {
    Error error;
    CU_ASSERT_STRING_EQUAL(read_forged(change_nothing, TYPE_STRING, &error), "");
    CU_ASSERT(strstr(read_forged(change_nothing, TYPE_DOUBLE, &error), "does not have its table's type") != NULL);
    CU_ASSERT(strstr(read_forged(raise_a_code, TYPE_STRING, &error), "not in its dictionary") != NULL);
    CU_ASSERT(strstr(read_forged(raise_an_offset, TYPE_STRING, &error), "out of order") != NULL);
    CU_ASSERT(strstr(read_forged(widen_the_bytes, TYPE_STRING, &error), "index is malformed") != NULL);
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(impossible_tables_are_refused),
    UNIT_TEST(impossible_columns_are_refused),
    CU_TEST_INFO_NULL,
};
