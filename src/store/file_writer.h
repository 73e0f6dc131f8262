/* Turns rows into one rank's data files for one table. A draft collects a file's rows in memory; writing it makes the
 * whole file at once, so no file is ever held open. All calls are local unless they say otherwise. */
#pragma once

#include "store/transaction.h"

/* The most that a draft holds. Its file is smaller, down to an eighth by the packing of bits alone. */
enum { FILE_BYTES = 32 << 20 };

typedef struct FileWriter FileWriter;
typedef struct Draft Draft;

/* Collective. On failure every rank returns NULL with the same error. */
FileWriter *file_writer_create(Transaction *transaction, const Table *table, Error *error);
void file_writer_destroy(FileWriter *writer);

/* `partition` is the name of one, and is borrowed. */
Draft *draft_create(FileWriter *writer, const char *partition);
/* Takes NULL. */
void draft_destroy(Draft *draft);

/* `columns` are the table's stored ones. `origins` has an id for each row, or is NULL to give them all `origin`. */
bool draft_append(Draft *draft, const Vector *columns, size_t rows, const int64_t *origins, uint64_t origin,
                  Error *error);

size_t draft_rows(const Draft *draft);
/* About the memory that its rows take. */
size_t draft_size(const Draft *draft);
/* Whether it has the rows for a good file. */
bool draft_is_full(const Draft *draft);

/* Writes the file, and appends its record to `records`: see change_add_file(). The draft is then empty, and
 * keeps its memory for the next rows. */
bool draft_write(Draft *draft, const char *before, GString *records, Error *error);

/* Collective. Waits until all ranks' files and folders are on disk, and adds rank 0's `records`, which name them all,
 * to the transaction. Gives the number of their rows. */
bool file_writer_finish(FileWriter *writer, const GString *records, bool overwrites, uint64_t *rows, Error *error);
