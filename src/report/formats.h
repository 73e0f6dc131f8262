/* What a result format is made of. Each is in the file of its name. */
#pragma once

#include "report/destination.h"
#include "report/printer.h"

struct Printer {
    const PrinterFormat *format;
    Destination *destination;
    Memory *memory;
    const char *temp_folder;
    Pool *pool;
    void *state; /* the format's own from result to result; release it through `pool` */

    /* Of the current result. */
    const SkepResult *result;
    bool wants_header;
    uint64_t row_count; /* before the current batch */
    Pool *result_pool;
    void *result_state;
};

/* `end`, `commit` and `profile` may be NULL. */
struct PrinterFormat {
    const char *name;
    bool (*begin)(Printer *printer, Error *error);
    bool (*rows)(Printer *printer, const Batch *batch, Error *error);
    bool (*end)(Printer *printer, Error *error);
    bool (*commit)(Printer *printer, Error *error);
    /* Writes the result of PROFILE whole, in place of its rows. */
    void (*profile)(GString *out, const Profile *profile);
    bool is_binary;
    const char *missing_library; /* set, with no functions, in a build that lacks it */
};

extern const PrinterFormat FORMAT_TSV, FORMAT_CSV, FORMAT_JSON, FORMAT_TABLE, FORMAT_XLSX;

/* Says where in the result a set error lies. Returns false. */
bool printer_blame(const Printer *printer, size_t row, size_t column, Error *error);

enum { JSON_LONGEST_ESCAPE = 6 };

/* The inside of a JSON string. `out` needs room for JSON_LONGEST_ESCAPE bytes per byte. Returns the end. */
char *json_escape(char *out, Text text);
