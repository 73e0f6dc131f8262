/* Measures each operator of a running plan, for EXPLAIN ANALYZE. Time and traffic are charged to whichever operator is
 * at work, so an operator's figures leave out those of its inputs. */
#pragma once

#include "exec/stage.h"

typedef enum Measure {
    MEASURE_ROWS,
    MEASURE_MICROSECONDS,
    MEASURE_BYTES_READ,
    MEASURE_BYTES_SENT,
    MEASURE_BYTES_SPILLED,
    MEASURE_MEMORY, /* the most that the rank held while the operator was at work */
    MEASURE_COUNT,
} Measure;

/* Collective. stage_run() under the executor's meter. */
bool meter_run(Executor *executor, Operator *run, const Plan *plan, Sink *sink, const EarlyFilter *filters,
               Error *error);

/* Local. Both are about the operator at work, and do nothing without a meter. `method` must be a literal. */
void meter_add(Executor *executor, Measure measure, uint64_t amount);
void meter_note_method(Executor *executor, const char *method);
