#include "unit.h"

#include "partition/key_bitmap.h"
#include "partition/key_table.h"
#include "partition/partitions.h"
#include "partition/spill.h"

enum { WIDTH = 4, BATCHES = 40 };

typedef struct Fixture {
    Comm *comm;
    Runtime *runtime;
    GRand *random;
    Pool *pool;
    Arena arena;
    const Type *types[WIDTH];
    Vector columns[WIDTH];
    Error error;
} Fixture;

static void set_up(Fixture *fixture, size_t memory, guint32 seed) {
    *fixture = (Fixture){.comm = comm_alone(), .random = g_rand_new_with_seed(seed), .pool = pool_create()};
    fixture->runtime = runtime_create(fixture->comm, memory, NULL);
    fixture->arena.memory = fixture->runtime->memory;
    const Type *types[] = {type_of(TYPE_BIGINT), type_of(TYPE_STRING), type_of(TYPE_DOUBLE),
                           type_decimal(fixture->pool, 38, 0)};
    memcpy(fixture->types, types, sizeof types);
}

static void tear_down(Fixture *fixture) {
    arena_release(&fixture->arena);
    CU_ASSERT_EQUAL(memory_used(fixture->runtime->memory), 0);
    runtime_destroy(fixture->runtime);
    comm_destroy(fixture->comm);
    pool_destroy(fixture->pool);
    g_rand_free(fixture->random);
}

static Value random_value(Fixture *fixture, const Type *type, int bits) {
    static const char *const WORDS[] = {"", "a", "pv", "cart", "a longer string than sixteen bytes", "内蒙古"};
    int64_t number =
        g_rand_int_range(fixture->random, -3, 4) * ((int64_t)1 << g_rand_int_range(fixture->random, 0, bits + 1));
    if (bits > 2 && g_rand_int_range(fixture->random, 0, 20) == 0)
        return VALUE_NULL;
    switch (type_layout(type)) {
    case LAYOUT_INTEGER:
        return (Value){.integer = number};
    case LAYOUT_REAL:
        return (Value){.real = (double)(number % 3) / 4};
    case LAYOUT_DECIMAL:
        return (Value){.decimal = (Decimal)(number % 2) * INT64_MAX * 1000};
    default:
        return (Value){.text = text_of(WORDS[g_rand_int_range(fixture->random, 0, MIN(bits + 1, 6))])};
    }
}

/* Later batches have wider ranges, more strings, and NULLs, so that layouts are outgrown again and again. */
static Batch random_batch(Fixture *fixture, size_t width, int bits) {
    size_t rows = (size_t)g_rand_int_range(fixture->random, 1, BATCH_ROWS + 1);
    arena_reset(&fixture->arena);
    for (size_t i = 0; i < width; i++) {
        CU_ASSERT_FATAL(
            vector_allocate_nullable(&fixture->columns[i], fixture->types[i], rows, &fixture->arena, &fixture->error));
        for (size_t row = 0; row < rows; row++)
            vector_set(&fixture->columns[i], row, random_value(fixture, fixture->types[i], bits));
    }
    return (Batch){rows, width, fixture->columns};
}

static char *describe(const Batch *batch, size_t row) {
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < batch->width; i++) {
        Value value = vector_get(&batch->columns[i], row);
        Layout layout = type_layout(batch->columns[i].type);
        if (value.is_null)
            g_string_append(out, "NULL|");
        else if (layout == LAYOUT_TEXT)
            g_string_append_printf(out, "'%.*s'|", (int)value.text.length, value.text.length ? value.text.data : "");
        else
            g_string_append_printf(out, "%" G_GINT64_FORMAT "|", value.integer);
    }
    return g_string_free(out, false);
}

static size_t check_numbers(GHashTable *model, const Batch *batch, const uint32_t *numbers, bool adds) {
    size_t wrong = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        g_autofree char *key = describe(batch, row);
        if (adds && !g_hash_table_contains(model, key))
            g_hash_table_insert(model, g_strdup(key), GUINT_TO_POINTER(g_hash_table_size(model) + 1));
        wrong += numbers[row] != GPOINTER_TO_UINT(g_hash_table_lookup(model, key)) - 1;
    }
    return wrong;
}

