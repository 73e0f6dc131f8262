#include "cli/interrupt.h"

#include "session/access.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { FATAL_COUNT = 3 };

/* A signal handler can reach nothing but globals. */
static Skep *_Atomic watched;
static atomic_int count;
static atomic_bool is_terminated;
static pid_t *_Atomic ranks; /* on rank 0, if it relays: the process of each */

static void cancel(UNUSED int number) {
    Skep *skep = watched;
    if (!skep)
        return;
    skep_cancel(skep);
    int cause = errno;
    for (size_t rank = 1; ranks && rank < skep_rank_count(skep); rank++)
        kill(ranks[rank], SIGUSR1);
    errno = cause;
}

static void handle(int number) {
    if (watched && ++count < FATAL_COUNT) {
        is_terminated = is_terminated || number == SIGTERM;
        cancel(number);
        return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

/* An ignored signal stays so: a shell makes its background jobs ignore Ctrl-C. */
static void catch_signal(int number) {
    struct sigaction previous;
    sigaction(number, NULL, &previous);
    if (previous.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handle}, NULL);
}

void interrupt_watch(Skep *skep) {
    watched = skep;
    g_free(atomic_exchange(&ranks, NULL));
    catch_signal(SIGINT);
}

void interrupt_relay(Skep *skep) {
    if (skep_rank(skep) > 0)
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = cancel, .sa_flags = SA_RESTART}, NULL);
    g_autofree pid_t *all = g_new(pid_t, skep_rank_count(skep));
    comm_gather_all(session_runtime(skep)->comm, &(pid_t){getpid()}, sizeof *all, all);
    if (skep_rank(skep) == 0)
        ranks = g_steal_pointer(&all);
}

void interrupt_watch_termination(void) {
    catch_signal(SIGTERM);
}

bool interrupt_was_termination(void) {
    return is_terminated;
}

bool interrupt_take(void) {
    return atomic_exchange(&count, 0) > 0;
}
