/* Hands what rank 0 has found out to the other ranks. Collective. The results belong to the pool. */
#pragma once

#include "column/value.h"
#include "comm/comm.h"

typedef struct Strings {
    size_t count;
    const char **items;
} Strings;

/* The copy is followed by a zero byte. */
Text share_text(Comm *comm, Pool *pool, Text text);

/* NULL arrives as "". */
const char *share_string(Comm *comm, Pool *pool, const char *string);

Strings share_strings(Comm *comm, Pool *pool, Strings strings);

/* The other way: on rank 0, all ranks' strings in rank order; elsewhere none. */
Strings share_gather(Comm *comm, Pool *pool, Strings mine);

/* Local. `string` is not copied. */
static inline void strings_add(Pool *pool, Strings *strings, const char *string) {
    pool_append(pool, strings->items, strings->count, string);
}

/* Local. By bytes. */
void strings_sort(Strings strings);
