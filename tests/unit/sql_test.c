/* The parser alone: the shape of trees, the splitter, the limits and the syntax errors. */
#include "column/format.h"
#include "sql/parse.h"
#include "unit.h"

#include <glib.h>
#include <stdio.h>

static void check_text(const char *subject, const char *actual, const char *expected) {
    if (strcmp(actual, expected) != 0)
        printf("\n%.200s\n     got: %.300s\nexpected: %s\n", subject, actual, expected);
    CU_ASSERT_STRING_EQUAL(actual, expected);
}

/* As a nested list; a literal is followed by its type unless that is INT or STRING. */
static void spell(Pool *pool, GString *out, const AstExpression *expression) {
    if (expression->kind == AST_LITERAL) {
        g_string_append(out, format_to_pool(pool, expression->type, expression->value));
        if (expression->type->id != TYPE_INT && expression->type->id != TYPE_STRING)
            g_string_append_printf(out, ":%s", type_name(pool, expression->type));
    } else if (expression->kind == AST_COLUMN || expression->kind == AST_STAR) {
        for (size_t i = 0; i < expression->path.count; i++)
            g_string_append_printf(out, "%s%s", i ? "." : "", expression->path.items[i].name);
        g_string_append(out, expression->kind == AST_STAR ? "*" : "");
    } else {
        g_string_append_printf(out, "(%s%s%s",
                               expression->kind == AST_CALL   ? expression->name
                               : expression->kind == AST_CAST ? type_name(pool, expression->type)
                                                              : "query",
                               expression->is_distinct ? " distinct" : "", expression->window ? " over" : "");
        for (size_t i = 0; i < expression->arguments.count; i++)
            spell(pool, g_string_append_c(out, ' '), expression->arguments.items[i]);
        g_string_append_c(out, ')');
    }
}

static void check_trees(const char *const cases[][2], size_t count) {
    Pool *pool = pool_create();
    for (size_t i = 0; i < count; i++) {
        Error error;
        g_autoptr(GString) tree = g_string_new(NULL);
        const AstExpression *expression = sql_parse_expression(pool, text_of(cases[i][0]), &error);
        if (expression)
            spell(pool, tree, expression);
        check_text(cases[i][0], expression ? tree->str : error.message, cases[i][1]);
    }
    pool_destroy(pool);
}

static const AstStatement *parse(Pool *pool, const char *sql) {
    Error error;
    const AstStatement *statement = sql_parse(pool, text_of(sql), &error);
    check_text(sql, statement ? "" : error.message, "");
    CU_ASSERT_PTR_NOT_NULL_FATAL(statement);
    return statement;
}

static void operators_bind_as_in_hive(void) {
    static const char *const CASES[][2] = {
        {"a or b and not c = 1 + 2 * 3 ^ -d", "(or a (and b (not (= c (+ 1 (* 2 (^ 3 (negative d))))))))"},
        {"a - b - c div d % e", "(- (- a b) (% (div c d) e))"},
        {"a | b & c || d + e || f", "(| a (& b (concat c (+ d e) f)))"},
        {"a and b and c or d or e", "(or (and a b c) d e)"},
        {"! a == b && c != d", "(and (not (= a b)) (<> c d))"},
        {"a not between b and c and d", "(and (not (between a b c)) d)"},
        {"a + b is not null = c is null", "(= (isnotnull (+ a b)) (isnull c))"},
        {"a is not true", "(not (<=> a true:boolean))"},
        {"a is not distinct from b", "(<=> a b)"},
        {"a not like any ('x', 'y')", "(or (not (like a x)) (not (like a y)))"},
        {"a like all ('x', 'y')", "(and (like a x) (like a y))"},
        {"a regexp b or regexp(a, b)", "(or (rlike a b) (rlike a b))"},
        {"(a, b) not in (select 1, 2)", "(not (query a b))"},
        {"(a, b) in ((1, 2))", "(in (struct a b) (struct 1 2))"},
        {"a in ((select 1), 2)", "(in a (query) 2)"},
        {"((select 1)) + 1", "(+ (query) 1)"},
        {"t.m['k'].from[0]", "(index (. (index t.m k) from) 0)"},
        {"case a when 1 then 2 else end end", "(case_of a 1 2 end)"},
        {"count(*) + count(distinct a, b) + hash(t.*)", "(+ (+ (count) (count distinct a b)) (hash t*))"},
        {"count(*) filter (where a)", "(count (case a 1))"},
        {"last_value(f(a) ignore nulls) over w", "(last_value over (f a) true:boolean)"},
        {"last_value(a) ignore nulls over ()", "(last_value over a true:boolean)"},
        {"extract(week from current_date)", "(weekofyear (current_date))"},
        {"`current_date`", "current_date"},
        {"date(a) < cast(b as decimal)", "(< (date a) (decimal(10,0) b))"},
        {"substring(a from 2 for 3)", "(substring a 2 3)"},
        {"`A``b` + Ünï + 7days + db.2017_t", "(+ (+ (+ a`b ünï) 7days) db.2017_t)"},
    };
    check_trees(CASES, G_N_ELEMENTS(CASES));
}

