#include "exec/window_function.h"

#include <glib.h>

static WindowFunction function_of(const WindowCall *call) {
    return *(const WindowFunction *)call->call.binding->function->data;
}

/* NULL if the call leaves it out. */
static const Vector *argument(const WindowCall *call, const Positions *positions, size_t index) {
    return index < call->call.binding->count ? &positions->all->columns[call->call.arguments[index]] : NULL;
}

bool window_function_uses_frames(const WindowCall *call) {
    return function_of(call) == WINDOW_FIRST_VALUE || function_of(call) == WINDOW_LAST_VALUE;
}

static void rank(WindowFunction function, const Positions *at, WindowProgress *progress, Vector result) {
    const uint32_t *begin = at->partitions.begin;
    const uint32_t *end = at->partitions.end;
    for (size_t i = 0; i < at->count; i++) {
        if (function == WINDOW_ROW_NUMBER) {
            result.integers[i] = (int64_t)(at->first + i - begin[i]) + 1;
        } else if (function == WINDOW_RANK) {
            result.integers[i] = (int64_t)(at->peers.begin[i] - begin[i]) + 1;
        } else if (function == WINDOW_DENSE_RANK) {
            uint8_t starts = at->starts[at->first + i];
            result.integers[i] = progress->dense_rank =
                (starts & STARTS_PARTITION ? 0 : progress->dense_rank) + (starts != 0);
        } else if (function == WINDOW_PERCENT_RANK) {
            result.reals[i] = (double)(at->peers.begin[i] - begin[i]) / MAX(end[i] - begin[i] - 1, 1);
        } else {
            result.reals[i] = (double)(at->peers.end[i] - begin[i]) / (end[i] - begin[i]);
        }
    }
}

/* The first buckets have one row more than the others. */
static bool ntile(const Positions *at, const Vector *buckets, int64_t *result, Error *error) {
    for (size_t i = 0; i < at->count; i++) {
        size_t row = at->first + i;
        if (vector_is_null(buckets, row) || buckets->integers[row] < 1)
            return error_set(error, "ntile needs a positive number of buckets");
        uint32_t rows = at->partitions.end[i] - at->partitions.begin[i];
        uint32_t count = (uint32_t)MIN(buckets->integers[row], rows);
        uint32_t index = (uint32_t)row - at->partitions.begin[i];
        uint32_t size = rows / count;
        uint32_t larger = rows % count;
        result[i] = 1 + (index < larger * (size + 1) ? index / (size + 1) : (index - larger) / size);
    }
    return true;
}

static bool shift(const WindowCall *call, const Positions *at, Vector *result, Arena *arena, Error *error) {
    const Vector *offsets = argument(call, at, 1);
    const Vector *fallback = argument(call, at, 2);
    int64_t direction = function_of(call) == WINDOW_LAG ? -1 : 1;
    uint32_t sources[BATCH_ROWS];
    for (size_t i = 0; i < at->count; i++) {
        size_t row = at->first + i;
        int64_t offset = !offsets ? 1 : vector_is_null(offsets, row) ? NO_ROW : offsets->integers[row];
        int64_t source = (int64_t)row + direction * CLAMP(offset, -(int64_t)NO_ROW, (int64_t)NO_ROW);
        sources[i] = source >= at->partitions.begin[i] && source < at->partitions.end[i] ? (uint32_t)source : NO_ROW;
    }
    if (!vector_gather_outer(argument(call, at, 0), sources, at->count, result, arena, error))
        return false;
    if (!fallback)
        return true;
    if (!vector_flatten(result, at->count, arena, error))
        return false;
    result->has_range = result->is_constant = false;
    for (size_t i = 0; i < at->count; i++)
        if (sources[i] == NO_ROW)
            vector_set(result, i, vector_get(fallback, at->first + i));
    return true;
}

static uint32_t first_present(const Vector *values, uint32_t begin, uint32_t end, WindowProgress *progress) {
    for (progress->searched = MAX(progress->searched, begin); progress->searched < end; progress->searched++)
        if (!vector_is_null(values, progress->searched))
            return progress->searched;
    return NO_ROW;
}

static uint32_t last_present(const Vector *values, uint32_t begin, uint32_t end, WindowProgress *progress) {
    while (progress->searched < end)
        if (!vector_is_null(values, progress->searched++))
            progress->found = progress->searched;
    return progress->found > begin ? progress->found - 1 : NO_ROW;
}

static bool frame_edge(const WindowCall *call, const Positions *at, const Spans *frames, WindowProgress *progress,
                       Vector *result, Arena *arena, Error *error) {
    const Vector *values = argument(call, at, 0);
    const Vector *skips = argument(call, at, 1);
    bool is_first = function_of(call) == WINDOW_FIRST_VALUE;
    uint32_t sources[BATCH_ROWS];
    for (size_t i = 0; i < at->count; i++) {
        uint32_t begin = frames->begin[i];
        uint32_t end = frames->end[i];
        if (skips && !vector_is_null(skips, at->first + i) && skips->integers[at->first + i])
            sources[i] = (is_first ? first_present : last_present)(values, begin, end, progress);
        else
            sources[i] = begin == end ? NO_ROW : is_first ? begin : end - 1;
    }
    return vector_gather_outer(values, sources, at->count, result, arena, error);
}

bool window_function_next(const WindowCall *call, const Positions *positions, const Spans *frames,
                          WindowProgress *progress, Vector *result, Arena *arena, Error *error) {
    WindowFunction function = function_of(call);
    if (function == WINDOW_LAG || function == WINDOW_LEAD)
        return shift(call, positions, result, arena, error);
    if (window_function_uses_frames(call))
        return frame_edge(call, positions, frames, progress, result, arena, error);
    if (!vector_allocate(result, call->call.binding->result, positions->count, arena, error))
        return false;
    if (function == WINDOW_NTILE)
        return ntile(positions, &positions->all->columns[call->call.arguments[0]], result->integers, error);
    rank(function, positions, progress, *result);
    return true;
}
