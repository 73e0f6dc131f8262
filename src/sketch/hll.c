#include "sketch/hll.h"

#include <glib.h>

enum { VERSION = 1, FORM_EXACT = 0, FORM_DENSE = 1, REGISTER_BITS = 6, CACHED_BYTES = 1 << 20 };

/* The table is buckets of one cache line, each filled from its start. */
enum { BUCKET_BITS = 3, BUCKET_SLOTS = 1 << BUCKET_BITS, BUCKET_BYTES = 64, MOST_HASHES = HLL_EXACT_COUNT + 1 };

typedef struct Header {
    char magic[2];
    uint8_t version;
    uint8_t precision;
    uint8_t form;
} Header;

unsigned hll_precision_for(double relative_error) {
    for (unsigned precision = HLL_LEAST_PRECISION; precision <= HLL_MOST_PRECISION; precision++)
        if (1.04 / sqrt(1 << precision) <= relative_error)
            return precision;
    return 0;
}

static size_t slot_count(const Hll *sketch) {
    return sketch->slots ? (size_t)1 << sketch->slot_bits : 0;
}

static unsigned greatest_rank(unsigned precision) {
    return 64 - precision + 1;
}

static inline void observe(uint8_t *registers, unsigned precision, uint64_t hash) {
    uint8_t rank = (uint8_t)(__builtin_ctzll(hash | (uint64_t)1 << (64 - precision)) + 1);
    uint8_t *target = &registers[hash >> (64 - precision)];
    *target = MAX(*target, rank);
}

/* Observes, at any precision up to `from`, a hash that would have set register `index` to `rank` at that one. */
static inline void observe_register(Hll *sketch, unsigned from, size_t index, unsigned rank) {
    if (rank > 0)
        observe(sketch->registers, sketch->precision,
                (uint64_t)index << (64 - from) | (uint64_t)(rank < greatest_rank(from)) << (rank - 1));
}

/* Buckets are picked by the top bits, so the table is nearly in ascending order. */
static inline size_t home_of(const Hll *sketch, uint64_t hash) {
    return hash >> (64 - sketch->slot_bits) & ~(size_t)(BUCKET_SLOTS - 1);
}

/* A whole bucket is compared at once, as a hash's place in it cannot be predicted. */
TEMPLATE void insert(Hll *sketch, uint64_t hash) {
    enum { FOUND = 2 * BUCKET_SLOTS };
    for (size_t at = home_of(sketch, hash);; at = (at + BUCKET_SLOTS) & (slot_count(sketch) - 1)) {
        uint64_t *bucket = sketch->slots + at;
        uint64_t tally = 0; /* of the slots in use, plus FOUND */
#pragma GCC unroll 1
        for (size_t i = 0; i < BUCKET_SLOTS; i++)
            tally += (uint64_t)(bucket[i] != 0) + (bucket[i] == hash ? FOUND : 0);
        if (tally >= FOUND)
            return;
        if (LIKELY(tally < BUCKET_SLOTS)) {
            bucket[tally] = hash;
            sketch->count++;
            return;
        }
    }
}

static size_t list_hashes(const Hll *sketch, uint64_t hashes[MOST_HASHES + 1]) {
    size_t count = 0;
    for (size_t at = 0; sketch->slots && at < slot_count(sketch); at++) {
        hashes[count] = sketch->slots[at];
        count += sketch->slots[at] != 0;
    }
    return count;
}

static inline bool is_crowded(size_t count, unsigned slot_bits) {
    return 4 * count > (size_t)3 << slot_bits;
}

/* Beyond the smallest sizes a table grows fourfold, because the heap takes nothing back. */
VECTORIZED static bool grow_table(Hll *sketch, size_t count, Arena *heap, Error *error) {
    unsigned bits = BUCKET_BITS;
    while (is_crowded(count, bits))
        bits += bits < 5 ? 1 : 2;
    size_t size = sizeof(uint64_t) << bits;
    char *room = arena_reserve(heap, size + BUCKET_BYTES, error);
    if (!room)
        return false;
    size_t padding = -(uintptr_t)room % BUCKET_BYTES;
    arena_commit(heap, padding + size);
    uint64_t hashes[MOST_HASHES + 1];
    size_t old_count = list_hashes(sketch, hashes);
    sketch->slots = (uint64_t *)(room + padding);
    sketch->slot_bits = (uint8_t)bits;
    sketch->count = 0;
    memset(sketch->slots, 0, size);
    for (size_t i = 0; i < old_count; i++)
        insert(sketch, hashes[i]);
    return true;
}

/* The registers take the table's place if they fit there. */
static bool make_dense(Hll *sketch, Arena *heap, Error *error) {
    uint64_t hashes[MOST_HASHES + 1];
    size_t count = list_hashes(sketch, hashes);
    size_t size = (size_t)1 << sketch->precision;
    bool fits = sketch->slots && size <= slot_count(sketch) * sizeof *hashes;
    uint8_t *registers = fits ? sketch->registers : arena_allocate(heap, size, error);
    if (!registers)
        return false;
    sketch->registers = memset(registers, 0, size);
    sketch->is_dense = true;
    for (size_t i = 0; i < count; i++)
        observe(registers, sketch->precision, hashes[i]);
    return true;
}

