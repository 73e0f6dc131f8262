/* Arguments that must be constant, for a function's bind(). */
#pragma once

#include "function/coerce.h"

/* The argument as the type that `letter` asks for, which may be a NULL value. Returns NULL on failure. */
const Value *constants_read(Binding *binding, size_t index, char letter, Pool *pool, Error *error);

/* An integer from `least` to `most`. An absent argument leaves `*integer` as it is. */
bool constants_read_integer(Binding *binding, size_t index, int64_t least, int64_t most, int64_t *integer, Pool *pool,
                            Error *error);
