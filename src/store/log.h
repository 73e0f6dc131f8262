/* The files of the commit log, in the warehouse's `_skep` folder. All calls are local, and rank 0 makes them.
 *
 *   log/N        Entry N, from 1 up, with 12 digits. It appears whole, by link(), and is never changed or removed.
 *   checkpoint   The state after some entry, so that a reader can start there. It can be rebuilt from the entries.
 *   head         The number of a recent entry. It shows when the last entries have been lost.
 *
 * Each is sealed: a `skep` record with the format's version, the records, and an `end` record with a checksum. */
#pragma once

#include "base/error.h"

#include <glib.h>
#include <stdint.h>

#define LOG_HOME "_skep"

/* Makes the warehouse and the log's folders, durably, if they are missing. */
bool log_create(const char *warehouse, Error *error);

/* The number of an entry that has been committed; 0 if none is known. */
uint64_t log_head(const char *warehouse);

/* Appends all entries after `version` to `out`, each with its seal. */
bool log_read(const char *warehouse, uint64_t version, GString *out, Error *error);

/* Appends the checkpoint, if there is one. */
bool log_read_checkpoint(const char *warehouse, GString *out, Error *error);

/* Puts the seal around `records`. */
void log_seal(GString *records);

typedef enum Publication {
    LOG_PUBLISHED,
    LOG_TAKEN,     /* another job has that number */
    LOG_FAILED,    /* it is not in the log; the error is set */
    LOG_UNCERTAIN, /* it may be in the log; the error is set */
} Publication;

/* Links `staged`, a synced file that holds `entry`, into the log. */
Publication log_publish(const char *warehouse, uint64_t version, const char *staged, const GString *entry,
                        Error *error);

/* Makes a published entry durable, and moves the head to it. */
bool log_settle(const char *warehouse, uint64_t version, Error *error);

/* Replaces the checkpoint by way of the new file `staged`. `sealed` starts with a `checkpoint` record. */
bool log_write_checkpoint(const char *warehouse, const char *staged, const GString *sealed, Error *error);
