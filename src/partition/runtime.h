/* What a rank has to work with. The session owns it; everything that touches data borrows it. */
#pragma once

#include "base/memory.h"
#include "base/tuning.h"
#include "comm/comm.h"

#include <signal.h>

typedef struct Spill Spill;

typedef enum NoticeKind { NOTICE_INFORMATION, NOTICE_WARNING } NoticeKind;

typedef struct Runtime {
    Memory *memory;
    Comm *comm;
    Spill *spill;
    Tuning tuning;
    volatile sig_atomic_t cancelled; /* may be set by a signal handler, on any rank */
    /* Both may be NULL, and are called on rank 0 only. */
    void (*notice)(void *context, NoticeKind kind, const char *message);
    void (*progress)(void *context, double fraction_done);
    void *context;
    double fraction_done; /* of the table that is being scanned, or negative */
} Runtime;

/* Borrows `comm`. Rows spill to a nameless file in `temp_folder`, which is made on first need. */
Runtime *runtime_create(Comm *comm, size_t memory_limit, const char *temp_folder);
void runtime_destroy(Runtime *runtime);

/* The part of the budget that is free, or would be if all spooled rows went to disk. */
size_t runtime_available(const Runtime *runtime);

/* Tells the user something. Does nothing on ranks other than 0. */
void runtime_notice(const Runtime *runtime, NoticeKind kind, const char *format, ...) PRINTF(3, 4);

/* Local. Call it often: it reports progress, and fails with ERROR_CANCELLED once the user has asked to stop. */
static inline bool runtime_continues(const Runtime *runtime, Error *error) {
    if (runtime->progress && comm_rank(runtime->comm) == 0)
        runtime->progress(runtime->context, runtime->fraction_done);
    return !runtime->cancelled || error_set_kind(error, ERROR_CANCELLED, "cancelled");
}
