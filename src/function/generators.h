/* What the table functions share. */
#pragma once

#include "function/kernel.h"

#define TABLE_KERNEL(name)                                                                                             \
    bool name(Call *call, const Vector *arguments, size_t rows, Generated *result, Arena *arena, Error *error)

/* Prepares `each` rows for each of `rows` input rows, with flat columns that are all NULL. */
bool generators_allocate(const Call *call, size_t rows, size_t each, Generated *result, Arena *arena, Error *error);

/* Binds a function of strings that gives one row, with a string c0, c1, ... for each argument after the first.
 * The `data` of its row points to its TableKernel pointer. */
BIND(generators_bind_tuple);
