/* The text of one file at a time, unpacked if it is gzipped and turned into UTF-8 if it has another encoding.
 * Offsets count bytes of that text. */
#pragma once

#include "text/files.h"

typedef struct Input Input;

/* `encoding` is NULL for UTF-8. */
Input *input_create(Memory *memory, const char *encoding);
void input_destroy(Input *input);

/* Closes the file before. Fails, naming the kind, if the file is a known kind other than text. */
bool input_open(Input *input, const TextFile *file, Error *error);

/* Whether the text is the file's own bytes. In any other file, a seek reads all the text before its target. */
bool input_is_plain(const Input *input);

bool input_seek(Input *input, uint64_t offset, Error *error);

/* Gives fewer than `size` bytes only at the end. */
bool input_read(Input *input, char *out, size_t size, size_t *got, Error *error);

/* These two leave the position anywhere. */

/* The offset in the text that stands for the file's `start`. */
bool input_find_start(Input *input, uint64_t *offset, Error *error);
/* The number, from 1, of the line that holds `offset`. Reads all the text before it. */
bool input_find_line(Input *input, uint64_t offset, uint64_t *line, Error *error);
