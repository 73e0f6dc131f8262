#include "store/file_image.h"

#include "column/integers.h"
#include "store/bit_packing.h"
#include "store/checksum.h"
#include "store/partition_name.h"

#include <hdf5.h>

/* Generous bounds on what HDF5 and deflate add to the data. */
enum { FILE_OVERHEAD = 32 << 10, DATASET_OVERHEAD = 1024, PAGE_OVERHEAD = 256 };

/* Up to this many datasets are listed in the root group's own header, which is smaller and quicker than a tree. */
enum { COMPACT_LINKS = 128 };

static const char *const ROLE_SUFFIXES[ROLE_COUNT] = {"", ".high", ".nulls", ".codes", ".offsets", ".bytes"};

typedef struct Layouter {
    FileImage *image;
    const FileContents *contents;
    Pool *pool;
    hid_t file;
    GByteArray *index;
    GArray *extents; /* of all pages */
} Layouter;

static herr_t describe_failure(unsigned depth, const H5E_error2_t *failure, void *error) {
    if (depth == 0)
        error_set(error, "HDF5 failed: %s", failure->desc);
    return 0;
}

static bool succeeds(int64_t result, Error *error) {
    if (result >= 0)
        return true;
    error_set(error, "HDF5 failed");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, describe_failure, error);
    return false;
}

static void close_id(const hid_t *id) {
    if (*id >= 0)
        H5Idec_ref(*id);
}

#define SCOPED_ID __attribute__((cleanup(close_id))) hid_t

/* HDF5's in-memory driver works in the image's own block, which is large enough from the start. */
static void *lend_block(size_t size, UNUSED H5FD_file_image_op_t operation, void *block) {
    return size <= memory_size(block) ? block : NULL;
}

static void *grow_block(UNUSED void *old, size_t size, H5FD_file_image_op_t operation, void *block) {
    return lend_block(size, operation, block);
}

static herr_t keep_block(UNUSED void *old, UNUSED H5FD_file_image_op_t operation, UNUSED void *block) {
    return 0;
}

static void *share_context(void *block) {
    return block;
}

static herr_t keep_context(UNUSED void *block) {
    return 0;
}

static size_t size_bound(const FileContents *contents) {
    size_t size = FILE_OVERHEAD;
    for (size_t i = 0; i < contents->width; i++) {
        size += (divide_up(contents->rows, contents->block_rows) + ROLE_COUNT) * sizeof(BlockSummary);
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const ArrayHeader *array = &contents->columns[i].arrays[role].header;
            size_t page_size = array->page_length * array->width;
            if (array->width > 0)
                size += DATASET_OVERHEAD + 6 * strlen(contents->fields[i].name) +
                        divide_up(array->length, array->page_length) * (page_size + page_size / 256 + PAGE_OVERHEAD);
        }
    }
    return size;
}

static bool create_file(Layouter *layouter, Error *error) {
    H5FD_file_image_callbacks_t callbacks = {.image_malloc = lend_block,
                                             .image_realloc = grow_block,
                                             .image_free = keep_block,
                                             .udata_copy = share_context,
                                             .udata_free = keep_context,
                                             .udata = layouter->image->bytes};
    SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
    SCOPED_ID creation = H5Pcreate(H5P_FILE_CREATE);
    return succeeds(H5Pset_fapl_core(access, DATASET_OVERHEAD, false), error) &&
           succeeds(H5Pset_file_image_callbacks(access, &callbacks), error) &&
           succeeds(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110), error) &&
           succeeds(H5Pset_small_data_block_size(access, 0), error) &&
           succeeds(H5Pset_link_phase_change(creation, COMPACT_LINKS, COMPACT_LINKS / 2), error) &&
           succeeds(layouter->file = H5Fcreate(layouter->contents->path, H5F_ACC_EXCL, creation, access), error) &&
           succeeds(H5Fset_dset_no_attrs_hint(layouter->file, true), error);
}

static hid_t element_type(const ArrayHeader *array) {
    if (array->kind == ELEMENT_FLOAT)
        return array->width == sizeof(float) ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
    const hid_t types[][4] = {
        [ELEMENT_UNSIGNED] = {H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE},
        [ELEMENT_SIGNED] = {H5T_STD_I8LE, H5T_STD_I16LE, H5T_STD_I32LE, H5T_STD_I64LE},
    };
    return types[array->width == sizeof(int64_t) ? ELEMENT_SIGNED : array->kind][__builtin_ctzll(array->width)];
}

