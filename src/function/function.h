/* The registry of SQL functions and operators, and the contracts of their three kinds of kernel.
 *
 * A function's bind() sees the types of a call, says which types it wants, and picks a kernel. The kernel then gets
 * whole vectors of exactly those types. */
#pragma once

#include "column/vector.h"

/* What a function may know of the statement. All but `rank` are the same on every rank. */
typedef struct Environment {
    Memory *memory;
    const char *time_zone; /* a name that g_time_zone_new_identifier() accepts */
    int64_t now;           /* the statement's start, in microseconds since the epoch in UTC */
    const char *database;
    const char *user;
    size_t rank;
} Environment;

typedef struct Function Function;
typedef struct Binding Binding;

/* One use of a kernel by one operator. */
typedef struct Call {
    const Binding *binding;
    const Environment *environment;
    Pool *pool;  /* lasts as long as the use */
    void *state; /* the kernel's own from batch to batch; NULL at first; release it through pool_adopt() */
} Call;

/* Sets `*result` to `rows` values, from `arena` or shared with an argument; it may be coded. Arguments are flat. */
typedef bool ScalarKernel(Call *call, const Vector *arguments, size_t rows, Vector *result, Arena *arena, Error *error);

enum { MAX_SAVED_COLUMNS = 8 };

/* An aggregate keeps a state per group, in one array. A state of zero bytes has seen no rows, and states may be moved
 * with memcpy(). What a state points to comes from `heap`, which is freed with the array.
 *
 * Row r belongs to state groups[r], or to state 0 if `groups` is NULL. Vectors may be coded, and those
 * coming in have at most BATCH_ROWS rows. save() and finish() leave
 * the states usable, and allocate from `arena`; their strings may point into the heap. */
typedef struct AggregateKernel {
    size_t state_size; /* a multiple of the state's alignment, which is at most 16 */
    bool (*update)(Call *call, void *states, const uint32_t *groups, const Vector *arguments, size_t rows, Arena *heap,
                   Error *error);
    /* Turns `count` states into columns of the binding's `saved_types`, to be spilled or sent. */
    bool (*save)(Call *call, void *states, size_t count, Vector *saved, Arena *arena, Error *error);
    bool (*merge)(Call *call, void *states, const uint32_t *groups, const Vector *saved, size_t rows, Arena *heap,
                  Error *error);
    bool (*finish)(Call *call, void *states, size_t count, Vector *result, Arena *arena, Error *error);
} AggregateKernel;

/* What a table function makes of a batch. It may be longer than BATCH_ROWS. */
typedef struct Generated {
    size_t rows;
    uint32_t *parents; /* the input row of each, ascending */
    Vector *columns;   /* one per field of the binding's result */
} Generated;

/* Arguments and columns may be coded. */
typedef bool TableKernel(Call *call, const Vector *arguments, size_t rows, Generated *result, Arena *arena,
                         Error *error);

/* The calls that have no kernel, because they decide row by row which arguments to compute. */
typedef enum Form {
    FORM_KERNEL,
    FORM_AND,
    FORM_OR,
    FORM_CASE, /* condition, result, ... [, otherwise] */
    FORM_COALESCE,
    FORM_LOWERED, /* stands for other calls: see expression/lower.h */
} Form;

/* A function resolved for the types of one call. Read-only once bind() has returned. */
struct Binding {
    const Function *function;
    size_t count;
    const Type **arguments;        /* the actual types; bind() replaces those that it wants cast */
    const Value *const *constants; /* per argument, its value in its actual type, or NULL if it is not constant */
    const Type *result;            /* of a table function: a STRUCT of its columns, with their default names */
    union {
        ScalarKernel *scalar;
        const AggregateKernel *aggregate;
        TableKernel *table;
    };
    size_t saved_count;
    const Type *saved_types[MAX_SAVED_COLUMNS];
    const void *data; /* whatever bind() prepared for the kernel, from the pool */
    /* The arguments' types before bind() replaced any. */
    const Type *const *actual_types;
    /* Set by bind() for a scalar kernel that takes a nanosecond or so a row, and is safe on any value of its layouts.
     * It is then also given NULL rows and rows whose result is not needed, and is run again without them if it fails.
     */
    bool is_cheap;
    /* Set by a scalar bind() that has taken all it needs from this many final arguments, which are constant. The kernel
     * does not get them, and they do not make the result NULL. */
    size_t absorbed;
    Form form;
};

typedef enum FunctionKind { FUNCTION_SCALAR, FUNCTION_AGGREGATE, FUNCTION_TABLE, FUNCTION_WINDOW } FunctionKind;

typedef enum FunctionFlag {
    /* Without this, a scalar function gives NULL where any argument is NULL, and its kernel never sees such rows. */
    FUNCTION_TAKES_NULLS = 1,
    /* The same arguments may give another result: never folded, cached or moved. */
    FUNCTION_VOLATILE = 2,
} FunctionFlag;

struct Function {
    const char *name; /* in lower case; an operator's is its symbol */
    FunctionKind kind;
    unsigned flags;
    size_t min_arguments;
    size_t max_arguments;
    bool (*bind)(Binding *binding, const Environment *environment, Pool *pool, Error *error);
    const void *data;  /* for a bind() that serves several rows */
    const char *usage; /* "substr(text, start [, length])" */
    const char *summary;
};

/* The rows of one source file, which are one section of the reference page. */
typedef struct FunctionFamily {
    const char *title;
    const Function *functions;
    size_t count;
} FunctionFamily;

/* NULL if there is none. Letter case is ignored. */
const Function *function_find(const char *name);

/* Ends with NULL. */
const FunctionFamily *const *function_families(void);

/* The `data` of a FUNCTION_WINDOW row points to one of these. The window operator computes them. */
typedef enum WindowFunction {
    WINDOW_ROW_NUMBER,
    WINDOW_RANK,
    WINDOW_DENSE_RANK,
    WINDOW_PERCENT_RANK,
    WINDOW_CUME_DIST,
    WINDOW_NTILE,       /* (buckets BIGINT) */
    WINDOW_LAG,         /* (value [, offset BIGINT [, default, of value's type]]) */
    WINDOW_LEAD,        /* likewise */
    WINDOW_FIRST_VALUE, /* (value [, skip_nulls BOOLEAN]) */
    WINDOW_LAST_VALUE,  /* likewise */
} WindowFunction;
