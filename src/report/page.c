#include "report/page.h"

#include "report/destination.h"

const char *page_file(const char *name) {
    const PageFile *file = PAGE_FILES;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->text;
}

struct Page {
    Destination *destination;
    GString *pending;
    GString *tail; /* what follows the data */
    bool has_failed;
    Error failure;
};

/* Inside a script element only "<" has a meaning to HTML, and in JSON it occurs only within strings. */
static void append_data(GString *page, Text json) {
    for (size_t i = 0; i < json.length; i++) {
        if (json.data[i] == '<')
            g_string_append(page, "\\u003c");
        else
            g_string_append_c(page, json.data[i]);
    }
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

/* Appends what comes before the page's data to `head`, and what comes after it to `tail`. */
static void assemble(const char *name, GString *head, GString *tail) {
    GString *page = head;
    g_auto(GStrv) lines = g_strsplit(page_file(name), "\n", -1);
    for (char **next = lines; *next; next++) {
        const char *line = g_strchug(*next);
        if (strcmp(line, "<script id=\"data\"></script>") == 0) {
            g_string_append(head, "<script id=\"data\" type=\"application/json\">");
            page = g_string_append(tail, "</script>\n");
        } else if (!append_file(page, line, "<link rel=\"stylesheet\" href=\"", "style") &&
                   !append_file(page, line, "<script src=\"", "script")) {
            g_string_append_printf(page, "%s\n", line);
        }
    }
}

GString *page_render(const char *name, Text json) {
    GString *page = g_string_new(NULL);
    g_autoptr(GString) tail = g_string_new(NULL);
    assemble(name, page, tail);
    append_data(page, json);
    return g_string_append(page, tail->str);
}

Page *page_open(const char *name, const char *path, Memory *memory, Error *error) {
    Destination *destination = destination_open(memory, path, error);
    if (!destination)
        return NULL;
    Page *page = g_new(Page, 1);
    *page = (Page){.destination = destination, .pending = g_string_new(NULL), .tail = g_string_new(NULL)};
    assemble(name, page->pending, page->tail);
    return page;
}

static bool send_pending(Page *page, Error *error) {
    Text pending = {page->pending->str, page->pending->len};
    page->has_failed = page->has_failed || !destination_write(page->destination, pending, &page->failure);
    g_string_truncate(page->pending, 0);
    if (page->has_failed)
        *error = page->failure;
    return !page->has_failed;
}

bool page_write(Page *page, Text json, Error *error) {
    append_data(page->pending, json);
    return send_pending(page, error);
}

bool page_commit(Page *page, Error *error) {
    g_string_append(page->pending, page->tail->str);
    return send_pending(page, error) && destination_commit(page->destination, error);
}

void page_close(Page *page) {
    destination_close(page->destination);
    g_string_free(page->pending, true);
    g_string_free(page->tail, true);
    g_free(page);
}
