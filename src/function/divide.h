/* Division of a vector of integers by one constant, without the divide instruction. */
#pragma once

#include "column/vector.h"

typedef enum Division {
    DIVISION_TRUNCATE,  /* the quotient, rounded towards zero */
    DIVISION_REMAINDER, /* what that leaves, with the dividend's sign */
    DIVISION_FLOOR,     /* the quotient, rounded down */
    DIVISION_MODULO,    /* what that leaves, never negative */
} Division;

/* `divisor` is at least 2. `result` is allocated; this sets its integers and its range. */
void divide_by_constant(Division division, const Vector *dividend, size_t rows, int64_t divisor, Vector *result);