static void literals_have_hives_types(void) {
    static const char *const CASES[][2] = {
        {"[2147483647, 2147483648, -1Y, 2s, 3L]",
         "(array 2147483647 2147483648:bigint -1:tinyint 2:smallint 3:bigint)"},
        {"[1.50, .05, 0.0, 12.]", "(array 1.50:decimal(3,2) 0.05:decimal(2,2) 0.0:decimal(1,1) 12:decimal(2,0))"},
        {"[1e2, 1D, 2.5f, 1.5e2BD]", "(array 100.0:double 1.0:double 2.5:float 150:decimal(3,0))"},
        {"9223372036854775808", "9223372036854775808:decimal(19,0)"},
        {"128Y", "128Y is out of range for tinyint"},
        {"'a\\tb\\101\\u00e9\\ud83d\\ude00\\%\\q' /**/ \"c'\"", "a\tbAé😀\\%qc'"},
        {"'\\ud83d'", "this string is not UTF-8"},
        {"date '2017-11-25'", "2017-11-25:date"},
        {"date '2017-02-30'", "'2017-02-30' is not a date"},
        {"interval 2 years = interval '2-0' year to month", "(= 2-0:interval_year_month 2-0:interval_year_month)"},
        {"interval - 1", "(- interval 1)"},
    };
    check_trees(CASES, G_N_ELEMENTS(CASES));

    static const struct {
        const char *sql;
        int64_t microseconds;
    } TIMES[] = {{"a + interval -1 minute", -60000000},
                 {"a + interval '1.5' second", 1500000},
                 {"a - 2 hours", 7200000000},
                 {"a + '0 00:00:03' day to second", 3000000}};
    Pool *pool = pool_create();
    for (size_t i = 0; i < G_N_ELEMENTS(TIMES); i++) {
        Error error;
        const AstExpression *sum = sql_parse_expression(pool, text_of(TIMES[i].sql), &error);
        CU_ASSERT(sum && sum->arguments.items[1]->value.integer == TIMES[i].microseconds);
    }
    pool_destroy(pool);
}

static void check_keyword(void *context, const char *word) {
    static const char RESERVED[] =
        " all and as between by case constraint distinct div else exists false from having in "
        "insert into is join like not null on or regexp rlike select table then true union "
        "when where with ";
    Pool *pool = context;
    CU_ASSERT_STRING_EQUAL(sql_quote_name(pool, word), pool_printf(pool, "`%s`", word));
    g_autoptr(GString) sql = g_string_new("select @, @.@, 1 as @ from @ as @ where @ = 1 order by @ desc");
    g_string_replace(sql, "@", word, 0);
    Error error;
    bool is_free = sql_parse(pool, text_of(sql->str), &error) &&
                   sql_parse(pool, text_of(pool_printf(pool, "create table t(%s int)", word)), &error);
    check_text(word, is_free ? "free" : "reserved",
               strstr(RESERVED, pool_printf(pool, " %s ", word)) ? "reserved" : "free");
}

