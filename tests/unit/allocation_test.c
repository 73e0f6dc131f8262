/* Fails each budgeted allocation of a statement in turn. Under a launcher, it fails them on the last rank only. */
#include "unit.h"

#include "session/access.h"

/* Every operator, on few rows. */
static const char QUERY[] =
    "WITH v AS (SELECT DISTINCT n % 3 AS k, concat('s', n) AS s FROM (SELECT explode(sequence(1, 7)) AS n) e) "
    "SELECT a.k, count(DISTINCT b.s), sum(count(*)) OVER (ORDER BY a.k ROWS 1 PRECEDING) "
    "FROM v a FULL JOIN v b ON a.k = b.k GROUP BY a.k ORDER BY a.k DESC LIMIT 2";

static bool take_rows(void *answer, SkepResult *result) {
    for (size_t row = 0; row < skep_result_row_count(result); row++)
        for (size_t column = 0; column < skep_result_column_count(result); column++)
            g_string_append_printf(answer, "%" G_GINT64_FORMAT " ", skep_result_integers(result, column)[row]);
    return true;
}

static void fail_each_allocation(Skep *skep, const char *script, const char *expected) {
    g_autoptr(GString) answer = g_string_new("");
    skep_set_handler(skep, &(SkepHandler){.context = answer, .result_rows = take_rows});
    Memory *memory = session_runtime(skep)->memory;
    /* A statement survives some failures, such as one while a constant is folded. */
    uint64_t failures = 0;
    for (uint64_t at = 1, successes = 0; successes < 50; at++) {
        g_string_truncate(answer, 0);
        memory_inject_failure(memory, skep_rank(skep) + 1 == skep_rank_count(skep) ? at : 0);
        if (skep_run(skep, script, "script")) {
            CU_ASSERT_STRING_EQUAL(answer->str, skep_rank(skep) == 0 ? expected : "");
            successes++;
        } else {
            CU_ASSERT_EQUAL(skep_error(skep)->kind, SKEP_ERROR_MEMORY);
            failures++;
        }
        CU_ASSERT_EQUAL_FATAL(memory_used(memory), 0);
    }
    CU_ASSERT(failures > 10);
    memory_inject_failure(memory, 0);
    skep_set_handler(skep, &(SkepHandler){0});
}

/* The warehouse lies in the working directory, and each rank count has a database there. */
static void fail_models(Skep *skep) {
    g_autofree char *setup = g_strdup_printf(
        "CREATE DATABASE IF NOT EXISTS ranks_%1$zu; USE ranks_%1$zu; CREATE OR REPLACE VIEW v AS "
        "SELECT DISTINCT n, if(n > 6, 'a', 'b') AS s, n > 6 AS label FROM (SELECT explode(sequence(1, 12)) AS n) e",
        (size_t)skep_rank_count(skep));
    CU_ASSERT_FATAL(skep_set(skep, "skep.buffers", "normal") && skep_run(skep, setup, "setup"));
    fail_each_allocation(skep, "CREATE OR REPLACE MODEL m OPTIONS (model_type = 'linear_svm') AS SELECT * FROM v", "");
    fail_each_allocation(skep, "SELECT count(*) FROM ML.WEIGHTS(MODEL m)", "4 ");
    fail_each_allocation(
        skep,
        "CREATE OR REPLACE MODEL m OPTIONS (model_type = 'random_forest_classifier', num_trees = 2) AS SELECT * FROM v",
        "");
    fail_each_allocation(skep, "SELECT count(*) FROM ML.PREDICT(MODEL m, TABLE v) WHERE label", "6 ");
    fail_each_allocation(skep, "SELECT max(true_positives) FROM ML.ROC_CURVE(MODEL m, TABLE v)", "6 ");
}

static void each_failure_is_reported_and_frees_everything(void) {
    Skep *skep = skep_open(&(SkepOptions){.warehouse = "allocation_test.warehouse"});
    for (int is_tiny = 0; is_tiny <= 1; is_tiny++) {
        CU_ASSERT_FATAL(skep_set(skep, "skep.buffers", is_tiny ? "tiny" : "normal"));
        fail_each_allocation(skep, QUERY, "2 2 13 1 3 13 ");
    }
    fail_models(skep);
    skep_close(skep);
}

CU_TestInfo unit_tests[] = {UNIT_TEST(each_failure_is_reported_and_frees_everything), CU_TEST_INFO_NULL};
