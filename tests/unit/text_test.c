/* The text reader against libcsv, against its own scalar rules, and against the writer, on random input. */
#include "unit.h"

#include "column/nested.h"
#include "text/kernels.h"
#include "text/slices.h"
#include "text/values.h"
#include "text/writer.h"

#include <csv.h>
#include <glib/gstdio.h>
#include <zlib.h>

enum { WIDTH = 3 };

#define PICK(random, choices) ((choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))])

typedef struct Bench {
    Comm *comm;
    Runtime *runtime;
    Pool *pool;
    GRand *random;
    char *path;
    TextFile file;
    Field columns[WIDTH];
    TextScan scan;
    const Kernels *kernels;
} Bench;

/* Three string columns between commas, with no header. */
static void start(Bench *bench) {
    *bench = (Bench){.comm = comm_alone(), .pool = pool_create(), .random = g_rand_new_with_seed(7)};
    bench->runtime = runtime_create(bench->comm, 256 << 20, g_get_tmp_dir());
    g_close(g_file_open_tmp(NULL, &bench->path, NULL), NULL);
    for (size_t i = 0; i < WIDTH; i++)
        bench->columns[i] = (Field){pool_printf(bench->pool, "c%zu", i), type_of(TYPE_STRING)};
    bench->scan = (TextScan){.name = "t", .width = WIDTH, .columns = bench->columns, .list = {1, &bench->file}};
    bench->kernels = kernels_choose(KERNEL_BUILDS);
    TextOption options[] = {{"field.delim", ","}, {"skip.header.line.count", "0"}};
    Error error;
    CU_ASSERT_FATAL(text_format_declare(NULL, options, G_N_ELEMENTS(options), &bench->scan.format, &error));
}

static void stop(Bench *bench) {
    CU_ASSERT_EQUAL(memory_used(bench->runtime->memory), 0);
    g_unlink(bench->path);
    g_free(bench->path);
    g_rand_free(bench->random);
    pool_destroy(bench->pool);
    runtime_destroy(bench->runtime);
    comm_destroy(bench->comm);
}

static void put_file(Bench *bench, Text text) {
    CU_ASSERT_FATAL(g_file_set_contents_full(bench->path, text.data, (gssize)text.length, 0, 0600, NULL));
    bench->file = (TextFile){.path = bench->path, .size = text.length};
}

/* One of the pairs of a build and a buffer size. */
static void vary(Bench *bench, size_t variant) {
    bench->kernels = kernels_choose(1 + variant % KERNEL_BUILDS);
    bench->runtime->tuning.tiny = variant >= KERNEL_BUILDS;
}

static void note_text(GString *out, Text text) {
    g_string_append_printf(out, "%zu:", text.length);
    g_string_append_len(out, text.length ? text.data : "", (gssize)text.length);
}

static void note_value(GString *out, const Type *type, Value value) {
    if (value.is_null)
        g_string_append(out, "NULL ");
    else
        note_text(out, type_layout(type) == LAYOUT_TEXT ? value.text : (Text){(char *)&value, type_width(type)});
}

static void note_rows(GString *out, const Vector *vectors, size_t width, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        for (const Vector *vector = vectors; vector < vectors + width; vector++) {
            Value value = vector_get(vector, row);
            note_value(out, vector->type, value);
            if (vector->has_range && !value.is_null)
                CU_ASSERT_FATAL(value.integer >= vector->range.min && value.integer <= vector->range.max);
        }
    }
}

static bool read_slice(Bench *bench, Slice slice, GString *out, Error *error) {
    Source *source = text_source_open_slice(bench->runtime, &bench->scan, slice, bench->kernels, error);
    if (!source)
        return false;
    size_t rows;
    bool ok;
    while ((ok = source->next(source, &rows, error)) && rows > 0) {
        Vector vectors[WIDTH];
        for (size_t i = 0; ok && i < bench->scan.width; i++)
            ok = source->read(source, i, NULL, rows, &vectors[i], error);
        if (!ok)
            break;
        note_rows(out, vectors, bench->scan.width, rows);
    }
    source->destroy(source);
    return ok;
}