static void key_table_numbers_keys_as_first_seen(void) {
    for (guint32 width = 1; width <= WIDTH; width++) {
        Fixture fixture;
        set_up(&fixture, 1 << 26, width);
        KeyTable *table = key_table_create(fixture.runtime->memory, fixture.types, width);
        g_autoptr(GHashTable) model = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        uint32_t numbers[BATCH_ROWS];
        for (int i = 0; i < BATCHES; i++) {
            Batch batch = random_batch(&fixture, width, i * 61 / (BATCHES - 1));
            CU_ASSERT_FATAL(key_table_find(table, batch.columns, batch.rows, numbers, &fixture.error));
            CU_ASSERT_EQUAL(check_numbers(model, &batch, numbers, false), 0);
            CU_ASSERT_FATAL(key_table_add(table, batch.columns, batch.rows, numbers, &fixture.error));
            CU_ASSERT_EQUAL(check_numbers(model, &batch, numbers, true), 0);
        }
        Batch keys = {MIN(key_table_count(table), BATCH_ROWS), width, fixture.columns};
        CU_ASSERT_FATAL(key_table_keys(table, 0, keys.rows, fixture.columns, &fixture.arena, &fixture.error));
        for (uint32_t i = 0; i < keys.rows; i++)
            numbers[i] = i;
        CU_ASSERT_EQUAL(check_numbers(model, &keys, numbers, false), 0);
        key_table_destroy(table);
        tear_down(&fixture);
    }
}

typedef struct Listing {
    Sink sink;
    GPtrArray *rows;
} Listing;

static bool list_rows(Sink *sink, const Batch *batch, UNUSED Error *error) {
    for (size_t row = 0; row < batch->rows; row++)
        g_ptr_array_add(((Listing *)sink)->rows, describe(batch, row));
    return true;
}

static Listing start_listing(void) {
    return (Listing){{.push = list_rows}, g_ptr_array_new_with_free_func(g_free)};
}

static void key_bitmap_keeps_its_keys_until_it_is_outgrown(void) {
    Fixture fixture;
    set_up(&fixture, 1 << 26, 5);
    KeyBitmap *bitmap = key_bitmap_create(fixture.runtime->memory, fixture.types, 2, 1 << 20);
    g_autoptr(GHashTable) model = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool added = true;
    for (int bits = 0; added; bits++) {
        Batch batch = random_batch(&fixture, 2, bits);
        CU_ASSERT_FATAL(key_bitmap_add(bitmap, batch.columns, batch.rows, &added, &fixture.error));
        for (size_t row = 0; added && row < batch.rows; row++)
            g_hash_table_add(model, describe(&batch, row));
    }
    CU_ASSERT(g_hash_table_size(model) > 100);
    Listing listing = start_listing();
    CU_ASSERT(key_bitmap_emit(bitmap, &listing.sink, &fixture.error));
    for (size_t i = 0; i < listing.rows->len; i++)
        CU_ASSERT(g_hash_table_remove(model, listing.rows->pdata[i]));
    CU_ASSERT_EQUAL(g_hash_table_size(model), 0);
    g_ptr_array_unref(listing.rows);
    key_bitmap_destroy(bitmap);
    tear_down(&fixture);
}

static void partitions_keep_order_through_spilling(void) {
    enum { COUNT = 5, BUDGET = 1 << 20 };
    Fixture fixture;
    set_up(&fixture, BUDGET, 6);
    Partitions *partitions = partitions_create(fixture.runtime, fixture.types, WIDTH, COUNT);
    Listing expected[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = start_listing();
    for (int i = 0; i < BATCHES; i++) {
        Batch batch = random_batch(&fixture, WIDTH, i);
        uint32_t targets[BATCH_ROWS];
        for (size_t row = 0; row < batch.rows; row++) {
            targets[row] = i % 3 == 0 ? 1 : (uint32_t)g_rand_int_range(fixture.random, 0, COUNT);
            g_ptr_array_add(expected[targets[row]].rows, describe(&batch, row));
        }
        CU_ASSERT_FATAL(partitions_append(partitions, &batch, targets, &fixture.error));
    }
    CU_ASSERT_FATAL(partitions_exchange(partitions, &fixture.error));
    CU_ASSERT(spill_bytes_written(fixture.runtime->spill) > 0);
    for (size_t i = 0; i < COUNT; i++) {
        Spool *spool = partitions_take(partitions, i);
        Listing found = start_listing();
        CU_ASSERT(spool_consume(spool, &found.sink, &fixture.error));
        g_ptr_array_add(found.rows, NULL);
        g_ptr_array_add(expected[i].rows, NULL);
        CU_ASSERT(g_strv_equal((const char **)found.rows->pdata, (const char **)expected[i].rows->pdata));
        g_ptr_array_unref(found.rows);
        g_ptr_array_unref(expected[i].rows);
        spool_destroy(spool);
    }
    CU_ASSERT(memory_peak(fixture.runtime->memory) <= BUDGET);
    partitions_destroy(partitions);
    tear_down(&fixture);
}

CU_TestInfo unit_tests[] = {UNIT_TEST(key_table_numbers_keys_as_first_seen),
                            UNIT_TEST(key_bitmap_keeps_its_keys_until_it_is_outgrown),
                            UNIT_TEST(partitions_keep_order_through_spilling), CU_TEST_INFO_NULL};
