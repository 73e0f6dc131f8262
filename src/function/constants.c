#include "function/constants.h"

#include <inttypes.h>

const Value *constants_read(Binding *binding, size_t index, char letter, Pool *pool, Error *error) {
    return coerce_argument(binding, index, letter, pool, error) ? coerce_require_constant(binding, index, pool, error)
                                                                : NULL;
}

bool constants_read_integer(Binding *binding, size_t index, int64_t least, int64_t most, int64_t *integer, Pool *pool,
                            Error *error) {
    if (index >= binding->count)
        return true;
    const Value *given = constants_read(binding, index, 'i', pool, error);
    if (!given)
        return false;
    *integer = given->integer;
    if (!given->is_null && *integer >= least && *integer <= most)
        return true;
    const char *wanted = most == INT64_MAX ? pool_printf(pool, "%" PRId64 " or more", least)
                                           : pool_printf(pool, "from %" PRId64 " to %" PRId64, least, most);
    return error_set(error, "argument %zu of %s must be %s", index + 1, binding->function->name, wanted) ||
           error_hint(error, "Usage: %s", binding->function->usage);
}
