/* Runs SQL test files through the public API: sql_runner [--tiny] FILE...
 *
 * Each file gets a new session in a new folder, ${dir}, which is also the working directory. A statement ends with a
 * line that ends in a semicolon. It must succeed and print nothing, unless these lines follow it:
 *
 *     --> text      the next row of its result, as Hive prints it
 *     --! regex     it fails, and the message or the hint matches
 *     --~ regex     one of its notices matches
 *
 * Between statements:
 *
 *     --file NAME   writes the `--| text` lines that follow to ${dir}/NAME
 *     --append NAME adds them to it
 *     --remove NAME deletes it */
#include <skep/skep.h>

#include <ftw.h>
#include <glib.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Test {
    Skep *skep;
    const char *path;
    const char *folder;
    char **lines;
    size_t next; /* the first line not yet read */
    GString *rows;
    GString *notices;
    bool has_failed;
} Test;

static bool collect_rows(void *context, SkepResult *result) {
    GString *rows = ((Test *)context)->rows;
    size_t width = skep_result_column_count(result);
    for (size_t row = 0; row < skep_result_row_count(result); row++) {
        for (size_t column = 0; column < width; column++) {
            size_t length;
            const char *text = skep_result_text(result, column, row, &length);
            if (!text)
                return false;
            g_string_append_len(rows, text, (gssize)length);
            g_string_append_c(rows, column + 1 < width ? '\t' : '\n');
        }
    }
    return true;
}

static void collect_notice(void *context, G_GNUC_UNUSED SkepNotice kind, const char *message) {
    g_string_append_printf(((Test *)context)->notices, "%s\n", message);
}

static void fail(Test *test, size_t line, const char *what, const char *expected, const char *got) {
    test->has_failed = true;
    if (skep_rank(test->skep) == 0)
        printf("FAIL %s:%zu: %s\n--- expected\n%s\n--- got\n%s\n", test->path, line, what, expected, got);
}

/* If the next line is `mark`, alone or before a space, reads it and returns what follows the space. */
static const char *take(Test *test, const char *mark) {
    const char *line = test->lines[test->next];
    if (!line || !g_str_has_prefix(line, mark))
        return NULL;
    const char *rest = line + strlen(mark);
    if (*rest && *rest != ' ')
        return NULL;
    test->next++;
    return *rest ? rest + 1 : rest;
}

static char *take_all(Test *test, const char *mark) {
    GString *all = g_string_new("");
    for (const char *text; (text = take(test, mark));)
        g_string_append_printf(all, "%s\n", text);
    g_string_replace(all, "${dir}", test->folder, 0);
    return g_string_free(all, false);
}

static void write_file(Test *test, const char *name, const char *mode) {
    g_autofree char *contents = take_all(test, "--|");
    if (skep_rank(test->skep) > 0)
        return;
    g_autofree char *parent = g_path_get_dirname(name);
    FILE *file = g_mkdir_with_parents(parent, 0777) == 0 ? fopen(name, mode) : NULL;
    bool is_written = file && fputs(contents, file) >= 0;
    if ((file && fclose(file) != 0) || !is_written)
        fail(test, test->next, "cannot write a file", name, "");
}

static bool run_directive(Test *test) {
    const char *name;
    if ((name = take(test, "--file")))
        write_file(test, name, "w");
    else if ((name = take(test, "--append")))
        write_file(test, name, "a");
    else if ((name = take(test, "--remove")) && skep_rank(test->skep) == 0 && remove(name) != 0)
        fail(test, test->next, "cannot remove a file", name, "");
    return name != NULL;
}

static bool is_expectation(const char *line) {
    return g_str_has_prefix(line, "-->") || g_str_has_prefix(line, "--!") || g_str_has_prefix(line, "--~");
}

static char *take_statement(Test *test) {
    GString *sql = g_string_new("");
    for (const char *line; (line = test->lines[test->next]) && !is_expectation(line);) {
        test->next++;
        g_string_append_printf(sql, "%s\n", line);
        if (g_str_has_suffix(line, ";") && !g_str_has_prefix(line, "--"))
            break;
    }
    return g_string_free(sql, false);
}

static void check_failure(Test *test, size_t line, bool succeeded, const char *pattern) {
    if (succeeded) {
        fail(test, line, "the statement did not fail", pattern, test->rows->str);
        return;
    }
    const SkepError *error = skep_error(test->skep);
    g_autofree char *text = g_strconcat(error->message, "\n", error->hint, NULL);
    if (!g_regex_match_simple(pattern, text, G_REGEX_DOTALL | G_REGEX_MULTILINE, 0))
        fail(test, line, "another error", pattern, error->report);
}

