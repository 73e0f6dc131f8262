/* Where sorted rows stand in their window partitions, and the frames that follow from that. Local throughout. */
#pragma once

#include "plan/plan.h"

/* Per row of a batch, a range of rows. Neither end ever moves back from one row to the next. */
typedef struct Spans {
    uint32_t begin[BATCH_ROWS];
    uint32_t end[BATCH_ROWS];
} Spans;

/* A batch of consecutive rows among `all`, which are whole window partitions in order. */
typedef struct Positions {
    const WindowPlan *plan;
    const Batch *all;
    const uint8_t *starts; /* per row of `all`: what starts there */
    size_t first;
    size_t count;
    Spans partitions;
    Spans peers;
} Positions;

enum { STARTS_PEERS = 1, STARTS_PARTITION = 2 };

/* Fills in `starts` for the rows from `first` on. Strings that are coded must have one code each. */
void window_mark_starts(const WindowPlan *plan, const Batch *all, size_t first, uint8_t *starts);

/* Moves on to the next rows. Start with `first` and `count` at 0. */
void window_advance(Positions *positions, size_t count);

/* How far the search for a RANGE frame's ends has come. Start at 0. */
typedef struct FrameCursor {
    uint32_t begin;
    uint32_t end;
} FrameCursor;

/* An empty frame has begin == end. */
void window_frames(const Positions *positions, const WindowCall *call, FrameCursor *cursor, Spans *frames);
