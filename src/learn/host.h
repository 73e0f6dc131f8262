/* What models need from the layers above them: rows to read, and the engine's grouping and sorting. */
#pragma once

#include "expression/expression.h"
#include "partition/spool.h"

/* The rows of a query. */
typedef struct Feed Feed;
struct Feed {
    size_t width;
    const Field *columns;
    /* Collective. Pushes each rank's rows into its own sink. On failure every rank has the same error. */
    bool (*run)(const Feed *feed, Sink *sink, Error *error);
};

typedef struct Host Host;
struct Host {
    Runtime *runtime;
    const Builder *builder; /* its pool lasts as long as the statement */
    /* Collective, like a feed. Runs `sql`, whose one table is all ranks' `rows` under these names, and empties them. */
    bool (*query)(const Host *host, const char *sql, const char *const *names, Spool *rows, Sink *sink, Error *error);
};
