/* Reads each column of a data file in each layout. The input is the file's row count, its index's offset and size, as
 * 64-bit words, and then the file. In a fuzzing build every checksum matches. */
#include "fuzzer.h"

#include "store/column_reader.h"

enum { MOST_BATCHES = 8, BATCH_STEP = 11 };

static bool read_batch(ColumnReader *reader, const RowChoice *choice, Arena *arena) {
    Vector vector;
    if (!column_reader_read(reader, choice, &vector, arena, &(Error){0}))
        return false;
    for (size_t row = 0; row < choice->count; row++) {
        g_assert(!vector.dictionary || vector.codes[row] < vector.dictionary->count);
        fuzzer_print(vector.type, vector_get(&vector, row));
    }
    return true;
}

static void read_column(FileReader *file, size_t column, const Type *type) {
    ColumnReader *reader = column_reader_create(file, column, type, RANGE_EMPTY);
    Arena arena = {.memory = file->compression.memory};
    uint64_t end = MIN(file->header->rows, MOST_BATCHES * BATCH_STEP);
    bool ok = true;
    for (uint64_t first = 0; ok && first < end; first += BATCH_STEP) {
        size_t rows = MIN(end - first, BATCH_STEP);
        ok = read_batch(reader, &(RowChoice){first, rows, NULL, rows}, &arena) &&
             read_batch(reader, &(RowChoice){first, rows, &(uint32_t){(uint32_t)rows - 1}, 1}, &arena);
    }
    arena_release(&arena);
    column_reader_destroy(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t words[3];
    if (size < sizeof words)
        return 0;
    memcpy(words, data, sizeof words);
    DataFile file = {
        .path = "input.h5", .rows = words[0], .size = size - sizeof words, .seal = {words[1], words[2], 0}};
    fuzzer_write(file.path, (Text){(const char *)data + sizeof words, file.size});
    const Type decimal = {TYPE_DECIMAL, .precision = DECIMAL_MAX_PRECISION};
    const Type *types[] = {type_of(TYPE_BIGINT), type_of(TYPE_DOUBLE), &decimal, type_of(TYPE_BINARY)};
    Memory *memory = memory_create(FUZZER_MEMORY);
    FileReader reader = {.compression.memory = memory};
    if (file_reader_open(&reader, ".", &file, &(Error){0}))
        for (size_t column = 0; column < reader.header->column_count; column++)
            for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
                read_column(&reader, column, types[i]);
    file_reader_release(&reader);
    g_assert(memory_used(memory) == 0);
    memory_destroy(memory);
    return 0;
}
