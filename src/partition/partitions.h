/* Rows split into numbered partitions, each a spool. A partition is the unit that fits the cache, the unit that one
 * rank owns after an exchange, and the unit that spills.
 *
 * Append; then exchange, or seal to keep the rows on this rank; then take the partitions one by one. */
#pragma once

#include "partition/spool.h"

typedef struct Partitions Partitions;

/* `types` is borrowed for the life of the partitions. An empty partition costs a pointer. */
Partitions *partitions_create(Runtime *runtime, const Type *const *types, size_t width, size_t count);
void partitions_destroy(Partitions *partitions);

/* A good count for partitions by key: several per rank at level 0, where they are exchanged. */
size_t partitions_fan_out(const Runtime *runtime, unsigned level);

size_t partitions_count(const Partitions *partitions);

/* Local. Sends row r to partition targets[r]. */
bool partitions_append(Partitions *partitions, const Batch *batch, const uint32_t *targets, Error *error);

/* Local. Sends rows by the hash of their first `key_count` columns. To split one partition further, give its rows to
 * other partitions with the next `level`. */
bool partitions_append_by_key(Partitions *partitions, const Batch *batch, size_t key_count, unsigned level,
                              Error *error);

/* Local. Ends the appending. */
bool partitions_seal(Partitions *partitions, Error *error);

/* Collective. Seals, and moves each partition to its owner, where its rows are in rank order and then in the order
 * appended. On failure every rank returns false with the same error. */
bool partitions_exchange(Partitions *partitions, Error *error);

/* Ranks own equal runs of partitions, in order. With fewer partitions than ranks, rank 0 owns the first. */
size_t partitions_owner(const Partitions *partitions, size_t partition);

/* Hands over a partition's rows, which the caller destroys. NULL if this rank has none. */
Spool *partitions_take(Partitions *partitions, size_t partition);
