#include "function/integer_set.h"

enum { FIRST_BITS = 8 };

static bool grow(IntegerSet *set, Error *error) {
    IntegerSet grown = {set->memory, NULL, set->slots ? set->bits + 1 : FIRST_BITS, set->count};
    size_t size = sizeof(IntegerSlot) << grown.bits;
    if (!(grown.slots = memory_allocate(set->memory, size, error)))
        return false;
    memset(grown.slots, 0xff, size);
    for (size_t i = 0; set->slots && i < (size_t)1 << set->bits; i++)
        if (set->slots[i].code != NO_ROW)
            *integer_set_slot(&grown, set->slots[i].key) = set->slots[i];
    memory_free(set->slots);
    *set = grown;
    return true;
}

/* Stops at the first row that the set lacks. */
static size_t find_rows(IntegerSet set, const int64_t *integers, const uint8_t *nulls, size_t row, size_t rows,
                        uint32_t *codes) {
    for (; row < rows; row++) {
        bool is_null = nulls && nulls[row];
        codes[row] = is_null ? NO_ROW : integer_set_slot(&set, integers[row])->code;
        if (UNLIKELY(codes[row] == NO_ROW && !is_null))
            break;
    }
    return row;
}

bool integer_set_add(IntegerSet *set, const Vector *vector, size_t rows, uint32_t *codes, Error *error) {
    if (!set->slots && !grow(set, error))
        return false;
    for (size_t row = 0; (row = find_rows(*set, vector->integers, vector->nulls, row, rows, codes)) < rows; row++) {
        if (set->count * 4 >= (size_t)1 << set->bits && !grow(set, error))
            return false;
        codes[row] = (uint32_t)set->count++;
        *integer_set_slot(set, vector->integers[row]) = (IntegerSlot){vector->integers[row], codes[row]};
    }
    return true;
}

void integer_set_release(IntegerSet *set) {
    memory_free(set->slots);
    *set = (IntegerSet){.memory = set->memory};
}
