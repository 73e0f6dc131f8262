/* Reads the input as a text file, with inferred and with declared columns. The first byte picks the query. Where normal
 * and tiny buffers both give a result, it must be the same. */
#include "fuzzer.h"

#include <skep/skep.h>

#define DECLARED(columns, format)                                                                                      \
    "CREATE TEMPORARY EXTERNAL TABLE t (" columns ") " format " LOCATION './input.txt'; SELECT * FROM t"
#define SCALARS "a INT, b STRING, c DOUBLE, d DECIMAL(9,2), e DATE, f TIMESTAMP, g BOOLEAN, h BINARY"

static const char *const SCRIPTS[] = {
    "SELECT * FROM './input.txt'",
    "SELECT count(*) FROM './input.txt'",
    "SELECT * FROM read_csv('./input.txt', separator = ';', decimal = ',', escape = '\\\\', skip = 1)",
    "SELECT * FROM read_csv('./input.txt', encoding = 'GBK')",
    "SELECT b, a FROM read_csv('./input.txt', columns = 'a bigint, b string', separator = ',') WHERE a > 1",
    DECLARED(SCALARS, "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"),
    DECLARED(SCALARS, "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' ESCAPED BY '\\\\'"),
    DECLARED("a STRING, b STRING", "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"),
    DECLARED("a ARRAY<INT>, b MAP<STRING,DOUBLE>, c STRUCT<x:CHAR(2),y:ARRAY<DATE>>",
             "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|' "
             "MAP KEYS TERMINATED BY ':'"),
};

static bool collect_rows(void *rows, SkepResult *result) {
    for (size_t row = 0; row < skep_result_row_count(result); row++) {
        for (size_t column = 0; column < skep_result_column_count(result); column++) {
            size_t length;
            const char *text = skep_result_text(result, column, row, &length);
            if (!text)
                return false;
            g_string_append_c(g_string_append_len(rows, text, (gssize)length), '\t');
        }
    }
    return true;
}

static bool run(const char *script, const char *buffers, GString *rows) {
    Skep *skep =
        skep_open(&(SkepOptions){.ranks = SKEP_RANKS_ALONE, .warehouse = "warehouse", .memory = FUZZER_MEMORY});
    skep_set_handler(skep, &(SkepHandler){rows, .result_rows = collect_rows});
    bool ok = skep_set(skep, "skep.buffers", buffers) && skep_run(skep, script, "script");
    g_assert(skep_memory_used(skep) == 0);
    skep_close(skep);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    fuzzer_write("input.txt", (Text){(const char *)data + 1, size - 1});
    const char *script = SCRIPTS[data[0] % G_N_ELEMENTS(SCRIPTS)];
    g_autoptr(GString) normal = g_string_new("");
    g_autoptr(GString) tiny = g_string_new("");
    bool ok = run(script, "normal", normal);
    if (run(script, "tiny", tiny) && ok && !g_string_equal(normal, tiny))
        g_error("%s\nnormal buffers give\n%s\nand tiny ones\n%s", script, normal->str, tiny->str);
    return 0;
}
