/* Results as a workbook with a sheet for each. Every cell has an explicit type, so text never becomes a formula, and
 * what a spreadsheet would round is written as text. */
#include "report/formats.h"

#ifdef HAVE_XLSXWRITER

#include "column/calendar.h"
#include "column/decimal.h"
#include "column/format.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <xlsxwriter.h>

enum {
    SHEET_ROWS = 1 << 20,
    CELL_CHARACTERS = 32767,
    EXACT_DIGITS = 15,
    /* A spreadsheet's day numbers count a 29 February 1900, and are right only after it. */
    SERIAL_OF_1970 = 25569,
    FIRST_TRUE_SERIAL = 61,
    COPY_BYTES = 32 << 10,
};

typedef struct Workbook {
    lxw_workbook *book; /* NULL once closed */
    lxw_worksheet *sheet;
    lxw_format *heading;
    lxw_format *text;
    lxw_format *integer;
    lxw_format *date;
    lxw_format *time;
    int archive; /* a nameless file: the library writes only to a path, and must be able to seek */
    Arena scratch;
} Workbook;

static void release_workbook(void *state) {
    Workbook *workbook = state;
    /* Only closing it releases the sheets' temporary files. */
    if (workbook->book)
        workbook_close(workbook->book);
    close(workbook->archive);
    arena_release(&workbook->scratch);
}

/* The library does not check the writes to its temporary files, but they leave errno set. */
static bool check(const Printer *printer, lxw_error outcome, Error *error) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO)
        return error_system(error, "cannot write the workbook's parts in %s", printer->temp_folder) ||
               error_hint(error, "Name another folder with --temp.");
    return outcome == LXW_NO_ERROR || error_set(error, "cannot write the workbook: %s", lxw_strerror(outcome));
}

static lxw_format *add_number_format(lxw_workbook *book, const char *pattern) {
    lxw_format *format = workbook_add_format(book);
    format_set_num_format(format, pattern);
    return format;
}

static Workbook *open_workbook(Printer *printer, Error *error) {
    if (printer->state)
        return printer->state;
    g_autofree char *path = g_build_filename(printer->temp_folder, "skep-XXXXXX", NULL);
    int archive = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (archive < 0) {
        error_record_system(error, "cannot make a temporary file in %s", printer->temp_folder);
        return NULL;
    }
    unlink(path);
    lxw_workbook_options options = {.constant_memory = true, .tmpdir = (char *)printer->temp_folder};
    lxw_workbook *book = workbook_new_opt(pool_printf(printer->pool, "/dev/fd/%d", archive), &options);
    Workbook *workbook = pool_adopt(printer->pool, pool_new(printer->pool, Workbook), release_workbook);
    *workbook = (Workbook){.book = book, .archive = archive, .scratch.memory = printer->memory};
    if (!book) {
        check(printer, LXW_ERROR_MEMORY_MALLOC_FAILED, error);
        return NULL;
    }
    workbook->heading = add_number_format(book, "@");
    format_set_bold(workbook->heading);
    workbook->text = add_number_format(book, "@");
    workbook->integer = add_number_format(book, "0");
    workbook->date = add_number_format(book, "yyyy-mm-dd");
    workbook->time = add_number_format(book, "yyyy-mm-dd hh:mm:ss");
    return printer->state = workbook;
}

/* A reader takes `_x0041_` for the letter A, unless its first underscore is escaped in that same way. */
static bool sees_escape(const char *text) {
    if (!g_str_has_prefix(text, "_x"))
        return false;
    for (size_t i = 2; i < 6; i++)
        if (!g_ascii_isxdigit(text[i]))
            return false;
    return text[6] == '_';
}

static bool write_text(Printer *printer, lxw_row_t row, lxw_col_t column, const char *text, lxw_format *format,
                       Error *error) {
    Workbook *workbook = printer->state;
    g_autoptr(GString) escaped = strstr(text, "_x") ? g_string_new(NULL) : NULL;
    for (const char *next = text; escaped && *next; next++) {
        g_string_append_c(escaped, *next);
        if (sees_escape(next))
            g_string_append(escaped, "x005F_");
    }
    return check(printer, worksheet_write_string(workbook->sheet, row, column, escaped ? escaped->str : text, format),
                 error);
}

static bool check_text(Text text, Error *error) {
    if (!g_utf8_validate_len(text.data, text.length, NULL) || memmem(text.data, text.length, "\xef\xbf\xbe", 3) ||
        memmem(text.data, text.length, "\xef\xbf\xbf", 3))
        return error_set(error, "a spreadsheet cannot hold bytes that are not text") ||
               error_hint(error, "Select its hex() or base64().");
    /* The limit is in UTF-16 units, of which a four-byte character takes two. */
    size_t units = 0;
    for (size_t i = 0; text.length > CELL_CHARACTERS && i < text.length; i++)
        units += (unsigned char)text.data[i] >= 0xf0 ? 2 : (text.data[i] & 0xc0) != 0x80;
    return units <= CELL_CHARACTERS ||
           error_set(error, "a spreadsheet's cell cannot hold more than %d characters", CELL_CHARACTERS) ||
           error_hint(error, "Shorten it with substr(), or use --format csv.");
}

