/* Any aggregate over window frames. Local throughout. */
#pragma once

#include "exec/stage.h"
#include "exec/window_frame.h"

typedef struct WindowAggregate WindowAggregate;

/* Over the rows `all`, which is borrowed. What grows with them comes from `memory`. */
WindowAggregate *window_aggregate_create(Executor *executor, const WindowCall *call, const Batch *all, Memory *memory);
void window_aggregate_destroy(WindowAggregate *aggregate);

/* The results for the next `count` rows. They last until the next call, and no longer than `arena`'s contents. */
bool window_aggregate_next(WindowAggregate *aggregate, const Spans *frames, size_t count, Vector *result, Arena *arena,
                           Error *error);
