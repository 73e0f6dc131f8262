/* Hive's implicit conversions, for a function's bind(). Arguments are numbered from 0.
 *
 * Each coerce_*() that takes a binding replaces argument types by those that the kernel will get, or sets an error that
 * names the function and the argument. A bare NULL is taken for any type. An index past the last argument is ignored,
 * which suits optional arguments. */
#pragma once

#include "function/function.h"

/* The type in which values of both can be held, as for CASE, UNION and array(); NULL if there is none. */
const Type *coerce_common_type(Pool *pool, const Type *a, const Type *b);

/* The type in which `=` and `<` compare the two; NULL if they cannot be compared. */
const Type *coerce_comparison_type(Pool *pool, const Type *a, const Type *b);

/* Sets "cannot compare A with B". Returns false. */
bool coerce_refuse_comparison(const Type *a, const Type *b, Pool *pool, Error *error);

/* The narrowest DECIMAL that holds any value of an integer or DECIMAL type. */
const Type *coerce_decimal_type(Pool *pool, const Type *type);

/* Whether CAST converts one to the other. */
bool coerce_can_cast(const Type *from, const Type *to);

/* Asks for arguments by one letter each. The last letter also stands for all further arguments.
 *   s  STRING, from any type that is not nested     x  BINARY if it is BINARY, else as `s`
 *   i  BIGINT, from a number or a string            d  DOUBLE, from a number or a string
 *   b  BOOLEAN                                      n  a number as it is; a string becomes DOUBLE
 *   D  DATE, from a TIMESTAMP or a string           T  TIMESTAMP, from a DATE or a string
 *   a  any ARRAY                                    m  any MAP
 *   p  any type that is not nested, as it is        *  anything, as it is
 * A bare NULL becomes array<string> for `a` and map<string,string> for `m`, and stays VOID for `p` and `*`. */
bool coerce_arguments(Binding *binding, const char *letters, Pool *pool, Error *error);

/* One argument, by one of those letters. */
bool coerce_argument(Binding *binding, size_t index, char letter, Pool *pool, Error *error);

/* Casts the arguments `first`, `first + step`, ... to their common type, and returns it. VOID if there are none. */
const Type *coerce_together(Binding *binding, size_t first, size_t step, Pool *pool, Error *error);

/* One step of that: replaces `*common` by its common type with an argument, which stays as it is. */
bool coerce_widen(const Binding *binding, size_t index, const Type **common, Pool *pool, Error *error);

/* Sets "argument 2 of f must be WANTED, not int", with the usage as the hint. Returns false. */
bool coerce_refuse(const Binding *binding, size_t index, const char *wanted, Pool *pool, Error *error);

/* The argument's value, cast to the type that the binding now has for it, which may be a NULL value. Returns NULL if
 * the argument is absent or not constant. */
const Value *coerce_constant(const Binding *binding, size_t index, Pool *pool);

/* The same, but an argument that is not constant is an error. */
const Value *coerce_require_constant(const Binding *binding, size_t index, Pool *pool, Error *error);