static void few_words_are_reserved(void) {
    Pool *pool = pool_create();
    sql_visit_keywords(check_keyword, pool);
    const AstQuery *query =
        parse(pool, "select 1 date, 2 sort, 3 left, 4 end, a + 5 day from order sort by 1 limit 2, 3")->query;
    CU_ASSERT_STRING_EQUAL(query->items.items[4].aliases.items[0].name, "day");
    CU_ASSERT(query->order.count == 1 && query->limit.offset == 2 && query->limit.count == 3);
    pool_destroy(pool);
}

static void queries_keep_their_clauses(void) {
    Pool *pool = pool_create();
    const AstQuery *query = parse(pool, "(select a from t limit 5) order by a")->query;
    CU_ASSERT(!query->limit.is_set && query->from->query->limit.count == 5);

    query = parse(pool, "select 1 union select 2 union all select 3 order by 1")->query;
    CU_ASSERT(!query->is_distinct && query->operands.items[0]->is_distinct && query->order.count == 1);

    const AstFrom *from =
        parse(pool, "select * from a, b left semi join c lateral view outer explode(x) e as k, v using (k)")
            ->query->from;
    CU_ASSERT(from->join == AST_JOIN_SEMI && from->left->kind == AST_FROM_JOIN && from->using_columns.count == 1);
    CU_ASSERT(from->right->is_outer && from->right->columns.count == 2);

    from = parse(pool, "select * from ml.predict(model m, (select 1), limit = 2)")->query->from;
    CU_ASSERT_STRING_EQUAL(from->name.name, "ml.predict");
    CU_ASSERT(from->arguments.items[1].kind == AST_ARGUMENT_ROWS);
    CU_ASSERT_STRING_EQUAL(from->arguments.items[2].name, "limit");

    AstInserts inserts = parse(pool, "with w as (select 1) from w insert into a select 1 where true "
                                     "insert overwrite local directory 'd' select 2 lateral view explode(x) e")
                             ->inserts;
    CU_ASSERT(inserts.count == 2 && inserts.items[1].is_local && !inserts.items[0].is_local);
    CU_ASSERT(inserts.items[1].query->from->left == inserts.items[0].query->from);
    CU_ASSERT(inserts.items[1].query->with.count == 1);

    CU_ASSERT_STRING_EQUAL(parse(pool, "create view v as select /* a */ 1 -- b\n;")->text, "select /* a */ 1");
    pool_destroy(pool);
}

