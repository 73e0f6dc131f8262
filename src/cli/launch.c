#include "cli/launch.h"

#include "cli/channel.h"
#include "comm/comm.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_RANKS = 1024 };

static const char CHANNEL_VARIABLE[] = "SKEP_PARENT";

/* For one machine, and a quick start: shared memory only, with no search for networks, devices or other nodes.
 * Other work may share the cores, so ranks are not bound and yield while they wait. The user's own values win. */
static const char *const LAUNCHER_SETTINGS[][2] = {
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    {"HWLOC_COMPONENTS", "-pci,-linuxio,-opencl,-gl,-cuda,-nvml,-rsmi,-levelzero"},
    {"PMIX_MCA_gds", "hash"},
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_ras", "^slurm,tm,lsf,gridengine"},
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
    {"OMPI_MCA_mpi_yield_when_idle", "1"},
    {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    {"HYDRA_RMK", "user"},
    {"HYDRA_LAUNCHER", "fork"},
    {"PRTE_MCA_ras", "^slurm,pbs,lsf,gridengine"},
    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
    {"PRTE_MCA_hwloc_default_binding_policy", "none"},
};

typedef struct Launch {
    GPid launcher;
    int log; /* what mpirun and the other ranks print */
    int listener;
    int signals;
    int connection; /* to rank 0, once it has called */
    pid_t first_rank;
    int status; /* -1 until it is known */
} Launch;

/* The cores that this process may use, within a container's quota. */
static size_t count_cores(void) {
    cpu_set_t allowed;
    double cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : (int)g_get_num_processors();
    g_autofree char *limit = NULL;
    if (g_file_get_contents("/sys/fs/cgroup/cpu.max", &limit, NULL, NULL) && g_ascii_isdigit(limit[0])) {
        char *period;
        double quota = g_ascii_strtod(limit, &period);
        quota /= g_ascii_strtod(period, NULL);
        cores = MIN(cores, quota);
    }
    return (size_t)CLAMP(cores, 1, MAX_RANKS);
}

bool launch_take_ranks(char **arguments, size_t *ranks, Error *error) {
    *ranks = 1;
    char **kept = arguments;
    for (; *arguments; arguments++) {
        const char *value = g_str_has_prefix(*arguments, "-n") ? *arguments + 2 : NULL;
        if (!value || !(!*value || g_ascii_isdigit(*value) || strcmp(value, "auto") == 0)) {
            *kept++ = *arguments;
            continue;
        }
        if (!*value && arguments[1])
            value = *++arguments;
        guint64 count = strcmp(value, "auto") == 0 ? count_cores() : 0;
        if (count == 0 && !g_ascii_string_to_unsigned(value, 10, 1, MAX_RANKS, &count, NULL))
            return error_set(error, "-n needs a number of ranks from 1 to %d, or auto", MAX_RANKS);
        *ranks = count;
    }
    *kept = NULL;
    return true;
}

/* In the launcher, between fork and exec. */
static void detach(UNUSED void *context) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static bool start_launcher(Launch *launch, char **arguments, size_t ranks, const char *channel, Error *error) {
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), CHANNEL_VARIABLE, channel, true);
    environment = g_environ_unsetenv(environment, "SKEP_ALONE");
    for (size_t i = 0; i < G_N_ELEMENTS(LAUNCHER_SETTINGS); i++)
        environment = g_environ_setenv(environment, LAUNCHER_SETTINGS[i][0], LAUNCHER_SETTINGS[i][1], false);

    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *count = g_strdup_printf("%zu", ranks);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char **word = (const char *[]){"mpirun", "-np", count, program ? program : arguments[0], NULL}; *word;
         word++)
        g_strv_builder_add(builder, *word);
    while (*++arguments)
        g_strv_builder_add(builder, *arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GError) cause = NULL;
    if (g_spawn_async_with_fds(NULL, command, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach,
                               NULL, &launch->launcher, -1, launch->log, launch->log, &cause))
        return true;
    return error_set(error, "cannot start mpirun: %s", cause->message) ||
           error_hint(error, "Put MPI's mpirun on the PATH, or leave out -n.");
}

