/* The evaluator's shortcuts against the plain way. One row at a time it has no masks, tables or ranges to use, so it
 * serves as its own oracle. */
#include "unit.h"

#include "column/calendar.h"
#include "expression/evaluator.h"
#include "function/divide.h"

#include <glib.h>
#include <stdio.h>

enum { ROWS = 70, COLUMN_COUNT = 4, WORD_COUNT = 90 };
enum { SMALL, LARGE, SECONDS, WORD };

typedef struct Fixture {
    Environment environment;
    Builder builder;
    GRand *random;
    Text words[WORD_COUNT];
    Dictionary dictionary;
    int64_t integers[WORD][ROWS];
    uint32_t codes[ROWS];
    uint8_t nulls[COLUMN_COUNT][ROWS];
    Vector columns[COLUMN_COUNT];
} Fixture;

static Fixture *start(uint32_t seed) {
    Pool *pool = pool_create();
    Fixture *fixture = pool_new(pool, Fixture);
    fixture->environment = (Environment){.memory = memory_create(1 << 26), .time_zone = "America/New_York"};
    fixture->builder = (Builder){pool, &fixture->environment};
    fixture->random = pool_adopt(pool, g_rand_new_with_seed(seed), (void (*)(void *))g_rand_free);
    return fixture;
}

static void finish(Fixture *fixture) {
    CU_ASSERT_EQUAL(memory_used(fixture->environment.memory), 0);
    memory_destroy(fixture->environment.memory);
    pool_destroy(fixture->builder.pool);
}

static int below(const Fixture *fixture, int bound) {
    return g_rand_int_range(fixture->random, 0, bound);
}

/* The dictionary grows or is replaced, and what lies under a NULL would overflow. */
static Batch next_batch(Fixture *fixture) {
    if (fixture->dictionary.count == 0 || below(fixture, 4) == 0) {
        fixture->dictionary = (Dictionary){memory_serial(fixture->environment.memory), 3, fixture->words};
        for (size_t i = 0; i < WORD_COUNT; i++)
            fixture->words[i] =
                text_of(pool_printf(fixture->builder.pool, i % 5 == 1 ? "w%d" : "%d", below(fixture, 9)));
    }
    fixture->dictionary.count += below(fixture, 4) == 0 ? WORD_COUNT - fixture->dictionary.count : 0;
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        bool has_nulls = below(fixture, 2);
        for (size_t row = 0; row < ROWS; row++) {
            bool is_null = has_nulls && below(fixture, 4) == 0;
            fixture->nulls[column][row] = is_null;
            int64_t choices[] = {below(fixture, 5) - 1, (INT64_C(1) << below(fixture, 63)) - 2,
                                 1509850000 + below(fixture, 30000) -
                                     (below(fixture, 9) ? 0 : INT64_C(1) << below(fixture, 45))};
            if (column == WORD)
                fixture->codes[row] = (uint32_t)below(fixture, (int)fixture->dictionary.count - 1);
            else
                fixture->integers[column][row] = is_null ? INT64_MAX : choices[column];
        }
        fixture->columns[column] =
            (Vector){.type = type_of(column == WORD ? TYPE_STRING : TYPE_BIGINT),
                     .values = column == WORD ? (void *)fixture->codes : fixture->integers[column],
                     .nulls = has_nulls ? fixture->nulls[column] : NULL,
                     .dictionary = column == WORD ? &fixture->dictionary : NULL};
    }
    return (Batch){ROWS, COLUMN_COUNT, fixture->columns};
}

static const Expression *call(const Fixture *fixture, const char *name, const Expression *const *arguments) {
    size_t count = 0;
    while (arguments[count])
        count++;
    Error error;
    const Expression *expression = expression_call(&fixture->builder, name, arguments, count, 0, &error);
    CU_ASSERT_PTR_NOT_NULL_FATAL(expression);
    return expression;
}