static void scripts_of_the_wild_parse(void) {
    static const char SCRIPT[] =
        "create external table if not exists d.t (a int not null comment 'x', b map<string,array<struct<c:int,"
        "`d`:decimal(5,2) comment 'y'>>>, e double precision, constraint k primary key (a) disable novalidate rely) "
        "comment 'z' partitioned by (dt string comment 'day') clustered by (a) sorted by (a desc) into 4 buckets "
        "skewed by (a) on (1, 2) stored as directories row format serde 's' with serdeproperties ('a'='b') "
        "stored as inputformat 'i' outputformat 'o' location '/l' tblproperties ('k'='v');"
        "create temporary table t like u; create database if not exists default location 'l' with "
        "dbproperties('a'='b');"
        "create temporary function f as 'C' using jar 'a.jar', file 'b'; drop temporary function if exists f;"
        "create or replace view v (a comment 'c', b) as with w as (values (1, 2)) select * from w;"
        "create model m options(model_type = 'x', input_label_cols = ['y']) as select 1; describe model m; show models;"
        "alter table t add if not exists partition (a=1) location 'p' partition (a=2);"
        "alter table t drop if exists partition (a<=1, b='x'), partition (a!=2) purge;"
        "alter table t partition (a=1) set location 'p'; alter table t change column a b int comment 'c' after d "
        "cascade;"
        "alter table t set serdeproperties ('a'='b'); alter table t unset tblproperties if exists ('a');"
        "alter table t partition (a=1) rename to partition (a=2); alter table t concatenate; truncate table t;"
        "insert overwrite table t partition (a='1', b) if not exists select /*+ MAPJOIN(u) */ * from u;"
        "insert into t (a, b) values (1, 2), (3, 4); insert into table t (select 1);"
        "load data local inpath 'p' overwrite into table t partition (a=1); copy into t from 'p' options (mode = "
        "'add');"
        "msck repair table t sync partitions; analyze table t partition (a) compute statistics for columns;"
        "show tables in d like 'a*'; show columns from t; show tblproperties t('k'); show partitions t partition (a=1);"
        "desc formatted d.t partition (a=1); desc t a; desc function extended +; describe 'p.csv'; desc database d;"
        "describe read_csv('p', header => true); explain analyze select 1; profile t where a references b = d.u.c;"
        "select sum(a) over (partition by b order by c nulls last range between interval 1 day preceding and "
        "current row), rank() over (w rows 2 preceding) from t tablesample (bucket 1 out of 4 on rand()) s "
        "natural full outer join (u cross join v tablesample (100M)) group by a, b grouping sets ((a, b), a, ()) "
        "window w as (distribute by a sort by b) cluster by a;"
        "from t select a group by rollup(a, b) minus select * from values (1), (2) v(a)";
    Pool *pool = pool_create();
    size_t count = 0;
    for (SqlPiece piece = {0}; sql_split(text_of(SCRIPT), piece.next, &piece); count++)
        parse(pool, pool_copy(pool, SCRIPT + piece.start, piece.end - piece.start));
    CU_ASSERT_EQUAL(count, 39);
    pool_destroy(pool);
}

