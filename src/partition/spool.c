#include "partition/spool.h"

#include "partition/chunk.h"
#include "partition/spool_pages.h"

/* A page holds whole chunks. Pages start small and double, since most spools stay small. */
struct Spool {
    Runtime *runtime;
    const Type *const *types;
    size_t width;
    GPtrArray *pages;
    Page *open_page;
    uint64_t rows;
    uint64_t bytes;
    Range ranges[];
};

struct SpoolReader {
    Spool *spool;
    ChunkDecoder *decoder;
    size_t next_page;
    bool frees_pages;
    Page *pinned;
    char *copy; /* of a page on disk */
    const char *next;
    const char *end;
};

Spool *spool_create(Runtime *runtime, const Type *const *types, size_t width) {
    Spool *spool = g_malloc(sizeof *spool + width * sizeof(Range));
    *spool = (Spool){.runtime = runtime, .types = types, .width = width, .pages = g_ptr_array_new()};
    return spool;
}

static void forget_pages(Spool *spool) {
    g_ptr_array_set_size(spool->pages, 0);
    spool->open_page = NULL;
    spool->rows = spool->bytes = 0;
}

void spool_clear(Spool *spool) {
    for (size_t i = 0; i < spool->pages->len; i++)
        spill_destroy_page(spool->runtime->spill, spool->pages->pdata[i]);
    forget_pages(spool);
}

void spool_destroy(Spool *spool) {
    if (!spool)
        return;
    spool_clear(spool);
    g_ptr_array_unref(spool->pages);
    g_free(spool);
}

uint64_t spool_rows(const Spool *spool) {
    return spool->rows;
}

uint64_t spool_decoded_bytes(const Spool *spool) {
    uint64_t row_size = 0;
    bool has_strings = false;
    for (size_t i = 0; i < spool->width; i++) {
        row_size += type_width(spool->types[i]);
        has_strings |= type_layout(spool->types[i]) == LAYOUT_TEXT;
    }
    return spool->rows * row_size + (has_strings ? spool->bytes : 0);
}

const Type *const *spool_types(const Spool *spool) {
    return spool->types;
}

size_t spool_width(const Spool *spool) {
    return spool->width;
}

static Page *page_with_room(Spool *spool, size_t size, Error *error) {
    Page *page = spool->open_page;
    if (page && page->bytes && page->size + size <= memory_size(page->bytes))
        return page;
    size_t doubled = tuning_pick(spool->runtime->tuning, MIN(2 * spool->bytes, MEMORY_PAGE_BYTES), 64);
    page = spill_create_page(spool->runtime->spill, size > MEMORY_PAGE_BYTES / 3 ? size : MAX(size, doubled), error);
    if (page) {
        page->source = comm_rank(spool->runtime->comm);
        g_ptr_array_add(spool->pages, spool->open_page = page);
    }
    return page;
}

bool spool_append(Spool *spool, const Batch *batch, Error *error) {
    if (batch->rows == 0)
        return true;
    const Batch rows = {batch->rows, spool->width, batch->columns};
    size_t size = chunk_measure(&rows, spool->ranges);
    Page *page = page_with_room(spool, size, error);
    if (!page)
        return false;
    chunk_encode(&rows, spool->ranges, page->bytes + page->size);
    page->size += size;
    page->rows += batch->rows;
    spool->bytes += size;
    spool->rows += batch->rows;
    return true;
}

static void list_pages(const Spool *spool, size_t label, GArray *outbox) {
    for (size_t i = 0; i < spool->pages->len; i++)
        g_array_append_vals(outbox, &(Parcel){spool->pages->pdata[i], label}, 1);
}

void spool_post(Spool *spool, size_t label, GArray *outbox) {
    list_pages(spool, label, outbox);
    forget_pages(spool);
}

