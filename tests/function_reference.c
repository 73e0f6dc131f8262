/* Writes the page of functions from the registry: `function_reference > docs/functions.md`.
 * Given the page's path, it checks instead that the page is current. */
#include "function/function.h"

#include <glib.h>
#include <stdio.h>

static const char INTRODUCTION[] =
    "# Functions\n\n"
    "<!-- Made from the registry by `build/tests/function_reference > docs/functions.md`. -->\n\n"
    "Names ignore case. A scalar function gives NULL if an argument is NULL, unless its entry says otherwise.\n"
    "`SHOW FUNCTIONS` lists the same names, and `DESCRIBE FUNCTION name` prints one entry.\n"
    "[Types and expressions](types.md) has the rules for conversions, overflow and date patterns.\n\n";

/* A bar would end the table's cell, even in code. */
static void append_escaped(GString *page, const char *text, const char *special) {
    for (; *text; text++)
        g_string_append_printf(page, strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void append_link(GString *page, const char *title) {
    g_string_append_printf(page, "- [%s](#", title);
    for (; *title; title++)
        if (g_ascii_isalnum(*title) || *title == ' ' || *title == '-')
            g_string_append_c(page, *title == ' ' ? '-' : g_ascii_tolower(*title));
    g_string_append(page, ")\n");
}

static bool append_family(GString *page, const FunctionFamily *family) {
    g_string_append_printf(page, "\n## %s\n\n| Usage | Result |\n|---|---|\n", family->title);
    for (size_t i = 0; i < family->count; i++) {
        const Function *function = &family->functions[i];
        if (function_find(function->name) != function) {
            fprintf(stderr, "the registry has %s twice\n", function->name);
            return false;
        }
        g_string_append(page, "| `");
        append_escaped(page, function->usage, "|");
        g_string_append(page, "` | ");
        append_escaped(page, function->summary, "|*<\\$");
        g_string_append(page, " |\n");
    }
    return true;
}

int main(int count, char **arguments) {
    g_autoptr(GString) page = g_string_new(INTRODUCTION);
    for (const FunctionFamily *const *family = function_families(); *family; family++)
        append_link(page, (*family)->title);
    for (const FunctionFamily *const *family = function_families(); *family; family++)
        if (!append_family(page, *family))
            return 1;
    if (count < 2)
        return fputs(page->str, stdout) < 0;
    g_autofree char *stored = NULL;
    if (g_file_get_contents(arguments[1], &stored, NULL, NULL) && strcmp(stored, page->str) == 0)
        return 0;
    fprintf(stderr, "the page is out of date; run: %s > %s\n", arguments[0], arguments[1]);
    return 1;
}
