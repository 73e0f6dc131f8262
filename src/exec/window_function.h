/* The functions that exist only over windows: ranks, and values from other rows. Local throughout. */
#pragma once

#include "exec/window_frame.h"

/* What one call carries from batch to batch. Start with zeros. */
typedef struct WindowProgress {
    int64_t dense_rank;
    uint32_t searched; /* for values that are not NULL */
    uint32_t found;    /* 1 + the last such row */
} WindowProgress;

bool window_function_uses_frames(const WindowCall *call);

/* The results for the rows at `positions`. */
bool window_function_next(const WindowCall *call, const Positions *positions, const Spans *frames,
                          WindowProgress *progress, Vector *result, Arena *arena, Error *error);
