#include "learn/patterns.h"

#include "base/hash.h"
#include "learn/blocks.h"

enum { BLOCK_BYTES = 40 << 10, PIECE_ROWS = 1 << 15, TABLED_MEANS = 64, QUANTILES = 1024 };

typedef struct Binning {
    const Examples *examples;
    const Bins *bins;
    Spool *rows;
    Arena arena;
} Binning;

typedef struct Packer {
    Sink sink;
    Patterns *patterns;
    char *block;
    size_t rows;
} Packer;

static bool bin_batch(void *context, const ExampleBatch *batch, Error *error) {
    Binning *binning = context;
    size_t width = binning->examples->model->feature_count + 1;
    Vector column;
    arena_reset(&binning->arena);
    uint8_t *bytes = arena_allocate(&binning->arena, batch->rows * width, error);
    if (!bytes || !vector_allocate(&column, type_of(TYPE_BINARY), batch->rows, &binning->arena, error))
        return false;
    for (size_t i = 0; i + 1 < width; i++)
        bins_assign(binning->examples, binning->bins, batch, i, bytes + i, width);
    for (size_t row = 0; row < batch->rows; row++, bytes += width) {
        bytes[width - 1] = batch->labels[row];
        column.texts[row] = (Text){(char *)bytes, width};
    }
    return spool_append(binning->rows, &(Batch){batch->rows, 1, &column}, error);
}

static bool end_block(Sink *sink, Error *error) {
    Packer *packer = (Packer *)sink;
    size_t rows = packer->rows;
    packer->rows = 0;
    packer->patterns->count += rows;
    return rows == 0 || blocks_append(packer->patterns->blocks, packer->block, rows * packer->patterns->stride, error);
}

static bool pack(Sink *sink, const Batch *batch, Error *error) {
    Packer *packer = (Packer *)sink;
    for (size_t row = 0; row < batch->rows; row++) {
        uint16_t piece = 0;
        for (int64_t left = batch->columns[1].integers[row]; left > 0; left -= PIECE_ROWS) {
            char *pattern = packer->block + packer->rows++ * packer->patterns->stride;
            PatternTail tail = {(uint16_t)MIN(left, PIECE_ROWS), piece++};
            memcpy(text_copy(pattern, vector_text(&batch->columns[0], row)), &tail, sizeof tail);
            if (packer->rows == packer->patterns->block_rows && !end_block(sink, error))
                return false;
        }
    }
    return true;
}

static void tabulate_poisson(uint8_t *table) {
    for (int mean = 1; mean <= TABLED_MEANS; mean++) {
        double chance = exp(-mean), below = chance;
        uint8_t weight = 0;
        for (int i = 0; i < QUANTILES; i++) {
            while (below * QUANTILES < i + 0.5)
                below += chance *= (double)mean / ++weight;
            *table++ = weight;
        }
    }
}

/* Past the table the distribution is close to normal, as is the sum of four uniform numbers. */
static inline uint16_t draw_poisson(const uint8_t *table, size_t mean, uint64_t random) {
    if (LIKELY(mean <= TABLED_MEANS))
        return table[(mean - 1) * QUANTILES + random % QUANTILES];
    int sum = (uint16_t)random + (uint16_t)(random >> 16) + (uint16_t)(random >> 32) + (uint16_t)(random >> 48);
    return (uint16_t)((double)mean + 0.5 + ((double)sum / UINT16_MAX - 2) * sqrt(3 * (double)mean));
}

bool patterns_collect(Patterns *patterns, const Host *host, Examples *examples, const Bins *bins, Error *error) {
    Runtime *runtime = host->runtime;
    size_t stride = examples->model->feature_count + 1 + sizeof(PatternTail);
    *patterns = (Patterns){type_of(TYPE_BINARY), .stride = stride,
                           .block_rows = MIN(BLOCK_BYTES / stride, tuning_batch_rows(runtime->tuning)),
                           .poisson = g_malloc((size_t)TABLED_MEANS * QUANTILES)};
    tabulate_poisson(patterns->poisson);
    patterns->blocks = patterns_create_spool(patterns, runtime);
    Binning binning = {examples, bins, patterns_create_spool(patterns, runtime), {.memory = runtime->memory}};
    bool ok = comm_agree(runtime->comm, examples_visit(examples, bin_batch, &binning, error), error);
    arena_release(&binning.arena);
    spool_clear(examples->rows);
    char block[BLOCK_BYTES];
    Packer packer = {{pack, end_block, false}, patterns, block, 0};
    ok = ok && host->query(host, "SELECT bins, count(*) FROM examples GROUP BY bins", (const char *[]){"bins"},
                           binning.rows, &packer.sink, error);
    spool_destroy(binning.rows);
    return ok;
}

void patterns_release(Patterns *patterns) {
    spool_destroy(patterns->blocks);
    g_free(patterns->poisson);
}

static bool sample_block(const Patterns *patterns, Text block, const uint64_t *keys, Spool *const *samples,
                         size_t count, Error *error) {
    size_t stride = patterns->stride, rows = block.length / stride;
    const uint8_t *table = patterns->poisson;
    uint64_t hashes[BATCH_ROWS];
    uint16_t means[BATCH_ROWS];
    for (size_t row = 0; row < rows; row++) {
        hashes[row] = hash_bytes(block.data + row * stride, stride);
        means[row] = ((const PatternTail *)(block.data + (row + 1) * stride) - 1)->count;
    }
    for (uint32_t tree = 0; tree < count; tree++) {
        Draw draws[BATCH_ROWS];
        size_t drawn = 0;
        uint64_t key = keys[tree];
        for (size_t row = 0; row < rows; row++) {
            uint16_t weight = draw_poisson(table, means[row], hash_word(hashes[row] ^ key));
            draws[drawn] = (Draw){tree, (uint16_t)row, weight};
            drawn += weight > 0;
        }
        if (!blocks_append(samples[tree], draws, drawn * sizeof *draws, error))
            return false;
    }
    return true;
}

bool patterns_sample(const Patterns *patterns, const uint64_t *keys, Spool *const *samples, size_t count,
                     Error *error) {
    BlockReader reader = {.reader = spool_reader_create(patterns->blocks)};
    bool ok = true;
    for (uint64_t i = 0; ok && i < spool_rows(patterns->blocks); i++) {
        Text block;
        ok = blocks_next(&reader, &block, error) && sample_block(patterns, block, keys, samples, count, error);
    }
    spool_reader_destroy(reader.reader);
    return ok;
}
