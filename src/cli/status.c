#include "cli/status.h"

#include "comm/comm.h"

#include <stdio.h>

Status status_report(Status status, const Error *error) {
    if (error->kind == ERROR_CLOSED)
        return STATUS_CLOSED;
    fprintf(stderr, "skep: error: %s\n%s%s", error->message, error->hint, error->hint[0] ? "\n" : "");
    return status;
}

Status status_report_once(Status status, const Error *error) {
    Comm *comm = comm_start();
    if (comm_rank(comm) == 0)
        status_report(status, error);
    comm_destroy(comm);
    return status;
}