void spool_adopt(Spool *spool, Page *page) {
    g_ptr_array_add(spool->pages, page);
    spool->open_page = NULL;
    spool->rows += page->rows;
    spool->bytes += page->size;
}

static int by_source(const void *a, const void *b) {
    return (int)(*(Page *const *)a)->source - (int)(*(Page *const *)b)->source;
}

void spool_order_pages(Spool *spool) {
    g_ptr_array_sort(spool->pages, by_source); /* stable */
}

static void deliver(void *spool, Parcel parcel) {
    spool_adopt(spool, parcel.page);
}

bool spool_broadcast(Spool *spool, Error *error) {
    Comm *comm = spool->runtime->comm;
    g_autoptr(GArray) outbox = g_array_new(false, false, sizeof(Parcel));
    list_pages(spool, 0, outbox);
    for (size_t i = 0; i < spool->pages->len; i++)
        ((Page *)spool->pages->pdata[i])->source = comm_rank(comm);
    g_autofree GArray **outboxes = g_new(GArray *, comm_size(comm));
    for (size_t rank = 0; rank < comm_size(comm); rank++)
        outboxes[rank] = outbox;
    bool ok = exchange_run(spool->runtime, &(Exchange){outboxes, true, deliver, spool}, true, error);
    spool_order_pages(spool);
    return ok;
}

SpoolReader *spool_reader_create(Spool *spool) {
    SpoolReader *reader = g_new0(SpoolReader, 1);
    reader->spool = spool;
    return reader;
}

static void unpin(SpoolReader *reader) {
    if (reader->pinned)
        reader->pinned->pins--;
    reader->pinned = NULL;
}

void spool_reader_destroy(SpoolReader *reader) {
    if (!reader)
        return;
    unpin(reader);
    memory_free(reader->copy);
    chunk_decoder_destroy(reader->decoder);
    g_free(reader);
}

static bool turn_page(SpoolReader *reader, Error *error) {
    Runtime *runtime = reader->spool->runtime;
    void **pages = reader->spool->pages->pdata;
    unpin(reader);
    if (reader->frees_pages && reader->next_page > 0)
        spill_destroy_page(runtime->spill, g_steal_pointer(&pages[reader->next_page - 1]));
    Page *page = pages[reader->next_page++];
    if (page->bytes) {
        (reader->pinned = page)->pins++;
    } else if (!memory_reserve(runtime->memory, &reader->copy, page->size, error) ||
               !spill_read(runtime->spill, page, 0, page->size, reader->copy, error)) {
        return false;
    }
    reader->next = page->bytes ? page->bytes : reader->copy;
    reader->end = reader->next + page->size;
    return runtime_continues(runtime, error);
}

bool spool_reader_next(SpoolReader *reader, Batch *batch, Error *error) {
    Spool *spool = reader->spool;
    *batch = (Batch){0};
    if (reader->next == reader->end && reader->next_page == spool->pages->len)
        return true;
    if (reader->next == reader->end && !turn_page(reader, error))
        return false;
    if (!reader->decoder && !(reader->decoder = chunk_decoder_create(spool->runtime->memory, spool->types, spool->width,
                                                                     MIN(spool->rows, BATCH_ROWS), error)))
        return false;
    const Batch *decoded = chunk_decoder_start(reader->decoder);
    do
        reader->next = chunk_decode(reader->decoder, reader->next);
    while (reader->next < reader->end &&
           decoded->rows + chunk_rows(reader->next) <= tuning_batch_rows(spool->runtime->tuning));
    *batch = *decoded;
    return true;
}

static bool push_all(Spool *spool, bool frees_pages, Sink *sink, Error *error) {
    SpoolReader *reader = spool_reader_create(spool);
    reader->frees_pages = frees_pages;
    bool ok = true;
    for (Batch batch; ok && !sink->is_full && (ok = spool_reader_next(reader, &batch, error)) && batch.rows > 0;)
        ok = sink->push(sink, &batch, error);
    spool_reader_destroy(reader);
    return ok;
}

