/* Results as Hive prints them: tabs between values, and nothing escaped. */
#include "column/format.h"
#include "report/formats.h"

static bool write_header(Printer *printer, Error *error) {
    const SkepResult *result = printer->result;
    for (size_t column = 0; printer->wants_header && column < result->width; column++)
        if (!destination_write(printer->destination, text_of(result->columns[column].name), error) ||
            !destination_write(printer->destination, text_of(column + 1 < result->width ? "\t" : "\n"), error))
            return false;
    return true;
}

/* Leaves room for one more byte. */
static inline char *write_value(Destination *destination, const Vector *vector, size_t row, Error *error) {
    const Type *type = vector->type;
    bool is_null = vector_is_null(vector, row);
    if (!is_null && type_is_integer(type)) {
        char *out = destination_reserve(destination, FORMAT_SCALAR_BYTES, error);
        return out ? format_integer(out, vector->integers[row]) : NULL;
    }
    if (!is_null && (type->id == TYPE_STRING || type->id == TYPE_VARCHAR))
        return destination_write(destination, vector_text(vector, row), error) ? destination->next : NULL;
    Value value = vector_get(vector, row);
    char *out = destination_reserve(destination, format_bound(type, value), error);
    return out ? format_value(out, type, value) : NULL;
}

static bool write_rows(Printer *printer, const Batch *batch, Error *error) {
    Destination *destination = printer->destination;
    size_t width = printer->result->width;
    for (size_t row = 0; row < batch->rows; row++) {
        for (size_t column = 0; column < width; column++) {
            char *end = write_value(destination, &batch->columns[column], row, error);
            if (!end)
                return false;
            *end = column + 1 < width ? '\t' : '\n';
            destination->next = end + 1;
        }
    }
    return true;
}

const PrinterFormat FORMAT_TSV = {.name = "tsv", .begin = write_header, .rows = write_rows};