static hid_t create_dataset(const Layouter *layouter, const char *name, hid_t type, hsize_t length, hid_t creation,
                            Error *error) {
    SCOPED_ID space = H5Screate_simple(1, &length, NULL);
    hid_t dataset = H5Dcreate2(layouter->file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    succeeds(dataset, error);
    return dataset;
}

static hid_t create_deflated(const Layouter *layouter, const char *name, const ArrayHeader *array, Error *error) {
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    bool ok = succeeds(H5Pset_chunk(creation, 1, &(hsize_t){array->page_length}), error) &&
              succeeds(H5Pset_shuffle(creation), error) && succeeds(H5Pset_deflate(creation, COMPRESSION_LEVEL), error);
    return ok ? create_dataset(layouter, name, element_type(array), array->length, creation, error) : H5I_INVALID_HID;
}

static hid_t create_packed(const Layouter *layouter, const char *name, const ArrayHeader *array, Error *error) {
    ArrayHeader unpacked = {.width = integers_width((Range){0, (INT64_C(1) << array->width) - 1})};
    SCOPED_ID type = H5Tcopy(unpacked.width == sizeof(uint64_t) ? H5T_STD_U64LE : element_type(&unpacked));
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    bool ok = succeeds(H5Tset_precision(type, array->width), error) &&
              succeeds(H5Pset_chunk(creation, 1, &(hsize_t){array->page_length * PACKED_GROUP}), error) &&
              succeeds(H5Pset_nbit(creation), error);
    return ok ? create_dataset(layouter, name, type, layouter->contents->rows, creation, error) : H5I_INVALID_HID;
}

static hid_t create_array(const Layouter *layouter, const char *name, const ArrayHeader *array, Error *error) {
    if (array->kind == ELEMENT_PACKED)
        return create_packed(layouter, name, array, error);
    if (layouter->contents->is_deflated && array->length > 0)
        return create_deflated(layouter, name, array, error);
    return create_dataset(layouter, name, element_type(array), array->length, H5P_DEFAULT, error);
}

static void add_to_index(Layouter *layouter, const void *bytes, size_t size) {
    g_byte_array_append(layouter->index, bytes, (unsigned)size);
}

static void add_page(Layouter *layouter, uint64_t offset, Text bytes) {
    Page page = {{offset, bytes.length}, checksum(bytes.data, bytes.length)};
    add_to_index(layouter, &page, sizeof page);
    g_array_append_val(layouter->extents, page.extent);
}

static bool write_contiguous(hid_t dataset, const ArrayHeader *array, const void *elements, uint64_t *offset,
                             Error *error) {
    return succeeds(H5Dwrite(dataset, element_type(array), H5S_ALL, H5S_ALL, H5P_DEFAULT, elements), error) &&
           succeeds((int64_t)(*offset = H5Dget_offset(dataset)), error);
}

static bool write_plain(Layouter *layouter, hid_t dataset, const ArrayBuffer *array, Error *error) {
    uint64_t offset;
    if (!write_contiguous(dataset, &array->header, array->elements, &offset, error))
        return false;
    size_t size = array->header.length * array->header.width;
    size_t page_size = array->header.page_length * array->header.width;
    for (size_t at = 0; at < size; at += page_size)
        add_page(layouter, offset + at, (Text){array->elements + at, MIN(page_size, size - at)});
    return true;
}

/* A page is a chunk, given as the filters would leave it. `skipped` has a bit for each that was not applied. */
static bool write_chunk(Layouter *layouter, hid_t dataset, hsize_t first, unsigned skipped, Text bytes, Error *error) {
    haddr_t offset;
    hsize_t size;
    if (!succeeds(H5Dwrite_chunk(dataset, H5P_DEFAULT, skipped, &first, bytes.length, bytes.data), error) ||
        !succeeds(H5Dget_chunk_info_by_coord(dataset, &first, &skipped, &offset, &size), error))
        return false;
    add_page(layouter, offset, bytes);
    return true;
}

static bool write_packed(Layouter *layouter, hid_t dataset, const ArrayBuffer *array, Error *error) {
    const ArrayHeader *header = &array->header;
    for (hsize_t first = 0; first < header->length; first += header->page_length) {
        Text page = {array->elements + first * header->width, header->page_length * header->width + PACKED_PAGE_TAIL};
        if (!write_chunk(layouter, dataset, first * PACKED_GROUP, 0, page, error))
            return false;
    }
    return true;
}

static bool deflate_page(Layouter *layouter, const ArrayBuffer *array, size_t first, PageFilter filter, Text *out,
                         Error *error) {
    const ArrayHeader *header = &array->header;
    Text page = {array->elements + first * header->width,
                 MIN(header->page_length, header->length - first) * header->width};
    return compression_pack(&layouter->image->compression, page, header->page_length * header->width,
                            shuffle_width(header, filter), out, error);
}

/* Shuffling helps with numbers that are near each other, and hides numbers that repeat. The first page decides. */
static bool choose_filter(Layouter *layouter, const ArrayBuffer *array, uint64_t *filter, Error *error) {
    Text shuffled = {0};
    Text plain = {0};
    bool ok = array->header.width == 1 || (deflate_page(layouter, array, 0, FILTER_SHUFFLE_DEFLATE, &shuffled, error) &&
                                           deflate_page(layouter, array, 0, FILTER_DEFLATE, &plain, error));
    *filter = plain.length < shuffled.length ? FILTER_DEFLATE : FILTER_SHUFFLE_DEFLATE;
    return ok;
}

static bool write_deflated(Layouter *layouter, hid_t dataset, const ArrayBuffer *array, PageFilter filter,
                           Error *error) {
    for (hsize_t first = 0; first < array->header.length; first += array->header.page_length) {
        Text page;
        if (!deflate_page(layouter, array, first, filter, &page, error) ||
            !write_chunk(layouter, dataset, first, filter == FILTER_DEFLATE, page, error))
            return false;
    }
    return true;
}

static bool write_array(Layouter *layouter, hid_t dataset, const ArrayBuffer *array, Error *error) {
    ArrayHeader header = array->header;
    if (layouter->contents->is_deflated && header.length > 0 && !choose_filter(layouter, array, &header.filter, error))
        return false;
    add_to_index(layouter, &header, sizeof header);
    if (header.filter != FILTER_NONE)
        return write_deflated(layouter, dataset, array, (PageFilter)header.filter, error);
    return header.length == 0 ||
           (header.kind == ELEMENT_PACKED ? write_packed : write_plain)(layouter, dataset, array, error);
}

/* All datasets are created before any is filled, so that HDF5's own structures lie together and make few gaps. */
static bool create_datasets(Layouter *layouter, hid_t *datasets, Error *error) {
    const FileContents *contents = layouter->contents;
    for (size_t i = 0; i < contents->width; i++) {
        const char *column = path_escape(layouter->pool, contents->fields[i].name);
        for (Role role = 0; role < ROLE_COUNT; role++, datasets++) {
            const ArrayHeader *array = &contents->columns[i].arrays[role].header;
            if (array->width == 0)
                continue;
            const char *name = pool_printf(layouter->pool, "%s%s", column, ROLE_SUFFIXES[role]);
            *datasets = create_array(layouter, name, array, error);
            if (*datasets < 0)
                return false;
        }
    }
    return true;
}

static bool fill_datasets(Layouter *layouter, const hid_t *datasets, Error *error) {
    const FileContents *contents = layouter->contents;
    for (const ColumnBuffer *column = contents->columns; column < contents->columns + contents->width; column++) {
        add_to_index(layouter, column->summaries,
                     divide_up(contents->rows, contents->block_rows) * sizeof(BlockSummary));
        for (Role role = 0; role < ROLE_COUNT; role++)
            if (!write_array(layouter, *datasets++, &column->arrays[role], error))
                return false;
    }
    return true;
}

static bool write_columns(Layouter *layouter, Error *error) {
    size_t count = layouter->contents->width * ROLE_COUNT;
    hid_t *datasets = pool_array(layouter->pool, hid_t, count);
    for (size_t i = 0; i < count; i++)
        datasets[i] = H5I_INVALID_HID;
    bool ok = create_datasets(layouter, datasets, error) && fill_datasets(layouter, datasets, error);
    for (size_t i = 0; i < count; i++)
        close_id(&datasets[i]);
    return ok;
}

static int compare_extents(const void *a, const void *b) {
    uint64_t left = ((const Extent *)a)->offset;
    uint64_t right = ((const Extent *)b)->offset;
    return (left > right) - (left < right);
}

/* The parts of a file of `size` bytes that no extent covers. */
static GArray *find_gaps(GArray *extents, uint64_t size) {
    g_array_sort(extents, compare_extents);
    GArray *gaps = g_array_new(false, false, sizeof(Extent));
    uint64_t covered = 0;
    for (size_t i = 0; i <= extents->len; i++) {
        Extent next = i < extents->len ? g_array_index(extents, Extent, i) : (Extent){size, 0};
        if (next.offset > covered)
            g_array_append_vals(gaps, &(Extent){covered, next.offset - covered}, 1);
        covered = next.offset + next.size;
    }
    return gaps;
}

/* The index has a checksum of HDF5's own bytes, so it gets its place now and its contents once the file is closed. */
static bool reserve_index(Layouter *layouter, Error *error) {
    g_autoptr(GArray) gaps = find_gaps(layouter->extents, UINT64_MAX);
    FileSeal *seal = &layouter->image->seal;
    /* The index itself may split a gap in two. */
    seal->size = layouter->index->len + (gaps->len + 1) * sizeof(Extent);
    ArrayHeader array = {sizeof(int64_t), ELEMENT_SIGNED, seal->size / sizeof(int64_t), 1, FILTER_NONE};
    SCOPED_ID dataset = create_dataset(layouter, ".index", element_type(&array), array.length, H5P_DEFAULT, error);
    return dataset >= 0 &&
           write_contiguous(dataset, &array, pool_allocate(layouter->pool, seal->size), &seal->offset, error);
}

static void fill_index(Layouter *layouter) {
    FileImage *image = layouter->image;
    const FileContents *contents = layouter->contents;
    g_array_append_vals(layouter->extents, &(Extent){image->seal.offset, image->seal.size}, 1);
    g_autoptr(GArray) gaps = find_gaps(layouter->extents, image->size);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t i = 0; i < gaps->len; i++) {
        Extent gap = g_array_index(gaps, Extent, i);
        g_string_append_len(joined, image->bytes + gap.offset, (gssize)gap.size);
        add_to_index(layouter, &gap, sizeof gap);
    }
    FileHeader header = {.version = FILE_FORMAT_VERSION,
                         .rows = contents->rows,
                         .block_rows = contents->block_rows,
                         .column_count = contents->width,
                         .gap_count = gaps->len,
                         .gap_checksum = checksum(joined->str, joined->len)};
    char *index = image->bytes + image->seal.offset;
    memcpy(index, layouter->index->data, layouter->index->len);
    memcpy(index, &header, sizeof header);
    image->seal.checksum = checksum(index, image->seal.size);
}