#define CALL(name, ...) call(fixture, name, (const Expression *[]){__VA_ARGS__, NULL})
#define INTEGER(number) expression_constant(&fixture->builder, type_of(TYPE_BIGINT), (Value){.integer = (number)})
#define STRING(string) expression_constant(&fixture->builder, type_of(TYPE_STRING), (Value){.text = text_of(string)})
#define COLUMN(index) expression_column(&fixture->builder, index, type_of((index) == WORD ? TYPE_STRING : TYPE_BIGINT))

/* A name, then a letter for each argument: i, s and b are random expressions of a type, and n and c constants. */
static const char *const INTEGER_FORMS[] = {
    "+ ii",     "* ii",          "* in",        "% in",      "div ii",      "pmod in",     "abs i",    "bigint s",
    "case bii", "case bibibnbn", "coalesce ii", "nullif ii", "factorial i", "greatest ii", "nvl2 sii", "round in"};
static const char *const STRING_FORMS[] = {"string i", "hex s", "if bss", "case bcbcc", "case bc", "nvl ss", "nvl sc"};
static const char *const BOOLEAN_FORMS[] = {"< ii",  "= sc",  "= si",     ">= in",    "<=> ii",  "and bb", "and bbb",
                                            "or bb", "not b", "isnull s", "isnull i", "in innn", "in scc", "in iin"};

static const Expression *random_expression(const Fixture *fixture, char type, int depth) {
    if (type == 'n')
        return INTEGER(below(fixture, 7) - 1);
    if (type == 'c')
        return STRING(pool_printf(fixture->builder.pool, "%d", below(fixture, 4)));
    if (type != 'b' && below(fixture, 5) >= depth)
        return type == 's' ? COLUMN(WORD) : below(fixture, 4) ? COLUMN(SMALL) : COLUMN(LARGE);
    const char *form = type == 'i'   ? INTEGER_FORMS[below(fixture, G_N_ELEMENTS(INTEGER_FORMS))]
                       : type == 's' ? STRING_FORMS[below(fixture, G_N_ELEMENTS(STRING_FORMS))]
                                     : BOOLEAN_FORMS[below(fixture, depth > 0 ? (int)G_N_ELEMENTS(BOOLEAN_FORMS) : 5)];
    const char *letters = strchr(form, ' ') + 1;
    const Expression *arguments[10] = {0};
    for (size_t i = 0; letters[i]; i++)
        arguments[i] = random_expression(fixture, letters[i], depth - 1);
    return call(fixture, pool_copy(fixture->builder.pool, form, (size_t)(letters - 1 - form)), arguments);
}

static bool is_in_range(const Vector *vector, Value value) {
    return value.is_null || !vector->has_range ||
           (value.integer >= vector->range.min && value.integer <= vector->range.max);
}

/* Whether a batch gives what its rows give alone. It may fail only if one of them does. */
static bool agrees(Evaluator *whole, Evaluator *single, const Batch *batch) {
    Error error;
    Batch all;
    bool has_passed = evaluator_run(whole, batch, &all, &error);
    for (size_t row = 0; row < batch->rows; row++) {
        Vector columns[COLUMN_COUNT];
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            columns[i] = vector_slice(&batch->columns[i], row);
        Batch one;
        if (!evaluator_run(single, &(Batch){1, COLUMN_COUNT, columns}, &one, &error))
            return !has_passed && error.kind == ERROR_GENERAL;
        Value value = has_passed ? vector_get(all.columns, row) : VALUE_NULL;
        if (has_passed && (value_compare(one.columns->type, value, vector_get(one.columns, 0)) != 0 ||
                           !is_in_range(all.columns, value)))
            return false;
    }
    return has_passed;
}

static void check(Fixture *fixture, const Expression *fast, const Expression *plain, int batches) {
    static const char *const NAMES[] = {"small", "large", "seconds", "word"};
    Evaluator *whole = evaluator_create(&fixture->environment, &fast, 1);
    Evaluator *single = evaluator_create(&fixture->environment, &plain, 1);
    for (int i = 0; i < batches; i++) {
        Batch batch = next_batch(fixture);
        bool is_right = agrees(whole, single, &batch);
        if (!is_right)
            printf("\nwrong: %s", expression_describe(fixture->builder.pool, fast, NAMES));
        CU_ASSERT_FATAL(is_right);
    }
    evaluator_destroy(whole);
    evaluator_destroy(single);
}

