/* How the program ends. */
#pragma once

#include "base/error.h"

#include <signal.h>

/* The last three are what a shell reports for a program that the signal ended. */
typedef enum Status {
    STATUS_SUCCESS,
    STATUS_FAILURE,
    STATUS_USAGE,
    STATUS_INTERRUPTED = 128 + SIGINT,
    STATUS_CLOSED = 128 + SIGPIPE,
    STATUS_TERMINATED = 128 + SIGTERM,
} Status;

/* Prints the error, unless it is ERROR_CLOSED, and returns the status to end with. */
Status status_report(Status status, const Error *error);

/* Collective, in place of opening a session. Reports an error that every rank has found, once. */
Status status_report_once(Status status, const Error *error);
