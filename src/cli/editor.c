#include "cli/editor.h"

#include "base/compiler.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef HAVE_LIBEDIT

#include "sql/parse.h"

#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <wctype.h>

enum { HISTORY_ENTRIES = 1000, MAX_LISTED = 100, LIST_WIDTH = 80 };

struct Editor {
    Skep *skep;
    EditLine *line;
    History *history;
    char *history_path;
    const char *prompt;
};

typedef struct Completion {
    const char *typed;
    GTree *names; /* those that start with it, in order */
} Completion;

static Editor *editor_of(EditLine *line) {
    Editor *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *current_prompt(EditLine *line) {
    return editor_of(line)->prompt;
}

static bool is_name_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

static void offer(void *context, const char *name) {
    Completion *completion = context;
    const char *end = name;
    while (is_name_byte(*end))
        end++;
    if (!*end && g_ascii_strncasecmp(name, completion->typed, strlen(completion->typed)) == 0)
        g_tree_insert(completion->names, g_strdup(name), NULL);
}

static int compare_names(const void *a, const void *b, UNUSED void *context) {
    return strcmp(a, b);
}

static void list_names(GTree *names) {
    size_t column = LIST_WIDTH;
    int listed = 0;
    for (GTreeNode *node = g_tree_node_first(names); node && listed < MAX_LISTED; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        bool wraps = column + strlen(name) + 2 > LIST_WIDTH;
        column = (wraps ? 0 : column + 2) + strlen(name);
        fprintf(stderr, "%s%s", wraps ? "\n" : "  ", name);
        listed++;
    }
    fprintf(stderr, listed < g_tree_nnodes(names) ? " and %d more\n" : "\n", g_tree_nnodes(names) - listed);
}

/* A tab with more of the line right behind it was pasted, and separates words. */
static bool is_pasted(EditLine *line) {
    int waiting = 0;
    wchar_t next[2] = {0};
    if (ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || waiting == 0 || el_wgetc(line, next) != 1)
        return false;
    el_wpush(line, next);
    return iswalnum((wint_t)next[0]) || wcschr(L"\t_`'\"(*=-", next[0]);
}

/* What all the names have after the part that was typed. The first and the last differ soonest. */
static char *shared_ending(const Completion *completion) {
    size_t typed = strlen(completion->typed);
    const char *first = g_tree_node_key(g_tree_node_first(completion->names));
    const char *last = first;
    for (GTreeNode *node = g_tree_node_first(completion->names); node; node = g_tree_node_next(node))
        last = g_tree_node_key(node);
    size_t length = typed;
    while (first[length] && first[length] == last[length])
        length++;
    while (length > typed && (first[length] & 0xc0) == 0x80)
        length--;
    return (g_ascii_isupper(completion->typed[typed - 1]) ? g_ascii_strup : g_ascii_strdown)(first + typed,
                                                                                             (gssize)(length - typed));
}

static unsigned char complete(EditLine *line, UNUSED int key) {
    bool separates = is_pasted(line);
    const LineInfo *text = el_line(line);
    const char *start = text->cursor;
    while (start > text->buffer && is_name_byte(start[-1]))
        start--;
    if (separates || start == text->cursor)
        return el_insertstr(line, " ") == 0 ? CC_REFRESH : CC_ERROR;

    g_autofree char *typed = g_strndup(start, (size_t)(text->cursor - start));
    g_autoptr(GTree) names = g_tree_new_full(compare_names, NULL, g_free, NULL);
    Completion completion = {typed, names};
    skep_visit_names(editor_of(line)->skep, offer, &completion);
    if (g_tree_nnodes(names) == 0 || start == text->buffer)
        sql_visit_keywords(offer, &completion);
    if (g_tree_nnodes(names) == 0)
        return CC_REFRESH_BEEP;
    g_autofree char *ending = shared_ending(&completion);
    if (*ending)
        el_insertstr(line, ending);
    else if (g_tree_nnodes(names) > 1)
        list_names(names);
    return *ending || g_tree_nnodes(names) == 1 ? CC_REFRESH : CC_REDISPLAY;
}

/* While a line is edited Ctrl-C is a key, since a signal that came between two reads would go unnoticed. */
static unsigned char interrupt(UNUSED EditLine *line, UNUSED int key) {
    raise(SIGINT);
    return CC_EOF;
}

Editor *editor_open(Skep *skep) {
    /* libedit drops the characters that its locale lacks, and SQL is UTF-8 whatever the locale. */
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    Editor *editor = g_new(Editor, 1);
    FILE *screen = isatty(STDOUT_FILENO) ? stdout : stderr;
    *editor = (Editor){.skep = skep, .line = el_init("skep", stdin, screen, stderr), .history = history_init()};
    const char *path = g_getenv("SKEP_HISTORY");
    editor->history_path = path ? g_strdup(path) : g_build_filename(g_get_home_dir(), ".skep_history", NULL);

    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_ENTRIES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    history(editor->history, &event, H_LOAD, editor->history_path);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, current_prompt);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_SIGNAL, 1);
    el_set(editor->line, EL_HIST, history, editor->history);
    el_set(editor->line, EL_ADDFN, "skep-complete", "Complete a name", complete);
    el_set(editor->line, EL_BIND, "^I", "skep-complete", NULL);
    el_set(editor->line, EL_ADDFN, "skep-interrupt", "Drop the statement", interrupt);
    el_set(editor->line, EL_BIND, "^C", "skep-interrupt", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor->line, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor->line, NULL);
    return editor;
}

void editor_close(Editor *editor) {
    el_end(editor->line);
    history_end(editor->history);
    g_free(editor->history_path);
    g_free(editor);
}

const char *editor_read(Editor *editor, const char *prompt) {
    editor->prompt = prompt;
    /* Keys that come right after the prompt must not meet the terminal's own line editing. */
    el_set(editor->line, EL_PREP_TERM, 1);
    /* Makes Ctrl-C a key until el_gets() restores the terminal. libedit would undo the same made by EL_SETTY. */
    struct termios modes;
    if (tcgetattr(STDIN_FILENO, &modes) == 0) {
        modes.c_cc[VINTR] = _POSIX_VDISABLE;
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    int length;
    return el_gets(editor->line, &length);
}

void editor_remember(Editor *editor, const char *statements) {
    HistEvent event;
    history(editor->history, &event, H_ENTER, statements);
    /* Saving sets the file's mode, which must not happen to /dev/null. */
    if (!g_file_test(editor->history_path, G_FILE_TEST_EXISTS) ||
        g_file_test(editor->history_path, G_FILE_TEST_IS_REGULAR))
        history(editor->history, &event, H_SAVE, editor->history_path);
}

#else

struct Editor {
    char *line;
    size_t capacity;
};

Editor *editor_open(UNUSED Skep *skep) {
    fputs("This build of skep has no libedit, so the prompt has no editing, history or completion.\n", stderr);
    return g_new0(Editor, 1);
}

void editor_close(Editor *editor) {
    free(editor->line);
    g_free(editor);
}

const char *editor_read(Editor *editor, const char *prompt) {
    fputs(prompt, stderr);
    clearerr(stdin);
    return getline(&editor->line, &editor->capacity, stdin) > 0 ? editor->line : NULL;
}

void editor_remember(UNUSED Editor *editor, UNUSED const char *statements) {
}

#endif
