/* The types of the window functions. The window operator computes them. */
#include "function/constants.h"
#include "function/kernel.h"

static BIND(bind_rank) {
    WindowFunction function = *(const WindowFunction *)binding->function->data;
    binding->result = type_of(function == WINDOW_PERCENT_RANK || function == WINDOW_CUME_DIST ? TYPE_DOUBLE : TYPE_INT);
    return true;
}

static BIND(bind_ntile) {
    binding->result = type_of(TYPE_INT);
    return constants_read_integer(binding, 0, 1, INT64_MAX, &(int64_t){0}, pool, error);
}

static BIND(bind_shift) {
    if (!constants_read_integer(binding, 1, 0, INT64_MAX, &(int64_t){0}, pool, error))
        return false;
    if (binding->count < 3 || binding->arguments[0]->id == TYPE_VOID)
        return (binding->result = coerce_together(binding, 0, 2, pool, error)) != NULL;
    /* As in Hive, the default takes the value's type. */
    if (!coerce_can_cast(binding->arguments[2], binding->arguments[0]))
        return coerce_refuse(binding, 2, type_name(pool, binding->arguments[0]), pool, error);
    binding->result = binding->arguments[2] = binding->arguments[0];
    return true;
}

static BIND(bind_frame_end) {
    binding->result = binding->arguments[0];
    return binding->count < 2 || constants_read(binding, 1, 'b', pool, error);
}

#define WINDOW(function) (&(const WindowFunction){function})

static const Function ROWS[] = {
    {"row_number", FUNCTION_WINDOW, 0, 0, 0, bind_rank, WINDOW(WINDOW_ROW_NUMBER), "row_number() OVER (...)",
     "The row's place in its partition, from 1."},
    {"rank", FUNCTION_WINDOW, 0, 0, 0, bind_rank, WINDOW(WINDOW_RANK), "rank() OVER (...)",
     "1 + the number of rows that sort before this one, so ties leave gaps."},
    {"dense_rank", FUNCTION_WINDOW, 0, 0, 0, bind_rank, WINDOW(WINDOW_DENSE_RANK), "dense_rank() OVER (...)",
     "1 + the number of distinct sort keys before this row's, so ties leave no gaps."},
    {"percent_rank", FUNCTION_WINDOW, 0, 0, 0, bind_rank, WINDOW(WINDOW_PERCENT_RANK), "percent_rank() OVER (...)",
     "(rank - 1) / (rows in the partition - 1), or 0 for a single row."},
    {"cume_dist", FUNCTION_WINDOW, 0, 0, 0, bind_rank, WINDOW(WINDOW_CUME_DIST), "cume_dist() OVER (...)",
     "The share of the partition's rows that sort before this one or tie with it."},
    {"ntile", FUNCTION_WINDOW, 0, 1, 1, bind_ntile, WINDOW(WINDOW_NTILE), "ntile(buckets) OVER (...)",
     "The row's bucket, from 1, when the partition is cut into nearly equal buckets, the larger first."},
    {"lag", FUNCTION_WINDOW, 0, 1, 3, bind_shift, WINDOW(WINDOW_LAG), "lag(x [, offset [, default]]) OVER (...)",
     "x from offset rows (1) earlier in the partition, or the default (NULL) if there is no such row."},
    {"lead", FUNCTION_WINDOW, 0, 1, 3, bind_shift, WINDOW(WINDOW_LEAD), "lead(x [, offset [, default]]) OVER (...)",
     "x from offset rows (1) later in the partition, or the default (NULL) if there is no such row."},
    {"first_value", FUNCTION_WINDOW, 0, 1, 2, bind_frame_end, WINDOW(WINDOW_FIRST_VALUE),
     "first_value(x [, skip_nulls]) OVER (...)", "x from the frame's first row, or its first that is not NULL."},
    {"last_value", FUNCTION_WINDOW, 0, 1, 2, bind_frame_end, WINDOW(WINDOW_LAST_VALUE),
     "last_value(x [, skip_nulls]) OVER (...)", "x from the frame's last row, or its last that is not NULL."},
};

FUNCTION_FAMILY(WINDOW_FUNCTIONS, "Window functions", ROWS);