static bool write_printed(Printer *printer, lxw_row_t row, lxw_col_t column, const Type *type, Value value,
                          Error *error) {
    Workbook *workbook = printer->state;
    char *text = arena_reserve(&workbook->scratch, format_bound(type, value) + 1, error);
    if (!text)
        return false;
    char *end = format_value(text, type, value);
    *end = 0;
    return check_text((Text){text, (size_t)(end - text)}, error) &&
           write_text(printer, row, column, text, workbook->text, error);
}

/* False if the value is not a number or a date that a spreadsheet holds as it is. */
static bool as_number(const Workbook *workbook, const Type *type, Value value, double *number, lxw_format **format) {
    char digits[FORMAT_SCALAR_BYTES + 1];
    switch (type->id) {
    case TYPE_FLOAT:
        *format_float(digits, value.real) = 0;
        *number = g_ascii_strtod(digits, NULL);
        return isfinite(value.real);
    case TYPE_DOUBLE:
        *number = value.real;
        return isfinite(value.real);
    case TYPE_DECIMAL:
        *number = decimal_to_double(value.decimal, type->scale);
        while (value.decimal % 10 == 0 && !decimal_fits(value.decimal, EXACT_DIGITS))
            value.decimal /= 10;
        return decimal_fits(value.decimal, EXACT_DIGITS);
    case TYPE_DATE:
        *number = (double)(value.integer + SERIAL_OF_1970);
        *format = workbook->date;
        return *number >= FIRST_TRUE_SERIAL;
    case TYPE_TIMESTAMP:
        *number = (double)value.integer / (double)MICROSECONDS_PER_DAY + SERIAL_OF_1970;
        *format = workbook->time;
        return *number >= FIRST_TRUE_SERIAL && value.integer % 1000 == 0;
    default:
        *number = (double)value.integer;
        *format = workbook->integer;
        return type_is_integer(type) && decimal_fits(value.integer, EXACT_DIGITS);
    }
}

static bool write_cell(Printer *printer, lxw_row_t row, lxw_col_t column, const Type *type, Value value, Error *error) {
    Workbook *workbook = printer->state;
    double number;
    lxw_format *format = NULL;
    if (value.is_null)
        return true;
    if (type->id == TYPE_BOOLEAN)
        return check(printer, worksheet_write_boolean(workbook->sheet, row, column, (int)value.integer, NULL), error);
    if (as_number(workbook, type, value, &number, &format))
        return check(printer, worksheet_write_number(workbook->sheet, row, column, number, format), error);
    return write_printed(printer, row, column, type, value, error);
}

static bool begin_sheet(Printer *printer, Error *error) {
    Workbook *workbook = open_workbook(printer, error);
    if (!workbook)
        return false;
    errno = 0;
    workbook->sheet = workbook_add_worksheet(workbook->book, NULL);
    if (!workbook->sheet)
        return check(printer, LXW_ERROR_CREATING_TMPFILE, error);
    worksheet_freeze_panes(workbook->sheet, 1, 0);
    for (size_t i = 0; i < printer->result->width; i++) {
        Field field = printer->result->columns[i];
        /* A date or a number that is wider than its column shows as ####. */
        size_t width = field.type->id == TYPE_TIMESTAMP || field.type->id >= TYPE_STRING ? 20
                       : field.type->id == TYPE_BIGINT                                   ? 17
                                                                                         : 12;
        lxw_col_t column = (lxw_col_t)i;
        worksheet_set_column(workbook->sheet, column, column, (double)CLAMP(strlen(field.name) + 2, width, 40), NULL);
        if (!write_text(printer, 0, column, field.name, workbook->heading, error))
            return false;
    }
    return true;
}

static bool write_rows(Printer *printer, const Batch *batch, Error *error) {
    if (printer->row_count + batch->rows >= SHEET_ROWS)
        return error_set(error, "a sheet cannot hold more than %d rows below its header", SHEET_ROWS - 1) ||
               error_hint(error, "Add a LIMIT, or use --format csv.");
    errno = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        for (size_t column = 0; column < printer->result->width; column++) {
            const Vector *vector = &batch->columns[column];
            if (!write_cell(printer, (lxw_row_t)(printer->row_count + row + 1), (lxw_col_t)column, vector->type,
                            vector_get(vector, row), error))
                return printer_blame(printer, row, column, error);
        }
    }
    return true;
}

static bool deliver(Printer *printer, Error *error) {
    Workbook *workbook = open_workbook(printer, error);
    errno = 0;
    if (!workbook || !check(printer, workbook_close(g_steal_pointer(&workbook->book)), error))
        return false;
    for (off_t offset = 0;;) {
        char *out = destination_reserve(printer->destination, COPY_BYTES, error);
        if (!out)
            return false;
        ssize_t length = pread(workbook->archive, out, COPY_BYTES, offset);
        if (length <= 0)
            return length == 0 || error_system(error, "cannot read the workbook back from %s", printer->temp_folder);
        printer->destination->next += length;
        offset += length;
    }
}

const PrinterFormat FORMAT_XLSX = {
    .name = "xlsx", .begin = begin_sheet, .rows = write_rows, .commit = deliver, .is_binary = true};

#else

const PrinterFormat FORMAT_XLSX = {.name = "xlsx", .missing_library = "libxlsxwriter"};

#endif
