/* Fails each budgeted allocation of a profile in turn. Under a launcher, it fails them on the last rank only. */
#include "unit.h"

#include "session/access.h"

#include <glib/gstdio.h>

/* A dominant value, and with tiny buffers every way of counting top values. */
static char *write_table(void) {
    g_autoptr(GString) rows = g_string_new("name,n\n");
    for (int i = 0; i < 120; i++)
        g_string_append_printf(rows, "u%d,%d\n", i % 2 * i, i % 2);
    char *path = NULL;
    g_close(g_file_open_tmp("skep-profile-XXXXXX", &path, NULL), NULL);
    CU_ASSERT_FATAL(g_file_set_contents(path, rows->str, -1, NULL));
    return path;
}

static bool check_profile(UNUSED void *context, SkepResult *result) {
    CU_ASSERT_EQUAL_FATAL(result->profile->finding_count, 1);
    CU_ASSERT_STRING_EQUAL(result->profile->findings[0].text,
                           "name 'u0' has 60 rows (50.0%), while no other like it has more than 1. All have n 0. "
                           "Without them, the top n is 1 instead of 0.");
    return true;
}

static void each_failure_is_reported_and_frees_everything(void) {
    Skep *skep = skep_open(NULL);
    g_autofree char *path = write_table();
    g_autofree char *sql = g_strdup_printf("PROFILE '%s'", path);
    skep_set_handler(skep, &(SkepHandler){.result_begin = check_profile});
    Memory *memory = session_runtime(skep)->memory;
    for (int is_tiny = 0; is_tiny <= 1; is_tiny++) {
        CU_ASSERT_FATAL(skep_set(skep, "skep.buffers", is_tiny ? "tiny" : "normal"));
        uint64_t failures = 0;
        for (uint64_t at = 1; at < failures + 20; at++) {
            memory_inject_failure(memory, skep_rank(skep) + 1 == skep_rank_count(skep) ? at : 0);
            if (!skep_run(skep, sql, "profile")) {
                CU_ASSERT_EQUAL(skep_error(skep)->kind, SKEP_ERROR_MEMORY);
                failures++;
            }
            CU_ASSERT_EQUAL_FATAL(memory_used(memory), 0);
        }
        CU_ASSERT(failures > 30);
    }
    g_unlink(path);
    skep_close(skep);
}

CU_TestInfo unit_tests[] = {UNIT_TEST(each_failure_is_reported_and_frees_everything), CU_TEST_INFO_NULL};
