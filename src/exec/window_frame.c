#include "exec/window_frame.h"

#include <glib.h>

TEMPLATE bool differs(Layout layout, const Vector *column, size_t row) {
    if (layout == LAYOUT_INTEGER)
        return column->integers[row] != column->integers[row - 1];
    if (column->dictionary)
        return column->codes[row] != column->codes[row - 1];
    if (layout == LAYOUT_TEXT)
        return !text_equal(column->texts[row], column->texts[row - 1]);
    if (layout == LAYOUT_REAL)
        return real_to_key(column->reals[row]) != real_to_key(column->reals[row - 1]);
    return column->decimals[row] != column->decimals[row - 1];
}

VECTORIZED static void mark_changes(Vector column, size_t first, size_t end, uint8_t mark, uint8_t *restrict starts) {
    Layout layout = type_layout(column.type);
    if (layout == LAYOUT_INTEGER && !column.nulls) {
        for (size_t row = first; row < end; row++)
            starts[row] |= differs(LAYOUT_INTEGER, &column, row) ? mark : 0;
        return;
    }
    for (size_t row = first; row < end; row++) {
        int nulls = vector_is_null(&column, row) + vector_is_null(&column, row - 1);
        starts[row] |= nulls == 1 || (nulls == 0 && differs(layout, &column, row)) ? mark : 0;
    }
}

void window_mark_starts(const WindowPlan *plan, const Batch *all, size_t first, uint8_t *starts) {
    memset(starts + first, 0, all->rows - first);
    if (first == 0)
        starts[first++] = STARTS_PARTITION | STARTS_PEERS;
    for (size_t i = 0; i < plan->partition_count; i++)
        mark_changes(all->columns[i], first, all->rows, STARTS_PARTITION | STARTS_PEERS, starts);
    for (size_t i = 0; i < plan->key_count; i++)
        mark_changes(all->columns[plan->keys[i].column], first, all->rows, STARTS_PEERS, starts);
}

/* `previous` is the index of the last row in the batch before. */
static void find_spans(const Positions *positions, size_t previous, uint8_t mark, Spans *restrict spans) {
    const uint8_t *starts = positions->starts + positions->first;
    size_t count = positions->count;
    uint32_t first = (uint32_t)positions->first;
    uint32_t begin = spans->begin[previous];
    uint32_t end = first > 0 ? spans->end[previous] : 0;
    for (uint32_t i = 0; i < count; i++)
        spans->begin[i] = begin = starts[i] & mark ? first + i : begin;
    for (end = MAX(end, first + (uint32_t)count); end < positions->all->rows && !(positions->starts[end] & mark);)
        end++;
    for (size_t i = count; i-- > 0;) {
        spans->end[i] = end;
        end = starts[i] & mark ? first + (uint32_t)i : end;
    }
}

void window_advance(Positions *positions, size_t count) {
    size_t previous = positions->count - (positions->count > 0);
    positions->first += positions->count;
    positions->count = count;
    find_spans(positions, previous, STARTS_PARTITION, &positions->partitions);
    find_spans(positions, previous, STARTS_PEERS, &positions->peers);
}

/* Negative, zero or positive, as `other` sorts before, at or after `offset` from `row`, which is not NULL. */
static int compare_to_offset(SortKey key, const Vector *column, size_t other, size_t row, int64_t offset) {
    if (vector_is_null(column, other))
        return key.nulls_first ? -1 : 1;
    Decimal distance;
    Decimal step = key.descending ? -(Decimal)offset : offset;
    if (type_layout(column->type) == LAYOUT_INTEGER) {
        distance = (Decimal)column->integers[other] - column->integers[row] - step;
    } else if (type_layout(column->type) == LAYOUT_REAL) {
        distance = (Decimal)real_to_key(column->reals[other]) - real_to_key(column->reals[row] + (double)step);
    } else {
        Decimal target = column->decimals[row] + step;
        distance = (column->decimals[other] > target) - (column->decimals[other] < target);
    }
    int order = (distance > 0) - (distance < 0);
    return key.descending ? -order : order;
}

/* The first row at the bound, or for an end the first row past it. */
static void find_bounds(const Positions *positions, bool is_range, FrameBound bound, bool is_end, uint32_t *cursor,
                        uint32_t *out) {
    const Spans *partitions = &positions->partitions;
    const uint32_t *peers = is_end ? positions->peers.end : positions->peers.begin;
    if (bound.is_unbounded || (is_range && bound.offset == 0)) {
        memcpy(out,
               !bound.is_unbounded ? peers
               : is_end            ? partitions->end
                                   : partitions->begin,
               positions->count * sizeof *out);
        return;
    }
    int64_t rows = CLAMP(bound.offset, -(int64_t)NO_ROW, (int64_t)NO_ROW) + is_end + (int64_t)positions->first;
    for (size_t i = 0; !is_range && i < positions->count; i++)
        out[i] = (uint32_t)CLAMP(rows + (int64_t)i, partitions->begin[i], partitions->end[i]);
    for (size_t i = 0; is_range && i < positions->count; i++) {
        SortKey key = positions->plan->keys[0];
        const Vector *column = &positions->all->columns[key.column];
        size_t row = positions->first + i;
        *cursor = MAX(*cursor, partitions->begin[i]);
        if (vector_is_null(column, row))
            *cursor = peers[i];
        else
            while (*cursor < partitions->end[i] && compare_to_offset(key, column, *cursor, row, bound.offset) < is_end)
                ++*cursor;
        out[i] = *cursor;
    }
}

void window_frames(const Positions *positions, const WindowCall *call, FrameCursor *cursor, Spans *frames) {
    find_bounds(positions, call->is_range, call->start, false, &cursor->begin, frames->begin);
    find_bounds(positions, call->is_range, call->end, true, &cursor->end, frames->end);
    for (size_t i = 0; i < positions->count; i++)
        frames->end[i] = MAX(frames->end[i], frames->begin[i]);
}
