/* Conversions between types. coerce_can_cast() says which exist. */
#pragma once

#include "function/function.h"

typedef enum CastMode {
    CAST_LENIENT, /* what cannot be converted becomes NULL */
    CAST_STRICT,  /* the same, but a number that does not fit is an error */
    CAST_COMPARE, /* from a string to CAST_NUMBER_KEY */
} CastMode;

/* The DECIMAL in which a string meets an integer. A string that is an integer keeps its value exactly. Any other number
 * becomes a value that lies between the same two integers, so it compares with each of them as it should. */
extern const Type CAST_NUMBER_KEY;

/* The mode for an argument that a bind() wants in another type. */
static inline CastMode cast_implicit_mode(const Type *from, const Type *to) {
    return to == &CAST_NUMBER_KEY && type_is_string(from) ? CAST_COMPARE : CAST_LENIENT;
}

/* The function of a cast in each mode, named `cast`. It is in no family, and its bind() wants `result` set already. */
extern const Function CAST_FUNCTIONS[];

/* The mode of a binding whose function is a cast, including int(x) and the like. */
bool cast_mode_of(const Binding *binding, CastMode *mode);

/* `vector` is flat, may have NULLs, and may be longer than a batch. `out` may share its values, or be `vector`. */
bool cast_vector(CastMode mode, const Vector *vector, size_t rows, const Type *to, Vector *out, Arena *arena,
                 Error *error);

/* One value, into the pool. NULL if the conversion is an error, which only CAST_STRICT has in practice. */
const Value *cast_constant(Pool *pool, CastMode mode, const Type *from, Value value, const Type *to);
