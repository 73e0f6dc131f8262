/* What is decided once for a file, from its first lines. Every rank that reads the file decides the same. */
#pragma once

#include "text/records.h"
#include "text/source.h"

enum { HEAD_ROWS = 1000 };

/* The field separators that people use, the least likely to be part of a value first. */
#define HEAD_SEPARATORS "\001\t;|,"

typedef struct Head {
    uint64_t data_offset; /* of the first record after the titles and the header */
    bool has_header;
    bool is_wide; /* the table declares only the file's first columns */
} Head;

/* Local. Opens the file and reads its first lines. Fails if they show that the table does not describe it. */
bool head_read(Records *records, const TextScan *scan, const TextFile *file, Head *head, Error *error);

/* The row of a sample that would be the header: the first below up to five titles. */
size_t head_candidate(const Block *sample);

typedef enum FieldKind { KIND_EMPTY, KIND_NUMBER, KIND_WORD } FieldKind;

FieldKind head_field_kind(const TextFormat *format, Text field);
