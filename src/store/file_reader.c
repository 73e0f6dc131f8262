#include "store/file_reader.h"

#include "store/bit_packing.h"
#include "store/checksum.h"
#include "store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char RESTORE_HINT[] =
    "Restore it from a backup, or overwrite or drop the partition or table it belongs to.";

bool file_reader_damaged(const FileReader *reader, const char *how, Error *error) {
    error_set(error, "%s is damaged: %s", reader->path, how);
    return error_hint(error, "%s", RESTORE_HINT);
}

static bool read_extent(FileReader *reader, Extent extent, void *out, Error *error) {
    reader->bytes_read += extent.size;
    return disk_read(reader->descriptor, reader->path, extent.offset, out, extent.size, error);
}

static bool has_checksum(UNUSED const void *bytes, UNUSED size_t size, UNUSED uint64_t expected) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return true;
#else
    return checksum(bytes, size) == expected;
#endif
}

static bool read_checked(FileReader *reader, Page page, void *out, Error *error) {
    if (!read_extent(reader, page.extent, out, error))
        return false;
    if (LIKELY(has_checksum(out, page.extent.size, page.checksum)))
        return true;
    g_autofree char *how = g_strdup_printf("the %" PRIu64 " bytes at %" PRIu64 " do not match their checksum",
                                           page.extent.size, page.extent.offset);
    return file_reader_damaged(reader, how, error);
}

/* Takes `count` things off the front of `rest`; NULL if it is too short. */
static const void *take(Text *rest, uint64_t count, size_t size) {
    if (count > rest->length / size)
        return NULL;
    const char *start = rest->data;
    *rest = (Text){start + count * size, rest->length - count * size};
    return start;
}

/* Whether the elements are of a form that the role can have. Nothing can be fetched from an absent array. */
static bool is_readable(const ArrayHeader *array, Role role) {
    if (array->page_length == 0 || array->page_length > UINT32_MAX || array->filter > FILTER_SHUFFLE_DEFLATE)
        return false;
    if (array->width == 0)
        return array->length == 0;
    if (array->kind == ELEMENT_PACKED)
        return (role == ROLE_VALUES || role == ROLE_CODES) && array->width <= PACKED_MAX_BITS &&
               array->filter == FILTER_NONE;
    if (array->kind == ELEMENT_FLOAT)
        return role == ROLE_VALUES && (array->width == sizeof(float) || array->width == sizeof(double));
    uint64_t widest = role == ROLE_NULLS || role == ROLE_BYTES ? 1 : sizeof(int64_t);
    return array->kind <= ELEMENT_SIGNED && array->width <= widest && (array->width & (array->width - 1)) == 0;
}

static bool find_column(const FileHeader *header, Text *rest, StoredColumn *column) {
    if (!(column->summaries = take(rest, divide_up(header->rows, header->block_rows), sizeof(BlockSummary))))
        return false;
    for (StoredArray *array = column->arrays; array < column->arrays + ROLE_COUNT; array++)
        if (!(array->header = take(rest, 1, sizeof(ArrayHeader))) ||
            !is_readable(array->header, (Role)(array - column->arrays)) ||
            !(array->pages = take(rest, divide_up(array->header->length, array->header->page_length), sizeof(Page))))
            return false;
    return true;
}

static bool check_gaps(FileReader *reader, const Extent *gaps, Error *error) {
    size_t size = 0;
    for (size_t i = 0; i < reader->header->gap_count; i++)
        if (__builtin_add_overflow(size, gaps[i].size, &size))
            return file_reader_damaged(reader, "its index is malformed", error);
    char *joined = compression_input(&reader->compression, size, error);
    if (!joined)
        return false;
    for (size_t i = 0, at = 0; i < reader->header->gap_count; at += gaps[i++].size)
        if (!read_extent(reader, gaps[i], joined + at, error))
            return false;
    return has_checksum(joined, size, reader->header->gap_checksum) ||
           file_reader_damaged(reader, "its HDF5 structures do not match their checksum", error);
}