static void splitting_respects_quotes_and_commands(void) {
    static const char *const CASES[][2] = {
        {"\ufeff;; a ';\\';' \"\\\\\"; `;\\` -- ;\r\n b /* ; */ ;\n-- end", "[a ';\\';' \"\\\\\"][`;\\` -- ;\r\n b]"},
        {"a; -- it's a chart\nb", "[a][-- it's a chart\nb]..."},
        {"set a=it's; set b=/x/*; select 'c';", "[set a=it's][set b=/x/*][select 'c']"},
        {"set a=';' -- b;\n; !ls --all; dfs -ls /*;", "[set a=';'][!ls --all][dfs -ls /*]"},
        {"a; 'b; c;", "[a]['b; c;]..."},
        {"a; /* b;", "[a][/* b;]..."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Text script = text_of(CASES[i][0]);
        g_autoptr(GString) pieces = g_string_new(NULL);
        for (SqlPiece piece = {0}; sql_split(script, piece.next, &piece);)
            g_string_append_printf(pieces, "[%.*s]", (int)(piece.end - piece.start), script.data + piece.start);
        check_text(script.data, g_string_append(pieces, sql_is_complete(script) ? "" : "...")->str, CASES[i][1]);
    }
    Pool *pool = pool_create();
    const AstStatement *set = parse(pool, "-- why\r\nSET hivevar:x = a=b\\;c -- note\r\n");
    CU_ASSERT_STRING_EQUAL(set->key, "hivevar:x");
    CU_ASSERT_STRING_EQUAL(set->text, "a=b;c");
    CU_ASSERT_PTR_NULL(parse(pool, "set x;")->text);
    CU_ASSERT_STRING_EQUAL(parse(pool, "source 'a b.sql'")->path, "a b.sql");
    pool_destroy(pool);
}

static void quoted_text_reads_back(void) {
    static const char TEXT[] = "it's \\ \"${x}\" \\% \n\0011\0 é`";
    Text text = {TEXT, sizeof TEXT - 1};
    Pool *pool = pool_create();
    Error error;
    const char *quoted = sql_quote_string(pool, text);
    const AstExpression *read = sql_parse_expression(pool, text_of(quoted), &error);
    CU_ASSERT(read && text_equal(read->value.text, text) && !strstr(quoted, "${"));
    read = sql_parse_expression(pool, text_of(sql_quote_name(pool, "a` or `b")), &error);
    CU_ASSERT(read && strcmp(read->path.items[0].name, "a` or `b") == 0);
    pool_destroy(pool);
}

/* A caret in the statement marks where the error should point. */
static void errors_name_the_slip(void) {
    static const char *const CASES[][2] = {
        {"select a, b ^form t limit 2", "Did you mean FROM?"},
        {"select * ^form t", "Did you mean FROM?"},
        {"^selct 1", "Did you mean SELECT?"},
        {"select a from t ^wehre a = 1", "Did you mean WHERE?"},
        {"select a from t ^oder by a", "Did you mean ORDER?"},
        {"create table t (a int) ^stord as orc", "Did you mean STORED?"},
        {"create table t (a ^strng)", "Did you mean string?"},
        {"select a^,\nfrom t", "Remove the comma."},
        {"select a from t group by a^, limit 3", "Remove the comma."},
        {"create table t (a int^,)", "Remove the comma."},
        {"select a\n ^b c from t", "Is a comma missing before it?"},
        {"create table t (a int ^b int)", "Is a comma missing before it?"},
        {"select a from t where a = 1 ^order a", "Write BY after it."},
        {"insert overwrite ^t select 1", "Is TABLE missing before it?"},
        {"select case when a then b ^from t", "Is END missing before it?"},
        {"select 1 from t\n^select 2", "Is the semicolon missing from the statement before it?"},
        {"select 1 from t\n^drop table t", "Is the semicolon missing from the statement before it?"},
        {"^set a=1\nselect 2", "End it with a semicolon."},
        {"select * from ^(select f(a) from t", "Add a ')'."},
        {"select f(a)^) from t", "Remove it."},
        {"create table t (^from int)", "To use this keyword as a name, write `from`."},
        {"select a as ^'b' from t", "A name takes backticks, not quotes."},
        {"select ^'a from t", "End it with a quote. Write a quote inside it as \\'."},
        {"select a^，b", "Type the ASCII , in its place."},
        {"select ^${day}", "Give it a value with --hivevar NAME=VALUE or SET hivevar:NAME=VALUE."},
        {"select a from t where^", "An expression should come here."},
        {"select ^from t", "An expression should come here."},
        {"select a from t group by a ^where b",
         "The order is SELECT, FROM, JOIN, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT."},
        {"select 1 limit 1 ^union select 2",
         "Put parentheses around a part of a UNION that has its own ORDER BY or LIMIT."},
        {"^update t set a = 1", "Write the table again with INSERT OVERWRITE TABLE t SELECT ... FROM t."},
        {"values (1, 2), ^(3)", "Write NULL for a missing value."},
    };
    Pool *pool = pool_create();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) sql = g_string_new(CASES[i][0]);
        g_string_replace(sql, "^", "", 1);
        Error error = {0};
        CU_ASSERT_PTR_NULL(sql_parse(pool, text_of(sql->str), &error));
        check_text(CASES[i][0], error.hint, CASES[i][1]);
        check_text(error.message, g_string_insert_c(sql, (gssize)error.position - 1, '^')->str, CASES[i][0]);
    }
    pool_destroy(pool);
}

/* head, then `count` times open, then middle, then `count` times close. */
static const AstStatement *parse_repeated(Pool *pool, const char *const parts[4], size_t count, Error *error) {
    g_autoptr(GString) sql = g_string_new(parts[0]);
    for (size_t i = 0; i <= 2 * count; i++)
        g_string_append(sql, parts[i < count ? 1 : i == count ? 2 : 3]);
    return sql_parse(pool, text_of(sql->str), error);
}

