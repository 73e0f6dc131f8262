#include "unit.h"

#include "base/hash.h"
#include "sketch/hll.h"
#include "sketch/quantiles.h"

#include <glib.h>

static Error error;

static Arena open_heap(void) {
    return (Arena){.memory = memory_create((size_t)1 << 28)};
}

static void close_heap(Arena *heap) {
    arena_release(heap);
    memory_destroy(heap->memory);
}

/* Consecutive integers, as ids are, are the hardest input for a weak hash. */
static void add_range(Hll *sketch, unsigned precision, int64_t first, int64_t end, Arena *heap) {
    int64_t integers[BATCH_ROWS];
    Vector vector = {.type = type_of(TYPE_BIGINT), .integers = integers};
    while (first < end) {
        size_t rows = (size_t)MIN(end - first, BATCH_ROWS);
        for (size_t row = 0; row < rows; row++)
            integers[row] = first++;
        CU_ASSERT_FATAL(hll_add_vector(sketch, NULL, precision, &vector, rows, heap, &error));
    }
}

static Text save(const Hll *sketch, Arena *heap) {
    Text saved = {0};
    CU_ASSERT_FATAL(hll_save(sketch, &saved, heap, &error));
    return saved;
}

static void small_counts_are_exact_and_small(void) {
    Arena heap = open_heap();
    Hll sketch = {0};
    CU_ASSERT_EQUAL(hll_estimate(&sketch), 0);
    for (int64_t count = 1; count <= HLL_EXACT_COUNT; count++) {
        add_range(&sketch, HLL_DEFAULT_PRECISION, count / 2, count, &heap);
        CU_ASSERT_EQUAL(hll_estimate(&sketch), count);
        CU_ASSERT(sizeof(uint64_t) << sketch.slot_bits <= MIN(64 * (size_t)count, 16384));
    }
    const void *table = sketch.slots;
    add_range(&sketch, HLL_DEFAULT_PRECISION, 0, 100000, &heap);
    CU_ASSERT_PTR_EQUAL(sketch.registers, table);
    CU_ASSERT(save(&sketch, &heap).length <= 16384);
    close_heap(&heap);
}

/* 1,000 trials measure a standard error to about 2% of itself, and the limit is 4.6% above the theory. */
static void standard_error_is_bounded_at_every_count(void) {
    enum { TRIALS = 1000 };
    static const int64_t COUNTS[] = {1025, 1100, 2000, 5000, 12000, 25000, 41000, 60000, 82000, 200000};
    double sums[G_N_ELEMENTS(COUNTS)] = {0};
    double squares[G_N_ELEMENTS(COUNTS)] = {0};
    Arena heap = open_heap();
    for (int64_t trial = 0; trial < TRIALS; trial++) {
        Hll sketch = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
            int64_t base = trial * 1000000;
            add_range(&sketch, HLL_DEFAULT_PRECISION, base + (i > 0 ? COUNTS[i - 1] : 0), base + COUNTS[i], &heap);
            double miss = (double)hll_estimate(&sketch) / (double)COUNTS[i] - 1;
            sums[i] += miss;
            squares[i] += miss * miss;
        }
        arena_reset(&heap);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++) {
        CU_ASSERT(sqrt(squares[i] / TRIALS) <= 0.0085);
        CU_ASSERT(fabs(sums[i] / TRIALS) <= (i == 0 ? 0.003 : 0.001));
    }
    close_heap(&heap);
}