bool spool_replay(Spool *spool, Sink *sink, Error *error) {
    return push_all(spool, false, sink, error);
}

bool spool_consume(Spool *spool, Sink *sink, Error *error) {
    bool ok = push_all(spool, true, sink, error);
    spool_clear(spool);
    return ok;
}

static bool append(Sink *sink, const Batch *batch, Error *error) {
    return spool_append(((SpoolSink *)sink)->spool, batch, error);
}

SpoolSink spool_sink(Spool *spool) {
    return (SpoolSink){{.push = append}, spool};
}

typedef struct Loader {
    Sink sink;
    RowSet *set;
} Loader;

static bool load(Sink *sink, const Batch *batch, Error *error) {
    return row_set_append(((Loader *)sink)->set, batch, error);
}

bool spool_load(Spool *spool, RowSet *set, Error *error) {
    row_set_expect(set, row_set_rows(set)->rows + spool->rows);
    return spool_replay(spool, &(Loader){{.push = load}, set}.sink, error);
}

/* Rank 0 asks each rank for one page after another. The answer is the page's size and row count, or zeros at the end;
 * then rank 0 says whether it has room, and the bytes follow. */
static bool ask(Comm *comm, size_t rank, bool wanted) {
    comm_send(comm, rank, &wanted, sizeof wanted);
    return wanted;
}

static bool is_asked(Comm *comm) {
    bool wanted;
    comm_receive(comm, 0, &wanted, sizeof wanted);
    return wanted;
}

static bool serve_pages(Spool *spool, Error *error) {
    Comm *comm = spool->runtime->comm;
    SpoolReader *reader = spool_reader_create(spool);
    bool ok = true;
    while (is_asked(comm)) {
        const Page *page = reader->next_page < spool->pages->len ? spool->pages->pdata[reader->next_page] : NULL;
        ok = !page || turn_page(reader, error);
        uint64_t shape[2] = {page && ok ? page->size : 0, page ? page->rows : 0};
        comm_send(comm, 0, shape, sizeof shape);
        if (shape[0] == 0 || !is_asked(comm))
            break;
        comm_send(comm, 0, reader->next, shape[0]);
    }
    spool_reader_destroy(reader);
    return ok;
}

/* Sets `*broken` if the rank failed, so that no later rank's rows are passed off as following on. */
static bool fetch_pages(Spool *spool, size_t rank, bool ok, bool *broken, Sink *sink, Error *error) {
    Comm *comm = spool->runtime->comm;
    while (ask(comm, rank, ok && !*broken && !sink->is_full)) {
        uint64_t shape[2];
        comm_receive(comm, rank, shape, sizeof shape);
        *broken = shape[0] == 0 && shape[1] > 0;
        if (shape[0] == 0)
            break;
        Page *page = spill_create_page(spool->runtime->spill, shape[0], error);
        if (!ask(comm, rank, page != NULL) || !page)
            return false;
        comm_receive(comm, rank, page->bytes, page->size = shape[0]);
        page->rows = shape[1];
        spool_adopt(spool, page);
        ok = spool_replay(spool, sink, error);
        spool_clear(spool);
    }
    return ok;
}

bool spool_drain_to_root(Spool *spool, Sink *sink, Error *error) {
    Comm *comm = spool->runtime->comm;
    g_autofree uint64_t *rows = g_new(uint64_t, comm_size(comm));
    comm_gather_all(comm, &spool->rows, sizeof *rows, rows);
    bool ok = comm_rank(comm) == 0 || spool->rows == 0 || serve_pages(spool, error);
    bool broken = false;
    for (size_t rank = 1; comm_rank(comm) == 0 && rank < comm_size(comm); rank++)
        if (rows[rank] > 0)
            ok = fetch_pages(spool, rank, ok, &broken, sink, error);
    spool_clear(spool);
    return ok;
}
