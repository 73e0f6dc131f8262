#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

enum { FATAL_COUNT = 3 };

/* A signal handler can reach nothing but globals. */
static Skep *_Atomic watched;
static atomic_int count;

static void handle(int number) {
    Skep *skep = watched;
    if (skep && ++count < FATAL_COUNT) {
        skep_cancel(skep);
        return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

void interrupt_watch(Skep *skep) {
    watched = skep;
    /* A shell makes its background jobs ignore Ctrl-C. */
    struct sigaction previous;
    sigaction(SIGINT, NULL, &previous);
    if (previous.sa_handler != SIG_IGN)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = handle}, NULL);
}

bool interrupt_take(void) {
    return atomic_exchange(&count, 0) > 0;
}
