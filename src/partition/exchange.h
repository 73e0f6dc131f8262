/* Moves pages between ranks, in rounds through fixed buffers, so that no size of data or page is too large. */
#pragma once

#include "partition/spill.h"

typedef struct Parcel {
    Page *page;
    size_t label;
} Parcel;

typedef struct Exchange {
    GArray **outboxes; /* per rank, the Parcels for it; this rank's own is ignored */
    bool keeps_pages;  /* otherwise every page in the outboxes is destroyed, whatever happens */
    /* Takes over a page that has arrived, with its `rows` and `source` set. One source's pages come in order. */
    void (*deliver)(void *context, Parcel parcel);
    void *context;
} Exchange;

/* Collective. `ok` and `error` bring in this rank's state. On failure every rank returns false with the same error. */
bool exchange_run(Runtime *runtime, const Exchange *exchange, bool ok, Error *error);