/* The rows of the two slices around `cut`, or else the first error. */
static GString *read_cut(Bench *bench, uint64_t cut) {
    GString *out = g_string_new(NULL);
    Error error;
    uint64_t boundary;
    if (!slices_settle(bench->runtime, &bench->scan, cut, &boundary, &error) ||
        !read_slice(bench, (Slice){0, boundary}, out, &error) ||
        !read_slice(bench, (Slice){boundary, text_file_weight(&bench->file)}, out, &error))
        g_string_assign(out, error.message);
    return out;
}

static void expect_at_cut(Bench *bench, uint64_t cut, const GString *expected) {
    g_autoptr(GString) got = read_cut(bench, cut);
    size_t same = 0;
    while (same < MIN(got->len, expected->len) && got->str[same] == expected->str[same])
        same++;
    if (!g_string_equal(got, expected))
        fprintf(stderr, "%s cut at %d differs at %zu\nexpected %.200s\n     got %.200s\n", bench->path, (int)cut, same,
                expected->str + same, got->str + same);
    CU_ASSERT_FATAL(g_string_equal(got, expected));
}

static void expect_at_every_cut(Bench *bench, const GString *expected) {
    for (size_t variant = 0; variant < 2 * KERNEL_BUILDS; variant++) {
        vary(bench, variant);
        for (uint64_t cut = 0; cut <= text_file_weight(&bench->file); cut++)
            expect_at_cut(bench, cut, expected);
    }
}

static void append_pieces(GRand *random, GString *out, const char *const *pieces, size_t choices, int most) {
    for (int left = g_rand_int_range(random, 0, most + 1); left > 0; left--)
        g_string_append(out, pieces[g_rand_int_range(random, 0, (gint32)choices)]);
}

#define APPEND_PIECES(random, out, pieces, most) append_pieces(random, out, pieces, G_N_ELEMENTS(pieces), most)

static void append_record(GRand *random, GString *out) {
    static const char *const PLAIN[] = {"a", "17", " ", "河北", "5\" disk", "0123456789abcdefghij"};
    static const char *const QUOTED[] = {"b", ",", "\"\"", "\n", "\r\n", "\r", "1,2,3\n", "λ", "0123456789abcdefghij"};
    static const char *const ENDS[] = {"\n", "\n", "\n", "\r\n", "\r", "\n\n"};
    for (size_t i = 0; i < WIDTH; i++) {
        g_string_append(out, i > 0 ? "," : "");
        if (g_rand_boolean(random)) {
            /* A row of bare separators is a row to libcsv alone. */
            g_string_append(out, i == 1 ? "x" : "");
            APPEND_PIECES(random, out, PLAIN, 2);
        } else {
            g_string_append_c(out, '"');
            APPEND_PIECES(random, out, QUOTED, 4);
            g_string_append_c(out, '"');
        }
    }
    g_string_append(out, PICK(random, ENDS));
}

static void note_field(void *bytes, size_t size, void *out) {
    note_text(out, (Text){bytes, size});
}

static int is_never_space(UNUSED unsigned char byte) {
    return 0;
}

static GString *read_with_libcsv(const GString *text) {
    GString *out = g_string_new(NULL);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_space_func(&parser, is_never_space);
    CU_ASSERT_EQUAL(csv_parse(&parser, text->str, text->len, note_field, NULL, out), text->len);
    csv_fini(&parser, note_field, NULL, out);
    csv_free(&parser);
    return out;
}

static void agrees_with_libcsv_at_every_cut(void) {
    Bench bench;
    start(&bench);
    for (int round = 0; round < 30; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int record = 0; record <= round % 10; record++)
            append_record(bench.random, text);
        g_string_truncate(text, text->len - (size_t)(round % 2));
        put_file(&bench, (Text){text->str, text->len});
        g_autoptr(GString) expected = read_with_libcsv(text);
        expect_at_every_cut(&bench, expected);
    }
    stop(&bench);
}

