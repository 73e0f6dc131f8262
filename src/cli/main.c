#include "cli/launch.h"
#include "cli/run.h"
#include "generate/generate.h"

#include <fcntl.h>
#include <unistd.h>

static Status generate(char **arguments) {
    Comm *comm = comm_start();
    Error error;
    Status status = comm_check_launch(comm, &error) ? (Status)generate_command(comm, arguments, &error) : STATUS_USAGE;
    if (status != STATUS_SUCCESS && comm_rank(comm) == 0)
        status_report(status, &error);
    comm_destroy(comm);
    return status;
}

static Status profile(char **arguments) {
    return run_command(COMMAND_PROFILE, arguments);
}

static Status explore(char **arguments) {
    return run_command(COMMAND_EXPLORE, arguments);
}

/* Each is collective, and gets the command line from its own name on, without -n. */
static const struct {
    const char *name;
    Status (*run)(char **arguments);
} SUBCOMMANDS[] = {
    {"generate", generate},
    {"profile", profile},
    {"explore", explore},
};

static Status dispatch(char **arguments) {
    size_t ranks;
    Error error;
    if (!launch_take_ranks(arguments, &ranks, &error))
        return status_report_once(STATUS_USAGE, &error);
    if (ranks > 1)
        return launch_run(arguments, ranks);
    for (size_t i = 0; i < G_N_ELEMENTS(SUBCOMMANDS); i++)
        if (g_strcmp0(arguments[1], SUBCOMMANDS[i].name) == 0)
            return SUBCOMMANDS[i].run(arguments + 1);
    return run_command(COMMAND_SQL, arguments);
}

/* If a standard stream is closed, the next file opened would take its number and receive what is meant for it.
 * The stand-ins are read-only, so writing to them still fails. */
static void occupy_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(UNUSED int count, char **arguments) {
    occupy_streams();
    /* As errors, these let every rank stop in good order. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int parent = launch_join();
    return launch_leave(parent, dispatch(arguments));
}
