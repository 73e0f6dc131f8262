#include "session/share.h"

#include <stdlib.h>

Text share_text(Comm *comm, Pool *pool, Text text) {
    comm_broadcast(comm, 0, &text.length, sizeof text.length);
    char *copy = comm_rank(comm) == 0 ? pool_copy(pool, text.data, text.length) : pool_allocate(pool, text.length + 1);
    comm_broadcast(comm, 0, copy, text.length);
    return (Text){copy, text.length};
}

const char *share_string(Comm *comm, Pool *pool, const char *string) {
    return share_text(comm, pool, text_of(comm_rank(comm) == 0 && string ? string : "")).data;
}

static GString *pack(Strings strings) {
    GString *packed = g_string_new("");
    for (size_t i = 0; i < strings.count; i++)
        g_string_append_len(packed, strings.items[i], (gssize)strlen(strings.items[i]) + 1);
    return packed;
}

static void unpack(Pool *pool, Text packed, Strings *strings) {
    for (size_t at = 0; at < packed.length; at += strlen(packed.data + at) + 1)
        strings_add(pool, strings, packed.data + at);
}

Strings share_strings(Comm *comm, Pool *pool, Strings strings) {
    g_autoptr(GString) packed = pack(comm_rank(comm) == 0 ? strings : (Strings){0});
    Strings shared = {0};
    unpack(pool, share_text(comm, pool, (Text){packed->str, packed->len}), &shared);
    return shared;
}

Strings share_gather(Comm *comm, Pool *pool, Strings mine) {
    g_autoptr(GString) packed = pack(mine);
    g_autoptr(GPtrArray) ranks = comm_gather(comm, packed->str, packed->len);
    Strings all = {0};
    for (size_t rank = 0; rank < ranks->len; rank++) {
        size_t size;
        const void *bytes = g_bytes_get_data(ranks->pdata[rank], &size);
        unpack(pool, (Text){pool_copy(pool, bytes, size), size}, &all);
    }
    return all;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings strings) {
    if (strings.count > 0)
        qsort(strings.items, strings.count, sizeof *strings.items, compare_strings);
}