TEMPLATE bool add(Hll *sketch, unsigned precision, uint64_t hash, Arena *heap, Error *error) {
    hash += hash == 0;
    if (LIKELY(sketch->is_dense)) {
        observe(sketch->registers, sketch->precision, hash);
        return true;
    }
    if (UNLIKELY(!sketch->slots)) {
        sketch->precision = sketch->precision ? sketch->precision : (uint8_t)precision;
        if (!grow_table(sketch, 1, heap, error))
            return false;
    }
    insert(sketch, hash);
    if (UNLIKELY(sketch->count > HLL_EXACT_COUNT))
        return make_dense(sketch, heap, error);
    return !is_crowded(sketch->count, sketch->slot_bits) || grow_table(sketch, sketch->count, heap, error);
}

/* Two misses lie between a row and its register or slot, so the sketch is fetched from further ahead.
 * Unless this is inlined early, GCC takes it for a function with no effect and drops the call. */
TEMPLATE void prefetch(const Hll *sketches, const uint32_t *groups, const uint64_t *hashes, size_t left) {
    enum { AHEAD = 12 };
    if (left <= 2 * AHEAD)
        return;
    __builtin_prefetch(&sketches[groups[2 * AHEAD]]);
    const Hll *sketch = &sketches[groups[AHEAD]];
    unsigned bits = sketch->is_dense ? sketch->precision : sketch->slot_bits + 3U;
    __builtin_prefetch((const void *)((uintptr_t)sketch->registers + (hashes[AHEAD] >> (64 - bits))), 1);
}

TEMPLATE void observe_all(uint8_t *restrict registers, unsigned precision, const uint64_t *restrict hashes,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        observe(registers, precision, hashes[i] + (hashes[i] == 0));
}

VECTORIZED bool hll_add_hashes(Hll *sketches, const uint32_t *groups, unsigned precision, const uint64_t *hashes,
                               const uint8_t *skipped, size_t count, Arena *heap, Error *error) {
    if (!groups && !skipped && sketches->is_dense) {
        observe_all(sketches->registers, sketches->precision, hashes, count);
        return true;
    }
    bool is_large = groups && heap->size > CACHED_BYTES;
    for (size_t i = 0; i < count; i++) {
        if (is_large)
            prefetch(sketches, groups + i, hashes + i, count - i);
        if (!(skipped && skipped[i]) && !add(&sketches[groups ? groups[i] : 0], precision, hashes[i], heap, error))
            return false;
    }
    return true;
}

bool hll_add_vector(Hll *sketches, const uint32_t *groups, unsigned precision, const Vector *vector, size_t rows,
                    Arena *heap, Error *error) {
    uint64_t hashes[BATCH_ROWS];
    vector_hash(vector, rows, hashes);
    return hll_add_hashes(sketches, groups, precision, hashes, vector->nulls, rows, heap, error);
}

/* Ertl's correction for registers still at 0: x + the sum over k >= 1 of x^(2^k) * 2^(k-1). */
static double sigma(double x) {
    double sum = x;
    double previous;
    double weight = 1;
    do {
        previous = sum;
        x *= x;
        sum += x * weight;
        weight *= 2;
    } while (sum != previous);
    return sum;
}

/* His correction for registers at the greatest rank: (1 - x - the sum over k >= 1 of (1 - x^(2^-k))^2 / 2^k) / 3. */
static double tau(double x) {
    double sum = 1 - x;
    double previous;
    double weight = 1;
    do {
        previous = sum;
        x = sqrt(x);
        weight /= 2;
        sum -= (1 - x) * (1 - x) * weight;
    } while (sum != previous);
    return sum / 3;
}

int64_t hll_estimate(const Hll *sketch) {
    if (!sketch->is_dense)
        return sketch->count;
    size_t size = (size_t)1 << sketch->precision;
    /* Most registers may be alike, and one tally would make each wait for the last. */
    uint32_t tallies[8][1 << REGISTER_BITS] = {0};
    for (size_t at = 0; at < size; at += 8)
        for (size_t lane = 0; lane < 8; lane++)
            tallies[lane][sketch->registers[at + lane]]++;
    uint32_t *ranks = tallies[0];
    for (size_t lane = 1; lane < 8; lane++)
        for (size_t rank = 0; rank < 1 << REGISTER_BITS; rank++)
            ranks[rank] += tallies[lane][rank];
    double m = (double)size;
    unsigned top = greatest_rank(sketch->precision);
    double sum = m * tau(1 - ranks[top] / m);
    for (unsigned rank = top - 1; rank > 0; rank--)
        sum = (sum + ranks[rank]) / 2;
    sum += m * sigma(ranks[0] / m);
    return llround(CLAMP(m * m / (2 * M_LN2 * sum), HLL_EXACT_COUNT + 1, 0x1p62));
}

