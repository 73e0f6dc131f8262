/* Writes a script's results in one format, to standard output or to a file. Everything here is local.
 *
 * For each result call begin, then rows for each batch, then end, or abandon if the statement failed. */
#pragma once

#include "session/access.h"

typedef struct Printer Printer;
typedef struct PrinterFormat PrinterFormat;

/* By the name that --format takes. Fails if there is none, or if this build lacks it. */
const PrinterFormat *printer_find_format(const char *name, Error *error);

/* `path` is NULL for standard output. `temp_folder` may be NULL. */
Printer *printer_open(const PrinterFormat *format, const char *path, const char *temp_folder, Memory *memory,
                      Error *error);
bool printer_is_terminal(const Printer *printer);

/* `result` is borrowed until its end. `wants_header` matters only where the format leaves the choice. */
bool printer_begin(Printer *printer, const SkepResult *result, bool wants_header, Error *error);
bool printer_rows(Printer *printer, const Batch *batch, Error *error);
bool printer_end(Printer *printer, Error *error);
/* Does nothing if no result is begun. */
void printer_abandon(Printer *printer);

/* After the last result. Until this succeeds, a file at `path` is as it was. */
bool printer_commit(Printer *printer, Error *error);
void printer_close(Printer *printer);
