/* Gathers rows that are made one at a time into batches for a sink. Local throughout. */
#pragma once

#include "column/stream.h"

typedef struct RowWriter {
    Sink *sink;
    const Field *fields;
    Batch batch;
    Vector *columns;
    Arena arena;
} RowWriter;

RowWriter row_writer_start(Memory *memory, const Field *fields, size_t width, Sink *sink);

/* Takes a value per field. Their texts are borrowed until the writer ends. */
bool row_writer_add(RowWriter *writer, const Value *values, Error *error);

/* Pushes the last rows if `ok`, and frees the writer's memory in any case. */
bool row_writer_end(RowWriter *writer, bool ok, Error *error);

static inline Value integer_value(int64_t integer) {
    return (Value){.integer = integer};
}

static inline Value real_value(double real) {
    return (Value){.real = real};
}

static inline Value string_value(const char *string) {
    return (Value){.text = text_of(string)};
}
