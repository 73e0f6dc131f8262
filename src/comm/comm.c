#include "comm/comm.h"

#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* MPI's counts are ints, so longer messages go in pieces. A reduction's are smaller, as MPI allocates a copy of each.
 */
enum { PIECE_BYTES = 1 << 30, PIECE_WORDS = 1 << 15 };

struct Comm {
    MPI_Comm world;
    size_t rank;
    size_t size;
    size_t node_size;
    bool started_mpi;
    const char *stray_variable; /* counts tasks that should have been ranks; NULL if all is well */
    uint64_t bytes_sent;
    unsigned collectives;
};

Comm *comm_alone(void) {
    Comm *comm = g_new(Comm, 1);
    *comm = (Comm){.world = MPI_COMM_NULL, .size = 1, .node_size = 1};
    return comm;
}

static Comm *duplicate(MPI_Comm original) {
    Comm *comm = comm_alone();
    MPI_Comm_dup(original, &comm->world);
    MPI_Comm_set_errhandler(comm->world, MPI_ERRORS_ARE_FATAL);
    MPI_Comm node;
    MPI_Comm_split_type(comm->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int rank, size, node_size;
    MPI_Comm_rank(comm->world, &rank);
    MPI_Comm_size(comm->world, &size);
    MPI_Comm_size(node, &node_size);
    MPI_Comm_free(&node);
    comm->rank = (size_t)rank;
    comm->size = (size_t)size;
    comm->node_size = (size_t)node_size;
    return comm;
}

/* PMIx ends with two small messages to the launcher, and Nagle's rule would hold the second back for 40 ms. Its socket
 * is among the first descriptors; the call fails harmlessly on other files. */
static void hurry_launcher_socket(void) {
    enum { EARLY_DESCRIPTORS = 64 };
    for (int descriptor = 3; descriptor < EARLY_DESCRIPTORS; descriptor++)
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

/* MPI leaks, in plug-ins that it unloads and that a list of suppressions can therefore not name. So LeakSanitizer is
 * told to pass over what MPI_Init() allocates, and to look before MPI_Finalize() lets go of the rest. */
static void start_mpi(void) {
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    MPI_Init(NULL, NULL);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    hurry_launcher_socket();
}

static void end_mpi(void) {
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check();
#endif
    MPI_Finalize();
}

static Comm *join_launcher(void) {
    if (!g_getenv("OMPI_COMM_WORLD_SIZE") && !g_getenv("PMIX_RANK") && !g_getenv("PMI_RANK"))
        return comm_alone();
    int is_started;
    MPI_Initialized(&is_started);
    if (!is_started)
        start_mpi();
    Comm *comm = duplicate(MPI_COMM_WORLD);
    comm->started_mpi = !is_started;
    return comm;
}

/* The innermost launcher counts, since mpirun starts its own daemons with srun. A batch script is no step and has none
 * of these, and the shell of `srun --pty` is the only one of its tasks that runs commands. */
static const char *find_stray_variable(void) {
    const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                 g_getenv("SLURM_PTY_PORT") ? NULL : "SLURM_STEP_NUM_TASKS", NULL};
    for (const char *const *name = names; *name; name++) {
        const char *count = g_getenv(*name);
        if (count)
            return g_ascii_strtoull(count, NULL, 10) > 1 ? *name : NULL;
    }
    return NULL;
}

Comm *comm_start(void) {
    if (g_strcmp0(g_getenv("SKEP_ALONE"), "1") == 0)
        return comm_alone();
    Comm *comm = join_launcher();
    comm->stray_variable = comm->size == 1 ? find_stray_variable() : NULL;
    return comm;
}

bool comm_check_launch(const Comm *comm, Error *error) {
    if (!comm->stray_variable)
        return true;
    error_set(error, "%s tasks were started, but each is rank 0 of 1 and would run the whole job",
              g_getenv(comm->stray_variable));
    return error_hint(error, "%s Set SKEP_ALONE=1 if they are meant to be separate jobs.",
                      g_str_has_prefix(comm->stray_variable, "SLURM")
                          ? "Use srun --mpi=pmix (--mpi=pmi2 for MPICH; srun --mpi=list shows the choices), or mpirun."
                          : "Use the launcher of the MPI that skep was built with.");
}

Comm *comm_adopt(int64_t fortran_handle) {
    return duplicate(MPI_Comm_f2c((MPI_Fint)fortran_handle));
}

void comm_destroy(Comm *comm) {
    if (comm->world != MPI_COMM_NULL)
        MPI_Comm_free(&comm->world);
    if (comm->started_mpi)
        end_mpi();
    g_free(comm);
}

size_t comm_rank(const Comm *comm) {
    return comm->rank;
}

size_t comm_size(const Comm *comm) {
    return comm->size;
}

size_t comm_node_size(const Comm *comm) {
    return comm->node_size;
}

uint64_t comm_bytes_sent(const Comm *comm) {
    return comm->bytes_sent;
}

unsigned comm_take_collectives(Comm *comm) {
    unsigned collectives = comm->collectives;
    comm->collectives = 0;
    return collectives;
}

const char *comm_collective_name(Collective collective) {
    static const char *const NAMES[] = {"MPI_Allreduce", "MPI_Scan", "MPI_Bcast", "MPI_Allgather", "MPI_Alltoallv"};
    return NAMES[collective];
}

/* Opens every collective. False with one rank, when there is nothing to send. `kind` is COLLECTIVE_COUNT for a call
 * that only keeps the ranks in step. */
static bool enter(Comm *comm, Collective kind, UNUSED const char *function) {
    if (comm->size == 1)
        return false;
    comm->collectives |= 1U << kind;
#ifndef NDEBUG
    unsigned marks[2] = {g_str_hash(function), ~g_str_hash(function)};
    MPI_Allreduce(MPI_IN_PLACE, marks, 2, MPI_UNSIGNED, MPI_BOR, comm->world);
    if (marks[0] & marks[1])
        g_error("rank %zu is in %s while another rank is in a different collective", comm->rank, function);
#endif
    return true;
}

bool comm_all_ok(Comm *comm, bool ok, Error *error) {
    if (!enter(comm, COLLECTIVE_COUNT, __func__))
        return ok;
    int first = (int)(ok ? comm->size : comm->rank);
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm->world);
    if (first == (int)comm->size)
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, comm->world);
    return false;
}

