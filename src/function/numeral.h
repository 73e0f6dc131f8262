/* A number as decimal digits, which is how Java rounds and lays out numbers of every type. */
#pragma once

#include "column/format.h"
#include "function/writer.h"

/* The magnitude is 0.digits * 10^point. The first and last digits are not 0, so zero has none. */
typedef struct Numeral {
    bool is_negative;
    int count;
    int point;
    char digits[FORMAT_SCALAR_BYTES];
} Numeral;

/* From an integer, a decimal, or a finite FLOAT or DOUBLE, which gives the fewest digits that tell it from others. */
void numeral_set(Numeral *numeral, const Type *type, const Value *value);

/* Rounds to `places` after the point. Exactly half goes away from zero if `half_rises`, and else towards it. */
void numeral_round(Numeral *numeral, int64_t places, bool half_rises);

/* Whether rounding to `places` would meet exactly half. */
bool numeral_is_half(const Numeral *numeral, int64_t places);

typedef struct NumeralLayout {
    size_t least_whole; /* digits before the point */
    size_t group;       /* digits between commas; 0 for no commas */
    size_t least_places;
} NumeralLayout;

/* Writes the magnitude with all its digits. */
void numeral_write(Writer *writer, const Numeral *numeral, NumeralLayout layout);
