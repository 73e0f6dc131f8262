#include "cli/target.h"

#include "sql/parse.h"

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static AstName split_name(const char *text, Pool *pool) {
    char *lower = pool_adopt(pool, g_ascii_strdown(text, -1), g_free);
    const char *dot = strchr(lower, '.');
    return (AstName){dot ? pool_copy(pool, lower, (size_t)(dot - lower)) : NULL, dot ? dot + 1 : lower, 0};
}

static const char *source_sql(Skep *skep, const char *text, Pool *pool) {
    if (g_str_has_prefix(text, "read_csv("))
        return text;
    AstName name = split_name(text, pool);
    bool is_table = matches("^\\w+(\\.\\w+)?\\z", text);
    bool may_be_path = matches("\\.(csv|tsv|psv|txt|log|gz)\\z", text) ||
                       (skep_rank(skep) == 0 && g_file_test(text, G_FILE_TEST_EXISTS));
    /* USE reads the catalog. */
    if (is_table && comm_any(session_runtime(skep)->comm, may_be_path))
        is_table = skep_use(skep, skep_database(skep)) && session_has_table(skep, &name);
    return is_table ? filter_table_name(pool, &name) : sql_quote_string(pool, text_of(text));
}

bool target_open(Target *target, Skep *skep, const Options *options, Pool *pool, Error *error) {
    *target = (Target){options, source_sql(skep, options->target, pool)};
    SqlPiece piece;
    return (sql_split(text_of(target_profile_sql(target, NULL, pool)), 0, &piece) && !piece.is_terminated) ||
           error_set(error, "a table, a path or a condition cannot hold a semicolon outside quotes");
}

static const char *where_clause(const Target *target, const char *condition, Pool *pool) {
    const char *where = target->options->where;
    if (where && strstr(where, "--"))
        where = pool_printf(pool, "%s\n", where);
    if (where && condition)
        return pool_printf(pool, "\nWHERE (%s)\n  AND %s", where, condition);
    return where || condition ? pool_printf(pool, "\nWHERE %s", where ? where : condition) : "";
}

const char *target_profile_sql(const Target *target, const char *condition, Pool *pool) {
    const char *sql = pool_printf(pool, "PROFILE %s%s", target->source, where_clause(target, condition, pool));
    for (size_t i = 0; i < target->options->reference_count; i++) {
        const AstReference *reference = &target->options->references[i];
        sql = pool_printf(pool, "%s%s %s = %s", sql, i == 0 ? "\nREFERENCES" : ",",
                          sql_quote_name(pool, reference->column.name), filter_reference_name(pool, reference));
    }
    return sql;
}

const char *target_select_sql(const Target *target, const char *condition, Pool *pool) {
    return pool_printf(pool, "SELECT * FROM %s%s", target->source, where_clause(target, condition, pool));
}