static bool read_index(FileReader *reader, const DataFile *file, Error *error) {
    Memory *memory = reader->compression.memory;
    FileSeal seal = file->seal;
    if (!memory_reserve(memory, &reader->header, seal.size, error) ||
        !read_checked(reader, (Page){{seal.offset, seal.size}, seal.checksum}, reader->header, error))
        return false;
    Text rest = {(const char *)reader->header, seal.size};
    const FileHeader *header = take(&rest, 1, sizeof *header);
    if (header && header->version != FILE_FORMAT_VERSION) {
        error_set(error, "%s is in format %" PRIu64 ", which is newer than this skep reads", reader->path,
                  header->version);
        return error_hint(error, "Upgrade skep.");
    }
    bool is_sound = header && header->rows == file->rows && header->block_rows > 0 && header->column_count < seal.size;
    if (is_sound && !memory_reserve(memory, &reader->columns, header->column_count * sizeof(StoredColumn), error))
        return false;
    for (size_t i = 0; is_sound && i < header->column_count; i++)
        is_sound = find_column(header, &rest, &reader->columns[i]);
    const Extent *gaps = is_sound ? take(&rest, header->gap_count, sizeof *gaps) : NULL;
    return gaps ? check_gaps(reader, gaps, error) : file_reader_damaged(reader, "its index is malformed", error);
}

static bool check_size(const FileReader *reader, const DataFile *file, Error *error) {
    struct stat status;
    if (reader->descriptor < 0 && errno == ENOENT) {
        error_set(error, "%s is missing", reader->path);
        return error_hint(error, "%s", RESTORE_HINT);
    }
    if (reader->descriptor < 0 || fstat(reader->descriptor, &status) != 0)
        return disk_failed(error, "read", reader->path);
    if ((uint64_t)status.st_size == file->size)
        return true;
    g_autofree char *how = g_strdup_printf("it has %" PRIu64 " bytes, and was written with %" PRIu64,
                                           (uint64_t)status.st_size, file->size);
    return file_reader_damaged(reader, how, error);
}

bool file_reader_open(FileReader *reader, const char *warehouse, const DataFile *file, Error *error) {
    file_reader_close(reader);
    reader->path = g_strconcat(warehouse, "/", file->path, NULL);
    reader->serial = memory_serial(reader->compression.memory);
    reader->descriptor = open(reader->path, O_RDONLY | O_CLOEXEC);
    if (check_size(reader, file, error) && read_index(reader, file, error))
        return true;
    file_reader_close(reader);
    return false;
}

void file_reader_close(FileReader *reader) {
    if (reader->path && reader->descriptor >= 0)
        close(reader->descriptor);
    g_clear_pointer(&reader->path, g_free);
}

void file_reader_release(FileReader *reader) {
    file_reader_close(reader);
    compression_release(&reader->compression);
    memory_free(reader->header);
    memory_free(reader->columns);
}

/* `out` has room for a whole page, even if this is the last. */
static bool read_page(FileReader *reader, const ArrayHeader *array, Page page, char *out, Error *error) {
    size_t size = array->page_length * array->width;
    if (array->filter == FILTER_NONE)
        return page.extent.size <= size + PACKED_PAGE_TAIL
                   ? read_checked(reader, page, out, error)
                   : file_reader_damaged(reader, "a page is larger than its index allows", error);
    size_t width = shuffle_width(array, array->filter);
    char *packed = compression_input(&reader->compression, page.extent.size, error);
    return packed && read_checked(reader, page, packed, error) &&
           (compression_unpack(&reader->compression, page.extent.size, size / width, width, out, error) ||
            error_prefix(error, "%s: ", reader->path));
}

/* Keeps the wanted elements that the window has, and reads the pages with the others. */
static bool move_window(FileReader *reader, const StoredArray *array, Window *window, uint64_t first, uint64_t end,
                        Error *error) {
    const ArrayHeader *header = array->header;
    if (first > end || end > header->length)
        return file_reader_damaged(reader, "a column is shorter than its index says", error);
    if (window->serial == reader->serial && first >= window->first && first < window->end) {
        memmove(window->elements, window->elements + (first - window->first) * header->width,
                (window->end - first) * header->width);
        window->first = first;
    } else {
        window->first = window->end = first - first % header->page_length;
    }
    window->serial = reader->serial;
    uint64_t length = divide_up(end, header->page_length) * header->page_length - window->first;
    if (!memory_reserve(reader->compression.memory, &window->elements, length * header->width, error))
        return false;
    for (; window->end < end; window->end += header->page_length)
        if (!read_page(reader, header, array->pages[window->end / header->page_length],
                       window->elements + (window->end - window->first) * header->width, error))
            return false;
    return true;
}

const void *file_reader_fetch(FileReader *reader, const StoredArray *array, Window *window, uint64_t first,
                              uint64_t count, Error *error) {
    bool is_there = window->serial == reader->serial && first >= window->first && first <= window->end &&
                    count <= window->end - first;
    if (!is_there && !move_window(reader, array, window, first, first + count, error))
        return NULL;
    return window->elements + (first - window->first) * array->header->width;
}
