/* A sequence of rows, compactly encoded, that moves to disk when the memory budget runs out.
 * Append, then read any number of times. */
#pragma once

#include "column/row_set.h"
#include "column/stream.h"
#include "partition/runtime.h"

typedef struct Spool Spool;

/* `types` is borrowed for the life of the spool. */
Spool *spool_create(Runtime *runtime, const Type *const *types, size_t width);
void spool_destroy(Spool *spool);
void spool_clear(Spool *spool);

/* Local. */
bool spool_append(Spool *spool, const Batch *batch, Error *error);

uint64_t spool_rows(const Spool *spool);

/* About what the rows would fill as vectors. */
uint64_t spool_decoded_bytes(const Spool *spool);
const Type *const *spool_types(const Spool *spool);
size_t spool_width(const Spool *spool);

/* Local. Pushes the rows in order, until the sink is full. */
bool spool_replay(Spool *spool, Sink *sink, Error *error);
/* The same, but frees the rows as it goes, and leaves the spool empty. */
bool spool_consume(Spool *spool, Sink *sink, Error *error);

typedef struct SpoolSink {
    Sink sink;
    Spool *spool;
} SpoolSink;

/* A sink that appends to `spool`. */
SpoolSink spool_sink(Spool *spool);

/* Local. Appends all the rows to `set`. */
bool spool_load(Spool *spool, RowSet *set, Error *error);

/* Collective. Replaces each rank's rows by all ranks' rows, in rank order. */
bool spool_broadcast(Spool *spool, Error *error);

/* Collective. Pushes the other ranks' rows, in rank order, into rank 0's `sink`, which holds a page of them at a time.
 * Leaves the spools empty; rank 0's must be so already. The caller agrees on the result. */
bool spool_drain_to_root(Spool *spool, Sink *sink, Error *error);

typedef struct SpoolReader SpoolReader;

SpoolReader *spool_reader_create(Spool *spool);
void spool_reader_destroy(SpoolReader *reader);

/* Local. The next rows, none at the end. They last until the next call. */
bool spool_reader_next(SpoolReader *reader, Batch *batch, Error *error);
