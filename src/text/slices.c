#include "text/slices.h"

#include "text/head.h"
#include "text/presence.h"

/* A reading that lags by more than this catches up a batch at a time. */
enum { FAR_BEHIND = 1 << 20 };

/* One way to read the text after a line start. */
typedef struct Guess {
    Records *records;
    uint64_t first_start; /* of a record */
    bool is_alive;
} Guess;

/* A malformed record ends the guess. Any other failure is one. */
static bool judge(Guess *guess, bool ok) {
    guess->is_alive = ok;
    return ok || guess->records->is_malformed;
}

static bool race(const Runtime *runtime, Guess *a, Guess *b, Error *error) {
    while (a->is_alive && b->is_alive && records_offset(a->records) != records_offset(b->records)) {
        bool a_lags = records_offset(a->records) < records_offset(b->records);
        Guess *behind = a_lags ? a : b;
        uint64_t lag = records_offset((a_lags ? b : a)->records) - records_offset(behind->records);
        uint64_t before = records_offset(behind->records);
        if (!runtime_continues(runtime, error) ||
            !judge(behind, records_next(behind->records, lag > FAR_BEHIND ? BATCH_ROWS : 1, error)))
            return false;
        behind->is_alive &= records_offset(behind->records) > before;
    }
    return true;
}

/* `outside` stands at a line start. Leaves `boundary` alone if the text is malformed both ways. */
static bool resolve_quotes(const Runtime *runtime, Records *outside, uint64_t *boundary, Error *error) {
    Guess a = {outside, records_offset(outside), true};
    Guess b = {.records = records_create(runtime->memory, runtime->tuning, outside->format, error)};
    bool ok =
        b.records && records_open(b.records, outside->file, error) && records_seek(b.records, a.first_start, error);
    if (ok) {
        b.records->is_guessing = true;
        ok = judge(&b, records_leave_quotes(b.records, error));
        b.first_start = records_offset(b.records);
    }
    ok = ok && race(runtime, &a, &b, error);
    if (a.is_alive && b.is_alive)
        *boundary = records_offset(a.records);
    else if (a.is_alive || b.is_alive)
        *boundary = a.is_alive ? a.first_start : b.first_start;
    records_destroy(b.records);
    return ok;
}

/* Both offsets are in the file. A file that cannot be read at all goes to the rank before, which says why. */
static bool settle_in_file(const Runtime *runtime, const TextScan *scan, Records *records, const TextFile *file,
                           uint64_t cut, uint64_t *boundary, Error *error) {
    Head head;
    *boundary = file->size;
    records->is_guessing = true;
    if (!head_read(records, scan, file, &head, error))
        return error->kind == ERROR_GENERAL;
    if (!decoder_is_plain(records->lines.decoder) || cut <= head.data_offset) {
        *boundary = cut - text_file_origin(file) < file->size - cut ? text_file_origin(file) : file->size;
        return true;
    }
    /* A fault that cut the first lines short ends the scan, so no rank need start on the rest of the file. */
    if (!records_next(records, 1, error))
        return records->is_malformed;
    bool found;
    if (!records_seek(records, cut - 1, error) || !records_skip_line(records, &found, error))
        return records->is_malformed;
    if (found && !scan->format.quote)
        *boundary = records_offset(records);
    return !found || !scan->format.quote || resolve_quotes(runtime, records, boundary, error);
}

bool slices_settle(const Runtime *runtime, const TextScan *scan, uint64_t cut, uint64_t *boundary, Error *error) {
    const TextFile *file = scan->list.files;
    const TextFile *end = file + scan->list.count;
    for (*boundary = 0; file < end && *boundary + text_file_weight(file) <= cut; file++)
        *boundary += text_file_weight(file);
    if (*boundary == cut)
        return true;
    Records *records = records_create(runtime->memory, runtime->tuning, &scan->format, error);
    if (!records)
        return false;
    uint64_t offset;
    error->kind = ERROR_GENERAL;
    bool ok = settle_in_file(runtime, scan, records, file, text_file_origin(file) + cut - *boundary, &offset, error);
    *boundary += MIN(offset, file->size) - text_file_origin(file);
    records_destroy(records);
    return ok;
}

bool slices_agree(const Runtime *runtime, const TextScan *scan, Slice *slice, Error *error) {
    size_t ranks = comm_size(runtime->comm);
    size_t rank = comm_rank(runtime->comm);
    if (!presence_check(runtime, scan->list, error))
        return false;
    uint64_t mine = 0;
    bool ok = slices_settle(runtime, scan, text_files_cut(scan->list, rank, ranks), &mine, error);
    if (!comm_agree(runtime->comm, ok, error))
        return false;
    g_autofree uint64_t *boundaries = g_new(uint64_t, ranks + 1);
    comm_gather_all(runtime->comm, &mine, sizeof mine, boundaries);
    boundaries[ranks] = text_files_cut(scan->list, ranks, ranks);
    *slice = (Slice){0};
    for (size_t i = 0; i <= rank; i++)
        slice->from = MAX(slice->from, boundaries[i]);
    slice->to = MAX(slice->from, boundaries[rank + 1]);
    return true;
}
