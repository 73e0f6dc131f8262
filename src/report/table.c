/* Results as a ruled table for people.
 *
 * Rows are held a page at a time to measure them. Columns only ever widen, and a page that widens one repeats the
 * header. Control characters are shown as escapes, so that data cannot drive the terminal. */
#include "column/format.h"
#include "report/formats.h"
#include "report/overview.h"

/* A value wider than MAX_PADDED_WIDTH is printed whole, and sticks out. */
enum { PAGE_CELLS = 20000, PAGE_BYTES = 4 << 20, MAX_PADDED_WIDTH = 120, LONGEST_ESCAPE = 4 };

typedef struct Cell {
    Text text;
    size_t width; /* in the terminal's columns */
} Cell;

typedef struct Table {
    Arena page;
    Arena scratch;
    Cell *header;
    size_t *widths;
    bool has_widened;
    bool has_started;
    size_t cell_count;
    Cell *cells;
} Table;

static void release_table(void *state) {
    Table *table = state;
    arena_release(&table->page);
    arena_release(&table->scratch);
}

/* `out` needs LONGEST_ESCAPE bytes for each of the text's. */
static Cell show(char *out, Text text) {
    static const char NAMED[] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
    static const char DIGITS[] = "0123456789abcdef";
    Cell cell = {.text.data = out};
    for (size_t i = 0; i < text.length;) {
        unsigned char byte = (unsigned char)text.data[i];
        gunichar character = byte < 128 ? byte : g_utf8_get_char_validated(text.data + i, (gssize)(text.length - i));
        if (g_ascii_isprint(byte)) {
            *out++ = text.data[i++];
            cell.width++;
        } else if (g_unichar_validate(character) && !g_unichar_iscntrl(character)) {
            size_t length = (size_t)g_utf8_skip[byte];
            out = text_copy(out, (Text){text.data + i, length});
            cell.width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
            i += length;
        } else {
            Text escape = byte < sizeof NAMED && NAMED[byte]
                              ? (Text){(char[]){'\\', NAMED[byte]}, 2}
                              : (Text){(char[]){'\\', 'x', DIGITS[byte >> 4], DIGITS[byte & 15]}, 4};
            out = text_copy(out, escape);
            cell.width += escape.length;
            i++;
        }
    }
    cell.text.length = (size_t)(out - cell.text.data);
    return cell;
}

static void widen(Table *table, size_t column, Cell cell) {
    size_t width = MIN(cell.width, MAX_PADDED_WIDTH);
    table->has_widened |= width > table->widths[column];
    table->widths[column] = MAX(table->widths[column], width);
}

static bool begin_table(Printer *printer, UNUSED Error *error) {
    Pool *pool = printer->result_pool;
    size_t width = printer->result->width;
    Table *table = printer->result_state = pool_adopt(pool, pool_new(pool, Table), release_table);
    table->page = table->scratch = (Arena){.memory = printer->memory};
    table->header = pool_array(pool, Cell, width);
    table->widths = pool_array(pool, size_t, width);
    table->cells = pool_array(pool, Cell, PAGE_CELLS + width);
    for (size_t column = 0; column < width; column++) {
        Text name = text_of(printer->result->columns[column].name);
        table->header[column] = show(pool_allocate(pool, LONGEST_ESCAPE * name.length), name);
        widen(table, column, table->header[column]);
    }
    return true;
}

static bool write_run(Destination *destination, char byte, size_t count, Error *error) {
    char *out = destination_reserve(destination, count, error);
    if (out)
        destination->next = (char *)memset(out, byte, count) + count;
    return out != NULL;
}

static bool write_rule(Printer *printer, Error *error) {
    const Table *table = printer->result_state;
    for (size_t column = 0; column < printer->result->width; column++)
        if (!write_run(printer->destination, '+', 1, error) ||
            !write_run(printer->destination, '-', table->widths[column] + 2, error))
            return false;
    return destination_write(printer->destination, text_of("+\n"), error);
}

static bool write_line(Printer *printer, const Cell *cells, Error *error) {
    const Table *table = printer->result_state;
    Destination *destination = printer->destination;
    for (size_t column = 0; column < printer->result->width; column++) {
        size_t padding = table->widths[column] - MIN(cells[column].width, table->widths[column]);
        size_t before = type_is_number(printer->result->columns[column].type) ? padding : 0;
        if (!write_run(destination, '|', 1, error) || !write_run(destination, ' ', 1 + before, error) ||
            !destination_write(destination, cells[column].text, error) ||
            !write_run(destination, ' ', 1 + padding - before, error))
            return false;
    }
    return destination_write(destination, text_of("|\n"), error);
}

static bool write_page(Printer *printer, Error *error) {
    Table *table = printer->result_state;
    bool ok = (table->has_started && !table->has_widened) ||
              (write_rule(printer, error) && write_line(printer, table->header, error) && write_rule(printer, error));
    for (size_t first = 0; ok && first < table->cell_count; first += printer->result->width)
        ok = write_line(printer, table->cells + first, error);
    table->has_started = true;
    table->has_widened = false;
    table->cell_count = 0;
    arena_release(&table->page);
    return ok;
}

static bool hold_cell(Table *table, size_t column, const Vector *vector, size_t row, Error *error) {
    Value value = vector_get(vector, row);
    char *printed = arena_reserve(&table->scratch, format_bound(vector->type, value), error);
    if (!printed)
        return false;
    Text text = {printed, (size_t)(format_value(printed, vector->type, value) - printed)};
    char *out = arena_reserve(&table->page, LONGEST_ESCAPE * text.length, error);
    if (!out)
        return false;
    Cell cell = table->cells[table->cell_count++] = show(out, text);
    arena_commit(&table->page, cell.text.length);
    widen(table, column, cell);
    return true;
}

static bool hold_rows(Printer *printer, const Batch *batch, Error *error) {
    Table *table = printer->result_state;
    size_t page_bytes = MIN(PAGE_BYTES, memory_limit(printer->memory) / 16);
    for (size_t row = 0; row < batch->rows; row++) {
        for (size_t column = 0; column < printer->result->width; column++)
            if (!hold_cell(table, column, &batch->columns[column], row, error))
                return false;
        if ((table->cell_count >= PAGE_CELLS || table->page.size >= page_bytes) && !write_page(printer, error))
            return false;
    }
    return true;
}

static bool end_table(Printer *printer, Error *error) {
    return write_page(printer, error) && (printer->row_count == 0 || write_rule(printer, error));
}

const PrinterFormat FORMAT_TABLE = {
    .name = "table", .begin = begin_table, .rows = hold_rows, .end = end_table, .profile = overview_write_text};
