/* The text of one file at a time, unpacked if it is gzipped and turned into UTF-8 if it has another encoding.
 * Offsets count bytes of that text. */
#pragma once

#include "text/files.h"

typedef struct Decoder Decoder;

/* `encoding` is NULL for UTF-8. */
Decoder *decoder_create(Memory *memory, const char *encoding);
void decoder_destroy(Decoder *decoder);

/* Closes the file before. Fails, naming the kind, if the file is a known kind other than text. */
bool decoder_open(Decoder *decoder, const TextFile *file, Error *error);

/* Whether the text is the file's own bytes. In any other file, a seek reads all the text before its target. */
bool decoder_is_plain(const Decoder *decoder);

bool decoder_seek(Decoder *decoder, uint64_t offset, Error *error);

/* Gives fewer than `size` bytes only at the end. */
bool decoder_read(Decoder *decoder, char *out, size_t size, size_t *got, Error *error);

/* These two leave the position anywhere. */

/* The offset in the text that stands for the file's `start`. */
bool decoder_find_start(Decoder *decoder, uint64_t *offset, Error *error);
/* The number, from 1, of the line that holds `offset`. Reads all the text before it. */
bool decoder_find_line(Decoder *decoder, uint64_t offset, uint64_t *line, Error *error);