static void batches_agree_with_single_rows(void) {
    for (uint32_t seed = 0; seed < 3000; seed++) {
        Fixture *fixture = start(seed);
        const Expression *expression = random_expression(fixture, "isb"[seed % 3], 5);
        check(fixture, expression, expression, 4);
        finish(fixture);
    }
}

static void check_selection(Fixture *fixture, const Expression *condition) {
    Evaluator *evaluator = evaluator_create(&fixture->environment, &condition, 1);
    Batch batch = next_batch(fixture);
    uint32_t selection[BATCH_ROWS] = {0};
    size_t count = 0;
    Batch truths;
    Error error;
    bool has_selected = evaluator_select(evaluator, &batch, selection, &count, &error);
    if (evaluator_run(evaluator, &batch, &truths, &error)) {
        size_t seen = 0;
        for (size_t row = 0; row < ROWS; row++)
            if (!vector_is_null(truths.columns, row) && truths.columns->integers[row])
                CU_ASSERT_FATAL(seen < count && selection[seen++] == row);
        CU_ASSERT(has_selected && seen == count);
    }
    evaluator_destroy(evaluator);
}

static void selection_has_the_true_rows(void) {
    for (uint32_t seed = 0; seed < 300; seed++) {
        Fixture *fixture = start(seed);
        check_selection(fixture, random_expression(fixture, 'b', 3));
        finish(fixture);
    }
}

/* The seconds lie around the end of summer time. nvl(x, x) hides from_unixtime() from the rewrites. */
static void date_idioms_agree_with_text(void) {
    Fixture *fixture = start(1);
    const Expression *text = CALL("from_unixtime", COLUMN(SECONDS));
    const Expression *hidden = CALL("nvl", text, text);
    static const char *const FUNCTIONS[] = {"hour", "minute", "second", "to_date", "timestamp", "year", "weekofyear"};
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        check(fixture, CALL(FUNCTIONS[i], text), CALL(FUNCTIONS[i], hidden), 5);
    static const char *const PATTERNS[] = {"yyyy-MM-dd", "yyyyMMddHH", "h:mm a", "EEE w"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++) {
        const Expression *pattern = STRING(PATTERNS[i]);
        const Expression *varying = CALL("if", CALL("isnull", COLUMN(SMALL)), pattern, pattern);
        const Expression *plain = CALL("from_unixtime", COLUMN(SECONDS), varying);
        check(fixture, CALL("from_unixtime", COLUMN(SECONDS), pattern), plain, 5);
        check(fixture, CALL("date_format", text, pattern), plain, 5);
        check(fixture, CALL("date_format", hidden, pattern), plain, 5);
    }
    for (int64_t length = 1; length < 14; length++)
        check(fixture, CALL("substr", text, INTEGER(6), INTEGER(length)),
              CALL("substr", hidden, INTEGER(6), INTEGER(length)), 1);
    finish(fixture);
}

static void days_come_coded(void) {
    Fixture *fixture = start(2);
    const Expression *day = CALL("from_unixtime", COLUMN(SECONDS), STRING("yyyy-MM-dd"));
    Evaluator *evaluator = evaluator_create(&fixture->environment, &day, 1);
    Batch batch = next_batch(fixture);
    Error error;
    CU_ASSERT_FATAL(evaluator_run(evaluator, &batch, &batch, &error));
    CU_ASSERT(batch.columns->dictionary && batch.columns->dictionary->count < ROWS / 4);
    evaluator_destroy(evaluator);
    finish(fixture);
}

