/* Results as CSV with a header, which `FROM 'file'` reads back unchanged. */
#include "report/formats.h"
#include "text/writer.h"

static void release_writer(void *writer) {
    text_writer_destroy(writer);
}

static bool write_header(Printer *printer, Error *error) {
    TextFormat format = text_format_csv();
    TextWriter *writer =
        text_writer_create(printer->memory, &format, printer->result->columns, printer->result->width, error);
    printer->result_state = pool_adopt(printer->result_pool, writer, release_writer);
    Text header;
    return writer && text_writer_header(writer, &header, error) &&
           destination_write(printer->destination, header, error);
}

static bool write_rows(Printer *printer, const Batch *batch, Error *error) {
    Text lines;
    return text_writer_rows(printer->result_state, batch, &lines, error) &&
           destination_write(printer->destination, lines, error);
}

const PrinterFormat FORMAT_CSV = {.name = "csv", .begin = write_header, .rows = write_rows};