static bool lay_out(Layouter *layouter, Error *error) {
    add_to_index(layouter, &(FileHeader){0}, sizeof(FileHeader));
    ssize_t size = 0;
    bool ok = create_file(layouter, error) && write_columns(layouter, error) && reserve_index(layouter, error) &&
              succeeds(H5Fflush(layouter->file, H5F_SCOPE_LOCAL), error) &&
              succeeds(size = H5Fget_file_image(layouter->file, NULL, 0), error);
    if (!ok) {
        close_id(&layouter->file);
        return false;
    }
    if (!succeeds(H5Fclose(layouter->file), error))
        return false;
    layouter->image->size = (size_t)size;
    fill_index(layouter);
    return true;
}

bool file_image_build(FileImage *image, const FileContents *contents, Error *error) {
    size_t bound = size_bound(contents);
    if (memory_size(image->bytes) < bound) {
        memory_free(image->bytes);
        if (!(image->bytes = memory_allocate(image->compression.memory, bound + bound / 8, error)))
            return false;
    }
    Layouter layouter = {.image = image,
                         .contents = contents,
                         .pool = pool_create(),
                         .file = H5I_INVALID_HID,
                         .index = g_byte_array_new(),
                         .extents = g_array_new(false, false, sizeof(Extent))};
    bool ok;
    H5E_BEGIN_TRY
    ok = lay_out(&layouter, error);
    H5E_END_TRY
    g_array_unref(layouter.extents);
    g_byte_array_unref(layouter.index);
    pool_destroy(layouter.pool);
    return ok || error_prefix(error, "cannot write %s: ", contents->path);
}

void file_image_release(FileImage *image) {
    compression_release(&image->compression);
    memory_free(image->bytes);
    image->bytes = NULL;
}