static void agrees_with_libcsv_over_many_blocks(void) {
    Bench bench;
    start(&bench);
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < 600000)
        append_record(bench.random, text);
    put_file(&bench, (Text){text->str, text->len});
    g_autoptr(GString) expected = read_with_libcsv(text);
    for (size_t variant = 0; variant < 2 * KERNEL_BUILDS; variant++) {
        vary(&bench, variant);
        expect_at_cut(&bench, text->len / 7 * (variant + 1), expected);
    }
    stop(&bench);
}

/* Malformed text has no oracle, but its rows or its error must not depend on how it is read. */
static void reads_any_text_the_same_at_every_cut(void) {
    static const char *const PIECES[] = {"\"", "\"", ",",  ",",     "\n",   "\n",
                                         "\r", "a",  "\\", "\",\"", "\"\n", "abcdefghijklm"};
    Bench bench;
    start(&bench);
    bench.scan.bad_values_are_null = true;
    for (int round = 0; round < 120; round++) {
        g_autoptr(GString) text = g_string_new("k,l,m\n");
        APPEND_PIECES(bench.random, text, PIECES, 40);
        put_file(&bench, (Text){text->str, text->len});
        bench.scan.format.escape = round % 3 == 0 ? '\\' : 0;
        bench.scan.format.escapes_only_quotes = round % 2;
        bench.scan.format.footer_lines = round % 5 == 0;
        bench.scan.format.skipped_lines = round % 7 == 0 ? 2 : 0;
        bench.scan.width = round % 4 == 0 ? 1 : WIDTH;
        g_autoptr(GString) expected = read_cut(&bench, 0);
        expect_at_every_cut(&bench, expected);
    }
    stop(&bench);
}

/* Reads random fields of the middle column both through the kernels and through the scalar rules alone. */
static void expect_scalar_rules(Bench *bench, const Type *type, const char *const *pieces, size_t choices, int most) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    Arena arena = {.memory = bench->runtime->memory};
    Converter converter = {.format = &bench->scan.format, .arena = &arena};
    Error error;
    for (int row = 0; row < 4 * BATCH_ROWS + 1; row++) {
        g_string_append(text, "k,");
        size_t from = text->len;
        bool is_quoted = row / BATCH_ROWS == 3 && row % 2;
        g_string_append(text, is_quoted ? "\"" : "");
        append_pieces(bench->random, text, pieces, choices, most);
        g_string_append(text, is_quoted ? "\"" : "");
        Value value;
        CU_ASSERT(values_convert(&converter, type, (Text){text->str + from, text->len - from}, false, &value, &error));
        note_text(expected, text_of("k"));
        note_value(expected, type, value);
        note_text(expected, text_of("7"));
        g_string_append(text, ",7\n");
    }
    arena_release(&arena);
    put_file(bench, (Text){text->str, text->len});
    bench->columns[1].type = type;
    bench->scan.bad_values_are_null = true;
    for (size_t variant = 0; variant <= KERNEL_BUILDS; variant++) {
        vary(bench, variant);
        expect_at_cut(bench, 0, expected);
    }
}

