#include "cli/target.h"

#include "sql/parse.h"

static bool looks_like_table(const char *text) {
    return g_regex_match_simple("^\\w+(\\.(?!(csv|tsv|psv|txt|log|gz)\\z)\\w+)?\\z", text,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static const char *table_sql(const char *text, Pool *pool) {
    const char *dot = strchr(text, '.');
    AstName name = {dot ? pool_copy(pool, text, (size_t)(dot - text)) : NULL, dot ? dot + 1 : text, 0};
    return filter_table_name(pool, &name);
}

static const char *source_sql(Skep *skep, const char *text, Pool *pool) {
    if (g_str_has_prefix(text, "read_csv("))
        return text;
    bool is_table = looks_like_table(text);
    if (is_table &&
        comm_any(session_runtime(skep)->comm, skep_rank(skep) == 0 && g_file_test(text, G_FILE_TEST_EXISTS))) {
        g_autofree char *name = g_ascii_strdown(text, -1);
        /* USE reads the catalog. */
        is_table = skep_use(skep, skep_database(skep)) && session_has_table(skep, name);
    }
    return is_table ? table_sql(text, pool) : sql_quote_string(pool, text_of(text));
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