static void save_hashes(const Hll *sketch, char *out) {
    uint64_t sorted[MOST_HASHES + 1];
    size_t count = list_hashes(sketch, sorted);
    for (size_t i = 1; i < count; i++) {
        uint64_t hash = sorted[i];
        size_t place = i;
        for (; place > 0 && sorted[place - 1] > hash; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = hash;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * sizeof *sorted, &(uint64_t){GUINT64_TO_LE(sorted[i])}, sizeof *sorted);
}

static size_t packed_size(unsigned precision) {
    return ((size_t)REGISTER_BITS << precision) / 8;
}

static void save_registers(const Hll *sketch, char *out) {
    const uint8_t *registers = sketch->registers;
    for (const char *end = out + packed_size(sketch->precision); out < end; out += 3, registers += 4) {
        uint32_t bits = 0;
        for (unsigned i = 0; i < 4; i++)
            bits |= (uint32_t)registers[i] << (REGISTER_BITS * i);
        memcpy(out, &(uint32_t){GUINT32_TO_LE(bits)}, 3);
    }
}

bool hll_save(const Hll *sketch, Text *saved, Arena *arena, Error *error) {
    Header header = {{'H', 'L'},
                     VERSION,
                     sketch->precision ? sketch->precision : HLL_MOST_PRECISION,
                     sketch->is_dense ? FORM_DENSE : FORM_EXACT};
    size_t size =
        sizeof header + (sketch->is_dense ? packed_size(sketch->precision) : sketch->count * sizeof(uint64_t));
    char *out = arena_bytes(arena, size, error);
    if (!out)
        return false;
    memcpy(out, &header, sizeof header);
    (sketch->is_dense ? save_registers : save_hashes)(sketch, out + sizeof header);
    *saved = (Text){out, size};
    return true;
}

/* In place: a register only ever feeds one at or before its own index. */
static void lower_precision(Hll *sketch, unsigned precision) {
    unsigned old = sketch->precision;
    if (old != 0 && old <= precision)
        return;
    sketch->precision = (uint8_t)precision;
    for (size_t at = 0; old != 0 && sketch->is_dense && at < (size_t)1 << old; at++) {
        unsigned rank = sketch->registers[at];
        sketch->registers[at] = 0;
        observe_register(sketch, old, at, rank);
    }
}

static bool refuse(Error *error) {
    return error_set(error, "a value is not a HyperLogLog sketch, or is a damaged one") ||
           error_hint(error, "Make sketches with hll_sketch_agg(), and keep them in a BINARY column.");
}

VECTORIZED static bool merge_hashes(Hll *sketch, Text body, Arena *heap, Error *error) {
    size_t count = body.length / sizeof(uint64_t);
    if (body.length % sizeof(uint64_t) != 0 || count > HLL_EXACT_COUNT)
        return refuse(error);
    /* In a table too small for them, ascending hashes would all crowd its first slots. */
    if (!sketch->is_dense && is_crowded(count, sketch->slot_bits) && !grow_table(sketch, count, heap, error))
        return false;
    for (size_t at = 0; at < body.length; at += sizeof(uint64_t))
        if (!add(sketch, sketch->precision, GUINT64_FROM_LE(load_64(body.data + at)), heap, error))
            return false;
    return true;
}

static bool merge_registers(Hll *sketch, unsigned precision, Text body, Arena *heap, Error *error) {
    if (body.length != packed_size(precision))
        return refuse(error);
    if (!sketch->is_dense && !make_dense(sketch, heap, error))
        return false;
    const uint8_t *bytes = (const uint8_t *)body.data;
    uint8_t *registers = sketch->registers;
    bool is_alike = precision == sketch->precision;
    for (size_t index = 0; index < (size_t)1 << precision; bytes += 3) {
        uint32_t bits = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
        for (unsigned i = 0; i < 4; i++, index++, bits >>= REGISTER_BITS) {
            uint8_t rank = bits & ((1 << REGISTER_BITS) - 1);
            if (rank > greatest_rank(precision))
                return refuse(error);
            if (is_alike)
                registers[index] = MAX(registers[index], rank);
            else
                observe_register(sketch, precision, index, rank);
        }
    }
    return true;
}

bool hll_merge(Hll *sketch, Text saved, Arena *heap, Error *error) {
    Header header;
    if (saved.length < sizeof header || memcmp(saved.data, "HL", sizeof header.magic) != 0)
        return refuse(error);
    memcpy(&header, saved.data, sizeof header);
    if (header.version != VERSION)
        return error_set(error, "a HyperLogLog sketch has format version %u, and this skep reads version %d",
                         header.version, VERSION) ||
               error_hint(error, "Use the release that made it, or make it again with hll_sketch_agg().");
    if (header.precision < HLL_LEAST_PRECISION || header.precision > HLL_MOST_PRECISION || header.form > FORM_DENSE)
        return refuse(error);
    lower_precision(sketch, header.precision);
    Text body = {saved.data + sizeof header, saved.length - sizeof header};
    return header.form == FORM_EXACT ? merge_hashes(sketch, body, heap, error)
                                     : merge_registers(sketch, header.precision, body, heap, error);
}
