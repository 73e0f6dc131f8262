/* What the functions that compare their arguments share. */
#pragma once

#include "function/function.h"

/* The type in which the first argument is compared with each of the others. A constant string that is an integer is
 * taken for one where it meets an integer, which spares the integer a conversion in each row. */
const Type *comparison_type(Binding *binding, Pool *pool, Error *error);

/* Asks for all arguments in that type. Integers stay as they are, since all their types have one layout. */
bool comparison_bind(Binding *binding, Pool *pool, Error *error);

/* The bind() of IN, in membership.c. */
bool membership_bind(Binding *binding, const Environment *environment, Pool *pool, Error *error);
