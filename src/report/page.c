#include "report/page.h"

#include "report/destination.h"

const char *page_file(const char *name) {
    const PageFile *file = PAGE_FILES;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->text;
}

/* Inside a script element only "<" has a meaning to HTML, and in JSON it occurs only within strings. */
static void append_data(GString *page, Text json) {
    g_string_append(page, "<script id=\"data\" type=\"application/json\">");
    for (size_t i = 0; i < json.length; i++) {
        if (json.data[i] == '<')
            g_string_append(page, "\\u003c");
        else
            g_string_append_c(page, json.data[i]);
    }
    g_string_append(page, "</script>\n");
}

/* If the line is `opening` and then a file's name in quotes, appends that file as an `element`. */
static bool append_file(GString *page, const char *line, const char *opening, const char *element) {
    if (!g_str_has_prefix(line, opening))
        return false;
    const char *start = line + strlen(opening);
    g_autofree char *name = g_strndup(start, strcspn(start, "\""));
    const char *text = page_file(name);
    if (text)
        g_string_append_printf(page, "<%s>\n%s\n</%s>\n", element, text, element);
    return true;
}

GString *page_render(const char *name, Text json) {
    GString *page = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(page_file(name), "\n", -1);
    for (char **next = lines; *next; next++) {
        const char *line = g_strchug(*next);
        if (strcmp(line, "<script id=\"data\"></script>") == 0)
            append_data(page, json);
        else if (!append_file(page, line, "<link rel=\"stylesheet\" href=\"", "style") &&
                 !append_file(page, line, "<script src=\"", "script"))
            g_string_append_printf(page, "%s\n", line);
    }
    return page;
}

bool page_save(const char *name, Text json, const char *path, Memory *memory, Error *error) {
    Destination *destination = destination_open(memory, path, error);
    if (!destination)
        return false;
    g_autoptr(GString) page = page_render(name, json);
    bool ok =
        destination_write(destination, (Text){page->str, page->len}, error) && destination_commit(destination, error);
    destination_close(destination);
    return ok;
}