static void reduce_words(Comm *comm, void *words, size_t count, MPI_Datatype type, MPI_Op operation) {
    for (size_t done = 0; done < count; done += PIECE_WORDS)
        MPI_Allreduce(MPI_IN_PLACE, (int64_t *)words + done, (int)MIN(count - done, PIECE_WORDS), type, operation,
                      comm->world);
}

void comm_reduce(Comm *comm, Reduction reduction, int64_t *values, size_t count) {
    MPI_Op operations[] = {
        [REDUCE_SUM] = MPI_SUM, [REDUCE_MIN] = MPI_MIN, [REDUCE_MAX] = MPI_MAX, [REDUCE_OR] = MPI_BOR};
    if (enter(comm, COLLECTIVE_ALLREDUCE, __func__))
        reduce_words(comm, values, count, MPI_INT64_T, operations[reduction]);
}

void comm_sum_reals(Comm *comm, double *values, size_t count) {
    if (enter(comm, COLLECTIVE_ALLREDUCE, __func__))
        reduce_words(comm, values, count, MPI_DOUBLE, MPI_SUM);
}

uint64_t comm_sum(Comm *comm, uint64_t value) {
    if (enter(comm, COLLECTIVE_ALLREDUCE, __func__))
        reduce_words(comm, &value, 1, MPI_UINT64_T, MPI_SUM);
    return value;
}

uint64_t comm_sum_before(Comm *comm, uint64_t value) {
    uint64_t through = value;
    if (enter(comm, COLLECTIVE_SCAN, __func__))
        MPI_Scan(&value, &through, 1, MPI_UINT64_T, MPI_SUM, comm->world);
    return through - value;
}

bool comm_any(Comm *comm, bool value) {
    uint64_t count = value;
    if (enter(comm, COLLECTIVE_COUNT, __func__))
        reduce_words(comm, &count, 1, MPI_UINT64_T, MPI_SUM);
    return count > 0;
}