static void constant_division_agrees_with_the_instruction(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 20000; trial++) {
        int64_t word = (int64_t)((uint64_t)g_rand_int(random) << 32 | g_rand_int(random));
        int64_t divisor = MAX(trial % 5 ? (word & INT64_MAX) >> trial % 63 : INT64_C(1) << trial % 63, 2);
        int64_t dividend = trial % 97 ? (int64_t)((uint64_t)word * 0x9e3779b97f4a7c15U) >> trial % 61 : INT64_MIN;
        int64_t multiple = dividend / 2 / divisor * divisor;
        int64_t dividends[] = {dividend, multiple, multiple - 1, multiple + 1};
        for (Division division = DIVISION_TRUNCATE; division <= DIVISION_MODULO; division++) {
            int64_t answers[G_N_ELEMENTS(dividends)] = {0};
            Vector result = {.integers = answers};
            divide_by_constant(division, &(Vector){.integers = dividends}, G_N_ELEMENTS(dividends), divisor, &result);
            for (size_t i = 0; i < G_N_ELEMENTS(dividends); i++) {
                int64_t n = dividends[i];
                int64_t expected[] = {n / divisor, n % divisor, floor_divide(n, divisor), floor_modulo(n, divisor)};
                CU_ASSERT_FATAL(answers[i] == expected[division] &&
                                is_in_range(&result, (Value){.integer = answers[i]}));
            }
        }
    }
}

static const Expression *as_small(UNUSED const Expression *column, void *context) {
    const Fixture *fixture = context;
    return COLUMN(SMALL);
}

/* As a tree this has 2^200 leaves. */
static void shared_subtrees_are_walked_once(void) {
    Fixture *fixture = start(4);
    const Expression *large = COLUMN(LARGE);
    const Expression *small = COLUMN(SMALL);
    for (int i = 0; i < 200; i++) {
        large = CALL("greatest", large, large);
        small = CALL("greatest", small, small);
    }
    CU_ASSERT(expression_equal(expression_substitute(&fixture->builder, large, as_small, fixture), small));
    CU_ASSERT(!expression_equal(large, small));
    CU_ASSERT(strlen(expression_describe(fixture->builder.pool, small, (const char *[]){"small"})) < 10000);
    check(fixture, small, COLUMN(SMALL), 1);
    finish(fixture);
}

/* With this budget, so many terms take the batch in three pieces. */
static void long_expressions_take_pieces(void) {
    enum { TERMS = 1000 };
    Fixture *fixture = start(6);
    memory_destroy(fixture->environment.memory);
    fixture->environment.memory = memory_create(16 << 20);
    const Expression **terms = pool_array(fixture->builder.pool, const Expression *, TERMS + 1);
    for (int64_t i = 0; i < TERMS; i++)
        terms[i] = CALL("=", CALL("pmod", COLUMN(LARGE), INTEGER(i + 2)), CALL("+", COLUMN(SMALL), INTEGER(i)));
    const Expression *any = call(fixture, "or", terms);
    const Expression *text = CALL("if", any, CALL("hex", COLUMN(WORD)), COLUMN(WORD));
    check(fixture, text, text, 1);
    check_selection(fixture, any);
    finish(fixture);
}

/* Each allocation fails in turn. */
static void lack_of_memory_is_an_error(void) {
    bool has_failed = true;
    for (uint64_t count = 1; has_failed; count++) {
        Fixture *fixture = start(5);
        const Expression *expression = CALL("if", CALL("in", COLUMN(WORD), STRING("1"), STRING("2")),
                                            CALL("hex", COLUMN(WORD)), CALL("bin", COLUMN(LARGE)));
        Evaluator *evaluator = evaluator_create(&fixture->environment, &expression, 1);
        Batch batch = next_batch(fixture);
        Error error;
        memory_inject_failure(fixture->environment.memory, count);
        has_failed = !evaluator_run(evaluator, &batch, &batch, &error);
        CU_ASSERT(has_failed ? error.kind == ERROR_MEMORY : count > 5);
        evaluator_destroy(evaluator);
        finish(fixture);
    }
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(batches_agree_with_single_rows),
    UNIT_TEST(selection_has_the_true_rows),
    UNIT_TEST(date_idioms_agree_with_text),
    UNIT_TEST(days_come_coded),
    UNIT_TEST(constant_division_agrees_with_the_instruction),
    UNIT_TEST(shared_subtrees_are_walked_once),
    UNIT_TEST(long_expressions_take_pieces),
    UNIT_TEST(lack_of_memory_is_an_error),
    CU_TEST_INFO_NULL,
};