static void lists_are_flat_and_nesting_is_bounded(void) {
    static const char *const FLAT[][4] = {
        {"select a in (", "1, ", "2)", ""},
        {"select ", "a and ", "b", " or c"},
        {"select ", "a || ", "b", ""},
        {"", "select 1 union all ", "select 2", ""},
        {"values ", "(1, 'a'), ", "(2, 'b')", ""},
        {"select case ", "when a then 1 ", "end", ""},
    };
    static const char *const DEEP[][4] = {
        {"select ", "(", "1", ")"},
        {"select ", "a + ", "1", ""},
        {"select ", "not ", "a", ""},
        {"select ", "f(", "1", ")"},
        {"select a", ".b", "", ""},
        {"select ", "case when a then 1 else ", "2", " end"},
        {"", "select * from (", "select 1", ") t"},
        {"", "with w as (", "select 1", ") select 1"},
        {"select * from t", " join t on true", "", ""},
        {"select * from t", " lateral view explode(a) e", "", ""},
        {"", "select 1 except ", "select 2", ""},
        {"create table t (a ", "array<", "int", ">"},
    };
    Pool *pool = pool_create();
    Error error;
    for (size_t i = 0; i < G_N_ELEMENTS(FLAT); i++) {
        const AstStatement *statement = parse_repeated(pool, FLAT[i], 20000, &error);
        CU_ASSERT(statement && statement->query->depth < 5);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(DEEP); i++) {
        CU_ASSERT_PTR_NULL(parse_repeated(pool, DEEP[i], 20000, &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "levels deep"));
        CU_ASSERT(i + 1 == G_N_ELEMENTS(DEEP) || parse_repeated(pool, DEEP[i], AST_MAX_DEPTH / 2 - 2, &error));
    }
    pool_destroy(pool);
}

/* Statements with words dropped, doubled or swapped give a tree or an error with a place. */
static void damaged_statements_fail_cleanly(void) {
    g_auto(GStrv) words = g_strsplit("with w as ( select a , - 1.5 , 'x' , cast ( b as map < int , int > ) from t "
                                     "lateral view explode ( c ) e as d ) "
                                     "insert into u partition ( p = 1 ) select count ( * ) over ( order by a ) , date "
                                     "'2020-01-01' + interval 1 day , "
                                     "case when a in ( 1 , 2 ) then t . * end from w left join v on a like any ( 'x' ) "
                                     "group by a limit 1 ` \" /* é \xff",
                                     " ", -1);
    int count = (int)g_strv_length(words);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 1500; round++) {
        g_autoptr(GString) sql = g_string_new(NULL);
        for (int i = 0, end = g_rand_int_range(random, 0, count); i < end; i++) {
            int chance = g_rand_int_range(random, 0, 100);
            g_string_append(sql, chance == 0 ? "" : words[chance == 1 ? g_rand_int_range(random, 0, count) : i]);
            g_string_append(sql, chance == 2 ? "" : " ");
        }
        Pool *pool = pool_create();
        Error error;
        CU_ASSERT(sql_parse(pool, text_of(sql->str), &error) ||
                  (error.position >= 1 && error.position <= sql->len + 1));
        pool_destroy(pool);
    }
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(operators_bind_as_in_hive),
    UNIT_TEST(literals_have_hives_types),
    UNIT_TEST(few_words_are_reserved),
    UNIT_TEST(queries_keep_their_clauses),
    UNIT_TEST(scripts_of_the_wild_parse),
    UNIT_TEST(splitting_respects_quotes_and_commands),
    UNIT_TEST(quoted_text_reads_back),
    UNIT_TEST(errors_name_the_slip),
    UNIT_TEST(lists_are_flat_and_nesting_is_bounded),
    UNIT_TEST(damaged_statements_fail_cleanly),
    CU_TEST_INFO_NULL,
};