static int watch_signals(void) {
    static const int WATCHED[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGTSTP};
    sigset_t set;
    sigemptyset(&set);
    signal(SIGCHLD, SIG_DFL);
    /* A blocked signal is queued even if it is ignored, as under nohup. */
    for (size_t i = 0; i < G_N_ELEMENTS(WATCHED); i++) {
        struct sigaction action;
        if (sigaction(WATCHED[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, WATCHED[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

static void greet_first_rank(Launch *launch) {
    launch->connection = channel_accept(launch->listener, &launch->first_rank);
    if (launch->connection < 0) {
        launch->first_rank = 0;
        return;
    }
    close(launch->listener);
    launch->listener = -1;
    if (!channel_send_streams(launch->connection))
        kill(launch->launcher, SIGTERM);
}

static void hear_status(Launch *launch) {
    unsigned char status;
    if (read(launch->connection, &status, 1) == 1 && launch->status < 0)
        launch->status = status;
    close(launch->connection);
    launch->connection = -1;
    launch->first_rank = 0;
}

/* False once the launcher has ended. */
static bool pass_signal(Launch *launch) {
    struct signalfd_siginfo signal;
    int number = read(launch->signals, &signal, sizeof signal) == sizeof signal ? (int)signal.ssi_signo : SIGCHLD;
    if (number == SIGCHLD)
        return waitpid(launch->launcher, NULL, WNOHANG) == 0;
    if (launch->first_rank)
        kill(launch->first_rank, number);
    if (number == SIGTSTP) {
        raise(SIGSTOP);
        if (launch->first_rank)
            kill(launch->first_rank, SIGCONT);
    } else if (number == SIGTERM || number == SIGHUP || (number == SIGINT && !launch->first_rank)) {
        /* After SIGTERM, rank 0 stops the others in good order. */
        if (launch->status < 0 && !(number == SIGTERM && launch->first_rank))
            kill(launch->launcher, SIGTERM);
        launch->status = launch->status < 0 ? 128 + number : launch->status;
    }
    return true;
}

static void serve(Launch *launch) {
    for (bool is_running = true; is_running;) {
        struct pollfd watched[] = {
            {launch->listener, POLLIN, 0}, {launch->connection, POLLIN, 0}, {launch->signals, POLLIN, 0}};
        poll(watched, G_N_ELEMENTS(watched), -1);
        if (watched[0].revents)
            greet_first_rank(launch);
        else if (watched[1].revents)
            hear_status(launch);
        else if (watched[2].revents)
            is_running = pass_signal(launch);
    }
}

static Status report_loss(const Launch *launch) {
    char bytes[4096];
    lseek(launch->log, 0, SEEK_SET);
    for (ssize_t length; (length = read(launch->log, bytes, sizeof bytes)) > 0;)
        fwrite(bytes, 1, (size_t)length, stderr);
    /* A rank that has lost its launcher must not go on with the terminal. */
    if (launch->first_rank)
        kill(launch->first_rank, SIGKILL);
    Error error;
    error_record(&error, ERROR_GENERAL, "the ranks ended before their work was done");
    error_record_hint(&error, "If the system killed one for its memory, lower --memory.");
    return status_report(STATUS_FAILURE, &error);
}

/* Collective. False under a launcher of the user's own, where each rank would start a job. */
static bool check_alone(void) {
    Comm *comm = comm_start();
    Error error;
    bool is_alone = comm_size(comm) == 1 && comm_check_launch(comm, &error);
    if (!is_alone && comm_rank(comm) == 0) {
        error_record(&error, ERROR_GENERAL, "-n cannot be used under mpirun or srun");
        error_record_hint(&error, "Give the number of ranks to the launcher alone.");
        status_report(STATUS_USAGE, &error);
    }
    comm_destroy(comm);
    return is_alone;
}

Status launch_run(char **arguments, size_t ranks) {
    if (!check_alone())
        return STATUS_USAGE;
    g_autofree char *channel = NULL;
    Launch launch = {
        .log = memfd_create("mpirun", MFD_CLOEXEC), .signals = watch_signals(), .connection = -1, .status = -1};
    launch.listener = launch.log >= 0 && launch.signals >= 0 ? channel_listen(&channel) : -1;
    Error error;
    if (launch.listener < 0 ? error_system(&error, "cannot open a channel to the ranks")
                            : start_launcher(&launch, arguments, ranks, channel, &error)) {
        serve(&launch);
        return launch.status >= 0 ? (Status)launch.status : report_loss(&launch);
    }
    return status_report(STATUS_FAILURE, &error);
}

int launch_join(void) {
    const char *channel = g_getenv(CHANNEL_VARIABLE);
    const char *rank = g_getenv("PMIX_RANK") ? g_getenv("PMIX_RANK") : g_getenv("PMI_RANK");
    if (!channel || g_strcmp0(rank, "0") != 0)
        return -1;
    int connection = channel_connect(channel);
    if (connection >= 0 && channel_receive_streams(connection))
        return connection;
    perror("skep: cannot reach the process that started the ranks");
    _exit(STATUS_FAILURE);
}

bool launch_is_own(void) {
    return g_getenv(CHANNEL_VARIABLE) != NULL;
}

/* The ranks of -n all succeed, since mpirun would otherwise add a report of its own, and wait. */
int launch_leave(int connection, Status status) {
    if (!launch_is_own())
        return (int)status;
    unsigned char byte = (unsigned char)status;
    return connection >= 0 && write(connection, &byte, 1) != 1;
}
