/* The ranks of a job. A collective function must be called by every rank, in the same order; debug builds check that.
 * With one rank nothing here calls MPI. A failure of MPI itself ends the job. */
#pragma once

#include "base/error.h"

#include <glib.h>
#include <stdint.h>

typedef struct Comm Comm;

/* Collective. All the ranks of the launcher that started this process; MPI is started unless it runs already.
 * It is comm_alone() if there is no launcher, or if $SKEP_ALONE is 1. */
Comm *comm_start(void);
Comm *comm_alone(void);
/* Collective. Works on a duplicate of a caller's communicator, given as MPI_Comm_c2f() returns it. */
Comm *comm_adopt(int64_t fortran_handle);
/* Local. Fails if a launcher started several tasks and MPI did not join them, so that each would do the whole job. */
bool comm_check_launch(const Comm *comm, Error *error);
/* Collective. Finalises MPI if comm_start() started it. */
void comm_destroy(Comm *comm);

size_t comm_rank(const Comm *comm);
size_t comm_size(const Comm *comm);
/* The ranks that share this rank's node, itself included. */
size_t comm_node_size(const Comm *comm);

/* Collective. True if `ok` on every rank. Otherwise every rank gets the error of the lowest rank that failed. */
bool comm_all_ok(Comm *comm, bool ok, Error *error);
static inline bool comm_agree(Comm *comm, bool ok, Error *error) {
    return comm_all_ok(comm, ok, error) && ok;
}

typedef enum Reduction { REDUCE_SUM, REDUCE_MIN, REDUCE_MAX, REDUCE_OR } Reduction;

/* Collective. Combines element by element, in place, on every rank. */
void comm_reduce(Comm *comm, Reduction reduction, int64_t *values, size_t count);
void comm_sum_reals(Comm *comm, double *values, size_t count);
/* Collective. The sum over all ranks, and the sum over the ranks before this one. */
uint64_t comm_sum(Comm *comm, uint64_t value);
uint64_t comm_sum_before(Comm *comm, uint64_t value);
/* Collective. Whether `value` holds on some rank. */
bool comm_any(Comm *comm, bool value);

/* Collective. Copies `root`'s bytes to the others. All pass the same size. */
void comm_broadcast(Comm *comm, size_t root, void *bytes, size_t size);
/* Collective. Takes rank 0's `bytes` (others pass NULL) and returns them on every rank. For metadata. */
GBytes *comm_share(Comm *comm, GBytes *bytes);
/* Collective. Fills `all` with each rank's `size` bytes, in rank order. */
void comm_gather_all(Comm *comm, const void *mine, size_t size, void *all);
/* Collective. Each rank's bytes as a GBytes, in rank order, on rank 0; an empty array elsewhere. For metadata. */
GPtrArray *comm_gather(Comm *comm, const void *bytes, size_t size);

/* Collective. Tells each rank how many bytes this one will send it, and learns how many will come from each. */
void comm_exchange_sizes(Comm *comm, const uint64_t *send_sizes, uint64_t *receive_sizes);
/* Collective. Each buffer holds its ranks' bytes in rank order, under 2 GiB in all. */
void comm_exchange(Comm *comm, const void *send, const uint64_t *send_sizes, void *receive,
                   const uint64_t *receive_sizes);

/* Between two ranks, which must both know the size. */
void comm_send(Comm *comm, size_t to, const void *bytes, size_t size);
void comm_receive(Comm *comm, size_t from, void *bytes, size_t size);

/* Collective. A barrier that sleeps where MPI would spin, for waits on a person. */
void comm_idle(Comm *comm);

/* The bytes that this rank has sent to others by exchange, broadcast and send. */
uint64_t comm_bytes_sent(const Comm *comm);

/* The MPI calls that carry data; comm_agree() is left out. */
typedef enum Collective {
    COLLECTIVE_ALLREDUCE,
    COLLECTIVE_SCAN,
    COLLECTIVE_BCAST,
    COLLECTIVE_ALLGATHER,
    COLLECTIVE_ALLTOALLV,
    COLLECTIVE_COUNT
} Collective;

/* A bit for each that was used since the last call. */
unsigned comm_take_collectives(Comm *comm);
const char *comm_collective_name(Collective collective);