static void kernels_follow_the_scalar_rules(void) {
    static const char *const DIGITS[] = {"0",         "1",          "9",          "127", "128", "99999999",
                                         "922337203", "6854775807", "6854775808", "-",   "-",   ".",
                                         ".",         "16777217",   " ",          ":",   "/",   "2147483648"};
    static const char *const BYTES[] = {
        "a",    "\\N",  " ",    "é",        "河",      "😀",    "0123456789012345678901234567",
        "\x80", "\xc0", "\xc2", "\xe0",     "\xed",    "\xf0", "\xf4",
        "\xf5", "\x90", "\xa0", "\xbf\xbf", "\x9f\x80"};
    static const char *const ITEMS[] = {"\002", "\002", "\002", "a",
                                        "\\N",  "é",    "\xe9", "0123456789012345678901234567890123456789ab"};
    Bench bench;
    start(&bench);
    const Type *numbers[] = {type_of(TYPE_TINYINT), type_of(TYPE_INT),   type_of(TYPE_BIGINT),
                             type_of(TYPE_DOUBLE),  type_of(TYPE_FLOAT), type_decimal(bench.pool, 12, 3)};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(numbers); i++) {
        bench.scan.format.infers_types = i % 2;
        expect_scalar_rules(&bench, numbers[i / 2], DIGITS, G_N_ELEMENTS(DIGITS), 4);
    }
    static const char *const POINTS[] = {"12.0", "-3.0", "7.0", "0.0", "40000.0", "1", "."};
    expect_scalar_rules(&bench, type_of(TYPE_SMALLINT), POINTS, G_N_ELEMENTS(POINTS), 2);
    expect_scalar_rules(&bench, type_of(TYPE_STRING), BYTES, G_N_ELEMENTS(BYTES), 4);
    expect_scalar_rules(&bench, type_of(TYPE_STRING), BYTES, 7, 3);
    expect_scalar_rules(&bench, type_sized(bench.pool, TYPE_CHAR, 3), BYTES, 8, 6);
    expect_scalar_rules(&bench, type_array(bench.pool, type_of(TYPE_STRING)), ITEMS, G_N_ELEMENTS(ITEMS), 12);
    stop(&bench);
}

static Value random_value(Bench *bench, const Type *type, Arena *arena) {
    static const char *const PIECES[] = {"a", "b", "é", ",", "\"", "\n", "\\", "\\N", "N", " ", "\002", "\003", "1"};
    if (g_rand_int_range(bench->random, 0, 5) == 0)
        return VALUE_NULL;
    Value value = {.text = {0}};
    if (type_is_nested(type)) {
        Value items[2] = {random_value(bench, nested_item_type(type, 0), arena),
                          random_value(bench, nested_item_type(type, 1), arena)};
        size_t count = type->id == TYPE_MAP ? 2 * !items[0].is_null : (size_t)g_rand_int_range(bench->random, 0, 3);
        Error error;
        CU_ASSERT(nested_build(type, items, count, &value.text, arena, &error));
        return value;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    APPEND_PIECES(bench->random, text, PIECES, 2);
    value.text = text_of(pool_string(bench->pool, text->str));
    return value;
}

/* Returns how many of 400 rows the format could hold. */
static size_t write_and_read_back(Bench *bench) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    Arena arena = {.memory = bench->runtime->memory};
    Error error;
    TextWriter *writer = text_writer_create(arena.memory, &bench->scan.format, bench->columns, WIDTH, &error);
    size_t written = 0;
    for (int row = 0; row < 400; row++) {
        Vector vectors[WIDTH];
        for (size_t i = 0; i < WIDTH; i++) {
            const Type *type = bench->columns[i].type;
            CU_ASSERT(vector_repeat(&vectors[i], type, random_value(bench, type, &arena), 1, &arena, &error));
        }
        Text line;
        if (!text_writer_rows(writer, &(Batch){1, WIDTH, vectors}, &line, &error))
            continue;
        g_string_append_len(text, line.data, (gssize)line.length);
        note_rows(expected, vectors, WIDTH, 1);
        written++;
    }
    text_writer_destroy(writer);
    arena_release(&arena);
    put_file(bench, (Text){text->str, text->len});
    expect_at_cut(bench, text->len / 2, expected);
    return written;
}

static void reads_back_what_it_writes(void) {
    Bench bench;
    start(&bench);
    TextFormat table = bench.scan.format;
    bench.scan.format = text_format_csv();
    CU_ASSERT_EQUAL(write_and_read_back(&bench), 400);
    for (int round = 0; round < 32; round++) {
        TextFormat *format = &bench.scan.format;
        *format = table;
        format->quote = round & 1 ? '"' : 0;
        format->escape = round & 6 ? '\\' : 0;
        format->escapes_line_ends = (round & 6) == 4;
        format->escapes_only_quotes = (round & 6) == 6;
        format->encoding = round & 8 ? "UTF-16" : NULL;
        if (round == 16) {
            bench.columns[1].type = type_map(bench.pool, type_of(TYPE_STRING), type_of(TYPE_STRING));
            bench.columns[2].type = type_array(bench.pool, type_of(TYPE_STRING));
        }
        size_t written = write_and_read_back(&bench);
        CU_ASSERT(round < 16 && format->quote ? written == 400 : written > 20);
    }
    stop(&bench);
}

