#include "report/formats.h"

#include <inttypes.h>

const PrinterFormat *printer_find_format(const char *name, Error *error) {
    static const PrinterFormat *const FORMATS[] = {&FORMAT_TSV, &FORMAT_CSV, &FORMAT_JSON, &FORMAT_TABLE, &FORMAT_XLSX};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        if (g_ascii_strcasecmp(name, FORMATS[i]->name) != 0)
            continue;
        if (!FORMATS[i]->missing_library)
            return FORMATS[i];
        error_record(error, ERROR_GENERAL, "this build of skep cannot write %s", FORMATS[i]->name);
        error_record_hint(error, "Install %s and build it again, or use --format csv.", FORMATS[i]->missing_library);
        return NULL;
    }
    error_record(error, ERROR_GENERAL, "unknown format %s", name);
    error_record_hint(error, "The formats are tsv, csv, json, table and xlsx.");
    return NULL;
}

Printer *printer_open(const PrinterFormat *format, const char *path, const char *temp_folder, Memory *memory,
                      Error *error) {
    Destination *destination = destination_open(memory, path, error);
    if (!destination)
        return NULL;
    if (format->is_binary && destination->is_terminal) {
        destination_close(destination);
        error_record(error, ERROR_GENERAL, "%s cannot be shown on a terminal", format->name);
        error_record_hint(error, "Name a file with --output.");
        return NULL;
    }
    Printer *printer = g_new(Printer, 1);
    *printer = (Printer){.format = format, .destination = destination, .memory = memory, .pool = pool_create()};
    printer->temp_folder = pool_string(printer->pool, temp_folder ? temp_folder : g_get_tmp_dir());
    return printer;
}

bool printer_is_terminal(const Printer *printer) {
    return printer->destination->is_terminal;
}

static bool is_written_whole(const Printer *printer) {
    return printer->result->profile && printer->format->profile;
}

bool printer_begin(Printer *printer, const SkepResult *result, bool wants_header, Error *error) {
    printer->result = result;
    printer->wants_header = wants_header;
    printer->row_count = 0;
    printer->result_pool = pool_create();
    if (!is_written_whole(printer))
        return printer->format->begin(printer, error);
    g_autoptr(GString) out = g_string_new(NULL);
    printer->format->profile(out, result->profile);
    return destination_write(printer->destination, (Text){out->str, out->len}, error);
}

bool printer_rows(Printer *printer, const Batch *batch, Error *error) {
    if (!is_written_whole(printer) && !printer->format->rows(printer, batch, error)) {
        destination_discard(printer->destination);
        return false;
    }
    printer->row_count += batch->rows;
    return !printer_is_terminal(printer) || destination_flush(printer->destination, error);
}

static void forget_result(Printer *printer) {
    g_clear_pointer(&printer->result_pool, pool_destroy);
    printer->result = NULL;
    printer->result_state = NULL;
}

bool printer_end(Printer *printer, Error *error) {
    bool ok = (!printer->format->end || is_written_whole(printer) || printer->format->end(printer, error)) &&
              destination_flush(printer->destination, error);
    forget_result(printer);
    return ok;
}

void printer_abandon(Printer *printer) {
    /* Part of a row may be out already, and the rest of it is in the buffer. */
    Error ignored;
    if (printer->row_count > 0)
        destination_flush(printer->destination, &ignored);
    destination_discard(printer->destination);
    forget_result(printer);
}

bool printer_commit(Printer *printer, Error *error) {
    return (!printer->format->commit || printer->format->commit(printer, error)) &&
           destination_commit(printer->destination, error);
}

void printer_close(Printer *printer) {
    forget_result(printer);
    pool_destroy(printer->pool);
    destination_close(printer->destination);
    g_free(printer);
}

bool printer_blame(const Printer *printer, size_t row, size_t column, Error *error) {
    return error->kind == ERROR_GENERAL &&
           error_prefix(error, "row %" PRIu64 ", column %s: ", printer->row_count + row + 1,
                        printer->result->columns[column].name);
}
