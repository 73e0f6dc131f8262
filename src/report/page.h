/* Self-contained web pages, made from the files of pages/, which the build embeds. Everything here is local.
 *
 * In a page's HTML, each of these stands on a line of its own and is replaced:
 *
 *     <link rel="stylesheet" href="NAME">     by that style sheet
 *     <script src="NAME"></script>            by that script, or by nothing if the build lacks it
 *     <script id="data"></script>             by the page's data, to be read with JSON.parse()
 *
 * The data is the only way in for users' text, which scripts must show through textContent and never as markup. */
#pragma once

#include "base/memory.h"
#include "column/value.h"

#include <glib.h>

typedef struct PageFile {
    const char *name;
    const char *text;
} PageFile;

/* Ends with a NULL name. */
extern const PageFile PAGE_FILES[];

/* The text of an embedded file, or NULL. "chart.min.js" is Chart.js, if the build found it. */
const char *page_file(const char *name);

/* The page of that name, holding `json`. No string in the JSON can end its element. */
GString *page_render(const char *name, Text json);

/* Renders a page, from data that comes in pieces, to a file that is replaced whole or not at all.
 * After one write has failed, so do the others and the commit. */
typedef struct Page Page;

Page *page_open(const char *name, const char *path, Memory *memory, Error *error);
bool page_write(Page *page, Text json, Error *error);
/* Until this succeeds, a file at `path` is as it was. */
bool page_commit(Page *page, Error *error);
void page_close(Page *page);
