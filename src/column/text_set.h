/* Numbers distinct strings 0, 1, 2, ... in the order first seen, and keeps a copy of each. */
#pragma once

#include "column/vector.h"

typedef struct TextSet TextSet;

TextSet *text_set_create(Memory *memory);
void text_set_destroy(TextSet *set);

/* Empties the set. Its dictionary gets a new id. */
void text_set_clear(TextSet *set);

/* The address stays the same for the life of the set, and the contents follow it. */
const Dictionary *text_set_dictionary(const TextSet *set);

/* Bytes taken from the budget. */
size_t text_set_size(const TextSet *set);

/* The code of each row of `vector`, adding strings that are new. A NULL row gets code 0 and adds nothing, unless the
 * set would stay empty. A coded vector costs one lookup per entry used. `rows` is at most BATCH_ROWS. */
bool text_set_add(TextSet *set, const Vector *vector, size_t rows, uint32_t *codes, Error *error);

/* The same without adding: an absent string gets NO_ROW, and a NULL row's code means nothing. */
bool text_set_find(TextSet *set, const Vector *vector, size_t rows, uint32_t *codes, Error *error);