void comm_broadcast(Comm *comm, size_t root, void *bytes, size_t size) {
    if (!enter(comm, COLLECTIVE_BCAST, __func__))
        return;
    for (size_t done = 0; done < size; done += PIECE_BYTES)
        MPI_Bcast((char *)bytes + done, (int)MIN(size - done, PIECE_BYTES), MPI_BYTE, (int)root, comm->world);
    comm->bytes_sent += comm->rank == root ? size : 0;
}

GBytes *comm_share(Comm *comm, GBytes *bytes) {
    size_t size = comm->rank == 0 ? g_bytes_get_size(bytes) : 0;
    comm_broadcast(comm, 0, &size, sizeof size);
    void *data = comm->rank == 0 ? (void *)g_bytes_get_data(bytes, NULL) : g_malloc(size);
    comm_broadcast(comm, 0, data, size);
    return comm->rank == 0 ? bytes : g_bytes_new_take(data, size);
}

void comm_gather_all(Comm *comm, const void *mine, size_t size, void *all) {
    if (enter(comm, COLLECTIVE_ALLGATHER, __func__))
        MPI_Allgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, comm->world);
    else
        memcpy(all, mine, size);
}

GPtrArray *comm_gather(Comm *comm, const void *bytes, size_t size) {
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (enter(comm, COLLECTIVE_COUNT, __func__) && comm->rank > 0) {
        comm_send(comm, 0, &size, sizeof size);
        comm_send(comm, 0, bytes, size);
        return all;
    }
    g_ptr_array_add(all, g_bytes_new(bytes, size));
    for (size_t rank = 1; rank < comm->size; rank++) {
        comm_receive(comm, rank, &size, sizeof size);
        void *data = g_malloc(size);
        comm_receive(comm, rank, data, size);
        g_ptr_array_add(all, g_bytes_new_take(data, size));
    }
    return all;
}

void comm_exchange_sizes(Comm *comm, const uint64_t *send_sizes, uint64_t *receive_sizes) {
    if (enter(comm, COLLECTIVE_COUNT, __func__))
        MPI_Alltoall(send_sizes, 1, MPI_UINT64_T, receive_sizes, 1, MPI_UINT64_T, comm->world);
    else
        receive_sizes[0] = send_sizes[0];
}

/* The counts, followed by the displacements. */
static int *lay_out(const Comm *comm, const uint64_t *sizes) {
    int *layout = g_new(int, 2 * comm->size);
    uint64_t total = 0;
    for (size_t rank = 0; rank < comm->size; rank++) {
        layout[rank] = (int)sizes[rank];
        layout[comm->size + rank] = (int)total;
        total += sizes[rank];
    }
    g_assert(total <= INT_MAX);
    return layout;
}

void comm_exchange(Comm *comm, const void *send, const uint64_t *send_sizes, void *receive,
                   const uint64_t *receive_sizes) {
    if (!enter(comm, COLLECTIVE_ALLTOALLV, __func__)) {
        memcpy(receive, send, send_sizes[0]);
        return;
    }
    g_autofree int *out = lay_out(comm, send_sizes);
    g_autofree int *in = lay_out(comm, receive_sizes);
    MPI_Alltoallv(send, out, out + comm->size, MPI_BYTE, receive, in, in + comm->size, MPI_BYTE, comm->world);
    for (size_t rank = 0; rank < comm->size; rank++)
        comm->bytes_sent += rank == comm->rank ? 0 : send_sizes[rank];
}

void comm_send(Comm *comm, size_t to, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += PIECE_BYTES)
        MPI_Send((const char *)bytes + done, (int)MIN(size - done, PIECE_BYTES), MPI_BYTE, (int)to, 0, comm->world);
    comm->bytes_sent += size;
}

void comm_receive(Comm *comm, size_t from, void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += PIECE_BYTES)
        MPI_Recv((char *)bytes + done, (int)MIN(size - done, PIECE_BYTES), MPI_BYTE, (int)from, 0, comm->world,
                 MPI_STATUS_IGNORE);
}

void comm_idle(Comm *comm) {
    if (!enter(comm, COLLECTIVE_COUNT, __func__))
        return;
    MPI_Request request;
    MPI_Ibarrier(comm->world, &request);
    int done = 0;
    for (gulong pause = 10; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done; pause = MIN(pause + pause / 8, 10000))
        g_usleep(pause);
}