static void check_notices(Test *test, size_t line) {
    for (const char *pattern; (pattern = take(test, "--~"));)
        if (skep_rank(test->skep) == 0 && !g_regex_match_simple(pattern, test->notices->str, G_REGEX_MULTILINE, 0))
            fail(test, line, "no such notice", pattern, test->notices->str);
}

static void run_statement(Test *test) {
    size_t line = test->next + 1;
    g_autofree char *sql = take_statement(test);
    g_string_truncate(test->rows, 0);
    g_string_truncate(test->notices, 0);
    bool succeeded = skep_run(test->skep, sql, "test");
    check_notices(test, line);
    const char *pattern = take(test, "--!");
    g_autofree char *expected = take_all(test, "-->");
    if (pattern)
        check_failure(test, line, succeeded, pattern);
    else if (!succeeded)
        fail(test, line, "the statement failed", expected, skep_error(test->skep)->report);
    else if (skep_rank(test->skep) == 0 && strcmp(expected, test->rows->str) != 0)
        fail(test, line, "other rows", expected, test->rows->str);
    check_notices(test, line);
    if (test->next + 1 == line)
        fail(test, ++test->next, "a malformed expectation", "", test->lines[line - 1]);
}

static void run_lines(Test *test) {
    for (const char *line; (line = test->lines[test->next]);) {
        if (run_directive(test))
            continue;
        if (!*line || (g_str_has_prefix(line, "--") && !is_expectation(line)))
            test->next++;
        else
            run_statement(test);
    }
    if (skep_memory_used(test->skep) > 0) {
        printf("FAIL %s: rank %zu still holds %zu bytes of its budget\n", test->path, skep_rank(test->skep),
               skep_memory_used(test->skep));
        test->has_failed = true;
    }
}

static bool run_file(Skep *world, const char *path, const char *folder, bool is_tiny) {
    g_autofree char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL) || chdir(folder) != 0)
        g_error("cannot run %s in %s", path, folder);
    g_autofree char *warehouse = g_build_filename(folder, "warehouse", NULL);
    SkepOptions options = {.ranks = SKEP_RANKS_ALONE, .warehouse = warehouse, .temp = folder};
    if (skep_rank_count(world) > 1) {
        options.ranks = SKEP_RANKS_COMMUNICATOR;
        options.communicator = MPI_Comm_c2f(MPI_COMM_WORLD);
    }
    g_auto(GStrv) lines = g_strsplit(contents, "\n", -1);
    g_autoptr(GString) rows = g_string_new("");
    g_autoptr(GString) notices = g_string_new("");
    Test test = {skep_open(&options), path, folder, lines, 0, rows, notices, false};
    skep_set_handler(test.skep, &(SkepHandler){&test, .result_rows = collect_rows, .notice = collect_notice});
    skep_set(test.skep, "hivevar:dir", folder);
    skep_set(test.skep, "skep.buffers", is_tiny ? "tiny" : "normal");
    run_lines(&test);
    skep_close(test.skep);
    return !test.has_failed;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

static bool run_in_new_folder(Skep *world, const char *path, bool is_tiny) {
    g_autofree char *made = skep_rank(world) == 0 ? g_dir_make_tmp("skep-sql-XXXXXX", NULL) : NULL;
    if (!skep_await(world, made != NULL) || !skep_set(world, "hivevar:dir", made))
        g_error("cannot make a temporary folder");
    bool passed = run_file(world, path, skep_get(world, "hivevar:dir"), is_tiny);
    skep_await(world, true);
    if (made)
        nftw(made, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed;
}

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    g_autofree char *start = g_get_current_dir();
    bool is_tiny = count > 1 && strcmp(arguments[1], "--tiny") == 0;
    Skep *world = skep_open(NULL);
    int files = 0, failed = 0;
    for (int i = 1 + is_tiny; i < count; i++, files++) {
        g_autofree char *path = g_canonicalize_filename(arguments[i], start);
        failed += !run_in_new_folder(world, path, is_tiny);
    }
    if (skep_rank(world) == 0)
        printf("%d of %d files passed\n", files - failed, files);
    skep_close(world);
    return failed > 0 || files == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
