#include "learn/row_writer.h"

RowWriter row_writer_start(Memory *memory, const Field *fields, size_t width, Sink *sink) {
    return (RowWriter){sink, fields, {.width = width}, .arena.memory = memory};
}

static bool allocate_columns(RowWriter *writer, Error *error) {
    writer->batch.columns = writer->columns =
        arena_allocate(&writer->arena, writer->batch.width * sizeof(Vector), error);
    bool ok = writer->columns != NULL;
    for (size_t i = 0; ok && i < writer->batch.width; i++)
        ok = vector_allocate_nullable(&writer->columns[i], writer->fields[i].type, BATCH_ROWS, &writer->arena, error);
    return ok;
}

static bool flush(RowWriter *writer, Error *error) {
    bool ok =
        writer->batch.rows == 0 || writer->sink->is_full || writer->sink->push(writer->sink, &writer->batch, error);
    writer->batch.rows = 0;
    return ok;
}

bool row_writer_add(RowWriter *writer, const Value *values, Error *error) {
    if (!writer->columns && !allocate_columns(writer, error))
        return false;
    for (size_t i = 0; i < writer->batch.width; i++)
        vector_set(&writer->columns[i], writer->batch.rows, values[i]);
    return ++writer->batch.rows < BATCH_ROWS || flush(writer, error);
}

bool row_writer_end(RowWriter *writer, bool ok, Error *error) {
    ok = ok && flush(writer, error);
    arena_release(&writer->arena);
    return ok;
}
