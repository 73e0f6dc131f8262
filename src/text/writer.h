/* Spells batches as lines of text that read back as the same rows. Everything here is local. */
#pragma once

#include "column/vector.h"
#include "text/format.h"

typedef struct TextWriter TextWriter;

/* `format` is a table's, or text_format_csv(). It is copied, and `columns` is borrowed.
 * Fails for a format that cannot be written, such as a pattern. */
TextWriter *text_writer_create(Memory *memory, const TextFormat *format, const Field *columns, size_t width,
                               Error *error);
void text_writer_destroy(TextWriter *writer);

/* Each of these gives bytes that last until the writer's next call. */

/* What a file starts with: the column names for CSV and for a table that skips header lines, and else nothing. */
bool text_writer_header(TextWriter *writer, Text *out, Error *error);

/* A line for each row, from the batch's first `width` columns. A value that the format cannot hold is an error. */
bool text_writer_rows(TextWriter *writer, const Batch *batch, Text *out, Error *error);

/* What a file ends with: as many empty lines as its table skips there. */
bool text_writer_footer(TextWriter *writer, Text *out, Error *error);
