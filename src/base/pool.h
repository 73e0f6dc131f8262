/* Memory for what describes the work and does not grow with the data: syntax trees, types, plans.
 * It is outside the budget, so allocation does not fail. Everything is freed with the pool. */
#pragma once

#include "base/compiler.h"

#include <stddef.h>

typedef struct Pool Pool;

Pool *pool_create(void);
void pool_destroy(Pool *pool);

/* Zeroed, and never NULL. */
void *pool_allocate(Pool *pool, size_t size) __attribute__((returns_nonnull));
#define pool_new(pool, Type) ((Type *)pool_allocate(pool, sizeof(Type)))
#define pool_array(pool, Type, count) ((Type *)pool_allocate(pool, sizeof(Type) * (count)))

/* The copy is followed by a zero byte. */
void *pool_copy(Pool *pool, const void *bytes, size_t size);
char *pool_string(Pool *pool, const char *string);
char *pool_printf(Pool *pool, const char *format, ...) PRINTF(2, 3);

/* Appends to an array that started as NULL with a count of 0 and has grown only through this macro. */
#define pool_append(pool, array, count, item)                                                                          \
    do {                                                                                                               \
        __typeof__(*(array)) appended = (item);                                                                        \
        (array) = pool_extend(pool, array, count, sizeof *(array));                                                    \
        (array)[(count)++] = appended;                                                                                 \
    } while (0)
void *pool_extend(Pool *pool, const void *array, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Calls `release(object)` when the pool is destroyed, latest first. Returns `object`. */
void *pool_adopt(Pool *pool, void *object, void (*release)(void *));