static void merging_gives_the_same_bytes_in_any_order(void) {
    enum { PARTS = 5 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Arena heap = open_heap();
    for (int trial = 0; trial < 200; trial++) {
        Text parts[PARTS];
        int64_t ends[PARTS][2];
        unsigned least = HLL_MOST_PRECISION;
        int scale = 1 << g_rand_int_range(random, 1, 14);
        for (size_t i = 0; i < PARTS; i++) {
            unsigned precision = (unsigned)g_rand_int_range(random, HLL_LEAST_PRECISION, 16);
            least = MIN(least, precision);
            ends[i][0] = g_rand_int_range(random, 0, scale);
            ends[i][1] = ends[i][0] + g_rand_int_range(random, 1, scale);
            Hll part = {0};
            add_range(&part, precision, ends[i][0], ends[i][1], &heap);
            parts[i] = save(&part, &heap);
        }
        Hll whole = {0};
        Hll forwards = {0};
        Hll backwards = {0};
        for (size_t i = 0; i < PARTS; i++) {
            add_range(&whole, least, ends[i][0], ends[i][1], &heap);
            CU_ASSERT(hll_merge(&forwards, parts[i], &heap, &error));
            CU_ASSERT(hll_merge(&backwards, parts[PARTS - 1 - i], &heap, &error));
        }
        CU_ASSERT(text_equal(save(&forwards, &heap), save(&whole, &heap)));
        CU_ASSERT(text_equal(save(&backwards, &heap), save(&whole, &heap)));
        arena_reset(&heap);
    }
    close_heap(&heap);
}

static void saved_form_is_as_drawn(void) {
    Arena heap = open_heap();
    Hll sketch = {0};
    CU_ASSERT(hll_add_hashes(&sketch, NULL, 7, (uint64_t[]){0x0200000000000004, 0}, NULL, 2, &heap, &error));
    CU_ASSERT(text_equal(save(&sketch, &heap), (Text){"HL\1\7\0\1\0\0\0\0\0\0\0\4\0\0\0\0\0\0\2", 21}));
    char dense[5 + 96] = "HL\1\7\1";
    CU_ASSERT(hll_merge(&sketch, (Text){dense, sizeof dense}, &heap, &error));
    dense[5] = (char)(1 | 3 << 6); /* registers 0 and 1 */
    CU_ASSERT(text_equal(save(&sketch, &heap), (Text){dense, sizeof dense}));
    dense[5] = 63;
    CU_ASSERT_FALSE(hll_merge(&sketch, (Text){dense, sizeof dense}, &heap, &error));
    for (size_t length = 0; length < sizeof dense; length++)
        CU_ASSERT_FALSE(hll_merge(&sketch, (Text){dense, length}, &heap, &error));
    close_heap(&heap);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

enum { KEYS = 20000 };

/* Checks that parts merged in another order give the same sketch, and returns the worst relative error. */
static double quantile_error(int64_t *keys, size_t limit) {
    Arena heap = open_heap();
    Quantiles whole = {0};
    Quantiles merged = {0};
    Text saved[2];
    CU_ASSERT(quantiles_add(&whole, limit, keys, KEYS, &heap, &error));
    for (size_t end = KEYS; end > 0; end /= 3) {
        Quantiles part = {0};
        CU_ASSERT(quantiles_add(&part, limit, keys + end / 3, end - end / 3, &heap, &error) &&
                  quantiles_save(&part, saved, &heap, &error) &&
                  quantiles_merge(&merged, limit, *saved, &heap, &error));
    }
    Distribution distribution;
    CU_ASSERT_FATAL(quantiles_save(&whole, &saved[0], &heap, &error) &&
                    quantiles_save(&merged, &saved[1], &heap, &error) &&
                    quantiles_distribution(&merged, &distribution, &heap, &error));
    CU_ASSERT(text_equal(saved[0], saved[1]));
    CU_ASSERT(distribution.count <= limit && distribution.total == KEYS);
    qsort(keys, KEYS, sizeof *keys, compare_keys);
    double worst = 0;
    for (int64_t rank = 0; rank < KEYS; rank++)
        worst =
            fmax(worst, fabs(real_from_key(distribution_key_at(&distribution, rank)) / real_from_key(keys[rank]) - 1));
    close_heap(&heap);
    return worst;
}

static void quantiles_are_close_and_merge_alike(void) {
    static int64_t keys[KEYS];
    for (size_t i = 0; i < KEYS; i++)
        keys[i] = real_to_key((double)(hash_word(i) % 1000) - 499.5);
    CU_ASSERT_EQUAL(quantile_error(keys, 1000), 0);
    /* 20 powers of two for each sign leave 64 of 4,000 buckets to each. */
    for (size_t i = 0; i < KEYS; i++)
        keys[i] = real_to_key(exp2((double)(hash_word(i) % 2000000) / 100000) * (i % 2 ? 1 : -1));
    CU_ASSERT(quantile_error(keys, 4000) <= 1.0 / 64);
    /* Nine days of Unix times, to within their 1,024-second buckets. */
    for (size_t i = 0; i < KEYS; i++)
        keys[i] = real_to_key((double)(1511539200 + hash_word(i) % 777600));
    CU_ASSERT(quantile_error(keys, 1000) <= 1024 / 1.5e9);
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(small_counts_are_exact_and_small),          UNIT_TEST(standard_error_is_bounded_at_every_count),
    UNIT_TEST(merging_gives_the_same_bytes_in_any_order), UNIT_TEST(saved_form_is_as_drawn),
    UNIT_TEST(quantiles_are_close_and_merge_alike),       CU_TEST_INFO_NULL};
