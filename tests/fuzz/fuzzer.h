/* What the fuzzers share. Each is one file that defines libFuzzer's entry point, and may write only in the working
 * folder. An error from skep is a good outcome; a crash, a hang, a leak or a failed g_assert() is a finding. */
#pragma once

#include "column/format.h"

#include <glib.h>
#include <stdio.h>

enum { FUZZER_MEMORY = 16 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes the first line off `rest`. */
static inline Text fuzzer_take_line(Text *rest) {
    const char *end = memchr(rest->data, '\n', rest->length);
    Text line = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    size_t taken = line.length + (end != NULL);
    *rest = (Text){rest->data + taken, rest->length - taken};
    return line;
}

/* A new file each time, since ext4 would write one that is overwritten to disk. */
static inline void fuzzer_write(const char *path, Text contents) {
    remove(path);
    FILE *file = fopen(path, "w");
    if (!file || fwrite(contents.data, 1, contents.length, file) != contents.length || fclose(file) != 0)
        g_error("cannot write %s", path);
}

/* Prints a value into a block of just the promised size, so that the sanitizer sees a bound that is too small. */
static inline void fuzzer_print(const Type *type, Value value) {
    g_autofree char *text = g_malloc(MAX(format_bound(type, value), 1));
    format_value(text, type, value);
}
