#include "function/numeral.h"

#include "column/decimal.h"

static void drop_trailing_zeros(Numeral *numeral) {
    while (numeral->count > 0 && numeral->digits[numeral->count - 1] == '0')
        numeral->count--;
    if (numeral->count == 0)
        numeral->point = 0;
}

void numeral_set(Numeral *numeral, const Type *type, const Value *value) {
    char *end;
    int exponent = -type->scale;
    if (type_layout(type) == LAYOUT_REAL) {
        Digits digits = format_double_digits(value->real);
        end = format_padded(numeral->digits, digits.digits, 1);
        exponent = digits.exponent;
        numeral->is_negative = signbit(value->real);
    } else if (type->id == TYPE_DECIMAL) {
        end = format_decimal(numeral->digits, (Decimal)decimal_magnitude(value->decimal), 0);
        numeral->is_negative = value->decimal < 0;
    } else {
        end = format_padded(numeral->digits, (uint64_t)decimal_magnitude(value->integer), 1);
        numeral->is_negative = value->integer < 0;
    }
    numeral->count = (int)(end - numeral->digits);
    numeral->point = numeral->count + exponent;
    drop_trailing_zeros(numeral);
}

bool numeral_is_half(const Numeral *numeral, int64_t places) {
    return numeral->count > 0 && numeral->point + places == numeral->count - 1 &&
           numeral->digits[numeral->count - 1] == '5';
}

void numeral_round(Numeral *numeral, int64_t places, bool half_rises) {
    int64_t kept = numeral->point + places;
    if (kept >= numeral->count)
        return;
    bool rises = numeral_is_half(numeral, places) ? half_rises : kept >= 0 && numeral->digits[kept] >= '5';
    numeral->count = (int)MAX(kept, 0);
    if (rises) {
        while (numeral->count > 0 && numeral->digits[numeral->count - 1] == '9')
            numeral->count--;
        if (numeral->count == 0) {
            numeral->digits[numeral->count++] = '0';
            numeral->point++;
        }
        numeral->digits[numeral->count - 1]++;
    }
    drop_trailing_zeros(numeral);
}

static inline char digit_at(const Numeral *numeral, int64_t index) {
    return (char)(index >= 0 && index < numeral->count ? numeral->digits[index] : '0');
}

void numeral_write(Writer *writer, const Numeral *numeral, NumeralLayout layout) {
    size_t whole = MAX((size_t)MAX(numeral->point, 0), layout.least_whole);
    size_t places = MAX((size_t)MAX(numeral->count - numeral->point, 0), layout.least_places);
    whole += whole + places == 0;
    char *out = writer_room(writer, 2 * whole + 1 + places);
    if (!out)
        return;
    for (size_t left = whole; left > 0; left--) {
        if (layout.group > 0 && left < whole && (uint32_t)left % (uint32_t)layout.group == 0)
            *out++ = ',';
        *out++ = digit_at(numeral, numeral->point - (int64_t)left);
    }
    if (places > 0)
        *out++ = '.';
    for (size_t i = 0; i < places; i++)
        *out++ = digit_at(numeral, numeral->point + (int64_t)i);
    writer_advance(writer, out);
}