static void expect_letters(Bench *bench, const char *letters) {
    g_autoptr(GString) expected = g_string_new(NULL);
    for (; *letters; letters++)
        note_text(expected, (Text){letters, 1});
    expect_at_every_cut(bench, expected);
}

static void reads_only_the_tail_of_a_grown_file(void) {
    Bench bench;
    start(&bench);
    bench.scan.width = 1;
    bench.scan.format.header = HEADER_DETECTED;
    put_file(&bench, text_of("c0\r\na\r\nb\r\nc\r\nd"));
    bench.file.size--;
    /* After the first row: before its line end, inside it, and after it. */
    for (bench.file.start = 5; bench.file.start <= 7; bench.file.start++)
        expect_letters(&bench, "bc");
    bench.file.start = bench.file.size;
    expect_letters(&bench, "");
    stop(&bench);
}

static void put_gzip_member(Bench *bench, const char *text, int times) {
    gzFile file = gzopen(bench->path, "ab");
    while (times-- > 0)
        gzputs(file, text);
    gzclose(file);
    GStatBuf status;
    g_stat(bench->path, &status);
    bench->file = (TextFile){.path = bench->path, .size = (uint64_t)status.st_size};
}

static void reads_gzip_members_and_refuses_a_cut_one(void) {
    Bench bench;
    start(&bench);
    put_gzip_member(&bench, "a,b,c\n", 100);
    put_gzip_member(&bench, "d,e,f\ng,h,i", 1);
    bench.file.start = 594;
    expect_letters(&bench, "abcdefghi");
    bench.file.size--;
    g_autoptr(GString) message = read_cut(&bench, 0);
    CU_ASSERT_PTR_NOT_NULL(strstr(message->str, "gzip data is cut off"));
    stop(&bench);
}

static void expect_refusal(Bench *bench, const char *start, off_t size, const char *reason) {
    put_file(bench, text_of(start));
    CU_ASSERT_EQUAL(truncate(bench->path, size), 0);
    bench->file.size = (uint64_t)size;
    g_autoptr(GString) message = read_cut(bench, bench->file.size / 2);
    CU_ASSERT_PTR_NOT_NULL(strstr(message->str, reason));
}

static void refuses_an_endless_record_in_little_memory(void) {
    Bench bench;
    start(&bench);
    expect_refusal(&bench, "a,b,c\n", (off_t)1 << 31, ":2: a line is longer than the limit of 16 MiB");
    expect_refusal(&bench, "a,b,c\nd,\"e\n", (off_t)1 << 31, ":2: a quote is not closed within the record limit");
    CU_ASSERT(memory_peak(bench.runtime->memory) < 3 * TEXT_MAX_RECORD);
    stop(&bench);
}

static void takes_no_header_from_its_own_file(void) {
    Bench bench;
    start(&bench);
    bench.scan.width = 1;
    bench.columns[0].name = "a";
    bench.scan.format.header = HEADER_DETECTED;
    put_file(&bench, text_of("a\nb\n"));
    expect_letters(&bench, "b");
    bench.scan.has_only_rows = &(bool){true};
    expect_letters(&bench, "ab");
    stop(&bench);
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(agrees_with_libcsv_at_every_cut),
    UNIT_TEST(agrees_with_libcsv_over_many_blocks),
    UNIT_TEST(reads_any_text_the_same_at_every_cut),
    UNIT_TEST(kernels_follow_the_scalar_rules),
    UNIT_TEST(reads_back_what_it_writes),
    UNIT_TEST(takes_no_header_from_its_own_file),
    UNIT_TEST(reads_only_the_tail_of_a_grown_file),
    UNIT_TEST(reads_gzip_members_and_refuses_a_cut_one),
    UNIT_TEST(refuses_an_endless_record_in_little_memory),
    CU_TEST_INFO_NULL,
};
