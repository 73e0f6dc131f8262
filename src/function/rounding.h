/* The part of rounding that the date functions use, since trunc() takes dates and numbers. */
#pragma once

#include "function/function.h"

/* The bind() of trunc(number [, places]). */
bool rounding_bind_trunc(Binding *binding, const Environment *environment, Pool *pool, Error *error);
