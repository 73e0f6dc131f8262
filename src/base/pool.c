#include "base/pool.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct Owned {
    void *object;
    void (*release)(void *);
} Owned;

struct Pool {
    GArray *owned;
};

Pool *pool_create(void) {
    Pool *pool = g_new(Pool, 1);
    pool->owned = g_array_new(false, false, sizeof(Owned));
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    for (size_t i = pool->owned->len; i-- > 0;) {
        Owned *owned = &g_array_index(pool->owned, Owned, i);
        owned->release(owned->object);
    }
    g_array_unref(pool->owned);
    g_free(pool);
}

void *pool_adopt(Pool *pool, void *object, void (*release)(void *)) {
    Owned owned = {object, release};
    if (object)
        g_array_append_val(pool->owned, owned);
    return object;
}

void *pool_allocate(Pool *pool, size_t size) {
    return pool_adopt(pool, g_malloc0(MAX(size, 1)), g_free);
}

void *pool_copy(Pool *pool, const void *bytes, size_t size) {
    void *copy = pool_allocate(pool, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *pool_string(Pool *pool, const char *string) {
    return pool_adopt(pool, g_strdup(string), g_free);
}

char *pool_printf(Pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_adopt(pool, string, g_free);
}

/* The capacity is the next power of two, so the array is full exactly when its count is one. */
void *pool_extend(Pool *pool, const void *array, size_t count, size_t item_size) {
    if (count & (count - 1))
        return (void *)array;
    void *grown = pool_allocate(pool, MAX(2 * count, 1) * item_size);
    return count ? memcpy(grown, array, count * item_size) : grown;
}
