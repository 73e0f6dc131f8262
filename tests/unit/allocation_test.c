/* Fails each budgeted allocation of a query in turn. Under a launcher, it fails them on the last rank only. */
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

static void each_failure_is_reported_and_frees_everything(void) {
    Skep *skep = skep_open(NULL);
    g_autoptr(GString) answer = g_string_new("");
    skep_set_handler(skep, &(SkepHandler){.context = answer, .result_rows = take_rows});
    Memory *memory = session_runtime(skep)->memory;
    for (int is_tiny = 0; is_tiny <= 1; is_tiny++) {
        CU_ASSERT_FATAL(skep_set(skep, "skep.buffers", is_tiny ? "tiny" : "normal"));
        /* The query survives some failures, such as one while a constant is folded. */
        uint64_t failures = 0;
        for (uint64_t at = 1; at < failures + 50; at++) {
            g_string_truncate(answer, 0);
            memory_inject_failure(memory, skep_rank(skep) + 1 == skep_rank_count(skep) ? at : 0);
            if (skep_run(skep, QUERY, "query")) {
                CU_ASSERT_STRING_EQUAL(answer->str, skep_rank(skep) == 0 ? "2 2 13 1 3 13 " : "");
            } else {
                CU_ASSERT_EQUAL(skep_error(skep)->kind, SKEP_ERROR_MEMORY);
                failures++;
            }
            CU_ASSERT_EQUAL_FATAL(memory_used(memory), 0);
        }
        CU_ASSERT(failures > 30);
    }
    skep_close(skep);
}

CU_TestInfo unit_tests[] = {UNIT_TEST(each_failure_is_reported_and_frees_everything), CU_TEST_INFO_NULL};
